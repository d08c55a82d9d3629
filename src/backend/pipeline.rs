//! Staged rules as tapes. The unfinished moves of a batch wait at each stage, and go through it as batches themselves.

use super::circuit::{LANES, Lanes, Registers, Tape};
use super::compiled::{CompiledMove, Judge, Ran, Workbench};
use super::expansion::{Expansion, Link};
use super::kernels::Kernels;
use super::layout::Layout;
use crate::error::Result;
use crate::ground::{Stage, Staged};

pub(super) struct Pipeline {
    words: usize,
    stages: Vec<CompiledStage>,
    openings: Vec<CompiledOpening>,
}

/// Its outputs are on the tape of its first stage.
struct CompiledOpening {
    first: usize,
    if_free: Judge,
    if_stuck: Judge,
    asks: usize,
}

struct CompiledStage {
    tape: Tape,
    fault: usize,
    overflow: usize,
    steps: Vec<CompiledStep>,
}

struct CompiledStep {
    play: CompiledMove,
    then: Option<usize>,
    /// How many ways through the stage come before this step's.
    rank: u32,
}

/// Moves, or the beginnings of moves.
#[derive(Default)]
struct Queue {
    links: Vec<Link>,
    children: Vec<u64>,
    ranks: Vec<u32>,
}

/// The working memory of a pipeline.
#[derive(Default)]
pub(super) struct Relay {
    /// What waits at each stage.
    queues: Vec<Queue>,
    finished: Queue,
    /// The positions of the batch at which a stage has failed, or a move has overflowed.
    faults: Lanes,
    overflows: Lanes,
    /// Those of the later stages. The batch itself has to stay loaded.
    registers: Registers,
}

impl Pipeline {
    pub fn new(staged: &Staged, layout: &Layout) -> Result<Self> {
        let paths = staged.paths();
        let mut stages = Vec::new();
        let mut openings = Vec::new();
        for (id, stage) in staged.stages.iter().enumerate() {
            let mut bench = Workbench::new(&staged.heads.terms, layout);
            let mover = usize::from(stage.mover);
            if let Some(opening) = staged.openings.get(mover).filter(|opening| opening.first.0 == id) {
                let if_free = Judge::new(&staged.heads.sides[mover], &mut bench)?;
                let if_stuck = Judge::new(&opening.if_stuck, &mut bench)?;
                openings.push(CompiledOpening { first: id, if_free, if_stuck, asks: bench.condition(opening.asks)? });
            }
            stages.push(CompiledStage::new(stage, &paths, bench)?);
        }
        Ok(Self { words: layout.words, stages, openings })
    }

    pub fn gates(&self) -> usize {
        self.stages.iter().map(|stage| stage.tape.len()).sum()
    }

    /// Expands the given lanes of the loaded batch.
    pub fn expand(
        &self,
        kernels: Kernels,
        mover: usize,
        keys: &[u64],
        lanes: Lanes,
        registers: &mut Registers,
        out: &mut Expansion,
    ) {
        let CompiledOpening { first, if_free, if_stuck, asks } = &self.openings[mover];
        let tape = &self.stages[*first].tape;
        registers.run(kernels, tape);
        let mut ran = Ran { kernels, tape, registers, keys };
        // Where the end rules do not ask for the moves, both judges agree.
        let needed = lanes & (ran.output(*asks) | !ran.output(if_free.ended));
        let earlier = out.links.len();
        self.relay(*first, &mut ran, needed, out);
        let Relay { faults, overflows, .. } = out.relay;
        let mut moving = Lanes::NONE;
        out.links[earlier..].iter().for_each(|link| moving.set(link.parent()));
        let free = moving | overflows;
        let failing = faults | overflows & !ran.output(if_free.ended);
        let playing = if_free.note(&ran, lanes & free, failing, out) | if_stuck.note(&ran, lanes & !free, faults, out);
        out.moving = out.moving | moving & playing;
        if (moving & !playing).any() {
            self.drop_moves(moving & !playing, out);
        }
    }

    /// Takes these lanes through all the stages, and adds their moves to the expansion.
    fn relay(&self, first: usize, ran: &mut Ran, lanes: Lanes, out: &mut Expansion) {
        let Expansion { links, children, ranks, relay, .. } = out;
        relay.finished =
            Queue { links: std::mem::take(links), children: std::mem::take(children), ranks: std::mem::take(ranks) };
        relay.queues.resize_with(relay.queues.len().max(first), Queue::default);
        (relay.faults, relay.overflows) = Default::default();
        self.stages[first].advance(ran, self.words, lanes, None, relay);
        let mut registers = std::mem::take(&mut relay.registers);
        for (id, stage) in self.stages[..first].iter().enumerate().rev() {
            let mut queue = std::mem::take(&mut relay.queues[id]);
            let origins = queue.links.chunks(LANES).zip(queue.ranks.chunks(LANES));
            for (keys, origins) in queue.children.chunks(LANES * self.words).zip(origins) {
                registers.load(ran.kernels, keys, self.words);
                registers.run(ran.kernels, &stage.tape);
                let mut ran = Ran { kernels: ran.kernels, tape: &stage.tape, registers: &mut registers, keys };
                stage.advance(&mut ran, self.words, Lanes::first(origins.0.len()), Some(origins), relay);
            }
            queue.links.clear();
            queue.children.clear();
            queue.ranks.clear();
            relay.queues[id] = queue;
        }
        relay.registers = registers;
        Queue { links: *links, children: *children, ranks: *ranks } = std::mem::take(&mut relay.finished);
    }

    fn drop_moves(&self, parents: Lanes, Expansion { links, children, ranks, .. }: &mut Expansion) {
        let mut kept = 0;
        for i in 0..links.len() {
            (links[kept], ranks[kept]) = (links[i], ranks[i]);
            children.copy_within(i * self.words..(i + 1) * self.words, kept * self.words);
            kept += usize::from(parents.bit(links[i].parent()) == 0);
        }
        links.truncate(kept);
        ranks.truncate(kept);
        children.truncate(kept * self.words);
    }
}

impl CompiledStage {
    fn new(stage: &Stage, paths: &[u64], mut bench: Workbench) -> Result<Self> {
        let mut steps = Vec::new();
        let mut rank = 0;
        for step in &stage.steps {
            let then = step.then.map(|then| then.0);
            steps.push(CompiledStep { play: CompiledMove::new(&step.play, &mut bench)?, then, rank });
            rank += then.map_or(1, |then| paths[then] as u32);
        }
        let (fault, overflow) = (bench.condition(stage.fault)?, bench.condition(stage.overflow)?);
        Ok(Self { tape: bench.tape(), fault, overflow, steps })
    }

    /// Plays each step in the lanes where it is legal. After the first stage, a lane has the link and rank of an origin.
    fn advance(
        &self,
        ran: &mut Ran,
        words: usize,
        lanes: Lanes,
        origins: Option<(&[Link], &[u32])>,
        relay: &mut Relay,
    ) {
        let parent = |lane: usize| origins.map_or(lane, |(links, _)| links[lane].parent());
        (ran.output(self.fault) & lanes).for_each(|lane| relay.faults.set(parent(lane)));
        (ran.output(self.overflow) & lanes).for_each(|lane| relay.overflows.set(parent(lane)));
        ran.kernels.run_on(
            words,
            #[inline(always)]
            |words| {
                for CompiledStep { play, then, rank } in &self.steps {
                    let legal = ran.output(play.guard) & lanes;
                    if !legal.any() {
                        continue;
                    }
                    let queue = then.map_or(&mut relay.finished, |then| &mut relay.queues[then]);
                    let first = queue.links.len();
                    play.play(ran, words, legal, &mut queue.links, &mut queue.children);
                    queue.ranks.resize(queue.links.len(), *rank);
                    let Some((links, ranks)) = origins else { continue };
                    for (link, rank) in queue.links[first..].iter_mut().zip(&mut queue.ranks[first..]) {
                        let origin = links[link.parent()];
                        *rank += ranks[link.parent()];
                        *link = Link::new(origin.parent(), origin.again() & link.again());
                    }
                }
            },
        );
    }
}
