//! Runs lines from a terminal, with editing and history.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Editor, Helper};

use super::completion::completions;
use super::highlight::highlighted;
use super::session::Session;
use crate::error::{Error, ErrorKind, Result};
use crate::report::output;
use crate::report::style::{FAINT, paint, printed};
use crate::syntax::token::is_unfinished;

const HISTORY_LENGTH: usize = 5000;

/// The editor owns its helper, and completion needs the session, so the session lives here.
struct Prompt(Session);

pub(crate) fn run_terminal(mut session: Session) -> Result<()> {
    let unusable = |cause: ReadlineError| Error::input(format!("cannot use the terminal: {cause}"));
    let has_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .color_mode(if has_colour { ColorMode::Enabled } else { ColorMode::Disabled })
        .max_history_size(HISTORY_LENGTH)
        .map_err(unusable)?;
    let mut editor = Editor::<Prompt, FileHistory>::with_config(config.build()).map_err(unusable)?;
    let mut history = history_file();
    if let Some(path) = &history {
        // There is none on the first run.
        let _ = editor.load_history(path);
    }
    session.is_interactive = true;
    output::print_line(concat!("torere ", env!("CARGO_PKG_VERSION"), ". Type :help for help, and :quit to leave."))?;
    session.echo_game().unwrap_or_else(|error| output::complain(&error));
    session.context.budget.limit_time(None);
    editor.set_helper(Some(Prompt(session)));
    loop {
        output::clear_status();
        let line = match editor.readline("> ") {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                output::complain(&Error::input("that line is not UTF-8"));
                continue;
            }
            Err(cause) => return Err(unusable(cause)),
        };
        if editor.add_history_entry(line.trim_end()).unwrap_or(false) {
            history = history.filter(|path| save(&mut editor, path));
        }
        let Some(Prompt(session)) = editor.helper_mut() else { return Ok(()) };
        session.context.budget.resume();
        session.context.budget.limit_time(session.context.time_limit);
        match session.run(&line) {
            Ok(()) if session.has_quit => return Ok(()),
            Ok(()) => {}
            Err(error) if output::reader_has_left() => return Err(error),
            Err(error) if error.kind() == ErrorKind::Interrupted && !error.is_out_of_time() => {
                output::note("\nInterrupted.");
                miette::Diagnostic::help(&error).inspect(|proved| output::note(&proved.to_string()));
            }
            Err(error) => output::complain(&error),
        }
        session.context.budget.resume();
        session.context.budget.limit_time(None);
    }
}

fn history_file() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let state = chosen.or_else(|| Some(env::home_dir()?.join(".local").join("state")))?;
    Some(state.join("torere").join("history"))
}

/// Saves after every line, so that a crash loses nothing. Returns whether it is worth trying again.
fn save(editor: &mut Editor<Prompt, FileHistory>, path: &Path) -> bool {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all).map_err(ReadlineError::Io);
    let Err(cause) = made.and_then(|()| editor.append_history(path)) else { return true };
    let reason = if let ReadlineError::Io(cause) = &cause { output::plainly(cause) } else { cause.to_string() };
    output::note(&format!("note: history is not kept, as {} cannot be written: {reason}", path.display()));
    false
}

impl Helper for Prompt {}

impl Hinter for Prompt {
    type Hint = Reminder;

    /// A further line has no prompt, so it would otherwise look as if the REPL were busy.
    fn hint(&self, line: &str, cursor: usize, _: &rustyline::Context) -> Option<Reminder> {
        (cursor == line.len() && line.ends_with('\n') && is_unfinished(line)).then_some(Reminder)
    }
}

struct Reminder;

impl Hint for Reminder {
    fn display(&self) -> &'static str {
        "  go on, or drop this entry with Ctrl-C"
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Completer for Prompt {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, words) = completions(&self.0, &line[..cursor]);
        let words = words.into_iter().filter(|word| !word.contains(char::is_control));
        Ok((start, words.map(|word| Pair { display: word.clone(), replacement: word }).collect()))
    }
}

impl Highlighter for Prompt {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        highlighted(line).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        printed(&paint(FAINT, hint), true).into_owned().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Prompt {
    /// Two empty lines hand over an unfinished entry, to hear what is wrong with it.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let waits = is_unfinished(context.input()) && !context.input().ends_with("\n\n");
        Ok(if waits { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}
