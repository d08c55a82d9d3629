//! Rewriting terms by their meaning: a condition on a few slots becomes plain clauses, and a number that depends on
//! one slot becomes a table. Rules that say the same at many sites then have the same shape there.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::diagram::{Decision, Diagram, Diagrams};
use super::{Node, SMALL_DOMAIN, Substitution, Term, Terms};
use crate::ground::SlotId;

/// A condition that needs more cubes than this keeps its structure.
const MOST_CUBES: usize = 24;
/// A cube is first drawn through single codes of a domain this small. Lines of pieces then share their cubes.
const FEW_CODES: usize = 4;

/// A conjunction of tests of single slots, in slot order, each with the codes that pass.
type Cube = Vec<(SlotId, u64)>;

#[derive(Default)]
pub(crate) struct Simplifier {
    diagrams: Diagrams,
    /// Holds each term's simple form, and puts terms together from those of their parts.
    rewriting: Substitution,
    covers: FxHashMap<Diagram, Option<Vec<Term>>>,
    sizes: FxHashMap<Term, usize>,
}

impl Simplifier {
    /// A term of the same value at every position.
    pub fn simplify(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(simple) = self.rewriting.known(term) {
            return simple;
        }
        let simple = stacker::maybe_grow(128 << 10, 4 << 20, || self.new_form(terms, term));
        self.rewriting.settle(term, simple);
        simple
    }

    /// Conditions of which one holds exactly where this one does: cubes, if they are few.
    pub fn alternatives(&mut self, terms: &mut Terms, condition: Term) -> Vec<Term> {
        self.cubes(terms, condition).unwrap_or_else(|| {
            let simple = self.simplify(terms, condition);
            terms.disjuncts(simple)
        })
    }

    fn new_form(&mut self, terms: &mut Terms, term: Term) -> Term {
        let node = terms.node(term).clone();
        if matches!(node, Node::Const(_) | Node::Slot(_) | Node::Among(..)) {
            return term;
        }
        if let Some(simple) = self.of_one_slot(terms, term) {
            return simple;
        }
        match node {
            Node::All(parts) => {
                let parts: Vec<Term> = parts.iter().map(|&part| self.clauses(terms, part)).collect();
                return terms.all(parts);
            }
            Node::Sum(constant, parts) => return self.sum(terms, constant, &parts),
            Node::Zero(_) | Node::NonNegative(_) => {
                if let Some(cubes) = self.fewer_cubes(terms, term) {
                    return terms.any(cubes);
                }
            }
            _ => {}
        }
        for part in terms.parts(term) {
            self.simplify(terms, part);
        }
        self.rewriting.rebuild(terms, term)
    }

    /// A constant, a test of one slot or a table, if the term comes to no more than that.
    fn of_one_slot(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        let (diagram, _) = self.diagrams.meaning(terms, term).filter(|(_, slots)| slots.len() <= 1)?;
        let (slot, cases) = match self.diagrams.decision(diagram) {
            &Decision::Value(value) => return Some(terms.constant(value)),
            Decision::Branch(slot, cases) => (*slot, cases),
        };
        let value =
            |&case: &Diagram| if let Decision::Value(value) = *self.diagrams.decision(case) { value } else { 0 };
        let mut values: Vec<i64> = cases.iter().map(value).collect();
        let code = terms.slot(slot);
        if !terms.is_condition(term) {
            return Some(terms.table(code, &values));
        }
        for value in &mut values {
            *value = 1 - *value;
        }
        let fails = terms.table(code, &values);
        Some(terms.zero(fails))
    }

    /// Parts that read the same one slot are one table, unless they are a test that can be counted with its like.
    fn sum(&mut self, terms: &mut Terms, constant: i64, parts: &[(Term, i64)]) -> Term {
        let mut by_slot = IndexMap::<Option<SlotId>, Vec<(Term, i64)>, FxBuildHasher>::default();
        for &(part, factor) in parts {
            let only =
                self.diagrams.meaning(terms, part).filter(|(_, slots)| slots.len() == 1).map(|(_, slots)| slots[0]);
            by_slot.entry(only).or_default().push((part, factor));
        }
        let mut simple = Vec::new();
        for (slot, parts) in by_slot {
            let together = slot.filter(|_| parts.len() > 2).map(|_| terms.linear(0, parts.iter().copied()));
            match together.and_then(|together| self.of_one_slot(terms, together)) {
                Some(table) => simple.push((table, 1)),
                None => simple.extend(parts.iter().map(|&(part, factor)| (self.simplify(terms, part), factor))),
            }
        }
        terms.linear(constant, simple)
    }

    /// One part of a conjunction, as clauses if they are few, so that it merges with the other parts.
    fn clauses(&mut self, terms: &mut Terms, part: Term) -> Term {
        let denial = terms.not(part);
        match self.fewer_cubes(terms, denial) {
            Some(cubes) => {
                let denial = terms.any(cubes);
                terms.not(denial)
            }
            None => self.simplify(terms, part),
        }
    }

    /// The cubes of a condition, unless it is written as one or they are longer than it is.
    fn fewer_cubes(&mut self, terms: &mut Terms, condition: Term) -> Option<Vec<Term>> {
        if terms.conjuncts(&condition).iter().all(|&part| matches!(terms.node(part), Node::Among(..))) {
            return None;
        }
        let cubes = self.cubes(terms, condition)?;
        let literals: usize = cubes.iter().map(|cube| terms.conjuncts(cube).len()).sum();
        (literals <= self.size(terms, condition)).then_some(cubes)
    }

    /// The number of leaves, were the term written out. It is asked only of terms that have diagrams.
    fn size(&mut self, terms: &Terms, term: Term) -> usize {
        if let Some(&size) = self.sizes.get(&term) {
            return size;
        }
        let parts = terms.parts(term).into_iter();
        let size = stacker::maybe_grow(128 << 10, 4 << 20, || parts.map(|part| self.size(terms, part)).sum::<usize>());
        let is_comparison = matches!(terms.node(term), Node::Zero(_) | Node::NonNegative(_));
        let size = (size + 2 * usize::from(is_comparison)).clamp(1, 1 << 20);
        self.sizes.insert(term, size);
        size
    }

    fn cubes(&mut self, terms: &mut Terms, condition: Term) -> Option<Vec<Term>> {
        let (diagram, slots) = self.diagrams.meaning(terms, condition)?;
        if slots.iter().any(|slot| terms.domain_sizes()[slot.index()] > SMALL_DOMAIN) {
            return None;
        }
        if let Some(known) = self.covers.get(&diagram) {
            return known.clone();
        }
        let cubes = [true, false].into_iter().find_map(|is_narrow| self.cover(terms, diagram, is_narrow));
        let as_term = |cube: Cube| {
            let tests: Vec<Term> = cube.into_iter().map(|(slot, codes)| terms.among(slot, codes)).collect();
            terms.all(tests)
        };
        let cubes = cubes.map(|cubes| merged(cubes).into_iter().map(as_term).collect());
        self.covers.insert(diagram, cubes.clone());
        cubes
    }

    /// Takes a path that is not yet covered, drops every test that it can do without, and repeats.
    fn cover(&mut self, terms: &Terms, diagram: Diagram, is_narrow: bool) -> Option<Vec<Cube>> {
        let mut cubes = Vec::new();
        let mut left = diagram;
        while left != Diagram::FALSE {
            if cubes.len() == MOST_CUBES {
                return None;
            }
            let mut cube = self.path(left, is_narrow);
            for place in (0..cube.len()).rev() {
                let test = cube.remove(place);
                if !self.implies(&cube, diagram, &mut FxHashSet::default()) {
                    cube.insert(place, test);
                }
            }
            let covered = cube.iter().rfold(Diagram::TRUE, |rest, &(slot, codes)| {
                let case = |code| if codes >> code & 1 == 1 { rest } else { Diagram::FALSE };
                self.diagrams.branch(slot, (0..terms.domain_sizes()[slot.index()]).map(case).collect())
            });
            left = self.diagrams.combine(left, covered, &|left, covered| left & !covered);
            cubes.push(cube);
        }
        Some(cubes)
    }

    fn path(&self, mut diagram: Diagram, is_narrow: bool) -> Cube {
        let mut cube = Cube::new();
        while let Decision::Branch(slot, cases) = self.diagrams.decision(diagram) {
            diagram = cases.iter().copied().find(|&case| case != Diagram::FALSE).unwrap_or(Diagram::TRUE);
            let codes: u64 = (0..).zip(cases.iter()).map(|(code, &case)| u64::from(case == diagram) << code).sum();
            cube.push((
                *slot,
                if is_narrow && cases.len() <= FEW_CODES { codes & codes.wrapping_neg() } else { codes },
            ));
        }
        cube
    }

    fn implies(&self, cube: &Cube, diagram: Diagram, seen: &mut FxHashSet<Diagram>) -> bool {
        let Decision::Branch(slot, cases) = self.diagrams.decision(diagram) else { return diagram == Diagram::TRUE };
        let codes = cube.iter().find(|test| test.0 == *slot).map_or(u64::MAX, |test| test.1);
        !seen.insert(diagram)
            || (0..).zip(cases.iter()).all(|(code, &case)| codes >> code & 1 == 0 || self.implies(cube, case, seen))
    }
}

/// Joins cubes that differ in the codes of one slot.
fn merged(mut cubes: Vec<Cube>) -> Vec<Cube> {
    let are_twins = |a: &Cube, b: &Cube| {
        a.iter().map(|test| test.0).eq(b.iter().map(|test| test.0))
            && a.iter().zip(b).filter(|(a, b)| a != b).count() <= 1
    };
    loop {
        let mut pairs = (0..cubes.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let Some((a, b)) = pairs.find(|&(a, b)| are_twins(&cubes[a], &cubes[b])) else { return cubes };
        let twin = cubes.remove(b);
        cubes[a].iter_mut().zip(twin).for_each(|(test, other)| test.1 |= other.1);
    }
}
