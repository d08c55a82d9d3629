//! Runs: distinct keys in order, in memory or on disk, and how several are merged into one.

use std::borrow::Cow;

use crate::backend::compare_keys;
use crate::error::Result;
use crate::tables::format::{Blocks, damaged, decode_keys, encode_keys};
use crate::tables::job::{Job, map};
use crate::tables::keys::{IN_FLIGHT, count_before, last_up_to, locate, sort};

/// A merge sorts about this many keys at a time, which fit in cache.
const STRETCH: usize = 1 << 18;

pub(in crate::tables) struct Run {
    words: usize,
    /// The keys in each block but the last.
    pub block_len: usize,
    len: u64,
    /// The keys that no block holds. In a finished run that is all of them or none.
    held: Vec<u64>,
    /// For a run in memory, the first key of each block.
    held_firsts: Vec<u64>,
    pub blocks: Option<Blocks>,
}

impl Run {
    /// A run to be filled, in memory if there are no `blocks` to write to.
    pub fn new(words: usize, block_len: usize, blocks: Option<Blocks>) -> Self {
        Self { words, block_len, len: 0, held: Vec::new(), held_firsts: Vec::new(), blocks }
    }

    pub fn saved(words: usize, page: usize, len: u64, blocks: Blocks) -> Result<Self> {
        if !blocks.is_paged(len, page) || blocks.firsts.len() != blocks.len() * words {
            return Err(damaged(blocks.path(), "its blocks are not those of its layer"));
        }
        Ok(Self { len, ..Self::new(words, page, Some(blocks)) })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn firsts(&self) -> &[u64] {
        self.blocks.as_ref().map_or(&self.held_firsts, |blocks| &blocks.firsts)
    }

    pub fn block_count(&self) -> usize {
        self.firsts().len() / self.words
    }

    pub fn block(&self, block: usize) -> Result<Cow<'_, [u64]>> {
        let Some(blocks) = &self.blocks else {
            let rest = &self.held[block * self.block_len * self.words..];
            return Ok(rest[..rest.len().min(self.block_len * self.words)].into());
        };
        let keys = decode_keys(blocks.read(block)?, blocks.count(block), self.words, !blocks.is_scratch());
        keys.map(Cow::Owned).ok_or_else(|| damaged(blocks.path(), &format!("block {block} holds no keys")))
    }

    /// Adds keys that come after all the others. With `is_last`, the run is finished.
    pub fn extend(&mut self, keys: &[u64], is_last: bool) -> Result<()> {
        let Self { words, block_len, held, .. } = self;
        let stride = *block_len * *words;
        self.len += (keys.len() / *words) as u64;
        let Some(blocks) = &mut self.blocks else {
            held.extend_from_slice(keys);
            if is_last {
                self.held_firsts = held.chunks(stride).flat_map(|block| &block[..*words]).copied().collect();
            }
            return Ok(());
        };
        let (filling, keys) = keys.split_at(keys.len().min(stride - held.len()));
        held.extend_from_slice(filling);
        let mut full: Vec<&[u64]> = [&held[..]].into_iter().chain(keys.chunks(stride)).collect();
        let rest = full.pop_if(|last| last.is_empty() || last.len() < stride && !is_last).unwrap_or_default().to_vec();
        let is_compressed = !blocks.is_scratch();
        let encode = |block: usize| Ok(encode_keys(full[block], *words, is_compressed));
        // Compressing is worth sharing. The rest is done by threads that have their own runs to write.
        let encoded = if is_compressed { map(full.len(), &encode)? } else { Vec::new() };
        for (block, keys) in full.iter().enumerate() {
            let bytes = encoded.get(block).map_or_else(|| encode(block).map(Cow::Owned), |bytes| Ok(bytes.into()))?;
            blocks.append(&bytes, keys.len() / *words)?;
            blocks.firsts.extend_from_slice(&keys[..*words]);
        }
        *held = rest;
        Ok(())
    }

    /// Appends the keys from `low` up to, but not including, `high`.
    fn copy_range(&self, low: Option<&[u64]>, high: Option<&[u64]>, out: &mut Vec<u64>) -> Result<()> {
        let first = low.map_or(0, |low| last_up_to(self.firsts(), low));
        let end = high.map_or(self.block_count(), |high| count_before(self.firsts(), high));
        for block in first..end {
            let keys = self.block(block)?;
            let place = |bound: &[u64]| count_before(&keys, bound) * self.words;
            out.extend_from_slice(&keys[low.map_or(0, place)..high.map_or(keys.len(), place)]);
        }
        Ok(())
    }

    /// Takes its keys out of others, which are in order. It reads only the blocks that might hold some.
    fn remove_from(&self, job: &Job, others: &mut Vec<u64>) -> Result<()> {
        let words = self.words;
        let (mut read, mut kept) = (0, 0);
        while read < others.len() {
            let block = last_up_to(self.firsts(), &others[read..][..words]);
            let next = self.firsts().get((block + 1) * words..(block + 2) * words);
            let end = next.map_or(others.len(), |next| read + count_before(&others[read..], next) * words);
            let keys = self.block(block)?;
            while read < end {
                let batch = read..end.min(read + IN_FLIGHT * words);
                let places = locate(job.machine.kernels, &keys, words, &others[batch.clone()], words);
                for (at, place) in batch.clone().step_by(words).zip(places) {
                    let is_new = (0..words).any(|word| keys[place as usize * words + word] != others[at + word]);
                    (0..words).for_each(|word| others[kept + word] = others[at + word]);
                    kept += words * usize::from(is_new);
                }
                read = batch.end;
            }
        }
        others.truncate(kept);
        Ok(())
    }

    /// Fills an empty run with the keys of some `runs` that are in none of those that are `known`.
    pub fn merging(mut self, job: &Job, runs: &[Self], known: &[Self]) -> Result<Self> {
        let words = self.words;
        let wave = 4 * job.threads;
        let stretch = (job.share(20) / (wave * 16 * words)).clamp(1, STRETCH);
        let cuts = cuts(runs, words, stretch);
        let cut = |place: usize| cuts.get(place).copied();
        for first in (0..=cuts.len()).step_by(wave) {
            let parts = map(wave.min(cuts.len() + 1 - first), &|part| {
                job.budget.check()?;
                let mut keys = Vec::new();
                let (low, high) = ((first + part).checked_sub(1).and_then(cut), cut(first + part));
                runs.iter().try_for_each(|run| run.copy_range(low, high, &mut keys))?;
                sort(&mut keys, words, true);
                known.iter().filter(|run| run.len > 0).try_for_each(|run| run.remove_from(job, &mut keys))?;
                Ok(keys)
            })?;
            self.extend(&parts.concat(), first + wave > cuts.len())?;
        }
        Ok(self)
    }
}

/// Keys that cut the runs into stretches of about so many keys in all.
fn cuts(runs: &[Run], words: usize, stretch: usize) -> Vec<&[u64]> {
    if runs.iter().map(Run::len).sum::<u64>() <= stretch as u64 {
        return Vec::new();
    }
    let mut firsts: Vec<(&[u64], usize)> = Vec::new();
    for run in runs {
        firsts.extend(run.firsts().chunks_exact(words).map(|first| (first, run.block_len.min(run.len as usize))));
    }
    firsts.sort_unstable_by(|a, b| compare_keys(a.0, b.0));
    let mut cuts = Vec::new();
    let mut since = 0;
    for (first, len) in firsts {
        if since >= stretch {
            cuts.push(first);
            since = 0;
        }
        since += len;
    }
    cuts
}
