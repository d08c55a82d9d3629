//! Positions seen as arrangements of counters.

use crate::ground::{Code, Position};

/// A kind of counter. Equal values are one kind, whichever slots hold them.
pub(crate) type Counter = u16;

/// The counter in each slot.
pub(super) type Arrangement = Box<[Counter]>;

/// The counters of one position, and how each slot spells them.
#[derive(Clone, Debug)]
pub(crate) struct Counters {
    /// The counter in each slot. They are numbered from 0, with no gaps.
    pub held: Box<[Counter]>,
    /// For each slot and each counter, its code there, if the slot's domain has it.
    pub codes: Vec<Vec<Option<Code>>>,
    /// Which counter is `empty`.
    pub empty: Option<Counter>,
}

impl Counters {
    pub(super) fn kinds(&self) -> usize {
        self.codes.first().map_or(0, Vec::len)
    }

    pub(super) fn code(&self, slot: usize, counter: Counter) -> Option<Code> {
        self.codes[slot][usize::from(counter)]
    }

    /// The counters that a slot can hold, with their codes.
    pub(super) fn fitting(&self, slot: usize) -> impl Iterator<Item = (Counter, Code)> + '_ {
        (0..).zip(&self.codes[slot]).filter_map(|(counter, code)| Some((counter, (*code)?)))
    }

    /// How many there are of each kind.
    pub(super) fn census(&self, arrangement: impl IntoIterator<Item = Counter>) -> Vec<usize> {
        let mut counts = vec![0; self.kinds()];
        arrangement.into_iter().for_each(|counter| counts[usize::from(counter)] += 1);
        counts
    }

    /// `None` if the position holds other counters than these.
    pub(super) fn arrangement(&self, position: &Position) -> Option<Arrangement> {
        let counter = |(slot, &code)| self.fitting(slot).find(|&(_, there)| there == code).map(|(counter, _)| counter);
        let arrangement: Arrangement = position.slots.iter().enumerate().map(counter).collect::<Option<_>>()?;
        (self.census(arrangement.iter().copied()) == self.census(self.held.iter().copied())).then_some(arrangement)
    }

    /// Every counter has to fit its slot, as it does in any arrangement that the moves reach.
    pub(super) fn position(&self, arrangement: &[Counter]) -> Position {
        let slots = arrangement.iter().enumerate().map(|(slot, &counter)| self.code(slot, counter).unwrap_or(0));
        Position { slots: slots.collect(), mover: 0 }
    }
}
