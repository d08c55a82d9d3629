//! `torere stable`.

use std::path::PathBuf;
use std::time::Duration;

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::graph::stable::Count;
use crate::report::{export, output, stable};
use crate::study::stable::{Questions, Subject};

/// The time limit is meant for the searches, so however short it is, the game may take this long to solve.
const LEAST_FOR_THE_GAME: Duration = Duration::from_secs(2);

const NOTES: &str = "\
Counting can take exponential time. --time-limit holds for each search, and a count that is stopped gives a lower \
bound. Solving the game first may take as long, or 2 s if that is more. The plain report looks for a further set for \
ten seconds.

The file of --verify may also be a JSON list, and `#` starts a comment there.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or the name of a bundled game
    game: String,
    /// Study this graph, an expression or a file, instead of the drawn part
    #[arg(long, value_name = "GRAPH")]
    of: Option<String>,
    /// Merge each position with its twin under exchange of the players
    #[arg(long, alias = "color-blind")]
    colour_blind: bool,
    #[command(flatten)]
    searches: Searches,
    /// Check the set in this file, one position on each line; exit code 1 if it is not stable
    #[arg(long, value_name = "FILE", conflicts_with = "Searches")]
    verify: Option<PathBuf>,
    /// Draw the graph and its sets in this file
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

#[derive(Debug, clap::Args)]
struct Searches {
    /// Count the stable sets
    #[arg(long)]
    count: bool,
    /// Print up to N stable sets
    #[arg(long, value_name = "N")]
    list: Option<usize>,
    /// Print a largest stable set
    #[arg(long)]
    largest: bool,
    /// Print a smallest stable set
    #[arg(long)]
    smallest: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let picture = args.output.as_deref().map(|path| export::claim_svg(path, &context.budget)).transpose()?;
    let time_limit = context.time_limit;
    context.budget.limit_time(time_limit.map(|limit| limit.max(LEAST_FOR_THE_GAME)));
    let mut game = Game::open(&args.game, &args.choices.setup(), context)?;
    if args.at.place().is_given() {
        game = game.starting_at(&game.notation(&game.locate(args.at.place())?))?;
    }
    let mut subject = Subject::new(&game, game.start(), args.of.as_deref(), args.colour_blind)?;
    context.budget.limit_time(None);

    if let Some(path) = &args.verify {
        let set = subject.read_set(path)?;
        if args.json {
            output::print_json(&stable::verdict_json(&subject, &set))?;
        } else {
            output::print(&stable::verdict_text(&subject, &set))?;
        }
        if let Some(picture) = picture {
            picture.write(stable::verdict_svg(&subject, &set)?)?;
        }
        return Ok(if subject.sets.breach(&set).is_none() { Exit::Done } else { Exit::ClaimFailed });
    }

    let Searches { count, list, largest, smallest } = args.searches;
    let findings = subject.study(Questions { count, list, largest, smallest, time_limit })?;
    if args.json {
        output::print_json(&stable::findings_json(&subject, &findings))?;
    } else {
        output::print(&stable::findings_text(&subject, &findings))?;
    }
    if let Some(picture) = picture {
        picture.write(stable::findings_svg(&subject, &findings)?)?;
    }
    Ok(match &findings.count {
        Some(Count::AtLeast(_, cause)) => Exit::of(cause),
        _ => Exit::Done,
    })
}
