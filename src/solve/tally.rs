//! Counting over every position in batches.

use std::collections::BTreeMap;

use super::{Depths, Outcome, Outcomes};
use crate::backend::{Gauge, LANES, Lanes, Registers, Stop, compare_keys};
use crate::error::Error;
use crate::ground::{Answer, GroundQuery, Position};
use crate::space::{Batch, Orbits, Place, Space};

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
    /// Keys, each followed by its answers.
    rows: Vec<u64>,
    registers: Registers,
    batch: Batch,
}

/// For each value of a probe, the positions that pass its filter and give it. A fault is the first in order.
/// Only the results that the query reads need be given.
pub(crate) fn tally(
    space: &Space,
    query: &GroundQuery,
    outcomes: Option<&Outcomes>,
    depths: Option<&Depths>,
) -> Result<BTreeMap<i64, Share>, Stop> {
    let layout = &space.machine.layout;
    let words = space.machine.layout.words;
    let roots: Vec<_> = query.sides.iter().flat_map(|probe| [probe.fault, probe.filter, probe.value]).collect();
    let gauge = Gauge::new(&query.terms, &roots, layout, space.machine.kernels)?;
    let counters = space.each_orbit(Counter::default, |counter, first, orbits| {
        counter.rows.clear();
        counter.rows.resize(orbits.origins.len() * gauge.words, 0);
        for word in 0..words {
            let rows = counter.rows.chunks_exact_mut(gauge.words);
            rows.zip(orbits.keys.chunks_exact(words)).for_each(|(row, key)| row[word] = key[word]);
        }
        for (i, &answer) in query.answers.iter().enumerate() {
            let codes = answers(answer, first, orbits, outcomes, depths, &mut counter.batch);
            let rows = counter.rows.chunks_exact_mut(gauge.words);
            rows.zip(codes).for_each(|(row, code)| row[words + i / 2] |= u64::from(code) << (32 * (i % 2)));
        }
        for rows in counter.rows.chunks(LANES * gauge.words) {
            let reading = gauge.read(rows, &mut counter.registers);
            let mut record = |value: Option<i64>, lanes: Lanes| {
                let (count, first) = counter.shares.entry(value).or_insert_with(|| (0, vec![u64::MAX; words]));
                *count += lanes.count() as u64;
                lanes.for_each(|lane| {
                    let key = &rows[lane * gauge.words..][..words];
                    if key[words - 1] <= first[words - 1] && compare_keys(key, first).is_lt() {
                        first.copy_from_slice(key);
                    }
                });
            };
            for mover in 0..query.sides.len() {
                let [fault, filter] = [0, 1].map(|root| reading.holds(3 * mover + root) & reading.moving(mover));
                if fault.any() {
                    record(None, fault);
                }
                reading.values(3 * mover + 2, filter).into_iter().for_each(|(value, lanes)| record(Some(value), lanes));
            }
        }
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

/// The code of an answer, for each key of the orbits.
fn answers(
    answer: Answer,
    first: Place,
    orbits: &Orbits,
    outcomes: Option<&Outcomes>,
    depths: Option<&Depths>,
    batch: &mut Batch,
) -> Vec<u32> {
    let or_none = |number: Option<u32>| number.map_or(0, |number| number + 1);
    if answer == Answer::Depth {
        return depths.expect("the query reads depths").of_keys(&orbits.keys, batch).into_iter().map(or_none).collect();
    }
    let outcomes = outcomes.expect("the query reads outcomes");
    let stored = orbits.origins.iter().max().map_or(0, |&last| u32::from(last) + 1);
    let verdicts = (first.index..first.index + stored).map(|index| outcomes.at(Place { index, ..first }));
    let codes = verdicts.map(|verdict| match answer {
        Answer::Outcome => verdict.outcome() as u32,
        Answer::Solvable => (verdict.outcome() == Outcome::Won).into(),
        _ => or_none(verdict.distance()),
    });
    let codes: Vec<u32> = codes.collect();
    orbits.origins.iter().map(|&origin| codes[usize::from(origin)]).collect()
}
