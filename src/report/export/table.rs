//! The solved table of a game, a line for each position.

use serde_json::Value as Json;

use crate::error::Result;
use crate::game::Game;
use crate::ground::Position;
use crate::report::destination::Destination;
use crate::report::table::csv_line;
use crate::report::{json, phrases};
use crate::study::tablebase::{Entry, Tablebase};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Csv,
    JsonLines,
}

pub(super) fn write(game: &Game, from: Option<&Position>, format: Format, file: Destination) -> Result<()> {
    let table = Tablebase::of(game, from)?;
    file.stream(|sink| {
        let mut columns = vec!["position", "outcome", "distance", "best_move"];
        columns.extend(table.has_grundy_values().then_some("grundy"));
        columns.extend(game.is_scored().then_some("margin"));
        if format == Format::Csv {
            sink.put(csv_line(&columns))?;
        }
        let line = |entry| match format {
            Format::Csv => csv_line(cells(game, entry).into_iter().map(|cell| match cell {
                Json::Null => String::new(),
                Json::String(text) => text,
                number => number.to_string(),
            })),
            Format::JsonLines => format!("{}\n", columns.iter().copied().zip(cells(game, entry)).collect::<Json>()),
        };
        table.stream(line, |line| sink.put(line))
    })
}

fn cells(game: &Game, entry: Entry) -> Vec<Json> {
    let outcome = phrases::outcome(game, entry.verdict.outcome());
    let best = entry.best.map(|best| best.text().to_owned());
    let mut cells =
        vec![game.notation(&entry.position).into(), outcome.into(), entry.verdict.distance().into(), best.into()];
    cells.extend(entry.grundy.map(json::number));
    cells.extend(entry.margin.map(json::number));
    cells
}
