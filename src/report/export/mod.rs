//! Writing a position, a table, a graph or a thermograph to a file, in the format that its name ends in.

mod table;

use std::path::Path;

use super::destination::Destination;
use super::picture::{self, Marks, OutcomeLook};
use crate::budget::Budget;
use crate::cgt::{Form, Sides};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::graph::files::{self, Format, Styling};
use crate::graph::{Graph, Vertex};
use crate::ground::Position;
use crate::rules::Value;

const FORMATS: &str = "with no expression: .svg for the position, .csv or .jsonl for the solved table\n\
                       with a graph, such as `board` or `position_graph`: .svg, .dot, .graphml, .g6, .s6, .d6 or .csv\n\
                       with a game value, such as `value`: .svg for its thermograph";

/// What finding the knots of a graph takes, beside its arcs.
const KNOT_BYTES_A_SITE: u64 = 56;

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The file for a picture, whose name has to end in `.svg`.
pub(crate) fn claim_svg(path: &Path, budget: &Budget) -> Result<Destination> {
    if extension(path) != "svg" {
        return Err(wrong_format("a picture", path).advise("end the name in .svg"));
    }
    Destination::claim(path, budget)
}

fn wrong_format(what: &str, path: &Path) -> Error {
    Error::input(match &*extension(path) {
        "" => format!("the name {} does not say which format to write", path.display()),
        extension => format!("{what} cannot be written as .{extension}"),
    })
}

/// The position, or the solved table: of the whole game, or of what can follow `at`.
pub(crate) fn game(game: &Game, at: Option<&Position>, file: Destination) -> Result<()> {
    let path = file.path();
    match &*extension(path) {
        "svg" => file.write(picture::position_svg(game, at.unwrap_or(game.start()))?),
        "csv" => table::write(game, at, table::Format::Csv, file),
        "jsonl" => table::write(game, at, table::Format::JsonLines, file),
        "html" => Err(wrong_format("a game", path).advise("`torere explore` writes a page")),
        _ => Err(wrong_format("a game", path).advise(FORMATS)),
    }
}

pub(crate) fn expression(game: &Game, text: &str, at: &Position, file: Destination) -> Result<()> {
    let path = file.path();
    let format = Format::of_extension(&extension(path));
    if format.is_none() && extension(path) != "svg" {
        return Err(wrong_format("an expression's value", path).advise(FORMATS));
    }
    let title = format!("{}: {text}", game.title());
    let form = match (game.unprinted_value_of(&game.resolve(text)?, &[], at)?, format) {
        (Value::Graph(graph), Some(format)) => return graph_file(&graph, title, format, file, game.budget()),
        (Value::Graph(graph), None) => {
            return file.write(picture::graphs_svg(&title, &[(&graph, Marks::default())])?);
        }
        (Value::Form(form), None) => form.into(),
        (Value::Loopy(sides), None) => Sides::clone(&sides),
        (Value::Number(number), None) => Form::number(&number).into(),
        (value @ (Value::Form(_) | Value::Loopy(_) | Value::Number(_)), _) => {
            return Err(wrong_format(value.kind(), path).advise(FORMATS));
        }
        (value, _) => {
            let message = format!("`{text}` is {}, and only a graph or a game value can be exported", value.kind());
            return Err(
                Error::input(message).advise("`torere eval` prints any value, and --at chooses a position to draw")
            );
        }
    };
    // A form can be too long to print, and its thermograph still be simple.
    let name = form.to_text().unwrap_or_else(|_| text.to_owned());
    file.write(picture::thermograph_svg(&name, &form.thermograph(game.budget())?))
}

fn graph_file(graph: &Graph, title: String, format: Format, file: Destination, budget: &Budget) -> Result<()> {
    budget.reserve(format.working_memory(graph))?;
    if !matches!(format, Format::Dot | Format::GraphMl) || graph.edges().any(|edge| !edge.directed) {
        let styling = Styling { title: Some(title), ..Styling::default() };
        return file.stream(|sink| files::write(graph, format, &styling, sink));
    }
    budget.reserve(KNOT_BYTES_A_SITE * graph.order() as u64 + 4 * graph.size() as u64)?;
    let knots = graph.digraph().knots();
    let mut knot_of = vec![None; graph.order()];
    for (number, knot) in (1u32..).zip(&knots).filter(|_| format == Format::GraphMl) {
        for &site in knot {
            knot_of[site as usize] = Some(number);
        }
    }
    let of_site = |site: Vertex| {
        let mut all = graph.outcome(site).map_or(Vec::new(), |outcome| attributes(outcome, format));
        all.extend(knot_of[site as usize].map(|number| ("knot", number.to_string())));
        all
    };
    let styling = Styling { title: Some(title), attributes: Some(&of_site), clusters: &knots };
    file.stream(|sink| files::write(graph, format, &styling, sink))
}

fn attributes(outcome: &str, format: Format) -> Vec<(&'static str, String)> {
    let mut attributes = vec![("outcome", outcome)];
    if let Some(look) = OutcomeLook::of(outcome) {
        attributes.push(("fillcolor", look.fill()));
        if format == Format::Dot {
            attributes.extend([("shape", "box"), ("style", look.dot_style)]);
        }
    }
    attributes.into_iter().map(|(name, value)| (name, value.to_owned())).collect()
}
