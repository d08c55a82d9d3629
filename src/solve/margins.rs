//! The final score, when both players play for the best margin.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::backward::{Labels, Merit, Stakes};
use crate::backend::Expansion;
use crate::cgt::Dyadic;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::space::Space;

pub(crate) struct Margins {
    space: Arc<Space>,
    labels: Labels,
    /// The size of the score of each grade, largest first.
    sizes: Vec<Dyadic>,
}

impl Margins {
    /// Endless play counts as 0, and having no move as -1.
    pub fn solve(space: &Arc<Space>) -> Result<Self> {
        let machine = &space.machine;
        let threads = space.each_batch(<(Expansion, FxHashSet<i64>)>::default, |(expansion, scores), _, keys| {
            machine.expand(keys, expansion)?;
            scores.extend(expansion.ends.iter().map(|&(_, score)| score));
            Ok::<(), Error>(())
        })?;
        let scores: FxHashSet<i64> = threads.into_iter().flat_map(|(_, scores)| scores).collect();
        let sizes: BTreeSet<Dyadic> =
            scores.iter().map(|&score| machine.score(score).abs()).chain([Dyadic::ONE]).collect();
        let sizes: Vec<Dyadic> = sizes.into_iter().rev().collect();
        let merit =
            |score: &Dyadic| Merit::new(score.sign() as i32, sizes.partition_point(|size| *size > score.abs()) as u32);
        let ends: FxHashMap<i64, Merit> =
            scores.into_iter().map(|score| (score, merit(&machine.score(score)))).collect();
        let stuck = merit(&-&Dyadic::ONE);
        let highest_grade = sizes.len() as u32;
        let stakes = Stakes { ageing: 0, end: &|score| ends[&score], stuck, highest_grade };
        Ok(Self { space: Arc::clone(space), labels: Labels::solve(space, &stakes, "finding margins")?, sizes })
    }

    pub fn margin(&self, position: &Position) -> Option<Dyadic> {
        let merit = self.labels.get(self.space.place(position)?);
        Some(match merit.sign() {
            0 => Dyadic::ZERO,
            1 => self.sizes[merit.grade() as usize].clone(),
            _ => -&self.sizes[merit.grade() as usize],
        })
    }
}
