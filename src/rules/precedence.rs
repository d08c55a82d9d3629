//! Which moves are preferred to which, in space and time that are linear in the `prefer` rules.

use fixedbitset::FixedBitSet;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::program::Program;

/// The vertices are the moves, and then the `prefer`s, each between its better moves and its worse.
#[derive(Clone)]
pub(super) struct Precedence {
    graph: DiGraph<(), ()>,
    /// The vertices that have an arc, each after all that are above it, and with the longest way down to it.
    order: Vec<(usize, usize)>,
}

impl Precedence {
    pub fn new(program: &Program) -> Self {
        let mut graph = DiGraph::new();
        for _ in &program.moves {
            graph.add_node(());
        }
        for prefer in &program.prefers {
            let middle = graph.add_node(());
            graph.extend_with_edges(prefer.preferred.iter().map(|&better| (NodeIndex::new(better), middle)));
            graph.extend_with_edges(prefer.over.iter().map(|&worse| (middle, NodeIndex::new(worse))));
        }
        let mut depths = vec![0; graph.node_count()];
        let mut order = Vec::new();
        for vertex in toposort(&graph, None).expect("a program's preferences have no cycle") {
            let depth = graph.neighbors_directed(vertex, Incoming).map(|above| depths[above.index()] + 1).max();
            depths[vertex.index()] = depth.unwrap_or(0);
            if graph.neighbors_undirected(vertex).next().is_some() {
                order.push((vertex.index(), depths[vertex.index()]));
            }
        }
        Self { graph, order }
    }

    pub fn vertices(&self) -> usize {
        self.graph.node_count()
    }

    /// Each vertex that takes part, after all that are above it, and with its depth.
    pub fn downwards(&self) -> &[(usize, usize)] {
        &self.order
    }

    pub fn just_above(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbors_directed(NodeIndex::new(vertex), Incoming).map(NodeIndex::index)
    }

    pub fn is_lowest(&self, vertex: usize) -> bool {
        self.graph.neighbors_directed(NodeIndex::new(vertex), Outgoing).next().is_none()
    }

    /// The move, and all that are preferred to it, directly or not.
    pub fn at_or_above(&self, rule: usize) -> FixedBitSet {
        let upwards = Reversed(&self.graph);
        let mut search = Dfs::new(upwards, NodeIndex::new(rule));
        while search.next(upwards).is_some() {}
        search.discovered
    }

    /// The move, and all that it is preferred to.
    pub fn at_or_below(&self, rule: usize) -> FixedBitSet {
        let mut search = Dfs::new(&self.graph, NodeIndex::new(rule));
        while search.next(&self.graph).is_some() {}
        search.discovered
    }
}
