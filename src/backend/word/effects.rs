//! Writing new codes into the words of a state.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::Word;
use super::lower::{WordLowering, deeper};
use super::vector::Vector;
use crate::ground::{Node, SlotId, Term};

/// How one word changes.
#[derive(Clone, Default)]
struct Changes {
    /// Lanes that are copied from a test of one slot.
    copied: Vector,
    /// Each condition with the lanes that it flips. A lane flips if any of its conditions holds.
    flips: IndexMap<Term, u64, FxBuildHasher>,
    /// Whole codes, each with its lanes.
    numbers: Vec<(Word, u64)>,
}

impl WordLowering {
    /// The words of the state in which each of these slots has a new code. It is rubbish if one is outside its domain.
    pub fn state_after(&mut self, effects: &[(SlotId, Term)]) -> Vec<Word> {
        let mut changes = vec![Changes::default(); self.planes.words];
        for &(slot, code) in effects {
            let bits = self.planes.bits(slot).to_vec();
            if self.planes.is_in_planes(slot) {
                for (place, bit) in (0..).zip(bits) {
                    self.change_bit(&mut changes[bit.word], bit.lane, slot, code, place);
                }
            } else if let Some(first) = bits.first() {
                let code = self.simplifier.simplify(&mut self.terms, code);
                let code = self.number(code);
                let code = self.code.rotate(code, -(first.lane as i32));
                changes[first.word].numbers.push((code, ((1 << bits.len()) - 1) << first.lane));
            }
        }
        changes.into_iter().enumerate().map(|(word, changes)| self.word_after(word, changes)).collect()
    }

    fn change_bit(&mut self, changes: &mut Changes, lane: u32, slot: SlotId, code: Term, place: u32) {
        let old = self.terms.slot(slot);
        let old = self.bit_of(old, place, &mut FxHashMap::default());
        let new = self.bit_of(code, place, &mut FxHashMap::default());
        if matches!(self.terms.node(new), Node::Const(_) | Node::Among(..)) {
            changes.copied.push((lane, new));
            return;
        }
        // A capture flips many slots for one reason, so each reason is tested once for all of its lanes.
        let cleared = self.terms.not(new);
        let flips = self.terms.select(old, cleared, new);
        for reason in self.simplifier.alternatives(&mut self.terms, flips) {
            *changes.flips.entry(reason).or_default() |= 1 << lane;
        }
    }

    /// One bit of a small code, as a condition.
    fn bit_of(&mut self, code: Term, place: u32, known: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&bit) = known.get(&code) {
            return bit;
        }
        let bit = if let Node::If(condition, then, otherwise) = *self.terms.node(code) {
            let [then, otherwise] = [then, otherwise].map(|branch| deeper(|| self.bit_of(branch, place, known)));
            self.terms.select(condition, then, otherwise)
        } else {
            let is_clear: Vec<i64> = (0..16).map(|code| !code >> place & 1).collect();
            let is_clear = self.terms.table(code, &is_clear);
            self.terms.zero(is_clear)
        };
        known.insert(code, bit);
        bit
    }

    fn word_after(&mut self, word: usize, changes: Changes) -> Word {
        let mut written = changes.copied.iter().fold(0, |lanes, (lane, _)| lanes | 1 << lane);
        let mut new = self.vector(&changes.copied);
        for (code, lanes) in changes.numbers {
            let code = self.code.masked(code, lanes);
            new = self.code.or(new, code);
            written |= lanes;
        }
        let mut flipped = Word::ZERO;
        for (reason, lanes) in changes.flips {
            let lanes = self.code.constant(lanes);
            let lanes = self.choose(reason, lanes, Word::ZERO);
            flipped = self.code.or(flipped, lanes);
        }
        let old = self.code.input(word);
        let kept = self.code.masked(old, !written);
        let kept = self.code.xor(kept, flipped);
        self.code.or(kept, new)
    }
}
