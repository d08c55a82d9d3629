//! Which lines of a rule file its circuit comes from. The rules are ground once more, noting where each term is made.

use indexmap::IndexMap;

use super::Evaluator;
use super::staging::Cutting;
use crate::backend::gates_by_term;
use crate::error::{ErrorKind, Result};
use crate::ground::Compilable;
use crate::rules::Rules;
use crate::source::Span;

/// No more lines than this are named, and none with less than this share.
const MOST_LINES: usize = 3;
const LEAST_SHARE: f64 = 0.1;

#[derive(Default)]
pub(super) struct Trace {
    /// What is being evaluated, innermost last.
    open: Vec<Span>,
    /// Runs of terms, each with the number of terms at its end.
    runs: Vec<(usize, Span)>,
}

impl Trace {
    fn close_run(&mut self, terms: usize) {
        let is_new = self.runs.last().is_none_or(|&(end, _)| end < terms);
        self.runs.extend(self.open.last().filter(|_| is_new).map(|span| (terms, span.clone())));
    }

    /// The costliest lines: for each its costliest part, and its share of the whole. A cost is that of one term.
    fn lines(&self, costs: impl Iterator<Item = (usize, usize)>) -> Vec<(Span, f64)> {
        let mut parts = IndexMap::<_, (&Span, usize)>::new();
        for (term, cost) in costs {
            if let Some((_, span)) = self.runs.get(self.runs.partition_point(|&(end, _)| end <= term)) {
                parts.entry((std::ptr::from_ref(&*span.source), span.range())).or_insert((span, 0)).1 += cost;
            }
        }
        parts.sort_by(|_, a, _, b| b.1.cmp(&a.1));
        let total: usize = parts.values().map(|&(_, cost)| cost).sum();
        let mut lines = IndexMap::<_, (Span, f64)>::new();
        for (&(source, _), &(span, cost)) in &parts {
            lines.entry((source, span.line())).or_insert_with(|| (span.clone(), 0.0)).1 += cost as f64 / total as f64;
        }
        lines.sort_by(|_, a, _, b| b.1.total_cmp(&a.1));
        lines.into_values().filter(|&(_, share)| share >= LEAST_SHARE).take(MOST_LINES).collect()
    }
}

impl Rules {
    /// The lines that make most of the gates, with their shares. Of rules that do not ground, most of the terms.
    pub fn costliest_lines(&self, compiled: Option<&Compilable>) -> Result<Vec<(Span, f64)>> {
        let tracer = || {
            let mut evaluator = Evaluator::grounding(self, None);
            evaluator.trace = Some(Box::default());
            evaluator
        };
        let (rules, mut evaluator) = if let Some(Compilable::Staged(_)) = compiled
            && let Some((staged, evaluator)) = self.staged_by(Cutting::WhereItPays, tracer)?
        {
            (Some(Compilable::Staged(staged.into())), evaluator)
        } else {
            let mut evaluator = tracer();
            match evaluator.ground() {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                ground => (ground.ok().map(|ground| Compilable::Flat(ground.into())), evaluator),
            }
        };
        let trace = evaluator.trace.take().unwrap_or_default();
        Ok(match rules {
            Some(rules) => trace.lines(gates_by_term(&rules).into_iter().map(|(term, gates)| (term.index(), gates))),
            None => trace.lines((0..evaluator.terms.len()).map(|term| (term, 1))),
        })
    }
}

impl Evaluator<'_> {
    /// Does some work on a part of the rule file.
    #[inline]
    pub(super) fn traced<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(trace) = &mut self.trace else { return work(self) };
        trace.close_run(self.terms.len());
        trace.open.push(span.clone());
        let result = work(self);
        if let Some(trace) = &mut self.trace {
            trace.close_run(self.terms.len());
            trace.open.pop();
        }
        result
    }
}
