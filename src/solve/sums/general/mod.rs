//! Sums in any ground game.
//!
//! At a position, [`residue`] bounds the codes that each slot can still take, drops the moves that can never become
//! legal, and groups the rest by the slots that they share. [`naming`] relabels each group, so a component is a small
//! game of its own: its rules, and the codes in its slots.

mod library;
mod naming;
mod residue;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use self::library::{Library, Piece, RulesId};
use super::envelope::Envelope;
use super::rules::{Move, SumRules};
use super::splitter::{ComponentId, Halt, Options, Part, Splitter, Splitting, room_for_one};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId, Terms};

/// How many positions of random play are looked at before a game is taken not to split.
pub(super) const SAMPLES: u32 = 160;
/// Looking for sums is dear, so it is done only where one position in so many is one.
pub(super) const RAREST_SPLIT: u32 = 32;
/// Sampling stops after this much effort, about a tenth of a second.
pub(super) const SAMPLING_EFFORT: u64 = 3_000_000;

/// A position of some remaining rules: the id of the rules, then the code in each of their slots.
type Key = SmallVec<[u32; 4]>;

pub(super) struct General {
    library: Library,
    /// The games that are independent in every position.
    pieces: Arc<[Piece]>,
    samples: FxHashMap<RulesId, Sample>,
    components: IndexSet<Key, FxBuildHasher>,
    /// A cache of how the position after a move falls apart.
    summands: FxHashMap<Key, SmallVec<[ComponentId; 4]>>,
    /// The number of guards that have been evaluated.
    effort: u64,
    budget: Budget,
}

#[derive(Clone, Copy, Default)]
struct Sample {
    positions: u32,
    sums: u32,
    effort: u64,
}

impl General {
    pub fn new(rules: &SumRules, terms: Terms, budget: &Budget) -> Result<Self> {
        let mut library = Library::new(terms, budget);
        let pieces = library.pieces(rules)?;
        let (samples, components, summands) = Default::default();
        Ok(Self { library, pieces, samples, components, summands, effort: 0, budget: budget.clone() })
    }

    /// Whether positions of these rules are worth dividing. Those that were not sampled came of dividing others.
    fn is_divisible(&self, rules: RulesId) -> bool {
        self.library.rules(rules).slots.len() > 1
            && self.samples.get(&rules).is_none_or(|sample| sample.sums * RAREST_SPLIT > sample.positions)
    }

    /// Plays at random from a position, to see how often it is a sum.
    fn sample(&mut self, id: RulesId, start: &[Code]) -> Result<()> {
        let rules = self.library.rules(id).clone();
        let mut sample = self.samples.get(&id).copied().unwrap_or_default();
        let mut codes = start.to_vec();
        let mut random = fastrand::Rng::with_seed(0);
        while rules.slots.len() > 1 && sample.positions < SAMPLES && sample.effort < SAMPLING_EFFORT {
            let earlier = self.effort();
            let Library { terms, envelope, .. } = &mut self.library;
            let Some(legal) = legal_moves(&rules, &codes, terms, envelope).filter(|legal| !legal.is_empty()) else {
                if codes == start {
                    break;
                }
                codes = start.to_vec();
                continue;
            };
            let mut next = codes.clone();
            play(legal[random.usize(..legal.len())], &rules, &mut next, terms, envelope);
            sample.positions += 1;
            sample.sums += u32::from(self.library.divide(id, &codes)?.len() > 1);
            sample.effort += self.effort() - earlier;
            codes = next;
        }
        self.samples.insert(id, sample);
        Ok(())
    }

    fn intern(&mut self, key: &[u32]) -> Result<ComponentId> {
        if let Some(known) = self.components.get_index_of(key) {
            return Ok(ComponentId(known as u32));
        }
        room_for_one(self.components.len(), self.components.capacity(), 48, &self.budget)?;
        Ok(ComponentId(self.components.insert_full(key.into()).0 as u32))
    }

    fn identify(&mut self, piece: &Piece, codes: &[Code]) -> Result<ComponentId> {
        let (rules, mut key) = self.library.turned(piece.rules, piece.select(codes))?;
        key.insert(0, rules.0);
        self.intern(&key)
    }

    fn push_summands(&mut self, key: &[u32], options: &mut Options) -> Result<()> {
        if let Some(known) = self.summands.get(key) {
            options.summands.extend_from_slice(known);
            return Ok(());
        }
        self.budget.check()?;
        self.effort += 4 * self.library.rules(RulesId(key[0])).moves.len() as u64;
        let pieces = self.library.divide(RulesId(key[0]), &key[1..])?;
        let first = options.summands.len();
        for piece in &*pieces {
            options.summands.push(self.identify(piece, &key[1..])?);
        }
        if self.summands.len() == self.summands.capacity() && self.summands.len() as u64 > self.budget.memory() >> 11 {
            self.summands.clear();
        }
        self.summands.insert(key.into(), options.summands[first..].into());
        Ok(())
    }

    fn rules_of(&self, id: ComponentId) -> &SumRules {
        self.library.rules(RulesId(self.components[id.index()][0]))
    }
}

/// Leaves the envelope at the position. `None` if the rules fail there.
fn legal_moves<'a>(
    rules: &'a SumRules,
    codes: &[Code],
    terms: &Terms,
    envelope: &mut Envelope,
) -> Option<Vec<&'a Move>> {
    envelope.stand_at(&rules.slots, codes);
    let fails = rules.faults.iter().any(|&fault| envelope.may_hold(terms, fault));
    (!fails).then(|| rules.moves.iter().filter(|candidate| envelope.may_hold(terms, candidate.guard)).collect())
}

/// The envelope has to stand at the position before the move.
fn play(legal: &Move, rules: &SumRules, codes: &mut [Code], terms: &Terms, envelope: &mut Envelope) {
    for &(slot, code) in &legal.effects {
        // Where all domains have one size, relabelling leaves each slot at the place of its own number.
        let at_home = rules.slots.get(slot.index()) == Some(&slot);
        let place = if at_home { Some(slot.index()) } else { rules.slots.iter().position(|&own| own == slot) };
        codes[place.expect("rules write only their own slots")] = envelope.bounds(terms, code).low as Code;
    }
}

impl Splitter for General {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for outer in &*self.pieces.clone() {
            let codes = outer.select(slots);
            self.sample(outer.rules, &codes)?;
            let mut found = Vec::new();
            if self.is_divisible(outer.rules) {
                for inner in &*self.library.divide(outer.rules, &codes)? {
                    found.push((self.identify(inner, &codes)?, inner.select(&outer.places)));
                }
            } else {
                let rules = self.library.rules(outer.rules).clone();
                let legal = legal_moves(&rules, &codes, &self.library.terms, &mut self.library.envelope);
                if legal.is_none_or(|legal| !legal.is_empty()) {
                    found.push((self.intern(&[&[outer.rules.0], &codes[..]].concat())?, outer.places.clone()));
                }
            }
            for (id, mut places) in found {
                places.sort_unstable();
                parts.push(Part { id, slots: places.into_iter().map(SlotId).collect() });
            }
        }
        Ok(parts)
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        let key = self.components[id.index()].clone();
        let rules = self.library.rules(RulesId(key[0])).clone();
        let divisible = self.is_divisible(RulesId(key[0]));
        let Library { terms, envelope, .. } = &mut self.library;
        let legal = legal_moves(&rules, &key[1..], terms, envelope).ok_or(Halt::Fault(None))?;
        self.effort += (rules.moves.len() + legal.len() * key.len()) as u64;
        let mut successors = key.repeat(legal.len());
        for (legal, successor) in legal.iter().zip(successors.chunks_mut(key.len())) {
            play(legal, &rules, &mut successor[1..], terms, envelope);
        }
        let mut options = Options::with_capacity(legal.len());
        for (legal, successor) in legal.iter().zip(successors.chunks(key.len())) {
            if divisible {
                self.push_summands(successor, &mut options)?;
            } else {
                options.summands.push(self.intern(successor)?);
            }
            options.close(legal.players);
        }
        Ok(options)
    }

    fn len(&self) -> usize {
        self.components.len()
    }

    /// Among positions of the same rules, lower codes tend to be nearer the end: smaller heaps, emptier boards.
    fn weight(&self, id: ComponentId) -> u32 {
        let moves = (self.rules_of(id).moves.len() as u32).saturating_mul(4);
        self.components[id.index()][1..].iter().fold(moves, |weight, &code| weight.saturating_add(code))
    }

    /// A game of one slot has so few positions that all will be needed.
    fn may_prune(&self, id: ComponentId) -> bool {
        let rules = self.rules_of(id);
        rules.faults.is_empty() && rules.slots.len() > 1
    }

    fn effort(&self) -> u64 {
        self.effort + self.library.envelope.looks / 3 + 16 * self.library.terms.weight() as u64
    }

    fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        if self.parts(slots)?.len() > 1 {
            return Ok(Splitting::Early);
        }
        let is_divisible = self.pieces.iter().any(|piece| self.is_divisible(piece.rules));
        Ok(if is_divisible { Splitting::Late } else { Splitting::Never })
    }

    fn method(&self) -> &'static str {
        if self.pieces.iter().any(|piece| self.is_divisible(piece.rules)) {
            "positions are split by the slots that can still change"
        } else if self.pieces.len() > 1 {
            "the rules fall into independent games"
        } else {
            "random play met hardly any sums, so each position is one component"
        }
    }
}
