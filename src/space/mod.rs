//! The set of positions: exploring it, storing it, and its symmetry.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod explore;
mod lines;
mod locate;
mod parallel;
mod perft;
mod ranking;
mod seeds;
mod store;
mod symmetry;
mod unfold;
mod usage;

use std::ops::{AddAssign, Range};
use std::sync::Arc;

use self::explore::{Explorer, Halt};
pub(crate) use self::lines::{line_to_fault, shortest_line};
pub(crate) use self::locate::{Batch, Found, Join, Place};
pub(crate) use self::parallel::in_parallel;
pub(crate) use self::perft::perft;
use self::ranking::Ranking;
use self::seeds::Seeds;
pub(crate) use self::store::{Packed, zeroed};
use self::store::{Scramble, Sealed};
use self::symmetry::Symmetry;
pub(crate) use self::symmetry::{Element, Orbits, symmetries_of_rules};
pub(crate) use self::unfold::PositionGraph;
pub(crate) use self::usage::Usage;
use crate::backend::{Machine, Stop};
use crate::budget::Budget;
use crate::error::Error;
use crate::ground::Position;

/// A game this small is solved sooner than its symmetry and layers could be found.
const SMALL_GAME: u64 = 2000;
/// There are too few ranks for a layer to have this number.
const NO_LAYER: u32 = 0xFFFF;
/// After so many wrong guesses at the layers, the game is taken as one.
const LAYER_GUESSES: usize = 6;

/// Where exploring sets out from.
pub(crate) enum Starts {
    These(Vec<Position>),
    /// Every assignment that meets the invariants.
    All,
}

#[derive(Clone)]
pub(crate) struct Limits {
    pub budget: Budget,
    pub symmetry: bool,
    /// Give up, with a limit error, if there are more positions than this.
    pub positions: Option<u64>,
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
    effort: Effort,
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
}

#[derive(Clone, Copy, Default)]
struct Counts {
    positions: u64,
    moves: u64,
    ended: u64,
    /// The only count that symmetry reduces.
    stored_moves: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.positions += more.positions;
        self.moves += more.moves;
        self.ended += more.ended;
        self.stored_moves += more.stored_moves;
    }
}

/// What was looked for before exploring.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    Nothing,
    Layers,
    LayersAndSymmetry,
}

impl Space {
    pub fn explore(machine: &Arc<Machine>, starts: &Starts, limits: &Limits) -> Result<Self, Stop> {
        Self::explore_plainly_up_to(SMALL_GAME, machine, starts, limits)
    }

    /// Looks for symmetry and layers only once there have proved to be more than `small` positions.
    pub fn explore_plainly_up_to(
        small: u64,
        machine: &Arc<Machine>,
        starts: &Starts,
        limits: &Limits,
    ) -> Result<Self, Stop> {
        let budget = &limits.budget;
        let most = limits.positions.unwrap_or(u64::MAX);
        let (seeds, listed) = match starts {
            Starts::These(positions) => (Seeds::these(&machine.layout, positions), Some(&positions[..])),
            Starts::All => (Seeds::all(machine, budget)?, None),
        };
        let mut effort = Effort::Nothing;
        let mut symmetry = Symmetry::default();
        let mut ranking = Ranking::default();
        let mut sample = Vec::new();
        let mut guesses = 0;
        let (mut layers, counts) = loop {
            let bound = if effort == Effort::Nothing { small.min(most) } else { most };
            match Explorer::new(machine, &symmetry, &ranking, bound, budget).explore(&seeds) {
                Ok(found) => break found,
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::TooMany) if bound == most => {
                    return Err(Error::limit(format!("there are more than {most} positions")).into());
                }
                Err(Halt::TooMany) => {
                    effort = if limits.symmetry { Effort::LayersAndSymmetry } else { Effort::Layers };
                    if limits.symmetry {
                        symmetry = Symmetry::prove(machine, listed, budget)?;
                    }
                    sample = ranking::sample(machine, &symmetry, seeds.sample(machine.layout.words, 64), budget)?;
                }
                Err(Halt::Descent(change)) => sample.push(change),
            }
            guesses += 1;
            ranking = if guesses <= LAYER_GUESSES { Ranking::guess(machine, &sample) } else { Ranking::default() };
        };
        let mut layer_of = vec![NO_LAYER; ranking.ranks];
        (0..).zip(&layers).for_each(|(index, layer)| layer_of[layer.rank as usize] = index);
        layers.iter_mut().flat_map(|layer| &mut layer.targets).for_each(|target| *target = layer_of[*target] as usize);
        let (machine, budget, scramble) = (Arc::clone(machine), budget.clone(), Scramble::new(&machine.layout));
        Ok(Self { machine, budget, symmetry, layers, scramble, ranking, layer_of, counts, effort })
    }

    pub fn positions(&self) -> u64 {
        self.counts.positions
    }

    pub fn moves(&self) -> u64 {
        self.counts.moves
    }

    /// How many positions have no move.
    pub fn ended(&self) -> u64 {
        self.counts.ended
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
    pub fn strategy(&self) -> Vec<String> {
        let order = self.symmetry.order();
        let layers = self.layers.len();
        let stored: usize = self.layers.iter().map(Layer::len).sum();
        let exchange = if self.symmetry.exchanges_players() { ", with exchange of the players," } else { "" };
        let symmetry = match self.effort {
            Effort::Nothing => {
                format!("With at most {SMALL_GAME} positions, the game needs neither symmetry nor layers.")
            }
            Effort::Layers => "Symmetry is switched off.".to_owned(),
            _ if order == 1 => "No symmetry was proved to keep both the rules and the starts.".to_owned(),
            Effort::LayersAndSymmetry => format!(
                "A symmetry group of order {order}{exchange} keeps the rules and the starts, so {stored} positions stand for {}.",
                self.positions()
            ),
        };
        let cyclic = self.layers.iter().enumerate().filter(|(index, layer)| layer.targets.contains(index)).count();
        let layering = match (layers, cyclic) {
            (0 | 1, _) => {
                "No count of slots moves only one way, so retrograde analysis takes all positions together.".to_owned()
            }
            (_, 0) => {
                format!("A count of slots moves one way with every move, so {layers} layers are solved last first.")
            }
            _ => format!(
                "A count of slots only moves one way, which gives {layers} layers; retrograde analysis is needed in {cyclic}."
            ),
        };
        [self.machine.description(), symmetry]
            .into_iter()
            .chain((self.effort != Effort::Nothing).then_some(layering))
            .collect()
    }
}

/// How many positions a thread takes at a time.
pub(crate) fn task_len(machine: &Machine) -> usize {
    8 * machine.batch
}

/// `0..len` in pieces of at most `piece`.
pub(crate) fn stretches(len: usize, piece: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone + Send {
    (0..len.div_ceil(piece)).map(move |i| i * piece..len.min((i + 1) * piece))
}
