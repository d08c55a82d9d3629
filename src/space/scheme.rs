//! What is settled before a large space is explored: its seeds, its symmetry and a guess at its layers.

use std::sync::Arc;

use super::explore::{Explorer, Halt, Review};
use super::ranking::{self, Change, Ranking};
use super::seeds::Seeds;
use super::store::Scramble;
use super::symmetry::Symmetry;
use super::{Limits, NO_LAYER, Space, Starts};
use crate::backend::{Machine, Stop};
use crate::budget::Budget;
use crate::error::Result;

/// After so many wrong guesses at the layers, the game is taken as one.
pub(crate) const LAYER_GUESSES: usize = 6;

pub(crate) struct Scheme {
    pub machine: Arc<Machine>,
    pub budget: Budget,
    pub seeds: Seeds,
    pub symmetry: Symmetry,
    /// The moves from which the layers are guessed.
    pub sample: Vec<Change>,
}

/// What a first look at a space finds.
pub(crate) enum Glance {
    Whole(Space),
    Larger(Scheme),
}

impl Glance {
    /// Looks for symmetry and layers only once there have proved to be more than `small` positions.
    pub fn take(small: u64, machine: &Arc<Machine>, starts: &Starts, limits: &Limits) -> Result<Self, Stop> {
        let scheme = Scheme::plain(machine, starts, limits)?;
        match scheme.explore(Some(small), &|| Ok(()))? {
            Some(space) => Ok(Self::Whole(space)),
            None => Ok(Self::Larger(scheme.prepared(starts, limits.symmetry)?)),
        }
    }
}

impl Scheme {
    /// With no symmetry, and one layer.
    pub fn plain(machine: &Arc<Machine>, starts: &Starts, limits: &Limits) -> Result<Self> {
        let seeds = match starts {
            Starts::All => Seeds::all(machine, limits)?,
            _ => Seeds::these(&machine.layout, starts.listed()),
        };
        let (symmetry, sample) = Default::default();
        Ok(Self { machine: Arc::clone(machine), budget: limits.budget.clone(), seeds, symmetry, sample })
    }

    pub fn prepared(mut self, starts: &Starts, may_use_symmetry: bool) -> Result<Self> {
        let keys = self.seeds.sample(self.machine.layout.words, 64);
        if may_use_symmetry {
            self.symmetry = Symmetry::of_play(&self.machine, starts, keys.clone(), &self.budget)?;
        }
        self.sample = ranking::sample(&self.machine, &self.symmetry, keys, &self.budget)?;
        Ok(self)
    }

    /// `None` if there are more than about `most` positions.
    pub fn explore(&self, most: Option<u64>, review: Review) -> Result<Option<Space>, Stop> {
        let Self { machine, budget, seeds, symmetry, .. } = self;
        let mut sample = self.sample.clone();
        let mut guesses = 0;
        let mut thin = None;
        let (ranking, (mut layers, counts)) = loop {
            guesses += 1;
            let is_guessed = guesses <= LAYER_GUESSES && !sample.is_empty();
            let ranking = if is_guessed { Ranking::guess(machine, &sample) } else { Ranking::default() };
            let ranking = thin.into_iter().fold(ranking, Ranking::coarsened);
            let explorer = Explorer::new(machine, symmetry, &ranking, most.unwrap_or(u64::MAX), budget, review);
            let explored = explorer.explore(seeds);
            drop(explorer);
            match explored {
                Ok(found) => break (ranking, found),
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::TooMany) => return Ok(None),
                Err(Halt::Thin(width)) => thin = Some(width),
                Err(Halt::Descent(change)) => sample.push(change),
            }
        };
        let mut layer_of = vec![NO_LAYER; ranking.ranks];
        (0..).zip(&layers).for_each(|(index, layer)| layer_of[layer.rank as usize] = index);
        layers.iter_mut().flat_map(|layer| &mut layer.targets).for_each(|target| *target = layer_of[*target] as usize);
        Ok(Some(Space {
            machine: Arc::clone(machine),
            budget: budget.clone(),
            symmetry: symmetry.clone(),
            layers,
            scramble: Scramble::new(&machine.layout),
            ranking,
            layer_of,
            counts,
        }))
    }

    pub fn is_compiled(&self) -> bool {
        self.machine.rules().is_some()
    }

    /// The symmetry that was proved, in a sentence.
    pub fn description(&self) -> String {
        let exchange = if self.symmetry.exchanges_players() { ", with exchange of the players," } else { "" };
        match self.symmetry.order() {
            1 => "No symmetry was proved to keep both the rules and the set of positions.".to_owned(),
            order => format!("A symmetry group of order {order}{exchange} keeps the rules and the set of positions."),
        }
    }
}
