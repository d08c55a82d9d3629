//! The group of a puzzle whose moves permute counters, and solutions and scrambles of any puzzle.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::{Game, LineEnd};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Position;
use crate::lock::locked;
use crate::rules::{Equal, Move, Value, distinct};
use crate::solve::group::{Counter, Counters, Line, Obstacle, PermutationPuzzle};
use crate::solve::{Outcome, SolutionCount};

/// The tables of a group grow with the square of the number of slots.
const MOST_SLOTS: usize = 4096;
/// How many sets of counters are remembered.
const KEPT: usize = 8;
/// The length of a scramble where there is no group to draw from.
const SCRAMBLE_MOVES: usize = 200;

pub(crate) struct Solution {
    pub moves: Vec<Move>,
    pub is_shortest: bool,
}

type Recognised = Result<Arc<PermutationPuzzle>, Obstacle>;

/// What has been recognised so far, each with the position that it was recognised from.
#[derive(Default)]
pub(super) struct Groups(Mutex<Vec<(Position, Recognised)>>);

fn recognise(game: &Game, at: &Position) -> Result<Recognised> {
    let kept = || locked(&game.found().groups.0);
    let applies = |(root, found): &&(Position, Recognised)| root == at || found.as_ref().is_ok_and(|p| p.covers(at));
    if let Some((_, found)) = kept().iter().find(applies) {
        return Ok(found.clone());
    }
    if at.slots.len() > MOST_SLOTS {
        return Err(Error::limit(format!("a group can be found on at most {MOST_SLOTS} slots")));
    }
    let ground = game.ground()?.ok_or_else(|| Error::limit("these rules are too large to be searched for a group"))?;
    let found = PermutationPuzzle::recognise(&ground, counters(game, at), game.budget())?.map(Arc::new);
    if let Ok(puzzle) = &found {
        let order = puzzle.group().order();
        game.context().explain(|| format!("{}: the moves permute counters, in a group of order {order}", game.title()));
    }
    let mut kept = kept();
    if kept.len() == KEPT {
        drop(kept.remove(0));
    }
    kept.push((at.clone(), found.clone()));
    Ok(found)
}

fn counters(game: &Game, at: &Position) -> Counters {
    let rules = game.rules();
    let values = (0..at.slots.len()).map(|slot| rules.slot_value(at, slot));
    let kinds = distinct(values.clone());
    let kind_of = |value| kinds.get_index_of(&Equal(value));
    let held = values.filter_map(kind_of).map(|kind| kind as Counter).collect();
    let mut codes: Vec<Vec<_>> = Vec::new();
    for slot in 0..at.slots.len() {
        let domain = rules.domain(slot);
        if slot > 0 && std::ptr::eq(domain, rules.domain(slot - 1)) {
            codes.push(codes[slot - 1].clone());
            continue;
        }
        codes.push(vec![None; kinds.len()]);
        for (code, kind) in (0..).zip(domain).filter_map(|(code, value)| Some((code, kind_of(value)?))) {
            codes[slot][kind].get_or_insert(code);
        }
    }
    Counters { held, codes, empty: kinds.get_index_of(&Value::EMPTY).map(|kind| kind as Counter) }
}

/// The puzzle's group, if there is one to be had within the limits.
pub(crate) fn group(game: &Game, at: &Position) -> Result<Option<Arc<PermutationPuzzle>>> {
    match recognise(game, at) {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        found => Ok(found?.ok()),
    }
}

pub(crate) fn group_order(game: &Game) -> Result<BigUint> {
    if !game.is_puzzle() {
        return Err(Error::input("`group_order` is for a puzzle (`players solo`), and this game has two players"));
    }
    Ok(recognise(game, game.start())?.map_err(|obstacle| refusal(game, obstacle))?.group().order())
}

fn refusal(game: &Game, obstacle: Obstacle) -> Error {
    let name = |rule: usize| game.program().moves[rule].name;
    let cause = match obstacle {
        Obstacle::Effect { rule } => format!("`{}` does more than carry them from slot to slot", name(rule)),
        Obstacle::Condition { rule } => {
            format!("whether `{}` is legal depends on more than where one blank is", name(rule))
        }
        Obstacle::Blanks { rule, blanks } => {
            format!("`{}` has a condition, and there are {blanks} blanks, not one", name(rule))
        }
        Obstacle::EndRule => "an end rule may stop them".into(),
        Obstacle::Fault => "the rules may fail at some arrangement".into(),
    };
    let advice = match obstacle {
        Obstacle::Effect { .. } => {
            "give a piece that twists one slot for each sticker; `positions` counts any puzzle by listing"
        }
        _ => "`positions` counts any puzzle by listing",
    };
    Error::input(format!("`group_order` needs moves that permute counters, and here {cause}")).advise(advice)
}

/// The number of solutions, if a look two moves ahead settles it.
pub(crate) fn plain_solutions(game: &Game, at: &Position, is_solvable: bool) -> Result<Option<SolutionCount>> {
    if !is_solvable || game.rules().is_goal(at)? {
        return Ok(Some(SolutionCount::Finite(is_solvable.into())));
    }
    // A move and its undoing can be played any number of times first, unless the move reaches a goal.
    for Move { position, .. } in game.options(at)? {
        if !game.rules().is_goal(&position)? && game.options(&position)?.iter().any(|back| back.position == *at) {
            return Ok(Some(SolutionCount::Infinite));
        }
    }
    Ok(None)
}

/// Moves to a goal. `None` if there are none, or none that are few enough to write down are found.
pub(crate) fn solution(game: &Game, at: &Position) -> Result<Option<Solution>> {
    let is_listed = game.is_listed(at)?;
    let by_group = if game.is_settled_by_group(at)? && !is_listed { solution_by_group(game, at)? } else { None };
    if by_group.as_ref().is_some_and(|found| found.is_shortest) || game.outcome(at)? != Outcome::Won {
        return Ok(by_group);
    }
    let is_shortest = game.worth(at)?.distance.is_some();
    if !is_shortest && game.is_settled_by_group(at)? {
        return Ok(by_group);
    }
    let line = game.best_line(at)?;
    Ok((line.end == LineEnd::Over).then_some(Solution { moves: line.moves, is_shortest }))
}

/// A solution found without listing positions; `None` if there is none, or none is found.
fn solution_by_group(game: &Game, at: &Position) -> Result<Option<Solution>> {
    let Some(puzzle) = group(game, at)? else { return Ok(None) };
    if puzzle.solvable(at)? != Some(Ok(())) {
        return Ok(None);
    }
    let shortest = puzzle.shortest_solution(at, None)?;
    let is_shortest = shortest.is_some();
    let line = if is_shortest { shortest } else { puzzle.some_solution(at)? };
    line.map(|line| Ok(Solution { moves: moves_of(game, &line)?, is_shortest })).transpose()
}

/// The evaluator names each move, and so checks it.
pub(crate) fn moves_of(game: &Game, line: &Line) -> Result<Vec<Move>> {
    let phase = game.budget().phase("naming the moves", Some(line.len() as u64));
    let mut moves = Vec::new();
    let mut pair = Vec::new();
    for position in line.positions() {
        game.budget().check()?;
        pair = pair.pop().into_iter().chain([position]).collect();
        moves.extend(game.moves_along(&pair)?);
        phase.advance(1);
    }
    Ok(moves)
}

/// A position that can be reached from this one. The same seed gives the same position.
pub(crate) fn scramble(game: &Game, from: &Position, seed: u64) -> Result<Position> {
    if !game.is_puzzle() {
        return Err(Error::input("only a puzzle (`players solo`) can be scrambled"));
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    if let Some(position) = group(game, from)?.and_then(|puzzle| puzzle.scramble(from, &mut rng)) {
        return Ok(position);
    }
    let mut walk = vec![from.clone()];
    for _ in 0..SCRAMBLE_MOVES + usize::from(rng.bool()) {
        let mut options = game.options(&walk[walk.len() - 1])?;
        if options.is_empty() {
            // A dead end is no puzzle, so go back to where there was still play.
            walk.truncate(walk.len() / 2 + 1);
            break;
        }
        walk.push(options.swap_remove(rng.u32(..options.len() as u32) as usize).position);
    }
    Ok(walk.swap_remove(walk.len() - 1))
}
