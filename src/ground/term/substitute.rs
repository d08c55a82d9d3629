//! Putting terms in the place of slots.

use rustc_hash::FxHashMap;

use super::{Network, NetworkId, Node, Term, Terms};
use crate::ground::SlotId;

/// Rewrites terms with some slots replaced, simplifying as it goes. It remembers what it has rewritten.
#[derive(Default)]
pub(crate) struct Substitution {
    slots: FxHashMap<SlotId, Term>,
    /// New numbers for the vertices of networks. They change no value, but let equal networks be seen to be equal.
    vertices: Vec<u32>,
    done: FxHashMap<Term, Term>,
    reached: FxHashMap<NetworkId, Vec<Term>>,
}

impl Substitution {
    /// Each term gives a code of the slot that it replaces.
    pub fn new(slots: impl IntoIterator<Item = (SlotId, Term)>) -> Self {
        Self { slots: slots.into_iter().collect(), ..Self::default() }
    }

    /// Also puts the second term of each pair in the place of the first.
    pub fn assuming(mut self, known: impl IntoIterator<Item = (Term, Term)>) -> Self {
        self.done.extend(known);
        self
    }

    pub fn renumbering(self, vertices: Vec<u32>) -> Self {
        Self { vertices, ..self }
    }

    /// How many terms it has rewritten.
    pub fn len(&self) -> usize {
        self.done.len()
    }

    pub fn apply(&mut self, terms: &mut Terms, root: Term) -> Term {
        for term in terms.cone_above([root], |term| self.done.contains_key(&term)) {
            let image = self.rebuild(terms, term);
            self.done.insert(term, image);
        }
        self.done[&root]
    }

    pub(super) fn known(&self, term: Term) -> Option<Term> {
        self.done.get(&term).copied()
    }

    pub(super) fn settle(&mut self, term: Term, image: Term) {
        self.done.insert(term, image);
    }

    /// The term made of its parts' images, which have to be known.
    pub(super) fn rebuild(&mut self, terms: &mut Terms, term: Term) -> Term {
        let new = |part: Term| self.done[&part];
        match terms.node(term).clone() {
            Node::Const(_) => term,
            Node::Slot(slot) => self.slots.get(&slot).copied().unwrap_or(term),
            Node::Among(slot, codes) => self.slots.get(&slot).map_or(term, |&code| {
                let excluded: Vec<i64> = (0..terms.sizes[slot.index()]).map(|c| (!codes >> c & 1) as i64).collect();
                let excluded = terms.table(code, &excluded);
                terms.zero(excluded)
            }),
            Node::Not(a) => terms.not(new(a)),
            Node::All(parts) => terms.all(parts.iter().copied().map(new)),
            Node::Sum(constant, parts) => terms.linear(constant, parts.iter().map(|&(part, k)| (new(part), k))),
            Node::Product(a, b) => terms.multiply(new(a), new(b)),
            Node::Quotient(a, b) => terms.quotient(new(a), new(b)),
            Node::Remainder(a, b) => terms.remainder(new(a), new(b)),
            Node::Zero(a) => terms.zero(new(a)),
            Node::NonNegative(a) => terms.non_negative(new(a)),
            Node::If(a, b, c) => terms.select(new(a), new(b), new(c)),
            Node::Table(index, entries) => terms.table(new(index), &entries),
            Node::Reached(id, vertex) => {
                let old = terms.network(id).clone();
                let renumber = self.vertices.len() == old.seeds.len();
                let number = |vertex: u32| if renumber { self.vertices[vertex as usize] } else { vertex };
                let reached = self.reached.entry(id).or_insert_with(|| {
                    let mut seeds = old.seeds.clone();
                    (0..).zip(&old.seeds).for_each(|(vertex, &seed)| seeds[number(vertex) as usize] = new(seed));
                    let arcs = old.arcs.iter().map(|&(from, to, open)| (number(from), number(to), new(open)));
                    terms.reach(Network { seeds, arcs: arcs.collect() })
                });
                reached[number(vertex) as usize]
            }
        }
    }
}
