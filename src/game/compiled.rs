//! A game's rules in the forms that run fast. Games that differ only in their starts share them.

use std::sync::Arc;
use std::time::Duration;

use super::lazy::Lazy;
use super::loaded::Game;
use crate::backend::{Kernels, Machine};
use crate::error::Result;
use crate::ground::{Compilable, Ground, Staged};
use crate::rules::Grounding;

/// Seconds to ground one term of flat rules and to prepare it for search.
const FLAT_TERM: f64 = 2e-6;

#[derive(Default)]
pub(super) struct Compiled {
    compilable: Lazy<Grounding<Compilable>>,
    /// Only where the rules above are staged.
    flat: Lazy<Grounding>,
    machine: Lazy<Arc<Machine>>,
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
        self.compiled().machine.get(|| {
            let reason = match self.grounding()? {
                Grounding::Ground(rules) => match Machine::compiled(rules.clone(), Kernels::default()) {
                    Ok(machine) => {
                        let machine = machine.sized_for(self.start())?;
                        self.context().explain(|| machine.description());
                        return Ok(Arc::new(machine));
                    }
                    Err(refusal) => refusal.to_string(),
                },
                Grounding::Fallback(reason) => reason.clone(),
            };
            self.context().announce(&format!("{}: falling back on the slow evaluator, because {reason}", self.title()));
            Ok(Arc::new(Machine::slow(self.shared_rules())))
        })
    }

    fn grounding(&self) -> Result<&Grounding<Compilable>> {
        self.compiled().compilable.get(|| self.rules().compilable())
    }
}
