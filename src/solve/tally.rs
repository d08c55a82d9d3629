//! Counting over every position in batches.

use std::collections::BTreeMap;

use super::Verdict;
use super::probing::{Prober, Scratch, Solved};
use crate::backend::{Lanes, Machine, Stop, compare_keys};
use crate::error::Result;
use crate::ground::{Answer, GroundQuery, Position, Source};
use crate::space::{Orbits, Place};

/// The positions at which a probe has one value.
pub(crate) struct Share {
    pub count: u64,
    /// The first of them, in order.
    pub first: Position,
}

/// One thread's findings. The key `None` stands for a fault.
#[derive(Default)]
pub(crate) struct Counter {
    shares: BTreeMap<Option<i64>, (u64, Vec<u64>)>,
    places: Vec<Place>,
    scratch: Scratch,
}

/// For each value of a probe, the positions that pass its filter and give it. A fault is the first in order.
pub(crate) fn tally(solved: Solved, query: &GroundQuery) -> Result<BTreeMap<i64, Share>, Stop> {
    let tallier = Tallier(Prober::new(&solved.space.machine, Some(solved), query)?);
    tallier.shares(
        solved.space.each_orbit(Counter::default, |counter, first, orbits| tallier.add(counter, first, orbits, &[]))?,
    )
}

pub(crate) struct Tallier<'a>(Prober<'a>);

impl<'a> Tallier<'a> {
    /// For positions that are not in memory. `None` if the query looks beyond each position and its verdict.
    pub fn apart(machine: &'a Machine, query: &'a GroundQuery) -> Result<Option<Self>> {
        let is_local =
            !query.reads(Answer::Depth) && !query.sources.iter().any(|source| matches!(source, Source::Fold(_)));
        is_local.then(|| Prober::new(machine, None, query).map(Self)).transpose()
    }

    /// Counts the orbits of the stored positions from `first` on. One that is [`apart`](Self::apart) finds their
    /// `verdicts` by index.
    pub fn add(&self, counter: &mut Counter, first: Place, orbits: &Orbits, verdicts: &[Verdict]) -> Result<()> {
        let Counter { shares, places, scratch } = counter;
        let words = self.0.machine.layout.words;
        places.clear();
        places.extend(orbits.origins.iter().map(|&origin| Place { index: first.index + u32::from(origin), ..first }));
        self.0.probe(&orbits.keys, places, verdicts, &[], scratch, &mut |first_lane, value, lanes: Lanes| {
            let (count, first) = shares.entry(value).or_insert_with(|| (0, vec![u64::MAX; words]));
            *count += lanes.count() as u64;
            lanes.for_each(|lane| {
                let key = &orbits.keys[(first_lane + lane) * words..][..words];
                if key[words - 1] <= first[words - 1] && compare_keys(key, first).is_lt() {
                    first.copy_from_slice(key);
                }
            });
        })
    }

    pub fn shares(&self, counters: Vec<Counter>) -> Result<BTreeMap<i64, Share>, Stop> {
        let mut shares: BTreeMap<Option<i64>, Share> = BTreeMap::new();
        for (value, (count, first)) in counters.into_iter().flat_map(|counter| counter.shares) {
            let first = self.0.machine.layout.position(&first);
            let share = shares.entry(value).or_insert_with(|| Share { count: 0, first: first.clone() });
            share.count += count;
            share.first = first.min(share.first.clone());
        }
        shares
            .into_iter()
            .map(|(value, share)| value.ok_or_else(|| Stop::Fault(share.first.clone())).map(|value| (value, share)))
            .collect()
    }
}
