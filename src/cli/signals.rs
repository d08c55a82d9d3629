//! The signals that end the process, which first removes its half-written files.

use nix::sys::signal::{SigSet, Signal, raise};

use crate::report::destination;

const ENDING: [Signal; 4] = [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT, Signal::SIGXCPU];

/// Call it before any other thread starts: they inherit the blocked signals, and so leave them to the one that waits.
pub(super) fn tidy_up_when_ended() {
    // A write past `ulimit -f` then fails as one to a full disk does.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    let ending: SigSet = ENDING.into_iter().filter(|&signal| !is_ignored(signal)).collect();
    let wait = move || {
        let signal = ending.wait();
        let _ = ending.thread_unblock();
        // Dying of the signal itself tells the parent what happened.
        destination::abandon_drafts(|| _ = signal.and_then(raise));
    };
    if ending.thread_block().is_ok() && std::thread::Builder::new().spawn(wait).is_err() {
        let _ = ending.thread_unblock();
    }
}

/// As SIGHUP is under `nohup`. Linux hands a blocked signal over even so, where macOS and the BSDs drop it.
fn is_ignored(signal: Signal) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal as u32 - 1) & 1 == 1)
}
