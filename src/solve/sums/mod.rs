//! Values under normal and misère play, found one component at a time.
//!
//! A [`Splitter`] proves from the rules how a position falls apart, and gives equal components one number. The
//! searches see only those numbers, and never list the positions.
//!
//! The first whose proof succeeds is used: placement, rooted, tokens, patterns, general, and else plain, for `split`
//! and for rules that are not ground. The keys of placements and patterns name no game, so one *archive* of them serves
//! a whole run. With loops, Grundy values come from the position graph, and other values by sidling, one strong
//! component at a time.

mod archive;
mod distance;
mod envelope;
mod forms;
mod general;
mod loopy;
mod misere;
mod nimbers;
mod patterns;
mod placement;
mod plain;
mod relabel;
mod rooted;
mod rules;
mod splitter;
mod team;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::Arc;

pub(crate) use self::archive::Archive;
use self::distance::DistanceSearch;
use self::general::General;
use self::loopy::LoopySearch;
use self::misere::MisereSearch;
use self::nimbers::NimberSearch;
use self::plain::Plain;
pub(crate) use self::rules::Invariants;
use self::rules::SumRules;
use self::splitter::{ComponentId, Means, Splitter};
pub(crate) use self::splitter::{Halt, Part, Quota, Splitting};
use crate::budget::Budget;
use crate::cgt::{Form, Genus, Sides};
use crate::error::Result;
use crate::ground::{Code, Ground, Play, Referee, SplitRules};

/// The values of one game's positions. The game has to be a two-player game with no end rule and no `again`.
pub(crate) struct Sums {
    source: Source,
    play: Play,
    nimbers: NimberSearch,
    loopy: LoopySearch,
    misere: MisereSearch,
    distances: DistanceSearch,
}

/// What lasts of the [`Means`].
struct Source {
    splitter: Box<dyn Splitter>,
    archive: Arc<Archive>,
    budget: Budget,
    quota: Option<Quota>,
}

impl Source {
    fn means(&mut self) -> Means<'_> {
        let Self { splitter, archive, budget, quota } = self;
        Means { splitter: &mut **splitter, archive, budget, quota: *quota, team: None }
    }
}

fn ids(parts: &[Part]) -> Vec<ComponentId> {
    parts.iter().map(|part| part.id).collect()
}

impl Sums {
    /// The archive may be that of any other games.
    pub fn new(ground: &Ground, invariants: Invariants, archive: &Arc<Archive>, budget: &Budget) -> Result<Self> {
        budget.reserve(30 * ground.terms.weight() as u64)?;
        let mut terms = ground.terms.clone();
        let rules = SumRules::of(ground, &mut terms, invariants);
        let proofs: [&dyn Fn() -> Result<_>; 4] = [
            &|| placement::splitter(&rules, &terms, archive, budget),
            &|| rooted::splitter(&rules, &terms, budget),
            &|| tokens::splitter(&rules, &terms, budget),
            &|| patterns::splitter(&rules, &terms, archive, budget),
        ];
        let proved = proofs.iter().find_map(|proof| proof().transpose());
        let splitter = match proved {
            Some(splitter) => splitter?,
            None => Box::new(General::new(&rules, terms, budget)?),
        };
        let archive = if splitter.is_shared() { Arc::clone(archive) } else { Arc::default() };
        Ok(Self::over(splitter, archive, ground.play, budget))
    }

    /// Splits a position only where the rules do.
    pub fn plain(rules: Arc<dyn Referee>, ground: Option<SplitRules>, invariants: Invariants, budget: &Budget) -> Self {
        let play = rules.play();
        Self::over(Box::new(Plain::new(rules, ground, invariants, budget)), Arc::default(), play, budget)
    }

    fn over(splitter: Box<dyn Splitter>, archive: Arc<Archive>, play: Play, budget: &Budget) -> Self {
        let (nimbers, loopy, distances) = Default::default();
        let source = Source { splitter, archive, budget: budget.clone(), quota: None };
        Self { source, play, nimbers, loopy, misere: MisereSearch::new(budget), distances }
    }

    /// The components of a position that can still be played in.
    pub fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        self.source.splitter.parts(slots)
    }

    pub fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        self.source.splitter.splitting(slots)
    }

    pub fn is_placement(&self) -> bool {
        self.source.splitter.is_placement()
    }

    /// The Grundy value of a sum of parts of an impartial game. It is right even if the search passed a loop by.
    pub fn nimber(&mut self, parts: &[Part]) -> Result<u32, Halt> {
        team::together(&mut self.nimbers, &mut self.source.means(), &ids(parts), NimberSearch::nimber)
    }

    /// The canonical form of a sum of parts. Any loop in them is found.
    pub fn form(&mut self, parts: &[Part]) -> Result<Form, Halt> {
        if self.play == Play::Impartial && self.is_placement() {
            return Ok(Form::nimber(self.nimber(parts)?));
        }
        forms::form(&mut self.source.means(), &ids(parts))
    }

    /// The value of a sum of parts, with loops or without.
    pub fn value(&mut self, parts: &[Part]) -> Result<Sides, Halt> {
        match self.form(parts) {
            Err(Halt::Loop) => {}
            form => return form.map(Sides::from),
        }
        let mut means = self.source.means();
        let values: Vec<_> =
            parts.iter().map(|part| self.loopy.sides(&mut means, part.id)).collect::<Result<_, _>>()?;
        Ok(Sides::sum(&values, means.steps_left(), means.budget)?)
    }

    /// Of a position of an impartial game.
    pub fn genus(&mut self, slots: &[Code]) -> Result<Genus, Halt> {
        let parts = self.source.splitter.literal_parts(slots)?;
        self.misere.genus(&mut self.source.means(), &ids(&parts))
    }

    /// Whether the player to move wins a sum of parts.
    pub fn wins(&mut self, parts: &[Part], mover: u8) -> Result<bool, Halt> {
        if self.play == Play::Partizan {
            return Ok(self.form(parts)?.outcome_class(&self.source.budget)?.wins_first(mover));
        }
        Ok(!team::together(&mut self.nimbers, &mut self.source.means(), &ids(parts), NimberSearch::is_zero)?)
    }

    /// The moves to the end under best play. It is odd just where the mover wins.
    pub fn distance(&mut self, slots: &[Code], mover: u8) -> Result<u32, Halt> {
        let summands = ids(&self.source.splitter.literal_parts(slots)?);
        let mut means = self.source.means();
        // That finds any loop.
        forms::form(&mut means, &summands)?;
        self.distances.distance(&mut means, &summands, mover, self.play.movers())
    }

    /// Does some work, which ends in [`Halt::Spent`] if it needs more than its quota.
    pub fn within<T>(&mut self, quota: Option<Quota>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.source.quota = quota.map(|quota| match quota {
            Quota::Steps(steps) => Quota::Steps(self.source.means().effort() + steps),
            Quota::Until(_) => quota,
        });
        let result = work(self);
        self.source.quota = None;
        result
    }

    /// How positions are split, as a clause.
    pub fn method(&self) -> &'static str {
        self.source.splitter.method()
    }

    /// How many different components this thread has met.
    pub fn components(&self) -> usize {
        self.source.splitter.len()
    }
}
