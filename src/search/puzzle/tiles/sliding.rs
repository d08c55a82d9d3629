//! Bounds for puzzles in which every step shifts one tile into the blank.
//!
//! The tiles are shared out among patterns, and each database counts only the steps of its own tiles, so their distances
//! add up (Korf and Felner). A position is looked up twice: as it is, and in a mirror or with the tiles shared out
//! another way.

use std::sync::Arc;

use super::automaton::Edge;
use super::database::{Database, Filler};
use super::ida::{Board, Child};
use super::mechanism::{MOST_SLOTS, Map, Targets, inverse};
use super::mirrors::Mirror;
use super::partition::partitions;
use super::regions::SlidingFiller;
use super::{Model, Plan};
use crate::budget::Budget;
use crate::error::Result;

const VIEWS: usize = 2;
/// Filling an entry takes about as long as this many nodes of the search.
const NODES_AN_ENTRY: u64 = 8;

/// Patterns whose databases have at most so many entries.
pub(super) fn plan(model: &Model, entries: u64) -> Plan {
    let len = model.mechanism.len() as u64;
    let size = (entries.ilog(len.max(2)) as usize).max(1);
    let patterns = partitions(model, size, if model.mirrors.is_empty() { VIEWS } else { 1 }).concat();
    let placings = |pattern: &Vec<usize>| (0..pattern.len() as u64).map(|placed| len - placed).product::<u64>();
    let cost = NODES_AN_ENTRY * patterns.iter().map(placings).sum::<u64>();
    // The table, and three sets of slots for each entry while it is filled.
    let bytes = |pattern: &Vec<usize>| len.pow(pattern.len() as u32) * (1 + 3 * len.next_power_of_two().div_ceil(8));
    Plan { bytes: patterns.iter().map(bytes).sum(), cost, patterns }
}

pub(super) struct Sliding {
    databases: Vec<Arc<Database>>,
    /// For each tile and view.
    shares: Vec<[Share; VIEWS]>,
    /// For each slot, the one that it is in each view.
    slots: [[u8; VIEWS]; MOST_SLOTS],
}

/// A tile's part in an index.
#[derive(Clone, Copy, Default)]
struct Share {
    database: usize,
    weight: u32,
}

impl Sliding {
    /// With what will fill its databases.
    pub fn new(model: &Arc<Model>, patterns: &[Vec<usize>], budget: &Budget) -> Result<(Self, Vec<Arc<dyn Filler>>)> {
        let len = model.mechanism.len();
        let mirror = model.mirrors.first().cloned().unwrap_or_else(Mirror::identity);
        let mut databases = Vec::new();
        let mut fillers: Vec<Arc<dyn Filler>> = Vec::new();
        let mut shares = vec![[Share::default(); VIEWS]; len];
        let mut shared_out = 0;
        for (number, pattern) in patterns.iter().enumerate() {
            let database = Arc::new(Database::new(len.pow(pattern.len() as u32), budget)?);
            fillers.push(Arc::new(SlidingFiller::new(model, pattern, &database, budget)?));
            databases.push(database);
            for (place, &tile) in (0..).zip(pattern) {
                let share = Share { database: number, weight: (len as u32).pow(place) };
                if shared_out < len - 1 {
                    shares[tile][0] = share;
                }
                shares[usize::from(mirror.sources[tile])][1] = share;
                shared_out += 1;
            }
        }
        let slots = std::array::from_fn(|slot| [slot as u8, mirror.slots[slot]]);
        Ok((Self { databases, shares, slots }, fillers))
    }

    pub fn board<'a>(&'a self, targets: &'a Targets, places: &Map) -> SlidingBoard<'a> {
        let parts = |tile: usize| {
            let shares = self.shares.get(tile).copied().unwrap_or_default();
            [0, 1].map(|view| Part {
                database: &self.databases[shares[view].database],
                weight: shares[view].weight,
                register: (VIEWS * shares[view].database + view) as u8,
            })
        };
        let mut board = SlidingBoard {
            parts: Arc::new(std::array::from_fn(parts)),
            slots: self.slots,
            targets,
            tiles: inverse(places),
            registers: [Register::default(); 256],
            sums: [0; VIEWS],
        };
        for (parts, &slot) in board.parts.iter().zip(places).take(self.shares.len()).skip(1) {
            for (part, slot) in parts.iter().zip(self.slots[usize::from(slot)]) {
                board.registers[usize::from(part.register)].index += part.weight * u32::from(slot);
            }
        }
        let mut counted = [false; 256];
        for parts in &board.parts[1..self.shares.len()] {
            for (part, sum) in parts.iter().zip(&mut board.sums) {
                let register = &mut board.registers[usize::from(part.register)];
                if !std::mem::replace(&mut counted[usize::from(part.register)], true) {
                    register.distance = part.database.get(register.index as usize).into();
                    *sum += register.distance;
                }
            }
        }
        board
    }
}

#[derive(Clone, Copy)]
struct Part<'a> {
    database: &'a Database,
    weight: u32,
    register: u8,
}

/// Where one pattern stands in one view.
#[derive(Clone, Copy, Default)]
pub(super) struct Register {
    index: u32,
    distance: u32,
}

#[derive(Clone)]
pub(super) struct SlidingBoard<'a> {
    /// For each tile and view.
    parts: Arc<[[Part<'a>; VIEWS]; MOST_SLOTS]>,
    slots: [[u8; VIEWS]; MOST_SLOTS],
    targets: &'a Targets,
    /// The tile in each slot.
    tiles: Map,
    registers: [Register; 256],
    sums: [u32; VIEWS],
}

impl SlidingBoard<'_> {
    /// Shifts a tile into the blank and gives its patterns these registers. Returns the old ones.
    #[inline(always)]
    fn shift(&mut self, from: u8, blank: u8, registers: [Register; VIEWS]) -> [Register; VIEWS] {
        let tile = std::mem::take(&mut self.tiles[usize::from(from) % MOST_SLOTS]);
        self.tiles[usize::from(blank) % MOST_SLOTS] = tile;
        let parts = &self.parts[usize::from(tile) % MOST_SLOTS];
        let mut old = registers;
        for view in 0..VIEWS {
            std::mem::swap(&mut self.registers[usize::from(parts[view].register)], &mut old[view]);
            self.sums[view] = self.sums[view] + registers[view].distance - old[view].distance;
        }
        old
    }
}

impl Board for SlidingBoard<'_> {
    type Change = [Register; VIEWS];
    type Undo = [Register; VIEWS];

    fn estimate(&self) -> u32 {
        self.sums[0].max(self.sums[1])
    }

    fn is_goal(&self) -> bool {
        self.targets.are_met(&inverse(&self.tiles))
    }

    #[inline(always)]
    fn look_ahead(&self, edges: &[Edge], _: u32, children: &mut [Child<Self::Change>]) {
        // Neither a branch nor the address of a store depends on an entry, so the misses of the cache overlap.
        for (child, &edge) in children.iter_mut().zip(edges) {
            let [blank, from] = [usize::from(edge.from) % MOST_SLOTS, usize::from(edge.to) % MOST_SLOTS];
            let parts = &self.parts[usize::from(self.tiles[from]) % MOST_SLOTS];
            let mut change = [Register::default(); VIEWS];
            let mut estimate = 0;
            for view in 0..VIEWS {
                let part = &parts[view];
                let old = self.registers[usize::from(part.register)];
                let way = u32::from(self.slots[blank][view]).wrapping_sub(self.slots[from][view].into());
                let index = old.index.wrapping_add(way.wrapping_mul(part.weight));
                let distance = part.database.get(index as usize).into();
                change[view] = Register { index, distance };
                estimate = estimate.max(self.sums[view] + distance - old.distance);
            }
            *child = Child { edge, estimate, change };
        }
    }

    #[inline(always)]
    fn play(&mut self, child: &Child<Self::Change>) -> Self::Undo {
        self.shift(child.edge.to, child.edge.from, child.change)
    }

    #[inline(always)]
    fn undo(&mut self, child: &Child<Self::Change>, undo: Self::Undo) {
        self.shift(child.edge.from, child.edge.to, undo);
    }
}
