//! Shortest solutions of puzzles whose moves permute counters: IDA* on pattern databases, which grow with the work that
//! has been spent without them.
//!
//! IDA* runs as short tasks, each handing back the lines that it has not reached, which both shares the work and lets
//! it stop and go on. A database is read through in order for each layer, since a list of the layer would make each
//! look-up a miss of the cache.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod automaton;
mod database;
mod ida;
mod mechanism;
mod mirrors;
mod partition;
mod placings;
mod recognise;
mod regions;
mod sliding;
mod turning;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use self::automaton::Automaton;
use self::database::Filling;
use self::ida::{Board, Field, Iteration, Progress};
use self::mechanism::{Map, Mechanism, Slots, Targets};
use self::mirrors::Mirror;
pub(super) use self::recognise::{Permuting, Prospect};
use self::sliding::Sliding;
use self::turning::Turning;
use super::{Finding, Stint};
use crate::budget::{Budget, resident_memory};
use crate::error::{ErrorKind, Result};
use crate::ground::Position;
use crate::lock::locked;

/// The search recurses once for each step, and a puzzle that needs more has few moves to choose from.
const LONGEST: u32 = 1000;
/// The most sequences that the automaton is made from.
const MOST_SEQUENCES: u64 = 1 << 18;
/// Trying a sequence takes about as long as this many nodes; and the automaton gets this part of a level's cost.
const NODES_A_SEQUENCE: u64 = 16;
const AUTOMATON_SHARE: u64 = 16;

/// All that the bounds depend on.
struct Model {
    mechanism: Arc<Mechanism>,
    targets: Targets,
    mirrors: Vec<Mirror>,
    /// For each slot, those that move as one piece with it. It is only itself if some tile has several targets.
    pieces: Vec<Slots>,
}

/// Databases that could be made.
struct Plan {
    patterns: Vec<Vec<usize>>,
    bytes: u64,
    /// About how many nodes could be searched in the time that it takes to fill them.
    cost: u64,
}

enum Bounds {
    Sliding(Sliding),
    Turning(Turning),
}

/// Databases of one size.
struct Level {
    bounds: Bounds,
    automaton: Automaton,
    /// How many tiles each pattern has.
    sizes: Vec<usize>,
}

/// The databases for one set of targets, which all questions share.
struct Ladder {
    model: Arc<Model>,
    nodes: AtomicU64,
    /// How many nodes make the next level worth its cost.
    due: AtomicU64,
    rungs: Mutex<Rungs>,
}

struct Rungs {
    level: Option<Arc<Level>>,
    /// The next level, with the most entries that a database of it was allowed.
    plan: Option<(Plan, u64)>,
    filling: Option<(Arc<Level>, Arc<Filling>)>,
}

impl Model {
    fn new(mechanism: &Arc<Mechanism>, targets: Targets, symmetry: bool) -> Self {
        let mirrors = if symmetry { mirrors::find(mechanism, &targets) } else { Vec::new() };
        let piece = |slot| if targets.are_single() { mechanism.piece(slot) } else { 1 << slot };
        let pieces = (0..mechanism.len()).map(piece).collect();
        Self { mechanism: Arc::clone(mechanism), targets, mirrors, pieces }
    }

    fn plan(&self, entries: u64) -> Plan {
        if self.mechanism.slides() { sliding::plan(self, entries) } else { turning::plan(self, entries) }
    }
}

impl Level {
    fn new(model: &Arc<Model>, plan: &Plan, budget: &Budget) -> Result<(Arc<Self>, Arc<Filling>)> {
        let (bounds, fillers) = if model.mechanism.slides() {
            Sliding::new(model, &plan.patterns, budget).map(|(bounds, fillers)| (Bounds::Sliding(bounds), fillers))?
        } else {
            Turning::new(model, &plan.patterns, budget).map(|(bounds, fillers)| (Bounds::Turning(bounds), fillers))?
        };
        let shortest = 4 * model.mechanism.steps.len() as u64;
        let sequences = (plan.cost / NODES_A_SEQUENCE / AUTOMATON_SHARE).max(shortest).min(MOST_SEQUENCES);
        let automaton = Automaton::new(&model.mechanism, sequences.min(budget.memory() >> 12) as usize);
        let sizes = plan.patterns.iter().map(Vec::len).collect();
        Ok((Arc::new(Self { bounds, automaton, sizes }), Arc::new(Filling::new(fillers))))
    }
}

impl Ladder {
    fn new(model: Model, entries: u64) -> Self {
        let rungs = Rungs { level: None, plan: Some((model.plan(entries), entries)), filling: None };
        Self { model: Arc::new(model), nodes: AtomicU64::new(0), due: AtomicU64::new(0), rungs: Mutex::new(rungs) }
    }

    fn description(&self) -> Option<String> {
        let level = locked(&self.rungs).level.clone()?;
        let sizes: Vec<String> = level.sizes.iter().map(ToString::to_string).collect();
        let sizes = sizes.join(", ");
        let bound = if matches!(level.bounds, Bounds::Sliding(_)) { "sum" } else { "greatest" };
        Some(format!(
            "The moves permute counters; IDA* is bounded by the {bound} of pattern databases of {sizes} counters."
        ))
    }

    fn is_due(&self) -> bool {
        self.nodes.load(Relaxed) >= self.due.load(Relaxed)
    }

    /// The level to search on, once any that is due has been filled. `None` if the stint ends first.
    fn level(&self, stint: &Stint) -> Result<Option<Arc<Level>>> {
        let mut rungs = locked(&self.rungs);
        if self.is_due() && rungs.filling.is_none() {
            self.begin_level(&mut rungs, stint.budget)?;
        }
        let Some((level, filling)) = rungs.filling.clone() else { return Ok(rungs.level.clone()) };
        drop(rungs);
        let is_full = filling.advance(stint);
        let mut rungs = locked(&self.rungs);
        let is_current = rungs.filling.as_ref().is_some_and(|(_, current)| Arc::ptr_eq(current, &filling));
        match is_full {
            Ok(false) => return Ok(None),
            Ok(true) if is_current => {
                rungs.level = Some(level);
                rungs.filling = None;
                self.plan_next(&mut rungs, stint);
            }
            Err(error) if error.kind() != ErrorKind::Limit || rungs.level.is_none() => return Err(error),
            Err(_) if is_current => self.stop_growing(&mut rungs),
            _ => {}
        }
        Ok(rungs.level.clone())
    }

    fn begin_level(&self, rungs: &mut Rungs, budget: &Budget) -> Result<()> {
        let Some((plan, _)) = &rungs.plan else { return Ok(()) };
        let is_first = rungs.level.is_none();
        if !is_first && plan.bytes > budget.memory().saturating_sub(resident_memory()) / 4 * 3 {
            self.stop_growing(rungs);
            return Ok(());
        }
        match Level::new(&self.model, plan, budget) {
            Ok(filling) => rungs.filling = Some(filling),
            Err(error) if error.kind() == ErrorKind::Limit && !is_first => self.stop_growing(rungs),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn stop_growing(&self, rungs: &mut Rungs) {
        rungs.plan = None;
        rungs.filling = None;
        self.due.store(u64::MAX, Relaxed);
    }

    /// Looks for databases that are several times larger. They are due when the search has cost half as much as they
    /// will, so that neither cost is ever far more than the other.
    fn plan_next(&self, rungs: &mut Rungs, stint: &Stint) {
        let Some((last, mut entries)) = rungs.plan.take() else { return };
        let mut next = None;
        while entries < stint.tuning.most_entries && next.as_ref().is_none_or(|plan: &Plan| plan.cost < 6 * last.cost) {
            entries = (4 * entries).min(stint.tuning.most_entries);
            next = Some(self.model.plan(entries)).filter(|plan| plan.patterns != last.patterns);
        }
        self.due.store(next.as_ref().map_or(u64::MAX, |plan| plan.cost / 2), Relaxed);
        rungs.plan = next.map(|plan| (plan, entries));
    }
}

/// The search from one position.
pub(super) struct Deepening {
    ladder: Arc<Ladder>,
    root: Position,
    places: Map,
    iteration: Iteration,
    /// The level that the iteration was begun on, which is freed when a larger one is ready.
    level: std::sync::Weak<Level>,
}

impl Deepening {
    /// Whether every tile has a home of its own, which is when the bounds are good.
    pub fn is_well_guided(&self) -> bool {
        self.ladder.model.targets.are_single()
    }

    pub fn run(&mut self, stint: &Stint) -> Result<Finding> {
        let model = Arc::clone(&self.ladder.model);
        while let Some(level) = self.ladder.level(stint)? {
            let progress = match &level.bounds {
                Bounds::Sliding(bounds) => self.advance(&level, bounds.board(&model.targets, &self.places), stint),
                Bounds::Turning(bounds) => self.advance(&level, bounds.board(&model.targets, &self.places), stint),
            };
            match progress {
                Progress::Solved(steps) => return Ok(Finding::Shortest(model.mechanism.line(&self.root, &steps))),
                Progress::Unsolvable => return Ok(Finding::Unsolvable),
                Progress::Unfinished if self.iteration.bound > LONGEST => return Ok(Finding::GivenUp),
                Progress::Unfinished => stint.budget.check()?,
            }
            if stint.is_over() {
                break;
            }
        }
        Ok(Finding::AtLeast(self.iteration.bound))
    }

    fn advance(&mut self, level: &Arc<Level>, root: impl Board, stint: &Stint) -> Progress {
        if self.level.as_ptr() != Arc::as_ptr(level) {
            self.level = Arc::downgrade(level);
            self.iteration = Iteration::new(self.iteration.bound.max(root.estimate()));
        }
        if self.iteration.bound > LONGEST {
            return Progress::Unfinished;
        }
        let ladder = &*self.ladder;
        let due = ladder.due.load(Relaxed);
        let report = |nodes: u64| {
            stint.count(nodes);
            let spent = ladder.nodes.fetch_add(nodes, Relaxed) + nodes;
            spent >= due || stint.is_over() || stint.budget.check().is_err()
        };
        let state = if ladder.model.mechanism.blank.is_some() { self.places[0].into() } else { 0 };
        self.iteration.advance(&Field {
            root,
            state,
            automaton: &level.automaton,
            quota: stint.tuning.quota,
            report: &report,
        })
    }
}
