//! `torere repl`.

use std::io::{IsTerminal, stdin};

use super::Exit;
use super::options::{At, Choices};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Context;
use crate::repl::{Session, run_script, run_terminal};
use crate::report::output;
use crate::rules::front::Rulebook;

const NOTES: &str = "\
Enter goes on to another line while a bracket is open or the line is unfinished, and two empty lines run it as it \
is. Up, Down and Ctrl-R go through the history, which is kept under XDG_STATE_HOME, by default in \
~/.local/state/torere. A second Ctrl-C, after three seconds, ends a computation that has not stopped, and the REPL \
with it.

An `expect` is checked at once, at the start, and is not kept. When the rules change, the position stays if it still \
reads as one, or else the same moves are played again. --time-limit holds for each line.

From a pipe only results are printed, and the script goes on after an error. The exit code is 2 if any line failed, \
and otherwise 3 if one ran out of time.";

#[derive(Debug, Default, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: Option<String>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let session = Session::new(args.game.as_deref(), args.choices.setup(), args.at.place(), context);
    if !stdin().is_terminal() {
        let exit = |error: &Error| if error.is_out_of_time() { Exit::LimitReached } else { Exit::BadInput };
        let mut worst = Exit::Done;
        run_script(session?, stdin().lock(), &mut |error| worst = worst.max(exit(error)))?;
        return Ok(worst);
    }
    let session = match (session, &args.game) {
        // A mistake in a file is the usual start of the loop of editing and reloading.
        (Err(error), Some(name)) if error.kind() == ErrorKind::Input && Rulebook::exists(name) => {
            output::complain(&error.advise("mend the file, and `:reload` reads it again"));
            Session::awaiting(name, args.choices.setup(), context)?
        }
        (session, _) => session?,
    };
    run_terminal(session).map(|()| Exit::Done)
}
