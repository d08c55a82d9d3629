//! `torere table`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::output;
use crate::report::sweep::Printer;
use crate::report::table::Format;
use crate::study::table::{Request, Sweep};

#[derive(Debug, clap::Args)]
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
