//! Bounds on the independence number: from above by covers of the vertices, from below by a greedy set.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::sparse::Sparse;
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::Vertex;

/// The number of cliques in a greedy cover: each holds at most one vertex of an independent set.
/// Vertices with few uncovered neighbours go first, so that few are left to be cliques on their own.
pub(super) fn clique_cover(graph: &Sparse) -> usize {
    let mut degrees: Vec<_> = graph.vertices().map(|v| Some(graph.neighbours(v).len() as u32)).collect();
    let mut queue: BinaryHeap<_> = degrees.iter().copied().zip(graph.vertices()).map(Reverse).collect();
    let mut cliques = 0;
    let mut joinable = Vec::new();
    while let Some(Reverse((degree, first))) = queue.pop() {
        if degrees[first as usize] != degree {
            continue;
        }
        cliques += 1;
        joinable.extend(graph.neighbours(first).iter().filter(|&&w| degrees[w as usize].is_some()));
        let mut next = Some(first);
        while let Some(v) = next {
            degrees[v as usize] = None;
            for &w in graph.neighbours(v) {
                if let Some(degree) = &mut degrees[w as usize] {
                    *degree -= 1;
                    queue.push(Reverse((Some(*degree), w)));
                }
            }
            joinable.retain(|&w| graph.adjacent(v, w));
            let is_last = |v: Vertex| !joinable.iter().any(|&w| graph.adjacent(v, w));
            next = joinable.iter().copied().min_by_key(|&w| (is_last(w), degrees[w as usize]));
        }
    }
    cliques
}

/// The size of a greedy independent set, which always takes a vertex of the least degree.
pub(super) fn greedy_set(graph: &Sparse) -> usize {
    let (mut graph, mut changed) = (graph.clone(), graph.vertices().collect::<Vec<_>>());
    let mut queue = BinaryHeap::new();
    let mut size = 0;
    loop {
        queue.extend(changed.drain(..).map(|v| Reverse((graph.neighbours(v).len(), v))));
        let Some(Reverse((_, v))) = queue.pop() else { return size };
        if !graph.is_removed(v) {
            graph.take(v, &mut changed);
            size += 1;
        }
    }
}

/// Covers the vertices by disjoint paths and cycles with as many steps as can be, and adds up what each can hold.
/// For a bipartite graph that is the independence number itself, by Kőnig's theorem.
pub(super) fn cycle_cover(graph: &Sparse, budget: &Budget) -> Result<usize> {
    let (next, previous) = most_steps(graph, budget)?;
    let mut seen = vec![false; graph.order()];
    let mut length_from = |first: Vertex| {
        let walk = std::iter::successors(Some(first), |&v| next[v as usize]);
        walk.take_while(|&v| !std::mem::replace(&mut seen[v as usize], true)).count()
    };
    let starts = graph.vertices().filter(|&v| previous[v as usize].is_none());
    let on_paths: usize = starts.map(|first| length_from(first).div_ceil(2)).sum();
    Ok(on_paths + graph.vertices().map(|first| length_from(first) / 2).sum::<usize>())
}

type Steps = Vec<Option<Vertex>>;

/// A maximum matching of vertices to the neighbours that follow them, and its inverse, by augmenting paths.
fn most_steps(graph: &Sparse, budget: &Budget) -> Result<(Steps, Steps)> {
    let (mut next, mut previous): (Steps, Steps) = (vec![None; graph.order()], vec![None; graph.order()]);
    let mut reached: Vec<Option<(Vertex, Vertex)>> = vec![None; graph.order()];
    let mut queue = Vec::new();
    for root in graph.vertices() {
        if root % 256 == 255 {
            budget.check()?;
        }
        queue.clear();
        queue.push(root);
        let mut done = 0;
        let mut end = None;
        while let (Some(&v), None) = (queue.get(done), end) {
            done += 1;
            for &w in graph.neighbours(v) {
                if reached[w as usize].is_none_or(|(search, _)| search != root) {
                    reached[w as usize] = Some((root, v));
                    match previous[w as usize] {
                        Some(rival) => queue.push(rival),
                        None => end = end.or(Some(w)),
                    }
                }
            }
        }
        while let Some((w, (_, v))) = end.and_then(|w| Some((w, reached[w as usize]?))) {
            previous[w as usize] = Some(v);
            end = next[v as usize].replace(w);
        }
    }
    Ok((next, previous))
}
