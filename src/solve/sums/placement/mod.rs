//! Placement games: those in which a move only ever makes others illegal, and always the same others.
//!
//! Then all that matters of a position is its set of legal moves, held as a bit mask. The components are those of the
//! graph that says which of these moves kills which, and a component's key is that graph, relabelled. Dead cells, and
//! differences that no move can see, drop out by themselves.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod bits;
mod cache;
mod conflicts;
mod keys;
mod proof;
mod refinement;

use self::bits::Bits;
use self::cache::LocationCache;
use self::conflicts::{Conflicts, Size};
use self::keys::Keys;
use self::proof::{Placement, placements};
use super::rules::SumRules;
use super::splitter::{Choice, ComponentId, Deferred, Halt, Options, Part, Splitter, Splitting};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Terms};

const UNKNOWN: ComponentId = ComponentId(u32::MAX);
const MOST_MOVES: usize = 128 * 64;
/// A component is dense if its moves have more rivals than this, on average.
const DENSE: u32 = 12;

/// `None` if the game is not proved to be a placement game.
pub(super) fn splitter(rules: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<Box<dyn Splitter>>> {
    if rules.moves.len() > MOST_MOVES {
        return Ok(None);
    }
    Ok(placements(rules, terms, budget)?.map(|moves| match moves.len().div_ceil(64) {
        0..=1 => Board::<1>::boxed(moves, budget),
        2 => Board::<2>::boxed(moves, budget),
        3..=8 => Board::<8>::boxed(moves, budget),
        9..=32 => Board::<32>::boxed(moves, budget),
        _ => Board::<128>::boxed(moves, budget),
    }))
}

struct Board<const WORDS: usize> {
    moves: Vec<Placement>,
    graph: Conflicts<WORDS>,
    keys: Keys,
    /// For each component, the moves of the first that was met.
    examples: Vec<Bits<WORDS>>,
    weights: Vec<u32>,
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

impl<const WORDS: usize> Board<WORDS> {
    fn boxed(moves: Vec<Placement>, budget: &Budget) -> Box<dyn Splitter> {
        let graph = Conflicts::new(&moves);
        let (keys, examples, weights, by_location, dense, effort) = Default::default();
        Box::new(Self { moves, graph, keys, examples, weights, by_location, dense, effort, budget: budget.clone() })
    }

    fn legal(&self, slots: &[Code]) -> Bits<WORDS> {
        let passes =
            |m: &usize| self.moves[*m].tests.iter().all(|(slot, passing)| passing >> slots[slot.index()] & 1 == 1);
        (0..self.moves.len()).filter(passes).collect()
    }

    fn identify(&mut self, component: Bits<WORDS>) -> Result<ComponentId> {
        if let Some(id) = self.by_location.get(component) {
            return Ok(id);
        }
        if WORDS > 2 {
            self.budget.check()?;
        }
        // Relabelling a dense graph is dear, so it is given up where it seldom finds a component again.
        let is_dense = |size: Size| size.links > DENSE * size.moves;
        let given_up = self.dense.new > 256 + self.dense.relabelled / 4;
        let size = if let Some(size) = given_up.then(|| self.graph.size(component)).filter(|&size| is_dense(size)) {
            self.keys.write_location(component);
            size
        } else {
            let size = self.keys.write(&self.graph, component);
            self.dense.relabelled += u64::from(is_dense(size));
            self.effort += u64::from(size.links / 2);
            size
        };
        let id = ComponentId(self.keys.intern(&self.budget)?);
        if id.index() == self.examples.len() {
            self.dense.new += u64::from(is_dense(size));
            self.examples.push(component);
            self.weights.push(size.weight());
        }
        self.by_location.insert(component, id, &self.budget);
        Ok(id)
    }
}

impl<const WORDS: usize> Splitter for Board<WORDS> {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let mut rest = self.legal(slots);
        let mut parts = Vec::new();
        while let Some(component) = self.graph.detach(&mut rest) {
            let mut slots: Vec<_> = component.into_iter().flat_map(|m| &self.moves[m].takes).copied().collect();
            slots.sort_unstable();
            slots.dedup();
            parts.push(Part { id: self.identify(component)?, slots });
        }
        Ok(parts)
    }

    fn options(&mut self, id: ComponentId, may_defer: bool) -> Result<Options, Halt> {
        let legal = self.examples[id.index()];
        let mut options = Options::with_capacity(legal.len() as usize);
        self.effort += u64::from(legal.len()) * 4;
        legal.into_iter().for_each(|m| self.by_location.prefetch(legal - self.graph.kills[m]));
        // An option that has been seen whole is in one piece. The pieces of the others are found first and looked up
        // together, so that the waits for memory overlap.
        let mut pieces = Vec::with_capacity(options.summands.capacity());
        for m in legal {
            if WORDS > 2 {
                self.budget.check()?;
            }
            let mut rest = legal - self.graph.kills[m];
            let players = self.graph.players[m];
            let start = pieces.len() as u32;
            let deferred = Some(Deferred { number: m as u32, size: rest.len() });
            if rest != Bits::EMPTY && self.by_location.get(rest).is_some() {
                pieces.push(std::mem::replace(&mut rest, Bits::EMPTY));
            }
            while let Some(piece) = self.graph.detach(&mut rest) {
                self.by_location.prefetch(piece);
                pieces.push(piece);
            }
            options.list.push(Choice { players, summands: start..pieces.len() as u32, deferred });
        }
        options.summands.extend(pieces.iter().map(|&piece| self.by_location.get(piece).unwrap_or(UNKNOWN)));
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
        let mut rest = self.examples[id.index()] - self.graph.kills[option.number as usize];
        while let Some(component) = self.graph.detach(&mut rest) {
            summands.push(self.identify(component)?);
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.examples.len()
    }

    fn weight(&self, id: ComponentId) -> u32 {
        self.weights[id.index()]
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
        let start = self.legal(slots);
        let mut random = fastrand::Rng::with_seed(0);
        let mut left = 0;
        for _ in 0..PLAYOUTS {
            let mut legal = start;
            while let Some(m) = legal.into_iter().nth(random.usize(..legal.len().max(1) as usize)) {
                self.budget.check()?;
                let mut rest = legal;
                let largest = std::iter::from_fn(|| self.graph.detach(&mut rest)).map(|part| part.len()).max();
                if 4 * largest.unwrap_or(0) < 3 * legal.len() {
                    left += legal.len();
                    break;
                }
                legal = legal - self.graph.kills[m];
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
