//! What is known of each component. A key describes its component whole, so every game and thread can share it.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::relabel::mix;
use super::splitter::{ComponentId, too_many_components};
use crate::backend::prefetch;
use crate::budget::Budget;
use crate::cgt::Form;
use crate::error::Result;
use crate::lock::locked;

const SHELVES: usize = 64;
/// Each block of records is twice as long as the last, so that none has to move.
const FIRST_BLOCK: usize = 256;
const BLOCKS: usize = 25;
/// About what a component takes beside its key.
const OVERHEAD: u64 = 64;

/// The first byte of a key, which keeps apart the ways of writing one.
#[repr(u8)]
pub(super) enum KeyKind {
    /// Where it lies on one board, whose number follows.
    Location,
    Matrix,
    Lists,
    Patterns,
    /// The codes that some patterns are played on.
    Codes,
}

pub(crate) struct Archive {
    shelves: [Mutex<Shelf>; SHELVES],
    blocks: [OnceLock<Box<[Record]>>; BLOCKS],
    count: AtomicU64,
    key_bytes: AtomicU64,
}

#[derive(Default)]
#[repr(align(128))]
struct Shelf {
    entries: HashTable<Entry>,
    keys: Vec<u8>,
}

struct Entry {
    hash: u32,
    id: ComponentId,
    key: std::ops::Range<u32>,
}

/// Each field is true by itself whenever it is read, so no order among them is needed.
#[derive(Default)]
pub(super) struct Record {
    /// One more than the nimber, and likewise for the form's number, or 0 if it is not known.
    nimber: AtomicU32,
    form: AtomicU32,
    /// In the low byte, a bit for each small nimber that it is known not to have. Above, how many threads are in it.
    marks: AtomicU32,
    weight: AtomicU32,
}

impl Default for Archive {
    fn default() -> Self {
        let (blocks, count, key_bytes) = Default::default();
        Self { shelves: std::array::from_fn(|_| Mutex::default()), blocks, count, key_bytes }
    }
}

impl Archive {
    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        self.count.load(Relaxed) * OVERHEAD + self.key_bytes.load(Relaxed)
    }

    /// Any id has one, so a splitter that numbers its own components needs no keys.
    #[inline]
    pub(super) fn record(&self, id: ComponentId) -> &Record {
        let place = id.index() + FIRST_BLOCK;
        let length = 1 << place.ilog2();
        let block = &self.blocks[(place.ilog2() - FIRST_BLOCK.ilog2()) as usize];
        &block.get_or_init(|| (0..length).map(|_| Record::default()).collect())[place - length]
    }

    #[inline]
    pub(super) fn prefetch(&self, id: ComponentId) {
        prefetch(std::slice::from_ref(self.record(id)), 0);
    }

    /// An id that no key has.
    pub(super) fn fresh(&self, budget: &Budget) -> Result<ComponentId> {
        let number = self.count.fetch_add(1, Relaxed);
        if number.is_power_of_two() {
            budget.reserve(self.bytes())?;
        }
        u32::try_from(number).ok().filter(|&number| number < u32::MAX).map(ComponentId).ok_or_else(too_many_components)
    }

    /// The id of the component with this key, and whether it is new. The weight is a guess at how hard it is.
    pub(super) fn enter(&self, key: &[u8], weight: u32, budget: &Budget) -> Result<(ComponentId, bool)> {
        let whole = mix(FxBuildHasher.hash_one(key));
        let hash = (whole >> 32) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let Shelf { entries, keys } = &mut *locked(&self.shelves[whole as usize % SHELVES]);
        let is_it =
            |entry: &Entry| entry.hash == hash && keys[entry.key.start as usize..entry.key.end as usize] == *key;
        if let Some(known) = entries.find(spread(hash), is_it) {
            return Ok((known.id, false));
        }
        let end = u32::try_from(keys.len() + key.len()).map_err(|_| too_many_components())?;
        let id = self.fresh(budget)?;
        self.record(id).weight.store(weight, Relaxed);
        self.key_bytes.fetch_add(key.len() as u64, Relaxed);
        entries.insert_unique(spread(hash), Entry { hash, id, key: keys.len() as u32..end }, |it| spread(it.hash));
        keys.extend_from_slice(key);
        Ok((id, true))
    }
}

impl Record {
    const VISITOR: u32 = 1 << u8::BITS;

    pub fn nimber(&self) -> Option<u32> {
        self.nimber.load(Relaxed).checked_sub(1)
    }

    pub fn set_nimber(&self, nimber: u32) -> u32 {
        self.nimber.store(nimber + 1, Relaxed);
        nimber
    }

    pub fn form(&self) -> Option<Form> {
        self.form.load(Relaxed).checked_sub(1).map(Form::of_handle)
    }

    pub fn set_form(&self, form: Form) {
        self.form.store(form.handle() + 1, Relaxed);
    }

    /// A bit for each small nimber that some option is known to have.
    pub fn excluded(&self) -> u8 {
        self.marks.load(Relaxed) as u8
    }

    pub fn exclude(&self, nimbers: u8) {
        if nimbers & !self.excluded() != 0 {
            self.marks.fetch_or(nimbers.into(), Relaxed);
        }
    }

    pub fn weight(&self) -> u32 {
        self.weight.load(Relaxed)
    }

    /// Whether some thread is searching it.
    pub fn is_visited(&self) -> bool {
        self.marks.load(Relaxed) >= Self::VISITOR
    }

    pub fn visiting<T>(&self, work: impl FnOnce() -> T) -> T {
        self.marks.fetch_add(Self::VISITOR, Relaxed);
        let result = work();
        self.marks.fetch_sub(Self::VISITOR, Relaxed);
        result
    }
}
