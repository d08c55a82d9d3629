//! The final score, when both players play for the best margin.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scale;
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
    scale: Scale,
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
            if !margins.labels.counts.keys().any(|&label| margins.scale.is_last_pace(Merit::from_label(label))) {
                return Ok(margins);
            }
            stride = margins.scale.longer_stride()?;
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
        let scale = Scale::new(scores.iter().map(|&score| machine.score(score)), stride);
        let ends: FxHashMap<i64, Merit> =
            scores.into_iter().map(|score| (score, scale.merit(&machine.score(score)))).collect();
        let end = &|score| ends[&score];
        let stakes = Stakes { ageing: scale.ageing(), end, stuck: scale.stuck(), highest_grade: scale.highest_grade() };
        Ok(Self { space: Arc::clone(space), labels: Labels::solve(space, &stakes, "finding margins")?, scale })
    }

    pub fn margin(&self, position: &Position) -> Option<Dyadic> {
        self.space.place(position).map(|place| self.margin_at(place))
    }

    pub fn margin_at(&self, place: Place) -> Dyadic {
        self.scale.margin(self.labels.get(place)).expect("it was labelled on this scale")
    }

    /// 0 for a draw, and unless the margins are [`paced`](Self::paced).
    pub fn pace(&self, position: &Position) -> Option<u32> {
        self.space.place(position).map(|place| self.pace_at(place))
    }

    pub fn pace_at(&self, place: Place) -> u32 {
        self.scale.pace(self.labels.get(place))
    }
}
