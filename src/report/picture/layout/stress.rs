//! Stress layout: distances on the page follow distances in the graph.
//!
//! Stochastic descent on one pair at a time finds the overall shape, and majorisation then makes it regular.

use std::f64::consts::TAU;

use super::Simple;
use crate::report::picture::geometry::{Point, point};

const DESCENT_ROUNDS: i32 = 24;
const POLISH_ROUNDS: usize = 60;

/// The least tangled of a few seeded attempts. `allow` moves a vertex to where it may be.
pub(super) fn settle(graph: &Simple, allow: &dyn Fn(usize, Point) -> Point) -> Vec<Point> {
    let order = graph.order();
    let wanted: Vec<Vec<f64>> =
        (0..order).map(|v| graph.distances(&[v]).into_iter().map(|d| d.map_or(2.0, f64::from)).collect()).collect();
    let attempts = (4000 / (order * order + 1)).clamp(2, 10);
    let scored = (0..attempts as u64).map(|seed| {
        let mut sites = descend(&wanted, allow, seed);
        polish(&mut sites, &wanted, allow);
        // Rounded, so that mirror images tie and the first of them is kept on any machine.
        ((graph.tangle(&sites), (stress(&sites, &wanted) * 50.0).round() as u64), sites)
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, sites)| sites).unwrap_or_default()
}

fn pairs(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(|a| (0..a).map(move |b| (a, b)))
}

fn descend(wanted: &[Vec<f64>], allow: &dyn Fn(usize, Point) -> Point, seed: u64) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sites: Vec<Point> = (0..wanted.len()).map(|v| allow(v, point(random.f64(), -random.f64()))).collect();
    let mut pairs: Vec<_> = pairs(wanted.len()).collect();
    let first_rate = wanted.iter().flatten().fold(1.0, |most: f64, &d| most.max(d * d));
    for round in 0..DESCENT_ROUNDS {
        let rate = first_rate * (0.05 / first_rate).powf(f64::from(round) / f64::from(DESCENT_ROUNDS - 1));
        random.shuffle(&mut pairs);
        for &(a, b) in &pairs {
            let excess = sites[a].distance(sites[b]) - wanted[a][b];
            let step = (sites[a] - sites[b]).unit() * (excess / 2.0 * (rate / wanted[a][b].powi(2)).min(1.0));
            (sites[a], sites[b]) = (allow(a, sites[a] - step), allow(b, sites[b] + step));
        }
    }
    sites
}

fn polish(sites: &mut [Point], wanted: &[Vec<f64>], allow: &dyn Fn(usize, Point) -> Point) {
    for v in (0..POLISH_ROUNDS).flat_map(|_| 0..wanted.len()) {
        let mut sum = Point::default();
        let mut weights = 1e-12;
        for (w, &distance) in wanted[v].iter().enumerate().filter(|&(w, _)| w != v) {
            let weight = 1.0 / (distance * distance);
            sum = sum + (sites[w] + (sites[v] - sites[w]).unit() * distance) * weight;
            weights += weight;
        }
        sites[v] = allow(v, sum * (1.0 / weights));
    }
}

fn stress(sites: &[Point], wanted: &[Vec<f64>]) -> f64 {
    pairs(sites.len()).map(|(a, b)| (sites[a].distance(sites[b]) / wanted[a][b] - 1.0).powi(2)).sum()
}

/// Turns a drawing so that it lies flat, with its right angles or its line of symmetry upright, and its first
/// vertices towards the top left.
pub(super) fn levelled(graph: &Simple, sites: Vec<Point>) -> Vec<Point> {
    let centre = Point::mean(sites.iter().copied());
    let sites: Vec<Point> = sites.into_iter().map(|site| site - centre).collect();
    let spread = Point::mean(sites.iter().map(|p| point(p.x * p.x - p.y * p.y, 2.0 * p.x * p.y)));
    let mut angle = spread.y.atan2(spread.x) / 2.0;
    let slopes = graph.edges.iter().map(|&[a, b]| sites[b] - sites[a]).map(|along| 4.0 * along.y.atan2(along.x));
    let squareness = Point::mean(slopes.map(|slope| point(slope.cos(), slope.sin())));
    let upright = (squareness.dot(squareness) > 0.5).then(|| squareness.y.atan2(squareness.x) / 4.0);
    if let Some(axis) = upright.or_else(|| mirror_line(graph, &sites)) {
        angle = axis + ((angle - axis) / (TAU / 4.0)).round() * (TAU / 4.0);
    }
    let east = point(angle.cos(), angle.sin());
    let turned: Vec<Point> = sites.iter().map(|p| point(p.dot(east), p.dot(east.perpendicular()))).collect();
    let drift = Point::mean(turned.iter().enumerate().map(|(v, &p)| p * v as f64));
    turned.into_iter().map(|p| point(p.x * drift.x.signum(), p.y * drift.y.signum())).collect()
}

/// The angle of a line through the origin in which the sites are nearly their own mirror image.
fn mirror_line(graph: &Simple, sites: &[Point]) -> Option<f64> {
    let middles = graph.edges.iter().map(|&[a, b]| sites[a].towards(sites[b], 0.5));
    let is_mirror = |axis: &Point| {
        let mut images = sites.iter().map(|&p| *axis * (2.0 * p.dot(*axis)) - p);
        images.all(|image| sites.iter().any(|p| p.distance(image) < 0.1))
    };
    let through = sites.iter().copied().chain(middles).filter(|p| p.dot(*p) > 0.05);
    through.map(Point::unit).find(is_mirror).map(|axis| axis.y.atan2(axis.x))
}

/// Stress bows the sides of a grid. Where every edge is nearly one step along an axis, this makes it exactly so.
pub(super) fn squared_up(graph: &Simple, sites: Vec<Point>) -> Vec<Point> {
    let step = |from: usize, to: usize| {
        let along = (sites[to] - sites[from]).unit();
        Some(point(along.x.round(), along.y.round())).filter(|step| step.distance(along) < 0.25)
    };
    let mut squared = vec![None; graph.order()];
    let mut waiting = vec![(0, Point::default())];
    while let Some((v, at)) = waiting.pop() {
        if squared[v] == Some(at) {
            continue;
        }
        let steps = graph.neighbours[v].iter().map(|&w| Some((w, at + step(v, w)?))).collect::<Option<Vec<_>>>();
        let Some(steps) = steps.filter(|_| squared[v].is_none() && !squared.contains(&Some(at))) else { return sites };
        squared[v] = Some(at);
        waiting.extend(steps);
    }
    squared.into_iter().flatten().collect()
}
