//! A goal, taken apart into what it asks of each slot.

use fixedbitset::FixedBitSet;

use super::counters::{Arrangement, Counter, Counters};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Node, SlotId, Term, Terms};

/// The most pairs of counters that are tried against conditions on two slots, in one pattern.
const MOST_PAIRS: usize = 1 << 22;

/// The goal holds exactly where one of the patterns does.
pub(super) struct Goal {
    pub terms: Terms,
    pub patterns: Vec<Pattern>,
}

pub(super) struct Pattern {
    /// The counters that each slot may hold.
    pub allowed: Vec<FixedBitSet>,
    /// Further conditions, each with the slots that it reads.
    pub conditions: Vec<(Term, Vec<SlotId>)>,
}

/// A condition on two slots, as the counters that each counter in the first lets the second hold.
struct Link {
    slots: [usize; 2],
    partners: Vec<FixedBitSet>,
}

impl Goal {
    /// Only arrangements of these counters are considered, with those of unwritten slots in place.
    pub fn new(mut terms: Terms, goal: Term, counters: &Counters, written: &[bool], budget: &Budget) -> Result<Self> {
        let denial = terms.not(goal);
        let denials = if matches!(terms.node(denial), Node::All(_)) { terms.parts(denial) } else { vec![denial] };
        let mut patterns = Vec::new();
        for denial in denials {
            let alternative = terms.not(denial);
            let demands = demands(&mut terms, alternative);
            patterns.extend(Pattern::new(&terms, &demands, counters, written, budget)?);
        }
        Ok(Self { terms, patterns })
    }

    /// Every arrangement that meets the goal, if each pattern leaves no choice.
    pub fn arrangements(&self) -> Option<Vec<Arrangement>> {
        let mut all: Vec<Arrangement> = self.patterns.iter().map(Pattern::only_arrangement).collect::<Option<_>>()?;
        all.sort_unstable();
        all.dedup();
        Some(all)
    }
}

/// Conditions that together say the same as this one. A count that has to be full or nil is a condition on each part.
fn demands(terms: &mut Terms, condition: Term) -> Vec<Term> {
    let mut pending = vec![condition];
    let mut demands = Vec::new();
    while let Some(condition) = pending.pop() {
        let (sum, at_top) = match *terms.node(condition) {
            Node::All(_) => {
                pending.extend(terms.parts(condition));
                continue;
            }
            Node::Zero(sum) | Node::NonNegative(sum) if terms.bounds(sum).high == 0 => (sum, true),
            Node::Zero(sum) if terms.bounds(sum).low == 0 => (sum, false),
            _ => (condition, false),
        };
        let Node::Sum(_, parts) = terms.node(sum).clone() else {
            demands.push(condition);
            continue;
        };
        for &(part, factor) in parts.iter() {
            let bounds = terms.bounds(part);
            let extreme = terms.constant(if (factor > 0) == at_top { bounds.high } else { bounds.low });
            let demand = terms.equal(part, extreme);
            // A sum of one part comes back as it was.
            if parts.len() == 1 { demands.push(demand) } else { pending.push(demand) }
        }
    }
    demands
}

impl Pattern {
    /// `None` if no arrangement can meet the demands.
    fn new(
        terms: &Terms,
        demands: &[Term],
        counters: &Counters,
        written: &[bool],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let kinds = counters.kinds();
        let set = |members: &mut dyn Iterator<Item = (Counter, Code)>| {
            let mut set = FixedBitSet::with_capacity(kinds);
            set.extend(members.map(|(counter, _)| usize::from(counter)));
            set
        };
        let possible =
            |slot: usize| counters.fitting(slot).filter(move |fit| written[slot] || fit.0 == counters.held[slot]);
        let mut pattern =
            Self { allowed: (0..written.len()).map(|slot| set(&mut possible(slot))).collect(), conditions: Vec::new() };
        let mut codes = counters.position(&counters.held).slots;
        let meeting = |demand: Term, slot: usize, codes: &mut [Code]| {
            set(&mut possible(slot).filter(|&(_, code)| {
                codes[slot] = code;
                terms.at(codes).holds(demand)
            }))
        };
        let mut links = Vec::new();
        for &demand in demands {
            budget.check()?;
            let read = terms.slots_read([demand]);
            match read[..] {
                [] if terms.at(&codes).holds(demand) => continue,
                [] => return Ok(None),
                [slot] => {
                    pattern.allowed[slot.index()] &= meeting(demand, slot.index(), &mut codes);
                    continue;
                }
                [a, b] if (links.len() + 1) * kinds * kinds <= MOST_PAIRS => {
                    let mut partners = vec![FixedBitSet::with_capacity(kinds); kinds];
                    for (counter, code) in possible(a.index()) {
                        codes[a.index()] = code;
                        partners[usize::from(counter)] = meeting(demand, b.index(), &mut codes);
                    }
                    links.push(Link { slots: [a.index(), b.index()], partners });
                }
                _ => {}
            }
            pattern.conditions.push((demand, read));
        }
        if !pattern.narrow(&links, &counters.census(counters.held.iter().copied()), budget)? {
            return Ok(None);
        }
        if let Some(only) = pattern.only_arrangement() {
            let position = counters.position(&only);
            let met = pattern.conditions.drain(..).all(|(condition, _)| terms.at(&position.slots).holds(condition));
            return Ok(met.then_some(pattern));
        }
        Ok(Some(pattern))
    }

    /// Strikes out counters that the links or the supply of each kind rule out. False if that leaves no way.
    fn narrow(&mut self, links: &[Link], supply: &[usize], budget: &Budget) -> Result<bool> {
        loop {
            budget.check()?;
            let before = self.allowed.clone();
            for Link { slots: [a, b], partners } in links {
                let mut supported = FixedBitSet::with_capacity(supply.len());
                for counter in self.allowed[*a].clone().ones() {
                    supported |= &partners[counter];
                    let has_partner = !partners[counter].is_disjoint(&self.allowed[*b]);
                    self.allowed[*a].set(counter, has_partner);
                }
                self.allowed[*b] &= supported;
            }
            for (counter, &supply) in supply.iter().enumerate() {
                let takers = self.allowed.iter_mut().filter(|set| set.contains(counter));
                let (bound, free): (Vec<_>, Vec<_>) = takers.partition(|set| set.count_ones(..) == 1);
                if bound.len() > supply || bound.len() + free.len() < supply {
                    return Ok(false);
                }
                let all_needed = bound.len() + free.len() == supply;
                for set in free {
                    if all_needed {
                        set.clear();
                    }
                    set.set(counter, bound.len() < supply);
                }
            }
            if self.allowed == before {
                return Ok(!self.allowed.iter().any(FixedBitSet::is_clear));
            }
        }
    }

    fn only_arrangement(&self) -> Option<Arrangement> {
        let only =
            |set: &FixedBitSet| set.minimum().filter(|_| set.count_ones(..) == 1).map(|counter| counter as Counter);
        self.allowed.iter().map(only).collect()
    }
}
