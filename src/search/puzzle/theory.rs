//! What is worked out from the rules once, when a position first needs it, and then serves all questions.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock};

use super::ball::Ball;
use super::shifts::{self, Shifts};
use super::tiles::Permuting;
use super::walker::Walker;
use super::{Tuning, goals};
use crate::backend::Kernels;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Ground, Position};
use crate::lock::locked;
use crate::search::Options;

/// The most goals that are listed.
const MOST_GOALS: usize = 1 << 14;
/// How many sets of counters, and how many lists of goals, are remembered.
const KEPT: usize = 8;

pub(super) struct Theory {
    pub ground: Arc<Ground>,
    pub budget: Budget,
    pub symmetry: bool,
    kernels: Kernels,
    pub tuning: Tuning,
    /// The positions that have been looked at, for all questions.
    pub nodes: AtomicU64,
    /// Whether some move may write each slot.
    written: Vec<bool>,
    walker: OnceLock<Arc<Walker>>,
    shifts: OnceLock<Option<Arc<Shifts>>>,
    drift: OnceLock<Option<i64>>,
    permuting: Mutex<Vec<Arc<Permuting>>>,
    goals: Mutex<Vec<Arc<Goals>>>,
}

/// The goals that agree with a position on the slots that no move writes.
pub(super) struct Goals {
    fixed: Vec<Option<Code>>,
    /// `None` if they are too many or too hard to find.
    pub listed: Option<Vec<Position>>,
    /// The positions near them, as the last search from both ends left it.
    pub ball: Mutex<Option<Ball>>,
}

/// Two threads may both do the work, which is better than one of them waiting on the other.
fn once<T>(cell: &OnceLock<T>, work: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = work()?;
    Ok(cell.get_or_init(|| value))
}

/// The first that serves, or else a new one. The work must not use the pool, as it is done under the lock.
fn remembered<T>(
    kept: &Mutex<Vec<Arc<T>>>,
    serves: impl Fn(&T) -> bool,
    work: impl FnOnce() -> Result<Option<T>>,
) -> Result<Option<Arc<T>>> {
    let mut kept = locked(kept);
    let place = kept.iter().position(|item| serves(item));
    let item = match place {
        Some(place) => Some(kept.remove(place)),
        None => work()?.map(Arc::new),
    };
    kept.splice(0..0, item.clone());
    kept.truncate(KEPT);
    Ok(item)
}

impl Theory {
    pub fn new(ground: &Arc<Ground>, options: &Options, tuning: Tuning) -> Self {
        let mut written = vec![false; ground.terms.domain_sizes().len()];
        for (slot, _) in ground.sides[0].moves.iter().flat_map(|ground_move| &ground_move.effects) {
            written[slot.index()] = true;
        }
        Self {
            ground: Arc::clone(ground),
            budget: options.budget.clone(),
            symmetry: options.symmetry,
            kernels: options.kernels,
            tuning,
            nodes: AtomicU64::new(0),
            written,
            walker: OnceLock::new(),
            shifts: OnceLock::new(),
            drift: OnceLock::new(),
            permuting: Mutex::default(),
            goals: Mutex::default(),
        }
    }

    pub fn walker(&self) -> Result<&Arc<Walker>> {
        once(&self.walker, || Walker::new(&self.ground, self.kernels, self.symmetry, &self.budget).map(Arc::new))
    }

    pub fn shifts(&self) -> Result<Option<&Arc<Shifts>>> {
        Ok(once(&self.shifts, || Ok(Shifts::new(&self.ground, &self.budget)?.map(Arc::new)))?.as_ref())
    }

    pub fn drift(&self) -> Option<i64> {
        *self.drift.get_or_init(|| shifts::drift(&self.ground))
    }

    pub fn permuting(&self, position: &Position) -> Result<Option<Arc<Permuting>>> {
        let recognise = || Permuting::recognise(&self.ground, position, &self.budget);
        remembered(&self.permuting, |puzzle| puzzle.covers(position), recognise)
    }

    /// `None` if they cannot be listed.
    pub fn goals(&self, position: &Position) -> Result<Option<Arc<Goals>>> {
        let fixed: Vec<_> =
            position.slots.iter().zip(&self.written).map(|(&code, &moves)| (!moves).then_some(code)).collect();
        let list = || {
            let listed = goals::list(&self.ground, &fixed, None, MOST_GOALS, &self.budget)?;
            Ok(Some(Goals { fixed: fixed.clone(), listed, ball: Mutex::default() }))
        };
        Ok(remembered(&self.goals, |goals| goals.fixed == fixed, list)?.filter(|goals| goals.listed.is_some()))
    }

    pub fn findings(&self) -> Vec<String> {
        let mut findings: Vec<String> =
            locked(&self.permuting).iter().flat_map(|puzzle| puzzle.descriptions()).collect();
        findings.extend(self.shifts.get().and_then(Option::as_ref).map(|shifts| shifts.description()));
        findings.extend(self.walker.get().map(|walker| walker.description()));
        findings
    }

    /// False if there were none.
    pub fn forget_balls(&self) -> bool {
        locked(&self.goals).iter().filter_map(|goals| locked(&goals.ball).take()).count() > 0
    }
}
