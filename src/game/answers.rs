//! What the solvers say about one position.

use num_bigint::BigUint;

use super::loaded::Game;
use super::{puzzle, values};
use crate::cgt::Dyadic;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::solve::{Depths, Outcome, SolutionCount, Solutions, Verdict};
use crate::space;

impl Game {
    /// The outcome with its distance. This lists every position that can follow.
    pub fn verdict(&self, position: &Position) -> Result<Verdict> {
        self.solved(position, self.region(position)?.outcomes()?.verdict(position))
    }

    /// In a puzzle, `Won` if it is solvable and `Drawn` if not. No position is listed if sums or groups can tell.
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        match self.outcome_by_theory(position)? {
            Some(outcome) => Ok(outcome),
            None => Ok(self.verdict(position)?.outcome()),
        }
    }

    /// Whether sums or groups can tell the outcome.
    pub fn has_theory(&self, position: &Position) -> Result<bool> {
        Ok(self.outcome_by_theory(position)?.is_some())
    }

    /// `None` where neither sums nor groups apply, or the position has been explored and is as soon looked up.
    pub(super) fn outcome_by_theory(&self, position: &Position) -> Result<Option<Outcome>> {
        if self.known_region(position).is_some() {
            Ok(None)
        } else if self.is_puzzle() {
            let solvable = puzzle::solvable_by_group(self, position)?;
            Ok(solvable.map(|solvable| if solvable { Outcome::Won } else { Outcome::Drawn }))
        } else {
            values::outcome_by_sums(self, position)
        }
    }

    pub fn margin(&self, position: &Position) -> Result<Dyadic> {
        self.solved(position, self.region(position)?.margins()?.margin(position))
    }

    pub fn solutions(&self, position: &Position) -> Result<SolutionCount> {
        if let Some(count) = puzzle::solutions_by_group(self, position)? {
            return Ok(count);
        }
        let region = self.region(position)?;
        if !region.has_solutions()
            && let Some(count) = Solutions::at_a_glance(region.outcomes()?, position)
        {
            return Ok(count);
        }
        self.solved(position, region.solutions()?.from(position))
    }

    /// The fewest moves from a declared start.
    pub fn depth(&self, position: &Position) -> Result<Option<u32>> {
        if position == self.start() { Ok(Some(0)) } else { Ok(self.depths()?.depth(position)) }
    }

    pub fn depths(&self) -> Result<&Depths> {
        self.found().depths.get(|| {
            // Under `all`, a start that breaks an invariant is not among the positions.
            let space = self.space()?;
            if let Some(start) = self.starts().iter().find(|start| !space.contains(start)) {
                self.rules().check_invariants(start)?;
            }
            Depths::measure(&space, self.starts())
        })
    }

    pub fn perft(&self, position: &Position, depth: u64) -> Result<BigUint> {
        let count = space::perft(self.machine()?, position, depth, self.budget());
        count.map_err(|stop| self.explain_from(std::slice::from_ref(position), stop))
    }

    fn solved<T>(&self, position: &Position, answer: Option<T>) -> Result<T> {
        answer.ok_or_else(|| Error::input(format!("`{}` is not among the solved positions", self.notation(position))))
    }
}
