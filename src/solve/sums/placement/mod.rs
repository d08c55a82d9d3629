//! Placement games: those in which a move only ever makes others illegal, and always the same others.
//!
//! Then all that matters of a position is its set of legal moves, held as a bit mask. The components are those of the
//! graph that says which of these moves kills which, and a component's key is that graph, relabelled. Dead cells, and
//! differences that no move can see, drop out by themselves.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod band;
mod bits;
mod board;
mod cache;
mod conflicts;
mod keys;
mod proof;
mod refinement;

use std::sync::Arc;

use self::board::Board;
use self::proof::placements;
use super::archive::Archive;
use super::rules::SumRules;
use super::splitter::Splitter;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::Terms;

const MOST_MOVES: usize = 128 * 64;

/// `None` if the game is not proved to be a placement game.
pub(super) fn splitter(
    rules: &SumRules,
    terms: &Terms,
    archive: &Arc<Archive>,
    budget: &Budget,
) -> Result<Option<Box<dyn Splitter>>> {
    if rules.moves.len() > MOST_MOVES {
        return Ok(None);
    }
    let board = |moves: Vec<_>| match moves.len().div_ceil(64) {
        0..=1 => Board::<1>::boxed(moves, archive, budget),
        2 => Board::<2>::boxed(moves, archive, budget),
        3..=8 => Board::<8>::boxed(moves, archive, budget),
        9..=32 => Board::<32>::boxed(moves, archive, budget),
        _ => Board::<128>::boxed(moves, archive, budget),
    };
    placements(rules, terms, budget)?.map(board).transpose()
}
