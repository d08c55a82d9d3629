//! The final score, when both players play for the best margin.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::backward::{Labels, Merit, Stakes};
use crate::backend::Expansion;
use crate::cgt::Dyadic;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::space::{Place, Space};

/// Room for the paces of most games.
const FIRST_STRIDE: u32 = if cfg!(test) { 2 } else { 64 };

pub(crate) struct Margins {
    space: Arc<Space>,
    labels: Labels,
    /// The size of the score of each grade, largest first.
    sizes: Vec<Dyadic>,
    /// How many grades each size has: one, or one for each pace.
    stride: u32,
}

impl Margins {
    /// Endless play counts as 0, and having no move as -1.
    pub fn solve(space: &Arc<Space>) -> Result<Self> {
        Self::label(space, 1)
    }

    /// The same, with the *pace* of each position: the moves to the end when both keep the margin, the player who
    /// gains by it hurries and the other delays. Keeping the margin is not enough, since that can go on for ever.
    pub fn paced(space: &Arc<Space>) -> Result<Self> {
        let mut stride = FIRST_STRIDE;
        loop {
            let margins = Self::label(space, stride)?;
            // Paces rise one at a time, so none has run into the next size unless one has reached the last of its own.
            let is_last = |&label: &u64| label > 0 && Merit::from_label(label).grade() % stride == stride - 1;
            if !margins.labels.counts.keys().any(is_last) {
                return Ok(margins);
            }
            stride *= 16;
            if u64::from(stride) * (margins.sizes.len() as u64 + 1) > 1 << 27 {
                return Err(Error::limit("there are too many scores, and lines too long, to find the quickest move"));
            }
        }
    }

    fn label(space: &Arc<Space>, stride: u32) -> Result<Self> {
        let machine = &space.machine;
        let threads = space.each_batch(<(Expansion, FxHashSet<i64>)>::default, |(expansion, scores), _, keys| {
            machine.expand(keys, expansion)?;
            scores.extend(expansion.ends.iter().map(|&(_, score)| score));
            Ok::<(), Error>(())
        })?;
        let scores: FxHashSet<i64> = threads.into_iter().flat_map(|(_, scores)| scores).collect();
        let sizes: BTreeSet<Dyadic> =
            scores.iter().map(|&score| machine.score(score).abs()).chain([Dyadic::ONE]).collect();
        let sizes: Vec<Dyadic> = sizes.into_iter().rev().collect();
        let merit = |score: &Dyadic| {
            Merit::new(score.sign() as i32, stride * sizes.partition_point(|size| *size > score.abs()) as u32)
        };
        let ends: FxHashMap<i64, Merit> =
            scores.into_iter().map(|score| (score, merit(&machine.score(score)))).collect();
        let stuck = merit(&-&Dyadic::ONE);
        let highest_grade = stride * sizes.len() as u32;
        let stakes = Stakes { ageing: i32::from(stride > 1), end: &|score| ends[&score], stuck, highest_grade };
        Ok(Self { space: Arc::clone(space), labels: Labels::solve(space, &stakes, "finding margins")?, sizes, stride })
    }

    pub fn margin(&self, position: &Position) -> Option<Dyadic> {
        self.space.place(position).map(|place| self.margin_at(place))
    }

    pub fn margin_at(&self, place: Place) -> Dyadic {
        let merit = self.labels.get(place);
        match merit.sign() {
            0 => Dyadic::ZERO,
            1 => self.sizes[(merit.grade() / self.stride) as usize].clone(),
            _ => -&self.sizes[(merit.grade() / self.stride) as usize],
        }
    }

    /// 0 for a draw, and unless the margins are [`paced`](Self::paced).
    pub fn pace(&self, position: &Position) -> Option<u32> {
        self.space.place(position).map(|place| self.pace_at(place))
    }

    pub fn pace_at(&self, place: Place) -> u32 {
        let merit = self.labels.get(place);
        if merit.sign() == 0 { 0 } else { merit.grade() % self.stride }
    }
}
