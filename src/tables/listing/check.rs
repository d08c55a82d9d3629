//! Checking a listing against the rules.

use std::collections::BTreeSet;

use super::pages::LayerPages;
use super::{LayerFacts, Listing, Step};
use crate::backend::{Expansion, compare_keys};
use crate::error::Result;
use crate::ground::Position;
use crate::space::Counts;
use crate::tables::audit::{Audit, check_labels, check_symmetry};
use crate::tables::format::damaged;
use crate::tables::job::{Job, map};
use crate::tables::label::Labeller;

/// The symmetry is tried on a position from each of so many blocks of a layer.
const SAMPLED_BLOCKS: usize = 4;

impl Listing {
    /// It has to hold the `starts`, if they are known.
    pub(in crate::tables) fn check(&self, job: &Job, starts: &[Position], audit: &mut Audit) -> Result<()> {
        let mut steps = self.steps()?;
        // Labels can be judged only once every layer is there, and all the shares of a layer are judged together.
        let is_shared_out =
            |step: Step| (0..self.shares().count).all(|share| self.file(Step { share, ..step }).path.exists());
        steps.retain(|&step| {
            step.labels.is_none() || step.share == 0 && self.layer_of(step.rank, 0).is_some() && is_shared_out(step)
        });
        let passes =
            steps.iter().map(|step| step.labels.map(|kind| kind as usize)).collect::<BTreeSet<_>>().len() as u64;
        let phase =
            job.budget.phase("verifying", self.is_listed().then(|| passes.saturating_mul(self.counts().positions)));
        for step in steps.into_iter().rev() {
            let Some(kind) = step.labels else {
                audit.files(self.check_keys(job, step).map(|positions| phase.advance(positions)).map(|()| vec![0]))?;
                continue;
            };
            audit.files(job.in_shares(self.shares().count, &|job| {
                let keys = Step { share: job.peers.own(), labels: None, ..step };
                let layer = self.layer_of(keys.rank, keys.share).expect("every layer has every share");
                let atlas = LayerPages::new(self, layer, kind, true)?;
                let labeller = Labeller { job, atlas: &atlas, stakes: &self.stakes(kind)?, phase: &phase };
                check_labels(&labeller, self.column(layer, kind)?, &|mishap| self.blame(keys, mishap))
            }))?;
        }
        for start in starts.iter().filter(|_| self.is_listed()) {
            let lacks = || damaged(&self.manifest.path(), "its table does not hold its start");
            audit.note(self.holds(start).and_then(|holds| if holds { Ok(()) } else { Err(lacks()) }))?;
        }
        audit.is_finished &= self.is_labelled();
        Ok(())
    }

    /// Gives the number of positions.
    fn check_keys(&self, job: &Job, step @ Step { rank, share, .. }: Step) -> Result<u64> {
        let (run, facts) = self.open_keys(rank, share)?;
        let machine = job.machine;
        let words = job.words();
        let wrong = |how: &str| damaged(&self.file(step).path, how);
        let blocks = map(run.block_count(), &|block| {
            let mut keys = run.block(block)?.into_owned();
            let bounds = &run.firsts()[block * words..];
            let next = bounds.get(words..2 * words);
            if keys[..words] != bounds[..words]
                || !keys.chunks(words).chain(next).is_sorted_by(|a, b| compare_keys(a, b).is_lt())
            {
                return Err(wrong("its keys are not in order"));
            }
            if self.is_shared() && keys.chunks(words).any(|key| self.shares().owner(key) != share) {
                return Err(wrong("it holds a position of another share"));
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
