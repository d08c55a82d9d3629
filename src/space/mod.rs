//! The set of positions: exploring it, storing it, and its symmetry.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod estimate;
mod explore;
mod lines;
mod locate;
mod parallel;
mod perft;
mod ranking;
mod restore;
mod scheme;
mod seeds;
mod store;
mod symmetry;
mod unfold;
mod usage;

use std::ops::{AddAssign, Range};
use std::sync::Arc;

pub(crate) use self::estimate::{Estimate, seconds_a_position};
pub(crate) use self::explore::Halt;
pub(crate) use self::lines::{line_to_fault, shortest_line};
pub(crate) use self::locate::{Batch, Found, Join, Place};
pub(crate) use self::parallel::in_parallel;
pub(crate) use self::perft::perft;
pub(crate) use self::ranking::{Change, Ranking, RankingTerms};
pub(crate) use self::restore::SavedLayer;
pub(crate) use self::scheme::{Glance, LAYER_GUESSES, Scheme};
pub(crate) use self::seeds::Seeds;
pub(crate) use self::store::{Packed, on_huge_pages, prefer_huge_pages, zeroed};
use self::store::{Scramble, Sealed};
use self::symmetry::OrbitSizes;
pub(crate) use self::symmetry::{Element, Orbits, Symmetry, symmetries_of_rules};
pub(crate) use self::unfold::PositionGraph;
pub(crate) use self::usage::Usage;
use crate::backend::{Expansion, Machine, Stop};
use crate::budget::Budget;
use crate::ground::Position;

/// There are too few ranks for a layer to have this number.
const NO_LAYER: u32 = 0xFFFF;

/// Where exploring sets out from.
pub(crate) enum Starts {
    These(Vec<Position>),
    /// The same, under a symmetry that keeps the set of starts itself.
    Fixed(Vec<Position>),
    /// These, and their images under a symmetry that need not keep them. The counts then say nothing of the game.
    Around(Vec<Position>),
    /// Every assignment that meets the invariants.
    All,
}

impl Starts {
    /// None for `All`.
    pub fn listed(&self) -> &[Position] {
        match self {
            Self::These(positions) | Self::Fixed(positions) | Self::Around(positions) => positions,
            Self::All => &[],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Limits {
    pub budget: Budget,
    pub symmetry: bool,
    /// Whether positions that do not fit in memory can go to saved tables.
    pub has_disk: bool,
}

/// Every position that can be reached from some starts.
pub(crate) struct Space {
    pub machine: Arc<Machine>,
    pub budget: Budget,
    pub symmetry: Symmetry,
    /// No move leads to an earlier layer.
    pub layers: Vec<Layer>,
    scramble: Scramble,
    ranking: Ranking,
    /// The layer of each rank.
    layer_of: Vec<u32>,
    counts: Counts,
}

/// The stored positions of one rank.
pub(crate) struct Layer {
    keys: Sealed,
    rank: u64,
    /// The moves from its stored positions.
    moves: u64,
    /// The layers that its moves lead to, in order. It may be one of them.
    pub targets: Vec<usize>,
}

impl Layer {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// How many shards it was sealed from.
    #[cfg(test)]
    pub fn shards(&self) -> usize {
        self.keys.shards
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub positions: u64,
    pub moves: u64,
    /// The positions with no move.
    pub ended: u64,
    /// The only count that symmetry reduces.
    pub stored_moves: u64,
}

impl Counts {
    /// Of the orbits of so many keys, which have just been expanded.
    pub fn of(symmetry: &Symmetry, len: usize, Expansion { links, moving, registers, .. }: &mut Expansion) -> Self {
        let order = symmetry.order() as u64;
        let stored_moves = links.len() as u64;
        let ended = (len - moving.count()) as u64;
        let mut counts =
            Self { positions: order * len as u64, moves: order * stored_moves, ended: order * ended, stored_moves };
        let OrbitSizes { short, sizes } = symmetry.orbit_sizes(len, registers);
        if short.any() {
            let missing = |lane: usize| order - u64::from(sizes[lane]);
            short.for_each(|lane| counts.positions -= missing(lane));
            (short & !*moving).for_each(|lane| counts.ended -= missing(lane));
            counts.moves = links.iter().map(|link| u64::from(sizes[link.parent()])).sum();
        }
        counts
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.positions += more.positions;
        self.moves += more.moves;
        self.ended += more.ended;
        self.stored_moves += more.stored_moves;
    }
}

impl Space {
    /// `None` if there are more than about `most` positions.
    pub fn explore(
        machine: &Arc<Machine>,
        starts: &Starts,
        most: Option<u64>,
        limits: &Limits,
    ) -> Result<Option<Self>, Stop> {
        match Glance::take(machine.tuning.small_game, machine, starts, limits)? {
            Glance::Whole(space) => Ok(Some(space)),
            Glance::Larger(scheme) => scheme.explore(most, &|| Ok(())),
        }
    }

    pub fn positions(&self) -> u64 {
        self.counts.positions
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn moves(&self) -> u64 {
        self.counts.moves
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.place(position).is_some()
    }

    /// Where the least position of this one's orbit is stored.
    pub fn place(&self, position: &Position) -> Option<Place> {
        let key = self.machine.layout.key(&self.symmetry.least(position));
        let mut rank = Vec::new();
        self.ranking.rank(self.machine.kernels, &self.machine.layout, &key, &mut rank);
        let layer = self.layer_of[rank[0] as usize];
        Some(Place { layer, index: self.layers.get(layer as usize)?.keys.find(&key)? })
    }

    /// Replaces `keys` by those of a layer that have these indices.
    pub fn read(&self, layer: usize, indices: Range<usize>, keys: &mut Vec<u64>) {
        self.layers[layer].keys.read(indices, self.machine.kernels, keys);
    }

    /// How the space is stored and why, a sentence each.
    pub fn strategy(&self) -> [String; 2] {
        let layers = self.layers.len();
        let stored: usize = self.layers.iter().map(Layer::len).sum();
        let layering = match (layers, self.cyclic_layers()) {
            (0 | 1, _) => {
                "No count of slots moves only one way, so retrograde analysis takes all positions together.".to_owned()
            }
            (_, 0) => {
                format!("A count of slots moves one way with every move, so {layers} layers are solved last first.")
            }
            (_, cyclic) => format!(
                "A count of slots only moves one way, which gives {layers} layers; retrograde analysis is needed in {cyclic}."
            ),
        };
        [format!("{stored} stored positions stand for {}.", self.positions()), layering]
    }

    /// How many layers have moves that stay inside them.
    pub fn cyclic_layers(&self) -> usize {
        self.layers.iter().enumerate().filter(|(index, layer)| layer.targets.contains(index)).count()
    }
}

/// `0..len` in pieces of at most `piece`.
pub(crate) fn stretches(len: usize, piece: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone + Send {
    (0..len.div_ceil(piece)).map(move |i| i * piece..len.min((i + 1) * piece))
}
