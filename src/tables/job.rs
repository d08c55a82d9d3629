//! What one piece of work on a table may use.

use std::sync::Mutex;

use super::format::Disk;
use super::peers::{Peers, StandIn};
use crate::backend::Machine;
use crate::budget::{Budget, resident_memory, return_freed_memory};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::space::in_parallel;

/// The evaluator grows its own stack when it nests deeply.
const WORKER_STACK: usize = 8 << 20;
/// With less than this the work would crawl, so it is tried with this much and the budget has the last word.
const LEAST_ROOM: u64 = 4 << 20;
/// The program's own code counts against the limit as it is first run, which is after the room is measured.
const UNREAD_CODE: u64 = 6 << 20;

pub(super) struct Job<'a> {
    pub machine: &'a Machine,
    pub budget: &'a Budget,
    pub disk: &'a Disk,
    pub peers: &'a dyn Peers,
    pub threads: usize,
    /// The bytes of memory that were left when it began.
    room: usize,
}

impl<'a> Job<'a> {
    pub fn new(machine: &'a Machine, budget: &'a Budget, disk: &'a Disk, peers: &'a dyn Peers) -> Self {
        return_freed_memory();
        let left = budget.memory().saturating_sub(resident_memory() + UNREAD_CODE).max(LEAST_ROOM);
        let room = usize::try_from(left.min(machine.tuning.table_memory)).unwrap_or(usize::MAX);
        Self { machine, budget, disk, peers, threads: rayon::current_num_threads(), room }
    }

    /// Does the work of each of so many shares. Threads stand in for the processes that there are not.
    pub fn in_shares<T: Send, E: From<Error> + Send>(
        &self,
        count: usize,
        work: &(dyn Fn(&Job) -> Result<T, E> + Sync),
    ) -> Result<Vec<T>, E> {
        if count == self.peers.count() {
            return Ok(vec![work(self)?]);
        }
        let results = Mutex::new(Vec::new());
        self.stand_in(count, &|job| {
            let result = work(job);
            locked(&results).push(result);
        })?;
        // The first to fail has interrupted the others.
        std::mem::take(&mut *locked(&results)).into_iter().collect()
    }

    fn stand_in(&self, count: usize, work: &(dyn Fn(&Job) + Sync)) -> Result<()> {
        let (threads, room) = (self.threads.div_ceil(count), self.room / count);
        let team =
            StandIn::team(count).into_iter().map(|peers| Ok((pool(threads)?, peers))).collect::<Result<Vec<_>>>()?;
        std::thread::scope(|scope| {
            team.into_iter().try_for_each(|(pool, peers)| {
                let share = move || pool.install(|| work(&Job { peers: &peers, threads, room, ..*self }));
                std::thread::Builder::new().spawn_scoped(scope, share).map(drop).map_err(|cause| cannot_start(&cause))
            })
        })
    }

    pub fn words(&self) -> usize {
        self.machine.layout.words
    }

    /// So many hundredths of the room, in bytes.
    pub fn share(&self, percent: usize) -> usize {
        (self.room as f64 * percent as f64 / 100.0) as usize
    }
}

/// Runs work on threads of its own. One that holds a lock while it waits for the common pool would take on other jobs
/// of that pool, and one of those might wait for the same lock.
pub(super) fn apart(work: &mut (dyn FnMut() + Send)) -> Result<()> {
    let pool = pool(rayon::current_num_threads())?;
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .spawn_scoped(scope, || pool.install(work))
            .map(drop)
            .map_err(|cause| cannot_start(&cause))
    })
}

fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(WORKER_STACK)
        .build()
        .map_err(|cause| cannot_start(&cause))
}

fn cannot_start(cause: &dyn std::fmt::Display) -> Error {
    Error::limit(format!("cannot start the threads: {cause}"))
}

/// The working memory of each thread, kept from one round of tasks to the next.
pub(super) struct Crew<W>(Vec<Mutex<W>>);

impl<W: Send> Crew<W> {
    pub fn new(job: &Job, worker: impl Fn() -> W) -> Self {
        Self((0..job.threads).map(|_| Mutex::new(worker())).collect())
    }

    /// Runs the tasks, which are begun in order. `finish` is called on each worker that has had some.
    pub fn run<E: Send>(
        &self,
        tasks: usize,
        work: &(dyn Fn(&mut W, usize) -> Result<(), E> + Sync),
        finish: &(dyn Fn(&mut W) -> Result<(), E> + Sync),
    ) -> Result<(), E> {
        let waiting = Mutex::new(0..tasks);
        let failure = Mutex::new(None);
        let next = || locked(&waiting).next();
        each(self.0.len().min(tasks), &|worker| {
            let worker = &mut *locked(&self.0[worker]);
            if let Err(error) =
                std::iter::from_fn(next).try_for_each(|task| work(worker, task)).and_then(|()| finish(worker))
            {
                *locked(&waiting) = 0..0;
                locked(&failure).get_or_insert(error);
            }
        });
        locked(&failure).take().map_or(Ok(()), Err)
    }

    pub fn workers(&self) -> impl Iterator<Item = std::sync::MutexGuard<'_, W>> {
        self.0.iter().map(locked)
    }

    /// Calls `work` on every worker, with its number.
    pub fn all<E: Send>(&self, work: &(dyn Fn(&mut W, usize) -> Result<(), E> + Sync)) -> Result<(), E> {
        let failure = Mutex::new(None);
        each(self.0.len(), &|worker| {
            if let Err(error) = work(&mut locked(&self.0[worker]), worker) {
                locked(&failure).get_or_insert(error);
            }
        });
        locked(&failure).take().map_or(Ok(()), Err)
    }

    /// A worker's part of some records.
    pub fn part<'r>(&self, worker: usize, records: &'r [u64], stride: usize) -> &'r [u64] {
        let bound = |worker: usize| records.len() / stride * worker / self.0.len() * stride;
        &records[bound(worker)..bound(worker + 1)]
    }
}

fn each(tasks: usize, work: &(dyn Fn(usize) + Sync)) {
    let work = |(): &mut (), task| {
        work(task);
        Ok::<(), std::convert::Infallible>(())
    };
    let Ok(_) = in_parallel(0..tasks, || (), work);
}

/// The result of each task, in order.
pub(super) fn map<T: Send>(tasks: usize, work: &(dyn Fn(usize) -> Result<T> + Sync)) -> Result<Vec<T>> {
    let results: Vec<Mutex<Option<Result<T>>>> = (0..tasks).map(|_| Mutex::default()).collect();
    each(tasks, &|task| *locked(&results[task]) = Some(work(task)));
    results.iter().filter_map(|result| locked(result).take()).collect()
}
