//! Two solved games, compared position by position on packed keys.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Outcome, Outcomes};
use crate::backend::{Expansion, compare_keys};
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::space::{Batch, Place, Space};

const EXAMPLES: usize = 3;

/// Reads a position of the first game as one of the second, if it can be written there.
type Translate<'a> = &'a (dyn Fn(&Position) -> Option<Position> + Sync);

pub(crate) struct Contrast<'a> {
    pub ours: &'a Outcomes,
    pub theirs: &'a Outcomes,
    /// `None` where the games pack their positions alike.
    pub translate: Option<Translate<'a>>,
}

/// The positions of both games.
#[derive(Default)]
pub(crate) struct Shared {
    pub positions: u64,
    /// By the outcome in the first game and in the second.
    pub changes: BTreeMap<(Outcome, Outcome), Change>,
}

#[derive(Default)]
pub(crate) struct Change {
    pub count: u64,
    /// The first few, as positions of the first game.
    pub examples: BTreeSet<Position>,
    /// The key of the last example, once there are enough.
    bar: Option<Vec<u64>>,
}

impl Shared {
    pub fn changed(&self) -> u64 {
        self.changes.values().map(|change| change.count).sum()
    }
}

impl Change {
    fn offer(&mut self, example: Position, space: &Space) {
        self.examples.insert(example);
        if self.examples.len() > EXAMPLES {
            self.examples.pop_last();
            self.bar = self.examples.last().map(|last| space.machine.layout.key(last));
        }
    }
}

impl Contrast<'_> {
    pub fn shared(&self) -> Result<Shared> {
        let space = &self.ours.space;
        let layout = &self.ours.space.machine.layout;
        let parts = space.each_orbit(<(Shared, Batch)>::default, |(shared, batch), first, orbits| {
            let (keys, places) = self.translated(&orbits.keys);
            let twins = self.their_outcomes(&keys, batch);
            for (i, after) in places.into_iter().zip(twins) {
                let Some(after) = after else { continue };
                let own = Place { index: first.index + u32::from(orbits.origins[i]), ..first };
                let before = self.ours.at(own).outcome();
                shared.positions += 1;
                if before != after {
                    let change = shared.changes.entry((before, after)).or_default();
                    let key = &orbits.keys[i * layout.words..][..layout.words];
                    change.count += 1;
                    if change.bar.as_ref().is_none_or(|bar| compare_keys(key, bar).is_lt()) {
                        change.offer(layout.position(key), space);
                    }
                }
            }
            Ok::<(), Error>(())
        })?;
        let mut shared = Shared::default();
        for (part, _) in parts {
            shared.positions += part.positions;
            for (outcomes, part) in part.changes {
                let change = shared.changes.entry(outcomes).or_default();
                change.count += part.count;
                part.examples.into_iter().for_each(|example| change.offer(example, space));
            }
        }
        Ok(shared)
    }

    /// Whether every position of the first game has the same successors in the second, as many times each.
    pub fn moves_agree(&self) -> Result<bool> {
        let ours = &self.ours.space.machine;
        let theirs = &self.theirs.space.machine;
        let differ = AtomicBool::new(false);
        self.ours.space.each_orbit(<[Expansion; 2]>::default, |[own, twin], _, orbits| {
            for keys in orbits.keys.chunks(ours.batch.min(theirs.batch) * ours.layout.words) {
                if differ.load(Relaxed) {
                    break;
                }
                let (twins, places) = self.translated(keys);
                ours.expand(keys, own)?;
                theirs.expand(&twins, twin)?;
                let children = self.translated(&own.children).0;
                if places.len() * ours.layout.words != keys.len()
                    || own.links.len() != twin.links.len()
                    || !are_same_moves([own, twin], &children, theirs.layout.words)
                {
                    differ.store(true, Relaxed);
                }
            }
            Ok::<(), Error>(())
        })?;
        Ok(!differ.into_inner())
    }

    fn their_outcomes(&self, keys: &[u64], batch: &mut Batch) -> Vec<Option<Outcome>> {
        self.theirs.space.adopt(keys, batch);
        let mut join = self.theirs.space.join(&[]);
        let mut outcomes = vec![None; batch.layers.len()];
        join.post(batch, |i, _| i as u64);
        join.drain(false, &mut |hits| {
            for hit in hits.found {
                outcomes[hit.note() as usize] = Some(self.theirs.at(hit.place()).outcome());
            }
        });
        outcomes
    }

    /// The second game's keys for those of these that it can write, and the place of each among them.
    fn translated(&self, keys: &[u64]) -> (Vec<u64>, Vec<usize>) {
        let from = &self.ours.space.machine.layout;
        let to = &self.theirs.space.machine.layout;
        let Some(translate) = self.translate else { return (keys.to_vec(), (0..keys.len() / from.words).collect()) };
        let mut twins = Vec::new();
        let mut places = Vec::new();
        for (place, key) in keys.chunks_exact(from.words).enumerate() {
            if let Some(twin) = translate(&from.position(key)) {
                twins.extend(to.key(&twin));
                places.push(place);
            }
        }
        (twins, places)
    }
}

/// `children` are the first expansion's, in the second game's keys.
fn are_same_moves([own, twin]: [&Expansion; 2], children: &[u64], words: usize) -> bool {
    let moves =
        |expansion: &Expansion| expansion.links.iter().map(|link| (link.parent(), link.again())).collect::<Vec<_>>();
    let mut ours: Vec<_> = moves(own).into_iter().zip(children.chunks_exact(words)).collect();
    let mut theirs: Vec<_> = moves(twin).into_iter().zip(twin.children.chunks_exact(words)).collect();
    // Rules that are written alike give their moves in the same order, and need no sorting.
    ours == theirs || {
        ours.sort_unstable();
        theirs.sort_unstable();
        ours == theirs
    }
}
