//! A space that is read back from saved layers.

use std::sync::Arc;

use super::store::{Growing, Outbox, Scramble, Sealed, Workshop};
use super::{Counts, Layer, NO_LAYER, Ranking, Space, Symmetry, in_parallel};
use crate::backend::Machine;
use crate::budget::Budget;
use crate::error::Result;

pub(crate) struct SavedLayer<'a> {
    pub rank: u64,
    pub len: usize,
    /// The moves from its positions, with orbits unfolded.
    pub moves: u64,
    /// As in a [`Layer`].
    pub targets: Vec<usize>,
    pub blocks: usize,
    /// The keys of a block.
    pub read: Box<dyn Fn(usize) -> Result<Vec<u64>> + Sync + 'a>,
}

impl Space {
    pub fn restore(
        machine: &Arc<Machine>,
        budget: &Budget,
        symmetry: Symmetry,
        ranking: Ranking,
        counts: Counts,
        saved: Vec<SavedLayer>,
    ) -> Result<Self> {
        let scramble = Scramble::new(&machine.layout);
        let workshop = Workshop::new(scramble, machine.kernels, machine.tuning, budget);
        let mut layer_of = vec![NO_LAYER; ranking.ranks];
        let mut layers = Vec::new();
        let order = symmetry.order() as u64;
        for SavedLayer { rank, len, moves, targets, blocks, read } in saved {
            let set = Growing::new(&workshop, len);
            let post = |outbox: &mut Outbox, block| budget.check().and_then(|()| outbox.post(&read(block)?));
            Outbox::finish(in_parallel(0..blocks, || Outbox::new(&set, false), post)?)?;
            layer_of[rank as usize] = layers.len() as u32;
            layers.push(Layer { keys: Sealed::new(&set)?, rank, moves: moves / order, targets });
            workshop.release_idle();
        }
        let counts = Counts { stored_moves: counts.moves / order, ..counts };
        Ok(Self {
            machine: Arc::clone(machine),
            budget: budget.clone(),
            symmetry,
            layers,
            scramble,
            ranking,
            layer_of,
            counts,
        })
    }
}
