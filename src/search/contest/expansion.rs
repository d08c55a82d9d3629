//! Searching a position whose tree is large.
//!
//! Every child is made and looked at first. Those that are settled by sight, by appraisal or by the table are never
//! entered, which is all that forced play needs. The rest are tried in order of promise.

use std::ops::ControlFlow::{self, Break, Continue};

use super::alpha_beta::{Bound, Unwind, Worker};
use super::arena::{Arena, EVERYWHERE, Key, MoveId, Zone};
use super::habits::Habits;
use super::stakes::{Bounds, INFINITE, WON};
use super::table::{Address, Facts};
use super::team::Halt;

/// The promise of a move that has reached some other target.
const PROVEN_BEFORE: i32 = 1024;
/// Cells are sampled once for this many nodes of the usual tree, and between these many times.
const NODES_A_SAMPLE: f32 = 4.0;
const SAMPLES: [f32; 2] = [16.0, 4096.0];
/// A tree that was taken for a small one goes back to the table at this many times that size.
const SURPRISE: f32 = 16.0;

#[derive(Clone, Copy)]
struct Child<N, const W: usize> {
    node: N,
    address: Address<W>,
    played: MoveId,
    again: bool,
}

/// A child that is still to be tried. Its promise is in the high half and its place in the low, so greater comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(i64);

impl Turn {
    #[inline(always)]
    fn place(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    fn raised(self, promise: i32) -> Self {
        Self(self.0 + (i64::from(promise) << 32))
    }
}

/// The working memory of one ply, kept to be used again.
pub(super) struct Brood<N, const W: usize> {
    children: Vec<Child<N, W>>,
    order: Vec<Turn>,
}

impl<N, const W: usize> Default for Brood<N, W> {
    fn default() -> Self {
        Self { children: Vec::new(), order: Vec::new() }
    }
}

/// The state of one expansion, as long as no move has reached the target.
struct Expansion {
    target: i32,
    /// That of the children.
    level: usize,
    is_tabled: bool,
    /// Whether children are filed under their least images.
    is_turned: bool,
    is_shared: bool,
    /// The most that a move so far is worth, and all the cells that their refutations need.
    best: Bound,
    /// A move outside any one of those zones loses in the same way.
    must_play: Zone,
}

/// Breaks off with the result of the whole expansion.
type Flow = ControlFlow<Result<Bound, Unwind>>;

#[inline(always)]
fn unless_unwinding<T>(result: Result<T, Unwind>) -> ControlFlow<Result<Bound, Unwind>, T> {
    result.map_or_else(|unwind| Break(Err(unwind)), Continue)
}

impl<A: Arena<W>, const W: usize> Worker<'_, A, W> {
    /// The node's moves are those from `first` on the stack.
    #[inline(never)]
    pub(super) fn expand(
        &mut self,
        node: &A::Node,
        first: usize,
        target: i32,
        ply: usize,
        brood: &mut Brood<A::Node, W>,
    ) -> Result<Bound, Unwind> {
        let tuning = &self.team.tuning;
        let level = Habits::level(self.stakes, self.stakes.target_after(target, false), ply + 1);
        let usual = self.habits.usual_work(level);
        let is_tabled = usual >= tuning.small_tree * self.style.small_tree || self.has_zones;
        let cells = |moves: &[MoveId]| moves.iter().fold(0, |zone, &played| zone | self.arena.zone_of_move(played));
        let mut expansion = Expansion {
            target,
            level,
            is_tabled,
            // A zone names cells, which a symmetry would move.
            is_turned: usual >= tuning.tree_an_image * self.arena.symmetry_order() as f32 && !self.has_zones,
            is_shared: usual >= tuning.shared_tree && self.pass.has_company && is_tabled,
            best: Bound { value: -INFINITE, zone: if self.has_zones { 0 } else { EVERYWHERE } },
            must_play: if self.has_zones { cells(&self.moves[first..]) } else { 0 },
        };
        if let Break(found) = self.make_children(node, first, brood, &mut expansion) {
            return found;
        }
        if is_tabled
            && brood.order.len() > 1
            && let Break(found) = self.consult_table(brood, &mut expansion)
        {
            return found;
        }
        if self.has_zones && brood.order.len() > 1 {
            self.sample_cells(node, first, brood, (usual / NODES_A_SAMPLE).clamp(SAMPLES[0], SAMPLES[1]) as u32);
        }
        self.try_in_order(ply, brood, &mut expansion).break_value().unwrap_or(Ok(expansion.best))
    }

    /// Takes in the bound on one child.
    #[inline(always)]
    fn weigh(&self, child: &Child<A::Node, W>, bound: Bound, expansion: &mut Expansion) -> Flow {
        let value = self.stakes.before(bound.value, child.again);
        if value >= expansion.target {
            let zone = if self.has_zones { bound.zone | self.arena.zone_of_move(child.played) } else { EVERYWHERE };
            return Break(Ok(Bound { value, zone }));
        }
        expansion.best.value = expansion.best.value.max(value);
        if self.has_zones {
            // A refutation that rules out no further move need not be part of the proof.
            let unrefuted = bound.zone & !self.arena.zone_of_move(child.played);
            expansion.best.zone |= if expansion.must_play & !unrefuted == 0 { 0 } else { bound.zone };
            expansion.must_play &= unrefuted;
        }
        Continue(())
    }

    #[inline(always)]
    fn make_children(
        &mut self,
        node: &A::Node,
        first: usize,
        Brood { children, order }: &mut Brood<A::Node, W>,
        expansion: &mut Expansion,
    ) -> Flow {
        let count = self.moves.len() - first;
        if children.len() < count {
            children.resize(count, Child { node: A::BLANK, address: Address::new([0; W], 0), played: 0, again: false });
        }
        order.clear();
        let mut key = Key::BLANK;
        for next in first..first + count {
            let child = &mut children[order.len()];
            child.played = self.moves[next];
            child.again = self.arena.play(node, child.played, &mut child.node, &mut self.scratch);
            let target = self.stakes.target_after(expansion.target, child.again);
            if let Some(bound) = unless_unwinding(self.look(&mut child.node, target))? {
                self.weigh(child, bound, expansion)?;
                continue;
            }
            let appraisal = self.arena.appraise(&child.node, child.again, &mut key, &mut self.scratch);
            if let Some(value) = self.stakes.of_appraisal(appraisal).settle(target) {
                self.weigh(child, Bound { value, zone: EVERYWHERE }, expansion)?;
                continue;
            }
            if expansion.is_tabled {
                if expansion.is_turned {
                    self.arena.least_key(&child.node, &mut key, &mut self.scratch);
                }
                child.address = self.address(&key);
                self.table.prefetch(&child.address);
            }
            let history = self.habits.history(child.played, self.style.history);
            order.push(Turn(order.len() as i64).raised(appraisal.promise + history));
        }
        Continue(())
    }

    #[inline(always)]
    fn consult_table(&self, Brood { children, order }: &mut Brood<A::Node, W>, expansion: &mut Expansion) -> Flow {
        let mut kept = 0;
        for next in 0..order.len() {
            let child = &children[next];
            order[kept] = order[next];
            if let Some(Facts { low, high, zone, .. }) = self.table.probe(&child.address) {
                if let Some(value) =
                    (Bounds { low, high }).settle(self.stakes.target_after(expansion.target, child.again))
                {
                    self.weigh(child, Bound { value, zone }, expansion)?;
                    continue;
                }
                if if child.again { low > -WON } else { high < WON } {
                    order[kept] = order[kept].raised(PROVEN_BEFORE);
                }
            }
            kept += 1;
        }
        order.truncate(kept);
        Continue(())
    }

    fn sample_cells(&mut self, node: &A::Node, first: usize, brood: &mut Brood<A::Node, W>, samples: u32) {
        let moves = &self.moves[first..];
        let mut promises = [0; Zone::BITS as usize];
        self.arena.influence(node, moves, samples, &mut self.scratch, &mut promises[..moves.len()]);
        for turn in &mut brood.order {
            let place = moves.iter().position(|&played| played == brood.children[turn.place()].played);
            *turn = turn.raised(place.map_or(0, |place| promises[place]));
        }
    }

    /// A child that another thread is in is put off until the others have been tried, unless it is the first.
    #[inline(always)]
    fn try_in_order(
        &mut self,
        ply: usize,
        Brood { children, order }: &mut Brood<A::Node, W>,
        expansion: &mut Expansion,
    ) -> Flow {
        let fresh = order.len();
        let mut tried = 0;
        while tried < order.len() {
            if let Some(best) = (tried..fresh).max_by_key(|&next| order[next]) {
                order.swap(tried, best);
            }
            let turn = order[tried];
            let child = &children[turn.place()];
            tried += 1;
            if self.has_zones && expansion.must_play & self.arena.zone_of_move(child.played) == 0 {
                continue;
            }
            if expansion.is_shared && (2..=fresh).contains(&tried) && self.team.is_busy(&child.address) {
                order.push(turn);
                continue;
            }
            let target = self.stakes.target_after(expansion.target, child.again);
            let start = self.nodes;
            let bound = unless_unwinding(if expansion.is_shared {
                self.shared(child, target, ply + 1)
            } else if expansion.is_tabled {
                self.large(&child.node, &child.address, target, ply + 1)
            } else {
                self.small_until = self.nodes + (self.team.tuning.small_tree * SURPRISE) as u64;
                self.small(&child.node, target, ply + 1).map(|value| Bound { value, zone: EVERYWHERE })
            })?;
            self.habits.note_work(expansion.level, self.nodes - start);
            let flow = self.weigh(child, bound, expansion);
            if flow.is_break() && tried > 1 {
                for played in order[..tried.min(fresh)].iter().map(|turn| children[turn.place()].played) {
                    self.habits.note_move(played, played == child.played);
                }
            }
            flow?;
        }
        Continue(())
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
