//! Blocks that have been read, for as long as there is room.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lock::locked;

/// A full cache is emptied once it has missed so many times for each item. Until then it takes no more, which is the
/// best that can be done for a sweep that goes round and round.
const PATIENCE: usize = 8;

pub(super) struct Cache<T> {
    room: usize,
    kept: Mutex<Kept<T>>,
}

struct Kept<T> {
    items: FxHashMap<[usize; 2], Arc<T>>,
    bytes: usize,
    misses: usize,
}

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self { items: FxHashMap::default(), bytes: 0, misses: 0 }
    }
}

impl<T> Cache<T> {
    pub fn new(room: usize) -> Self {
        Self { room, kept: Mutex::new(Kept::default()) }
    }

    pub fn clear(&self) {
        *locked(&self.kept) = Kept::default();
    }

    /// `read` gives the item, and its size in bytes.
    pub fn get(&self, id: [usize; 2], read: &dyn Fn() -> Result<(T, usize)>) -> Result<Arc<T>> {
        if let Some(item) = locked(&self.kept).items.get(&id) {
            return Ok(Arc::clone(item));
        }
        let (item, bytes) = read()?;
        let item = Arc::new(item);
        let kept = &mut *locked(&self.kept);
        if kept.bytes + bytes > self.room {
            kept.misses += 1;
            if kept.misses > PATIENCE * kept.items.len() {
                *kept = Kept::default();
            }
        } else if kept.items.insert(id, Arc::clone(&item)).is_none() {
            kept.bytes += bytes;
        }
        Ok(item)
    }
}
