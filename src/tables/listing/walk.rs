//! Going through all the positions of a listing: to count them, or to bring them into memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::Listing;
use crate::backend::{Machine, Registers, Stop};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::solve::{Counter, Outcomes, Share, Tallier};
use crate::space::{Batch, Orbits, Packed, Place, Ranking, SavedLayer, Space, in_parallel};
use crate::tables::Kind;
use crate::tables::format::damaged;
use crate::tables::label::merit;

impl Listing {
    /// As [`tally`](crate::solve::tally) does in memory, for a query that is [`Tallier::apart`]. It has to have outcomes
    /// if the query reads them.
    pub fn tally(&self, tallier: &Tallier, machine: &Machine) -> Result<BTreeMap<i64, Share>, Stop> {
        let budget = &self.reader.budget;
        let words = machine.layout.words;
        let phase = budget.phase("going through positions", Some(self.counts().positions));
        let layers = self.layers().iter().enumerate();
        let pages = layers.flat_map(|(layer, facts)| {
            (0..facts.stored.div_ceil(self.page() as u64) as usize).map(move |page| (layer, page))
        });
        let state = <(Counter, Registers, Orbits)>::default;
        let threads = in_parallel(
            pages.collect::<Vec<_>>().into_iter(),
            state,
            |(counter, registers, orbits), (layer, page)| {
                let keys = self.unstored(self.keys(layer)?, page)?;
                let mut verdicts = Vec::new();
                if self.has(Kind::Outcomes) {
                    let labels = self.column(layer, Kind::Outcomes)?.page(page)?;
                    verdicts.extend((0..keys.len() / words).map(|offset| merit(labels.get(offset)).verdict()));
                }
                for (index, keys) in (0..).step_by(machine.batch).zip(keys.chunks(machine.batch * words)) {
                    budget.check()?;
                    self.symmetry.unfold(keys, words, registers, orbits);
                    phase.advance(orbits.origins.len() as u64);
                    tallier.add(counter, Place { layer: 0, index }, orbits, &verdicts)?;
                }
                Ok::<(), Error>(())
            },
        )?;
        tallier.shares(threads.into_iter().map(|(counter, ..)| counter).collect())
    }

    /// It must not be shared.
    pub fn space(&self, machine: &Arc<Machine>) -> Result<Space> {
        let unfit = || damaged(&self.manifest.path(), "its layers do not fit its ranking");
        let ranking = Ranking::stored(&self.manifest.design.ranking, &machine.layout);
        let ranking = ranking.filter(|ranking| self.layers().iter().all(|layer| layer.rank < ranking.ranks as u64));
        let _phase = self.reader.budget.phase("reading tables", None);
        let mut layers = Vec::new();
        for (layer, facts) in self.layers().iter().enumerate() {
            let run = self.keys(layer)?;
            layers.push(SavedLayer {
                rank: facts.rank,
                len: facts.stored as usize,
                moves: facts.moves,
                targets: facts.targets.iter().filter_map(|&rank| self.layer_of(rank, 0)).collect(),
                blocks: run.block_count(),
                read: Box::new(|block| {
                    let mut keys = self.unstored(run, block)?;
                    if self.order.is_backwards {
                        self.symmetry.canonicalise(&mut keys, &mut Registers::default());
                    }
                    Ok(keys)
                }),
            });
        }
        Space::restore(
            machine,
            &self.reader.budget,
            self.symmetry.clone(),
            ranking.ok_or_else(unfit)?,
            self.counts(),
            layers,
        )
    }

    /// For its own [`space`](Self::space). It has to have outcomes.
    pub fn outcomes(&self, space: &Arc<Space>) -> Result<Outcomes> {
        let _phase = space.budget.phase("reading tables", None);
        let mut layers = Vec::new();
        for layer in 0..self.layers().len() {
            let (run, column) = (self.keys(layer)?, self.column(layer, Kind::Outcomes)?);
            let highest = column.census.keys().max().map_or(0, |&label| merit(label).label());
            let packed = Mutex::new(Packed::new(space.layers[layer].len(), highest, &space.budget)?);
            in_parallel(0..run.block_count(), Batch::default, |batch, page| {
                space.budget.check()?;
                let (places, labels) = (space.places(&self.unstored(run, page)?, batch), column.page(page)?);
                let mut packed = locked(&packed);
                for (offset, place) in places.into_iter().enumerate() {
                    packed.set(place.index as usize, merit(labels.get(offset)).label());
                }
                Ok::<(), Error>(())
            })?;
            layers.push(std::mem::take(&mut *locked(&packed)));
        }
        Ok(Outcomes::restore(space, layers, self.histogram()?))
    }
}
