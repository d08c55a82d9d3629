//! The fewest moves from a start to each position.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::backend::{Stop, prefetch};
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::space::{Batch, Join, Limits, Place, Space, Starts, in_parallel};

pub(crate) struct Depths {
    space: Arc<Space>,
    /// For each stored position, one more than its depth, or 0 if no start leads to it.
    marks: Vec<Vec<AtomicU32>>,
    /// The stored keys of each depth.
    levels: Vec<Vec<u64>>,
}

impl Depths {
    /// `starts` are the declared ones; under `all` they differ from those that the space was explored from.
    pub fn measure(space: &Arc<Space>, starts: &[Position]) -> Result<Self> {
        let space = fitted(space, starts)?;
        let layout = &space.machine.layout;
        let budget = &space.budget;
        budget.reserve(space.layers.iter().map(|layer| (layer.len() * (4 + 8 * layout.words)) as u64).sum())?;
        let marks =
            space.layers.iter().map(|layer| std::iter::repeat_with(AtomicU32::default).take(layer.len()).collect());
        let mut depths = Self { space: Arc::clone(&space), marks: marks.collect(), levels: Vec::new() };
        let mut batch = Batch::default();
        let mut join = space.join(&[]);
        let mut level = Vec::new();
        let phase = budget.phase("measuring depths", None);
        space.adopt(&layout.keys(starts), &mut batch);
        join.post(&batch, |_, _| 0);
        depths.mark(&mut join, &mut level);
        while !level.is_empty() {
            phase.advance((level.len() / layout.words) as u64);
            depths.levels.push(level);
            let tasks = depths.levels[depths.levels.len() - 1].chunks(space.machine.task_len() * layout.words);
            let threads = in_parallel(
                tasks,
                || (Batch::default(), space.join(&[]), Vec::new()),
                |(batch, join, next), keys| {
                    for keys in keys.chunks(space.machine.batch * layout.words) {
                        budget.check()?;
                        space.expand(&space.machine, keys, batch)?;
                        join.post(batch, |_, _| 0);
                        depths.mark(join, next);
                    }
                    Ok::<(), Error>(())
                },
            )?;
            level = threads.into_iter().map(|(.., next)| next).collect::<Vec<_>>().concat();
        }
        Ok(depths)
    }

    pub fn depth(&self, position: &Position) -> Option<u32> {
        self.at(self.space.place(position)?)
    }

    /// The positions along a shortest line from a start to this one, both included. Each is the first, in order, that
    /// will do, so the line does not depend on how positions are stored.
    pub fn line_to(&self, position: &Position) -> Result<Option<Vec<Position>>> {
        let Some(depth) = self.depth(position) else { return Ok(None) };
        let mut line = vec![position.clone()];
        for level in self.levels[..depth as usize].iter().rev() {
            line.extend(self.first_parent(level, &line[line.len() - 1])?);
        }
        line.reverse();
        Ok(Some(line))
    }

    pub(super) fn of_keys(&self, keys: &[u64], batch: &mut Batch) -> Vec<Option<u32>> {
        self.space.adopt(keys, batch);
        let mut join = self.space.join(&[]);
        let mut depths = vec![None; batch.layers.len()];
        join.post(batch, |i, _| i as u64);
        join.drain(false, &mut |hits| {
            hits.found.iter().for_each(|hit| depths[hit.note() as usize] = self.at(hit.place()));
        });
        depths
    }

    fn at(&self, place: Place) -> Option<u32> {
        self.marks[place.layer as usize][place.index as usize].load(Relaxed).checked_sub(1)
    }

    /// Puts the children that have no depth yet on the level after the last.
    fn mark(&self, join: &mut Join, level: &mut Vec<u64>) {
        let mark = self.levels.len() as u32 + 1;
        join.drain(true, &mut |hits| {
            let places = hits
                .found
                .iter()
                .map(|&hit| (hit, &self.marks[hit.place().layer as usize], hit.place().index as usize));
            places.clone().for_each(|(_, marks, index)| prefetch(marks, index));
            for (hit, marks, index) in places {
                if marks[index].load(Relaxed) == 0 && marks[index].swap(mark, Relaxed) == 0 {
                    hits.append_key(hit, level);
                }
            }
        });
    }

    fn first_parent(&self, level: &[u64], child: &Position) -> Result<Option<Position>> {
        let machine = &self.space.machine;
        let symmetry = &self.space.symmetry;
        let layout = &self.space.machine.layout;
        let least = layout.key(&symmetry.least(child));
        let tasks = level.chunks(machine.task_len() * layout.words);
        let threads = in_parallel(tasks, <(Batch, BTreeSet<Position>)>::default, |(batch, near), keys| {
            for keys in keys.chunks(machine.batch * layout.words) {
                self.space.budget.check()?;
                self.space.expand(machine, keys, batch)?;
                let moves = batch.expansion.links.iter().zip(batch.expansion.children.chunks_exact(layout.words));
                for (link, _) in moves.filter(|(_, key)| key[0] == least[0] && **key == least) {
                    near.extend(symmetry.images(&layout.position(&keys[link.parent() * layout.words..])));
                }
            }
            Ok::<(), Error>(())
        })?;
        let mut batch = Batch::default();
        for parent in threads.into_iter().flat_map(|(_, near)| near).collect::<BTreeSet<_>>() {
            machine.expand(&layout.key(&parent), &mut batch.expansion)?;
            if batch.expansion.children.chunks_exact(layout.words).any(|key| *key == layout.key(child)) {
                return Ok(Some(parent));
            }
        }
        Ok(None)
    }
}

/// A space in which depths are the same across each orbit: this one, if its symmetry keeps the starts.
fn fitted(space: &Arc<Space>, starts: &[Position]) -> Result<Arc<Space>> {
    let set: BTreeSet<&Position> = starts.iter().collect();
    if starts
        .iter()
        .all(|start| space.contains(start) && space.symmetry.images(start).all(|image| set.contains(&image)))
    {
        return Ok(Arc::clone(space));
    }
    let limits = Limits { budget: space.budget.clone(), symmetry: space.symmetry.order() > 1, has_disk: false };
    match Space::explore(&space.machine, &Starts::Fixed(starts.to_vec()), None, &limits) {
        Ok(space) => Ok(Arc::new(space.expect("exploring had no bound"))),
        Err(Stop::Error(error)) => Err(error),
        Err(Stop::Fault(_)) => {
            Err(Error::input("`depth` needs the declared starts, and the rules fail in play from them"))
        }
    }
}
