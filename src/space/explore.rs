//! Finding every position, a layer at a time.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::parallel::in_parallel;
use super::ranking::{Change, Ranking};
use super::seeds::Seeds;
use super::store::{Growing, Outbox, Scramble, Sealed, Workshop};
use super::symmetry::Symmetry;
use super::{Counts, Layer, stretches};
use crate::backend::{Expansion, LANES, Machine, Stop};
use crate::budget::{Budget, Phase};
use crate::error::Result;
use crate::lock::locked;

/// Exploring that is done sooner than this is never reviewed.
const REVIEW_AFTER: Duration = Duration::from_millis(250);

/// Layers are thin if one has fewer positions than this after so many layers, or if so many lie open with fewer each.
const THIN_LATE: (usize, usize) = (128, 256);
const THIN_AHEAD: (usize, usize) = (16, 64);
/// A frontier of no more positions than this is followed by one thread, for up to so many rounds at a time.
const NARROW_FRONTIER: usize = 64;
const ROUNDS_ALONE: usize = 1024;
/// Where positions have this many moves, it pays to sort them, so that the children of one layer come together.
const MANY_MOVES: u64 = 256;

/// Asked once, when exploring has gone on for a while. An error from it ends the work.
pub(crate) type Review<'a> = &'a (dyn Fn() -> Result<()> + Sync);

/// Why exploring has to stop, or start again.
pub(crate) enum Halt {
    Stop(Stop),
    /// There are more positions than it was told to find.
    TooMany,
    /// This move lowers the rank.
    Descent(Change),
    /// The layers hold only about so many positions each, which leaves the batches all but empty.
    Thin(usize),
}

impl<E: Into<Stop>> From<E> for Halt {
    fn from(stop: E) -> Self {
        Self::Stop(stop.into())
    }
}

pub(super) struct Explorer<'a> {
    machine: &'a Machine,
    symmetry: &'a Symmetry,
    ranking: &'a Ranking,
    budget: &'a Budget,
    scramble: Scramble,
    workshop: Arc<Workshop>,
    phase: Arc<Phase>,
    most_positions: u64,
    has_many_moves: bool,
    review: Review<'a>,
    is_reviewed: AtomicBool,
    /// The layers that have been reached but not finished, by rank.
    open: Mutex<BTreeMap<u64, Arc<Growing>>>,
    /// How large the next new layer is likely to be.
    expected: AtomicUsize,
}

/// The layer being expanded: its rank, and the keys that it had at first.
#[derive(Clone, Copy)]
struct Current<'a>(u64, &'a Sealed);

/// One thread's share of a round.
#[derive(Default)]
struct Worker {
    keys: Vec<u64>,
    ranks: Vec<u64>,
    expansion: Expansion,
    outboxes: BTreeMap<u64, Outbox>,
    counts: Counts,
}

impl<'a> Explorer<'a> {
    pub fn new(
        machine: &'a Machine,
        symmetry: &'a Symmetry,
        ranking: &'a Ranking,
        most_positions: u64,
        budget: &'a Budget,
        review: Review<'a>,
    ) -> Self {
        let scramble = Scramble::new(&machine.layout);
        let phase = budget.phase("exploring positions", None);
        let (is_reviewed, open, expected) = Default::default();
        let workshop = Workshop::new(scramble, machine.kernels, machine.tuning, budget);
        Self {
            machine,
            symmetry,
            ranking,
            budget,
            scramble,
            workshop,
            phase,
            most_positions,
            has_many_moves: machine.batch < LANES && machine.rules().is_some_and(|rules| rules.moves() >= MANY_MOVES),
            review,
            is_reviewed,
            open,
            expected,
        }
    }

    /// The layers by rising rank. Their targets are still ranks, not places in the list.
    pub fn explore(&self, seeds: &Seeds) -> Result<(Vec<Layer>, Counts), Halt> {
        let mut layers = Vec::<Layer>::new();
        let mut counts = Counts::default();
        if seeds.len(self.scramble.words) as u64 > self.most_positions {
            return Err(Halt::TooMany);
        }
        self.expected.store(seeds.len(self.scramble.words) / self.symmetry.order() / self.ranking.ranks, Relaxed);
        self.round(seeds.groups(), &mut counts, &mut BTreeSet::new(), |worker, group| {
            seeds.read(group, &mut worker.expansion.children);
            self.rank_children(worker);
            Ok(self.post_children(worker, None)?)
        })?;
        while let Some((rank, set)) = self.take_first() {
            let keys = Sealed::new(&set)?;
            self.workshop.release_idle();
            let last = layers.last().map_or(keys.len(), Layer::len);
            self.expected.store((keys.len() * keys.len() / last).clamp(keys.len() / 2, 3 * keys.len()), Relaxed);
            layers.push(self.close(rank, keys, &mut counts)?);
            self.check_width(&layers)?;
        }
        Ok((layers, counts))
    }

    fn check_width(&self, layers: &[Layer]) -> Result<(), Halt> {
        let [.., last] = layers else { return Ok(()) };
        if !self.ranking.can_be_coarsened() {
            return Ok(());
        }
        let open = self.open();
        let ahead = || open.values().map(|set| set.len()).sum::<usize>() / open.len();
        match layers.len() {
            closed if closed == THIN_LATE.1 && last.len() < THIN_LATE.0 => Err(Halt::Thin(last.len())),
            2 if open.len() >= THIN_AHEAD.1 && ahead() < THIN_AHEAD.0 => Err(Halt::Thin(ahead())),
            _ => Ok(()),
        }
    }

    /// Expands a layer, and whatever that adds to it, until nothing is new.
    fn close(&self, rank: u64, mut keys: Sealed, counts: &mut Counts) -> Result<Layer, Halt> {
        let current = Current(rank, &keys);
        let mut targets = BTreeSet::new();
        let words = self.scramble.words;
        let earlier_moves = counts.stored_moves;
        let tasks: Vec<_> = stretches(keys.len(), self.machine.task_len()).collect();
        let mut frontier = self.round(tasks.len(), counts, &mut targets, |worker, task| {
            keys.read(tasks[task].clone(), self.machine.kernels, &mut worker.keys);
            self.expand(worker, current)
        })?;
        while !frontier.is_empty() {
            let width = frontier.iter().map(Vec::len).sum::<usize>() / words;
            if self.phase.done() + width as u64 > self.most_positions {
                return Err(Halt::TooMany);
            }
            let tasks: Vec<&[u64]> =
                frontier.iter().flat_map(|keys| keys.chunks(self.machine.task_len() * words)).collect();
            frontier = self.round(tasks.len(), counts, &mut targets, |worker, task| {
                tasks[task].clone_into(&mut worker.keys);
                self.pursue(worker, current, if tasks.len() == 1 { ROUNDS_ALONE } else { 1 })
            })?;
        }
        let reopened = self.open().remove(&rank);
        if let Some(set) = reopened.filter(|set| set.len() > keys.len()) {
            drop(keys);
            keys = Sealed::new(&set)?;
        }
        Ok(Layer {
            keys,
            rank,
            moves: counts.stored_moves - earlier_moves,
            targets: targets.into_iter().map(|rank| rank as usize).collect(),
        })
    }

    /// Expands the worker's scrambled keys, and then their new children in this layer for as long as those are few.
    fn pursue(&self, worker: &mut Worker, current: Current, rounds: usize) -> Result<(), Halt> {
        let words = self.scramble.words;
        for later in (0..rounds).rev() {
            worker.keys.chunks_exact_mut(words).for_each(|key| key[0] = self.scramble.first_word(key[0], &key[1..]));
            self.expand(worker, current)?;
            let is_narrow = later > 0 && worker.keys.len() <= NARROW_FRONTIER * words;
            let Some(outbox) = worker.outboxes.get_mut(&current.0).filter(|_| is_narrow) else { break };
            outbox.deliver(&mut worker.keys)?;
            if worker.keys.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Runs the tasks, and returns the scrambled keys that they added to the current layer.
    fn round(
        &self,
        tasks: usize,
        counts: &mut Counts,
        targets: &mut BTreeSet<u64>,
        work: impl Fn(&mut Worker, usize) -> Result<(), Halt> + Sync,
    ) -> Result<Vec<Vec<u64>>, Halt> {
        let mut frontier = Vec::new();
        let mut outboxes = BTreeMap::<u64, Vec<Outbox>>::new();
        for worker in in_parallel(0..tasks, Worker::default, work)? {
            *counts += worker.counts;
            worker.outboxes.into_iter().for_each(|(rank, outbox)| outboxes.entry(rank).or_default().push(outbox));
        }
        for (rank, outboxes) in outboxes {
            targets.insert(rank);
            frontier.extend(Outbox::finish(outboxes)?);
            let set = Arc::clone(&self.open()[&rank]);
            if let Some(split) = set.split()? {
                self.open().insert(rank, split);
            }
        }
        Ok(frontier)
    }

    fn expand(&self, worker: &mut Worker, current: Current) -> Result<(), Halt> {
        let words = self.scramble.words;
        if self.phase.since.elapsed() > REVIEW_AFTER && !self.is_reviewed.swap(true, Relaxed) {
            (self.review)()?;
        }
        let mut keys = std::mem::take(&mut worker.keys);
        if self.has_many_moves && words == 1 {
            keys.sort_unstable();
        }
        for keys in keys.chunks(self.machine.batch * words) {
            self.budget.check()?;
            self.machine.expand_sound(keys, &mut worker.expansion)?;
            let found = Counts::of(self.symmetry, keys.len() / words, &mut worker.expansion);
            worker.counts += found;
            self.phase.advance(found.positions);
            if self.phase.done() > self.most_positions {
                return Err(Halt::TooMany);
            }
            self.rank_children(worker);
            if let Some(change) =
                Change::descent(&self.machine.layout, keys, &worker.expansion, &worker.ranks, current.0)
            {
                return Err(Halt::Descent(change));
            }
            self.post_children(worker, Some(current))?;
        }
        worker.keys = keys;
        Ok(())
    }

    fn rank_children(&self, Worker { expansion, ranks, .. }: &mut Worker) {
        self.symmetry.canonicalise(&mut expansion.children, &mut expansion.registers);
        self.ranking.rank(self.machine.kernels, &self.machine.layout, &expansion.children, ranks);
    }

    fn post_children(&self, worker: &mut Worker, current: Option<Current>) -> Result<()> {
        let mut children = &worker.expansion.children[..];
        let mut ranks = &worker.ranks[..];
        // The children of one move mostly share a rank, and come together. Often those of all the moves do.
        let uniform = ranks.iter().fold(0, |differ, rank| differ | rank ^ ranks[0]) == 0;
        while let Some(&rank) = ranks.first() {
            let outbox = match worker.outboxes.entry(rank) {
                Entry::Occupied(outbox) => outbox.into_mut(),
                Entry::Vacant(place) => {
                    let own = current.filter(|current| current.0 == rank).map(|current| current.1);
                    place.insert(Outbox::new(&self.set_for(rank, own)?, own.is_some()))
                }
            };
            let run = if uniform { ranks.len() } else { ranks.iter().take_while(|&&next| next == rank).count() };
            outbox.post(&children[..run * self.scramble.words])?;
            (children, ranks) = (&children[run * self.scramble.words..], &ranks[run..]);
        }
        Ok(())
    }

    /// The set of a rank. That of the current layer was sealed, and is opened again with its `own` keys.
    fn set_for(&self, rank: u64, own: Option<&Sealed>) -> Result<Arc<Growing>> {
        let mut open = self.open();
        if let Some(set) = open.get(&rank) {
            return Ok(Arc::clone(set));
        }
        // A layer's moves may reach many others, but most of them reach few.
        let likely = self.expected.load(Relaxed);
        let whole = likely.min(self.machine.tuning.split_from);
        self.expected.store(if own.is_some() { likely } else { (likely / 8).max(whole) }, Relaxed);
        let expected = own.map_or(likely, Sealed::len);
        let set = Growing::new(&self.workshop, expected);
        if let Some(own) = own {
            let mut outbox = Outbox::new(&set, false);
            let mut keys = Vec::new();
            for indices in stretches(own.len(), self.machine.task_len()) {
                own.read(indices, self.machine.kernels, &mut keys);
                outbox.post(&keys)?;
            }
            outbox.flush()?;
        }
        open.insert(rank, Arc::clone(&set));
        Ok(set)
    }

    fn take_first(&self) -> Option<(u64, Arc<Growing>)> {
        self.open().pop_first()
    }

    fn open(&self) -> std::sync::MutexGuard<'_, BTreeMap<u64, Arc<Growing>>> {
        locked(&self.open)
    }
}
