//! How many sequences of moves solve a puzzle, stopping at the first goal.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::IndexSet;
use num_bigint::BigUint;

use super::{Outcomes, Verdict};
use crate::backend::prefetch;
use crate::error::Result;
use crate::graph::Digraph;
use crate::ground::Position;
use crate::space::{Batch, Place, in_parallel, stretches, zeroed};

/// A stored count is itself if below this. Above, it is the place of a larger one in a list, or [`INFINITE`].
const LARGE: u64 = 1 << 63;
const INFINITE: u64 = u64::MAX;
/// How many positions are searched for a cycle before all are counted.
const GLANCE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SolutionCount {
    Finite(BigUint),
    Infinite,
}

pub(crate) struct Solutions {
    outcomes: Arc<Outcomes>,
    layers: Vec<Vec<u64>>,
    large: RwLock<Vec<BigUint>>,
}

impl Solutions {
    pub fn count(outcomes: &Arc<Outcomes>) -> Result<Self> {
        let space = &outcomes.space;
        let phase = space.budget.phase("counting solutions", Some(space.positions()));
        let mut solutions = Self {
            outcomes: Arc::clone(outcomes),
            layers: vec![Vec::new(); space.layers.len()],
            large: RwLock::default(),
        };
        for (index, layer) in space.layers.iter().enumerate().rev() {
            let mut counts = zeroed(layer.len(), &space.budget)?;
            let tasks = stretches(layer.len(), 4 * space.machine.task_len())
                .zip(counts.chunks_mut(4 * space.machine.task_len()));
            let threads =
                in_parallel(tasks, <(Batch, Vec<(u32, u32)>)>::default, |(batch, inside), (indices, counts)| {
                    phase.advance((indices.len() * space.symmetry.order()) as u64);
                    solutions.count_leaving(index, indices, counts, batch, inside)
                })?;
            if layer.targets.contains(&index) {
                space.budget.reserve(
                    threads.iter().map(|(_, inside)| 4 * inside.len() as u64).sum::<u64>() + 40 * layer.len() as u64,
                )?;
                let inside = Digraph::from_arcs(layer.len(), threads.iter().flat_map(|(_, inside)| inside).copied());
                drop(threads);
                solutions.count_inside(&inside, &mut counts);
            }
            solutions.layers[index] = counts;
        }
        Ok(solutions)
    }

    /// The count, if a few positions show it: this one is a goal or hopeless, or leads round a short cycle.
    pub fn at_a_glance(outcomes: &Outcomes, position: &Position) -> Option<SolutionCount> {
        let unsolved = |position: &Position| matches!(outcomes.verdict(position), Some(Verdict::Won(1..)));
        if !unsolved(position) {
            return outcomes
                .verdict(position)
                .map(|verdict| SolutionCount::Finite((verdict == Verdict::Won(0)).into()));
        }
        let mut near = IndexSet::from([position.clone()]);
        let mut arcs = Vec::new();
        for parent in 0..GLANCE {
            let Some(position) = near.get_index(parent) else { break };
            let options = outcomes.space.machine.turns(std::slice::from_ref(position)).ok()?.pop()?.options;
            let children = options.into_iter().map(|option| option.position).filter(unsolved).take(GLANCE);
            arcs.extend(children.map(|child| (parent as u32, near.insert_full(child).0 as u32)));
        }
        let cyclic = Digraph::from_arcs(near.len(), arcs.iter().copied()).components().iter().len() < near.len();
        cyclic.then_some(SolutionCount::Infinite)
    }

    pub fn from(&self, position: &Position) -> Option<SolutionCount> {
        let place = self.outcomes.space.place(position)?;
        Some(match self.layers[place.layer as usize][place.index as usize] {
            INFINITE => SolutionCount::Infinite,
            count => SolutionCount::Finite(self.in_full(count)),
        })
    }

    /// Counts the solutions that leave the layer at once, and lists the moves inside it that some solution takes.
    fn count_leaving(
        &self,
        layer: usize,
        indices: Range<usize>,
        counts: &mut [u64],
        batch: &mut Batch,
        inside: &mut Vec<(u32, u32)>,
    ) -> Result<()> {
        let space = &self.outcomes.space;
        let first = indices.start;
        let words = space.machine.layout.words;
        let mut stored = Vec::new();
        space.read(layer, indices.clone(), &mut stored);
        let mut solvable = Vec::new();
        let mut keys = Vec::new();
        for (index, key) in indices.zip(stored.chunks_exact(words)) {
            match self.outcomes.at(Place { layer: layer as u32, index: index as u32 }) {
                Verdict::Won(0) => counts[index - first] = 1,
                Verdict::Won(_) => {
                    solvable.push(index);
                    keys.extend_from_slice(key);
                }
                _ => {}
            }
        }
        let mut join = space.join(&[]);
        for (solvable, keys) in solvable.chunks(space.machine.batch).zip(keys.chunks(space.machine.batch * words)) {
            space.budget.check()?;
            space.expand_layer(layer, keys, batch)?;
            join.post(batch, |_, link| solvable[link.parent()] as u64);
            join.drain(true, &mut |hits| {
                let moves = hits.found.iter().map(|hit| (hit.note() as usize, hit.place()));
                moves.clone().for_each(|(_, place)| prefetch(&self.layers[place.layer as usize], place.index as usize));
                for (parent, place) in moves {
                    if place.layer as usize != layer {
                        self.add(&mut counts[parent - first], self.layers[place.layer as usize][place.index as usize]);
                    } else if self.outcomes.at(place) != Verdict::Drawn {
                        inside.push((parent as u32, place.index));
                    }
                }
            });
        }
        Ok(())
    }

    /// A cycle of solvable positions can be gone round any number of times.
    fn count_inside(&self, inside: &Digraph, counts: &mut [u64]) {
        for component in inside.components().iter() {
            match *component {
                [only] if !inside.successors(only).contains(&only) => {
                    for &child in inside.successors(only) {
                        let more = counts[child as usize];
                        self.add(&mut counts[only as usize], more);
                    }
                }
                _ => component.iter().for_each(|&index| counts[index as usize] = INFINITE),
            }
        }
    }

    /// A large count belongs to one position, so it can grow where it is.
    #[inline]
    fn add(&self, count: &mut u64, more: u64) {
        match count.checked_add(more) {
            Some(sum) if sum < LARGE => *count = sum,
            _ if *count == INFINITE || more == INFINITE => *count = INFINITE,
            _ => {
                let more = self.in_full(more);
                let mut large = self.large.write().unwrap_or_else(PoisonError::into_inner);
                if *count < LARGE {
                    large.push((*count).into());
                    *count = LARGE + large.len() as u64 - 1;
                }
                large[(*count - LARGE) as usize] += more;
            }
        }
    }

    fn in_full(&self, count: u64) -> BigUint {
        match count.checked_sub(LARGE) {
            Some(place) => self.large.read().unwrap_or_else(PoisonError::into_inner)[place as usize].clone(),
            None => count.into(),
        }
    }
}
