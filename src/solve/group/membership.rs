//! Whether a position of a permutation puzzle can be solved, and if not, why.

use super::PermutationPuzzle;
use super::backtrack::{Backtrack, Finding};
use super::permutation::Permutation;
use crate::error::Result;
use crate::ground::Position;

/// How many choices the search for a goal in the group may try, times the number of slots.
const PATIENCE: usize = 100_000_000;

/// Why a position cannot be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// No arrangement of these counters meets the goal.
    Counters,
    /// The blank cannot get to where the goal needs it.
    Blank,
    /// The counter in this slot can never get to that one.
    Confined { from: usize, to: usize },
    /// The position is an odd permutation, and every generator is even.
    Odd,
    /// The same, among the slots of one of the group's orbits.
    OddWithin { orbit: usize },
    /// No element of the group takes the position to a goal.
    Outside,
}

pub(super) enum Decision {
    /// The element of the group to make once the blank is home, and the node to which the blank then goes.
    Solvable(Permutation, usize),
    Unsolvable(Reason),
}

impl PermutationPuzzle {
    /// Takes each slot to the one that holds its counter in the reference position, once the blank has gone home.
    /// `None` if counters that are alike leave that in doubt.
    pub fn permutation(&self, position: &Position) -> Option<Permutation> {
        let now = self.at_home(&self.arrangement(position)?)?;
        let orbit = |slot: usize| self.group.orbits().iter().find(|orbit| orbit.binary_search(&slot).is_ok());
        let every: Vec<usize> = (0..now.len()).collect();
        let home = |slot: usize| {
            let only_among = |slots: &[usize]| {
                let mut holding = slots.iter().copied().filter(|&other| self.reference[other] == now[slot]);
                holding.next().filter(|_| holding.next().is_none())
            };
            only_among(orbit(slot).map_or(&every[slot..=slot], |orbit| orbit)).or_else(|| only_among(&every))
        };
        let images: Vec<usize> = (0..now.len()).map(home).collect::<Option<_>>()?;
        Permutation::from_images(&images).filter(|_| self.counters_differ())
    }

    /// Whether a goal can be reached, or else why not. `None` if the group does not settle it.
    pub fn solvable(&self, position: &Position) -> Result<Option<Result<(), Reason>>> {
        Ok(self.decide(position)?.map(|decision| match decision {
            Decision::Solvable(..) => Ok(()),
            Decision::Unsolvable(reason) => Err(reason),
        }))
    }

    pub(super) fn decide(&self, position: &Position) -> Result<Option<Decision>> {
        let Some(arrangement) = self.arrangement(position).and_then(|now| self.at_home(&now)) else { return Ok(None) };
        let group = &self.group;
        let counters = &self.counters;
        let budget = &self.budget;
        let patience = PATIENCE / arrangement.len().max(50);
        let mut search =
            Backtrack { group, counters, terms: &self.goal.terms, arrangement: &arrangement, budget, patience };
        let mut settled = true;
        let mut reason = Reason::Counters;
        for pattern in &self.goal.patterns {
            let takes_blank =
                |&node: &usize| self.moves.blank.map_or(node == 0, |b| pattern.allowed[node].contains(b.into()));
            for node in (0..self.roads.len()).filter(takes_blank) {
                let Some(roads) = &self.roads[node] else {
                    // A goal that lies beyond a one-way move is outside the group's view.
                    settled &= self.moves.entering[node].is_empty();
                    reason = if reason == Reason::Counters { Reason::Blank } else { reason };
                    continue;
                };
                match search.find(pattern, &roads.out.permutation)? {
                    Finding::Element(element) => return Ok(Some(Decision::Solvable(element, node))),
                    Finding::Nothing => reason = Reason::Outside,
                    Finding::GaveUp => return Ok(None),
                }
            }
        }
        if let Some(permutation) =
            self.permutation(position).filter(|_| reason == Reason::Outside && self.has_one_goal())
        {
            reason = self.why_outside(position, &permutation);
        }
        Ok(settled.then_some(Decision::Unsolvable(reason)))
    }

    fn why_outside(&self, position: &Position, permutation: &Permutation) -> Reason {
        let orbits = self.group.orbits();
        let orbit = |slot: usize| orbits.iter().position(|orbit| orbit.binary_search(&slot).is_ok());
        if let Some(slot) =
            permutation.support().find(|&s| orbit(s).is_none() || orbit(s) != orbit(permutation.image(s)))
        {
            // With a blank, an orbit holds only while the blank is at home.
            let blank_is_home = self.counters.arrangement(position).is_some_and(|now| self.at_home(&now) == Some(now));
            return if blank_is_home {
                Reason::Confined { from: slot, to: permutation.image(slot) }
            } else {
                Reason::Outside
            };
        }
        let generators = || self.generators.iter().map(|tour| &tour.permutation);
        if permutation.is_odd() && !generators().any(Permutation::is_odd) {
            return Reason::Odd;
        }
        let odd_within = |element: &Permutation, within: usize| {
            let cycles = element.cycles().into_iter().filter(|cycle| orbit(cycle[0]) == Some(within));
            cycles.map(|cycle| cycle.len() - 1).sum::<usize>() % 2 == 1
        };
        let odd = (0..orbits.len()).find(|&i| odd_within(permutation, i) && !generators().any(|g| odd_within(g, i)));
        odd.map_or(Reason::Outside, |orbit| Reason::OddWithin { orbit })
    }
}
