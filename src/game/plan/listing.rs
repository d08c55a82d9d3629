//! Listing: every position that can follow is stored and labelled. It answers anything, if they fit.

use std::sync::Arc;
use std::time::Duration;

use super::{Allowance, Answer, Asked, Attempt, Bid, Method, Question, Tried};
use crate::error::{Error, ErrorKind, Result};
use crate::game::outlook::{Forecast, Refusal};
use crate::game::region::{Glimpse, Origin, Region};
use crate::game::{Game, values};
use crate::space::seconds_a_position;

/// Its cost can be foreseen and its answers serve later questions too, so the others get less time than it needs.
const SHARE: f64 = 1.5;
/// In a vast game the others have a while alone, and longer where the rules are slow to compile and sample.
const WAIT: Duration = Duration::from_millis(90);
const WAIT_A_TERM: Duration = Duration::from_micros(6);
/// Once questions have taken this long, it may pay to list the whole game for those that are yet to come.
const MANY_QUESTIONS: Duration = Duration::from_millis(30);
/// The longest that is spent on positions whose number has not been estimated.
const BLIND: Duration = Duration::from_millis(100);

pub(super) struct Listing;

impl Method for Listing {
    fn name(&self) -> &'static str {
        "list"
    }

    fn at_once(&self, game: &Game, question: Question) -> Result<Option<Answer>> {
        if matches!(question.asked, Asked::Grundy | Asked::Value | Asked::Positions) {
            return Ok(None);
        }
        game.known_region(question.at).map(|region| read(game, &region, question)).transpose()
    }

    fn bid(&self, game: &Game, question: Question) -> Result<Result<Bid, &'static str>> {
        Ok(match question.asked {
            Asked::Value if !game.forces(self) => Err("sums need no more than it does"),
            Asked::Grundy | Asked::Value => Ok(Bid::LAST_RESORT),
            _ if game.is_vast() => {
                let terms = game.compilable()?.map_or(0, |rules| rules.heads().terms.len());
                Ok(Bid::new(SHARE, WAIT + WAIT_A_TERM * terms as u32))
            }
            _ => Ok(Bid::new(SHARE, Duration::ZERO)),
        })
    }

    fn attempt(&self, game: &Game, question: Question, allowance: Allowance) -> Result<Attempt> {
        if question.asked == Asked::Value {
            return Ok(Attempt::Answered(Answer::Value(values::listed_value(game, question.at)?)));
        }
        if super::prune::stands_in(game, question, allowance) {
            return Ok(Attempt::Unfinished(Bid::LAST_RESORT));
        }
        let origin = match game.known_region(question.at) {
            _ if question.asked == Asked::Positions => Origin::Whole,
            Some(region) => return read(game, &region, question).map(Attempt::Answered),
            None if game.known_region(question.root).is_some() => game.surroundings(question.at),
            None => game.surroundings(question.root),
        };
        if question.asked != Asked::Positions
            && origin != Origin::Whole
            && lists_whole_game(game)?
            && let Some(answer) = self.at_once(game, question)?
        {
            return Ok(Attempt::Answered(answer));
        }
        Ok(match list_within(game, &origin, allowance)? {
            Ok(region) if question.asked == Asked::Positions || region.space.contains(question.at) => {
                Attempt::Answered(read(game, &region, question)?)
            }
            Ok(_) => self.attempt(game, Question { root: question.at, ..question }, allowance)?,
            Err(Unlisted::Needs(needs)) => Attempt::Unfinished(Bid { share: SHARE, needs }),
            Err(Unlisted::TooLarge(reason)) => Attempt::Unable(reason),
        })
    }
}

pub(super) enum Unlisted {
    /// As in a [`Bid`].
    Needs(Option<Duration>),
    TooLarge(Error),
}

/// Lists the positions if that is expected to take no longer than the allowance.
pub(super) fn list_within(game: &Game, origin: &Origin, allowance: Allowance) -> Result<Result<Arc<Region>, Unlisted>> {
    let mut blind = !game.is_vast();
    loop {
        let most = match (allowance, game.glance(origin)?) {
            (_, Glimpse::Listed(region)) => return Ok(Ok(region)),
            (None, _) => None,
            (Some(allowance), Glimpse::Large(_)) if std::mem::take(&mut blind) => {
                Some((allowance.min(BLIND).as_secs_f64() / seconds_a_position(game.machine()?)) as u64)
            }
            (Some(allowance), Glimpse::Large(outlook)) => match outlook.forecast(allowance)? {
                Forecast::Within(most) => Some(most),
                Forecast::Needs(needs) => return Ok(Err(Unlisted::Needs(Some(needs)))),
                Forecast::Hopeless => return Ok(Err(Unlisted::Needs(None))),
            },
        };
        match game.list(origin, most, Refusal::Certain)? {
            Tried::Answered(region) => return Ok(Ok(region)),
            Tried::Unable(reason) => return Ok(Err(Unlisted::TooLarge(reason))),
            Tried::OutOfAllowance => {}
        }
    }
}

/// Questions at many positions may have cost as much as the whole game would, and then it is listed for the rest.
fn lists_whole_game(game: &Game) -> Result<bool> {
    let spent = game.found().ledger.spent();
    if spent < MANY_QUESTIONS || game.is_vast() || !game.has_many_parts() || game.found().regions.is_whole_barred() {
        return Ok(false);
    }
    match list_within(game, &Origin::Whole, Some(spent)) {
        Ok(Ok(_)) => return Ok(true),
        Ok(Err(Unlisted::Needs(Some(_)))) => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        // A fault elsewhere in the game is none of this question's business.
        Ok(Err(_)) | Err(_) => game.found().regions.bar_whole(),
    }
    Ok(false)
}

fn read(game: &Game, region: &Region, Question { asked, at, .. }: Question) -> Result<Answer> {
    let answer = match asked {
        Asked::Outcome => region.outcomes()?.verdict(at).map(|verdict| Answer::Outcome(verdict.outcome())),
        Asked::Verdict => region.outcomes()?.verdict(at).map(Answer::Verdict),
        Asked::Margin => region.margins()?.margin(at).map(Answer::Margin),
        Asked::Solutions => region.solutions(at)?.map(Answer::Solutions),
        Asked::Grundy => values::listed_grundy(game, region, at)?.map(Answer::Grundy),
        Asked::Value => Some(Answer::Value(values::listed_value(game, at)?)),
        Asked::Positions => Some(Answer::Positions(region.space.positions().into())),
    };
    answer.ok_or_else(|| Error::input(format!("`{}` is not among the solved positions", game.notation(at))))
}
