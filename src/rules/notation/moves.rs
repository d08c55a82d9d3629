//! Finding the move that a person means, or the rule that stops it.

use super::sum::without_summand;
use super::typed::TypedMove;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::rules::Rules;
use crate::rules::eval::Objection;
use crate::rules::play::Move;

impl Rules {
    /// The one legal move that a person means. The error says why there is none: it is ambiguous, unknown or illegal.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Move> {
        let options = self.options(position)?;
        let fitting = self.moves_meant(position, &options, text)??;
        let first = fitting[0];
        let is_first = |other: &&Move| {
            other.position == first.position && other.again == first.again && other.to_string() == first.to_string()
        };
        if fitting.iter().all(is_first) {
            return Ok(first.clone());
        }
        Err(Error::input(format!("`{}` could be more than one move", text.trim()))
            .advise(format!("it fits {}", listing(fitting.into_iter()))))
    }

    /// `None` if the move is legal; otherwise a diagnostic that points at the rule in its way, with the values.
    pub fn why_illegal(&self, position: &Position, text: &str) -> Result<Option<Error>> {
        Ok(self.moves_meant(position, &self.options(position)?, text)?.err())
    }

    /// Whether the text has the form of a move of this game, legal or not.
    pub fn resembles_move(&self, position: &Position, text: &str) -> bool {
        let readings = TypedMove::readings(if self.is_sum(position) { without_summand(text).0 } else { text }, self);
        let fits = |options: Vec<Move>| readings.iter().any(|typed| !typed.fitting(&options, self).is_empty());
        readings.iter().any(|typed| typed.rule.is_some() || typed.is_on_board(self))
            || self.options(position).is_ok_and(fits)
    }

    /// The options that the text may mean, or why there is none.
    fn moves_meant<'m>(&self, position: &Position, options: &'m [Move], text: &str) -> Result<Result<Vec<&'m Move>>> {
        let written: Vec<&Move> = options.iter().filter(|option| option.to_string() == text.trim()).collect();
        if !written.is_empty() {
            return Ok(Ok(written));
        }
        if self.ending(position)?.is_some()
            && let Some(over) = self.why_ended(position)?
        {
            return Ok(Err(over));
        }
        let (own, summand) = if self.is_sum(position) { without_summand(text) } else { (text, None) };
        let readings = TypedMove::readings(own, self);
        let mut furthest: Option<Objection> = None;
        for typed in &readings {
            let mut fitting = typed.fitting(options, self);
            fitting.retain(|option| summand.is_none() || option.call.summand == summand);
            if !fitting.is_empty() {
                return Ok(Ok(fitting));
            }
            // Each summand would have an objection of its own.
            if self.is_sum(position) {
                continue;
            }
            let Some(objection) = self.furthest_objection(position, options, typed)? else { continue };
            // The text names a move, though an illegal one, so no looser reading may turn it into another.
            if objection.words == typed.words.len() {
                return Ok(Err(objection.error));
            }
            if furthest.as_ref().is_none_or(|earlier| objection.words >= earlier.words) {
                furthest = Some(objection);
            }
        }
        if let Some(objection) = furthest {
            return Ok(Err(objection.error));
        }
        let names = self.program().moves.iter().map(|rule| rule.name.as_str());
        let error = Error::input(format!("`{}` is no legal move", text.trim()));
        let error = error.suggest(readings[0].words.first().map_or("", |word| &word.text), names);
        Ok(Err(match options {
            [] => error.advise("there is none here"),
            options => error.advise(format!("the legal moves are {}", listing(options.iter()))),
        }))
    }

    /// What stops the move that takes up most of the words. `None` if they suggest no move at all.
    fn furthest_objection(
        &self,
        position: &Position,
        options: &[Move],
        typed: &TypedMove,
    ) -> Result<Option<Objection>> {
        let count = typed.words.len();
        let is_on_board = typed.is_on_board(self);
        let mut furthest: Option<(_, Objection)> = None;
        for (rule, declaration) in self.program().moves.iter().enumerate() {
            if !typed.rule.map_or(count > 0, |named| named == rule) {
                continue;
            }
            let declared = declaration.arity();
            for omission in typed.omissions(declared) {
                let objection = self.objection(position, options, rule, typed, omission)?;
                let is_meant = typed.rule.is_some() || objection.words > 0 || is_on_board && declared >= count;
                // Of moves that get equally far, the one with just so many arguments is the one that was meant.
                let merit = (objection.words, declared == count, objection.arguments);
                if is_meant && furthest.as_ref().is_none_or(|(best, _)| merit > *best) {
                    furthest = Some((merit, objection));
                }
            }
        }
        Ok(furthest.map(|(_, objection)| objection))
    }
}

fn listing<'m>(moves: impl ExactSizeIterator<Item = &'m Move>) -> String {
    const SHOWN: usize = 12;
    let more = moves.len().saturating_sub(SHOWN);
    let shown = moves.take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
