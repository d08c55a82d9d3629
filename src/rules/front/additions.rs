//! Checking new definitions one at a time, at a cost that does not grow with those before them.

use std::cell::Cell;
use std::sync::Arc;

use super::lower::Lowerer;
use super::scope::{Meaning, Role, Scope};
use super::usage::Purpose;
use crate::rules::{Builtin, Name, Program};
use crate::syntax::tree::DeclarationKind;

/// A program, and the names that have been defined on top of it since.
pub(crate) struct Additions {
    program: Arc<Program>,
    scope: Scope,
    /// A variant may leave behind definitions with mistakes, and only a whole program tells who needs them.
    is_sound: bool,
}

impl Additions {
    pub fn to(program: &Arc<Program>) -> Self {
        let is_sound = program.origin.usages.iter().all(|usage| usage.errors.is_empty());
        Self { program: Arc::clone(program), scope: Scope::clone(&program.origin.scope), is_sound }
    }

    /// Takes the text in if it is one `let` or `measure`, of a new name and with no mistake. No rule can be using such a
    /// name, so the game plays as before.
    pub fn admit(&mut self, text: &str) -> bool {
        let origin = &self.program.origin;
        let Ok(section) = origin.rulebook.rule(text) else { return false };
        let ([declaration], []) = (&section.declarations[..], &section.variants[..]) else { return false };
        let (name, parameters, body) = match &declaration.kind {
            DeclarationKind::Let { name, parameters, body } => (name, &parameters[..], body),
            DeclarationKind::Measure(name, body) => (name, &[][..], body),
            _ => return false,
        };
        if !self.is_sound || self.scope.get(&name.text).is_some() || Builtin::named(&name.text).is_some() {
            return false;
        }
        let searches = Cell::new(0);
        let mut lowerer = Lowerer::new(&self.scope, &origin.sections, &searches, Purpose::Definition);
        lowerer.parameters(parameters);
        lowerer.expression(body);
        if !lowerer.usage.errors.is_empty() {
            return false;
        }
        // What is lowered here is thrown away, so its places are never read.
        let takes = parameters.iter().map(|parameter| parameter.text.clone()).collect();
        let meaning = Meaning { role: Role::Definition, place: 0, entry: 0, takes, span: name.span.clone() };
        self.scope.names.insert(Name::new(&name.text), meaning);
        true
    }
}
