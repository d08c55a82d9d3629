//! Long rows. Each move has its rivals close by, in a pattern that repeats, so an option need not be walked through.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bits::Bits;
use super::proof::Placement;

/// The most pairs of rivals that may lie across a move, on average.
const WIDEST: usize = 64;
const LONGEST_PERIOD: usize = 64;

pub(super) struct Band {
    /// For each move, the pairs of rivals with one on each side of it.
    across: Vec<Vec<[usize; 2]>>,
    /// Within this stretch, a shift by the period keeps who may play each move, and which kills which.
    regular: Range<usize>,
    period: usize,
}

impl Band {
    pub fn of(moves: &[Placement]) -> Option<Self> {
        let pairs =
            || moves.iter().enumerate().flat_map(|(m, own)| own.kills.ones().map(move |k| [m.min(k), m.max(k)]));
        let mut room = 2 * WIDEST * moves.len();
        for [low, high] in pairs() {
            room = room.checked_sub(high - low)?;
        }
        let mut across = vec![Vec::new(); moves.len()];
        for [low, high] in pairs().collect::<IndexSet<_, FxBuildHasher>>() {
            (low + 1..high).for_each(|between| across[between].push([low, high]));
        }
        let (mut regular, mut period) = (0..0, 1);
        for step in 1..=LONGEST_PERIOD {
            let stretch = regular_stretch(moves, step);
            if stretch.len() + period > regular.len() + step {
                (regular, period) = (stretch, step);
            }
            if regular.len() + LONGEST_PERIOD > moves.len() {
                break;
            }
        }
        Some(Self { across, regular, period })
    }

    /// The same graph of moves, as early in the row as it is known to recur.
    pub fn shifted<const WORDS: usize>(&self, moves: Bits<WORDS>) -> Bits<WORDS> {
        match moves.span() {
            Some([first, last]) if self.regular.contains(&first) && self.regular.contains(&last) => {
                moves.lowered((first - self.regular.start) / self.period * self.period)
            }
            _ => moves,
        }
    }

    /// Any moves that are left before one that was played, and after it, shifted. `None` if the two have rivals.
    pub fn sides<const WORDS: usize>(&self, played: usize, rest: Bits<WORDS>) -> Option<[Option<Bits<WORDS>>; 2]> {
        let are_apart = !self.across[played].iter().any(|pair| pair.iter().all(|&m| rest.contains(m)));
        let before = are_apart.then(|| rest.below(played))?;
        Some([before, rest - before].map(|side| (side != Bits::EMPTY).then(|| self.shifted(side))))
    }
}

/// The longest in which the moves stand to each other as those do that are a period earlier.
fn regular_stretch(moves: &[Placement], period: usize) -> Range<usize> {
    // For each move, where a stretch can begin at the earliest if it holds that move.
    let mut earliest = vec![0; moves.len()];
    for (m, (own, later)) in moves.iter().zip(&moves[period.min(moves.len())..]).enumerate() {
        let victims = own.kills.ones().chain(later.kills.ones().filter_map(|k| k.checked_sub(period))).chain([m]);
        for k in victims.filter(|k| k + period < moves.len()) {
            if own.kills[k] != later.kills[k + period] || own.players != later.players {
                let last = &mut earliest[m.max(k) + period];
                *last = (*last).max(m.min(k) + 1);
            }
        }
    }
    let mut first = 0;
    let ending_at = |(last, &earliest): (usize, &usize)| {
        first = earliest.max(first);
        first..last + 1
    };
    earliest.iter().enumerate().map(ending_at).max_by_key(ExactSizeIterator::len).unwrap_or_default()
}
