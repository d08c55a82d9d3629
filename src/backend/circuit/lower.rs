//! From terms to gates.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbers::Number;
use super::{Circuit, Spread, Wire};
use crate::backend::Layout;
use crate::error::{Error, Result};
use crate::ground::{Bounds, NetworkId, Node, Term, Terms};

/// More gates than this would take too long to build, and to run.
const GATE_LIMIT: usize = 8_000_000;

/// Builds the gates for terms, each once.
pub(crate) struct Lowering<'a> {
    pub circuit: Circuit,
    terms: &'a Terms,
    /// The key bits of each slot.
    fields: Vec<Range<usize>>,
    numbers: FxHashMap<Term, Number>,
    spreads: FxHashMap<NetworkId, Vec<Wire>>,
}

impl<'a> Lowering<'a> {
    pub fn new(terms: &'a Terms, fields: Vec<Range<usize>>, words: usize) -> Self {
        let (numbers, spreads) = Default::default();
        Self { circuit: Circuit::new(words), terms, fields, numbers, spreads }
    }

    /// For terms that read only the slots of a key.
    pub fn over(terms: &'a Terms, layout: &Layout) -> Self {
        Self::new(terms, layout.slots().map(|slot| layout.field(slot)).collect(), layout.words)
    }

    pub fn terms(&self) -> &'a Terms {
        self.terms
    }

    pub fn condition(&mut self, term: Term) -> Result<Wire> {
        Ok(self.number(term)?.bit(0))
    }

    pub fn number(&mut self, root: Term) -> Result<Number> {
        if !self.numbers.contains_key(&root) {
            for term in self.terms.cone_above([root], |term| self.numbers.contains_key(&term)) {
                let number = self.build(term);
                self.numbers.insert(term, number);
                if self.circuit.gates.len() > GATE_LIMIT {
                    return Err(Error::limit(format!("the rules compile to more than {GATE_LIMIT} gates")));
                }
            }
        }
        Ok(self.numbers[&root].clone())
    }

    fn build(&mut self, term: Term) -> Number {
        let circuit = &mut self.circuit;
        let bounds = self.terms.bounds(term);
        let of = |part: &Term| &self.numbers[part];
        let holds = |part: &Term| of(part).bit(0);
        let inputs = |slot: usize| self.fields[slot].clone().map(Wire::input);
        let narrowed = |number: Number| Number::within(bounds, |bit| number.bit(bit));
        let condition = match self.terms.node(term) {
            Node::Const(value) => return Number::constant(*value),
            Node::Slot(slot) => return Number::unsigned(inputs(slot.index())),
            Node::Sum(constant, parts) => {
                return circuit.sum(*constant, parts.iter().flat_map(|(part, k)| of(part).weighted(*k)), bounds);
            }
            Node::Product(a, b) => return circuit.product(of(a), of(b), bounds),
            Node::Quotient(a, b) => return narrowed(circuit.divide(of(a), of(b)).0),
            Node::Remainder(a, b) => return narrowed(circuit.divide(of(a), of(b)).1),
            Node::If(c, a, b) => return Number::within(bounds, |i| circuit.mux(holds(c), of(a).bit(i), of(b).bit(i))),
            Node::Table(index, entries) => {
                return table(circuit, of(index), self.terms.bounds(*index), entries, bounds);
            }
            Node::Among(slot, codes) => {
                let size = self.terms.domain_sizes()[slot.index()];
                let table: Vec<bool> = (0..size).map(|code| codes >> code & 1 == 1).collect();
                circuit.look_up(&inputs(slot.index()).collect::<Vec<_>>(), &table)
            }
            Node::Not(a) => !holds(a),
            Node::All(parts) => circuit.all(parts.iter().map(holds)),
            Node::Zero(a) => circuit.is_zero(of(a)),
            Node::NonNegative(a) => !of(a).sign(),
            Node::Reached(id, vertex) => self.spreads.entry(*id).or_insert_with(|| {
                let network = self.terms.network(*id);
                let arcs = network.arcs.iter().map(|(from, to, open)| (*from, *to, holds(open))).collect();
                circuit.spread(Spread { seeds: network.seeds.iter().map(holds).collect(), arcs })
            })[*vertex as usize],
        };
        Number::unsigned([condition])
    }
}

fn table(circuit: &mut Circuit, index: &Number, range: Bounds, entries: &[i64], bounds: Bounds) -> Number {
    let (_, magnitude) = index.bits().split_last().expect("a number has a sign");
    let mut inside = !index.sign();
    if range.high >= entries.len() as i64 {
        let len = Number::constant(entries.len() as i64);
        let short = circuit.less(magnitude, &(0..magnitude.len()).map(|bit| len.bit(bit)).collect::<Vec<_>>());
        inside = circuit.and(inside, short);
    }
    let entries = &entries[..entries.len().min((range.high + 1).max(0) as usize)];
    Number::within(bounds, |bit| {
        let column: Vec<bool> = entries.iter().map(|entry| entry >> bit & 1 == 1).collect();
        let entry = circuit.look_up(magnitude, &column);
        circuit.and(inside, entry)
    })
}
