//! The generalised Sprague-Grundy function of a digraph, after Smith and Fraenkel.
//!
//! A vertex has the finite value `n` if `n` is the least value missing among its options, and every infinite option
//! has an option worth `n`, by an argument that does not go round in a circle.

use crate::budget::Budget;
use crate::cgt::Grundy;
use crate::error::Result;
use crate::graph::{Components, Digraph};

const INFINITE: u32 = u32::MAX;

/// The value of every vertex.
pub(crate) struct GrundyValues(Vec<u32>);

impl GrundyValues {
    pub fn solve(graph: &Digraph, budget: &Budget) -> Result<Self> {
        budget.reserve(40 * graph.order() as u64)?;
        let phase = budget.phase("finding Grundy values", Some(graph.order() as u64));
        let components = graph.components();
        let mut values = Self(vec![INFINITE; graph.order()]);
        let mut places = vec![0; graph.order()];
        for members in components.iter() {
            budget.check()?;
            match *members {
                [only] if !graph.successors(only).contains(&only) => values.settle(graph, only),
                _ => values.settle_knot(graph, members, &components, &mut places, budget)?,
            }
            phase.advance(members.len() as u64);
        }
        Ok(values)
    }

    pub fn of(&self, graph: &Digraph, vertex: u32) -> Grundy {
        match self.0[vertex as usize] {
            INFINITE => Grundy::Infinite(self.finite_options(graph, vertex).map(Into::into).collect()),
            value => value.into(),
        }
    }

    fn finite_options(&self, graph: &Digraph, vertex: u32) -> impl Iterator<Item = u32> {
        graph.successors(vertex).iter().map(|&option| self.0[option as usize]).filter(|&value| value != INFINITE)
    }

    /// Whether a move to this vertex cannot escape from the value: it is finite, or can be answered by a move to it.
    fn returns_to(&self, graph: &Digraph, vertex: u32, value: u32) -> bool {
        self.0[vertex as usize] != INFINITE || self.finite_options(graph, vertex).any(|option| option == value)
    }

    /// For a vertex whose options are all settled.
    fn settle(&mut self, graph: &Digraph, vertex: u32) {
        let value = mex(self.finite_options(graph, vertex).collect());
        if graph.successors(vertex).iter().all(|&option| self.returns_to(graph, option, value)) {
            self.0[vertex as usize] = value;
        }
    }

    /// For a strong component whose ways out are all settled: one retrograde analysis for each value in turn.
    fn settle_knot(
        &mut self,
        graph: &Digraph,
        members: &[u32],
        components: &Components,
        places: &mut [u32],
        budget: &Budget,
    ) -> Result<()> {
        (0..).zip(members).for_each(|(place, &member)| places[member as usize] = place);
        let places = &*places;
        let knot = components.of[members[0] as usize];
        let arcs = (0..).zip(members).flat_map(|(place, &member)| {
            let inner = graph.successors(member).iter().filter(|&&option| components.of[option as usize] == knot);
            inner.map(move |&option| (places[option as usize], place))
        });
        budget.reserve(24 * members.len() as u64 + 4 * arcs.clone().count() as u64)?;
        let parents = Digraph::from_arcs(members.len(), arcs);
        // A candidate has options of every smaller value. An escape is an option that does not return to this value.
        let mut candidates: Vec<u32> = (0..members.len() as u32).collect();
        let mut escapes = vec![0; members.len()];
        for value in 0.. {
            if candidates.is_empty() {
                break;
            }
            let mut returns: Vec<bool> = members.iter().map(|&member| self.returns_to(graph, member, value)).collect();
            let mut ready = Vec::new();
            escapes.fill(u32::MAX);
            for &place in &candidates {
                budget.check()?;
                let escaping = graph.successors(members[place as usize]).iter().filter(|&&option| {
                    if components.of[option as usize] == knot {
                        !returns[places[option as usize] as usize]
                    } else {
                        !self.returns_to(graph, option, value)
                    }
                });
                escapes[place as usize] = escaping.count() as u32;
                ready.extend((escapes[place as usize] == 0).then_some(place));
            }
            while let Some(place) = ready.pop() {
                if returns[place as usize] {
                    continue;
                }
                self.0[members[place as usize] as usize] = value;
                for &parent in parents.successors(place) {
                    if !std::mem::replace(&mut returns[parent as usize], true) {
                        for &grandparent in parents.successors(parent) {
                            escapes[grandparent as usize] -= 1;
                            ready.extend((escapes[grandparent as usize] == 0).then_some(grandparent));
                        }
                    }
                }
            }
            candidates.retain(|&place| returns[place as usize] && self.0[members[place as usize] as usize] == INFINITE);
        }
        Ok(())
    }
}

/// The least number that is missing.
pub(super) fn mex(mut values: Vec<u32>) -> u32 {
    // Each value in range is swapped to its own place, which takes linear time.
    for place in 0..values.len() {
        while let Some(&there) = values.get(values[place] as usize)
            && there != values[place]
        {
            let home = values[place] as usize;
            values.swap(place, home);
        }
    }
    (0..).zip(values).take_while(|(place, value)| place == value).count() as u32
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    const ORDER: u32 = 9;

    /// For each vertex and heap, whether the player to move wins the game beside that nim heap; `None` for a draw.
    fn outcomes(graph: &Digraph) -> Vec<Vec<Option<bool>>> {
        let mut wins = vec![vec![None; ORDER as usize + 1]; graph.order()];
        loop {
            let before = wins.clone();
            for (vertex, heap) in
                graph.vertices().flat_map(|vertex| (0..=ORDER as usize).map(move |heap| (vertex, heap)))
            {
                let moved = graph.successors(vertex).iter().map(|&option| before[option as usize][heap]);
                let options: Vec<_> = moved.chain(before[vertex as usize][..heap].iter().copied()).collect();
                let won = options.contains(&Some(false));
                wins[vertex as usize][heap] = (won || !options.contains(&None)).then_some(won);
            }
            if wins == before {
                return wins;
            }
        }
    }

    proptest! {
        #[test]
        fn values_predict_the_outcome_beside_every_heap(arcs in prop::collection::vec((0..ORDER, 0..ORDER), 0..26)) {
            let graph = Digraph::from_arcs(ORDER as usize, arcs.into_iter());
            let values = GrundyValues::solve(&graph, &Budget::default())?;
            for (vertex, wins) in graph.vertices().zip(outcomes(&graph)) {
                let heaps = |outcome| (0u32..).zip(&wins).filter(move |(_, wins)| **wins == Some(outcome)).map(|(heap, _)| heap);
                let expected = match heaps(false).next() {
                    Some(heap) => heap.into(),
                    None => Grundy::Infinite(heaps(true).map(Into::into).collect::<BTreeSet<_>>()),
                };
                prop_assert_eq!(values.of(&graph, vertex), expected);
            }
        }
    }
}
