//! One thread's search with a null window: does the value of a position reach a target?
//!
//! Where trees are large, every child is made and looked at first. Those that are settled by sight, by appraisal or by
//! the table are never entered, which is all that forced play needs, and the rest are tried in order of promise. Near
//! the leaves that costs more than it saves, so children are made one at a time, and the table is left alone.

use std::sync::Arc;

use super::arena::{Arena, EVERYWHERE, Key, MoveId, Sight, Zone};
use super::habits::{DEEPEST, Habits, knob};
use super::stakes::{Bounds, INFINITE, Stakes};
use super::table::{Address, Facts, Table};
use super::team::{Halt, Pass, Team};
use crate::backend::Stop;

/// A lower bound on a value if that reaches the target, and otherwise an upper bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub value: i32,
    pub zone: Zone,
}

/// The search is being abandoned, and the worker knows why.
pub(super) struct Unwind;

#[derive(Clone, Copy)]
struct Child<N, const W: usize> {
    node: N,
    address: Address<W>,
    played: MoveId,
    again: bool,
}

/// The work of one ply, kept to be used again.
struct Ply<N, const W: usize> {
    children: Vec<Child<N, W>>,
    /// Each child that is still to be tried: its promise, and below that its place.
    order: Vec<i64>,
}

impl<N, const W: usize> Default for Ply<N, W> {
    fn default() -> Self {
        Self { children: Vec::new(), order: Vec::new() }
    }
}

/// The best of the moves so far, when none has reached the target.
struct Refuted {
    value: i32,
    /// All that their refutations need.
    zone: Zone,
    /// A move outside any one of those zones loses in the same way.
    must_play: Zone,
}

pub(super) struct Worker<'a, A: Arena<W>, const W: usize> {
    pub team: &'a Team<A, W>,
    arena: &'a A,
    pub table: Arc<Table<W>>,
    pub habits: Habits,
    pub stakes: Stakes,
    has_zones: bool,
    scratch: Vec<u64>,
    moves: Vec<MoveId>,
    plies: Vec<Ply<A::Node, W>>,
    /// Every position that is looked at is a node.
    pub nodes: u64,
    pub stores: u64,
    pub pass: Pass,
    /// A search that was taken for a small one goes back to the table after this many nodes.
    small_until: u64,
    /// The positions above this one that other threads may settle first, each with its target.
    pub shared_path: Vec<(Address<W>, i32)>,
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
            scratch: vec![0; team.arena.scratch_cells()],
            moves: Vec::new(),
            plies: Vec::new(),
            nodes: 0,
            stores: 0,
            pass: Pass::default(),
            small_until: 0,
            shared_path: Vec::new(),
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
            let mut key = Key { words: [0; W], mover: 0 };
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
    fn address(&self, key: &Key<W>) -> Address<W> {
        Address::new(key.words, self.stakes.tag(key.mover))
    }

    /// `None` if the position has to be searched.
    #[inline(always)]
    fn look(&mut self, node: &mut A::Node, target: i32) -> Result<Option<Bound>, Unwind> {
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
    fn small(&mut self, node: &A::Node, target: i32, ply: usize) -> Result<i32, Unwind> {
        if self.nodes > self.small_until {
            return self.large_from(node, target, ply).map(|bound| bound.value);
        }
        self.enter(ply)?;
        let first = self.moves.len();
        self.arena.moves(node, &mut self.scratch, &mut self.moves);
        let mut child = A::BLANK;
        let mut best = -INFINITE;
        while self.moves.len() > first && best < target {
            let likeliest =
                (first..self.moves.len()).max_by_key(|&i| self.habits.history(self.moves[i])).unwrap_or(first);
            let played = self.moves.swap_remove(likeliest);
            let again = self.arena.play(node, played, &mut child, &mut self.scratch);
            let target = self.stakes.target_after(target, again);
            let value = match self.look(&mut child, target)? {
                Some(bound) => bound.value,
                None => self.small(&child, target, ply + 1)?,
            };
            best = best.max(self.stakes.before(value, again));
        }
        self.moves.truncate(first);
        Ok(best)
    }

    #[inline(never)]
    fn large_from(&mut self, node: &A::Node, target: i32, ply: usize) -> Result<Bound, Unwind> {
        let mut key = Key { words: [0; W], mover: 0 };
        let appraisal = self.arena.appraise(node, false, &mut key, &mut self.scratch);
        if let Some(value) = self.stakes.of_appraisal(appraisal).settle(target) {
            return Ok(Bound { value, zone: EVERYWHERE });
        }
        self.large(node, &self.address(&key), target, ply)
    }

    /// Searches a position through the table.
    fn large(&mut self, node: &A::Node, address: &Address<W>, target: i32, ply: usize) -> Result<Bound, Unwind> {
        if let Some(bound) = self.recall(address, target) {
            return Ok(bound);
        }
        self.enter(ply)?;
        if self.plies.len() <= ply {
            self.plies.resize_with(ply + 1, Ply::default);
        }
        let start = self.nodes;
        let first = self.moves.len();
        let mut work = std::mem::take(&mut self.plies[ply]);
        let found = self.expand(node, target, ply, &mut work);
        self.plies[ply] = work;
        self.moves.truncate(first);
        let bound = found?;
        let mut bounds = Bounds::UNKNOWN;
        bounds.narrow(target, bound.value);
        let work = (self.nodes - start + 1).ilog2() as u8;
        self.table.store(address, Facts { low: bounds.low, high: bounds.high, work, zone: bound.zone });
        self.stores += 1;
        Ok(bound)
    }

    /// Takes in the bound on one child. `Some` if its move reaches the target.
    #[inline(always)]
    fn weigh(&self, child: &Child<A::Node, W>, bound: Bound, target: i32, refuted: &mut Refuted) -> Option<Bound> {
        let value = self.stakes.before(bound.value, child.again);
        if value >= target {
            let zone = if self.has_zones { bound.zone | self.arena.zone_of_move(child.played) } else { EVERYWHERE };
            return Some(Bound { value, zone });
        }
        refuted.value = refuted.value.max(value);
        if self.has_zones {
            // A refutation that rules out no further move need not be part of the proof.
            let covered = bound.zone & !self.arena.zone_of_move(child.played);
            refuted.zone |= if refuted.must_play & !covered == 0 { 0 } else { bound.zone };
            refuted.must_play &= covered;
        }
        None
    }

    #[inline(always)]
    fn expand(&mut self, node: &A::Node, target: i32, ply: usize, work: &mut Ply<A::Node, W>) -> Result<Bound, Unwind> {
        let Ply { children, order } = work;
        let tuning = &self.team.tuning;
        let level = Habits::level(self.stakes, self.stakes.target_after(target, false), ply + 1);
        let usual = self.habits.usual_work(level);
        let is_tabled = usual >= tuning.small_tree || self.has_zones;
        // A zone names cells, which a symmetry would move.
        let is_turned = usual >= tuning.tree_an_image * self.arena.symmetry_order() as f32 && !self.has_zones;
        let is_shared = usual >= tuning.shared_tree && self.pass.has_company && is_tabled;

        let first = self.moves.len();
        self.arena.moves(node, &mut self.scratch, &mut self.moves);
        let count = self.moves.len() - first;
        if children.len() < count {
            children.resize(count, Child { node: A::BLANK, address: Address::new([0; W], 0), played: 0, again: false });
        }
        order.clear();
        let mut refuted = Refuted { value: -INFINITE, zone: 0, must_play: 0 };
        if self.has_zones {
            refuted.must_play =
                self.moves[first..].iter().fold(0, |zone, &played| zone | self.arena.zone_of_move(played));
        } else {
            refuted.zone = EVERYWHERE;
        }
        let mut key = Key { words: [0; W], mover: 0 };
        for next in first..first + count {
            let child = &mut children[order.len()];
            child.played = self.moves[next];
            child.again = self.arena.play(node, child.played, &mut child.node, &mut self.scratch);
            let child_target = self.stakes.target_after(target, child.again);
            let bound = if let Some(bound) = self.look(&mut child.node, child_target)? {
                bound
            } else {
                let appraisal = self.arena.appraise(&child.node, child.again, &mut key, &mut self.scratch);
                let Some(value) = self.stakes.of_appraisal(appraisal).settle(child_target) else {
                    if is_tabled {
                        if is_turned {
                            self.arena.least_key(&child.node, &mut key, &mut self.scratch);
                        }
                        child.address = self.address(&key);
                        self.table.prefetch(&child.address);
                    }
                    let promise = appraisal.promise + (self.habits.history(child.played) >> tuning.history_shift);
                    order.push(i64::from(promise) << 32 | order.len() as i64);
                    continue;
                };
                Bound { value, zone: EVERYWHERE }
            };
            if let Some(reached) = self.weigh(child, bound, target, &mut refuted) {
                return Ok(reached);
            }
        }

        if is_tabled && order.len() > 1 {
            let mut kept = 0;
            for next in 0..order.len() {
                let child = &children[next];
                if let Some(bound) = self.recall(&child.address, self.stakes.target_after(target, child.again)) {
                    if let Some(reached) = self.weigh(child, bound, target, &mut refuted) {
                        return Ok(reached);
                    }
                } else {
                    order[kept] = order[next];
                    kept += 1;
                }
            }
            order.truncate(kept);
        }

        // A child that another thread is in is put off until the others have been tried, except for the first.
        let fresh = order.len();
        let mut next = 0;
        while next < order.len() {
            if next < fresh {
                let best = (next..fresh).max_by_key(|&i| order[i]).unwrap_or(next);
                order.swap(next, best);
            }
            let child = &children[order[next] as u32 as usize];
            next += 1;
            if self.has_zones && refuted.must_play & self.arena.zone_of_move(child.played) == 0 {
                continue;
            }
            let child_target = self.stakes.target_after(target, child.again);
            let start = self.nodes;
            let bound = if is_shared {
                if (2..=fresh).contains(&next) && self.team.is_busy(&child.address) {
                    order.push(order[next - 1]);
                    continue;
                }
                self.shared(child, child_target, ply + 1)?
            } else if is_tabled {
                self.large(&child.node, &child.address, child_target, ply + 1)?
            } else {
                self.small_until = self.nodes + tuning.small_tree as u64 * 16;
                Bound { value: self.small(&child.node, child_target, ply + 1)?, zone: EVERYWHERE }
            };
            self.habits.note_work(level, self.nodes - start);
            if let Some(reached) = self.weigh(child, bound, target, &mut refuted) {
                if fresh > 1 && (next > 1 || knob(1) == 0) {
                    for &tried in &order[..next.min(fresh)] {
                        let played = children[tried as u32 as usize].played;
                        self.habits.note_move(played, played == child.played);
                    }
                }
                return Ok(reached);
            }
        }
        Ok(Bound { value: refuted.value, zone: refuted.zone })
    }

    /// Searches a child that other threads may come to as well. It is abandoned if one of them settles it first.
    #[inline(never)]
    fn shared(&mut self, child: &Child<A::Node, W>, target: i32, ply: usize) -> Result<Bound, Unwind> {
        self.team.mark_busy(&child.address);
        self.shared_path.push((child.address, target));
        let found = self.large(&child.node, &child.address, target, ply);
        self.shared_path.pop();
        self.team.clear_busy(&child.address);
        match self.halt {
            Some(Halt::Settled(depth, bound)) if depth == self.shared_path.len() => {
                self.halt = None;
                Ok(bound)
            }
            _ => found,
        }
    }
}
