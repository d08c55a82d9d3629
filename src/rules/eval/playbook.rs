//! Ground moves that keep their names, for writing out the moves of very many positions.

use std::sync::Arc;

use super::{Evaluator, Scene};
use crate::error::{ErrorKind, Result};
use crate::ground::{Code, GroundMove, Play, Position, Term, Terms};
use crate::rules::play::written_move;
use crate::rules::{Rules, Value};

/// With more ground moves than this, trying each is no quicker than the evaluator.
const MOST_MOVES: usize = 4096;

/// Gives the moves of [`Rules::options`], in the same order, at positions where the rules are known not to fail.
pub(crate) struct Playbook {
    rules: Arc<Rules>,
    /// `None` where the evaluator has to answer: the rules do not ground, or an argument depends on the position.
    ground: Option<(Terms, Vec<Side>)>,
}

struct Side {
    ends: Vec<Term>,
    moves: Vec<(Arc<Call>, GroundMove)>,
}

/// A move as it is written, wherever it is made.
pub(crate) struct Call {
    pub text: String,
    pub arguments: Vec<Value>,
}

pub(crate) struct Step {
    pub call: Arc<Call>,
    pub position: Position,
    pub again: bool,
}

impl Playbook {
    pub fn new(rules: Arc<Rules>) -> Result<Self> {
        let ground = match Evaluator::grounding(&rules, None).named_sides() {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            ground => ground.ok().filter(|(_, sides)| sides.iter().all(|side| side.moves.len() <= MOST_MOVES)),
        };
        Ok(Self { rules, ground })
    }

    pub fn steps(&self, from: &Position) -> Result<Vec<Step>> {
        let Some((terms, sides)) = &self.ground else {
            let steps = self.rules.options(from)?.into_iter().map(|option| {
                let text = option.to_string();
                let arguments = option.arguments.into_iter().map(|(_, value)| value).collect();
                Step { call: Arc::new(Call { text, arguments }), position: option.position, again: option.again }
            });
            return Ok(steps.collect());
        };
        let side = &sides[usize::from(from.mover)];
        let mut here = terms.at(&from.slots);
        let mut steps = Vec::new();
        if side.ends.iter().any(|&end| here.holds(end)) {
            return Ok(steps);
        }
        for (call, ground) in &side.moves {
            if here.holds(ground.guard) {
                let mut position = from.clone();
                let again = here.holds(ground.again);
                for &(slot, code) in &ground.effects {
                    position.slots[slot.index()] = here.value(code) as Code;
                }
                position.mover ^= u8::from(self.rules.program().play == Play::Partizan && !again);
                steps.push(Step { call: Arc::clone(call), position, again });
            }
        }
        Ok(steps)
    }
}

impl Evaluator<'_> {
    fn named_sides(&mut self) -> Result<(Terms, Vec<Side>)> {
        let mut sides = Vec::new();
        for mover in 0..self.rules.program().play.movers() {
            self.scene = Scene::unknown(mover);
            sides.push(self.isolated(Self::named_side)?.0);
        }
        Ok((self.take_terms()?, sides))
    }

    fn named_side(&mut self) -> Result<Side> {
        let ends = self.endings()?.into_iter().map(|(when, _)| when).collect();
        let (candidates, guards) = self.preferred()?;
        let mut moves = Vec::new();
        for (candidate, guard) in candidates.iter().zip(guards).filter(|&(_, guard)| guard != Term::FALSE) {
            let known = candidate.draft.arguments.iter().map(|(_, argument)| argument.clone().into_known());
            let arguments: Vec<Value> = known.collect::<Result<_>>()?;
            let text = written_move(self.rules.program().moves[candidate.rule].name, arguments.iter());
            moves.push((Arc::new(Call { text, arguments }), self.ground_move(candidate, guard)?));
        }
        Ok(Side { ends, moves })
    }
}
