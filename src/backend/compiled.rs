//! The rules of one mover as a tape, and making children from its outputs.

use std::ops::Range;

use super::circuit::{Lanes, Lowering, Registers, Tape, Wire};
use super::expansion::{Expansion, Link};
use super::kernels::Kernels;
use super::layout::Layout;
use crate::error::Result;
use crate::ground::{GroundMove, Node, Play, Side, Term, Terms};

/// Picking this many bits out of registers one by one costs about as much as a transposition.
const BITS_A_TRANSPOSITION: usize = 400;
/// In bits. Narrower slots are many, and are quicker to compute all together than to reset one by one.
const WIDE_SLOT: usize = 4;

pub(super) struct CompiledSide {
    pub tape: Tape,
    judge: Judge,
    moves: Vec<CompiledMove>,
}

/// The outputs that say what a side makes of a position, apart from its moves.
pub(super) struct Judge {
    pub broken: usize,
    pub ended: usize,
    goal: usize,
    score: Range<usize>,
}

/// A tape that has been run on a batch.
pub(super) struct Ran<'a> {
    pub kernels: Kernels,
    pub tape: &'a Tape,
    pub registers: &'a mut Registers,
    pub keys: &'a [u64],
}

/// Gates under construction, and the wires that will be the tape's outputs.
pub(super) struct Workbench<'a> {
    pub lowering: Lowering<'a>,
    layout: &'a Layout,
    outputs: Vec<Wire>,
}

/// Most of a child is the exclusive or of a constant, bits kept or copied from its parent, and bits that the tape computes.
pub(super) struct CompiledMove {
    pub guard: usize,
    again: Again,
    /// For each word.
    kept: Vec<u64>,
    constant: Vec<u64>,
    /// What is added to counters. No carry leaves a slot that stays in its domain.
    added: Vec<u64>,
    resets: Vec<Reset>,
    copied: Vec<Copied>,
    /// Outputs, each with the bit of the child that it gives, in order of bits.
    computed: Vec<(usize, usize)>,
}

enum Again {
    Fixed(bool),
    Output(usize),
}

/// A wide slot that is given a fixed code where an output holds, as when a piece is taken.
struct Reset {
    when: usize,
    word: usize,
    mask: u64,
    code: u64,
}

/// Bits that go from one word to another by the same rotation.
struct Copied {
    from: usize,
    to: usize,
    rotation: u32,
    mask: u64,
}

impl<'a> Workbench<'a> {
    pub fn new(terms: &'a Terms, layout: &'a Layout) -> Self {
        Self { lowering: Lowering::over(terms, layout), layout, outputs: Vec::new() }
    }

    /// Makes a condition an output, and gives its place.
    pub fn condition(&mut self, term: Term) -> Result<usize> {
        let wire = self.lowering.condition(term)?;
        Ok(self.output(wire))
    }

    fn output(&mut self, wire: Wire) -> usize {
        self.outputs.push(wire);
        self.outputs.len() - 1
    }

    pub fn tape(&self) -> Tape {
        self.lowering.circuit.tape(&self.outputs)
    }
}

impl Ran<'_> {
    #[inline(always)]
    pub fn output(&self, output: usize) -> Lanes {
        self.registers.output(self.tape, output)
    }
}

impl Judge {
    pub fn new(side: &Side, bench: &mut Workbench) -> Result<Self> {
        let lowering = &mut bench.lowering;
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
        let broken = !lowering.circuit.all(sound);
        let (broken, ended, goal) = (bench.output(broken), bench.output(ended), bench.condition(side.goal)?);
        bench.outputs.extend(&score);
        Ok(Self { broken, ended, goal, score: goal + 1..bench.outputs.len() })
    }

    /// Notes the faults, ends and goals of these lanes, some of which are `failing` anyway. Gives those that play on.
    #[inline(always)]
    pub fn note(&self, ran: &Ran, lanes: Lanes, failing: Lanes, out: &mut Expansion) -> Lanes {
        let broken = (ran.output(self.broken) | failing) & lanes;
        let ended = ran.output(self.ended) & lanes & !broken;
        broken.for_each(|lane| out.broken.push(lane));
        ended.for_each(|lane| out.ends.push((lane, ran.registers.number(ran.tape, self.score.clone(), lane))));
        (ran.output(self.goal) & lanes).for_each(|lane| out.goals.push(lane));
        lanes & !ended & !broken
    }
}

impl CompiledSide {
    pub fn new(terms: &Terms, side: &Side, layout: &Layout) -> Result<Self> {
        let mut bench = Workbench::new(terms, layout);
        let judge = Judge::new(side, &mut bench)?;
        let moves = side.moves.iter().map(|ground| CompiledMove::new(ground, &mut bench)).collect::<Result<_>>()?;
        Ok(Self { tape: bench.tape(), judge, moves })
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
        registers.run(kernels, &self.tape);
        let mut ran = Ran { kernels, tape: &self.tape, registers, keys };
        kernels.run_on(
            words,
            #[inline(always)]
            |words| {
                let playing = self.judge.note(&ran, lanes, Lanes::NONE, out);
                for (rank, compiled) in (0..).zip(&self.moves) {
                    let legal = ran.output(compiled.guard) & playing;
                    if legal.any() {
                        out.moving = out.moving | legal;
                        compiled.play(&mut ran, words, legal, &mut out.links, &mut out.children);
                        out.ranks.resize(if out.needs_ranks { out.links.len() } else { 0 }, rank);
                    }
                }
            },
        );
    }
}

impl CompiledMove {
    pub fn new(ground: &GroundMove, Workbench { lowering, layout, outputs }: &mut Workbench) -> Result<Self> {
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
            added: vec![0; layout.words],
            resets: Vec::new(),
            copied: Vec::new(),
            computed: Vec::new(),
        };
        let mut bits = Vec::new();
        if layout.play == Play::Partizan {
            bits.push((0, lowering.circuit.xor(Wire::input(0), !again)));
        }
        for &(slot, code) in ground.effects.iter().rev() {
            let field = layout.field(slot);
            let (word, shift) = (field.start / 64, field.start % 64);
            let terms = lowering.terms();
            let is_old = |term: Term| *terms.node(term) == Node::Slot(slot) && shift + field.len() <= 64;
            match *terms.node(code) {
                Node::Sum(amount, ref parts) if matches!(parts[..], [(old, 1)] if is_old(old)) => {
                    compiled.added[word] = compiled.added[word].wrapping_add((amount as u64) << shift);
                }
                Node::If(when, then, old)
                    if field.len() >= WIDE_SLOT && is_old(old) && terms.as_constant(then).is_some() =>
                {
                    let mask = ((1 << field.len()) - 1) << shift;
                    let code = (terms.bounds(then).low as u64) << shift & mask;
                    compiled.resets.push(Reset { when: output(lowering.condition(when)?), word, mask, code });
                }
                _ => {
                    let code = lowering.number(code)?;
                    bits.extend(field.enumerate().map(|(i, bit)| (bit, code.bit(i))));
                }
            }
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

    /// Adds a link and a child for each of the lanes.
    #[inline(always)]
    pub fn play(&self, ran: &mut Ran, words: usize, legal: Lanes, links: &mut Vec<Link>, children: &mut Vec<u64>) {
        let first = links.len();
        let count = legal.count();
        links.resize(first + count, Link::default());
        children.resize((first + count) * words, 0);
        let (links, children) = (&mut links[first..], &mut children[first * words..]);
        self.make_children(ran.keys, words, legal, links, children);
        for &Reset { when, word, mask, code } in &self.resets {
            let lanes = ran.output(when) & legal;
            for (link, child) in
                links.iter().zip(children.chunks_exact_mut(words)).take(count * usize::from(lanes.any()))
            {
                child[word] ^= (child[word] & mask ^ code) * lanes.bit(link.parent());
            }
        }
        self.add_computed(ran, words, links, children);
    }

    #[inline(always)]
    fn make_children(&self, keys: &[u64], words: usize, legal: Lanes, links: &mut [Link], children: &mut [u64]) {
        let kept = &self.kept[..words];
        let constant = &self.constant[..words];
        let added = &self.added[..words];
        let again = matches!(self.again, Again::Fixed(true));
        let mut next = 0;
        legal.for_each(
            #[inline(always)]
            |lane| {
                links[next] = Link::new(lane, again);
                for word in 0..words {
                    let child = keys[lane * words + word] & kept[word] ^ constant[word];
                    children[next * words + word] = child.wrapping_add(added[word]);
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
    fn add_computed(&self, ran: &mut Ran, words: usize, links: &mut [Link], children: &mut [u64]) {
        let (kernels, tape, registers) = (ran.kernels, ran.tape, &mut *ran.registers);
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
