//! The positions within some number of moves of a centre, grown a round at a time on all threads.

use std::convert::Infallible;

use super::shard::{KeyId, MOST_KEYS, NOWHERE, PLACE_BITS, Shard, hash};
use super::walker::Walker;
use crate::backend::{Expansion, LANES, Machine, Registers};
use crate::error::{Error, Result};
use crate::space::in_parallel;

const SHARDS: usize = 1 << (32 - PLACE_BITS);
/// The most words of children that a round may make, if it has more than two batches.
const WORDS_A_ROUND: usize = 1 << 22;
/// With fewer keys than this, sharing them among threads costs more than it saves.
const WORTH_SHARING: usize = 4096;

pub(super) struct Ball {
    words: usize,
    shards: Vec<Shard>,
    len: usize,
    /// Every position within this many moves has been found, unless the ball has been narrowed.
    pub radius: u32,
    /// The positions at that distance, and how many of them have been expanded.
    rim: Vec<KeyId>,
    expanded: usize,
    /// Those found so far at the next distance.
    beyond: Vec<KeyId>,
}

pub(super) enum Round {
    /// The positions that are new.
    Found(Vec<KeyId>),
    /// The rules fail at this position.
    Fault(KeyId),
}

/// The children of one batch, by shard. Each is a key, and then a word with its hash and its parent.
struct Parcel {
    records: Vec<u64>,
    ends: [u32; SHARDS],
}

impl Parcel {
    fn new(keys: &[u64], words: usize, parent: impl Fn(usize) -> KeyId) -> Self {
        let hashes: Vec<(usize, u32)> = keys.chunks_exact(words).map(hash).collect();
        let mut ends = [0; SHARDS];
        for &(shard, _) in &hashes {
            ends[shard] += 1;
        }
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        let mut records = vec![0; hashes.len() * (words + 1)];
        for (child, (key, &(shard, hash))) in keys.chunks_exact(words).zip(&hashes).enumerate() {
            let record = &mut records[ends[shard] as usize * (words + 1)..][..=words];
            record.iter_mut().zip(key).for_each(|(word, &value)| *word = value);
            record[words] = u64::from(hash) << 32 | u64::from(parent(child));
            ends[shard] += 1;
        }
        Self { records, ends }
    }

    /// Gives these shards, of which the first has this number, their keys.
    fn deliver(&self, first: usize, shards: &mut [Shard], words: usize) {
        let mut start = first.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let records = self.ends[first..].iter().map(move |&end| {
            let start = std::mem::replace(&mut start, end as usize);
            self.records[start * (words + 1)..end as usize * (words + 1)].chunks(words + 1)
        });
        let hash = |record: &[u64]| (record[words] >> 32) as u32;
        // Three passes, so that each finds in the cache what the one before has asked for.
        for (shard, records) in shards.iter().zip(records.clone()) {
            records.for_each(|record| shard.prefetch(hash(record)));
        }
        for (shard, records) in shards.iter().zip(records.clone()) {
            records.for_each(|record| shard.prefetch_key(hash(record), words));
        }
        for (shard, records) in shards.iter_mut().zip(records) {
            records.for_each(|record| shard.insert(&record[..words], hash(record), record[words] as KeyId));
        }
    }
}

impl Ball {
    pub fn new(centre: &[u64], words: usize) -> Self {
        let shards = std::iter::repeat_with(Shard::default).take(SHARDS).collect();
        let mut ball = Self { words, shards, len: 0, radius: 0, rim: Vec::new(), expanded: 0, beyond: Vec::new() };
        ball.rim = ball.absorb(&[Parcel::new(centre, words, |_| NOWHERE)]);
        ball
    }

    pub fn width(&self) -> usize {
        self.rim.len()
    }

    pub fn rim(&self) -> &[KeyId] {
        &self.rim
    }

    /// Whether the ball holds nothing beyond its radius.
    pub fn is_between_layers(&self) -> bool {
        self.expanded == 0
    }

    /// Keeps only these of the rim to grow from. The ball has to be between layers.
    pub fn narrow(&mut self, rim: Vec<KeyId>) {
        self.rim = rim;
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        (self.len * (8 * self.words + 16)) as u64
    }

    /// Expands up to so many batches of the rim, and begins the next layer if that was the last of it.
    pub fn grow(&mut self, machine: &Machine, walker: &Walker, batches: usize) -> Result<Round> {
        let words = self.words;
        let moves = machine.rules().map_or(1, |rules| rules.moves().max(1) as usize);
        let batches = (WORDS_A_ROUND / (machine.batch * moves * words)).max(2).min(batches);
        let parents = &self.rim[self.expanded..self.rim.len().min(self.expanded + batches * machine.batch)];
        // The shards all double at about the same time.
        walker.budget.reserve(self.bytes() / 2)?;
        let expand = |parents: &[KeyId], keys: &[u64], expansion: &mut Expansion| {
            machine.expand(keys, expansion)?;
            walker.canonicalise(&mut expansion.children, &mut expansion.registers);
            let parcel = Parcel::new(&expansion.children, words, |child| parents[expansion.links[child].parent()]);
            Ok::<_, Error>((parcel, expansion.broken.first().map(|&lane| parents[lane])))
        };
        let (parcels, faults): (Vec<_>, Vec<_>) = self.each_batch(parents, machine.batch, expand)?.into_iter().unzip();
        if let Some(fault) = faults.into_iter().flatten().next() {
            return Ok(Round::Fault(fault));
        }
        let children: usize = parcels.iter().map(|parcel| parcel.records.len() / (words + 1)).sum();
        if self.shards.iter().any(|shard| shard.len() + children > MOST_KEYS) {
            return Err(Error::limit("this search needs more positions than it can number"));
        }
        self.expanded += parents.len();
        let found = self.absorb(&parcels);
        self.beyond.extend(&found);
        if self.expanded == self.rim.len() {
            self.rim = std::mem::take(&mut self.beyond);
            self.expanded = 0;
            self.radius += 1;
        }
        Ok(Round::Found(found))
    }

    fn absorb(&mut self, parcels: &[Parcel]) -> Vec<KeyId> {
        let words = self.words;
        let before: Vec<usize> = self.shards.iter().map(Shard::len).collect();
        let children: usize = parcels.iter().map(|parcel| parcel.records.len() / (words + 1)).sum();
        let share = if children < WORTH_SHARING { SHARDS } else { 8 };
        let fill = |(): &mut (), (task, shards): (usize, &mut [Shard])| {
            for parcel in parcels {
                parcel.deliver(task * share, shards, words);
            }
            Ok::<(), Infallible>(())
        };
        let Ok(_) = in_parallel(self.shards.chunks_mut(share).enumerate(), || (), fill);
        let mut found = Vec::new();
        for (number, (shard, before)) in self.shards.iter().zip(before).enumerate() {
            found.extend((before..shard.len()).map(|place| (number << PLACE_BITS | place) as KeyId));
        }
        self.len += found.len();
        found
    }

    /// Works on these positions and their keys a batch at a time, and gives the results in order.
    pub fn each_batch<S: Default + Send, T: Send, E: Send>(
        &self,
        ids: &[KeyId],
        batch: usize,
        work: impl Fn(&[KeyId], &[u64], &mut S) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let task = |(results, keys, state): &mut (Vec<(usize, T)>, Vec<u64>, S), (number, ids): (usize, &[KeyId])| {
            keys.clear();
            for &id in ids {
                keys.extend(self.key(id).iter().copied());
            }
            results.push((number, work(ids, keys, state)?));
            Ok(())
        };
        let threads = in_parallel(ids.chunks(batch).enumerate(), Default::default, task)?;
        let mut results: Vec<(usize, T)> = threads.into_iter().flat_map(|(results, ..)| results).collect();
        results.sort_unstable_by_key(|&(number, _)| number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// The first of these positions that is a goal.
    pub fn first_goal(&self, ids: &[KeyId], walker: &Walker) -> Option<KeyId> {
        let Ok(goals) = self.each_batch(ids, LANES, |ids, keys, registers: &mut Registers| {
            Ok::<_, Infallible>(walker.first_goal(keys, registers).map(|lane| ids[lane]))
        });
        goals.into_iter().flatten().next()
    }

    /// The first of these positions that the other ball holds too, by its number in each.
    pub fn first_shared(&self, ids: &[KeyId], other: &Self) -> Option<[KeyId; 2]> {
        let Ok(shared) = self.each_batch(ids, WORTH_SHARING, |ids, keys, (): &mut ()| {
            let mut ahead = keys.chunks_exact(self.words).skip(16).map(hash);
            Ok::<_, Infallible>(ids.iter().zip(keys.chunks_exact(self.words)).find_map(|(&id, key)| {
                if let Some((shard, hash)) = ahead.next() {
                    other.shards[shard].prefetch(hash);
                }
                Some([id, other.find(key)?])
            }))
        });
        shared.into_iter().flatten().next()
    }

    fn find(&self, key: &[u64]) -> Option<KeyId> {
        let (shard, hash) = hash(key);
        self.shards[shard].find(key, hash).ok().map(|place| (shard << PLACE_BITS | place) as KeyId)
    }

    fn locate(&self, id: KeyId) -> (&Shard, usize) {
        (&self.shards[id as usize >> PLACE_BITS], id as usize % (1 << PLACE_BITS))
    }

    fn key(&self, id: KeyId) -> &[u64] {
        let (shard, place) = self.locate(id);
        shard.key(place, self.words)
    }

    /// The keys from a position to the centre, both included.
    pub fn inwards(&self, id: KeyId) -> Vec<&[u64]> {
        let parent = |&id: &KeyId| {
            let (shard, place) = self.locate(id);
            Some(shard.parents[place]).filter(|&parent| parent != NOWHERE)
        };
        std::iter::successors(Some(id), parent).map(|id| self.key(id)).collect()
    }

    /// The keys from the centre to a position, back to back.
    pub fn outwards(&self, id: KeyId) -> Vec<u64> {
        self.inwards(id).into_iter().rev().flatten().copied().collect()
    }
}
