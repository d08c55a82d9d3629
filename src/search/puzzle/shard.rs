//! A part of a set of keys, each with the key that it was found from.

use crate::backend::prefetch;

/// The bits of a key's place in its shard.
pub(super) const PLACE_BITS: u32 = 24;
const PLACE_MASK: u32 = (1 << PLACE_BITS) - 1;
/// The most keys in a shard. The last place is left for [`NOWHERE`].
pub(super) const MOST_KEYS: usize = PLACE_MASK as usize - 1;

/// A key's shard, then its place there.
pub(super) type KeyId = u32;
pub(super) const NOWHERE: KeyId = KeyId::MAX;

/// A key's shard, and its hash within it.
#[inline]
pub(super) fn hash(key: &[u64]) -> (usize, u32) {
    let mix = |hash: u64, word: &u64| {
        let spread = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (spread ^ spread >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    };
    let hash = key.iter().fold(0, mix);
    ((hash >> (32 + PLACE_BITS)) as usize, (hash >> PLACE_BITS) as u32)
}

#[derive(Default)]
pub(super) struct Shard {
    keys: Vec<u64>,
    pub parents: Vec<KeyId>,
    /// Open addressing. An entry is 0, or the last bits of a hash and then one more than the key's place.
    entries: Vec<u32>,
}

impl Shard {
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    #[inline]
    pub fn key(&self, place: usize, words: usize) -> &[u64] {
        &self.keys[place * words..][..words]
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.entries.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.entries, self.home(hash));
    }

    /// Asks for the key that is likeliest to be the one with this hash.
    #[inline]
    pub fn prefetch_key(&self, hash: u32, words: usize) {
        let mut entries = self.entries.iter().skip(self.home(hash)).take(4).take_while(|&&entry| entry != 0);
        if let Some(entry) = entries.find(|&entry| entry & !PLACE_MASK == hash << PLACE_BITS) {
            prefetch(&self.keys, ((entry & PLACE_MASK) as usize - 1) * words);
        }
    }

    /// The key's place, or else the entry that is free for it.
    #[inline]
    pub fn find(&self, key: &[u64], hash: u32) -> Result<usize, usize> {
        let mut at = self.home(hash);
        while let Some(&entry) = self.entries.get(at).filter(|&&entry| entry != 0) {
            let place = (entry & PLACE_MASK) as usize - 1;
            if entry & !PLACE_MASK == hash << PLACE_BITS && self.key(place, key.len()).iter().eq(key) {
                return Ok(place);
            }
            at = (at + 1) & (self.entries.len() - 1);
        }
        Err(at)
    }

    /// Does nothing if the key is there. The shard must hold fewer than [`MOST_KEYS`].
    #[inline]
    pub fn insert(&mut self, key: &[u64], hash: u32, parent: KeyId) {
        if 4 * self.len() >= 3 * self.entries.len() {
            self.grow(key.len());
        }
        if let Err(free) = self.find(key, hash) {
            self.keys.extend(key.iter().copied());
            self.parents.push(parent);
            self.entries[free] = hash << PLACE_BITS | self.len() as u32;
        }
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let len = (2 * self.entries.len()).max(8);
        self.entries = vec![0; len];
        for (number, key) in (1..).zip(self.keys.chunks_exact(words)) {
            let hash = hash(key).1;
            let mut at = self.home(hash);
            while self.entries[at] != 0 {
                at = (at + 1) & (len - 1);
            }
            self.entries[at] = hash << PLACE_BITS | number;
        }
    }
}
