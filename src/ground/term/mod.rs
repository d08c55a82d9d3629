//! Terms: whole-number expressions over the slots of an unknown position.
//!
//! A condition is a term whose value is 0 or 1. Every term has a value at every position, so nothing here fails:
//! the rules state their faults as separate conditions. Equal terms are one term, and the constructors put
//! conjunctions and sums in a normal form, so that rules which differ only in order compare equal.

mod arithmetic;
mod diagram;
mod evaluate;
mod logic;
mod simplify;
mod substitute;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use self::evaluate::Evaluation;
pub(crate) use self::simplify::Simplifier;
pub(crate) use self::substitute::Substitution;
use super::position::SlotId;
use crate::graph::search::reached;

/// Beyond this a term is too large to compute with, and the arena says that it has [overflowed](Terms::overflowed).
const MAGNITUDE_LIMIT: i128 = 1 << 60;
/// The largest domain whose subsets are written as a bit mask.
pub(crate) const SMALL_DOMAIN: u32 = 64;

/// A term's parts were all made before it, and so compare less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    /// Also the number 0.
    pub const FALSE: Self = Self(0);
    /// Also the number 1.
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<bool> for Term {
    fn from(holds: bool) -> Self {
        Self(u32::from(holds))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Const(i64),
    /// The slot's code. A slot of two values is written `Among(slot, 0b10)` instead.
    Slot(SlotId),
    /// Whether the bit for the slot's code is set. Every simple test of one small slot takes this form.
    Among(SlotId, u64),
    Not(Term),
    /// Two or more conditions, in order; none is a conjunction. A disjunction is the negation of one.
    All(Arc<[Term]>),
    /// A constant plus multiples of terms, in order; none is a sum.
    Sum(i64, Arc<[(Term, i64)]>),
    Product(Term, Term),
    /// Rounded down; 0 if the divisor is 0.
    Quotient(Term, Term),
    /// With the divisor's sign; 0 if the divisor is 0.
    Remainder(Term, Term),
    Zero(Term),
    NonNegative(Term),
    If(Term, Term, Term),
    /// The entry at an index from 0; 0 outside the table.
    Table(Term, Arc<[i64]>),
    /// Whether a vertex is reached in a network.
    Reached(NetworkId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NetworkId(u32);

/// Where to set out from and which ways are open. Vertices are the board's sites, by number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Network {
    /// For each vertex, whether the search starts there.
    pub seeds: Vec<Term>,
    /// From, to, and whether it is open. An edge is two arcs.
    pub arcs: Vec<(u32, u32, Term)>,
}

/// Bounds on a term's value, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub low: i64,
    pub high: i64,
}

/// The arena that owns the terms.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    sizes: Vec<u32>,
    nodes: IndexSet<Node, FxBuildHasher>,
    bounds: Vec<Bounds>,
    networks: IndexSet<Arc<Network>, FxBuildHasher>,
    weight: usize,
    overflowed: bool,
}

impl Terms {
    /// Terms over slots whose domains have these sizes.
    pub fn new(sizes: Vec<u32>) -> Self {
        let (nodes, networks) = Default::default();
        let mut terms = Self { sizes, nodes, bounds: Vec::new(), networks, weight: 0, overflowed: false };
        terms.constant(0);
        terms.constant(1);
        terms
    }

    pub fn add_slot(&mut self, size: u32) -> SlotId {
        self.sizes.push(size);
        SlotId(self.sizes.len() as u32 - 1)
    }

    pub fn domain_sizes(&self) -> &[u32] {
        &self.sizes
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The number of terms and of their parts: a measure of the arena's memory, at about 30 bytes each.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// Whether some term may exceed 2^60 in size. If so, none of them can be trusted.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    pub fn bounds(&self, term: Term) -> Bounds {
        self.bounds[term.index()]
    }

    pub fn network(&self, id: NetworkId) -> &Arc<Network> {
        &self.networks[id.0 as usize]
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        let Bounds { low, high } = self.bounds(term);
        (low == high).then_some(low)
    }

    pub fn constant(&mut self, value: i64) -> Term {
        self.wide_constant(value.into())
    }

    /// The slot's code.
    pub fn slot(&mut self, slot: SlotId) -> Term {
        match self.sizes[slot.index()] {
            2 => self.among(slot, 0b10),
            size => self.intern(Node::Slot(slot), 0, i128::from(size.max(1) - 1)),
        }
    }

    /// Whether the slot holds this code.
    #[cfg(test)]
    pub fn is(&mut self, slot: SlotId, code: super::Code) -> Term {
        let slot = self.slot(slot);
        let code = self.constant(code.into());
        self.equal(slot, code)
    }

    /// For each vertex, whether it is a seed or can be reached from one along open arcs.
    pub fn reach(&mut self, mut network: Network) -> Vec<Term> {
        network.arcs.retain(|&(from, to, open)| from != to && open != Term::FALSE);
        network.arcs.sort_unstable();
        network.arcs.dedup();
        let surely = network.spread(|term| term == Term::TRUE);
        let possibly = network.spread(|term| term != Term::FALSE);
        self.weight += network.seeds.len() + network.arcs.len();
        let id = NetworkId(self.networks.insert_full(Arc::new(network)).0 as u32);
        let bounds = surely.into_iter().zip(possibly);
        (0..).zip(bounds).map(|(v, (low, high))| self.intern(Node::Reached(id, v), low.into(), high.into())).collect()
    }

    /// The terms that this one is directly made of.
    pub fn parts(&self, term: Term) -> Vec<Term> {
        match self.node(term) {
            Node::Const(_) | Node::Slot(_) | Node::Among(..) => Vec::new(),
            Node::Not(a) | Node::Zero(a) | Node::NonNegative(a) | Node::Table(a, _) => vec![*a],
            Node::Product(a, b) | Node::Quotient(a, b) | Node::Remainder(a, b) => vec![*a, *b],
            Node::If(a, b, c) => vec![*a, *b, *c],
            Node::All(parts) => parts.to_vec(),
            Node::Sum(_, parts) => parts.iter().map(|&(part, _)| part).collect(),
            Node::Reached(id, _) => self.network(*id).conditions().collect(),
        }
    }

    /// These terms and all that they are made of, parts first.
    pub fn cone(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        self.cone_above(roots, |_| false)
    }

    /// The same, leaving out terms that are `known`, and not looking into them.
    pub fn cone_above(&self, roots: impl IntoIterator<Item = Term>, known: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut networks = rustc_hash::FxHashSet::default();
        let mut pending: Vec<Term> = roots.into_iter().collect();
        while let Some(term) = pending.pop() {
            if known(term) || !seen.insert(term) {
                continue;
            }
            if !matches!(self.node(term), Node::Reached(id, _) if !networks.insert(*id)) {
                pending.extend(self.parts(term));
            }
        }
        let mut cone: Vec<Term> = seen.into_iter().collect();
        cone.sort_unstable();
        cone
    }

    /// The slots that these terms read, in order.
    pub fn slots_read(&self, roots: impl IntoIterator<Item = Term>) -> Vec<SlotId> {
        let read = self.cone(roots).into_iter().filter_map(|term| match self.node(term) {
            Node::Slot(slot) | Node::Among(slot, _) => Some(*slot),
            _ => None,
        });
        let mut slots: Vec<SlotId> = read.collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn wide_constant(&mut self, value: i128) -> Term {
        self.intern(Node::Const(0), value, value)
    }

    /// A node whose bounds meet becomes that constant.
    fn intern(&mut self, node: Node, low: i128, high: i128) -> Term {
        if low < -MAGNITUDE_LIMIT || high > MAGNITUDE_LIMIT {
            self.overflowed = true;
            return Term::FALSE;
        }
        let node = if low == high { Node::Const(low as i64) } else { node };
        let parts = match &node {
            Node::All(parts) => parts.len() / 4,
            Node::Sum(_, parts) => parts.len() / 2,
            Node::Table(_, entries) => entries.len() / 4,
            _ => 0,
        };
        let (index, fresh) = self.nodes.insert_full(node);
        if fresh {
            self.bounds.push(Bounds { low: low as i64, high: high as i64 });
            self.weight += 2 + parts;
        }
        Term(index as u32)
    }
}

impl Network {
    pub fn conditions(&self) -> impl Iterator<Item = Term> + '_ {
        self.seeds.iter().copied().chain(self.arcs.iter().map(|&(_, _, open)| open))
    }

    /// The vertices reached, given which conditions hold. The arcs are in order.
    pub fn spread(&self, holds: impl Fn(Term) -> bool) -> Vec<bool> {
        let holds = &holds;
        let roots = (0..).zip(&self.seeds).filter(|&(_, &seed)| holds(seed)).map(|(v, _)| v);
        reached(self.seeds.len(), roots, |vertex| {
            let first = self.arcs.partition_point(|&(from, ..)| from < vertex);
            let leaving = self.arcs[first..].iter().take_while(move |&&(from, ..)| from == vertex);
            leaving.filter(move |&&(_, _, open)| holds(open)).map(|&(_, to, _)| to)
        })
    }
}
