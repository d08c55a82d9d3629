//! `torere repl`.

use std::io::{IsTerminal, stdin};

use super::Exit;
use super::options::{At, Choices};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Context;
use crate::repl::{Session, run_script, run_terminal};
use crate::report::output;
use crate::rules::front::Rulebook;

#[derive(Debug, Default, clap::Args)]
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
