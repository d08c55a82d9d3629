//! Writes rules over the first slots of the game, in an order that follows their structure and not their place.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::residue::rewrite;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Node, SlotId, Substitution, Term, Terms};
use crate::solve::sums::relabel::{Link, Relabelling, Shape, mix};
use crate::solve::sums::rules::{Move, SumRules};

/// How far the relabelling looks. From one slot to the next is two links.
const ROUNDS: u32 = 6;

/// Which slots each move and fault touches, and in what part. The slots are its first vertices.
pub(super) struct Outline {
    shape: Shape,
    slots: usize,
    /// Whether two slots look alike, so that their codes have a say in the order.
    pub has_ties: bool,
}

impl Outline {
    /// The rules have to be connected.
    pub fn of(rules: &SumRules, terms: &Terms) -> Self {
        let patterns = patterns(rules, terms);
        let places: FxHashMap<SlotId, u32> = rules.slots.iter().copied().zip(0..).collect();
        let mut links = vec![Vec::new(); rules.slots.len()];
        let mut colours: Vec<u64> = rules.slots.iter().map(|slot| terms.domain_sizes()[slot.index()].into()).collect();
        let faults: Vec<Move> =
            rules.faults.iter().map(|&guard| Move { players: 0, guard, effects: Vec::new() }).collect();
        for rule in rules.moves.iter().chain(&faults) {
            let mut roles = FxHashMap::<SlotId, u64>::default();
            let mut cast = |slot, role| {
                let sum: &mut u64 = roles.entry(slot).or_default();
                *sum = sum.wrapping_add(role);
            };
            for (written, term) in terms
                .conjuncts(&rule.guard)
                .iter()
                .map(|&test| (None, test))
                .chain(rule.effects.iter().map(|&(slot, code)| (Some(slot), code)))
            {
                let role = hash((written.is_some(), patterns[&term]));
                if let Some(slot) = written {
                    cast(slot, mix(role));
                }
                terms.slots_read([term]).into_iter().for_each(|slot| cast(slot, role));
            }
            let vertex = links.len() as u32;
            let mut own: Vec<Link> =
                roles.iter().map(|(slot, &role)| Link { to: places[slot], label: role as u32 }).collect();
            own.sort_unstable_by_key(|link| link.to);
            for link in &own {
                links[link.to as usize].push(Link { to: vertex, ..*link });
            }
            links.push(own);
            colours.push(hash(("rule", rule.players)));
        }
        let mut shape = Shape::default();
        for (links, colour) in links.into_iter().zip(colours) {
            shape.links.extend(links);
            shape.close(colour);
        }
        let mut colours = Vec::new();
        shape.refine(ROUNDS, &mut colours, &mut Vec::new());
        colours.truncate(rules.slots.len());
        colours.sort_unstable();
        Self { shape, slots: rules.slots.len(), has_ties: colours.windows(2).any(|pair| pair[0] == pair[1]) }
    }

    /// The places of the slots, in their new order. Where the rules are symmetric, the codes choose.
    pub fn order(&self, codes: &[Code], relabelling: &mut Relabelling) -> Vec<u32> {
        let mut seen = Vec::new();
        let colour = |vertex: usize| codes.get(vertex).map_or(0, |&code| u64::from(code) + 1);
        self.shape.refine_from(colour, ROUNDS, &mut seen, &mut Vec::new());
        relabelling.of(&self.shape, ROUNDS, |vertex| seen[vertex as usize]);
        relabelling.order.iter().copied().filter(|&vertex| (vertex as usize) < self.slots).collect()
    }
}

/// For each term, a hash that does not depend on which slots it reads.
fn patterns(rules: &SumRules, terms: &Terms) -> FxHashMap<Term, u64> {
    let mut patterns = FxHashMap::<Term, u64>::default();
    for term in terms.cone(rules.moves.iter().flat_map(Move::terms).chain(rules.faults.iter().copied())) {
        let node = terms.node(term);
        let own = match node {
            Node::Among(_, codes) => *codes,
            Node::Const(value) | Node::Sum(value, _) => value.unsigned_abs(),
            Node::Table(_, entries) => hash(entries),
            _ => 0,
        };
        let parts = if matches!(node, Node::Reached(..)) { Vec::new() } else { terms.parts(term) };
        let parts = parts.iter().fold(0, |sum: u64, part| sum.wrapping_add(patterns[part]));
        patterns.insert(term, hash((std::mem::discriminant(node), own, parts)));
    }
    patterns
}

fn hash(value: impl Hash) -> u64 {
    mix(FxBuildHasher.hash_one(value))
}

/// The game's slots by the size of their domains: the names that relabelled rules use.
pub(super) struct Names(FxHashMap<u32, Vec<SlotId>>);

impl Names {
    pub fn new(terms: &Terms) -> Self {
        let mut names = FxHashMap::<u32, Vec<SlotId>>::default();
        (0..).zip(terms.domain_sizes()).for_each(|(slot, &size)| names.entry(size).or_default().push(SlotId(slot)));
        Self(names)
    }

    /// The same rules, where the slot at each place in `order` takes the next name of its size.
    pub fn rename(&self, rules: &SumRules, order: &[u32], terms: &mut Terms, budget: &Budget) -> Result<SumRules> {
        let mut used = FxHashMap::<u32, usize>::default();
        let mut slots = Vec::new();
        let mut names = FxHashMap::default();
        for old in order.iter().map(|&place| rules.slots[place as usize]) {
            let size = terms.domain_sizes()[old.index()];
            let used = used.entry(size).or_default();
            slots.push(self.0[&size][*used]);
            names.insert(old, self.0[&size][*used]);
            *used += 1;
        }
        let mut moves = rules.moves.clone();
        let mut faults = rules.faults.clone();
        let moved = names.iter().filter(|(old, new)| old != new);
        let substitution = Substitution::new(moved.map(|(&old, &new)| (old, terms.slot(new))));
        rewrite(&mut moves, &mut faults, substitution, terms, budget)?;
        moves.iter_mut().flat_map(|renamed| &mut renamed.effects).for_each(|(slot, _)| *slot = names[slot]);
        Ok(SumRules::new(slots, moves, faults, terms))
    }
}
