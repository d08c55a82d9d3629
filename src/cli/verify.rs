//! `torere verify`.

use super::Exit;
use super::options::Choices;
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::{output, verify};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    #[command(flatten)]
    choices: Choices,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let audit = game.audit()?;
    if args.json {
        output::print_json(&verify::json(&game, &audit)?)?;
    } else {
        output::print(&verify::text(&game, &audit)?)?;
    }
    Ok(if audit.faults.is_empty() { Exit::Done } else { Exit::ClaimFailed })
}
