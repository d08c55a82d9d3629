//! petgraph's searches, over any graph that can list the successors of a vertex.

use fixedbitset::FixedBitSet;
use petgraph::visit::{Bfs, Dfs, GraphBase, GraphRef, IntoNeighbors, Visitable, Walker};

use super::Vertex;

/// The vertices `0..order` and a function that gives the successors of each, as petgraph's walks take a graph.
#[derive(Clone, Copy)]
struct Implicit<F> {
    order: usize,
    successors: F,
}

impl<F> GraphBase for Implicit<F> {
    type NodeId = Vertex;
    type EdgeId = (Vertex, Vertex);
}

impl<F: Copy> GraphRef for Implicit<F> {}

impl<F: Fn(Vertex) -> I + Copy, I: Iterator<Item = Vertex>> IntoNeighbors for Implicit<F> {
    type Neighbors = I;

    fn neighbors(self, v: Vertex) -> I {
        (self.successors)(v)
    }
}

impl<F> Visitable for Implicit<F> {
    type Map = FixedBitSet;

    fn visit_map(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.order)
    }

    fn reset_map(&self, map: &mut FixedBitSet) {
        map.clear();
        map.grow(self.order);
    }
}

/// Each vertex that the `roots` lead to, once and depth first, with no recursion.
pub(crate) fn depth_first<I: Iterator<Item = Vertex>>(
    order: usize,
    roots: impl IntoIterator<Item = Vertex>,
    successors: impl Fn(Vertex) -> I + Copy,
) -> impl Iterator<Item = Vertex> {
    let graph = Implicit { order, successors };
    let mut search = Dfs::empty(graph);
    let mut roots = roots.into_iter();
    std::iter::from_fn(move || {
        loop {
            if let Some(v) = search.next(graph) {
                return Some(v);
            }
            search.move_to(roots.next()?);
        }
    })
}

/// Each vertex that the `roots` lead to, once, and nearest to any of them first.
pub(crate) fn breadth_first<I: Iterator<Item = Vertex>>(
    order: usize,
    roots: impl IntoIterator<Item = Vertex>,
    successors: impl Fn(Vertex) -> I + Copy,
) -> impl Iterator<Item = Vertex> {
    let graph = Implicit { order, successors };
    let mut discovered = graph.visit_map();
    let stack = roots.into_iter().filter(|&root| !discovered.put(root as usize)).collect();
    Bfs { stack, discovered }.iter(graph)
}

/// For each vertex, whether the `roots` lead to it.
pub(crate) fn reached<I: Iterator<Item = Vertex>>(
    order: usize,
    roots: impl IntoIterator<Item = Vertex>,
    successors: impl Fn(Vertex) -> I + Copy,
) -> Vec<bool> {
    let mut reached = vec![false; order];
    depth_first(order, roots, successors).for_each(|v| reached[v as usize] = true);
    reached
}
