//! Ground rules whose moves are made in stages.
//!
//! Many moves may end alike, as with "take any man" or "the king is not left in check". Here such an ending is ground
//! once, over the position that the move has made so far, and not once for each way of coming to it.
//!
//! Flat rules that grow large are cut at such a *seam*: at a `choose`, or before a test of the position that the move
//! has made. `stuck` is known only afterwards, so the end rules are ground for both cases. A move under `forbid` is not
//! cut, and rules with `prefer`, `roll` or `costs` stay flat. Search and sums need flat rules, which are ground when
//! they first have a turn.

use std::sync::Arc;

use super::rules::{Ground, GroundMove, Side};
use super::term::Term;

/// Rules in a form that can be compiled.
#[derive(Clone, Debug)]
pub(crate) enum Compilable {
    Flat(Arc<Ground>),
    Staged(Arc<Staged>),
}

#[derive(Clone, Debug)]
pub(crate) struct Staged {
    /// All but the moves, as it is where the mover is not stuck. Its faults leave out those of the moves.
    pub heads: Ground,
    /// One for each mover.
    pub openings: Vec<Opening>,
    /// A step leads only to an earlier stage than its own.
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug)]
pub(crate) struct Opening {
    /// Where this mover's moves begin. No step leads there.
    pub first: StageId,
    /// What takes the place of the head where the mover is stuck.
    pub if_stuck: Side,
    /// Holds wherever the head asks whether the mover is stuck, and otherwise only at faults.
    pub asks: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StageId(pub usize);

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub mover: u8,
    pub steps: Vec<Step>,
    /// Where running its statements fails.
    pub fault: Term,
    /// Where a move comes to its end with a slot outside its domain. That is no fault if an end rule holds.
    pub overflow: Term,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// One that has a sequel plays `again`, so that the turn passes only at the end of the move.
    pub play: GroundMove,
    pub then: Option<StageId>,
}

impl Compilable {
    /// The terms, the frame and the invariants. Only flat rules have their moves here.
    pub fn heads(&self) -> &Ground {
        match self {
            Self::Flat(ground) => ground,
            Self::Staged(staged) => &staged.heads,
        }
    }

    pub fn flat(&self) -> Option<&Arc<Ground>> {
        if let Self::Flat(ground) = self { Some(ground) } else { None }
    }

    /// How many moves the rules have, or would have if they were flat.
    pub fn moves(&self) -> u64 {
        match self {
            Self::Flat(ground) => ground.sides.iter().map(|side| side.moves.len() as u64).sum(),
            Self::Staged(staged) => staged.of_openings(&staged.paths()),
        }
    }

    /// About how many terms the rules have when they are flat.
    pub fn flat_terms(&self) -> u64 {
        let Self::Staged(staged) = self else { return self.heads().terms.len() as u64 };
        staged.of_openings(&staged.totals(|stage| staged.heads.terms.cone(stage.roots()).len() as u64, 0))
    }
}

impl Staged {
    /// For each stage, the number of ways from it to the end of a move.
    pub fn paths(&self) -> Vec<u64> {
        self.totals(|_| 0, 1)
    }

    /// For each stage, its own amount and that of every stage after it, once for each way there.
    fn totals(&self, own: impl Fn(&Stage) -> u64, last_step: u64) -> Vec<u64> {
        let mut totals = Vec::<u64>::new();
        for stage in &self.stages {
            let later = stage.steps.iter().map(|step| step.then.map_or(last_step, |then| totals[then.0]));
            totals.push(later.fold(own(stage), u64::saturating_add));
        }
        totals
    }

    fn of_openings(&self, totals: &[u64]) -> u64 {
        self.openings.iter().map(|opening| totals[opening.first.0]).fold(0, u64::saturating_add)
    }

    /// Drops the stages to which no move comes.
    pub fn prune(&mut self) {
        let mut is_used = vec![false; self.stages.len()];
        self.openings.iter().for_each(|opening| is_used[opening.first.0] = true);
        for (id, stage) in self.stages.iter().enumerate().rev() {
            if is_used[id] {
                stage.steps.iter().filter_map(|step| step.then).for_each(|then| is_used[then.0] = true);
            }
        }
        let mut places = vec![StageId(0); self.stages.len()];
        for (id, mut stage) in std::mem::take(&mut self.stages).into_iter().enumerate().filter(|&(id, _)| is_used[id]) {
            stage.steps.iter_mut().filter_map(|step| step.then.as_mut()).for_each(|then| *then = places[then.0]);
            places[id] = StageId(self.stages.len());
            self.stages.push(stage);
        }
        self.openings.iter_mut().for_each(|opening| opening.first = places[opening.first.0]);
    }
}

impl Stage {
    /// Every term that it needs.
    pub fn roots(&self) -> impl Iterator<Item = Term> + '_ {
        self.steps.iter().flat_map(|step| step.play.roots()).chain([self.fault, self.overflow])
    }
}
