//! Backward induction: each position is worth the best of its options. Outcomes and margins both come from it.
//!
//! Layers are labelled last first. One whose moves all leave it takes a single sweep; one with moves inside it
//! goes on to retrograde analysis.
//!
//! Where a move may keep a margin for ever, the margins are labelled again with their *paces*. Where endless play is a
//! win, margins are measured from what it scores, and outcomes take a second labelling, in which a drawn end is a win
//! for the player whom endless play does not favour.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod merit;
mod retrograde;

use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::merit::Merit;
use crate::backend::{Lanes, prefetch};
use crate::budget::Phase;
use crate::error::{Error, Result};
use crate::space::{Batch, Found, Join, Packed, Place, Space, in_parallel, stretches};

/// Labels below this are handled through small arrays.
const COMMON_LABELS: usize = 256;

/// What the ends of play are worth.
pub(super) struct Stakes<'a> {
    /// What each move adds to a grade.
    pub ageing: i32,
    /// By the number that stands for an end rule's score.
    pub end: &'a (dyn Fn(i64) -> Merit + Sync),
    /// With no end rule and no move.
    pub stuck: Merit,
    /// The highest grade of any of these. A goal is a win of grade 0.
    pub highest_grade: u32,
    /// Where ends are worth more to one player: by the mover, and the number of the score unless the mover is stuck.
    /// It takes the place of `end` and `stuck`.
    pub lopsided: Option<&'a (dyn Fn(u8, Option<i64>) -> Merit + Sync)>,
}

/// A label for each stored position.
pub(super) struct Labels {
    layers: Vec<Packed>,
    /// How many positions have each label, with orbits unfolded.
    pub counts: BTreeMap<u64, u64>,
}

struct Labeller<'a> {
    space: &'a Space,
    stakes: &'a Stakes<'a>,
    labels: Labels,
    phase: Arc<Phase>,
    /// The merit of a move to each common label: without, and then with, `again`.
    offers: [Merit; 2 * COMMON_LABELS],
}

/// One thread's working memory for a sweep.
struct Sweeper<'a> {
    keys: Vec<u64>,
    batch: Batch,
    join: Join<'a>,
    /// For each position of the task, the best of its end and its options in later layers.
    best: Vec<Merit>,
    /// The index and size of each orbit met that is smaller than the group.
    short_orbits: Vec<(u32, u16)>,
}

impl Labels {
    pub fn solve(space: &Space, stakes: &Stakes, phase: &'static str) -> Result<Self> {
        let labels = Self { layers: space.layers.iter().map(|_| Packed::default()).collect(), counts: BTreeMap::new() };
        let offers = std::array::from_fn(|i| Merit::from_label(i as u64 / 2).before(i % 2 == 1, stakes.ageing));
        let mut labeller =
            Labeller { space, stakes, labels, offers, phase: space.budget.phase(phase, Some(space.positions())) };
        for (index, layer) in space.layers.iter().enumerate().rev() {
            let (labels, sweepers) =
                if layer.targets.contains(&index) { labeller.analyse(index)? } else { labeller.sweep(index)? };
            labeller.count(&labels, layer.len(), &sweepers)?;
            labeller.labels.layers[index] = labels;
        }
        labeller.labels.counts.retain(|_, count| *count > 0);
        Ok(labeller.labels)
    }

    /// With no counts.
    pub fn restore(layers: Vec<Packed>) -> Self {
        Self { layers, counts: BTreeMap::new() }
    }

    #[inline(always)]
    pub fn get(&self, place: Place) -> Merit {
        Merit::from_label(self.layers[place.layer as usize].get(place.index as usize))
    }
}

impl<'a> Labeller<'a> {
    /// Labels a layer whose moves all leave it.
    fn sweep(&self, layer: usize) -> Result<(Packed, Vec<Sweeper<'a>>)> {
        let highest = self.labels.counts.last_key_value().map_or(0, |(&label, _)| label + 3);
        let len = self.space.layers[layer].len();
        let targets = &self.space.layers[layer].targets;
        let mut labels =
            Packed::new(len, highest.max(Merit::new(1, self.stakes.highest_grade).label()), &self.space.budget)?;
        let tasks = self.space.tasks(layer, len, targets);
        let tasks = tasks.clone().zip(labels.stretches(tasks.map(|indices| indices.len())));
        let sweepers = in_parallel(
            tasks,
            || self.sweeper(targets),
            |sweeper, (indices, mut labels)| {
                self.take_best(layer, indices, sweeper, |_, _| {}, |_| {})?;
                let stuck = self.stakes.stuck;
                labels.extend(
                    sweeper.best.iter().map(|&best| select_unpredictable(best == Merit::NONE, stuck, best).label()),
                );
                Ok::<(), Error>(())
            },
        )?;
        Ok((labels, sweepers))
    }

    fn sweeper(&self, targets: &[usize]) -> Sweeper<'a> {
        let (keys, batch, best, short_orbits) = Default::default();
        Sweeper { keys, batch, join: self.space.join(targets), best, short_orbits }
    }

    /// Fills `best` for some positions of a layer. `expanded` sees each batch, with its indices, and
    /// may drop moves. `inside` is given those that are left and stay in the layer; a hit's note is twice its parent's
    /// place among `indices`, plus one if the same player moves again.
    fn take_best(
        &self,
        layer: usize,
        indices: Range<usize>,
        Sweeper { keys, batch, join, best, short_orbits }: &mut Sweeper,
        mut expanded: impl FnMut(&mut Batch, Range<usize>),
        mut inside: impl FnMut(Found),
    ) -> Result<()> {
        let space = self.space;
        let order = self.space.symmetry.order() as u64;
        best.clear();
        best.resize(indices.len(), Merit::NONE);
        for part in stretches(indices.len(), space.machine.batch) {
            let first = part.start;
            let stored = indices.start + part.start..indices.start + part.end;
            space.budget.check()?;
            space.read(layer, stored.clone(), keys);
            space.expand_layer(layer, keys, batch)?;
            batch.expansion.ends.iter().for_each(|&(lane, score)| best[first + lane] = (self.stakes.end)(score));
            if let Some(worth) = self.stakes.lopsided {
                let layout = &space.machine.layout;
                let mover = |lane: usize| layout.mover(&keys[lane * layout.words..]);
                let ended = Lanes::first(part.len()) & !batch.expansion.moving;
                ended.for_each(|lane| best[first + lane] = worth(mover(lane), None));
                batch
                    .expansion
                    .ends
                    .iter()
                    .for_each(|&(lane, score)| best[first + lane] = worth(mover(lane), Some(score)));
            }
            batch.expansion.goals.iter().for_each(|&lane| best[first + lane] = Merit::new(1, 0));
            let short = batch.orbits.short;
            let sizes = &batch.orbits.sizes;
            let mut positions = order * part.len() as u64;
            short.for_each(|lane| {
                short_orbits.push(((stored.start + lane) as u32, sizes[lane]));
                positions -= order - u64::from(sizes[lane]);
            });
            self.phase.advance(positions);
            expanded(batch, stored);
            join.post(batch, |_, link| 2 * (first + link.parent()) as u64 + u64::from(link.again()));
        }
        let labels = &self.labels.layers[..];
        let ageing = self.stakes.ageing;
        let best = &mut best[..];
        let warm = |target: usize, indices| {
            if let Some(labels) = labels.get(target).filter(|_| target != layer) {
                labels.prefetch_all(indices);
            }
        };
        join.drain_warming(true, &warm, &mut |hits| {
            for hit in hits.found {
                labels[hit.place().layer as usize].prefetch(hit.place().index as usize);
                prefetch(best, hit.note() as usize / 2);
            }
            for &hit in hits.found {
                let Place { layer: target, index } = hit.place();
                if target as usize == layer {
                    inside(hit);
                    continue;
                }
                let child = labels[target as usize].get(index as usize);
                let again = hit.note() & 1;
                let offer = self.offers.get((2 * child + again) as usize).copied();
                let best = &mut best[hit.note() as usize / 2];
                best.0 = best.0.max(offer.unwrap_or_else(|| Merit::from_label(child).before(again == 1, ageing)).0);
            }
        });
        Ok(())
    }

    fn count(&mut self, labels: &Packed, len: usize, sweepers: &[Sweeper]) -> Result<()> {
        let order = self.space.symmetry.order() as u64;
        let state = || ([0u64; COMMON_LABELS], FxHashMap::default());
        let tasks = stretches(len, self.space.machine.tuning.task_labels);
        let threads = in_parallel(tasks, state, |(common, rare), indices| {
            for label in indices.map(|index| labels.get(index)) {
                match common.get_mut(label as usize) {
                    Some(count) => *count += 1,
                    None => *rare.entry(label).or_insert(0) += 1,
                }
            }
            Ok::<(), Error>(())
        })?;
        for (label, count) in threads.into_iter().flat_map(|(common, rare)| (0..).zip(common).chain(rare)) {
            if count > 0 {
                *self.labels.counts.entry(label).or_default() += count * order;
            }
        }
        for &(index, size) in sweepers.iter().flat_map(|sweeper| &sweeper.short_orbits) {
            *self.labels.counts.entry(labels.get(index as usize)).or_default() -= order - u64::from(size);
        }
        Ok(())
    }
}
