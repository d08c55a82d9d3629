//! Making a listing and its labels, a step at a time. Each process does so for its own share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::explore::Explorer;
use super::order::Order;
use super::pages::LayerPages;
use super::shares::Shares;
use super::{Design, Listing};
use crate::backend::Stop;
use crate::error::{Error, Result};
use crate::space::{Change, Halt, LAYER_GUESSES, Ranking, Scheme};
use crate::tables::column::ColumnWriter;
use crate::tables::format::{Manifest, StoredElement};
use crate::tables::job::Job;
use crate::tables::label::{Census, Labeller};
use crate::tables::peers::out_of_step;
use crate::tables::{Kind, Reader};

/// Each layer costs a few writes that wait for the disk, so neighbouring ones are joined beyond this many.
const MOST_RANKS: usize = 512;

impl Design {
    /// With no moves to go by, there is one layer.
    fn new(scheme: &Scheme, moves: &[Change], shares: usize) -> Result<Self> {
        let machine = &scheme.machine;
        let ranking = if moves.is_empty() { Ranking::default() } else { Ranking::guess(machine, moves) };
        let order = Order::choose(&scheme.sample, &machine.layout, &scheme.symmetry, &ranking);
        Ok(Self {
            page: machine.tuning.table_page,
            symmetries: scheme.symmetry.elements().iter().map(StoredElement::new).collect(),
            ranking: ranking.terms(MOST_RANKS),
            backwards: order.is_backwards,
            shares: Shares::choose(shares, scheme, order)?,
        })
    }
}

impl Listing {
    /// Lists what is not yet listed in a folder. Process 0 has the say: the design is that of the table that it has
    /// `begun`, or else comes from its scheme.
    pub(in crate::tables) fn list(
        reader: &Arc<Reader>,
        job: &Job,
        folder: &Path,
        scheme: &Scheme,
        begun: Option<&Self>,
    ) -> Result<Self, Stop> {
        let peers = job.peers;
        let mut sample = scheme.sample.clone();
        for guess in 1.. {
            let begun = begun.filter(|_| guess == 1);
            let design = || {
                let moves = if guess <= LAYER_GUESSES { &sample[..] } else { &[] };
                begun.map_or_else(
                    || Design::new(scheme, moves, peers.count()),
                    |begun| Ok(begun.manifest.design.clone()),
                )
            };
            let design = peers.gather((peers.own() == 0).then(design).transpose()?)?.swap_remove(0);
            let listing = Self::new(reader, Manifest::new(folder, design.ok_or_else(out_of_step)?))?;
            match begun {
                Some(begun) if begun.manifest.id() == listing.manifest.id() => {}
                Some(begun) if begun.is_listed() => {
                    let folder = folder.display();
                    return Err(Error::input(format!(
                        "`{folder}` holds a finished table that process 0 does not have"
                    ))
                    .advise("give this process another folder")
                    .into());
                }
                Some(begun) => begun.remove_steps(job, |_| true).and_then(|()| listing.manifest.write(job.disk))?,
                None => listing.manifest.write(job.disk)?,
            }
            match Explorer::new(job, &listing, listing.saved_by_all(job)?)?.explore(&scheme.seeds) {
                Ok(own) => {
                    let mut layers = peers.gather(own)?.concat();
                    layers.sort_by_key(|layer| (layer.rank, layer.share));
                    let mut manifest = listing.manifest;
                    manifest.progress.layers = Some(layers);
                    manifest.write(job.disk)?;
                    return Ok(Self::new(reader, manifest)?);
                }
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::Descent(change)) => sample.push(change),
                Err(Halt::TooMany | Halt::Thin(_)) => unreachable!("a listing on disk has no such bounds"),
            }
            listing.remove_steps(job, |share| share == peers.own())?;
        }
        unreachable!("no move lowers the rank of a single layer")
    }

    /// This share of each layer that every process has saved.
    fn saved_by_all(&self, job: &Job) -> Result<BTreeMap<u64, super::LayerFacts>> {
        let share = job.peers.own();
        let steps = self.steps()?.into_iter().filter(|step| step.share == share && step.labels.is_none());
        let ranks = job.peers.gather(steps.map(|step| step.rank).collect::<BTreeSet<_>>())?;
        let common = ranks[0].iter().filter(|rank| ranks.iter().all(|ranks| ranks.contains(rank)));
        common.map(|&rank| Ok((rank, self.open_keys(rank, share)?.1))).collect()
    }

    fn remove_steps(&self, job: &Job, is_own: impl Fn(usize) -> bool) -> Result<()> {
        self.steps()?
            .into_iter()
            .filter(|step| is_own(step.share))
            .try_for_each(|step| job.disk.remove(&self.file(step).path))
    }

    /// Labels each layer that some process has no file of this kind for, last first.
    pub(in crate::tables) fn label(&self, job: &Job, kind: Kind) -> Result<()> {
        let stakes = self.stakes(kind)?;
        let name = if kind == Kind::Outcomes { "labelling positions" } else { "finding margins" };
        let phase = job.budget.phase(name, Some(self.counts().positions));
        for (layer, facts) in self.layers().iter().enumerate().rev().filter(|(_, facts)| facts.share == job.peers.own())
        {
            let name = self.file(facts.step(Some(kind)));
            if !job.peers.gather(name.path.exists())?.contains(&false) {
                phase.advance(facts.positions);
                continue;
            }
            let atlas = LayerPages::new(self, layer, kind, false)?;
            let labeller = Labeller { job, atlas: &atlas, stakes: &stakes, phase: &phase };
            let writer = ColumnWriter::new(job.disk, name)?;
            let sink = |page, labels: &[u32], census: Census| {
                stakes.check(&census)?;
                writer.put(page, labels, census)
            };
            let is_cyclic = facts.targets.contains(&facts.rank);
            let labelled = if is_cyclic { labeller.analyse(self.folder(), &sink) } else { labeller.sweep(&sink) };
            labelled.map_err(|mishap| self.blame(facts.step(None), mishap))?;
            writer.commit()?;
        }
        Ok(())
    }

    /// The same listing, once it has been labelled.
    pub(in crate::tables) fn having(mut self, job: &Job, kind: Kind) -> Result<Self> {
        let progress = &mut self.manifest.progress;
        *if kind == Kind::Outcomes { &mut progress.outcomes } else { &mut progress.margins } = true;
        self.manifest.write(job.disk).map(|()| self)
    }
}
