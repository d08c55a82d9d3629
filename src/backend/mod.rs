//! The back end of the ground rules: packed keys, circuits, and the kernels that run them on batches.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod circuit;
mod compiled;
mod expansion;
mod gauge;
mod inverse;
mod kernels;
mod layout;
mod slow;
#[cfg(test)]
mod tests;
mod tuning;
pub(crate) mod word;

use std::sync::{Arc, OnceLock};

pub(crate) use self::circuit::{Circuit, LANES, Lanes, Registers, Tape, Wire};
use self::compiled::CompiledSide;
pub(crate) use self::expansion::{Expansion, Link};
pub(crate) use self::gauge::Gauge;
pub(crate) use self::kernels::{Kernels, prefetch, prefetch_all};
pub(crate) use self::layout::{Layout, compare_keys, read_bits};
use self::slow::Slow;
pub(crate) use self::tuning::Tuning;
use crate::cgt::Dyadic;
use crate::error::{Error, Result};
use crate::ground::{Frame, Ground, Move, Play, Position, Referee, Turn};

/// The most words of children that one batch may make; rules with very many moves get shorter batches.
const CHILD_WORDS_A_BATCH: usize = 1 << 22;
/// Short, so that the slow way notices an interruption soon.
const SLOW_BATCH: usize = 32;

/// Why a search stopped short.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The rules fail, or an invariant breaks, at this position. The evaluator can say how.
    Fault(Position),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Expands batches of positions.
pub(crate) struct Machine {
    pub layout: Layout,
    pub kernels: Kernels,
    /// The most positions that `expand` takes at once.
    pub batch: usize,
    pub tuning: Tuning,
    works: Works,
    inverse: OnceLock<Option<Box<Machine>>>,
}

enum Works {
    Compiled(Arc<Ground>, Vec<CompiledSide>),
    Slow(Slow),
}

impl Machine {
    /// Fails, with a limit error, if the circuit would be too large.
    pub fn compiled(ground: Arc<Ground>, kernels: Kernels) -> Result<Self> {
        let layout = Layout::new(ground.play, ground.terms.domain_sizes().to_vec());
        let moves = ground.sides.iter().map(|side| side.moves.len()).max().unwrap_or(0).max(1);
        if moves * layout.words > 16 * CHILD_WORDS_A_BATCH {
            return Err(Error::limit(format!(
                "{moves} moves on positions of {} bits are too many to compile",
                layout.bits
            )));
        }
        let sides = ground.sides.iter().map(|side| CompiledSide::new(&ground.terms, side, &layout));
        let sides = sides.collect::<Result<_>>()?;
        let batch = (CHILD_WORDS_A_BATCH / (moves * layout.words)).clamp(1, LANES);
        Ok(Self {
            layout,
            kernels,
            batch,
            tuning: Tuning::FAST,
            works: Works::Compiled(ground, sides),
            inverse: OnceLock::new(),
        })
    }

    pub fn slow(referee: Arc<dyn Referee>) -> Self {
        let layout = Layout::new(referee.play(), referee.domain_sizes());
        let works = Works::Slow(Slow::new(referee));
        Self {
            layout,
            kernels: Kernels::Vector,
            batch: SLOW_BATCH,
            tuning: Tuning::FAST,
            works,
            inverse: OnceLock::new(),
        }
    }

    pub fn tuned(self, tuning: Tuning) -> Self {
        Self { batch: self.batch.min(tuning.batch), tuning, ..self }
    }

    pub fn ground(&self) -> Option<&Arc<Ground>> {
        match &self.works {
            Works::Compiled(ground, _) => Some(ground),
            Works::Slow(_) => None,
        }
    }

    pub fn referee(&self) -> Option<&dyn Referee> {
        match &self.works {
            Works::Compiled(..) => None,
            Works::Slow(slow) => Some(&*slow.referee),
        }
    }

    /// Finds the moves, ends, goals and faults of up to [`batch`](Self::batch) keys.
    pub fn expand(&self, keys: &[u64], out: &mut Expansion) -> Result<()> {
        out.clear();
        let sides = match &self.works {
            Works::Compiled(_, sides) => sides,
            Works::Slow(slow) => return slow.expand(&self.layout, keys, out),
        };
        let words = self.layout.words;
        let mut registers = std::mem::take(&mut out.registers);
        registers.load(self.kernels, keys, words);
        for (mover, side) in sides.iter().enumerate() {
            let lanes = Lanes::first(keys.len() / words) & moving(self.layout.play, mover, &registers);
            if lanes.any() {
                side.expand(self.kernels, keys, words, lanes, &mut registers, out);
            }
        }
        out.registers = registers;
        Ok(())
    }

    /// The same, but stops at a position where the rules fail.
    pub fn expand_sound(&self, keys: &[u64], out: &mut Expansion) -> Result<(), Stop> {
        self.expand(keys, out)?;
        match out.broken.iter().min() {
            Some(lane) => Err(Stop::Fault(self.layout.position(&keys[lane * self.layout.words..]))),
            None => Ok(()),
        }
    }

    /// What happens at each of these positions.
    pub fn turns(&self, positions: &[Position]) -> Result<Vec<Turn>, Stop> {
        let mut turns = vec![Turn::default(); positions.len()];
        let mut expansion = Expansion::default();
        for (positions, turns) in positions.chunks(self.batch).zip(turns.chunks_mut(self.batch)) {
            self.expand_sound(&self.layout.keys(positions), &mut expansion)?;
            expansion.ends.iter().for_each(|&(lane, score)| turns[lane].end = Some(self.score(score)));
            expansion.goals.iter().for_each(|&lane| turns[lane].goal = true);
            for (link, child) in expansion.in_order(self.layout.words) {
                turns[link.parent()].options.push(Move {
                    call: (),
                    position: self.layout.position(child),
                    again: link.again(),
                });
            }
        }
        Ok(turns)
    }

    /// The score that a number in [`Expansion::ends`] stands for.
    pub fn score(&self, number: i64) -> Dyadic {
        match &self.works {
            Works::Compiled(ground, _) => Dyadic::new(number, ground.score_shift.into()),
            Works::Slow(slow) => slow.score(number),
        }
    }

    /// A machine whose moves undo this one's, if they can be undone. It ignores end rules.
    pub fn inverse(&self) -> Option<&Self> {
        let invert = || {
            let Ground { play, terms, sides, .. } = &**self.ground()?;
            let mut terms = terms.clone();
            let sides = inverse::invert(&mut terms, *play, sides)?;
            let ground = Ground { play: *play, terms, sides, score_shift: 0, frame: Frame::default() };
            Self::compiled(Arc::new(ground), self.kernels).ok().map(|inverse| Box::new(inverse.tuned(self.tuning)))
        };
        self.inverse.get_or_init(invert).as_deref()
    }

    /// `None` for the evaluator.
    pub fn gates(&self) -> Option<usize> {
        let Works::Compiled(_, sides) = &self.works else { return None };
        Some(sides.iter().map(|side| side.tape.len()).sum())
    }

    /// How the rules are run, in a sentence.
    pub fn description(&self) -> String {
        let (Some(ground), Some(gates)) = (self.ground(), self.gates()) else {
            return format!("The evaluator expands each position; a key has {} bits.", self.layout.bits);
        };
        let moves: usize = ground.sides.iter().map(|side| side.moves.len()).sum();
        let bits = self.layout.bits;
        let kernels = self.kernels.name();
        format!("{moves} ground moves compile to {gates} gates over keys of {bits} bits, run by {kernels} kernels.")
    }
}

/// The lanes of a loaded batch in which this player is to move.
fn moving(play: Play, mover: usize, registers: &Registers) -> Lanes {
    if play == Play::Partizan { registers.input(0).negated_if(mover == 0) } else { !Lanes::NONE }
}
