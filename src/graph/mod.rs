//! Graphs: the language's graph value, ways to make one, and what can be asked of one.

pub(crate) mod automorphisms;
mod builder;
mod digraph;
pub(crate) mod files;
pub(crate) mod fusion;
mod grid;
mod independence;
mod knots;
mod literal;
pub(crate) mod makers;
mod multigraph;
mod names;
pub(crate) mod operations;
mod play;
pub(crate) mod search;
pub(crate) mod stable;
#[cfg(test)]
mod tests;
mod walks;

pub(crate) use builder::Builder;
pub(crate) use digraph::{Components, Digraph};
pub(crate) use grid::{Cell, Direction, Grid, Lattice, column_name};
pub(crate) use multigraph::{Edge, Graph};
pub(crate) use play::Play;

use crate::budget::{SMALL_ALLOCATION, reserve_address_space};
use crate::error::{Error, Result};

/// A site, by its place in the order of its graph.
pub(crate) type Vertex = u32;
/// An edge or an arc, by its place in the order of its graph.
pub(crate) type EdgeId = u32;

/// The most sites in a graph that is made or read. Only memory limits a graph of positions.
pub(crate) const MAX_SITES: usize = 1_000_000;
/// The most edges in a graph that is made or read.
pub(crate) const MAX_EDGES: usize = 10_000_000;
/// The most items in a list of paths, runs or graphs.
pub(crate) const MAX_ITEMS: usize = 10_000_000;

/// Refuses a graph that would pass the limits, before any of it is allocated. `what` names its maker.
pub(crate) fn check_size(what: &str, sites: u128, edges: u128) -> Result<()> {
    check_counts(what, sites, edges)?;
    let bytes = (12 * sites + 24 * edges) as u64;
    if bytes < SMALL_ALLOCATION { Ok(()) } else { reserve_address_space(bytes) }
}

/// The same for a graph that grows by one site or edge at a time, and whose arrays double.
fn check_growth(sites: usize, edges: usize) -> Result<()> {
    let check = if (sites + edges).is_power_of_two() { check_size } else { check_counts };
    check("the graph", sites as u128, edges as u128)
}

fn check_counts(what: &str, sites: u128, edges: u128) -> Result<()> {
    for (count, limit, things) in [(sites, MAX_SITES, "sites"), (edges, MAX_EDGES, "edges")] {
        if count > limit as u128 {
            return Err(Error::limit(format!("{what} would have more than the limit of {limit} {things}")));
        }
    }
    Ok(())
}
