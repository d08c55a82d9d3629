//! Finding out why a move is illegal, or why play has ended.

use std::cmp::Ordering;

use super::Evaluator;
use super::explain::one_line;
use super::unknown::{ListBuilder, Val};
use crate::error::{Error, Result};
use crate::ground::{Play, Position};
use crate::rules::Rules;
use crate::rules::expr::{Binder, Expr};
use crate::rules::notation::{TypedMove, Word};
use crate::rules::program::Verdict;
use crate::source::Span;

/// Follows only the ways through a move that agree with what was typed, and notes what stops them.
pub(super) struct Inquiry {
    /// The move as it is named in messages.
    subject: String,
    words: Vec<Word>,
    /// What stopped the way that got furthest, and how many arguments that had.
    objection: Option<(usize, Error)>,
}

impl Rules {
    /// `None` if play goes on; otherwise a diagnostic that points at the end rule, or says that there is no move.
    pub fn why_ended(&self, position: &Position) -> Result<Option<Error>> {
        let mut evaluator = Evaluator::at(self, None, position);
        let who = self.mover(position).map_or("the player to move".to_owned(), |name| name.to_string());
        let solo = self.program().play == Play::Solo;
        let Some(ending) = evaluator.ending()? else {
            let message =
                if solo { "there is no legal move".to_owned() } else { format!("{who} has no move, and loses") };
            return Ok(evaluator.moves()?.is_empty().then(|| Error::input(format!("play is over: {message}"))));
        };
        let rule = &self.program().ends[ending.rule];
        let result = match (&rule.verdict, ending.score.sign()) {
            _ if solo => "this is a dead end".to_owned(),
            (Verdict::Score(_), _) => format!("{who} scores {}", ending.score),
            (_, Ordering::Greater) => format!("{who} wins"),
            (_, Ordering::Less) => format!("{who} loses"),
            (_, Ordering::Equal) => "it is a draw".to_owned(),
        };
        let error = Error::input(format!("play is over: {result}"));
        evaluator.explained(error, &rule.span, &rule.condition, true).map(Some)
    }

    /// What is in the way of a move that is not among the options, and how many of its arguments were reached.
    pub(in crate::rules) fn objection(
        &self,
        position: &Position,
        rule: usize,
        typed: &TypedMove,
    ) -> Result<(usize, Error)> {
        let declaration = &self.program().moves[rule];
        let subject = typed.written_as(declaration.name);
        let mut evaluator = Evaluator::at(self, None, position);
        evaluator.inquiry = Some(Inquiry { subject: subject.clone(), words: typed.words.clone(), objection: None });
        let mut candidates = Vec::new();
        evaluator.add_candidates(rule, &mut candidates)?;
        let illegal = |why: &str| Error::input(format!("`{subject}` is illegal: {why}"));
        let complete = candidates.iter().any(|candidate| candidate.draft.arguments.len() >= typed.words.len());
        let better = self.options(position)?.into_iter().find(|option| self.superiors[rule].contains(&option.rule));
        if let (true, Some(better)) = (complete, better) {
            let prefers = self.program().prefers.iter().filter(|prefer| prefer.over.contains(&rule));
            let leads_to =
                |preferred: &usize| *preferred == better.rule || self.superiors[*preferred].contains(&better.rule);
            let error = illegal(&format!("`{better}` is legal, and `{}` is preferred", better.name));
            let prefer = prefers.into_iter().find(|prefer| prefer.preferred.iter().any(leads_to));
            return Ok((usize::MAX, prefer.into_iter().fold(error, |error, prefer| error.at(&prefer.span))));
        }
        let taken = candidates.first().map(|candidate| candidate.draft.arguments.len());
        let objection = evaluator.inquiry.take().and_then(|inquiry| inquiry.objection);
        Ok(match (objection, taken) {
            (Some(objection), None) => objection,
            (_, taken) => {
                let taken = taken.unwrap_or(0);
                let name = declaration.name;
                let why = format!("`{name}` takes {taken} {} here", if taken == 1 { "argument" } else { "arguments" });
                (0, illegal(&why).at(&declaration.span))
            }
        })
    }
}

impl Evaluator<'_> {
    /// Whether the arguments of the draft agree with those asked about, if any are.
    pub(super) fn is_asked_about(&self) -> bool {
        self.inquiry.as_ref().is_none_or(|inquiry| {
            inquiry.words.iter().zip(&self.scene.draft.arguments).all(|(word, (_, value))| word.means(&value.sample()))
        })
    }

    /// Notes the rule that stops this way through the move, and the condition that makes it do so.
    pub(super) fn object(&mut self, why: &str, rule: &Span, condition: Option<(&Expr, bool)>) -> Result<()> {
        self.object_after(self.scene.draft.arguments.len(), why, rule, condition)
    }

    fn object_after(
        &mut self,
        arguments: usize,
        why: &str,
        rule: &Span,
        condition: Option<(&Expr, bool)>,
    ) -> Result<()> {
        let Some(inquiry) = &self.inquiry else { return Ok(()) };
        if inquiry.objection.as_ref().is_some_and(|(furthest, _)| *furthest >= arguments) {
            return Ok(());
        }
        let error = Error::input(format!("`{}` is illegal: {why}", inquiry.subject));
        let error = match condition {
            Some((condition, holds)) => self.explained(error, rule, condition, holds)?,
            None => error.at(rule),
        };
        if let Some(inquiry) = &mut self.inquiry {
            inquiry.objection = Some((arguments, error));
        }
        Ok(())
    }

    /// Notes the first binder that does not offer what was asked about.
    pub(super) fn check_choice(&mut self, binders: &[Binder]) -> Result<()> {
        let words = self.inquiry.as_ref().map(|inquiry| inquiry.words.clone()).unwrap_or_default();
        let mut made = self.scene.draft.arguments.len();
        self.scoped(|evaluator| {
            for binder in binders {
                let choices = evaluator.choices(binder)?;
                let depth = evaluator.locals.len();
                let wanted: Vec<&Word> = words.iter().skip(made).take(binder.names.len()).collect();
                let mut offered = false;
                for (_, item) in choices.iter() {
                    evaluator.locals.truncate(depth);
                    evaluator.bind(binder, &item)?;
                    let bound = evaluator.locals[depth..].iter().map(Val::sample);
                    offered = wanted.iter().zip(bound).all(|(word, value)| word.means(&value));
                    if offered {
                        break;
                    }
                }
                if !offered {
                    let name = one_line(&binder.span);
                    let list = one_line(&binder.list.span);
                    let typed = wanted.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                    let why = match ListBuilder::of(choices.iter().take(100))?.sample().brief() {
                        _ if choices.len() == 0 => format!("there is no choice for `{name}`, as `{list}` is empty"),
                        items => format!("`{name}` cannot be {typed}, as `{list}` is {items}"),
                    };
                    return evaluator.object_after(made, &why, &binder.span.to(&binder.list.span), None);
                }
                made += binder.names.len();
            }
            Ok(())
        })
    }
}
