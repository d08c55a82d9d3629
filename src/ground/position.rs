//! Positions, unpacked: the form in which they cross between the rules and the solvers.

use crate::cgt::Dyadic;
use crate::error::Result;

/// A slot's place among all the slots of the state, in declared order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct SlotId(pub u32);

impl SlotId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value's place in its slot's domain.
pub(crate) type Code = u32;

/// Ordered as `for each position` lists them: by slot values in domain order, then by mover.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    /// In a game with `split`, those of one summand after another.
    pub slots: Vec<Code>,
    /// 0 for the first player and 1 for the second; always 0 where a position has no mover.
    pub mover: u8,
}

/// The codes of each summand, where a single position has so many.
pub(crate) fn summands(sum: &[Code], slots: usize) -> impl Iterator<Item = &[Code]> {
    (0..sum.len().checked_div(slots).unwrap_or(1)).map(move |place| &sum[place * slots..][..slots])
}

/// Who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Partizan,
    Impartial,
    Solo,
}

impl Play {
    /// The number of values that a position's mover can take.
    pub fn movers(self) -> u8 {
        if self == Self::Partizan { 2 } else { 1 }
    }
}

/// All that happens at one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Turn {
    /// The score for the mover, if an end rule holds. A position that is merely stuck has none.
    pub end: Option<Dyadic>,
    pub goal: bool,
    /// One for each legal move, duplicates kept; none if an end rule holds.
    pub options: Vec<Move>,
}

/// A legal move. The solvers need only where it leads; the rules add how it is called.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move<Call = ()> {
    pub call: Call,
    pub position: Position,
    /// Whether the same player moves next.
    pub again: bool,
}

/// The rules, applied to one position at a time: the reference for the ground machine, and its fallback.
pub(crate) trait Referee: Send + Sync {
    fn play(&self) -> Play;

    /// The size of each slot's domain.
    fn domain_sizes(&self) -> Vec<u32>;

    /// Does not look at the invariants. An error of kind `Input` is a fault of the rules at this position.
    fn turn(&self, position: &Position) -> Result<Turn>;

    fn meets_invariants(&self, position: &Position) -> Result<bool>;
}
