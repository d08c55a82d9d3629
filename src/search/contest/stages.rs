//! The rules of one mover in the order in which search needs them, so that what is seldom needed is seldom run.

use rustc_hash::FxHashSet;

use super::arena::MoveId;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{End, GroundMove, Side, Simplifier, Term, Terms};

/// With more move declarations than this, no preferences among them are looked for.
const MOST_RULES: usize = 32;

/// A move, with what is left of its guard in its tier.
#[derive(Clone, Copy)]
pub(super) struct Guarded {
    pub id: MoveId,
    pub guard: Term,
}

pub(super) struct Stages {
    /// The rules fail, or an invariant breaks.
    pub broken: Term,
    /// The end rules that are tried before any move.
    pub early: Vec<End>,
    /// The moves of a tier are legal only where no earlier tier has one.
    pub tiers: Vec<Vec<Guarded>>,
    /// How play ends where there is no move. The last rule always holds; there is none if an early one always has.
    pub late: Vec<End>,
}

impl Stages {
    /// The side's moves are numbered from `first`. A plain win scores `point`.
    pub fn new(
        side: &Side,
        first: MoveId,
        point: i64,
        terms: &mut Terms,
        simplifier: &mut Simplifier,
        budget: &Budget,
    ) -> Result<Self> {
        let mut ends = side.ends.clone();
        ends.retain(|end| end.when != Term::FALSE);
        let mut rules = by_rule(&side.moves, first);
        let mut denied = FxHashSet::default();
        let mut tiers = Vec::new();
        while !rules.is_empty() {
            let mut tier = next_tier(&mut rules, terms);
            denied.extend(denials(&tier, terms));
            for guarded in rules.iter_mut().flatten() {
                guarded.guard = without(guarded.guard, &denied, terms);
            }
            for guarded in &mut tier {
                budget.check()?;
                guarded.guard = simplifier.simplify(terms, guarded.guard);
            }
            tiers.push(tier);
        }

        let needs_stuck = |end: &&End| includes(end.when, &denied, terms);
        let mut late = ends.split_off(ends.len() - ends.iter().rev().take_while(needs_stuck).count());
        for end in &mut late {
            end.when = without(end.when, &denied, terms);
        }
        late.push(End { when: Term::TRUE, score: terms.constant(-point) });
        late.truncate(late.iter().position(|end| end.when == Term::TRUE).map_or(0, |last| last + 1));
        let goes_on: Vec<Term> = ends.iter().map(|end| terms.not(end.when)).collect();
        if terms.all(goes_on.into_iter().chain(denied)) == Term::FALSE {
            late.clear();
        }
        for end in ends.iter_mut().chain(&mut late) {
            *end = End { when: simplifier.simplify(terms, end.when), score: simplifier.simplify(terms, end.score) };
        }
        let breaks = terms.not(side.invariant);
        let broken = terms.any([side.fault, side.invariant_fault, breaks]);
        Ok(Self { broken: simplifier.simplify(terms, broken), early: ends, tiers, late })
    }

    pub fn ends(&self) -> impl Iterator<Item = &End> {
        self.early.iter().chain(&self.late)
    }
}

fn by_rule(moves: &[GroundMove], first: MoveId) -> Vec<Vec<Guarded>> {
    let mut ids = first..;
    let mut guarded =
        |moves: &[GroundMove]| moves.iter().zip(&mut ids).map(|(m, id)| Guarded { id, guard: m.guard }).collect();
    moves.chunk_by(|a, b| a.rule == b.rule).map(&mut guarded).collect()
}

/// Takes the rules that yield to no other, if all the rest yield to them; and otherwise all.
fn next_tier(rules: &mut Vec<Vec<Guarded>>, terms: &mut Terms) -> Vec<Guarded> {
    if (2..=MOST_RULES).contains(&rules.len()) {
        let denied: Vec<FxHashSet<Term>> = rules.iter().map(|moves| denials(moves, terms)).collect();
        let yields =
            |rule: usize, to: usize| rule != to && rules[rule].iter().all(|m| includes(m.guard, &denied[to], terms));
        let all = 0..rules.len();
        let (first, rest): (Vec<usize>, Vec<usize>) =
            all.clone().partition(|&rule| !all.clone().any(|to| yields(rule, to)));
        if !first.is_empty() && rest.iter().all(|&rule| first.iter().all(|&to| yields(rule, to))) {
            let tier = first.iter().flat_map(|&rule| std::mem::take(&mut rules[rule])).collect();
            rules.retain(|moves| !moves.is_empty());
            return tier;
        }
    }
    rules.drain(..).flatten().collect()
}

/// The conditions that together say that none of these moves is legal.
fn denials(moves: &[Guarded], terms: &mut Terms) -> FxHashSet<Term> {
    let mut denials = FxHashSet::default();
    for guarded in moves {
        let illegal = terms.not(guarded.guard);
        denials.extend(terms.conjuncts(&illegal));
    }
    denials
}

fn includes(condition: Term, parts: &FxHashSet<Term>, terms: &Terms) -> bool {
    let conjuncts = terms.conjuncts(&condition);
    conjuncts.len() >= parts.len() && conjuncts.iter().filter(|part| parts.contains(part)).count() == parts.len()
}

fn without(condition: Term, known: &FxHashSet<Term>, terms: &mut Terms) -> Term {
    let rest: Vec<Term> = terms.conjuncts(&condition).iter().copied().filter(|part| !known.contains(part)).collect();
    terms.all(rest)
}
