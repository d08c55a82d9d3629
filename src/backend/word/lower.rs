//! From terms to operations on words, one value at a time.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Binary, Code, Word};
use super::planes::Planes;
use super::vector::Shapes;
use crate::ground::{Node, Simplifier, SlotId, Term, Terms};

/// A condition as a word that is, or is not, zero.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub word: Word,
    pub holds_if_zero: bool,
}

pub(crate) struct WordLowering {
    pub terms: Terms,
    pub simplifier: Simplifier,
    pub planes: Planes,
    pub code: Code,
    pub(super) shapes: Shapes,
    numbers: FxHashMap<Term, Word>,
    tests: FxHashMap<Term, Test>,
}

/// Terms nest as deeply as the rules do.
pub(super) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

impl WordLowering {
    pub fn new(terms: Terms, simplifier: Simplifier, planes: Planes) -> Self {
        let shapes = Shapes::default();
        Self { terms, simplifier, planes, code: Code::new(), shapes, numbers: <_>::default(), tests: <_>::default() }
    }

    /// The value of any term, in two's complement.
    pub fn number(&mut self, term: Term) -> Word {
        if let Some(&word) = self.numbers.get(&term) {
            return word;
        }
        let word = deeper(|| self.new_number(term));
        self.numbers.insert(term, word);
        word
    }

    /// `then` where the condition holds.
    pub fn choose(&mut self, condition: Term, then: Word, otherwise: Word) -> Word {
        let Test { word, holds_if_zero } = self.test(condition);
        if holds_if_zero { self.code.select(word, otherwise, then) } else { self.code.select(word, then, otherwise) }
    }

    fn new_number(&mut self, term: Term) -> Word {
        match self.terms.node(term).clone() {
            Node::Const(value) => self.code.constant(value as u64),
            Node::Slot(slot) => self.slot(slot),
            Node::Sum(constant, parts) => self.sum(constant, &parts),
            Node::Product(a, b) => {
                let (a, b) = (self.number(a), self.number(b));
                self.code.binary(Binary::Multiply, a, b)
            }
            Node::Quotient(a, b) => self.divide(a, b)[0],
            Node::Remainder(a, b) => self.divide(a, b)[1],
            Node::If(condition, then, otherwise) => {
                let then = self.number(then);
                let otherwise = self.number(otherwise);
                self.choose(condition, then, otherwise)
            }
            Node::Table(index, entries) => {
                let index = self.number(index);
                self.code.entry(index, entries)
            }
            _ => {
                let one = self.code.constant(1);
                self.choose(term, one, Word::ZERO)
            }
        }
    }

    fn slot(&mut self, slot: SlotId) -> Word {
        // Bits that come to their places by one rotation are taken together.
        let mut pieces = IndexMap::<(usize, i32), u64, FxBuildHasher>::default();
        for (place, bit) in (0..).zip(self.planes.bits(slot)) {
            *pieces.entry((bit.word, bit.lane as i32 - place)).or_default() |= 1 << place;
        }
        pieces.into_iter().fold(Word::ZERO, |code, ((word, by), mask)| {
            let word = self.code.input(word);
            let word = self.code.rotate(word, by);
            let piece = self.code.masked(word, mask);
            self.code.or(code, piece)
        })
    }

    fn sum(&mut self, constant: i64, parts: &[(Term, i64)]) -> Word {
        let mut by_factor = IndexMap::<i64, Vec<Term>, FxBuildHasher>::default();
        for &(part, factor) in parts {
            by_factor.entry(factor).or_default().push(part);
        }
        let mut sum = self.code.constant(constant as u64);
        for (factor, parts) in by_factor {
            let (conditions, mut singles): (Vec<Term>, _) = parts.iter().partition(|&&t| self.terms.is_condition(t));
            let mut total = Word::ZERO;
            for (bits, lanes) in self.side_by_side(&conditions, &mut singles) {
                let bits = self.code.masked(bits, lanes);
                let count = self.code.count_ones(bits);
                total = self.code.add(total, count);
            }
            for single in singles {
                let single = self.number(single);
                total = self.code.add(total, single);
            }
            sum = self.code.add_multiple(sum, total, factor);
        }
        sum
    }

    /// The quotient rounded down, and the remainder. Both are 0 if the divisor is.
    fn divide(&mut self, dividend: Term, divisor: Term) -> [Word; 2] {
        let is_natural = self.terms.bounds(dividend).low >= 0 && self.terms.bounds(divisor).low >= 0;
        let (a, b) = (self.number(dividend), self.number(divisor));
        let code = &mut self.code;
        let one = code.constant(1);
        let safe = code.select(b, b, one);
        let mut quotient = code.binary(Binary::Divide, a, safe);
        let remainder = |code: &mut Code, quotient: Word| {
            let product = code.binary(Binary::Multiply, quotient, safe);
            code.add_multiple(a, product, -1)
        };
        if !is_natural {
            let left = remainder(code, quotient);
            let signs = code.xor(left, safe);
            let differ = code.masked(signs, 1 << 63);
            let rounded_up = code.select(left, differ, Word::ZERO);
            let lower = code.add(quotient, Word::ONES);
            quotient = code.select(rounded_up, lower, quotient);
        }
        [code.select(b, quotient, Word::ZERO), remainder(code, quotient)]
    }

    pub(super) fn test(&mut self, condition: Term) -> Test {
        if let Some(&test) = self.tests.get(&condition) {
            return test;
        }
        let test = deeper(|| self.new_test(condition));
        self.tests.insert(condition, test);
        test
    }

    fn new_test(&mut self, condition: Term) -> Test {
        if let Some((board, lane)) = self.literal(condition) {
            return Test { word: self.code.masked(board, 1 << lane), holds_if_zero: false };
        }
        match self.terms.node(condition).clone() {
            Node::Not(inner) => {
                let test = self.test(inner);
                Test { holds_if_zero: !test.holds_if_zero, ..test }
            }
            Node::Zero(value) => Test { word: self.number(value), holds_if_zero: true },
            Node::NonNegative(value) => {
                let value = self.number(value);
                Test { word: self.code.masked(value, 1 << 63), holds_if_zero: true }
            }
            Node::Among(slot, codes) => self.among(slot, codes),
            Node::All(parts) => Test { word: self.violations(&parts), holds_if_zero: true },
            _ => Test { word: self.number(condition), holds_if_zero: false },
        }
    }

    fn among(&mut self, slot: SlotId, codes: u64) -> Test {
        let code = self.slot(slot);
        let others = !codes & u64::MAX >> (64 - self.terms.domain_sizes()[slot.index()]);
        if let Some(only) = [codes, others].into_iter().find(|set| set.is_power_of_two()) {
            let wanted = self.code.constant(only.trailing_zeros().into());
            return Test { word: self.code.xor(code, wanted), holds_if_zero: only == codes };
        }
        let codes = self.code.constant(codes);
        let shifted = self.code.binary(Binary::ShiftRight, codes, code);
        Test { word: self.code.masked(shifted, 1), holds_if_zero: false }
    }

    /// A word that is zero exactly where all of the conditions hold.
    fn violations(&mut self, conditions: &[Term]) -> Word {
        let mut singles = Vec::new();
        let mut violations = Word::ZERO;
        for (bits, lanes) in self.side_by_side(conditions, &mut singles) {
            let failed = self.code.not(bits);
            let failed = self.code.masked(failed, lanes);
            violations = self.code.or(violations, failed);
        }
        for single in singles {
            let Test { word, holds_if_zero } = self.test(single);
            violations = if holds_if_zero {
                self.code.or(violations, word)
            } else {
                self.code.select(word, violations, Word::ONES)
            };
        }
        violations
    }
}
