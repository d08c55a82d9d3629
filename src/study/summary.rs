//! What `solve` and `compare` say about a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::Result;
use crate::game::Game;
use crate::game::Region;
use crate::game::{Rated, Worth};
use crate::ground::Position;
use crate::solve::{Outcome, Verdict};

/// Which positions are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those reachable from the declared starts.
    Reachable,
    /// Those that meet the invariants.
    All,
    /// Those reachable from a given position.
    Onwards,
}

/// Counts that no symmetry has reduced.
pub(crate) struct Tally {
    pub scope: Scope,
    pub positions: u64,
    pub moves: u64,
    /// The positions with no move.
    pub ended: u64,
    pub verdicts: BTreeMap<Verdict, u64>,
}

impl Tally {
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.with(outcome).map(|(_, count)| count).sum()
    }

    /// The greatest distance among the positions with this outcome.
    pub fn longest(&self, outcome: Outcome) -> Option<u32> {
        self.with(outcome).filter_map(|(verdict, _)| verdict.distance()).max()
    }

    fn with(&self, outcome: Outcome) -> impl Iterator<Item = (&Verdict, &u64)> {
        self.verdicts.iter().filter(move |(verdict, count)| verdict.outcome() == outcome && **count > 0)
    }
}

/// A game as seen from one position.
pub(crate) struct Summary {
    pub worth: Worth,
    /// `None` for a large game that was solved without listing its positions.
    pub tally: Option<Tally>,
    /// Best first.
    pub options: Vec<Rated>,
}

impl Game {
    /// Counts the whole game at its start or under `all`, and elsewhere only what can follow the position.
    pub fn tally(&self, at: &Position) -> Result<Tally> {
        let (scope, region) = self.counted_region(at)?;
        let space = &region.space;
        let verdicts = region.outcomes()?.histogram().clone();
        Ok(Tally { scope, positions: space.positions(), moves: space.moves(), ended: space.ended(), verdicts })
    }

    pub(super) fn counted_region(&self, at: &Position) -> Result<(Scope, Arc<Region>)> {
        Ok(if self.takes_all() {
            (Scope::All, Arc::clone(self.whole(None)?))
        } else if at == self.start() {
            (Scope::Reachable, Arc::clone(self.whole(None)?))
        } else {
            (Scope::Onwards, self.region_from(at, None)?)
        })
    }

    pub fn summary(&self, at: &Position) -> Result<Summary> {
        let is_counted = self.takes_all() || !self.has_theory(at)? || self.is_listed(at)?;
        let tally = is_counted.then(|| self.tally(at)).transpose()?;
        Ok(Summary { worth: self.worth(at)?, tally, options: self.rated(at)? })
    }
}
