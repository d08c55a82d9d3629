//! Saying why a condition is true or false: which part decides, and with what values.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::unknown::Val;
use super::{Evaluator, deeper};
use crate::error::{Error, Result};
use crate::ground::{Position, Term};
use crate::rules::builtin::Fold;
use crate::rules::compare::equal;
use crate::rules::expr::{Clause, Comparison, Expr, ExprKind};
use crate::rules::oracle::Oracle;
use crate::rules::value::Value;
use crate::source::Span;

/// More findings than this explain less.
const MOST_FINDINGS: usize = 8;
const VALUE_WIDTH: usize = 300;

/// Why a claim is false.
pub(crate) struct Failure {
    /// Points at the parts of the claim, with their values.
    pub diagnostic: Error,
    /// The same in plain sentences.
    pub reasons: Vec<String>,
}

/// `None` if the claim holds.
pub(crate) fn failure(oracle: &dyn Oracle, claim: &Expr, at: &Position) -> Result<Option<Failure>> {
    let mut findings = Findings { list: Vec::new(), of_a_claim: true };
    if Evaluator::at(oracle.rules(), Some(oracle), at).verify(claim, &mut findings)? {
        return Ok(None);
    }
    let reasons = findings.list.iter().map(|finding| finding.sentence.clone()).collect();
    let error = Error::input("this claim is false");
    let error = if findings.point_into(&claim.span) { error } else { error.at(&claim.span) };
    let diagnostic = findings.attach(error);
    Ok(Some(Failure { diagnostic, reasons }))
}

struct Finding {
    /// Where to point, and what to say there. Without that, the sentence is given as advice.
    label: Option<(Span, String)>,
    sentence: String,
}

#[derive(Default)]
struct Findings {
    list: Vec<Finding>,
    /// A claim's comparison is always shown with both its sides.
    of_a_claim: bool,
}

impl Findings {
    fn value(&mut self, expr: &Expr, value: &Value) {
        let source = one_line(&expr.span);
        let value = value.cut_to(VALUE_WIDTH);
        if source != value {
            let label = Some((expr.span.clone(), format!("this is {value}")));
            self.list.push(Finding { label, sentence: format!("`{source}` is {value}") });
        }
    }

    fn remark(&mut self, sentence: String) {
        self.list.push(Finding { label: None, sentence });
    }

    /// Whether some label lies in the span, so that marking the whole of that would hide it.
    fn point_into(&self, span: &Span) -> bool {
        let first = self.list.iter().find_map(|finding| finding.label.as_ref());
        first.is_some_and(|(part, _)| {
            Arc::ptr_eq(&part.source, &span.source) && span.range().contains(&part.range().start)
        })
    }

    fn attach(self, error: Error) -> Error {
        self.list.into_iter().fold(error, |error, finding| match finding.label {
            Some((span, remark)) => error.label(&span, remark),
            None => error.advise(finding.sentence),
        })
    }
}

/// The text of a span, fit to be quoted in a sentence.
pub(super) fn one_line(span: &Span) -> String {
    let text = span.text().split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(100) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

impl Evaluator<'_> {
    /// Points an error at a rule, and adds the reasons why the rule's condition came out as it did.
    pub(super) fn explained(&mut self, error: Error, rule: &Span, condition: &Expr, holds: bool) -> Result<Error> {
        let mut findings = Findings::default();
        self.explain(condition, holds, &mut findings)?;
        let start = rule.range().start;
        let keyword = rule.text().find(|c: char| !c.is_alphabetic());
        let keyword =
            keyword.filter(|_| findings.point_into(rule)).map(|end| Span::new(&rule.source, start..start + end));
        Ok(findings.attach(error.at(keyword.as_ref().unwrap_or(rule))))
    }

    /// Whether the claim holds. Settings are entered first, so that the game they make is solved only once.
    fn verify(&mut self, claim: &Expr, findings: &mut Findings) -> Result<bool> {
        if let ExprKind::With(with) = &claim.kind {
            return self
                .inside(with, |inner, body| inner.verify(body, findings))
                .map_err(|error| error.at(&claim.span));
        }
        let holds = self.condition(claim)? == Term::TRUE;
        if !holds {
            self.explain(claim, false, findings)?;
        }
        Ok(holds)
    }

    fn explain(&mut self, expr: &Expr, holds: bool, findings: &mut Findings) -> Result<()> {
        if findings.list.len() >= MOST_FINDINGS {
            return Ok(());
        }
        deeper(|| match &expr.kind {
            ExprKind::Not(inner) => self.explain(inner, !holds, findings),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let one_decides = holds == matches!(expr.kind, ExprKind::Or(_));
                for part in parts {
                    if !one_decides {
                        self.explain(part, holds, findings)?;
                    } else if self.condition(part)? == holds.into() {
                        return self.explain(part, holds, findings);
                    }
                }
                Ok(())
            }
            ExprKind::Compare(comparison, sides) => self.explain_comparison(*comparison, sides, holds, findings),
            ExprKind::If(arms, otherwise) => {
                for (condition, result) in arms {
                    if self.condition(condition)? == Term::TRUE {
                        return self.explain(result, holds, findings);
                    }
                }
                self.explain(otherwise, holds, findings)
            }
            ExprKind::Let(values, body) => self.scoped(|evaluator| {
                evaluator.declare(values)?;
                evaluator.explain(body, holds, findings)
            }),
            ExprKind::With(with) => self.inside(with, |inner, body| inner.explain(body, holds, findings)),
            ExprKind::Call(index, arguments) => {
                findings.value(expr, &holds.into());
                let arguments = self.eval_each(arguments)?;
                let body = &self.rules.program().definitions[*index].body;
                self.framed(arguments, |evaluator| evaluator.explain(body, holds, findings))
            }
            ExprKind::Builtin(builtin, arguments)
                if builtin.fold() == Some(if holds { Fold::Any } else { Fold::All }) =>
            {
                if let ExprKind::Comprehension(item, clauses) = &arguments[0].kind {
                    return self.explain_example(holds, item, clauses, findings);
                }
                findings.value(&arguments[0], &self.value(&arguments[0])?);
                Ok(())
            }
            _ => {
                findings.value(expr, &holds.into());
                Ok(())
            }
        })
    }

    fn explain_comparison(
        &mut self,
        comparison: Comparison,
        sides: &[Expr; 2],
        holds: bool,
        findings: &mut Findings,
    ) -> Result<()> {
        let left = self.value(&sides[0])?;
        let earlier = findings.list.len();
        findings.value(&sides[0], &left);
        if let ExprKind::Range(ends) = &sides[1].kind
            && matches!(comparison, Comparison::In | Comparison::NotIn)
        {
            return ends.iter().try_for_each(|end| self.value(end).map(|value| findings.value(end, &value)));
        }
        let right = self.value(&sides[1])?;
        findings.value(&sides[1], &right);
        if findings.list.len() == earlier + 1 && !findings.of_a_claim {
            return Ok(());
        }
        let sign = match comparison {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
            Comparison::In => "in",
            Comparison::NotIn => "not in",
        };
        findings.remark(format!("{} {sign} {} is {holds}", left.cut_to(VALUE_WIDTH), right.cut_to(VALUE_WIDTH)));
        if let (Comparison::Equal, Value::List(left), Value::List(right)) = (comparison, &left, &right)
            && left.len().max(right.len()) > 4
        {
            match left.iter().zip(right.iter()).position(|(a, b)| !matches!(equal(a, b), Ok(true))) {
                Some(i) => findings.remark(format!(
                    "they first differ at index {i}: {} and {}",
                    left[i].brief(),
                    right[i].brief()
                )),
                None if !holds => findings.remark(format!("they have {} and {} items", left.len(), right.len())),
                None => {}
            }
        }
        Ok(())
    }

    /// Finds the first item that settles an `any` or an `all`.
    fn explain_example(&mut self, holds: bool, item: &Expr, clauses: &[Clause], findings: &mut Findings) -> Result<()> {
        let function = if holds { Fold::Any } else { Fold::All };
        let depth = self.locals.len();
        let mut sink = |evaluator: &mut Self, _: Term| {
            if evaluator.condition(item)? != holds.into() {
                return Ok(Continue(()));
            }
            let example = evaluator.describe_pass(clauses, depth)?;
            findings.remark(format!("the first {} is {example}", if holds { "example" } else { "counterexample" }));
            evaluator.explain(item, holds, findings)?;
            Ok(Break(()))
        };
        match self.tallied(function, item, clauses)?.and(self.witness.take()) {
            Some(position) => self.visiting(position, |evaluator| evaluator.each(&clauses[1..], &mut sink)).map(drop),
            None => self.each(clauses, &mut sink).map(drop),
        }
    }

    /// What the clauses have bound, whose locals begin at `depth`.
    fn describe_pass(&mut self, clauses: &[Clause], depth: usize) -> Result<String> {
        let mut values = self.locals[depth..].iter().map(Val::sample).collect::<Vec<_>>().into_iter();
        let mut parts = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(binder) => {
                    let bound = binder.names.iter().zip(values.by_ref());
                    parts.extend(bound.map(|(name, value)| format!("{name} = {}", value.cut_to(VALUE_WIDTH))));
                }
                Clause::EachOption(_) => parts.extend(values.next().map(|played| format!("after {}", played.plain()))),
                _ => {}
            }
        }
        if clauses.iter().any(|clause| matches!(clause, Clause::EachPosition(_))) {
            let rules = self.rules;
            parts.push(format!("the position \"{}\"", rules.notation(self.position("an example")?)));
        }
        Ok(parts.join(", "))
    }
}
