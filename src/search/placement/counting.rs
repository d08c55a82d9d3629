//! Who wins, by counting the moves that one player is sure of against the most that the other can make.

use super::conflicts::{Conflicts, Set, members};
use crate::search::arena::Appraisal;

/// Some moves of one player that do not conflict, of which the other can kill some.
#[derive(Clone, Copy, Default)]
struct Exposed {
    count: u32,
    /// Those that would take two or more of the squares that the other player can use,
    heavy: u32,
    /// and those that would take none.
    weightless: u32,
}

impl Exposed {
    #[inline(always)]
    fn add(&mut self, squares: u32) {
        self.count += 1;
        self.heavy += u32::from(squares >= 2);
        self.weightless += u32::from(squares == 0);
    }

    #[inline(always)]
    fn without_best(self) -> Self {
        Self { count: self.count - 1, heavy: self.heavy.saturating_sub(1), weightless: self.weightless }
    }
}

/// Moves that a player is sure of, and the other's squares that they are sure to take.
#[derive(Clone, Copy)]
struct Sure {
    moves: u32,
    squares: u32,
}

/// What one player has in hand.
#[derive(Clone, Copy, Default)]
struct Hand {
    /// No move of the other player kills these.
    safe: u32,
    /// No move of the other player kills two of these.
    apart: Exposed,
    /// Those and some more, where no move kills three: the ones that are never killed with another, and the rest.
    single: Exposed,
    paired: Exposed,
}

/// The other player moves first, and is answered among the same moves. That wins one of each two single moves and one
/// of each three paired ones, the heavy ones first, and one more if some of each kind are left over.
#[inline(always)]
fn answering(single: Exposed, paired: Exposed) -> Sure {
    let moves = single.count / 2 + paired.count / 3 + u32::from(single.count % 2 == 1 && paired.count % 3 > 0);
    Sure {
        moves,
        squares: moves.saturating_sub(single.weightless + paired.weightless) + single.heavy / 2 + paired.heavy / 3,
    }
}

impl Hand {
    /// Whether the player outlasts the other, who has room for this many moves, and this many squares.
    #[inline(always)]
    fn wins(&self, moves_first: bool, most_moves: u32, squares: u32, squares_a_move: u32) -> bool {
        [(self.apart, Exposed::default()), (self.single, self.paired)].into_iter().any(|(single, paired)| {
            let opened = |taken: Exposed, sure: Sure| Sure {
                moves: sure.moves + 1,
                squares: sure.squares
                    + u32::from(taken.heavy > 0)
                    + u32::from(taken.heavy > 0 || taken.weightless == 0),
            };
            let sure = match moves_first {
                true if paired.count > 0 => opened(paired, answering(single, paired.without_best())),
                true if single.count > 0 => opened(single, answering(single.without_best(), paired)),
                _ => answering(single, paired),
            };
            // To win, the other would have to make this many moves, by when all the sure ones have been played.
            let needed = self.safe + sure.moves + u32::from(!moves_first);
            needed > most_moves || needed * squares_a_move + sure.squares > squares
        })
    }
}

impl<S: Set> Conflicts<S> {
    #[inline(always)]
    pub fn appraise(&self, legal: [S; 2], mover: usize, weights: [i32; 4]) -> Appraisal {
        let reach = [0, 1].map(|player| self.players[player].reach.of(legal[player]));
        let mut strength = [0; 2];
        for player in [1 - mover, mover] {
            let other = 1 - player;
            let [endangered, squares] = reach[other];
            let hand = self.hand(player, legal, endangered, squares);
            let most_moves = self.most_moves(other, legal[other]);
            if hand.wins(player == mover, most_moves, squares.count_ones(), self.players[other].fewest_squares) {
                let value = if player == mover { 1 } else { -1 };
                return Appraisal { low: value, high: value, promise: 0 };
            }
            strength[player] += weights[0] * hand.safe as i32 + weights[1] * legal[player].count_ones() as i32;
            strength[other] += weights[2] * most_moves as i32;
        }
        Appraisal { low: -1, high: 1, promise: 16 * (strength[1 - mover] - strength[mover]) }
    }

    #[inline(always)]
    fn most_moves(&self, player: usize, mut legal: S) -> u32 {
        let moves = &self.players[player].moves[..S::BITS];
        let mut cliques = 0;
        while let Some(m) = members(legal).next() {
            legal = legal & !moves[m % S::BITS].clique;
            cliques += 1;
        }
        cliques
    }

    /// Picks moves greedily: the safe ones, then those that are apart, then any others.
    #[inline(always)]
    fn hand(&self, player: usize, legal: [S; 2], endangered: S, their_squares: S) -> Hand {
        let moves = &self.players[player].moves[..S::BITS];
        let other = 1 - player;
        let mut hand = Hand::default();
        let mut free = legal[player];
        while let Some(m) = members(free & !endangered).next() {
            free = free & !moves[m % S::BITS].kills[player];
            hand.safe += 1;
        }
        let mut picked = S::ZERO;
        // The other's moves that kill at least one of the picked moves, and two.
        let mut once = S::ZERO;
        let mut twice = S::ZERO;
        let mut candidates = free;
        while let Some(m) = members(candidates).next() {
            let chosen = &moves[m % S::BITS];
            let killers = chosen.kills[other] & legal[other];
            candidates = candidates & !(S::ONE << m);
            if killers & once == S::ZERO {
                once = once | killers;
                picked = picked | S::ONE << m;
                free = free & !chosen.kills[player];
                candidates = candidates & free;
                hand.apart.add((chosen.squares & their_squares).count_ones());
            }
        }
        while let Some(m) = members(free).next() {
            let chosen = &moves[m % S::BITS];
            let killers = chosen.kills[other] & legal[other];
            free = free & !(S::ONE << m);
            if killers & twice == S::ZERO {
                twice = twice | killers & once;
                once = once | killers;
                picked = picked | S::ONE << m;
                free = free & !chosen.kills[player];
            }
        }
        for chosen in members(picked).map(|m| &moves[m % S::BITS]) {
            let kind = if chosen.kills[other] & twice == S::ZERO { &mut hand.single } else { &mut hand.paired };
            kind.add((chosen.squares & their_squares).count_ones());
        }
        hand
    }

    /// Hands on the mover's moves, but for those that leave them no more and the other no less than another does.
    #[inline(always)]
    pub fn undominated(&self, legal: [S; 2], mover: usize, on: i32, mut take: impl FnMut(usize)) {
        let moves = &self.players[mover].moves[..S::BITS];
        let kills = |m: usize| [mover, 1 - mover].map(|player| moves[m % S::BITS].kills[player] & legal[player]);
        let mut kept = legal[mover];
        for m in members(legal[mover]) {
            let [own, theirs] = kills(m);
            let is_as_good = |[rival_own, rival_theirs]: [S; 2]| rival_own & !own | theirs & !rival_theirs == S::ZERO;
            if on == 1 && members(own & kept & !(S::ONE << m)).map(kills).any(is_as_good) {
                kept = kept & !(S::ONE << m);
            } else {
                take(m);
            }
        }
    }
}
