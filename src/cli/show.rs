//! `torere show`.

use super::Exit;
use crate::error::Result;
use crate::game::{Context, Game, Setup};
use crate::report::output;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    /// Apply these variants, later over earlier
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    variant: Vec<String>,
    /// Replace a parameter (repeats)
    #[arg(long, value_name = "NAME=EXPR")]
    set: Vec<String>,
    /// Add a declaration, as a variant on the spot (repeats)
    #[arg(long, value_name = "DECLARATION")]
    rule: Vec<String>,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let setup =
        Setup { variants: args.variant.clone(), parameters: args.set.clone(), rules: args.rule.clone(), all: false };
    output::print(&Game::open(&args.game, &setup, context)?.merged_text(&setup))?;
    Ok(Exit::Done)
}
