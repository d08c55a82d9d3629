//! Where the gates of a circuit come from.

use super::circuit::Lowering;
use super::layout::Layout;
use crate::ground::{Compilable, GroundMove, Side, Term};

/// Terms, each with the gates that it adds to a tape. A term is listed once for each tape that needs it.
pub(crate) fn gates_by_term(rules: &Compilable) -> Vec<(Term, usize)> {
    let heads = rules.heads();
    let layout = Layout::new(heads.play, heads.terms.domain_sizes().to_vec());
    let roots = |side: &Side| {
        let ends = side.ends.iter().flat_map(|end| [end.when, end.score]);
        let moves = side.moves.iter().flat_map(GroundMove::roots);
        ends.chain(moves).chain([side.goal, side.fault, side.invariant, side.invariant_fault]).collect()
    };
    let mut tapes: Vec<Vec<Term>> = heads.sides.iter().map(roots).collect();
    if let Compilable::Staged(staged) = rules {
        tapes.iter_mut().zip(&staged.openings).for_each(|(tape, opening)| tape.extend(roots(&opening.if_stuck)));
        tapes.extend(staged.stages.iter().map(|stage| stage.roots().collect()));
    }
    let mut costs = Vec::new();
    for roots in tapes {
        let mut lowering = Lowering::over(&heads.terms, &layout);
        for term in heads.terms.cone(roots) {
            let before = lowering.circuit.len();
            if lowering.number(term).is_err() {
                break;
            }
            costs.push((term, lowering.circuit.len() - before));
        }
    }
    costs
}
