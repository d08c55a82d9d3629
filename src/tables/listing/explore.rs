//! Finding every position with little memory: children are sorted into runs on disk, and a layer is their merge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::run::Run;
use super::{LayerFacts, Listing, Step};
use crate::backend::{Expansion, LANES, Stop};
use crate::budget::Phase;
use crate::error::Result;
use crate::lock::locked;
use crate::space::{Change, Counts, Halt, Seeds};
use crate::tables::format::{Blocks, Scratch};
use crate::tables::job::{Crew, Job};
use crate::tables::keys::sort;
use crate::tables::peers::flattened;

/// Longer runs would be slower to sort than the merge is to take more of them.
const LONGEST_RUN: usize = 1 << 21;
/// A scratch file is freed only when all its runs are, so a new one is begun at this size.
const SCRATCH_BYTES: u64 = 256 << 20;
/// How many recent children a thread remembers. Neighbours in a layer share many of theirs.
const RECENT: usize = 1 << 16;
/// Among processes, a thread expands up to so many pages before the children are sent. In a short round, one process
/// would wait whenever another had a run to sort.
const PAGES_A_ROUND: usize = 32;
/// Room is kept for so many children of each position of a round.
const SENT_CHILDREN: usize = 32;

pub(super) struct Explorer<'a> {
    job: &'a Job<'a>,
    listing: &'a Listing,
    /// The layers that were saved before, by rank.
    saved: BTreeMap<u64, LayerFacts>,
    /// The children that have been found for each unfinished layer.
    waiting: Mutex<BTreeMap<u64, Vec<Run>>>,
    scratch: Mutex<Arc<Scratch>>,
    crew: Crew<Worker>,
    phase: Arc<Phase>,
}

#[derive(Default)]
struct Worker {
    expansion: Expansion,
    ranks: Vec<u64>,
    /// Children that are yet to be sorted, by rank.
    children: BTreeMap<u64, Vec<u64>>,
    words_held: usize,
    /// Keys that have been posted, each in the place of its hash.
    recent: Vec<u64>,
    counts: Counts,
    targets: BTreeSet<u64>,
    scores: FxHashSet<i64>,
    /// For each process, the children that are for it.
    away: Vec<Vec<u64>>,
}

/// What a process tells the others after a round, if not that it has more to do.
#[derive(Serialize, Deserialize)]
enum Report {
    More,
    Done,
    Descent(Change),
    /// With its key.
    Fault(Vec<u64>),
}

impl<'a> Explorer<'a> {
    pub fn new(job: &'a Job, listing: &'a Listing, saved: BTreeMap<u64, LayerFacts>) -> Result<Self> {
        let phase = job.budget.phase("exploring positions", None);
        phase.advance(saved.values().map(|layer| layer.positions).sum());
        let scratch = Mutex::new(job.disk.scratch(&listing.manifest.folder)?);
        Ok(Self {
            job,
            listing,
            saved,
            waiting: Mutex::default(),
            scratch,
            crew: Crew::new(job, || Worker { away: vec![Vec::new(); job.peers.count()], ..Worker::default() }),
            phase,
        })
    }

    /// Saves each layer that is missing, and gives them all by rising rank.
    pub fn explore(self, seeds: &Seeds) -> Result<Vec<LayerFacts>, Halt> {
        let peers = self.job.peers;
        let sow = |worker: &mut Worker, nth: usize| {
            self.job.budget.check()?;
            seeds.read(nth * peers.count() + peers.own(), &mut worker.expansion.children);
            self.rank_children(worker);
            Ok(self.post_children(worker)?)
        };
        self.spread(seeds.groups().saturating_sub(peers.own()).div_ceil(peers.count()), &sow)?;
        // The children of the last run were in its scratch files.
        for layer in self.saved.values().filter(|layer| layer.targets.iter().any(|rank| !self.saved.contains_key(rank)))
        {
            self.expand(layer.rank, &self.listing.open_keys(layer.rank, layer.share)?.0, false)?;
        }
        self.gather(0, 0)?;
        let mut layers = self.saved.clone();
        loop {
            self.crew.all(&|worker, _| self.flush(worker))?;
            let first = locked(&self.waiting).keys().next().copied();
            let Some(rank) = peers.gather(first)?.into_iter().flatten().min() else {
                return Ok(layers.into_values().collect());
            };
            let runs = locked(&self.waiting).remove(&rank).unwrap_or_default();
            layers.insert(rank, self.close(rank, runs)?);
        }
    }

    /// Expands a layer, and whatever that adds to it, until nothing is new.
    fn close(&self, rank: u64, runs: Vec<Run>) -> Result<LayerFacts, Halt> {
        let draft = || -> Result<Run> {
            let blocks = Blocks::draft(
                self.job.disk,
                self.listing.file(Step { rank, share: self.job.peers.own(), labels: None }),
            )?;
            Ok(Run::new(self.job.words(), self.listing.page(), Some(blocks)))
        };
        // Most layers have no move within them, and are whole at once. A small one is searched faster in memory.
        let is_large = runs.iter().map(Run::len).sum::<u64>() > 4 * self.listing.page() as u64;
        let first = if is_large { draft()? } else { self.run_for(0)? };
        // Each is more than twice as long as the next, so that they are few and each key is merged seldom.
        let mut known = vec![self.merge(first, runs, &[])?];
        let mut is_whole = is_large;
        self.expand(rank, &known[0], true)?;
        loop {
            let found = self.found_inside(rank)?;
            let frontier = self.merge(self.run_for(found.iter().map(Run::len).sum())?, found, &known)?;
            if self.job.peers.gather(frontier.len())?.iter().all(|&len| len == 0) {
                break;
            }
            self.expand(rank, &frontier, true)?;
            if frontier.len() == 0 {
                continue;
            }
            is_whole = false;
            let mut joined = vec![frontier];
            while let Some(last) = known.pop_if(|last| last.len() <= 2 * joined.iter().map(Run::len).sum::<u64>()) {
                joined.push(last);
            }
            if joined.len() > 1 {
                joined = vec![self.merge(self.run_for(joined.iter().map(Run::len).sum())?, joined, &[])?];
            }
            known.append(&mut joined);
        }
        let keys = if is_whole { known.remove(0) } else { self.merge(draft()?, known, &[])? };
        let facts = self.gather(rank, keys.len())?;
        keys.blocks.expect("it was merged into a draft").commit(&facts)?;
        Ok(facts)
    }

    fn found_inside(&self, rank: u64) -> Result<Vec<Run>> {
        let mut runs = locked(&self.waiting).remove(&rank).unwrap_or_default();
        let mut found = Vec::new();
        for mut worker in self.crew.workers() {
            let keys = worker.children.remove(&rank).unwrap_or_default();
            worker.words_held -= keys.len();
            found.extend((!keys.is_empty()).then_some(keys));
        }
        let sorted = |keys: &Mutex<Vec<u64>>| self.sorted(std::mem::take(&mut locked(keys)), self.run_for(0)?);
        let is_narrow = found.iter().map(Vec::len).sum::<usize>() <= self.listing.page();
        let found: Vec<_> = if is_narrow && found.len() > 1 { vec![found.concat()] } else { found }
            .into_iter()
            .map(Mutex::new)
            .collect();
        runs.extend(crate::tables::job::map(found.len(), &|part| sorted(&found[part]))?);
        Ok(runs)
    }

    /// Every run costs each stretch of a merge a block, so very many are first merged in groups.
    fn merge(&self, into: Run, mut runs: Vec<Run>, known: &[Run]) -> Result<Run> {
        let most = self.job.machine.tuning.merged_runs;
        while runs.len() > most {
            let group: Vec<Run> = runs.drain(..most.min(runs.len() - most + 1)).collect();
            runs.push(self.run_for(u64::MAX)?.merging(self.job, &group, &[])?);
        }
        into.merging(self.job, &runs, known)
    }

    /// An empty run, for up to so many keys.
    fn run_for(&self, len: u64) -> Result<Run> {
        let words = self.job.words();
        let block_len = (self.listing.page() / 32).max(2);
        if len <= (self.job.share(8) / (8 * words)) as u64 {
            return Ok(Run::new(words, block_len, None));
        }
        let mut scratch = locked(&self.scratch);
        if scratch.len() > SCRATCH_BYTES {
            *scratch = self.job.disk.scratch(&self.listing.manifest.folder)?;
        }
        Ok(Run::new(words, block_len, Some(Blocks::in_scratch(Arc::clone(&scratch)))))
    }

    fn sorted(&self, mut keys: Vec<u64>, mut run: Run) -> Result<Run> {
        sort(&mut keys, self.job.words(), false);
        run.extend(&keys, true).map(|()| run)
    }

    fn expand(&self, rank: u64, run: &Run, is_new: bool) -> Result<(), Halt> {
        let machine = self.job.machine;
        let words = self.job.words();
        // Neighbours share children, so a thread takes many blocks in a row.
        let blocks = run.block_count();
        let page = self.listing.page();
        let pages =
            (self.job.share(20) / (8 * words * SENT_CHILDREN * page * self.job.threads)).clamp(1, PAGES_A_ROUND);
        let most = if self.job.peers.is_alone() { usize::MAX } else { pages * page / run.block_len };
        let together = (blocks / (if self.job.peers.is_alone() { 16 } else { 1 } * self.job.threads)).min(most).max(1);
        let work = |worker: &mut Worker, task: usize| {
            for block in task * together..blocks.min((task + 1) * together) {
                for keys in self.listing.unstored(run, block)?.chunks(machine.batch * words) {
                    self.job.budget.check()?;
                    machine.expand_sound(keys, &mut worker.expansion)?;
                    let found = Counts::of(&self.listing.symmetry, keys.len() / words, &mut worker.expansion);
                    worker.counts += found;
                    worker.scores.extend(worker.expansion.ends.iter().map(|&(_, score)| score));
                    self.phase.advance(if is_new { found.positions } else { 0 });
                    self.rank_children(worker);
                    if let Some(change) = Change::descent(&machine.layout, keys, &worker.expansion, &worker.ranks, rank)
                    {
                        return Err(Halt::Descent(change));
                    }
                    self.post_children(worker)?;
                }
            }
            Ok(())
        };
        self.spread(blocks.div_ceil(together), &work)
    }

    /// Runs the tasks. Among processes that takes rounds, after each of which the children go to their owners.
    fn spread(&self, tasks: usize, work: &(dyn Fn(&mut Worker, usize) -> Result<(), Halt> + Sync)) -> Result<(), Halt> {
        let Job { peers, machine, threads, .. } = *self.job;
        if peers.is_alone() {
            return self.crew.run(tasks, work, &|_| Ok(()));
        }
        let words = self.job.words();
        for first in (0..).step_by(threads) {
            let run = self.crew.run(
                tasks.saturating_sub(first).min(threads),
                &|worker, task| work(worker, first + task),
                &|_| Ok(()),
            );
            let mut is_done = true;
            for report in peers.gather(match run {
                Ok(()) => {
                    if first + threads < tasks {
                        Report::More
                    } else {
                        Report::Done
                    }
                }
                Err(Halt::Descent(change)) => Report::Descent(change),
                Err(Halt::Stop(Stop::Fault(position))) => Report::Fault(machine.layout.key(&position)),
                Err(halt) => return Err(halt),
            })? {
                match report {
                    Report::More => is_done = false,
                    Report::Done => {}
                    Report::Descent(change) => return Err(Halt::Descent(change)),
                    Report::Fault(key) => return Err(Stop::Fault(machine.layout.position(&key)).into()),
                }
            }
            let sent = peers.joined(self.crew.workers().collect::<Vec<_>>().iter_mut().map(|worker| &mut worker.away));
            let received = flattened(peers.swap(sent, words)?);
            self.crew.all(&|worker, number| {
                self.crew.part(number, &received, words).chunks(8 * LANES * words).try_for_each(|keys| {
                    keys.clone_into(&mut worker.expansion.children);
                    self.listing.order.turn(machine.kernels, &mut worker.expansion.children);
                    self.listing.ranking.rank(
                        machine.kernels,
                        &machine.layout,
                        &worker.expansion.children,
                        &mut worker.ranks,
                    );
                    self.post_children(worker)
                })
            })?;
            if is_done {
                break;
            }
        }
        Ok(())
    }

    fn rank_children(&self, Worker { expansion, ranks, .. }: &mut Worker) {
        let machine = self.job.machine;
        self.listing.order.canonicalise(&self.listing.symmetry, &mut expansion.children, &mut expansion.registers);
        self.listing.ranking.rank(machine.kernels, &machine.layout, &expansion.children, ranks);
    }

    fn post_children(&self, worker: &mut Worker) -> Result<()> {
        let words = self.job.words();
        self.listing.order.turn(self.job.machine.kernels, &mut worker.expansion.children);
        let mut children = &worker.expansion.children[..];
        for ranks in worker.ranks.chunk_by(|a, b| a == b) {
            let keys = children.split_off(..ranks.len() * words).unwrap_or_default();
            worker.targets.insert(ranks[0]);
            if !self.saved.contains_key(&ranks[0]) {
                let held = worker.children.entry(ranks[0]).or_default();
                let before = held.len();
                held.extend_from_slice(keys);
                if words == 1 {
                    drop_recent(held, before, &mut worker.recent);
                }
                if self.listing.is_shared() {
                    self.send_away(held, before, &mut worker.away);
                }
                worker.words_held += held.len() - before;
            }
        }
        // A list that doubles, or a sort of long keys, takes up to three times its length.
        let most = (self.job.share(40) / (24 * self.job.threads)).min(LONGEST_RUN * words);
        if worker.words_held > most { self.flush(worker) } else { Ok(()) }
    }

    /// Moves those keys from `first` on that other processes own to their outboxes.
    fn send_away(&self, keys: &mut Vec<u64>, first: usize, away: &mut [Vec<u64>]) {
        let (words, shares, own) = (self.job.words(), self.listing.shares(), self.job.peers.own());
        let mut kept = first;
        for read in (first..keys.len()).step_by(words) {
            let key = read..read + words;
            match shares.owner(&keys[key.clone()]) {
                owner if owner == own => {
                    key.for_each(|word| keys[kept + word - read] = keys[word]);
                    kept += words;
                }
                owner => away[owner].extend(keys[key].iter().copied()),
            }
        }
        keys.truncate(kept);
    }

    fn flush(&self, worker: &mut Worker) -> Result<()> {
        worker.words_held = 0;
        for (rank, keys) in std::mem::take(&mut worker.children).into_iter().filter(|(_, keys)| !keys.is_empty()) {
            let run = self.sorted(keys, self.run_for(u64::MAX)?)?;
            locked(&self.waiting).entry(rank).or_default().push(run);
        }
        Ok(())
    }

    /// What the threads have seen since they were last asked.
    fn gather(&self, rank: u64, stored: u64) -> Result<LayerFacts> {
        let mut counts = Counts::default();
        let mut targets = BTreeSet::new();
        let mut scores = BTreeSet::new();
        for mut worker in self.crew.workers() {
            counts += std::mem::take(&mut worker.counts);
            targets.append(&mut worker.targets);
            scores.extend(worker.scores.drain().map(|score| self.job.machine.score(score).abs()));
        }
        let Counts { positions, moves, ended, .. } = counts;
        let scores = scores.iter().map(ToString::to_string).collect();
        let targets: BTreeSet<u64> = self.job.peers.gather(targets)?.into_iter().flatten().collect();
        Ok(LayerFacts {
            rank,
            share: self.job.peers.own(),
            stored,
            positions,
            moves,
            ended,
            targets: targets.into_iter().collect(),
            scores,
        })
    }
}

/// Drops those keys from `first` on that have been posted lately. That is much cheaper than sorting them.
fn drop_recent(keys: &mut Vec<u64>, first: usize, recent: &mut Vec<u64>) {
    let place = |key: u64| (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT.ilog2())) as usize;
    if recent.is_empty() {
        // No place starts with a key that belongs there.
        recent.resize(RECENT, 0);
        recent[place(0)] = 1;
    }
    let recent = &mut recent[..RECENT];
    let mut kept = first;
    for read in first..keys.len() {
        let key = keys[read];
        keys[kept] = key;
        kept += usize::from(std::mem::replace(&mut recent[place(key)], key) != key);
    }
    keys.truncate(kept);
}
