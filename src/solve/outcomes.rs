//! Who wins, and how soon; or how far a puzzle is from its goal.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Verdict;
use super::backward::{Labels, Merit, Stakes};
use crate::backend::compare_keys;
use crate::error::{Error, Result};
use crate::ground::{Play, Position};
use crate::space::{Packed, Place, Space};

/// A verdict for every position, of a game or a puzzle.
pub(crate) struct Outcomes {
    pub(super) space: Arc<Space>,
    labels: Labels,
    histogram: BTreeMap<Verdict, u64>,
}

impl Outcomes {
    pub fn solve(space: &Arc<Space>) -> Result<Self> {
        // In a puzzle, whatever ends play is only a dead end.
        let contested = i32::from(space.machine.layout.play != Play::Solo);
        let end = |score: i64| Merit::new(contested * score.signum() as i32, 0);
        let stakes = Stakes { ageing: 1, end: &end, stuck: end(-1), highest_grade: 0 };
        let labels = Labels::solve(space, &stakes, "labelling positions")?;
        let histogram =
            labels.counts.iter().map(|(&label, &count)| (Merit::from_label(label).verdict(), count)).collect();
        Ok(Self { space: Arc::clone(space), labels, histogram })
    }

    /// From the label of each stored position, a layer at a time.
    pub fn restore(space: &Arc<Space>, layers: Vec<Packed>, histogram: BTreeMap<Verdict, u64>) -> Self {
        Self { space: Arc::clone(space), labels: Labels::restore(layers), histogram }
    }

    pub fn verdict(&self, position: &Position) -> Option<Verdict> {
        self.space.place(position).map(|place| self.at(place))
    }

    /// How many positions have each verdict.
    pub fn histogram(&self) -> &BTreeMap<Verdict, u64> {
        &self.histogram
    }

    /// The first position, in order, with this verdict.
    pub fn first_with(&self, wanted: Verdict) -> Result<Option<Position>> {
        let layout = &self.space.machine.layout;
        // The first position is the least of its orbit, and so is stored.
        let firsts = self.space.each_batch(Option::<Vec<u64>>::default, |first, place, keys| {
            for (index, key) in (place.index..).zip(keys.chunks_exact(layout.words)) {
                if self.at(Place { index, ..place }) == wanted
                    && first.as_ref().is_none_or(|first| compare_keys(key, first).is_lt())
                {
                    *first = Some(key.to_vec());
                }
            }
            Ok::<(), Error>(())
        })?;
        Ok(firsts.into_iter().flatten().map(|key| layout.position(&key)).min())
    }

    #[inline]
    pub fn at(&self, place: Place) -> Verdict {
        self.labels.get(place).verdict()
    }
}
