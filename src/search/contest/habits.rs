//! What a thread learns as it searches. It steers the effort, and never touches a result.

use super::arena::MoveId;
use super::stakes::{Stakes, WON};

/// Play under [`Stakes::Margin`] that goes on this long is taken to be in a loop. It is also the furthest horizon.
pub(super) const DEEPEST: usize = 1200;
/// The history of a move that is always the best.
const ALWAYS: i32 = 1 << 16;
/// A history follows about this many of the latest choices.
const MEMORY: i32 = 64;
/// An average follows about this many of the latest samples.
const SAMPLES: f32 = 512.0;

#[derive(Clone, Copy)]
struct Average {
    mean: f32,
    /// The weight of the next sample.
    weight: f32,
}

#[derive(Clone)]
pub(super) struct Habits {
    /// For each move, how often it has lately reached a target that the first move did not.
    history: Vec<i32>,
    /// The nodes that a search from each level usually takes. See [`Habits::level`].
    work: Vec<Average>,
}

impl Habits {
    pub fn new(priors: &[f32]) -> Self {
        let history = priors.iter().map(|prior| (prior * ALWAYS as f32) as i32).collect();
        Self { history, work: vec![Average { mean: 1e9, weight: 1.0 }; 2 * (DEEPEST + 3)] }
    }

    /// Positions of one level have trees of like size: they are as far from the root, or from the horizon.
    #[inline(always)]
    pub fn level(stakes: Stakes, target: i32, ply: usize) -> usize {
        if stakes == Stakes::Margin { 2 * ply } else { 2 * (WON + 1 - target.abs()) as usize + 1 }
    }

    #[inline(always)]
    pub fn usual_work(&self, level: usize) -> f32 {
        self.work[level].mean
    }

    #[inline(always)]
    pub fn note_work(&mut self, level: usize, nodes: u64) {
        let average = &mut self.work[level];
        average.mean = average.mean * (1.0 - average.weight) + nodes as i64 as f32 * average.weight;
        if average.weight > 1.0 / SAMPLES {
            average.weight /= 1.0 + average.weight;
        }
    }

    /// From 0 to `scale`, which is below 2^15.
    #[inline(always)]
    pub fn history(&self, played: MoveId, scale: i32) -> i32 {
        (self.history[played as usize] * scale) >> ALWAYS.ilog2()
    }

    #[inline(always)]
    pub fn note_move(&mut self, played: MoveId, was_best: bool) {
        let history = &mut self.history[played as usize];
        *history += (i32::from(was_best) * ALWAYS - *history) / MEMORY;
    }
}
