//! Proving that no position meets some conditions, by handing their gates to a SAT solver.

use std::cell::Cell;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::{Circuit, Gate, Lowering, Spread, Wire};
use crate::backend::Layout;
use crate::ground::{Term, Terms};

/// How many decisions the solver may make on one question.
const DECISIONS: usize = 40_000;
/// Beyond so many searches in one formula, they are not compared in pairs.
const COMPARED_SPREADS: usize = 16;

/// Whether it is proved that the conditions never all hold. `effort` grows by the gates and the decisions that it took.
pub(crate) fn refute(terms: &Terms, layout: &Layout, conditions: &[Term], effort: &mut usize) -> bool {
    let mut lowering = Lowering::over(terms, layout);
    let Ok(mut facts) = conditions.iter().map(|&term| lowering.condition(term)).collect::<Result<Vec<Wire>, _>>()
    else {
        return false;
    };
    let mut circuit = lowering.circuit;
    for slot in terms.slots_read(conditions.iter().copied()) {
        let code: Vec<Wire> = layout.field(slot).map(Wire::input).collect();
        let last = layout.sizes[slot.index()] - 1;
        let last: Vec<Wire> = (0..code.len()).map(|bit| (last >> bit & 1 == 1).into()).collect();
        facts.push(!circuit.less(&last, &code));
    }
    facts.extend(circuit.laws_of_spreads());
    let mut solver = Solver::new(SolverOpts::default(), Decisions(Cell::new(0)));
    let variables: Vec<_> = circuit.gates.iter().map(|_| solver.new_var_default()).collect();
    let mut clause = |wires: &[Wire]| {
        solver.add_clause_reuse(
            &mut wires.iter().map(|wire| Lit::new(variables[wire.gate()], !wire.negated())).collect(),
        );
    };
    for (index, &gate) in circuit.gates.iter().enumerate() {
        let out = Wire::from_gate(index);
        let clauses: &[&[Wire]] = match gate {
            Gate::False => &[&[!out]],
            Gate::Input(_) | Gate::Reached(..) => &[],
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Mux(s, a, b) => {
                &[&[!s, !a, out], &[!s, a, !out], &[s, !b, out], &[s, b, !out], &[!a, !b, out], &[a, b, !out]]
            }
        };
        clauses.iter().copied().for_each(&mut clause);
    }
    facts.chunks(1).for_each(clause);
    let verdict = solver.solve_limited(&[]);
    *effort += circuit.gates.len() + solver.cb().0.get();
    verdict == lbool::FALSE
}

struct Decisions(Cell<usize>);

impl Callbacks for Decisions {
    fn stop(&self) -> bool {
        self.0.replace(self.0.get() + 1) > DECISIONS
    }
}

impl Circuit {
    /// What is true of any search. The solver is told no more of what is reached, which can only cost it a proof.
    fn laws_of_spreads(&mut self) -> Vec<Wire> {
        let mut laws = Vec::new();
        let mut spreads = Vec::new();
        for (id, Spread { seeds, mut arcs }) in self.spreads.clone().into_iter().enumerate() {
            let reached: Vec<Wire> =
                (0..seeds.len() as u32).map(|vertex| self.add(Gate::Reached(id, vertex))).collect();
            // A vertex is reached exactly if it is a seed, or an open arc leads there from one that is reached.
            let mut causes = seeds.clone();
            for &(from, to, open) in &arcs {
                let along = self.and(reached[from as usize], open);
                causes[to as usize] = self.or(causes[to as usize], along);
            }
            laws.extend(causes.into_iter().zip(&reached).map(|(cause, &reached)| !self.xor(cause, reached)));
            arcs.sort_unstable();
            if arcs.iter().all(|&(from, to, open)| arcs.binary_search(&(to, from, open)).is_ok()) {
                spreads.push((arcs, seeds, reached));
            }
        }
        spreads.truncate(COMPARED_SPREADS);
        for (place, (arcs, seeds, reached)) in spreads.iter().enumerate() {
            // Along the same edges, one search comes to a seed of another exactly if that one comes to a seed of it.
            for (_, other_seeds, other_reached) in spreads[..place].iter().filter(|other| other.0 == *arcs) {
                let [there, back] = [(reached, other_seeds), (other_reached, seeds)].map(|(reached, seeds)| {
                    let misses: Vec<Wire> = reached.iter().zip(seeds).map(|(&a, &b)| !self.and(a, b)).collect();
                    self.all(misses)
                });
                laws.push(!self.xor(there, back));
            }
        }
        laws
    }
}
