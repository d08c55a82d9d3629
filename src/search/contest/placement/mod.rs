//! The arena for partizan games in which a move only ever rules others out, and the last player to move wins.
//!
//! A position is then no more than each player's set of legal moves, so all that no move can use drops out of the key.
//! Moves that a player has to themselves are only counted, and cancel those of the other.
//! Counting the moves that each player is sure of settles most positions long before the end.

mod conflicts;
mod counting;

use std::sync::{Arc, OnceLock};

use self::conflicts::{Conflicts, Set, members};
use super::Options;
use super::arena::{Appraisal, Arena, Key, MoveId, Sight, Style};
use super::inquiry::Solver;
use super::team::Team;
use crate::backend::Kernels;
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Ground, Position};
use crate::space;

/// A solver for outcomes, if the rules are of this kind and neither player has more than 128 moves.
pub(super) fn solver(ground: &Arc<Ground>, options: &Options) -> Result<Option<Box<dyn Solver>>> {
    if let Some(conflicts) = Conflicts::<u64>::prove(ground) {
        return Ok(Some(Box::new(Team::<_, 2>::new(Placement::new(ground, conflicts, options), options)?)));
    }
    let Some(conflicts) = Conflicts::<u128>::prove(ground) else { return Ok(None) };
    Ok(Some(Box::new(Team::<_, 4>::new(Placement::new(ground, conflicts, options), options)?)))
}

#[derive(Clone, Copy)]
struct Node<S> {
    /// For each player.
    legal: [S; 2],
    /// The moves that the other player can kill.
    endangered: [S; 2],
    /// The squares that the legal moves use.
    squares: [S; 2],
    /// The moves that the mover has in reserve, apart from the legal ones, less those of the other player.
    spare: i32,
    mover: u8,
}

/// A symmetry: for each player, where each of their moves goes.
struct Image {
    moves: [Vec<u8>; 2],
    exchanges_players: bool,
}

struct Placement<S> {
    ground: Arc<Ground>,
    conflicts: Conflicts<S>,
    kernels: Kernels,
    images: OnceLock<Vec<Image>>,
}

impl<S: Set> Placement<S> {
    /// Using up a spare move.
    const SPARE: MoveId = 2 * S::BITS as MoveId;

    fn new(ground: &Arc<Ground>, conflicts: Conflicts<S>, options: &Options) -> Self {
        Self { ground: Arc::clone(ground), conflicts, kernels: options.kernels, images: OnceLock::new() }
    }

    #[inline(always)]
    fn key<const W: usize>(node: &Node<S>) -> Key<W> {
        // One more spare move never harms, so a win with some is filed as a win with any more.
        Key {
            words: std::array::from_fn(|word| (node.legal[word % 2].into() >> (word / 2 * 64)) as u64),
            mover: node.mover,
            banked: 2 * node.spare,
        }
    }
}

impl<S: Set, const W: usize> Arena<W> for Placement<S> {
    type Node = Node<S>;

    const BLANK: Node<S> =
        Node { legal: [S::ZERO; 2], endangered: [S::ZERO; 2], squares: [S::ZERO; 2], spare: 0, mover: 0 };

    fn key_words(&self) -> usize {
        W
    }

    fn scratch_cells(&self) -> usize {
        0
    }

    fn priors(&self) -> Vec<f32> {
        vec![0.5; 2 * S::BITS + 1]
    }

    fn style(&self) -> Style {
        Style { history: 0, small_tree: 0.0, is_sign_only: true }
    }

    fn description(&self) -> String {
        "Moves only ever rule others out, so outcomes are searched on the sets of legal moves, by counting safe ones."
            .into()
    }

    fn node(&self, position: &Position) -> Node<S> {
        let mut values = self.ground.terms.at(&position.slots);
        let legal = [0, 1].map(|player| {
            let moves = self.ground.sides[player].moves.iter().enumerate();
            moves.filter(|(_, ground)| values.holds(ground.guard)).fold(S::ZERO, |legal, (m, _)| legal | S::ONE << m)
        });
        Node { legal, mover: position.mover, ..<Self as Arena<W>>::BLANK }
    }

    fn position(&self, _: &Node<S>) -> Position {
        unreachable!("these rules are proved never to fail")
    }

    #[inline(always)]
    fn look(&self, node: &mut Node<S>, _: &mut [u64]) -> Sight {
        self.kernels.run(
            #[inline(always)]
            || self.conflicts.tidy(node),
        );
        if node.legal[usize::from(node.mover & 1)] == S::ZERO && node.spare <= 0 {
            Sight::Ended(-1)
        } else {
            Sight::Open
        }
    }

    #[inline(always)]
    fn moves(&self, node: &Node<S>, _: &mut [u64], moves: &mut Vec<MoveId>) {
        let mover = usize::from(node.mover & 1);
        members(node.legal[mover]).for_each(|m| moves.push((mover * S::BITS + m) as MoveId));
        moves.extend((node.spare > 0).then_some(Self::SPARE));
    }

    #[inline(always)]
    fn play(&self, node: &Node<S>, played: MoveId, child: &mut Node<S>, _: &mut [u64]) -> bool {
        let moves = &self.conflicts.players[usize::from(node.mover & 1)].moves;
        let kills = if played == Self::SPARE { [S::ZERO; 2] } else { moves[played as usize % S::BITS].kills };
        child.legal = [node.legal[0] & !kills[0], node.legal[1] & !kills[1]];
        child.spare = i32::from(played == Self::SPARE) - node.spare;
        child.mover = node.mover ^ 1;
        false
    }

    #[inline(always)]
    fn appraise(&self, node: &Node<S>, _: bool, key: &mut Key<W>, _: &mut [u64]) -> Appraisal {
        *key = Self::key(node);
        self.kernels.run(
            #[inline(always)]
            || self.conflicts.appraise(node),
        )
    }

    fn prove_symmetry(&self, budget: &Budget) -> Result<()> {
        if self.images.get().is_none() {
            let images = space::symmetries_of_rules(&self.ground, budget)?.into_iter().filter_map(|element| {
                Some(Image {
                    moves: self.conflicts.renumbering(&element)?,
                    exchanges_players: element.exchanges_players,
                })
            });
            let images = images.collect();
            self.images.get_or_init(|| images);
        }
        Ok(())
    }

    #[inline(always)]
    fn symmetry_order(&self) -> usize {
        self.images.get().map_or(1, |images| 1 + images.len())
    }

    fn least_key(&self, node: &Node<S>, key: &mut Key<W>, _: &mut [u64]) {
        let mut least = (node.mover, node.legal);
        for image in self.images.get().into_iter().flatten() {
            let mut legal = [0, 1].map(|player| {
                members(node.legal[player]).fold(S::ZERO, |set, m| set | S::ONE << usize::from(image.moves[player][m]))
            });
            if image.exchanges_players {
                legal.reverse();
            }
            least = least.min((node.mover ^ u8::from(image.exchanges_players), legal));
        }
        *key = Self::key(&Node { legal: least.1, mover: least.0, ..*node });
    }
}
