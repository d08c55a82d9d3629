//! Mapping a stream on every thread, with the results in the order of the input.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Barrier, Condvar, Mutex, PoisonError};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lock::locked;

/// How far the threads may run ahead of a slow item.
const WINDOW: usize = 4096;

struct Output<T, F> {
    emit: F,
    /// The number of the next result to emit.
    next: usize,
    waiting: BTreeMap<usize, Result<T>>,
    failure: Option<Error>,
}

/// The first failure in order is returned, and cancels the work that is under way on later items.
pub(super) fn map<S, T: Send>(
    input: impl Iterator<Item = Result<S>> + Send,
    work: impl Fn(S) -> Result<T> + Sync,
    emit: impl FnMut(T) -> Result<()> + Send,
    budget: &Budget,
) -> Result<()> {
    let input = Mutex::new(input.fuse().enumerate());
    let output = Mutex::new(Output { emit, next: 0, waiting: BTreeMap::new(), failure: None });
    let progress = Condvar::new();
    let ready = Barrier::new(rayon::current_num_threads());
    // Each thread of the pool runs one loop, so that once the input has ended it can help with the items that are left.
    rayon::broadcast(|_| {
        // A thread that began by helping another would run its own loop inside that job, and never finish it.
        ready.wait();
        loop {
            let Some((number, item)) = locked(&input).next() else { return };
            // The other threads would wait for ever for the result of an item that panicked.
            let result = catch_unwind(AssertUnwindSafe(|| item.and_then(&work)))
                .unwrap_or_else(|_| Err(Error::input("this is a fault of torere, not of the rules")));
            let mut output = locked(&output);
            output.waiting.insert(number, result);
            output.flush();
            progress.notify_all();
            let is_far_ahead = |output: &mut Output<T, _>| output.failure.is_none() && output.waiting.len() >= WINDOW;
            if progress.wait_while(output, is_far_ahead).unwrap_or_else(PoisonError::into_inner).failure.is_some() {
                return budget.cancel();
            }
        }
    });
    output.into_inner().unwrap_or_else(PoisonError::into_inner).failure.map_or(Ok(()), Err)
}

impl<T, F: FnMut(T) -> Result<()>> Output<T, F> {
    fn flush(&mut self) {
        while self.failure.is_none()
            && let Some(result) = self.waiting.remove(&self.next)
        {
            self.failure = result.and_then(&mut self.emit).err();
            self.next += 1;
        }
    }
}
