//! Branch and bound on rows of bits, where a cover by cliques both bounds a search and orders it.

use fixedbitset::FixedBitSet;

use super::sparse::Sparse;
use super::{STACK_MARGIN, STACK_STEP};
use crate::budget::Budget;
use crate::error::Result;

/// Whether the degrees are too high for reductions to find much.
pub(super) fn suits(graph: &Sparse) -> bool {
    let degrees: usize = graph.vertices().map(|v| graph.neighbours(v).len()).sum();
    graph.order() <= 16
        || (12 * degrees >= graph.order().pow(2) && degrees >= 6 * graph.order() && !graph.is_bipartite())
}

/// The independence number, or `beaten` if that is more.
pub(super) fn independence(graph: &Sparse, beaten: usize, budget: &Budget) -> Result<usize> {
    // Vertices of the highest degree go last, each time in what is left, and so are branched on first.
    let mut degrees: Vec<_> = graph.vertices().map(|v| graph.neighbours(v).len()).collect();
    let (mut left, mut places): (Vec<_>, _) = (graph.vertices().collect(), vec![0; graph.order()]);
    while let Some(i) = (0..left.len()).max_by_key(|&i| degrees[left[i] as usize]) {
        let v = left.swap_remove(i);
        places[v as usize] = left.len();
        graph.neighbours(v).iter().for_each(|&w| degrees[w as usize] -= 1);
    }
    let mut everything = FixedBitSet::with_capacity(graph.order());
    let mut rows = vec![everything.clone(); graph.order()];
    for v in graph.vertices() {
        rows[places[v as usize]].extend(graph.neighbours(v).iter().map(|&w| places[w as usize]));
    }
    everything.insert_range(..);
    let mut search = Search { rows, best: beaten, budget };
    search.extend(0, everything)?;
    Ok(search.best)
}

struct Search<'a> {
    rows: Vec<FixedBitSet>,
    best: usize,
    budget: &'a Budget,
}

impl Search<'_> {
    fn extend(&mut self, size: usize, mut candidates: FixedBitSet) -> Result<()> {
        self.budget.check()?;
        self.best = self.best.max(size);
        // Each vertex with the most that a set can reach with it and those before it.
        let mut bounded = Vec::new();
        let mut bound = size;
        let mut uncovered = candidates.clone();
        let mut joinable = candidates.clone();
        while !uncovered.is_clear() {
            bound += 1;
            joinable.clone_from(&uncovered);
            while let Some(v) = joinable.minimum() {
                uncovered.remove(v);
                joinable.intersect_with(&self.rows[v]);
                bounded.extend((bound > self.best).then_some((v, bound)));
            }
        }
        while let Some((v, _)) = bounded.pop().filter(|&(_, bound)| bound > self.best) {
            candidates.remove(v);
            let mut rest = candidates.clone();
            rest.difference_with(&self.rows[v]);
            stacker::maybe_grow(STACK_MARGIN, STACK_STEP, || self.extend(size + 1, rest))?;
        }
        Ok(())
    }
}
