//! Each query by its definition.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::super::every_valid;
use super::super::plain::{Listing, Plain};
use super::graphs;
use crate::cgt::{Form, Grundy};
use crate::error::Result;
use crate::ground::{Compilable, GroundQuery, Play, Position, Referee};
use crate::rules::{self, Arguments, Name, Oracle, Program, Query, Rules, Settings, Share, Value};
use crate::solve::{SolutionCount, Verdict};
use crate::source::Source;

/// A quicker way to the `value` of the start, for one game.
pub type StartValue = fn(&Rules) -> Form;

pub struct Textbook {
    rules: Arc<Rules>,
    start_value: Option<StartValue>,
    plain: OnceCell<Arc<Plain>>,
    verdicts: OnceCell<Vec<Verdict>>,
    nimbers: RefCell<FxHashMap<Position, u32>>,
    forms: RefCell<FxHashMap<Vec<u32>, Form>>,
}

impl Textbook {
    pub fn new(rules: Arc<Rules>, start_value: Option<StartValue>) -> Self {
        Self {
            rules,
            start_value,
            plain: OnceCell::new(),
            verdicts: OnceCell::new(),
            nimbers: RefCell::default(),
            forms: RefCell::default(),
        }
    }

    pub fn evaluate(&self, text: &str) -> Value {
        let expr = self.rules.program().resolve(&Source::new("expression", text), &[]).unwrap();
        rules::evaluate(self, &expr, &[], &self.rules.starts()[0]).unwrap()
    }

    fn plain(&self) -> &Arc<Plain> {
        self.plain.get_or_init(|| {
            let takes_all = self.rules.settings().all.is_some();
            let roots = if takes_all { every_valid(&*self.rules) } else { self.rules.starts().to_vec() };
            let Listing::Sound(plain) = Plain::list(&*self.rules, &roots, usize::MAX) else { panic!("a rule fails") };
            Arc::new(plain)
        })
    }

    fn verdicts(&self) -> &[Verdict] {
        self.verdicts.get_or_init(|| self.plain().verdicts())
    }

    fn place(&self, at: &Position) -> usize {
        self.plain().positions.binary_search(at).unwrap()
    }

    fn options(&self, at: &Position) -> impl Iterator<Item = Position> + use<> {
        self.rules.turn(at).unwrap().options.into_iter().map(|option| option.position)
    }

    fn perft(&self, at: &Position, depth: i64) -> BigUint {
        if depth == 0 { 1u8.into() } else { self.options(at).map(|next| self.perft(&next, depth - 1)).sum() }
    }

    /// The least number that no option has.
    fn nimber(&self, at: &Position) -> u32 {
        if let Some(&known) = self.nimbers.borrow().get(at) {
            return known;
        }
        let taken: BTreeSet<u32> = self.options(at).map(|next| self.nimber(&next)).collect();
        let least = (0..u32::MAX).find(|heap| !taken.contains(heap)).unwrap();
        self.nimbers.borrow_mut().insert(at.clone(), least);
        least
    }

    /// Left's options beside Right's, whoever is to move.
    fn form(&self, slots: Vec<u32>) -> Form {
        if let Some(&known) = self.forms.borrow().get(&slots) {
            return known;
        }
        let [left, right] = [0, self.rules.play().movers() - 1].map(|mover| {
            self.options(&Position { slots: slots.clone(), mover })
                .map(|next| self.form(next.slots))
                .collect::<Vec<_>>()
        });
        let form = Form::with_options(&left, &right, self.rules.budget()).unwrap();
        self.forms.borrow_mut().insert(slots, form);
        form
    }

    /// The arrangements that can be reached with the blank back in its place.
    fn group_order(&self) -> usize {
        let blanks = |at: &Position| -> Vec<bool> {
            (0..at.slots.len()).map(|slot| self.rules.slot_value(at, slot).to_string() == "empty").collect()
        };
        let home = blanks(&self.rules.starts()[0]);
        self.plain().positions.iter().filter(|at| blanks(at) == home).count()
    }
}

impl Oracle for Textbook {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn ask(&self, query: Query, call: &Arguments, at: &Position) -> Result<Value> {
        let verdict = || self.verdicts()[self.place(at)];
        let graph = |keep: fn(Verdict) -> bool| graphs::of_positions(&self.rules, self.plain(), self.verdicts(), keep);
        Ok(match query {
            Query::Outcome => Value::Symbol(match verdict() {
                Verdict::Won(_) => Name::WON,
                Verdict::Lost(_) => Name::LOST,
                Verdict::Drawn => Name::DRAWN,
            }),
            Query::Solvable => matches!(verdict(), Verdict::Won(_)).into(),
            Query::Distance => verdict().distance().into(),
            Query::Margin => self.plain().margins().swap_remove(self.place(at)).into(),
            Query::Solutions => match self.plain().solutions(self.verdicts()).swap_remove(self.place(at)) {
                SolutionCount::Finite(count) => count.into(),
                SolutionCount::Infinite => Value::NONE,
            },
            Query::Depth if self.rules.settings().all.is_none() => self.plain().depths[self.place(at)].into(),
            Query::Perft => self.perft(at, call[0].to_i64().unwrap()).into(),
            Query::Grundy if self.rules.play() == Play::Impartial => Grundy::from(self.nimber(at)).into(),
            Query::Value => match self.start_value.filter(|_| *at == self.rules.starts()[0]) {
                Some(value) => value(&self.rules).into(),
                None => self.form(at.slots.clone()).into(),
            },
            Query::Positions => self.plain().positions.len().into(),
            Query::Moves => self.plain().options.iter().map(Vec::len).sum::<usize>().into(),
            Query::PositionGraph => graph(|_| true).into(),
            Query::DrawnPart => graph(|verdict| verdict == Verdict::Drawn).into(),
            Query::GroupOrder => self.group_order().into(),
            _ => panic!("the textbook solver cannot confirm `{}`", query.name()),
        })
    }

    fn visit(&self, visitor: &mut dyn FnMut(&Position) -> Result<ControlFlow<()>>) -> Result<()> {
        for position in &self.plain().positions {
            if visitor(position)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn compilable(&self) -> Result<Option<Compilable>> {
        Ok(None)
    }

    fn tally(&self, _: &GroundQuery) -> Result<Option<Vec<Share>>> {
        Ok(None)
    }

    #[expect(clippy::arc_with_non_send_sync, reason = "the trait asks for an `Arc`")]
    fn with(&self, program: Arc<Program>, settings: Settings) -> Result<Arc<dyn Oracle>> {
        Ok(Arc::new(Self::new(Arc::new(Rules::new(program, settings, self.rules.budget())?), self.start_value)))
    }
}
