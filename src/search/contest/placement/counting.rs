//! Who wins, by counting the moves that one player is sure of against the most that the other can make.

use super::Node;
use super::conflicts::{Conflicts, Set, members};
use crate::search::contest::arena::Appraisal;

/// The promise of each move that there is room for. A safe one counts twice.
const MOVE: i32 = 256;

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

/// The exposed moves that one player has in hand.
#[derive(Clone, Copy, Default)]
struct Hand {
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
    let moves =
        single.count / 2 + paired.count / 3 + u32::from(single.count % 2 == 1 && !paired.count.is_multiple_of(3));
    Sure {
        moves,
        squares: moves.saturating_sub(single.weightless + paired.weightless) + single.heavy / 2 + paired.heavy / 3,
    }
}

/// The most that one player can still do.
#[derive(Clone, Copy)]
struct Room {
    /// On the board.
    moves: u32,
    spare: u32,
    squares: u32,
    squares_a_move: u32,
}

impl Room {
    /// Whether this many moves are too many, once some squares have been taken.
    #[inline(always)]
    fn lacks(self, needed: u32, taken: u32) -> bool {
        let needed = needed.saturating_sub(self.spare);
        needed > self.moves || needed * self.squares_a_move + taken > self.squares
    }
}

/// Whether a player with some safe moves and these exposed ones outlasts the other.
#[inline(always)]
fn outlasts(safe: u32, single: Exposed, paired: Exposed, moves_first: bool, theirs: Room) -> bool {
    let opened = |taken: Exposed, sure: Sure| Sure {
        moves: sure.moves + 1,
        squares: sure.squares + u32::from(taken.heavy > 0) + u32::from(taken.heavy > 0 || taken.weightless == 0),
    };
    let sure = match moves_first {
        true if paired.count > 0 => opened(paired, answering(single, paired.without_best())),
        true if single.count > 0 => opened(single, answering(single.without_best(), paired)),
        _ => answering(single, paired),
    };
    // To win, the other would have to make this many moves, by when all the sure ones have been played.
    theirs.lacks(safe + sure.moves + u32::from(!moves_first), sure.squares)
}

impl Hand {
    #[inline(always)]
    fn wins(&self, safe: u32, moves_first: bool, theirs: Room) -> bool {
        outlasts(safe, self.apart, Exposed::default(), moves_first, theirs)
            || outlasts(safe, self.single, self.paired, moves_first, theirs)
    }
}

impl<S: Set> Conflicts<S> {
    /// Takes out the moves that nothing of the other player's can ever touch, and counts them as spare.
    #[inline(always)]
    pub fn tidy(&self, node: &mut Node<S>) {
        for player in [0, 1] {
            [node.endangered[1 - player], node.squares[player]] = self.players[player].reach.of(node.legal[player]);
        }
        for player in [0, 1] {
            let moves = &self.players[player].moves[..S::BITS];
            let legal = node.legal[player];
            let mut private = legal & !node.endangered[player];
            while let Some(m) =
                members(private).find(|m| moves[m % S::BITS].kills[player] & legal & !private != S::ZERO)
            {
                private = private & !(S::ONE << m);
            }
            // A move whose rivals all rule out one another belongs to some largest set, so the count is exact.
            let mut left = private;
            let mut count = 0;
            while let Some(chosen) = members(left).next().map(|m| &moves[m % S::BITS])
                && chosen.kills[player] & left & !chosen.clique == S::ZERO
            {
                left = left & !chosen.clique;
                count += 1;
            }
            if private != S::ZERO && left == S::ZERO {
                node.legal[player] = legal & !private;
                members(private)
                    .for_each(|m| node.squares[player] = node.squares[player] & !moves[m % S::BITS].squares);
                node.spare += if player == usize::from(node.mover) { count } else { -count };
            }
        }
    }

    #[inline(always)]
    pub fn appraise(&self, node: &Node<S>) -> Appraisal {
        let mover = usize::from(node.mover & 1);
        let rooms = [self.room(0, node), self.room(1, node)];
        let mut strength = [0; 2];
        for player in [1 - mover, mover] {
            let [mine, theirs] = [rooms[player], rooms[1 - player]];
            let (safe, free) = self.safe_moves(player, node);
            // At best, every other one of the moves that there is room for.
            let exposed = u32::midpoint(mine.moves - safe, (player == mover).into());
            let safe = safe + mine.spare;
            if theirs.lacks(safe + exposed + u32::from(player != mover), 2 * exposed)
                && self.hand(player, node, free).wins(safe, player == mover, theirs)
            {
                let value = if player == mover { 1 } else { -1 };
                return Appraisal { low: value, high: value, promise: 0 };
            }
            strength[player] = (safe + mine.moves + mine.spare) as i32;
        }
        Appraisal { low: -1, high: 1, promise: MOVE * (strength[1 - mover] - strength[mover]) }
    }

    /// No more moves can be made than there are cliques to cover them.
    #[inline(always)]
    fn room(&self, player: usize, node: &Node<S>) -> Room {
        let moves = &self.players[player].moves[..S::BITS];
        let mut uncovered = node.legal[player];
        let mut cliques = 0;
        while let Some(m) = members(uncovered).next() {
            uncovered = uncovered & !moves[m % S::BITS].clique;
            cliques += 1;
        }
        Room {
            moves: cliques,
            spare: if player == usize::from(node.mover) { node.spare } else { -node.spare }.max(0) as u32,
            squares: node.squares[player].count_ones(),
            squares_a_move: self.players[player].fewest_squares,
        }
    }

    /// How many moves the other player cannot kill, picked greedily, and the moves that they leave.
    #[inline(always)]
    fn safe_moves(&self, player: usize, node: &Node<S>) -> (u32, S) {
        let moves = &self.players[player].moves[..S::BITS];
        let mut free = node.legal[player];
        let mut safe = 0;
        while let Some(m) = members(free & !node.endangered[player]).next() {
            free = free & !moves[m % S::BITS].kills[player];
            safe += 1;
        }
        (safe, free)
    }

    /// Picks from the free moves greedily: those that are apart, and then any others.
    #[inline(always)]
    fn hand(&self, player: usize, Node { legal, squares, .. }: &Node<S>, mut free: S) -> Hand {
        let moves = &self.players[player].moves[..S::BITS];
        let other = 1 - player;
        let their_squares = squares[other];
        let mut hand = Hand::default();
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
}
