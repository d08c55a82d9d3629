//! The rules of one mover as a tape, and making children from its outputs.

use super::circuit::{Lanes, Lowering, Registers, Tape, Wire};
use super::expansion::{Expansion, Link};
use super::kernels::Kernels;
use super::layout::Layout;
use crate::error::Result;
use crate::ground::{GroundMove, Play, Side, Terms};

/// The first outputs of every side's tape. The score's bits follow.
const BROKEN: usize = 0;
const ENDED: usize = 1;
const GOAL: usize = 2;
const SCORE: usize = 3;
/// Picking this many bits out of registers one by one costs about as much as a transposition.
const BITS_A_TRANSPOSITION: usize = 400;

pub(super) struct CompiledSide {
    pub tape: Tape,
    score_bits: usize,
    moves: Vec<CompiledMove>,
}

/// A child is the exclusive or of a constant, bits kept or copied from its parent, and bits that the tape computes.
struct CompiledMove {
    guard: usize,
    again: Again,
    /// For each word.
    kept: Vec<u64>,
    constant: Vec<u64>,
    copied: Vec<Copied>,
    /// Outputs, each with the bit of the child that it gives, in order of bits.
    computed: Vec<(usize, usize)>,
}

enum Again {
    Fixed(bool),
    Output(usize),
}

/// Bits that go from one word to another by the same rotation.
struct Copied {
    from: usize,
    to: usize,
    rotation: u32,
    mask: u64,
}

impl CompiledSide {
    pub fn new(terms: &Terms, side: &Side, layout: &Layout) -> Result<Self> {
        let mut lowering = Lowering::new(terms, layout.slots().map(|slot| layout.field(slot)).collect(), layout.words);
        let sound = [
            !lowering.condition(side.fault)?,
            !lowering.condition(side.invariant_fault)?,
            lowering.condition(side.invariant)?,
        ];
        let mut ended = Wire::FALSE;
        let mut score = vec![Wire::FALSE];
        for end in side.ends.iter().rev() {
            let when = lowering.condition(end.when)?;
            let points = lowering.number(end.score)?;
            ended = lowering.circuit.or(when, ended);
            score.resize(score.len().max(points.bits().len()), score[score.len() - 1]);
            for (i, bit) in score.iter_mut().enumerate() {
                *bit = lowering.circuit.mux(when, points.bit(i), *bit);
            }
        }
        let mut outputs = vec![!lowering.circuit.all(sound), ended, lowering.condition(side.goal)?];
        outputs.extend(&score);
        let moves = side.moves.iter().map(|ground| CompiledMove::new(ground, layout, &mut lowering, &mut outputs));
        let moves = moves.collect::<Result<_>>()?;
        Ok(Self { tape: lowering.circuit.tape(&outputs), score_bits: score.len(), moves })
    }

    /// Expands the given lanes of the loaded batch.
    pub fn expand(
        &self,
        kernels: Kernels,
        keys: &[u64],
        words: usize,
        lanes: Lanes,
        registers: &mut Registers,
        out: &mut Expansion,
    ) {
        let tape = &self.tape;
        registers.run(kernels, tape);
        kernels.run_on(
            words,
            #[inline(always)]
            |words| {
                let broken = registers.output(tape, BROKEN) & lanes;
                let ended = registers.output(tape, ENDED) & lanes & !broken;
                broken.for_each(|lane| out.broken.push(lane));
                ended.for_each(|lane| {
                    out.ends.push((lane, registers.number(tape, SCORE..SCORE + self.score_bits, lane)));
                });
                (registers.output(tape, GOAL) & lanes).for_each(|lane| out.goals.push(lane));
                let playing = lanes & !ended & !broken;
                for compiled in &self.moves {
                    let legal = registers.output(tape, compiled.guard) & playing;
                    if legal.any() {
                        let first = out.links.len();
                        out.moving = out.moving | legal;
                        compiled.make_children(keys, words, legal, out);
                        let links = &mut out.links[first..];
                        let children = &mut out.children[first * words..];
                        compiled.add_computed(kernels, tape, registers, words, links, children);
                    }
                }
            },
        );
    }
}

impl CompiledMove {
    fn new(ground: &GroundMove, layout: &Layout, lowering: &mut Lowering, outputs: &mut Vec<Wire>) -> Result<Self> {
        let mut output = |wire: Wire| {
            outputs.push(wire);
            outputs.len() - 1
        };
        let again = if layout.play == Play::Solo { Wire::TRUE } else { lowering.condition(ground.again)? };
        let mut compiled = Self {
            guard: output(lowering.condition(ground.guard)?),
            again: match again {
                Wire::FALSE | Wire::TRUE => Again::Fixed(again == Wire::TRUE),
                _ => Again::Output(output(again)),
            },
            kept: vec![u64::MAX; layout.words],
            constant: vec![0; layout.words],
            copied: Vec::new(),
            computed: Vec::new(),
        };
        let mut bits = Vec::new();
        if layout.play == Play::Partizan {
            bits.push((0, lowering.circuit.xor(Wire::input(0), !again)));
        }
        for &(slot, code) in ground.effects.iter().rev() {
            let code = lowering.number(code)?;
            bits.extend(layout.field(slot).enumerate().map(|(i, bit)| (bit, code.bit(i))));
        }
        bits.sort_unstable();
        for (bit, wire) in bits {
            let word = bit / 64;
            let mask = 1 << (bit % 64);
            let source = lowering.circuit.as_input(wire);
            if source != Some(bit) {
                compiled.kept[word] &= !mask;
            }
            match source {
                None if wire != Wire::FALSE && wire != Wire::TRUE => {
                    compiled.computed.push((output(wire), bit));
                    continue;
                }
                Some(source) if source != bit => compiled.copy(source, bit),
                _ => {}
            }
            compiled.constant[word] |= if wire.negated() { mask } else { 0 };
        }
        Ok(compiled)
    }

    fn copy(&mut self, source: usize, bit: usize) {
        let from = source / 64;
        let to = bit / 64;
        let rotation = (bit.wrapping_sub(source) % 64) as u32;
        match self.copied.iter_mut().find(|copied| (copied.from, copied.to, copied.rotation) == (from, to, rotation)) {
            Some(copied) => copied.mask |= 1 << (bit % 64),
            None => self.copied.push(Copied { from, to, rotation, mask: 1 << (bit % 64) }),
        }
    }

    #[inline(always)]
    fn make_children(&self, keys: &[u64], words: usize, legal: Lanes, out: &mut Expansion) {
        let first = out.links.len();
        let count = legal.count();
        out.links.resize(first + count, Link::default());
        out.children.resize((first + count) * words, 0);
        let links = &mut out.links[first..];
        let children = &mut out.children[first * words..];
        let kept = &self.kept[..words];
        let constant = &self.constant[..words];
        let again = matches!(self.again, Again::Fixed(true));
        let mut next = 0;
        legal.for_each(
            #[inline(always)]
            |lane| {
                links[next] = Link::new(lane, again);
                for word in 0..words {
                    children[next * words + word] = keys[lane * words + word] & kept[word] ^ constant[word];
                }
                next += 1;
            },
        );
        for &Copied { from, to, rotation, mask } in &self.copied {
            for (link, child) in links.iter().zip(children.chunks_exact_mut(words)) {
                child[to] ^= keys[link.parent() * words + from].rotate_left(rotation) & mask;
            }
        }
    }

    #[inline(always)]
    fn add_computed(
        &self,
        kernels: Kernels,
        tape: &Tape,
        registers: &mut Registers,
        words: usize,
        links: &mut [Link],
        children: &mut [u64],
    ) {
        if let Again::Output(again) = self.again {
            for link in &mut *links {
                *link = Link::new(link.parent(), registers.output_bit(tape, again, link.parent()) == 1);
            }
        }
        for bits in self.computed.chunk_by(|a, b| a.1 / 64 == b.1 / 64) {
            let word = bits[0].1 / 64;
            if bits.len() * links.len() > BITS_A_TRANSPOSITION {
                let gathered = registers.gather(kernels, tape, bits.iter().copied());
                for (link, child) in links.iter().zip(children.chunks_exact_mut(words)) {
                    child[word] ^= gathered.word(link.parent());
                }
                continue;
            }
            for &(output, bit) in bits {
                let lanes = registers.output(tape, output);
                for (link, child) in links.iter().zip(children.chunks_exact_mut(words)) {
                    child[word] ^= lanes.bit(link.parent()) << (bit % 64);
                }
            }
        }
    }
}
