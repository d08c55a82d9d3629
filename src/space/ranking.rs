//! Finding the layers: a number, read off each position, that no move lowers.
//!
//! It is guessed from sampled moves. Exploring then checks it on every move that there is, and guesses again if
//! one goes down, so no result rests on the guess.
//!
//! A rank adds up counts and codes of slots. Layers too thin to fill batches are joined.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::symmetry::{Element, Symmetry};
use crate::backend::{Expansion, Kernels, Layout, Machine, read_bits};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId};

/// More layers than this would be too thin to fill batches.
const MAX_RANKS: u64 = 1 << 14;
/// Layers are split further only while there are no more than this.
const FINER_RANKS: u64 = 512;
/// Thin layers are joined until they have about this many positions.
const WIDE_LAYER: usize = 1024;
/// Slots are weighed a table at a time; this many bits keep the tables in the nearest cache.
const TABLE_BITS: usize = 10;
/// Slots of no more bits are summed all together, by counting each of their bits.
const SUMMED_BITS: usize = 6;
const SAMPLE_DEPTH: usize = 100;
const SAMPLE_WIDTH: usize = 64;
/// A measure has to move on this many sampled moves to be worth trying.
const EVIDENCE: usize = 8;
/// Only so many codes of a field are counted, and single slots are tried only in games with so few.
const COUNTED_CODES: u32 = 16;
const SINGLE_SLOTS: usize = 128;

/// A move, as the slots that it changes, with their codes before and after.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Change(Vec<(SlotId, Code, Code)>);

impl Change {
    pub fn slots(&self) -> impl Iterator<Item = SlotId> + Clone {
        self.0.iter().map(|change| change.0)
    }

    /// A move of an expanded batch whose child has a rank below this one, if there is any.
    pub fn descent(layout: &Layout, keys: &[u64], expansion: &Expansion, ranks: &[u64], rank: u64) -> Option<Self> {
        // This way of looking is quick where there is none.
        if ranks.iter().fold(0, |lower, &its| lower | u64::from(its < rank)) == 0 {
            return None;
        }
        let link = ranks.iter().position(|&its| its < rank)?;
        let parent = expansion.links[link].parent() * layout.words;
        Some(Self::new(layout, &keys[parent..], &expansion.children[link * layout.words..]))
    }

    pub fn new(layout: &Layout, parent: &[u64], child: &[u64]) -> Self {
        let codes = layout.position(parent).slots.into_iter().zip(layout.position(child).slots);
        Self(
            layout
                .slots()
                .zip(codes)
                .filter(|(_, (old, new))| old != new)
                .map(|(s, (old, new))| (s, old, new))
                .collect(),
        )
    }
}

/// Over a run of slots, the number that hold a code, or else the sum of their codes.
#[derive(Clone, Serialize, Deserialize)]
struct Measure {
    slots: std::ops::Range<u32>,
    code: Option<Code>,
    falls: bool,
}

impl Measure {
    /// Never negative: a falling measure counts down from the most that the slot could give.
    fn weight(&self, slot: SlotId, code: Code, layout: &Layout) -> u64 {
        let weight = self.code.map_or(code, |counted| (code == counted).into()).into();
        match self.most(slot, layout) {
            0 => 0,
            most if self.falls => most.saturating_sub(weight),
            _ => weight,
        }
    }

    fn most(&self, slot: SlotId, layout: &Layout) -> u64 {
        let most = if self.code.is_some() { 1 } else { layout.sizes[slot.index()].saturating_sub(1) };
        if self.slots.contains(&slot.0) { most.into() } else { 0 }
    }

    /// Its greatest value.
    fn top(&self, layout: &Layout) -> u64 {
        self.slots.clone().map(|slot| self.most(SlotId(slot), layout)).sum()
    }

    fn rise(&self, change: &Change, layout: &Layout) -> i64 {
        let weight = |slot, code| self.weight(slot, code, layout) as i64;
        change.0.iter().map(|&(slot, old, new)| weight(slot, new) - weight(slot, old)).sum()
    }
}

/// Some bits of the key, and what they add to the rank, modulo 2^64.
enum Part {
    Table {
        start: usize,
        weights: Vec<u64>,
    },
    /// A multiple of the number in these bits.
    Number {
        start: usize,
        bits: usize,
        weight: u64,
    },
    /// The same weight for each of these bits that is set.
    Bits {
        word: usize,
        mask: u64,
        weight: u64,
    },
}

/// A ranking as a saved table has it: a sum of multiples of measures, less so many of its lowest bits.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RankingTerms {
    measures: Vec<(Measure, u64)>,
    shift: u32,
}

/// Sums of measures in lexicographic order: each never falls on the moves that leave the earlier sums alone.
pub(crate) struct Ranking {
    measures: Vec<(Measure, u64)>,
    base: u64,
    parts: Vec<Part>,
    /// Neighbouring values share a rank, when there would be too many.
    coarseness: u32,
    is_coarsened: bool,
    /// Every rank is below this.
    pub ranks: usize,
}

impl Default for Ranking {
    fn default() -> Self {
        Self { measures: Vec::new(), base: 0, parts: Vec::new(), coarseness: 0, is_coarsened: false, ranks: 1 }
    }
}

impl Ranking {
    pub fn guess(machine: &Machine, sample: &[Change]) -> Self {
        let layout = &machine.layout;
        let candidates = candidates(machine);
        let mut level = sample.iter().collect::<Vec<_>>();
        let mut sums = Vec::new();
        let mut values = 1u64;
        loop {
            let mut steady: Vec<&Measure> = candidates.iter().rev().collect();
            steady.retain(|measure| level.iter().all(|change| measure.rise(change, layout) >= 0));
            let mut sum = Vec::new();
            let mut top = 0;
            loop {
                let fits = |measure: &&Measure| {
                    values == 1 || values.saturating_mul(1 + top + measure.top(layout)) <= FINER_RANKS
                };
                let rises = |measure: &Measure| level.iter().filter(|change| measure.rise(change, layout) > 0).count();
                let best = steady
                    .iter()
                    .copied()
                    .filter(fits)
                    .map(|measure| (rises(measure), measure))
                    .max_by_key(|best| best.0);
                let Some((EVIDENCE.., measure)) = best else { break };
                level.retain(|change| measure.rise(change, layout) == 0);
                top += measure.top(layout);
                sum.push(measure);
            }
            if sum.is_empty() {
                return Self::from_sums(&sums, values, layout);
            }
            values *= 1 + top;
            sums.push((sum, 1 + top));
        }
    }

    /// Each sum comes with the number of values that it can take.
    fn from_sums(sums: &[(Vec<&Measure>, u64)], values: u64, layout: &Layout) -> Self {
        let coarseness = values.div_ceil(MAX_RANKS).next_power_of_two().ilog2();
        let mut factor = values;
        let mut measures = Vec::new();
        for (sum, values) in sums {
            factor /= values;
            measures.extend(sum.iter().map(|&measure| (measure.clone(), factor)));
        }
        Self { coarseness, ranks: ((values - 1) >> coarseness) as usize + 1, ..Self::from_measures(measures, layout) }
    }

    /// With neighbouring ranks joined, if there are more than so many.
    pub fn terms(&self, most_ranks: usize) -> RankingTerms {
        let shift = self.coarseness + self.ranks.div_ceil(most_ranks).next_power_of_two().ilog2();
        RankingTerms { measures: self.measures.clone(), shift }
    }

    /// `None` if no ranking of this layout has such terms.
    pub fn stored(RankingTerms { measures, shift }: &RankingTerms, layout: &Layout) -> Option<Self> {
        let mut top = 0u64;
        for (measure, factor) in measures {
            let sizes = layout.sizes.get(measure.slots.start as usize..measure.slots.end as usize)?;
            sizes.iter().all(|&size| measure.code.is_none() || size <= 1 << TABLE_BITS).then_some(())?;
            top = top.checked_add(factor.checked_mul(measure.top(layout))?)?;
        }
        let ranks = top.checked_shr(*shift).filter(|&top| top < MAX_RANKS)? as usize + 1;
        Some(Self { coarseness: *shift, ranks, ..Self::from_measures(measures.clone(), layout) })
    }

    fn from_measures(measures: Vec<(Measure, u64)>, layout: &Layout) -> Self {
        let mut ranking = Self::default();
        let mut masks: BTreeMap<(usize, u64), u64> = BTreeMap::new();
        for slot in layout.slots().rev().filter(|_| !measures.is_empty()) {
            let weight = |code| {
                measures.iter().map(|(measure, factor)| factor * measure.weight(slot, code, layout)).sum::<u64>()
            };
            let field = layout.field(slot);
            let size = layout.sizes[slot.index()];
            let of_bit = |bit: usize| weight(1 << bit).wrapping_sub(weight(0));
            let by_bits = |code| {
                (0..field.len()).filter(|bit| code >> bit & 1 == 1).map(of_bit).fold(weight(0), u64::wrapping_add)
            };
            // A slot too large for a table is only ever summed, and sums are linear.
            let is_linear = |code: Code| weight(code) == weight(0).wrapping_add(of_bit(0).wrapping_mul(code.into()));
            if field.len() > TABLE_BITS || field.len() > SUMMED_BITS && (0..size).all(is_linear) {
                ranking.base += weight(0);
                let number = Part::Number { start: field.start, bits: field.len(), weight: of_bit(0) };
                ranking.parts.extend((of_bit(0) != 0).then_some(number));
            } else if (0..size).all(|code| weight(code) == by_bits(code)) {
                ranking.base += weight(0);
                field
                    .enumerate()
                    .for_each(|(bit, at)| *masks.entry((at / 64, of_bit(bit))).or_default() |= 1 << (at % 64));
            } else {
                ranking.add_table(field.start, &(0..1 << field.len()).map(weight).collect::<Vec<_>>());
            }
        }
        let masks = masks.into_iter().filter(|&((_, weight), _)| weight != 0);
        ranking.parts.extend(masks.map(|((word, weight), mask)| Part::Bits { word, mask, weight }));
        Self { measures, ..ranking }
    }

    fn add_table(&mut self, at: usize, next: &[u64]) {
        match self.parts.last_mut() {
            Some(Part::Table { start, weights })
                if *start + weights.len().ilog2() as usize == at && weights.len() * next.len() <= 1 << TABLE_BITS =>
            {
                *weights = next.iter().flat_map(|high| weights.iter().map(move |low| high + low)).collect();
            }
            _ => self.parts.push(Part::Table { start: at, weights: next.to_vec() }),
        }
    }

    /// Whether it is plain that a position and its image have one rank.
    pub fn is_kept_by(&self, element: &Element, layout: &Layout) -> bool {
        let weight = |slot, code| {
            self.measures.iter().map(|(measure, factor)| factor * measure.weight(slot, code, layout)).sum::<u64>()
        };
        layout.slots().zip(&element.slots).zip(&layout.sizes).all(|((slot, &image), &size)| {
            size <= COUNTED_CODES
                && (0..size).all(|code| weight(slot, code) == weight(image, element.code(slot.index(), code)))
        })
    }

    pub fn can_be_coarsened(&self) -> bool {
        self.ranks > FINER_RANKS as usize && !self.is_coarsened
    }

    /// The same, with neighbouring layers of about this many positions joined into ones that fill batches.
    pub fn coarsened(self, width: usize) -> Self {
        let shift = (WIDE_LAYER / width.max(1)).max(1).ilog2();
        Self { coarseness: self.coarseness + shift, ranks: ((self.ranks - 1) >> shift) + 1, is_coarsened: true, ..self }
    }

    pub fn is_raised_by(&self, change: &Change, machine: &Machine) -> bool {
        let layout = &machine.layout;
        let mut keys = vec![0; 2 * layout.words];
        for &(slot, old, new) in &change.0 {
            layout.fill(&mut keys[..layout.words], slot, old);
            layout.fill(&mut keys[layout.words..], slot, new);
        }
        let mut ranks = Vec::new();
        self.rank(machine.kernels, layout, &keys, &mut ranks);
        ranks[1] > ranks[0]
    }

    /// Replaces `ranks` by those of the keys.
    pub fn rank(&self, kernels: Kernels, layout: &Layout, keys: &[u64], ranks: &mut Vec<u64>) {
        ranks.clear();
        ranks.resize(keys.len() / layout.words, self.base);
        kernels.run_on(
            layout.words,
            #[inline(always)]
            |words| {
                for part in &self.parts {
                    let each = ranks.iter_mut().zip(keys.chunks_exact(words));
                    match *part {
                        Part::Table { start, ref weights } => {
                            add_weights(each, start, weights.len().ilog2() as usize, |code| weights[code as usize]);
                        }
                        Part::Number { start, bits, weight } => {
                            add_weights(each, start, bits, |code| code.wrapping_mul(weight));
                        }
                        Part::Bits { word, mask, weight } => {
                            for (rank, key) in each {
                                *rank = rank.wrapping_add(
                                    weight.wrapping_mul((key[word.min(words - 1)] & mask).count_ones().into()),
                                );
                            }
                        }
                    }
                }
                if self.coarseness > 0 {
                    for rank in ranks.iter_mut() {
                        *rank >>= self.coarseness;
                    }
                }
            },
        );
    }
}

/// Adds to each rank the weight of some bits of its key.
#[inline(always)]
fn add_weights<'a>(
    each: impl Iterator<Item = (&'a mut u64, &'a [u64])>,
    start: usize,
    bits: usize,
    weight: impl Fn(u64) -> u64,
) {
    let (word, shift, mask) = (start / 64, start % 64, (1 << bits) - 1);
    if shift + bits <= 64 {
        for (rank, key) in each {
            *rank = rank.wrapping_add(weight(key[word.min(key.len() - 1)] >> shift & mask));
        }
    } else {
        for (rank, key) in each {
            *rank = rank.wrapping_add(weight(read_bits(key, start, bits)));
        }
    }
}

fn candidates(machine: &Machine) -> Vec<Measure> {
    let sizes = &machine.layout.sizes;
    let field = |slot: &u32| match machine.rules().and_then(|rules| rules.heads().frame.slots.get(*slot as usize)) {
        Some(frame) => frame.field,
        None => sizes[*slot as usize],
    };
    let slots: Vec<u32> = (0..sizes.len() as u32).collect();
    let mut measures = Vec::new();
    let mut add = |slots: std::ops::Range<u32>, code| {
        measures.extend([false, true].map(|falls| Measure { slots: slots.clone(), code, falls }));
    };
    for run in slots.chunk_by(|a, b| field(a) == field(b)) {
        let largest = run.iter().map(|&slot| sizes[slot as usize]).max().unwrap_or(0);
        let codes = (0..largest.min(COUNTED_CODES)).filter(|_| largest <= 1 << TABLE_BITS).map(Some);
        codes.chain([None]).for_each(|code| add(run[0]..run[0] + run.len() as u32, code));
    }
    if slots.len() <= SINGLE_SLOTS {
        for &slot in &slots {
            add(slot..slot + 1, None);
        }
    }
    measures
}

/// Moves met on random walks from these keys. The seed is fixed, so that a game is always laid out the same way.
pub(super) fn sample(
    machine: &Machine,
    symmetry: &Symmetry,
    mut keys: Vec<u64>,
    budget: &Budget,
) -> Result<Vec<Change>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut expansion = Expansion::default();
    let mut changes = Vec::new();
    let words = machine.layout.words;
    let width = SAMPLE_WIDTH.min(machine.batch);
    keys.truncate(width * words);
    symmetry.canonicalise(&mut keys, &mut expansion.registers);
    for _ in 0..SAMPLE_DEPTH {
        budget.check()?;
        machine.expand(&keys, &mut expansion)?;
        let picked = random.choose_multiple(0..expansion.links.len(), width);
        let mut children: Vec<u64> =
            picked.iter().flat_map(|i| &expansion.children[i * words..][..words]).copied().collect();
        symmetry.canonicalise(&mut children, &mut expansion.registers);
        for (&i, child) in picked.iter().zip(children.chunks_exact(words)) {
            changes.push(Change::new(&machine.layout, &keys[expansion.links[i].parent() * words..][..words], child));
        }
        keys = children;
        if keys.is_empty() {
            break;
        }
    }
    Ok(changes)
}
