//! `torere solve`.

use super::Exit;
use super::options::{At, Choices, Team};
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
    #[command(flatten)]
    team: Team,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    args.team.run(&game, || solve(&game, args))
}

fn solve(game: &Game, args: &Args) -> Result<Exit> {
    let at = game.locate(args.at.place())?;
    let stop = if args.json {
        let (report, stop) = solve::json(game, &at)?;
        output::print_json(&report)?;
        stop
    } else {
        solve::text(game, &at, &mut output::print)?
    };
    stop.map_or(Ok(Exit::Done), Err)
}
