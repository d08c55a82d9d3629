//! A permutation puzzle on at most 64 slots, and its positions as tiles that each have somewhere to go.

use petgraph::unionfind::UnionFind;

use crate::ground::{Code, Position};
use crate::solve::group::PermutationPuzzle;

pub(super) const MOST_SLOTS: usize = 64;

/// A set of slots.
pub(super) type Slots = u64;
/// A slot, or a tile, for each slot or each tile.
pub(super) type Map = [u8; MOST_SLOTS];
/// A step's place in [`Mechanism::steps`].
pub(super) type StepId = u16;

pub(super) fn identity() -> Map {
    std::array::from_fn(|point| point as u8)
}

pub(super) fn inverse(map: &Map) -> Map {
    let mut inverse = [0; MOST_SLOTS];
    for (point, &image) in (0..).zip(map) {
        inverse[usize::from(image)] = point;
    }
    inverse
}

/// First one, then the other.
pub(super) fn compose(first: &Map, second: &Map) -> Map {
    first.map(|point| second[usize::from(point) % MOST_SLOTS])
}

#[inline(always)]
pub(super) fn members(mut set: Slots) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// A move, which is legal wherever the blank is at `from`. With no blank, `from` and `to` are 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub from: u8,
    pub to: u8,
    /// Where the tile in each slot goes.
    pub image: Map,
}

/// The moves, on the slots that they may write, which are numbered afresh.
pub(super) struct Mechanism {
    /// The number that each slot has in a position.
    pub slots: Vec<usize>,
    pub blank: Option<Code>,
    pub steps: Vec<Step>,
    /// For each ordered pair of slots, a number that no step changes as it carries the pair along.
    orbits: Vec<usize>,
    /// For each ordered pair, the slots that make a pair of the same orbit with each slot in the first place.
    partners: Vec<Vec<Slots>>,
}

/// Where each tile may end, in each of the ways to meet the goal. The blank, if there is one, is tile 0.
#[derive(PartialEq, Eq)]
pub(super) struct Targets {
    pub by_tile: Vec<Vec<Slots>>,
}

impl Mechanism {
    /// `codes` gives the code of each kind of counter. `None` if the puzzle is too large.
    pub fn new(puzzle: &PermutationPuzzle, codes: &[Code]) -> Option<Self> {
        let slots: Vec<usize> = (0..puzzle.written().len()).filter(|&slot| puzzle.written()[slot]).collect();
        let len = slots.len();
        if !(1..=MOST_SLOTS).contains(&len) || puzzle.transitions().count() > StepId::MAX.into() {
            return None;
        }
        let number = |slot: usize| slots.partition_point(|&other| other < slot) as u8;
        let mut steps = Vec::new();
        let mut pairs = UnionFind::new(len * len);
        for (blank, permutation) in puzzle.transitions().filter(|(_, permutation)| !permutation.is_identity()) {
            let mut image = identity();
            for slot in permutation.support() {
                image[usize::from(number(slot))] = number(permutation.image(slot));
            }
            for pair in 0..len * len {
                pairs.union(pair, usize::from(image[pair / len]) * len + usize::from(image[pair % len]));
            }
            let from = blank.map_or(0, number);
            steps.push(Step { from, to: blank.map_or(0, |_| image[usize::from(from)]), image });
        }
        let orbits = pairs.into_labeling();
        let mut partners = vec![Vec::new(); len * len];
        for (pair, &orbit) in orbits.iter().enumerate() {
            partners[orbit].resize(len, 0);
            partners[orbit][pair / len] |= 1 << (pair % len);
        }
        let blank = puzzle.blank_counter().map(|counter| codes[usize::from(counter)]);
        Some(Self { slots, blank, steps, orbits, partners })
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether every step only exchanges the blank with one tile.
    pub fn slides(&self) -> bool {
        let moved = |step: &Step| (0..).zip(step.image).filter(|&(slot, image)| slot != image).count();
        !self.steps.is_empty() && self.steps.iter().all(|step| step.from != step.to && moved(step) == 2)
    }

    /// Where the tile in `second` may be when the one in `first` has gone to each slot.
    fn partners(&self, first: usize, second: usize) -> &[Slots] {
        &self.partners[self.orbits[first * self.len() + second]]
    }

    /// The slots to which the tile in this one may be carried.
    pub fn orbit(&self, slot: usize) -> Slots {
        self.partners(slot, slot).iter().fold(0, |orbit, slots| orbit | slots)
    }

    /// The slots whose tiles always move as one piece with the tile in this one, as the stickers of a corner do.
    pub fn piece(&self, slot: usize) -> Slots {
        let is_bound = |&other: &usize| self.partners(slot, other)[slot].is_power_of_two();
        (0..self.len()).filter(is_bound).fold(0, |piece, other| piece | 1 << other)
    }

    /// A position's targets, and the slot of each tile. A goal is given as the slots that may hold each of `codes`.
    /// `None` if no goal can be met.
    pub fn tiles(&self, position: &Position, codes: &[Code], goals: &[Vec<Slots>]) -> Option<(Targets, Map)> {
        let held: Vec<Code> = self.slots.iter().map(|&slot| position.slots[slot]).collect();
        let kinds: Vec<usize> = held.iter().map(|&code| codes.partition_point(|&other| other < code)).collect();
        let narrowed = |goal: &Vec<Slots>| self.narrowed(kinds.iter().map(|&kind| goal[kind]).collect());
        let ways: Vec<Vec<Slots>> = goals.iter().filter_map(narrowed).collect();
        let targets = |slot: usize| ways.iter().map(|way| way[slot]).collect::<Vec<_>>();
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_cached_key(|&slot| (Some(held[slot]) != self.blank, targets(slot)));
        let places = std::array::from_fn(|tile| order.get(tile).copied().unwrap_or(tile) as u8);
        (!ways.is_empty()).then(|| (Targets { by_tile: order.into_iter().map(targets).collect() }, places))
    }

    /// Strikes out each target of the tile in a slot that would leave some other tile with none. So stickers of one
    /// colour are told apart by the pieces that they are on. `None` if a tile has no target left.
    fn narrowed(&self, mut targets: Vec<Slots>) -> Option<Vec<Slots>> {
        loop {
            let before = targets.clone();
            for slot in 0..self.len() {
                for target in members(targets[slot]) {
                    if (0..self.len()).any(|other| self.partners(slot, other)[target] & targets[other] == 0) {
                        targets[slot] ^= 1 << target;
                    }
                }
            }
            if targets.contains(&0) {
                return None;
            }
            if targets == before {
                return Some(targets);
            }
        }
    }

    /// The positions along some steps, both ends included.
    pub fn line(&self, from: &Position, steps: &[StepId]) -> Vec<Position> {
        let mut line = vec![from.clone()];
        for &step in steps {
            let here = &line[line.len() - 1];
            let mut next = here.clone();
            for (&slot, &image) in self.slots.iter().zip(&self.steps[usize::from(step)].image) {
                next.slots[self.slots[usize::from(image)]] = here.slots[slot];
            }
            line.push(next);
        }
        line
    }
}

impl Targets {
    pub fn ways(&self) -> usize {
        self.by_tile[0].len()
    }

    /// The first slot where a tile may end.
    pub fn home(&self, tile: usize) -> usize {
        self.by_tile[tile][0].trailing_zeros() as usize
    }

    /// Whether each tile has a single target in the first way.
    pub fn are_single(&self) -> bool {
        self.by_tile.iter().all(|targets| targets[0].is_power_of_two())
    }

    pub fn are_met(&self, places: &Map) -> bool {
        (0..self.ways())
            .any(|way| self.by_tile.iter().zip(places).all(|(targets, &slot)| targets[way] >> slot & 1 == 1))
    }
}
