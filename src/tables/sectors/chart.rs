//! Which sectors lead to which, and whether play fills them, both judged by sampling.
//!
//! No result rests on it. Labelling expands every position of a sector, and a move that the chart lacks is added to it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::cells::{Cells, MOST_CODES, Sector};
use crate::backend::{Expansion, Machine};
use crate::budget::Budget;
use crate::error::Result;

const MOST_SECTORS: usize = 4096;
/// Play is followed along so many lines, of so many moves.
const WALKS: (usize, usize) = (128, 200);

/// For each sector, those that its moves lead to.
pub(super) type Moves = BTreeMap<Sector, BTreeSet<Sector>>;

#[derive(Default)]
pub(super) struct Chart {
    moves: Moves,
    /// Those in which the rules fail somewhere.
    pub faulty: BTreeSet<Sector>,
}

impl Chart {
    /// The sectors that can follow this one, itself included. `None` if they are too many.
    pub fn from(&mut self, first: Sector, cells: &Cells, machine: &Machine, budget: &Budget) -> Result<Option<Moves>> {
        let mut found = Moves::new();
        let mut waiting = vec![first];
        while let Some(sector) = waiting.pop() {
            if found.len() >= MOST_SECTORS {
                return Ok(None);
            }
            if let Entry::Vacant(place) = found.entry(sector) {
                budget.check()?;
                let targets = self.targets(sector, cells, machine)?;
                waiting.extend(&targets);
                place.insert(targets);
            }
        }
        Ok(Some(found))
    }

    pub fn add(&mut self, from: Sector, to: Sector) {
        self.moves.entry(from).or_default().insert(to);
    }

    pub fn targets(&mut self, sector: Sector, cells: &Cells, machine: &Machine) -> Result<BTreeSet<Sector>> {
        if !self.moves.contains_key(&sector) {
            let mut random = fastrand::Rng::with_seed(sector);
            let count = machine.tuning.sector_sample.min((4.0 * cells.size(sector)) as usize);
            let keys: Vec<u64> = (0..count).map(|_| cells.draw(sector, &mut random)).collect();
            let mut targets = Vec::new();
            let mut expansion = Expansion::default();
            for keys in keys.chunks(machine.batch) {
                machine.expand(keys, &mut expansion)?;
                self.faulty.extend(expansion.broken.first().map(|_| sector));
                targets.extend(expansion.children.iter().map(|&child| cells.sector_of(child)));
                targets.dedup();
            }
            self.moves.insert(sector, targets.into_iter().collect());
        }
        Ok(self.moves[&sector].clone())
    }
}

/// The sectors in groups that play can go round, each after all that it leads to. With each, whether play can loop there.
pub(super) fn groups(moves: &Moves) -> Vec<(Vec<Sector>, bool)> {
    let sectors: Vec<Sector> = moves.keys().copied().collect();
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = sectors.iter().map(|_| graph.add_node(())).collect();
    for (&from, targets) in nodes.iter().zip(moves.values()) {
        graph.extend_with_edges(
            targets.iter().filter_map(|to| sectors.binary_search(to).ok()).map(|to| (from, nodes[to])),
        );
    }
    let group = |nodes: Vec<NodeIndex>| {
        let mut group: Vec<Sector> = nodes.iter().map(|node| sectors[node.index()]).collect();
        group.sort_unstable();
        let is_cyclic = group.len() > 1 || moves[&group[0]].contains(&group[0]);
        (group, is_cyclic)
    };
    tarjan_scc(&graph).into_iter().map(group).collect()
}

/// The sectors in which play can loop, and all that follow them. Search can deal with those that come before.
pub(super) fn floor(moves: &Moves) -> BTreeSet<Sector> {
    let mut floor = BTreeSet::new();
    for (group, is_cyclic) in groups(moves).into_iter().rev() {
        if is_cyclic || floor.contains(&group[0]) {
            floor.extend(group.iter().flat_map(|sector| &moves[sector]));
        }
    }
    floor
}

/// If random play from a key brings every code that it shows on the floor to every cell, an order of the codes for each
/// mover. Those that its moves disturb least come first, so that the parents of a position have numbers close together.
pub(super) fn mixing(
    start: u64,
    floor: &BTreeSet<Sector>,
    cells: &Cells,
    machine: &Machine,
) -> Result<Option<Vec<Vec<u32>>>> {
    let movers = usize::from(machine.layout.play.movers());
    let mut random = fastrand::Rng::with_seed(0);
    let mut expansion = Expansion::default();
    let mut seen = [0; MOST_CODES];
    let mut changes = vec![[0u32; MOST_CODES]; movers];
    let mut keys = vec![start; WALKS.0];
    for _ in 0..WALKS.1 {
        for keys in keys.chunks_mut(machine.batch) {
            machine.expand(keys, &mut expansion)?;
            let mut picked = vec![(0, start); keys.len()];
            for (link, &child) in expansion.links.iter().zip(&expansion.children) {
                picked[link.parent()] = picked[link.parent()].max((random.u64(1..), child));
            }
            for (key, (luck, child)) in keys.iter_mut().zip(picked) {
                if luck > 0 && floor.contains(&cells.sector_of(*key)) {
                    let changes = &mut changes[*key as usize % movers];
                    for (code, (before, after)) in cells.sets(*key).into_iter().zip(cells.sets(child)).enumerate() {
                        seen[code] |= before | after;
                        changes[code] += u32::from(before != after);
                    }
                }
                *key = child;
            }
        }
    }
    let order = |changes: &[u32; MOST_CODES]| {
        let mut order: Vec<u32> = (0..cells.codes as u32).rev().collect();
        order.sort_by_key(|&code| (seen[code as usize] == 0, changes[code as usize]));
        order
    };
    let is_mixed = seen.contains(&cells.all) && seen.iter().all(|&set| set == 0 || set == cells.all);
    Ok(is_mixed.then(|| changes.iter().map(order).collect()))
}
