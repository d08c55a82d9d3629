//! Walking along edges: paths, reachability, connection and two-colouring.

use super::search::{depth_first, reached};
use super::{Digraph, EdgeId, Graph, MAX_ITEMS, Vertex};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// Dead ends list nothing, so the search for paths has a limit of its own.
const MAX_PATH_STEPS: u64 = 500_000_000;

impl Graph {
    /// Every list of `length` distinct sites along edges and arcs, in lexicographic order.
    ///
    /// petgraph lists only the paths between two given ends, and cannot be stopped while it finds none.
    pub fn paths(&self, length: usize, budget: &Budget) -> Result<Vec<Vec<Vertex>>> {
        if length == 0 {
            return Ok(vec![Vec::new()]);
        }
        if length > self.order() {
            return Ok(Vec::new());
        }
        let digraph = self.digraph();
        let everywhere = self.sites().collect::<Vec<_>>();
        let mut found = Vec::new();
        let mut path = Vec::new();
        let mut on_path = vec![false; self.order()];
        let mut untried = vec![everywhere.iter()];
        let mut steps = 0;
        while let Some(choices) = untried.last_mut() {
            steps += 1;
            if steps % 4096 == 0 {
                budget.check()?;
            }
            if steps > MAX_PATH_STEPS {
                let message = format!("`paths({length})` would take more than the limit of {MAX_PATH_STEPS} steps");
                return Err(Error::limit(message));
            }
            match choices.next() {
                Some(&site) if on_path[site as usize] => {}
                Some(&site) if path.len() + 1 == length => {
                    found.extend(path.iter().chain([&site]));
                    if found.len() > MAX_ITEMS {
                        let message = format!("`paths({length})` would list more than the limit of {MAX_ITEMS} sites");
                        return Err(Error::limit(message));
                    }
                }
                Some(&site) => {
                    on_path[site as usize] = true;
                    path.push(site);
                    untried.push(digraph.successors(site).iter());
                }
                None => {
                    untried.pop();
                    if let Some(site) = path.pop() {
                        on_path[site as usize] = false;
                    }
                }
            }
        }
        Ok(found.chunks(length).map(<[Vertex]>::to_vec).collect())
    }

    /// `sites` and all that they reach along `edges`, arcs forwards only. In order.
    pub fn reachable(&self, sites: &[Vertex], edges: &[EdgeId]) -> Vec<Vertex> {
        let usable = Digraph::from_arcs(self.order(), edges.iter().flat_map(|&edge| self.edge(edge).arcs()));
        let reached = reached(self.order(), sites.iter().copied(), |site| usable.successors(site).iter().copied());
        self.sites().filter(|&site| reached[site as usize]).collect()
    }

    /// Whether the graph is in one piece, whichever way its arcs point. So is the graph without sites.
    pub fn connected(&self) -> bool {
        petgraph::algo::connected_components(&self.links) <= 1
    }

    /// Whether two colours keep the ends of every edge and arc apart.
    pub fn bipartite(&self) -> bool {
        let simple = self.simple();
        self.edges().all(|edge| edge.from != edge.to) && is_bipartite(self.order(), |v| simple.successors(v))
    }
}

/// Whether the vertices of an undirected graph have two sides, with every edge crossing.
///
/// petgraph's own test looks at one component, and clears a map of all the vertices for each.
pub(super) fn is_bipartite<'a>(order: usize, neighbours: impl Fn(Vertex) -> &'a [Vertex]) -> bool {
    let mut sides = vec![None; order];
    depth_first(order, 0..order as Vertex, |v| neighbours(v).iter().copied()).all(|v| {
        let side = *sides[v as usize].get_or_insert(false);
        neighbours(v).iter().all(|&w| *sides[w as usize].get_or_insert(!side) != side)
    })
}
