//! `torere table`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::output;
use crate::report::sweep::Printer;
use crate::report::table::Format;
use crate::study::table::{Request, Sweep};

const NOTES: &str = "\
The last --for varies fastest, and may use the names before it. `[m, n] in LIST` takes each item apart. A name that \
is a param sets it; any other is a variable, and has to be used. The lists are worked out in the game as it is \
before any --for.

A graph goes by its graph6, sparse6 or digraph6, or is written out if none will do. Standard input is kept in memory \
unless it is the first loop.

Rows that run together share --memory, and one that passes it gets a second try alone. The first row that fails ends \
the table. Markdown and LaTeX are printed at the end, and the others row by row.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    /// Expressions in the rules language; each gives a column
    #[arg(value_name = "EXPR", required = true)]
    expressions: Vec<String>,
    /// A row for each value of a parameter, such as 'n in 1..12' or 'on in graphs("-")' (repeats)
    #[arg(long = "for", value_name = "NAME in LIST")]
    binders: Vec<String>,
    /// Keep only the rows where this holds (repeats)
    #[arg(long = "where", value_name = "EXPR")]
    filters: Vec<String>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
    /// How to write the table [default: text on a terminal, otherwise csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print JSON: a list of rows
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let Args { expressions, binders, filters, .. } = args;
    let sweep = Sweep::new(&game, Request { expressions, binders, filters, at: args.at.place() })?;
    let format = args.format.unwrap_or(if output::is_terminal() { Format::Text } else { Format::Csv });
    let mut printer = Printer::new(sweep.headings(), (!args.json).then_some(format));
    let swept = sweep.run(|row| printer.row(&row));
    let printed = printer.finish(swept.is_ok());
    swept.and(printed).map(|()| Exit::Done)
}
