//! Questions about puzzles: from the group where the moves permute counters, and otherwise from a listing.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::Game;
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Position;
use crate::lock::locked;
use crate::rules::{Equal, Move, Value, distinct};
use crate::solve::group::{Counter, Counters, Line, Obstacle, PermutationPuzzle};
use crate::solve::{Outcome, SolutionCount};

/// A permutation puzzle with more positions than this is not listed unless the question needs it.
const WORTH_LISTING: u64 = 5_000_000;
/// With no more assignments than this, listing is quicker than recognising a group.
const TINY: u64 = 1 << 12;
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

/// The same, unless the position is as soon listed.
fn useful_group(game: &Game, at: &Position) -> Result<Option<Arc<PermutationPuzzle>>> {
    let sizes = (0..at.slots.len()).map(|slot| game.rules().domain(slot).len() as u64);
    let is_quick = || sizes.fold(1, u64::saturating_mul) <= TINY || game.known_region(at).is_some();
    if !game.is_puzzle() || is_quick() { Ok(None) } else { group(game, at) }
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

/// `None` where no group settles it.
pub(crate) fn solvable_by_group(game: &Game, at: &Position) -> Result<Option<bool>> {
    let Some(puzzle) = useful_group(game, at)? else { return Ok(None) };
    Ok(puzzle.solvable(at)?.map(|verdict| verdict.is_ok()))
}

/// The group, where it shows the positions that follow this one to be too many to list lightly.
fn large_group(game: &Game, at: &Position) -> Result<Option<Arc<PermutationPuzzle>>> {
    Ok(useful_group(game, at)?.filter(|puzzle| puzzle.outnumbers(at, WORTH_LISTING)))
}

/// Whether the group shows that the positions which follow this one are too many to list lightly.
pub(crate) fn is_large(game: &Game, at: &Position) -> Result<bool> {
    Ok(large_group(game, at)?.is_some())
}

/// The number of positions of a large permutation puzzle. `None` leaves it to a listing.
pub(crate) fn positions_by_group(game: &Game) -> Result<Option<BigUint>> {
    let [start] = game.starts() else { return Ok(None) };
    Ok(if game.takes_all() { None } else { large_group(game, start)?.and_then(|puzzle| puzzle.positions(start)) })
}

/// The value of `distance` in a large permutation puzzle. `None` leaves it to a listing.
pub(crate) fn distance_by_group(game: &Game, at: &Position) -> Result<Option<Value>> {
    let Some(puzzle) = large_group(game, at)? else { return Ok(None) };
    if matches!(puzzle.solvable(at)?, Some(Err(_))) {
        return Ok(Some(Value::NONE));
    }
    if let Some(line) = puzzle.shortest_solution(at)? {
        return Ok(Some(line.len().into()));
    }
    // Symmetry cannot bring a listing down to less than a bit for each position.
    if let Some(count) = puzzle.positions(at).filter(|count| *count > BigUint::from(game.budget().memory()) * 8u8) {
        return Err(Error::limit(format!(
            "the goal is too far for a search, and the {count} positions are too many to list"
        ))
        .advise("`solvable` needs neither, and `torere solve` gives a solution that may not be the shortest"));
    }
    Ok(None)
}

/// The number of solutions in a large permutation puzzle, where that is plain. `None` leaves it to a listing.
pub(crate) fn solutions_by_group(game: &Game, at: &Position) -> Result<Option<SolutionCount>> {
    let Some(puzzle) = large_group(game, at)? else { return Ok(None) };
    puzzle.solvable(at)?.map_or(Ok(None), |verdict| plain_solutions(game, at, verdict.is_ok()))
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

/// Whether the positions that follow this one are to be listed: they are few enough, or there is no other way.
pub(crate) fn is_listed(game: &Game, at: &Position) -> Result<bool> {
    Ok(!game.has_theory(at)? || game.is_listed(at)?)
}

/// Moves to a goal, and whether they are known to be the fewest. `None` if the position cannot be solved.
pub(crate) fn solution(game: &Game, at: &Position) -> Result<Option<(Vec<Move>, bool)>> {
    if game.outcome(at)? != Outcome::Won {
        return Ok(None);
    }
    if is_listed(game, at)? {
        return Ok(Some((game.best_line(at)?.moves, true)));
    }
    let Solution { moves, is_shortest } = solution_by_group(game, at)?
        .ok_or_else(|| Error::limit("this can be solved, but no solution short enough to write down was found"))?;
    Ok(Some((moves, is_shortest)))
}

/// A solution found without listing positions; `None` if there is none, or none is found.
pub(crate) fn solution_by_group(game: &Game, at: &Position) -> Result<Option<Solution>> {
    let Some(puzzle) = group(game, at)? else { return Ok(None) };
    if puzzle.solvable(at)? != Some(Ok(())) {
        return Ok(None);
    }
    let shortest = puzzle.shortest_solution(at)?;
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
