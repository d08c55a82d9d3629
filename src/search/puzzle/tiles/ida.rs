//! Iterative-deepening A*, in short tasks that threads share and that can be left off and taken up again.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::automaton::{Automaton, Edge};
use super::mechanism::StepId;
use crate::lock::locked;

/// Greater than any bound.
const FAR: u32 = 1 << 30;

/// A position, with a lower bound on its distance.
pub(super) trait Board: Clone + Send + Sync {
    /// What `look_ahead` has worked out about a step.
    type Change: Copy + Default;
    type Undo;

    fn estimate(&self) -> u32;

    fn is_goal(&self) -> bool;

    /// Fills in a child for each edge. An estimate that has reached `limit` need be worked out no further.
    fn look_ahead(&self, edges: &[Edge], limit: u32, children: &mut [Child<Self::Change>]);

    fn play(&mut self, child: &Child<Self::Change>) -> Self::Undo;

    fn undo(&mut self, child: &Child<Self::Change>, undo: Self::Undo);
}

#[derive(Clone, Copy, Default)]
pub(super) struct Child<C> {
    pub edge: Edge,
    pub estimate: u32,
    pub change: C,
}

/// The search for a solution of `bound` steps, where there is none of fewer.
pub(super) struct Iteration {
    pub bound: u32,
    /// The least length of a solution that has been cut off.
    next_bound: u32,
    /// The lines below which the search has still to look.
    tasks: Vec<Vec<StepId>>,
}

pub(super) enum Progress {
    Solved(Vec<StepId>),
    Unsolvable,
    Unfinished,
}

/// What the tasks of an iteration share.
pub(super) struct Field<'a, B> {
    pub root: B,
    /// The automaton's state at the root.
    pub state: u32,
    pub automaton: &'a Automaton,
    /// How many nodes make a task.
    pub quota: u64,
    /// Is told of the nodes of each task, and says whether to leave off.
    pub report: &'a (dyn Fn(u64) -> bool + Sync),
}

#[derive(Default)]
struct Results {
    next_bound: AtomicU32,
    halted: AtomicBool,
    postponed: Mutex<Vec<Vec<StepId>>>,
    solution: Mutex<Option<Vec<StepId>>>,
}

impl Iteration {
    pub fn new(bound: u32) -> Self {
        Self { bound, next_bound: FAR, tasks: vec![Vec::new()] }
    }

    /// Works until it is told to leave off or the bound is refuted, and then raises the bound.
    /// The board and the automaton have to be the same each time.
    pub fn advance<B: Board>(&mut self, field: &Field<B>) -> Progress {
        let bound = self.bound;
        let results = Results { next_bound: self.next_bound.into(), ..Results::default() };
        // Most iterations are a single task, which is not worth waking the pool for.
        let first = self.tasks.pop().unwrap_or_default();
        self.tasks.extend(field.run(first, bound, &results));
        if !self.tasks.is_empty() && !results.halted.load(Relaxed) {
            rayon::scope(|scope| field.spawn(scope, std::mem::take(&mut self.tasks), bound, &results));
        }
        if let Some(solution) = locked(&results.solution).take() {
            return Progress::Solved(solution);
        }
        self.tasks.extend(locked(&results.postponed).drain(..).rev());
        self.next_bound = results.next_bound.load(Relaxed);
        if self.tasks.is_empty() {
            if self.next_bound >= FAR {
                return Progress::Unsolvable;
            }
            *self = Self::new(self.next_bound);
        }
        Progress::Unfinished
    }
}

impl<B: Board> Field<'_, B> {
    fn spawn<'s>(&'s self, scope: &rayon::Scope<'s>, tasks: Vec<Vec<StepId>>, bound: u32, results: &'s Results) {
        for line in tasks {
            scope.spawn(move |scope| {
                if results.halted.load(Relaxed) {
                    locked(&results.postponed).push(line);
                } else {
                    self.spawn(scope, self.run(line, bound, results), bound, results);
                }
            });
        }
    }

    /// Searches below a line for a quota of nodes, and gives the lines that are left, the deepest last.
    fn run(&self, line: Vec<StepId>, bound: u32, results: &Results) -> Vec<Vec<StepId>> {
        let mut board = self.root.clone();
        let mut state = self.state;
        for &step in &line {
            let edges = self.automaton.edges(state);
            let mut child = [Child::default()];
            let place = edges.partition_point(|edge| edge.step < step);
            board.look_ahead(&edges[place..=place], FAR, &mut child);
            board.play(&child[0]);
            state = child[0].edge.next;
        }
        let left = bound - line.len() as u32;
        let estimate = board.estimate();
        let mut diver = Diver {
            board,
            automaton: self.automaton,
            line,
            children: Vec::new(),
            nodes: 0,
            quota: self.quota,
            excess: FAR,
            unfinished: Vec::new(),
        };
        let solved = diver.dive(state, left, estimate, 0);
        results.next_bound.fetch_min(bound + diver.excess, Relaxed);
        if solved {
            *locked(&results.solution) = Some(diver.line);
        }
        if (self.report)(diver.nodes) || solved {
            results.halted.store(true, Relaxed);
        }
        diver.unfinished.reverse();
        diver.unfinished
    }
}

struct Diver<'a, B: Board> {
    board: B,
    automaton: &'a Automaton,
    line: Vec<StepId>,
    /// The children of each position of the line, back to back.
    children: Vec<Child<B::Change>>,
    nodes: u64,
    quota: u64,
    /// The least by which a line that was cut off passes the bound.
    excess: u32,
    unfinished: Vec<Vec<StepId>>,
}

impl<B: Board> Diver<'_, B> {
    /// Whether a goal lies within `left` steps. If so, the line leads there. `base` is the first free child.
    fn dive(&mut self, state: u32, left: u32, estimate: u32, base: usize) -> bool {
        if estimate == 0 && self.board.is_goal() {
            return true;
        }
        if self.nodes >= self.quota {
            self.unfinished.push(self.line.clone());
            return false;
        }
        let edges = self.automaton.edges(state);
        self.nodes += edges.len() as u64;
        if self.children.len() < base + edges.len() {
            self.children.resize(2 * (base + edges.len()), Child::default());
        }
        let end = base + edges.len();
        self.board.look_ahead(edges, left, &mut self.children[base..end]);
        for place in base..end {
            let child = self.children[place];
            if child.estimate >= left {
                self.excess = self.excess.min(child.estimate + 1 - left);
                continue;
            }
            let undo = self.board.play(&child);
            self.line.push(child.edge.step);
            if self.dive(child.edge.next, left - 1, child.estimate, end) {
                return true;
            }
            self.line.pop();
            self.board.undo(&child, undo);
        }
        false
    }
}
