//! Grundy values and canonical forms, and outcomes by way of them.

#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Game;
use crate::backend::Stop;
use crate::cgt::{Form, Grundy};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Play, Position, Referee, SlotId};
use crate::lock::locked;
use crate::rules::Rules;
use crate::solve::Outcome;
use crate::solve::loopy_grundy::GrundyValues;
use crate::solve::sums::{Halt, Invariants, Part, Sums};
use crate::space::PositionGraph;

/// The moves that the listing engine tries in a fraction of a second.
const QUICK_LISTING: u64 = 100_000_000;
/// What a report may spend on a value that it does not need for the outcome: a few tenths of a second.
const REPORT_ALLOWANCE: u64 = 10_000_000;
/// The most positions that a report lists for the sake of a Grundy value.
const REPORT_POSITIONS: u64 = 1_000_000;

#[derive(Default)]
pub(crate) struct Values {
    /// With invariants ignored, and with them checked.
    sums: [Mutex<Option<Sums>>; 2],
    /// The last position graph that Grundy values were read from.
    listed: Mutex<Option<Arc<(PositionGraph, GrundyValues)>>>,
    /// Whether sums have met a loop or a fault, so that only a list of the positions can answer.
    needs_listing: AtomicBool,
    /// Whether outcomes are found by sums, once that is settled.
    by_sums: Mutex<Option<bool>>,
}

#[derive(Clone, Debug)]
pub(crate) enum GameValue {
    Grundy(Grundy),
    Form(Form),
}

/// The value of a position, and of the components that it is the sum of.
pub(crate) struct Breakdown {
    pub value: GameValue,
    /// Each with the slots that are in play in it. Empty where play can loop.
    pub components: Vec<(Vec<SlotId>, GameValue)>,
}

pub(crate) fn grundy(game: &Game, at: &Position) -> Result<Grundy> {
    if game.play() == Play::Partizan {
        return Err(Error::input("`grundy` needs an impartial game, and here the two players have moves of their own")
            .advise("ask `value` for the canonical form, or declare `players impartial`"));
    }
    require_normal_play(game, "grundy")?;
    match attempt(game, at, None, Sums::nimber)? {
        Some(nimber) => Ok(nimber.into()),
        None => listed_grundy(game, at),
    }
}

pub(crate) fn value(game: &Game, at: &Position) -> Result<Form> {
    require_normal_play(game, "value")?;
    let form = |sums: &mut Sums| {
        let parts = sums.parts(&at.slots)?;
        sums.form(&parts)
    };
    let halt = match with_sums(game, Invariants::Ignored, form) {
        Ok(form) => return Ok(form),
        Err(Halt::Fault(None)) => form(&mut plain_sums(game, Invariants::Ignored)?).err(),
        Err(halt) => Some(halt),
    };
    Err(match halt {
        Some(Halt::Error(error)) => error,
        Some(Halt::Loop) if game.play() == Play::Impartial => {
            Error::input("`value` needs a game without loops, and play here can go on for ever")
                .advise("ask `grundy`, which allows loops")
        }
        Some(Halt::Loop) => Error::input("`value` needs a game without loops, and play here can go on for ever")
            .advise("for a value, either player may move twice running; `outcome` allows loops"),
        Some(Halt::Fault(Some(position))) => explain_fault(game, at, position),
        Some(Halt::Fault(None) | Halt::Spent) | None => game.explain(Stop::Fault(at.clone())),
    })
}

/// `None` where sums do not apply, or a list of the positions is expected to be quicker.
pub(crate) fn outcome_by_sums(game: &Game, at: &Position) -> Result<Option<Outcome>> {
    if !sums_pay(game, at)? {
        return Ok(None);
    }
    let wins = attempt(game, at, None, |sums, parts| sums.wins(parts, at.mover))?;
    Ok(wins.map(|wins| if wins { Outcome::Won } else { Outcome::Lost }))
}

/// For a report: `None` if the position has no value, or one that would take long to find.
pub(crate) fn breakdown(game: &Game, at: &Position) -> Result<Option<Breakdown>> {
    if !is_normal_play(game) || game.ground()?.is_none() {
        return Ok(None);
    }
    let solve = |sums: &mut Sums, parts: &[Part]| {
        let mut value = |parts: &[Part]| match game.play() {
            Play::Impartial => sums.nimber(parts).map(|nimber| GameValue::Grundy(nimber.into())),
            _ => sums.form(parts).map(GameValue::Form),
        };
        let component = |part: &Part| Ok((part.slots.clone(), value(std::slice::from_ref(part))?));
        let components = parts.iter().map(component).collect::<Result<_, Halt>>()?;
        Ok(Breakdown { value: value(parts)?, components })
    };
    // Where sums give the outcome, the value is of the same order of work.
    let allowance = REPORT_ALLOWANCE * if *locked(&game.values().by_sums) == Some(true) { 40 } else { 1 };
    let has_loops = || game.play() == Play::Impartial && game.values().needs_listing.load(Relaxed);
    let found = attempt(game, at, Some(allowance), solve).and_then(|found| match found {
        None if has_loops() && game.known_region(at).is_some_and(|it| it.space.positions() <= REPORT_POSITIONS) => {
            Ok(Some(Breakdown { value: GameValue::Grundy(listed_grundy(game, at)?), components: Vec::new() }))
        }
        found => Ok(found),
    });
    found.or_else(|error| if error.kind() == ErrorKind::Limit { Ok(None) } else { Err(error) })
}

fn is_normal_play(game: &Game) -> bool {
    !game.is_puzzle() && game.rules().abnormal_play().is_none()
}

fn require_normal_play(game: &Game, query: &str) -> Result<()> {
    if game.is_puzzle() {
        return Err(Error::input(format!("`{query}` needs two players, and this is a puzzle (`players solo`)"))
            .advise("declare `players impartial` for a game in which the last to move wins"));
    }
    let Some((cause, span)) = game.rules().abnormal_play() else { return Ok(()) };
    let line = span.line();
    Err(Error::input(format!("`{query}` needs normal play, where the last to move wins, and this game has {cause}"))
        .advise(format!("see line {line} of {}; `outcome` applies to any two-player game", span.source.name)))
}

/// Settles how outcomes are found. A position listed costs a hundredth of a component solved, so sums have to save much.
fn sums_pay(game: &Game, at: &Position) -> Result<bool> {
    if let Some(settled) = *locked(&game.values().by_sums) {
        return Ok(settled);
    }
    let ground = if is_normal_play(game) { game.ground()? } else { None };
    let mut pays = false;
    if let Some(ground) = ground {
        let look =
            |sums: &mut Sums| Ok((sums.is_placement(), sums.parts(&at.slots)?.len() > 1, sums.splits(&at.slots)?));
        let moves: usize = ground.sides.iter().map(|side| side.moves.len()).sum();
        let quick = QUICK_LISTING / (moves as u64 + 50);
        let worth_listing = match with_sums::<_, Error>(game, Invariants::Checked, look) {
            Ok((true, _, true) | (_, true, _)) if game.play() == Play::Impartial => Some(0),
            Ok((true, ..) | (_, true, _)) => Some(quick),
            Ok((false, false, true)) => Some(200 * quick),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Ok((false, false, false)) | Err(_) => None,
        };
        if let Some(most) = worth_listing {
            if most > 0 && game.solve_within(at, most)? {
                return Ok(false);
            }
            pays = true;
        }
    }
    *locked(&game.values().by_sums) = Some(pays);
    Ok(pays)
}

/// Asks the sums about a position. `None` if they spend their allowance, or have ever met a loop or a fault.
fn attempt<T>(
    game: &Game,
    at: &Position,
    allowance: Option<u64>,
    ask: impl FnOnce(&mut Sums, &[Part]) -> Result<T, Halt>,
) -> Result<Option<T>> {
    if game.values().needs_listing.load(Relaxed) {
        return Ok(None);
    }
    let answer = with_sums(game, Invariants::Checked, |sums| {
        let parts = sums.parts(&at.slots)?;
        sums.within(allowance, |sums| ask(sums, &parts))
    });
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(Halt::Error(error)) => Err(error),
        Err(Halt::Spent) => Ok(None),
        Err(Halt::Loop | Halt::Fault(_)) => {
            game.context().explain(|| "sums do not apply, since play can loop or the rules can fail".into());
            game.values().needs_listing.store(true, Relaxed);
            *locked(&game.values().sums[usize::from(!game.program().invariants.is_empty())]) = None;
            Ok(None)
        }
    }
}

fn with_sums<T, E: From<Error>>(
    game: &Game,
    invariants: Invariants,
    work: impl FnOnce(&mut Sums) -> Result<T, E>,
) -> Result<T, E> {
    let ground = game.ground()?;
    let checks = invariants == Invariants::Checked && !game.program().invariants.is_empty();
    let mut kept = locked(&game.values().sums[usize::from(checks)]);
    let sums = match (&mut *kept, ground) {
        (Some(sums), _) => sums,
        (none, Some(ground)) => none.insert(Sums::new(&ground, invariants, game.budget())?),
        (none, None) => {
            game.context().announce(&format!("{}: falling back on the slow evaluator for values", game.title()));
            none.insert(plain_sums(game, invariants)?)
        }
    };
    let before = sums.components();
    let result = work(sums);
    // Once for each doubling, so that a question about each position does not say it each time.
    if sums.components().max(1).ilog2() > before.max(1).ilog2() {
        game.context().explain(|| format!("sums: {}; different components: {}", sums.method(), sums.components()));
    }
    if game.budget().reserve(0).is_err_and(|error| error.kind() == ErrorKind::Limit) {
        *kept = None;
    }
    result
}

fn plain_sums(game: &Game, invariants: Invariants) -> Result<Sums> {
    let rules = Rules::new(Arc::clone(game.program()), game.rules().settings().clone(), game.budget())?;
    Ok(Sums::plain(Arc::new(rules), invariants, game.budget()))
}

/// The generalised value, from the graph of the positions.
fn listed_grundy(game: &Game, at: &Position) -> Result<Grundy> {
    let read = |(graph, values): &(PositionGraph, GrundyValues)| Some(values.of(&graph.arcs, graph.vertex(at)?));
    let known = locked(&game.values().listed).clone();
    if let Some(value) = known.and_then(|known| read(&known)) {
        return Ok(value);
    }
    let graph = game.region(at)?.space.graph(&|_| true)?;
    let values = GrundyValues::solve(&graph.arcs, game.budget())?;
    let listed = Arc::new((graph, values));
    *locked(&game.values().listed) = Some(Arc::clone(&listed));
    read(&listed).ok_or_else(|| Error::input(format!("`{}` is not among the solved positions", game.notation(at))))
}

/// The fault may lie where no game played in turn ever goes, and then there is no line of play to show.
fn explain_fault(game: &Game, from: &Position, faulty: Position) -> Error {
    match game.rules().turn(&faulty) {
        Err(error) if game.play() == Play::Partizan || !game.program().invariants.is_empty() => error.advise(format!(
            "this happens at the position `{}`; for `value`, either player may move twice running",
            game.notation(&faulty)
        )),
        _ => game.explain_from(std::slice::from_ref(from), Stop::Fault(faulty)),
    }
}
