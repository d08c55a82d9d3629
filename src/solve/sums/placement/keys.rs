//! The keys of components: their graphs, relabelled and written out in full.

use super::bits::Bits;
use super::conflicts::{Conflicts, Size};
use super::refinement::{SMALL, Vertex, write_matrix};
use crate::backend::{BitOps, Kernels};
use crate::solve::sums::archive::KeyKind;
use crate::solve::sums::relabel::{Link, Relabelling, Shape};

/// How far the relabelling of a large graph looks round each move.
const ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Keys {
    /// The one written last.
    key: Vec<u8>,
    /// For each move of the game, its place among those of the component.
    vertices: Vec<u32>,
    small: Vec<Vertex>,
    shape: Shape,
    relabelling: Relabelling,
    row: Vec<u16>,
}

impl Keys {
    pub fn last(&self) -> &[u8] {
        &self.key
    }

    /// A key that no other place shares.
    pub fn write_location<const WORDS: usize>(&mut self, game: u32, component: Bits<WORDS>) {
        self.key.clear();
        self.key.extend(std::iter::once(KeyKind::Location as u8).chain(game.to_le_bytes()).chain(component.bytes()));
    }

    pub fn write<const WORDS: usize>(&mut self, graph: &Conflicts<WORDS>, component: Bits<WORDS>) -> Size {
        self.key.clear();
        if WORDS > 2 {
            self.number(graph, component);
        }
        let kernels = Kernels::default();
        let small = kernels.run(
            #[inline(always)]
            || self.write_small(graph, component, kernels.bit_ops()),
        );
        small.unwrap_or_else(|| {
            self.number(graph, component);
            self.write_lists(graph, component);
            Size { moves: component.len(), links: self.shape.links.len() as u32, repeats: 0 }
        })
    }

    fn number<const WORDS: usize>(&mut self, graph: &Conflicts<WORDS>, component: Bits<WORDS>) {
        self.vertices.resize(graph.players.len(), 0);
        (0..).zip(component).for_each(|(vertex, m)| self.vertices[m] = vertex);
    }

    /// `None` if it is not small, or has no quick order.
    #[inline(always)]
    fn write_small<const WORDS: usize>(
        &mut self,
        graph: &Conflicts<WORDS>,
        component: Bits<WORDS>,
        bit_ops: BitOps,
    ) -> Option<Size> {
        let moves = Some(component.len()).filter(|&moves| moves as usize <= SMALL)?;
        let mut links = 0;
        self.small.clear();
        for m in component {
            let own = 1 << self.small.len();
            let mut vertex = Vertex { players: graph.players[m], kills: own, killed_by: own };
            if WORDS > 2 {
                graph.each_rival(m, &component, |Link { to, label }| {
                    vertex.kills |= u64::from(label & 1) << self.vertices[to as usize];
                    vertex.killed_by |= u64::from(label >> 1) << self.vertices[to as usize];
                });
            } else {
                vertex.kills = graph.kills[m].among(component, bit_ops);
                vertex.killed_by = graph.killed_by[m].among(component, bit_ops);
            }
            links += (vertex.kills | vertex.killed_by).count_ones() - 1;
            self.small.push(vertex);
        }
        Some(Size { moves, links, repeats: write_matrix(&self.small, &mut self.key)? })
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
        key.push(KeyKind::Lists as u8);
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
