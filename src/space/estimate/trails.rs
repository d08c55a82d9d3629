//! Where the two flocks have been at any step. It measures a class that play enters at many depths, in other places.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flock::Flock;
use super::{Class, ENOUGH_MEETINGS, classes};
use crate::backend::Machine;
use crate::space::ranking::Ranking;

/// One position in so many is remembered, the same ones for both flocks.
const ONE_IN: u64 = 8;

#[derive(Default)]
pub(super) struct Trails {
    /// By hash, a bit for each flock that has been there.
    visitors: FxHashMap<u64, u8>,
    /// The positions of the first flock, of the second, and of both.
    counts: FxHashMap<Class, [f64; 3]>,
}

impl Trails {
    pub fn add(&mut self, machine: &Machine, ranking: &Ranking, flocks: &[Flock; 2]) {
        for (number, flock) in flocks.iter().enumerate() {
            let hashes = flock.keys().chunks_exact(machine.layout.words).map(|key| FxBuildHasher.hash_one(key));
            for (hash, class) in hashes.zip(classes(machine, ranking, flock.keys())) {
                if !(hash >> 20).is_multiple_of(ONE_IN) {
                    continue;
                }
                let visitors = self.visitors.entry(hash).or_default();
                if *visitors >> number & 1 == 0 {
                    let counts = self.counts.entry(class).or_default();
                    counts[number] += 1.0;
                    counts[2] += f64::from(*visitors != 0);
                    *visitors |= 1 << number;
                }
            }
        }
    }

    /// Of the classes in which the trails cross often enough.
    pub fn sizes(&self) -> impl Iterator<Item = (Class, f64)> {
        let crossed = self.counts.iter().filter(|(_, counts)| counts[2] >= ENOUGH_MEETINGS);
        crossed.map(|(&class, [first, second, both])| (class, ONE_IN as f64 * first * second / both))
    }
}
