//! Play in which each move is, with some chance, any legal one, and otherwise one of the best.

use fixedbitset::FixedBitSet;

use super::bounds::{Effort, Order, from_below};
use super::expected::TOLERANCE;
use super::{Choice, Expected, Process, Slip, WHOLE, WIDEST_GAP, among_best, as_f64, too_wide};
use crate::cgt::Rational;
use crate::error::Result;
use crate::graph::Vertex;
use crate::ground::Play;
use crate::solve::move_graph::Step;
use crate::solve::{Margins, MoveGraph, Outcomes, Verdict};

/// The shares of one player: a win, a draw and a loss.
const RESULTS: usize = 3;
/// A game that usually lasts longer is said to have no usual length.
const LONGEST_GAME: u32 = 10_000;

/// The best moves of a graph, each by the place of its first arc. With none, every move is as likely.
pub(crate) struct BestMoves(FixedBitSet);

impl BestMoves {
    pub const NONE: Self = Self(FixedBitSet::new());

    /// In a puzzle, those that come nearer to a goal.
    pub fn by_outcome(graph: &MoveGraph, outcomes: &Outcomes) -> Result<Self> {
        let is_puzzle = graph.space.machine.layout.play == Play::Solo;
        let verdict = |vertex| outcomes.at(graph.place(vertex));
        Self::by_steps(graph, |vertex, step| {
            let (own, after) = (verdict(vertex), verdict(step.to).before(step.mark.again()));
            if is_puzzle { own == after && own != Verdict::Drawn } else { own.outcome() == after.outcome() }
        })
    }

    pub fn by_margin(graph: &MoveGraph, margins: &Margins) -> Result<Self> {
        let margin = |vertex| margins.margin_at(graph.place(vertex));
        Self::by_steps(graph, |vertex, Step { to, mark }| {
            margin(vertex) == if mark.again() { margin(to) } else { -&margin(to) }
        })
    }

    fn by_steps(graph: &MoveGraph, is_best: impl Fn(Vertex, Step) -> bool) -> Result<Self> {
        let mut best = FixedBitSet::with_capacity(graph.arcs.size());
        for vertex in graph.arcs.vertices() {
            graph.space.budget.check()?;
            graph
                .arcs
                .places(vertex)
                .zip(graph.steps(vertex))
                .for_each(|(arc, step)| best.set(arc, is_best(vertex, step)));
        }
        Ok(Self(best))
    }

    pub fn by_expected(graph: &MoveGraph, expected: &Expected) -> Result<Self> {
        let mut best = FixedBitSet::with_capacity(graph.arcs.size());
        let part =
            |Step { to, mark }| Ok(expected.at(to)? / mark.ways() as f64 * if mark.again() { 1.0 } else { -1.0 });
        let mut worths: Vec<(usize, f64)> = Vec::new();
        for vertex in graph.arcs.vertices().filter(|&vertex| !graph.stand(vertex).is_goal) {
            graph.space.budget.check()?;
            for (arc, rolls) in graph.moves(vertex) {
                worths.push((arc, rolls.map(part).sum::<Result<f64>>()?));
            }
            let is_best = among_best(&mut worths.iter().map(|&(_, worth)| worth));
            worths.drain(..).for_each(|(arc, worth)| best.set(arc, is_best(worth)));
        }
        Ok(Self(best))
    }

    /// Of all the moves at all the positions, how many are not among the best; and how many there are.
    pub fn mistakes(&self, graph: &MoveGraph) -> [u64; 2] {
        graph.arcs.vertices().fold([0, 0], |[mistakes, all], vertex| {
            let [moves, best] = self.counts(graph, vertex).map(|count| count * u64::from(graph.stand(vertex).orbit));
            [mistakes + moves - best, all + moves]
        })
    }

    /// How many moves there are, and how many are picked from when the player does not slip.
    fn counts(&self, graph: &MoveGraph, vertex: Vertex) -> [u64; 2] {
        let moves = graph.moves(vertex).count() as u64;
        let best = graph.moves(vertex).filter(|&(arc, _)| self.0.contains(arc)).count() as u64;
        [moves, if best == 0 { moves } else { best }]
    }

    /// The chance of each move of a position, rounded down. `None` for one that is never made.
    pub(super) fn weights(&self, graph: &MoveGraph, vertex: Vertex, slip: &Slip) -> impl Fn(usize) -> Option<u64> {
        let [moves, best] = self.counts(graph, vertex);
        let any = slip.parts[0] / moves;
        let [good, poor] = [Some(any + slip.parts[1] / best), (!slip.exact.is_zero()).then_some(any)];
        move |arc| if best == moves || self.0.contains(arc) { good } else { poor }
    }

    pub(super) fn exact_weights(&self, graph: &MoveGraph, vertex: Vertex, slip: &Slip) -> impl Fn(usize) -> Rational {
        let [moves, best] = self.counts(graph, vertex);
        let any = &slip.exact * &Rational::new(1, moves);
        let good = &any + &(&(&Rational::ONE - &slip.exact) * &Rational::new(1, best));
        move |arc| if best == moves || self.0.contains(arc) { good.clone() } else { any.clone() }
    }

    /// The fewest moves within which half of all games are over, when both players slip with one chance. `None` if there
    /// is no such number in reach.
    pub fn median_length(
        &self,
        graph: &MoveGraph,
        from: Vertex,
        slip: &Rational,
        effort: &Effort,
    ) -> Result<Option<u32>> {
        let slip = Slip::new(slip);
        let mut next = vec![0.0; graph.arcs.order()];
        let mut here = vec![(from, 1.0)];
        let mut over = 0.0;
        for moves in 0..=LONGEST_GAME {
            graph.space.budget.check()?;
            let mut reached = Vec::new();
            for (vertex, chance) in here {
                effort.spend(4 * graph.arcs.places(vertex).len() as u64)?;
                if graph.stand(vertex).is_goal || graph.arcs.successors(vertex).is_empty() {
                    over += chance;
                    continue;
                }
                let weight = self.weights(graph, vertex, &slip);
                for (weight, rolls) in graph.moves(vertex).filter_map(|(arc, rolls)| Some((weight(arc)?, rolls))) {
                    for Step { to, mark } in rolls {
                        reached.extend((next[to as usize] == 0.0).then_some(to));
                        next[to as usize] += (chance * as_f64(weight) / mark.ways() as f64).max(f64::MIN_POSITIVE);
                    }
                }
            }
            if over >= 0.5 - TOLERANCE {
                return Ok(Some(moves));
            }
            here = reached.into_iter().map(|vertex| (vertex, std::mem::take(&mut next[vertex as usize]))).collect();
        }
        Ok(None)
    }
}

/// The chances of a win, a draw and a loss for the player to move.
pub(crate) struct Odds {
    bounds: Vec<u64>,
    roles: usize,
}

struct Match<'a> {
    graph: &'a MoveGraph,
    best: &'a BestMoves,
    slips: [Slip; 2],
    /// Two where the players differ and a stored position does not tell which of them is to move.
    roles: usize,
}

impl Odds {
    /// `slips` are those of the first player and of the second.
    pub fn solve(
        graph: &MoveGraph,
        order: &Order,
        best: &BestMoves,
        slips: &[Rational; 2],
        effort: &Effort,
    ) -> Result<Self> {
        let hides_mover = graph.space.machine.layout.play != Play::Partizan || graph.space.symmetry.exchanges_players();
        let roles = if hides_mover && slips[0] != slips[1] { 2 } else { 1 };
        let process = Match { graph, best, slips: slips.each_ref().map(Slip::new), roles };
        Ok(Self { bounds: from_below(&process, order, effort)?, roles })
    }

    /// With this player to move. Fails unless they are proved to be within 10^-9.
    pub fn at(&self, vertex: Vertex, player: u8) -> Result<[f64; RESULTS]> {
        let first = RESULTS * (self.roles * vertex as usize + usize::from(player) % self.roles);
        let bounds: [u64; RESULTS] = std::array::from_fn(|result| self.bounds[first + result]);
        let gap = as_f64(WHOLE - bounds.iter().sum::<u64>());
        if gap > WIDEST_GAP / 2.0 { Err(too_wide("odds", gap)) } else { Ok(bounds.map(as_f64)) }
    }
}

/// The whole for the result that has this sign, and otherwise nothing.
fn share_for(sign: i64, share: usize) -> u64 {
    if share % RESULTS == (1 - sign) as usize { WHOLE } else { 0 }
}

impl Process for Match<'_> {
    fn graph(&self) -> &MoveGraph {
        self.graph
    }

    fn shares(&self) -> usize {
        RESULTS * self.roles
    }

    fn at_end(&self, vertex: Vertex, share: usize) -> Option<u64> {
        let stand = self.graph.stand(vertex);
        let is_puzzle = self.graph.space.machine.layout.play == Play::Solo;
        let sign = match stand.end().filter(|_| !is_puzzle) {
            _ if stand.is_goal => Some(1),
            Some(score) => Some(self.graph.scores[score].sign() as i64),
            None => self.graph.arcs.successors(vertex).is_empty().then_some(-1),
        };
        sign.map(|sign| share_for(sign, share))
    }

    fn if_endless(&self, vertex: Vertex, share: usize) -> u64 {
        share_for(self.graph.space.machine.convention().endless_score(self.graph.stand(vertex).mover), share)
    }

    fn choice(&self, vertex: Vertex, share: usize) -> Choice<'_> {
        let player = if self.roles == 2 { share / RESULTS } else { self.graph.stand(vertex).mover.into() };
        Choice::Erring(&self.slips[player], self.best)
    }

    /// The roles change places, and so do a win and a loss.
    fn passed(&self, share: usize) -> usize {
        self.shares() - 1 - share
    }
}
