//! Running tapes on a batch.

use std::ops::Range;

use super::lanes::{self, Block, Lanes};
use super::tape::{Instruction, Placed, Tape};
use super::{Spread, Wire};
use crate::backend::kernels::Kernels;

/// The working memory in which tapes run on a batch.
#[derive(Default)]
pub(crate) struct Registers {
    lanes: Vec<Lanes>,
    /// Outputs on their way back to being words.
    blocks: Vec<Block>,
}

impl Registers {
    /// Takes in a batch of at most [`LANES`](super::LANES) keys.
    pub fn load(&mut self, kernels: Kernels, keys: &[u64], words: usize) {
        self.make_room(1 + 64 * words);
        let blocks = self.lanes[1..].as_chunks_mut().0;
        kernels.run_on(
            words,
            #[inline(always)]
            |words| {
                for (word, block) in blocks[..words].iter_mut().enumerate() {
                    lanes::load(block, keys, words, word);
                }
            },
        );
    }

    pub fn input(&self, bit: usize) -> Lanes {
        self.lanes[1 + bit]
    }

    /// The batch stays loaded, so several tapes can run on it in turn.
    pub fn run(&mut self, kernels: Kernels, tape: &Tape) {
        self.make_room(tape.registers);
        let registers = &mut self.lanes[..];
        kernels.run(
            #[inline(always)]
            || {
                let mut done = 0;
                for Placed { after, spread: arcs, vertices } in &tape.spreads {
                    execute(registers, &tape.instructions[done..*after]);
                    spread(registers, arcs, vertices);
                    done = *after;
                }
                execute(registers, &tape.instructions[done..]);
            },
        );
    }

    /// An output of the tape that ran last.
    #[inline(always)]
    pub fn output(&self, tape: &Tape, output: usize) -> Lanes {
        read(&self.lanes, tape.outputs[output])
    }

    /// One lane of some consecutive outputs, as a number in two's complement.
    #[inline(always)]
    pub fn number(&self, tape: &Tape, outputs: Range<usize>, lane: usize) -> i64 {
        let spare = 64 - outputs.len();
        let bits = tape.outputs[outputs].iter().rev().map(|&wire| self.bit(wire, lane));
        (bits.fold(0, |number, bit| number << 1 | bit) << spare) as i64 >> spare
    }

    #[inline(always)]
    pub fn output_bit(&self, tape: &Tape, output: usize, lane: usize) -> u64 {
        self.bit(tape.outputs[output], lane)
    }

    /// Turns outputs back into a word for each lane, given the bit that each output is to be. Other bits are 0.
    pub fn gather(
        &mut self,
        kernels: Kernels,
        tape: &Tape,
        outputs: impl Iterator<Item = (usize, usize)>,
    ) -> Gathered<'_> {
        self.make_blocks(1);
        let block = &mut self.blocks[0];
        let registers = &self.lanes[..];
        kernels.run(
            #[inline(always)]
            || {
                block.fill(Lanes::NONE);
                for (output, bit) in outputs {
                    block[bit % 64] = read(registers, tape.outputs[output]);
                }
                lanes::transpose(block);
            },
        );
        Gathered(block)
    }

    /// Overwrites each key by the least of some others: the outputs in `range`, which are their bits, `bits` to a key.
    /// Compared backwards, a key's lowest bit is its most significant.
    pub fn write_least(
        &mut self,
        kernels: Kernels,
        tape: &Tape,
        range: Range<usize>,
        bits: usize,
        is_backwards: bool,
        keys: &mut [u64],
    ) {
        let words = bits.div_ceil(64);
        self.make_blocks(words);
        let blocks = &mut self.blocks[..words];
        let registers = &self.lanes[..];
        kernels.run_on(
            words,
            #[inline(always)]
            |words| {
                let (least, spare) = blocks.as_flattened_mut().split_at_mut(bits);
                let (first, others) = tape.outputs[range].split_at(bits);
                spare.fill(Lanes::NONE);
                least.iter_mut().zip(first).for_each(|(bit, &wire)| *bit = read(registers, wire));
                for other in others.chunks_exact(bits) {
                    let mut smaller = Lanes::NONE;
                    let pairs = least.iter().zip(other);
                    if is_backwards {
                        for (&old, &wire) in pairs.rev() {
                            smaller = is_smaller(read(registers, wire), old, smaller);
                        }
                    } else {
                        for (&old, &wire) in pairs {
                            smaller = is_smaller(read(registers, wire), old, smaller);
                        }
                    }
                    for (old, &wire) in least.iter_mut().zip(other) {
                        *old = *old ^ smaller & (*old ^ read(registers, wire));
                    }
                }
                for (word, block) in blocks.iter_mut().enumerate() {
                    lanes::transpose(block);
                    lanes::store(block, keys, words, word);
                }
            },
        );
    }

    fn make_blocks(&mut self, blocks: usize) {
        if self.blocks.len() < blocks {
            self.blocks.resize(blocks, [Lanes::NONE; 64]);
        }
    }

    #[inline(always)]
    fn bit(&self, wire: Wire, lane: usize) -> u64 {
        self.lanes[wire.gate()].bit(lane) ^ u64::from(wire.negated())
    }

    fn make_room(&mut self, registers: usize) {
        if self.lanes.len() < registers {
            self.lanes.resize(registers, Lanes::NONE);
        }
    }
}

/// A word for each lane.
pub(crate) struct Gathered<'a>(&'a Block);

impl Gathered<'_> {
    #[inline(always)]
    pub fn word(&self, lane: usize) -> u64 {
        lanes::word_at(self.0, lane)
    }
}

#[inline(always)]
fn read(registers: &[Lanes], wire: Wire) -> Lanes {
    registers[wire.gate()].negated_if(wire.negated())
}

#[inline(always)]
fn execute(registers: &mut [Lanes], instructions: &[Instruction]) {
    for Instruction { target, condition, branches, negations } in instructions {
        let condition = registers[*condition as usize];
        let then = registers[branches[0] as usize] ^ Lanes::repeating(negations[0]);
        let otherwise = registers[branches[1] as usize] ^ Lanes::repeating(negations[1]);
        registers[*target as usize] = condition & then | !condition & otherwise;
    }
}

/// Sweeps the arcs forwards and backwards in turn, so that a path in either direction needs few sweeps.
#[inline(always)]
fn spread(registers: &mut [Lanes], Spread { seeds, arcs }: &Spread, vertices: &[u32]) {
    for (&vertex, &seed) in vertices.iter().zip(seeds) {
        registers[vertex as usize] = read(registers, seed);
    }
    for backwards in [false, true].into_iter().cycle() {
        let mut gained = Lanes::NONE;
        for i in 0..arcs.len() {
            let (from, to, open) = arcs[if backwards { arcs.len() - 1 - i } else { i }];
            let from = vertices[from as usize] as usize;
            let to = vertices[to as usize] as usize;
            let new = registers[from] & read(registers, open) & !registers[to];
            registers[to] = registers[to] | new;
            gained = gained | new;
        }
        if !gained.any() {
            return;
        }
    }
}

/// One step of a comparison that ends at the most significant bit.
#[inline(always)]
fn is_smaller(new: Lanes, old: Lanes, so_far: Lanes) -> Lanes {
    old & !new | so_far & (old | !new)
}
