//! How many moves lead into a position, judged by what moves were seen to leave behind.
//!
//! Random play crowds into the positions that have many parents. Weighing by this count spreads it out again.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::backend::Expansion;
use crate::error::Result;
use crate::space::Scheme;
use crate::space::ranking::Ranking;

/// Rules with more different changes than this are too slow to weigh, and too various to learn.
const MOST_CHANGES: usize = 400;
const WALKS: usize = 512;
const LONGEST_WALK: usize = 120;

/// For each change that a move can make: the bits that were the same after it every time, and their values.
pub(super) struct Inroads {
    masks: Vec<u64>,
    values: Vec<u64>,
}

/// Whether every sampled move leaves its layer.
pub(super) fn is_layered(scheme: &Scheme, ranking: &Ranking) -> bool {
    scheme.sample.iter().all(|change| ranking.is_raised_by(change, &scheme.machine))
}

impl Inroads {
    /// `None` where moves stay in their layer, since the parents of a position may then lie beyond it.
    pub fn learn(scheme: &Scheme, ranking: &Ranking) -> Result<Option<Self>> {
        let machine = &scheme.machine;
        if machine.rules().is_none() || !is_layered(scheme, ranking) {
            return Ok(None);
        }
        let words = machine.layout.words;
        let walks = WALKS.min(machine.batch);
        let mut random = Rng::with_seed(0);
        let mut expansion = Expansion::default();
        let mut keys = scheme.seeds.draw(words, walks, &mut random);
        let mut numbers = FxHashMap::<Vec<u64>, usize>::default();
        let mut inroads = Self { masks: Vec::new(), values: Vec::new() };
        let mut change = Vec::new();
        for _ in 0..LONGEST_WALK {
            scheme.budget.check()?;
            machine.expand(&keys, &mut expansion)?;
            let mut next = Vec::new();
            for place in random.choose_multiple(0..expansion.links.len(), walks) {
                let parent = &keys[expansion.links[place].parent() * words..][..words];
                let child = &expansion.children[place * words..][..words];
                change.clear();
                change.extend(parent.iter().zip(child).flat_map(|(old, new)| [old & !new, new & !old]));
                let number = numbers.get(&change).copied().unwrap_or_else(|| {
                    numbers.insert(change.clone(), numbers.len());
                    inroads.masks.extend(std::iter::repeat_n(!0, words));
                    inroads.values.extend(child);
                    numbers.len() - 1
                });
                for (at, word) in (number * words..).zip(child) {
                    inroads.masks[at] &= !(inroads.values[at] ^ word);
                }
                next.extend(child);
            }
            if numbers.len() > MOST_CHANGES {
                return Ok(None);
            }
            if next.is_empty() {
                break;
            }
            keys = next;
        }
        Ok(Some(inroads))
    }

    /// No count is greater.
    pub fn len(&self) -> usize {
        self.masks.len()
    }

    pub fn leading_to(&self, key: &[u64]) -> usize {
        if let &[word] = key {
            return self.masks.iter().zip(&self.values).filter(|&(mask, value)| (word ^ value) & mask == 0).count();
        }
        // With no early exit there is no branch to guess wrong.
        let misfits = |first: usize| {
            (first..).zip(key).fold(0, |bits, (at, word)| bits | (word ^ self.values[at]) & self.masks[at])
        };
        (0..self.masks.len() / key.len()).filter(|change| misfits(change * key.len()) == 0).count()
    }
}
