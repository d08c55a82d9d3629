//! Drawings on circles: cycles, wheels and stars, and any small graph that a rotation maps to itself.

use std::f64::consts::PI;

use num_integer::gcd;

use super::{Simple, spaced};
use crate::report::picture::geometry::{Point, point};

const LARGEST_SYMMETRIC: usize = 30;
const MOST_CIRCLES: usize = 4;
const SEARCH_STEPS: usize = 20_000;

/// The drawing that everyone expects of a connected graph, if it is a cycle, wheel, star, or complete (bipartite).
pub(super) fn customary(graph: &Simple) -> Option<Vec<Point>> {
    let order = graph.order();
    let size = graph.edges.len();
    let all: Vec<usize> = (0..order).collect();
    if order < 3 {
        return Some(all.iter().map(|&v| point(v as f64, 0.0)).collect());
    }
    if order > 4 && 2 * size == order * (order - 1) {
        return Some(on_circle(order, &all));
    }
    if let Some(rim) = cycle_order(graph) {
        return Some(on_circle(order, &rim));
    }
    let Some(hub) = all.iter().rposition(|&v| order > 3 && graph.neighbours[v].len() == order - 1) else {
        return two_rows(graph);
    };
    let outer: Vec<usize> = all.into_iter().filter(|&v| v != hub).collect();
    let rim = if size == order - 1 { (0..order - 1).collect() } else { cycle_order(&graph.induced(&outer))? };
    Some(on_circle(order, &rim.into_iter().map(|i| outer[i]).collect::<Vec<_>>()))
}

/// The vertices in their order round the graph, if it is one cycle.
fn cycle_order(graph: &Simple) -> Option<Vec<usize>> {
    if graph.neighbours.iter().any(|around| around.len() != 2) {
        return None;
    }
    let mut rim = vec![0];
    while let Some(&next) = graph.neighbours[rim[rim.len() - 1]].iter().find(|v| !rim.contains(v)) {
        rim.push(next);
    }
    (rim.len() == graph.order()).then_some(rim)
}

/// The rim clockwise from the top, and any other vertex at the centre.
fn on_circle(order: usize, rim: &[usize]) -> Vec<Point> {
    let count = rim.len() as f64;
    let radius = (0.55 / (PI / count).sin()).max(if rim.len() < order { 1.2 } else { 0.8 });
    let mut sites = vec![Point::default(); order];
    for (i, &v) in rim.iter().enumerate() {
        sites[v] = Point::heading(i as f64 / count + first_turn(rim.len())) * radius;
    }
    sites
}

/// A square stands on its side, and every other polygon has a corner at the top.
fn first_turn(corners: usize) -> f64 {
    if corners == 4 { -0.125 } else { 0.0 }
}

fn two_rows(graph: &Simple) -> Option<Vec<Point>> {
    let lower = &graph.neighbours[0];
    let upper = &graph.neighbours[lower[0]];
    let joined = |side: &[usize], other: &[usize]| side.iter().all(|&v| graph.neighbours[v] == other);
    if lower.len().min(upper.len()) < 2 || !joined(upper, lower) || !joined(lower, upper) {
        return None;
    }
    let height = (lower.len().max(upper.len()) as f64 * 0.5).max(1.6);
    let mut sites = vec![Point::default(); graph.order()];
    for (side, y) in [(upper, 0.0), (lower, height)] {
        for (i, &v) in side.iter().enumerate() {
            sites[v] = point((i as f64 - (side.len() - 1) as f64 / 2.0) * 1.2, y);
        }
    }
    Some(sites)
}

/// The clearest drawing on concentric circles, each of them one orbit of an automorphism.
pub(super) fn symmetric(graph: &Simple) -> Option<Vec<Point>> {
    if graph.order() > LARGEST_SYMMETRIC {
        return None;
    }
    let mut drawings = Vec::new();
    for circles in 1..=MOST_CIRCLES {
        for centres in 0..2 {
            let length = (graph.order() - centres) / circles;
            if length < 3 || length * circles + centres != graph.order() {
                continue;
            }
            for orbits in rotations(graph, length, centres) {
                for nesting in permutations(&orbits) {
                    let steps = (1..=length / 2).filter(|&step| gcd(step, length) == 1);
                    drawings.extend(steps.map(|step| (circles, concentric(graph, &nesting, step))));
                }
            }
        }
    }
    let score = |(circles, sites): &(usize, Vec<Point>)| {
        let ink: f64 = graph.edges.iter().map(|&[a, b]| sites[a].distance(sites[b])).sum();
        (graph.tangle(sites) + 3 * circles, (ink * 100.0).round() as u64)
    };
    drawings.into_iter().min_by_key(score).map(|(_, sites)| sites)
}

fn permutations<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    items.iter().fold(vec![Vec::new()], |shorter, item| {
        let insert = |list: &[T], at: usize| [&list[..at], std::slice::from_ref(item), &list[at..]].concat();
        shorter.iter().flat_map(|list| (0..=list.len()).rev().map(move |at| insert(list, at))).collect()
    })
}

/// The orbits of a few automorphisms that fix `centres` vertices and move the rest in cycles of one length.
fn rotations(graph: &Simple, length: usize, centres: usize) -> Vec<Vec<Vec<usize>>> {
    let order = graph.order();
    let distances: Vec<_> = (0..order).map(|v| graph.distances(&[v])).collect();
    let mut found = Vec::new();
    let mut steps = 0;
    // A partial automorphism is its orbits written one after another, the fixed vertex first.
    let image = |i: usize| {
        if i < centres { i } else { i + 1 - if (i + 1 - centres).is_multiple_of(length) { length } else { 0 } }
    };
    let mut waiting = vec![Vec::<usize>::new()];
    while let Some(written) = waiting.pop().filter(|_| steps < SEARCH_STEPS && found.len() < 4) {
        steps += 1;
        let place = written.len();
        if place == order {
            found.push(written[centres..].chunks(length).map(<[usize]>::to_vec).collect());
            continue;
        }
        let opens_orbit = place >= centres && (place - centres).is_multiple_of(length);
        let unused = (0..order).filter(|v| !written.contains(v)).take(if opens_orbit { 1 } else { order });
        for v in unused.collect::<Vec<_>>().into_iter().rev() {
            let longer = [&written[..], &[v]].concat();
            let mapped = || (0..=place).filter(|&i| image(i) <= place).map(|i| (longer[i], longer[image(i)]));
            let mut fresh = mapped().filter(|&(from, to)| from == v || to == v);
            if fresh.all(|(a, to_a)| mapped().all(|(b, to_b)| distances[a][b] == distances[to_a][to_b])) {
                waiting.push(longer);
            }
        }
    }
    found
}

/// Sets the orbits on circles, outermost first, each turned so that its edges to those outside it are shortest.
fn concentric(graph: &Simple, orbits: &[Vec<usize>], step: usize) -> Vec<Point> {
    let length = orbits[0].len();
    let outermost = (0.55 / (PI / length as f64).sin()).max(0.95 * orbits.len() as f64);
    let mut sites: Vec<Option<Point>> = vec![None; graph.order()];
    for (depth, orbit) in orbits.iter().enumerate() {
        let radius = outermost * (1.0 - depth as f64 / orbits.len() as f64);
        let at = |i: usize, halves: usize| {
            Point::heading((2 * i * step + halves) as f64 / (2 * length) as f64 + first_turn(length)) * radius
        };
        let ink = |halves: &usize| {
            let placed = graph.neighbours[orbit[0]].iter().filter_map(|&v| sites[v]);
            (placed.map(|p| p.distance(at(0, *halves)).powi(2)).sum::<f64>() * 1000.0).round() as u64
        };
        let halves = (0..2 * length).min_by_key(ink).unwrap_or(0);
        for (i, &v) in orbit.iter().enumerate() {
            sites[v] = Some(at(i, halves));
        }
    }
    spaced(sites.into_iter().map(Option::unwrap_or_default).collect())
}
