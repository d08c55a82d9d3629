//! Trying a relabelling on sampled positions. That rules out most of them far sooner than a proof could fail.

use fastrand::Rng;

use super::element::Element;
use crate::backend::{Expansion, Machine};
use crate::error::Result;
use crate::ground::Position;

const WALKS: usize = 8;
const WALK_LENGTH: usize = 40;
/// The children of only so many positions are compared.
const CLOSELY_COMPARED: usize = 6;

pub(super) struct Trial<'a> {
    machine: &'a Machine,
    pub positions: Vec<Position>,
    findings: Vec<Finding>,
    expansion: Expansion,
}

/// What the rules make of one position.
#[derive(Clone, Default, PartialEq)]
struct Finding {
    is_broken: bool,
    is_goal: bool,
    end: Option<i64>,
    moves: usize,
    children: Vec<Position>,
}

impl<'a> Trial<'a> {
    /// Samples random walks from these keys.
    pub fn new(machine: &'a Machine, mut keys: Vec<u64>) -> Result<Self> {
        let words = machine.layout.words;
        let mut random = Rng::with_seed(0);
        let mut expansion = Expansion::default();
        let walks = WALKS.min(machine.batch);
        keys.truncate(walks * words);
        let mut met = keys.clone();
        for _ in 0..WALK_LENGTH {
            machine.expand(&keys, &mut expansion)?;
            let picked = random.choose_multiple(expansion.children.chunks_exact(words), walks);
            keys = picked.concat();
            met.extend(&keys);
        }
        let mut sample = random.choose_multiple(met.chunks_exact(words), machine.tuning.trial.min(machine.batch));
        random.shuffle(&mut sample);
        let positions: Vec<Position> = sample.into_iter().map(|key| machine.layout.position(key)).collect();
        let mut trial = Self { machine, positions: Vec::new(), findings: Vec::new(), expansion };
        trial.findings = trial.find(&positions)?;
        trial.positions = positions;
        Ok(trial)
    }

    /// Whether the element changes so little of the sample that it would cost more time than it saved.
    pub fn is_idle(&self, element: &Element) -> bool {
        8 * self.positions.iter().filter(|&at| element.apply(at) != *at).count() < self.positions.len()
    }

    pub fn passes(&mut self, element: &Element) -> Result<bool> {
        let images: Vec<Position> = self.positions.iter().map(|at| element.apply(at)).collect();
        let agrees = |(mut image, own): (Finding, &Finding)| {
            let mut children: Vec<Position> = own.children.iter().map(|child| element.apply(child)).collect();
            children.sort_unstable();
            image.children.sort_unstable();
            image == Finding { children, ..*own }
        };
        Ok(self.find(&images)?.into_iter().zip(&self.findings).all(agrees))
    }

    fn find(&mut self, positions: &[Position]) -> Result<Vec<Finding>> {
        let layout = &self.machine.layout;
        self.machine.expand(&layout.keys(positions), &mut self.expansion)?;
        let Expansion { links, children, ends, goals, broken, .. } = &self.expansion;
        let mut findings = vec![Finding::default(); positions.len()];
        for &lane in goals {
            findings[lane].is_goal = true;
        }
        for &(lane, score) in ends {
            findings[lane].end = Some(score);
        }
        for &lane in broken {
            findings[lane] = Finding { is_broken: true, ..Finding::default() };
        }
        for (link, child) in links.iter().zip(children.chunks_exact(layout.words)) {
            let finding = &mut findings[link.parent()];
            finding.moves += 1;
            finding.children.extend((link.parent() < CLOSELY_COMPARED).then(|| layout.position(child)));
        }
        Ok(findings)
    }
}
