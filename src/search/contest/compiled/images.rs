//! The proved symmetries of the rules, as routines from a state to its images.

use std::sync::Arc;

use crate::backend::Kernels;
use crate::backend::word::{Library, Linker, Output, Planes, Routine, WordLowering};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Ground, Simplifier, SlotId, Terms};
use crate::space;

pub(super) struct Images {
    pub library: Library,
    /// For each element but the identity: its routine, and whether it exchanges the players.
    pub elements: Vec<(Routine, bool)>,
}

impl Images {
    pub fn prove(ground: &Arc<Ground>, planes: &Planes, kernels: Kernels, budget: &Budget) -> Result<Self> {
        let terms = Terms::new(ground.terms.domain_sizes().to_vec());
        let mut words = WordLowering::new(terms, Simplifier::default(), planes.clone());
        let mut linker = Linker::default();
        let mut elements = Vec::new();
        for element in space::symmetries_of_rules(ground, budget)? {
            let codes: Vec<(SlotId, _)> = element.codes_of_image(&mut words.terms);
            let image = words.state_after(&codes).into_iter().enumerate();
            let outputs: Vec<Output> = image.map(|(cell, word)| Output::Store(cell, word)).collect();
            elements.push((linker.add(&words.code, &outputs), element.exchanges_players));
        }
        Ok(Self { library: linker.link(kernels), elements })
    }
}
