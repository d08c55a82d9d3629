//! Where the vertices of a graph go. Lengths are in units of a typical edge.
//!
//! The first way that fits is taken: on the ground; where names like `a1` put them; as a cycle, wheel, star or complete
//! graph; on concentric circles, if it is small and has crossings and a rotation; and else by stress, or in layers for
//! a digraph.

mod ground;
mod knots;
mod lattice;
mod layers;
mod rings;
mod routes;
mod stress;

pub(super) use knots::Diagram;
pub(super) use lattice::{Lattice, Tiling};
use routes::route_all;

use super::geometry::{Bounds, Point, Route, cross, point};
use crate::error::{Error, Result};
use crate::graph::Vertex;
use crate::graph::search::breadth_first;
use crate::report::words::{counted, counted_as};

/// Past these, a drawing that has no coordinates to go by is a hairball.
const MOST_VERTICES: usize = 200;
const MOST_EDGES: usize = 600;
const OTHER_WAYS: &str =
    "take a smaller game with --set, or use `torere export` with .dot for Graphviz or .graphml for Gephi";
/// A vertex nearer than this to an edge seems to lie on it.
const GRAZE: f64 = 0.2;

/// A graph, as far as its layout cares.
#[derive(Clone, Debug, Default)]
pub(super) struct Outline {
    pub names: Vec<String>,
    pub edges: Vec<[usize; 2]>,
}

pub(super) struct Layout {
    pub sites: Vec<Point>,
    /// One for each edge, from its first end to its second.
    pub routes: Vec<Route>,
    pub footing: Footing,
}

/// What a layout stands on.
pub(super) enum Footing {
    Nothing,
    Lattice(Lattice),
    /// The line y = 0, which is these vertices. Each edge meets it at a point of its own.
    Ground(Vec<usize>),
}

impl Outline {
    /// The vertices that are called `ground`.
    pub fn ground(&self) -> Vec<usize> {
        (0..self.names.len()).filter(|&v| self.names[v].eq_ignore_ascii_case("ground")).collect()
    }

    pub fn arrange(&self) -> Result<Layout> {
        let ground = self.ground();
        if !ground.is_empty() {
            return self.stand_on(&ground);
        }
        if let Some(lattice) = Lattice::of(self) {
            let sites: Vec<Point> = lattice.cells.iter().map(|&cell| lattice.centre(cell)).collect();
            return Ok(Layout { routes: route_all(&sites, &self.edges), sites, footing: Footing::Lattice(lattice) });
        }
        check_size(self.names.len(), self.edges.len())?;
        let sites = lattice::with_strays(self).unwrap_or_else(|| Simple::new(self.names.len(), &self.edges).place());
        Ok(Layout { routes: route_all(&sites, &self.edges), sites, footing: Footing::Nothing })
    }

    pub fn stand_on(&self, ground: &[usize]) -> Result<Layout> {
        check_size(self.names.len(), self.edges.len())?;
        Ok(ground::stand(self, ground))
    }
}

/// Refuses a graph that is too large to draw.
pub(super) fn check_size(vertices: usize, edges: usize) -> Result<()> {
    if vertices <= MOST_VERTICES && edges <= MOST_EDGES {
        return Ok(());
    }
    let size = format!("{} and {}", counted_as(vertices, "vertex", "vertices"), counted(edges, "edge"));
    Err(Error::limit(format!("a graph of {size} is too large to draw"))
        .advise(format!("a picture holds up to {MOST_VERTICES} vertices and {MOST_EDGES} edges"))
        .advise(OTHER_WAYS))
}

impl Layout {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.sites.iter().chain(self.routes.iter().flat_map(|route| &route.0)).copied())
    }

    /// The direction in which there is most room for a name of this size, `reach` away from a vertex.
    pub fn room_beside(&self, site: usize, reach: f64, size: Point) -> Point {
        let at = self.sites[site];
        let outwards = (at - self.bounds().centre() + point(0.0, -0.01)).unit();
        let near: Vec<_> = self.routes.iter().filter(|route| route.distance(at) < reach + size.x + 0.3).collect();
        let clearance = |spot: Point| {
            let others = self.sites.iter().enumerate().filter(|&(other, _)| other != site);
            let clearances = others.map(|(_, p)| p.distance(spot) - reach - 0.1);
            clearances.chain(near.iter().map(|route| route.distance(spot))).fold(0.25, f64::min)
        };
        let room = |heading: Point| {
            let centre = at + heading * reach + heading.clearing(size);
            let half = point((size.x - size.y).max(0.0) / 2.0, 0.0);
            let least = [centre - half, centre, centre + half].into_iter().map(clearance).fold(1.0, f64::min);
            least + 0.02 * heading.dot(outwards)
        };
        let headings = (0..16).map(|step| Point::heading(f64::from(step) / 16.0)).map(|h| (room(h), h));
        headings.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(outwards, |(_, heading)| heading)
    }
}

/// A graph without directions, loops or parallel edges.
pub(super) struct Simple {
    neighbours: Vec<Vec<usize>>,
    /// Sorted, each with its lesser end first.
    edges: Vec<[usize; 2]>,
}

impl Simple {
    pub fn new(order: usize, edges: &[[usize; 2]]) -> Self {
        let mut edges: Vec<_> = edges.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut neighbours = vec![Vec::new(); order];
        for &[a, b] in &edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Self { neighbours, edges }
    }

    fn order(&self) -> usize {
        self.neighbours.len()
    }

    /// The number of edges from the nearest source to each vertex.
    fn distances(&self, sources: &[usize]) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.order()];
        for &source in sources {
            distances[source] = Some(0);
        }
        let neighbours = |v: Vertex| self.neighbours[v as usize].iter().map(|&w| w as Vertex);
        for v in breadth_first(self.order(), sources.iter().map(|&v| v as Vertex), neighbours) {
            let further = distances[v as usize].map(|distance| distance + 1);
            for w in neighbours(v) {
                distances[w as usize] = distances[w as usize].or(further);
            }
        }
        distances
    }

    /// Each component's vertices, in order.
    fn components(&self) -> Vec<Vec<usize>> {
        let mut components: Vec<Vec<usize>> = Vec::new();
        for v in 0..self.order() {
            if !components.iter().any(|component| component.binary_search(&v).is_ok()) {
                let distances = self.distances(&[v]);
                components.push((0..self.order()).filter(|&w| distances[w].is_some()).collect());
            }
        }
        components
    }

    /// The graph on some vertices, which are given in order.
    fn induced(&self, vertices: &[usize]) -> Self {
        let place = |v| vertices.binary_search(v).ok();
        let edges: Vec<_> = self.edges.iter().filter_map(|[a, b]| Some([place(a)?, place(b)?])).collect();
        Self::new(vertices.len(), &edges)
    }

    /// How hard a drawing is to read: one for each crossing, and more for a vertex that lies on an edge.
    pub fn tangle(&self, sites: &[Point]) -> usize {
        let segments: Vec<_> = self.edges.iter().map(|edge| edge.map(|v| sites[v])).collect();
        let crossings = (0..segments.len()).map(|i| segments[..i].iter().filter(|&&s| cross(s, segments[i])).count());
        crossings.sum::<usize>() + 6 * self.edges.iter().filter(|&&edge| grazes(sites, edge)).count()
    }

    /// Draws each component by itself, and sets them in rows.
    pub fn place(&self) -> Vec<Point> {
        let parts = self.components();
        let drawn: Vec<_> = parts.iter().map(|part| self.induced(part).place_one()).collect();
        let extents: Vec<_> = drawn.iter().map(|sites| Bounds::around(sites.iter().copied())).collect();
        let mut all = vec![Point::default(); self.order()];
        for ((part, sites), shift) in parts.into_iter().zip(drawn).zip(pack(&extents, 1.1)) {
            part.into_iter().zip(sites).for_each(|(v, site)| all[v] = site + shift);
        }
        all
    }

    fn place_one(&self) -> Vec<Point> {
        if let Some(sites) = rings::customary(self) {
            return spaced(sites);
        }
        let free = spaced(stress::squared_up(self, stress::levelled(self, stress::settle(self, &|_, p| p))));
        // Symmetry is worth a few crossings, but not the first.
        let bearable = match self.tangle(&free) {
            0 => return free,
            tangle => 2 * tangle + 2,
        };
        rings::symmetric(self).filter(|sites| self.tangle(sites) <= bearable).unwrap_or(free)
    }
}

/// The shifts that set boxes in rows, on a page somewhat wider than it is high.
fn pack(boxes: &[Bounds], gap: f64) -> Vec<Point> {
    let area: f64 = boxes.iter().map(|bounds| (bounds.size().x + gap) * (bounds.size().y + gap)).sum();
    let width = (2.0 * area).sqrt().max(7.0 * gap);
    let mut corner = Point::default();
    let mut row_height = 0.0;
    let place = |bounds: &Bounds| {
        if corner.x > 0.0 && corner.x + bounds.size().x > width {
            (corner, row_height) = (point(0.0, corner.y + row_height + gap), 0.0);
        }
        let shift = corner - bounds.low;
        corner.x += bounds.size().x + gap;
        row_height = f64::max(row_height, bounds.size().y);
        shift
    };
    boxes.iter().map(place).collect()
}

/// Whether a straight edge would seem to pass through another vertex.
fn grazes(sites: &[Point], [a, b]: [usize; 2]) -> bool {
    (0..sites.len()).any(|v| v != a && v != b && sites[v].distance_to_segment([sites[a], sites[b]]) < GRAZE)
}

/// Enlarges a drawing, within reason, until its nearest vertices have room for a piece each.
fn spaced(sites: Vec<Point>) -> Vec<Point> {
    let gaps = (0..sites.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| sites[a].distance(sites[b]));
    let factor = (0.9 / gaps.fold(f64::INFINITY, f64::min)).clamp(1.0, 3.0);
    sites.into_iter().map(|site| site * factor).collect()
}

#[cfg(test)]
mod tests;
