//! Looking for a line of play to the image of a start. If there is one, a symmetry of the rules keeps the set of
//! positions, although it moves the start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Symmetry;
use crate::backend::{Expansion, Machine};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::Position;
use crate::space::lines::Key;
use crate::space::ranking::{self, Ranking};

/// The search gives up once it has met so many positions in all, or so many since it last came nearer to its target.
const PATIENCE: usize = 400_000;
const PATIENCE_A_STEP: usize = 40_000;
/// So many of the nearest positions are expanded together.
const BEAM: usize = 64;

pub(super) struct Recurrence<'a> {
    machine: &'a Machine,
    budget: &'a Budget,
    /// Only a guess, by which lines that seem never to come back are dropped.
    ranking: Ranking,
    highest_rank: u64,
    /// Each position that has been reached, and whether it has been expanded.
    met: IndexMap<Key, bool, FxBuildHasher>,
    /// The slot that each bit of a key belongs to.
    owners: Vec<u32>,
}

impl<'a> Recurrence<'a> {
    pub fn new(machine: &'a Machine, starts: &[Position], budget: &'a Budget) -> Result<Self> {
        let layout = &machine.layout;
        let keys = layout.keys(starts);
        let ranking = Ranking::guess(machine, &ranking::sample(machine, &Symmetry::default(), keys.clone(), budget)?);
        let mut ranks = Vec::new();
        ranking.rank(machine.kernels, layout, &keys, &mut ranks);
        let mut owners = vec![u32::MAX; layout.bits];
        layout.slots().for_each(|slot| owners[layout.field(slot)].fill(slot.0));
        let met = keys.chunks_exact(layout.words).map(|key| (key.into(), false)).collect();
        Ok(Self { machine, budget, ranking, highest_rank: ranks.into_iter().max().unwrap_or(0), met, owners })
    }

    /// Whether play is found to lead from a start to the position. It goes on from where earlier searches came to.
    pub fn reaches(&mut self, target: &Position) -> Result<bool> {
        let Machine { layout, kernels, batch, .. } = self.machine;
        let target = layout.key(target);
        let mut ranks = Vec::new();
        self.ranking.rank(*kernels, layout, &target, &mut ranks);
        if ranks[0] > self.highest_rank || self.met.len() >= PATIENCE {
            return Ok(self.met.contains_key(&target[..]));
        }
        let waiting = self.met.iter().enumerate().filter(|(_, (_, is_expanded))| !**is_expanded);
        let mut nearest: BinaryHeap<_> =
            waiting.map(|(i, (key, _))| Reverse((self.distance(key, &target), i))).collect();
        let mut expansion = Expansion::default();
        let (mut least, mut most) = (u32::MAX, PATIENCE);
        while let Some(&Reverse((distance, _))) = nearest.peek()
            && !self.met.contains_key(&target[..])
            && self.met.len() < most
        {
            if distance < least {
                (least, most) = (distance, PATIENCE.min(self.met.len() + PATIENCE_A_STEP));
            }
            self.budget.check()?;
            let mut keys = Vec::new();
            for Reverse((_, place)) in std::iter::from_fn(|| nearest.pop()).take(BEAM.min(*batch)) {
                self.met[place] = true;
                keys.extend(self.met.keys()[place].iter());
            }
            self.machine.expand(&keys, &mut expansion)?;
            self.ranking.rank(*kernels, layout, &expansion.children, &mut ranks);
            for (child, _) in
                expansion.children.chunks_exact(layout.words).zip(&ranks).filter(|it| *it.1 <= self.highest_rank)
            {
                let place = self.met.len();
                self.met.entry(child.into()).or_insert(false);
                if self.met.len() > place {
                    nearest.push(Reverse((self.distance(child, &target), place)));
                }
            }
        }
        Ok(self.met.contains_key(&target[..]))
    }

    /// The number of slots in which two keys differ, with the mover as one more.
    fn distance(&self, a: &[u64], b: &[u64]) -> u32 {
        let mut last = None;
        let mut distance = 0;
        for (word, (a, b)) in a.iter().zip(b).enumerate() {
            let mut differing = a ^ b;
            while differing != 0 {
                let owner = Some(self.owners[64 * word + differing.trailing_zeros() as usize]);
                distance += u32::from(std::mem::replace(&mut last, owner) != owner);
                differing &= differing - 1;
            }
        }
        distance
    }
}
