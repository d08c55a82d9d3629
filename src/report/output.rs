//! The only ways to standard output and standard error.
//!
//! Nothing else may use `println!`, which panics on a closed pipe or a full disk, and lets a terminal obey the
//! control characters in users' text.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};

use super::style;
use crate::error::{Error, Result};
use crate::lock::locked;

static READER_HAS_LEFT: AtomicBool = AtomicBool::new(false);
/// The progress line. Whoever writes holds the lock, so that the line is never drawn into other text.
static STATUS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Writes text, which may be painted, to standard output.
pub(crate) fn print(text: &str) -> Result<()> {
    let _status = take_status();
    let text = style::printed(text, AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    let mut stdout = AutoStream::always(io::stdout().lock());
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|cause| {
        if cause.kind() == io::ErrorKind::BrokenPipe {
            READER_HAS_LEFT.store(true, Relaxed);
            return Error::interrupted();
        }
        Error::input(format!("cannot write to standard output: {}", plainly(&cause)))
    })
}

pub(crate) fn print_line(text: &str) -> Result<()> {
    print(&format!("{text}\n"))
}

pub(crate) fn print_json(json: &serde_json::Value) -> Result<()> {
    print(&format!("{json:#}\n"))
}

pub(crate) fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Whether standard output is a pipe that has been closed. [`print`] then fails as if interrupted.
pub(crate) fn reader_has_left() -> bool {
    READER_HAS_LEFT.load(Relaxed)
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn note(text: &str) {
    let _status = take_status();
    let text = style::printed(text, AutoStream::choice(&io::stderr()) != ColorChoice::Never);
    let _ = writeln!(AutoStream::always(io::stderr().lock()), "{text}");
}

/// Shows an error or a warning on standard error.
pub(crate) fn complain(error: &Error) {
    note(rendered(error).trim_end());
}

/// A diagnostic with its quoted source, painted.
pub(crate) fn rendered(error: &Error) -> String {
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode()).with_wrap_lines(false);
    if handler.render_report(&mut text, error).is_err() {
        text = error.to_string();
    }
    style::adopted(&text)
}

/// Draws the progress line that `line` gives, or removes it.
pub(crate) fn set_status(line: impl FnOnce() -> Option<String>) {
    let mut status = locked(&STATUS);
    if let Some(line) = line() {
        let style = || ProgressStyle::with_template("{spinner} {wide_msg}").unwrap_or(ProgressStyle::default_spinner());
        let bar = status.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
        bar.set_message(line);
        bar.tick();
    } else if let Some(bar) = status.take() {
        bar.finish_and_clear();
    }
}

/// Removes the progress line, as before a prompt.
pub(crate) fn clear_status() {
    drop(take_status());
}

/// Removes the progress line without waiting for a writer, which may be stuck on a pipe.
pub(crate) fn end_status() {
    if let Some(bar) = STATUS.try_lock().ok().and_then(|mut status| status.take()) {
        bar.finish_and_clear();
    }
}

fn take_status() -> MutexGuard<'static, Option<ProgressBar>> {
    let mut status = locked(&STATUS);
    if let Some(bar) = status.take() {
        bar.finish_and_clear();
    }
    status
}

/// What the system said, without its error number.
pub(crate) fn plainly(cause: &io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}
