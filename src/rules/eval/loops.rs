//! Running through binders and the clauses of comprehensions.

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::expression::located;
use super::unknown::{Guarded, Val};
use super::{Evaluator, deeper};
use crate::error::{Error, Result};
use crate::graph::makers::{self, Digraphs};
use crate::ground::Term;
use crate::rules::builtin::{Arguments, Interval, expected};
use crate::rules::expr::{Binder, Clause, Expr, ExprKind};
use crate::rules::limits;
use crate::rules::value::{List, Value};

const NEEDS_A_LIST: &str = "a list is needed here";

/// Is called for each item of a comprehension, with the condition for its being there.
pub(super) type Sink<'s, 'a> = dyn FnMut(&mut Evaluator<'a>, Term) -> Result<ControlFlow<()>> + 's;

/// The items of a list. Those of a long list that follows a pattern are made one at a time.
pub(super) enum Items {
    Known(List),
    Guarded(Rc<[Guarded]>),
    Interval(Interval, usize),
    Digraphs(Digraphs),
}

impl Items {
    pub fn len(&self) -> usize {
        match self {
            Self::Known(list) => list.len(),
            Self::Guarded(items) => items.len(),
            Self::Interval(_, length) => *length,
            Self::Digraphs(all) => all.len(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Guarded> {
        (0..self.len()).map(|place| match self {
            Self::Known(list) => (Term::TRUE, Val::Known(list[place].clone())),
            Self::Guarded(items) => items[place].clone(),
            Self::Interval(interval, _) => (Term::TRUE, Val::Known(interval.get(place))),
            Self::Digraphs(all) => (Term::TRUE, Val::Known(all.get(place).into())),
        })
    }
}

/// Every way to bind some binders: a guard, and an item of each binder's list.
#[derive(Default)]
pub(super) struct Bindings {
    guards: Vec<Term>,
    items: Vec<Val>,
}

impl Bindings {
    pub fn iter(&self) -> impl Iterator<Item = (Term, &[Val])> {
        let width = self.items.len() / self.guards.len().max(1);
        self.guards.iter().enumerate().map(move |(i, &guard)| (guard, &self.items[i * width..][..width]))
    }
}

/// What a `while` needs to know of the loop before it.
struct Loop {
    /// Whether no `while` has failed yet.
    running: Term,
    /// Whether the current item is there, and has passed the `if`s so far.
    reached: Term,
}

impl<'a> Evaluator<'a> {
    /// `what` reads like "`for` needs a list".
    pub(super) fn items_of(&mut self, list: &Expr, what: &dyn Fn() -> String) -> Result<Items> {
        let items = match &list.kind {
            ExprKind::Range(ends) => match (self.eval(&ends[0])?, self.eval(&ends[1])?) {
                (Val::Known(low), Val::Known(high)) => Interval::new(&low, &high)
                    .and_then(|interval| interval.length().map(|length| Items::Interval(interval, length))),
                (low, high) => self.range(&low, &high).and_then(|range| self.items(&range, what)),
            },
            ExprKind::Builtin(builtin, arguments) if builtin.name() == "digraphs" && !self.is_grounding() => {
                let order = self.value(&arguments[0])?;
                let call = Arguments { function: "digraphs", rules: self.rules, values: &[], span: &list.span };
                call.natural(&order).and_then(makers::digraphs).map(Items::Digraphs)
            }
            _ => self.eval(list).and_then(|value| self.items(&value, what)),
        };
        items.map_err(|error| located(error, &list.span))
    }

    pub(super) fn choices(&mut self, binder: &Binder) -> Result<Items> {
        self.items_of(&binder.list, &|| NEEDS_A_LIST.to_owned())
    }

    /// Pushes the binder's locals.
    pub(super) fn bind(&mut self, binder: &Binder, item: &Val) -> Result<()> {
        if !binder.unpacks {
            self.locals.extend(binder.names.first().map(|_| item.clone()));
            return Ok(());
        }
        let wanted = binder.names.len();
        match item {
            Val::Known(Value::List(parts)) if parts.len() == wanted => {
                self.locals.extend(parts.iter().cloned().map(Val::Known));
            }
            Val::Known(value) => {
                let pattern = format!("`{}` takes apart a list of {wanted}", binder.span.text());
                let error = match value {
                    Value::List(parts) => Error::input(format!("{pattern}, but {} has {}", value.brief(), parts.len())),
                    _ => expected(&pattern, value),
                };
                return Err(error.at(&binder.span));
            }
            _ => {
                let items = self.items(item, &String::new)?;
                let length = self.length(&items);
                let fitting = self.terms.constant(wanted as i64);
                let fits = self.terms.equal(length, fitting);
                let misfit = self.terms.not(fits);
                self.fault_if(misfit);
                for place in 0..wanted {
                    let part = self.index(item, &Val::Known(place.into()))?;
                    self.locals.push(part);
                }
            }
        }
        Ok(())
    }

    /// They are listed before any is used, so that too many are refused at once. `what` reads like "moves of `slide`".
    pub(super) fn bindings(&mut self, binders: &[Binder], limit: usize, what: &dyn Fn() -> String) -> Result<Bindings> {
        let mut bindings = Bindings::default();
        if self.extend_bindings(binders, Term::TRUE, &mut Vec::new(), &mut bindings, limit)?.is_break() {
            let span = binders[0].span.to(&binders[binders.len() - 1].list.span);
            return Err(Error::limit(format!("there would be more than the limit of {limit} {}", what())).at(&span));
        }
        Ok(bindings)
    }

    /// Breaks on passing the limit.
    fn extend_bindings(
        &mut self,
        binders: &[Binder],
        guard: Term,
        chosen: &mut Vec<Val>,
        bindings: &mut Bindings,
        limit: usize,
    ) -> Result<ControlFlow<()>> {
        let [binder, rest @ ..] = binders else {
            bindings.guards.push(guard);
            bindings.items.extend_from_slice(chosen);
            return Ok(if bindings.guards.len() > limit { Break(()) } else { Continue(()) });
        };
        for (there, item) in self.choices(binder)?.iter() {
            self.spend(1)?;
            let guard = self.terms.and(guard, there);
            if guard == Term::FALSE {
                continue;
            }
            chosen.push(item);
            let flow = self.under(there, |evaluator| {
                evaluator.scoped(|evaluator| {
                    evaluator.bind(binder, &chosen[chosen.len() - 1])?;
                    deeper(|| evaluator.extend_bindings(rest, guard, chosen, bindings, limit))
                })
            })?;
            chosen.pop();
            if flow == Some(Break(())) {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    pub(super) fn statement_bindings(&mut self, binders: &[Binder]) -> Result<Bindings> {
        self.bindings(binders, limits::BINDINGS, &|| "combinations of these".to_owned())
    }

    pub(super) fn bind_all(&mut self, binders: &[Binder], items: &[Val]) -> Result<()> {
        binders.iter().zip(items).try_for_each(|(binder, item)| self.bind(binder, item))
    }

    /// Runs through the clauses of a comprehension, until the sink breaks.
    pub(super) fn each(&mut self, clauses: &[Clause], sink: &mut Sink<'_, 'a>) -> Result<ControlFlow<()>> {
        self.clauses(clauses, Term::TRUE, &mut Loop { running: Term::TRUE, reached: Term::TRUE }, sink)
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        guard: Term,
        outer: &mut Loop,
        sink: &mut Sink<'_, 'a>,
    ) -> Result<ControlFlow<()>> {
        let [clause, rest @ ..] = clauses else { return sink(self, guard) };
        let mut inner = Loop { running: Term::TRUE, reached: Term::TRUE };
        match clause {
            Clause::If(condition) | Clause::While(condition) => {
                let holds = self.condition(condition)?;
                if matches!(clause, Clause::While(_)) {
                    let skipped = self.terms.not(outer.reached);
                    let survives = self.terms.or(skipped, holds);
                    outer.running = self.terms.and(outer.running, survives);
                } else {
                    outer.reached = self.terms.and(outer.reached, holds);
                }
                self.onward(rest, [guard, holds], outer, sink)
            }
            Clause::For(binder) => {
                for (case, items) in self.runs(binder, rest)? {
                    inner.running = Term::TRUE;
                    for (there, item) in items.iter() {
                        self.spend(1)?;
                        inner.reached = self.terms.and(case, there);
                        let here = self.terms.and(inner.running, inner.reached);
                        let flow =
                            self.scoped(|evaluator| match evaluator.under(here, |it| it.bind(binder, &item))? {
                                Some(()) => evaluator.onward(rest, [guard, here], &mut inner, sink),
                                None => Ok(Continue(())),
                            })?;
                        if flow.is_break() {
                            return Ok(flow);
                        } else if inner.running == Term::FALSE {
                            break;
                        }
                    }
                }
                Ok(Continue(()))
            }
            Clause::EachPosition(span) | Clause::EachOption(span) => {
                let mut flow = Continue(());
                let mut visit = |evaluator: &mut Self| {
                    inner.reached = Term::TRUE;
                    flow = evaluator.onward(rest, [guard, Term::TRUE], &mut inner, sink)?;
                    Ok(if inner.running == Term::FALSE { Break(()) } else { flow })
                };
                let visited = match clause {
                    Clause::EachPosition(_) => self.each_position(&mut visit),
                    _ => self.each_option(&mut visit),
                };
                visited.map_err(|error| located(error, span))?;
                Ok(flow)
            }
        }
    }

    /// The items of a loop. A `while` ties each item to all before it, so there each case of the list is kept apart.
    fn runs(&mut self, binder: &Binder, later: &[Clause]) -> Result<SmallVec<[(Term, Items); 1]>> {
        let may_stop = self.is_grounding() && later.iter().any(|clause| matches!(clause, Clause::While(_)));
        if !may_stop || matches!(binder.list.kind, ExprKind::Range(_)) {
            return Ok(smallvec![(Term::TRUE, self.choices(binder)?)]);
        }
        let list = self.eval(&binder.list)?;
        self.items_by_case(&list, &|| NEEDS_A_LIST.to_owned()).map_err(|error| located(error, &binder.list.span))
    }

    /// Goes on to the later clauses, where the newest condition holds.
    fn onward(
        &mut self,
        clauses: &[Clause],
        [guard, newest]: [Term; 2],
        within: &mut Loop,
        sink: &mut Sink<'_, 'a>,
    ) -> Result<ControlFlow<()>> {
        match self.terms.and(guard, newest) {
            Term::FALSE => Ok(Continue(())),
            guard => deeper(|| self.under(newest, |evaluator| evaluator.clauses(clauses, guard, within, sink)))
                .map(|flow| flow.unwrap_or(Continue(()))),
        }
    }
}
