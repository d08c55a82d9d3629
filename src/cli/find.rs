//! `torere find`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::{Error, Result};
use crate::game::{Context, Game};
use crate::report::output;
use crate::study::find::Finder;

const NOTES: &str = "\
A game of up to about three million positions is gone through in a random order. In a larger one, positions are \
taken from the ends of random games backwards, and one that is slow to solve is passed over, so the same seed may \
give others on another machine. After 30 seconds with nothing new the game is listed if it fits. Otherwise the \
search stops, with exit code 3 if it has found nothing.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    /// What has to hold, such as `distance == 5 and len(best_moves) == 1`
    condition: String,
    /// Print up to this many positions
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: usize,
    /// Another number gives other positions
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let condition = game.resolve(&args.condition)?;
    let from = args.at.place().is_given().then(|| game.locate(args.at.place())).transpose()?;
    let mut found = 0;
    let is_complete = Finder::run(&game, &condition, from.as_ref(), args.count, args.seed, &mut |position| {
        found += 1;
        output::print_line(&game.notation(position))
    })?;
    match (found, is_complete) {
        (0, true) if args.count > 0 => context.announce("it holds in no position that can be reached"),
        (_, true) => {}
        (0, false) => {
            return Err(Error::limit("random play has met no such position, and the game is too large to list")
                .advise("set out from a later position with --at, or take a smaller game with --set"));
        }
        (_, false) => context.announce("random play has met no more, but the game may have others"),
    }
    Ok(Exit::Done)
}
