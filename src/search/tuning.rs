//! The sizes at which search changes its ways.

/// None of these changes an answer, and tests shrink them to reach every way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchTuning {
    /// In bytes.
    pub first_table: u64,
    pub largest_table: u64,
    /// In nodes: a tree that is usually smaller does without the table.
    pub small_tree: f32,
    /// A tree that is usually this large for each element of the group is filed under its least image.
    pub tree_an_image: f32,
    /// A tree that is usually this large is shared out among the threads.
    pub shared_tree: f32,
    /// How long one thread works before the others join it.
    pub nodes_alone: u64,
    pub nodes_a_poll: u64,
    /// Proving symmetry can take as long as this many nodes.
    pub nodes_before_symmetry: u64,
    /// For one question.
    pub most_nodes: u64,
    /// More moves than this are sorted into groups, each behind one test.
    pub most_flat_moves: usize,
}

impl Default for SearchTuning {
    fn default() -> Self {
        Self {
            first_table: 256 << 10,
            largest_table: u64::MAX,
            small_tree: 40.0,
            tree_an_image: 64.0,
            shared_tree: 1000.0,
            nodes_alone: 1 << 13,
            nodes_a_poll: 1 << 11,
            nodes_before_symmetry: 1 << 21,
            most_nodes: u64::MAX,
            most_flat_moves: 512,
        }
    }
}
