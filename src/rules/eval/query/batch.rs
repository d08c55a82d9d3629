//! Folding over each position in batches, by grounding the filter and the item.

use crate::cgt::Dyadic;
use crate::error::{ErrorKind, Result};
use crate::ground::{Answer, GroundQuery, Probe, SlotId, Term};
use crate::rules::builtin::{Fold, Query};
use crate::rules::eval::fold::nothing_to_compare;
use crate::rules::eval::unknown::{Number, Val, too_open};
use crate::rules::eval::{Evaluator, Scene};
use crate::rules::expr::{Clause, Expr};
use crate::rules::name::Name;
use crate::rules::state::Domain;
use crate::rules::value::Value;

impl Evaluator<'_> {
    /// `None` leaves the fold to be done one position at a time.
    pub(in crate::rules::eval) fn tallied(
        &mut self,
        function: Fold,
        item: &Expr,
        clauses: &[Clause],
    ) -> Result<Option<Value>> {
        let ([Clause::EachPosition(_), filters @ ..], Some(oracle)) = (clauses, self.oracle) else { return Ok(None) };
        if !filters.iter().all(|clause| matches!(clause, Clause::If(_))) {
            return Ok(None);
        }
        let Some(ground) = oracle.ground()? else { return Ok(None) };
        let mut grounder = Self::new(self.rules, self.oracle);
        grounder.locals = self.known_locals()?;
        (grounder.terms, grounder.ground) = (ground.terms.clone(), Some(ground));
        let (query, shift) = match grounder.probes(function, item, filters) {
            Ok(ground) => ground,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(_) => return Ok(None),
        };
        let Some(shares) = oracle.tally(&query)? else { return Ok(None) };
        let share = |value: i64| shares.iter().find(|share| share.value == value);
        let number = |value: Dyadic| Value::Number(value.scaled(-i64::from(shift)));
        let (deciding, value) = match function {
            Fold::Any => (share(1), share(1).is_some().into()),
            Fold::All => (share(0), share(0).is_none().into()),
            Fold::Min | Fold::Max => {
                let best = if function == Fold::Min { shares.first() } else { shares.last() };
                (best, number(best.ok_or_else(|| nothing_to_compare(function))?.value.into()))
            }
            _ => {
                let products =
                    shares.iter().map(|share| Dyadic::from(i128::from(share.value) * i128::from(share.count)));
                (None, number(products.fold(Dyadic::ZERO, |sum, product| &sum + &product)))
            }
        };
        self.witness = deciding.map(|share| share.first.clone());
        Ok(Some(value))
    }

    /// The query, and the shift of the units in which its values are counted.
    fn probes(&mut self, function: Fold, item: &Expr, filters: &[Clause]) -> Result<(GroundQuery, u32)> {
        let mut sides = Vec::new();
        for mover in 0..self.rules.program().play.movers() {
            self.scene = Scene::unknown(mover);
            let mut found = (Term::FALSE, Number { term: Term::FALSE, shift: 0 });
            let mut sink = |evaluator: &mut Self, filter: Term| {
                let item = evaluator.eval(item)?;
                let whole = |term| Number { term, shift: 0 };
                let value = match function {
                    Fold::Any | Fold::All | Fold::Count => whole(evaluator.truth(&item, "")?),
                    Fold::Len => whole(Term::TRUE),
                    _ => evaluator.numeric(&item, "")?,
                };
                found = (filter, value);
                Ok(std::ops::ControlFlow::Continue(()))
            };
            let (_, fault) = self.isolated(|evaluator| evaluator.each(filters, &mut sink))?;
            sides.push((found.0, found.1, fault));
        }
        let shift = sides.iter().map(|(_, value, _)| value.shift).max().unwrap_or(0);
        let probe = |(filter, value, fault)| Probe { filter, value: self.scaled(value, shift), fault };
        let sides = sides.into_iter().map(probe).collect();
        Ok((GroundQuery { terms: self.take_terms()?, answers: self.answers.clone(), sides }, shift))
    }

    /// A query about an unknown position. It is one of the game's, so the rules meet no fault there.
    pub(in crate::rules::eval) fn ground_query(&mut self, query: Query) -> Result<Val> {
        match query {
            Query::Outcome => {
                let outcomes = [Name::WON, Name::LOST, Name::DRAWN].into_iter().map(Value::Symbol).collect();
                Ok(Val::Coded(self.answer(Answer::Outcome), Domain::new(&outcomes)))
            }
            Query::Solvable => Ok(Val::Condition(self.answer(Answer::Solvable))),
            Query::Distance | Query::Depth => {
                let code = self.answer(if query == Query::Depth { Answer::Depth } else { Answer::Distance });
                let none = self.terms.zero(code);
                let moves = self.terms.linear(-1, [(code, 1)]);
                self.select(none, Val::Known(Value::NONE), self.integer(moves))
            }
            Query::Options | Query::Ended => {
                let ground = self.ground.clone().ok_or_else(|| too_open("the rules are not ground"))?;
                let side = &ground.sides[usize::from(self.scene.draft.mover)];
                let over = self.terms.any(side.ends.iter().map(|end| end.when));
                let guards = side.moves.iter().map(|rule| rule.guard);
                if query == Query::Options {
                    let count = self.terms.linear(0, guards.map(|guard| (guard, 1)));
                    let count = self.terms.select(over, Term::FALSE, count);
                    return Ok(self.integer(count));
                }
                let some = self.terms.any(guards);
                let none = self.terms.not(some);
                Ok(Val::condition(self.terms.or(over, none)))
            }
            _ => Err(too_open("this query is answered one position at a time")),
        }
    }

    fn answer(&mut self, answer: Answer) -> Term {
        let place = self.answers.iter().position(|&earlier| earlier == answer).unwrap_or_else(|| {
            self.terms.add_slot(answer.domain_size());
            self.answers.push(answer);
            self.answers.len() - 1
        });
        self.terms.slot(SlotId((self.rules.domains.len() + place) as u32))
    }
}
