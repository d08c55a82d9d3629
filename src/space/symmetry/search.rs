//! Finding a group of symmetries among the candidates.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::candidates::{self, closure};
use super::element::{Element, Inducer, Relabelling};
use super::logic::Unique;
use super::proof::{MAX_EFFORT, Prover};
use super::recurrence::Recurrence;
use super::trial::Trial;
use crate::backend::{Layout, Machine};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Compilable, Position};
use crate::space::Starts;

/// Every child is compared with each of its images, so of a larger group only a subgroup is used.
pub(super) const MAX_ORDER: usize = 512;
/// The same cost, as the group's order times the bits of a key.
const MAX_IMAGE_BITS: usize = 1 << 17;
/// A game on a larger board is either trivial or far too large for symmetry to help.
const MAX_SITES: u32 = 1024;
/// With more starts than this, play is not searched for their images.
const FEW_STARTS: usize = 4;
const SMALL_GROUP: usize = 16;

/// A group that grows by one generator at a time.
struct Finder<'a> {
    prover: Prover<'a>,
    inducer: Inducer<'a>,
    budget: &'a Budget,
    /// The identity is first.
    group: IndexSet<Element, FxBuildHasher>,
    generators: Vec<Element>,
    refuted: FxHashSet<Element>,
    max_order: usize,
}

/// A group, identity first, of board symmetries under which the rules are the very same terms.
pub(super) fn of_terms(rules: &Compilable, budget: &Budget) -> Result<Vec<Element>> {
    let heads = rules.heads();
    let Some(mut finder) = Finder::new(rules, false, budget) else { return Ok(trivial(rules)) };
    finder.grow(candidates::of_board(&heads.frame, heads.play), |_, _| Ok(true))?;
    Ok(Vec::from_iter(finder.group))
}

/// A group, identity first, that preserves play from the starts. `keys` are those of some of the starts.
pub(super) fn of_play(
    machine: &Machine,
    rules: &Compilable,
    starts: &Starts,
    keys: Vec<u64>,
    budget: &Budget,
) -> Result<Vec<Element>> {
    let heads = rules.heads();
    let Some(mut finder) = Finder::new(rules, true, budget) else { return Ok(trivial(rules)) };
    let mut trial = Trial::new(machine, keys)?;
    let listed = starts.listed();
    if !listed.is_empty() {
        finder.prover.logic.conjecture(&[listed, &trial.positions].concat());
    }
    let set: FxHashSet<&Position> = listed.iter().collect();
    let mut recurrence = None;
    let mut is_promising = |element: &Element, is_swap: bool| {
        if is_swap && trial.is_idle(element) || !trial.passes(element)? {
            return Ok(false);
        }
        for image in listed.iter().map(|start| element.apply(start)).filter(|image| !set.contains(image)) {
            let is_admitted = match starts {
                // An exchange of players would hide the layers that count one player's pieces.
                Starts::Around(_) if !element.exchanges_players => true,
                Starts::Fixed(_) => false,
                _ if listed.len() > FEW_STARTS => false,
                _ => match &mut recurrence {
                    Some(recurrence) => recurrence,
                    None => recurrence.insert(Recurrence::new(machine, listed, budget)?),
                }
                .reaches(&image)?,
            };
            if !is_admitted {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let candidates = candidates::of_board(&heads.frame, heads.play).chain(candidates::of_values(&heads.frame));
    finder.grow(candidates, &mut is_promising)?;
    Ok(Vec::from_iter(finder.group))
}

fn trivial(rules: &Compilable) -> Vec<Element> {
    vec![Element::identity(rules.heads().terms.domain_sizes().len())]
}

impl<'a> Finder<'a> {
    /// `None` where symmetry cannot be of use.
    fn new(rules: &'a Compilable, has_solver: bool, budget: &'a Budget) -> Option<Self> {
        let heads = rules.heads();
        let sizes = heads.terms.domain_sizes();
        let key_bits = Layout::new(heads.play, sizes.to_vec()).bits;
        let max_order = MAX_ORDER.min(MAX_IMAGE_BITS.checked_div(key_bits)?);
        (heads.frame.sites <= MAX_SITES && heads.frame.slots.len() == sizes.len() && max_order >= 2).then(|| Self {
            prover: Prover::new(rules, has_solver),
            inducer: Inducer::new(&heads.frame, sizes),
            budget,
            group: trivial(rules).into_iter().collect(),
            generators: Vec::new(),
            refuted: FxHashSet::default(),
            max_order,
        })
    }

    /// `is_promising` is also told whether the element comes from a swap.
    fn grow(
        &mut self,
        candidates: impl Iterator<Item = Relabelling>,
        mut is_promising: impl FnMut(&Element, bool) -> Result<bool>,
    ) -> Result<()> {
        let slots = self.group[0].slots.len();
        for relabelling in candidates {
            self.budget.check()?;
            if self.prover.logic.effort > MAX_EFFORT || 2 * self.group.len() > self.max_order {
                break;
            }
            self.prover.logic.effort += slots / 4;
            let Some(element) = self.inducer.induce(&relabelling) else { continue };
            if self.group.contains(&element) || self.is_refuted(&element) {
                continue;
            }
            self.prover.logic.effort += if self.prover.logic.has_solver() { 1000 + 16 * slots } else { 0 };
            let is_proved = is_promising(&element, relabelling.swap.is_some())?
                && self.prover.proves(&element, &relabelling.sites)
                && self.generators.iter().chain([&element]).all(|generator| self.keeps_uniques(generator));
            if !is_proved {
                self.refuted.insert(element);
                continue;
            }
            self.generators.push(element);
            let larger = closure(self.group.clone(), &self.generators, self.max_order, Element::then);
            self.prover.logic.effort += larger.len() * self.generators.len() * slots / 16;
            if larger.len() <= self.max_order {
                self.group = larger;
            } else {
                self.generators.pop();
            }
        }
        Ok(())
    }

    /// An element fails if its product with a symmetry does. That is worth looking for only in a small group.
    fn is_refuted(&self, element: &Element) -> bool {
        let mut symmetries = self.group.iter().take(if self.prover.logic.has_solver() { SMALL_GROUP } else { 1 });
        !self.refuted.is_empty() && symmetries.any(|symmetry| self.refuted.contains(&symmetry.then(element)))
    }

    /// A proof that rests on what is unique holds at the images of positions only if the same is unique there.
    fn keeps_uniques(&self, element: &Element) -> bool {
        let logic = &self.prover.logic;
        let is_kept = |Unique { slots, code }: &Unique| {
            let codes: FxHashSet<_> = slots.iter().map(|slot| element.code(slot.index(), *code)).collect();
            codes.len() == 1
                && codes.iter().all(|&code| logic.uniques().contains(&Unique { slots: slots.clone(), code }))
        };
        !logic.has_relied_on_uniques || logic.uniques().iter().all(is_kept)
    }
}
