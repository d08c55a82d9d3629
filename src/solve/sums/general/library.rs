//! The different sets of remaining rules that have been met, and how each falls apart.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::naming::{Names, Outline};
use super::residue::{foresee, residues};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ground::{Code, SlotId, Terms};
use crate::solve::sums::envelope::{Codes, Envelope};
use crate::solve::sums::relabel::Relabelling;
use crate::solve::sums::rules::SumRules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RulesId(pub u32);

/// An independent game within a larger one.
#[derive(Clone)]
pub(super) struct Piece {
    pub rules: RulesId,
    /// For each of its slots, the place of that slot in the larger game.
    pub places: Vec<u32>,
}

impl Piece {
    pub fn select<T: Copy>(&self, larger: &[T]) -> Vec<T> {
        self.places.iter().map(|&place| larger[place as usize]).collect()
    }
}

pub(super) struct Library {
    pub terms: Terms,
    pub envelope: Envelope,
    /// Each connected and relabelled, with its outline if it looks symmetric.
    books: IndexMap<Arc<SumRules>, Option<Outline>, FxBuildHasher>,
    divisions: FxHashMap<(RulesId, Vec<Codes>), Arc<[Piece]>>,
    reorderings: FxHashMap<(RulesId, Vec<u32>), RulesId>,
    names: Names,
    relabelling: Relabelling,
    budget: Budget,
}

impl Library {
    pub fn new(terms: Terms, budget: &Budget) -> Self {
        let envelope = Envelope::new(&terms);
        let names = Names::new(&terms);
        let (books, divisions, reorderings, relabelling) = Default::default();
        Self { terms, envelope, books, divisions, reorderings, names, relabelling, budget: budget.clone() }
    }

    pub fn rules(&self, id: RulesId) -> &Arc<SumRules> {
        self.entry(id).0
    }

    fn entry(&self, id: RulesId) -> (&Arc<SumRules>, &Option<Outline>) {
        self.books.get_index(id.0 as usize).expect("an id is only made for rules that are kept")
    }

    /// The independent games that are left at a position.
    pub fn divide(&mut self, id: RulesId, codes: &[Code]) -> Result<Arc<[Piece]>> {
        let rules = self.rules(id).clone();
        foresee(&rules, codes, &self.terms, &mut self.envelope, &self.budget)?;
        let key = (id, rules.slots.iter().map(|slot| self.envelope.codes[slot.index()]).collect());
        if let Some(pieces) = self.divisions.get(&key) {
            return Ok(pieces.clone());
        }
        let pieces = self.pieces(&rules)?;
        self.divisions.insert(key, pieces.clone());
        Ok(pieces)
    }

    /// The independent games that make up the rules while the slots keep to the codes in the envelope.
    pub fn pieces(&mut self, rules: &SumRules) -> Result<Arc<[Piece]>> {
        let places: FxHashMap<SlotId, u32> = rules.slots.iter().copied().zip(0..).collect();
        let mut pieces = Vec::new();
        for residue in residues(rules, &mut self.terms, &mut self.envelope, &self.budget)? {
            let order = Outline::of(&residue, &self.terms).order(&[], &mut self.relabelling);
            let places = order.iter().map(|&place| places[&residue.slots[place as usize]]).collect();
            pieces.push(Piece { rules: self.shelve(&residue, &order)?, places });
        }
        Ok(pieces.into())
    }

    /// The same position of the same game, turned the one way that its images under the game's symmetries are.
    pub fn turned(&mut self, id: RulesId, codes: Vec<Code>) -> Result<(RulesId, Vec<Code>)> {
        let Some((rules, Some(outline))) = self.books.get_index(id.0 as usize) else { return Ok((id, codes)) };
        let key = (id, outline.order(&codes, &mut self.relabelling));
        let codes = key.1.iter().map(|&place| codes[place as usize]).collect();
        if let Some(&turned) = self.reorderings.get(&key) {
            return Ok((turned, codes));
        }
        let turned = self.shelve(&rules.clone(), &key.1)?;
        self.reorderings.insert(key, turned);
        Ok((turned, codes))
    }

    fn shelve(&mut self, rules: &SumRules, order: &[u32]) -> Result<RulesId> {
        let rules = self.names.rename(rules, order, &mut self.terms, &self.budget)?;
        if self.terms.overflowed() {
            return Err(Error::limit("these rules compute with numbers that are too large: the limit is 2^60"));
        }
        let entry = self.books.entry(Arc::new(rules));
        let id = RulesId(entry.index() as u32);
        entry.or_insert_with_key(|rules| Some(Outline::of(rules, &self.terms)).filter(|outline| outline.has_ties));
        Ok(id)
    }
}
