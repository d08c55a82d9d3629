//! The rules that sums are proved from: both players' moves in one list, and what must never happen.

use std::collections::BTreeMap;

use super::splitter::{BOTH, Players};
use crate::ground::{Bounds, Ground, Node, Play, SlotId, Term, Terms};

/// Whether a position that breaks an invariant is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invariants {
    Checked,
    Ignored,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct SumRules {
    pub slots: Vec<SlotId>,
    pub moves: Vec<Move>,
    /// The rules fail where any of these holds.
    pub faults: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub players: Players,
    pub guard: Term,
    pub effects: Vec<(SlotId, Term)>,
}

impl SumRules {
    pub fn of(ground: &Ground, terms: &mut Terms, invariants: Invariants) -> Self {
        let mut moves = Vec::new();
        let mut faults = Vec::new();
        for (mover, side) in ground.sides.iter().enumerate() {
            let players = if ground.play == Play::Partizan { 1 << mover } else { BOTH };
            for ground_move in &side.moves {
                let guard = spelt_out(terms, ground_move.guard);
                moves.push(Move { players, guard, effects: ground_move.effects.clone() });
            }
            faults.push(side.fault);
            if invariants == Invariants::Checked {
                faults.extend([side.invariant_fault, terms.not(side.invariant)]);
            }
        }
        Self::new((0..terms.domain_sizes().len() as u32).map(SlotId).collect(), moves, faults, terms)
    }

    /// In a normal form. Values do not depend on how many ways lead to an option, so equal moves become one.
    pub fn new(slots: Vec<SlotId>, moves: Vec<Move>, faults: Vec<Term>, terms: &mut Terms) -> Self {
        let mut merged = BTreeMap::<_, Players>::new();
        for Move { players, guard, mut effects } in moves {
            if guard != Term::FALSE {
                effects.retain(|&(slot, code)| code != terms.slot(slot));
                effects.sort_unstable();
                *merged.entry((guard, effects)).or_default() |= players;
            }
        }
        let moves = merged.into_iter().map(|((guard, effects), players)| Move { players, guard, effects }).collect();
        // Each way to fail is kept apart, so that it ties together only the slots that it reads.
        let any = terms.any(faults);
        let none = terms.not(any);
        let mut faults: Vec<Term> = terms.conjuncts(&none).to_vec().into_iter().map(|safe| terms.not(safe)).collect();
        faults.sort_unstable();
        Self { slots, moves, faults }
    }
}

impl Move {
    /// Each slot with the codes that pass, in order, if the guard is nothing but such tests.
    pub fn tests(&self, terms: &Terms) -> Option<Vec<(SlotId, u64)>> {
        let test = |&conjunct: &Term| match *terms.node(conjunct) {
            Node::Among(slot, passing) => Some((slot, passing)),
            _ => None,
        };
        let mut tests: Vec<_> = terms.conjuncts(&self.guard).iter().map(test).collect::<Option<_>>()?;
        tests.sort_unstable();
        Some(tests)
    }

    /// The guard, then the new codes.
    pub fn terms(&self) -> impl Iterator<Item = Term> + '_ {
        std::iter::once(self.guard).chain(self.effects.iter().map(|&(_, code)| code))
    }
}

/// The same guard, where a count that has to be at its extreme (`count(...) == 0`) is a test of each thing counted.
fn spelt_out(terms: &mut Terms, guard: Term) -> Term {
    let mut conditions = Vec::new();
    for conjunct in terms.conjuncts(&guard).to_vec() {
        let extreme = match *terms.node(conjunct) {
            Node::Zero(sum) if terms.bounds(sum).low == 0 => Some((sum, false)),
            Node::Zero(sum) | Node::NonNegative(sum) if terms.bounds(sum).high == 0 => Some((sum, true)),
            _ => None,
        };
        let Some((Node::Sum(_, parts), greatest)) = extreme.map(|(sum, greatest)| (terms.node(sum).clone(), greatest))
        else {
            conditions.push(conjunct);
            continue;
        };
        for &(part, factor) in &*parts {
            let Bounds { low, high } = terms.bounds(part);
            let bound = terms.constant(if greatest == (factor > 0) { high } else { low });
            conditions.push(terms.equal(part, bound));
        }
    }
    terms.all(conditions)
}
