//! The proof that each move takes one token, wherever the others are, and puts out tokens that come later.

use std::rc::Rc;

use petgraph::algo::toposort;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId, Term, Terms};
use crate::solve::sums::envelope::Envelope;
use crate::solve::sums::rules::{Move, SumRules};
use crate::solve::sums::splitter::{BOTH, Players};

/// The work of the proof grows with the square of this.
const MOST_SLOTS: usize = 4096;
const LARGEST_COUNT: u32 = 1 << 16;

/// How the slots hold their tokens.
pub(super) enum Holding {
    /// Each has one or none, and a second cancels the first. These are the codes that stand for one.
    Coins(Vec<Option<Code>>),
    /// A code is a number of tokens. The rules fail only where there are at least those of one of these lists.
    Counts { faults: Vec<Bag> },
}

/// Slots, each with a number of tokens.
pub(super) type Bag = Vec<(SlotId, u32)>;

pub(super) struct TokenRules {
    pub holding: Holding,
    /// For each slot, what its token can become, and by whose move.
    pub moves: Vec<Vec<(Players, Bag)>>,
    /// Each slot comes after those that its moves fill.
    pub order: Vec<usize>,
}

/// A term that reads one slot, as its value at each code.
type Meaning = (SlotId, Rc<[i64]>);

struct Reader<'a> {
    terms: &'a Terms,
    envelope: Envelope,
    known: FxHashMap<Term, Option<Meaning>>,
    budget: &'a Budget,
}

pub(super) fn token_rules(rules: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<TokenRules>> {
    let sizes = terms.domain_sizes();
    // With one effect to a move, the slots are independent games already.
    if sizes.len() > MOST_SLOTS || rules.moves.iter().all(|own| own.effects.len() < 2) {
        return Ok(None);
    }
    let mut reader = Reader { terms, envelope: Envelope::new(terms), known: FxHashMap::default(), budget };
    let found = reader.coins(rules).or_else(|| reader.counts(rules));
    budget.check()?;
    let Some((holding, taken)) = found else { return Ok(None) };
    let mut moves = vec![Vec::new(); sizes.len()];
    let mut graph = DiGraph::<(), ()>::new();
    for _ in sizes {
        graph.add_node(());
    }
    for ((slot, bag), own) in taken.into_iter().zip(&rules.moves) {
        graph.extend_with_edges(bag.iter().map(|(later, _)| (later.0, slot.0)));
        moves[slot.index()].push((own.players, bag));
    }
    let order = toposort(&graph, None).ok().map(|order| order.into_iter().map(petgraph::graph::NodeIndex::index));
    Ok(order.map(|order| TokenRules { holding, moves, order: order.collect() }))
}

impl Reader<'_> {
    fn meaning(&mut self, term: Term) -> Option<Meaning> {
        if !self.known.contains_key(&term) {
            self.budget.check().ok()?;
            let meaning = match self.terms.slots_read([term])[..] {
                [slot] if self.terms.domain_sizes()[slot.index()] <= LARGEST_COUNT => {
                    let value = |code| {
                        self.envelope.stand_at(&[slot], &[code]);
                        self.envelope.bounds(self.terms, term).low
                    };
                    Some((slot, (0..self.terms.domain_sizes()[slot.index()]).map(value).collect()))
                }
                _ => None,
            };
            self.known.insert(term, meaning);
        }
        self.known[&term].clone()
    }

    /// What an effect makes of each code of its slot, if it reads no other.
    fn change(&mut self, (slot, code): (SlotId, Term)) -> Option<Rc<[i64]>> {
        let size = self.terms.domain_sizes()[slot.index()];
        match self.terms.as_constant(code) {
            Some(constant) => (size <= LARGEST_COUNT).then(|| (0..size).map(|_| constant).collect()),
            None => self.meaning(code).filter(|(read, _)| *read == slot).map(|(_, change)| change),
        }
    }

    /// In an impartial game two equal tokens are worth nothing, so to turn a coin is to put out a token.
    fn coins(&mut self, rules: &SumRules) -> Option<(Holding, Vec<(SlotId, Bag)>)> {
        let mut heads = vec![None; rules.slots.len()];
        let mut turning = |own: &Move| {
            let (slot, legal) = self.meaning(own.guard)?;
            let head = [[1, 0], [0, 1]].iter().position(|only| *only == *legal)?;
            (own.players == BOTH && *heads[slot.index()].get_or_insert(head as Code) == head as Code).then_some(())?;
            let (mut bag, mut is_taken) = (Bag::new(), false);
            for &effect in &own.effects {
                let change = self.change(effect)?;
                if effect.0 == slot {
                    is_taken = change[head] == 1 - head as i64;
                } else {
                    (*change == [1, 0]).then(|| bag.push((effect.0, 1)))?;
                }
            }
            is_taken.then_some((slot, bag))
        };
        let taken = rules.moves.iter().map(&mut turning).collect::<Option<_>>()?;
        rules.faults.is_empty().then_some((Holding::Coins(heads), taken))
    }

    /// A slot that would pass the end of its domain is listed among the faults, whatever the rules make of it.
    fn counts(&mut self, rules: &SumRules) -> Option<(Holding, Vec<(SlotId, Bag)>)> {
        let mut needs_one = FxHashMap::default();
        let mut gains = FxHashMap::default();
        let mut taken = Vec::new();
        let mut faults = Vec::new();
        for own in &rules.moves {
            let (slot, legal) = self.meaning(own.guard)?;
            let is_one = || legal.iter().enumerate().all(|(count, &legal)| (legal != 0) == (count > 0));
            (*needs_one.entry(own.guard).or_insert_with(is_one)).then_some(())?;
            let (mut bag, mut is_taken) = (Bag::new(), false);
            for &effect in &own.effects {
                let is_own = effect.0 == slot;
                let gain = (*gains.entry((effect, is_own)).or_insert_with(|| {
                    let change = self.change(effect)?;
                    let from = usize::from(is_own);
                    let gain = change[from] - from as i64;
                    let fitting = (from as i64..change.len() as i64).filter(|count| count + gain < change.len() as i64);
                    fitting.into_iter().all(|count| change[count as usize] == count + gain).then_some(gain)
                }))?;
                if is_own {
                    is_taken = gain == -1;
                } else {
                    bag.push((effect.0, u32::try_from(gain).ok()?));
                }
            }
            faults.extend(bag.iter().map(|&(later, _)| vec![(later, self.terms.domain_sizes()[later.index()])]));
            taken.push(is_taken.then_some((slot, bag))?);
        }
        faults.extend(rules.faults.iter().map(|&fault| self.least_counts(fault)));
        faults.sort_unstable();
        faults.dedup();
        Some((Holding::Counts { faults }, taken))
    }

    /// Tokens without which the condition cannot hold.
    fn least_counts(&mut self, condition: Term) -> Bag {
        let mut least = std::collections::BTreeMap::<SlotId, u32>::new();
        for (slot, holds) in self.terms.conjuncts(&condition).iter().filter_map(|&part| self.meaning(part)) {
            let first = holds.iter().position(|&holds| holds != 0).unwrap_or(holds.len());
            least.entry(slot).and_modify(|least| *least = (*least).max(first as u32)).or_insert(first as u32);
        }
        least.into_iter().collect()
    }
}
