//! Operations on words. Equal operations are one operation, and negations are folded into their neighbours.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

/// The result of an operation. Its operands were all made before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Word(pub(super) u32);

impl Word {
    pub const ZERO: Self = Self(0);
    pub const ONES: Self = Self(1);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    And,
    /// The first, less the bits of the second.
    Without,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    /// Signed, and rounded towards zero. The divisor is never 0.
    Divide,
    ShiftRight,
}

impl Binary {
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Without => a & !b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => (a as i64).checked_div(b as i64).unwrap_or(0) as u64,
            Self::ShiftRight => a.wrapping_shr(b as u32),
        }
    }

    pub fn commutes(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor | Self::Add | Self::Multiply)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Const(u64),
    Input(u32),
    Not(Word),
    Binary(Binary, Word, Word),
    /// To the right.
    Rotate(Word, u32),
    CountOnes(Word),
    /// The second where the first is not zero, and otherwise the third.
    Select(Word, Word, Word),
    /// The entry at an index; 0 outside the table.
    Entry(Word, Arc<[i64]>),
    Flood(Arc<Flood>),
    /// One word of what a flood has reached.
    Flooded(Word, u32),
    /// This and the next stand only in routines.
    Store(Word, u32),
    StopIfZero(Word),
}

/// Spreads bits from the seeds along open ways until nothing is new.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flood {
    pub seeds: Vec<Word>,
    pub ways: Vec<Way>,
}

/// The arcs that lead from one word to another by the same rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Way {
    pub from: u32,
    pub to: u32,
    pub rotation: u32,
    /// Has a bit at the head of each open arc.
    pub open: Word,
}

impl Op {
    pub fn operands(&self) -> SmallVec<[Word; 3]> {
        match *self {
            Self::Const(_) | Self::Input(_) => smallvec![],
            Self::Not(a)
            | Self::Rotate(a, _)
            | Self::CountOnes(a)
            | Self::Entry(a, _)
            | Self::Flooded(a, _)
            | Self::Store(a, _)
            | Self::StopIfZero(a) => smallvec![a],
            Self::Binary(_, a, b) => smallvec![a, b],
            Self::Select(a, b, c) => smallvec![a, b, c],
            Self::Flood(ref flood) => {
                flood.seeds.iter().copied().chain(flood.ways.iter().map(|way| way.open)).collect()
            }
        }
    }

    fn renumbered(&self, new: impl Fn(Word) -> Word) -> Self {
        match *self {
            Self::Const(_) | Self::Input(_) => self.clone(),
            Self::Not(a) => Self::Not(new(a)),
            Self::Binary(binary, a, b) => Self::Binary(binary, new(a), new(b)),
            Self::Rotate(a, by) => Self::Rotate(new(a), by),
            Self::CountOnes(a) => Self::CountOnes(new(a)),
            Self::Select(a, b, c) => Self::Select(new(a), new(b), new(c)),
            Self::Entry(a, ref entries) => Self::Entry(new(a), Arc::clone(entries)),
            Self::Flood(ref flood) => Self::Flood(Arc::new(Flood {
                seeds: flood.seeds.iter().copied().map(&new).collect(),
                ways: flood.ways.iter().map(|way| Way { open: new(way.open), ..*way }).collect(),
            })),
            Self::Flooded(a, word) => Self::Flooded(new(a), word),
            Self::Store(a, cell) => Self::Store(new(a), cell),
            Self::StopIfZero(a) => Self::StopIfZero(new(a)),
        }
    }
}

/// What a routine does, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    /// Writes a word to this cell of the output.
    Store(usize, Word),
    /// Leaves out the rest if the word is zero.
    StopIfZero(Word),
}

pub(crate) struct Code {
    ops: IndexSet<Op, FxBuildHasher>,
}

impl Code {
    pub(super) fn new() -> Self {
        Self { ops: IndexSet::from_iter([Op::Const(0), Op::Const(u64::MAX)]) }
    }

    pub fn len(&self) -> usize {
        self.ops.len()
    }

    fn op(&self, word: Word) -> &Op {
        &self.ops[word.index()]
    }

    fn intern(&mut self, op: Op) -> Word {
        Word(self.ops.insert_full(op).0 as u32)
    }

    pub fn as_constant(&self, word: Word) -> Option<u64> {
        if let Op::Const(value) = *self.op(word) { Some(value) } else { None }
    }

    fn negated(&self, word: Word) -> Option<Word> {
        if let Op::Not(inner) = *self.op(word) { Some(inner) } else { None }
    }

    pub fn constant(&mut self, value: u64) -> Word {
        self.intern(Op::Const(value))
    }

    pub fn input(&mut self, cell: usize) -> Word {
        self.intern(Op::Input(cell as u32))
    }

    pub fn not(&mut self, word: Word) -> Word {
        match *self.op(word) {
            Op::Const(value) => self.constant(!value),
            Op::Not(inner) => inner,
            _ => self.intern(Op::Not(word)),
        }
    }

    pub fn and(&mut self, a: Word, b: Word) -> Word {
        match (a.min(b), a.max(b)) {
            (Word::ZERO, _) => return Word::ZERO,
            (Word::ONES, other) => return other,
            _ if a == b => return a,
            _ => {}
        }
        match (self.negated(a), self.negated(b)) {
            (Some(a), Some(b)) => {
                let either = self.or(a, b);
                self.not(either)
            }
            (Some(a), None) => self.binary(Binary::Without, b, a),
            (None, Some(b)) => self.binary(Binary::Without, a, b),
            (None, None) => self.binary(Binary::And, a, b),
        }
    }

    pub fn or(&mut self, a: Word, b: Word) -> Word {
        match (a.min(b), a.max(b)) {
            (Word::ZERO, other) => other,
            (Word::ONES, _) => Word::ONES,
            _ if a == b => a,
            _ if self.negated(a).is_some() || self.negated(b).is_some() => {
                let (a, b) = (self.not(a), self.not(b));
                let neither = self.and(a, b);
                self.not(neither)
            }
            _ => self.binary(Binary::Or, a, b),
        }
    }

    pub fn any(&mut self, words: impl IntoIterator<Item = Word>) -> Word {
        words.into_iter().fold(Word::ZERO, |any, word| self.or(any, word))
    }

    pub fn masked(&mut self, word: Word, mask: u64) -> Word {
        let mask = self.constant(mask);
        self.and(word, mask)
    }

    pub fn xor(&mut self, a: Word, b: Word) -> Word {
        if a.min(b) == Word::ZERO { a.max(b) } else { self.binary(Binary::Xor, a, b) }
    }

    pub fn add(&mut self, a: Word, b: Word) -> Word {
        if a.min(b) == Word::ZERO { a.max(b) } else { self.binary(Binary::Add, a, b) }
    }

    /// `sum + factor * word`.
    pub fn add_multiple(&mut self, sum: Word, word: Word, factor: i64) -> Word {
        match factor {
            0 => sum,
            1 => self.add(sum, word),
            -1 => self.binary(Binary::Subtract, sum, word),
            _ => {
                let factor = self.constant(factor as u64);
                let multiple = self.binary(Binary::Multiply, word, factor);
                self.add(sum, multiple)
            }
        }
    }

    pub(super) fn binary(&mut self, binary: Binary, a: Word, b: Word) -> Word {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => self.constant(binary.apply(a, b)),
            _ if binary.commutes() => self.intern(Op::Binary(binary, a.min(b), a.max(b))),
            _ => self.intern(Op::Binary(binary, a, b)),
        }
    }

    /// To the right; a negative amount goes to the left.
    pub fn rotate(&mut self, word: Word, by: i32) -> Word {
        let by = by.rem_euclid(64) as u32;
        match *self.op(word) {
            _ if by == 0 => word,
            Op::Const(value) => self.constant(value.rotate_right(by)),
            Op::Rotate(inner, first) => self.rotate(inner, (first + by) as i32),
            Op::Not(inner) => {
                let rotated = self.rotate(inner, by as i32);
                self.not(rotated)
            }
            _ => self.intern(Op::Rotate(word, by)),
        }
    }

    pub fn count_ones(&mut self, word: Word) -> Word {
        match self.as_constant(word) {
            Some(value) => self.constant(value.count_ones().into()),
            None => self.intern(Op::CountOnes(word)),
        }
    }

    /// `then` where the test is not zero.
    pub fn select(&mut self, test: Word, then: Word, otherwise: Word) -> Word {
        match self.as_constant(test) {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => self.intern(Op::Select(test, then, otherwise)),
        }
    }

    pub(super) fn entry(&mut self, index: Word, entries: Arc<[i64]>) -> Word {
        self.intern(Op::Entry(index, entries))
    }

    pub(super) fn flood(&mut self, flood: Flood) -> Vec<Word> {
        let words = flood.seeds.len() as u32;
        let flood = self.intern(Op::Flood(Arc::new(flood)));
        (0..words).map(|word| self.intern(Op::Flooded(flood, word))).collect()
    }

    /// How many operations these words take together.
    pub fn cost(&self, words: &[Word]) -> usize {
        let outputs: Vec<Output> = words.iter().map(|&word| Output::Store(0, word)).collect();
        self.schedule(&outputs).iter().filter(|op| !matches!(op, Op::Const(_) | Op::Input(_) | Op::Store(..))).count()
    }

    /// The operations that these outputs need, each just before its first use, and numbered by their new places.
    pub(super) fn schedule(&self, outputs: &[Output]) -> Vec<Op> {
        let mut ops = Vec::new();
        let mut places = FxHashMap::<Word, Word>::default();
        for output in outputs {
            let (Output::Store(_, root) | Output::StopIfZero(root)) = *output;
            let mut pending = vec![(root, false)];
            while let Some((word, is_ready)) = pending.pop() {
                if places.contains_key(&word) {
                    continue;
                }
                if is_ready {
                    ops.push(self.op(word).renumbered(|operand| places[&operand]));
                    places.insert(word, Word(ops.len() as u32 - 1));
                } else {
                    // The older operand of a long chain is the rest of the chain. Taking it first keeps few words live.
                    let mut operands = self.op(word).operands();
                    operands.sort_unstable_by(|a, b| b.cmp(a));
                    pending.push((word, true));
                    pending.extend(operands.into_iter().map(|operand| (operand, false)));
                }
            }
            ops.push(match *output {
                Output::Store(cell, _) => Op::Store(places[&root], cell as u32),
                Output::StopIfZero(_) => Op::StopIfZero(places[&root]),
            });
        }
        ops
    }
}
