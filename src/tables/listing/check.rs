//! Checking a listing against the rules.

use super::pages::LayerPages;
use super::{LayerFacts, Listing, Step, step_of};
use crate::backend::{Expansion, compare_keys};
use crate::error::Result;
use crate::ground::Position;
use crate::space::Counts;
use crate::tables::audit::{Audit, check_labels, check_symmetry};
use crate::tables::format::{damaged, names_in};
use crate::tables::job::{Job, map};
use crate::tables::label::Labeller;

/// The symmetry is tried on a position from each of so many blocks of a layer.
const SAMPLED_BLOCKS: usize = 4;

impl Listing {
    /// It has to hold the `starts`, if they are known.
    pub(in crate::tables) fn check(&self, job: &Job, starts: &[Position], audit: &mut Audit) -> Result<()> {
        let mut steps: Vec<(u64, Step)> = names_in(self.folder())?.iter().filter_map(|name| step_of(name)).collect();
        // Labels can be judged only once every layer is there.
        steps.retain(|&(rank, step)| matches!(step, Step::Keys) || self.layer_of(rank).is_some());
        let total = |&(rank, _): &(u64, Step)| self.layer_of(rank).map(|layer| self.layers()[layer].positions);
        let phase = job.budget.phase("verifying", steps.iter().map(total).sum());
        for (rank, step) in steps.into_iter().rev() {
            audit.file(match (step, self.layer_of(rank)) {
                (Step::Labels(kind), Some(layer)) => self.stakes(kind).and_then(|stakes| {
                    let atlas = LayerPages::new(self, layer, kind, true)?;
                    let labeller = Labeller { job, atlas: &atlas, stakes: &stakes, phase: &phase };
                    check_labels(&labeller, self.column(layer, kind)?, &|mishap| self.blame(rank, mishap))
                }),
                _ => self.check_keys(job, rank).map(|positions| phase.advance(positions)).map(|()| 0),
            })?;
        }
        for start in starts.iter().filter(|_| self.is_listed()) {
            let lacks = || damaged(&self.manifest.path(), "its table does not hold its start");
            audit.note(self.holds(start).and_then(|holds| if holds { Ok(()) } else { Err(lacks()) }))?;
        }
        audit.is_finished &= self.is_labelled();
        Ok(())
    }

    /// Gives the number of positions.
    fn check_keys(&self, job: &Job, rank: u64) -> Result<u64> {
        let (run, facts) = self.open_keys(rank)?;
        let machine = job.machine;
        let words = job.words();
        let wrong = |how: &str| damaged(&self.step(rank, Step::Keys).path, how);
        let blocks = map(run.block_count(), &|block| {
            let mut keys = run.block(block)?.into_owned();
            let bounds = &run.firsts()[block * words..];
            let next = bounds.get(words..2 * words);
            if keys[..words] != bounds[..words]
                || !keys.chunks(words).chain(next).is_sorted_by(|a, b| compare_keys(a, b).is_lt())
            {
                return Err(wrong("its keys are not in order"));
            }
            self.order.turn(machine.kernels, &mut keys);
            if !machine.layout.are_keys(&keys) {
                return Err(wrong("it holds a key that is no position"));
            }
            if block % run.block_count().div_ceil(SAMPLED_BLOCKS) == 0 {
                let position = machine.layout.position(&keys);
                check_symmetry(machine, &position, self.symmetry.elements(), &self.manifest.path())?;
            }
            let mut counts = Counts::default();
            let (mut expansion, mut ranks) = (Expansion::default(), Vec::new());
            for keys in keys.chunks(machine.batch * words) {
                job.budget.check()?;
                machine.expand(keys, &mut expansion)?;
                counts += Counts::of(&self.symmetry, keys.len() / words, &mut expansion);
                let mut least = keys.to_vec();
                self.order.canonicalise(&self.symmetry, &mut least, &mut expansion.registers);
                self.ranking.rank(machine.kernels, &machine.layout, keys, &mut ranks);
                if least != keys || ranks.iter().any(|&its| its != rank) || !expansion.broken.is_empty() {
                    return Err(wrong("it holds a position that does not belong there"));
                }
            }
            Ok(counts)
        })?;
        let mut counts = Counts::default();
        for more in blocks {
            counts += more;
        }
        let Counts { positions, moves, ended, .. } = counts;
        if facts != (LayerFacts { positions, moves, ended, ..facts.clone() }) {
            return Err(wrong("its counts are wrong"));
        }
        Ok(positions)
    }
}
