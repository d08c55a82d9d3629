//! How good each move is, and lines of best play.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::loaded::Game;
use super::puzzle;
use crate::cgt::Dyadic;
use crate::error::Result;
use crate::ground::Position;
use crate::rules::Move;
use crate::solve::{Outcome, Verdict};

/// Where sums or groups give outcomes, distances are still found if no more positions than this have to be listed.
const WORTH_LISTING: u64 = 3_000_000;
/// That is for a game with this many ground moves. One with more gets fewer positions in proportion.
const USUAL_GROUND_MOVES: u64 = 50;
/// With no distance to steer by, play can wander for very long.
const LONGEST_AIMLESS_LINE: usize = 100;

/// What a position or a move is worth, to the player who moves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Worth {
    /// In a puzzle, `Won` is solvable and `Drawn` is not.
    pub outcome: Outcome,
    /// `None` if drawn, or if the outcome was found without listing positions. A move's distance includes the move.
    pub distance: Option<u32>,
    /// Only in a game with a `score` rule.
    pub margin: Option<Dyadic>,
}

impl Worth {
    /// Greater is better.
    pub fn merit(&self) -> (Option<Dyadic>, i64) {
        let verdict = match self.outcome {
            Outcome::Won => Verdict::Won(self.distance.unwrap_or(0)),
            Outcome::Lost => Verdict::Lost(self.distance.unwrap_or(0)),
            Outcome::Drawn => Verdict::Drawn,
        };
        (self.margin.clone(), verdict.merit())
    }

    /// What it is worth to move to a position that is worth this.
    fn before(self, again: bool) -> Self {
        let outcome = match self.outcome {
            Outcome::Won if !again => Outcome::Lost,
            Outcome::Lost if !again => Outcome::Won,
            outcome => outcome,
        };
        let margin = self.margin.map(|margin| if again { margin } else { -&margin });
        Self { outcome, distance: self.distance.map(|distance| distance + 1), margin }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rated {
    pub played: Move,
    pub worth: Worth,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub moves: Vec<Move>,
    pub end: LineEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineEnd {
    /// Play is over, or the puzzle is solved or cannot be.
    Over,
    /// The last move returns to an earlier position of a drawn line.
    Repeats,
    /// The line was cut short.
    GoesOn,
}

impl Game {
    /// The outcome, with the distance unless the game is large and sums or groups can do without.
    pub fn worth(&self, position: &Position) -> Result<Worth> {
        self.rate(position, self.is_listed(position)?)
    }

    /// Every legal move with its worth, best first and otherwise in declared order.
    pub fn rated(&self, position: &Position) -> Result<Vec<Rated>> {
        let mut rated = self.rate_options(position, self.is_listed(position)?)?;
        rated.sort_by_cached_key(|option| Reverse(option.worth.merit()));
        Ok(rated)
    }

    /// Whether the positions that follow this one are, or now have been, listed.
    pub fn is_listed(&self, position: &Position) -> Result<bool> {
        if !self.has_theory(position)? {
            return self.region(position).map(|_| true);
        }
        let moves: usize = self.ground()?.map_or(0, |ground| ground.sides.iter().map(|side| side.moves.len()).sum());
        let most = WORTH_LISTING * USUAL_GROUND_MOVES / USUAL_GROUND_MOVES.max(moves as u64);
        Ok(!puzzle::is_large(self, position)? && self.solve_within(position, most)?)
    }

    fn rate(&self, position: &Position, is_listed: bool) -> Result<Worth> {
        if !is_listed {
            return Ok(Worth { outcome: self.outcome(position)?, distance: None, margin: None });
        }
        let verdict = self.verdict(position)?;
        let margin = self.is_scored().then(|| self.margin(position)).transpose()?;
        Ok(Worth { outcome: verdict.outcome(), distance: verdict.distance(), margin })
    }

    fn rate_options(&self, position: &Position, is_listed: bool) -> Result<Vec<Rated>> {
        let rate = |played: Move| {
            self.budget().check()?;
            let worth = self.rate(&played.position, is_listed)?.before(played.again || self.is_puzzle());
            Ok(Rated { played, worth })
        };
        self.options(position)?.into_iter().map(rate).collect()
    }

    /// Best play by both sides: for the margin if there is one, and otherwise for the distance. In a puzzle, a
    /// shortest solution, which needs the positions listed.
    pub fn best_line(&self, from: &Position) -> Result<Line> {
        if !self.is_puzzle() && !self.is_listed(from)? {
            return self.line_by_sums(from);
        }
        let worth = self.rate(from, true)?;
        let is_drawn = worth.outcome == Outcome::Drawn;
        let mut seen = FxHashSet::from_iter([from.clone()]);
        let mut moves: Vec<Move> = Vec::new();
        // A move that keeps the margin need not bring the end nearer, so the search may have to turn back.
        loop {
            let here = moves.last().map_or(from, |last| &last.position);
            let is_settled = self.is_puzzle() && (is_drawn || self.verdict(here)? == Verdict::Won(0));
            let mut options = if is_settled { Vec::new() } else { self.rate_options(here, true)? };
            options.sort_by_cached_key(|option| Reverse(option.worth.merit()));
            let Some(best) = options.first().cloned() else { return Ok(Line { moves, end: LineEnd::Over }) };
            if is_drawn {
                let repeated =
                    options.iter().find(|option| option.worth == best.worth && seen.contains(&option.played.position));
                if let Some(repeated) = repeated {
                    moves.push(repeated.played.clone());
                    return Ok(Line { moves, end: LineEnd::Repeats });
                }
                if moves.len() >= LONGEST_AIMLESS_LINE {
                    return Ok(Line { moves, end: LineEnd::GoesOn });
                }
            }
            let keeps_margin = |option: &Rated| option.worth.margin == best.worth.margin;
            match options
                .into_iter()
                .take_while(keeps_margin)
                .find(|option| seen.insert(option.played.position.clone()))
            {
                Some(next) => moves.push(next.played),
                None if moves.pop().is_some() => {}
                None => return Ok(Line { moves, end: LineEnd::GoesOn }),
            }
        }
    }

    /// The winner keeps the win, and the loser has no reason to prefer any move.
    fn line_by_sums(&self, from: &Position) -> Result<Line> {
        let mut moves: Vec<Move> = Vec::new();
        let mut is_won = self.outcome(from)? == Outcome::Won;
        loop {
            let mut chosen = None;
            for option in self.options(moves.last().map_or(from, |last| &last.position))? {
                if !is_won || self.outcome(&option.position)? == Outcome::Lost {
                    chosen = Some(option);
                    break;
                }
            }
            match chosen {
                None => return Ok(Line { moves, end: LineEnd::Over }),
                Some(_) if moves.len() == LONGEST_AIMLESS_LINE => return Ok(Line { moves, end: LineEnd::GoesOn }),
                Some(played) => moves.push(played),
            }
            is_won = !is_won;
        }
    }
}
