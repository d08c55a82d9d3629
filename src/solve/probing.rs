//! Running a ground query on stored positions, with all that it reads of the solvers and of their options.

use super::{Depths, Outcome, Outcomes, Verdict};
use crate::backend::{Expansion, Gauge, LANES, Lanes, Machine, Registers};
use crate::error::Result;
use crate::ground::{Answer, Combine, GroundQuery, OptionFold, Source};
use crate::space::{Batch, Place, Space};

/// A space, with those of its results that a query [reads](GroundQuery::reads).
#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub space: &'a Space,
    pub outcomes: Option<&'a Outcomes>,
    pub depths: Option<&'a Depths>,
}

pub(super) struct Prober<'a> {
    pub machine: &'a Machine,
    /// `None` for positions that are not in memory.
    solved: Option<Solved<'a>>,
    query: &'a GroundQuery,
    /// For each mover: the fault, the filter and the value.
    gauge: Gauge,
    /// For each source that is a fold, in order: its own prober, and the terms that it is handed.
    folds: Vec<(Self, Gauge)>,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// Keys, each followed by the codes of its sources.
    rows: Vec<u64>,
    registers: Registers,
    batch: Batch,
    expansion: Expansion,
    inner: Option<Box<Self>>,
}

/// Is told of some positions that pass the filter with one value, or `None` for a fault. They are lanes of a batch that
/// begins at the given place among the keys.
type Sink<'s> = dyn FnMut(usize, Option<i64>, Lanes) + 's;

impl<'a> Prober<'a> {
    pub fn new(machine: &'a Machine, solved: Option<Solved<'a>>, query: &'a GroundQuery) -> Result<Self> {
        let gauge = |roots: &[_]| Gauge::new(&query.terms, roots, &machine.layout, machine.kernels);
        let roots: Vec<_> = query.sides.iter().flat_map(|probe| [probe.fault, probe.filter, probe.value]).collect();
        let mut folds = Vec::new();
        for source in &query.sources {
            if let Source::Fold(fold) = source {
                folds.push((Self::new(machine, solved, &fold.query)?, gauge(&fold.handed)?));
            }
        }
        Ok(Self { machine, solved, query, gauge: gauge(&roots)?, folds })
    }

    /// `places` are where the keys' orbits are stored, and each of `handed` has a code for each key. With nothing
    /// in memory, a place's index is one into `verdicts`.
    pub fn probe(
        &self,
        keys: &[u64],
        places: &[Place],
        verdicts: &[Verdict],
        handed: &[Vec<u32>],
        scratch: &mut Scratch,
        sink: &mut Sink,
    ) -> Result<()> {
        let (words, width) = (self.machine.layout.words, self.gauge.words);
        scratch.rows.clear();
        scratch.rows.resize(places.len() * width, 0);
        for word in 0..words {
            let rows = scratch.rows.chunks_exact_mut(width);
            rows.zip(keys.chunks_exact(words)).for_each(|(row, key)| row[word] = key[word]);
        }
        let (mut handed, mut folds) = (handed.iter(), self.folds.iter());
        for (i, source) in self.query.sources.iter().enumerate() {
            let codes = match source {
                &Source::Answer(answer) => self.answers(answer, keys, places, verdicts, &mut scratch.batch),
                Source::Options => self.count_options(keys, &mut scratch.expansion)?,
                Source::Handed => handed.next().expect("it is handed a code for each such slot").clone(),
                Source::Fold(fold) => {
                    let (inner, gauge) = folds.next().expect("each fold has a prober");
                    inner.fold(fold, keys, &read_codes(gauge, fold.handed.len(), scratch), scratch)?
                }
            };
            let rows = scratch.rows.chunks_exact_mut(width);
            rows.zip(codes).for_each(|(row, code)| row[words + i / 2] |= u64::from(code) << (32 * (i % 2)));
        }
        for (first, rows) in (0..).step_by(LANES).zip(scratch.rows.chunks(LANES * width)) {
            let reading = self.gauge.read(rows, &mut scratch.registers);
            for mover in 0..self.query.sides.len() {
                let [fault, filter] = [0, 1].map(|root| reading.holds(3 * mover + root) & reading.moving(mover));
                if fault.any() {
                    sink(first, None, fault);
                }
                reading
                    .values(3 * mover + 2, filter)
                    .into_iter()
                    .for_each(|(value, lanes)| sink(first, Some(value), lanes));
            }
        }
        Ok(())
    }

    fn answers(
        &self,
        answer: Answer,
        keys: &[u64],
        places: &[Place],
        verdicts: &[Verdict],
        batch: &mut Batch,
    ) -> Vec<u32> {
        let or_none = |number: Option<u32>| number.map_or(0, |number| number + 1);
        if answer == Answer::Depth {
            let depths = self.solved.and_then(|solved| solved.depths).expect("the query reads depths");
            return depths.of_keys(keys, batch).into_iter().map(or_none).collect();
        }
        let outcomes = self.solved.and_then(|solved| solved.outcomes);
        let verdict =
            |place: Place| outcomes.map_or_else(|| verdicts[place.index as usize], |outcomes| outcomes.at(place));
        let code = |&place: &Place| match (answer, verdict(place)) {
            (Answer::Outcome, verdict) => verdict.outcome() as u32,
            (Answer::Solvable, verdict) => (verdict.outcome() == Outcome::Won).into(),
            (_, verdict) => or_none(verdict.distance()),
        };
        places.iter().map(code).collect()
    }

    fn count_options(&self, keys: &[u64], expansion: &mut Expansion) -> Result<Vec<u32>> {
        let machine = self.machine;
        let mut counts = vec![0; keys.len() / machine.layout.words];
        for (keys, counts) in keys.chunks(machine.batch * machine.layout.words).zip(counts.chunks_mut(machine.batch)) {
            machine.expand(keys, expansion)?;
            expansion.links.iter().for_each(|link| counts[link.parent()] += 1);
        }
        Ok(counts)
    }

    /// The code of a fold of this prober's query over the options of each key.
    fn fold(&self, fold: &OptionFold, keys: &[u64], handed: &[Vec<u32>], scratch: &mut Scratch) -> Result<Vec<u32>> {
        let space = self.solved.expect("a fold needs the positions in memory").space;
        let (words, batch) = (space.machine.layout.words, space.machine.batch);
        let nothing = match fold.combine {
            Combine::Sum => 0,
            Combine::Least => i64::MAX,
            Combine::Greatest => i64::MIN,
        };
        let mut results = vec![Some(nothing); keys.len() / words];
        let Scratch { expansion, batch: lookups, inner, .. } = scratch;
        for (first, keys) in (0..).step_by(batch).zip(keys.chunks(batch * words)) {
            space.budget.check()?;
            space.machine.expand(keys, expansion)?;
            let Expansion { links, children, .. } = &*expansion;
            let places = space.places(children, lookups);
            let of_parents = |codes: &Vec<u32>| links.iter().map(|link| codes[first + link.parent()]).collect();
            let handed: Vec<Vec<u32>> = handed.iter().map(of_parents).collect();
            self.probe(
                children,
                &places,
                &[],
                &handed,
                inner.get_or_insert_default(),
                &mut |first_link, value, lanes| {
                    lanes.for_each(|lane| {
                        let result = &mut results[first + links[first_link + lane].parent()];
                        *result = result.zip(value).and_then(|(so_far, value)| match fold.combine {
                            Combine::Sum => so_far.checked_add(value),
                            Combine::Least => Some(so_far.min(value)),
                            Combine::Greatest => Some(so_far.max(value)),
                        });
                    });
                },
            )?;
        }
        let (low, high) = (fold.bounds.low, fold.bounds.high);
        let code = |result: i64| if (low..=high).contains(&result) { (result - low + 1) as u32 } else { 0 };
        Ok(results.into_iter().map(|result| result.map_or(0, code)).collect())
    }
}

/// Each of a gauge's terms, at each of the rows as far as they are filled.
fn read_codes(gauge: &Gauge, terms: usize, Scratch { rows, registers, .. }: &mut Scratch) -> Vec<Vec<u32>> {
    let mut codes = vec![vec![0; rows.len() / gauge.words]; terms];
    for (first, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES * gauge.words)).filter(|_| terms > 0) {
        let reading = gauge.read(rows, registers);
        for (root, codes) in codes.iter_mut().enumerate() {
            for (code, lanes) in reading.values(root, Lanes::first(rows.len() / gauge.words)) {
                lanes.for_each(|lane| codes[first + lane] = code as u32);
            }
        }
    }
    codes
}
