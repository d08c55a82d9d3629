//! A digraph of boxes: each knot is laid out by itself, and the knots and the other boxes go in layers.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::layers::layered;
use super::routes::route_all;
use super::{Simple, pack};
use crate::error::Result;
use crate::graph::{Graph, Vertex};
use crate::report::picture::geometry::{Bounds, Point, Route, point};

/// What is joined to a larger knot is laid out together with it.
const LARGEST_FRAMED: usize = 12;

/// Vertices that are laid out by themselves, and then moved as one.
struct Group {
    vertices: Vec<usize>,
    /// The arcs within it, and the way that each takes.
    routes: Vec<(usize, Route)>,
    bounds: Bounds,
}

/// In the units of the boxes' sizes.
pub(in crate::report::picture) struct Diagram<'a> {
    graph: &'a Graph,
    groups: Vec<Group>,
    pub boxes: Vec<Bounds>,
    pub routes: Vec<Route>,
    /// One round each knot that stands alone.
    pub frames: Vec<Bounds>,
    /// The arcs of the other knots.
    pub bands: Vec<usize>,
}

impl<'a> Diagram<'a> {
    pub fn arrange(graph: &'a Graph, sizes: impl Iterator<Item = Point>) -> Result<Self> {
        let boxes = sizes.map(|size| Bounds::centred(Point::default(), size)).collect();
        let groups = Vec::new();
        let frames = Vec::new();
        let bands = Vec::new();
        let mut diagram = Self { graph, boxes, groups, frames, bands, routes: vec![Route(Vec::new()); graph.size()] };
        let arcs: Vec<_> = graph.edges().map(|arc| [arc.from as usize, arc.to as usize]).collect();
        let strong = graph.digraph().components();
        let mut parts = Vec::new();
        for whole in Simple::new(graph.order(), &arcs).components() {
            let mut knots = IndexMap::<u32, Vec<usize>>::new();
            for &v in &whole {
                knots.entry(strong.of[v]).or_default().push(v);
            }
            // Arcs from all over a large knot would have to cross it to reach the next layer.
            if knots.len() > 1 && knots.values().any(|knot| knot.len() > LARGEST_FRAMED) {
                let is_knotted =
                    |&[from, to]: &[usize; 2]| knots.contains_key(&strong.of[from]) && strong.of[from] == strong.of[to];
                diagram.bands.extend((0..arcs.len()).filter(|&arc| is_knotted(&arcs[arc])));
                parts.push(whole);
            } else {
                parts.extend(knots.into_values());
            }
        }
        diagram.groups = parts.into_iter().map(|vertices| diagram.group(vertices)).collect();
        diagram.join_groups()?;
        let is_knot = |group: &&Group| {
            !group.routes.is_empty() && group.vertices.iter().all(|&v| strong.of[v] == strong.of[group.vertices[0]])
        };
        diagram.frames = diagram.groups.iter().filter(is_knot).map(|group| group.bounds).collect();
        Ok(diagram)
    }

    /// Sets a component's boxes round the origin, as far apart as they need to be.
    fn group(&mut self, vertices: Vec<usize>) -> Group {
        let place = |v: Vertex| vertices.binary_search(&(v as usize)).ok();
        let within = self.graph.edges().enumerate().filter_map(|(id, e)| Some((id, [place(e.from)?, place(e.to)?])));
        let (ids, edges): (Vec<_>, Vec<_>) = within.unzip();
        let mut sites = Simple::new(vertices.len(), &edges).place();
        let room =
            vertices.iter().map(|&v| self.boxes[v].size()).fold(Point::default(), |a, b| point(a.x.max(b.x), b.y));
        let scale = point((room.x + 36.0).max(62.0), (room.x * 0.6 + 10.0).max(62.0));
        separate(&mut sites, point((room.x + 20.0) / scale.x, (room.y + 16.0) / scale.y));
        let stretch = |p: &Point| point(p.x * scale.x, p.y * scale.y);
        for (&v, site) in vertices.iter().zip(&sites) {
            self.boxes[v] = self.boxes[v].moved(stretch(site));
        }
        let stretched = route_all(&sites, &edges).into_iter().map(|route| Route(route.0.iter().map(stretch).collect()));
        let routes: Vec<_> = ids.into_iter().zip(stretched).collect();
        let lines = routes.iter().map(|(_, route)| Bounds::around(route.0.iter().copied()));
        let bounds = vertices.iter().map(|&v| self.boxes[v]).chain(lines).reduce(Bounds::union).unwrap_or_default();
        Group { bounds: bounds.padded(if routes.is_empty() { 0.0 } else { 12.0 }), vertices, routes }
    }

    /// Puts the groups in layers, and unconnected parts of the graph in rows.
    fn join_groups(&mut self) -> Result<()> {
        let mut group_of = vec![0; self.graph.order()];
        for (index, group) in self.groups.iter().enumerate() {
            group.vertices.iter().for_each(|&v| group_of[v] = index);
        }
        let mut bundles: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (id, edge) in self.graph.edges().enumerate() {
            bundles.entry([edge.from, edge.to].map(|v| group_of[v as usize])).or_default().push(id);
        }
        bundles.retain(|[from, to], _| from != to);
        let arcs: Vec<_> = bundles.keys().copied().collect();
        let parts = Simple::new(self.groups.len(), &arcs).components();
        let lay_out = |part: &Vec<usize>| {
            let place = |group: usize| part.binary_search(&group).ok();
            let (own, local): (Vec<_>, Vec<_>) =
                arcs.iter().filter_map(|&[a, b]| Some(([a, b], [place(a)?, place(b)?]))).unzip();
            let sizes: Vec<_> = part.iter().map(|&group| self.groups[group].bounds.size()).collect();
            let layers = layered(&sizes, &local, point(16.0, 44.0))?;
            let boxes = layers.centres.iter().zip(&sizes).map(|(&centre, &size)| Bounds::centred(centre, size));
            let bends = layers.waypoints.iter().flatten().map(|&p| Bounds::around([p]));
            Ok((boxes.chain(bends).reduce(Bounds::union).unwrap_or_default(), (own, layers)))
        };
        let (extents, laid_out): (Vec<_>, Vec<_>) = parts.iter().map(lay_out).collect::<Result<_>>()?;
        for ((part, shift), (own, layers)) in parts.iter().zip(pack(&extents, 24.0)).zip(laid_out) {
            for (&group, centre) in part.iter().zip(layers.centres) {
                self.move_group(group, centre + shift);
            }
            for (arc, waypoints) in own.iter().zip(layers.waypoints) {
                let waypoints: Vec<_> = waypoints.into_iter().map(|p| p + shift).collect();
                self.route_bundle(&bundles[arc], &waypoints);
            }
        }
        Ok(())
    }

    fn move_group(&mut self, group: usize, centre: Point) {
        let group = &mut self.groups[group];
        let shift = centre - group.bounds.centre();
        group.bounds = group.bounds.moved(shift);
        for &v in &group.vertices {
            self.boxes[v] = self.boxes[v].moved(shift);
        }
        for (id, route) in &group.routes {
            self.routes[*id] = Route(route.0.iter().map(|&p| p + shift).collect());
        }
    }

    /// Routes the arcs from one group to another. Parallel ones leave side by side.
    fn route_bundle(&mut self, bundle: &[usize], waypoints: &[Point]) {
        for &id in bundle {
            let edge = self.graph.edge(id as u32);
            let from = self.boxes[edge.from as usize];
            let to = self.boxes[edge.to as usize];
            let aside = point(7.0 * f64::from(self.graph.copy(id as u32) - 1), 0.0);
            // Leaving by the lower side and entering by the upper keeps an arc out of the boxes beside its ends.
            let port = |own: Bounds, y: f64, other: Point| {
                let reach = (own.size().x / 2.0 - 8.0).max(0.0);
                point(own.centre().x + ((other.x - own.centre().x) * 0.2).clamp(-reach, reach), y)
            };
            let exit = port(from, from.high.y - 2.0, waypoints.first().copied().unwrap_or(to.centre()));
            let entry = port(to, to.low.y + 1.0, waypoints.last().copied().unwrap_or(from.centre()));
            let half = point(0.0, from.size().y * 0.6);
            let passes = waypoints.iter().flat_map(|&p| [p - half, p + half]);
            self.routes[id] = Route([exit].into_iter().chain(passes).chain([entry]).map(|p| p + aside).collect());
        }
    }
}

/// Pushes points apart until boxes of this size round them no longer overlap.
fn separate(sites: &mut [Point], size: Point) {
    for _ in 0..200 {
        let mut is_clear = true;
        for (a, b) in (0..sites.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = sites[a] - sites[b];
            let overlap = point(size.x - apart.x.abs(), size.y - apart.y.abs());
            if overlap.x.min(overlap.y) > 0.01 {
                let push = if overlap.x < overlap.y {
                    point(overlap.x.copysign(apart.x), 0.0)
                } else {
                    point(0.0, overlap.y.copysign(apart.y))
                };
                (sites[a], sites[b], is_clear) = (sites[a] + push * 0.5, sites[b] - push * 0.5, false);
            }
        }
        if is_clear {
            return;
        }
    }
}
