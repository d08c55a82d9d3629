//! Counting sequences of moves.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::lines::Key;
use crate::backend::{Expansion, LANES, Machine, Stop};
use crate::budget::Budget;
use crate::cgt::Dyadic;
use crate::error::Error;
use crate::ground::Position;

/// Play that can go on this long has counts with as many digits.
const MAX_DEPTH: u64 = 100_000;

/// The number of sequences of so many moves.
pub(crate) fn perft(machine: &Machine, from: &Position, depth: u64, budget: &Budget) -> Result<BigUint, Stop> {
    let words = machine.layout.words;
    let phase = budget.phase("counting lines of play", None);
    let mut total = Dyadic::from(u64::from(depth == 0));
    let mut expansion = Expansion::default();
    // For each depth under way, the positions still to expand, with the number of ways to each.
    let mut levels = vec![(0, vec![(Key::from(machine.layout.key(from)), Dyadic::ONE)])];
    while let Some((made, mut level)) = levels.pop().filter(|_| depth > 0) {
        if made >= MAX_DEPTH {
            return Err(Error::limit(format!("`perft` counts lines of at most {MAX_DEPTH} moves")).into());
        }
        let mut next = FxHashMap::<Key, Dyadic>::default();
        while !level.is_empty() && next.len() < machine.tuning.perft_level {
            budget.check()?;
            let batch = level.split_off(level.len().saturating_sub(machine.batch));
            let keys: Vec<u64> = batch.iter().flat_map(|(key, _)| key).copied().collect();
            machine.expand_sound(&keys, &mut expansion)?;
            phase.advance(batch.len() as u64);
            if made + 1 == depth {
                let mut options = [0u64; LANES];
                expansion.links.iter().for_each(|link| options[link.parent()] += 1);
                total =
                    batch.iter().zip(options).fold(total, |total, ((_, ways), n)| &total + &(ways * &Dyadic::from(n)));
                continue;
            }
            for (link, child) in expansion.links.iter().zip(expansion.children.chunks_exact(words)) {
                let ways = next.entry(child.into()).or_default();
                *ways = &*ways + &batch[link.parent()].1;
            }
        }
        levels.extend(
            [(made, level), (made + 1, next.into_iter().collect())].into_iter().filter(|level| !level.1.is_empty()),
        );
    }
    Ok(total.numerator().into_parts().1)
}
