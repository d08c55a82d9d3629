//! `torere estimate`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::{estimate, output};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let at = game.locate(args.at.place())?;
    let is_onwards = args.at.place().is_given();
    let size = game.size(is_onwards.then_some(&at))?;
    if args.json {
        output::print_json(&estimate::json(&game, &at, &size)?)?;
    } else {
        output::print(&estimate::text(&game, is_onwards, &size)?)?;
    }
    Ok(Exit::Done)
}
