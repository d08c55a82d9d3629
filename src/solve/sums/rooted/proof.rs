//! The proof that each move cuts an edge of one graph, and that what this parts from the roots is out of play.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Network, NetworkId, Node, SlotId, Term, Terms};
use crate::solve::sums::rules::{Move, SumRules};
use crate::solve::sums::splitter::Players;

/// Stands for all the roots.
pub(super) const GROUND: u32 = u32::MAX;
/// A guard or an effect with more terms than this is not looked into.
const LARGEST_TERM: u32 = 256;

pub(super) struct Edge {
    pub slot: SlotId,
    pub ends: [u32; 2],
    /// The code of an edge that is not there.
    pub gone: Code,
    /// For each code, who may cut it while it floats, and while it is rooted.
    pub cutters: Vec<[Players; 2]>,
}

struct Proof<'a> {
    terms: &'a Terms,
    /// With every edge in it.
    network: Network,
    /// Their ends are still the network's.
    edges: Vec<Edge>,
    by_slot: FxHashMap<SlotId, usize>,
    /// For each network of the rules: the one edge that it lacks, if any. Absent if it is otherwise unlike.
    lacking: FxHashMap<NetworkId, Option<SlotId>>,
}

/// `None` unless the rules cannot fail, and are of this kind.
pub(super) fn edges(rules: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<Vec<Edge>>> {
    let Some(mut proof) = Proof::guess(rules, terms).filter(|_| rules.faults.is_empty()) else { return Ok(None) };
    let whole = proof.network.spread(|open| open != Term::FALSE);
    let mut may_linger = false;
    for own in &rules.moves {
        budget.check()?;
        let Some(lingers) = proof.admit(own, &whole) else { return Ok(None) };
        may_linger |= lingers;
    }
    let Proof { mut edges, network, .. } = proof;
    if may_linger && edges.iter().flat_map(|edge| &edge.cutters).any(|[floating, _]| *floating != 0) {
        return Ok(None);
    }
    for end in edges.iter_mut().flat_map(|edge| &mut edge.ends) {
        *end = if network.seeds.get(*end as usize).is_none_or(|&seed| seed == Term::TRUE) { GROUND } else { *end };
    }
    Ok(Some(edges))
}

impl<'a> Proof<'a> {
    /// The graph that the networks of the rules suggest. Each move is then checked against it.
    fn guess(rules: &SumRules, terms: &'a Terms) -> Option<Self> {
        let mut networks = FxHashMap::default();
        // A loop is in no network, so its place is the vertex that is asked about for it.
        let mut places = FxHashMap::default();
        for own in &rules.moves {
            let guard = own.effects.first().filter(|_| own.effects.len() == 1).map(|&(slot, _)| (slot, own.guard));
            for (slot, term) in own.effects.iter().copied().chain(guard) {
                let mut note = |id, vertex| {
                    networks.insert(id, terms.network(id));
                    places.insert(slot, vertex);
                    Some(false)
                };
                evaluate(terms, term, &|_| Some(0), &mut note, &mut { LARGEST_TERM })?;
            }
        }
        let seeds = networks.values().next()?.seeds.clone();
        let mut arcs: Vec<_> = networks.values().flat_map(|network| &network.arcs).copied().collect();
        arcs.sort_unstable();
        arcs.dedup();
        let size = |slot: SlotId| terms.domain_sizes()[slot.index()];
        let edge = |slot, ends, gone| Edge { slot, ends, gone, cutters: vec![[0; 2]; size(slot) as usize] };
        let mut edges = FxHashMap::<SlotId, Edge>::default();
        for &(from, to, open) in &arcs {
            let Node::Among(slot, present) = *terms.node(open) else { return None };
            let ends = [from.min(to), from.max(to)];
            let known = edges.entry(slot).or_insert_with(|| edge(slot, ends, present.trailing_ones()));
            let is_open_unless_gone = present.count_ones() + 1 == size(slot) && present >> known.gone & 1 == 0;
            (known.ends == ends && is_open_unless_gone && arcs.binary_search(&(to, from, open)).is_ok())
                .then_some(())?;
        }
        for own in &rules.moves {
            let (slot, gone) = cut(own, terms)?;
            edges.entry(slot).or_insert_with(|| edge(slot, [places.get(&slot).copied().unwrap_or(GROUND); 2], gone));
        }
        let lacked = |network: &Network| {
            let mut missing = arcs.iter().filter(|arc| network.arcs.binary_search(arc).is_err());
            let slot = |&(_, _, open): &(u32, u32, Term)| terms.slots_read([open]).first().copied();
            let (first, second) = (missing.next().and_then(slot), missing.next().and_then(slot));
            (network.seeds == seeds && first == second && missing.next().is_none()).then_some(first)
        };
        let lacking = networks.iter().filter_map(|(&id, network)| Some((id, lacked(network)?))).collect();
        let mut edges: Vec<Edge> = edges.into_values().collect();
        edges.sort_unstable_by_key(|edge| edge.slot);
        let by_slot = edges.iter().map(|edge| edge.slot).zip(0..).collect();
        let are_fixed = seeds.iter().all(|&seed| terms.as_constant(seed).is_some());
        are_fixed.then_some(Self { terms, network: Network { seeds, arcs }, edges, by_slot, lacking })
    }

    /// Notes who may play the move, if it is a cut. Says whether it may leave an edge afloat.
    fn admit(&mut self, own: &Move, whole: &[bool]) -> Option<bool> {
        let (slot, gone) = cut(own, self.terms)?;
        let number = self.by_slot[&slot];
        let edge = &self.edges[number];
        let mut legal = Vec::new();
        for code in (0..edge.cutters.len() as Code).filter(|&code| code != gone) {
            for is_rooted in self.cases(edge, whole) {
                if self.value(own.guard, edge, code, [is_rooted; 2], None)? != 0 {
                    legal.push((code, is_rooted));
                }
            }
        }
        (gone == edge.gone && self.is_always(own.guard, edge, None, 0)?).then_some(())?;
        let without = (edge.ends[0] != edge.ends[1]).then_some(slot);
        let after = self.network.spread(|open| match *self.terms.node(open) {
            Node::Among(other, _) => other != slot,
            _ => open == Term::TRUE,
        });
        let mut lingers = false;
        for other in self.edges.iter().filter(|other| other.slot != slot) {
            let Ok(place) = own.effects.binary_search_by_key(&other.slot, |&(slot, _)| slot) else {
                lingers |= self.cases(other, &after).any(|is_rooted| !is_rooted);
                continue;
            };
            let effect = own.effects[place].1;
            self.is_always(effect, other, without, other.gone.into())?.then_some(())?;
            for code in (0..other.cutters.len() as Code).filter(|&code| code != other.gone) {
                for is_rooted in self.cases(other, &after) {
                    let new = self.value(effect, other, code, [is_rooted; 2], without)?;
                    let stays = new == i64::from(code);
                    (stays || !is_rooted && new == i64::from(other.gone)).then_some(())?;
                    lingers |= stays && !is_rooted;
                }
            }
        }
        for (code, is_rooted) in legal {
            self.edges[number].cutters[code as usize][usize::from(is_rooted)] |= own.players;
        }
        Some(lingers)
    }

    /// Whether an edge that is there can be rooted, and whether it can float, given which vertices can be reached.
    fn cases(&self, edge: &Edge, reached: &[bool]) -> impl Iterator<Item = bool> + use<> {
        let is_root = |&end: &u32| self.network.seeds.get(end as usize).is_none_or(|&seed| seed == Term::TRUE);
        let floats = !edge.ends.iter().any(is_root);
        let roots = !floats || reached[edge.ends[0] as usize];
        roots.then_some(true).into_iter().chain(floats.then_some(false))
    }

    /// Whether the term has this value wherever the edge is gone.
    fn is_always(&self, term: Term, edge: &Edge, without: Option<SlotId>, wanted: i64) -> Option<bool> {
        let cases = [[false, false], [false, true], [true, false], [true, true]];
        cases
            .into_iter()
            .try_fold(true, |all, ends| Some(all && self.value(term, edge, edge.gone, ends, without)? == wanted))
    }

    /// `None` if it reads more than the edge's code, and whether its ends are reached in the graph `without` an edge.
    fn value(&self, term: Term, edge: &Edge, code: Code, ends: [bool; 2], without: Option<SlotId>) -> Option<i64> {
        let mut reached = |id, vertex| {
            let end = edge.ends.iter().position(|&end| end == vertex)?;
            (self.lacking.get(&id) == Some(&without)).then_some(ends[end])
        };
        evaluate(self.terms, term, &|slot| (slot == edge.slot).then_some(code), &mut reached, &mut { LARGEST_TERM })
    }
}

/// The slot that a move tests outright, and the constant that it writes there.
fn cut(own: &Move, terms: &Terms) -> Option<(SlotId, Code)> {
    let tested = |&part: &Term| if let Node::Among(slot, _) = *terms.node(part) { Some(slot) } else { None };
    let slot = terms.conjuncts(&own.guard).iter().find_map(tested)?;
    let &(_, code) = own.effects.iter().find(|effect| effect.0 == slot)?;
    let code = Code::try_from(terms.as_constant(code)?).ok()?;
    (code < terms.domain_sizes()[slot.index()]).then_some((slot, code))
}

/// Looks at every part, whether it decides or not.
fn evaluate(
    terms: &Terms,
    term: Term,
    code: &dyn Fn(SlotId) -> Option<Code>,
    reached: &mut dyn FnMut(NetworkId, u32) -> Option<bool>,
    room: &mut u32,
) -> Option<i64> {
    *room = room.checked_sub(1)?;
    let mut part = |part| evaluate(terms, part, code, reached, room);
    Some(match terms.node(term) {
        &Node::Const(value) => value,
        &Node::Slot(slot) => code(slot)?.into(),
        &Node::Among(slot, codes) => (codes >> code(slot)? & 1) as i64,
        &Node::Not(inner) => (part(inner)? == 0).into(),
        Node::All(parts) => parts.iter().try_fold(true, |all, &one| Some((part(one)? != 0) & all))?.into(),
        &Node::If(condition, then, otherwise) => [part(otherwise)?, part(then)?][usize::from(part(condition)? != 0)],
        &Node::Reached(id, vertex) => reached(id, vertex)?.into(),
        _ => return None,
    })
}
