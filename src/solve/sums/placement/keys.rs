//! The keys of components: their graphs, relabelled and written out in full.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bits::Bits;
use super::conflicts::{Conflicts, Size};
use super::refinement::{Pair, Refinement, SMALL};
use crate::backend::Kernels;
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::sums::relabel::{Link, Relabelling, Shape};
use crate::solve::sums::splitter::room_for_one;

/// How far the relabelling of a large graph looks round each move.
const ROUNDS: u32 = 3;

/// The first byte of a key.
#[repr(u8)]
enum Kind {
    Location,
    Matrix,
    Lists,
}

#[derive(Default)]
pub(super) struct Keys {
    known: IndexSet<Box<[u8]>, FxBuildHasher>,
    /// The one written last.
    key: Vec<u8>,
    /// For each move of the game, its place among those of the component.
    vertices: Vec<u32>,
    pairs: Vec<Pair>,
    shape: Shape,
    relabelling: Relabelling,
    row: Vec<u16>,
}

impl Keys {
    /// The number of the key that was written last. New keys are numbered in turn.
    pub fn intern(&mut self, budget: &Budget) -> Result<u32> {
        if let Some(known) = self.known.get_index_of(&self.key[..]) {
            return Ok(known as u32);
        }
        room_for_one(self.known.len(), self.known.capacity(), 64, budget)?;
        Ok(self.known.insert_full(self.key[..].into()).0 as u32)
    }

    /// A key that no other place shares.
    pub fn write_location<const WORDS: usize>(&mut self, component: Bits<WORDS>) {
        self.key.clear();
        self.key.extend(std::iter::once(Kind::Location as u8).chain(component.bytes()));
    }

    pub fn write<const WORDS: usize>(&mut self, graph: &Conflicts<WORDS>, component: Bits<WORDS>) -> Size {
        let moves = component.len();
        self.key.clear();
        self.vertices.resize(graph.players.len(), 0);
        (0..).zip(component).for_each(|(vertex, m)| self.vertices[m] = vertex);
        if moves as usize <= SMALL
            && let Some(repeats) = Kernels::default().run(
                #[inline(always)]
                || self.write_matrix(graph, component),
            )
        {
            return Size { moves, links: 2 * self.pairs.len() as u32, repeats };
        }
        self.write_lists(graph, component);
        Size { moves, links: self.shape.links.len() as u32, repeats: 0 }
    }

    /// Gives the number of moves that look like an earlier one; `None` if there is no quick order.
    #[inline(always)]
    fn write_matrix<const WORDS: usize>(&mut self, graph: &Conflicts<WORDS>, component: Bits<WORDS>) -> Option<u32> {
        let mut players = [0; SMALL];
        let mut earlier = Bits::EMPTY;
        let mut count = 0;
        self.pairs.clear();
        for m in component {
            graph.each_rival(m, &earlier, |Link { to, label }| {
                self.pairs.push([count as u8, self.vertices[to as usize] as u8, label as u8]);
            });
            players[count] = graph.players[m];
            earlier.insert(m);
            count += 1;
        }
        let Refinement { ranks, repeats } = Refinement::of(&players[..count], &self.pairs)?;
        // For each move in its new order: who may play it, and a bit for each move that it kills.
        let rank = |vertex: u8| usize::from(ranks[usize::from(vertex) % SMALL]) % SMALL;
        let mut rows = [0u64; SMALL];
        let mut sides = [0u64; 2];
        for &[a, b, label] in &self.pairs {
            rows[rank(a)] |= u64::from(label & 1) << rank(b);
            rows[rank(b)] |= u64::from(label >> 1) << rank(a);
        }
        for (vertex, &players) in (0..).zip(&players[..count]) {
            sides = [0, 1].map(|side| sides[side] | u64::from(players >> side & 1) << rank(vertex));
        }
        let width = count.div_ceil(8);
        self.key.extend([Kind::Matrix as u8, count as u8]);
        self.key.resize(2 + (count + 2) * width + 8, 0);
        let mut put = |place: usize, row: u64| self.key[2 + place * width..][..8].copy_from_slice(&row.to_le_bytes());
        put(0, sides[0]);
        put(1, sides[1]);
        (2..).zip(&rows[..count]).for_each(|(place, &row)| put(place, row));
        self.key.truncate(2 + (count + 2) * width);
        Some(repeats)
    }

    /// For each move in its new order: who may play it, and how it stands to each earlier rival.
    fn write_lists<const WORDS: usize>(&mut self, graph: &Conflicts<WORDS>, component: Bits<WORDS>) {
        let Self { vertices, shape, relabelling, row, key, .. } = self;
        shape.clear();
        for m in component {
            graph.each_rival(m, &component, |link| shape.links.push(Link { to: vertices[link.to as usize], ..link }));
            shape.close(graph.players[m].into());
        }
        relabelling.of(shape, ROUNDS, |_| 0);
        key.push(Kind::Lists as u8);
        for (number, &vertex) in (0..).zip(&relabelling.order) {
            // A rival is its distance back in the order, times four, plus its label. Players are below four.
            row.clear();
            row.extend(shape.links_of(vertex).iter().filter_map(|link| {
                let back = u32::checked_sub(number, relabelling.numbers[link.to as usize])?;
                Some((back * 4 + link.label) as u16)
            }));
            row.sort_unstable();
            key.push(shape.colour(vertex) as u8);
            for &entry in &*row {
                if entry > 0xFF {
                    key.extend([0, (entry >> 8) as u8]);
                }
                key.push(entry as u8);
            }
        }
    }
}
