//! Making a listing and its labels, a step at a time.

use std::path::Path;
use std::sync::Arc;

use super::explore::Explorer;
use super::order::Order;
use super::pages::LayerPages;
use super::{Design, Listing, Step, step_of};
use crate::backend::Stop;
use crate::error::{Error, Result};
use crate::space::{Halt, LAYER_GUESSES, Ranking, Scheme};
use crate::tables::column::ColumnWriter;
use crate::tables::format::{Manifest, StoredElement, names_in};
use crate::tables::job::Job;
use crate::tables::label::{Census, Labeller};
use crate::tables::{Kind, Reader};

/// Each layer costs a few writes that wait for the disk, so neighbouring ones are joined beyond this many.
const MOST_RANKS: usize = 512;

impl Listing {
    /// Lists what is not yet listed in a folder. A table that is `begun` keeps its design.
    pub(in crate::tables) fn list(
        reader: &Arc<Reader>,
        job: &Job,
        folder: &Path,
        scheme: &Scheme,
        mut begun: Option<Self>,
    ) -> Result<Self, Stop> {
        let mut sample = scheme.sample.clone();
        let mut guesses = 0;
        loop {
            guesses += 1;
            let listing = begun.take().map_or_else(
                || {
                    let is_guessed = guesses <= LAYER_GUESSES && !sample.is_empty();
                    let ranking = if is_guessed { Ranking::guess(job.machine, &sample) } else { Ranking::default() };
                    let design = Design {
                        page: job.machine.tuning.table_page,
                        symmetries: scheme.symmetry.elements().iter().map(StoredElement::new).collect(),
                        ranking: ranking.terms(MOST_RANKS),
                        backwards: Order::suits_backwards(
                            &scheme.sample,
                            &job.machine.layout,
                            &scheme.symmetry,
                            &ranking,
                        ),
                    };
                    let manifest = Manifest::new(folder, design);
                    manifest.write(job.disk)?;
                    Self::new(reader, manifest)
                },
                Ok,
            )?;
            let steps =
                || Ok::<_, Error>(names_in(folder)?.into_iter().filter_map(|name| Some((step_of(&name)?, name))));
            let saved = steps()?.filter(|((_, step), _)| matches!(step, Step::Keys));
            let saved = saved.map(|((rank, _), _)| Ok((rank, listing.open_keys(rank)?.1))).collect::<Result<_>>()?;
            match Explorer::new(job, &listing, saved)?.explore(&scheme.seeds) {
                Ok(layers) => {
                    let mut manifest = listing.manifest;
                    manifest.progress.layers = Some(layers);
                    manifest.write(job.disk)?;
                    return Ok(Self::new(reader, manifest)?);
                }
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::Descent(change)) => sample.push(change),
                Err(Halt::TooMany | Halt::Thin(_)) => unreachable!("a listing on disk has no such bounds"),
            }
            steps()?.try_for_each(|(_, name)| job.disk.remove(&folder.join(name)))?;
        }
    }

    /// Labels each layer that has no file of this kind, last first.
    pub(in crate::tables) fn label(self, job: &Job, kind: Kind) -> Result<Self> {
        let stakes = self.stakes(kind)?;
        let name = if kind == Kind::Outcomes { "labelling positions" } else { "finding margins" };
        let phase = job.budget.phase(name, Some(self.counts().positions));
        for (layer, facts) in self.layers().iter().enumerate().rev() {
            let name = self.step(facts.rank, Step::Labels(kind));
            if name.path.exists() {
                phase.advance(facts.positions);
                continue;
            }
            let atlas = LayerPages::new(&self, layer, kind, false)?;
            let labeller = Labeller { job, atlas: &atlas, stakes: &stakes, phase: &phase };
            let writer = ColumnWriter::new(job.disk, name)?;
            let sink = |page, labels: &[u32], census: Census| {
                stakes.check(&census)?;
                writer.put(page, labels, census)
            };
            let is_cyclic = facts.targets.contains(&facts.rank);
            let labelled = if is_cyclic { labeller.analyse(self.folder(), &sink) } else { labeller.sweep(&sink) };
            labelled.map_err(|mishap| self.blame(facts.rank, mishap))?;
            writer.commit()?;
        }
        let mut manifest = self.manifest;
        *if kind == Kind::Outcomes { &mut manifest.progress.outcomes } else { &mut manifest.progress.margins } = true;
        manifest.write(job.disk)?;
        Ok(Self { manifest, ..self })
    }
}
