//! `torere solve`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::{output, solve};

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
    let at = game.position(args.at.at.as_deref())?;
    if args.json {
        output::print_json(&solve::json(&game, &at)?)?;
    } else {
        output::print(&solve::text(&game, &at)?)?;
    }
    Ok(Exit::Done)
}
