//! What can still happen. Each slot is followed alone, through the codes that moves can change it between.

use rustc_hash::FxHashMap;

use super::tests;
use crate::ground::{Ground, Network, NetworkId, Node, SlotId, Term, Terms};
use crate::search::contest::stages::Stages;

/// A slot with more codes than this is taken to be able to reach them all.
const MOST_CODES: u32 = 16;

pub(in crate::search::contest) struct Outlook {
    /// For each slot that is followed and each code, the codes that it can ever come to, itself among them.
    futures: Vec<Vec<u64>>,
    possible: FxHashMap<Term, Term>,
    reached: FxHashMap<NetworkId, Vec<Term>>,
}

impl Outlook {
    pub fn new(ground: &Ground) -> Self {
        let terms = &ground.terms;
        let alone = |&size: &u32| (0..if size <= MOST_CODES { size } else { 0 }).map(|code| 1 << code).collect();
        let mut futures: Vec<Vec<u64>> = terms.domain_sizes().iter().map(alone).collect();
        for ground in ground.sides.iter().flat_map(|side| &side.moves) {
            for &(slot, code) in &ground.effects {
                let before = tests(terms, &ground.guard).find(|test| test.0 == slot).map_or(u64::MAX, |test| test.1);
                let after = new_codes(terms, slot, code, 8);
                let futures = futures[slot.index()].iter_mut().enumerate();
                futures.filter(|(old, _)| before >> old & 1 == 1).for_each(|(_, future)| *future |= after);
            }
        }
        for futures in &mut futures {
            for through in 0..futures.len() {
                let onwards = futures[through];
                futures.iter_mut().filter(|future| **future >> through & 1 == 1).for_each(|future| *future |= onwards);
            }
        }
        Self { futures, possible: FxHashMap::default(), reached: FxHashMap::default() }
    }

    /// The codes that a slot never leaves.
    pub fn lasting(&self, slot: SlotId) -> u64 {
        (0..).zip(&self.futures[slot.index()]).map(|(code, &future)| u64::from(future == 1 << code) << code).sum()
    }

    /// A condition that holds wherever this one holds now or can come to hold.
    pub fn possible(&mut self, terms: &mut Terms, condition: Term) -> Term {
        if let Some(&known) = self.possible.get(&condition) {
            return known;
        }
        let possible = stacker::maybe_grow(128 << 10, 4 << 20, || self.work_out(terms, condition));
        self.possible.insert(condition, possible);
        possible
    }

    fn work_out(&mut self, terms: &mut Terms, condition: Term) -> Term {
        match terms.node(condition).clone() {
            Node::Const(_) => condition,
            Node::Among(slot, codes) if !self.futures[slot.index()].is_empty() => {
                let futures = (0..).zip(&self.futures[slot.index()]);
                terms.among(slot, futures.map(|(code, future)| u64::from(future & codes != 0) << code).sum())
            }
            Node::All(parts) => {
                let parts: Vec<Term> = parts.iter().map(|&part| self.possible(terms, part)).collect();
                terms.all(parts)
            }
            Node::Not(inner) if matches!(terms.node(inner), Node::All(_)) => {
                let parts: Vec<Term> =
                    terms.disjuncts(condition).into_iter().map(|part| self.possible(terms, part)).collect();
                terms.any(parts)
            }
            Node::Reached(id, vertex) => {
                if !self.reached.contains_key(&id) {
                    let network = terms.network(id).clone();
                    let seeds = network.seeds.iter().map(|&seed| self.possible(terms, seed)).collect();
                    let arcs =
                        network.arcs.iter().map(|&(from, to, open)| (from, to, self.possible(terms, open))).collect();
                    self.reached.insert(id, terms.reach(Network { seeds, arcs }));
                }
                self.reached[&id][vertex as usize]
            }
            _ => Term::TRUE,
        }
    }
}

/// The codes that an effect may write, other than the one that is there.
fn new_codes(terms: &Terms, slot: SlotId, code: Term, depth: u32) -> u64 {
    match *terms.node(code) {
        Node::Const(code @ 0..64) => 1 << code,
        Node::Slot(read) if read == slot => 0,
        Node::If(_, then, otherwise) if depth > 0 => {
            new_codes(terms, slot, then, depth - 1) | new_codes(terms, slot, otherwise, depth - 1)
        }
        _ => u64::MAX,
    }
}

/// For each player of a partizan game, the conditions of the end rules that may give them a positive score.
pub(in crate::search::contest) fn winning_conditions(stages: &[Stages], terms: &Terms) -> [Vec<Term>; 2] {
    let mut conditions = [Vec::new(), Vec::new()];
    for (mover, stages) in stages.iter().enumerate() {
        for end in stages.ends() {
            let bounds = terms.bounds(end.score);
            conditions[mover].extend((bounds.high > 0).then_some(end.when));
            conditions[1 - mover].extend((bounds.low < 0).then_some(end.when));
        }
    }
    conditions
}
