//! Runs lines from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::session::Session;
use crate::error::{Error, ErrorKind, Result};
use crate::report::output;
use crate::syntax::token::is_unfinished;
use crate::text::decode;

/// In bytes.
const LINE_LIMIT: u64 = 8 << 20;
/// A bracket that stays open for more lines than this is taken to be a mistake.
const ENTRY_LIMIT: usize = 1000;

struct Lines<R> {
    input: R,
    /// Lines that were read ahead.
    pending: VecDeque<String>,
}

/// Runs every line, whatever becomes of the others. `failed` hears of each that fails.
pub(crate) fn run_script(mut session: Session, input: impl BufRead, failed: &mut dyn FnMut(&Error)) -> Result<()> {
    let mut lines = Lines { input, pending: VecDeque::new() };
    while !session.has_quit
        && let Some(entry) = lines.entry()?
    {
        session.context.budget.limit_time(session.context.time_limit);
        match session.context.budget.check().or_else(unless_cancelled).and_then(|()| session.run(&entry)) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted && !error.is_out_of_time() => return Err(error),
            Err(error) => {
                output::complain(&error);
                failed(&error);
            }
        }
    }
    Ok(())
}

/// Memory that an earlier line filled must not stop a line that needs none.
fn unless_cancelled(error: Error) -> Result<()> {
    if error.kind() == ErrorKind::Interrupted { Err(error) } else { Ok(()) }
}

impl<R: BufRead> Lines<R> {
    /// A line, with those after it that finish it. If none do, it comes alone, so that the rest still run.
    fn entry(&mut self) -> Result<Option<String>> {
        let Some(first) = self.line()? else { return Ok(None) };
        let mut entry = first.clone();
        let mut ahead = Vec::new();
        while is_unfinished(&entry) {
            let next = self.line()?;
            let goes_on = next.as_ref().is_some_and(|line| !line.trim_start().starts_with(':'));
            ahead.extend(next);
            if !goes_on || ahead.len() > ENTRY_LIMIT {
                ahead.into_iter().rev().for_each(|line| self.pending.push_front(line));
                return Ok(Some(first));
            }
            entry.push('\n');
            entry.extend(ahead.last().map(String::as_str));
        }
        Ok(Some(entry))
    }

    fn line(&mut self) -> Result<Option<String>> {
        let unreadable =
            |cause: io::Error| Error::input(format!("cannot read the script: {}", output::plainly(&cause)));
        while self.pending.is_empty() {
            let mut bytes = Vec::new();
            if (&mut self.input).take(LINE_LIMIT).read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
                return Ok(None);
            }
            // UTF-16 cannot be cut at a byte.
            if bytes.contains(&0) || bytes.starts_with(b"\xff\xfe") {
                (&mut self.input).take(LINE_LIMIT).read_to_end(&mut bytes).map_err(unreadable)?;
            }
            if bytes.len() as u64 >= LINE_LIMIT {
                return Err(Error::limit(format!(
                    "a line of the script is too long: the limit is {} MiB",
                    LINE_LIMIT >> 20
                )));
            }
            let text = decode(&bytes).map_err(|error| Error::input(format!("cannot read the script: {error}")))?;
            self.pending.extend(text.lines().map(String::from));
        }
        Ok(self.pending.pop_front())
    }
}
