//! What listing costs. The constants are fitted to the tables of `docs/performance.md`, for one thread.

use crate::backend::Machine;
use crate::space::Scheme;

/// Seconds for one gate on one batch.
const GATE: f64 = 1.5e-9;
/// Seconds for the evaluator to expand a position.
const EVALUATION: f64 = 50e-6;
/// Seconds to store and label a position, and to follow a move between layers or within one.
const POSITION: f64 = 90e-9;
const MOVE: f64 = 40e-9;
const MOVE_WITHIN: f64 = 80e-9;
/// Seconds to compare one bit of a child with that of one image.
const IMAGE_BIT: f64 = 0.04e-9;
/// Seconds for a flock to make, sort and weigh one word of a child.
const SAMPLED_MOVE: f64 = 70e-9;
/// How many times as long a listing takes on disk.
pub(super) const ON_DISK: f64 = 1.5;
/// Bytes for each word of a key: in a saved layer, with its label, and in the runs that the widest is merged from.
const SAVED_WORD: f64 = 1.5;
const SCRATCH_WORD: f64 = 10.0;

fn expansion(machine: &Machine) -> f64 {
    machine.gates().map_or(EVALUATION, |gates| gates as f64 * GATE / machine.batch as f64)
}

/// A rough figure for a game of which nothing has been sampled, on the threads of the current pool.
pub(crate) fn seconds_a_position(machine: &Machine) -> f64 {
    (2.0 * expansion(machine) + POSITION + 5.0 * MOVE) / rayon::current_num_threads() as f64
}

/// The positions that would be stored.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub stored: f64,
    pub widest: f64,
    /// Whether every move leaves its layer.
    pub is_layered: bool,
}

impl Shape {
    pub fn seconds(self, scheme: &Scheme, branching: f64) -> f64 {
        let images = ((scheme.symmetry.order() - 1) * scheme.machine.layout.bits) as f64 * IMAGE_BIT;
        let each_move = images + if self.is_layered { MOVE } else { MOVE_WITHIN };
        let each = 2.0 * expansion(&scheme.machine) + POSITION + branching * each_move;
        self.stored * each / rayon::current_num_threads() as f64
    }

    /// A sealed key leaves out the bits that its place in the layer implies.
    fn sealed(self, machine: &Machine) -> f64 {
        let layout = &machine.layout;
        let head = (layout.bits.min(64) as f64 - (self.widest / 8.0).log2()).max(8.0) / 8.0;
        self.stored * (head + 0.5 + 8.0 * (layout.words - 1) as f64)
    }

    /// As saved tables.
    pub fn disk(self, machine: &Machine) -> f64 {
        (self.stored * SAVED_WORD + self.widest * SCRATCH_WORD) * machine.layout.words as f64
    }

    pub fn memory(self, machine: &Machine) -> f64 {
        let retrograde = if self.is_layered { 0.0 } else { 16.0 };
        self.sealed(machine) + self.stored + self.widest * (24.0 * machine.layout.words as f64 + retrograde)
    }

    pub fn least_memory(self, machine: &Machine) -> f64 {
        self.sealed(machine).max(self.widest * 8.0 * machine.layout.words as f64)
    }
}

/// What the flocks have done.
#[derive(Default)]
pub(super) struct Work {
    steps: usize,
    parents: usize,
    moves: usize,
    /// The positions that the parents stood for, and their moves.
    all_parents: f64,
    all_moves: f64,
}

impl Work {
    pub fn add(&mut self, parents: usize, moves: usize, stood_for: f64) {
        self.steps += 1;
        self.parents += parents;
        self.moves += moves;
        self.all_parents += stood_for;
        self.all_moves += stood_for * moves as f64 / parents as f64;
    }

    pub fn branching(&self) -> f64 {
        self.all_moves / self.all_parents.max(1.0)
    }

    pub fn seconds(&self, machine: &Machine) -> f64 {
        let lanes = if machine.rules().is_some() { self.parents.max(self.steps * machine.batch) } else { self.parents };
        lanes as f64 * expansion(machine) + (self.moves * machine.layout.words) as f64 * SAMPLED_MOVE
    }
}
