//! Proving, from the ground rules, that a relabelling changes nothing.

use super::element::{Element, inverted};
use crate::ground::{Ground, GroundMove, Side, SlotId, Substitution, Term, Terms};

/// A move with nothing left that depends on how it was written: its guard, `again` and effects.
type Shape = (Term, Term, Vec<(SlotId, Term)>);

pub(super) struct Prover<'a> {
    ground: &'a Ground,
    terms: Terms,
    /// For each mover, in order.
    shapes: Vec<Vec<Shape>>,
    /// How many terms have been rewritten so far.
    pub effort: usize,
}

impl<'a> Prover<'a> {
    pub fn new(ground: &'a Ground) -> Self {
        let mut prover = Self { ground, terms: ground.terms.clone(), shapes: Vec::new(), effort: 0 };
        let identity = Element::identity(ground.terms.domain_sizes().len());
        for side in &ground.sides {
            let mut image = Image::new(&mut prover.terms, &identity, &[]);
            let mut shapes: Vec<Shape> = side.moves.iter().map(|ground| image.shape(ground)).collect();
            shapes.sort_unstable();
            prover.shapes.push(shapes);
        }
        prover
    }

    /// Whether the rules at the image of any position are the image of the rules at that position. Terms are compared
    /// as written, so a true symmetry may be missed, but a false one is never accepted.
    pub fn proves(&mut self, element: &Element, sites: &[u32]) -> bool {
        let conditions = |side: &Side| {
            let ends = side.ends.iter().flat_map(|end| [end.when, end.score]);
            ends.chain([side.goal, side.invariant, side.invariant_fault, side.fault]).collect::<Vec<Term>>()
        };
        let mut image = Image::new(&mut self.terms, element, sites);
        let preserved = self.ground.sides.iter().zip(&self.shapes).enumerate().all(|(mover, (side, shapes))| {
            let other = &self.ground.sides[mover ^ usize::from(element.exchanges_players)];
            if !conditions(other).into_iter().map(|term| image.of(term)).eq(conditions(side)) {
                return false;
            }
            let mut unmatched = vec![true; shapes.len()];
            let mut match_off = |shape: Shape| {
                let mut equal =
                    (shapes.partition_point(|known| *known < shape)..shapes.len()).take_while(|&i| shapes[i] == shape);
                equal.any(|i| std::mem::take(&mut unmatched[i]))
            };
            other.moves.len() == shapes.len() && other.moves.iter().all(|ground| match_off(image.shape(ground)))
        });
        self.effort += image.substitution.len() + element.slots.len();
        preserved && !self.terms.overflowed()
    }
}

/// Says what terms about the image of a position come to, in terms of the position itself.
struct Image<'a> {
    terms: &'a mut Terms,
    element: &'a Element,
    substitution: Substitution,
    /// The slot that is sent to each slot.
    sources: Vec<SlotId>,
}

impl<'a> Image<'a> {
    fn new(terms: &'a mut Terms, element: &'a Element, sites: &[u32]) -> Self {
        let sources = element.sources();
        let substitution = Substitution::new(element.codes_of_image(terms)).renumbering(inverted(sites));
        Self { terms, element, substitution, sources }
    }

    fn of(&mut self, term: Term) -> Term {
        self.substitution.apply(self.terms, term)
    }

    fn shape(&mut self, ground: &GroundMove) -> Shape {
        let mut effects = Vec::new();
        for &(image, code) in &ground.effects {
            let slot = self.sources[image.index()];
            let mut code = self.of(code);
            if let Some(table) = &self.element.codes[slot.index()] {
                code = self.terms.table(code, &inverted(table).into_iter().map(i64::from).collect::<Vec<_>>());
            }
            if code != self.terms.slot(slot) {
                effects.push((slot, code));
            }
        }
        effects.sort_unstable();
        (self.of(ground.guard), self.of(ground.again), effects)
    }
}
