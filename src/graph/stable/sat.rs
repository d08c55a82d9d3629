//! The stable sets of a part, as the models of a formula.

use std::cell::{Cell, OnceCell};

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};
use rustc_hash::FxHashMap;

use super::StableSets;
use super::labels::Open;
use crate::error::{Error, Result};
use crate::graph::Vertex;

/// One variable for each free vertex, true if it is in the set.
pub(super) struct Formula<'a> {
    solver: Solver<Watch<'a>>,
    variables: FxHashMap<Vertex, Var>,
}

/// What stops the solver.
struct Watch<'a> {
    problem: &'a StableSets,
    /// If set, how many more decisions may be made. They stand in for the problem's own limits.
    decisions: Cell<Option<u64>>,
    cause: OnceCell<Error>,
}

impl Callbacks for Watch<'_> {
    fn stop(&self) -> bool {
        match self.decisions.get() {
            Some(left) => self.decisions.replace(Some(left.saturating_sub(1))) == Some(0),
            None => self.problem.check().map_err(|cause| self.cause.set(cause)).is_err(),
        }
    }
}

impl<'a> Formula<'a> {
    pub fn new(problem: &'a StableSets, part: &[Open]) -> Self {
        let watch = Watch { problem, decisions: Cell::new(None), cause: OnceCell::new() };
        let mut solver = Solver::new(SolverOpts::default(), watch);
        let free = part.iter().filter(|open| open.is_free());
        let variables: FxHashMap<_, _> = free.map(|open| (open.vertex(), solver.new_var_default())).collect();
        let inside = |v: &Vertex| variables.get(v).map(|&variable| Lit::new(variable, true));
        let mut clause = Vec::new();
        let mut pair = Vec::new();
        for v in part.iter().map(|open| open.vertex()) {
            clause.clear();
            clause.extend(problem.arcs.successors(v).iter().filter_map(inside));
            if let Some(itself) = inside(&v) {
                for &successor in &clause {
                    pair.clear();
                    pair.extend([!itself, !successor]);
                    solver.add_clause_reuse(&mut pair);
                }
                clause.push(itself);
            }
            solver.add_clause_reuse(&mut clause);
        }
        Self { solver, variables }
    }

    /// The free vertices that some solution puts in the set, in no order.
    pub fn solve(&mut self) -> Result<Option<Vec<Vertex>>> {
        let verdict = self.solver.solve_limited(&[]);
        if verdict == lbool::UNDEF {
            return Err(self.solver.cb_mut().cause.take().unwrap_or_else(Error::interrupted));
        }
        let inside = self.variables.iter().filter(|&(_, &variable)| self.solver.value_var(variable) == lbool::TRUE);
        Ok((verdict == lbool::TRUE).then(|| inside.map(|(&v, _)| v).collect()))
    }

    /// Whether a solution turns up at once. This still runs when the problem's limits have been reached.
    pub fn solves_at_once(mut self) -> bool {
        self.solver.cb_mut().decisions.set(Some(1000 + 4 * self.variables.len() as u64));
        self.solver.solve_limited(&[]) == lbool::TRUE
    }

    /// Rules out the solutions that hold all these free vertices.
    pub fn exclude(&mut self, vertices: &[Vertex]) {
        let mut clause = vertices.iter().map(|v| Lit::new(self.variables[v], false)).collect();
        self.solver.add_clause_reuse(&mut clause);
    }
}
