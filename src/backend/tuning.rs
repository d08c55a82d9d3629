//! The sizes at which the engine changes its way of working. None of them changes an answer.

use super::LANES;

/// A [`Machine`](super::Machine) carries one to all that explores or solves with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// A game with no more positions is solved sooner than its symmetry and layers could be found.
    pub small_game: u64,
    /// The most positions that are expanded at once, up to `LANES`.
    pub batch: usize,
    /// How many batches a thread takes at a time.
    pub task_batches: usize,
    /// How many labels a thread takes at a time, where it only reads or writes them.
    pub task_labels: usize,
    /// A growing set with fewer keys is one shard.
    pub split_from: usize,
    /// A set that is split has at least two to this power of shards.
    pub fewest_shard_bits: u32,
    /// A shard is planned to have between this many keys and twice as many, and is split again at eight times.
    pub shard_keys: usize,
    /// Room is made in a shard for this many keys at a time.
    pub block: usize,
    /// An array of fewer words is not worth keeping to use again.
    pub reuse_from: usize,
    /// About how many stored positions one part of a join is searched among.
    pub part_positions: usize,
    /// A layer with fewer positions stores its moves sooner than the rules could be inverted.
    pub invert_from: usize,
    /// Under `all`, the last slots are tried in every combination, in batches, while they have no more than this many.
    pub tail_combinations: u64,
    /// `perft` counts together the sequences that reach one position, among this many positions at a time.
    pub perft_level: usize,
    /// A symmetry is tried on this many positions before it is proved.
    pub trial: usize,
    /// How many positions of a sector are expanded to see where its moves lead.
    pub sector_sample: usize,
    /// Sectors get rules of their own if they have so many positions for each term of the flat rules.
    pub positions_a_term: u64,
    /// The keys in a block of a new table.
    pub table_page: usize,
    /// The most bytes of memory that work on a table uses.
    pub table_memory: u64,
    /// The most sorted runs that are merged at once.
    pub merged_runs: usize,
}

impl Tuning {
    pub const FAST: Self = Self {
        small_game: 2000,
        batch: LANES,
        task_batches: 8,
        task_labels: 1 << 16,
        split_from: 1 << 13,
        fewest_shard_bits: 5,
        shard_keys: 1 << 14,
        block: 512,
        reuse_from: 1 << 12,
        part_positions: 1 << 15,
        invert_from: 10_000,
        tail_combinations: 1 << 15,
        perft_level: 1 << 20,
        trial: 48,
        sector_sample: 1024,
        positions_a_term: 4,
        table_page: 1 << 15,
        table_memory: u64::MAX,
        merged_runs: 128,
    };

    /// Takes a game of a hundred positions down the paths of one of a hundred million.
    #[cfg(test)]
    pub const TINY: Self = Self {
        small_game: 0,
        batch: 7,
        task_batches: 2,
        task_labels: 5,
        split_from: 8,
        fewest_shard_bits: 1,
        shard_keys: 4,
        block: 3,
        reuse_from: 2,
        part_positions: 4,
        invert_from: 8,
        tail_combinations: 8,
        perft_level: 4,
        trial: 0,
        sector_sample: 1,
        positions_a_term: 0,
        table_page: 8,
        table_memory: 4096,
        merged_runs: 3,
    };
}
