//! Connect Four. A column is ROWS + 1 bits from the foot up, with the top one always clear.

use super::{Searcher, cells, mix, prefetch};
use crate::table::huge;

/// Buckets of two entries: the costliest so far, and the latest. 128 MB.
const FOUR_BITS: u32 = 23;
/// An entry is the rest of the hash, then the logarithm of the work, then the outcomes that are ruled out.
const NOT_LOST: u64 = 1;
const WON: u64 = 2;
const NOT_WON: u64 = 4;
const LOST: u64 = 8;

pub struct Four<const ROWS: usize> {
    columns: usize,
    foot: u64,
    board: u64,
    order: Vec<u64>,
    table: Vec<u64>,
    nodes: u64,
}

impl<const ROWS: usize> Four<ROWS> {
    pub fn new(columns: usize) -> Self {
        assert!(columns * (ROWS + 1) <= 64 && columns <= 12, "the board must fit 64 bits");
        let foot = (0..columns).map(|c| 1u64 << (c * (ROWS + 1))).sum::<u64>();
        let mut order: Vec<usize> = (0..columns).collect();
        order.sort_by_key(|&c| (2 * c).abs_diff(columns - 1));
        let order = order.iter().map(|c| ((1 << ROWS) - 1) << (c * (ROWS + 1))).collect();
        Four { columns, foot, board: foot * ((1 << ROWS) - 1), order, table: huge(0, 2 << FOUR_BITS), nodes: 0 }
    }

    /// The cells, taken or not, that would complete a line of these discs.
    fn completions(&self, p: u64) -> u64 {
        let mut found = p << 1 & p << 2 & p << 3;
        for d in [ROWS, ROWS + 1, ROWS + 2] {
            found |= p << d & p << (2 * d) & (p << (3 * d) | p >> d) | p >> d & p >> (2 * d) & (p >> (3 * d) | p << d);
        }
        found & self.board
    }

    /// The same for a position and its mirror image, while there are few enough discs for both to occur.
    fn hash(&self, own: u64, all: u64) -> u64 {
        let (key, mut mirror) = (own + all + self.foot, 0);
        if all.count_ones() > 16 {
            return mix(key);
        }
        for c in 0..self.columns {
            mirror = mirror << (ROWS + 1) | key >> (c * (ROWS + 1)) & ((2 << ROWS) - 1);
        }
        mix(key.min(mirror))
    }

    fn bucket(hash: u64) -> usize {
        2 * (hash >> (64 - FOUR_BITS)) as usize
    }
    fn holds(entry: u64, hash: u64) -> bool {
        (entry ^ hash << FOUR_BITS) >> FOUR_BITS == 0
    }

    fn facts(&self, hash: u64) -> u64 {
        let i = Self::bucket(hash);
        self.table[i..i + 2].iter().fold(0, |facts, &e| facts | if Self::holds(e, hash) { e & 15 } else { 0 })
    }

    fn store(&mut self, hash: u64, facts: u64, work: u64) {
        let (i, work) = (Self::bucket(hash), 64 - u64::from(work.leading_zeros()));
        let first = self.table[i];
        let entry = hash << FOUR_BITS | work << 4 | facts;
        if Self::holds(first, hash) {
            self.table[i] = entry.max(first & !15 | facts);
        } else if work >= first >> 4 & 63 {
            self.table[i] = entry;
            self.table[i + 1] = first;
        } else {
            self.table[i + 1] = entry;
        }
    }

    /// A null window: can the mover win, or if not `win` at least draw? The mover cannot win at once.
    /// `danger` is the opponent's completions.
    fn reaches(&mut self, own: u64, all: u64, danger: u64, hash: u64, win: bool) -> bool {
        self.nodes += 1;
        let (empty, other) = (self.board & !all, own ^ all);
        if empty == 0 {
            return !win;
        }
        let mut moves = (all + self.foot) & self.board;
        let forced = moves & danger;
        if forced & forced.wrapping_sub(1) != 0 {
            return false;
        }
        if forced != 0 {
            moves = forced;
        }
        moves &= !((danger & empty) >> 1);
        if moves == 0 {
            return false;
        }
        if empty.count_ones() <= 2 {
            return !win;
        }
        // Whoever has no line left to make cannot win.
        let hopeful = if win { own } else { other } | empty;
        if self.completions(hopeful) & hopeful == 0 {
            return !win;
        }

        let (yes, no) = if win { (WON, NOT_WON) } else { (NOT_LOST, LOST) };
        let known = self.facts(hash);
        if known & (yes | no) != 0 {
            return known & yes != 0;
        }

        // Most threats first, then nearest the centre.
        let (mut list, mut len) = ([(0u32, 0u64, 0u64, 0u64); 12], 0);
        for &column in &self.order {
            let drop = moves & column;
            if drop == 0 {
                continue;
            }
            let (threats, child) = (self.completions(own | drop), self.hash(other, all | drop));
            prefetch(&self.table[Self::bucket(child)]);
            let (count, mut i) = ((threats & empty & !drop).count_ones(), len);
            while i > 0 && list[i - 1].0 < count {
                list[i] = list[i - 1];
                i -= 1;
            }
            list[i] = (count, drop, threats, child);
            len += 1;
        }
        let (before, list) = (self.nodes, &list[..len]);
        let reached = list.iter().any(|m| self.facts(m.3) & if win { LOST } else { NOT_WON } != 0)
            || list.iter().any(|&(_, drop, threats, child)| !self.reaches(other, all | drop, threats, child, !win));
        let learnt = match (reached, win) {
            (true, true) => WON | NOT_LOST,
            (true, false) => NOT_LOST,
            (false, true) => NOT_WON,
            (false, false) => LOST | NOT_WON,
        };
        self.store(hash, known | learnt, self.nodes - before);
        reached
    }
}

impl<const ROWS: usize> Searcher for Four<ROWS> {
    fn answer(&mut self, line: &str) -> String {
        let ((cells, mover), mut own, mut all) = (cells(line, self.columns * ROWS), 0, 0);
        for (i, &c) in cells.iter().enumerate() {
            let bit = 1u64 << (i % self.columns * (ROWS + 1) + ROWS - 1 - i / self.columns);
            if c != b'.' {
                all |= bit;
            }
            if c == mover {
                own |= bit;
            }
        }
        let (danger, hash) = (self.completions(own ^ all), self.hash(own, all));
        if danger & (own ^ all) != 0 {
            "lost"
        } else if self.completions(own) & (all + self.foot) != 0 || self.reaches(own, all, danger, hash, true) {
            "won"
        } else if self.reaches(own, all, danger, hash, false) {
            "drawn"
        } else {
            "lost"
        }
        .into()
    }
    fn nodes(&self) -> u64 {
        self.nodes
    }
}
