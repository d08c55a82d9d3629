//! Who wins, and how soon; or how far a puzzle is from its goal.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Verdict;
use super::backward::{Labels, Merit, Stakes};
use crate::backend::compare_keys;
use crate::error::{Error, Result};
use crate::ground::{Play, Position};
use crate::space::{Place, Space};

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
            labels.counts.iter().map(|(&label, &count)| (verdict(Merit::from_label(label)), count)).collect();
        Ok(Self { space: Arc::clone(space), labels, histogram })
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
        verdict(self.labels.get(place))
    }
}

#[inline]
fn verdict(merit: Merit) -> Verdict {
    match merit.sign() {
        0 => Verdict::Drawn,
        1 => Verdict::Won(merit.grade()),
        _ => Verdict::Lost(merit.grade()),
    }
}
