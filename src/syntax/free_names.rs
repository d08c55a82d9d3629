//! The names that an expression takes from outside itself.

use super::tree::{Clause, Expr, ExprKind, Setting};

enum Task<'a> {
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
        let mut pending = vec![Task::Visit(self)];
        while let Some(step) = pending.pop() {
            match step {
                Task::Bind(name) => bound.push(name),
                Task::Unbind(height) => bound.truncate(height),
                Task::Visit(expr) => {
                    match &expr.kind {
                        ExprKind::Name(name) if bound.iter().rev().any(|local| *local == name.text) => {}
                        ExprKind::Call(..) if !with_calls => {}
                        ExprKind::Name(name) | ExprKind::Call(name, _) => free.push(name.text.as_str()),
                        _ => {}
                    }
                    pending.push(Task::Unbind(bound.len()));
                    pending.extend(expr.steps().into_iter().rev());
                }
            }
        }
        free
    }

    /// The parts of an expression and the names that it binds, in the order of their scopes.
    fn steps(&self) -> Vec<Task<'_>> {
        let parts: Vec<&Self> = match &self.kind {
            ExprKind::Comprehension(item, clauses) => {
                let steps = clauses.iter().flat_map(|clause| match clause {
                    Clause::For(binder) => {
                        let names = binder.pattern.names().iter().map(|name| Task::Bind(&name.text));
                        std::iter::once(Task::Visit(&binder.list)).chain(names).collect()
                    }
                    Clause::If(condition) | Clause::While(condition) => vec![Task::Visit(condition)],
                    Clause::EachOption(_) => vec![Task::Bind("played")],
                    Clause::EachPosition(_) => Vec::new(),
                });
                return steps.chain([Task::Visit(item)]).collect();
            }
            ExprKind::Let(locals, body) => {
                let steps = locals.iter().flat_map(|(name, value)| [Task::Visit(value), Task::Bind(&name.text)]);
                return steps.chain([Task::Visit(body)]).collect();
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
        parts.into_iter().map(Task::Visit).collect()
    }
}
