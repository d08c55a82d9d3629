//! Values under loop-free normal play, found one component at a time.
//!
//! A [`Splitter`] proves from the rules how a position falls apart, and gives equal components one number. The two
//! searches, for nimbers and for canonical forms, see only those numbers, and never list the positions.

mod envelope;
mod forms;
mod general;
mod loopy;
mod misere;
mod nimbers;
mod placement;
mod plain;
mod relabel;
mod rules;
mod splitter;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::forms::FormSearch;
use self::general::General;
use self::loopy::LoopySearch;
use self::misere::MisereSearch;
use self::nimbers::NimberSearch;
use self::plain::Plain;
pub(crate) use self::rules::Invariants;
use self::rules::SumRules;
pub(crate) use self::splitter::{Halt, Part, Quota, Splitting};
use self::splitter::{Means, Splitter};
use crate::budget::Budget;
use crate::cgt::{Form, Genus, Sides};
use crate::error::Result;
use crate::ground::{Code, Ground, Play, Referee};

/// The values of one game's positions. The game has to be a two-player game with no end rule and no `again`.
pub(crate) struct Sums {
    splitter: Box<dyn Splitter>,
    impartial: bool,
    nimbers: NimberSearch,
    forms: FormSearch,
    loopy: LoopySearch,
    misere: MisereSearch,
    budget: Budget,
    quota: Option<Quota>,
}

impl Sums {
    pub fn new(ground: &Ground, invariants: Invariants, budget: &Budget) -> Result<Self> {
        budget.reserve(30 * ground.terms.weight() as u64)?;
        let mut terms = ground.terms.clone();
        let rules = SumRules::of(ground, &mut terms, invariants);
        let splitter = match placement::splitter(&rules, &terms, budget)? {
            Some(splitter) => splitter,
            None => Box::new(General::new(&rules, terms, budget)?),
        };
        Ok(Self::over(splitter, ground.play, budget))
    }

    /// Never splits a position, and needs no ground rules.
    pub fn plain(referee: Arc<dyn Referee>, invariants: Invariants, budget: &Budget) -> Self {
        let play = referee.play();
        Self::over(Box::new(Plain::new(referee, invariants, budget)), play, budget)
    }

    fn over(splitter: Box<dyn Splitter>, play: Play, budget: &Budget) -> Self {
        let (nimbers, forms, loopy) = Default::default();
        let misere = MisereSearch::new(budget);
        Self {
            splitter,
            impartial: play == Play::Impartial,
            nimbers,
            forms,
            loopy,
            misere,
            budget: budget.clone(),
            quota: None,
        }
    }

    /// The components of a position that can still be played in.
    pub fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        self.splitter.parts(slots)
    }

    pub fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        self.splitter.splitting(slots)
    }

    pub fn is_placement(&self) -> bool {
        self.splitter.is_placement()
    }

    /// The Grundy value of a sum of parts of an impartial game. It is right even if the search passed a loop by.
    pub fn nimber(&mut self, parts: &[Part]) -> Result<u32, Halt> {
        let mut means = Means { splitter: &mut *self.splitter, budget: &self.budget, quota: self.quota };
        self.nimbers.nimber(&mut means, &parts.iter().map(|part| part.id).collect::<Vec<_>>())
    }

    /// The canonical form of a sum of parts. Any loop in them is found.
    pub fn form(&mut self, parts: &[Part]) -> Result<Form, Halt> {
        if self.impartial && self.is_placement() {
            return Ok(Form::nimber(self.nimber(parts)?));
        }
        let mut means = Means { splitter: &mut *self.splitter, budget: &self.budget, quota: self.quota };
        parts.iter().try_fold(Form::ZERO, |sum, part| Ok(sum.add(self.forms.form(&mut means, part.id)?, &self.budget)?))
    }

    /// The value of a sum of parts, with loops or without.
    pub fn value(&mut self, parts: &[Part]) -> Result<Sides, Halt> {
        match self.form(parts) {
            Err(Halt::Loop) => {}
            form => return form.map(Sides::from),
        }
        let mut means = Means { splitter: &mut *self.splitter, budget: &self.budget, quota: self.quota };
        let add = |sum: Sides, part: &Part| Ok(sum.add(&self.loopy.sides(&mut means, part.id)?, &self.budget)?);
        parts.iter().try_fold(Form::ZERO.into(), add)
    }

    /// Of a position of an impartial game.
    pub fn genus(&mut self, slots: &[Code]) -> Result<Genus, Halt> {
        let summands: Vec<_> = self.parts(slots)?.iter().map(|part| part.id).collect();
        let mut means = Means { splitter: &mut *self.splitter, budget: &self.budget, quota: self.quota };
        self.misere.genus(&mut means, &summands)
    }

    /// Whether the player to move wins a sum of parts.
    pub fn wins(&mut self, parts: &[Part], mover: u8) -> Result<bool, Halt> {
        if !self.impartial {
            return Ok(self.form(parts)?.outcome_class(&self.budget)?.wins_first(mover));
        }
        let mut means = Means { splitter: &mut *self.splitter, budget: &self.budget, quota: self.quota };
        Ok(!self.nimbers.is_zero(&mut means, &mut parts.iter().map(|part| part.id).collect::<Vec<_>>())?)
    }

    /// Does some work, which ends in [`Halt::Spent`] if it needs more than its quota.
    pub fn within<T>(&mut self, quota: Option<Quota>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.quota = quota.map(|quota| match quota {
            Quota::Steps(steps) => Quota::Steps(self.splitter.effort() + Form::effort() + steps),
            Quota::Until(_) => quota,
        });
        let result = work(self);
        self.quota = None;
        result
    }

    /// How positions are split, as a clause.
    pub fn method(&self) -> &'static str {
        self.splitter.method()
    }

    /// How many different components have been met.
    pub fn components(&self) -> usize {
        self.splitter.len()
    }
}
