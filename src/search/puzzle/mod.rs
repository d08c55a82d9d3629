//! Search in puzzles: whether a goal can be reached from a position, and in how few moves.
//!
//! What is proved of the rules decides which methods apply to a position. They take turns until one settles it.

mod ball;
mod beam;
mod breadth;
mod goals;
mod guide;
mod inquiry;
mod shard;
mod shifts;
mod solutions;
#[cfg(test)]
mod tests;
mod theory;
mod tiles;
mod walker;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use self::inquiry::Inquiry;
use self::solutions::Solutions;
use self::theory::Theory;
use super::{Allowance, Options, Searched};
use crate::backend::Stop;
use crate::budget::{Budget, Phase};
use crate::ground::{Ground, Position};
use crate::lock::locked;
use crate::solve::{Outcome, Verdict};

/// The most unfinished inquiries that are kept.
const KEPT: usize = 1024;

/// Sizes that change no answer. Tests shrink them, so that small puzzles take every path.
#[derive(Clone, Copy)]
struct Tuning {
    /// The most entries of the first pattern databases, and of any.
    first_entries: u64,
    most_entries: u64,
    /// How many nodes a depth-first search takes between looks at the clock.
    quota: u64,
    /// The most batches in a round of a breadth-first search.
    batches: usize,
    /// The width of the first beam.
    beam: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { first_entries: 1 << 12, most_entries: 1 << 31, quota: 1 << 15, batches: 64, beam: 256 }
    }
}

/// One turn of a method. It does some work however short the turn is, and stops soon after the deadline.
struct Stint<'a> {
    budget: &'a Budget,
    tuning: &'a Tuning,
    phase: &'a Phase,
    nodes: &'a AtomicU64,
    deadline: Instant,
}

impl<'a> Stint<'a> {
    fn new(theory: &'a Theory, phase: &'a Phase, deadline: Instant) -> Self {
        Self { budget: &theory.budget, tuning: &theory.tuning, phase, nodes: &theory.nodes, deadline }
    }

    fn count(&self, nodes: u64) {
        self.phase.advance(nodes);
        self.nodes.fetch_add(nodes, Relaxed);
    }

    fn is_over(&self) -> bool {
        Instant::now() >= self.deadline
    }
}

/// What a turn of a method has shown. A line runs from the position to a goal, both included.
enum Finding {
    Shortest(Vec<Position>),
    Solution(Vec<Position>),
    Unsolvable,
    /// No solution has fewer moves than this, and the method can go on.
    AtLeast(u32),
    GivenUp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Solvable,
    Distance,
}

pub(super) struct PuzzleSearch {
    theory: Theory,
    solutions: Mutex<Solutions>,
    /// The oldest first. An inquiry is taken out while a thread works on it.
    unfinished: Mutex<Vec<Inquiry>>,
    /// The last position that was worked on, and a lower bound on its distance.
    latest: Mutex<Option<(Position, u32)>>,
}

impl PuzzleSearch {
    pub fn new(ground: &Arc<Ground>, options: &Options) -> Self {
        Self::with_theory(Theory::new(ground, options, Tuning::default()))
    }

    fn with_theory(theory: Theory) -> Self {
        Self { theory, solutions: Mutex::default(), unfinished: Mutex::default(), latest: Mutex::default() }
    }

    /// `Won` is solvable, and `Drawn` is not.
    pub fn outcome(&self, position: &Position, allowance: Allowance) -> Result<Searched<Outcome>, Stop> {
        self.settle(position, Question::Solvable, allowance, |solutions| solutions.outcome(position))
    }

    pub fn verdict(&self, position: &Position, allowance: Allowance) -> Result<Searched<Verdict>, Stop> {
        self.settle(position, Question::Distance, allowance, |solutions| solutions.verdict(position))
    }

    /// The next position of the shortest solution that is known.
    pub fn good_option(&self, position: &Position) -> Option<Position> {
        locked(&self.solutions).next(position)
    }

    pub fn known_outcome(&self, position: &Position) -> Option<Outcome> {
        locked(&self.solutions).outcome(position)
    }

    pub fn nodes(&self) -> u64 {
        self.theory.nodes.load(Relaxed)
    }

    /// What has been derived from the rules so far, in sentences.
    pub fn strategy(&self) -> Vec<String> {
        self.theory.findings()
    }

    /// What is known of the last position that was worked on, unless its distance is settled.
    pub fn proved(&self) -> Option<String> {
        let (position, at_least) = locked(&self.latest).clone()?;
        let solutions = locked(&self.solutions);
        let moves = |count: u32| format!("{count} move{}", if count == 1 { "" } else { "s" });
        match (solutions.outcome(&position), solutions.length(&position)) {
            _ if solutions.verdict(&position).is_some() => None,
            (_, Some(length)) => Some(format!("the shortest solution has from {at_least} to {}", moves(length))),
            (Some(_), None) => Some(format!("it can be solved, but not in fewer than {}", moves(at_least))),
            (None, None) => Some(format!("no solution has fewer than {}", moves(at_least))),
        }
    }

    fn settle<T>(
        &self,
        position: &Position,
        question: Question,
        allowance: Allowance,
        answer: impl Fn(&Solutions) -> Option<T>,
    ) -> Result<Searched<T>, Stop> {
        let deadline = allowance.and_then(|allowance| Instant::now().checked_add(allowance));
        if let Some(answer) = answer(&locked(&self.solutions)) {
            return Ok(Searched::Proved(answer));
        }
        let phase = self.theory.budget.phase("searching", None);
        let mut inquiry = match self.take(position) {
            Some(inquiry) => inquiry,
            None => Inquiry::begin(&self.theory, position)?,
        };
        let mut has_worked = false;
        loop {
            *locked(&self.latest) = Some((position.clone(), inquiry.at_least));
            let mut solutions = locked(&self.solutions);
            inquiry.report(&mut solutions, self.theory.budget.memory());
            let answer = answer(&solutions);
            drop(solutions);
            if let Some(answer) = answer {
                inquiry.finish();
                return Ok(Searched::Proved(answer));
            }
            if has_worked && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.keep(inquiry);
                return Ok(Searched::OutOfAllowance);
            }
            if !inquiry.take_turn(&self.theory, question, &phase, deadline, &|| self.make_room())? {
                return Ok(Searched::Open);
            }
            has_worked = true;
        }
    }

    fn take(&self, position: &Position) -> Option<Inquiry> {
        let mut unfinished = locked(&self.unfinished);
        let place = unfinished.iter().position(|inquiry| inquiry.root == *position)?;
        Some(unfinished.remove(place))
    }

    /// Those before it are dropped, the oldest first, until they hold no more than a quarter of the memory.
    fn keep(&self, inquiry: Inquiry) {
        let mut unfinished = locked(&self.unfinished);
        let mut bytes: u64 = unfinished.iter().map(Inquiry::bytes).sum();
        while unfinished.len() >= KEPT || bytes > self.theory.budget.memory() / 4 {
            bytes -= unfinished.remove(0).bytes();
        }
        unfinished.push(inquiry);
    }

    /// Frees what is kept for other questions. False if there was nothing.
    fn make_room(&self) -> bool {
        let dropped = std::mem::take(&mut *locked(&self.unfinished));
        self.theory.forget_balls() || dropped.iter().any(|inquiry| inquiry.bytes() > 0)
    }
}
