//! Going through the positions themselves, with every orbit unfolded.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::parallel::in_parallel;
use super::symmetry::Orbits;
use super::{Place, Space, stretches};
use crate::backend::{Expansion, Layout, Registers, compare_keys};
use crate::error::{Error, Result};
use crate::graph::Digraph;
use crate::ground::Position;

/// Positions in order, and an arc for each move between them. Nothing is reduced by symmetry.
pub(crate) struct PositionGraph {
    pub arcs: Digraph,
    layout: Layout,
    keys: Vec<u64>,
}

impl PositionGraph {
    pub fn position(&self, vertex: u32) -> Position {
        self.layout.position(self.key(vertex as usize))
    }

    pub fn vertex(&self, position: &Position) -> Option<u32> {
        self.find(&self.layout.key(position))
    }

    fn key(&self, vertex: usize) -> &[u64] {
        &self.keys[vertex * self.layout.words..][..self.layout.words]
    }

    fn find(&self, key: &[u64]) -> Option<u32> {
        let mut low = 0;
        let mut len = self.keys.len() / self.layout.words;
        while len > 1 {
            low += if compare_keys(self.key(low + len / 2), key).is_le() { len / 2 } else { 0 };
            len -= len / 2;
        }
        (len == 1 && self.key(low) == key).then_some(low as u32)
    }
}

impl Space {
    /// Shows each thread batches of stored keys, each with the place of its first key, until all have been seen.
    pub fn each_batch<S: Send, E: From<Error> + Send>(
        &self,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Place, &[u64]) -> Result<(), E> + Sync,
    ) -> Result<Vec<S>, E> {
        let layers = self.layers.iter().enumerate();
        let tasks = layers.flat_map(|(layer, stored)| {
            stretches(stored.len(), self.machine.tuning.task_batches * self.machine.tuning.batch)
                .map(move |indices| (layer, indices))
        });
        let threads = in_parallel(
            tasks.collect::<Vec<_>>().into_iter(),
            || (state(), Vec::new()),
            |(state, keys), (layer, indices)| {
                for indices in stretches(indices.len(), self.machine.batch)
                    .map(|part| indices.start + part.start..indices.start + part.end)
                {
                    self.budget.check()?;
                    let first = Place { layer: layer as u32, index: indices.start as u32 };
                    self.read(layer, indices, keys);
                    work(state, first, keys)?;
                }
                Ok::<(), E>(())
            },
        )?;
        Ok(threads.into_iter().map(|(state, _)| state).collect())
    }

    /// The same, but with the whole orbits of those keys.
    pub fn each_orbit<S: Send, E: From<Error> + Send>(
        &self,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Place, &Orbits) -> Result<(), E> + Sync,
    ) -> Result<Vec<S>, E> {
        let phase = self.budget.phase("going through positions", Some(self.positions()));
        let state = || (state(), Registers::default(), Orbits::default());
        let threads = self.each_batch(state, |(state, registers, orbits), first, keys| {
            self.symmetry.unfold(keys, self.scramble.words, registers, orbits);
            phase.advance(orbits.origins.len() as u64);
            work(state, first, orbits)
        })?;
        Ok(threads.into_iter().map(|(state, ..)| state).collect())
    }

    /// Visits every position, in order.
    pub fn visit(&self, visitor: &mut dyn FnMut(&Position) -> Result<ControlFlow<()>>) -> Result<()> {
        let keys = self.keys_in_order()?;
        let phase = self.budget.phase("visiting positions", Some(self.positions()));
        for key in keys.chunks_exact(self.scramble.words) {
            self.budget.check()?;
            phase.advance(1);
            if visitor(&self.machine.layout.position(key))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn keys_in_order(&self) -> Result<Vec<u64>> {
        self.budget.reserve(self.positions().saturating_mul(16 * self.scramble.words as u64))?;
        self.sorted_keys(|_| true)
    }

    /// The graph on the positions that `keep` accepts.
    pub fn graph(&self, keep: &(dyn Fn(&Position) -> bool + Sync)) -> Result<PositionGraph> {
        let layout = self.machine.layout.clone();
        let words = self.scramble.words;
        let keys = self.sorted_keys(|key| keep(&layout.position(key)))?;
        if keys.len() / words > u32::MAX as usize {
            return Err(Error::limit(format!("a graph can have at most {} vertices", u32::MAX)));
        }
        let phase = self.budget.phase("joining positions", Some((keys.len() / words) as u64));
        let mut graph = PositionGraph { arcs: Digraph::default(), layout, keys };
        let mut arcs = Digraph::default();
        for round in graph.keys.chunks(64 * self.machine.task_len() * words) {
            let tasks = round.par_chunks(self.machine.task_len() * words);
            let parts = tasks.map(|keys| self.successors(&graph, keys)).collect::<Result<Vec<_>>>()?;
            // The array of arcs may double.
            self.budget.reserve(4 * arcs.size() as u64)?;
            parts.into_iter().flatten().for_each(|successors| arcs.push(successors));
            phase.advance((round.len() / words) as u64);
        }
        graph.arcs = arcs;
        Ok(graph)
    }

    fn successors(&self, graph: &PositionGraph, keys: &[u64]) -> Result<Vec<Vec<u32>>> {
        let words = self.scramble.words;
        let mut expansion = Expansion::default();
        let mut successors = vec![Vec::new(); keys.len() / words];
        for (keys, successors) in keys.chunks(self.machine.batch * words).zip(successors.chunks_mut(self.machine.batch))
        {
            self.budget.check()?;
            self.machine.expand(keys, &mut expansion)?;
            for (link, child) in expansion.links.iter().zip(expansion.children.chunks_exact(words)) {
                successors[link.parent()].extend(graph.find(child));
            }
        }
        Ok(successors)
    }

    fn sorted_keys(&self, keep: impl Fn(&[u64]) -> bool + Sync) -> Result<Vec<u64>> {
        let words = self.scramble.words;
        let parts = self.each_orbit(Vec::new, |kept: &mut Vec<u64>, _, orbits| {
            kept.extend(orbits.keys.chunks_exact(words).filter(|key| keep(key)).flatten());
            Ok::<(), Error>(())
        })?;
        self.budget.reserve(parts.iter().map(|part| 8 * part.len() as u64).sum())?;
        if words == 1 {
            let mut keys = parts.concat();
            keys.par_sort_unstable();
            return Ok(keys);
        }
        let mut keys: Vec<&[u64]> = parts.iter().flat_map(|part| part.chunks_exact(words)).collect();
        keys.par_sort_unstable_by(|a, b| compare_keys(a, b));
        Ok(keys.concat())
    }
}
