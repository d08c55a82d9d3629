//! What the searches need to know of a game.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::archive::Archive;
use crate::budget::Budget;
use crate::cgt::Form;
use crate::error::{Error, Result};
use crate::ground::{Code, Position, SlotId};

/// Stands for every component that has the same remaining rules and values, wherever it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ComponentId(pub u32);

impl ComponentId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A component where it lies in a position.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(super) id: ComponentId,
    /// The slots that are in play in it, in order.
    pub slots: Vec<SlotId>,
}

/// Why a search gave no value.
#[derive(Debug)]
pub(crate) enum Halt {
    /// Play can go on for ever.
    Loop,
    /// The rules fail somewhere. A component does not know where it lies, so only the plain way gives the position.
    Fault(Option<Position>),
    /// The search had an allowance, and spent it.
    Spent,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// When play from a position is seen to fall into sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Splitting {
    Never,
    /// Only once much of the game has been played.
    Late,
    Early,
}

/// A set of players: bit 0 for Left and bit 1 for Right.
pub(super) type Players = u8;
pub(super) const BOTH: Players = 0b11;

pub(super) trait Splitter: Send {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>>;

    /// The same, with nothing left out that normal play alone can do without.
    fn literal_parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        self.parts(slots)
    }

    /// With `may_defer`, an option that would be dear to identify may be left [`Deferred`].
    fn options(&mut self, id: ComponentId, may_defer: bool) -> Result<Options, Halt>;

    /// Identifies the summands of a deferred option.
    fn push_deferred(&mut self, _id: ComponentId, _option: Deferred, _summands: &mut Vec<ComponentId>) -> Result<()> {
        unreachable!("this splitter defers nothing")
    }

    /// Under normal play, a way round the options.
    fn stem(&mut self, _id: ComponentId) -> Result<Option<Stem>> {
        Ok(None)
    }

    /// Whether its ids come from the archive, and so mean the same to other splitters.
    fn is_shared(&self) -> bool {
        false
    }

    /// One that is shared makes another, for another thread, that knows these components.
    fn fork(&self, _known: &[ComponentId]) -> Option<Box<dyn Splitter>> {
        None
    }

    /// The number of components that it has met.
    fn len(&self) -> usize;

    /// A guess at how hard the component is to solve.
    fn weight(&self, id: ComponentId) -> u32;

    /// Whether a search should leave out what cannot change its answer. Never so where that might hide a fault.
    fn may_prune(&self, id: ComponentId) -> bool;

    /// Whether the game is proved to be a [placement game](super::placement), in which play always ends.
    fn is_placement(&self) -> bool {
        false
    }

    /// The work done so far, in steps of some tens of nanoseconds.
    fn effort(&self) -> u64;

    /// Only speed depends on it.
    fn splitting(&mut self, slots: &[Code]) -> Result<Splitting>;

    fn method(&self) -> &'static str;
}

/// One move that ends a component, and the sum that can be played until then. The two make an ordinal sum.
pub(super) struct Stem {
    pub players: Players,
    pub above: Vec<ComponentId>,
}

/// How much work may be done.
#[derive(Clone, Copy)]
pub(crate) enum Quota {
    /// Of some tens of nanoseconds. They come out the same on every run.
    Steps(u64),
    Until(Instant),
}

/// What one search may use.
pub(super) struct Means<'a> {
    pub splitter: &'a mut dyn Splitter,
    pub archive: &'a Archive,
    pub budget: &'a Budget,
    /// When to give up. Steps are counted as `effort` counts them.
    pub quota: Option<Quota>,
    /// Where other threads are at the same work: whether one has finished.
    pub team: Option<&'a AtomicBool>,
}

impl Means<'_> {
    pub fn effort(&self) -> u64 {
        self.splitter.effort() + Form::effort()
    }

    pub fn steps_left(&self) -> u64 {
        if let Some(Quota::Steps(last)) = self.quota { last.saturating_sub(self.effort()) } else { u64::MAX }
    }

    pub fn options(&mut self, id: ComponentId, may_defer: bool) -> Result<Options, Halt> {
        self.check()?;
        self.splitter.options(id, may_defer)
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.budget.check()?;
        let is_spent = |quota| match quota {
            Quota::Steps(last) => self.effort() > last,
            Quota::Until(deadline) => Instant::now() > deadline,
        };
        let is_over = self.team.is_some_and(|is_over| is_over.load(Relaxed));
        if is_over || self.quota.is_some_and(is_spent) { Err(Halt::Spent) } else { Ok(()) }
    }
}

/// The options of a component, each a sum of components.
#[derive(Default)]
pub(super) struct Options {
    /// The summands of one option after another.
    pub summands: Vec<ComponentId>,
    pub list: Vec<Choice>,
}

#[derive(Clone)]
pub(super) struct Choice {
    pub players: Players,
    pub summands: Range<u32>,
    /// If so, it has no summands yet.
    pub deferred: Option<Deferred>,
}

/// An option that a search may never need.
#[derive(Clone, Copy)]
pub(super) struct Deferred {
    /// The splitter's own name for it.
    pub number: u32,
    /// The number of moves that it leaves.
    pub size: u32,
}

impl Options {
    pub fn with_capacity(options: usize) -> Self {
        Self { summands: Vec::with_capacity(2 * options), list: Vec::with_capacity(options) }
    }

    /// Makes an option of the summands that were pushed since the last.
    pub fn close(&mut self, players: Players) {
        let start = self.list.last().map_or(0, |last| last.summands.end);
        self.list.push(Choice { players, summands: start..self.summands.len() as u32, deferred: None });
    }

    pub fn summands_mut(&mut self, option: usize) -> &mut [ComponentId] {
        let Range { start, end } = self.list[option].summands;
        &mut self.summands[start as usize..end as usize]
    }

    pub fn of(&self, choice: &Choice) -> &[ComponentId] {
        &self.summands[choice.summands.start as usize..choice.summands.end as usize]
    }
}

/// Asks for the memory that a full table needs to double, and for another id.
pub(super) fn room_for_one(len: usize, capacity: usize, entry_bytes: usize, budget: &Budget) -> Result<()> {
    if len >= u32::MAX as usize {
        return Err(too_many_components());
    }
    if len < capacity { Ok(()) } else { budget.reserve((2 * capacity * entry_bytes) as u64) }
}

pub(super) fn too_many_components() -> Error {
    Error::limit(format!("this game has too many components: the limit is {}", u32::MAX))
}
