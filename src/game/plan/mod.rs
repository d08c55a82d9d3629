//! The planner: the one place that decides how a question is answered.
//!
//! Each method bids for a share of the time. They then take turns, with allowances that grow, until one answers.
//!
//! Search and sums keep their work between turns. Listing cannot, so it bids its estimated time, and starts only when
//! the others have had two thirds of that. It goes before search where the state has at most 2^32 assignments, since it
//! meets every fault and serves every later question.

mod groups;
mod listing;
mod prune;
mod reports;
mod search;
mod sums;
mod tables;
mod turns;

use std::time::Duration;

use num_bigint::BigUint;

pub(super) use self::search::Searcher;
pub(super) use self::tables::Parts;
pub(super) use self::turns::Ledger;
use super::Game;
use crate::cgt::{Grundy, Rational, Sides};
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::rules::Move;
use crate::solve::{Outcome, SolutionCount, Verdict};

/// Where bids are equal, the earlier goes first.
const METHODS: [&dyn Method; 5] = [&groups::Groups, &sums::Sums, &listing::Listing, &search::Search, &prune::Prune];

/// With more assignments than 2 to this power, a game is not listed before a quicker way has been tried.
const VAST_BITS: f64 = 32.0;

/// The time that some work may take. With none, it runs until it is done.
pub(crate) type Allowance = Option<Duration>;

/// A way of solving.
trait Method: Sync {
    /// As `--method` takes it.
    fn name(&self) -> &'static str;

    /// The answer, if this method has it for next to nothing.
    fn at_once(&self, _game: &Game, _question: Question) -> Result<Option<Answer>> {
        Ok(None)
    }

    /// The method's bid, or as a clause why it cannot answer. It has to be quick.
    fn bid(&self, game: &Game, question: Question) -> Result<Result<Bid, &'static str>>;

    /// Works on the question, and keeps what may be of use to the next attempt.
    fn attempt(&self, game: &Game, question: Question, allowance: Allowance) -> Result<Attempt>;

    /// Frees the memory of unfinished attempts.
    fn release(&self, _game: &Game) {}

    /// An outcome that its work on other questions has settled in passing. It tells which moves to try first.
    fn known_outcome(&self, _game: &Game, _at: &Position) -> Option<Outcome> {
        None
    }

    /// The next position of the shortest solution that it has found.
    fn good_option(&self, _game: &Game, _at: &Position) -> Option<Position> {
        None
    }

    /// What the last attempt has established short of an answer, in words.
    fn proved(&self, _game: &Game) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy)]
struct Bid {
    /// Its part of the time, beside the shares of the others.
    share: f64,
    /// The least allowance that is of any use to it. With none, it waits until every other method has given up.
    needs: Option<Duration>,
}

impl Bid {
    const LAST_RESORT: Self = Self { share: 1.0, needs: None };

    /// For a method that keeps its work, and has use for any allowance.
    const fn again(share: f64) -> Self {
        Self::new(share, Duration::ZERO)
    }

    const fn new(share: f64, needs: Duration) -> Self {
        Self { share, needs: Some(needs) }
    }
}

enum Attempt {
    Answered(Answer),
    /// The allowance ran out. This is the bid for another turn.
    Unfinished(Bid),
    /// No allowance would do.
    Unable(Error),
}

/// What came of a question.
pub(crate) enum Tried<T> {
    Answered(T),
    OutOfAllowance,
    /// No method can answer, for this reason.
    Unable(Error),
}

impl<T> Tried<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Tried<U> {
        match self {
            Self::Answered(answer) => Tried::Answered(change(answer)),
            Self::OutOfAllowance => Tried::OutOfAllowance,
            Self::Unable(reason) => Tried::Unable(reason),
        }
    }

    pub fn answered(self) -> Option<T> {
        if let Self::Answered(answer) = self { Some(answer) } else { None }
    }

    /// For a question that was given no allowance.
    pub fn certain(self) -> Result<T> {
        match self {
            Self::Answered(answer) => Ok(answer),
            Self::OutOfAllowance => unreachable!("there was no allowance to run out"),
            Self::Unable(reason) => Err(reason),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Asked {
    Outcome,
    /// The outcome with its distance.
    Verdict,
    Margin,
    Solutions,
    Grundy,
    Value,
    /// Of the whole game.
    Positions,
}

impl Asked {
    /// The query that asks it.
    fn name(self, game: &Game) -> &'static str {
        match self {
            Self::Outcome if game.is_puzzle() => "solvable",
            Self::Outcome => "outcome",
            Self::Verdict => "distance",
            Self::Margin => "margin",
            Self::Solutions => "solutions",
            Self::Grundy => "grundy",
            Self::Value => "value",
            Self::Positions => "positions",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub asked: Asked,
    pub at: &'a Position,
    /// A position that leads to `at`, and whose other followers are likely to be asked about too.
    pub root: &'a Position,
}

pub(super) enum Answer {
    Outcome(Outcome),
    Verdict(Verdict),
    Margin(Rational),
    Solutions(SolutionCount),
    Grundy(Grundy),
    Value(Sides),
    Positions(BigUint),
}

/// The names that `--method` takes, beside `auto`.
pub(crate) fn method_names() -> impl Iterator<Item = &'static str> {
    METHODS.iter().map(|method| method.name())
}

impl Game {
    pub(super) fn ask(&self, question: Question, allowance: Allowance) -> Result<Tried<Answer>> {
        if question.asked == Asked::Positions {
            self.require_single_positions()?;
        } else if self.has_rolls() {
            self.program().require_certainty(&format!("`{}`", question.asked.name(self)))?;
        } else if self.has_split() {
            self.require_sums(question.asked.name(self))?;
        }
        if let Some(tried) = tables::answer(self, question, allowance)? {
            return Ok(tried);
        }
        for method in self.methods() {
            if let Some(answer) = method.at_once(self, question)? {
                return Ok(Tried::Answered(answer));
            }
        }
        turns::take(self, question, allowance)
    }

    /// The outcome of a move for the player who makes it, if that is known with no further work.
    pub(super) fn known_result(&self, played: &Move) -> Option<Outcome> {
        // Sums need no hints, and without them their lines do not depend on how far another method came.
        if self.is_summed() {
            return None;
        }
        let after = self.methods().find_map(|method| method.known_outcome(self, &played.position))?;
        Some(after.before(played.again || self.is_puzzle()))
    }

    /// In a puzzle, the next position of a solution that some method has found.
    pub(super) fn good_option(&self, at: &Position) -> Option<Position> {
        self.methods().find_map(|method| method.good_option(self, at))
    }

    /// Frees what the methods hold of unfinished work.
    pub(super) fn release_attempts(&self) {
        self.methods().for_each(|method| method.release(self));
    }

    /// Fails if `--method` rules out listing, which is the only way to `what`.
    pub fn require_listing(&self, what: &str) -> Result<()> {
        self.require_single_positions()?;
        match self.context().method {
            Some(forced) if !self.allows_listing() => Err(refusal(forced, what, "only `list` does that")),
            _ => Ok(()),
        }
    }

    /// Fails if `--method` rules out sums, which are the only way to answer the query.
    pub(super) fn require_sums(&self, query: &str) -> Result<()> {
        match self.context().method {
            Some(forced) if !self.allows(&sums::Sums) => {
                Err(refusal(forced, &format!("give `{query}`"), "only `sums` does that"))
            }
            _ => Ok(()),
        }
    }

    pub fn forces_listing(&self) -> bool {
        self.forces(&listing::Listing)
    }

    pub fn allows_listing(&self) -> bool {
        self.allows(&listing::Listing) && !self.has_split()
    }

    fn methods(&self) -> impl Iterator<Item = &'static dyn Method> {
        METHODS
            .into_iter()
            .filter(|&method| self.allows(method) && (!self.has_split() || method.name() == sums::Sums.name()))
    }

    fn allows(&self, method: &dyn Method) -> bool {
        self.context().method.is_none_or(|forced| forced == method.name())
    }

    fn forces(&self, method: &dyn Method) -> bool {
        self.context().method == Some(method.name())
    }

    /// Whether the state alone gives no reason to think the game small.
    fn is_vast(&self) -> bool {
        (0..self.rules().slots()).map(|slot| (self.rules().domain(slot).len() as f64).log2()).sum::<f64>() > VAST_BITS
    }
}

fn refusal(forced: &str, what: &str, reason: &str) -> Error {
    Error::input(format!("`--method {forced}` cannot {what}: {reason}"))
        .advise("leave out --method, and one that can is chosen")
}
