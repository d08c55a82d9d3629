//! Words in any group, by Minkwitz's method: short words are sifted into the stabiliser chain, and each coset keeps
//! the shortest that has reached it.

use rustc_hash::FxHashMap;

use super::{LONGEST, Speller, Word};
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::group::chain::Group;
use crate::solve::group::permutation::Permutation;

/// Work is counted in points and letters multiplied. Improving stops after the first figure, and trying after the second.
const ENOUGH_WORK: usize = 60_000_000;
const MOST_WORK: usize = 3_000_000_000;
const WORDS_A_ROUND: usize = 500;

struct Table<'a> {
    speller: &'a Speller,
    bases: Vec<usize>,
    /// For each level and each point of its orbit, a word that takes the point to the base point, and its cost.
    homeward: Vec<FxHashMap<usize, (Word, usize)>>,
    /// Words that have entered a level since its entries were last multiplied together.
    fresh: Vec<(usize, usize)>,
    /// Longer words are dropped.
    limit: usize,
    work: usize,
}

pub(super) fn spell(speller: &Speller, group: &Group, element: &Permutation, budget: &Budget) -> Result<Option<Word>> {
    let bases: Vec<usize> = group.levels().iter().map(|level| level.orbit[0]).collect();
    let homeward = bases.iter().map(|&base| FxHashMap::from_iter([(base, (Word::empty(speller.degree), 0))])).collect();
    let limit = 8 * speller.letters.iter().map(|tour| tour.steps.len()).max().unwrap_or(1);
    let mut table = Table { speller, bases, homeward, fresh: Vec::new(), limit, work: 0 };
    let ball = speller.ball(WORDS_A_ROUND, budget)?;
    if ball.is_empty() {
        return Ok(Some(Word::empty(speller.degree)));
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pick = || &ball[rng.u32(..ball.len() as u32) as usize];
    for word in &ball {
        table.sift(0, word.clone());
    }
    loop {
        let filled = table.filled();
        for _ in 0..WORDS_A_ROUND {
            table.sift(0, pick().then(pick()));
        }
        let improved = table.multiply_entries(budget)?;
        if table.word_for(element).is_some() {
            if !improved || table.work > ENOUGH_WORK {
                break;
            }
        } else if table.work > MOST_WORK {
            return Ok(None);
        } else if table.filled() < filled + filled / 16 + 1 {
            table.limit = LONGEST.min(table.limit + table.limit / 4);
        }
    }
    // A few opening moves lead to other cosets, some with much shorter words.
    let opened =
        ball.iter().filter_map(|first| Some(first.then(&table.word_for(&first.permutation.inverse().then(element))?)));
    Ok(table.word_for(element).into_iter().chain(opened).min_by_key(|word| speller.cost(word)))
}

impl Table<'_> {
    fn filled(&self) -> usize {
        self.homeward.iter().map(FxHashMap::len).sum()
    }

    fn word_for(&self, element: &Permutation) -> Option<Word> {
        let undone = element.inverse();
        let mut word = Word::empty(self.speller.degree);
        for (&base, level) in self.bases.iter().zip(&self.homeward) {
            word = word.then(&level.get(&word.permutation.image(undone.image(base)))?.0);
        }
        Some(word)
    }

    /// The word has to fix the base points above this depth.
    fn sift(&mut self, from: usize, mut word: Word) {
        for depth in from..self.bases.len() {
            let base = self.bases[depth];
            let image = word.permutation.image(self.bases[depth]);
            if image == base {
                continue;
            }
            self.work += 4 * (self.speller.degree + word.letters.len());
            if self.speller.cost(&word) > self.limit {
                return;
            }
            let rest = self.homeward[depth].get(&image).map(|(home, _)| word.then(home));
            let inverse = word.inverse();
            self.offer(depth, inverse.permutation.image(base), word);
            self.offer(depth, image, inverse);
            let Some(rest) = rest else { return };
            word = rest;
        }
    }

    fn offer(&mut self, depth: usize, point: usize, word: Word) {
        let cost = self.speller.cost(&word);
        if self.homeward[depth].get(&point).is_none_or(|known| cost < known.1) {
            self.homeward[depth].insert(point, (word, cost));
            self.fresh.push((depth, point));
        }
    }

    /// Sifts the products of each fresh entry with the others of its level, and moves it on by the entries below.
    /// False if there was none.
    fn multiply_entries(&mut self, budget: &Budget) -> Result<bool> {
        let mut fresh = std::mem::take(&mut self.fresh);
        fresh.sort_unstable();
        fresh.dedup();
        for &(depth, point) in &fresh {
            budget.check()?;
            let (entry, extra) = self.homeward[depth][&point].clone();
            let others: Vec<Word> = self.homeward[depth].values().map(|(word, _)| word.clone()).collect();
            for other in &others {
                self.sift(depth, entry.then(other));
                self.sift(depth, other.then(&entry));
            }
            // An element of a stabiliser also joins up the orbits of the levels above it.
            for above in 0..depth {
                let reached = self.homeward[above].iter().filter_map(|(&point, (home, cost))| {
                    let start = entry.permutation.image(point);
                    let better = self.homeward[above].get(&start).is_none_or(|known| cost + extra < known.1);
                    better.then(|| (start, entry.inverse().then(home)))
                });
                for (start, word) in reached.collect::<Vec<_>>() {
                    self.offer(above, start, word);
                }
                self.work += self.homeward[above].len();
            }
        }
        Ok(!fresh.is_empty())
    }
}
