//! Groups: where the moves of a puzzle permute counters, membership says whether it can be solved.

use std::sync::Arc;
use std::time::Duration;

use super::{Allowance, Answer, Asked, Attempt, Bid, Method, Question};
use crate::error::{Error, Result};
use crate::game::{Game, puzzle};
use crate::ground::Position;
use crate::solve::group::PermutationPuzzle;
use crate::solve::{Outcome, Verdict};

/// A permutation puzzle with more positions than this is not listed unless the question needs it.
const WORTH_LISTING: u64 = 5_000_000;
/// With no more assignments than this, listing is quicker than recognising a group.
const TINY: u64 = 1 << 12;
/// The search from both ends starts afresh each time, and reaches only goals that are near.
const SHARE: f64 = 0.25;
const FIRST_TURN: Duration = Duration::from_millis(30);
/// Within this time it has filled all the room that it may have.
const LAST_TURN: Duration = Duration::from_secs(1);
/// The seconds that it takes to find an arrangement.
const ARRANGEMENT: f64 = 400e-9;

pub(super) struct Groups;

impl Method for Groups {
    fn name(&self) -> &'static str {
        "groups"
    }

    fn at_once(&self, game: &Game, Question { asked, at, .. }: Question) -> Result<Option<Answer>> {
        let Some(puzzle) = useful(game, at)? else { return Ok(None) };
        if asked == Asked::Positions {
            let is_whole = !game.takes_all() && game.starts().len() == 1 && is_large(game, &puzzle, at);
            return Ok(is_whole.then(|| puzzle.positions(at)).flatten().map(Answer::Positions));
        }
        let Some(is_solvable) = puzzle.solvable(at)?.map(|verdict| verdict.is_ok()) else { return Ok(None) };
        Ok(match asked {
            Asked::Outcome => Some(Answer::Outcome(if is_solvable { Outcome::Won } else { Outcome::Drawn })),
            Asked::Verdict if !is_solvable => Some(Answer::Verdict(Verdict::Drawn)),
            Asked::Solutions => puzzle::plain_solutions(game, at, is_solvable)?.map(Answer::Solutions),
            _ => None,
        })
    }

    fn bid(&self, game: &Game, question: Question) -> Result<Result<Bid, &'static str>> {
        Ok(match useful(game, question.at)? {
            None if !game.is_puzzle() => Err("they are for puzzles"),
            None => Err("the moves are not known to permute counters"),
            Some(_) if question.asked == Asked::Verdict && game.forces(self) => Ok(Bid::new(SHARE, FIRST_TURN)),
            Some(_) if question.asked == Asked::Verdict => Err("search finds every distance that they can"),
            Some(_) => Err("the group does not settle it"),
        })
    }

    fn attempt(&self, game: &Game, Question { at, .. }: Question, allowance: Allowance) -> Result<Attempt> {
        let allowance = allowance.filter(|&allowance| allowance < LAST_TURN);
        let most = allowance.map(|allowance| (allowance.as_secs_f64() / ARRANGEMENT) as u64);
        if let Some(puzzle) = useful(game, at)?
            && let Some(line) = puzzle.shortest_solution(at, most)?
        {
            return Ok(Attempt::Answered(Answer::Verdict(Verdict::Won(line.len() as u32))));
        }
        Ok(match allowance {
            Some(allowance) => Attempt::Unfinished(Bid::new(SHARE, 6 * allowance)),
            None => Attempt::Unable(Error::input(
                "the goal is too far to meet in the middle, though `solvable` and `torere solve` need not reach it",
            )),
        })
    }
}

/// The group, unless the position is as soon listed.
pub(super) fn useful(game: &Game, at: &Position) -> Result<Option<Arc<PermutationPuzzle>>> {
    let sizes = (0..at.slots.len()).map(|slot| game.rules().domain(slot).len() as u64);
    let is_quick = || sizes.fold(1, u64::saturating_mul) <= TINY || game.known_region(at).is_some();
    if game.is_puzzle() && (game.forces(&Groups) || !is_quick()) { puzzle::group(game, at) } else { Ok(None) }
}

/// Whether the positions that follow this one are too many to list lightly.
pub(super) fn is_large(game: &Game, puzzle: &PermutationPuzzle, at: &Position) -> bool {
    game.forces(&Groups) || puzzle.outnumbers(at, WORTH_LISTING)
}
