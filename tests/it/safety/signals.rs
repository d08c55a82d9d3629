//! A signal that comes while a file is written leaves the old one, and no draft.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use super::Desk;

/// Starts an export, and returns once a part of the new file has been written.
fn writing(desk: &Desk, before: &str, columns: u32) -> Child {
    // The tests themselves may be run with signals ignored, as under nohup.
    let reset = if before.is_empty() && cfg!(target_os = "linux") { "env --default-signal" } else { "" };
    let script =
        format!("{before} exec {reset} \"$T\" export connect-four --set columns={columns} --set rows=4 -o out.csv");
    let mut child = desk.command(&script).spawn().unwrap();
    let is_begun = |name: &String| desk.0.path().join(name).metadata().is_ok_and(|file| file.len() > 1000);
    while !desk.names().iter().any(is_begun) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen writing");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

fn signalled(desk: &Desk, mut child: Child, signal: &str) -> ExitStatus {
    desk.assert_ends(&format!("kill -s {signal} {}", child.id()), 0, "");
    child.wait().unwrap()
}

#[test]
fn an_ended_run_leaves_nothing_behind() {
    for (signal, number, code) in [("TERM", Some(15), None), ("HUP", Some(1), None), ("INT", None, Some(130))] {
        let desk = Desk::new(&[("out.csv", "old")]);
        let status = signalled(&desk, writing(&desk, "", 5), signal);
        assert_eq!((status.signal(), status.code()), (number, code));
        assert_eq!(desk.names(), ["out.csv"], "{signal}");
        assert_eq!(desk.read("out.csv"), "old");
    }
}

#[test]
fn a_hangup_that_is_ignored_as_under_nohup_ends_nothing() {
    let desk = Desk::new(&[]);
    assert!(signalled(&desk, writing(&desk, "trap '' HUP;", 4), "HUP").success());
    // Tromp's count of the positions of Connect Four on 4 by 4, and the header.
    assert_eq!(desk.read("out.csv").lines().count(), 161_029 + 1);
}
