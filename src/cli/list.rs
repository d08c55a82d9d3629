//! `torere list`.

use super::Exit;
use crate::error::Result;
use crate::game::Context;
use crate::report::{self, output};
use crate::study::catalogue::catalogue;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, _context: &Context) -> Result<Exit> {
    let entries = catalogue()?;
    if args.json {
        output::print_json(&report::catalogue::json(&entries))?;
    } else {
        output::print(&report::catalogue::text(&entries))?;
    }
    Ok(Exit::Done)
}
