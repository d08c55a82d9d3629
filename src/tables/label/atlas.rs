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

    /// Makes a batch whose children are these stored keys, which another process has sent, and gives them addresses.
    fn admit(&self, _machine: &Machine, _keys: &mut dyn Iterator<Item = u64>, _batch: &mut Batch) {
        unreachable!("only positions with keys are shared among processes")
    }
}

#[derive(Clone, Copy)]
pub(in crate::tables) struct Shape {
    /// About how many positions the step has, in all processes together.
    pub len: u64,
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
    /// That of a position that is counted; or the process that a position is [away](Self::AWAY) with. Any other is found
    /// by its key.
    pub offset: u32,
}

impl Address {
    /// With another process, in a step that has no labels yet; and in one that has.
    pub const AWAY_INSIDE: u32 = u32::MAX - 3;
    pub const AWAY: u32 = u32::MAX - 2;
    pub const INSIDE: u32 = u32::MAX - 1;
    pub const NOWHERE: u32 = u32::MAX;

    #[inline(always)]
    pub fn is_here(self) -> bool {
        self.page < Self::AWAY_INSIDE
    }

    /// The process that has it, if that is another.
    #[inline(always)]
    pub fn process(self) -> Option<usize> {
        (Self::AWAY_INSIDE..=Self::AWAY).contains(&self.page).then_some(self.offset as usize)
    }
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
