//! Retrograde analysis of a layer with moves inside it.
//!
//! Positions are settled by rising grade. A settled position offers its parents a win, or takes one of their open
//! options away; a parent with none left is settled too. What is never settled is drawn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Labeller, Merit, Sweeper};
use crate::backend::{LANES, Machine, prefetch, prefetch_all};
use crate::error::{Error, Result};
use crate::space::{Batch, Found, Packed, in_parallel, stretches, zeroed};

#[derive(Default)]
struct Cell {
    best: AtomicI32,
    /// The options inside the layer that are not yet known to lose. It is 0 where play has ended.
    open: AtomicU32,
}

/// Settled positions that their parents have yet to hear of, by grade: each an index and, for un-moves, its key.
#[derive(Default)]
struct Agenda(BTreeMap<u32, Vec<u64>>);

impl Agenda {
    /// Returns the list to which the key is to be added.
    #[inline]
    fn add(&mut self, merit: Merit, index: usize) -> &mut Vec<u64> {
        let due = self.0.entry(merit.grade()).or_default();
        due.push(index as u64);
        due
    }

    fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(grade, mut due)| self.0.entry(grade).or_default().append(&mut due));
    }
}

/// How to find a position's parents inside the layer.
enum Parents<'a> {
    /// Between two orbits, the moves from one position times its orbit's size equal the un-moves from the other
    /// times that orbit's size. So open options are counted in those units.
    Unmoves(&'a Machine),
    /// For each position, where its parents start; and each parent's index, doubled, plus one if it moves again.
    Stored(Vec<usize>, Vec<u32>),
}

/// A move inside the layer: the child's index, and the parent as [`Parents::Stored`] has it.
type Edge = (u32, u32);

struct Analysis<'a> {
    labeller: &'a Labeller<'a>,
    layer: usize,
    cells: Vec<Cell>,
    /// The words of a key on the agenda.
    key_words: usize,
}

impl<'a> Labeller<'a> {
    pub(super) fn analyse(&self, layer: usize) -> Result<(Packed, Vec<Sweeper<'a>>)> {
        let space = self.space;
        let len = self.space.layers[layer].len();
        let inverse = if len >= space.machine.tuning.invert_from { space.machine.inverse() } else { None };
        space.budget.reserve((len * size_of::<Cell>()) as u64)?;
        let cells =
            (0..len).into_par_iter().with_min_len(space.machine.tuning.task_labels).map(|_| Cell::default()).collect();
        let analysis =
            Analysis { labeller: self, layer, cells, key_words: inverse.map_or(0, |inverse| inverse.layout.words) };
        let mut targets = space.layers[layer].targets.clone();
        targets.retain(|&target| target != layer || inverse.is_none());
        let state = || (self.sweeper(&targets), Agenda::default(), Vec::new());
        let threads = in_parallel(space.tasks(layer, len, &targets), state, |(sweeper, agenda, edges), indices| {
            analysis.open(indices, sweeper, agenda, edges)
        })?;
        let mut sweepers = Vec::new();
        let mut agenda = Agenda::default();
        let mut edges = Vec::new();
        for (sweeper, settled, found) in threads {
            sweepers.push(Sweeper { short_orbits: sweeper.short_orbits, ..self.sweeper(&[]) });
            agenda.absorb(settled);
            edges.push(found);
        }
        let parents = inverse.map_or_else(|| analysis.reverse(edges), |inverse| Ok(Parents::Unmoves(inverse)))?;
        let mut highest = 0;
        let mut lone = self.sweeper(&[]);
        while let Some((grade, due)) = agenda.0.pop_first() {
            highest = grade;
            let entry = 1 + analysis.key_words;
            let count = due.len() / (1 + analysis.key_words);
            let searched = if inverse.is_some() && count > len / 256 { &[layer][..] } else { &[] };
            // A long, thin game has as many grades as positions, and so cannot afford to set threads up for each.
            if count <= space.machine.batch {
                analysis.tell(&parents, grade, &due, &mut lone, &mut agenda)?;
                continue;
            }
            let state = || (self.sweeper(searched), Agenda::default());
            let threads = in_parallel(space.tasks(layer, count, searched), state, |(sweeper, next), part| {
                analysis.tell(&parents, grade, &due[part.start * entry..part.end * entry], sweeper, next)
            })?;
            for (_, next) in threads {
                agenda.absorb(next);
            }
        }
        drop(parents);
        Ok((analysis.labels(highest)?, sweepers))
    }
}

impl Analysis<'_> {
    /// Fills some cells from all that is known outside the layer.
    fn open(
        &self,
        indices: Range<usize>,
        sweeper: &mut Sweeper,
        agenda: &mut Agenda,
        edges: &mut Vec<Edge>,
    ) -> Result<()> {
        let space = self.labeller.space;
        let layer = self.layer;
        let words = self.key_words;
        let count_inside = |batch: &mut Batch, indices: Range<usize>| {
            let mut inside = [0u32; LANES];
            for (link, &target) in batch.expansion.links.iter().zip(&batch.layers) {
                inside[link.parent()] += u32::from(target as usize == layer);
            }
            for (cell, (inside, &orbit)) in self.cells[indices].iter().zip(inside.into_iter().zip(&batch.orbits.sizes))
            {
                cell.open.store(if words == 0 { inside } else { inside * u32::from(orbit) }, Relaxed);
            }
            if words > 0 {
                batch.keep(words, |target| target != layer);
            }
        };
        let store = |hit: Found| edges.push((hit.place().index, 2 * indices.start as u32 + hit.note() as u32));
        self.labeller.take_best(layer, indices.clone(), sweeper, count_inside, store)?;
        for part in stretches(indices.len(), LANES) {
            let first = indices.start + part.start;
            space.read(layer, first..first + if words > 0 { part.len() } else { 0 }, &mut sweeper.keys);
            for (lane, (&best, cell)) in sweeper.best[part].iter().zip(&self.cells[first..]).enumerate() {
                let closed = cell.open.load(Relaxed) == 0;
                let best = if closed && best == Merit::NONE { self.labeller.stakes.stuck } else { best };
                cell.best.store(best.0, Relaxed);
                if best > Merit::DRAWN || (best < Merit::DRAWN && closed) {
                    agenda.add(best, first + lane).extend(sweeper.keys[lane * words..][..words].iter().copied());
                }
            }
        }
        Ok(())
    }

    /// A counting sort by child.
    fn reverse(&self, edges: Vec<Vec<Edge>>) -> Result<Parents<'static>> {
        let budget = &self.labeller.space.budget;
        let count = edges.iter().map(Vec::len).sum();
        let mut starts: Vec<usize> = zeroed(self.cells.len() + 1, budget)?;
        let mut parents: Vec<u32> = zeroed(count, budget)?;
        edges.iter().flatten().for_each(|&(child, _)| starts[child as usize] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        for edges in edges {
            for edges in edges.chunks(1 << 20) {
                budget.check()?;
                for &(child, parent) in edges {
                    starts[child as usize] -= 1;
                    parents[starts[child as usize]] = parent;
                }
            }
        }
        Ok(Parents::Stored(starts, parents))
    }

    /// Tells the parents of positions that were put down for this grade.
    fn tell(&self, parents: &Parents, grade: u32, due: &[u64], sweeper: &mut Sweeper, next: &mut Agenda) -> Result<()> {
        let space = self.labeller.space;
        let words = self.key_words;
        let ageing = self.labeller.stakes.ageing;
        let Sweeper { keys, batch, join, best: merits, .. } = sweeper;
        let mut offers = Vec::new();
        for due in due.chunks(if let Parents::Unmoves(inverse) = parents { inverse.batch } else { LANES } * (1 + words))
        {
            space.budget.check()?;
            let merit = |entry: &[u64]| Merit(self.cells[entry[0] as usize].best.load(Relaxed));
            // A position that has since found a quicker win has been dealt with.
            merits.clear();
            merits.extend(due.chunks_exact(1 + words).map(merit));
            let due = merits.iter().zip(due.chunks_exact(1 + words)).filter(|(merit, _)| merit.grade() == grade);
            match parents {
                Parents::Stored(starts, parents) => {
                    offers.clear();
                    for (merit, child) in due.map(|(merit, entry)| (merit, entry[0] as usize)) {
                        let parents = parents[starts[child]..starts[child + 1]].iter();
                        offers.extend(
                            parents.map(|&parent| (parent as usize / 2, merit.before(parent & 1 == 1, ageing))),
                        );
                    }
                    for (i, &(parent, merit)) in offers.iter().enumerate() {
                        prefetch(&self.cells, offers.get(i + 16).map_or(0, |ahead| ahead.0));
                        self.offer(parent, merit, 1).map(|settled| next.add(settled, parent));
                    }
                }
                Parents::Unmoves(inverse) => {
                    let mut children = [Merit::NONE; LANES];
                    keys.clear();
                    for (child, (&merit, entry)) in children.iter_mut().zip(due) {
                        *child = merit;
                        keys.extend(entry[1..].iter().copied());
                    }
                    space.expand(inverse, keys, batch)?;
                    batch.keep(words, |layer| layer == self.layer);
                    let orbits = &batch.orbits.sizes;
                    join.post(batch, |_, link| {
                        let offered = children[link.parent()].before(link.again(), ageing);
                        u64::from(orbits[link.parent()]) << 32 | u64::from(offered.0 as u32)
                    });
                }
            }
        }
        join.drain_warming(false, &|_, indices| prefetch_all(&self.cells[indices]), &mut |hits| {
            hits.found.iter().for_each(|hit| prefetch(&self.cells, hit.place().index as usize));
            for &hit in hits.found {
                let parent = hit.place().index as usize;
                let note = hit.note();
                if let Some(settled) = self.offer(parent, Merit(note as i32), (note >> 32) as u32) {
                    hits.append_key(hit, next.add(settled, parent));
                }
            }
        });
        Ok(())
    }

    /// Offers a parent a move of this merit. Returns the parent's own, if that settles it.
    #[inline(always)]
    fn offer(&self, parent: usize, merit: Merit, weight: u32) -> Option<Merit> {
        let cell = &self.cells[parent];
        if cell.best.load(Relaxed) >= merit.0.max(0) || cell.open.load(Relaxed) == 0 {
            None
        } else if merit > Merit::DRAWN {
            (cell.best.fetch_max(merit.0, Relaxed) < merit.0).then_some(merit)
        } else {
            // Grades only rise, so the last option to lose is the best of those inside the layer.
            (cell.open.fetch_sub(weight, Relaxed) == weight)
                .then(|| Merit(cell.best.fetch_max(merit.0, Relaxed)).max(merit))
        }
    }

    fn labels(&self, highest_grade: u32) -> Result<Packed> {
        let len = self.cells.len();
        let budget = &self.labeller.space.budget;
        let mut labels = Packed::new(len, Merit::new(1, highest_grade).label(), budget)?;
        let parts = self.cells.chunks(self.labeller.space.machine.tuning.task_labels);
        let tasks = parts.clone().zip(labels.stretches(parts.map(<[Cell]>::len)));
        in_parallel(
            tasks,
            || (),
            |(), (cells, mut labels)| {
                labels.extend(cells.iter().map(|cell| {
                    let best = Merit(cell.best.load(Relaxed));
                    if cell.open.load(Relaxed) == 0 { best } else { best.max(Merit::DRAWN) }.label()
                }));
                Ok::<(), Error>(())
            },
        )?;
        Ok(labels)
    }
}
