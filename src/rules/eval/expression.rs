//! Evaluating expressions.

use smallvec::SmallVec;

use super::unknown::{ListBuilder, Val};
use super::{Evaluator, deeper};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Term;
use crate::rules::builtin::Interval;
use crate::rules::expr::{Clause, Comparison, Expr, ExprKind, Operator};
use crate::rules::value::Value;
use crate::source::Span;

pub(super) type Vals = SmallVec<[Val; 3]>;

/// Points an error at the span, unless it points somewhere already or has no place.
pub(super) fn located(error: Error, span: &Span) -> Error {
    if error.kind() == ErrorKind::Interrupted { error } else { error.at(span) }
}

impl Evaluator<'_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Val> {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(Val::Known(value.clone())),
            ExprKind::Local(place) => {
                self.lowest_read = self.lowest_read.min(self.frame + place);
                Ok(self.locals[self.frame + place].clone())
            }
            _ => deeper(|| self.traced(&expr.span, |evaluator| evaluator.compound(expr)))
                .map_err(|error| located(error, &expr.span)),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Result<Val> {
        self.spend(1)?;
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Local(_) => self.eval(expr),
            &ExprKind::Param(index) => self.param(index).map(Val::Known),
            ExprKind::Call(index, arguments) => self.call(*index, arguments),
            ExprKind::Slot(state, indices) => self.slot(*state, indices),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            ExprKind::List(items) => self.written_list(items),
            ExprKind::Comprehension(item, clauses) => self.comprehension(item, clauses, expr),
            ExprKind::Index(list, indices) => self.indexed(list, indices),
            ExprKind::Negate(operand) => self.eval(operand).and_then(|operand| self.negate(&operand)),
            ExprKind::Not(operand) => self.condition(operand).map(|holds| Val::condition(self.terms.not(holds))),
            ExprKind::And(operands) => self.chain(operands, true).map(Val::condition),
            ExprKind::Or(operands) => self.chain(operands, false).map(Val::condition),
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest),
            ExprKind::Compare(comparison, sides) => self.comparison(*comparison, sides).map(Val::condition),
            ExprKind::Range(ends) => self.written_range(ends),
            ExprKind::If(arms, otherwise) => self.conditional(arms, otherwise),
            ExprKind::Let(values, body) => self.scoped(|evaluator| {
                evaluator.declare(values)?;
                evaluator.eval(body)
            }),
            ExprKind::With(with) => self.with(with, expr).map(Val::Known),
            &ExprKind::AsImplied(state) => self.is_as_implied(state).map(Val::condition),
        }
    }

    /// For an expression that the position does not enter, or at a known position.
    pub(in crate::rules) fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.eval(expr)?.into_known()
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Term> {
        let value = self.eval(expr)?;
        self.truth(&value, "a condition must be a boolean").map_err(|error| located(error, &expr.span))
    }

    pub(super) fn eval_each(&mut self, exprs: &[Expr]) -> Result<Vals> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    pub(super) fn declare(&mut self, values: &[Expr]) -> Result<()> {
        for value in values {
            let value = self.eval(value)?;
            self.locals.push(value);
        }
        Ok(())
    }

    /// `and` goes on while its operands are true, and `or` while they are false.
    fn chain(&mut self, operands: &[Expr], goes_on: bool) -> Result<Term> {
        let mark = self.path.assumed.len();
        for operand in operands {
            let holds = if self.path.assumed.len() == mark {
                Some(self.condition(operand)?)
            } else {
                self.attempt(|evaluator| evaluator.condition(operand))?
            };
            let onward = holds.map_or(Term::FALSE, |holds| if goes_on { holds } else { self.terms.not(holds) });
            if onward == Term::FALSE {
                self.path.assumed.truncate(mark);
                return Ok((!goes_on).into());
            }
            self.assume(onward);
        }
        let through = self.take_back(mark);
        Ok(if goes_on { through } else { self.terms.not(through) })
    }

    /// Takes back what was assumed since the mark, and gives its conjunction.
    pub(super) fn take_back(&mut self, mark: usize) -> Term {
        if self.path.assumed.len() == mark { Term::TRUE } else { self.terms.all(self.path.assumed.drain(mark..)) }
    }

    fn conditional(&mut self, arms: &[(Expr, Expr)], otherwise: &Expr) -> Result<Val> {
        let mut cases = Vec::new();
        let mut undecided = Term::TRUE;
        for (condition, result) in arms {
            let Some(holds) = self.under(undecided, |evaluator| evaluator.condition(condition))? else {
                return self.mix(cases);
            };
            let guard = self.terms.and(undecided, holds);
            if guard == Term::TRUE {
                return self.eval(result);
            }
            cases.extend(self.under(guard, |evaluator| Ok((guard, evaluator.eval(result)?)))?);
            let fails = self.terms.not(holds);
            undecided = self.terms.and(undecided, fails);
        }
        if undecided == Term::TRUE {
            return self.eval(otherwise);
        }
        cases.extend(self.under(undecided, |evaluator| Ok((undecided, evaluator.eval(otherwise)?)))?);
        self.mix(cases)
    }

    fn arithmetic(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Result<Val> {
        let mut result = self.eval(first)?;
        for (operator, operand) in rest {
            let value = self.eval(operand)?;
            let so_far = |error| located(error, &first.span.to(&operand.span));
            result = self.operate(*operator, &result, &value).map_err(so_far)?;
        }
        Ok(result)
    }

    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Result<Term> {
        let a = self.eval(left)?;
        let holds = if let (Comparison::In | Comparison::NotIn, ExprKind::Range(ends)) = (comparison, &right.kind) {
            let low = self.eval(&ends[0])?;
            let high = self.eval(&ends[1])?;
            self.within(&a, &low, &high)?
        } else {
            let b = self.eval(right)?;
            match comparison {
                Comparison::Equal | Comparison::NotEqual => self.equal(&a, &b)?,
                Comparison::In | Comparison::NotIn => self.contains(&b, &a)?,
                Comparison::Less | Comparison::AtMost => self.before(&a, &b, comparison == Comparison::AtMost)?,
                Comparison::Greater | Comparison::AtLeast => self.before(&b, &a, comparison == Comparison::AtLeast)?,
            }
        };
        Ok(if matches!(comparison, Comparison::NotEqual | Comparison::NotIn) { self.terms.not(holds) } else { holds })
    }

    /// `item in low..high`, without listing the range where that can be helped.
    fn within(&mut self, item: &Val, low: &Val, high: &Val) -> Result<Term> {
        if let (Some(low), Some(high)) = (low.known(), high.known()) {
            let interval = Interval::new(low, high)?;
            match item {
                Val::Known(Value::Number(number)) => return Ok(interval.contains(number).into()),
                Val::Known(Value::Symbol(_)) => return Ok(Term::FALSE),
                _ => {}
            }
        }
        if [item, low, high].iter().all(|value| value.is_integer()) {
            let bounds = [self.before(low, item, true)?, self.before(item, high, true)?];
            return Ok(self.terms.all(bounds));
        }
        let range = self.range(low, high)?;
        self.contains(&range, item)
    }

    fn written_range(&mut self, [low, high]: &[Expr; 2]) -> Result<Val> {
        let low = self.eval(low)?;
        let high = self.eval(high)?;
        self.range(&low, &high)
    }

    fn written_list(&mut self, items: &[Expr]) -> Result<Val> {
        let mut list = ListBuilder::default();
        for item in items {
            list.push(Term::TRUE, self.eval(item)?)?;
        }
        list.finish()
    }

    fn comprehension(&mut self, item: &Expr, clauses: &[Clause], whole: &Expr) -> Result<Val> {
        self.once_for_the_game(clauses, whole, |evaluator| {
            let mut list = ListBuilder::default();
            let _ = evaluator.each(clauses, &mut |evaluator, guard| {
                list.push(guard, evaluator.eval(item)?)?;
                Ok(std::ops::ControlFlow::Continue(()))
            })?;
            list.finish()
        })
    }

    fn indexed(&mut self, list: &Expr, indices: &[Expr]) -> Result<Val> {
        let mut value = self.eval(list)?;
        for index in indices {
            let index = self.eval(index)?;
            value = self.index(&value, &index)?;
        }
        Ok(value)
    }

    fn slot(&mut self, state: usize, indices: &[Expr]) -> Result<Val> {
        let indices = self.eval_each(indices)?;
        let mut cases = Vec::new();
        for (guard, slot) in self.slots(state, &indices)? {
            let value = self.read(slot)?;
            if guard == Term::TRUE {
                return Ok(value);
            }
            cases.push((guard, value));
        }
        self.mix(cases)
    }
}
