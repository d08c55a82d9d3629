//! Working out the board, the slots and the starts.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::expression::located;
use super::unknown::Val;
use super::{Evaluator, Scene};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Graph;
use crate::ground::{Code, Position};
use crate::rules::builtin::expected;
use crate::rules::compare::Equal;
use crate::rules::limits;
use crate::rules::name::Name;
use crate::rules::program::{Start, State};
use crate::rules::state::{Domain, Field};
use crate::rules::value::{List, Value};

#[derive(Default)]
pub(in crate::rules) struct Layout {
    pub fields: Vec<Field>,
    pub domains: Vec<Arc<Domain>>,
    pub initial: Vec<Code>,
}

impl Evaluator<'_> {
    pub(in crate::rules) fn board(&mut self) -> Result<Option<Arc<Graph>>> {
        let Some(expr) = &self.rules.program().board else { return Ok(None) };
        match self.value(expr)? {
            Value::Graph(graph) => Ok(Some(graph.0)),
            other => Err(expected("the board must be a graph", &other).at(&expr.span)),
        }
    }

    /// Also evaluates the params, so that a mistake in one is found whether or not it is used.
    pub(in crate::rules) fn layout(&mut self) -> Result<Layout> {
        let program = self.rules.program();
        for index in 0..program.params.len() {
            self.param(index)?;
        }
        let mut layout = Layout::default();
        for state in &program.states {
            self.add_field(state, &mut layout).map_err(|error| match error.kind() {
                ErrorKind::Limit => error.label(&state.span, format!("`{}` is too large", state.name)),
                _ => error,
            })?;
        }
        Ok(layout)
    }

    fn add_field(&mut self, state: &State, layout: &mut Layout) -> Result<()> {
        let first = layout.initial.len();
        let mut indices = IndexSet::default();
        let bindings = self.bindings(&state.indices, limits::SLOTS, &|| format!("slots in `{}`", state.name))?;
        // The latest domain, as it was written and as it is kept, and whether every slot has it.
        let mut latest: Option<(List, Arc<Domain>, bool)> = None;
        for (_, items) in bindings.iter() {
            let index: Box<[Value]> = items.iter().map(Val::sample).collect();
            if indices.contains(&Equal(&*index)) {
                continue;
            }
            indices.insert(index);
            if layout.initial.len() >= limits::SLOTS {
                return Err(Error::limit(format!("there would be more than the limit of {} slots", limits::SLOTS)));
            }
            self.locals.clear();
            self.bind_all(&state.indices, items)?;
            let (_, domain, _) = match latest.take() {
                Some(shared @ (.., true)) => latest.insert(shared),
                earlier => latest.insert(self.domain(state, earlier)?),
            };
            // What is implied is filled in once there is a position to read.
            let initial = if state.is_implied { domain.values[0].clone() } else { self.value(&state.initial)? };
            layout.initial.push(domain.code(&initial).ok_or_else(|| self.bad_initial(state, &initial, domain))?);
            layout.domains.push(domain.clone());
        }
        self.locals.clear();
        let slots = first..layout.initial.len();
        layout.fields.push(Field {
            name: state.name,
            slots,
            is_implied: state.is_implied,
            indices,
            style: OnceLock::new(),
        });
        Ok(())
    }

    fn domain(
        &mut self,
        state: &State,
        earlier: Option<(List, Arc<Domain>, bool)>,
    ) -> Result<(List, Arc<Domain>, bool)> {
        self.lowest_read = usize::MAX;
        let list = match self.value(&state.domain)? {
            Value::List(list) if list.is_empty() => {
                let message = format!("the domain of `{}` is empty, so it could hold nothing", state.name);
                return Err(Error::input(message).at(&state.domain.span));
            }
            Value::List(list) => list,
            other => return Err(expected("a domain must be a list", &other).at(&state.domain.span)),
        };
        let domain =
            earlier.filter(|earlier| earlier.0 == list).map_or_else(|| Domain::new(&list), |earlier| earlier.1);
        Ok((list, domain, self.lowest_read >= self.locals.len()))
    }

    fn bad_initial(&self, state: &State, value: &Value, domain: &Domain) -> Error {
        if let (&Value::Site(site), Ok(board)) = (value, self.rules.the_board())
            && let Err(off_board) = board.vertex(site)
        {
            return off_board.at(&state.initial.span);
        }
        let name = state.name;
        let value = value.brief();
        let domain = domain.written();
        Error::input(format!("`{name}` starts as {value}, which is outside its domain {domain}"))
            .at(&state.initial.span)
    }

    pub(in crate::rules) fn starts(&mut self, initial: Vec<Code>) -> Result<Vec<Position>> {
        let rules = self.rules;
        let initial = Position { slots: initial, mover: 0 };
        if let Some((notation, span)) = &rules.settings().start {
            return Ok(vec![rules.read_position(notation, span)?]);
        }
        let initial = rules.with_implied(initial, |_| false)?;
        let Some(first) = rules.program().starts.first() else { return Ok(vec![initial]) };
        self.scene = Scene::known(initial);
        let mut starts = IndexSet::<Position, FxBuildHasher>::default();
        let name = Name::new("start");
        for start in &rules.program().starts {
            match start {
                Start::Notation(expr) => match self.value(expr)? {
                    Value::Text(notation) => drop(starts.insert(rules.read_position(&notation, &expr.span)?)),
                    other => return Err(expected("a start must be a position in quotes", &other).at(&expr.span)),
                },
                Start::Statements { span, binders, body } => {
                    let mut add = |evaluator: &mut Self| {
                        if starts.len() >= limits::STARTS {
                            return Err(Error::limit(format!(
                                "there are more than the limit of {} starts",
                                limits::STARTS
                            )));
                        }
                        let draft = std::mem::take(&mut evaluator.scene.draft);
                        let start = evaluator.outcome_of(name, &draft)?;
                        starts.insert(rules.with_implied(start, |slot| draft.writes.contains_key(&slot))?);
                        evaluator.spend(rules.domains.len() / 8)
                    };
                    self.run(name, binders, body, &mut add).map_err(|error| located(error, span))?;
                }
            }
        }
        match first {
            Start::Statements { span, .. } if starts.is_empty() => {
                Err(Error::input("there is no starting position: no way to run `start` gets to its end").at(span))
            }
            _ => Ok(starts.into_iter().collect()),
        }
    }
}
