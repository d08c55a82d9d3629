//! Pieces, and threats to take them. They only order the moves.
//!
//! A player's *reserve* is how far some count is from the end rule by which they lose. A move that may lower the
//! other's is a *capture*, and a *prospect* is a small pattern that captures ask for, such as two men and a gap.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{is_cube, tests};
use crate::ground::{Code, GroundMove, Node, Simplifier, SlotId, Substitution, Term, Terms};
use crate::search::contest::stages::Stages;

/// A wider count is no count of pieces.
const WIDEST_RESERVE: i64 = 1024;
/// A condition on more slots than this is no small pattern.
const MOST_SLOTS: usize = 8;
const MOST_PROSPECTS: usize = 512;

pub(in crate::search::contest) struct Material {
    /// For each player. It is 0 where there is no such rule.
    pub reserves: [Term; 2],
    /// For each player, what each slot adds to their reserve.
    shares: [FxHashMap<SlotId, Term>; 2],
    /// Whether a share may fall when its slot gets a new code, given the old one if that is known.
    falls: FxHashMap<(Term, Term, Option<Code>), bool>,
}

impl Material {
    /// `None` unless there are two players, and one of them has a reserve.
    pub fn new(stages: &[Stages], terms: &mut Terms) -> Option<Self> {
        let [_, _] = stages else { return None };
        let mut material = Self { reserves: [Term::FALSE; 2], shares: Default::default(), falls: FxHashMap::default() };
        for (mover, end) in
            (0..).zip(stages).flat_map(|(mover, stages)| stages.early.iter().map(move |end| (mover, end)))
        {
            let Some(score) = terms.as_constant(end.score).filter(|&score| score != 0) else { continue };
            let loser = mover ^ usize::from(score > 0);
            if material.shares[loser].is_empty()
                && let Some(reserve) = slack(end.when, terms)
                && let Some(shares) = by_slot(reserve, terms)
            {
                (material.reserves[loser], material.shares[loser]) = (reserve, shares);
            }
        }
        material.shares.iter().any(|shares| !shares.is_empty()).then_some(material)
    }

    pub fn is_capture(&mut self, mover: usize, ground: &GroundMove, terms: &mut Terms) -> bool {
        !self.lowered(1 - mover, ground, terms).is_empty()
    }

    /// How many prospects the maker of these captures has. What they take, and where they come from, is left out.
    pub fn prospects(&mut self, captures: &[&GroundMove], terms: &mut Terms, simplifier: &mut Simplifier) -> Term {
        let mut read = FxHashMap::default();
        let mut patterns = BTreeSet::new();
        for ground in captures {
            let spent = [0, 1].map(|player| self.lowered(player, ground, terms)).concat();
            let mut parts = terms.conjuncts(&ground.guard).to_vec();
            parts.retain(|&part| {
                few_slots(part, terms, &mut read).is_some_and(|slots| !slots.iter().any(|slot| spent.contains(slot)))
            });
            patterns.insert(terms.all(parts));
            if patterns.len() > MOST_PROSPECTS {
                return Term::FALSE;
            }
        }
        let mut cubes: BTreeSet<Term> =
            patterns.into_iter().flat_map(|it| simplifier.alternatives(terms, it)).collect();
        cubes.retain(|&cube| is_cube(terms, cube) && tests(terms, &cube).count() > 1);
        if cubes.len() > MOST_PROSPECTS {
            return Term::FALSE;
        }
        let implies = |a: &Term, b: &Term| terms.conjuncts(b).iter().all(|part| terms.conjuncts(a).contains(part));
        let least = cubes.iter().filter(|&cube| !cubes.iter().any(|other| other != cube && implies(cube, other)));
        let least: Vec<_> = least.map(|&cube| (cube, 1)).collect();
        terms.linear(0, least)
    }

    /// The slots by which a move may lower a player's reserve.
    fn lowered(&mut self, player: usize, ground: &GroundMove, terms: &mut Terms) -> Vec<SlotId> {
        let mut lowered = Vec::new();
        for &(slot, code) in &ground.effects {
            let Some(&share) = self.shares[player].get(&slot) else { continue };
            let mut fixings = terms.conjuncts(&ground.guard).iter().filter_map(|&part| terms.as_fixing(part));
            let old = fixings.find(|fixing| fixing.0 == slot).map(|fixing| fixing.1);
            let may_fall = *self.falls.entry((share, code, old)).or_insert_with(|| {
                let after = Substitution::new([(slot, code)]).apply(terms, share);
                let change = terms.subtract(after, share);
                let change = Substitution::new(old.map(|old| (slot, terms.constant(old.into())))).apply(terms, change);
                terms.bounds(change).low < 0
            });
            lowered.extend(may_fall.then_some(slot));
        }
        lowered
    }
}

/// The slots that a term reads, unless they are too many. Guards share most of their parts, so each is `known` once.
fn few_slots(term: Term, terms: &Terms, known: &mut FxHashMap<Term, Option<Vec<SlotId>>>) -> Option<Vec<SlotId>> {
    if let Node::Slot(slot) | Node::Among(slot, _) = *terms.node(term) {
        return Some(vec![slot]);
    }
    if let Some(slots) = known.get(&term) {
        return slots.clone();
    }
    let slots = terms.parts(term).into_iter().try_fold(Vec::new(), |mut slots, part| {
        slots.extend(stacker::maybe_grow(128 << 10, 4 << 20, || few_slots(part, terms, known))?);
        slots.sort_unstable();
        slots.dedup();
        (slots.len() <= MOST_SLOTS).then_some(slots)
    });
    known.insert(term, slots.clone());
    slots
}

/// A number that falls as a comparison comes nearer to holding.
fn slack(condition: Term, terms: &mut Terms) -> Option<Term> {
    let slack = match *terms.node(condition) {
        Node::NonNegative(excess) => terms.linear(0, [(excess, -1)]),
        Node::Not(opposite) if let Node::NonNegative(slack) = *terms.node(opposite) => slack,
        _ => return None,
    };
    let bounds = terms.bounds(slack);
    (bounds.high - bounds.low <= WIDEST_RESERVE).then_some(slack)
}

/// `None` unless it is a sum, of parts that each read one slot.
fn by_slot(sum: Term, terms: &mut Terms) -> Option<FxHashMap<SlotId, Term>> {
    let Node::Sum(_, parts) = terms.node(sum).clone() else { return None };
    let mut shares = FxHashMap::default();
    for &(part, factor) in parts.iter() {
        let [slot] = terms.slots_read([part])[..] else { return None };
        let share = shares.entry(slot).or_insert(Term::FALSE);
        *share = terms.linear(0, [(*share, 1), (part, factor)]);
    }
    Some(shares)
}
