//! The arena for any rules: routines on the words of a state.

mod compile;
mod forks;
mod images;
mod influence;

use std::sync::{Arc, OnceLock};

use self::compile::cut;
use self::forks::Fork;
use self::images::Images;
use super::Options;
use super::arena::{Appraisal, Arena, EVERYWHERE, Key, LARGEST_SCORE, MoveId, Score, Sight, Style, Zone};

use super::inquiry::Solver;
use super::team::Team;
use crate::backend::Kernels;
use crate::backend::word::{Library, Planes, Routine};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Ground, Play, Position};

/// The most words in a state.
const WIDEST: usize = 32;
/// The most words of lanes in a fork.
const MASKS: usize = 8;

// The cells that a fork fills.
/// 0 if play goes on, `BROKEN`, or `ENDED` plus four times the score.
const END: usize = 0;
const BRANCHES: usize = 1;
/// Not zero if a move wins at once.
const WINS: usize = 2;
const FIRST_MASK: usize = 3;
const BROKEN: u64 = 1;
const ENDED: u64 = 2;
type Cells = [u64; FIRST_MASK + MASKS];

/// An appraisal fills six cells and then the key. They are whether the mover and the other player can still win, the
/// other's threats, the other's lead in live lines and material, and the mover's score that is secure, and that is banked.
const FIRST_KEY: usize = 6;
/// Enough for the routines of any symmetry that is worth using.
const IMAGE_SCRATCH: usize = 1 << 11;

// The promise of a move: for each threat that it leaves, each line that is live for its player and not for the other,
// each reply that it takes away, and each point that it secures; for another turn; and for the best history.
const THREAT: i32 = 1024;
const LIVE_LINE: i32 = 64;
const REPLY: i32 = 64;
const POINT: i32 = 128;
const AGAIN: i32 = 256;
const HISTORY: i32 = 256;

struct MoverRoutines {
    /// The first fork of each tier.
    tiers: Vec<usize>,
    /// The end, where there is no move.
    late: Routine,
    appraisal: Routine,
    /// Whether this player can still win.
    hope: Routine,
}

/// What a move does: first its routine, if it has one, and then its fixed bits.
struct Effect<State = Vec<u64>> {
    routine: Option<Routine>,
    cleared: State,
    set: State,
    /// Unless a routine says.
    again: bool,
    again_routine: Option<Routine>,
}

/// The compiled rules, for states of any width.
struct Routines {
    ground: Arc<Ground>,
    planes: Planes,
    library: Library,
    movers: Vec<MoverRoutines>,
    forks: Vec<Fork>,
    effects: Vec<Effect>,
    largest_score: Score,
    least_win: Score,
    /// Whether moves make threats.
    has_lines: bool,
    /// The bits of the banks.
    banks: Vec<u64>,
    priors: Vec<f32>,
    /// For each move, the cell that it claims; empty unless wins have zones.
    cells: Vec<Zone>,
    operations: usize,
    insights: Vec<&'static str>,
}

/// A solver for any question, and the size of the largest score. `None` if the rules are too large.
pub(super) fn solver(ground: &Arc<Ground>, options: &Options) -> Result<Option<(Box<dyn Solver>, Score)>> {
    let planes = Planes::new(ground);
    if planes.words > WIDEST {
        return Ok(None);
    }
    let Some(routines) = compile::compile(ground, planes, options)? else { return Ok(None) };
    let largest_score = routines.largest_score;
    let solver = match routines.planes.words {
        1 => Compiled::<1>::solver(routines, options),
        2 => Compiled::<2>::solver(routines, options),
        3..=4 => Compiled::<4>::solver(routines, options),
        _ => Compiled::<WIDEST>::solver(routines, options),
    };
    Ok(Some((solver?, largest_score)))
}

#[derive(Clone, Copy)]
struct Node<const W: usize> {
    state: [u64; W],
    cells: Cells,
    /// The fork that filled the cells.
    fork: u32,
    mover: u8,
}

struct Compiled<const W: usize> {
    routines: Routines,
    effects: Vec<Effect<[u64; W]>>,
    /// What the mover is changed by when the turn passes.
    turn: u8,
    kernels: Kernels,
    images: OnceLock<Images>,
}

impl<const W: usize> Compiled<W> {
    fn solver(mut routines: Routines, options: &Options) -> Result<Box<dyn Solver>> {
        let effects = routines.effects.drain(..).map(|Effect { routine, cleared, set, again, again_routine }| Effect {
            routine,
            cleared: padded(&cleared),
            set: padded(&set),
            again,
            again_routine,
        });
        let effects = effects.collect();
        let turn = (routines.ground.play == Play::Partizan).into();

        let arena = Self { routines, effects, turn, kernels: options.kernels, images: OnceLock::new() };
        Ok(Box::new(Team::new(arena, options)?))
    }

    /// Hands on the legal moves under a fork, until `take` has had enough. Says whether it has.
    fn walk(
        &self,
        state: &[u64],
        fork: &Fork,
        cells: &Cells,
        scratch: &mut [u64],
        take: &mut impl FnMut(MoveId) -> bool,
    ) -> bool {
        for (branches, &mask) in fork.branches.iter().zip(&cells[FIRST_MASK..]) {
            for branch in lanes(mask).map(|lane| branches[lane]) {
                let is_enough = if let Some(played) = branch.as_move() {
                    take(played)
                } else {
                    let fork = &self.routines.forks[branch.fork()];
                    let mut cells = Cells::default();
                    self.routines.library.run(fork.routine, state, &mut cells, scratch);
                    self.walk(state, fork, &cells, scratch, take)
                };
                if is_enough {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn has_move(&self, node: &Node<W>, fork: &Fork, scratch: &mut [u64]) -> bool {
        node.cells[BRANCHES] != 0 && (fork.is_flat || self.walk(&node.state, fork, &node.cells, scratch, &mut |_| true))
    }

    #[inline(always)]
    fn can_win(&self, state: &[u64; W], player: usize, scratch: &mut [u64]) -> bool {
        let mut hope = [0];
        self.routines.library.run(self.routines.movers[player].hope, state, &mut hope, scratch);
        hope != [0]
    }

    /// Goes on where the first tier has no move.
    fn look_further(&self, node: &mut Node<W>, scratch: &mut [u64]) -> Sight {
        let Routines { library, forks, movers, .. } = &self.routines;
        let mover = &movers[usize::from(node.mover)];
        for &fork in &mover.tiers[1..] {
            node.fork = fork as u32;
            library.run(forks[fork].routine, &node.state, &mut node.cells, scratch);
            if self.has_move(node, &forks[fork], scratch) {
                return Sight::Open;
            }
        }
        let mut end = [0];
        library.run(mover.late, &node.state, &mut end, scratch);
        Sight::Ended(cut(end[0] as i64 >> 2))
    }

    #[inline(always)]
    fn appraisal(&self, state: &[u64; W], mover: u8, key: &mut Key<W>, scratch: &mut [u64]) -> [u64; FIRST_KEY] {
        let (cells, scratch) = scratch.split_at_mut(FIRST_KEY + W);
        self.routines.library.run(self.routines.movers[usize::from(mover)].appraisal, state, cells, scratch);
        let words = self.routines.planes.words;
        key.words = std::array::from_fn(|word| if W <= 2 || word < words { cells[FIRST_KEY + word] } else { 0 });
        key.mover = mover;
        key.banked = cells[FIRST_KEY - 1] as Score;
        std::array::from_fn(|cell| cells[cell])
    }
}

fn padded<const W: usize>(words: &[u64]) -> [u64; W] {
    std::array::from_fn(|word| words.get(word).copied().unwrap_or(0))
}

#[inline(always)]
fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl<const W: usize> Arena<W> for Compiled<W> {
    type Node = Node<W>;

    const BLANK: Node<W> = Node { state: [0; W], cells: [0; FIRST_MASK + MASKS], fork: 0, mover: 0 };

    fn key_words(&self) -> usize {
        self.routines.planes.words
    }

    fn scratch_cells(&self) -> usize {
        (FIRST_KEY + W + self.routines.library.scratch_cells()).max(IMAGE_SCRATCH)
    }

    fn priors(&self) -> Vec<f32> {
        self.routines.priors.clone()
    }

    fn description(&self) -> String {
        let Routines { library, operations, planes, insights, .. } = &self.routines;
        let how = if library.is_native() { "as machine code" } else { "interpreted" };
        let derived = if insights.is_empty() { String::new() } else { format!(" It derives {}.", insights.join(", ")) };
        format!("Search runs {operations} word operations {how}, on states of {} bits.{derived}", 64 * planes.words)
    }

    fn node(&self, position: &Position) -> Node<W> {
        let mut node = Node { mover: position.mover, ..Self::BLANK };
        self.routines.planes.pack(&position.slots, &mut node.state);
        node
    }

    fn position(&self, node: &Node<W>) -> Position {
        Position { slots: self.routines.planes.unpack(&node.state), mover: node.mover }
    }

    #[inline(always)]
    fn look(&self, node: &mut Node<W>, scratch: &mut [u64]) -> Sight {
        let first = self.routines.movers[usize::from(node.mover)].tiers[0];
        let fork = &self.routines.forks[first];
        node.fork = first as u32;
        self.routines.library.run(fork.routine, &node.state, &mut node.cells, scratch);
        match node.cells[END] {
            0 if !self.has_move(node, fork, scratch) => self.look_further(node, scratch),
            0 if node.cells[WINS] == 0 => Sight::Open,
            0 => Sight::WinsAtOnce(self.routines.least_win),
            BROKEN => Sight::Broken,
            end => Sight::Ended(cut(end as i64 >> 2)),
        }
    }

    #[inline(always)]
    fn moves(&self, node: &Node<W>, scratch: &mut [u64], moves: &mut Vec<MoveId>) {
        let fork = &self.routines.forks[node.fork as usize];
        if fork.is_flat {
            for (branches, &mask) in fork.branches.iter().zip(&node.cells[FIRST_MASK..]) {
                lanes(mask).for_each(|lane| moves.push(branches[lane].fork() as MoveId));
            }
        } else {
            self.walk(&node.state, fork, &node.cells, scratch, &mut |played| {
                moves.push(played);
                false
            });
        }
    }

    #[inline(always)]
    fn play(&self, node: &Node<W>, played: MoveId, child: &mut Node<W>, scratch: &mut [u64]) -> bool {
        let library = &self.routines.library;
        let effect = &self.effects[played as usize];
        if let Some(routine) = effect.routine {
            library.run(routine, &node.state, &mut child.state, scratch);
            for word in 0..W {
                // Word by word, since a wider load would have to wait for the routine's stores.
                child.state[word] = std::hint::black_box(child.state[word]) & !effect.cleared[word] | effect.set[word];
            }
        } else {
            child.state = std::array::from_fn(|word| node.state[word] & !effect.cleared[word] | effect.set[word]);
        }
        let again = effect.again_routine.map_or(effect.again, |routine| {
            library.run(routine, &node.state, &mut child.cells, scratch);
            child.cells[0] != 0
        });
        child.mover = node.mover ^ if again { 0 } else { self.turn };
        again
    }

    #[inline(always)]
    fn appraise(&self, node: &Node<W>, again: bool, key: &mut Key<W>, scratch: &mut [u64]) -> Appraisal {
        let [can_win, can_lose, threats, standing, lead, _] = self.appraisal(&node.state, node.mover, key, scratch);

        let for_the_other = THREAT * threats as i32 + LIVE_LINE * standing as i32 - POINT * cut(lead as i64);
        Appraisal {
            low: if can_lose == 0 { 0 } else { -LARGEST_SCORE },
            high: if can_win == 0 { 0 } else { LARGEST_SCORE },
            promise: if again { AGAIN - for_the_other } else { for_the_other - REPLY * node.cells[BRANCHES] as i32 },
        }
    }

    fn prove_symmetry(&self, budget: &Budget) -> Result<()> {
        if self.images.get().is_none() {
            let mut images = Images::prove(&self.routines.ground, &self.routines.planes, self.kernels, budget)?;
            if images.library.scratch_cells() > IMAGE_SCRATCH {
                images.elements.clear();
            }
            self.images.get_or_init(|| images);
        }
        Ok(())
    }

    #[inline(always)]
    fn symmetry_order(&self) -> usize {
        self.images.get().map_or(1, |images| 1 + images.elements.len())
    }

    fn least_key(&self, node: &Node<W>, key: &mut Key<W>, scratch: &mut [u64]) {
        let Some(images) = self.images.get() else { return };
        let own = (node.mover, node.state);
        let mut least = own;
        let mut image = [0; W];
        for &(routine, exchanges_players) in &images.elements {
            images.library.run(routine, &node.state, &mut image, scratch);
            least = least.min((node.mover ^ u8::from(exchanges_players), image));
        }
        if least != own {
            self.appraisal(&least.1, least.0, key, scratch);
        }
    }

    fn banks(&self) -> [u64; W] {
        padded(&self.routines.banks)
    }

    fn style(&self) -> Style {
        Style { history: HISTORY, small_tree: if self.routines.has_lines { 0.25 } else { 1.0 }, is_sign_only: false }
    }

    fn influence(&self, node: &Node<W>, moves: &[MoveId], samples: u32, scratch: &mut [u64], promise: &mut [i32]) {
        self.sample_influence(node, moves, samples, scratch, promise);
    }

    fn has_zones(&self) -> bool {
        !self.routines.cells.is_empty()
    }

    #[inline(always)]
    fn zone_of_move(&self, played: MoveId) -> Zone {
        self.routines.cells[played as usize]
    }

    fn zone_of_end(&self, node: &Node<W>, scratch: &mut [u64]) -> Zone {
        // An early end is a loss by a rule that more cells cannot undo.
        if node.cells[END] == 0 || self.can_win(&node.state, node.mover.into(), scratch) { EVERYWHERE } else { 0 }
    }
}
