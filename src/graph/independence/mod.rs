//! The independence number, by branch and reduce where the graph is sparse and by cliques where it is dense.

mod bounds;
mod dense;
mod sparse;

use sparse::Sparse;

use super::Graph;
use crate::budget::Budget;
use crate::error::Result;

/// The searches recurse, and take more stack from the heap once less than this is left.
const STACK_MARGIN: usize = 64 << 10;
const STACK_STEP: usize = 1 << 20;

impl Graph {
    /// The most sites of which no two are joined. Loops and directions play no part.
    pub fn independence(&self, budget: &Budget) -> Result<usize> {
        budget.reserve(120 * self.order() as u64 + 24 * self.size() as u64)?;
        let graph = Sparse::new(&self.simple());
        if dense::suits(&graph) {
            return dense::independence(&graph, 0, budget);
        }
        let everything = graph.vertices().collect();
        solve(graph, everything, 0, budget)
    }
}

/// The independence number, if it is above `beaten`; and otherwise some number that is at most `beaten`.
/// Reductions are tried at the `changed` vertices.
fn solve(mut graph: Sparse, changed: Vec<u32>, beaten: usize, budget: &Budget) -> Result<usize> {
    let mut size = graph.reduce(changed, budget)?;
    let mut components = graph.into_components();
    let Some(largest) = components.pop() else { return Ok(size) };
    for component in components {
        size += solve_connected(component, 0, budget)?;
    }
    let rest = || solve_connected(largest, beaten.saturating_sub(size), budget);
    Ok(size + stacker::maybe_grow(STACK_MARGIN, STACK_STEP, rest)?)
}

fn solve_connected(mut graph: Sparse, beaten: usize, budget: &Budget) -> Result<usize> {
    budget.check()?;
    if dense::suits(&graph) {
        return dense::independence(&graph, beaten, budget);
    }
    // Only a component that is solved for its own sake has nothing to beat.
    let beaten = if beaten == 0 { bounds::greedy_set(&graph) } else { beaten };
    let mut bound = bounds::clique_cover(&graph);
    if bound > beaten {
        bound = bound.min(bounds::cycle_cover(&graph, budget)?);
    }
    if bound <= beaten || graph.is_bipartite() {
        return Ok(bound);
    }
    let pivot = graph.pivot();

    // Some largest set holds the pivot, or else none of its mirrors.
    let mut without = graph.clone();
    let mut changed = Vec::new();
    for v in graph.mirrors(pivot).into_iter().chain([pivot]) {
        without.remove(v, &mut changed);
    }
    let best = solve(without, changed, beaten, budget)?.max(beaten);
    if best >= bound {
        return Ok(best);
    }
    let mut changed = Vec::new();
    graph.take(pivot, &mut changed);
    Ok(best.max(1 + solve(graph, changed, best - 1, budget)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::tests::random_graph;
    use crate::graph::{makers, operations};

    fn by_backtracking(neighbours: &[u64], candidates: u64) -> usize {
        if candidates == 0 {
            return 0;
        }
        let v = candidates.trailing_zeros() as usize;
        let rest = candidates & (candidates - 1);
        let with = 1 + by_backtracking(neighbours, rest & !neighbours[v]);
        if (rest & neighbours[v]).count_ones() <= 1 { with } else { with.max(by_backtracking(neighbours, rest)) }
    }

    #[test]
    fn it_agrees_with_plain_backtracking() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..900 {
            let order = round % 53;
            let graph = random_graph(&mut random, order, order * (2 + round % 11) / 2, 0.1, true);
            let simple = graph.simple();
            let neighbours: Vec<u64> =
                graph.sites().map(|v| simple.successors(v).iter().map(|w| 1 << w).sum()).collect();
            let expected = by_backtracking(&neighbours, (1 << order) - 1);
            assert_eq!(graph.independence(&Budget::default()).unwrap(), expected, "{graph}");
        }
    }

    #[test]
    fn the_sparse_and_the_dense_search_agree() {
        let mut random = fastrand::Rng::with_seed(8);
        for round in 0..40 {
            let graph = random_graph(&mut random, 60 + round, (60 + round) * (5 + round % 3) / 2, 0.0, false);
            let dense = dense::independence(&Sparse::new(&graph.simple()), 0, &Budget::default());
            assert_eq!(graph.independence(&Budget::default()).unwrap(), dense.unwrap(), "{graph}");
        }
    }

    #[test]
    fn large_families_have_their_known_numbers() {
        let cycle = |n| makers::cycle(n).unwrap();
        for (graph, expected) in [
            (makers::cycle(50_001), 25_000),
            (makers::hypercube(9), 256),
            (makers::grid(31, 31), 481),
            (makers::wheel(301), 150),
            (makers::hex_grid(9, 9), 27),
            (operations::product(&cycle(9), &cycle(11)), 44),
            (operations::complement(&cycle(150)), 2),
        ] {
            assert_eq!(graph.unwrap().independence(&Budget::default()).unwrap(), expected);
        }
    }
}
