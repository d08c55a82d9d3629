//! Pattern databases, and filling them by breadth-first search back from the goal.
//!
//! A pattern is a few of the tiles. With all the others made alike the puzzle is small enough to solve outright, and its
//! distances are lower bounds on those of the whole.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::mechanism::{Map, Slots, Targets, members};
use crate::budget::{Budget, Phase};
use crate::error::Result;
use crate::lock::locked;
use crate::search::puzzle::Stint;
use crate::space::{in_parallel, zeroed};

/// How long a thread with nothing to do waits for the others before it looks at the clock.
const NAP: Duration = Duration::from_millis(2);

/// A distance for each placing of a pattern. It is held inverted, so that a fresh entry reads as the greatest: 255,
/// which stands for that or more.
pub(super) struct Database(Vec<AtomicU8>);

impl Database {
    pub fn new(len: usize, budget: &Budget) -> Result<Self> {
        Ok(Self(zeroed(len, budget)?.into_iter().map(AtomicU8::new).collect()))
    }

    #[inline(always)]
    pub fn entries(&self) -> &[AtomicU8] {
        &self.0
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u8 {
        !self.0[index].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, index: usize, distance: u8) {
        self.0[index].store(!distance, Relaxed);
    }
}

/// A few milliseconds of the work on one layer.
pub(super) enum Piece {
    Goals,
    /// Expand the entries of this stretch that are in the last layer.
    Push(Range<usize>),
    /// Find the entries of this stretch that have a move into the last layer.
    Pull(Range<usize>),
}

/// How far the filling of a database has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// How many rounds are over. The first finds the goals.
    pub rounds: usize,
    /// How many positions the latest round has found, and all rounds together.
    pub latest: usize,
    pub total: usize,
}

/// Finds each layer by reading through its tables in order, so that its look-ups make a few streams.
pub(super) trait Filler: Send + Sync {
    /// Does a piece of a round, and says how many positions it found.
    fn work(&self, piece: Piece, round: usize, budget: &Budget) -> Result<usize>;

    /// The next round; nothing if its distances would not fit an entry.
    fn pieces(&self, tally: Tally) -> Vec<Piece>;
}

/// Databases that are being filled. Any thread may help and may leave off, and none holds a piece while it waits, so
/// that questions which share the pool cannot hold each other up.
pub(super) struct Filling {
    jobs: Mutex<Vec<Job>>,
    progress: Condvar,
}

struct Job {
    /// `None` once the database is full.
    filler: Option<Arc<dyn Filler>>,
    waiting: Vec<Piece>,
    running: usize,
    tally: Tally,
}

impl Filling {
    pub fn new(fillers: Vec<Arc<dyn Filler>>) -> Self {
        let job =
            |filler| Job { filler: Some(filler), waiting: vec![Piece::Goals], running: 0, tally: Tally::default() };
        Self { jobs: Mutex::new(fillers.into_iter().map(job).collect()), progress: Condvar::new() }
    }

    /// Works on all threads until the stint is over. True once every database is full.
    pub fn advance(&self, stint: &Stint) -> Result<bool> {
        let phase = stint.budget.phase("filling pattern databases", None);
        in_parallel(0..rayon::current_num_threads(), || (), |(), helper| self.help(helper, &phase, stint))?;
        Ok(locked(&self.jobs).iter().all(|job| job.filler.is_none()))
    }

    fn help(&self, helper: usize, phase: &Phase, stint: &Stint) -> Result<()> {
        loop {
            stint.budget.check()?;
            let mut jobs = locked(&self.jobs);
            let count = jobs.len();
            // Threads keep to different databases while they can, and so to their own caches.
            let mut numbers = (0..count).map(|offset| (helper + offset) % count);
            let task =
                numbers.find_map(|number| Some((number, jobs[number].filler.clone()?, jobs[number].waiting.pop()?)));
            if let Some((number, filler, piece)) = task {
                jobs[number].running += 1;
                let round = jobs[number].tally.rounds;
                drop(jobs);
                let found = filler.work(piece, round, stint.budget);
                let mut jobs = locked(&self.jobs);
                let job = &mut jobs[number];
                job.running -= 1;
                // Only the search for the goals can be interrupted, and it is then begun again.
                let found = found.inspect_err(|_| job.waiting.push(Piece::Goals))?;
                phase.advance(found as u64);
                job.tally.latest += found;
                if job.running == 0 && job.waiting.is_empty() {
                    job.finish_round(&*filler);
                    self.progress.notify_all();
                }
            } else if jobs.iter().all(|job| job.filler.is_none()) {
                return Ok(());
            } else {
                drop(self.progress.wait_timeout(jobs, NAP));
            }
            if stint.is_over() {
                return Ok(());
            }
        }
    }
}

impl Job {
    fn finish_round(&mut self, filler: &dyn Filler) {
        self.tally.rounds += 1;
        self.tally.total += self.tally.latest;
        if self.tally.latest > 0 {
            self.waiting = filler.pieces(self.tally);
        }
        self.tally.latest = 0;
        if self.waiting.is_empty() {
            self.filler = None;
        }
    }
}

/// Visits each way of putting these tiles on their targets, with the number of the way to meet the goal. A tile takes up
/// the slots that `taken` gives for its own. Of tiles that are `alike` to the one before, only one order is visited.
pub(super) fn each_goal(
    tiles: &[(usize, bool)],
    targets: &Targets,
    taken: &dyn Fn(usize) -> Slots,
    budget: &Budget,
    visit: &mut dyn FnMut(usize, &Map),
) -> Result<()> {
    let mut places = [0; 64];
    for way in 0..targets.ways() {
        // For each tile so far, the slots that those before it take up, and those that it has still to try.
        let mut trail = vec![(0, targets.by_tile[tiles[0].0][way])];
        while let Some((used, untried)) = trail.pop() {
            budget.check()?;
            let Some(slot) = members(untried).next() else { continue };
            places[trail.len()] = slot as u8;
            trail.push((used, untried ^ 1 << slot));
            let used = used | taken(slot);
            match tiles.get(trail.len()) {
                Some(&(tile, alike)) => {
                    let allowed = if alike { Slots::MAX << slot } else { Slots::MAX };
                    trail.push((used, targets.by_tile[tile][way] & allowed & !used));
                }
                None => visit(way, &places),
            }
        }
    }
    Ok(())
}
