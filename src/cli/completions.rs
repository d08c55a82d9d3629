//! `torere completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit};
use crate::error::Result;
use crate::game::Context;
use crate::report::output;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: &Args, _context: &Context) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "torere", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
