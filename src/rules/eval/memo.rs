//! Remembering the results of calls.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unknown::Val;
use crate::ground::Term;
use crate::rules::builtin::Builtin;
use crate::rules::value::Value;

/// Arguments any longer cost more to look up than most calls do to repeat.
const LONGEST_ARGUMENT: usize = 64;
/// A table is emptied once it holds about this many values.
const CAPACITY: usize = 2_000_000;

/// What a result depends on, from the least changeable to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reads {
    Nothing,
    Solvers,
    Position,
}

/// Some parts of a position: slots and the mover. Slots share bits, so it may hold more than were put in.
#[derive(Clone, Copy, Default)]
pub(super) struct Parts(u128);

impl Parts {
    pub const MOVER: Self = Self(1 << 127);

    pub fn slot(slot: usize) -> Self {
        Self(1 << (slot % 127))
    }

    pub fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The result of a call that reads the position.
#[derive(Clone)]
pub(super) struct Reading {
    pub value: Val,
    pub fault: Term,
    pub read: Parts,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Definition(usize),
    /// With the address of its source, since a path is relative to that.
    Builtin(Builtin, usize),
    /// The address of an expression, which has to outlive the table.
    Expression(usize),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct MemoKey(Callee, SmallVec<[Value; 2]>);

impl MemoKey {
    /// `None` unless the arguments are known and short.
    pub fn new(callee: Callee, arguments: &[Val]) -> Option<Self> {
        let short = |argument: &Val| match argument.known()? {
            Value::List(list) if list.weight() > LONGEST_ARGUMENT => None,
            value => Some(value.clone()),
        };
        Some(Self(callee, arguments.iter().map(short).collect::<Option<_>>()?))
    }
}

pub(in crate::rules) struct Memo<T> {
    results: FxHashMap<MemoKey, T>,
    load: usize,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { results: FxHashMap::default(), load: 0 }
    }
}

impl<T: Clone> Memo<T> {
    pub(super) fn get(&self, call: &MemoKey) -> Option<T> {
        self.results.get(call).cloned()
    }

    pub(super) fn insert(&mut self, call: MemoKey, result: T, footprint: usize) {
        if self.load > CAPACITY {
            self.clear();
        }
        self.load += 4 + footprint + call.1.iter().map(Value::footprint).sum::<usize>();
        self.results.insert(call, result);
    }

    pub(super) fn clear(&mut self) {
        self.results.clear();
        self.load = 0;
    }
}
