//! Writing elements of a group as short words in its generators.

mod conjugates;
mod minkwitz;
mod three_cycle;

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chain::Group;
use super::moves::{Moves, TransitionId};
use super::permutation::Permutation;
use super::tours::Tour;
use crate::budget::Budget;
use crate::error::Result;

/// No word is made of more moves than this.
const LONGEST: usize = 2_000_000;

/// Generator i is letter 2i, and its inverse is letter 2i + 1.
type Letter = u32;

/// An element, with a way to write it.
#[derive(Clone, Debug)]
struct Word {
    letters: Vec<Letter>,
    permutation: Permutation,
}

impl Word {
    fn empty(degree: usize) -> Self {
        Self { letters: Vec::new(), permutation: Permutation::identity(degree) }
    }

    fn then(&self, other: &Self) -> Self {
        let facing = self.letters.iter().rev().zip(&other.letters);
        let cancelled = facing.take_while(|&(a, b)| a ^ 1 == *b).count();
        let letters = [&self.letters[..self.letters.len() - cancelled], &other.letters[cancelled..]].concat();
        Self { letters, permutation: self.permutation.then(&other.permutation) }
    }

    fn inverse(&self) -> Self {
        Self {
            letters: self.letters.iter().rev().map(|letter| letter ^ 1).collect(),
            permutation: self.permutation.inverse(),
        }
    }

    /// Does to the images under `by` what this does to the points themselves.
    fn conjugate(&self, by: &Self) -> Self {
        by.inverse().then(self).then(by)
    }
}

pub(super) struct Speller {
    degree: usize,
    letters: Vec<Tour>,
    three_cycle: OnceLock<Option<Word>>,
}

impl Speller {
    /// `None` if undoing some generator takes too many moves.
    pub fn new(moves: &Moves, generators: &[Tour]) -> Option<Self> {
        let mut letters = Vec::new();
        for tour in generators {
            // What no move undoes is undone by doing it often enough.
            let steps = moves.reversed(&tour.steps).or_else(|| {
                let times = tour.permutation.order()? - 1;
                (times <= LONGEST / tour.steps.len()).then(|| tour.steps.repeat(times))
            })?;
            letters.extend([tour.clone(), Tour { steps, permutation: tour.permutation.inverse() }]);
        }
        Some(Self { degree: moves.written.len(), letters, three_cycle: OnceLock::new() })
    }

    /// Steps that make an element of the group, or `None` if no word of a useful length is found.
    pub fn spell(&self, group: &Group, element: &Permutation, budget: &Budget) -> Result<Option<Vec<TransitionId>>> {
        let mut word = None;
        if group.giant().is_some()
            && group.transitivity() >= 3
            && let Some(cycle) = self.three_cycle_word(group, budget)?
        {
            word = conjugates::spell(self, cycle, group.orbits()[0].len(), element, budget)?;
        }
        if word.is_none() {
            word = minkwitz::spell(self, group, element, budget)?;
        }
        Ok(word.and_then(|word| self.steps(&word)))
    }

    /// Steps that make some 3-cycle.
    pub fn three_cycle(&self, group: &Group, budget: &Budget) -> Result<Option<Vec<TransitionId>>> {
        Ok(self.three_cycle_word(group, budget)?.and_then(|word| self.steps(word)))
    }

    fn three_cycle_word(&self, group: &Group, budget: &Budget) -> Result<Option<&Word>> {
        if let Some(known) = self.three_cycle.get() {
            return Ok(known.as_ref());
        }
        let word = match group.three_cycle(budget)? {
            None => None,
            Some(cycle) => match three_cycle::search(self, budget)? {
                None => minkwitz::spell(self, group, &cycle, budget)?,
                found => found,
            },
        };
        Ok(self.three_cycle.get_or_init(|| word).as_ref())
    }

    fn alphabet(&self) -> std::ops::Range<Letter> {
        0..self.letters.len() as Letter
    }

    fn tour(&self, letter: Letter) -> &Tour {
        &self.letters[letter as usize]
    }

    fn word(&self, letter: Letter) -> Word {
        Word { letters: vec![letter], permutation: self.tour(letter).permutation.clone() }
    }

    /// The number of moves.
    fn cost(&self, word: &Word) -> usize {
        word.letters.iter().map(|&letter| self.tour(letter).steps.len()).sum()
    }

    fn steps(&self, word: &Word) -> Option<Vec<TransitionId>> {
        let steps = word.letters.iter().flat_map(|&letter| &self.tour(letter).steps);
        (self.cost(word) <= LONGEST).then(|| steps.copied().collect())
    }

    /// About so many distinct elements, those of the fewest letters first.
    fn ball(&self, size: usize, budget: &Budget) -> Result<Vec<Word>> {
        let mut found = IndexMap::<Permutation, Vec<Letter>, FxBuildHasher>::default();
        found.insert(Permutation::identity(self.degree), Vec::new());
        let mut expanded = 0;
        while let Some((element, letters)) = found.get_index(expanded).filter(|_| found.len() < size) {
            budget.check()?;
            let element = element.clone();
            let letters = letters.clone();
            for letter in self.alphabet() {
                let next = element.then(&self.tour(letter).permutation);
                found.entry(next).or_insert_with(|| [&letters[..], &[letter]].concat());
            }
            expanded += 1;
        }
        Ok(found.into_iter().skip(1).map(|(permutation, letters)| Word { letters, permutation }).collect())
    }
}
