//! What a listing would take, judged by sampling, so that one that is too large is never carried far.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::budget::{Budget, in_units};
use crate::error::{Error, Result};
use crate::lazy::Lazy;
use crate::space::{Estimate, Scheme};

/// Each sample is this many times wider, and dearer, than the last.
const WIDER: usize = 16;
const SAMPLES: usize = 3;
const NARROWEST: usize = 512;
/// No sample is so wide that it takes one thread longer than this, in seconds, or more memory than this for a place.
const MOST_EFFORT: f64 = 4.0;
const BYTES_A_PLACE: u64 = 4096;
/// A sample may take this part of the time that is being weighed up.
const SAMPLING_SHARE: f64 = 1.0 / 8.0;
/// No wider sample is likely to show that so many times the memory limit fits after all.
const HOPELESS: f64 = 300.0;
/// A listing is refused only if the least that it can need passes the limit by this factor.
const MARGIN: f64 = 1.25;

/// A space that has proved not to be small.
pub(super) struct Outlook {
    pub scheme: Scheme,
    budget: Budget,
    /// From ever wider samples.
    estimates: [Lazy<Estimate>; SAMPLES],
    /// A number of positions that exploring has passed.
    exceeded: AtomicU64,
}

pub(super) enum Forecast {
    /// It should be done in time, and can be given up at this many positions.
    Within(u64),
    /// It is worth another look with this much time.
    Needs(Duration),
    Hopeless,
}

/// How sure it has to be that a listing is too large.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Refusal {
    /// There is no other way to the answer.
    Certain,
    /// Most of what is wanted can be had in another way.
    Likely,
}

impl Outlook {
    pub fn new(scheme: Scheme, budget: &Budget) -> Self {
        Self { scheme, budget: budget.clone(), estimates: Default::default(), exceeded: AtomicU64::new(0) }
    }

    pub fn exceeded(&self) -> u64 {
        self.exceeded.load(Relaxed)
    }

    pub fn exceeds(&self, positions: u64) {
        self.exceeded.fetch_max(positions, Relaxed);
    }

    pub fn first_estimate(&self) -> Result<&Estimate> {
        self.estimate(0)
    }

    /// The best that a few seconds can give.
    pub fn widest_estimate(&self) -> Result<&Estimate> {
        self.estimate(SAMPLES - 1)
    }

    fn estimate(&self, sample: usize) -> Result<&Estimate> {
        self.estimates[sample].get(|| {
            let narrowest = if self.scheme.is_compiled() { NARROWEST } else { NARROWEST / WIDER };
            let mut width = narrowest * WIDER.pow(sample as u32);
            if let Some(earlier) = sample.checked_sub(1) {
                let earlier = self.estimate(earlier)?;
                let affordable = (earlier.width as f64 * MOST_EFFORT / earlier.effort) as usize;
                width = width.min(affordable).min((self.budget.memory() / BYTES_A_PLACE) as usize);
                if width < 2 * earlier.width {
                    return Ok(earlier.clone());
                }
            }
            self.scheme.estimate(width)
        })
    }

    /// The part of the memory limit that the listing is expected to need.
    fn load(&self, estimate: &Estimate) -> f64 {
        estimate.memory / self.budget.memory() as f64
    }

    pub fn forecast(&self, allowance: Duration) -> Result<Forecast> {
        let allowance = allowance.as_secs_f64();
        let mut sample = 0;
        loop {
            let estimate = self.estimate(sample)?;
            // A listing that has outgrown its estimate is taken to be far from done.
            let growth = (4.0 * self.exceeded() as f64 / estimate.positions).max(1.0);
            let load = growth * self.load(estimate);
            let seconds = if load > 1.0 { f64::INFINITY } else { growth * estimate.seconds };
            let is_final = sample + 1 == SAMPLES || estimate.is_sure || sample > 0 && load > HOPELESS;
            let wider = if is_final { f64::INFINITY } else { estimate.effort * WIDER as f64 / SAMPLING_SHARE };
            if wider <= allowance || !is_final && self.estimates[sample + 1].known().is_some() {
                sample += 1;
            } else if seconds <= allowance {
                return Ok(Forecast::Within((4.0 * growth * estimate.positions) as u64));
            } else {
                return Ok(Duration::try_from_secs_f64(seconds.min(wider)).map_or(Forecast::Hopeless, Forecast::Needs));
            }
        }
    }

    /// The estimate by which the listing will fit, or else an error that gives it.
    pub fn review(&self, refusal: Refusal) -> Result<&Estimate> {
        for sample in 0..SAMPLES {
            let estimate = self.estimate(sample)?;
            let load = self.load(estimate);
            let is_likely = sample > 0 && load > if estimate.is_sure || sample + 1 == SAMPLES { 2.0 } else { HOPELESS };
            if estimate.least_memory > MARGIN * self.budget.memory() as f64 || is_likely && refusal == Refusal::Likely {
                // The figure that is shown should be a fair one.
                let shown = if refusal == Refusal::Certain { self.estimate(sample.max(1))? } else { estimate };
                return Err(self.too_large(shown));
            }
            let time_left = self.budget.time_left().filter(|_| refusal == Refusal::Likely);
            let is_slow = time_left.is_some_and(|left| estimate.seconds > left.as_secs_f64());
            if is_slow && (sample > 0 || estimate.is_sure) {
                return Err(Error::limit("listing them would pass the time limit"));
            }
            if !is_slow && load < if estimate.is_sure { 1.0 / 2.0 } else { 1.0 / 32.0 } {
                return Ok(estimate);
            }
        }
        self.widest_estimate()
    }

    /// An estimate that is good enough to say whether tables fit in so many bytes, and about how long they take.
    pub fn for_disk(&self, room: f64) -> Result<&Estimate> {
        for sample in 0..SAMPLES {
            let estimate = self.estimate(sample)?;
            let is_quick =
                estimate.seconds < WIDER as f64 * estimate.effort / SAMPLING_SHARE && estimate.disk < room / 32.0;
            let is_clear = estimate.disk > HOPELESS * room || estimate.disk < room / 8.0;
            if estimate.is_sure || is_quick || sample > 0 && is_clear {
                return Ok(estimate);
            }
        }
        self.widest_estimate()
    }

    /// Adds the estimate to the error of a listing that ran out of memory.
    pub fn outgrown(&self, error: Error) -> Error {
        // Advice to raise `--memory` would not help.
        if self.budget.passes_ulimit() {
            return error;
        }
        match self.estimate(1).ok().filter(|estimate| self.load(estimate) > 1.0) {
            Some(estimate) => self.too_large(estimate),
            None => error,
        }
    }

    fn too_large(&self, estimate: &Estimate) -> Error {
        Error::limit(format!(
            "listing about {} positions would need about {}, which is more than the memory limit of {}",
            roughly(estimate.positions),
            rough_size(estimate.memory),
            in_units(self.budget.memory())
        ))
        .advise("raise the limit with --memory, or ask about a smaller game with --set or a later position with --at")
        .advise("with --tables, outcomes and counts go to disk; `torere estimate` takes a closer look")
    }
}

/// A count to two figures: `5400`, `70 million`, `4.5 trillion`, `1.2e28`.
pub(crate) fn roughly(count: f64) -> String {
    let scientific = format!("{count:.1e}");
    let rounded: f64 = scientific.parse().unwrap_or(count);
    match [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")].into_iter().find(|&(unit, _)| rounded >= unit) {
        _ if rounded >= 1e15 => scientific,
        Some((unit, name)) => format!("{}{name}", rounded / unit),
        None => format!("{rounded:.0}"),
    }
}

/// A number of bytes that may be far past any machine.
pub(crate) fn rough_size(bytes: f64) -> String {
    let terabytes = bytes / 2f64.powi(40);
    if terabytes >= 1.0 {
        format!("{} TB", if terabytes < 10.0 { format!("{terabytes:.1}") } else { roughly(terabytes) })
    } else {
        in_units((bytes as u64).max(1 << 10))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_rounded_to_two_figures() {
        let counts = [7.0, 5390.0, 999_999.0, 69_763_700.0, 4_531_985_219_092.0, 1.23e28].map(roughly);
        assert_eq!(counts, ["7", "5400", "1 million", "70 million", "4.5 trillion", "1.2e28"]);
    }
}
