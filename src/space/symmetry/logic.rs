//! Proving that terms are equal, where they are not written alike.

use rustc_hash::FxHashMap;

use crate::backend::{Layout, refute};
use crate::ground::{Code, Compilable, GroundMove, Position, SlotId, Term, Terms};

/// Only the codes of a domain this small are tried for being unique.
const FEW_CODES: u32 = 16;

/// At most one of these slots holds the code, as with a king.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Unique {
    pub slots: Vec<SlotId>,
    pub code: Code,
}

pub(super) struct Logic<'a> {
    pub terms: Terms,
    rules: &'a Compilable,
    layout: Layout,
    /// Without it, terms are equal only if they are written alike.
    has_solver: bool,
    /// What may be unique in every position that play reaches.
    conjectures: Vec<Unique>,
    /// Those of them that are proved, once they are needed, and their conjunction.
    uniques: Option<(Vec<Unique>, Term)>,
    pub has_relied_on_uniques: bool,
    refuted: FxHashMap<Vec<Term>, bool>,
    /// In gates, decisions and rewritten terms.
    pub effort: usize,
}

impl<'a> Logic<'a> {
    pub fn new(rules: &'a Compilable, has_solver: bool) -> Self {
        let heads = rules.heads();
        Self {
            terms: heads.terms.clone(),
            rules,
            layout: Layout::new(heads.play, heads.terms.domain_sizes().to_vec()),
            has_solver,
            conjectures: Vec::new(),
            uniques: None,
            has_relied_on_uniques: false,
            refuted: FxHashMap::default(),
            effort: 0,
        }
    }

    pub fn has_solver(&self) -> bool {
        self.has_solver
    }

    /// Guesses what is unique from some positions, among which are all the starts.
    pub fn conjecture(&mut self, positions: &[Position]) {
        let frame = &self.rules.heads().frame;
        let slots: Vec<SlotId> = self.layout.slots().collect();
        for field in slots.chunk_by(|a, b| frame.slots[a.index()].field == frame.slots[b.index()].field) {
            let size = self.layout.sizes[field[0].index()];
            let is_uniform = field.iter().all(|slot| self.layout.sizes[slot.index()] == size);
            for code in (0..size).filter(|_| size <= FEW_CODES && field.len() > 1 && is_uniform) {
                let holders = |at: &Position| field.iter().filter(|slot| at.slots[slot.index()] == code).count();
                if positions.iter().map(holders).max() == Some(1) {
                    self.conjectures.push(Unique { slots: field.to_vec(), code });
                }
            }
        }
    }

    pub fn uniques(&self) -> &[Unique] {
        self.uniques.as_ref().map_or(&[], |(uniques, _)| uniques)
    }

    /// Whether the two are equal wherever all the premises hold. Those that matter least often come last.
    pub fn are_equal(&mut self, a: Term, b: Term, premises: &[Term]) -> bool {
        a == b
            || self.has_solver && {
                let same = self.terms.equal(a, b);
                let differ = self.terms.not(same);
                self.is_impossible(differ, premises)
            }
    }

    pub fn is_impossible(&mut self, condition: Term, premises: &[Term]) -> bool {
        if condition == Term::FALSE || !self.has_solver {
            return condition == Term::FALSE;
        }
        // A small formula is settled sooner, and is more likely to be asked again.
        let mut conditions = vec![condition];
        let mut premises = premises.iter().filter(|&&premise| premise != Term::TRUE);
        while !self.refutes(&conditions) {
            let Some(&premise) = premises.next() else {
                let uniques = self.proved_uniques();
                conditions.push(uniques);
                let is_refuted = uniques != Term::TRUE && self.refutes(&conditions);
                self.has_relied_on_uniques |= is_refuted;
                return is_refuted;
            };
            conditions.push(premise);
        }
        true
    }

    fn refutes(&mut self, conditions: &[Term]) -> bool {
        if let Some(&known) = self.refuted.get(conditions) {
            return known;
        }
        let is_refuted =
            conditions.contains(&Term::FALSE) || refute(&self.terms, &self.layout, conditions, &mut self.effort);
        self.refuted.insert(conditions.to_vec(), is_refuted);
        is_refuted
    }

    fn proved_uniques(&mut self) -> Term {
        if let Some((_, all)) = self.uniques {
            return all;
        }
        let moves: Vec<&GroundMove> = match self.rules {
            Compilable::Flat(ground) => ground.sides.iter().flat_map(|side| &side.moves).collect(),
            Compilable::Staged(staged) => {
                staged.stages.iter().flat_map(|it| &it.steps).map(|step| &step.play).collect()
            }
        };
        let mut uniques = std::mem::take(&mut self.conjectures);
        uniques.retain(|unique| moves.iter().all(|ground| self.keeps(ground, unique)));
        let each = uniques.iter().map(|unique| {
            let holders: Vec<Term> =
                unique.slots.iter().map(|&slot| self.terms.among(slot, 1 << unique.code)).collect();
            self.at_most_one(&holders)
        });
        let each: Vec<Term> = each.collect();
        let all = self.terms.all(each);
        self.uniques = Some((uniques, all));
        all
    }

    /// Whether the move leaves the code in no more of the slots that it writes than had it, if at most one had.
    fn keeps(&mut self, ground: &GroundMove, unique: &Unique) -> bool {
        let code = self.terms.constant(unique.code.into());
        let written = ground.effects.iter().filter(|(slot, _)| unique.slots.contains(slot));
        let (before, after): (Vec<Term>, Vec<Term>) =
            written.map(|&(slot, new)| (self.terms.among(slot, 1 << unique.code), self.terms.equal(new, code))).unzip();
        let [some_before, some_after] = [&before, &after].map(|holders| self.terms.any(holders.iter().copied()));
        let [was_unique, is_unique] = [&before, &after].map(|holders| self.at_most_one(holders));
        let within = self.terms.select(some_after, some_before, Term::TRUE);
        let kept = self.terms.and(within, is_unique);
        let lost = self.terms.not(kept);
        let counterexample = self.terms.all([ground.guard, was_unique, lost]);
        self.refutes(&[counterexample])
    }

    fn at_most_one(&mut self, conditions: &[Term]) -> Term {
        let mut earlier = Term::FALSE;
        let mut seconds = Vec::new();
        for &condition in conditions {
            seconds.push(self.terms.and(earlier, condition));
            earlier = self.terms.or(earlier, condition);
        }
        let twice = self.terms.any(seconds);
        self.terms.not(twice)
    }
}
