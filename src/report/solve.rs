//! The report of `solve`.

use serde_json::Value as Json;

use super::style::{STRONG, paint};
use super::table::Table;
use super::words::{counted, grouped};
use super::{json, phrases, picture, puzzle, stable, values};
use crate::error::Result;
use crate::game::Game;
use crate::ground::Position;
use crate::solve::Outcome;
use crate::study::{Scope, Tally};

/// Paragraphs, with a blank line between them.
pub(crate) fn text(game: &Game, at: &Position) -> Result<String> {
    let body = if game.is_puzzle() { vec![puzzle::text(game, at)?] } else { two_player_body(game, at)? };
    let mut paragraphs = vec![phrases::heading(game)?, picture::text(game, at)];
    paragraphs.extend(body);
    paragraphs.push(measures(game, at)?);
    let paragraphs: Vec<_> = paragraphs.iter().map(|text| text.trim_end()).filter(|text| !text.is_empty()).collect();
    Ok(paragraphs.join("\n\n") + "\n")
}

pub(crate) fn json(game: &Game, at: &Position) -> Result<Json> {
    let mut report = json::game(game, at)?;
    if game.is_puzzle() {
        report.extend(puzzle::json(game, at)?);
    } else {
        let summary = game.summary(at)?;
        report.extend(json::worth(game, &summary.worth));
        report.extend(values::json(game, at)?);
        report.extend(json::tally(game, summary.tally.as_ref()));
        report.extend(knots(game, summary.tally.as_ref())?.map(|(_, sizes)| ("knots".into(), sizes)));
        report.insert("options".into(), json::options(game, &summary.options));
        report.extend(json::line(&game.best_line(at)?));
    }
    report.insert("measures".into(), json::named(&game.measures(at)?));
    Ok(report.into())
}

fn two_player_body(game: &Game, at: &Position) -> Result<Vec<String>> {
    let summary = game.summary(at)?;
    let verdict = if summary.options.is_empty() && summary.worth.outcome == Outcome::Drawn {
        paint(STRONG, "Play is over. It is a draw.")
    } else {
        paint(STRONG, phrases::verdict(game, at, &summary.worth))
    };
    let counts = summary.tally.as_ref().map_or_else(
        || "It has too many positions to list, and was solved as a sum of independent parts.".into(),
        |tally| counts(game, tally),
    );
    let knots = knots(game, summary.tally.as_ref())?.map(|(sentence, _)| sentence).unwrap_or_default();
    let mut paragraphs = vec![verdict, values::text(game, at)?, counts + &knots];
    if !summary.options.is_empty() {
        let which = if at == game.start() { "First moves" } else { "Moves" };
        let whose = game.rules().mover(at).map(|mover| format!(" for {mover}")).unwrap_or_default();
        paragraphs.push(format!("{which}{whose}:\n{}", phrases::moves_table(game, &summary.options)));
        paragraphs.push(format!("A best line:\n{}", phrases::line(game, &game.best_line(at)?)));
    }
    Ok(paragraphs)
}

/// The drawn part belongs to the whole game, so it goes only with the counts of the whole game.
fn knots(game: &Game, tally: Option<&Tally>) -> Result<Option<(String, Json)>> {
    let whole = tally.filter(|tally| tally.scope != Scope::Onwards);
    whole.map_or(Ok(None), |tally| stable::knots_line(game, tally.count(Outcome::Drawn)))
}

/// Says which positions are counted, and how many there are.
pub(crate) fn extent(game: &Game, tally: &Tally) -> String {
    let positions = counted(tally.positions, "position");
    let is_one = tally.positions == 1;
    let which = match (tally.scope, game.starts().len()) {
        (Scope::All, _) if game.program().invariants.is_empty() => "can be written down".into(),
        (Scope::All, _) => format!("{} the invariants", if is_one { "meets" } else { "meet" }),
        (Scope::Onwards, _) => "can be reached from here".into(),
        (Scope::Reachable, 1) => "can be reached from the start".into(),
        (Scope::Reachable, starts) => format!("can be reached from the {} starts", grouped(starts)),
    };
    format!("{positions} {which}, with {} in all.", counted(tally.moves, "move"))
}

fn counts(game: &Game, tally: &Tally) -> String {
    let mut table = Table::default();
    for &outcome in phrases::outcomes(game) {
        let count = tally.count(outcome);
        let share = format!("{:.1}%", 100.0 * count as f64 / tally.positions.max(1) as f64);
        let longest = tally
            .longest(outcome)
            .filter(|&longest| longest > 0)
            .map(|longest| format!("the longest in {}", counted(longest, "move")));
        table.push([phrases::outcome(game, outcome).into(), grouped(count), share, longest.unwrap_or_default()]);
    }
    let ended = match tally.ended {
        0 => "Play never ends.".into(),
        ended => format!("Play is over in {}.", counted(ended, "position")),
    };
    format!("{}\nFor the player to move, the positions are:\n{}{ended} ", extent(game, tally), table.aligned(2))
}

fn measures(game: &Game, at: &Position) -> Result<String> {
    let measures = game.measures(at)?;
    let lines: Vec<_> = measures.iter().map(|(name, value)| format!("  {name} = {value}\n")).collect();
    Ok(if lines.is_empty() { String::new() } else { format!("Measures:\n{}", lines.concat()) })
}
