//! Calling definitions and built-ins.

use smallvec::SmallVec;

use super::memo::{Callee, MemoKey, Parts, Reading, Reads};
use super::unknown::Val;
use super::{Evaluator, Scene, View, no_position};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Term;
use crate::rules::builtin::{Action, Arguments, Builtin, Memory};
use crate::rules::expr::Expr;
use crate::rules::value::Value;
use crate::source::Span;

/// A call that takes no more steps than this is quicker to repeat than to remember.
const WORTH_REMEMBERING: u64 = 6;

impl Evaluator<'_> {
    pub(in crate::rules) fn param(&mut self, index: usize) -> Result<Value> {
        let rules = self.rules;
        if let Some(value) = rules.params[index].get() {
            return Ok(value.clone());
        }
        let scene = std::mem::take(&mut self.scene);
        let value = self.framed([], |evaluator| evaluator.value(&rules.program().params[index].body));
        self.scene = scene;
        let value = value?;
        Ok(rules.params[index].get_or_init(|| value).clone())
    }

    pub(super) fn call(&mut self, index: usize, arguments: &[Expr]) -> Result<Val> {
        let rules = self.rules;
        if let Some(value) = rules.constants[index].get() {
            return Ok(Val::Known(value.clone()));
        }
        let arguments = self.eval_each(arguments)?;
        let call = MemoKey::open(Callee::Definition(index), &arguments, &rules.domains);
        if let Some(value) = call.as_ref().and_then(|call| self.recall(call)) {
            return Ok(value);
        }
        let plain = arguments.is_empty();
        let steps = self.steps;
        let body = &rules.program().definitions[index].body;
        let outer = (std::mem::replace(&mut self.reads, Reads::Nothing), std::mem::take(&mut self.parts_read));
        let result = self.isolated(|evaluator| evaluator.framed(arguments, |evaluator| evaluator.eval(body)));
        let reads = self.reads;
        let read = self.parts_read;
        self.reads = reads.max(outer.0);
        self.parts_read.add(outer.1);
        let (value, fault) = result?;
        self.fault_if(fault);
        // What is computed past a fault means nothing, so it is remembered only together with that fault.
        let is_lasting = fault == Term::FALSE && call.as_ref().is_some_and(MemoKey::is_known);
        match (call, reads, value.known().filter(|_| is_lasting)) {
            (_, Reads::Nothing, Some(known)) if plain => drop(rules.constants[index].set(known.clone())),
            (Some(call), Reads::Solvers, Some(known)) => self.answered.insert(call, known.clone(), known.footprint()),
            _ if self.steps - steps <= WORTH_REMEMBERING && !plain => {}
            (Some(call), Reads::Nothing, Some(known)) => self.constants.insert(call, known.clone(), known.footprint()),
            (Some(call), ..) => {
                let Scene { draft, calls, draft_calls, .. } = &mut self.scene;
                let memo = if draft.changed.meets(read) { draft_calls } else { calls };
                memo.insert(call, Reading { value: value.clone(), fault, read }, value.footprint());
            }
            (None, ..) => {}
        }
        Ok(value)
    }

    fn recall(&mut self, call: &MemoKey) -> Option<Val> {
        let unchanged = self.scene.calls.get(call).filter(|reading| !self.scene.draft.changed.meets(reading.read));
        if let Some(Reading { value, fault, read }) = unchanged.or_else(|| self.scene.draft_calls.get(call)) {
            self.reads = Reads::Position;
            self.parts_read.add(read);
            self.fault_if(fault);
            return Some(value);
        }
        if let Some(value) = self.answered.get(call) {
            self.reads = self.reads.max(Reads::Solvers);
            return Some(Val::Known(value));
        }
        self.constants.get(call).map(Val::Known)
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], whole: &Expr) -> Result<Val> {
        match builtin.action {
            Action::Constant(value) => Ok(Val::Known(value(self.rules))),
            Action::Function(_) => self.function(builtin, arguments, &whole.span),
            Action::Fold(fold) => self.fold(fold, arguments, whole),
            Action::Mover | Action::Opponent => self.player(builtin).map(Val::Known),
            Action::Stuck => self.stuck().map(Val::condition),
            Action::Query(query) => self.query(query, arguments, &whole.span),
        }
    }

    fn player(&mut self, builtin: Builtin) -> Result<Value> {
        self.reads = Reads::Position;
        self.parts_read.add(Parts::MOVER);
        let name = builtin.name();
        if matches!(self.scene.view, View::Nothing) {
            return Err(no_position(&format!("`{name}`")));
        }
        let place = self.scene.draft.mover ^ u8::from(matches!(builtin.action, Action::Opponent));
        let player = self.rules.program().players.get(usize::from(place));
        player.copied().map(Value::Symbol).ok_or_else(|| Error::input(format!("`{name}` needs two named players")))
    }

    fn function(&mut self, builtin: Builtin, arguments: &[Expr], span: &Span) -> Result<Val> {
        let arguments = self.eval_each(arguments)?;
        if arguments.iter().any(|argument| argument.known().is_none()) {
            return self.open_function(builtin, &arguments, span);
        }
        let source = std::ptr::from_ref(&*span.source).addr();
        let call = (builtin.memory != Memory::None)
            .then(|| MemoKey::new(Callee::Builtin(builtin, source), &arguments))
            .flatten();
        let reads_file = builtin.reads_files();
        let memo = if reads_file { &self.answered } else { &self.constants };
        if let Some(value) = call.as_ref().and_then(|call| memo.get(call)) {
            return Ok(Val::Known(value));
        }
        let values: SmallVec<[Value; 3]> = arguments.into_iter().map(Val::into_known).collect::<Result<_>>()?;
        let value = self.apply(builtin, &values, span)?;
        if let Some(call) = call {
            let memo = if reads_file { &mut self.answered } else { &mut self.constants };
            memo.insert(call, value.clone(), value.footprint());
        }
        Ok(Val::Known(value))
    }

    /// Applies a built-in that depends on its arguments and the board alone.
    pub(super) fn apply(&mut self, builtin: Builtin, values: &[Value], span: &Span) -> Result<Value> {
        let Action::Function(function) = builtin.action else { unreachable!("`{}` is no function", builtin.name()) };
        let result = function(&Arguments { function: builtin.name(), rules: self.rules, values, span });
        let value = result.map_err(|error| match error.kind() {
            ErrorKind::Limit if error.span().is_none() => error.label(span, format!("this `{}`", builtin.name())),
            _ => error,
        })?;
        if !values.is_empty() {
            self.spend(values.iter().chain([&value]).map(Value::footprint).sum::<usize>() / 4)?;
        }
        Ok(value)
    }
}
