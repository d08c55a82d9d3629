//! The values of components in which play can loop.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::splitter::{ComponentId, Halt, Means, Options};
use crate::cgt::{Sides, Target};

#[derive(Default)]
pub(super) struct LoopySearch(FxHashMap<ComponentId, Sides>);

impl LoopySearch {
    /// It ends in [`Halt::Loop`] only if a component can become a sum that it is itself a part of.
    pub fn sides(&mut self, means: &mut Means, root: ComponentId) -> Result<Sides, Halt> {
        if let Some(known) = self.0.get(&root) {
            return Ok(known.clone());
        }
        let phase = means.budget.phase("solving components with loops", None);
        let mut unsolved = IndexSet::<ComponentId, FxBuildHasher>::from_iter([root]);
        let mut options = Vec::new();
        let mut arcs = vec![(0, 0)];
        while let Some(&id) = unsolved.get_index(options.len()) {
            // Loops are valued by comparing every position with every other.
            if (unsolved.len() as u64).pow(2) > means.steps_left() {
                return Err(Halt::Spent);
            }
            let own = means.options(id, false)?;
            let summands = own.summands.iter().filter(|id| !self.0.contains_key(id));
            arcs.extend(summands.map(|&id| (options.len() as u32, unsolved.insert_full(id).0 as u32)));
            options.push(own);
        }
        means.budget.reserve(32 * arcs.len() as u64)?;
        for knot in kosaraju_scc(&DiGraph::<(), ()>::from_edges(arcs)) {
            let members: IndexSet<_, FxBuildHasher> = knot.iter().map(|node| unsolved[node.index()]).collect();
            let moves = knot.iter().map(|node| self.moves(&options[node.index()], &members, means));
            let values = Sides::of_graph(&moves.collect::<Result<Vec<_>, _>>()?, means.steps_left(), means.budget)?;
            self.0.extend(members.into_iter().zip(values));
            phase.advance(knot.len() as u64);
            means.check()?;
        }
        Ok(self.0[&root].clone())
    }

    fn moves(
        &self,
        options: &Options,
        knot: &IndexSet<ComponentId, FxBuildHasher>,
        means: &Means,
    ) -> Result<[Vec<Target<Sides>>; 2], Halt> {
        let mut moves = [Vec::new(), Vec::new()];
        for choice in &options.list {
            let summands = options.of(choice);
            let target = if let [only] = summands
                && let Some(vertex) = knot.get_index_of(only)
            {
                Target::Vertex(vertex as u32)
            } else {
                let values: Option<Vec<_>> = summands.iter().map(|id| self.0.get(id)).collect();
                Target::Value(Sides::sum(values.ok_or(Halt::Loop)?, means.steps_left(), means.budget)?)
            };
            for (player, side) in moves.iter_mut().enumerate() {
                side.extend((choice.players >> player & 1 == 1).then(|| target.clone()));
            }
        }
        Ok(moves)
    }
}
