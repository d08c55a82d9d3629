//! The components of one placement game, as sets of its moves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::band::Band;
use super::bits::Bits;
use super::cache::LocationCache;
use super::conflicts::{Conflicts, Size};
use super::keys::Keys;
use super::proof::Placement;
use crate::backend::Kernels;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::Code;
use crate::solve::sums::archive::Archive;
use crate::solve::sums::splitter::{
    Choice, ComponentId, Deferred, Halt, Options, Part, Splitter, Splitting, room_for_one,
};

const UNKNOWN: ComponentId = ComponentId(u32::MAX);
/// A component is dense if its moves have more rivals than this, on average.
const DENSE: u32 = 12;

/// What the threads share.
struct Game<const WORDS: usize> {
    moves: Vec<Placement>,
    graph: Conflicts<WORDS>,
    band: Option<Band>,
    /// Sets its locations apart from those of any other game.
    number: u32,
    archive: Arc<Archive>,
}

pub(super) struct Board<const WORDS: usize> {
    game: Arc<Game<WORDS>>,
    keys: Keys,
    /// For each component, the moves of the first that was met.
    examples: FxHashMap<ComponentId, Bits<WORDS>>,
    by_location: LocationCache<WORDS>,
    dense: DenseCounts,
    effort: u64,
    budget: Budget,
}

#[derive(Default)]
struct DenseCounts {
    relabelled: u64,
    new: u64,
}

impl<const WORDS: usize> Game<WORDS> {
    fn legal(&self, slots: &[Code]) -> Bits<WORDS> {
        let passes =
            |m: &usize| self.moves[*m].tests.iter().all(|(slot, passing)| passing >> slots[slot.index()] & 1 == 1);
        (0..self.moves.len()).filter(passes).collect()
    }

    /// Takes one component out of a set of moves, and gives the first location that is known to be like it.
    #[inline(always)]
    fn detach(&self, rest: &mut Bits<WORDS>) -> Option<Bits<WORDS>> {
        let component = self.graph.detach(rest)?;
        Some(self.band.as_ref().filter(|_| WORDS > 2).map_or(component, |band| band.shifted(component)))
    }
}

impl<const WORDS: usize> Board<WORDS> {
    pub fn boxed(moves: Vec<Placement>, archive: &Arc<Archive>, budget: &Budget) -> Result<Box<dyn Splitter>> {
        let graph = Conflicts::new(&moves);
        let band = if WORDS > 2 { Band::of(&moves) } else { None };
        let game = Game { moves, graph, band, number: archive.fresh(budget)?.0, archive: Arc::clone(archive) };
        Ok(Box::new(Self::of(Arc::new(game), budget)))
    }

    fn of(game: Arc<Game<WORDS>>, budget: &Budget) -> Self {
        let (keys, examples, by_location, dense, effort) = Default::default();
        Self { game, keys, examples, by_location, dense, effort, budget: budget.clone() }
    }

    fn identify(&mut self, component: Bits<WORDS>) -> Result<ComponentId> {
        if let Some(id) = self.by_location.get(component) {
            return Ok(id);
        }
        let Game { graph, number, archive, .. } = &*self.game;
        if WORDS > 2 {
            self.budget.check()?;
        }
        // Relabelling a dense graph is dear, so it is given up where it seldom finds a component again.
        let is_dense = |size: Size| size.links > DENSE * size.moves;
        let given_up = self.dense.new > 256 + self.dense.relabelled / 4;
        let size = if let Some(size) = given_up.then(|| graph.size(component)).filter(|&size| is_dense(size)) {
            self.keys.write_location(*number, component);
            size
        } else {
            let size = self.keys.write(graph, component);
            self.dense.relabelled += u64::from(is_dense(size));
            self.effort += u64::from(size.links / 2);
            size
        };
        let (id, is_new) = archive.enter(self.keys.last(), size.weight(), &self.budget)?;
        self.dense.new += u64::from(is_new && is_dense(size));
        room_for_one(self.examples.len(), self.examples.capacity(), 8 + 8 * WORDS, &self.budget)?;
        self.examples.entry(id).or_insert(component);
        self.by_location.insert(component, id, &self.budget);
        Ok(id)
    }

    /// The options of a component, with the pieces of each as far as the cache knows them.
    #[inline(always)]
    fn look_up(&self, legal: Bits<WORDS>, pieces: &mut Vec<Bits<WORDS>>) -> Result<Options> {
        let Game { graph, archive, .. } = &*self.game;
        let mut options = Options::with_capacity(legal.len() as usize);
        for m in legal.into_iter().filter(|_| WORDS <= 2) {
            self.by_location.prefetch(legal - graph.kills[m]);
        }
        // An option that has been seen whole is in one piece. The pieces of the others are found first and looked up
        // together, so that the waits for memory overlap.
        for m in legal {
            let mut rest = legal - graph.kills[m];
            let start = pieces.len() as u32;
            let deferred = Some(Deferred { number: m as u32, size: rest.len() });
            if WORDS > 2 && self.push_sides(m, rest, pieces) {
                rest = Bits::EMPTY;
            } else if rest != Bits::EMPTY && self.by_location.get(rest).is_some() {
                pieces.push(std::mem::replace(&mut rest, Bits::EMPTY));
            } else if WORDS > 2 {
                self.budget.check()?;
            }
            while let Some(piece) = self.game.detach(&mut rest) {
                self.by_location.prefetch(piece);
                pieces.push(piece);
            }
            options.list.push(Choice { players: graph.players[m], summands: start..pieces.len() as u32, deferred });
        }
        for &piece in &*pieces {
            options.summands.push(self.by_location.get(piece).inspect(|&id| archive.prefetch(id)).unwrap_or(UNKNOWN));
        }
        Ok(options)
    }

    /// Adds what lies on each side of a move, if those are apart and each has been seen whole. Says whether they are.
    fn push_sides(&self, played: usize, rest: Bits<WORDS>, pieces: &mut Vec<Bits<WORDS>>) -> bool {
        let Some(sides) = self.game.band.as_ref().and_then(|band| band.sides(played, rest)) else { return false };
        let sides = || sides.iter().flatten();
        let are_known = sides().all(|&side| self.by_location.get(side).is_some());
        pieces.extend(sides().filter(|_| are_known));
        are_known
    }
}

impl<const WORDS: usize> Splitter for Board<WORDS> {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let mut rest = self.game.legal(slots);
        let mut parts = Vec::new();
        while let Some(component) = self.game.graph.detach(&mut rest) {
            let mut slots: Vec<_> = component.into_iter().flat_map(|m| &self.game.moves[m].takes).copied().collect();
            slots.sort_unstable();
            slots.dedup();
            parts.push(Part { id: self.identify(component)?, slots });
        }
        Ok(parts)
    }

    fn options(&mut self, id: ComponentId, may_defer: bool) -> Result<Options, Halt> {
        let legal = self.examples[&id];
        let mut pieces = Vec::with_capacity(2 * legal.len() as usize);
        self.effort += u64::from(legal.len()) * 4;
        let mut options = Kernels::default().run(
            #[inline(always)]
            || self.look_up(legal, &mut pieces),
        )?;
        for choice in &mut options.list {
            let places = choice.summands.start as usize..choice.summands.end as usize;
            if may_defer && options.summands[places.clone()].contains(&UNKNOWN) {
                choice.summands = 0..0;
                continue;
            }
            choice.deferred = None;
            for place in places {
                if options.summands[place] == UNKNOWN {
                    options.summands[place] = self.identify(pieces[place])?;
                }
            }
        }
        Ok(options)
    }

    fn push_deferred(&mut self, id: ComponentId, option: Deferred, summands: &mut Vec<ComponentId>) -> Result<()> {
        let mut rest = self.examples[&id] - self.game.graph.kills[option.number as usize];
        while let Some(component) = self.game.detach(&mut rest) {
            summands.push(self.identify(component)?);
        }
        Ok(())
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn fork(&self, known: &[ComponentId]) -> Option<Box<dyn Splitter>> {
        let examples = known.iter().map(|id| (*id, self.examples[id])).collect();
        Some(Box::new(Self { examples, ..Self::of(Arc::clone(&self.game), &self.budget) }))
    }

    fn len(&self) -> usize {
        self.examples.len()
    }

    fn weight(&self, id: ComponentId) -> u32 {
        self.game.archive.record(id).weight()
    }

    fn may_prune(&self, _: ComponentId) -> bool {
        true
    }

    fn is_placement(&self) -> bool {
        true
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    /// Early means that, on average, over half of the moves are left when no component has three quarters of them.
    fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        const PLAYOUTS: u32 = 16;
        let start = self.game.legal(slots);
        let mut random = fastrand::Rng::with_seed(0);
        let mut left = 0;
        for _ in 0..PLAYOUTS {
            let mut legal = start;
            while let Some(m) = legal.into_iter().nth(random.usize(..legal.len().max(1) as usize)) {
                self.budget.check()?;
                let mut rest = legal;
                let largest = std::iter::from_fn(|| self.game.graph.detach(&mut rest)).map(|part| part.len()).max();
                if 4 * largest.unwrap_or(0) < 3 * legal.len() {
                    left += legal.len();
                    break;
                }
                legal = legal - self.game.graph.kills[m];
            }
        }
        Ok(match left {
            0 => Splitting::Never,
            _ if 2 * left > PLAYOUTS * start.len() => Splitting::Early,
            _ => Splitting::Late,
        })
    }

    fn method(&self) -> &'static str {
        "a move only ever rules out others, so a position is its set of legal moves, split by which rules out which"
    }
}
