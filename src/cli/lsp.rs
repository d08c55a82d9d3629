//! `torere lsp`.

use super::Exit;
use crate::error::Result;
use crate::game::Context;
use crate::lsp;

const NOTES: &str = "\
Errors and warnings are those of `check` that need no play, and unsaved buffers count. Loading the board and the \
starts gets two seconds. The engine's options hold for each run of an `expect`, which the same action or an edit \
stops.

A bundled game opens as a read-only copy under XDG_CACHE_HOME, by default in ~/.cache/torere.

Renaming also changes extended files, and extending ones that are open, in the same folder or among a workspace \
folder's first 10,000 entries. It refuses a name that is reserved, taken or declared by a bundled game, and one that \
a written position may spell.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// Changes nothing, but many clients pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run(_args: &Args, context: &Context) -> Result<Exit> {
    // The protocol asks for exit code 1 if the client leaves without a `shutdown`.
    Ok(if lsp::serve(context)? { Exit::Done } else { Exit::ClaimFailed })
}
