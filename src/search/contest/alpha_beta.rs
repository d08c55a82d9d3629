//! One thread's search with a null window: does the value of a position reach a target?
//!
//! A large tree is searched through the table, with its children in order. Near the leaves that costs more than it
//! saves, so children are made one at a time, and the table is left alone.

use std::sync::Arc;

use super::arena::{Arena, EVERYWHERE, Key, MoveId, Sight, Style, Zone};
use super::expansion::Brood;
use super::habits::{DEEPEST, Habits};
use super::leaves::Luck;
use super::stakes::{Bounds, INFINITE, Stakes};
use super::table::{Address, Facts, Table};
use super::team::{Halt, Pass, Team};
use crate::backend::Stop;

/// A scale of history on which moves seldom tie.
const FINE: i32 = 1 << 14;

/// Makes sure of the stack for the next few plies, even where frames are as large as an unoptimised build makes them.
#[inline(always)]
fn with_stack<T>(ply: usize, search: impl FnOnce() -> T) -> T {
    if ply.is_multiple_of(32) { stacker::maybe_grow(1 << 20, 8 << 20, search) } else { search() }
}

/// A lower bound on a value if that reaches the target, and otherwise an upper bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub value: i32,
    pub zone: Zone,
}

/// The search is being abandoned, and the worker knows why.
pub(super) struct Unwind;

pub(super) struct Worker<'a, A: Arena<W>, const W: usize> {
    pub team: &'a Team<A, W>,
    pub arena: &'a A,
    pub table: Arc<Table<W>>,
    pub habits: Habits,
    pub stakes: Stakes,
    pub has_zones: bool,
    banks: [u64; W],
    pub style: Style,
    pub scratch: Vec<u64>,
    /// The moves of every position on the path that are still needed.
    pub moves: Vec<MoveId>,
    /// For each ply.
    broods: Vec<Brood<A::Node, W>>,
    /// Every position that is looked at is a node.
    pub nodes: u64,
    pub stores: u64,
    pub pass: Pass,
    /// A search that was taken for a small one goes back to the table after this many nodes.
    pub small_until: u64,
    /// The positions above this one that other threads may settle first, each with its target.
    pub shared_path: Vec<(Address<W>, i32)>,
    /// For each ply.
    pub luck: Vec<Luck>,
    pub halt: Option<Halt>,
}

impl<'a, A: Arena<W>, const W: usize> Worker<'a, A, W> {
    pub fn new(team: &'a Team<A, W>, habits: Habits) -> Self {
        Self {
            team,
            arena: &team.arena,
            table: team.table(),
            habits,
            stakes: Stakes::Margin,
            has_zones: false,
            banks: team.arena.banks(),
            style: team.arena.style(),
            scratch: vec![0; team.arena.scratch_cells()],
            moves: Vec::new(),
            broods: Vec::new(),
            nodes: 0,
            stores: 0,
            pass: Pass::default(),
            small_until: 0,
            shared_path: Vec::new(),
            luck: Vec::new(),
            halt: None,
        }
    }

    pub fn search(&mut self, mut root: A::Node, target: i32) -> Result<i32, Halt> {
        self.has_zones = self.arena.has_zones() && self.stakes == Stakes::Margin;
        self.moves.clear();
        self.shared_path.clear();
        let found = match self.look(&mut root, target) {
            Ok(None) => self.large_from(&root, target, 0),
            Ok(Some(bound)) => Ok(bound),
            Err(unwind) => Err(unwind),
        };
        found.map(|bound| bound.value).map_err(|Unwind| self.halt.take().unwrap_or(Halt::Spent))
    }

    /// What the table and a look say of a position, with no search.
    pub fn known(&mut self, mut node: A::Node) -> Bounds {
        let sight = self.arena.look(&mut node, &mut self.scratch);
        let mut bounds = self.stakes.of_sight(sight);
        if sight == Sight::Open {
            let mut key = Key::BLANK;
            self.arena.appraise(&node, false, &mut key, &mut self.scratch);
            let plain = self.address(&key);
            self.arena.least_key(&node, &mut key, &mut self.scratch);
            for facts in [plain, self.address(&key)].iter().filter_map(|address| self.table.probe(address)) {
                bounds = Bounds { low: bounds.low.max(facts.low), high: bounds.high.min(facts.high) };
            }
        }
        bounds
    }

    pub fn stop<T>(&mut self, halt: Halt) -> Result<T, Unwind> {
        self.halt = Some(halt);
        Err(Unwind)
    }

    #[inline(always)]
    pub fn address(&self, key: &Key<W>) -> Address<W> {
        let tag = self.stakes.tag(key.mover);
        if self.stakes != Stakes::Margin {
            return Address::new(key.words, tag);
        }
        Address {
            offset: key.banked,
            ..Address::new(std::array::from_fn(|word| key.words[word] & !self.banks[word]), tag)
        }
    }

    /// `None` if the position has to be searched.
    #[inline(always)]
    pub fn look(&mut self, node: &mut A::Node, target: i32) -> Result<Option<Bound>, Unwind> {
        self.nodes += 1;
        let sight = self.arena.look(node, &mut self.scratch);
        if sight == Sight::Broken {
            return self.stop(Halt::Failed(Stop::Fault(self.arena.position(node))));
        }
        let Some(value) = self.stakes.of_sight(sight).settle(target) else { return Ok(None) };
        let zone = if self.has_zones { self.arena.zone_of_end(node, &mut self.scratch) } else { EVERYWHERE };
        Ok(Some(Bound { value, zone }))
    }

    #[inline(always)]
    pub fn recall(&self, address: &Address<W>, target: i32) -> Option<Bound> {
        let Facts { low, high, zone, .. } = self.table.probe(address)?;
        Bounds { low, high }.settle(target).map(|value| Bound { value, zone })
    }

    #[inline(always)]
    fn enter(&mut self, ply: usize) -> Result<(), Unwind> {
        if ply > DEEPEST {
            return self.stop(Halt::Endless);
        }
        if self.nodes >= self.pass.next_poll { self.poll() } else { Ok(()) }
    }

    /// Searches a position whose tree is expected to be small.
    pub fn small(&mut self, node: &A::Node, target: i32, ply: usize) -> Result<i32, Unwind> {
        if self.nodes > self.small_until {
            return self.large_from(node, target, ply).map(|bound| bound.value);
        }
        self.enter(ply)?;
        if let Some(value) = self.leaf(node, ply)? {
            return Ok(value);
        }
        let first = self.moves.len();
        self.arena.moves(node, &mut self.scratch, &mut self.moves);
        let mut child = A::BLANK;
        let mut best = -INFINITE;
        while self.moves.len() > first && best < target {
            let likeliest =
                (first..self.moves.len()).max_by_key(|&i| self.habits.history(self.moves[i], FINE)).unwrap_or(first);
            let played = self.moves.swap_remove(likeliest);
            let again = self.arena.play(node, played, &mut child, &mut self.scratch);
            let target = self.stakes.target_after(target, again);
            let value = if let Some(value) = self.likely_leaf(&child, ply + 1)? {
                value
            } else if let Some(bound) = self.look(&mut child, target)? {
                bound.value
            } else {
                with_stack(ply, || self.small(&child, target, ply + 1))?
            };
            best = best.max(self.stakes.before(value, again));
        }
        self.moves.truncate(first);
        Ok(best)
    }

    #[inline(never)]
    fn large_from(&mut self, node: &A::Node, target: i32, ply: usize) -> Result<Bound, Unwind> {
        let mut key = Key::BLANK;
        let appraisal = self.arena.appraise(node, false, &mut key, &mut self.scratch);
        if let Some(value) = self.stakes.of_appraisal(appraisal).settle(target) {
            return Ok(Bound { value, zone: EVERYWHERE });
        }
        self.large(node, &self.address(&key), target, ply)
    }

    /// Searches a position through the table.
    pub fn large(&mut self, node: &A::Node, address: &Address<W>, target: i32, ply: usize) -> Result<Bound, Unwind> {
        if let Some(bound) = self.recall(address, target) {
            return Ok(bound);
        }
        self.enter(ply)?;
        if let Some(value) = self.leaf(node, ply)? {
            return Ok(Bound { value, zone: EVERYWHERE });
        }
        if self.broods.len() <= ply {
            self.broods.resize_with(ply + 1, Brood::default);
        }
        let start = self.nodes;
        let first = self.moves.len();
        self.arena.moves(node, &mut self.scratch, &mut self.moves);
        let mut brood = std::mem::take(&mut self.broods[ply]);
        let found = with_stack(ply, || self.expand(node, first, target, ply, &mut brood));
        self.broods[ply] = brood;
        self.moves.truncate(first);
        let bound = found?;
        let mut bounds = Bounds::UNKNOWN;
        bounds.narrow(target, if self.style.is_sign_only { bound.value.signum() } else { bound.value });
        let work = (self.nodes - start + 1).ilog2() as u8;
        self.table.store(address, Facts { low: bounds.low, high: bounds.high, work, zone: bound.zone });
        self.stores += 1;
        Ok(bound)
    }
}
