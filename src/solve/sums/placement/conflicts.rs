//! The graph that says which move kills which.

use super::bits::Bits;
use super::proof::Placement;
use crate::solve::sums::relabel::Link;
use crate::solve::sums::splitter::Players;

pub(super) struct Conflicts<const WORDS: usize> {
    pub players: Vec<Players>,
    pub kills: Vec<Bits<WORDS>>,
    pub killed_by: Vec<Bits<WORDS>>,
    /// The other moves that each kills or is killed by.
    rivals: Vec<Bits<WORDS>>,
    /// The same as lists, which are quicker to walk where the sets are long and nearly empty.
    lists: Option<Vec<Vec<Link>>>,
    /// Where the sets are short: for each byte of a set and each of its values, all the rivals of those moves.
    by_byte: Vec<[Bits<WORDS>; 256]>,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub moves: u32,
    /// Twice the number of pairs of rivals.
    pub links: u32,
    /// How many of the moves are known to look like an earlier one.
    pub repeats: u32,
}

impl Size {
    /// Of two components with as many moves, the looser falls apart sooner, and the symmetric has fewer options.
    pub fn weight(self) -> u32 {
        let is_mirrored = 2 * self.repeats >= self.moves;
        32 * self.moves + self.links - 6 * self.repeats + if is_mirrored { 0 } else { 100 }
    }
}

impl<const WORDS: usize> Conflicts<WORDS> {
    pub fn new(moves: &[Placement]) -> Self {
        let kills: Vec<Bits<WORDS>> = moves.iter().map(|placement| placement.kills.ones().collect()).collect();
        let mut killed_by = vec![Bits::EMPTY; moves.len()];
        for (killer, &victims) in kills.iter().enumerate() {
            victims.into_iter().for_each(|victim| killed_by[victim].insert(killer));
        }
        let rivals: Vec<_> = (0..moves.len()).map(|m| (kills[m] | killed_by[m]) - Bits::from_iter([m])).collect();
        let players = moves.iter().map(|placement| placement.players).collect();
        let of_byte = |first: usize, byte: usize| {
            let members = rivals.iter().skip(first).take(8).enumerate().filter(|(bit, _)| byte >> bit & 1 == 1);
            members.fold(Bits::EMPTY, |near, (_, &rivals)| near | rivals)
        };
        let bytes = if WORDS <= 2 { 8 * WORDS } else { 0 };
        let by_byte = (0..bytes).map(|place| std::array::from_fn(|byte| of_byte(8 * place, byte))).collect();
        let graph = Self { players, kills, killed_by, rivals, lists: None, by_byte };
        let is_sparse = WORDS > 2 && graph.rivals.iter().all(|rivals| rivals.len() as usize <= 2 * WORDS);
        let list = |m: usize| graph.rivals[m].into_iter().map(|rival| graph.link(m, rival)).collect();
        Self { lists: is_sparse.then(|| (0..moves.len()).map(list).collect()), ..graph }
    }

    /// Visits the rivals of a move that lie in a set.
    #[inline(always)]
    pub fn each_rival(&self, m: usize, among: &Bits<WORDS>, mut visit: impl FnMut(Link)) {
        match &self.lists {
            Some(lists) if WORDS > 2 => {
                lists[m].iter().filter(|link| among.contains(link.to as usize)).for_each(|&link| visit(link));
            }
            _ => (self.rivals[m] & *among).into_iter().for_each(|rival| visit(self.link(m, rival))),
        }
    }

    /// Takes one component out of a set of moves.
    #[inline(always)]
    pub fn detach(&self, rest: &mut Bits<WORDS>) -> Option<Bits<WORDS>> {
        let whole = *rest;
        let mut frontier = Bits::from_iter([rest.into_iter().next()?]);
        *rest = *rest - frontier;
        if let Some(lists) = self.lists.as_ref().filter(|_| WORDS > 2) {
            let mut pending: Vec<usize> = frontier.into_iter().collect();
            while let Some(m) = pending.pop() {
                pending.extend(lists[m].iter().map(|link| link.to as usize).filter(|&rival| rest.remove(rival)));
            }
            return Some(whole - *rest);
        }
        while frontier != Bits::EMPTY && *rest != Bits::EMPTY {
            frontier = self.near(frontier) & *rest;
            *rest = *rest - frontier;
        }
        Some(whole - *rest)
    }

    /// The rivals of any of these moves.
    #[inline(always)]
    fn near(&self, moves: Bits<WORDS>) -> Bits<WORDS> {
        if WORDS > 2 {
            return moves.into_iter().fold(Bits::EMPTY, |near, m| near | self.rivals[m]);
        }
        let tables = &self.by_byte[..8 * WORDS];
        (0..8 * WORDS).fold(Bits::EMPTY, |near, place| near | tables[place][usize::from(moves.byte(place))])
    }

    pub fn size(&self, moves: Bits<WORDS>) -> Size {
        Size { moves: moves.len(), links: moves.into_iter().map(|m| (self.rivals[m] & moves).len()).sum(), repeats: 0 }
    }

    /// The label has bit 0 if the move kills its rival, and bit 1 if it is killed by it.
    #[inline(always)]
    fn link(&self, m: usize, rival: usize) -> Link {
        let label = u32::from(self.kills[m].contains(rival)) + 2 * u32::from(self.killed_by[m].contains(rival));
        Link { to: rival as u32, label }
    }
}
