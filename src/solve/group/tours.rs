//! The generators of a puzzle's group: tours of the blank from its home and back, or single moves where there is none.

use rustc_hash::FxHashSet;

use super::chain::Group;
use super::moves::{Moves, TransitionId};
use super::permutation::Permutation;
use crate::budget::Budget;
use crate::error::Result;

/// Some steps, and what they do.
#[derive(Clone, Debug)]
pub(crate) struct Tour {
    pub(super) steps: Vec<TransitionId>,
    pub permutation: Permutation,
}

impl Tour {
    pub(super) fn new(moves: &Moves, steps: Vec<TransitionId>) -> Self {
        Self { permutation: moves.product(&steps), steps }
    }

    fn then(&self, other: &Self) -> Self {
        Self { steps: [&self.steps[..], &other.steps].concat(), permutation: self.permutation.then(&other.permutation) }
    }
}

/// The ways between the blank's home and another node.
pub(super) struct Roads {
    pub out: Tour,
    pub back: Tour,
}

/// For each node, its roads; `None` unless the blank can go there and come back.
pub(super) fn roads(moves: &Moves, home: usize, budget: &Budget) -> Result<Vec<Option<Roads>>> {
    let roads = |node: usize| {
        let out = moves.route(home, node, None)?;
        let back = moves.reversed(&out).or_else(|| moves.route(node, home, None))?;
        Some(Roads { out: Tour::new(moves, out), back: Tour::new(moves, back) })
    };
    (0..moves.leaving.len()).map(|node| budget.check().map(|()| roads(node))).collect()
}

/// The group of all the tours, and tours that generate it, none the inverse of another.
pub(super) fn generate(
    moves: &Moves,
    roads: &[Option<Roads>],
    base: &[usize],
    budget: &Budget,
) -> Result<(Group, Vec<Tour>)> {
    // Going out, taking any one step and coming back gives every generator that is needed. Going round a shortest
    // circuit instead disturbs fewer counters, and is usually enough.
    let mut circuits = Vec::new();
    let mut complete = Vec::new();
    for (id, step) in (0..).zip(&moves.steps) {
        budget.check()?;
        let (Some(from), Some(to)) = (&roads[step.from], &roads[step.to]) else { continue };
        let outward = from.out.then(&Tour::new(moves, vec![id]));
        complete.push(outward.then(&to.back));
        if let Some(round) = moves.route(step.to, step.from, step.reverse) {
            let mut nodes: Vec<usize> = round.iter().map(|&id| moves.step(id).from).chain([step.from]).collect();
            nodes.sort_unstable();
            circuits.push((nodes, outward.then(&Tour::new(moves, round)).then(&from.back)));
        }
    }
    let group_of = |tours: &[Tour]| {
        let generators: Vec<Permutation> = tours.iter().map(|tour| tour.permutation.clone()).collect();
        Group::generated(&generators, base, budget)
    };
    circuits.sort_by_key(|(_, tour)| tour.steps.len());
    let mut seen = FxHashSet::default();
    circuits.retain(|(nodes, _)| nodes.len() == 1 || seen.insert(nodes.clone()));
    let mut tours = distinct(circuits.into_iter().map(|(_, tour)| tour).collect());
    let mut group = group_of(&tours)?;
    complete.retain(|tour| !group.contains(&tour.permutation));
    if !complete.is_empty() {
        tours = distinct([tours, complete].concat());
        group = group_of(&tours)?;
    }
    Ok((group, tours))
}

fn distinct(mut tours: Vec<Tour>) -> Vec<Tour> {
    tours.sort_by_key(|tour| tour.steps.len());
    let mut seen = FxHashSet::default();
    tours.retain(|Tour { permutation, .. }| {
        let fresh = !permutation.is_identity() && seen.insert(permutation.clone());
        seen.insert(permutation.inverse());
        fresh
    });
    tours
}
