//! State that the rest of a position implies, unless play has left it otherwise.

use super::Evaluator;
use super::unknown::Val;
use crate::error::{Error, Result};
use crate::ground::{Code, Position, Term};
use crate::rules::Rules;

impl Rules {
    /// The position with each implied slot, but for those to keep, at what the rest of it implies.
    pub(in crate::rules) fn with_implied(
        &self,
        mut position: Position,
        keeps: impl Fn(usize) -> bool,
    ) -> Result<Position> {
        for (state, field) in self.fields().iter().enumerate().filter(|(_, field)| field.is_implied) {
            let mut evaluator = Evaluator::at(self, None, &position);
            for slot in field.slots.clone().filter(|&slot| !keeps(slot)) {
                position.slots[slot] = evaluator.implied_code(state, slot)?;
            }
        }
        Ok(position)
    }
}

impl Evaluator<'_> {
    fn implied(&mut self, state: usize, slot: usize) -> Result<Val> {
        let declaration = &self.rules.program().states[state];
        let indices: Vec<Val> = self.rules.fields()[state].indices(slot).iter().cloned().map(Val::Known).collect();
        self.framed([], |evaluator| {
            evaluator.bind_all(&declaration.indices, &indices)?;
            evaluator.eval(&declaration.initial)
        })
    }

    fn implied_code(&mut self, state: usize, slot: usize) -> Result<Code> {
        let rules = self.rules;
        let value = self.implied(state, slot)?.into_known()?;
        rules.code(slot, &value).ok_or_else(|| {
            let name = rules.slot_name(slot);
            let domain = rules.domains[slot].written();
            Error::input(format!("{name} is implied to be {}, which is outside its domain {domain}", value.brief()))
                .at(&rules.program().states[state].initial.span)
        })
    }

    /// Always, unless every assignment is a position: then an implied state adds none of its own.
    pub(super) fn is_as_implied(&mut self, state: usize) -> Result<Term> {
        if self.rules.settings().all.is_none() {
            return Ok(Term::TRUE);
        }
        let mut agreements = Vec::new();
        for slot in self.rules.fields()[state].slots.clone() {
            let held = self.read(slot)?;
            let implied = self.implied(state, slot)?;
            agreements.push(self.equal(&held, &implied)?);
        }
        Ok(self.terms.all(agreements))
    }
}
