//! The ground rules of a game with `split`, whose moves lead to sums.

use super::position::SlotId;
use super::term::{Term, Terms};

pub(crate) struct SplitRules {
    pub terms: Terms,
    /// For each mover.
    pub sides: Vec<SplitSide>,
}

pub(crate) struct SplitSide {
    pub moves: Vec<SplitMove>,
    /// As in a [`Side`](super::Side).
    pub fault: Term,
    /// Holds where an invariant breaks, or fails.
    pub breach: Term,
}

pub(crate) struct SplitMove {
    pub guard: Term,
    /// The effects that make each summand of the position before the move.
    pub summands: Vec<Vec<(SlotId, Term)>>,
}
