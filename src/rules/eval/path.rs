//! Where evaluation has got to at an unknown position, and the faults that it meets on the way.
//!
//! An error that only some positions would meet is no error yet: it is recorded as a condition. Whatever is computed
//! after a fault means nothing, and no position without a fault depends on it.

use super::Evaluator;
use crate::error::{ErrorKind, Result};
use crate::ground::{Node, Term};

#[derive(Default)]
pub(super) struct Path {
    /// The conditions of the enclosing branches.
    guards: Vec<Term>,
    /// What must have held for evaluation to go on: earlier operands of `and`, and `require`s.
    pub assumed: Vec<Term>,
    faults: Vec<Term>,
}

impl Evaluator<'_> {
    /// Records that evaluation fails if it comes here and the condition holds.
    pub(super) fn fault_if(&mut self, condition: Term) {
        if condition != Term::FALSE {
            let here = self.terms.all(self.path.guards.iter().chain(&self.path.assumed).copied());
            let fault = self.both(here, condition);
            self.path.faults.push(fault);
        }
    }

    pub(super) fn assume(&mut self, condition: Term) {
        if condition != Term::TRUE {
            self.path.assumed.push(condition);
        }
    }

    /// Whether evaluation can have come here only if the condition holds.
    pub(super) fn has_assumed(&self, condition: Term) -> bool {
        let mut known = self.path.guards.iter().chain(&self.path.assumed);
        known.any(|known| self.terms.conjuncts(known).contains(&condition))
    }

    /// Does the work where the guard holds. `None` if that is nowhere, or if it fails wherever that is.
    pub(super) fn under<T>(&mut self, guard: Term, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match guard {
            Term::FALSE => Ok(None),
            Term::TRUE => work(self).map(Some),
            _ => {
                self.path.guards.push(guard);
                let result = self.attempt(work);
                self.path.guards.pop();
                result
            }
        }
    }

    /// At an unknown position, turns the failure of the work into a fault. Whoever assumes something has to do this
    /// before taking the assumption back.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match work(self) {
            Err(error) if self.is_grounding() && error.kind() == ErrorKind::Input => {
                self.fault_if(Term::TRUE);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Does the work as if nothing had led up to it, and gives the condition for its failing. The result can then be
    /// used again wherever evaluation has got to.
    pub(super) fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Term)> {
        let outer = std::mem::take(&mut self.path);
        let result = work(self);
        let faults = std::mem::replace(&mut self.path, outer).faults;
        Ok((result?, if faults.is_empty() { Term::FALSE } else { self.terms.any(faults) }))
    }

    /// `and`, which also sees that `heap - n >= 0` rules out `heap - n < -1`. Most faults vanish this way.
    pub(super) fn both(&mut self, known: Term, condition: Term) -> Term {
        let both = self.terms.and(known, condition);
        if both == Term::FALSE {
            return both;
        }
        let margins = |evaluator: &Self, term: Term| -> Vec<Term> {
            let parts = evaluator.terms.conjuncts(&term).iter();
            parts
                .filter_map(|&part| {
                    if let Node::NonNegative(margin) = evaluator.terms.node(part) { Some(*margin) } else { None }
                })
                .collect()
        };
        for margin in margins(self, condition) {
            for other in margins(self, known) {
                let sum = self.terms.add(margin, other);
                if self.terms.bounds(sum).high < 0 {
                    return Term::FALSE;
                }
            }
        }
        both
    }
}
