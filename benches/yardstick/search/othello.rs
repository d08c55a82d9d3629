//! Othello, 8x8. Empty squares count for nobody.

use super::{Searcher, bits, cells, mix, prefetch};
use crate::table::huge;

/// Entries of three words: the two sides' discs, then bounds and best move. 24 MB.
const OTHELLO_BITS: u32 = 20;
/// With this many empty squares or fewer, neither the table nor sorting pays.
const SHALLOW: u32 = 6;
const CORNERS: u64 = 0x8100_0000_0000_0081;
const INNER: u64 = 0x7E7E_7E7E_7E7E_7E7E;
const QUADRANTS: [u64; 4] = [0x0F0F_0F0F, 0xF0F0_F0F0, 0x0F0F_0F0F << 32, 0xF0F0_F0F0 << 32];

/// `rays[square]`: four towards higher squares, then four towards lower ones.
pub struct Othello {
    rays: [[u64; 8]; 64],
    around: [u64; 64],
    table: Vec<u64>,
    nodes: u64,
}

fn legal(own: u64, other: u64) -> u64 {
    let mut found = 0;
    for (d, through) in [(1, other & INNER), (8, other), (7, other & INNER), (9, other & INNER)] {
        let (mut up, mut down) = (through & own << d, through & own >> d);
        up |= through & up << d;
        down |= through & down >> d;
        let pairs = through & through << d;
        for _ in 0..2 {
            up |= pairs & up << (2 * d);
            down |= pairs >> d & down >> (2 * d);
        }
        found |= up << d | down >> d;
    }
    found & !(own | other)
}

fn lead(own: u64, other: u64) -> i32 {
    own.count_ones() as i32 - other.count_ones() as i32
}

/// Discs that can never turn: on each of their four lines, the line is full or they lean on the rim or another such.
fn stable(discs: u64, empty: u64) -> u32 {
    const RANKS: u64 = 0xFF00_0000_0000_00FF;
    const WEST: u64 = 0x0101_0101_0101_0101;
    const EAST: u64 = WEST << 7;
    let lines = [
        (1, !WEST, !EAST, !INNER),
        (8, !0, !0, RANKS),
        (7, !EAST, !WEST, RANKS | !INNER),
        (9, !WEST, !EAST, RANKS | !INNER),
    ];
    let safe = lines.map(|(d, mut rising, mut falling, rim): (u32, u64, u64, u64)| {
        let (mut up, mut down) = (empty, empty);
        for step in [d, 2 * d, 4 * d] {
            up |= rising & up << step;
            down |= falling & down >> step;
            rising &= rising << step;
            falling &= falling >> step;
        }
        rim | !(up | down)
    });
    let mut fixed = 0u64;
    loop {
        let more = (0..4).fold(discs, |set, i| set & (safe[i] | fixed << lines[i].0 | fixed >> lines[i].0));
        if more == fixed {
            return fixed.count_ones();
        }
        fixed = more;
    }
}

impl Othello {
    pub fn new() -> Self {
        let (mut rays, mut around) = ([[0; 8]; 64], [0; 64]);
        for s in 0..64 {
            for (d, (dx, dy)) in
                [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)].into_iter().enumerate()
            {
                for k in 1..8 {
                    let (x, y) = (s as i32 % 8 + k * dx, s as i32 / 8 + k * dy);
                    if !(0..8).contains(&x) || !(0..8).contains(&y) {
                        break;
                    }
                    rays[s][d] |= 1 << (8 * y + x);
                    if k == 1 {
                        around[s] |= 1 << (8 * y + x);
                    }
                }
            }
        }
        Othello { rays, around, table: huge(0, 3 << OTHELLO_BITS), nodes: 0 }
    }

    fn flips(&self, own: u64, other: u64, square: usize) -> u64 {
        let (rays, mut found) = (&self.rays[square & 63], 0);
        for &ray in &rays[..4] {
            let stops = ray & !other;
            let stop = stops & stops.wrapping_neg() & own;
            found |= stop.saturating_sub(1) & ray;
        }
        for &ray in &rays[4..] {
            let stop = 1 << 63 >> (ray & !other | 1).leading_zeros() & own & ray;
            found |= stop.wrapping_neg() << 1 & ray;
        }
        found
    }

    fn last(&mut self, own: u64, other: u64, square: usize) -> i32 {
        self.nodes += 1;
        let mine = self.flips(own, other, square).count_ones() as i32;
        if mine > 0 {
            return lead(own, other) + 2 * mine + 1;
        }
        let theirs = self.flips(other, own, square).count_ones() as i32;
        lead(own, other) - 2 * theirs - i32::from(theirs > 0)
    }

    /// As `bound`, near the end: squares in quadrants with an odd number of empty ones come first.
    fn shallow(&mut self, own: u64, other: u64, target: i32, passed: bool) -> i32 {
        self.nodes += 1;
        let (empty, mut best) = (!(own | other), -65);
        let odd = QUADRANTS.iter().fold(0, |set, q| set | (q * (u64::from((empty & q).count_ones()) & 1)));
        for squares in [empty & odd, empty & !odd] {
            for s in bits(squares) {
                if self.around[s] & other == 0 {
                    continue;
                }
                let turned = self.flips(own, other, s);
                if turned == 0 {
                    continue;
                }
                let (next, prior, left) = (other ^ turned, own | turned | 1 << s, empty ^ 1 << s);
                let value = -if left.is_power_of_two() {
                    self.last(next, prior, left.trailing_zeros() as usize)
                } else {
                    self.shallow(next, prior, 1 - target, false)
                };
                if value >= target {
                    return value;
                }
                best = best.max(value);
            }
        }
        if best > -65 {
            best
        } else if passed {
            lead(own, other)
        } else {
            -self.shallow(other, own, 1 - target, true)
        }
    }

    fn slot(own: u64, other: u64) -> usize {
        3 * (mix(own ^ mix(other)) >> (64 - OTHELLO_BITS)) as usize
    }

    /// Lower bound, upper bound and best move.
    fn recall(&self, own: u64, other: u64) -> (i32, i32, usize) {
        let entry = &self.table[Self::slot(own, other)..][..3];
        if entry[0] != own || entry[1] != other {
            return (-64, 64, 64);
        }
        (i32::from(entry[2] as i8), i32::from((entry[2] >> 8) as i8), (entry[2] >> 16) as usize)
    }

    /// A null window: a lower bound on the margin if that is at least `target`, and otherwise an upper bound.
    fn bound(&mut self, own: u64, other: u64, target: i32) -> i32 {
        let empty = !(own | other);
        let depth = empty.count_ones();
        if target > 64 - 2 * other.count_ones() as i32 && target > 2 * depth as i32 {
            let most = 64 - 2 * stable(other, empty) as i32;
            if most < target {
                self.nodes += 1;
                return most;
            }
        }
        if depth <= SHALLOW {
            return self.shallow(own, other, target, false);
        }
        self.nodes += 1;
        let moves = legal(own, other);
        if moves == 0 {
            return if legal(other, own) == 0 { lead(own, other) } else { -self.bound(other, own, 1 - target) };
        }
        let (mut low, mut high, mut choice) = self.recall(own, other);
        if low >= target {
            return low;
        }
        if high < target {
            return high;
        }

        // Fastest first: the fewest replies, corners counting double, then the least frontier.
        let (mut list, mut len) = ([(0i32, 0u32, 0u64); 34], 0);
        for s in bits(moves) {
            let turned = self.flips(own, other, s);
            let (next, prior) = (other ^ turned, own | turned | 1 << s);
            if depth > SHALLOW + 1 {
                prefetch(&self.table[Self::slot(next, prior)]);
            }
            let replies = legal(next, prior);
            let sideways = prior & INNER;
            let frontier = sideways << 1
                | sideways >> 1
                | sideways << 7
                | sideways >> 7
                | sideways << 9
                | sideways >> 9
                | prior << 8
                | prior >> 8;
            let mut cost = 4 * (replies.count_ones() + (replies & CORNERS).count_ones()) as i32
                + (frontier & !(next | prior)).count_ones() as i32
                - 4 * (CORNERS >> s & 1) as i32;
            if depth > 11 {
                cost -= stable(prior, empty ^ 1 << s) as i32 / 2;
            }
            if s == choice {
                cost = i32::MIN;
            }
            let mut i = len;
            while i > 0 && list[i - 1].0 > cost {
                list[i] = list[i - 1];
                i -= 1;
            }
            list[i] = (cost, s as u32, turned);
            len += 1;
        }
        if depth > 10 {
            for &(_, s, turned) in &list[..len] {
                let least = -self.recall(other ^ turned, own | turned | 1 << s).1;
                if least >= target {
                    return least;
                }
            }
        }
        let mut best = -65;
        for &(_, s, turned) in &list[..len] {
            best = best.max(-self.bound(other ^ turned, own | turned | 1 << s, 1 - target));
            if best >= target {
                choice = s as usize;
                break;
            }
        }
        if best >= target {
            low = best;
        } else {
            high = best;
        }
        let packed = u64::from(low as u8) | u64::from(high as u8) << 8 | (choice as u64) << 16;
        self.table[Self::slot(own, other)..][..3].copy_from_slice(&[own, other, packed]);
        best
    }
}

impl Searcher for Othello {
    fn answer(&mut self, line: &str) -> String {
        let ((cells, mover), mut own, mut other) = (cells(line, 64), 0, 0);
        for (i, &c) in cells.iter().enumerate() {
            if c == mover {
                own |= 1 << i;
            } else if c != b'.' {
                other |= 1 << i;
            }
        }
        // Null windows close in on the margin from 0.
        let (mut low, mut high, mut guess) = (-64, 64, 0);
        while low < high {
            let target = guess.max(low + 1);
            guess = self.bound(own, other, target);
            if guess >= target { low = guess } else { high = guess }
        }
        low.to_string()
    }
    fn nodes(&self) -> u64 {
        self.nodes
    }
}
