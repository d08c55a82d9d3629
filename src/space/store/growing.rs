//! A set of scrambled keys that threads add to.
//!
//! It is split, by the first bits of the heads, into shards that fit in cache. A thread saves up many keys for a shard
//! before it adds them, so that a shard is fetched from memory once for them all.

use std::sync::{Arc, Mutex};

use super::{Workshop, leading, stream};
use crate::backend::{Tuning, prefetch, prefetch_all};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::space::parallel::in_parallel;

const MAX_SHARD_BITS: u32 = 11;
/// How far ahead of the key being added its cell is prefetched.
const LOOKAHEAD: usize = 24;

pub(crate) struct Growing {
    pub(super) workshop: Arc<Workshop>,
    pub(super) shard_bits: u32,
    /// The keys that a shard is expected to get.
    planned: usize,
    shards: Vec<Mutex<Shard>>,
}

/// An open-addressing table with linear probing, in which a head of zero marks a free cell.
#[derive(Default)]
pub(super) struct Shard {
    pub cells: Vec<u64>,
    /// The rare keys whose head is zero.
    zeros: Vec<u64>,
    pub len: usize,
}

impl Growing {
    /// `expected` only saves growing.
    pub fn new(workshop: &Arc<Workshop>, expected: usize) -> Arc<Self> {
        let Tuning { split_from, fewest_shard_bits, shard_keys, .. } = workshop.tuning;
        let bits = (expected / shard_keys).max(1).ilog2().clamp(fewest_shard_bits, MAX_SHARD_BITS);
        let shard_bits = if expected >= split_from { bits } else { 0 };
        let shards = (0..1 << shard_bits).map(|_| Mutex::default()).collect();
        Arc::new(Self { workshop: Arc::clone(workshop), shard_bits, planned: expected >> shard_bits, shards })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| locked(shard).len).sum()
    }

    /// Moves the keys to a set with more shards, if this one has outgrown its own.
    pub fn split(&self) -> Result<Option<Arc<Self>>> {
        let Tuning { split_from, shard_keys, .. } = self.workshop.tuning;
        let most = if self.shard_bits == 0 { split_from } else { (8 * shard_keys) << self.shard_bits };
        if self.shard_bits == MAX_SHARD_BITS || locked(&self.shards[0]).len << self.shard_bits < most {
            return Ok(None);
        }
        let split = Self::new(&self.workshop, self.len());
        in_parallel(self.take_shards().into_iter(), Vec::new, |keys, shard| {
            shard.list(self.workshop.scramble.words, keys);
            let mut outbox = Outbox::new(&split, false);
            keys.chunks_exact(self.workshop.scramble.words)
                .try_for_each(|key| outbox.post_scrambled(key[0], &key[1..]))?;
            outbox.flush()
        })?;
        Ok(Some(split))
    }

    pub(super) fn take_shards(&self) -> Vec<Shard> {
        self.shards.iter().map(|shard| std::mem::take(&mut *locked(shard))).collect()
    }

    /// Adds keys to a shard, and those that are new there to `fresh`, if it is given.
    fn add(&self, shard: usize, keys: &mut [u64], mut fresh: Option<&mut Vec<u64>>) -> Result<()> {
        let mut shard = locked(&self.shards[shard]);
        let words = self.workshop.scramble.words;
        if keys.len() * 32 > shard.cells.len() {
            prefetch_all(&shard.cells);
        }
        for keys in keys.chunks_mut(self.workshop.tuning.block * words) {
            // The table stays at most seven tenths full.
            let needed = shard.len * words + keys.len();
            if 10 * needed >= 7 * shard.cells.len() {
                self.enlarge(&mut shard, (2 * self.planned * words).max(5 * needed / 2).next_multiple_of(words))?;
            }
            let new = self.insert(&mut shard, keys);
            if let Some(fresh) = &mut fresh {
                fresh.extend_from_slice(&keys[..new * words]);
            }
        }
        Ok(())
    }

    fn enlarge(&self, shard: &mut Shard, words: usize) -> Result<()> {
        self.workshop.budget.reserve(8 * words as u64)?;
        let mut keys = Vec::new();
        shard.list(self.workshop.scramble.words, &mut keys);
        *shard = Shard { cells: self.workshop.take(words), ..Shard::default() };
        shard.cells.resize(words, 0);
        self.insert(shard, &mut keys);
        Ok(())
    }

    fn insert(&self, shard: &mut Shard, keys: &mut [u64]) -> usize {
        self.workshop.kernels.run_on(
            self.workshop.scramble.words,
            #[inline(always)]
            |words| shard.insert(keys, words, self.shard_bits),
        )
    }
}

impl Shard {
    /// Replaces `keys` by the scrambled keys of the shard.
    #[inline(always)]
    pub fn list(&self, words: usize, keys: &mut Vec<u64>) {
        keys.resize((self.len + 1) * words, 0);
        let mut next = 0;
        for cell in self.cells.chunks_exact(words) {
            keys[next..next + words].copy_from_slice(cell);
            next += if cell[0] == 0 { 0 } else { words };
        }
        keys.truncate(next);
        keys.extend_from_slice(&self.zeros);
    }

    /// Adds keys for which there is room. Moves those that were new to the front, and returns their number.
    #[inline(always)]
    fn insert(&mut self, keys: &mut [u64], words: usize, shard_bits: u32) -> usize {
        let cells = &mut self.cells[..];
        let count = keys.len() / words;
        let room = cells.len() / words;
        let home = |head: u64| ((u128::from(head << shard_bits) * room as u128) >> 64) as usize * words;
        (0..count.min(LOOKAHEAD)).for_each(|i| prefetch(cells, home(keys[i * words])));
        let mut fresh = 0;
        for i in 0..count {
            if let Some(&ahead) = keys.get((i + LOOKAHEAD) * words) {
                prefetch(cells, home(ahead));
            }
            let key = &keys[i * words..][..words];
            let new = if key[0] == 0 {
                let new = !self.zeros.chunks_exact(words).any(|zero| zero == key);
                self.zeros.extend(key.iter().filter(|_| new));
                new
            } else {
                let mut at = home(key[0]);
                // Trying four cells with no branch nearly always ends the search, and leaves none to mispredict.
                if let Some(cells) = cells[at..].first_chunk::<4>().filter(|_| words == 1) {
                    let stops = (0..4)
                        .fold(8, |stops, i| stops | (u8::from(cells[i] == 0) | u8::from(cells[i] == key[0])) << i);
                    at += stops.trailing_zeros() as usize;
                }
                while std::hint::black_box(cells[at].min(difference(&cells[at..at + words], key))) != 0 {
                    at = if at + words == cells.len() { 0 } else { at + words };
                }
                let new = cells[at] == 0;
                cells[at..at + words].copy_from_slice(key);
                new
            };
            (0..words).for_each(|word| keys[fresh * words + word] = keys[i * words + word]);
            fresh += usize::from(new);
        }
        self.len += fresh;
        fresh
    }
}

#[inline(always)]
fn difference(a: &[u64], b: &[u64]) -> u64 {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | a ^ b)
}

/// One thread's keys on their way into a set.
pub(crate) struct Outbox {
    set: Arc<Growing>,
    shard_bits: u32,
    /// For each shard. A list is delivered when it reaches its capacity.
    waiting: Vec<Vec<u64>>,
    /// The scrambled keys that were new to the set, if they are wanted.
    fresh: Option<Vec<u64>>,
}

impl Outbox {
    pub fn new(set: &Arc<Growing>, keep_fresh: bool) -> Self {
        let waiting = vec![Vec::new(); set.shards.len()];
        Self { set: Arc::clone(set), shard_bits: set.shard_bits, waiting, fresh: keep_fresh.then(Vec::new) }
    }

    pub fn post(&mut self, keys: &[u64]) -> Result<()> {
        let Workshop { scramble, kernels, .. } = *self.set.workshop;
        kernels.run_on(
            scramble.words,
            #[inline(always)]
            move |words| {
                for key in keys.chunks_exact(words) {
                    self.post_scrambled(scramble.head(key), &key[1..])?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn post_scrambled(&mut self, head: u64, tail: &[u64]) -> Result<()> {
        let shard = leading(head, self.shard_bits);
        if self.waiting[shard].capacity() - self.waiting[shard].len() <= tail.len() {
            self.make_room(shard)?;
        }
        stream(&mut self.waiting[shard], [head], tail);
        Ok(())
    }

    /// Delivers what is left, on this thread: one that holds a lock must not wait for others.
    pub fn flush(self) -> Result<()> {
        for (shard, mut keys) in self.waiting.into_iter().enumerate() {
            self.set.add(shard, &mut keys, None)?;
            self.set.workshop.give_back(keys);
        }
        Ok(())
    }

    /// Delivers all that waits, and replaces `new` by the keys that have been new to the set, if they were wanted.
    pub fn deliver(&mut self, new: &mut Vec<u64>) -> Result<()> {
        for (shard, keys) in self.waiting.iter_mut().enumerate().filter(|(_, keys)| !keys.is_empty()) {
            self.set.add(shard, keys, self.fresh.as_mut())?;
            keys.clear();
        }
        new.clear();
        self.fresh.iter_mut().for_each(|fresh| new.append(fresh));
        Ok(())
    }

    /// Delivers what is left in the outboxes of one set, and returns the new keys if they were wanted.
    pub fn finish(mut outboxes: Vec<Self>) -> Result<Vec<Vec<u64>>> {
        let Some(set) = outboxes.first().map(|outbox| Arc::clone(&outbox.set)) else { return Ok(Vec::new()) };
        let keep_fresh = outboxes[0].fresh.is_some();
        let mut lists: Vec<(usize, Vec<u64>)> = Vec::new();
        for shard in 0..set.shards.len() {
            let waiting = outboxes.iter_mut().map(|outbox| std::mem::take(&mut outbox.waiting[shard]));
            lists.extend(waiting.filter(|keys| keys.capacity() > 0).map(|keys| (shard, keys)));
        }
        let tasks =
            lists.iter().map(|(_, keys)| keys.len()).sum::<usize>().div_ceil(set.workshop.tuning.shard_keys).max(1);
        let lists_a_task = lists.len().div_ceil(tasks).max(1).next_multiple_of(outboxes.len());
        let fresh = in_parallel(lists.chunks_mut(lists_a_task), Vec::new, |fresh, lists| {
            for (shard, keys) in lists {
                set.add(*shard, keys, keep_fresh.then_some(fresh))?;
                set.workshop.give_back(std::mem::take(keys));
            }
            Ok::<(), Error>(())
        })?;
        Ok(outboxes
            .into_iter()
            .filter_map(|outbox| outbox.fresh)
            .chain(fresh)
            .filter(|keys| !keys.is_empty())
            .collect())
    }

    /// All the threads together save up about as many keys as the shard holds, which is half its cells.
    #[inline(never)]
    fn make_room(&mut self, shard: usize) -> Result<()> {
        let set = &*self.set;
        let keys = &mut self.waiting[shard];
        let words = set.workshop.scramble.words;
        if self.shard_bits == 0 && keys.len() < set.workshop.tuning.shard_keys {
            keys.reserve(words);
            return Ok(());
        }
        set.add(shard, keys, self.fresh.as_mut())?;
        keys.clear();
        let held = set.planned.max(locked(&set.shards[shard]).len);
        let wanted = (2 * held / 3 / rayon::current_num_threads().max(2)).max(set.workshop.tuning.block) * words;
        if keys.capacity() < wanted {
            set.workshop.give_back(std::mem::replace(keys, set.workshop.take(wanted)));
        }
        Ok(())
    }
}
