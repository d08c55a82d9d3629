//! The keys that exploring sets out from, and listing every assignment that meets the invariants.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Limits;
use crate::backend::{Gauge, LANES, Layout, Machine, Registers};
use crate::budget::{Budget, in_units};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Ground, Position, Referee, SlotId, Substitution, Term};

/// With no ground invariants to prune by, every assignment has to be tried.
const SLOW_COMBINATIONS: u64 = 1 << 22;
/// Give up once the invariants have been rewritten into this many terms.
const MAX_EFFORT: usize = 4_000_000;
/// Less than any space needs for a position.
const BYTES_A_POSITION: u64 = 4;
/// So many times as many may go to disk. Their prefixes and the index of their blocks stay in memory.
const MORE_ON_DISK: u64 = 32;

/// Keys, as prefixes that each go with every key of one list of endings.
#[derive(Default)]
pub(crate) struct Seeds {
    prefixes: Vec<(Vec<u64>, usize)>,
    endings: Vec<Vec<u64>>,
}

/// What the invariants still ask once the first slots are filled. Fillings that leave the same demand share one.
struct Demand {
    /// One such filling.
    example: Vec<u64>,
    /// Each code of the next slot that may still do, with the demand that it leaves.
    next: Vec<(u32, usize)>,
    completions: u64,
}

impl Seeds {
    pub fn these(layout: &Layout, positions: &[Position]) -> Self {
        let distinct: BTreeSet<&Position> = positions.iter().collect();
        Self { prefixes: vec![(vec![0; layout.words], 0)], endings: vec![layout.keys(distinct)] }
    }

    /// Positions at which the invariants cannot be evaluated are kept, so that exploring reports them.
    pub fn all(machine: &Machine, limits: &Limits) -> Result<Self> {
        let budget = &limits.budget;
        let mut seeds = Self::default();
        for mover in 0..machine.layout.play.movers() {
            if let Some(rules) = machine.rules() {
                seeds.add_pruned(machine, rules.heads(), mover, limits)?;
            } else if let Some(referee) = machine.referee() {
                seeds.add_tried(&machine.layout, referee, mover, budget)?;
            }
        }
        Ok(seeds)
    }

    pub fn groups(&self) -> usize {
        self.prefixes.len()
    }

    pub fn len(&self, words: usize) -> usize {
        self.prefixes.iter().map(|&(_, endings)| self.endings[endings].len() / words).sum()
    }

    /// Replaces `keys` by those of one group.
    pub fn read(&self, group: usize, keys: &mut Vec<u64>) {
        let (prefix, endings) = &self.prefixes[group];
        *keys = joined(prefix, &self.endings[*endings]);
    }

    /// Some of the keys, from all over.
    pub fn sample(&self, words: usize, count: usize) -> Vec<u64> {
        self.draw(words, count, &mut fastrand::Rng::with_seed(0))
    }

    /// So many keys, of which some may be the same.
    pub fn draw(&self, words: usize, count: usize, random: &mut fastrand::Rng) -> Vec<u64> {
        let mut sample = Vec::new();
        for _ in 0..count {
            let Some((prefix, endings)) = random.choice(&self.prefixes) else { break };
            sample.extend(
                random.choice(self.endings[*endings].chunks_exact(words)).map_or(vec![], |end| joined(prefix, end)),
            );
        }
        sample
    }

    fn add_pruned(&mut self, machine: &Machine, ground: &Ground, mover: u8, limits: &Limits) -> Result<()> {
        let budget = &limits.budget;
        let layout = &machine.layout;
        let side = &ground.sides[usize::from(mover)];
        let mut terms = ground.terms.clone();
        let wanted = terms.or(side.invariant, side.invariant_fault);
        let split = (0..=layout.sizes.len())
            .rev()
            .take_while(|&first| combinations(layout, first) <= machine.tuning.tail_combinations)
            .last();
        let split = split.unwrap_or(layout.sizes.len());
        let root = layout.key(&Position { slots: Vec::new(), mover });
        let demand = |example| Demand { example, next: Vec::new(), completions: 0 };
        let mut levels = vec![IndexMap::<Term, Demand, FxBuildHasher>::from_iter([(wanted, demand(root.clone()))])];
        let mut effort = 0;
        for slot in layout.slots().take(split) {
            let mut next = IndexMap::default();
            for code in 0..layout.sizes[slot.index()] {
                let mut filled = Substitution::new([(slot, terms.constant(code.into()))]);
                for (&term, earlier) in &mut levels[slot.index()] {
                    let left = filled.apply(&mut terms, term);
                    if left != Term::FALSE {
                        let entry = next.entry(left);
                        earlier.next.push((code, entry.index()));
                        entry.or_insert_with(|| demand(with_code(layout, &earlier.example, slot, code)));
                    }
                    effort += layout.words;
                    if effort + filled.len() > MAX_EFFORT {
                        return Err(too_many(layout, "the invariants rule out too few of them early"));
                    }
                    budget.check()?;
                }
                effort += filled.len();
            }
            levels.push(next);
        }
        let gauge = Gauge::new(&terms, &[wanted], layout, machine.kernels)?;
        let tails = every_tail(layout, split);
        let first_ending = self.endings.len();
        let mut registers = Registers::default();
        for last in levels[split].values_mut() {
            let mut endings = Vec::new();
            for tails in tails.chunks(LANES * layout.words) {
                let holds = gauge.read(&joined(&last.example, tails), &mut registers).holds(0);
                holds.for_each(|lane| endings.extend_from_slice(&tails[lane * layout.words..][..layout.words]));
            }
            last.completions = (endings.len() / layout.words) as u64;
            self.endings.push(endings);
            budget.check()?;
        }
        for level in (0..split).rev() {
            let (earlier, later) = levels.split_at_mut(level + 1);
            for demand in earlier[level].values_mut() {
                demand.completions =
                    demand.next.iter().fold(0, |sum, &(_, next)| later[0][next].completions.saturating_add(sum));
            }
        }
        if levels[0][0].completions
            > budget.memory().saturating_mul(if limits.has_disk { MORE_ON_DISK } else { 1 }) / BYTES_A_POSITION
        {
            let why =
                format!("those that meet the invariants do not fit the memory limit of {}", in_units(budget.memory()));
            return Err(too_many(layout, &why));
        }
        let mut pending = vec![(0, 0, root)];
        while let Some((level, index, key)) = pending.pop() {
            let demand = &levels[level][index];
            if demand.completions > 0 && level == split {
                self.prefixes.push((key, first_ending + index));
            } else if demand.completions > 0 {
                let slot = SlotId(level as u32);
                pending.extend(
                    demand.next.iter().map(|&(code, next)| (level + 1, next, with_code(layout, &key, slot, code))),
                );
                budget.check()?;
            }
        }
        Ok(())
    }

    fn add_tried(&mut self, layout: &Layout, referee: &dyn Referee, mover: u8, budget: &Budget) -> Result<()> {
        if combinations(layout, 0) > SLOW_COMBINATIONS {
            return Err(too_many(
                layout,
                &format!("at most {SLOW_COMBINATIONS} can be tried when the rules are not ground"),
            ));
        }
        let prefix = layout.key(&Position { slots: Vec::new(), mover });
        let mut endings = Vec::new();
        for tail in every_tail(layout, 0).chunks_exact(layout.words) {
            budget.check()?;
            match referee.meets_invariants(&Position { mover, ..layout.position(tail) }) {
                Ok(false) => {}
                Err(error) if error.kind() != ErrorKind::Input => return Err(error),
                _ => endings.extend_from_slice(tail),
            }
        }
        self.prefixes.push((prefix, self.endings.len()));
        self.endings.push(endings);
        Ok(())
    }
}

/// The number of ways to fill the slots from `first` on.
fn combinations(layout: &Layout, first: usize) -> u64 {
    layout.sizes[first..].iter().fold(1, |product, &size| product.saturating_mul(size.into()))
}

/// Each of those ways, as a key.
fn every_tail(layout: &Layout, first: usize) -> Vec<u64> {
    layout.slots().skip(first).fold(vec![0; layout.words], |tails, slot| {
        let empty = vec![0; layout.words];
        (0..layout.sizes[slot.index()])
            .flat_map(|code| joined(&with_code(layout, &empty, slot, code), &tails))
            .collect()
    })
}

fn with_code(layout: &Layout, key: &[u64], slot: SlotId, code: u32) -> Vec<u64> {
    let mut key = key.to_vec();
    layout.fill(&mut key, slot, code);
    key
}

fn joined(prefix: &[u64], endings: &[u64]) -> Vec<u64> {
    endings.iter().zip(prefix.iter().cycle()).map(|(ending, prefix)| ending | prefix).collect()
}

fn too_many(layout: &Layout, why: &str) -> Error {
    let digits: f64 = layout.sizes.iter().map(|&size| f64::from(size).log10()).sum();
    let digits = digits + f64::from(layout.play.movers()).log10();
    Error::limit(format!("`all` ranges over about 10^{digits:.0} assignments, and {why}"))
        .advise("state an `invariant` that every position of interest meets, or leave out `all`")
}
