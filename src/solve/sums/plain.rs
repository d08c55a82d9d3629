//! The plain way: a position is one component, unless the rules `split` it.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::envelope::Envelope;
use super::rules::Invariants;
use super::splitter::{BOTH, ComponentId, Halt, Options, Part, Players, Splitter, Splitting, room_for_one};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Code, Play, Position, Referee, SlotId, SplitRules, summands};

pub(super) struct Plain {
    referee: Arc<dyn Referee>,
    /// They give what the referee does, many times quicker.
    ground: Option<(Arc<SplitRules>, Envelope)>,
    slots: Vec<SlotId>,
    invariants: Invariants,
    positions: IndexSet<SmallVec<[Code; 4]>, FxBuildHasher>,
    effort: u64,
    budget: Budget,
}

impl Plain {
    pub fn new(referee: Arc<dyn Referee>, ground: Option<SplitRules>, invariants: Invariants, budget: &Budget) -> Self {
        let ground = ground.map(|rules| {
            let envelope = Envelope::new(&rules.terms);
            (Arc::new(rules), envelope)
        });
        let slots = (0..referee.domain_sizes().len() as u32).map(SlotId).collect();
        Self { referee, ground, slots, invariants, positions: IndexSet::default(), effort: 0, budget: budget.clone() }
    }

    fn intern(&mut self, slots: &[Code]) -> Result<ComponentId> {
        if let Some(known) = self.positions.get_index_of(slots) {
            return Ok(ComponentId(known as u32));
        }
        room_for_one(self.positions.len(), self.positions.capacity(), 48, &self.budget)?;
        Ok(ComponentId(self.positions.insert_full(slots.into()).0 as u32))
    }

    fn push(&mut self, sum: &[Code], players: Players, options: &mut Options) -> Result<()> {
        for summand in summands(sum, self.slots.len()) {
            options.summands.push(self.intern(summand)?);
        }
        options.close(players);
        Ok(())
    }

    fn add_refereed(&mut self, position: &Position, players: Players, options: &mut Options) -> Result<(), Halt> {
        let blame = |error: Error| match error.kind() {
            ErrorKind::Input => Halt::Fault(Some(position.clone())),
            _ => Halt::Error(error),
        };
        if self.invariants == Invariants::Checked && !self.referee.meets_invariants(position).map_err(blame)? {
            return Err(Halt::Fault(Some(position.clone())));
        }
        for successor in self.referee.turn(position).map_err(blame)?.options {
            self.effort += 100;
            self.push(&successor.position.slots, players, options)?;
        }
        Ok(())
    }

    /// Says whether it could: the referee has to find any fault.
    fn add_ground(&mut self, position: &Position, players: Players, options: &mut Options) -> Result<bool> {
        let Some((rules, envelope)) = &mut self.ground else { return Ok(false) };
        let (terms, side) = (&rules.terms, &rules.sides[usize::from(position.mover)]);
        envelope.stand_at(&self.slots, &position.slots);
        if envelope.may_hold(terms, side.fault)
            || self.invariants == Invariants::Checked && envelope.may_hold(terms, side.breach)
        {
            return Ok(false);
        }
        self.effort += side.moves.len() as u64;
        let mut codes = Vec::new();
        let mut ends = vec![0];
        for legal in &side.moves {
            if envelope.may_hold(terms, legal.guard) {
                for effects in &legal.summands {
                    let first = codes.len();
                    codes.extend_from_slice(&position.slots);
                    for &(slot, code) in effects {
                        codes[first + slot.index()] = envelope.bounds(terms, code).low as Code;
                    }
                }
                ends.push(codes.len());
            }
        }
        ends.windows(2).try_for_each(|sum| self.push(&codes[sum[0]..sum[1]], players, options))?;
        Ok(true)
    }
}

impl Splitter for Plain {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let each = summands(slots, self.slots.len());
        each.map(|summand| Ok(Part { id: self.intern(summand)?, slots: self.slots.clone() })).collect()
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        let play = self.referee.play();
        let mut options = Options::default();
        for mover in 0..play.movers() {
            let position = Position { slots: self.positions[id.index()].to_vec(), mover };
            let players = if play == Play::Partizan { 1 << mover } else { BOTH };
            if !self.add_ground(&position, players, &mut options)? {
                self.add_refereed(&position, players, &mut options)?;
            }
        }
        Ok(options)
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    /// Lower codes tend to be nearer the end.
    fn weight(&self, id: ComponentId) -> u32 {
        self.positions[id.index()].iter().fold(0, |weight, &code| weight.saturating_add(code))
    }

    fn may_prune(&self, _: ComponentId) -> bool {
        false
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn splitting(&mut self, _: &[Code]) -> Result<Splitting> {
        Ok(Splitting::Never)
    }

    fn method(&self) -> &'static str {
        "each position is one component, unless the rules `split` it"
    }
}
