//! `torere compare`.

use std::path::PathBuf;

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::Context;
use crate::report::table::Format;
use crate::report::{compare, export, output, picture};
use crate::study::balance;
use crate::study::compare::{Comparison, Lineup};
use crate::study::prospects::Prospects;

const NOTES: &str = "\
--rule adds a column. --variant, --set, --all, --at and --after apply to all the columns. Markdown gives the table \
and the findings, LaTeX the findings as comments, and CSV the table alone.

Games share positions if they have the same slots and kind of players. Values are matched by what they are, and \
players by their order. Two moves are then the same if they lead to the same position, and otherwise if they are \
written alike. Verdicts differ when outcomes do. With dice there are expected scores, and no findings.

The search for a line on which the games part stops after 1,000,000 positions, or 100,000 where moves are matched by \
how they are written.

A game that is too large to list has no counts, its verdicts are followed one move deep, and its first moves get 5 s \
or 8 times what the verdict took. One that no method solves is left out, with exit code 3.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    /// Variants (`a,b` combines two) or other games [default: every variant, or the one that --rule makes]
    #[arg(value_name = "VARIANT")]
    rivals: Vec<String>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
    /// How to write the table
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Draw each game's odds against the players' skill in this file
    #[arg(long, short = 'o', value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let plot = args.plot.as_deref().map(|path| export::claim_svg(path, &context.budget)).transpose()?;
    let lineup = Lineup::of(&args.game, &args.rivals, &args.choices.setup(), context)?;
    if let Some(plot) = plot {
        plot.write(picture::odds_svg(&lineup.each(args.at.place(), balance::curve)?))?;
    }
    if lineup.has_rolls() {
        let sides = lineup.each(args.at.place(), Prospects::of)?;
        if args.json {
            output::print_json(&compare::chance::json(&sides)?)?;
        } else {
            output::print(&compare::chance::text(&sides, args.format)?)?;
        }
        return Ok(Exit::Done);
    }
    let comparison = Comparison::of(lineup, args.at.place(), context)?;
    if args.json {
        output::print_json(&compare::json(&comparison)?)?;
    } else {
        output::print(&compare::text(&comparison, args.format)?)?;
    }
    comparison.left_out.iter().for_each(output::complain);
    Ok(comparison.left_out.iter().map(Exit::of).max().unwrap_or(Exit::Done))
}
