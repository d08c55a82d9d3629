//! Questions about every position, ground so that they can be answered in batches.

use super::term::{Bounds, Term, Terms};

/// One probe for each mover, over the game's slots and then one slot for each source.
#[derive(Clone, Debug)]
pub(crate) struct GroundQuery {
    pub terms: Terms,
    pub sources: Vec<Source>,
    pub sides: Vec<Probe>,
}

/// An expression about a position, ground for one mover, for [`tally`](crate::solve::tally).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    /// Which positions count.
    pub filter: Term,
    pub value: Term,
    pub fault: Term,
}

/// What fills a slot that a probe reads beside those of the game.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Answer(Answer),
    /// The number of legal moves.
    Options,
    /// The next of the terms that the query is [handed](OptionFold::handed) by the one that it is part of.
    Handed,
    Fold(Box<OptionFold>),
}

/// A solver's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// 0 won, 1 lost, 2 drawn.
    Outcome,
    /// 0 for `none`, otherwise one more than the distance.
    Distance,
    /// 0 or 1.
    Solvable,
    /// 0 for `none`, otherwise one more than the depth.
    Depth,
}

/// A fold of a query over the options of a position.
#[derive(Clone, Debug)]
pub(crate) struct OptionFold {
    pub combine: Combine,
    pub query: GroundQuery,
    /// Terms of the outer query that are worked out at the position, and are the same for all its options.
    pub handed: Vec<Term>,
    /// Code 1 stands for the least of these. Code 0 is for a fault, or for a result that is missing or out of bounds.
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combine {
    Sum,
    Least,
    Greatest,
}

impl Answer {
    /// The size of the domain to give its slot.
    pub fn domain_size(self) -> u32 {
        match self {
            Self::Outcome => 3,
            Self::Solvable => 2,
            Self::Distance | Self::Depth => 1 << 31,
        }
    }
}

impl GroundQuery {
    /// Whether it needs this result, at a position or at its options.
    pub fn reads(&self, answer: Answer) -> bool {
        self.sources.iter().any(|source| match source {
            &Source::Answer(read) => read == answer,
            Source::Fold(fold) => fold.query.reads(answer),
            Source::Options | Source::Handed => false,
        })
    }
}
