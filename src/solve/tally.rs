//! Counting over every position in batches.

use std::collections::BTreeMap;

use super::probing::{Prober, Scratch, Solved};
use crate::backend::{Lanes, Stop, compare_keys};
use crate::error::Error;
use crate::ground::{GroundQuery, Position};
use crate::space::Place;

/// The positions at which a probe has one value.
pub(crate) struct Share {
    pub count: u64,
    /// The first of them, in order.
    pub first: Position,
}

/// One thread's findings. The key `None` stands for a fault.
#[derive(Default)]
struct Counter {
    shares: BTreeMap<Option<i64>, (u64, Vec<u64>)>,
    places: Vec<Place>,
    scratch: Scratch,
}

/// For each value of a probe, the positions that pass its filter and give it. A fault is the first in order.
pub(crate) fn tally(solved: Solved, query: &GroundQuery) -> Result<BTreeMap<i64, Share>, Stop> {
    let layout = &solved.space.machine.layout;
    let words = layout.words;
    let prober = Prober::new(solved, query)?;
    let counters =
        solved.space.each_orbit(Counter::default, |Counter { shares, places, scratch }, first, orbits| {
            places.clear();
            places
                .extend(orbits.origins.iter().map(|&origin| Place { index: first.index + u32::from(origin), ..first }));
            prober.probe(&orbits.keys, places, &[], scratch, &mut |first_lane, value, lanes: Lanes| {
                let (count, first) = shares.entry(value).or_insert_with(|| (0, vec![u64::MAX; words]));
                *count += lanes.count() as u64;
                lanes.for_each(|lane| {
                    let key = &orbits.keys[(first_lane + lane) * words..][..words];
                    if key[words - 1] <= first[words - 1] && compare_keys(key, first).is_lt() {
                        first.copy_from_slice(key);
                    }
                });
            })?;
            Ok::<(), Error>(())
        })?;
    let mut shares: BTreeMap<Option<i64>, Share> = BTreeMap::new();
    for (value, (count, first)) in counters.into_iter().flat_map(|counter| counter.shares) {
        let first = layout.position(&first);
        let share = shares.entry(value).or_insert_with(|| Share { count: 0, first: first.clone() });
        share.count += count;
        share.first = first.min(share.first.clone());
    }
    shares
        .into_iter()
        .map(|(value, share)| value.ok_or_else(|| Stop::Fault(share.first.clone())).map(|value| (value, share)))
        .collect()
}
