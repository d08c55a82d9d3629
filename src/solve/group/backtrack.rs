//! Looking down a stabiliser chain for an element that takes an arrangement to the goal.
//!
//! Where the counters differ and the goal is one arrangement there is never a choice, and this is the plain test of
//! membership. Otherwise it is a backtrack search, which may give up.

use super::chain::Group;
use super::counters::{Counter, Counters};
use super::goal::Pattern;
use super::permutation::Permutation;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Term, Terms};

pub(super) enum Finding {
    Element(Permutation),
    Nothing,
    GaveUp,
}

pub(super) struct Backtrack<'a> {
    pub group: &'a Group,
    pub counters: &'a Counters,
    pub terms: &'a Terms,
    pub arrangement: &'a [Counter],
    pub budget: &'a Budget,
    /// How many more choices may be tried.
    pub patience: usize,
}

/// A pattern, with its conditions sorted by the depth at which all that they read is settled.
struct Aim<'a> {
    pattern: &'a Pattern,
    after: &'a Permutation,
    due: Vec<Vec<Term>>,
    codes: Vec<Code>,
}

impl Backtrack<'_> {
    /// An element which, followed by `after`, makes the arrangement fit the pattern.
    pub fn find(&mut self, pattern: &Pattern, after: &Permutation) -> Result<Finding> {
        let levels = self.group.levels();
        let degree = self.group.degree();
        let mut depths = vec![0; degree];
        for (depth, level) in (1..).zip(levels) {
            level.settles.iter().for_each(|&point| depths[after.image(point)] = depth);
        }
        let mut due = vec![Vec::new(); levels.len() + 1];
        for (condition, read) in &pattern.conditions {
            due[read.iter().map(|slot| depths[slot.index()]).max().unwrap_or(0)].push(*condition);
        }
        let fixed: Vec<usize> = (0..degree).filter(|&point| depths[after.image(point)] == 0).collect();
        self.descend(
            &mut Aim { pattern, after, due, codes: vec![0; degree] },
            0,
            &fixed,
            &Permutation::identity(degree),
        )
    }

    /// `source` says from where each point that is settled so far gets its counter.
    fn descend(&mut self, aim: &mut Aim, depth: usize, settled: &[usize], source: &Permutation) -> Result<Finding> {
        for &point in settled {
            let Some(code) = self.code_if_allowed(aim, point, source.image(point)) else { return Ok(Finding::Nothing) };
            aim.codes[aim.after.image(point)] = code;
        }
        if !aim.due[depth].iter().all(|&condition| self.terms.at(&aim.codes).holds(condition)) {
            return Ok(Finding::Nothing);
        }
        let group = self.group;
        let Some(level) = group.levels().get(depth) else { return Ok(Finding::Element(source.inverse())) };
        for &point in &level.orbit {
            if self.code_if_allowed(aim, level.orbit[0], source.image(point)).is_none() {
                continue;
            }
            self.budget.check()?;
            let Some(patience) = self.patience.checked_sub(1) else { return Ok(Finding::GaveUp) };
            self.patience = patience;
            let Some(homeward) = group.homeward(depth, point) else { continue };
            let source = homeward.inverse().then(source);
            match stacker::maybe_grow(64 << 10, 1 << 20, || self.descend(aim, depth + 1, &level.settles, &source))? {
                Finding::Nothing => {}
                finding => return Ok(finding),
            }
        }
        Ok(Finding::Nothing)
    }

    fn code_if_allowed(&self, aim: &Aim, point: usize, from: usize) -> Option<Code> {
        let slot = aim.after.image(point);
        let counter = self.arrangement[from];
        self.counters.code(slot, counter).filter(|_| aim.pattern.allowed[slot].contains(counter.into()))
    }
}
