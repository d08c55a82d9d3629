//! Finding the legal moves. A *fork* tests many guards at once, one in each lane of a few words. Where moves are many,
//! a lane stands for a run of them that share some conditions, and leads to a further fork.

use rustc_hash::FxHashMap;

use super::MASKS;
use super::compile::Compiler;
use crate::backend::word::{Lane, Output, Routine, Vector, Word, pack};
use crate::error::Result;
use crate::ground::{Node, Term};
use crate::search::contest::arena::MoveId;

use crate::search::contest::insight::tests;
use crate::search::contest::stages::Guarded;

/// A shorter run of moves is tested move by move.
const SHORTEST_RUN: usize = 4;
/// Below the first fork, no more moves than this are tested at once unless they have nothing in common.
const WIDEST_TWIG: usize = 32;

/// What a lane stands for. The top bit tells a fork from a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Branch(u32);

impl Branch {
    const FORK: u32 = 1 << 31;

    #[inline(always)]
    pub fn as_move(self) -> Option<MoveId> {
        (self.0 & Self::FORK == 0).then_some(self.0)
    }

    #[inline(always)]
    pub fn fork(self) -> usize {
        (self.0 & !Self::FORK) as usize
    }
}

pub(super) struct Fork {
    /// Leaves the masks in the cells from [`super::FIRST_MASK`], and their number of bits in [`super::BRANCHES`].
    pub routine: Routine,
    /// For each mask.
    pub branches: Vec<[Branch; 64]>,
    pub is_flat: bool,
}

/// The branches of a fork, word by word, each with its lane and its condition.
pub(super) type Lanes = Vec<Vec<(Lane, (Branch, Term))>>;

/// A move, with the conditions that the forks above it have not tested.
#[derive(Clone)]
struct Candidate {
    id: MoveId,
    conditions: Vec<Term>,
}

impl Compiler<'_> {
    /// The lanes of a tier's first fork. The forks below it are made too.
    pub(super) fn lanes(&mut self, tier: &[Guarded]) -> Result<Lanes> {
        let conditions = |guard| self.words.terms.conjuncts(guard).to_vec();
        let moves = tier.iter().map(|guarded| Candidate { id: guarded.id, conditions: conditions(&guarded.guard) });
        self.spread(&moves.collect::<Vec<_>>(), self.options.tuning.most_flat_moves)
    }

    fn spread(&mut self, moves: &[Candidate], most_flat: usize) -> Result<Lanes> {
        self.options.budget.check()?;
        if moves.len() <= most_flat {
            let branches: Vec<_> = moves.iter().map(|candidate| self.leaf(candidate)).collect();
            let lanes = self.anchored(branches.clone());
            if lanes.len() <= MASKS {
                return Ok(lanes);
            }
            // Only the moves of a first fork are looked at for threats, which is worth a word of unaligned tests.
            if most_flat > WIDEST_TWIG && branches.len() <= 64 {
                return Ok(pack(branches.into_iter().map(|branch| (None, branch))));
            }
        }
        let mut branches = Vec::new();
        let mut rest = moves;
        for length in run_lengths(moves) {
            let run = rest.split_off(..length).unwrap_or_default();
            if length < SHORTEST_RUN {
                branches.extend(run.iter().map(|candidate| self.leaf(candidate)));
                continue;
            }
            let is_shared = |part: &Term| run.iter().all(|candidate| candidate.conditions.binary_search(part).is_ok());
            let shared: Vec<Term> = run[0].conditions.iter().copied().filter(is_shared).collect();
            let mut run = run.to_vec();
            for candidate in &mut run {
                candidate.conditions.retain(|part| shared.binary_search(part).is_err());
            }
            let lanes = stacker::maybe_grow(128 << 10, 4 << 20, || self.spread(&run, WIDEST_TWIG.min(most_flat)))?;
            branches.push((self.twig(&lanes), self.words.terms.all(shared)));
        }
        loop {
            let lanes = self.anchored(branches.clone());
            if lanes.len() <= MASKS {
                return Ok(lanes);
            }
            if branches.len() <= 64 * MASKS {
                return Ok(pack(branches.into_iter().map(|branch| (None, branch))));
            }
            let chunks = branches.chunks(64 * MASKS).map(|chunk| pack(chunk.iter().map(|&branch| (None, branch))));
            branches = chunks.map(|lanes| (self.twig(&lanes), Term::TRUE)).collect();
        }
    }

    fn leaf(&mut self, candidate: &Candidate) -> (Branch, Term) {
        (Branch(candidate.id), self.words.terms.all(candidate.conditions.iter().copied()))
    }

    /// Gives each move the lane of a slot that it sets, so that moves of one kind line up with the planes.
    fn anchored(&self, branches: Vec<(Branch, Term)>) -> Lanes {
        if branches.len() > 64 * MASKS {
            return vec![Vec::new(); MASKS + 1];
        }
        let planes = &self.words.planes;
        let lanes_of = |(branch, condition): &(Branch, Term)| -> Vec<Lane> {
            let tested = tests(&self.words.terms, condition).map(|test| test.0);
            let effects = branch.as_move().iter().flat_map(|&id| &self.moves[id as usize].effects).collect::<Vec<_>>();
            let set = effects.into_iter().filter(|effect| matches!(self.words.terms.node(effect.1), Node::Const(_)));
            let tested: Vec<_> = tested.collect();
            let mut slots: Vec<_> = set.map(|effect| effect.0).filter(|slot| tested.contains(slot)).collect();
            if slots.is_empty() {
                slots = tested;
            }
            slots.into_iter().filter(|&slot| planes.is_in_planes(slot)).map(|slot| planes.bits(slot)[0].lane).collect()
        };
        let mut kinds: Vec<_> = branches.into_iter().map(|branch| (lanes_of(&branch), branch)).collect();
        kinds.sort_by_cached_key(|(lanes, _)| lanes.iter().map(|lane| lane.wrapping_sub(lanes[0])).collect::<Vec<_>>());
        pack(kinds.into_iter().map(|(lanes, branch)| (lanes.first().copied(), branch)))
    }

    fn twig(&mut self, lanes: &Lanes) -> Branch {
        let (outputs, _) = self.test_lanes(lanes);
        Branch(Branch::FORK | self.add_fork(lanes, &outputs) as u32)
    }

    /// The outputs of a fork, and its masks.
    pub(super) fn test_lanes(&mut self, lanes: &Lanes) -> (Vec<Output>, Vec<Word>) {
        let masks: Vec<Word> =
            lanes.iter().map(|word| self.words.vector(&conditions(word, |_, guard| guard))).collect();
        let mut outputs: Vec<Output> =
            (super::FIRST_MASK..).zip(&masks).map(|(cell, &mask)| Output::Store(cell, mask)).collect();
        outputs.push(Output::Store(super::BRANCHES, self.count(&masks)));
        (outputs, masks)
    }

    pub(super) fn count(&mut self, masks: &[Word]) -> Word {
        masks.iter().fold(Word::ZERO, |sum, &mask| {
            let count = self.words.code.count_ones(mask);
            self.words.code.add(sum, count)
        })
    }

    pub(super) fn add_fork(&mut self, lanes: &Lanes, outputs: &[Output]) -> usize {
        let by_lane = |word: &Vec<(Lane, (Branch, Term))>| {
            let mut branches = [Branch(0); 64];
            for &(lane, (branch, _)) in word {
                branches[lane as usize] = branch;
            }
            branches
        };
        self.forks.push(Fork {
            routine: self.linker.add(&self.words.code, outputs),
            branches: lanes.iter().map(by_lane).collect(),
            is_flat: lanes.iter().flatten().all(|(_, (branch, _))| branch.as_move().is_some()),
        });
        self.forks.len() - 1
    }
}

/// Some condition for each lane of a word, from its branch and its guard.
pub(super) fn conditions(word: &[(Lane, (Branch, Term))], mut of: impl FnMut(Branch, Term) -> Term) -> Vector {
    word.iter().map(|&(lane, (branch, guard))| (lane, of(branch, guard))).collect()
}

/// Cuts the moves into runs, each as long as some condition of its first move lasts.
fn run_lengths(moves: &[Candidate]) -> Vec<usize> {
    let mut longest = vec![1; moves.len()];
    let mut later = FxHashMap::<Term, usize>::default();
    for (candidate, longest) in moves.iter().zip(&mut longest).rev() {
        later = candidate.conditions.iter().map(|&part| (part, later.get(&part).map_or(1, |run| run + 1))).collect();
        *longest = later.values().copied().max().unwrap_or(1);
    }
    let starts = std::iter::successors(Some(0), |&start| longest.get(start).map(|length| start + length));
    starts.filter_map(|start| longest.get(start).copied()).collect()
}
