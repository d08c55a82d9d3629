//! Bounds for puzzles in which a step may carry several tiles: the greatest distance of some patterns, each looked up as
//! it is and in mirrors.

use std::sync::Arc;

use super::automaton::Edge;
use super::database::{Database, Filler, Piece, Tally, each_goal};
use super::ida::{Board, Child};
use super::mechanism::{MOST_SLOTS, Map, Slots, Targets, compose, identity, inverse, members};
use super::mirrors::Mirror;
use super::placings::Placings;
use super::{Model, Plan};
use crate::backend::{Kernels, prefetch};
use crate::budget::Budget;
use crate::error::Result;

const MOST_DATABASES: usize = 4;
/// More look-ups than this cost more than they prune.
const MOST_LOOK_UPS: usize = 8;
/// How many entries make a piece of work.
const PIECE: usize = 1 << 14;
/// How many look-ups wait for memory together while a database is filled.
const IN_FLIGHT: usize = 128;

fn set_of(tiles: impl IntoIterator<Item = usize>) -> Slots {
    tiles.into_iter().fold(0, |set, tile| set | 1 << tile)
}

/// The slots of the goal that a pattern tells about, when it is looked up in a mirror.
fn coverage(model: &Model, pattern: &[usize], mirror: &Mirror) -> Slots {
    let sources = pattern.iter().map(|&tile| usize::from(mirror.sources[tile]));
    if !model.targets.are_single() {
        return set_of(sources);
    }
    sources.fold(0, |slots, tile| slots | model.pieces[model.targets.home(tile)])
}

/// Patterns whose databases have at most so many entries, and which between them tell about most tiles.
pub(super) fn plan(model: &Model, entries: u64) -> Plan {
    let Model { mechanism, targets, .. } = model;
    let blank: Vec<usize> = mechanism.blank.map(|_| 0).into_iter().collect();
    let itself = Mirror::identity();
    let covers = |tiles: &[usize]| coverage(model, tiles, &itself);
    let is_among =
        |tile: usize, covered: Slots| covered >> if targets.are_single() { targets.home(tile) } else { tile } & 1 == 1;
    // A tile tells nothing if it may end anywhere, or if it is on one piece with an earlier one.
    let mut telling = blank.clone();
    for tile in blank.len()..mechanism.len() {
        let orbit = mechanism.orbit(targets.home(tile));
        if targets.by_tile[tile].iter().any(|&slots| slots != orbit) && !is_among(tile, covers(&telling)) {
            telling.push(tile);
        }
    }
    // Tiles whose homes are moved by the same steps constrain each other most.
    let moves = |image: &Map, tile: usize| usize::from(image[targets.home(tile)]) != targets.home(tile);
    let gap = |a: usize, b: usize| {
        let parting = mechanism.steps.iter().filter(|step| moves(&step.image, a) != moves(&step.image, b)).count();
        if targets.by_tile[a] == targets.by_tile[b] { 0 } else { 1 + parting }
    };
    let gaps: Vec<Vec<usize>> =
        (0..mechanism.len()).map(|a| (0..mechanism.len()).map(|b| gap(a, b)).collect()).collect();
    let orbit = |tile: usize| mechanism.orbit(targets.home(tile));

    let mut patterns: Vec<Vec<usize>> = Vec::new();
    let mut covered = covers(&blank);
    while let Some(&seed) = telling.iter().find(|&&tile| !is_among(tile, covered)) {
        let mut pattern = [&blank[..], &[seed]].concat();
        let mut others: Vec<usize> = telling.iter().copied().filter(|tile| !pattern.contains(tile)).collect();
        while !others.is_empty() {
            others.sort_by_cached_key(|&tile| {
                let gaps = pattern[blank.len()..].iter().map(|&member| gaps[tile][member]);
                (orbit(tile) != orbit(seed), is_among(tile, covered), gaps.clone().min(), gaps.sum::<usize>())
            });
            let mut larger = [&pattern[..], &[others.remove(0)]].concat();
            larger.sort_unstable();
            if Placings::new(model, &larger).count() <= entries {
                pattern = larger;
            }
        }
        let mirrors = std::iter::once(&itself).chain(&model.mirrors);
        covered = mirrors.fold(covered, |covered, mirror| covered | coverage(model, &pattern, mirror));
        patterns.push(pattern);
        if patterns.len() == MOST_DATABASES {
            break;
        }
    }
    if patterns.is_empty() {
        patterns.push(vec![0]);
    }
    let bytes: u64 = patterns.iter().map(|pattern| Placings::new(model, pattern).count()).sum();
    let nodes = if blank.is_empty() { 1 } else { mechanism.len() };
    Plan { patterns, bytes, cost: bytes * (1 + (mechanism.steps.len() / nodes / 8) as u64) }
}

pub(super) struct Turning {
    look_ups: Vec<LookUp>,
    /// What each step does.
    images: Vec<Map>,
}

struct LookUp {
    placings: Arc<Placings>,
    database: Arc<Database>,
    /// The tile that stands for each of the pattern's.
    sources: Vec<u8>,
    /// The mirror, and each step followed by the mirror.
    slots: Map,
    images: Vec<Map>,
}

impl Turning {
    /// With what will fill its databases.
    pub fn new(model: &Arc<Model>, patterns: &[Vec<usize>], budget: &Budget) -> Result<(Self, Vec<Arc<dyn Filler>>)> {
        let images: Vec<Map> = model.mechanism.steps.iter().map(|step| step.image).collect();
        let itself = Mirror::identity();
        let mut fillers: Vec<Arc<dyn Filler>> = Vec::new();
        let mut unused = Vec::new();
        for pattern in patterns {
            let placings = Arc::new(Placings::new(model, pattern));
            let database = Arc::new(Database::new(placings.count() as usize, budget)?);
            fillers.push(Arc::new(TurningFiller::new(model, &placings, &database)));
            for mirror in std::iter::once(&itself).chain(&model.mirrors) {
                unused.push((coverage(model, pattern, mirror), pattern, mirror, placings.clone(), database.clone()));
            }
        }
        // Each look-up is the one that has least in common with those before it.
        let mut look_ups = Vec::new();
        let mut chosen: Vec<Slots> = Vec::new();
        while !unused.is_empty() && look_ups.len() < MOST_LOOK_UPS {
            unused.sort_by_key(|&(slots, ..)| {
                chosen.iter().map(|other| (other & slots).count_ones().pow(2)).sum::<u32>()
            });
            let (slots, pattern, mirror, placings, database) = unused.remove(0);
            unused.retain(|&(other, ..)| other != slots);
            chosen.push(slots);
            look_ups.push(LookUp {
                placings,
                database,
                sources: pattern.iter().map(|&tile| mirror.sources[tile]).collect(),
                slots: mirror.slots,
                images: images.iter().map(|image| compose(image, &mirror.slots)).collect(),
            });
        }
        Ok((Self { look_ups, images }, fillers))
    }

    pub fn board<'a>(&'a self, targets: &'a Targets, places: &Map) -> TurningBoard<'a> {
        TurningBoard { turning: self, targets, places: *places }
    }
}

impl LookUp {
    #[inline(always)]
    fn places(&self, all: &Map) -> Map {
        let mut places = [0; MOST_SLOTS];
        for (place, &tile) in places.iter_mut().zip(&self.sources) {
            *place = all[usize::from(tile) % MOST_SLOTS];
        }
        places
    }
}

#[derive(Clone)]
pub(super) struct TurningBoard<'a> {
    turning: &'a Turning,
    targets: &'a Targets,
    /// The slot of each tile.
    places: Map,
}

impl Board for TurningBoard<'_> {
    /// An index into the database that is being looked at.
    type Change = usize;
    type Undo = Map;

    fn estimate(&self) -> u32 {
        let distance = |look_up: &LookUp| {
            let index = look_up.placings.rank(&look_up.places(&self.places), |slot| look_up.slots[usize::from(slot)]);
            look_up.database.get(index)
        };
        self.turning.look_ups.iter().map(distance).max().unwrap_or(0).into()
    }

    fn is_goal(&self) -> bool {
        self.targets.are_met(&self.places)
    }

    fn look_ahead(&self, edges: &[Edge], limit: u32, children: &mut [Child<usize>]) {
        Kernels::Vector.run(
            #[inline(always)]
            || {
                for (edges, children) in edges.chunks(64).zip(children.chunks_mut(64)) {
                    for (child, &edge) in children.iter_mut().zip(edges) {
                        *child = Child { edge, estimate: 0, change: 0 };
                    }
                    // Each look-up sees only the children that those before it have spared.
                    let mut spared = u64::MAX >> (64 - edges.len());
                    for look_up in &self.turning.look_ups {
                        let places = look_up.places(&self.places);
                        for number in members(spared) {
                            let child = &mut children[number];
                            let image = &look_up.images[usize::from(child.edge.step)];
                            child.change = look_up.placings.rank(&places, |slot| image[usize::from(slot) % MOST_SLOTS]);
                            prefetch(look_up.database.entries(), child.change);
                        }
                        for number in members(spared) {
                            let child = &mut children[number];
                            child.estimate = child.estimate.max(look_up.database.get(child.change).into());
                            spared ^= u64::from(child.estimate >= limit) << number;
                        }
                        if spared == 0 {
                            break;
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn play(&mut self, child: &Child<usize>) -> Map {
        let before = self.places;
        let image = &self.turning.images[usize::from(child.edge.step)];
        for place in self.places.iter_mut().take(self.targets.by_tile.len()) {
            *place = image[usize::from(*place) % MOST_SLOTS];
        }
        before
    }

    #[inline(always)]
    fn undo(&mut self, _: &Child<usize>, undo: Map) {
        self.places = undo;
    }
}

/// A round finds the entries at the distance that is its number.
struct TurningFiller {
    model: Arc<Model>,
    placings: Arc<Placings>,
    database: Arc<Database>,
    /// For each slot of the blank, what the steps from there do, and what undoes the steps to there.
    onward: Vec<Vec<Map>>,
    backward: Vec<Vec<Map>>,
}

impl TurningFiller {
    fn new(model: &Arc<Model>, placings: &Arc<Placings>, database: &Arc<Database>) -> Self {
        let mut onward = vec![Vec::new(); MOST_SLOTS];
        let mut backward = onward.clone();
        for step in &model.mechanism.steps {
            onward[usize::from(step.from)].push(step.image);
            backward[usize::from(step.to)].push(inverse(&step.image));
        }
        Self {
            model: Arc::clone(model),
            placings: Arc::clone(placings),
            database: Arc::clone(database),
            onward,
            backward,
        }
    }

    /// Visits each entry of a stretch that has this distance, once with each of its neighbours along `steps`.
    #[inline(always)]
    fn each_pair(
        &self,
        stretch: std::ops::Range<usize>,
        distance: u8,
        steps: &[Vec<Map>],
        mut visit: impl FnMut(usize, usize),
    ) {
        let has_blank = self.model.mechanism.blank.is_some();
        let mut places = identity();
        let mut pairs = Vec::with_capacity(2 * IN_FLIGHT);
        for index in stretch {
            if self.database.get(index) != distance {
                continue;
            }
            self.placings.unrank(index, &mut places);
            for image in &steps[if has_blank { usize::from(places[0]) } else { 0 }] {
                let neighbour = self.placings.rank(&places, |slot| image[usize::from(slot) % MOST_SLOTS]);
                prefetch(self.database.entries(), neighbour);
                pairs.push((index, neighbour));
            }
            if pairs.len() >= IN_FLIGHT {
                pairs.drain(..).for_each(|(index, neighbour)| visit(index, neighbour));
            }
        }
        for (index, neighbour) in pairs {
            visit(index, neighbour);
        }
    }
}

impl Filler for TurningFiller {
    fn work(&self, piece: Piece, round: usize, budget: &Budget) -> Result<usize> {
        let distance = round as u8;
        let Self { placings, database, .. } = self;
        // Two threads may both find an entry and count it, but they write the same.
        let mut count = 0;
        let mut reach = |index: usize| {
            if database.get(index) == u8::MAX {
                database.set(index, distance);
                count += 1;
            }
        };
        Kernels::Vector.run(
            #[inline(always)]
            || {
                match piece {
                    Piece::Push(stretch) => {
                        self.each_pair(stretch, distance - 1, &self.backward, |_, parent| reach(parent));
                    }
                    Piece::Pull(stretch) => self.each_pair(stretch, u8::MAX, &self.onward, |index, child| {
                        if database.get(child) == distance - 1 {
                            reach(index);
                        }
                    }),
                    Piece::Goals => {
                        let mut visit = |_, places: &Map| reach(placings.rank(places, |slot| slot));
                        return each_goal(
                            &placings.tiles,
                            &self.model.targets,
                            &|slot| placings.taken[slot],
                            budget,
                            &mut visit,
                        );
                    }
                }
                Ok(())
            },
        )?;
        Ok(count)
    }

    fn pieces(&self, tally: Tally) -> Vec<Piece> {
        let len = if tally.rounds < u8::MAX.into() { self.database.entries().len() } else { 0 };
        let piece = if len.saturating_sub(tally.total) < tally.latest { Piece::Pull } else { Piece::Push };
        (0..len).step_by(PIECE).map(|start| piece(start..len.min(start + PIECE))).collect()
    }
}
