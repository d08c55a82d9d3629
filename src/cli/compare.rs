//! `torere compare`.

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::Context;
use crate::report::table::Format;
use crate::report::{compare, output};
use crate::study::compare::Comparison;

#[derive(Debug, clap::Args)]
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
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let comparison = Comparison::of(&args.game, &args.rivals, &args.choices.setup(), args.at.place(), context)?;
    if args.json {
        output::print_json(&compare::json(&comparison)?)?;
    } else {
        output::print(&compare::text(&comparison, args.format)?)?;
    }
    comparison.left_out.iter().for_each(output::complain);
    Ok(comparison.left_out.iter().map(Exit::of).max().unwrap_or(Exit::Done))
}
