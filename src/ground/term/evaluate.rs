//! The values of terms at one position, computed plainly.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{NetworkId, Node, Term, Terms};
use crate::ground::Code;

/// Evaluates terms at one position, each part once.
pub(crate) struct Evaluation<'a> {
    terms: &'a Terms,
    slots: &'a [Code],
    values: FxHashMap<Term, i64>,
    reached: FxHashMap<NetworkId, Vec<bool>>,
}

impl Terms {
    pub fn at<'a>(&'a self, slots: &'a [Code]) -> Evaluation<'a> {
        Evaluation { terms: self, slots, values: FxHashMap::default(), reached: FxHashMap::default() }
    }
}

impl Evaluation<'_> {
    pub fn holds(&mut self, condition: Term) -> bool {
        self.value(condition) != 0
    }

    pub fn value(&mut self, term: Term) -> i64 {
        if let Some(&value) = self.values.get(&term) {
            return value;
        }
        let value = stacker::maybe_grow(64 << 10, 1 << 20, || self.compute(term));
        self.values.insert(term, value);
        value
    }

    fn compute(&mut self, term: Term) -> i64 {
        match self.terms.node(term) {
            &Node::Const(value) => value,
            &Node::Slot(slot) => self.slots[slot.index()].into(),
            &Node::Among(slot, codes) => (codes >> self.slots[slot.index()] & 1) as i64,
            &Node::Not(a) | &Node::Zero(a) => (self.value(a) == 0).into(),
            Node::All(parts) => parts.iter().all(|&part| self.holds(part)).into(),
            Node::Sum(constant, parts) => parts.iter().fold(*constant, |sum, &(part, k)| sum + k * self.value(part)),
            &Node::Product(a, b) => self.value(a) * self.value(b),
            &Node::Quotient(a, b) => floor_quotient(self.value(a), self.value(b)),
            &Node::Remainder(a, b) => floor_remainder(self.value(a), self.value(b)),
            &Node::NonNegative(a) => (self.value(a) >= 0).into(),
            &Node::If(condition, then, otherwise) => {
                let branch = if self.holds(condition) { then } else { otherwise };
                self.value(branch)
            }
            Node::Table(index, entries) => entry(entries, self.value(*index)),
            &Node::Reached(id, vertex) => {
                if !self.reached.contains_key(&id) {
                    let network = self.terms.network(id);
                    for condition in network.conditions() {
                        self.value(condition);
                    }
                    let reached = network.spread(|condition| self.values[&condition] != 0);
                    self.reached.insert(id, reached);
                }
                self.reached[&id][vertex as usize].into()
            }
        }
    }
}

pub(super) fn floor_quotient(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { Integer::div_floor(&a, &b) }
}

pub(super) fn floor_remainder(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { a.mod_floor(&b) }
}

pub(super) fn entry(entries: &[i64], index: i64) -> i64 {
    usize::try_from(index).ok().and_then(|index| entries.get(index)).copied().unwrap_or(0)
}
