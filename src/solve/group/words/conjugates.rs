//! Words in a symmetric or alternating group: counters are first brought home by generators that leave the finished
//! ones alone, and the rest by conjugates of one 3-cycle.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{LONGEST, Letter, Speller, Word};
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::group::permutation::Permutation;

/// About how many 3-cycles are tabulated: all of them, up to 75 points or so.
const TABLE_SIZE: usize = 400_000;

/// The 3-cycle that takes the first point to the second, and that to the third.
type Triple = [u16; 3];

pub(super) fn spell(
    speller: &Speller,
    cycle: &Word,
    points: usize,
    element: &Permutation,
    budget: &Budget,
) -> Result<Option<Word>> {
    let mut touching = vec![Vec::new(); speller.degree];
    for letter in speller.alphabet() {
        speller.tour(letter).permutation.support().for_each(|point| touching[point].push(letter));
    }
    let mut work = Work { speller, letters: Vec::new(), rest: element.clone() };
    work.place_directly(&touching, budget)?;
    if work.rest.is_odd() {
        let odd = speller.alphabet().filter(|&letter| speller.tour(letter).permutation.is_odd());
        let Some(letter) = odd.min_by_key(|&letter| speller.tour(letter).permutation.support().count()) else {
            return Ok(None);
        };
        work.play(&speller.word(letter));
    }
    // A large table pays only if many counters are left.
    let per_pair = if 3 * work.rest.support().count() > points { TABLE_SIZE / (points * points) } else { 0 };
    let table = Table::new(speller, cycle, &touching, per_pair.max(1), budget)?;
    while !work.rest.is_identity() {
        budget.check()?;
        let Some(word) = table.best_step(&work.rest).filter(|_| work.letters.len() < LONGEST) else { return Ok(None) };
        work.play(&word);
    }
    Ok(Some(Word { letters: work.letters, permutation: element.clone() }))
}

struct Work<'a> {
    speller: &'a Speller,
    letters: Vec<Letter>,
    /// Where the counter now at each point has yet to go.
    rest: Permutation,
}

impl Work<'_> {
    fn play(&mut self, word: &Word) {
        self.letters.extend(&word.letters);
        self.rest = word.permutation.inverse().then(&self.rest);
    }

    /// Fills the points that are dearest to get at first, as one fills the far row of a sliding puzzle.
    fn place_directly(&mut self, touching: &[Vec<Letter>], budget: &Budget) -> Result<()> {
        let speller = self.speller;
        let mut points: Vec<usize> = (0..speller.degree).collect();
        points.sort_by_key(|&point| Reverse(touching[point].iter().map(|&l| speller.tour(l).steps.len()).min()));
        let mut usable = vec![true; speller.letters.len()];
        for home in points {
            budget.check()?;
            // Searching back from the point gives each other point the letter that takes it one step nearer.
            let mut nearer = FxHashMap::from_iter([(home, None)]);
            let mut pending = VecDeque::from([home]);
            while let Some(point) = pending.pop_front() {
                for &letter in touching[point].iter().filter(|&&letter| usable[letter as usize]) {
                    let next = speller.tour(letter).permutation.image(point);
                    nearer.entry(next).or_insert_with(|| {
                        pending.push_back(next);
                        Some(letter ^ 1)
                    });
                }
            }
            let mut at = self.rest.inverse().image(home);
            while let Some(&Some(letter)) = nearer.get(&at) {
                at = speller.tour(letter).permutation.image(at);
                self.play(&speller.word(letter));
            }
            if at == home {
                touching[home].iter().for_each(|&letter| usable[letter as usize] = false);
            }
        }
        Ok(())
    }
}

/// For each pair of points, the cheapest few 3-cycles that take the one to the other.
struct Table<'a> {
    speller: &'a Speller,
    seeds: Vec<Word>,
    entries: Vec<Entry>,
    by_pair: FxHashMap<[u16; 2], Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    cost: usize,
    triple: Triple,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Seed(u32),
    Conjugate { of: u32, by: Letter },
}

impl<'a> Table<'a> {
    fn new(
        speller: &'a Speller,
        cycle: &Word,
        touching: &[Vec<Letter>],
        per_pair: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let letters = speller.alphabet().map(|letter| speller.word(letter));
        let mut seeds: Vec<Word> = letters.filter(|word| word.permutation.support().count() == 3).collect();
        seeds.extend([cycle.clone(), cycle.inverse()]);
        let mut pending = BinaryHeap::new();
        for (index, seed) in (0..).zip(&seeds) {
            let next = |point: usize| seed.permutation.image(point);
            for point in seed.permutation.support() {
                let triple = [point, next(point), next(next(point))].map(|point| point as u16);
                pending.push(Reverse(Entry { cost: speller.cost(seed), triple, origin: Origin::Seed(index) }));
            }
        }
        let mut table = Self { speller, seeds, entries: Vec::new(), by_pair: FxHashMap::default() };
        let mut kept = FxHashSet::default();
        while let Some(Reverse(entry)) = pending.pop() {
            budget.check()?;
            let ([a, b, _], of) = (entry.triple, table.entries.len() as u32);
            let fellows = table.by_pair.entry([a, b]).or_default();
            if fellows.len() >= per_pair || !kept.insert(entry.triple) {
                continue;
            }
            fellows.push(of);
            table.entries.push(entry);
            let mut letters: Vec<Letter> =
                entry.triple.iter().flat_map(|&x| &touching[usize::from(x)]).copied().collect();
            letters.sort_unstable();
            letters.dedup();
            for by in letters {
                let triple = entry.triple.map(|point| speller.tour(by).permutation.image(point.into()) as u16);
                if !kept.contains(&triple) && table.between(triple[0], triple[1]).count() < per_pair {
                    let cost = entry.cost + speller.tour(by).steps.len() + speller.tour(by ^ 1).steps.len();
                    pending.push(Reverse(Entry { cost, triple, origin: Origin::Conjugate { of, by } }));
                }
            }
        }
        Ok(table)
    }

    fn between(&self, from: u16, to: u16) -> impl Iterator<Item = &Entry> {
        self.by_pair.get(&[from, to]).into_iter().flatten().map(|&index| &self.entries[index as usize])
    }

    fn word(&self, entry: &Entry) -> Word {
        let mut origin = entry.origin;
        let mut conjugator = Word::empty(self.speller.degree);
        loop {
            match origin {
                Origin::Seed(seed) => return self.seeds[seed as usize].conjugate(&conjugator),
                Origin::Conjugate { of, by } => {
                    conjugator = self.speller.word(by).then(&conjugator);
                    origin = self.entries[of as usize].origin;
                }
            }
        }
    }

    /// A 3-cycle of misplaced counters that brings at least one of them home.
    fn best_step(&self, rest: &Permutation) -> Option<Word> {
        let goes = |point: u16| rest.image(point.into()) as u16;
        let misplaced = || rest.support().map(|point| point as u16);
        let useful =
            misplaced().flat_map(|from| self.between(from, goes(from))).filter(|e| goes(e.triple[2]) != e.triple[2]);
        let price = |&&Entry { cost, triple: [a, b, c], .. }: &&Entry| {
            6 * cost / (1 + usize::from(goes(b) == c) + usize::from(goes(c) == a))
        };
        if let Some(entry) = useful.min_by_key(price) {
            return Some(self.word(entry));
        }
        let a = misplaced().next()?;
        let third =
            Some(goes(goes(a))).filter(|&c| c != a).or_else(|| misplaced().find(|&c| c != a && c != goes(a)))?;
        self.compose([a, goes(a), third])
    }

    /// Any 3-cycle, from one that has its first two points right and one that can put the third right.
    fn compose(&self, triple @ [a, b, c]: Triple) -> Option<Word> {
        let near = self.between(a, b).next()?;
        let parts = [self.word(near), self.word(self.between(near.triple[2], c).next()?)];
        let parts = [parts[0].inverse(), parts[1].inverse(), parts[0].clone(), parts[1].clone()];
        let wanted = Permutation::cycle(self.speller.degree, &triple.map(usize::from));
        // The two generate the alternating group on four or five points, so this search is short.
        let mut pending = VecDeque::from([Word::empty(self.speller.degree)]);
        let mut seen = FxHashSet::default();
        while let Some(word) = pending.pop_front() {
            if word.permutation == wanted {
                return Some(word);
            }
            pending
                .extend(parts.iter().map(|part| word.then(part)).filter(|next| seen.insert(next.permutation.clone())));
        }
        None
    }
}
