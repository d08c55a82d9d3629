//! Finding out why a move is illegal, or why play has ended.

use std::cmp::Ordering;

use super::explain::one_line;
use super::unknown::Val;
use super::{Evaluator, deeper};
use crate::error::{Error, Result};
use crate::ground::{Play, Position};
use crate::rules::expr::{Binder, Expr};
use crate::rules::notation::{Omission, TypedMove};
use crate::rules::program::Verdict;
use crate::rules::{Move, Rules, Value, distinct};
use crate::source::Span;

/// Follows only the ways through a move that agree with what was typed, and notes what stops them.
pub(super) struct Inquiry {
    /// The move as it is named in messages.
    subject: String,
    typed: TypedMove,
    omission: Omission,
    /// What stopped the way that got furthest.
    objection: Option<Objection>,
}

/// What is in the way of a move, and how far the move had got.
pub(in crate::rules) struct Objection {
    /// How many of the typed words its arguments had taken up.
    pub words: usize,
    pub arguments: usize,
    pub error: Error,
}

/// The furthest binder that does not offer what was typed.
struct Refusal<'b> {
    binder: &'b Binder,
    /// The words and the arguments before it.
    progress: [usize; 2],
    /// Its list, for each way of coming to it.
    lists: Vec<Vec<Value>>,
}

impl Inquiry {
    fn agreeing(&self, arguments: impl Iterator<Item = Value>) -> Option<usize> {
        self.omission.agreeing(&self.typed.words, arguments)
    }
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

    /// What is in the way of a move that is not among the options.
    pub(in crate::rules) fn objection(
        &self,
        position: &Position,
        options: &[Move],
        rule: usize,
        typed: &TypedMove,
        omission: Omission,
    ) -> Result<Objection> {
        let declaration = &self.program().moves[rule];
        let subject = typed.written_as(declaration.name);
        let mut evaluator = Evaluator::at(self, None, position);
        evaluator.inquiry = Some(Inquiry { subject: subject.clone(), typed: typed.clone(), omission, objection: None });
        let mut candidates = Vec::new();
        evaluator.add_candidates(rule, &mut candidates)?;
        let illegal = |why: &str| Error::input(format!("`{subject}` is illegal: {why}"));
        let words = typed.words.len();
        let is_complete = candidates.iter().any(|candidate| {
            omission.agreeing(&typed.words, candidate.draft.arguments.iter().map(|(_, value)| value.sample()))
                == Some(words)
        });
        if is_complete && let Some((better, prefer)) = self.preference_against(rule, options) {
            let error = illegal(&format!("`{better}` is legal, and `{}` is preferred", better.call.name));
            return Ok(Objection { words, arguments: usize::MAX, error: error.at(prefer) });
        }
        let taken = candidates.first().map(|candidate| candidate.draft.arguments.len());
        let objection = evaluator.inquiry.take().and_then(|inquiry| inquiry.objection);
        Ok(objection.filter(|_| taken.is_none()).unwrap_or_else(|| {
            let taken = taken.unwrap_or(0);
            let name = declaration.name;
            let why = format!("`{name}` takes {taken} {} here", if taken == 1 { "argument" } else { "arguments" });
            Objection { words: 0, arguments: 0, error: illegal(&why).at(&declaration.span) }
        }))
    }

    /// A legal move that is preferred to this one, and the last `prefer` on the way down from it.
    fn preference_against<'m>(&self, rule: usize, options: &'m [Move]) -> Option<(&'m Move, &Span)> {
        let above = self.precedence.at_or_above(rule);
        let better = options.iter().find(|option| option.call.rule != rule && above[option.call.rule])?;
        let below = self.precedence.at_or_below(better.call.rule);
        let mut prefers = self.program().prefers.iter().filter(|prefer| prefer.over.contains(&rule));
        Some((better, &prefers.find(|prefer| prefer.preferred.iter().any(|&preferred| below[preferred]))?.span))
    }
}

impl Evaluator<'_> {
    /// How many of the words asked about are taken up by the draft's arguments and these; `None` if they disagree.
    fn words_taken(&self, more: &[Val]) -> Option<usize> {
        let Some(inquiry) = &self.inquiry else { return Some(0) };
        inquiry.agreeing(self.scene.draft.arguments.iter().map(|(_, value)| value).chain(more).map(Val::sample))
    }

    /// Whether the arguments of the draft agree with those asked about, if any are.
    pub(super) fn is_asked_about(&self) -> bool {
        self.words_taken(&[]).is_some()
    }

    /// Notes the rule that stops this way through the move, and the condition that makes it do so.
    pub(super) fn object(&mut self, why: &str, rule: &Span, condition: Option<(&Expr, bool)>) -> Result<()> {
        self.object_after([self.words_taken(&[]).unwrap_or(0), self.scene.draft.arguments.len()], why, rule, condition)
    }

    fn object_after(
        &mut self,
        [words, arguments]: [usize; 2],
        why: &str,
        rule: &Span,
        condition: Option<(&Expr, bool)>,
    ) -> Result<()> {
        let Some(inquiry) = &self.inquiry else { return Ok(()) };
        if inquiry.objection.as_ref().is_some_and(|earlier| [earlier.words, earlier.arguments] >= [words, arguments]) {
            return Ok(());
        }
        let error = Error::input(format!("`{}` is illegal: {why}", inquiry.subject));
        let error = match condition {
            Some((condition, holds)) => self.explained(error, rule, condition, holds)?,
            None => error.at(rule),
        };
        if let Some(inquiry) = &mut self.inquiry {
            inquiry.objection = Some(Objection { words, arguments, error });
        }
        Ok(())
    }

    /// Notes the furthest binder that does not offer what was asked about.
    pub(super) fn check_choice(&mut self, binders: &[Binder]) -> Result<()> {
        let mut refusal = None;
        if self.offers(binders, self.locals.len(), &mut refusal)? {
            return Ok(());
        }
        let (Some(Refusal { binder, progress, lists }), Some(inquiry)) = (refusal, &self.inquiry) else {
            return Ok(());
        };
        let name = one_line(&binder.span);
        let list = one_line(&binder.list.span);
        let wanted = inquiry.typed.words.iter().skip(progress[0]).take(binder.names.len());
        let wanted = wanted.map(ToString::to_string).collect::<Vec<_>>();
        let typed = wanted.join(if wanted.len() < binder.names.len() && wanted.len() == 2 { " to " } else { ", " });
        let items: Value = distinct(lists.iter().flatten()).into_iter().collect();
        let why = match &lists[..] {
            _ if lists.iter().all(Vec::is_empty) => format!("there is no choice for `{name}`, as `{list}` is empty"),
            [_] => format!("`{name}` cannot be {typed}, as `{list}` is {}", items.brief()),
            _ => format!("`{name}` cannot be {typed}, as `{list}` gives only {}", items.brief()),
        };
        self.object_after(progress, &why, &binder.span.to(&binder.list.span), None)
    }

    /// Whether some binding agrees with what was asked about. The earlier binders' locals begin at `first`.
    fn offers<'b>(&mut self, binders: &'b [Binder], first: usize, refusal: &mut Option<Refusal<'b>>) -> Result<bool> {
        let [binder, rest @ ..] = binders else { return Ok(true) };
        let choices = self.choices(binder)?;
        let mut agrees = false;
        for (_, item) in choices.iter() {
            let is_offered = self.scoped(|evaluator| {
                evaluator.bind(binder, &item)?;
                if evaluator.words_taken(&evaluator.locals[first..]).is_none() {
                    return Ok(false);
                }
                agrees = true;
                deeper(|| evaluator.offers(rest, first, refusal))
            })?;
            if is_offered {
                return Ok(true);
            }
        }
        let bound = &self.locals[first..];
        let progress = [self.words_taken(bound).unwrap_or(0), self.scene.draft.arguments.len() + bound.len()];
        let list = choices.iter().take(100).map(|(_, item)| item.sample()).collect();
        match refusal {
            _ if agrees => {}
            Some(earlier) if earlier.progress > progress => {}
            Some(earlier) if earlier.progress == progress => earlier.lists.push(list),
            _ => *refusal = Some(Refusal { binder, progress, lists: vec![list] }),
        }
        Ok(false)
    }
}
