//! Grundy values and canonical forms.

#[cfg(test)]
mod shortcuts;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{Game, Region, Tried};
use crate::backend::Stop;
use crate::cgt::{Genus, Grundy, Sides};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Play, Position, Referee, SlotId};
use crate::lock::locked;
use crate::rules::{Query, Rules};
use crate::solve::loopy_grundy::GrundyValues;
use crate::solve::sums::{Halt, Invariants, Part, Quota, Splitting, Sums};
use crate::space::PositionGraph;

/// What a report may spend on a value that it does not need for the outcome: a few tenths of a second.
const REPORT_ALLOWANCE: u64 = 10_000_000;
/// The most positions that a report lists for the sake of a Grundy value.
const REPORT_POSITIONS: u64 = 1_000_000;

#[derive(Default)]
pub(crate) struct Values {
    /// For values under `--method list`.
    unsplit: Mutex<Option<Sums>>,
    /// The last position graph that Grundy values were read from.
    listed: Mutex<Option<Arc<(PositionGraph, GrundyValues)>>>,
    /// Whether sums have met a loop or a fault, so that only a list of the positions can answer.
    needs_listing: AtomicBool,
    /// When sums split, as judged at the last position where that was asked.
    splitting: Mutex<Option<(Position, Splitting)>>,
}

#[derive(Clone, Debug)]
pub(crate) enum GameValue {
    Grundy(Grundy),
    Partizan(Sides),
}

/// The value of a position, and of the components that it is the sum of.
pub(crate) struct Breakdown {
    pub value: GameValue,
    /// Each with the slots that are in play in it. Empty where an impartial game has loops.
    pub components: Vec<(Vec<SlotId>, GameValue)>,
}

pub(crate) fn grundy(game: &Game, at: &Position) -> Result<Grundy> {
    if game.play() == Play::Partizan {
        return Err(Error::input("`grundy` needs an impartial game, and here the two players have moves of their own")
            .advise("ask `value` for the canonical form, or declare `players impartial`"));
    }
    require_normal_play(game, "grundy")?;
    game.answer(at, at)
}

pub(crate) fn value(game: &Game, at: &Position) -> Result<Sides> {
    require_normal_play(game, "value")?;
    game.answer(at, at)
}

/// With each position as one component.
pub(super) fn listed_value(game: &Game, at: &Position) -> Result<Sides> {
    let mut kept = locked(&game.values().unsplit);
    let sums = match &mut *kept {
        Some(sums) => sums,
        none => none.insert(plain_sums(game, Invariants::Ignored)?),
    };
    let form = sums.parts(&at.slots).map_err(Halt::Error).and_then(|parts| sums.value(&parts));
    form.map_err(|halt| valueless(game, at, "value", Some(halt)))
}

pub(super) fn summed_value(game: &Game, at: &Position) -> Result<Sides> {
    summed(game, at, "value", Invariants::Ignored, |sums| {
        let parts = sums.parts(&at.slots)?;
        value_of(game, sums, &parts)
    })
}

fn value_of(game: &Game, sums: &mut Sums, parts: &[Part]) -> Result<Sides, Halt> {
    if game.has_split() { sums.form(parts).map(Sides::from) } else { sums.value(parts) }
}

/// It answers every question about misère play.
pub(crate) fn genus(game: &Game, at: &Position, query: Query) -> Result<Genus> {
    let name = query.name();
    if game.play() != Play::Impartial {
        return Err(Error::input(format!("`{name}` needs an impartial game (`players impartial`)"))
            .advise("in any two-player game, `win when stuck` makes the last to move lose; then ask `outcome`"));
    }
    if let Some((cause, span)) = game.rules().abnormal_play() {
        return Err(Error::input(format!(
            "`{name}` needs a game that ends only when there is no move, and this one has {cause}"
        ))
        .advise(format!(
            "see line {} of {}; `{name}` itself makes the last to move lose",
            span.line(),
            span.source.name
        )));
    }
    game.require_sums(name)?;
    summed(game, at, name, Invariants::Checked, |sums| sums.genus(&at.slots))
}

/// For a question that only sums can answer.
fn summed<T>(
    game: &Game,
    at: &Position,
    query: &str,
    invariants: Invariants,
    ask: impl Fn(&mut Sums) -> Result<T, Halt>,
) -> Result<T> {
    let halt = match with_sums(game, invariants, &ask) {
        Ok(answer) => return Ok(answer),
        Err(Halt::Fault(None)) => ask(&mut plain_sums(game, invariants)?).err(),
        Err(halt) => Some(halt),
    };
    Err(valueless(game, at, query, halt))
}

fn valueless(game: &Game, at: &Position, query: &str, halt: Option<Halt>) -> Error {
    match halt {
        Some(Halt::Error(error)) => error,
        Some(Halt::Loop) if game.has_split() => Error::input(format!(
            "a game with `split` can have no loops, and from `{}` play can go on for ever",
            game.notation(at)
        ))
        .advise("every move has to leave parts that are nearer the end than the position was"),
        Some(Halt::Loop) if query == "value" => {
            Error::limit("a part of this position can become a sum that holds it again, and no value is found for that")
                .advise("`--method list` values the position whole")
        }
        Some(Halt::Loop) => {
            Error::input(format!("`{query}` needs a game without loops, and play here can go on for ever"))
                .advise("in any two-player game, `win when stuck` makes the last to move lose; then ask `outcome`")
        }
        Some(Halt::Fault(Some(position))) => explain_fault(game, at, position),
        Some(Halt::Fault(None) | Halt::Spent) | None => game.explain(Stop::Fault(at.clone())),
    }
}

/// When play from this position is seen to fall into sums.
pub(super) fn splitting(game: &Game, at: &Position) -> Result<Splitting> {
    if !is_normal_play(game) || game.values().needs_listing.load(Relaxed) || game.ground()?.is_none() {
        return Ok(Splitting::Never);
    }
    if let Some((_, known)) = locked(&game.values().splitting).as_ref().filter(|(judged, _)| judged == at) {
        return Ok(*known);
    }
    let splitting = with_sums::<_, Error>(game, Invariants::Checked, |sums| {
        // The search for a nimber leaves out so much that it pays even where the splits come late.
        Ok(match sums.splitting(&at.slots)? {
            Splitting::Late if sums.is_placement() && game.play() == Play::Impartial => Splitting::Early,
            Splitting::Never if sums.is_placement() => Splitting::Late,
            splitting => splitting,
        })
    })?;
    *locked(&game.values().splitting) = Some((at.clone(), splitting));
    Ok(splitting)
}

pub(super) fn is_placement(game: &Game) -> Result<bool> {
    with_sums(game, Invariants::Checked, |sums| Ok(sums.is_placement()))
}

/// Forgets every component.
pub(super) fn release(game: &Game) {
    // Sums that are in use on another thread are not unfinished work.
    for mut sums in game.compiled().sums.iter().filter_map(|sums| sums.try_lock().ok()) {
        *sums = None;
    }
    game.context().release_archive();
}

/// For a report: `None` if the position has no value, or one that would take long to find.
pub(crate) fn breakdown(game: &Game, at: &Position) -> Result<Option<Breakdown>> {
    if !is_normal_play(game) || !game.has_split() && game.ground()?.is_none() {
        return Ok(None);
    }
    let solve = |sums: &mut Sums, parts: &[Part]| {
        let mut value = |parts: &[Part]| match game.play() {
            Play::Impartial => sums.nimber(parts).map(|nimber| GameValue::Grundy(nimber.into())),
            _ => value_of(game, sums, parts).map(GameValue::Partizan),
        };
        let component = |part: &Part| Ok((part.slots.clone(), value(std::slice::from_ref(part))?));
        let components = parts.iter().map(component).collect::<Result<_, Halt>>()?;
        Ok(Breakdown { value: value(parts)?, components })
    };
    let allowance = REPORT_ALLOWANCE * if game.is_value_wanted(at)? { 40 } else { 1 };
    let small = || game.known_region(at).filter(|region| region.space.positions() <= REPORT_POSITIONS);
    let found = attempt(game, at, Some(Quota::Steps(allowance)), solve).and_then(|found| match (found, small()) {
        (Tried::Unable(_), Some(region)) if game.play() == Play::Impartial => {
            let grundy = listed_grundy(game, &region, at)?;
            Ok(grundy.map(|grundy| Breakdown { value: GameValue::Grundy(grundy), components: Vec::new() }))
        }
        (found, _) => Ok(found.answered()),
    });
    // The rest of the report stands without a value that does not fit in memory.
    found.or_else(|error| if error.kind() == ErrorKind::Limit { Ok(None) } else { Err(error) })
}

pub(super) fn is_normal_play(game: &Game) -> bool {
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

/// Asks the sums about a position. They are unable once they have met a loop or a fault.
pub(super) fn attempt<T>(
    game: &Game,
    at: &Position,
    quota: Option<Quota>,
    ask: impl FnOnce(&mut Sums, &[Part]) -> Result<T, Halt>,
) -> Result<Tried<T>> {
    let unable = || Ok(Tried::Unable(Error::input("play can loop or the rules can fail")));
    if game.values().needs_listing.load(Relaxed) {
        return unable();
    }
    let answer = with_sums(game, Invariants::Checked, |sums| {
        let parts = sums.parts(&at.slots)?;
        sums.within(quota, |sums| ask(sums, &parts))
    });
    match answer {
        Ok(answer) => Ok(Tried::Answered(answer)),
        Err(Halt::Error(error)) => Err(error),
        Err(Halt::Spent) => Ok(Tried::OutOfAllowance),
        Err(halt) if game.has_split() => Err(valueless(game, at, "outcome", Some(halt))),
        Err(Halt::Loop | Halt::Fault(_)) => {
            game.values().needs_listing.store(true, Relaxed);
            *locked(&game.compiled().sums[usize::from(!game.program().invariants.is_empty())]) = None;
            unable()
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
    let mut kept = locked(&game.compiled().sums[usize::from(checks)]);
    let sums = match (&mut *kept, ground) {
        (Some(sums), _) => sums,
        (none, Some(ground)) => none.insert(Sums::new(&ground, invariants, &game.context().archive(), game.budget())?),
        (none, None) if game.has_split() => {
            none.insert(Sums::plain(game.shared_rules(), game.rules().ground_splits()?, invariants, game.budget()))
        }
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
        game.context().release_archive();
    }
    result
}

fn plain_sums(game: &Game, invariants: Invariants) -> Result<Sums> {
    let rules = Rules::new(Arc::clone(game.program()), game.rules().settings().clone(), game.budget())?;
    Ok(Sums::plain(Arc::new(rules), None, invariants, game.budget()))
}

/// The generalised value, from the graph of the positions.
pub(super) fn listed_grundy(game: &Game, region: &Region, at: &Position) -> Result<Option<Grundy>> {
    let read = |(graph, values): &(PositionGraph, GrundyValues)| Some(values.of(&graph.arcs, graph.vertex(at)?));
    let known = locked(&game.values().listed).clone();
    if let Some(value) = known.and_then(|known| read(&known)) {
        return Ok(Some(value));
    }
    let graph = region.space.graph(&|_| true)?;
    let values = GrundyValues::solve(&graph.arcs, game.budget())?;
    let listed = Arc::new((graph, values));
    *locked(&game.values().listed) = Some(Arc::clone(&listed));
    Ok(read(&listed))
}

/// The fault may lie where no game played in turn ever goes, and then there is no line of play to show.
fn explain_fault(game: &Game, from: &Position, faulty: Position) -> Error {
    match game.rules().turn(&faulty) {
        turn if game.has_split() => match game.rules().check_invariants(&faulty).and(turn) {
            Err(error) => error.advise(format!("this happens at the position `{}`", game.notation(&faulty))),
            Ok(_) => Error::input("this is a fault of torere, not of the rules"),
        },
        Err(error) if game.play() == Play::Partizan || !game.program().invariants.is_empty() => error.advise(format!(
            "this happens at the position `{}`; for `value`, either player may move twice running",
            game.notation(&faulty)
        )),
        _ => game.explain_from(std::slice::from_ref(from), Stop::Fault(faulty)),
    }
}
