//! The rules as they are within one sector, where every count of cells and every other slot is a constant.
//!
//! Most moves then drop out, and the un-moves that come from other sectors can be left out too.

use std::sync::Arc;

use super::cells::{Cells, MOST_CELLS, MOST_CODES, Sector};
use crate::backend::{Layout, Machine};
use crate::ground::{Compilable, End, Ground, GroundMove, Node, Play, Position, Side, Substitution, Term, Terms};

pub(super) struct SectorRules<'a> {
    cells: &'a Cells,
    /// The least position of the sector.
    least: Position,
    /// The other mover has no moves.
    ground: Ground,
}

impl<'a> SectorRules<'a> {
    pub fn new(flat: &Ground, cells: &'a Cells, layout: &Layout, sector: Sector) -> Self {
        let least = layout.position(&[sector]);
        let mut terms = flat.terms.clone();
        let others = layout.slots().filter(|slot| !cells.slots.contains(&slot.index()));
        let others: Vec<_> = others.map(|slot| (slot, terms.constant(least.slots[slot.index()].into()))).collect();
        let side = rewritten(
            &flat.sides[usize::from(least.mover)],
            &mut Substitution::new(others.iter().copied()),
            &mut terms,
        );
        let ends = side.ends.iter().flat_map(|end| [end.when, end.score]);
        let roots =
            side.moves.iter().flat_map(GroundMove::roots).chain(ends).chain([side.goal, side.fault, side.invariant]);
        let mut counts = Vec::new();
        for term in terms.cone(roots) {
            counts.extend(count(&terms, term, cells, &least).map(|value| (term, terms.constant(value))));
        }
        let mut side = rewritten(&side, &mut Substitution::default().assuming(counts), &mut terms);
        side.moves.iter_mut().for_each(|ground| ground.effects.retain(|effect| !others.contains(effect)));
        let mut sides = vec![Side::of_moves(Vec::new()); flat.sides.len()];
        sides[usize::from(least.mover)] = side;
        let ground = Ground { terms, sides, frame: flat.frame.clone(), ..*flat };
        Self { cells, least, ground }
    }

    /// It takes the place of a general one, at the positions of the sector.
    pub fn machine(&self, general: &Machine) -> Option<Machine> {
        compiled(self.ground.clone(), general)
    }

    /// The moves that may lead to the sector of this position.
    pub fn moves_to(&self, target: &Position) -> Vec<GroundMove> {
        let moves = self.ground.sides[usize::from(self.least.mover)].moves.iter();
        moves.filter(|ground| self.may_lead_to(ground, target)).cloned().collect()
    }

    /// One whose inverse undoes these moves, wherever that leads back to the sector.
    pub fn machine_of(&self, moves: Vec<GroundMove>, general: &Machine) -> Option<Machine> {
        let mut ground = self.ground.clone();
        ground.sides[usize::from(self.least.mover)] = Side::of_moves(moves);
        compiled(ground, general)
    }

    /// False only where it is plain that the move leads elsewhere.
    fn may_lead_to(&self, ground: &GroundMove, target: &Position) -> bool {
        let terms = &self.ground.terms;
        let passes = terms.as_constant(ground.again).map(|again| again == 0 && self.ground.play == Play::Partizan);
        if passes.is_some_and(|passes| self.least.mover ^ u8::from(passes) != target.mover) {
            return false;
        }
        let mut after = self.least.slots.clone();
        let mut surplus = [0; MOST_CODES];
        for &(slot, effect) in &ground.effects {
            let Some(new) = terms.as_constant(effect) else { return true };
            if !self.cells.slots.contains(&slot.index()) {
                after[slot.index()] = new as u32;
                continue;
            }
            let mut fixings = terms.conjuncts(&ground.guard).iter().filter_map(|&part| terms.as_fixing(part));
            let Some((_, old)) = fixings.find(|fixing| fixing.0 == slot) else { return true };
            surplus[old as usize % MOST_CODES] -= 1;
            surplus[new as usize % MOST_CODES] += 1;
        }
        for cell in self.cells.slots.clone() {
            surplus[std::mem::replace(&mut after[cell], target.slots[cell]) as usize] += 1;
            surplus[target.slots[cell] as usize] -= 1;
        }
        surplus == [0; MOST_CODES] && after == target.slots
    }
}

fn compiled(ground: Ground, general: &Machine) -> Option<Machine> {
    let is_sound = !ground.terms.overflowed();
    let machine = Machine::compiled(Compilable::Flat(Arc::new(ground)), general.kernels).ok()?.tuned(general.tuning);
    (is_sound && machine.batch >= general.batch).then_some(machine)
}

fn rewritten(side: &Side, substitution: &mut Substitution, terms: &mut Terms) -> Side {
    let mut new = |term: Term| substitution.apply(terms, term);
    let mut moves = Vec::new();
    for ground in &side.moves {
        let guard = new(ground.guard);
        if guard != Term::FALSE {
            let effects = ground.effects.iter().map(|&(slot, code)| (slot, new(code))).collect();
            moves.push(GroundMove { guard, effects, again: new(ground.again), rule: ground.rule });
        }
    }
    let ends = side.ends.iter().map(|end| End { when: new(end.when), score: new(end.score) }).collect();
    let [goal, fault, invariant, invariant_fault] =
        [side.goal, side.fault, side.invariant, side.invariant_fault].map(new);
    Side { moves, ends, goal, fault, invariant, invariant_fault }
}

/// The value of a sum to which each cell adds the same for the same code, and nothing else adds anything.
fn count(terms: &Terms, term: Term, cells: &Cells, position: &Position) -> Option<i64> {
    let Node::Sum(constant, parts) = terms.node(term) else { return None };
    let mut adds = [[0; MOST_CODES]; MOST_CELLS];
    for &(part, factor) in parts.iter() {
        let (slot, codes) = match *terms.node(part) {
            Node::Among(slot, codes) => (slot, Some(codes)),
            Node::Slot(slot) => (slot, None),
            _ => return None,
        };
        let adds = adds[..cells.len()].get_mut(slot.index().checked_sub(cells.slots.start)?)?;
        for (code, add) in (0..).zip(&mut adds[..cells.codes]) {
            *add += factor * codes.map_or(code, |codes| (codes >> code & 1) as i64);
        }
    }
    let sum = position.slots[cells.slots.clone()].iter().map(|&code| adds[0][code as usize]).sum::<i64>();
    adds[..cells.len()].iter().all(|add| *add == adds[0]).then_some(constant + sum)
}
