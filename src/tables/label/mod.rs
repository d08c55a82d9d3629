//! Backward induction on pages that need not fit in memory.

mod atlas;
mod mail;
mod pass;
mod retrograde;

use std::collections::BTreeMap;

pub(super) use self::atlas::{Address, Atlas, Batch, Shape, Wanted};
use self::pass::Pass;
use super::job::Job;
use crate::budget::Phase;
use crate::error::{Error, Result};
use crate::ground::Play;
use crate::solve::{Merit, Scale};

/// What the labels of a table mean.
pub(super) enum Stakes {
    Outcomes,
    Margins(Scale),
}

/// Why a step could not be labelled.
pub(super) enum Mishap {
    Error(Error),
    /// The rules fail at this key.
    Fault(Vec<u64>),
    /// A move from this page leads to this key, which is in no page.
    Stray(usize, Vec<u64>),
}

impl From<Error> for Mishap {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// How many positions have each label, with orbits unfolded.
pub(super) type Census = BTreeMap<u32, u64>;

/// Is given each of the step's pages once, with its labels and their census.
pub(super) type Sink<'a> = &'a (dyn Fn(usize, &[u32], Census) -> Result<()> + Sync);

/// The label of a number that stands for no position. The others are one more than those of their merits.
pub(super) const NO_POSITION: u32 = 0;

pub(super) fn merit(label: u32) -> Merit {
    Merit::from_label(u64::from(label.saturating_sub(1) & u32::MAX >> 1))
}

pub(super) struct Labeller<'a> {
    pub job: &'a Job<'a>,
    pub atlas: &'a dyn Atlas,
    pub stakes: &'a Stakes,
    pub phase: &'a Phase,
}

impl Stakes {
    /// Fails if some of these labels may have run out of room.
    pub fn check(&self, census: &Census) -> Result<()> {
        match self {
            Self::Margins(scale) if census.keys().any(|&label| scale.is_last_pace(merit(label))) => {
                Err(Scale::overrun())
            }
            _ => Ok(()),
        }
    }

    fn ageing(&self) -> i32 {
        match self {
            Self::Outcomes => 1,
            Self::Margins(scale) => scale.ageing(),
        }
    }
}

impl<'a> Labeller<'a> {
    /// Labels a step whose moves all leave it.
    pub fn sweep(&'a self, sink: Sink) -> Result<(), Mishap> {
        Pass::new(self, Wanted::Outside, self.atlas.shape().own_pages, [52, 25]).sweep(sink)
    }

    /// Gives what each label should be, going by the saved labels of its options.
    pub fn recompute(&'a self, sink: Sink) -> Result<(), Mishap> {
        Pass::new(self, Wanted::All, 0, [40, 30]).sweep(sink)
    }

    fn end(&self, number: i64) -> Merit {
        match self.stakes {
            // In a puzzle, whatever ends play is only a dead end.
            Stakes::Outcomes if self.job.machine.layout.play == Play::Solo => Merit::DRAWN,
            Stakes::Outcomes => Merit::new(number.signum() as i32, 0),
            Stakes::Margins(scale) => scale.merit(&self.job.machine.score(number)),
        }
    }

    fn stuck(&self) -> Merit {
        match self.stakes {
            Stakes::Outcomes => self.end(-1),
            Stakes::Margins(scale) => scale.stuck(),
        }
    }
}

/// `orbits` are 0 where there is no position.
fn emit(page: usize, merits: impl Iterator<Item = Merit>, orbits: &[u16], sink: Sink) -> Result<()> {
    let label = |(merit, &orbit): (Merit, &u16)| if orbit == 0 { NO_POSITION } else { merit.label() as u32 + 1 };
    let labels: Vec<u32> = merits.zip(orbits).map(label).collect();
    let mut common = [0; 256];
    let mut census = Census::new();
    for (&label, &orbit) in labels.iter().zip(orbits) {
        *common.get_mut(label as usize).unwrap_or_else(|| census.entry(label).or_default()) += u64::from(orbit);
    }
    census.extend((0..).zip(common).filter(|&(_, count)| count > 0));
    sink(page, &labels, census)
}
