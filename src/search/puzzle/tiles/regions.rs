//! Filling the database of a pattern in a sliding puzzle.
//!
//! A position is a placing of the pattern with a region for the blank, which crosses the other tiles for nothing. An entry
//! is the least distance over all the slots of the blank.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Model;
use super::database::{Database, Filler, Piece, Tally, each_goal};
use super::mechanism::{MOST_SLOTS, Slots, members};
use crate::backend::Kernels;
use crate::budget::Budget;
use crate::error::Result;
use crate::space::zeroed;

/// How many words of sets make a piece of work.
const PIECE: usize = 1 << 13;

/// A round settles the positions that the one before it reached, at one less than its number.
pub(super) struct SlidingFiller {
    model: Arc<Model>,
    tiles: Vec<(usize, bool)>,
    database: Arc<Database>,
    /// These three hold a set of slots for each entry, in `1 << shift` bits. Here, where the blank has been seen.
    seen: Vec<AtomicU64>,
    /// Where it has been reached, for even rounds and for odd ones to settle.
    reached: [Vec<AtomicU64>; 2],
    shift: u32,
    /// Where the blank can go from each slot.
    onward: [Slots; MOST_SLOTS],
    /// For each byte of a set of slots and each value of it, where the blank can have come from.
    backward: Vec<[Slots; 256]>,
}

impl SlidingFiller {
    pub fn new(model: &Arc<Model>, pattern: &[usize], database: &Arc<Database>, budget: &Budget) -> Result<Self> {
        let len = model.mechanism.len();
        let shift = len.next_power_of_two().ilog2();
        let words = (database.entries().len() << shift).div_ceil(64);
        let sets = || zeroed(words, budget).map(|words| words.into_iter().map(AtomicU64::new).collect());
        let mut onward = [0; MOST_SLOTS];
        let mut backward = vec![[0; 256]; len.div_ceil(8)];
        for step in &model.mechanism.steps {
            onward[usize::from(step.from)] |= 1 << step.to;
            for (byte, sources) in (0..).zip(&mut backward[usize::from(step.to / 8)]) {
                *sources |= (byte >> (step.to % 8) & 1) << step.from;
            }
        }
        Ok(Self {
            model: Arc::clone(model),
            tiles: pattern.iter().map(|&tile| (tile, false)).collect(),
            database: Arc::clone(database),
            seen: sets()?,
            reached: [sets()?, sets()?],
            shift,
            onward,
            backward,
        })
    }

    /// The slots from which the blank can get to these without crossing the pattern.
    #[inline(always)]
    fn region(&self, mut region: Slots, occupied: Slots) -> Slots {
        loop {
            let mut wider = region;
            for (byte, sources) in self.backward.iter().enumerate() {
                wider |= sources[usize::from((region >> (8 * byte)) as u8)];
            }
            wider &= !occupied;
            if wider == region {
                return region;
            }
            region = wider;
        }
    }

    fn reach_goals(&self, budget: &Budget) -> Result<usize> {
        let len = self.model.mechanism.len();
        let targets = &self.model.targets;
        let mut count = 0;
        each_goal(&self.tiles, targets, &|slot| 1 << slot, budget, &mut |way, places| {
            let places = &places[..self.tiles.len()];
            let bit = places.iter().rev().fold(0, |index, &slot| index * len + usize::from(slot)) << self.shift;
            let blank = places.iter().fold(targets.by_tile[0][way], |free, &slot| free & !(1 << slot));
            self.reached[1][bit / 64].fetch_or(blank << (bit % 64), Relaxed);
            count += 1;
        })?;
        Ok(count)
    }

    /// No other thread writes these words of `seen`, or of the sets that this round settles.
    #[inline(always)]
    fn settle(&self, words: Range<usize>, round: usize) -> usize {
        let len = self.model.mechanism.len() as u32;
        let every = Slots::MAX >> (64 - (1 << self.shift));
        let reached = &self.reached[round % 2];
        let next = &self.reached[1 - round % 2];
        let mut places = [0; MOST_SLOTS];
        let places = &mut places[..self.tiles.len()];
        let mut placed = 0;
        let mut count = 0;
        for word in words {
            let mut fresh = reached[word].load(Relaxed);
            if fresh == 0 {
                continue;
            }
            reached[word].store(0, Relaxed);
            let mut seen = self.seen[word].load(Relaxed);
            fresh &= !seen;
            while fresh != 0 {
                let offset = fresh.trailing_zeros() >> self.shift << self.shift;
                let blank = fresh >> offset & every;
                fresh ^= blank << offset;
                let index = (64 * word + offset as usize) >> self.shift;
                advance(places, (index - placed) as u32, len);
                placed = index;
                let occupied = places.iter().fold(0, |set: Slots, &slot| set | 1 << slot);
                let before = seen >> offset & every;
                if before == 0 {
                    self.database.set(index, (round - 1) as u8);
                }
                let region = self.region(blank, occupied) & !before;
                seen |= region << offset;
                count += 1;
                let mut weight = 1;
                for &place in &*places {
                    let place = place as usize % MOST_SLOTS;
                    for earlier in members(self.onward[place] & region) {
                        let bit = ((index - place * weight + earlier * weight) << self.shift) + place;
                        if (self.seen[bit / 64].load(Relaxed) | next[bit / 64].load(Relaxed)) >> (bit % 64) & 1 == 0 {
                            next[bit / 64].fetch_or(1 << (bit % 64), Relaxed);
                        }
                    }
                    weight *= len as usize;
                }
            }
            self.seen[word].store(seen, Relaxed);
        }
        count
    }
}

/// Adds to a number that is held as its digits, the lowest first.
#[inline(always)]
fn advance(digits: &mut [u32], mut carry: u32, base: u32) {
    for digit in digits {
        *digit += carry;
        if *digit < base {
            return;
        }
        carry = *digit / base;
        *digit %= base;
    }
}

impl Filler for SlidingFiller {
    fn work(&self, piece: Piece, round: usize, budget: &Budget) -> Result<usize> {
        let Piece::Push(words) = piece else { return self.reach_goals(budget) };
        Ok(Kernels::Vector.run(
            #[inline(always)]
            || self.settle(words, round),
        ))
    }

    fn pieces(&self, tally: Tally) -> Vec<Piece> {
        let len = if tally.rounds <= u8::MAX.into() { self.seen.len() } else { 0 };
        (0..len).step_by(PIECE).rev().map(|start| Piece::Push(start..len.min(start + PIECE))).collect()
    }
}
