//! Shortest solutions by breadth-first search, from both ends where the goal's arrangements are known.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::counters::{Arrangement, Counter};
use super::moves::{Moves, TransitionId};
use super::permutation::Permutation;
use crate::budget::Budget;
use crate::error::Result;

/// What the search may keep, which takes a second or two to fill.
const MOST_BYTES: u64 = 160 << 20;
/// The bytes that an arrangement costs beside its counters.
const OVERHEAD: u64 = 64;
/// Evaluating the goal costs about as much time as keeping this many arrangements.
const GOAL_COST: usize = 8;

/// The arrangements within some distance of one end, each with the step that found it.
struct Ball {
    found: IndexMap<Arrangement, Option<TransitionId>, FxBuildHasher>,
    /// Where the outermost layer begins.
    rim: usize,
    forwards: bool,
}

pub(super) struct Search<'a> {
    moves: &'a Moves,
    inverses: Vec<Permutation>,
    budget: &'a Budget,
    /// How many more arrangements may be kept.
    room: usize,
}

enum Growth {
    Met(Arrangement),
    Grown,
    Stopped,
}

impl<'a> Search<'a> {
    pub fn new(moves: &'a Moves, most: Option<u64>, budget: &'a Budget) -> Self {
        let inverses = moves.steps.iter().map(|step| step.permutation.inverse()).collect();
        let room = MOST_BYTES.min(budget.memory() / 4) / (OVERHEAD + 2 * moves.written.len() as u64);
        Self { moves, inverses, budget, room: room.min(most.unwrap_or(room)) as usize }
    }

    /// `None` if no goal is near enough.
    pub fn between(mut self, from: &Arrangement, goals: &[Arrangement]) -> Result<Option<Vec<TransitionId>>> {
        let mut near = Ball::new(std::slice::from_ref(from), true);
        let mut far = Ball::new(goals, false);
        let mut growth = if goals.contains(from) { Growth::Met(from.clone()) } else { Growth::Grown };
        // The balls are disjoint until now and grow a whole layer at a time, so the first meeting is on a shortest line.
        loop {
            growth = match growth {
                Growth::Met(middle) => {
                    return Ok(Some([self.trace(&near, &middle), self.trace(&far, &middle)].concat()));
                }
                Growth::Stopped => return Ok(None),
                Growth::Grown if near.width() <= far.width() => {
                    self.grow(&mut near, &|at| far.found.contains_key(at))?
                }
                Growth::Grown => self.grow(&mut far, &|at| near.found.contains_key(at))?,
            };
        }
    }

    /// The same, for a goal that is known only as a test.
    pub fn towards(
        mut self,
        from: &Arrangement,
        is_goal: &dyn Fn(&[Counter]) -> bool,
    ) -> Result<Option<Vec<TransitionId>>> {
        self.room /= GOAL_COST;
        let mut ball = Ball::new(std::slice::from_ref(from), true);
        let mut growth = if is_goal(from) { Growth::Met(from.clone()) } else { Growth::Grown };
        loop {
            growth = match growth {
                Growth::Met(goal) => return Ok(Some(self.trace(&ball, &goal))),
                Growth::Stopped => return Ok(None),
                Growth::Grown => self.grow(&mut ball, is_goal)?,
            };
        }
    }

    fn grow(&mut self, ball: &mut Ball, wanted: &dyn Fn(&[Counter]) -> bool) -> Result<Growth> {
        let layer = ball.rim..ball.found.len();
        ball.rim = layer.end;
        for index in layer {
            self.budget.check()?;
            let Some(here) = ball.found.get_index(index).map(|(here, _)| here.clone()) else { break };
            let steps = if ball.forwards { &self.moves.leaving } else { &self.moves.entering };
            for &id in &steps[self.moves.node(&here)] {
                let next = self.across(id, ball.forwards).carry(&here);
                let indexmap::map::Entry::Vacant(entry) = ball.found.entry(next) else { continue };
                let met = wanted(entry.key()).then(|| entry.key().clone());
                entry.insert(Some(id));
                if let Some(met) = met {
                    return Ok(Growth::Met(met));
                }
                let Some(room) = self.room.checked_sub(1) else { return Ok(Growth::Stopped) };
                self.room = room;
            }
        }
        Ok(if ball.width() == 0 { Growth::Stopped } else { Growth::Grown })
    }

    fn across(&self, id: TransitionId, forwards: bool) -> &Permutation {
        if forwards { &self.moves.step(id).permutation } else { &self.inverses[id as usize] }
    }

    /// The steps between an arrangement and the ball's centre, in the order of play.
    fn trace(&self, ball: &Ball, end: &Arrangement) -> Vec<TransitionId> {
        let mut steps = Vec::new();
        let mut here = end.clone();
        while let Some(id) = ball.found[&here] {
            steps.push(id);
            here = self.across(id, !ball.forwards).carry(&here);
        }
        if ball.forwards {
            steps.reverse();
        }
        steps
    }
}

impl Ball {
    fn new(centre: &[Arrangement], forwards: bool) -> Self {
        Self { found: centre.iter().map(|arrangement| (arrangement.clone(), None)).collect(), rim: 0, forwards }
    }

    fn width(&self) -> usize {
        self.found.len() - self.rim
    }
}
