//! Ctrl-C, which cancels work, and the signals that end the process. None leaves a half-written file.

use std::time::{Duration, Instant};

#[cfg(unix)]
use nix::sys::signal::{SigSet, Signal, raise};

use super::Exit;
use crate::budget::Budget;
use crate::error::ErrorKind;
use crate::report::{destination, output};

/// How long work has to tidy up after Ctrl-C. It may never notice, if it is waiting on a pipe.
const GRACE: Duration = Duration::from_millis(1500);

/// Ctrl-C asks the work to stop, and the process ends if it is not heeded. At a prompt, that takes another
/// Ctrl-C, once the work has had its time.
///
/// Call it before any other thread starts: they inherit the blocked signals, and so leave them to the one that waits.
pub(super) fn heed(budget: &Budget, has_prompt: bool) {
    let budget = budget.clone();
    let mut asked = Instant::now();
    listen(move || {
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

/// Without a listener every signal still ends the process, so a failure to start one needs no report.
#[cfg(unix)]
fn listen(mut on_ctrl_c: impl FnMut() + Send + 'static) {
    // A write past `ulimit -f` then fails as one to a full disk does.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    let ending = [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT, Signal::SIGXCPU];
    let heeded: SigSet = ending.into_iter().filter(|&signal| !is_ignored(signal)).chain([Signal::SIGINT]).collect();
    let wait = move || {
        loop {
            match heeded.wait() {
                Ok(Signal::SIGINT) => on_ctrl_c(),
                // Dying of the signal itself tells the parent what happened. Process 1 of a container cannot.
                Ok(signal) => destination::abandon_drafts(|| {
                    let _ = heeded.thread_unblock().and_then(|()| raise(signal));
                    std::process::exit(128 + signal as i32);
                }),
                Err(_) => {}
            }
        }
    };
    if heeded.thread_block().is_ok() && std::thread::Builder::new().spawn(wait).is_err() {
        let _ = heeded.thread_unblock();
    }
}

#[cfg(not(unix))]
fn listen(on_ctrl_c: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(on_ctrl_c);
}

/// As SIGHUP is under `nohup`. Linux hands a blocked signal over even so, where macOS drops it.
#[cfg(unix)]
fn is_ignored(signal: Signal) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal as u32 - 1) & 1 == 1)
}
