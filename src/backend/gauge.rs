//! Any terms, evaluated on a batch of keys.

use std::ops::Range;

use super::circuit::{Lanes, Lowering, Registers, Tape};
use super::kernels::Kernels;
use super::layout::Layout;
use super::moving;
use crate::error::Result;
use crate::ground::{Play, Term, Terms};

/// Reads some terms off keys. Slots beyond the layout's take half a word each, in words after the key's own.
pub(crate) struct Gauge {
    pub words: usize,
    play: Play,
    kernels: Kernels,
    tape: Tape,
    /// The outputs that hold each term.
    outputs: Vec<Range<usize>>,
}

impl Gauge {
    pub fn new(terms: &Terms, roots: &[Term], layout: &Layout, kernels: Kernels) -> Result<Self> {
        let extra = Layout::new(layout.play, terms.domain_sizes()[layout.sizes.len()..].to_vec());
        let mut fields: Vec<_> = layout.slots().map(|slot| layout.field(slot)).collect();
        for slot in extra.slots() {
            let start = 64 * layout.words + 32 * slot.index();
            fields.push(start..start + extra.field(slot).len());
        }
        let words = layout.words + extra.sizes.len().div_ceil(2);
        let mut lowering = Lowering::new(terms, fields, words);
        let mut wires = Vec::new();
        let mut outputs = Vec::new();
        for &root in roots {
            let first = wires.len();
            wires.extend(lowering.number(root)?.bits());
            outputs.push(first..wires.len());
        }
        Ok(Self { words, play: layout.play, kernels, tape: lowering.circuit.tape(&wires), outputs })
    }

    pub fn read<'a>(&'a self, keys: &[u64], registers: &'a mut Registers) -> Reading<'a> {
        registers.load(self.kernels, keys, self.words);
        registers.run(self.kernels, &self.tape);
        Reading { gauge: self, registers, lanes: Lanes::first(keys.len() / self.words) }
    }
}

/// The terms of a gauge, by their place in its roots, on one batch.
pub(crate) struct Reading<'a> {
    gauge: &'a Gauge,
    registers: &'a Registers,
    lanes: Lanes,
}

impl Reading<'_> {
    pub fn holds(&self, root: usize) -> Lanes {
        self.registers.output(&self.gauge.tape, self.gauge.outputs[root].start) & self.lanes
    }

    pub fn moving(&self, mover: usize) -> Lanes {
        moving(self.gauge.play, mover, self.registers) & self.lanes
    }

    /// Each value that a term takes in some of these lanes, with the lanes in which it does.
    pub fn values(&self, root: usize, lanes: Lanes) -> Vec<(i64, Lanes)> {
        let outputs = self.gauge.outputs[root].clone();
        let mut groups = vec![(0i64, lanes)];
        for output in outputs.clone().rev() {
            let ones = self.registers.output(&self.gauge.tape, output);
            let one = if output + 1 == outputs.end { -1 } else { 1 };
            let halves =
                groups.iter().flat_map(|&(high, lanes)| [(2 * high, lanes & !ones), (2 * high + one, lanes & ones)]);
            groups = halves.filter(|(_, lanes)| lanes.any()).collect();
        }
        groups
    }
}
