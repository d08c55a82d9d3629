//! From ground rules and a position to a permutation puzzle that can be searched.

use std::sync::{Arc, Mutex, Weak};

use super::ida::Iteration;
use super::mechanism::{Mechanism, Slots};
use super::{Deepening, Ladder, Model};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Ground, Position};
use crate::lock::locked;
use crate::search::puzzle::{Tuning, goals};
use crate::solve::group::{Counter, Counters, PermutationPuzzle};

/// The group of a larger puzzle takes too long to work out within an allowance.
const MOST_SLOTS: usize = 256;
/// The most ways to meet the goal that databases are made for.
const MOST_WAYS: usize = 1024;
/// How many sets of databases are kept.
const KEPT: usize = 4;

/// A puzzle whose moves are proved to permute the codes of its slots.
pub(in crate::search::puzzle) struct Permuting {
    puzzle: PermutationPuzzle,
    /// The code of each kind of counter, in order.
    codes: Vec<Code>,
    /// With the ways to meet the goal, each as the slots that may hold each kind. `None` if either is too large.
    mechanism: Option<(Arc<Mechanism>, Vec<Vec<Slots>>)>,
    ladders: Mutex<Vec<Arc<Ladder>>>,
}

/// What can be said of a position without a search.
pub(in crate::search::puzzle) struct Prospect {
    pub is_solvable: Option<bool>,
    pub deepening: Option<Deepening>,
}

impl Permuting {
    pub fn recognise(ground: &Arc<Ground>, position: &Position, budget: &Budget) -> Result<Option<Self>> {
        if position.slots.len() > MOST_SLOTS {
            return Ok(None);
        }
        // The ground rules do not say what a code stands for, so equal codes are taken as one kind of counter.
        let mut codes = position.slots.clone();
        codes.sort_unstable();
        codes.dedup();
        let kind = |code: Code| codes.partition_point(|&other| other < code);
        let held = position.slots.iter().map(|&code| kind(code) as Counter).collect();
        let fitting = |&size: &u32| codes.iter().map(|&code| Some(code).filter(|&code| code < size)).collect();
        let counters = Counters { held, codes: ground.terms.domain_sizes().iter().map(fitting).collect(), empty: None };
        let puzzle = PermutationPuzzle::recognise(ground, counters, budget)?;
        let Some(puzzle) = puzzle.ok().filter(|puzzle| puzzle.covers(position)) else { return Ok(None) };
        let mut mechanism = None;
        if let Some(moves) = Mechanism::new(&puzzle, &codes) {
            mechanism = ways(&puzzle, &moves, &codes, ground, position, budget)?.map(|ways| (Arc::new(moves), ways));
        }
        Ok(Some(Self { puzzle, codes, mechanism, ladders: Mutex::default() }))
    }

    pub fn covers(&self, position: &Position) -> bool {
        self.puzzle.covers(position)
    }

    pub fn descriptions(&self) -> Vec<String> {
        locked(&self.ladders).iter().filter_map(|ladder| ladder.description()).collect()
    }

    pub fn prospect(&self, position: &Position, symmetry: bool, tuning: &Tuning) -> Result<Prospect> {
        let is_solvable = self.puzzle.solvable(position)?.map(|verdict| verdict.is_ok());
        let Some((mechanism, ways)) = self.mechanism.as_ref().filter(|_| is_solvable != Some(false)) else {
            return Ok(Prospect { is_solvable, deepening: None });
        };
        let Some((targets, places)) = mechanism.tiles(position, &self.codes, ways) else {
            return Ok(Prospect { is_solvable: Some(false), deepening: None });
        };
        let mut ladders = locked(&self.ladders);
        let ladder = match ladders.iter().position(|ladder| ladder.model.targets == targets) {
            Some(place) => ladders.remove(place),
            None => Arc::new(Ladder::new(Model::new(mechanism, targets, symmetry), tuning.first_entries)),
        };
        ladders.insert(0, Arc::clone(&ladder));
        ladders.truncate(KEPT);
        let iteration = Iteration::new(0);
        let deepening = Some(Deepening { ladder, root: position.clone(), places, iteration, level: Weak::new() });
        Ok(Prospect { is_solvable, deepening })
    }
}

/// The ways to meet the goal: from its wording if that speaks of one slot at a time, and otherwise from a list of goals.
fn ways(
    puzzle: &PermutationPuzzle,
    mechanism: &Mechanism,
    codes: &[Code],
    ground: &Ground,
    position: &Position,
    budget: &Budget,
) -> Result<Option<Vec<Vec<Slots>>>> {
    let way = |allows: &dyn Fn(usize, usize) -> bool| {
        let slots =
            |kind| mechanism.slots.iter().rev().fold(0, |set, &slot| set << 1 | Slots::from(allows(slot, kind)));
        (0..codes.len()).map(slots).collect()
    };
    if let Some(patterns) = puzzle.goal_patterns() {
        let ways = patterns.iter().map(|allowed| way(&|slot, kind| allowed[slot].contains(kind)));
        return Ok((patterns.len() <= MOST_WAYS).then(|| ways.collect()));
    }
    let fixed: Vec<_> =
        position.slots.iter().zip(puzzle.written()).map(|(&code, &moves)| (!moves).then_some(code)).collect();
    let mut supply = vec![0; codes.last().map_or(0, |&last| last as usize + 1)];
    for &slot in &mechanism.slots {
        supply[position.slots[slot] as usize] += 1;
    }
    let goals = goals::list(ground, &fixed, Some(supply), MOST_WAYS, budget)?;
    Ok(goals.map(|goals| goals.iter().map(|goal| way(&|slot, kind| goal.slots[slot] == codes[kind])).collect()))
}
