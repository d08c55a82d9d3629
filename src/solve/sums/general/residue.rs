//! What is left of the rules once it is known which codes each slot can still take, and how that falls apart.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId, Substitution, Term, Terms};
use crate::solve::sums::envelope::{Codes, Envelope};
use crate::solve::sums::rules::{Move, SumRules};

/// Leaves in the envelope, for each slot, a set that holds every code that play from this position can give it.
///
/// It is the least fixed point of "a move whose guard may hold may write what its effects may give".
pub(super) fn foresee(
    rules: &SumRules,
    codes: &[Code],
    terms: &Terms,
    envelope: &mut Envelope,
    budget: &Budget,
) -> Result<()> {
    envelope.stand_at(&rules.slots, codes);
    let mut spent = vec![false; rules.moves.len()];
    loop {
        let mut grew = false;
        for (candidate, spent) in rules.moves.iter().zip(&mut spent) {
            if *spent || !envelope.may_hold(terms, candidate.guard) {
                continue;
            }
            *spent = true;
            for &(slot, code) in &candidate.effects {
                *spent &= terms.as_constant(code).is_some();
                let size = terms.domain_sizes()[slot.index()];
                let old = envelope.codes[slot.index()];
                let new = envelope.codes_of(terms, code, size).map_or(old, |more| old.widened(more, size));
                grew |= new != old;
                envelope.codes[slot.index()] = new;
            }
        }
        if !grew {
            return Ok(());
        }
        budget.check()?;
        envelope.forget();
    }
}

/// The independent games that make up the rules, as long as each slot keeps to its codes in the envelope.
pub(super) fn residues(
    rules: &SumRules,
    terms: &mut Terms,
    envelope: &mut Envelope,
    budget: &Budget,
) -> Result<Vec<SumRules>> {
    let mut rules = simplified(rules, terms, envelope, budget)?;
    drop_unread_slots(&mut rules, terms);
    Ok(separated(rules, terms))
}

/// With every term that can no longer change replaced by its value.
fn simplified(rules: &SumRules, terms: &mut Terms, envelope: &mut Envelope, budget: &Budget) -> Result<SumRules> {
    let mut moves: Vec<Move> =
        rules.moves.iter().filter(|live| envelope.may_hold(terms, live.guard)).cloned().collect();
    let mut faults: Vec<Term> = rules.faults.iter().copied().filter(|&fault| envelope.may_hold(terms, fault)).collect();
    let changes = |codes: &[Codes], slot: SlotId| codes[slot.index()].single().is_none();
    for live in &mut moves {
        live.effects.retain(|&(slot, _)| changes(&envelope.codes, slot));
    }
    let mut settled = Vec::new();
    for term in terms.cone(moves.iter().flat_map(Move::terms).chain(faults.iter().copied())) {
        let bounds = envelope.bounds(terms, term);
        if bounds.low == bounds.high && terms.as_constant(term).is_none() {
            settled.push((term, terms.constant(bounds.low)));
        }
    }
    if !settled.is_empty() {
        rewrite(&mut moves, &mut faults, Substitution::default().assuming(settled), terms, budget)?;
    }
    let slots = rules.slots.iter().copied().filter(|&slot| changes(&envelope.codes, slot)).collect();
    Ok(SumRules::new(slots, moves, faults, terms))
}

pub(super) fn rewrite(
    moves: &mut [Move],
    faults: &mut [Term],
    mut substitution: Substitution,
    terms: &mut Terms,
    budget: &Budget,
) -> Result<()> {
    for Move { guard, effects, .. } in moves {
        budget.check()?;
        for term in effects.iter_mut().map(|effect| &mut effect.1).chain([guard]) {
            *term = substitution.apply(terms, *term);
        }
    }
    for fault in faults {
        *fault = substitution.apply(terms, *fault);
    }
    Ok(())
}

/// A slot is of no account unless a guard or a fault depends on it, now or through what is written to other slots.
fn drop_unread_slots(rules: &mut SumRules, terms: &Terms) {
    let mut written = FxHashMap::<SlotId, Vec<Term>>::default();
    for &(slot, code) in rules.moves.iter().flat_map(|live| &live.effects) {
        written.entry(slot).or_default().push(code);
    }
    let mut read = FxHashSet::default();
    let mut roots: Vec<Term> = rules.moves.iter().map(|live| live.guard).chain(rules.faults.iter().copied()).collect();
    while !roots.is_empty() {
        let fresh = terms.slots_read(roots).into_iter().filter(|&slot| read.insert(slot));
        roots = fresh.flat_map(|slot| written.remove(&slot).unwrap_or_default()).collect();
    }
    rules.slots.retain(|slot| read.contains(slot));
    for live in &mut rules.moves {
        live.effects.retain(|(slot, _)| read.contains(slot));
    }
}

/// A move or a fault ties together all the slots that it reads or writes.
fn separated(rules: SumRules, terms: &Terms) -> Vec<SumRules> {
    let SumRules { slots, moves, faults } = rules;
    let places: FxHashMap<SlotId, usize> = slots.iter().copied().zip(0..).collect();
    let touched_by_moves = moves.iter().map(|live| {
        let mut touched = terms.slots_read(live.terms());
        touched.extend(live.effects.iter().map(|&(slot, _)| slot));
        touched
    });
    let mut ties = UnionFind::new(slots.len() + moves.len() + faults.len());
    for (rule, touched) in
        (slots.len()..).zip(touched_by_moves.chain(faults.iter().map(|&fault| terms.slots_read([fault]))))
    {
        for slot in touched {
            ties.union(rule, places[&slot]);
        }
    }
    let mut games = indexmap::IndexMap::<usize, SumRules>::new();
    let mut roots = ties.into_labeling().into_iter();
    slots.into_iter().zip(&mut roots).for_each(|(slot, root)| games.entry(root).or_default().slots.push(slot));
    moves.into_iter().zip(&mut roots).for_each(|(live, root)| games.entry(root).or_default().moves.push(live));
    faults.into_iter().zip(&mut roots).for_each(|(fault, root)| games.entry(root).or_default().faults.push(fault));
    games.into_values().collect()
}
