//! Writing a position, a table, a graph or a thermograph to a file, in the format that its name ends in.

mod table;

use std::path::Path;

use super::output::write_file;
use super::picture::{self, Marks, OutcomeLook};
use crate::cgt::Form;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::graph::Graph;
use crate::graph::files::{self, Format, Styling};
use crate::ground::Position;
use crate::rules::Value;

const FORMATS: &str = "with no expression: .svg for the position, .csv or .jsonl for the solved table\n\
                       with a graph, such as `board` or `position_graph`: .svg, .dot, .graphml, .g6, .s6, .d6 or .csv\n\
                       with a game value, such as `value`: .svg for its thermograph";

/// In lower case; empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a name for a picture that does not end in `.svg`.
pub(crate) fn require_svg(path: &Path) -> Result<()> {
    if extension(path) == "svg" { Ok(()) } else { Err(wrong_format("a picture", path).advise("end the name in .svg")) }
}

fn wrong_format(what: &str, path: &Path) -> Error {
    Error::input(match &*extension(path) {
        "" => format!("the name {} does not say which format to write", path.display()),
        extension => format!("{what} cannot be written as .{extension}"),
    })
}

/// The position, or the solved table: of the whole game, or of what can follow `at`.
pub(crate) fn game(game: &Game, at: Option<&Position>, path: &Path) -> Result<()> {
    match &*extension(path) {
        "svg" => write_file(path, picture::position_svg(game, at.unwrap_or(game.start()))?),
        "csv" => table::write(game, at, table::Format::Csv, path),
        "jsonl" => table::write(game, at, table::Format::JsonLines, path),
        "html" => Err(wrong_format("a game", path).advise("`torere explore` writes a page")),
        _ => Err(wrong_format("a game", path).advise(FORMATS)),
    }
}

pub(crate) fn expression(game: &Game, text: &str, at: &Position, path: &Path) -> Result<()> {
    let format = Format::of_extension(&extension(path));
    if format.is_none() && extension(path) != "svg" {
        return Err(wrong_format("an expression's value", path).advise(FORMATS));
    }
    let title = format!("{}: {text}", game.title());
    let form = match (game.evaluate(text, at)?, format) {
        (Value::Graph(graph), Some(format)) => return graph_file(&graph, title, format, path),
        (Value::Graph(graph), None) => {
            return write_file(path, picture::graphs_svg(&title, &[(&graph, Marks::default())])?);
        }
        (Value::Form(form), None) => form,
        (Value::Number(number), None) => Form::number(&number),
        (value @ (Value::Form(_) | Value::Number(_)), _) => {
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
    write_file(path, picture::thermograph_svg(&name, &form.thermograph(game.budget())?))
}

fn graph_file(graph: &Graph, title: String, format: Format, path: &Path) -> Result<()> {
    let mut styling = Styling { title: Some(title), ..Styling::default() };
    if matches!(format, Format::Dot | Format::GraphMl) && graph.edges().all(|edge| edge.directed) {
        let knots = graph.digraph().knots();
        styling.clusters = knots.iter().map(|knot| knot.iter().map(|&v| v as usize).collect()).collect();
        styling.attributes =
            graph.sites().map(|v| graph.outcome(v).map_or(Vec::new(), |o| attributes(o, format))).collect();
        for (number, knot) in (1..).zip(&styling.clusters).filter(|_| format == Format::GraphMl) {
            for &v in knot {
                styling.attributes[v].push(("knot", format!("{number}")));
            }
        }
    }
    let mut bytes = Vec::new();
    files::write(graph, format, &styling, &mut bytes)?;
    write_file(path, bytes)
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
