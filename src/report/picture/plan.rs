//! A graph laid out on the page: what boards and plain graphs are both drawn on.

use super::canvas::{Canvas, Font, Paint, UNIT, sketch};
use super::geometry::{Bounds, Point, Route, point};
use super::layout::{Footing, Lattice, Layout, Outline, Tiling};
use super::palette::{INK, Looks, MUTED, WOOD};
use crate::graph::Graph;

pub(super) struct Plan<'a> {
    pub graph: &'a Graph,
    pub layout: Layout,
    pub tags: Looks,
}

pub(super) fn outline(graph: &Graph) -> Outline {
    Outline {
        names: graph.sites().map(|site| graph.name(site).into_owned()).collect(),
        edges: graph.edges().map(|edge| [edge.from as usize, edge.to as usize]).collect(),
    }
}

/// The distinct tags of a graph's edges, in order.
pub(super) fn edge_tags(graph: &Graph) -> Vec<String> {
    let tags: indexmap::IndexSet<_> = (0..graph.size() as u32).filter_map(|edge| graph.edge_tag(edge)).collect();
    tags.into_iter().map(str::to_owned).collect()
}

impl<'a> Plan<'a> {
    pub fn new(graph: &'a Graph, layout: Layout) -> Self {
        Self { graph, layout, tags: Looks::of(&edge_tags(graph)) }
    }

    pub fn at(&self, site: usize) -> Point {
        self.layout.sites[site] * UNIT
    }

    pub fn route(&self, edge: usize) -> Route {
        self.layout.routes[edge].scaled(UNIT)
    }

    pub fn lattice(&self) -> Option<&Lattice> {
        if let Footing::Lattice(lattice) = &self.layout.footing { Some(lattice) } else { None }
    }

    pub fn is_ground(&self, site: usize) -> bool {
        matches!(&self.layout.footing, Footing::Ground(ground) if ground.contains(&site))
    }

    /// Whether cells that touch would say all that the edges do.
    pub fn can_be_tiled(&self) -> bool {
        let plain = self.tags.0.is_empty() && self.graph.edges().all(|edge| !edge.directed);
        plain && self.lattice().is_some_and(|lattice| lattice.tiling != Tiling::Lines)
    }

    pub fn draw_cell(&self, canvas: &mut Canvas, site: usize, paint: Paint) {
        if self.lattice().is_some_and(|lattice| lattice.tiling == Tiling::Hexagons) {
            let corner = |i: i32| self.at(site) + Point::heading(f64::from(i) / 6.0) * (UNIT / 3f64.sqrt());
            canvas.polygon(&(0..6).map(corner).collect::<Vec<_>>(), paint);
        } else {
            canvas.rectangle(Bounds::centred(self.at(site), point(UNIT, UNIT)), 0.0, paint);
        }
    }

    /// The paint of an edge's tag, or else `plain`.
    pub fn paint(&self, edge: usize, plain: Paint) -> Paint {
        self.graph.edge_tag(edge as u32).map_or(plain, |tag| self.tags.get(tag).line(plain.width.max(2.6)))
    }

    /// An arc's head stops `radius` short of its site.
    pub fn draw_edge(&self, canvas: &mut Canvas, edge: usize, paint: Paint, radius: f64) {
        let route = self.route(edge);
        let end = route.0[route.0.len() - 1];
        let (middle, along) = route.middle();
        if self.graph.edge(edge as u32).directed {
            canvas.arrow(route.stopping_at(|p| p.distance(end) < radius + 1.5), paint);
        } else {
            canvas.route(&route, paint);
        }
        if let Some(tag) = self.graph.edge_tag(edge as u32).filter(|_| self.tags.outrun_patterns()) {
            canvas.text_beside(middle, 2.0, along.perpendicular(), tag, Font::new(10.0, INK));
        }
    }

    pub fn tag_key(&self) -> Vec<(Canvas, String)> {
        let sample = |paint| sketch(|canvas| canvas.lines(&[point(0.0, 0.0), point(32.0, 0.0)], paint));
        let named = self.tags.0.iter().filter(|_| !self.tags.outrun_patterns());
        named.map(|look| (sample(look.line(2.6)), look.name.clone())).collect()
    }

    pub fn draw_ground(&self, canvas: &mut Canvas) {
        if matches!(self.layout.footing, Footing::Ground(_)) {
            let bounds = self.layout.bounds();
            let [left, right] = [bounds.low.x - 0.5, bounds.high.x + 0.5].map(|x| point(x * UNIT, 0.0));
            canvas.rectangle(Bounds::around([left, right + point(0.0, 22.0)]), 0.0, Paint::fill(WOOD));
            canvas.lines(&[left, right], Paint::line(MUTED, 2.0));
        }
    }

    /// Names every site, clear of a circle of this radius: by its row and column if it has them.
    pub fn draw_names(&self, canvas: &mut Canvas, radius: f64) {
        if let Some(lattice) = self.lattice() {
            return draw_margins(canvas, lattice, radius);
        }
        for site in 0..self.graph.order() {
            self.draw_beside(canvas, site, radius, &self.graph.name(site as u32), Font::SMALL);
        }
    }

    /// Writes where there is most room by a site, clear of a circle of this radius.
    pub fn draw_beside(&self, canvas: &mut Canvas, site: usize, radius: f64, text: &str, font: Font) {
        if self.is_ground(site) {
            canvas.text(self.at(site) + point(0.0, 12.0), text, font);
        } else if !text.is_empty() {
            let size = point(font.width(text), font.size) * (1.0 / UNIT);
            let heading = self.layout.room_beside(site, (radius + 2.0) / UNIT, size);
            canvas.text_beside(self.at(site), radius, heading, text, font);
        }
    }
}

fn draw_margins(canvas: &mut Canvas, lattice: &Lattice, radius: f64) {
    let (low, _) = lattice.corners();
    let slanted = lattice.tiling == Tiling::Hexagons;
    let south = lattice.centre([0, -1]);
    for (column, name) in lattice.columns() {
        canvas.text(lattice.centre([column, low[1]]) * UNIT + south * (radius + 12.0), name, Font::SMALL);
    }
    for (row, first) in lattice.rows() {
        let beside = lattice.centre([if slanted { first } else { low[0] }, row]) * UNIT;
        canvas.anchored_text(beside - point(radius + 8.0, 0.0), &row.to_string(), Font::SMALL, -1);
    }
}
