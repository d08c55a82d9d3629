//! The names that an expression takes from outside itself.

use super::tree::{Clause, Expr, ExprKind, Setting};

enum Step<'a> {
    Visit(&'a Expr),
    Bind(&'a str),
    /// Ends a scope, leaving this many names bound.
    Unbind(usize),
}

impl Expr {
    /// Every name that the expression uses and does not bind itself, with repeats.
    pub fn free_names(&self) -> Vec<&str> {
        self.free(true)
    }

    /// The same, without the functions that it calls.
    pub fn free_values(&self) -> Vec<&str> {
        self.free(false)
    }

    fn free(&self, with_calls: bool) -> Vec<&str> {
        let mut free = Vec::new();
        let mut bound = Vec::new();
        let mut pending = vec![Step::Visit(self)];
        while let Some(step) = pending.pop() {
            match step {
                Step::Bind(name) => bound.push(name),
                Step::Unbind(height) => bound.truncate(height),
                Step::Visit(expr) => {
                    match &expr.kind {
                        ExprKind::Name(name) if bound.iter().rev().any(|local| *local == name.text) => {}
                        ExprKind::Call(..) if !with_calls => {}
                        ExprKind::Name(name) | ExprKind::Call(name, _) => free.push(name.text.as_str()),
                        _ => {}
                    }
                    pending.push(Step::Unbind(bound.len()));
                    pending.extend(expr.steps().into_iter().rev());
                }
            }
        }
        free
    }

    /// The parts of an expression and the names that it binds, in the order of their scopes.
    fn steps(&self) -> Vec<Step<'_>> {
        let parts: Vec<&Self> = match &self.kind {
            ExprKind::Comprehension(item, clauses) => {
                let steps = clauses.iter().flat_map(|clause| match clause {
                    Clause::For(binder) => {
                        let names = binder.pattern.names().iter().map(|name| Step::Bind(&name.text));
                        std::iter::once(Step::Visit(&binder.list)).chain(names).collect()
                    }
                    Clause::If(condition) | Clause::While(condition) => vec![Step::Visit(condition)],
                    Clause::EachOption(_) => vec![Step::Bind("played")],
                    Clause::EachPosition(_) => Vec::new(),
                });
                return steps.chain([Step::Visit(item)]).collect();
            }
            ExprKind::Let(locals, body) => {
                let steps = locals.iter().flat_map(|(name, value)| [Step::Visit(value), Step::Bind(&name.text)]);
                return steps.chain([Step::Visit(body)]).collect();
            }
            ExprKind::With(body, settings) => {
                let values = settings.iter().filter_map(|setting| match setting {
                    Setting::Param(_, value) | Setting::Start(value) => Some(value),
                    Setting::Variant(_) | Setting::All(_) => None,
                });
                values.chain([&**body]).collect()
            }
            ExprKind::Call(_, items) | ExprKind::List(items) => items.iter().collect(),
            ExprKind::Index(list, indices) => indices.iter().chain([&**list]).collect(),
            ExprKind::Not(inner) | ExprKind::Negate(inner) => vec![inner],
            ExprKind::Operations(first, rest) => rest.iter().map(|(_, operand)| operand).chain([&**first]).collect(),
            ExprKind::If(branches, last) => {
                branches.iter().flat_map(|(c, value)| [c, value]).chain([&**last]).collect()
            }
            _ => Vec::new(),
        };
        parts.into_iter().map(Step::Visit).collect()
    }
}
