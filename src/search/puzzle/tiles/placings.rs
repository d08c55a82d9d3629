//! Numbering the placings of a pattern, with no gaps.

use super::Model;
use super::mechanism::{MOST_SLOTS, Map, Slots, members};

/// `CHOOSE[k][n]` is the number of ways to choose `k` of `n`.
static CHOOSE: [[u64; MOST_SLOTS + 1]; MOST_SLOTS + 1] = {
    let mut choose = [[0; MOST_SLOTS + 1]; MOST_SLOTS + 1];
    choose[0] = [1; MOST_SLOTS + 1];
    let mut cell = 0;
    while cell < MOST_SLOTS * MOST_SLOTS {
        let k = cell / MOST_SLOTS + 1;
        let n = cell % MOST_SLOTS + 1;
        choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
        cell += 1;
    }
    choose
};

/// Tiles of a pattern that have the same targets. Only the set of their slots matters.
struct Kind {
    count: usize,
    orbit: Slots,
    /// The number of ways to place them after the kinds before.
    radix: u64,
}

pub(super) struct Placings {
    /// Each with whether it is of one kind with the tile before it.
    pub tiles: Vec<(usize, bool)>,
    kinds: Vec<Kind>,
    /// The slots that a tile in each slot keeps the others out of.
    pub taken: [Slots; MOST_SLOTS],
}

impl Placings {
    /// The tiles are in order, and no two are on one piece.
    pub fn new(model: &Model, pattern: &[usize]) -> Self {
        let Model { mechanism, targets, .. } = model;
        let taken = std::array::from_fn(|slot| model.pieces.get(slot).copied().unwrap_or(0));
        let is_blank = |tile: usize| tile == 0 && mechanism.blank.is_some();
        let mut placings = Self { tiles: Vec::new(), kinds: Vec::new(), taken };
        for tiles in pattern.chunk_by(|&a, &b| targets.by_tile[a] == targets.by_tile[b] && !is_blank(a)) {
            let home = targets.home(tiles[0]);
            let orbit = mechanism.orbit(home);
            let earlier: usize = placings.kinds.iter().filter(|kind| kind.orbit == orbit).map(|kind| kind.count).sum();
            let free = orbit.count_ones() as usize - earlier * (taken[home] & orbit).count_ones() as usize;
            placings.kinds.push(Kind { count: tiles.len(), orbit, radix: CHOOSE[tiles.len()][free] });
            placings.tiles.extend(tiles.iter().map(|&tile| (tile, tile != tiles[0])));
        }
        // A piece may have stickers in several orbits, but only those in the tile's own are counted above.
        for (slot, taken) in placings.taken.iter_mut().enumerate().take(mechanism.len()) {
            *taken &= mechanism.orbit(slot);
        }
        placings
    }

    pub fn count(&self) -> u64 {
        self.kinds.iter().fold(1, |count, kind| count.saturating_mul(kind.radix))
    }

    /// The number of the placing in which the pattern's tiles are in the images of these slots.
    #[inline(always)]
    pub fn rank(&self, places: &[u8], image: impl Fn(u8) -> u8) -> usize {
        let mut used: Slots = 0;
        let mut index = 0;
        let before = |free: Slots, slot: usize| (free & ((1 << slot) - 1)).count_ones();
        if self.kinds.len() == self.tiles.len() {
            for (kind, &place) in self.kinds.iter().zip(places) {
                let slot = usize::from(image(place)) % MOST_SLOTS;
                index = index * kind.radix + u64::from(before(kind.orbit & !used, slot));
                used |= self.taken[slot];
            }
            return index as usize;
        }
        let mut places = places.iter();
        for kind in &self.kinds {
            let set = places.by_ref().take(kind.count).fold(0, |set: Slots, &place| set | 1 << image(place));
            let terms =
                members(set).zip(&CHOOSE[1..]).map(|(slot, row)| row[before(kind.orbit & !used, slot) as usize]);
            index = index * kind.radix + terms.sum::<u64>();
            used |= set;
        }
        index as usize
    }

    /// The slots of the pattern's tiles in the placing of this number.
    #[inline(always)]
    pub fn unrank(&self, index: usize, places: &mut Map) {
        let mut digits = [0; MOST_SLOTS];
        let mut rest = index as u32;
        for (digit, kind) in digits.iter_mut().zip(&self.kinds).rev() {
            *digit = rest % kind.radix as u32;
            rest /= kind.radix as u32;
        }
        let mut used: Slots = 0;
        let mut next = 0;
        for (kind, &digit) in self.kinds.iter().zip(&digits) {
            let free = kind.orbit & !used;
            let mut digit = u64::from(digit);
            for row in CHOOSE[1..=kind.count].iter().rev() {
                let skipped = if row[1] == 1 { digit as usize } else { row.partition_point(|&ways| ways <= digit) - 1 };
                digit -= row[skipped];
                let slot = (0..skipped).fold(free, |free, _| free & free.wrapping_sub(1)).trailing_zeros();
                places[next] = slot as u8;
                next += 1;
                used |= self.taken[slot as usize];
            }
        }
    }
}
