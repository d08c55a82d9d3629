//! Records that wait for the pages that they concern, so that each page is read once for many of them.

use super::Address;
use crate::backend::prefetch;
use crate::space::on_huge_pages;
use crate::tables::format::PAGE_BITS;
use crate::tables::keys::IN_FLIGHT;

/// The first word of a record has an offset in its page above so many bits of note.
pub(super) const NOTE_BITS: u32 = 64 - PAGE_BITS;
/// In words.
const LONG: usize = 1 << 18;

/// Is given a page, and its bundles.
type Reader<'a, E> = dyn FnMut(usize, &[&[u64]]) -> Result<(), E> + 'a;

/// The records of a page are kept in bundles of one size, so that what one page has used can serve any other.
pub(super) struct Mail {
    /// The words of a record.
    pub stride: usize,
    records: Vec<u64>,
    most_words: usize,
    /// For each bundle, the one before it of the same page.
    earlier: Vec<Option<u32>>,
    /// For each page: where its next record goes, and where its last bundle ends.
    cursors: Vec<[u32; 2]>,
    addressed: Vec<u32>,
}

impl Mail {
    /// Larger arrays cost more to fill than they save.
    pub const MOST_BYTES: usize = 384 << 20;

    pub fn new(pages: usize, stride: usize, bytes: usize) -> Self {
        let most_words = bytes.min(Self::MOST_BYTES) / 8;
        let (records, earlier, addressed) = Default::default();
        Self { stride, records, most_words, earlier, cursors: vec![[0; 2]; pages], addressed }
    }

    pub fn is_full(&self) -> bool {
        self.earlier.len() * self.bundle() >= self.most_words
    }

    fn bundle(&self) -> usize {
        IN_FLIGHT * self.stride
    }

    /// Posts a note for each child that has a page, with its key if the records have keys.
    #[inline(always)]
    pub fn post_all(&mut self, notes: impl Iterator<Item = (Address, u64)>, children: &[u64], key_words: usize) {
        let notes = notes.enumerate().filter(|(_, (address, _))| address.is_here());
        match key_words {
            0 => notes.for_each(|(_, (to, note))| self.post(to.page, u64::from(to.offset) << NOTE_BITS | note, &[])),
            1 => notes.for_each(|(nth, (to, note))| self.post(to.page, note, &[children[nth]])),
            _ => {
                notes.for_each(|(nth, (to, note))| self.post(to.page, note, &children[nth * key_words..][..key_words]));
            }
        }
    }

    /// `key` fills the rest of the record.
    #[inline(always)]
    pub fn post(&mut self, page: u32, note: u64, key: &[u64]) {
        let [mut at, end] = self.cursors[page as usize];
        if at == end {
            at = self.begin_bundle(page);
        }
        self.cursors[page as usize][0] = at + 1 + key.len() as u32;
        // Too many bundles fill side by side for the processor to see where each is going.
        prefetch(&self.records, at as usize + 8);
        self.records[at as usize] = note;
        match *key {
            [] => {}
            [word] => self.records[at as usize + 1] = word,
            _ => self.records[at as usize + 1..][..key.len()].copy_from_slice(key),
        }
    }

    #[inline(never)]
    fn begin_bundle(&mut self, page: u32) -> u32 {
        let bundle = self.bundle();
        let end = self.cursors[page as usize][1];
        if end == 0 {
            self.addressed.push(page);
        }
        let start = self.earlier.len() * bundle;
        self.earlier.push((end / bundle as u32).checked_sub(1));
        if self.records.len() < start + bundle {
            // Only the pages that are touched cost memory, so a long array goes straight to its full length.
            let is_long = start > LONG && start < self.most_words;
            let mut longer =
                on_huge_pages(if is_long { self.most_words + LONG } else { start + (start / 8).max(64 * bundle) });
            longer[..start].copy_from_slice(&self.records[..start]);
            self.records = longer;
        }
        self.cursors[page as usize][1] = (start + bundle) as u32;
        start as u32
    }

    /// Hands over the bundles of each page, and is then empty.
    pub fn deliver<E>(&mut self, read: &mut Reader<E>) -> Result<(), E> {
        let bundle = self.bundle();
        let mut bundles = Vec::new();
        for page in self.addressed.drain(..) {
            let [at, end] = std::mem::take(&mut self.cursors[page as usize]).map(|word| word as usize);
            let earlier = std::iter::successors(self.earlier[end / bundle - 1], |&later| self.earlier[later as usize]);
            bundles.clear();
            bundles.push(&self.records[end - bundle..at]);
            bundles.extend(earlier.map(|earlier| &self.records[earlier as usize * bundle..][..bundle]));
            bundles.reverse();
            read(page as usize, &bundles)?;
        }
        self.earlier.clear();
        Ok(())
    }
}
