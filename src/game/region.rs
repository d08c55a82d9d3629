//! The parts of a game that have been explored. A question about one position explores only what lies beyond it.

use std::sync::{Arc, Mutex};

use super::lazy::Lazy;
use super::loaded::Game;
use crate::backend::Stop;
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Position;
use crate::lock::locked;
use crate::rules::AskedAt;
use crate::solve::{Margins, Outcomes, Solutions};
use crate::space::{Limits, Space, Starts};

/// How many regions are kept beside the whole game.
const KEPT_PARTS: usize = 4;
/// About how many times slower than the ground machine the evaluator explores.
const EVALUATOR_HANDICAP: u64 = 500;

/// A set of positions that no move leaves, with what has been solved on it.
pub(crate) struct Region {
    pub space: Arc<Space>,
    outcomes: Lazy<Arc<Outcomes>>,
    margins: Lazy<Margins>,
    solutions: Lazy<Solutions>,
}

impl Region {
    pub fn outcomes(&self) -> Result<&Arc<Outcomes>> {
        self.outcomes.get(|| Outcomes::solve(&self.space).map(Arc::new))
    }

    pub fn margins(&self) -> Result<&Margins> {
        self.margins.get(|| Margins::solve(&self.space))
    }

    pub fn has_solutions(&self) -> bool {
        self.solutions.known().is_some()
    }

    pub fn solutions(&self) -> Result<&Solutions> {
        self.solutions.get(|| Solutions::count(self.outcomes()?))
    }
}

#[derive(Default)]
pub(super) struct Regions {
    whole: Lazy<Arc<Region>>,
    /// Each with the position that it was explored from.
    parts: Mutex<Vec<(Position, Arc<Region>)>>,
    /// The last position that led to more positions than a bound allowed, and that bound.
    too_large: Mutex<Option<(Position, u64)>>,
}

impl Regions {
    pub fn copy(&self, other: &Self) {
        self.whole.copy(&other.whole);
        let parts = locked(&other.parts).clone();
        *locked(&self.parts) = parts;
    }
}

impl Game {
    /// All the positions of the game.
    pub fn space(&self) -> Result<Arc<Space>> {
        Ok(Arc::clone(&self.whole(None)?.space))
    }

    /// A verdict for every position of the game.
    pub fn outcomes(&self) -> Result<Arc<Outcomes>> {
        self.whole(None)?.outcomes().cloned()
    }

    /// All the positions of the game, unless there are more than about `most`.
    pub fn space_within(&self, most: u64) -> Result<Option<Arc<Space>>> {
        Ok(unless_too_large(self.whole(Some(most)))?.map(|whole| Arc::clone(&whole.space)))
    }

    /// Explores from a position, unless it leads to more than about `most` others. If this gives `true`, questions
    /// about the position and all that follow it need no more exploring.
    pub fn solve_within(&self, position: &Position, most: u64) -> Result<bool> {
        let too_large = &self.found().regions.too_large;
        let has_failed = locked(too_large).as_ref().is_some_and(|(at, bound)| at == position && most <= *bound);
        if has_failed && self.known_region(position).is_none() {
            return Ok(false);
        }
        let is_small = unless_too_large(self.region_within(position, Some(most)))?.is_some();
        if !is_small {
            *locked(too_large) = Some((position.clone(), most));
        }
        Ok(is_small)
    }

    /// A region that holds the position, if one has been explored.
    pub(super) fn known_region(&self, position: &Position) -> Option<Arc<Region>> {
        let regions = &self.found().regions;
        let holds = |region: &&Arc<Region>| region.space.contains(position);
        let whole = regions.whole.known().filter(holds).cloned();
        whole.or_else(|| locked(&regions.parts).iter().map(|(_, region)| region).find(holds).cloned())
    }

    pub(super) fn region(&self, position: &Position) -> Result<Arc<Region>> {
        self.region_within(position, None)
    }

    fn region_within(&self, position: &Position, most: Option<u64>) -> Result<Arc<Region>> {
        if let Some(region) = self.known_region(position) {
            return Ok(region);
        }
        self.region_from(position, most)
    }

    /// Exactly the positions that can follow this one.
    pub fn region_from(&self, position: &Position, most: Option<u64>) -> Result<Arc<Region>> {
        if let Some((_, region)) = locked(&self.found().regions.parts).iter().find(|(root, _)| root == position) {
            return Ok(Arc::clone(region));
        }
        if !self.takes_all() && self.starts() == std::slice::from_ref(position) {
            return self.whole(most).cloned();
        }
        let region = self.explore(&Starts::These(vec![position.clone()]), most)?;
        let mut parts = locked(&self.found().regions.parts);
        if parts.len() >= KEPT_PARTS {
            parts.remove(0);
        }
        parts.push((position.clone(), Arc::clone(&region)));
        Ok(region)
    }

    pub fn whole(&self, most: Option<u64>) -> Result<&Arc<Region>> {
        self.found().regions.whole.get(|| {
            let starts = if self.takes_all() { Starts::All } else { Starts::These(self.starts().to_vec()) };
            self.explore(&starts, most)
        })
    }

    fn explore(&self, starts: &Starts, most: Option<u64>) -> Result<Arc<Region>> {
        self.make_room();
        let handicap = if self.machine()?.ground().is_some() { 1 } else { EVALUATOR_HANDICAP };
        let positions = most.map(|most| most / handicap);
        let limits = Limits { budget: self.budget().clone(), symmetry: self.context().symmetry, positions };
        let space = Space::explore(self.machine()?, starts, &limits).map_err(|stop| match (starts, stop) {
            (Starts::All, Stop::Error(error)) if error.kind() == ErrorKind::Limit => self.blame_all(error),
            (Starts::All, stop) => self.explain(stop),
            (Starts::These(starts), stop) => self.explain_from(starts, stop),
        })?;
        for sentence in space.strategy() {
            self.context().explain(|| sentence);
        }
        locked(&self.found().regions.parts).retain(|(root, _)| !space.contains(root));
        let space = Arc::new(space);
        Ok(Arc::new(Region { space, outcomes: Lazy::default(), margins: Lazy::default(), solutions: Lazy::default() }))
    }

    fn blame_all(&self, error: Error) -> Error {
        match &self.rules().settings().all {
            Some(AskedAt(Some(span))) => error.label(span, "`all` asks for every assignment"),
            _ => error,
        }
    }
}

fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        result => result.map(Some),
    }
}
