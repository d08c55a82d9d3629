//! `torere export`.

use std::path::PathBuf;

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::destination::Destination;
use crate::report::export;

const NOTES: &str = "\
The solved table has a line for each position, in the order of `for each position`, and needs little memory beyond \
the solved game. Its best move is the first of them, and is empty where there is none to make.

In a graph of positions, DOT has an `outcome` attribute and a cluster for each knot. GraphML has the keys `outcome`, \
`fillcolor` and `knot`, which counts from 1, largest first.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file or a bundled game
    game: String,
    /// A graph or a game value, such as `drawn_part` or `value` [default: the position, or the solved table]
    #[arg(value_name = "EXPR", allow_negative_numbers = true)]
    expression: Option<String>,
    /// The file to write: .svg, .csv, .jsonl, .dot, .graphml, .g6, .s6 or .d6
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let file = Destination::claim(&args.output, &context.budget)?;
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let at = game.locate(args.at.place())?;
    match &args.expression {
        Some(expression) => export::expression(&game, expression, &at, file)?,
        None => export::game(&game, args.at.place().is_given().then_some(&at), file)?,
    }
    Ok(Exit::Done)
}
