//! The plain way: a whole position is one component, and the referee gives its moves.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::rules::Invariants;
use super::splitter::{BOTH, ComponentId, Halt, Options, Part, Splitter, Splitting, room_for_one};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Code, Play, Position, Referee, SlotId};

pub(super) struct Plain {
    referee: Arc<dyn Referee>,
    invariants: Invariants,
    positions: IndexSet<Vec<Code>, FxBuildHasher>,
    budget: Budget,
}

impl Plain {
    pub fn new(referee: Arc<dyn Referee>, invariants: Invariants, budget: &Budget) -> Self {
        Self { referee, invariants, positions: IndexSet::default(), budget: budget.clone() }
    }

    fn intern(&mut self, slots: Vec<Code>) -> Result<ComponentId> {
        room_for_one(self.positions.len(), self.positions.capacity(), 48, &self.budget)?;
        Ok(ComponentId(self.positions.insert_full(slots).0 as u32))
    }
}

impl Splitter for Plain {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        Ok(vec![Part { id: self.intern(slots.to_vec())?, slots: (0..slots.len() as u32).map(SlotId).collect() }])
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        let play = self.referee.play();
        let mut options = Options::default();
        for mover in 0..play.movers() {
            let position = Position { slots: self.positions[id.index()].clone(), mover };
            let blame = |error: Error| match error.kind() {
                ErrorKind::Input => Halt::Fault(Some(position.clone())),
                _ => Halt::Error(error),
            };
            if self.invariants == Invariants::Checked && !self.referee.meets_invariants(&position).map_err(blame)? {
                return Err(Halt::Fault(Some(position)));
            }
            for successor in self.referee.turn(&position).map_err(blame)?.options {
                options.summands.push(self.intern(successor.position.slots)?);
                options.close(if play == Play::Partizan { 1 << mover } else { BOTH });
            }
        }
        Ok(options)
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    fn weight(&self, _: ComponentId) -> u32 {
        1
    }

    fn may_prune(&self, _: ComponentId) -> bool {
        false
    }

    fn effort(&self) -> u64 {
        self.positions.len() as u64 * 1000
    }

    fn splitting(&mut self, _: &[Code]) -> Result<Splitting> {
        Ok(Splitting::Never)
    }

    fn method(&self) -> &'static str {
        "the rules are not ground, so each position is one component"
    }
}
