//! Score that is already in the bank.
//!
//! A *bank* is a slot that moves only add to, and that nothing reads but the final score, as a plain multiple. What is
//! still to be won is then the same whatever the banks hold, so positions that differ only there share their proofs.

use rustc_hash::FxHashMap;

use super::Outlook;
use crate::ground::{GroundMove, Node, SlotId, Substitution, Term, Terms};
use crate::search::contest::stages::Stages;

const MOST_CASES: u32 = 128;

/// The banks of a partizan game, each with its multiple in the first player's score.
pub(in crate::search::contest) fn banks(
    moves: &[&GroundMove],
    stages: &[Stages],
    terms: &mut Terms,
) -> Vec<(SlotId, i64)> {
    let [first, _] = stages else { return Vec::new() };
    let Some(Node::Sum(_, parts)) = first.ends().next().map(|end| terms.node(end.score)) else { return Vec::new() };
    let slots = parts.iter().filter_map(|&(part, factor)| match *terms.node(part) {
        Node::Slot(slot) => Some((slot, factor)),
        _ => None,
    });
    let mut banks: Vec<_> = slots.collect();
    banks.retain(|&(slot, factor)| {
        let mut slopes = Slopes { terms, slot, known: FxHashMap::default() };
        stages.iter().zip([factor, -factor]).all(|(stages, factor)| {
            stages.ends().all(|end| slopes.of(end.when) == Some(0) && slopes.of(end.score) == Some(factor))
                && stages.tiers.iter().flatten().all(|guarded| slopes.of(guarded.guard) == Some(0))
        })
    });
    banks.retain(|&(slot, _)| moves.iter().all(|ground| only_adds_case_by_case(ground, slot, terms)));
    banks
}

fn only_adds(again: Term, effects: &[(SlotId, Term)], slot: SlotId, terms: &Terms) -> bool {
    let mut slopes = Slopes { terms, slot, known: FxHashMap::default() };
    slopes.of(again) == Some(0)
        && effects.iter().all(|&(written, code)| slopes.of(code) == Some((written == slot).into()))
}

/// A move that finds a slot by a computed index seems to read them all. If one slot decides whether it is legal, that
/// usually decides the index too, so each of its codes is tried.
fn only_adds_case_by_case(ground: &GroundMove, slot: SlotId, terms: &mut Terms) -> bool {
    if only_adds(ground.again, &ground.effects, slot, terms) {
        return true;
    }
    let [decisive] = terms.slots_read([ground.guard])[..] else { return false };
    let codes = terms.domain_sizes()[decisive.index()];
    decisive != slot
        && codes <= MOST_CASES
        && (0..codes).all(|code| {
            let mut case = Substitution::new([(decisive, terms.constant(code.into()))]);
            let effects: Vec<_> =
                ground.effects.iter().map(|&(written, code)| (written, case.apply(terms, code))).collect();
            case.apply(terms, ground.guard) == Term::FALSE
                || only_adds(case.apply(terms, ground.again), &effects, slot, terms)
        })
}

/// How much terms rise with one slot.
struct Slopes<'a> {
    terms: &'a Terms,
    slot: SlotId,
    known: FxHashMap<Term, Option<i64>>,
}

impl Slopes<'_> {
    /// `None` unless the term is a fixed multiple of the slot plus something that does not read it.
    fn of(&mut self, term: Term) -> Option<i64> {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let slope = stacker::maybe_grow(128 << 10, 4 << 20, || match *self.terms.node(term) {
            Node::Slot(slot) => Some((slot == self.slot).into()),
            Node::Among(slot, _) => (slot != self.slot).then_some(0),
            Node::Sum(_, ref parts) => parts
                .iter()
                .try_fold(0_i64, |sum, &(part, factor)| sum.checked_add(self.of(part)?.checked_mul(factor)?)),
            Node::If(condition, then, otherwise) => {
                self.of(then).filter(|&slope| self.of(otherwise) == Some(slope) && self.of(condition) == Some(0))
            }
            _ => self.terms.parts(term).into_iter().all(|part| self.of(part) == Some(0)).then_some(0),
        });
        self.known.insert(term, slope);
        slope
    }
}

/// The part of a mover's score that comes from slots which will never change again.
pub(in crate::search::contest) fn lasting_score(stages: &Stages, outlook: &Outlook, terms: &mut Terms) -> Term {
    let sum =
        stages.ends().find_map(|end| if let Node::Sum(_, parts) = terms.node(end.score) { Some(parts) } else { None });
    let mut lasting = Vec::new();
    for (part, factor) in sum.map(|parts| parts.to_vec()).unwrap_or_default() {
        if let Node::Among(slot, codes) = *terms.node(part) {
            lasting.push((terms.among(slot, codes & outlook.lasting(slot)), factor));
        }
    }
    terms.linear(0, lasting)
}
