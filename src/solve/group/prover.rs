//! What can be said of a term when all that is known of the position is where the blank lies.

use rustc_hash::FxHashMap;

use super::counters::{Counter, Counters};
use crate::ground::{Code, Evaluation, Node, Term, Terms};

/// What a term's value depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dependence {
    Nothing,
    Slot(usize),
    Several,
}

impl Dependence {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (a, b) if a == b => a,
            _ => Self::Several,
        }
    }
}

/// What holds wherever the blank is.
pub(super) struct Prover<'a> {
    terms: &'a Terms,
    counters: &'a Counters,
    blank: Option<Counter>,
    /// Whether each kind of counter is in play: in some written slot, and not the blank.
    in_play: Vec<bool>,
    /// Whether some move may write each slot. The others keep what they hold.
    written: &'a [bool],
    /// By term, the written slots that it mentions.
    mentions: Vec<Dependence>,
    /// For terms that mention one slot: whether the value varies with the counter there, the blank apart.
    varies: FxHashMap<Term, bool>,
    /// For such terms and a slot: whether the value is that counter's code in the slot.
    copies: FxHashMap<(Term, usize), bool>,
}

/// What holds with the blank in one slot, or with no blank.
pub(super) struct Case<'a, 'p> {
    prover: &'p mut Prover<'a>,
    blank_at: Option<usize>,
    sample: &'p [Code],
    at_sample: Evaluation<'p>,
    known: FxHashMap<Term, Dependence>,
}

impl<'a> Prover<'a> {
    /// It can be asked about the `roots` and their parts.
    pub fn new(
        terms: &'a Terms,
        roots: &[Term],
        counters: &'a Counters,
        blank: Option<Counter>,
        written: &'a [bool],
    ) -> Self {
        let mut mentions = vec![Dependence::Nothing; terms.len()];
        for term in terms.cone(roots.iter().copied()) {
            mentions[term.index()] = match *terms.node(term) {
                Node::Slot(slot) | Node::Among(slot, _) if written[slot.index()] => Dependence::Slot(slot.index()),
                _ => terms.parts(term).iter().fold(Dependence::Nothing, |all, part| all.and(mentions[part.index()])),
            };
        }
        let mut in_play = vec![false; counters.kinds()];
        for (&counter, _) in counters.held.iter().zip(written).filter(|&(_, &written)| written) {
            in_play[usize::from(counter)] = Some(counter) != blank;
        }
        let (varies, copies) = Default::default();
        Self { terms, counters, blank, in_play, written, mentions, varies, copies }
    }

    fn others(&self, slot: usize) -> impl Iterator<Item = (Counter, Code)> + '_ {
        self.counters.fitting(slot).filter(|&(counter, _)| self.in_play[usize::from(counter)])
    }

    /// Codes that stand for any position with the blank in this slot.
    pub fn sample(&self, blank_at: Option<usize>) -> Vec<Code> {
        let code = |slot: usize| match self.blank {
            Some(blank) if blank_at == Some(slot) => self.counters.code(slot, blank),
            _ if self.written[slot] => self.others(slot).next().map(|(_, code)| code),
            _ => self.counters.code(slot, self.counters.held[slot]),
        };
        (0..self.written.len()).map(|slot| code(slot).unwrap_or(0)).collect()
    }

    pub fn case<'p>(&'p mut self, blank_at: Option<usize>, sample: &'p [Code]) -> Case<'a, 'p> {
        Case { at_sample: self.terms.at(sample), prover: self, blank_at, sample, known: FxHashMap::default() }
    }
}

impl Case<'_, '_> {
    /// The term's value, if it is proved to be the same throughout.
    pub fn constant(&mut self, term: Term) -> Option<i64> {
        (self.dependence(term) == Dependence::Nothing).then(|| self.at_sample.value(term))
    }

    /// The slot and the counter, if all that the condition asks is that the one holds the other.
    pub fn demand(&mut self, condition: Term) -> Option<(usize, Counter)> {
        let Dependence::Slot(slot) = self.dependence(condition) else { return None };
        let mut meeting = self.values(condition, slot).filter(|&(_, holds)| holds != 0);
        meeting.next().filter(|_| meeting.next().is_none()).map(|(counter, _)| (slot, counter))
    }

    /// How many kinds of counter, other than the blank, could be in a slot.
    pub fn choices(&self, slot: usize) -> usize {
        self.prover.others(slot).count()
    }

    /// Whether this effect always puts this counter into `target`.
    pub fn puts(&mut self, effect: Term, target: usize, counter: Counter) -> bool {
        self.prover.counters.code(target, counter).is_some_and(|code| self.constant(effect) == Some(code.into()))
    }

    /// The slot whose counter this effect is proved to put into `target`.
    pub fn source(&mut self, mut effect: Term, target: usize) -> Option<usize> {
        if self.prover.blank.is_some_and(|blank| self.puts(effect, target, blank)) {
            return self.blank_at;
        }
        while let Some(branch) = self.branch_taken(effect) {
            effect = branch;
        }
        // Where all the counters are alike, only the wording of the rule tells which one moves.
        if let Some(source) = self.lone_slot(effect) {
            let copies = self.prover.copies.get(&(effect, target)).copied();
            let copies = copies.unwrap_or_else(|| self.copies(effect, source, target));
            self.prover.copies.insert((effect, target), copies);
            return copies.then_some(source);
        }
        match self.dependence(effect) {
            Dependence::Slot(source) => self.copies(effect, source, target).then_some(source),
            _ => None,
        }
    }

    fn copies(&self, effect: Term, source: usize, target: usize) -> bool {
        let code = |counter| self.prover.counters.code(target, counter).map(i64::from);
        self.values(effect, source).all(|(counter, value)| code(counter) == Some(value))
    }

    /// The term's value for each counter that could be in a slot.
    fn values(&self, term: Term, slot: usize) -> impl Iterator<Item = (Counter, i64)> + '_ {
        let mut codes = self.sample.to_vec();
        self.prover.others(slot).map(move |(counter, code)| {
            codes[slot] = code;
            (counter, self.prover.terms.at(&codes).value(term))
        })
    }

    fn varies(&mut self, term: Term, slot: usize) -> bool {
        let usual = self.at_sample.value(term);
        self.values(term, slot).any(|(_, value)| value != usual)
    }

    fn lone_slot(&self, term: Term) -> Option<usize> {
        match self.prover.mentions[term.index()] {
            Dependence::Slot(slot) if Some(slot) != self.blank_at => Some(slot),
            _ => None,
        }
    }

    fn branch_taken(&mut self, term: Term) -> Option<Term> {
        let Node::If(condition, then, otherwise) = *self.prover.terms.node(term) else { return None };
        self.constant(condition).map(|holds| if holds == 0 { otherwise } else { then })
    }

    fn dependence(&mut self, term: Term) -> Dependence {
        if let Some(slot) = self.lone_slot(term) {
            let varies = self.prover.varies.get(&term).copied().unwrap_or_else(|| self.varies(term, slot));
            self.prover.varies.insert(term, varies);
            return if varies { Dependence::Slot(slot) } else { Dependence::Nothing };
        }
        if self.prover.mentions[term.index()] != Dependence::Several {
            return Dependence::Nothing;
        }
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let found = stacker::maybe_grow(64 << 10, 1 << 20, || self.dependence_of_parts(term));
        self.known.insert(term, found);
        found
    }

    fn dependence_of_parts(&mut self, term: Term) -> Dependence {
        if let Some(branch) = self.branch_taken(term) {
            return self.dependence(branch);
        }
        let parts = self.prover.terms.parts(term);
        let zero_decides = matches!(self.prover.terms.node(term), Node::All(_) | Node::Product(..));
        if zero_decides && parts.iter().any(|&part| self.constant(part) == Some(0)) {
            return Dependence::Nothing;
        }
        match parts.iter().fold(Dependence::Nothing, |all, &part| all.and(self.dependence(part))) {
            Dependence::Slot(slot) if !self.varies(term, slot) => Dependence::Nothing,
            dependence => dependence,
        }
    }
}
