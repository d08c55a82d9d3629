//! The threads of a search, and what they share.
//!
//! Every thread searches the same root through one table. Each marks the positions that it is in, and the others put
//! those off, so they spread over the moves that all have to be refuted and help one another with the last of them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::alpha_beta::{Bound, Unwind, Worker};
use super::arena::Arena;
use super::habits::Habits;
use super::stakes::Stakes;
use super::table::{Address, Shape, Table};
use super::{Options, SearchTuning};
use crate::backend::Stop;
use crate::budget::{self, Budget, Phase};
use crate::error::Result;
use crate::ground::Position;
use crate::lock::locked;
use crate::search::Leaves;

/// How many positions can be marked as busy. Two that share a mark only cost some repeated work.
const MARKS: usize = 1 << 12;

/// Up to this size a table is quick to make, and grows fourfold as soon as it is half full.
const CHEAP_TABLE: u64 = 256 << 20;

/// Why a search has no result.
#[derive(Debug)]
pub(super) enum Halt {
    /// It has used its nodes or its time, or another thread has finished it.
    Spent,
    /// Play went on so long that it is probably in a loop.
    Endless,
    /// Another thread has settled the position at this place in the shared path.
    Settled(usize, Bound),
    Failed(Stop),
}

/// When one search of the root stops.
#[derive(Clone, Default)]
pub(super) struct Pass {
    pub deadline: Option<Instant>,
    pub phase: Option<Arc<Phase>>,
    last_node: u64,
    pub next_poll: u64,
    /// The nodes that have been reported.
    counted: u64,
    pub has_company: bool,
    is_over: Arc<AtomicBool>,
}

pub(super) struct Team<A, const W: usize> {
    pub arena: A,
    pub tuning: SearchTuning,
    pub budget: Budget,
    pub leaves: Option<Arc<dyn Leaves>>,
    may_use_symmetry: bool,
    table: Mutex<Arc<Table<W>>>,
    /// The size of the current table, by which a thread sees that its own is old.
    table_bytes: AtomicU64,
    /// Held by the thread that makes a larger table.
    growing: Mutex<()>,
    stores: AtomicU64,
    nodes: AtomicU64,
    busy: Vec<AtomicU64>,
    /// Those of the last search that ran out of its allowance, which is likely to be taken up again.
    habits: Mutex<Option<(Position, Habits)>>,
}

impl<A: Arena<W>, const W: usize> Team<A, W> {
    pub fn new(arena: A, options: &Options) -> Result<Self> {
        let shape = Shape { key_words: arena.key_words(), has_zones: arena.has_zones() };
        let table = Table::new(shape, options.tuning.first_table)?;
        Ok(Self {
            arena,
            tuning: options.tuning,
            budget: options.budget.clone(),
            leaves: options.leaves.clone(),
            may_use_symmetry: options.symmetry,
            table_bytes: table.bytes().into(),
            table: Mutex::new(Arc::new(table)),
            growing: Mutex::default(),
            habits: Mutex::default(),
            stores: 0.into(),
            nodes: 0.into(),
            busy: (0..MARKS).map(|_| 0.into()).collect(),
        })
    }

    pub fn table(&self) -> Arc<Table<W>> {
        Arc::clone(&locked(&self.table))
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn habits_for(&self, root: &Position) -> Habits {
        let kept = locked(&self.habits).take_if(|(position, _)| position == root);
        kept.map_or_else(|| Habits::new(&self.arena.priors()), |(_, habits)| habits)
    }

    pub fn keep_habits(&self, root: &Position, habits: Habits) {
        *locked(&self.habits) = Some((root.clone(), habits));
    }

    fn mark(&self, address: &Address<W>) -> &AtomicU64 {
        &self.busy[(address.hash >> 32) as usize % MARKS]
    }

    pub fn is_busy(&self, address: &Address<W>) -> bool {
        self.mark(address).load(Relaxed) == address.hash
    }

    pub fn mark_busy(&self, address: &Address<W>) {
        self.mark(address).store(address.hash, Relaxed);
    }

    pub fn clear_busy(&self, address: &Address<W>) {
        self.mark(address).store(0, Relaxed);
    }

    /// Moves to a larger table once this one is crowded. The others go on with the old one meanwhile.
    fn note_stores(&self, stores: u64, table: &Table<W>) {
        let stores = self.stores.fetch_add(stores, Relaxed) + stores;
        let is_cheap = table.bytes() < CHEAP_TABLE;
        if stores < if is_cheap { table.capacity() / 2 } else { 2 * table.capacity() } {
            return;
        }
        let Ok(_growing) = self.growing.try_lock() else { return };
        if table.bytes() != self.table_bytes.load(Relaxed) {
            return;
        }
        // The table takes at most half of the memory that the rest of the process leaves, and the old one less.
        let room = (self.budget.memory() + table.bytes()).saturating_sub(budget::resident_memory()) / 2;
        let bytes = (table.bytes() * if is_cheap { 4 } else { 2 }).min(room).min(self.tuning.largest_table);
        let larger = (bytes > table.bytes() / 2 * 3).then(|| table.resized(bytes).ok()).flatten();
        if let Some(larger) = larger {
            let bytes = larger.bytes();
            *locked(&self.table) = Arc::new(larger);
            self.table_bytes.store(bytes, Relaxed);
        }
        self.stores.store(stores.min(table.capacity()) / 2, Relaxed);
    }
}

impl<A: Arena<W>, const W: usize> Worker<'_, A, W> {
    /// A bound that says whether the root reaches the target. It stops when this thread has made its `last_node`.
    pub fn bound(&mut self, root: A::Node, stakes: Stakes, target: i32, last_node: u64) -> Result<i32, Halt> {
        let team = self.team;
        if team.may_use_symmetry && team.nodes() >= team.tuning.nodes_before_symmetry {
            team.arena.prove_symmetry(&team.budget).map_err(|error| Halt::Failed(error.into()))?;
        }
        self.stakes = stakes;
        let helpers = rayon::current_num_threads() - 1;
        // Most searches are over before another thread could start.
        let alone = if helpers == 0 { last_node } else { last_node.min(self.nodes + team.tuning.nodes_alone) };
        self.pass.has_company = false;
        self.pass.is_over.store(false, Relaxed);
        match self.search_until(root, target, alone) {
            Err(Halt::Spent) if alone < last_node && !self.is_late() => {}
            found => return found,
        }
        self.pass.has_company = true;
        let first = Mutex::new(None);
        let finish = |found: Result<i32, Halt>, pass: &Pass| {
            let mut first = locked(&first);
            if matches!(*first, None | Some(Err(Halt::Spent))) {
                *first = Some(found);
            }
            pass.is_over.store(true, Relaxed);
        };
        rayon::in_place_scope(|scope| {
            for _ in 0..helpers {
                let habits = self.habits.clone();
                let pass = Pass { counted: 0, ..self.pass.clone() };
                let finish = &finish;
                scope.spawn(move |_| {
                    if !pass.is_over.load(Relaxed) {
                        let mut helper = Worker::new(team, habits);
                        helper.stakes = stakes;
                        helper.pass = pass;
                        finish(helper.search_until(root, target, u64::MAX), &helper.pass);
                    }
                });
            }
            finish(self.search_until(root, target, last_node), &self.pass);
        });
        locked(&first).take().unwrap_or(Err(Halt::Spent))
    }

    fn search_until(&mut self, root: A::Node, target: i32, last_node: u64) -> Result<i32, Halt> {
        self.pass.last_node = last_node;
        self.pass.next_poll = self.nodes;
        let found = self.search(root, target);
        self.report();
        found
    }

    pub fn is_late(&self) -> bool {
        self.pass.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.pass.counted, self.nodes);
        self.team.nodes.fetch_add(nodes, Relaxed);
        self.pass.phase.iter().for_each(|phase| phase.advance(nodes));
        self.team.note_stores(std::mem::take(&mut self.stores), &self.table);
        if self.table.bytes() != self.team.table_bytes.load(Relaxed) {
            self.table = self.team.table();
        }
    }

    /// Looks up from the work, every so many nodes.
    #[cold]
    pub fn poll(&mut self) -> Result<(), Unwind> {
        self.report();
        self.pass.next_poll = self.pass.last_node.min(self.nodes + self.team.tuning.nodes_a_poll);
        if let Err(error) = self.team.budget.check() {
            return self.stop(Halt::Failed(error.into()));
        }
        if self.nodes >= self.pass.last_node || self.pass.is_over.load(Relaxed) || self.is_late() {
            return self.stop(Halt::Spent);
        }
        let mut path = self.shared_path.iter().enumerate();
        match path.find_map(|(depth, (address, target))| Some(Halt::Settled(depth, self.recall(address, *target)?))) {
            Some(settled) => self.stop(settled),
            None => Ok(()),
        }
    }
}
