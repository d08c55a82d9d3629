//! Arithmetic.

use super::{Guarded, ListBuilder, Val, too_open};
use crate::cgt::Dyadic;
use crate::error::Result;
use crate::ground::Term;
use crate::rules::builtin;
use crate::rules::eval::Evaluator;
use crate::rules::expr::Operator;
use crate::rules::value::Value;

/// Finer fractions would leave a term no room for its whole part.
const FINEST_SHIFT: u32 = 30;

/// A term, divided by 2 to the power of `shift`.
#[derive(Clone, Copy)]
pub(in crate::rules::eval) struct Number {
    pub term: Term,
    pub shift: u32,
}

impl Evaluator<'_> {
    pub(in crate::rules::eval) fn number(&self, number: Number) -> Val {
        match self.terms.as_constant(number.term) {
            Some(constant) => Val::Known(Dyadic::from(constant).scaled(-i64::from(number.shift)).into()),
            None => Val::Number(number),
        }
    }

    pub(in crate::rules::eval) fn integer(&self, term: Term) -> Val {
        self.number(Number { term, shift: 0 })
    }

    /// `None` unless it is a number of a size that terms can hold.
    pub(super) fn as_number(&mut self, value: &Val) -> Option<Number> {
        match value {
            &Val::Number(number) => Some(number),
            Val::Known(Value::Number(number)) if number.bits() < 60 && number.exponent() <= FINEST_SHIFT.into() => {
                let shift = number.exponent() as u32;
                Some(Number { term: self.terms.constant(number.scaled(shift.into()).to_i64()?), shift })
            }
            _ => None,
        }
    }

    /// The value as a number, with a fault wherever it is something else.
    pub(in crate::rules::eval) fn numeric(&mut self, value: &Val, what: &str) -> Result<Number> {
        let value = if value.has_cases() {
            self.distribute(value, |evaluator, case| evaluator.numeric(case, what).map(Val::Number))?
        } else {
            value.clone()
        };
        if !value.is_number() {
            return Err(builtin::expected(what, &value.sample()));
        }
        self.as_number(&value).ok_or_else(|| too_open("a number here is too large, or too fine a fraction"))
    }

    /// The number in units of 2 to the minus `shift`, which is at least its own.
    pub(in crate::rules::eval) fn scaled(&mut self, number: Number, shift: u32) -> Term {
        if shift == number.shift {
            number.term
        } else {
            self.terms.linear(0, [(number.term, 1 << (shift - number.shift))])
        }
    }

    /// Both numbers in the same units, and the shift of those.
    pub(super) fn aligned(&mut self, a: &Val, b: &Val) -> Option<(Term, Term, u32)> {
        let (a, b) = (self.as_number(a)?, self.as_number(b)?);
        let shift = a.shift.max(b.shift);
        Some((self.scaled(a, shift), self.scaled(b, shift), shift))
    }

    pub(in crate::rules::eval) fn operate(&mut self, operator: Operator, a: &Val, b: &Val) -> Result<Val> {
        let budget = self.rules.budget();
        if let (Val::Known(a), Val::Known(b)) = (a, b) {
            let result = builtin::operate(operator, a, b, budget)?;
            self.spend(result.footprint() / 4)?;
            return Ok(Val::Known(result));
        }
        if a.has_cases() {
            return self.distribute(a, |evaluator, a| evaluator.operate(operator, a, b));
        }
        if b.has_cases() {
            return self.distribute(b, |evaluator, b| evaluator.operate(operator, a, b));
        }
        if operator == Operator::Add && a.is_list() && b.is_list() {
            let mut list = ListBuilder::default();
            for part in [a, b] {
                self.spend(part.footprint())?;
                self.items(part, &String::new)?.iter().try_for_each(|(guard, item)| list.push(guard, item))?;
            }
            return list.finish();
        }
        if let Some(number) = self.operate_on_numbers(operator, a, b).filter(|number| number.shift <= FINEST_SHIFT) {
            return Ok(self.number(number));
        }
        if a.is_list() || b.is_list() {
            return builtin::operate(operator, &a.sample(), &b.sample(), budget).map(Val::Known);
        }
        self.lift(&[a.clone(), b.clone()], |_, pair| builtin::operate(operator, &pair[0], &pair[1], budget))
    }

    fn operate_on_numbers(&mut self, operator: Operator, a: &Val, b: &Val) -> Option<Number> {
        if operator == Operator::Multiply {
            let (a, b) = (self.as_number(a)?, self.as_number(b)?);
            return Some(Number { term: self.terms.multiply(a.term, b.term), shift: a.shift + b.shift });
        }
        let (a, b, shift) = self.aligned(a, b)?;
        Some(match operator {
            Operator::Add => Number { term: self.terms.add(a, b), shift },
            Operator::Subtract => Number { term: self.terms.subtract(a, b), shift },
            Operator::Quotient | Operator::Remainder => {
                let by_zero = self.terms.zero(b);
                self.fault_if(by_zero);
                match operator {
                    Operator::Quotient => Number { term: self.terms.quotient(a, b), shift: 0 },
                    _ => Number { term: self.terms.remainder(a, b), shift },
                }
            }
            Operator::Multiply | Operator::Divide if self.terms.as_constant(b).is_none() => {
                // Unless the division is known to be exact, its result may be any fraction, and needs cases.
                let remainder = self.terms.remainder(a, b);
                let exact = self.terms.zero(remainder);
                let by_zero = self.terms.zero(b);
                if !self.has_assumed(exact) {
                    return None;
                }
                self.fault_if(by_zero);
                Number { term: self.terms.quotient(a, b), shift: 0 }
            }
            Operator::Multiply | Operator::Divide => {
                let divisor = self.terms.as_constant(b).filter(|&divisor| divisor != 0)?;
                let shift = divisor.trailing_zeros();
                let odd = self.terms.constant(divisor >> shift);
                let remainder = self.terms.remainder(a, odd);
                let exact = self.terms.zero(remainder);
                let inexact = self.terms.not(exact);
                self.fault_if(inexact);
                Number { term: self.terms.quotient(a, odd), shift }
            }
        })
    }

    pub(in crate::rules::eval) fn negate(&mut self, value: &Val) -> Result<Val> {
        match *value {
            Val::Number(Number { term, shift }) => {
                Ok(Val::Number(Number { term: self.terms.linear(0, [(term, -1)]), shift }))
            }
            _ if value.has_cases() => self.distribute(value, Self::negate),
            _ => builtin::negate(&value.sample(), self.rules.budget()).map(Val::Known),
        }
    }

    /// `first`, plus each part where its guard holds.
    pub(in crate::rules::eval) fn total(&mut self, first: Val, parts: Vec<Guarded>) -> Result<Val> {
        if parts.is_empty() {
            return Ok(first);
        }
        let everything = [(Term::TRUE, &first)].into_iter().chain(parts.iter().map(|(guard, part)| (*guard, part)));
        let numbers: Option<Vec<_>> = everything.map(|(guard, part)| Some((guard, self.as_number(part)?))).collect();
        let Some(numbers) = numbers else {
            return parts
                .into_iter()
                .try_fold(first, |sum, (guard, part)| self.add_under(guard, sum, Operator::Add, &part));
        };
        let shift = numbers.iter().map(|(_, number)| number.shift).max().unwrap_or(0);
        let mut multiples = Vec::new();
        for (guard, number) in numbers {
            let term = self.scaled(number, shift);
            multiples.push(match self.terms.as_constant(term) {
                Some(constant) => (guard, constant),
                None => (self.terms.select(guard, term, Term::FALSE), 1),
            });
        }
        let term = self.terms.linear(0, multiples);
        Ok(self.number(Number { term, shift }))
    }

    /// `value` with an amount added or subtracted where the guard holds.
    pub(in crate::rules::eval) fn add_under(
        &mut self,
        guard: Term,
        value: Val,
        sign: Operator,
        amount: &Val,
    ) -> Result<Val> {
        if guard != Term::TRUE && self.aligned(&value, amount).is_some() {
            let amount = if sign == Operator::Add { amount.clone() } else { self.negate(amount)? };
            return self.total(value, vec![(guard, amount)]);
        }
        match self.under(guard, |evaluator| evaluator.operate(sign, &value, amount))? {
            Some(changed) => self.select(guard, changed, value),
            None => Ok(value),
        }
    }
}
