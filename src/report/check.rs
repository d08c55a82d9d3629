//! The report of `check`.

use serde_json::{Value as Json, json};

use super::json::diagnostic;
use super::style::{BAD, GOOD, paint};
use super::words::{counted, grouped};
use crate::study::check::{Claim, Finding, Ruling};

/// How many findings there are of each kind.
#[derive(Default)]
pub(crate) struct Score {
    held: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
}

impl Score {
    pub fn add(&mut self, finding: &Finding) {
        match finding {
            Finding::Claim(Claim { ruling: Ruling::Holds, .. }) => self.held += 1,
            Finding::Claim(Claim { ruling: Ruling::Fails(_), .. }) => self.failed += 1,
            Finding::Claim(Claim { ruling: Ruling::Undecided, .. }) => {}
            Finding::Error(_) => self.errors += 1,
            Finding::Warning(_) => self.warnings += 1,
        }
    }

    fn is_ok(&self) -> bool {
        self.failed + self.errors == 0
    }

    /// The line for one file, or for all.
    pub fn line(&self, name: &str) -> String {
        let mut parts = Vec::new();
        if self.held > 0 || self.is_ok() {
            parts.push(match self.held {
                0 => "no claims".into(),
                1 => "1 claim holds".into(),
                held => format!("{} claims hold", grouped(held)),
            });
        }
        if self.failed > 0 {
            parts.push(format!(
                "{} {}",
                counted(self.failed, "claim"),
                if self.failed == 1 { "fails" } else { "fail" }
            ));
        }
        let others = [(self.errors, "error"), (self.warnings, "warning")];
        parts.extend(others.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
        let mark = if self.is_ok() { paint(GOOD, "ok  ") } else { paint(BAD, "FAIL") };
        format!("{mark}  {name}: {}", parts.join(", "))
    }

    pub fn json(&self) -> serde_json::Map<String, Json> {
        super::json::object(json!({
            "ok": self.is_ok(),
            "held": self.held,
            "failed": self.failed,
            "errors": self.errors,
            "warnings": self.warnings,
        }))
    }
}

pub(crate) fn file_json(name: &str, score: &Score, findings: &[Finding]) -> Json {
    let mut claims = Vec::new();
    let mut diagnostics = Vec::new();
    for finding in findings {
        match finding {
            Finding::Claim(found) => claims.push(claim(found)),
            Finding::Error(error) | Finding::Warning(error) => diagnostics.push(diagnostic(error)),
        }
    }
    let mut json = super::json::object(json!({ "file": name }));
    json.extend(score.json());
    json.extend([("claims".into(), claims.into()), ("diagnostics".into(), diagnostics.into())]);
    json.into()
}

fn claim(claim: &Claim) -> Json {
    let (holds, reasons) = match &claim.ruling {
        Ruling::Holds => (Some(true), &[][..]),
        Ruling::Fails(failure) => (Some(false), &failure.reasons[..]),
        Ruling::Undecided => (None, &[][..]),
    };
    json!({ "line": claim.span.line(), "variant": claim.variant, "text": claim.span.text(), "holds": holds, "reasons": reasons })
}
