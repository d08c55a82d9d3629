//! Sequences of moves in a permutation puzzle: solutions, generators and a 3-cycle.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::PermutationPuzzle;
use super::counters::{Arrangement, Counter};
use super::membership::Decision;
use super::moves::TransitionId;
use super::permutation::Permutation;
use super::shortest::Search;
use super::words::Speller;
use crate::error::Result;
use crate::ground::Position;

/// Moves from a position. A long one is kept as moves, since its positions would not fit.
pub(crate) struct Line<'a> {
    puzzle: &'a PermutationPuzzle,
    from: Arrangement,
    steps: Vec<TransitionId>,
}

impl Line<'_> {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// What the moves do to the slots.
    pub fn permutation(&self) -> Permutation {
        self.puzzle.moves.product(&self.steps)
    }

    /// Every position along the way, the first and last included.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        self.arrangements().map(|arrangement| self.puzzle.counters.position(&arrangement))
    }

    fn arrangements(&self) -> impl Iterator<Item = Arrangement> + '_ {
        let mut steps = self.steps.iter().map(|&id| &self.puzzle.moves.step(id).permutation);
        std::iter::successors(Some(self.from.clone()), move |here| Some(steps.next()?.carry(here)))
    }

    /// Cuts out every stretch that returns to where it began, or that one move can replace.
    fn tightened(self) -> Result<Self> {
        let moves = &self.puzzle.moves;
        let fingerprint = |arrangement: &Arrangement| FxBuildHasher.hash_one(arrangement);
        let last_visit: FxHashMap<u64, usize> = self.arrangements().map(|here| fingerprint(&here)).zip(0..).collect();
        let mut here = self.from.clone();
        let mut steps = Vec::new();
        let mut reached = last_visit[&fingerprint(&here)];
        while reached < self.steps.len() {
            self.puzzle.budget.check()?;
            let onward = moves.leaving[moves.node(&here)].iter().filter_map(|&id| {
                let next = moves.step(id).permutation.carry(&here);
                Some((*last_visit.get(&fingerprint(&next))?, id, next))
            });
            let Some((visit, id, next)) = onward.max().filter(|best| best.0 > reached) else { break };
            steps.push(id);
            (reached, here) = (visit, next);
        }
        // Two arrangements may share a fingerprint, so the result is checked.
        let arrives = self.arrangements().last() == Some(here);
        Ok(if arrives { Self { steps, ..self } } else { self })
    }
}

impl PermutationPuzzle {
    /// Lines from the reference position that generate the group.
    pub fn generators(&self) -> impl ExactSizeIterator<Item = Line<'_>> {
        self.generators.iter().map(|tour| self.line(&self.reference, tour.steps.clone()))
    }

    /// A line from the reference position that moves just three counters.
    pub fn three_cycle(&self) -> Result<Option<Line<'_>>> {
        let Some(speller) = self.speller() else { return Ok(None) };
        let Some(steps) = speller.three_cycle(&self.group, &self.budget)? else { return Ok(None) };
        let line = self.line(&self.reference, steps);
        Ok(Some(if self.counters_differ() { line.tightened()? } else { line }))
    }

    /// A shortest solution, if a goal is near enough for a search of a second or two, or of `most` arrangements.
    pub fn shortest_solution(&self, position: &Position, most: Option<u64>) -> Result<Option<Line<'_>>> {
        let Some(from) = self.arrangement(position) else { return Ok(None) };
        let _phase = self.budget.phase("searching for a shortest solution", None);
        let search = Search::new(&self.moves, most, &self.budget);
        let steps = match self.goal.arrangements() {
            Some(goals) => search.between(&from, &goals)?,
            None => search.towards(&from, &|arrangement| self.is_goal(arrangement))?,
        };
        Ok(steps.map(|steps| self.line(&from, steps)))
    }

    /// A solution from the group, unless there is none or no word of a useful length is found.
    pub fn some_solution(&self, position: &Position) -> Result<Option<Line<'_>>> {
        let (Some(from), Some(speller)) = (self.arrangement(position), self.speller()) else { return Ok(None) };
        let Some(Decision::Solvable(element, node)) = self.decide(position)? else { return Ok(None) };
        let (Some(first), Some(last)) = (&self.roads[self.moves.node(&from)], &self.roads[node]) else {
            return Ok(None);
        };
        let _phase = self.budget.phase("writing a solution as moves", None);
        let Some(middle) = speller.spell(&self.group, &element, &self.budget)? else { return Ok(None) };
        let mut line = self.line(&from, [&first.back.steps[..], &middle, &last.out.steps].concat()).tightened()?;
        let Some(arrival) = line.arrangements().position(|arrangement| self.is_goal(&arrangement)) else {
            return Ok(None);
        };
        line.steps.truncate(arrival);
        Ok(Some(line))
    }

    fn is_goal(&self, arrangement: &[Counter]) -> bool {
        self.ground.terms.at(&self.counters.position(arrangement).slots).holds(self.ground.sides[0].goal)
    }

    fn speller(&self) -> Option<&Speller> {
        self.speller.get_or_init(|| Speller::new(&self.moves, &self.generators)).as_ref()
    }

    fn line(&self, from: &Arrangement, steps: Vec<TransitionId>) -> Line<'_> {
        Line { puzzle: self, from: from.clone(), steps }
    }
}
