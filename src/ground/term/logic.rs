//! Making conditions.

use smallvec::SmallVec;

use super::{Bounds, Node, Term, Terms};
use crate::ground::{Code, SlotId};

impl Terms {
    /// Whether the bit for the slot's code is set in `codes`. The slot's domain has to be small.
    pub fn among(&mut self, slot: SlotId, codes: u64) -> Term {
        let every = self.every_code(slot);
        let codes = codes & every;
        self.intern(Node::Among(slot, codes), (codes == every).into(), (codes != 0).into())
    }

    /// The slot and the code, if the condition says just that the one holds the other.
    pub fn as_fixing(&self, condition: Term) -> Option<(SlotId, Code)> {
        let slot = |term: Term| if let Node::Slot(slot) = *self.node(term) { Some(slot) } else { None };
        match *self.node(condition) {
            Node::Among(slot, codes) => codes.is_power_of_two().then(|| (slot, codes.trailing_zeros())),
            Node::Zero(value) => match self.node(value) {
                Node::Sum(constant, parts) if matches!(parts[..], [(_, 1)]) => {
                    slot(parts[0].0).zip((-constant).try_into().ok())
                }
                _ => slot(value).map(|slot| (slot, 0)),
            },
            _ => None,
        }
    }

    pub fn not(&mut self, condition: Term) -> Term {
        match *self.node(condition) {
            Node::Const(value) => (value == 0).into(),
            Node::Among(slot, codes) => self.among(slot, !codes),
            Node::Not(inner) => inner,
            Node::NonNegative(value) => {
                let opposite = self.linear(-1, [(value, -1)]);
                self.non_negative(opposite)
            }
            _ => self.intern(Node::Not(condition), 0, 1),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            _ => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::FALSE, other) | (other, Term::FALSE) => other,
            _ => self.any([a, b]),
        }
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let negated: SmallVec<[Term; 8]> = conditions.into_iter().map(|condition| self.not(condition)).collect();
        let none = self.all(negated);
        self.not(none)
    }

    /// One call with many conditions is much cheaper than a chain of `and`.
    pub fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut parts = SmallVec::<[Term; 8]>::new();
        let mut tests = SmallVec::<[(SlotId, u64); 8]>::new();
        let mut fixings = SmallVec::<[(SlotId, Code); 4]>::new();
        for condition in conditions {
            for &part in self.conjuncts(&condition) {
                match *self.node(part) {
                    Node::Const(0) => return Term::FALSE,
                    Node::Among(slot, codes) => tests.push((slot, codes)),
                    Node::Zero(_) => {
                        fixings.extend(self.as_fixing(part));
                        parts.push(part);
                    }
                    _ => parts.push(part),
                }
            }
        }
        fixings.sort_unstable();
        if fixings.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            return Term::FALSE;
        }
        tests.sort_unstable();
        for same_slot in tests.chunk_by(|a, b| a.0 == b.0) {
            let codes = same_slot.iter().fold(u64::MAX, |codes, test| codes & test.1);
            if codes == 0 {
                return Term::FALSE;
            }
            parts.push(self.among(same_slot[0].0, codes));
        }
        parts.sort_unstable();
        parts.dedup();
        let denies_the_rest = |&part: &Term| match self.node(part) {
            Node::Not(inner) => self.conjuncts(inner).iter().all(|denied| parts.binary_search(denied).is_ok()),
            _ => false,
        };
        match parts[..] {
            [] => Term::TRUE,
            [only] => only,
            _ if parts.iter().any(denies_the_rest) => Term::FALSE,
            _ => self.intern(Node::All(parts[..].into()), 0, 1),
        }
    }

    /// The same condition as one conjunct, which a conjunction that holds it does not spell out again.
    pub fn sealed(&mut self, condition: Term) -> Term {
        if self.conjuncts(&condition).len() < 2 {
            return condition;
        }
        let margin = self.linear(-1, [(condition, 1)]);
        self.intern(Node::NonNegative(margin), 0, 1)
    }

    /// The conditions that together say the same as this one.
    pub fn conjuncts<'a>(&'a self, condition: &'a Term) -> &'a [Term] {
        match self.node(*condition) {
            Node::All(parts) => parts,
            Node::Const(1) => &[],
            _ => std::slice::from_ref(condition),
        }
    }

    /// The conditions of which one holds exactly where this one does.
    pub fn disjuncts(&mut self, condition: Term) -> Vec<Term> {
        let denial = self.not(condition);
        self.conjuncts(&denial).to_vec().into_iter().map(|part| self.not(part)).collect()
    }

    /// `then` where the condition holds, and `otherwise` elsewhere.
    pub fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let under = |branch: Term, holds: bool| match *self.node(branch) {
            Node::If(inner, yes, no) if inner == condition => [no, yes][usize::from(holds)],
            _ => branch,
        };
        let then = under(then, true);
        let otherwise = under(otherwise, false);
        if condition == Term::TRUE || then == otherwise {
            return then;
        }
        if condition == Term::FALSE {
            return otherwise;
        }
        if let Node::Not(inner) = *self.node(condition) {
            return self.select(inner, otherwise, then);
        }
        let (a, b) = (self.bounds(then), self.bounds(otherwise));
        let Bounds { low, high } = Bounds { low: a.low.min(b.low), high: a.high.max(b.high) };
        if low == 0 && high == 1 && self.is_condition(then) && self.is_condition(otherwise) {
            let unless = self.not(condition);
            return match (then, otherwise) {
                (Term::TRUE, _) => self.or(condition, otherwise),
                (_, Term::TRUE) => self.or(unless, then),
                _ => {
                    let cases = [self.and(condition, then), self.and(unless, otherwise)];
                    self.or(cases[0], cases[1])
                }
            };
        }
        self.intern(Node::If(condition, then, otherwise), low.into(), high.into())
    }

    /// Whether the term is one that the logical constructors make.
    pub fn is_condition(&self, term: Term) -> bool {
        use Node::{All, Among, Const, NonNegative, Not, Reached, Zero};
        matches!(self.node(term), Const(0 | 1) | Among(..) | Not(_) | All(_) | Zero(_) | NonNegative(_) | Reached(..))
    }

    fn every_code(&self, slot: SlotId) -> u64 {
        u64::MAX >> (64 - self.sizes[slot.index()].max(1))
    }
}
