//! Which cells decide a game of claiming cells, judged by sharing out the free ones at random.

use fastrand::Rng;

use super::{Compiled, Node};
use crate::search::contest::arena::MoveId;

/// The promise of a cell whose owner wins every sample.
const DECISIVE: i32 = 1 << 16;

impl<const W: usize> Compiled<W> {
    /// For each move, how much more often its mover comes out ahead with its cell than without.
    pub(super) fn sample_influence(
        &self,
        node: &Node<W>,
        moves: &[MoveId],
        samples: u32,
        scratch: &mut [u64],
        influence: &mut [i32],
    ) {
        let cells = self.effects.len() / 2;
        let mover = usize::from(node.mover);
        let mut free = node.state;
        let mut claims = [[[0; W]; 2]; 64];
        for (claim, &played) in claims.iter_mut().zip(moves) {
            let own = &self.effects[played as usize];
            *claim = [self.effects[(played as usize + cells) % (2 * cells)].set, own.set];
            free.iter_mut().zip(own.cleared).for_each(|(word, cleared)| *word &= !cleared);
        }
        let mut rng = Rng::with_seed(node.state[0]);
        for _ in 0..samples / 2 {
            // Each sample is paired with its opposite, so that every cell is had by each player equally often.
            let owned = rng.u64(..);
            let [lead, opposite] = [owned, !owned].map(|owned| {
                let mut state = free;
                for (place, claim) in claims[..moves.len()].iter().enumerate() {
                    state.iter_mut().zip(claim[(owned >> place & 1) as usize]).for_each(|(word, set)| *word |= set);
                }
                i32::from(self.can_win(&state, mover, scratch)) - i32::from(self.can_win(&state, 1 - mover, scratch))
            });
            for (place, influence) in influence.iter_mut().enumerate() {
                *influence += (lead - opposite) * (2 * (owned >> place & 1) as i32 - 1);
            }
        }
        for influence in influence {
            *influence *= DECISIVE / samples as i32;
        }
    }
}
