//! Breadth-first search to the first goal, from both ends where the goals are listed and the moves can be undone.

use std::sync::Arc;

use super::ball::{Ball, Round};
use super::shard::KeyId;
use super::walker::Walker;
use super::{Finding, Stint};
use crate::backend::Stop;
use crate::error::Error;
use crate::ground::Position;

pub(super) struct Breadth {
    walker: Arc<Walker>,
    root: Position,
    near: Ball,
    /// Around the goals. It serves any root that has the same goals.
    pub far: Option<Ball>,
    begun: bool,
}

impl Breadth {
    pub fn new(walker: &Arc<Walker>, root: &Position, far: Option<Ball>) -> Self {
        let near = Ball::new(&walker.keys(std::slice::from_ref(root)), walker.layout().words);
        Self { walker: Arc::clone(walker), root: root.clone(), near, far, begun: false }
    }

    pub fn bytes(&self) -> u64 {
        self.near.bytes() + self.far.as_ref().map_or(0, Ball::bytes)
    }

    // The balls share no position until now, and one grows only while the other is between layers. So the first
    // position that they share lies on a shortest line.
    pub fn run(&mut self, stint: &Stint) -> Result<Finding, Stop> {
        let walker = &*self.walker;
        if !std::mem::replace(&mut self.begun, true)
            && let Some(line) = self.arrival(self.near.rim())?
        {
            return Ok(Finding::Shortest(line));
        }
        loop {
            let near = &mut self.near;
            let far_is_next =
                |far: &&mut Ball| near.is_between_layers() && (!far.is_between_layers() || far.width() < near.width());
            let line = if let (Some(far), Some(backwards)) = (self.far.as_mut().filter(far_is_next), walker.backwards())
            {
                let Round::Found(found) = far.grow(backwards, walker, stint.tuning.batches)? else {
                    return Ok(Finding::GivenUp);
                };
                stint.count(found.len() as u64);
                far.first_shared(&found, near).map(|[far, near]| self.joined(near, far)).transpose()?
            } else {
                let found = grow_forwards(near, walker, &self.root, stint)?;
                self.arrival(&found)?
            };
            if let Some(line) = line {
                return Ok(Finding::Shortest(line));
            }
            if self.near.width() == 0 || self.far.as_ref().is_some_and(|far| far.width() == 0) {
                // A root where the rules fail is not to be called unsolvable.
                walker.follow(&self.root, &[])?;
                return Ok(Finding::Unsolvable);
            }
            if stint.is_over() {
                return Ok(Finding::AtLeast(self.near.radius + self.far.as_ref().map_or(0, |far| far.radius) + 1));
            }
        }
    }

    /// A solution by way of one of these positions of the near ball.
    fn arrival(&self, found: &[KeyId]) -> Result<Option<Vec<Position>>, Stop> {
        match &self.far {
            Some(far) => self.near.first_shared(found, far).map(|[near, far]| self.joined(near, far)),
            None => (self.near.first_goal(found, &self.walker))
                .map(|goal| self.walker.follow(&self.root, &self.near.outwards(goal))),
        }
        .transpose()
    }

    fn joined(&self, near: KeyId, far: KeyId) -> Result<Vec<Position>, Stop> {
        let mut keys = self.near.outwards(near);
        keys.extend(self.far.iter().flat_map(|ball| ball.inwards(far)).skip(1).flatten());
        self.walker.follow(&self.root, &keys)
    }
}

/// Grows a ball around `root` by a round, and gives the positions that are new.
pub(super) fn grow_forwards(
    ball: &mut Ball,
    walker: &Walker,
    root: &Position,
    stint: &Stint,
) -> Result<Vec<KeyId>, Stop> {
    match ball.grow(&walker.forwards, walker, stint.tuning.batches)? {
        Round::Found(found) => {
            stint.count(found.len() as u64);
            Ok(found)
        }
        // The ball holds only an image of the position, which play may never reach.
        Round::Fault(at) => Err(match walker.follow(root, &ball.outwards(at)) {
            Err(stop) => stop,
            Ok(_) => Error::limit("the search could not retrace its line").into(),
        }),
    }
}
