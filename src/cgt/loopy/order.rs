//! The order among all the vertices of a graph of stoppers.
//!
//! For stoppers, `x <= y` just when Left can keep from losing `y - x` as the second player, if need be by playing for
//! ever. So the order is a greatest fixed point, which is found on bit matrices, 64 pairs at a time.

use super::arena::{Arena, Vertex};
use crate::cgt::store::Forms;
use crate::cgt::{LEFT, RIGHT};
use crate::error::{Error, Result};

/// The work grows with the square of this.
pub(super) const MOST_VERTICES: usize = 1 << 15;

/// Row `x` holds the `y` with `x <= y`.
pub(super) struct Order {
    at_most: Matrix,
    vertices: usize,
}

/// Square, and padded to whole words.
#[derive(Clone, PartialEq)]
struct Matrix {
    /// In a row.
    words: usize,
    bits: Vec<u64>,
}

impl Order {
    pub fn check_size(vertices: usize) -> Result<()> {
        if vertices > MOST_VERTICES {
            return Err(Error::limit(format!(
                "too many positions with loops have to be compared with each other: the limit is {MOST_VERTICES}"
            )));
        }
        Ok(())
    }

    pub fn of(arena: &Arena, forms: &mut Forms) -> Result<Self> {
        let vertices = arena.arcs.len();
        Self::check_size(vertices)?;
        let words = vertices.div_ceil(64);
        forms.budget.reserve((5 * 8 * 64 * words * words) as u64)?;
        let mut at_most = Matrix { words, bits: vec![u64::MAX; 64 * words * words] };
        // Otherwise it would take as many rounds to tell two integers apart as they are large.
        let mut numbers: Vec<_> = arena
            .shorts
            .iter()
            .filter_map(|(&form, &vertex)| Some((forms.as_number(form)?, vertex as usize)))
            .collect();
        numbers.sort_unstable();
        let mut not_less = vec![u64::MAX; words];
        for (_, vertex) in numbers {
            at_most.bits[vertex * words..][..words].copy_from_slice(&not_less);
            not_less[vertex / 64] &= !(1 << (vertex % 64));
        }
        let any = |matrix: &Matrix, player| matrix.gathered(arena, player, 0, |a, b| a | b);
        let all = |matrix: &Matrix, player| matrix.gathered(arena, player, u64::MAX, |a, b| a & b);
        let arcs: usize = arena.arcs.iter().flatten().map(Vec::len).sum();
        loop {
            forms.spend(64 * words * words + arcs * words / 8)?;
            // Left, to move in `y - x`, has a way to survive: some `x^R <= y`, or `x <=` some `y^L`.
            let mut survives = any(&at_most.clone().transposed(), LEFT).transposed();
            survives.merge(&any(&at_most, RIGHT), |a, b| a | b);
            // She has one after each of Right's moves, to an `x^L` or a `y^R`.
            let mut holds = all(&survives, LEFT);
            holds.merge(&all(&survives.transposed(), RIGHT).transposed(), |a, b| a & b);
            holds.merge(&at_most, |a, b| a & b);
            if holds == at_most {
                return Ok(Self { at_most, vertices });
            }
            at_most = holds;
        }
    }

    pub fn at_most(&self, x: Vertex, y: Vertex) -> bool {
        self.at_most.row(x as usize)[y as usize / 64] >> (y % 64) & 1 == 1
    }

    /// For each vertex, the first that is equal to it.
    pub fn classes(&self) -> Vec<Vertex> {
        let at_least = self.at_most.clone().transposed();
        let first_equal = |x: usize| {
            let equal = self.at_most.row(x).iter().zip(at_least.row(x)).map(|(a, b)| a & b);
            (0..)
                .zip(equal)
                .find(|&(_, word)| word != 0)
                .map_or(x as Vertex, |(place, word)| 64 * place + word.trailing_zeros())
        };
        (0..self.vertices).map(first_equal).collect()
    }
}

impl Matrix {
    fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    fn merge(&mut self, other: &Self, join: impl Fn(u64, u64) -> u64) {
        self.bits.iter_mut().zip(&other.bits).for_each(|(own, &other)| *own = join(*own, other));
    }

    /// Each vertex's row joins those of a player's options from it.
    fn gathered(&self, arena: &Arena, player: usize, none: u64, join: impl Fn(u64, u64) -> u64) -> Self {
        let mut bits = vec![none; self.bits.len()];
        for (row, arcs) in bits.chunks_mut(self.words.max(1)).zip(&arena.arcs) {
            for &option in &arcs[player] {
                row.iter_mut().zip(self.row(option as usize)).for_each(|(own, &other)| *own = join(*own, other));
            }
        }
        Self { words: self.words, bits }
    }

    fn transposed(mut self) -> Self {
        let words = self.words;
        let place = |down: usize, across: usize, row: usize| (64 * down + row) * words + across;
        for (down, across) in (0..words).flat_map(|down| (down..words).map(move |across| (down, across))) {
            let blocks = [(down, across), (across, down)]
                .map(|(down, across)| transposed(std::array::from_fn(|row| self.bits[place(down, across, row)])));
            for (row, (&upper, &lower)) in blocks[0].iter().zip(&blocks[1]).enumerate() {
                self.bits[place(across, down, row)] = upper;
                self.bits[place(down, across, row)] = lower;
            }
        }
        self
    }
}

/// Exchanges the two off-diagonal quarters, then those of each quarter, and so on.
fn transposed(mut block: [u64; 64]) -> [u64; 64] {
    let mut mask = u64::MAX >> 32;
    for half in [32, 16, 8, 4, 2, 1] {
        for (upper, lower) in block.chunks_exact_mut(2 * half).map(|rows| rows.split_at_mut(half)) {
            for (a, b) in upper.iter_mut().zip(lower) {
                let differing = (*a >> half ^ *b) & mask;
                *a ^= differing << half;
                *b ^= differing;
            }
        }
        mask ^= mask << (half / 2);
    }
    block
}
