//! Which process a position belongs to.
//!
//! Only the leading bits of its stored key decide. A share is then made of stretches of neighbours, which compress as well
//! as the whole does, and most moves stay within it.

use serde::{Deserialize, Serialize};

use super::order::Order;
use crate::backend::Expansion;
use crate::error::Result;
use crate::ground::Play;
use crate::space::Scheme;
use crate::tables::keys::sort;

pub(crate) const MOST_SHARES: usize = 1024;
const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
/// A layer should fall into so many stretches for each share. Its shares then differ by a few parts in a hundred.
const STRETCHES: usize = 512;
/// Play is sampled by so many positions, to this depth.
const SAMPLE: (usize, usize) = (1024, 100);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Shares {
    pub count: usize,
    /// The lowest bits of a stored key, which do not count.
    pub ignored_bits: usize,
    /// Nor do these bits of its first word.
    pub ignored_mask: u64,
}

impl Default for Shares {
    fn default() -> Self {
        Self { count: 1, ignored_bits: 0, ignored_mask: 0 }
    }
}

impl Shares {
    /// No result rests on how well it chooses.
    pub fn choose(count: usize, scheme: &Scheme, order: Order) -> Result<Self> {
        if count == 1 || !scheme.is_compiled() {
            return Ok(Self { count, ..Self::default() });
        }
        let machine = &scheme.machine;
        let words = machine.layout.words;
        let mut random = fastrand::Rng::with_seed(0);
        let mut expansion = Expansion::default();
        let mut keys = scheme.seeds.sample(words, SAMPLE.0);
        let mut choices = Vec::new();
        for _ in 0..SAMPLE.1 {
            scheme.budget.check()?;
            let mut children = Vec::new();
            for keys in keys.chunks(machine.batch * words) {
                machine.expand(keys, &mut expansion)?;
                children.extend(
                    random.choose_multiple(expansion.children.chunks_exact(words), 4 * keys.len() / words).concat(),
                );
            }
            order.canonicalise(&scheme.symmetry, &mut children, &mut expansion.registers);
            sort(&mut children, words, false);
            keys = random.choose_multiple(children.chunks_exact(words), SAMPLE.0).concat();
            if keys.len() == SAMPLE.0 * words {
                let mut stored = keys.clone();
                order.turn(machine.kernels, &mut stored);
                sort(&mut stored, words, false);
                choices.push(most_ignorable(&stored, words, count));
            }
        }
        choices.sort_unstable();
        // Nearly every move changes the mover, whose bit leads where keys are stored backwards.
        let mut mover = [u64::from(machine.layout.play == Play::Partizan)];
        order.turn(machine.kernels, &mut mover);
        Ok(Self { count, ignored_bits: choices.get(choices.len() / 2).copied().unwrap_or(0), ignored_mask: mover[0] })
    }

    pub fn is_whole(&self) -> bool {
        self.count == 1
    }

    #[inline(always)]
    pub fn owner(self, stored: &[u64]) -> usize {
        let mut hash = 0u64;
        for (word, &bits) in stored.iter().enumerate() {
            let bits = if word == 0 { bits & !self.ignored_mask } else { bits };
            let kept = bits.unbounded_shr(self.ignored_bits.saturating_sub(64 * word).min(64) as u32);
            hash = (hash ^ kept).wrapping_mul(FACTOR);
            hash = (hash ^ hash >> 32).wrapping_mul(FACTOR);
        }
        (((hash >> 32) * self.count as u64) >> 32) as usize
    }
}

/// The most low bits without which few pairs of these distinct, sorted keys are alike.
fn most_ignorable(keys: &[u64], words: usize, shares: usize) -> usize {
    let keys: Vec<&[u64]> = keys.chunks_exact(words).collect();
    let highest_change = |pair: &[&[u64]]| {
        let changed = (0..words).rev().find(|&word| pair[0][word] != pair[1][word]);
        changed.map_or(0, |word| 64 * word + (pair[0][word] ^ pair[1][word]).ilog2() as usize)
    };
    let changes: Vec<usize> = keys.windows(2).map(highest_change).collect();
    let alike =
        |bits: usize| changes.split(|&change| change >= bits).map(|run| run.len() * (run.len() + 1)).sum::<usize>();
    (1..64 * words).take_while(|&bits| alike(bits) * STRETCHES * shares <= keys.len() * keys.len()).count()
}
