//! Names, calls and slots: what they refer to, and whether they are given what they take.

use std::ops::RangeInclusive;

use super::Lowerer;
use crate::error::Error;
use crate::ground::Play;
use crate::rules::builtin::{Action, Needs};
use crate::rules::expr::{Expr, ExprKind};
use crate::rules::front::scope::{Meaning, Role};
use crate::rules::front::usage::Act;
use crate::rules::{Builtin, Name, Value};
use crate::source::Span;
use crate::syntax::tree;

impl Lowerer<'_> {
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        let name = Name::new(name);
        self.locals.iter().rposition(|local| local.name == name)
    }

    /// A name, with the arguments in round brackets after it, if it has any.
    pub(super) fn reference(&mut self, name: &tree::Name, arguments: Option<&[tree::Expr]>) -> ExprKind {
        let text = name.text.as_str();
        let local = self.local(text);
        let meaning = self.scope.get(text);
        let builtin = Builtin::named(text);
        let given = self.expressions(arguments.unwrap_or_default());
        // A local is never a function, so `row(s)` still means the function beside a local `row`.
        let calls_past_local = !given.is_empty()
            && meaning.map_or(builtin.is_some_and(|builtin| *builtin.arity().end() > 0), |meaning| {
                meaning.role == Role::Definition && !meaning.takes.is_empty()
            });
        match (local, meaning, builtin) {
            (Some(place), ..) if arguments.is_none() => ExprKind::Local(place),
            (Some(_), ..) if !calls_past_local => {
                let error = Error::input(format!("`{text}` is a value, not a function")).at(&name.span);
                self.refuse(error.advise(format!("an item of a list is written `{text}[i]`")))
            }
            (_, Some(meaning), _) => self.declared(name, meaning, given),
            (_, None, Some(builtin)) => self.builtin(name, builtin, given),
            (_, None, None) => self.refuse(self.unknown(name, arguments.is_some())),
        }
    }

    fn declared(&mut self, name: &tree::Name, meaning: &Meaning, given: Vec<Expr>) -> ExprKind {
        let text = name.text.as_str();
        if meaning.role == Role::State && given.is_empty() {
            return self.slot(name, meaning, given, &name.span);
        }
        self.usage.uses.push((meaning.entry, name.span.clone()));
        let error = match meaning.role {
            Role::Procedure => Error::input(format!("`{text}` is a block of statements, so it has no value")).label(
                &name.span,
                format!("run it with `do {text}(...)`, or define a value with `let {text}(...) = ...`"),
            ),
            Role::State if !meaning.takes.is_empty() => Error::input(format!("`{text}` is a `state`, not a function"))
                .label(&name.span, format!("a slot has square brackets: `{text}[...]`")),
            _ if given.len() != meaning.takes.len() => miscounted(name, meaning, given.len()),
            Role::Symbol => return ExprKind::Literal(Value::Symbol(Name::new(text))),
            Role::Param => return ExprKind::Param(meaning.place),
            Role::Definition | Role::State => return ExprKind::Call(meaning.place, given),
        };
        self.refuse(hiding(error, text, meaning))
    }

    fn builtin(&mut self, name: &tree::Name, builtin: Builtin, given: Vec<Expr>) -> ExprKind {
        let text = name.text.as_str();
        let span = &name.span;
        if !builtin.arity().contains(&given.len()) {
            let error = Error::input(takes(text, &builtin.arity(), given.len())).at(span);
            let form = builtin.form;
            return self.refuse(match form.strip_prefix(text) {
                Some("(xs)" | "(booleans)") if given.len() > 1 => {
                    error.advise(format!("it takes one list, as in `{text}([a, b])` or `{text}(... for x in xs)`"))
                }
                Some("") => error,
                _ => error.advise(format!("the form is `{form}`")),
            });
        }
        match builtin.action {
            Action::Mover | Action::Opponent if self.scope.play != Play::Partizan => {
                return self.refuse(self.no_mover(name));
            }
            Action::Mover | Action::Opponent => self.usage.act(Act::ReadPosition, span),
            Action::Stuck => {
                self.usage.act(Act::ReadPosition, span);
                self.usage.act(Act::AskStuck, span);
            }
            Action::Query(_) => self.usage.act(Act::AskQuery, span),
            Action::Constant(_) | Action::Function(_) | Action::Fold(_) => {}
        }
        if builtin.needs == Needs::Board {
            let Some(board) = self.scope.board else {
                let error = Error::input(format!("`{text}` needs a board, and there is none")).at(span);
                return self.refuse(error.advise("declare one, as in `board grid(3, 3)`"));
            };
            self.usage.uses.push((board, span.clone()));
        }
        ExprKind::Builtin(builtin, given)
    }

    pub(super) fn no_mover(&self, name: &tree::Name) -> Error {
        let game = if self.scope.play == Play::Solo { "a puzzle" } else { "an impartial game" };
        let error = Error::input(format!("there is no `{}` in {game}", name.text)).at(&name.span);
        let error = error.advise("to tell two players apart, name them: `players X, O`");
        self.scope.seating.iter().fold(error, |error, (span, _)| error.label(span, "a position here has no mover"))
    }

    /// `list[i]` or `slot[i, j]`.
    pub(super) fn subscript(&mut self, list: &tree::Expr, indices: &[tree::Expr], span: &Span) -> ExprKind {
        let given = self.expressions(indices);
        if let tree::ExprKind::Name(name) = &list.kind
            && self.local(&name.text).is_none()
        {
            let meaning = self.scope.get(&name.text);
            let builtin = Builtin::named(&name.text).is_some_and(|builtin| *builtin.arity().start() > 0);
            match meaning {
                Some(meaning) if meaning.role == Role::State && !meaning.takes.is_empty() => {
                    return self.slot(name, meaning, given, span);
                }
                _ if meaning.map_or(builtin, |meaning| !meaning.takes.is_empty()) => {
                    let error = Error::input(format!("`{}` is a function, not a list or a slot", name.text));
                    return self.refuse(error.label(span, format!("a call has round brackets: `{}(...)`", name.text)));
                }
                _ => {}
            }
        }
        let list = self.expression(list);
        if given.len() > 1 {
            let error = Error::input(format!("a list takes one index, and this has {}", given.len())).at(span);
            return self.refuse(error.advise("for a list of lists, write `xs[i][j]`"));
        }
        ExprKind::Index(list.into(), given)
    }

    fn slot(&mut self, name: &tree::Name, state: &Meaning, indices: Vec<Expr>, span: &Span) -> ExprKind {
        self.usage.act(Act::ReadPosition, &name.span);
        self.usage.mentions.push(state.entry);
        match misindexed(name, state, indices.len(), span) {
            Some(error) => self.refuse(error),
            None => ExprKind::Slot(state.place, indices),
        }
    }
}

/// Refuses a slot with too many or too few indices.
pub(super) fn misindexed(name: &tree::Name, state: &Meaning, given: usize, span: &Span) -> Option<Error> {
    let text = &name.text;
    let wanted = state.takes.len();
    if given == wanted {
        return None;
    }
    let indices = |n| if n == 1 { "1 index".into() } else { format!("{n} indices") };
    let error = match wanted {
        0 => Error::input(format!("`{text}` is a single slot, so it takes no index")),
        _ => Error::input(format!("`{text}` takes {}, but is given {}", indices(wanted), none_or(given))),
    };
    let error = error.at(span).label(&state.span, "declared here");
    Some(match &state.takes[..] {
        [list] if given == 0 => error.advise(format!("for all of its slots, write `[{text}[i] for i in {list}]`")),
        [] | [_] => error,
        _ => error.advise(format!("the indices go in one pair of brackets: `{text}[i, j]`")),
    })
}

/// The error for a declared name with too many or too few arguments.
pub(super) fn miscounted(name: &tree::Name, meaning: &Meaning, given: usize) -> Error {
    let text = &name.text;
    let wanted = meaning.takes.len();
    let error = Error::input(takes(text, &(wanted..=wanted), given)).at(&name.span);
    match wanted {
        0 => error.label(&meaning.span, format!("declared here as {}", meaning.role.noun())),
        _ => error.label(&meaning.span, format!("declared as `{text}({})`", meaning.takes.join(", "))),
    }
}

fn hiding(error: Error, name: &str, meaning: &Meaning) -> Error {
    match Builtin::named(name) {
        Some(_) => error.advise(format!("{} hides the built-in `{name}`; rename it to use both", meaning.role.noun())),
        None => error,
    }
}

fn takes(name: &str, arity: &RangeInclusive<usize>, given: usize) -> String {
    let wanted = match (*arity.start(), *arity.end()) {
        (0, 0) => "no arguments".into(),
        (1, 1) => "1 argument".into(),
        (least, most) if least == most => format!("{least} arguments"),
        (least, usize::MAX) => format!("{least} or more arguments"),
        (least, most) => format!("{least} or {most} arguments"),
    };
    format!("`{name}` takes {wanted}, but is given {}", none_or(given))
}

fn none_or(count: usize) -> String {
    if count == 0 { "none".into() } else { count.to_string() }
}
