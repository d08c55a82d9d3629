//! What there is to say about a puzzle's group, in the names of its rules.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::game::Game;
use crate::game::puzzle::moves_of;
use crate::ground::Position;
use crate::rules::Move;
use crate::solve::group::{Giant, Line, PermutationPuzzle, Reason};

/// Of more generators than this, only the number is given.
const MOST_GENERATORS: usize = 100;

pub(crate) struct GroupFacts {
    pub order: BigUint,
    pub giant: Option<Giant>,
    /// The labels of the slots in each orbit of two or more.
    pub orbits: Vec<Vec<String>>,
    pub transitivity: usize,
    /// The name of the blank's home.
    pub blank: Option<String>,
    /// Where sequences are played from, and what cycles are measured against.
    pub reference: Position,
    pub reference_is_goal: bool,
    /// Whether a slot's label is the counter that it holds in the reference position, and not its own name.
    pub labels_are_counters: bool,
    pub generator_count: usize,
    pub generators: Vec<Sequence>,
    pub three_cycle: Option<Sequence>,
    /// The position as a permutation of the reference position, and whether that is odd.
    pub permutation: Option<(String, bool)>,
    /// How many positions can be reached.
    pub positions: Option<BigUint>,
    /// Why the position cannot be solved, as a clause.
    pub reason: Option<String>,
}

/// A permutation in cycle notation, and moves that make it.
pub(crate) struct Sequence {
    pub cycles: String,
    /// `None` where counters that are alike hide which move is meant.
    pub moves: Option<Vec<Move>>,
}

impl GroupFacts {
    pub(super) fn of(game: &Game, puzzle: &PermutationPuzzle, at: &Position) -> Result<Self> {
        let group = puzzle.group();
        let rules = game.rules();
        let reference = puzzle.reference();
        let slots = 0..reference.slots.len();
        let counters: Vec<String> = slots.clone().map(|slot| rules.slot_value(&reference, slot).plain()).collect();
        let mut seen = FxHashSet::default();
        let labels_are_counters = group.orbits().iter().flatten().all(|&slot| seen.insert(&counters[slot]));
        let labels =
            if labels_are_counters { counters.clone() } else { slots.map(|slot| rules.slot_name(slot)).collect() };
        let sequence = |line: Line| -> Result<Sequence> {
            let moves = (puzzle.counters_differ() || is_unmistakable(game, &line)?).then(|| moves_of(game, &line));
            Ok(Sequence { cycles: line.permutation().notation(&labels), moves: moves.transpose()? })
        };
        let orbits: Vec<Vec<String>> =
            group.orbits().iter().map(|orbit| orbit.iter().map(|&slot| labels[slot].clone()).collect()).collect();
        let reason =
            puzzle.solvable(at)?.and_then(Result::err).map(|reason| explain(game, puzzle, at, &orbits, reason));
        Ok(Self {
            order: group.order(),
            giant: group.giant(),
            transitivity: group.transitivity(),
            blank: puzzle.blank().map(|slot| rules.slot_name(slot)),
            reference_is_goal: puzzle.has_one_goal(),
            labels_are_counters,
            generator_count: puzzle.generators().len(),
            generators: puzzle.generators().take(MOST_GENERATORS).map(&sequence).collect::<Result<_>>()?,
            three_cycle: puzzle.three_cycle()?.map(&sequence).transpose()?,
            // The inverse takes each counter from its place in the reference position to where it now is.
            permutation: puzzle.permutation(at).map(|home| (home.inverse().notation(&labels), home.is_odd())),
            positions: puzzle.positions(at),
            orbits,
            reference,
            reason,
        })
    }
}

/// Whether each step of a line is the only move to its position.
fn is_unmistakable(game: &Game, line: &Line) -> Result<bool> {
    for (from, to) in line.positions().zip(line.positions().skip(1)) {
        if game.options(&from)?.iter().filter(|option| option.position == to).count() > 1 {
            return Ok(false);
        }
    }
    Ok(true)
}

fn explain(game: &Game, puzzle: &PermutationPuzzle, at: &Position, orbits: &[Vec<String>], reason: Reason) -> String {
    let rules = game.rules();
    let (at_home, every_move) = match puzzle.blank() {
        Some(_) => ("with the blank at home, ", "every tour of the blank"),
        None => ("", "every move"),
    };
    match reason {
        Reason::Counters => "no arrangement of these counters meets the goal".into(),
        Reason::Blank => "the blank cannot get to where the goal needs it".into(),
        Reason::Confined { from, to } => {
            let counter = rules.slot_value(at, from).plain();
            let from = rules.slot_name(from);
            let to = rules.slot_name(to);
            format!("{at_home}the counter {counter} in {from} can never be in {to}")
        }
        Reason::Odd => format!("{at_home}it is an odd permutation of the goal, and {every_move} is even"),
        Reason::OddWithin { orbit } => {
            format!(
                "{at_home}it is an odd permutation of {}, and {every_move} is even on those",
                orbits[orbit].join(", ")
            )
        }
        Reason::Outside => "no permutation in the group takes it to a goal".into(),
    }
}
