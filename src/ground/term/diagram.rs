//! Decision diagrams of terms that read few slots: their meaning, however they were written.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::evaluate::{entry, floor_quotient, floor_remainder};
use super::{Node, Term, Terms};
use crate::ground::SlotId;

/// A term gets a diagram only if the slots that it reads have at most this many assignments,
const MOST_ASSIGNMENTS: u64 = 20_000;
/// and no domain of more than this,
const LARGEST_DOMAIN: u32 = 256;
/// and fewer branches than this have been made for all terms together, which takes a few tenths of a second.
const MOST_EFFORT: usize = 12_000_000;

/// Equal functions are one diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Diagram(u32);

impl Diagram {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Decision {
    Value(i64),
    /// What follows for each code. Only later slots are read there.
    Branch(SlotId, Arc<[Diagram]>),
}

/// A term's diagram, and the slots that it depends on, in order.
pub(super) type Meaning = (Diagram, Arc<[SlotId]>);

pub(super) struct Diagrams {
    decisions: IndexSet<Decision, FxBuildHasher>,
    meanings: FxHashMap<Term, Option<Meaning>>,
    effort: usize,
}

impl Default for Diagrams {
    fn default() -> Self {
        let decisions = IndexSet::from_iter([Decision::Value(0), Decision::Value(1)]);
        Self { decisions, meanings: FxHashMap::default(), effort: 0 }
    }
}

impl Diagrams {
    pub fn decision(&self, diagram: Diagram) -> &Decision {
        &self.decisions[diagram.0 as usize]
    }

    pub fn value(&mut self, value: i64) -> Diagram {
        Diagram(self.decisions.insert_full(Decision::Value(value)).0 as u32)
    }

    pub fn branch(&mut self, slot: SlotId, cases: Vec<Diagram>) -> Diagram {
        self.effort += cases.len();
        if cases.iter().all(|&case| case == cases[0]) {
            return cases[0];
        }
        Diagram(self.decisions.insert_full(Decision::Branch(slot, cases.into())).0 as u32)
    }

    pub fn combine(&mut self, a: Diagram, b: Diagram, operator: &dyn Fn(i64, i64) -> i64) -> Diagram {
        self.combine_with(a, b, operator, &mut FxHashMap::default())
    }

    fn combine_with(
        &mut self,
        a: Diagram,
        b: Diagram,
        operator: &dyn Fn(i64, i64) -> i64,
        done: &mut FxHashMap<[Diagram; 2], Diagram>,
    ) -> Diagram {
        let (slot, codes) = match (self.decision(a), self.decision(b)) {
            (&Decision::Value(a), &Decision::Value(b)) => return self.value(operator(a, b)),
            (Decision::Branch(first, cases), Decision::Branch(second, _)) if first <= second => (*first, cases.len()),
            (_, Decision::Branch(slot, cases)) | (Decision::Branch(slot, cases), _) => (*slot, cases.len()),
        };
        if let Some(&known) = done.get(&[a, b]) {
            return known;
        }
        let case = |code| {
            let [a, b] = [a, b].map(|diagram| match self.decision(diagram) {
                Decision::Branch(read, cases) if *read == slot => cases[code],
                _ => diagram,
            });
            self.combine_with(a, b, operator, done)
        };
        let cases = (0..codes).map(case).collect();
        let combined = self.branch(slot, cases);
        done.insert([a, b], combined);
        combined
    }

    /// `None` if the term reads too much.
    pub fn meaning(&mut self, terms: &Terms, term: Term) -> Option<Meaning> {
        if let Some(known) = self.meanings.get(&term) {
            return known.clone();
        }
        let diagram = stacker::maybe_grow(128 << 10, 4 << 20, || self.new_diagram(terms, term));
        let meaning = diagram.map(|diagram| (diagram, self.slots_read(diagram)));
        self.meanings.insert(term, meaning.clone());
        meaning
    }

    fn slots_read(&self, diagram: Diagram) -> Arc<[SlotId]> {
        let mut seen = IndexSet::<Diagram, FxBuildHasher>::from_iter([diagram]);
        let mut slots = Vec::new();
        let mut next = 0;
        while let Some(&diagram) = seen.get_index(next) {
            if let Decision::Branch(slot, cases) = self.decision(diagram) {
                slots.push(*slot);
                seen.extend(cases.iter());
            }
            next += 1;
        }
        slots.sort_unstable();
        slots.dedup();
        slots.into()
    }

    /// The diagrams of a term's parts, if together they read little enough.
    fn parts(&mut self, terms: &Terms, term: Term) -> Option<Vec<Diagram>> {
        let mut slots: Vec<SlotId> = Vec::new();
        let mut assignments = 1;
        let mut parts = Vec::new();
        for part in terms.parts(term) {
            let (diagram, read) = self.meaning(terms, part)?;
            for slot in read.iter() {
                if !slots.contains(slot) {
                    slots.push(*slot);
                    assignments *= u64::from(terms.domain_sizes()[slot.index()]);
                }
            }
            if assignments > MOST_ASSIGNMENTS {
                return None;
            }
            parts.push(diagram);
        }
        Some(parts)
    }

    fn new_diagram(&mut self, terms: &Terms, term: Term) -> Option<Diagram> {
        let node = terms.node(term);
        if self.effort > MOST_EFFORT || matches!(node, Node::Reached(..)) {
            return None;
        }
        let parts = self.parts(terms, term)?;
        let mut unary = |operator: &dyn Fn(i64) -> i64| self.combine(parts[0], Diagram::FALSE, &|a, _| operator(a));
        Some(match *node {
            Node::Not(_) | Node::Zero(_) => unary(&|a| (a == 0).into()),
            Node::NonNegative(_) => unary(&|a| (a >= 0).into()),
            Node::Table(_, ref entries) => unary(&|index| entry(entries, index)),
            Node::Const(value) => self.value(value),
            Node::Slot(slot) | Node::Among(slot, _) => {
                let size = Some(terms.domain_sizes()[slot.index()]).filter(|&size| size <= LARGEST_DOMAIN)?;
                let at =
                    |code: u32| if let Node::Among(_, codes) = node { (codes >> code & 1) as i64 } else { code.into() };
                let cases = (0..size).map(|code| self.value(at(code))).collect();
                self.branch(slot, cases)
            }
            Node::All(_) => parts.into_iter().fold(Diagram::TRUE, |all, part| self.combine(all, part, &|a, b| a & b)),
            Node::Sum(constant, ref multiples) => {
                let constant = self.value(constant);
                let multiples = parts.into_iter().zip(multiples.iter());
                multiples.fold(constant, |sum, (part, &(_, factor))| self.combine(sum, part, &|a, b| a + factor * b))
            }
            Node::Product(..) => self.combine(parts[0], parts[1], &|a, b| a * b),
            Node::Quotient(..) => self.combine(parts[0], parts[1], &floor_quotient),
            Node::Remainder(..) => self.combine(parts[0], parts[1], &floor_remainder),
            Node::If(..) => {
                let then = self.combine(parts[0], parts[1], &|holds, value| if holds == 0 { 0 } else { value });
                let otherwise = self.combine(parts[0], parts[2], &|holds, value| if holds == 0 { value } else { 0 });
                self.combine(then, otherwise, &|a, b| a + b)
            }
            Node::Reached(..) => return None,
        })
    }
}
