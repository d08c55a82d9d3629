//! What labelling needs to know of a table: its positions as pages, and where each move leads.

use crate::backend::{Expansion, Machine};
use crate::error::Result;
use crate::tables::format::Labels;

/// The pages of one step, and after them those that its moves lead to.
pub(in crate::tables) trait Atlas: Sync {
    fn shape(&self) -> Shape;

    fn len(&self, page: usize) -> usize;

    /// In order. Positions that are counted have none.
    fn keys(&self, page: usize) -> Result<Vec<u64>>;

    fn labels(&self, page: usize) -> Result<Labels>;

    /// Expands the positions at the batch's offsets in a page that has these keys, and fills in the rest of the batch.
    fn expand(&self, machine: &Machine, page: usize, keys: &[u64], wanted: Wanted, batch: &mut Batch) -> Result<()>;
}

#[derive(Clone, Copy)]
pub(in crate::tables) struct Shape {
    pub own_pages: usize,
    pub pages: usize,
    /// No page is longer.
    pub page_len: usize,
    /// The words of a stored key, or 0.
    pub key_words: usize,
    /// How many positions a stored one stands for, unless a symmetry keeps it.
    pub order: u16,
}

/// Which children are to be given their addresses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tables) enum Wanted {
    All,
    /// The others are [`Address::INSIDE`].
    Outside,
    /// The others are [`Address::NOWHERE`].
    Inside,
}

#[derive(Clone, Copy)]
pub(in crate::tables) struct Address {
    pub page: u32,
    /// Only of a position that is counted. Any other is found by its key.
    pub offset: u32,
}

impl Address {
    pub const INSIDE: u32 = u32::MAX - 1;
    pub const NOWHERE: u32 = u32::MAX;
}

#[derive(Default)]
pub(in crate::tables) struct Batch {
    /// Those that stand for no position are dropped.
    pub offsets: Vec<u32>,
    pub keys: Vec<u64>,
    /// The size of each position's orbit.
    pub orbits: Vec<u16>,
    /// Children that have keys are as they are stored.
    pub expansion: Expansion,
    pub addresses: Vec<Address>,
    pub ranks: Vec<u64>,
}
