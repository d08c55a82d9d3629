//! What one piece of work on a table may use.

use std::sync::Mutex;

use super::format::Disk;
use crate::backend::Machine;
use crate::budget::{Budget, resident_memory, return_freed_memory};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::space::in_parallel;

/// The evaluator grows its own stack when it nests deeply.
const WORKER_STACK: usize = 8 << 20;
/// With less than this the work would crawl, so it is tried with this much and the budget has the last word.
const LEAST_ROOM: u64 = 4 << 20;

pub(super) struct Job<'a> {
    pub machine: &'a Machine,
    pub budget: &'a Budget,
    pub disk: &'a Disk,
    pub threads: usize,
    /// The bytes of memory that were left when it began.
    room: usize,
}

impl<'a> Job<'a> {
    pub fn new(machine: &'a Machine, budget: &'a Budget, disk: &'a Disk) -> Self {
        return_freed_memory();
        let left = budget.memory().saturating_sub(resident_memory()).max(LEAST_ROOM);
        let room = usize::try_from(left.min(machine.tuning.table_memory)).unwrap_or(usize::MAX);
        Self { machine, budget, disk, threads: rayon::current_num_threads(), room }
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
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(WORKER_STACK).build();
    let cannot = |cause: &dyn std::fmt::Display| Error::limit(format!("cannot start the threads: {cause}"));
    let pool = pool.map_err(|cause| cannot(&cause))?;
    std::thread::scope(|scope| {
        std::thread::Builder::new().spawn_scoped(scope, || pool.install(work)).map(drop).map_err(|cause| cannot(&cause))
    })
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

    /// Calls `work` on every worker.
    pub fn all(&self, work: &(dyn Fn(&mut W) -> Result<()> + Sync)) -> Result<()> {
        map(self.0.len(), &|worker| work(&mut locked(&self.0[worker]))).map(drop)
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
