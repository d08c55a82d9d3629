//! What goes on beside long work: the progress line, and listening for Ctrl-C.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::Exit;
use crate::budget::{self, Budget, Phase};
use crate::error::ErrorKind;
use crate::report::{destination, output, words};

const TICK: Duration = Duration::from_millis(125);
/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
/// How long work has to tidy up after Ctrl-C. It may never notice, if it is waiting on a pipe.
const GRACE: Duration = Duration::from_millis(1500);

/// Ctrl-C asks the work to stop, and the process ends if it is not heeded. At a prompt, that takes another
/// Ctrl-C, once the work has had its time.
pub(super) fn cancel_on_ctrl_c(budget: &Budget, has_prompt: bool) {
    let budget = budget.clone();
    let mut asked = Instant::now();
    // Without a handler Ctrl-C still ends the process, so a failure to set one needs no report.
    let _ = ctrlc::set_handler(move || {
        if !budget.check().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
            asked = Instant::now();
        }
        budget.cancel();
        if !has_prompt {
            std::thread::sleep(GRACE);
        }
        if asked.elapsed() >= if has_prompt { 2 * GRACE } else { GRACE } {
            output::end_status();
            destination::abandon_drafts(|| std::process::exit(Exit::Interrupted.code().into()));
        }
    });
}

/// Keeps a line on a terminal that says how far the work has come.
pub(super) fn show_progress(budget: &Budget) {
    if !std::io::stderr().is_terminal() {
        return;
    }
    let budget = budget.clone();
    // The work goes on unwatched if there is no thread to spare.
    let _ = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(TICK);
            output::set_status(|| {
                let phases = budget.progress();
                let outermost = phases.first().filter(|phase| phase.since.elapsed() >= PATIENCE)?;
                let innermost = phases.last().filter(|_| phases.len() > 1);
                let mut parts = vec![describe(outermost)];
                parts.extend(innermost.map(|phase| describe(phase)));
                parts.push(budget::in_units(budget::resident_memory()));
                Some(parts.join(" | "))
            });
        }
    });
}

fn describe(phase: &Phase) -> String {
    let name = phase.name;
    let done = phase.done();
    if done == 0 {
        return name.to_owned();
    }
    let total = phase.total.map(|total| format!(" of {}", words::grouped(total))).unwrap_or_default();
    let rate = match done as f64 / phase.since.elapsed().as_secs_f64().max(0.001) {
        rate @ 1e6.. => format!("{:.1}M", rate / 1e6),
        rate @ 1e3.. => format!("{:.1}k", rate / 1e3),
        rate => format!("{rate:.1}"),
    };
    format!("{name}: {}{total} ({rate}/s)", words::grouped(done))
}
