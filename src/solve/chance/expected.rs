//! The expected final score under best play.
//!
//! Scores are scaled to the mover's share of a whole, of which the other player has the rest.

use std::sync::Arc;

use super::bounds::{Effort, Order, from_below};
use super::{Choice, Process, WHOLE, WIDEST_GAP, as_f64, in_parts, too_wide};
use crate::cgt::Rational;
use crate::error::Result;
use crate::graph::Vertex;
use crate::ground::Play;
use crate::solve::MoveGraph;

/// Moves that are no further apart than this are equally good.
pub(super) const TOLERANCE: f64 = 1e-9;

/// Of one position's moves, given what each is worth, says whether a worth is among the best.
pub(crate) fn among_best(worths: &mut dyn Iterator<Item = f64>) -> impl Fn(f64) -> bool + use<> {
    let most = worths.fold(f64::MIN, f64::max);
    move |worth| worth >= most - TOLERANCE
}

pub(crate) struct Expected {
    /// For each vertex, a bound on the mover's share and one on the other's.
    bounds: Vec<u64>,
    /// The size of the largest score.
    stake: f64,
}

struct Contest {
    graph: Arc<MoveGraph>,
    /// Whether all that counts is reaching a goal.
    seeks_goal: bool,
    /// The two shares for each score of an end rule, and then for -1, 0 and 1.
    scores: Vec<[u64; 2]>,
}

impl Expected {
    /// A puzzle is played for its goal, unless it `is_scored`.
    pub fn solve(graph: &Arc<MoveGraph>, order: &Order, is_scored: bool) -> Result<Self> {
        let seeks_goal = graph.space.machine.layout.play == Play::Solo && !is_scored;
        let counted = graph.scores.iter().filter(|_| !seeks_goal).cloned();
        let scores: Vec<Rational> = counted.chain([-1, 0, 1].map(Rational::from)).collect();
        let stake = scores.iter().map(Rational::abs).max().unwrap_or(Rational::ONE);
        let share = |score: &Rational| in_parts(&(&(&stake + score) / &(&stake + &stake)));
        let scores = scores.iter().map(|score| [share(score), share(&-score)]).collect();
        let contest = Contest { graph: Arc::clone(graph), seeks_goal, scores };
        Ok(Self { bounds: from_below(&contest, order, &Effort::ANY)?, stake: stake.to_f64() })
    }

    /// Fails unless it is proved to be within 10^-9.
    pub fn at(&self, vertex: Vertex) -> Result<f64> {
        let [own, other] = [0, 1].map(|share| self.bounds[2 * vertex as usize + share]);
        // An `f64` has its own rounding, which grows with the score.
        let middle = (i128::from(own) - i128::from(other)) as f64 / WHOLE as f64 * self.stake;
        let gap = 2.0 * self.stake * as_f64(WHOLE - own - other) + 4.0 * middle.abs() * f64::EPSILON;
        if gap <= WIDEST_GAP { Ok(middle) } else { Err(too_wide("expected", gap)) }
    }
}

impl Contest {
    fn of_points(&self, points: i64) -> [u64; 2] {
        self.scores[self.scores.len() - 3 + (points + 1) as usize]
    }
}

impl Process for Contest {
    fn graph(&self) -> &MoveGraph {
        &self.graph
    }

    fn shares(&self) -> usize {
        2
    }

    fn at_end(&self, vertex: Vertex, share: usize) -> Option<u64> {
        let stand = self.graph.stand(vertex);
        let is_over = self.graph.arcs.successors(vertex).is_empty();
        let shares = match stand.end() {
            _ if self.seeks_goal => (stand.is_goal || is_over).then(|| self.of_points(stand.is_goal.into())),
            Some(score) => Some(self.scores[score]),
            None => is_over.then(|| self.of_points(-1)),
        };
        shares.map(|shares| shares[share])
    }

    fn if_endless(&self, vertex: Vertex, share: usize) -> u64 {
        self.of_points(self.graph.space.machine.convention().endless_score(self.graph.stand(vertex).mover))[share]
    }

    fn choice(&self, _: Vertex, share: usize) -> Choice<'_> {
        if share == 0 { Choice::Greatest } else { Choice::Least }
    }

    fn passed(&self, share: usize) -> usize {
        1 - share
    }
}
