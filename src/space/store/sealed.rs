//! A finished set of keys, in which each has an index.

use std::ops::Range;

use super::growing::Shard;
use super::packed::Stretch;
use super::{Growing, Packed, Scramble, Workshop, leading, zeroed};
use crate::backend::{Kernels, prefetch, prefetch_all};
use crate::error::{Error, Result};
use crate::space::parallel::in_parallel;

/// Buckets hold between half this and this many keys, on average.
const BUCKET_LOAD: usize = 8;
/// How many tags are compared at once.
const TAGS_AT_ONCE: usize = 16;
/// Indices leave a bit spare for the solvers.
const MAX_LEN: usize = 1 << 31;

/// Keys sorted by the first bits of their heads, which name a bucket. Of each head only the next byte, its tag,
/// and the rest are stored. The tag nearly always tells a key from the others of its bucket.
pub(crate) struct Sealed {
    scramble: Scramble,
    bucket_bits: u32,
    rest_bits: u32,
    /// The index at which each bucket starts, and then the length.
    starts: Vec<u32>,
    tags: Vec<u8>,
    rests: Packed,
    /// The words after the first, of each key.
    tails: Vec<u64>,
    #[cfg(test)]
    pub shards: usize,
}

/// The part of a sealed set that one shard fills.
struct Part<'a> {
    shard: Shard,
    first: usize,
    starts: &'a mut [u32],
    tags: &'a mut [u8],
    rests: Stretch<'a>,
    tails: &'a mut [u64],
}

impl Sealed {
    /// Empties `set`.
    pub fn new(set: &Growing) -> Result<Self> {
        let Workshop { scramble, kernels, budget, .. } = &*set.workshop;
        let shards = set.take_shards();
        let scramble = *scramble;
        let len: usize = shards.iter().map(|shard| shard.len).sum();
        if len >= MAX_LEN {
            return Err(Error::limit(format!("one layer of the game has more than {MAX_LEN} positions"))
                .advise("with --tables, outcomes and counts go to disk, where a layer may be of any size"));
        }
        let bucket_bits = len.div_ceil(BUCKET_LOAD).next_power_of_two().ilog2().max(set.shard_bits);
        let rest_bits = scramble.bits.saturating_sub(bucket_bits + 8);
        let mut starts = zeroed((1 << bucket_bits) + 1, budget)?;
        let mut tags = zeroed(len + TAGS_AT_ONCE, budget)?;
        let mut rests = Packed::new(len, (1 << rest_bits) - 1, budget)?;
        let mut tails = zeroed(len * (scramble.words - 1), budget)?;
        starts[1 << bucket_bits] = len as u32;
        let stretches = rests.stretches(shards.iter().map(|shard| shard.len));
        let mut first = 0;
        let mut tags_left = &mut tags[..];
        let mut tails_left = &mut tails[..];
        let buckets = starts.chunks_exact_mut(1 << (bucket_bits - set.shard_bits));
        let parts = shards.into_iter().zip(stretches).zip(buckets).map(|((shard, rests), starts)| {
            let tags = tags_left.split_off_mut(..shard.len).expect("the shards add up to the length");
            let tails = tails_left.split_off_mut(..shard.len * (scramble.words - 1)).expect("as do their tails");
            first += shard.len;
            Part { first: first - shard.len, shard, starts, tags, rests, tails }
        });
        in_parallel(parts, Default::default, |buffers, part| {
            kernels.run_on(
                scramble.words,
                #[inline(always)]
                |words| set.workshop.give_back(part.fill(words, bucket_bits, rest_bits, buffers)),
            );
            budget.check()
        })?;
        Ok(Self {
            scramble,
            bucket_bits,
            rest_bits,
            starts,
            tags,
            rests,
            tails,
            #[cfg(test)]
            shards: 1 << set.shard_bits,
        })
    }

    pub fn len(&self) -> usize {
        self.tags.len() - TAGS_AT_ONCE
    }

    /// Replaces `keys` by those with these indices.
    pub fn read(&self, indices: Range<usize>, kernels: Kernels, keys: &mut Vec<u64>) {
        keys.clear();
        keys.resize(indices.len() * self.scramble.words, 0);
        let mut bucket = self.starts.partition_point(|&start| start as usize <= indices.start) as u64 - 1;
        kernels.run_on(
            self.scramble.words,
            #[inline(always)]
            |words| {
                // Marking where buckets start, and then adding up the marks, needs no branch on their lengths.
                for &start in self.starts[bucket as usize + 1..].iter().take_while(|&&i| (i as usize) < indices.end) {
                    keys[(start as usize - indices.start) * words] += 1;
                }
                for (index, key) in indices.zip(keys.chunks_exact_mut(words)) {
                    bucket += key[0];
                    let head = (bucket << 8 | u64::from(self.tags[index])) << self.rest_bits | self.rests.get(index);
                    key[1..].copy_from_slice(&self.tails[index * (words - 1)..][..words - 1]);
                    key[0] = self.scramble.first_word(head << (56 - self.bucket_bits - self.rest_bits), &key[1..]);
                }
            },
        );
    }

    #[inline(always)]
    pub fn index(&self) -> Index<'_> {
        Index { bucket_bits: self.bucket_bits, starts: &self.starts, tags: &self.tags, set: self }
    }

    /// Fetches what searches will read for the heads that start with these bits, and returns their indices.
    pub fn warm(&self, first_bits: usize, bits: u32, present: bool) -> Range<usize> {
        let Some(shift) = self.bucket_bits.checked_sub(bits) else { return 0..0 };
        let starts = &self.starts[first_bits << shift..=(first_bits + 1) << shift];
        let indices = starts[0] as usize..starts[starts.len() - 1] as usize;
        prefetch_all(starts);
        prefetch_all(&self.tags[indices.clone()]);
        if !present {
            self.rests.prefetch_all(indices.clone());
        }
        indices
    }

    pub fn find(&self, key: &[u64]) -> Option<u32> {
        let head = self.scramble.head(key);
        self.compare(self.index().bucket(head), head, &key[1..])
    }

    /// Compares a key in full with those of its bucket that have its tag.
    fn compare(&self, [start, end]: [u32; 2], head: u64, tail: &[u64]) -> Option<u32> {
        let tag = cut(head, self.bucket_bits, 0).0;
        (start..end).find(|&index| self.tags[index as usize] == tag && self.has_at(index as usize, head, tail))
    }

    /// Whether a key whose bucket and tag are right has this index.
    #[inline(always)]
    fn has_at(&self, index: usize, head: u64, tail: &[u64]) -> bool {
        self.rests.get(index) == cut(head, self.bucket_bits, self.rest_bits).1
            && self.tails[index * tail.len()..].iter().zip(tail).all(|(a, b)| a == b)
    }
}

/// What most searches need of a sealed set.
#[derive(Clone, Copy)]
pub(crate) struct Index<'a> {
    bucket_bits: u32,
    starts: &'a [u32],
    tags: &'a [u8],
    set: &'a Sealed,
}

impl Index<'_> {
    /// The first step of a search: the indices among which a key would be. A batch takes each step together, so that
    /// its cache misses overlap.
    #[inline(always)]
    pub fn bucket(self, head: u64) -> [u32; 2] {
        let bucket = *self.starts[leading(head, self.bucket_bits)..].first_chunk().expect("a bucket has an end");
        prefetch(self.tags, bucket[0] as usize);
        bucket
    }

    /// The second step. A key that is known to be `present` is not compared in full when only one tag matches.
    #[inline(always)]
    pub fn search(self, [start, end]: [u32; 2], head: u64, tail: &[u64], present: bool) -> Option<u32> {
        let tags = self.tags[start as usize..].first_chunk().expect("spare tags follow");
        let len = end - start;
        if len as usize <= TAGS_AT_ONCE {
            let matches = matching(tags, cut(head, self.bucket_bits, 0).0) & ((1 << len) - 1);
            let first = start + matches.trailing_zeros();
            if matches == 0 {
                return None;
            } else if matches.is_power_of_two() {
                return if present {
                    Some(first)
                } else {
                    Some(first).filter(|&first| self.set.has_at(first as usize, head, tail))
                };
            }
        }
        self.set.compare([start, end], head, tail)
    }
}

impl Part<'_> {
    /// A counting sort by bucket. Returns the shard's array, to be used again.
    #[inline(always)]
    fn fill(
        mut self,
        words: usize,
        bucket_bits: u32,
        rest_bits: u32,
        (keys, heads): &mut (Vec<u64>, Vec<u64>),
    ) -> Vec<u64> {
        self.shard.list(words, keys);
        let last_bucket = self.starts.len() - 1;
        let bucket = |head: u64| leading(head, bucket_bits) & last_bucket;
        for key in keys.chunks_exact(words) {
            self.starts[bucket(key[0])] += 1;
        }
        let mut end = self.first as u32;
        for start in &mut *self.starts {
            end += *start;
            *start = end;
        }
        heads.resize(self.tags.len(), 0);
        for key in keys.chunks_exact(words) {
            let start = &mut self.starts[bucket(key[0])];
            *start -= 1;
            let index = *start as usize - self.first;
            heads[index] = key[0];
            self.tails[index * (words - 1)..][..words - 1].copy_from_slice(&key[1..]);
        }
        self.tags.iter_mut().zip(&*heads).for_each(|(tag, &head)| *tag = cut(head, bucket_bits, rest_bits).0);
        self.rests.extend(heads.iter().map(|&head| cut(head, bucket_bits, rest_bits).1));
        self.shard.cells
    }
}

/// A head's tag and rest.
#[inline(always)]
fn cut(head: u64, bucket_bits: u32, rest_bits: u32) -> (u8, u64) {
    ((head << bucket_bits >> 56) as u8, leading(head << (bucket_bits + 8), rest_bits) as u64)
}

/// A bit for each tag that is equal to this one.
#[inline(always)]
fn matching(tags: &[u8; TAGS_AT_ONCE], tag: u8) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and the load reads just the sixteen bytes of `tags`.
    unsafe {
        use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_loadu_si128, _mm_movemask_epi8, _mm_set1_epi8};
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(tags.as_ptr().cast()), _mm_set1_epi8(tag as i8))) as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    matching_plainly(tags, tag)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
fn matching_plainly(tags: &[u8; TAGS_AT_ONCE], tag: u8) -> u32 {
    tags.iter().enumerate().map(|(i, &other)| u32::from(other == tag) << i).sum()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::backend::Tuning;
    use crate::budget::Budget;
    use crate::space::store::Outbox;

    #[test]
    fn both_ways_of_matching_tags_agree() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let tags = std::array::from_fn(|_| random.u8(126..130));
            assert_eq!(matching(&tags, 128), matching_plainly(&tags, 128));
        }
    }

    #[test]
    fn a_sealed_set_holds_just_what_was_posted() {
        let mut random = fastrand::Rng::with_seed(3);
        let budget = Budget::default();
        for (words, bits, count) in [(1, 1, 3), (1, 9, 300), (1, 15, 20_000), (1, 64, 9000), (2, 64, 50), (3, 64, 9000)]
        {
            let scramble = Scramble { words, bits };
            let mut any_key = || (0..words).map(|_| random.u64(..) >> (64 - bits)).collect::<Vec<u64>>();
            let mut keys: Vec<Vec<u64>> = (0..count).map(|_| any_key()).collect();
            // Keys whose head is zero, which the growing set keeps apart.
            keys.extend(
                (0..3).map(|i| [vec![scramble.first_word(0, &vec![i; words - 1])], vec![i; words - 1]].concat()),
            );
            let set = Growing::new(&Workshop::new(scramble, Kernels::Vector, Tuning::FAST, &budget), 0);
            let mut outbox = Outbox::new(&set, true);
            keys.iter().chain(&keys).for_each(|key| outbox.post(key).unwrap());
            let distinct: BTreeSet<Vec<u64>> = keys.into_iter().collect();
            assert_eq!(Outbox::finish(vec![outbox]).unwrap().concat().len(), words * distinct.len());
            let sealed = Sealed::new(&set.split().unwrap().unwrap_or(set)).unwrap();
            let mut read = Vec::new();
            sealed.read(0..sealed.len(), Kernels::Vector, &mut read);
            assert_eq!(read.chunks(words).map(<[u64]>::to_vec).collect::<BTreeSet<_>>(), distinct);
            for (index, key) in (0..).zip(read.chunks(words)) {
                let head = scramble.head(key);
                let other = any_key();
                assert_eq!(sealed.index().search(sealed.index().bucket(head), head, &key[1..], true), Some(index));
                assert_eq!(sealed.find(key), Some(index));
                assert_eq!(sealed.find(&other).is_some(), distinct.contains(&other));
            }
        }
    }
}
