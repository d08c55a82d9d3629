//! Bounds on terms, given the codes that each slot may hold. With one code a slot, they are the exact values.

use num_integer::Integer;

use crate::ground::{Bounds, Code, Node, SMALL_DOMAIN, SlotId, Term, Terms};

/// A set of codes: any subset of a small domain, or an interval of a large one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Codes {
    low: Code,
    high: Code,
    /// The members below 64.
    mask: u64,
}

impl Codes {
    pub fn only(code: Code) -> Self {
        Self { low: code, high: code, mask: 1u64.checked_shl(code).unwrap_or(0) }
    }

    pub fn between(low: Code, high: Code) -> Self {
        let from = |code: Code| u64::MAX.checked_shl(code).unwrap_or(0);
        Self { low, high, mask: from(low) & !from(high.saturating_add(1)) }
    }

    pub fn single(self) -> Option<Code> {
        (self.low == self.high).then_some(self.low)
    }

    /// Holds both sets. In a large domain, an end that moves at all goes as far as it can, so that growth soon stops.
    pub fn widened(self, more: Self, size: u32) -> Self {
        if size <= SMALL_DOMAIN {
            return Self { low: self.low.min(more.low), high: self.high.max(more.high), mask: self.mask | more.mask };
        }
        Self::between(
            if more.low < self.low { 0 } else { self.low },
            if more.high > self.high { size - 1 } else { self.high },
        )
    }
}

pub(super) struct Envelope {
    /// By slot. Call [`Self::forget`] after a change.
    pub codes: Vec<Codes>,
    /// By term, each with the era in which it was found.
    bounds: Vec<(u64, Bounds)>,
    /// Which vertices are surely and which are possibly reached, by network.
    reached: rustc_hash::FxHashMap<crate::ground::NetworkId, [Vec<bool>; 2]>,
    era: u64,
    /// How many terms have been looked at.
    pub looks: u64,
}

impl Envelope {
    pub fn new(terms: &Terms) -> Self {
        let codes = terms.domain_sizes().iter().map(|&size| Codes::between(0, size.saturating_sub(1))).collect();
        Self { codes, bounds: Vec::new(), reached: rustc_hash::FxHashMap::default(), era: 1, looks: 0 }
    }

    pub fn forget(&mut self) {
        self.era += 1;
        self.reached.clear();
    }

    pub fn stand_at(&mut self, slots: &[SlotId], codes: &[Code]) {
        slots.iter().zip(codes).for_each(|(slot, &code)| self.codes[slot.index()] = Codes::only(code));
        self.forget();
    }

    #[inline]
    pub fn may_hold(&mut self, terms: &Terms, condition: Term) -> bool {
        self.bounds(terms, condition).high != 0
    }

    /// The codes in a domain of this size that the term may give.
    pub fn codes_of(&mut self, terms: &Terms, term: Term, size: u32) -> Option<Codes> {
        let mut branches = smallvec::SmallVec::<[Term; 4]>::from_slice(&[term]);
        let mut codes = None::<Codes>;
        while let Some(term) = branches.pop() {
            self.looks += 1;
            let more = match *terms.node(term) {
                // Branches are shared, so following a deep nest of them could take exponential time.
                Node::If(condition, then, otherwise)
                    if size <= SMALL_DOMAIN && !matches!(terms.node(then), Node::If(..)) =>
                {
                    let Bounds { low, high } = self.bounds(terms, condition);
                    branches.extend((low == 0).then_some(otherwise).into_iter().chain((high != 0).then_some(then)));
                    continue;
                }
                Node::Slot(slot) if terms.domain_sizes()[slot.index()] <= size => self.codes[slot.index()],
                _ => {
                    let Bounds { low, high } = self.bounds(terms, term);
                    let low = low.max(0);
                    let high = high.min(i64::from(size) - 1);
                    if low > high {
                        continue;
                    }
                    Codes::between(low as Code, high as Code)
                }
            };
            codes = Some(codes.map_or(more, |codes| codes.widened(more, size)));
        }
        codes
    }

    #[inline]
    pub fn bounds(&mut self, terms: &Terms, term: Term) -> Bounds {
        self.looks += 1;
        match *terms.node(term) {
            Node::Const(value) => Bounds { low: value, high: value },
            Node::Slot(slot) => {
                let Codes { low, high, .. } = self.codes[slot.index()];
                Bounds { low: low.into(), high: high.into() }
            }
            Node::Among(slot, accepted) => {
                let possible = self.codes[slot.index()].mask;
                truth(possible & !accepted == 0, possible & accepted != 0)
            }
            _ => self.remembered(terms, term),
        }
    }

    fn remembered(&mut self, terms: &Terms, term: Term) -> Bounds {
        match self.bounds.get(term.index()) {
            Some(&(era, bounds)) if era == self.era => return bounds,
            Some(_) => {}
            None => self.bounds.resize(terms.len(), (0, truth(false, true))),
        }
        let bounds = stacker::maybe_grow(64 << 10, 1 << 20, || self.compute(terms, term));
        self.bounds[term.index()] = (self.era, bounds);
        bounds
    }

    /// No result is wider than the arena's own bounds on the term, so nothing overflows.
    fn compute(&mut self, terms: &Terms, term: Term) -> Bounds {
        match terms.node(term) {
            Node::Const(_) | Node::Slot(_) | Node::Among(..) => self.bounds(terms, term),
            &Node::Not(a) | &Node::Zero(a) => {
                let Bounds { low, high } = self.bounds(terms, a);
                truth(low == 0 && high == 0, low <= 0 && high >= 0)
            }
            &Node::NonNegative(a) => {
                let Bounds { low, high } = self.bounds(terms, a);
                truth(low >= 0, high >= 0)
            }
            Node::All(parts) => {
                let mut surely = true;
                let possibly = parts.iter().all(|&part| {
                    let Bounds { low, high } = self.bounds(terms, part);
                    surely &= low != 0;
                    high != 0
                });
                truth(surely, possibly)
            }
            Node::Sum(constant, parts) => parts.iter().fold(hull([*constant]), |sum, &(part, factor)| {
                let Bounds { low, high } = self.bounds(terms, part);
                let part = hull([low * factor, high * factor]);
                Bounds { low: sum.low + part.low, high: sum.high + part.high }
            }),
            &Node::Product(a, b) => {
                let (a, b) = (self.bounds(terms, a), self.bounds(terms, b));
                hull([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high])
            }
            node @ (&Node::Quotient(a, b) | &Node::Remainder(a, b)) => {
                let (a, b) = (self.bounds(terms, a), self.bounds(terms, b));
                match (b.low, node) {
                    _ if b.low != b.high => terms.bounds(term),
                    (0, _) => hull([0]),
                    (b, Node::Quotient(..)) => hull([a.low, a.high].map(|a| Integer::div_floor(&a, &b))),
                    (b, _) if a.low == a.high => hull([a.low.mod_floor(&b)]),
                    _ => terms.bounds(term),
                }
            }
            &Node::If(condition, then, otherwise) => match self.bounds(terms, condition) {
                Bounds { high: 0, .. } => self.bounds(terms, otherwise),
                Bounds { low: 1, .. } => self.bounds(terms, then),
                _ => {
                    let a = self.bounds(terms, then);
                    let b = self.bounds(terms, otherwise);
                    hull([a.low, a.high, b.low, b.high])
                }
            },
            Node::Table(index, entries) => {
                let Bounds { low, high } = self.bounds(terms, *index);
                let end = entries.len() as i64;
                let entry =
                    |index: i64| usize::try_from(index).ok().and_then(|index| entries.get(index)).map_or(0, |&e| e);
                hull((low.clamp(-1, end)..=high.clamp(-1, end)).map(entry))
            }
            &Node::Reached(id, vertex) => {
                if !self.reached.contains_key(&id) {
                    let network = terms.network(id);
                    let envelope = std::cell::RefCell::new(&mut *self);
                    let bounds = |condition| envelope.borrow_mut().bounds(terms, condition);
                    let surely = network.spread(|condition| bounds(condition).low != 0);
                    let exact = network.conditions().map(bounds).all(|bounds| bounds.low == bounds.high);
                    let possibly = if exact { surely.clone() } else { network.spread(|open| bounds(open).high != 0) };
                    self.reached.insert(id, [surely, possibly]);
                }
                let [surely, possibly] = &self.reached[&id];
                truth(surely[vertex as usize], possibly[vertex as usize])
            }
        }
    }
}

fn truth(surely: bool, possibly: bool) -> Bounds {
    Bounds { low: surely.into(), high: possibly.into() }
}

fn hull(values: impl IntoIterator<Item = i64>) -> Bounds {
    let nothing = Bounds { low: i64::MAX, high: i64::MIN };
    values.into_iter().fold(nothing, |hull, value| Bounds { low: hull.low.min(value), high: hull.high.max(value) })
}
