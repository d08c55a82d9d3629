//! A game's rules in the forms that run fast. Games that differ only in their starts share them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::loaded::Game;
use crate::backend::{Kernels, Machine};
use crate::error::{Error, Result};
use crate::ground::{Compilable, Ground, Staged};
use crate::lazy::Lazy;
use crate::rules::Grounding;
use crate::solve::sums::Sums;
use crate::source::Span;

/// Seconds to ground one term of flat rules and to prepare it for search.
const FLAT_TERM: f64 = 2e-6;

/// With more gates than this, running them takes about as long as all the rest of a listing.
const LARGE_CIRCUIT: usize = 50_000;

#[derive(Default)]
pub(super) struct Compiled {
    compilable: Lazy<Grounding<Compilable>>,
    /// Only where the rules above are staged.
    flat: Lazy<Grounding>,
    machine: Lazy<Arc<Machine>>,
    /// With invariants ignored, and with them checked.
    pub sums: [Mutex<Option<Sums>>; 2],
}

impl Compiled {
    pub fn of(rules: Staged) -> Self {
        let compiled = Self::default();
        compiled.compilable.offer(Grounding::Ground(Compilable::Staged(Arc::new(rules))));
        compiled
    }
}

impl Game {
    /// `None` if the rules are too large to ground.
    pub fn compilable(&self) -> Result<Option<&Compilable>> {
        Ok(if let Grounding::Ground(rules) = self.grounding()? { Some(rules) } else { None })
    }

    /// The flat rules, which search and sums need. `None` if they are too large.
    pub fn ground(&self) -> Result<Option<Arc<Ground>>> {
        let Some(Compilable::Staged(_)) = self.compilable()? else {
            return Ok(self.compilable()?.and_then(Compilable::flat).cloned());
        };
        let flat = self.compiled().flat.get(|| self.rules().ground())?;
        Ok(if let Grounding::Ground(ground) = flat { Some(Arc::clone(ground)) } else { None })
    }

    /// About how long [`ground`](Self::ground) would yet take.
    pub(super) fn time_to_flatten(&self) -> Result<Duration> {
        Ok(match self.compilable()? {
            Some(rules @ Compilable::Staged(_)) if self.compiled().flat.known().is_none() => {
                Duration::from_secs_f64(rules.flat_terms() as f64 * FLAT_TERM)
            }
            _ => Duration::ZERO,
        })
    }

    pub fn machine(&self) -> Result<&Arc<Machine>> {
        self.require_single_positions()?;
        self.compiled().machine.get(|| {
            let reason = match self.grounding()? {
                Grounding::Ground(rules) => match Machine::compiled(rules.clone(), Kernels::default()) {
                    Ok(machine) => {
                        let machine = machine.sized_for(self.start())?;
                        self.context().explain(|| machine.description());
                        self.explain_cost(&machine)?;
                        return Ok(Arc::new(machine));
                    }
                    Err(refusal) => refusal.to_string(),
                },
                Grounding::Fallback(reason) => reason.clone(),
            };
            self.context().announce(&format!("{}: falling back on the slow evaluator, because {reason}", self.title()));
            let machine = Machine::slow(self.shared_rules());
            self.explain_cost(&machine)?;
            Ok(Arc::new(machine))
        })
    }

    /// A warning that points at the costliest lines, if the circuit is large or there is none.
    pub fn cost_warning(&self) -> Result<Option<Error>> {
        if self.has_split() {
            return Ok(None);
        }
        let machine = self.machine()?;
        let lines = self.costliest_lines(machine)?;
        let warning = Error::warning(match machine.gates() {
            Some(gates) => format!("these rules compile to {gates} gates, which makes them slow"),
            None => "these rules are too open to compile, which makes them very slow".to_owned(),
        });
        let label = |warning: Error, (span, share): &(Span, f64)| {
            warning.label(span, format!("this line makes {}", percent(*share)))
        };
        let advice =
            "every case of a condition or a loop is worked out for every position, so look for a way with fewer cases";
        Ok((!lines.is_empty()).then(|| lines.iter().fold(warning, label).advise(advice)))
    }

    fn explain_cost(&self, machine: &Machine) -> Result<()> {
        for (span, share) in if self.context().is_verbose() { self.costliest_lines(machine)? } else { Vec::new() } {
            let (line, file) = (span.line(), &span.source.name);
            self.context().explain(|| format!("Line {line} of {file} makes {} of the rules' size.", percent(share)));
        }
        Ok(())
    }

    fn costliest_lines(&self, machine: &Machine) -> Result<Vec<(Span, f64)>> {
        let is_large = machine.gates().is_none_or(|gates| gates > LARGE_CIRCUIT);
        if is_large { self.rules().costliest_lines(self.compilable()?) } else { Ok(Vec::new()) }
    }

    fn grounding(&self) -> Result<&Grounding<Compilable>> {
        self.compiled().compilable.get(|| self.rules().compilable())
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
