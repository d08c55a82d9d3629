//! `torere fmt`.

use std::path::Path;

use super::Exit;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Context;
use crate::report::destination::Destination;
use crate::report::output;
use crate::rules::front::FILE_LIMIT;
use crate::source::Source;
use crate::study::check::rule_files;
use crate::syntax::format::formatted;
use crate::text::{Original, Saved, as_saved};

const NOTES: &str = "\
Each declaration starts a line. Your other line breaks stay where they follow the syntax, as do comments, single \
blank lines and the alignment of neighbouring lines. `;` stands only between statements on one line. Nothing else is \
added or removed, which is verified before writing.

A file keeps its encoding, line endings and permissions. One with a syntax error is left as it is, with exit code 2.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// Rule files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
    /// Write nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let mut exit = Exit::Done;
    for name in rule_files(&args.paths)? {
        context.budget.check()?;
        let done = match lay_out(&as_saved(Path::new(&name)), args.check, context) {
            Ok(false) => continue,
            Ok(true) if args.check => {
                exit = exit.max(Exit::ClaimFailed);
                "would change"
            }
            Ok(true) => "changed",
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                output::complain(&error);
                exit = exit.max(Exit::of(&error));
                continue;
            }
        };
        super::check::printed(output::print_line(&format!("{name}: {done}")))?;
    }
    Ok(exit)
}

/// Whether the file's layout was another.
fn lay_out(path: &Path, only_checks: bool, context: &Context) -> Result<bool> {
    let name = path.display().to_string();
    if !only_checks && path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::input(format!("`{name}` is a pipe or a device, so it cannot be rewritten")));
    }
    let saved = Saved::read(path, FILE_LIMIT)?;
    let (original, plain) = Original::new(saved.text.clone());
    let text = formatted(&Source::new(&name, plain), &original)?;
    let changes = text != saved.text;
    if changes && !only_checks {
        let bytes = saved.encode(&text).ok_or_else(|| {
            Error::input(format!("`{name}` cannot be written in its own encoding")).advise("save it in UTF-8")
        })?;
        Destination::claim(path, &context.budget)?.write(bytes)?;
    }
    Ok(changes)
}
