//! Pruning: a listing of the game [without its blunders](crate::ground::Ground::without_blunders). It is for games
//! with loops, where search gets nowhere and the whole listing may be several times as large.

use std::time::Duration;

use super::listing::Listing;
use super::search::Search;
use super::{Allowance, Answer, Asked, Attempt, Bid, Method, Question};
use crate::error::{Error, Result};
use crate::game::Game;

/// That of a listing.
const SHARE: f64 = 1.5;
/// A game that the others solve sooner is not worth compiling a second time.
const WAIT: Duration = Duration::from_secs(2);
/// A listing that takes this long needs much of the memory, so search gives up its table first.
const LONG_TURN: Duration = Duration::from_secs(30);

/// Whether this method should have a turn in the place of `list`, which would store the same positions and more.
pub(super) fn stands_in(game: &Game, question: Question, allowance: Allowance) -> bool {
    let is_pruned = game.found().pruned.known().is_some_and(Option::is_some);
    is_pruned && question.asked == Asked::Outcome && allowance.is_some_and(|allowance| allowance > LONG_TURN)
}

pub(super) struct Prune;

impl Method for Prune {
    fn name(&self) -> &'static str {
        "prune"
    }

    fn at_once(&self, game: &Game, question: Question) -> Result<Option<Answer>> {
        match game.found().pruned.known() {
            Some(Some(pruned)) if question.asked == Asked::Outcome => Listing.at_once(pruned, question),
            _ => Ok(None),
        }
    }

    fn bid(&self, game: &Game, question: Question) -> Result<Result<Bid, &'static str>> {
        Ok(match question.asked {
            Asked::Outcome if game.is_puzzle() || game.program().ends.is_empty() => {
                Err("it needs two players and an end rule")
            }
            Asked::Outcome => Ok(Bid::new(SHARE, WAIT + game.time_to_flatten()?)),
            _ => Err("it gives only outcomes"),
        })
    }

    fn attempt(&self, game: &Game, question: Question, allowance: Allowance) -> Result<Attempt> {
        if let Some(allowance) = allowance.filter(|_| game.found().searcher.has_met_no_loops()) {
            return Ok(Attempt::Unfinished(Bid::new(SHARE, 2 * allowance)));
        }
        let prune =
            || Ok(game.ground()?.and_then(|ground| ground.without_blunders()).map(|rules| game.played_by(rules)));
        let Some(pruned) = game.found().pruned.get(prune)? else {
            return Ok(Attempt::Unable(Error::input("no move can be shown to lose at once")));
        };
        if allowance.is_none_or(|allowance| allowance > LONG_TURN) {
            Search.release(game);
        }
        Listing.attempt(pruned, question, allowance)
    }
}
