//! Beam search for any solution: of each layer only the most promising positions go on, and a beam that fails is
//! followed by a wider one.

use std::convert::Infallible;
use std::sync::Arc;

use super::ball::Ball;
use super::breadth::grow_forwards;
use super::guide::Guide;
use super::walker::Walker;
use super::{Finding, Stint};
use crate::backend::{LANES, Stop};
use crate::ground::Position;

pub(super) struct Beam {
    walker: Arc<Walker>,
    root: Position,
    /// Goals to head for, one for each attempt in turn.
    aims: Vec<Position>,
    attempts: u32,
    attempt: Option<Attempt>,
}

struct Attempt {
    ball: Ball,
    guide: Guide,
    width: usize,
    narrowed: bool,
}

impl Beam {
    pub fn new(walker: &Arc<Walker>, root: &Position, aims: Vec<Position>) -> Self {
        Self { walker: Arc::clone(walker), root: root.clone(), aims, attempts: 0, attempt: None }
    }

    pub fn bytes(&self) -> u64 {
        self.attempt.as_ref().map_or(0, |attempt| attempt.ball.bytes())
    }

    pub fn run(&mut self, stint: &Stint) -> Result<Finding, Stop> {
        let walker = &*self.walker;
        loop {
            let mut attempt = match self.attempt.take() {
                Some(attempt) => attempt,
                None => self.begin(stint)?,
            };
            let Attempt { ball, guide, width, narrowed } = &mut attempt;
            let mut found = if ball.radius == 0 { ball.rim().to_vec() } else { Vec::new() };
            found.extend(grow_forwards(ball, walker, &self.root, stint)?);
            if let Some(goal) = ball.first_goal(&found, walker) {
                let line = walker.follow(&self.root, &ball.outwards(goal))?;
                return Ok(if *narrowed { Finding::Solution(line) } else { Finding::Shortest(line) });
            }
            if ball.width() == 0 && !*narrowed {
                return Ok(Finding::Unsolvable);
            }
            if ball.is_between_layers() && ball.width() > *width {
                *narrowed = true;
                let Ok(scores) = ball.each_batch(ball.rim(), LANES, |_, keys, registers| {
                    Ok::<_, Infallible>(guide.scores(keys, registers))
                });
                // The rim is in the order of its hashes, which breaks ties as chance would.
                let mut ranked: Vec<_> = scores.into_iter().flatten().zip(ball.rim().iter().copied()).collect();
                ranked.select_nth_unstable(*width);
                ball.narrow(ranked[..*width].iter().map(|&(_, id)| id).collect());
            }
            // Where moves can be undone, a beam that has lost its way would wander for ever.
            let longest = 4 * self.root.slots.len() + 8 * width.isqrt();
            if ball.width() == 0 || *narrowed && ball.radius as usize > longest {
                self.attempts += 1;
            } else {
                self.attempt = Some(attempt);
            }
            if stint.is_over() {
                return Ok(Finding::AtLeast(0));
            }
        }
    }

    fn begin(&self, stint: &Stint) -> Result<Attempt, Stop> {
        let walker = &*self.walker;
        let aim = self.aims.get(self.attempts as usize % self.aims.len().max(1));
        let guide = Guide::new(walker, aim, self.attempts.into())?;
        let ball = Ball::new(&walker.keys(std::slice::from_ref(&self.root)), walker.layout().words);
        Ok(Attempt { ball, guide, width: stint.tuning.beam << self.attempts.min(24), narrowed: false })
    }
}
