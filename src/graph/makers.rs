//! The graphs that the language makes by name. Each refuses a size past the limits before it allocates.

use std::sync::Arc;

use super::names::Names;
use super::{Builder, Cell, Edge, Graph, Grid, Lattice, MAX_ITEMS, MAX_SITES, Vertex, check_size, column_name};
use crate::error::{Error, Result};

/// `edges` is called with the order, once that is known to fit.
fn numbered<I: Iterator<Item = (Vertex, Vertex)>>(
    maker: &str,
    (order, size): (u128, u128),
    edges: impl FnOnce(Vertex) -> I,
) -> Result<Graph> {
    check_size(&format!("this `{maker}`"), order, size)?;
    let edges = edges(order as Vertex).map(|(from, to)| Edge { from, to, directed: false });
    Ok(Graph::from_edges(order as usize, size as usize, edges))
}

fn ring(n: Vertex) -> impl Iterator<Item = (Vertex, Vertex)> {
    (0..n).map(move |v| (v, (v + 1) % n))
}

fn spokes(centre: Vertex) -> impl Iterator<Item = (Vertex, Vertex)> {
    (0..centre).map(move |v| (v, centre))
}

fn with_centre(graph: Graph) -> Graph {
    let outer = (1..graph.order()).map(|v| (v - 1).to_string().into());
    Graph { names: Names::Listed(Arc::new(outer.chain(["centre".into()]).collect())), ..graph }
}

pub(crate) fn path(n: usize) -> Result<Graph> {
    let n = n as u128;
    numbered("path", (n, n.saturating_sub(1)), |n| (1..n).map(|v| (v - 1, v)))
}

/// `cycle(1)` is a loop, and `cycle(2)` two parallel edges.
pub(crate) fn cycle(n: usize) -> Result<Graph> {
    numbered("cycle", (n as u128, n as u128), ring)
}

pub(crate) fn complete(n: usize) -> Result<Graph> {
    let n = n as u128;
    let pairs = |n| (0..n).flat_map(move |u| (u + 1..n).map(move |v| (u, v)));
    numbered("complete", (n, n * n.saturating_sub(1) / 2), pairs)
}

pub(crate) fn edgeless(n: usize) -> Result<Graph> {
    numbered("edgeless", (n as u128, 0), |_| std::iter::empty())
}

pub(crate) fn hypercube(dimension: usize) -> Result<Graph> {
    let dimension = dimension.min(64);
    let up = move |v: Vertex| (0..dimension).map(move |bit| (v, v | 1 << bit)).filter(|(v, w)| v != w);
    let size = ((dimension as u128) << dimension) / 2;
    numbered("hypercube", (1 << dimension, size), |n| (0..n).flat_map(up))
}

pub(crate) fn complete_bipartite(m: usize, n: usize) -> Result<Graph> {
    let counts = (m as u128 + n as u128, m as u128 * n as u128);
    let m = m as Vertex;
    let across = |order| (0..m).flat_map(move |u| (m..order).map(move |v| (u, v)));
    numbered("complete_bipartite", counts, across)
}

/// An outer pentagon `0` to `4`, with spokes to the pentagram `5` to `9`.
pub(crate) fn petersen() -> Graph {
    let edges = ring(5).chain((0..5).map(|v| (v, v + 5))).chain((0..5).map(|v| (v + 5, (v + 2) % 5 + 5)));
    let edges = edges.map(|(from, to)| Edge { from, to, directed: false });
    Graph::from_edges(10, 15, edges)
}

pub(crate) fn star(n: usize) -> Result<Graph> {
    numbered("star", (n as u128 + 1, n as u128), |order| spokes(order - 1)).map(with_centre)
}

pub(crate) fn wheel(n: usize) -> Result<Graph> {
    let edges = |order| ring(order - 1).chain(spokes(order - 1));
    numbered("wheel", (n as u128 + 1, 2 * n as u128), edges).map(with_centre)
}

pub(crate) fn grid(columns: usize, rows: usize) -> Result<Graph> {
    on_lattice(Lattice::Square, rectangle("this `grid`", columns, rows)?)
}

pub(crate) fn hex_grid(columns: usize, rows: usize) -> Result<Graph> {
    on_lattice(Lattice::Hex, rectangle("this `hex_grid`", columns, rows)?)
}

pub(crate) fn triangle(n: usize) -> Result<Graph> {
    check_size("this `triangle`", n as u128 * (n as u128 + 1) / 2, 0)?;
    let n = n as u32;
    on_lattice(Lattice::Hex, (1..=n).rev().flat_map(|row| (row..=n).map(move |column| Cell { column, row })))
}

/// The top row comes first. A `.` or a space is a hole.
pub(crate) fn shape(rows: &[impl AsRef<str>]) -> Result<Graph> {
    let cells = rows.iter().zip((1..=rows.len() as u32).rev()).flat_map(|(text, row)| {
        let filled = text.as_ref().chars().zip(1..).filter(|(mark, _)| !matches!(mark, '.' | ' '));
        filled.map(move |(_, column)| Cell { column, row })
    });
    check_size("this `shape`", cells.clone().take(MAX_SITES + 1).count() as u128, 0)?;
    on_lattice(Lattice::Square, cells)
}

/// In reading order.
fn rectangle(what: &str, columns: usize, rows: usize) -> Result<impl Iterator<Item = Cell> + use<>> {
    check_size(what, columns as u128 * rows as u128, 0)?;
    let count = (columns * rows) as u32;
    let columns = columns as u32;
    let rows = rows as u32;
    Ok((0..count).map(move |i| Cell { column: i % columns + 1, row: rows - i / columns }))
}

fn on_lattice(lattice: Lattice, cells: impl Iterator<Item = Cell>) -> Result<Graph> {
    let mut builder = Builder::default();
    let mut grid = Grid::new(lattice);
    for cell in cells {
        grid.place(builder.site(&format!("{}{}", column_name(cell.column), cell.row))?, cell);
    }
    // These steps lead to later sites, so the ends of every edge are in reading order.
    let steps: &[_] = if lattice == Lattice::Hex { &[[1, 0], [-1, -1], [0, -1]] } else { &[[1, 0], [0, -1]] };
    for site in 0..builder.order() as Vertex {
        for next in steps.iter().filter_map(|&step| grid.shift(site, step)) {
            builder.link(site, next, false, None)?;
        }
    }
    Ok(Graph { grid: Some(Arc::new(grid)), ..builder.finish() })
}

/// `traced`, or `arcs` if `directed`: each site of a chain is joined to the next.
pub(crate) fn traced<C: IntoIterator<Item: AsRef<str>>>(
    chains: impl IntoIterator<Item = C>,
    directed: bool,
) -> Result<Graph> {
    let mut builder = Builder::default();
    for chain in chains {
        let mut last = None;
        for name in chain {
            let site = builder.site(name.as_ref())?;
            if let Some(last) = last.replace(site) {
                builder.link(last, site, directed, None)?;
            }
        }
    }
    Ok(builder.finish())
}

/// Every labelled digraph without loops on so many vertices. Each is made when it is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digraphs {
    order: Vertex,
}

pub(crate) fn digraphs(n: usize) -> Result<Digraphs> {
    let pairs = n as u128 * (n as u128).saturating_sub(1);
    if pairs > MAX_ITEMS.ilog2().into() {
        let message = format!("`digraphs({n})` would list 2^{pairs} graphs, more than the limit of {MAX_ITEMS}");
        return Err(Error::limit(message).advise("read one digraph of each isomorphism class with `graphs(\"FILE\")`"));
    }
    Ok(Digraphs { order: n as Vertex })
}

impl Digraphs {
    pub fn len(self) -> usize {
        1 << (self.order * self.order.saturating_sub(1))
    }

    /// The bits of `index` say which arcs there are, lowest first: `0 -> 1`, `0 -> 2`, ..., `1 -> 0`, ...
    pub fn get(self, index: usize) -> Graph {
        let sites = 0..self.order;
        let pairs = sites.clone().flat_map(|from| sites.clone().map(move |to| Edge { from, to, directed: true }));
        let arcs = pairs.filter(|arc| arc.from != arc.to).enumerate().filter(|(bit, _)| index >> bit & 1 == 1);
        Graph::from_edges(self.order as usize, index.count_ones() as usize, arcs.map(|(_, arc)| arc))
    }
}
