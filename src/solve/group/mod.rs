//! Puzzles whose moves permute counters, answered from their group with no listing of positions.

mod backtrack;
mod chain;
mod counters;
mod goal;
mod membership;
mod moves;
mod outline;
mod permutation;
mod prover;
mod shortest;
mod solution;
#[cfg(test)]
mod tests;
mod tours;
mod words;

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

pub(crate) use self::chain::{Giant, Group};
use self::counters::Arrangement;
pub(crate) use self::counters::{Counter, Counters};
use self::goal::Goal;
pub(crate) use self::membership::Reason;
use self::moves::Moves;
pub(crate) use self::moves::Obstacle;
pub(crate) use self::solution::Line;
use self::tours::{Roads, Tour};
use self::words::Speller;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Ground, Position};

/// How many random positions are drawn to see whether there are many.
const SAMPLES: usize = 5000;

pub(crate) struct PermutationPuzzle {
    ground: Arc<Ground>,
    counters: Counters,
    moves: Moves,
    goal: Goal,
    /// The goal if it is one arrangement within the blank's reach, and otherwise the first position. The blank's place
    /// in it is its home.
    reference: Arrangement,
    roads: Vec<Option<Roads>>,
    group: Group,
    generators: Vec<Tour>,
    speller: OnceLock<Option<Speller>>,
    budget: Budget,
}

impl PermutationPuzzle {
    /// Proves that the rules permute the counters at every position that can be reached from theirs.
    pub fn recognise(ground: &Arc<Ground>, counters: Counters, budget: &Budget) -> Result<Result<Self, Obstacle>> {
        let moves = match Moves::recognise(ground, &counters, budget)? {
            Ok(moves) => moves,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let _phase = budget.phase("working out the group", None);
        let goal = Goal::new(ground.terms.clone(), ground.sides[0].goal, &counters, &moves.written, budget)?;
        let joined = |a: usize, b: usize| moves.route(a, b, None).is_some() && moves.route(b, a, None).is_some();
        let reference = match goal.arrangements().as_deref() {
            Some([only]) if joined(moves.node(only), moves.node(&counters.held)) => only.clone(),
            _ => counters.held.clone(),
        };
        let roads = tours::roads(&moves, moves.node(&reference), budget)?;
        // The search for a goal fails soonest if the chain begins with the slots that have least choice.
        let mut base: Vec<usize> = (0..reference.len()).collect();
        base.sort_by_key(|&slot| goal.patterns.first().map(|pattern| pattern.allowed[slot].count_ones(..)));
        let (group, generators) = tours::generate(&moves, &roads, &base, budget)?;
        let ground = Arc::clone(ground);
        let speller = OnceLock::new();
        let budget = budget.clone();
        Ok(Ok(Self { ground, counters, moves, goal, reference, roads, group, generators, speller, budget }))
    }

    /// The permutations of the slots that moves can make and that leave the blank, if there is one, at home.
    pub fn group(&self) -> &Group {
        &self.group
    }

    /// The slot that is the blank's home.
    pub fn blank(&self) -> Option<usize> {
        self.moves.blank.map(|_| self.moves.node(&self.reference))
    }

    /// The position from which the generators and the 3-cycle are played, and with which others are compared.
    pub fn reference(&self) -> Position {
        self.counters.position(&self.reference)
    }

    /// Whether the reference position is the one goal.
    pub fn has_one_goal(&self) -> bool {
        self.goal.arrangements().is_some_and(|goals| goals == [self.reference.clone()])
    }

    /// Whether no two counters that could change places are alike.
    pub fn counters_differ(&self) -> bool {
        self.differ_in(&self.reference)
    }

    fn differ_in(&self, at_home: &[Counter]) -> bool {
        let differ =
            |slots: &Vec<usize>| self.counters.census(slots.iter().map(|&s| at_home[s])).iter().all(|&n| n <= 1);
        self.group.orbits().iter().all(differ)
    }

    /// How many positions can be reached from this one, where the group tells.
    pub fn positions(&self, position: &Position) -> Option<BigUint> {
        let can_return = self.moves.steps.iter().all(|step| self.roads[step.to].is_some());
        let at_home = self.at_home(&self.arrangement(position)?)?;
        (can_return && self.differ_in(&at_home)).then(|| self.group.order() * self.roads.iter().flatten().count())
    }

    /// Whether more than about so many positions, up to ten million, can be reached from this one. Where counters are
    /// alike this is an estimate, and good only for choosing a method.
    pub fn outnumbers(&self, position: &Position, bound: u64) -> bool {
        let Some(at_home) = self.arrangement(position).and_then(|now| self.at_home(&now)) else { return false };
        let most = self.group.order() * self.roads.iter().flatten().count();
        let alike =
            self.group.orbits().iter().flat_map(|slots| self.counters.census(slots.iter().map(|&s| at_home[s])));
        let least = &most / alike.flat_map(|count| 1..=count).map(BigUint::from).product::<BigUint>();
        // Random draws from fewer positions than that would very likely repeat one.
        let mut rng = fastrand::Rng::with_seed(1);
        let mut drawn = FxHashSet::default();
        least > bound.into()
            || most > bound.into() && (0..SAMPLES).all(|_| drawn.insert(self.shuffled(&at_home, &mut rng)))
    }

    /// Whether what was proved of the first position holds of this one too.
    pub fn covers(&self, position: &Position) -> bool {
        self.arrangement(position).is_some()
    }

    fn arrangement(&self, position: &Position) -> Option<Arrangement> {
        let arrangement = self.counters.arrangement(position)?;
        let mut slots = self.moves.written.iter().zip(arrangement.iter().zip(&self.counters.held));
        let in_place = slots.all(|(&written, (now, first))| written || now == first);
        let side = &self.ground.sides[0];
        let mut here = self.ground.terms.at(&position.slots);
        let mut troubles = side.ends.iter().map(|end| end.when).chain([side.fault, side.invariant_fault]);
        let sound = self.moves.keeps_invariants && !troubles.any(|term| here.holds(term)) && here.holds(side.invariant);
        (in_place && sound && self.roads[self.moves.node(&arrangement)].is_some()).then_some(arrangement)
    }

    /// The arrangement after the blank has gone home.
    fn at_home(&self, arrangement: &[Counter]) -> Option<Arrangement> {
        Some(self.roads[self.moves.node(arrangement)].as_ref()?.back.permutation.carry(arrangement))
    }

    /// A position that can be reached from this one, each as likely as any other where the counters differ.
    pub fn scramble(&self, position: &Position, rng: &mut fastrand::Rng) -> Option<Position> {
        Some(self.counters.position(&self.shuffled(&self.at_home(&self.arrangement(position)?)?, rng)))
    }

    fn shuffled(&self, at_home: &[Counter], rng: &mut fastrand::Rng) -> Arrangement {
        let roads: Vec<&Roads> = self.roads.iter().flatten().collect();
        let away = &roads[rng.u32(..roads.len() as u32) as usize].out.permutation;
        self.group.random(rng).then(away).carry(at_home)
    }
}
