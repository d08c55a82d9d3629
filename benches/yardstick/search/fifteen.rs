//! The fifteen puzzle: IDA* with Manhattan distance and linear conflicts, both kept up move by move.

use super::Searcher;

/// A line is four codes of three bits: 0, or 1 + the home place of a tile that belongs in that line.
/// `codes[axis][tile][cell]` is a tile's share of the four rows (axis 0) or columns (axis 1).
pub struct Fifteen {
    tiles: [u8; 16],
    away: [[i8; 16]; 16],
    codes: [[[u64; 16]; 16]; 2],
    detours: [i8; 4096],
    nodes: u64,
}

impl Fifteen {
    pub fn new() -> Self {
        let (mut away, mut codes, mut detours) = ([[0; 16]; 16], [[[0; 16]; 16]; 2], [0; 4096]);
        for tile in 1..16usize {
            for cell in 0..16usize {
                let (home, at) = ([(tile - 1) / 4, (tile - 1) % 4], [cell / 4, cell % 4]);
                away[tile][cell] = (home[0].abs_diff(at[0]) + home[1].abs_diff(at[1])) as i8;
                for axis in (0..2).filter(|&a| home[a] == at[a]) {
                    codes[axis][tile][cell] = (home[1 - axis] as u64 + 1) << (12 * at[axis] + 3 * at[1 - axis]);
                }
            }
        }
        // All but a longest rising subsequence must leave the line and come back.
        for (line, detour) in detours.iter_mut().enumerate() {
            let (mut rising, mut count) = ([0; 8], 0);
            for code in (0..4).map(|i| line >> (3 * i) & 7).filter(|&code| code != 0) {
                rising[code] = 1 + rising[..code].iter().max().unwrap();
                count += 1;
            }
            *detour = 2 * (count - rising.iter().max().unwrap());
        }
        Fifteen { tiles: [0; 16], away, codes, detours, nodes: 0 }
    }

    fn detour(&self, lines: u64, line: usize) -> i32 {
        i32::from(self.detours[(lines >> (12 * line) & 4095) as usize])
    }

    /// Slides the tile at `from` into the blank; only the lines across its way can change their conflicts.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the baseline has to be as fast as it can be")]
    fn slide<const AXIS: usize>(
        &mut self,
        from: usize,
        blank: usize,
        lines: [u64; 2],
        estimate: i32,
        left: i32,
    ) -> bool {
        self.nodes += 1;
        let (from, blank) = (from & 15, blank & 15);
        let tile = self.tiles[from] as usize & 15;
        let next = [0, 1].map(|a| lines[a] ^ self.codes[a][tile][from] ^ self.codes[a][tile][blank]);
        let home = if AXIS == 0 { (tile - 1) / 4 } else { (tile - 1) % 4 };
        let estimate =
            estimate + i32::from(self.away[tile][blank] - self.away[tile][from]) + self.detour(next[AXIS], home & 3)
                - self.detour(lines[AXIS], home & 3);
        if estimate >= left {
            return false;
        }
        self.tiles[blank] = tile as u8;
        let solved = self.within(from, blank, next, estimate, left - 1);
        self.tiles[from] = tile as u8;
        solved
    }

    /// Is the goal within `left` moves, without going straight `back`?
    fn within(&mut self, blank: usize, back: usize, lines: [u64; 2], estimate: i32, left: i32) -> bool {
        estimate == 0
            || blank >= 4 && blank - 4 != back && self.slide::<0>(blank - 4, blank, lines, estimate, left)
            || !blank.is_multiple_of(4) && blank - 1 != back && self.slide::<1>(blank - 1, blank, lines, estimate, left)
            || blank % 4 < 3 && blank + 1 != back && self.slide::<1>(blank + 1, blank, lines, estimate, left)
            || blank < 12 && blank + 4 != back && self.slide::<0>(blank + 4, blank, lines, estimate, left)
    }
}

impl Searcher for Fifteen {
    fn answer(&mut self, line: &str) -> String {
        let tiles: Vec<usize> =
            line.split([',', '/']).map(|t| if t == "empty" { 0 } else { t.parse().expect("a tile") }).collect();
        assert!(tiles.len() == 16 && (0..16).all(|t| tiles.contains(&t)), "fifteen tiles and a blank");
        let blank = tiles.iter().position(|&t| t == 0).unwrap();
        let inversions: usize = (0..16).map(|i| tiles[i..].iter().filter(|&&t| t != 0 && t < tiles[i]).count()).sum();
        if (inversions + blank / 4).is_multiple_of(2) {
            return "none".into();
        }
        self.tiles = std::array::from_fn(|cell| tiles[cell] as u8);
        let lines = [0, 1].map(|a| (0..16).map(|cell| self.codes[a][tiles[cell]][cell]).sum::<u64>());
        let estimate = (0..16).map(|cell| i32::from(self.away[tiles[cell]][cell])).sum::<i32>()
            + (0..4).map(|line| self.detour(lines[0], line) + self.detour(lines[1], line)).sum::<i32>();
        (estimate..).step_by(2).find(|&left| self.within(blank, 16, lines, estimate, left)).unwrap().to_string()
    }
    fn nodes(&self) -> u64 {
        self.nodes
    }
}
