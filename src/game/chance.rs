//! What a position and its moves are worth on average, in a game that may have dice.

use super::Game;
use crate::cgt::Rational;
use crate::error::Result;
use crate::ground::{self, Position};
use crate::rules::program::Verdict as EndVerdict;
use crate::rules::{Decimal, Move};
use crate::solve::Outcome;
use crate::solve::chance::among_best;

/// A move with all that it may roll.
#[derive(Clone, Debug)]
pub(crate) struct Gamble {
    /// Never empty.
    pub rolls: Vec<Move>,
    /// What each roll is worth to the player who made the move.
    pub worths: Vec<f64>,
    pub expected: f64,
    pub is_best: bool,
}

impl Gamble {
    pub fn text(&self) -> &str {
        self.rolls[0].call.text()
    }
}

/// One of a move's rolls, each with its chance.
pub(crate) fn random_roll<'m, Call>(
    rolls: &'m [ground::Move<Call>],
    rng: &mut fastrand::Rng,
) -> &'m ground::Move<Call> {
    let mut left = rng.f64();
    let is_picked = |roll: &&ground::Move<Call>| {
        left -= 1.0 / roll.weight.ways as f64;
        left < 0.0
    };
    rolls.iter().find(is_picked).unwrap_or(&rolls[0])
}

impl Game {
    pub fn has_rolls(&self) -> bool {
        self.program().roll.is_some()
    }

    /// Whether `expected` is a score, and not the chance of reaching a goal.
    pub fn plays_for_score(&self) -> bool {
        let program = self.program();
        let has_score = program.ends.iter().any(|end| matches!(end.verdict, EndVerdict::Score(_)));
        !self.is_puzzle() || has_score && program.goal.is_none()
    }

    /// Without dice, any method that gives the margin will do. `root` leads to `at`.
    pub fn expected(&self, at: &Position, root: &Position) -> Result<f64> {
        match self.is_puzzle() {
            is_puzzle if self.has_rolls() || is_puzzle && self.plays_for_score() => {
                self.weighing(at, root)?.expected(at)
            }
            true => Ok(u8::from(self.answer::<Outcome>(at, root)? == Outcome::Won).into()),
            false => Ok(self.answer::<Rational>(at, root)?.to_f64()),
        }
    }

    /// The legal moves, in declared order. At a goal, none is among the best.
    pub fn gambles(&self, at: &Position, root: &Position) -> Result<Vec<Gamble>> {
        let worth = |roll: &Move| {
            let after = self.expected(&roll.position, root)?;
            Ok(if roll.again || self.is_puzzle() { after } else { -after })
        };
        let gamble = |rolls: &[Move]| {
            let worths: Vec<f64> = rolls.iter().map(worth).collect::<Result<_>>()?;
            let expected = rolls.iter().zip(&worths).map(|(roll, worth)| worth / roll.weight.ways as f64).sum();
            Ok(Gamble { rolls: rolls.to_vec(), worths, expected, is_best: false })
        };
        let mut gambles: Vec<Gamble> = Move::grouped(&self.options(at)?).map(gamble).collect::<Result<_>>()?;
        if !(self.is_puzzle() && self.rules().is_goal(at)?) {
            let is_best = among_best(&mut gambles.iter().map(|gamble| gamble.expected));
            for gamble in &mut gambles {
                gamble.is_best = is_best(gamble.expected);
            }
        }
        Ok(gambles)
    }

    /// The same, best first.
    pub fn ranked_gambles(&self, at: &Position) -> Result<Vec<Gamble>> {
        let mut gambles = self.gambles(at, at)?;
        gambles.sort_by(|a, b| Decimal::new(b.expected).compare(Decimal::new(a.expected)));
        Ok(gambles)
    }
}
