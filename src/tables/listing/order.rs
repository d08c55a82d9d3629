//! The order of a listing's keys.
//!
//! Work is quickest where a position lies near its children, and so where the slots that play settles first are the
//! most significant. If those are the last slots, as where pieces fall to the bottom row, keys are stored backwards.

use crate::backend::{Kernels, Layout, Registers};
use crate::ground::Position;
use crate::space::{Change, Ranking, Symmetry};

/// In a larger group, finding the least image of a single position backwards would take too long.
const LARGEST_GROUP: usize = 16;
/// The slots that late moves change have to lie this part of all the slots before those that early ones do.
const DRIFT: f64 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub is_backwards: bool,
    bits: usize,
}

impl Order {
    /// `None` if such keys cannot be stored backwards.
    pub fn new(is_backwards: bool, layout: &Layout) -> Option<Self> {
        (!is_backwards || (1..=64).contains(&layout.bits)).then_some(Self { is_backwards, bits: layout.bits })
    }

    /// `sample` has moves from the earliest to the latest.
    pub fn choose(sample: &[Change], layout: &Layout, symmetry: &Symmetry, ranking: &Ranking) -> Self {
        let mean = |changes: &[Change]| {
            let slots = changes.iter().flat_map(Change::slots);
            slots.clone().map(|slot| f64::from(slot.0)).sum::<f64>() / slots.count() as f64
        };
        let (early, late) = sample.split_at(sample.len() / 2);
        let drifts = mean(early) - mean(late) > DRIFT * layout.sizes.len() as f64;
        Self { is_backwards: drifts && Self::may_go_backwards(layout, symmetry, ranking), bits: layout.bits }
    }

    /// In memory another position stands for each orbit, and it has to lie in the same layer.
    fn may_go_backwards(layout: &Layout, symmetry: &Symmetry, ranking: &Ranking) -> bool {
        Self::new(true, layout).is_some()
            && symmetry.order() <= LARGEST_GROUP
            && symmetry.elements().iter().all(|element| ranking.is_kept_by(element, layout))
    }

    /// Turns keys into stored keys, and back.
    pub fn turn(self, kernels: Kernels, keys: &mut [u64]) {
        if self.is_backwards {
            kernels.run(
                #[inline(always)]
                || keys.iter_mut().for_each(|key| *key = key.reverse_bits() >> (64 - self.bits)),
            );
        }
    }

    /// Replaces each key by the one of its orbit that comes first when it is stored.
    pub fn canonicalise(self, symmetry: &Symmetry, keys: &mut [u64], registers: &mut Registers) {
        symmetry.canonicalise_by(self.is_backwards, keys, registers);
    }

    /// The same for one position.
    pub fn key(self, symmetry: &Symmetry, layout: &Layout, position: &Position) -> Vec<u64> {
        if !self.is_backwards {
            return layout.key(&symmetry.least(position));
        }
        symmetry
            .images(position)
            .map(|image| layout.key(&image))
            .min_by_key(|key| key[0].reverse_bits())
            .unwrap_or_default()
    }
}
