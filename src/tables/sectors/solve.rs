//! Solving sectors, and checking them against the rules.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::cells::Sector;
use super::chart::{Moves, groups};
use super::pages::SectorPages;
use super::{Floor, Sectors, Surveyor, saved_in};
use crate::budget::Phase;
use crate::error::{Error, Result};
use crate::ground::{Ground, SlotId};
use crate::lock::locked;
use crate::space::Element;
use crate::tables::Reader;
use crate::tables::audit::{Audit, check_labels, check_symmetry};
use crate::tables::column::ColumnWriter;
use crate::tables::format::{Manifest, damaged};
use crate::tables::job::Job;
use crate::tables::label::{Atlas, Labeller, Mishap, Stakes};

/// Each sector of a step that is specialised holds a few copies of the rules.
const SPECIAL_SECTORS: usize = 8;

impl Sectors {
    /// Solves the sectors of a floor, and all that they lead to. It stops short where the rules fail in one, since
    /// play may never come there. A table that is `begun` keeps its design.
    pub fn solve(
        reader: &Arc<Reader>,
        job: &Job,
        folder: &Path,
        begun: Option<Self>,
        floor: &Floor,
        surveyor: &mut Surveyor,
    ) -> Result<Self> {
        let mut manifest = begun.map_or_else(|| Manifest::new(folder, floor.design.clone()), |begun| begun.manifest);
        // A run may have stopped between a sector and the manifest.
        manifest.progress.sectors = saved_in(folder)?;
        let mut table = Self::new(reader, manifest)?;
        table.manifest.write(job.disk)?;
        let cells = table.numberer.cells.clone();
        let chart = &mut surveyor.chart;
        'plan: loop {
            let mut moves = Moves::new();
            let mut waiting: Vec<Sector> =
                floor.sectors.iter().map(|&sector| table.stored(cells.sector_of(sector))).collect();
            while let Some(sector) = waiting.pop() {
                if !table.is_solved(sector) && !moves.contains_key(&sector) {
                    let targets: BTreeSet<Sector> =
                        chart.targets(sector, &cells, job.machine)?.into_iter().map(|to| table.stored(to)).collect();
                    waiting.extend(&targets);
                    moves.insert(sector, targets);
                }
            }
            let twins = (table.order() / table.numberer.order()) as f64;
            let total = twins * moves.keys().map(|&sector| cells.size(sector)).sum::<f64>();
            let phase = job.budget.phase("solving sectors", Some(total.round() as u64));
            for (group, is_cyclic) in groups(&moves) {
                let mut atlas =
                    SectorPages::new(&table, &group, group.iter().flat_map(|sector| &moves[sector]).copied())?;
                let len = (atlas.shape().own_pages * table.page()) as u64;
                let pays = |flat: &&Ground| {
                    is_cyclic
                        && group.len() <= SPECIAL_SECTORS
                        && len >= job.machine.tuning.positions_a_term * flat.terms.weight() as u64
                };
                if let Some(flat) = floor.flat.as_deref().filter(pays) {
                    atlas.specialise(flat, job.machine);
                }
                match table.label(job, &group, is_cyclic, &atlas, &phase) {
                    Ok(()) => {}
                    Err(Mishap::Error(error)) => return Err(error),
                    Err(Mishap::Stray(page, child)) => {
                        chart.add(group[atlas.place(page).0], cells.sector_of(child[0]));
                        continue 'plan;
                    }
                    Err(Mishap::Fault(key)) => {
                        let sector = cells.sector_of(key[0]);
                        chart.faulty.extend([sector].into_iter().chain(table.exchanged(sector)));
                        return Ok(table);
                    }
                }
                table.manifest.progress.sectors.extend(group);
                table.manifest.write(job.disk)?;
                locked(&table.ways).retain(|_, way| way.is_some());
            }
            return Ok(table);
        }
    }

    fn label(
        &self,
        job: &Job,
        group: &[Sector],
        is_cyclic: bool,
        atlas: &SectorPages,
        phase: &Phase,
    ) -> Result<(), Mishap> {
        let writers =
            group.iter().map(|&sector| ColumnWriter::new(job.disk, self.step(sector))).collect::<Result<Vec<_>>>()?;
        let sink = |page, labels: &[u32], census| {
            let (part, page) = atlas.place(page);
            writers[part].put(page, labels, census)
        };
        let labeller = Labeller { job, atlas, stakes: &Stakes::Outcomes, phase };
        if is_cyclic { labeller.analyse(&self.manifest.folder, &sink) } else { labeller.sweep(&sink) }?;
        Ok(writers.into_iter().try_for_each(ColumnWriter::commit)?)
    }

    pub fn check(&self, job: &Job, audit: &mut Audit) -> Result<()> {
        let cells = &self.numberer.cells;
        let sectors = &self.manifest.progress.sectors;
        let total = (self.order() / self.numberer.order()) as f64
            * sectors.iter().map(|&sector| cells.size(sector)).sum::<f64>();
        let phase = job.budget.phase("verifying", Some(total.round() as u64));
        let mut random = fastrand::Rng::with_seed(0);
        let elements = self.elements();
        let mut sound = Vec::new();
        for &sector in sectors {
            let position = job.machine.layout.position(&[cells.draw(sector, &mut random)]);
            audit.note(check_symmetry(job.machine, &position, &elements, &self.manifest.path()))?;
            sound.extend(audit.note(self.solved(sector))?.flatten());
        }
        for solved in &sound {
            let sector = solved.numbering.sector;
            let blame = |mishap| match mishap {
                Mishap::Error(error) => error,
                Mishap::Fault(_) => damaged(&self.step(sector).path, "the rules fail at one of its positions"),
                Mishap::Stray(_, child) => {
                    let target = self.step(self.stored(cells.sector_of(child[0]))).path;
                    Error::input(format!("`{}` is missing or damaged, and other sectors rest on it", target.display()))
                        .advise("run the command again, which solves its part anew")
                }
            };
            let atlas = SectorPages::new(self, &[sector], sound.iter().map(|solved| solved.numbering.sector))?;
            let labeller = Labeller { job, atlas: &atlas, stakes: &Stakes::Outcomes, phase: &phase };
            audit.files(check_labels(&labeller, &solved.column, &blame).map(|results| vec![results]))?;
        }
        Ok(())
    }

    /// The turns and the exchange.
    fn elements(&self) -> Vec<Element> {
        let cells = self.numberer.cells.slots.clone();
        let element = |turn: &Vec<u32>| {
            let mut element = Element::identity(self.reader.layout.sizes.len());
            let images = turn.iter().map(|&cell| SlotId(cells.start as u32 + cell));
            element.slots.splice(cells.clone(), images);
            element
        };
        self.manifest.design.turns.iter().map(element).chain(self.exchange.clone()).collect()
    }
}
