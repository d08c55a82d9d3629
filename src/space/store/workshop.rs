//! What the sets of one search share.

use std::sync::{Arc, Mutex};

use super::Scramble;
use crate::backend::{Kernels, Tuning};
use crate::budget::{Budget, return_freed_memory};
use crate::lock::locked;

/// Fewer freed words than this are left to the allocator, which will soon have a use for them.
const WORTH_RETURNING: usize = 1 << 23;

pub(crate) struct Workshop {
    pub scramble: Scramble,
    pub kernels: Kernels,
    pub tuning: Tuning,
    pub budget: Budget,
    /// By the logarithm of their capacity.
    spare: Mutex<[Spare; 32]>,
}

/// Arrays to use again: fresh pages cost more than filling them does.
#[derive(Default)]
struct Spare {
    arrays: Vec<Vec<u64>>,
    /// How many of the first have not been taken since the last release.
    idle: usize,
}

impl Workshop {
    pub fn new(scramble: Scramble, kernels: Kernels, tuning: Tuning, budget: &Budget) -> Arc<Self> {
        Arc::new(Self { scramble, kernels, tuning, budget: budget.clone(), spare: Mutex::default() })
    }

    /// An empty array with room for at least so many words.
    pub(super) fn take(&self, words: usize) -> Vec<u64> {
        let capacity = words.next_power_of_two();
        let array = locked(&self.spare).get_mut(capacity.ilog2() as usize).and_then(|spare| {
            let array = spare.arrays.pop();
            spare.idle = spare.idle.min(spare.arrays.len());
            array
        });
        array.unwrap_or_else(|| Vec::with_capacity(capacity))
    }

    pub(super) fn give_back(&self, mut array: Vec<u64>) {
        array.clear();
        if (self.tuning.reuse_from..1 << 20).contains(&array.capacity()) {
            locked(&self.spare)[array.capacity().ilog2() as usize].arrays.push(array);
        }
    }

    /// Frees the arrays that nothing has wanted since the last call, so that the widest layer's are not held to the end.
    pub fn release_idle(&self) {
        self.release(|spare| spare.idle);
    }

    fn release(&self, count: fn(&Spare) -> usize) {
        let mut words = 0;
        for spare in locked(&self.spare).iter_mut() {
            let count = count(spare);
            words += spare.arrays.drain(..count).map(|array| array.capacity()).sum::<usize>();
            spare.idle = spare.arrays.len();
        }
        if words >= WORTH_RETURNING {
            return_freed_memory();
        }
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        self.release(|spare| spare.arrays.len());
    }
}
