//! `torere solve`.

use super::Exit;
use super::options::{At, Choices, Team};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::report::{output, solve};

const NOTES: &str = "\
A move's result is for the player who makes it, and its distance includes the move. Distances count the moves of \
both players. With --at, the counts cover what can follow.

With a `score`, the line keeps the best margin. Endless play scores nothing, so a move that keeps a margin but gets \
no nearer comes second. A drawn line stops where it repeats a position, or after 100 moves; so does that of a sum.

The report adds a Grundy value, a canonical form and the balance where they are quick to find. `eval` always gives \
them.

A game is listed whenever that fits in --memory and --time-limit. Otherwise, or with --method search, it gets the \
verdict, a line, and each first move as it is proved, but no counts. A distance is then shown if it takes about a \
second, or half the time of the outcome. Without one, a line keeps the outcome but need not be the quickest.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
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
