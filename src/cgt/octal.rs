//! Octal games: the Grundy values of single heaps by the sparse-space method, and their periods.
//!
//! In many of these games nearly all values have an odd number of bits in some mask. Two such *common* heaps add up to
//! a *rare* value, so every common value among a heap's options comes from a split with a rare part, and those are few.
//! The other splits are looked at only until each smaller rare value has turned up.

use std::str::FromStr;

use crate::budget::Budget;
use crate::error::{Error, Result};

/// The values are looked over for a period and a better mask first at this heap, and then each time that it has grown
/// by half.
const FIRST_REVIEW: usize = 64;
/// The most digits in a code.
const LONGEST_CODE: usize = 4096;

/// For each number of beans that may be taken: 1 if nothing may be left, plus 2 if one heap may, plus 4 if two may.
pub(crate) struct Octal(Vec<u8>);

/// From the heap `preperiod` on, the values repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub preperiod: usize,
    pub length: usize,
}

impl FromStr for Octal {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self> {
        let mistake = |cause: String| {
            Error::input(format!("this is not an octal code: {cause}"))
                .advise("Kayles is \"0.77\": digit k adds 1, 2 and 4 if taking k may leave no heap, one and two")
        };
        let (whole, digits) = code.trim().split_once(['.', '·']).ok_or_else(|| mistake("it has no point".into()))?;
        let first = match whole {
            "" | "0" => 0,
            "4" => 4,
            _ => return Err(mistake("only 0 or 4 may stand before the point".into())),
        };
        let digit = |c: char| {
            let digit = c.to_digit(8).map(|digit| digit as u8);
            digit.ok_or_else(|| mistake(format!("`{}` is no digit from 0 to 7", c.escape_debug())))
        };
        let mut digits = std::iter::once(Ok(first)).chain(digits.chars().map(digit)).collect::<Result<Vec<u8>>>()?;
        if digits.len() == 1 && first == 0 {
            return Err(mistake("no digit follows the point".into()));
        }
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).unwrap_or(0) + 1);
        if digits.len() > LONGEST_CODE + 1 {
            return Err(Error::limit(format!("this code is too long: the limit is {LONGEST_CODE} digits")));
        }
        Ok(Self(digits))
    }
}

impl Octal {
    /// Of the heaps from 0 to `last`.
    pub fn values(&self, last: usize, budget: &Budget) -> Result<Vec<u32>> {
        let (mut values, period) = self.tabulate(last, budget)?;
        budget.reserve(4 * last as u64)?;
        while let Some(period) = period.filter(|_| values.len() <= last) {
            values.push(values[values.len() - period.length]);
        }
        Ok(values)
    }

    /// The least period, if the heaps up to `last` prove it.
    pub fn period(&self, last: usize, budget: &Budget) -> Result<Option<Period>> {
        Ok(self.tabulate(last, budget)?.1)
    }

    /// Stops early once a period is proved.
    fn tabulate(&self, last: usize, budget: &Budget) -> Result<(Vec<u32>, Option<Period>)> {
        let phase = budget.phase("valuing heaps", Some(last as u64));
        let mut table = Table::new(self);
        let mut review = FIRST_REVIEW;
        loop {
            let end = review.min(last);
            budget.reserve(24 * end as u64)?;
            while table.values.len() <= end {
                budget.check()?;
                table.push_next();
                phase.advance(1);
            }
            let period = self.proved_period(&table.values);
            if period.is_some() || end == last {
                return Ok((table.values, period));
            }
            table.choose_mask();
            review += review / 2;
        }
    }

    /// By the theorem of Guy and Smith.
    fn proved_period(&self, values: &[u32]) -> Option<Period> {
        let count = values.len();
        let back = |place: usize| values[count - 1 - place];
        // The Z algorithm: for each shift, how many values from the end agree with those so much earlier.
        let mut agreeing = vec![0; count / 2 + 1];
        let (mut from, mut to) = (0, 0);
        (1..=count / 2).find_map(|length| {
            let mut run = if length < to { agreeing[length - from].min(to - length) } else { 0 };
            while length + run < count && back(run) == back(length + run) {
                run += 1;
            }
            agreeing[length] = run;
            if length + run > to {
                (from, to) = (length, length + run);
            }
            let preperiod = count - length - run;
            (count >= 2 * preperiod.max(1) + 2 * length + self.0.len() - 1).then_some(Period { preperiod, length })
        })
    }
}

struct Table<'a> {
    digits: &'a [u8],
    /// The numbers of beans whose taking may leave two heaps.
    splitting: Vec<usize>,
    values: Vec<u32>,
    /// Bit 0 stands for the parity of the heap, and the others for the bits of its value.
    mask: u32,
    /// The heaps from 1 that have an even number of bits in the mask. Kept only if there is a mask.
    rare: Vec<usize>,
    /// For each value below a power of two that exceeds them all: one more than the last heap with such an option.
    seen: Vec<usize>,
}

impl<'a> Table<'a> {
    fn new(Octal(digits): &'a Octal) -> Self {
        let splitting = (0..digits.len()).filter(|&taken| digits[taken] & 4 != 0).collect();
        Self { digits, splitting, values: vec![0], mask: 0, rare: Vec::new(), seen: vec![0; 2] }
    }

    fn is_rare(&self, heap: usize, value: u32) -> bool {
        ((value << 1 | heap as u32 & 1) & self.mask).count_ones().is_multiple_of(2)
    }

    fn push_next(&mut self) {
        let heap = self.values.len();
        let value = self.mex(heap);
        self.values.push(value);
        if value as usize >= self.seen.len() {
            self.seen.resize(2 * self.seen.len(), 0);
        }
        if self.mask != 0 && self.is_rare(heap, value) {
            self.rare.push(heap);
        }
    }

    fn mex(&mut self, heap: usize) -> u32 {
        let stamp = heap + 1;
        for (taken, &digit) in self.digits.iter().enumerate().take(heap + 1) {
            if digit & (if taken == heap { 1 } else { 2 }) != 0 {
                self.seen[self.values[heap - taken] as usize] = stamp;
            }
        }
        let rests = || self.splitting.iter().filter(|&&taken| taken + 2 <= heap).map(|taken| heap - taken);
        for rest in rests() {
            for &part in self.rare.iter().take_while(|&&part| part < rest) {
                self.seen[(self.values[part] ^ self.values[rest - part]) as usize] = stamp;
            }
        }
        // No split into two common heaps has this value, so it is the mex unless a smaller one is missing too.
        let parity = heap + self.splitting.first().unwrap_or(&0);
        let is_bound = |&value: &usize| self.seen[value] != stamp && !self.is_rare(parity, value as u32);
        let bound = (0..self.seen.len()).find(is_bound).unwrap_or(self.seen.len());
        let first_unseen = |seen: &[usize], from: usize| (from..bound).find(|&value| seen[value] != stamp);
        let mut least = first_unseen(&self.seen, 0);
        // A stretch of each kind of split in turn, since a value may come of only one kind.
        let mut from = 1;
        while let Some(missing) = least.filter(|_| 2 * from <= heap) {
            let to = from + 32 + from / 4;
            for rest in rests().filter(|rest| 2 * from <= *rest) {
                let smaller = &self.values[from..to.min(rest / 2 + 1)];
                for (a, b) in smaller.iter().zip(self.values[..=rest - from].iter().rev()) {
                    self.seen[(a ^ b) as usize] = stamp;
                }
            }
            least = first_unseen(&self.seen, missing);
            from = to;
        }
        least.unwrap_or(bound) as u32
    }

    /// The one that makes fewest heaps rare, by a Walsh-Hadamard transform of the counts.
    fn choose_mask(&mut self) {
        let mut excess = vec![0i64; 2 * self.seen.len()];
        for (heap, &value) in self.values.iter().enumerate() {
            excess[(value as usize) << 1 | heap & 1] += 1;
        }
        for half in (0..excess.len().ilog2()).map(|bit| 1 << bit) {
            for (low, high) in excess.chunks_mut(2 * half).map(|block| block.split_at_mut(half)) {
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        // The heap's parity says something of its parts only if every split takes a number of the same parity.
        let has_parity = self.splitting.windows(2).all(|pair| pair[0] % 2 == pair[1] % 2);
        let best = (2..excess.len()).filter(|mask| has_parity || mask % 2 == 0).min_by_key(|&mask| excess[mask]);
        self.mask = best.filter(|&mask| -2 * excess[mask] > self.values.len() as i64).unwrap_or(0) as u32;
        let heaps = 1..if self.mask == 0 { 0 } else { self.values.len() };
        self.rare = heaps.filter(|&heap| self.is_rare(heap, self.values[heap])).collect();
    }
}
