//! Shortest lines of play, by a plain breadth-first search that needs no explored space.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::backend::{Expansion, Machine};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::Position;

pub(super) type Key = SmallVec<[u64; 2]>;

/// The positions along a shortest line from a start to one that is `wanted`, both included. Positions at which the
/// rules fail are dead ends.
pub(crate) fn shortest_line(
    machine: &Machine,
    starts: &[Position],
    wanted: &mut dyn FnMut(&Position) -> Result<bool>,
    budget: &Budget,
) -> Result<Option<Vec<Position>>> {
    search(machine, starts, &mut |key| wanted(&machine.layout.position(key)), false, usize::MAX, budget)
}

/// The line to the nearest position at which the rules fail or an invariant breaks. Which such position exploring
/// meets first depends on its strategy; this does not. `None` if it is not among about the `most` nearest.
pub(crate) fn line_to_fault(
    machine: &Machine,
    starts: &[Position],
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Position>>> {
    search(machine, starts, &mut |_| Ok(false), true, most, budget)
}

fn search(
    machine: &Machine,
    starts: &[Position],
    wanted: &mut dyn FnMut(&[u64]) -> Result<bool>,
    stop_at_fault: bool,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Position>>> {
    let layout = &machine.layout;
    let phase = budget.phase("searching positions", None);
    // Each position met, in order, with the one that it was first reached from. A start is its own.
    let mut met = IndexMap::<Key, usize, FxBuildHasher>::default();
    let line_to = |met: &IndexMap<Key, usize, FxBuildHasher>, last: usize| {
        let back = std::iter::successors(Some(last), |&at| Some(met[at]).filter(|&earlier| earlier != at));
        let mut line: Vec<Position> =
            back.filter_map(|at| met.get_index(at)).map(|(key, _)| layout.position(key)).collect();
        line.reverse();
        Ok(Some(line))
    };
    for start in starts {
        let key = layout.key(start);
        let own = met.len();
        if *met.entry(key[..].into()).or_insert(own) == own && wanted(&key)? {
            return line_to(&met, own);
        }
    }
    let mut done = 0;
    let mut expansion = Expansion::default();
    while done < met.len() && met.len() <= most {
        let batch = done..met.len().min(done + machine.batch);
        let keys: Vec<u64> = met[batch.clone()].keys().flatten().copied().collect();
        machine.expand(&keys, &mut expansion)?;
        if let Some(lane) = expansion.broken.iter().min().filter(|_| stop_at_fault) {
            return line_to(&met, done + lane);
        }
        let growing = met.len() + expansion.links.len() > met.capacity();
        budget.reserve(if growing { 100 * met.len() as u64 } else { 0 })?;
        for (link, child) in expansion.in_order(layout.words) {
            let own = met.len();
            met.entry(child.into()).or_insert(done + link.parent());
            if met.len() > own && wanted(child)? {
                return line_to(&met, own);
            }
        }
        phase.advance(batch.len() as u64);
        done = batch.end;
    }
    Ok(None)
}
