//! Boolean circuits over the bits of a key, run on a batch of keys at once.
//!
//! A batch is turned on its side, so that a register holds one bit of every key. Each gate is then a few
//! vector instructions for the whole batch, whatever the rules are and however wide the key is.
//!
//! The usual alternative, `key & mask == value` with a small interpreter for the rest, is fast only for rules that fit
//! its patterns. The same code compiled without AVX2 is the portable path.

mod lanes;
mod lower;
mod numbers;
mod refute;
mod registers;
mod tape;

use std::ops::Not;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use self::lanes::{LANES, Lanes};
pub(crate) use self::lower::Lowering;
pub(crate) use self::refute::refute;
pub(crate) use self::registers::Registers;
pub(crate) use self::tape::Tape;

/// A gate's output, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wire(u32);

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    /// A bit of the key.
    pub fn input(bit: usize) -> Self {
        Self::from_gate(bit + 1)
    }

    pub fn negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn from_gate(gate: usize) -> Self {
        Self(2 * gate as u32)
    }

    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }

    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl From<bool> for Wire {
    fn from(bit: bool) -> Self {
        Self(bit.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gate {
    False,
    Input(usize),
    And(Wire, Wire),
    /// Neither input is negated.
    Xor(Wire, Wire),
    /// If the first then the second, else the third. Only the third may be negated.
    Mux(Wire, Wire, Wire),
    /// A vertex of a spread.
    Reached(usize, u32),
}

/// A search along open arcs, repeated until nothing new is reached.
#[derive(Clone, Debug)]
struct Spread {
    seeds: Vec<Wire>,
    arcs: Vec<(u32, u32, Wire)>,
}

/// Equal gates are one gate, and gates with constant inputs are folded away.
pub(crate) struct Circuit {
    words: usize,
    gates: IndexSet<Gate, FxBuildHasher>,
    spreads: Vec<Spread>,
}

impl Circuit {
    /// A circuit over keys of so many words.
    pub fn new(words: usize) -> Self {
        let gates = [Gate::False].into_iter().chain((0..64 * words).map(Gate::Input)).collect();
        Self { words, gates, spreads: Vec::new() }
    }

    /// The number of gates, needed or not.
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    /// The key bit that this wire, or its negation, comes straight from.
    pub fn as_input(&self, wire: Wire) -> Option<usize> {
        match self.gates[wire.gate()] {
            Gate::Input(bit) => Some(bit),
            _ => None,
        }
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::FALSE, _) => Wire::FALSE,
            (a, b) if a == Wire::TRUE || a == b => b,
            (a, b) if a == !b => Wire::FALSE,
            (a, b) => self.add(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::TRUE, |all, wire| self.and(all, wire))
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (a.min(b).plain(), a.max(b).plain()) {
            (a, b) if a == b => Wire::FALSE,
            (Wire::FALSE, b) => b,
            (a, b) => self.add(Gate::Xor(a, b)),
        };
        plain.negated_if(a.negated() != b.negated())
    }

    pub fn mux(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        if condition.negated() {
            return self.mux(!condition, otherwise, then);
        }
        if then.negated() {
            return !self.mux(condition, !then, !otherwise);
        }
        match (condition, then, otherwise) {
            _ if condition == Wire::FALSE || then == otherwise => otherwise,
            (_, Wire::FALSE, _) => self.and(!condition, otherwise),
            (_, _, Wire::FALSE) => self.and(condition, then),
            (_, _, Wire::TRUE) => self.or(!condition, then),
            _ if then == !otherwise => self.xor(condition, otherwise),
            _ => self.add(Gate::Mux(condition, then, otherwise)),
        }
    }

    /// For each vertex, whether it is a seed or lies along open arcs from one.
    fn spread(&mut self, spread: Spread) -> Vec<Wire> {
        let id = self.spreads.len();
        let vertices = spread.seeds.len() as u32;
        self.spreads.push(spread);
        (0..vertices).map(|vertex| self.add(Gate::Reached(id, vertex))).collect()
    }

    fn add(&mut self, gate: Gate) -> Wire {
        Wire::from_gate(self.gates.insert_full(gate).0)
    }
}
