//! Trouble from outside: a full disk, an unwritable home, a closed pipe, a missing file.

use std::process::{Command, Output, Stdio};

use crate::run::torere;

/// Commands that print, one for each way of printing.
const PRINTERS: &[&[&str]] = &[
    &["solve", "nim"],
    &["solve", "nim", "--json"],
    &["eval", "nim", "positions"],
    &["calc", "1..100000"],
    &["check", "nim"],
    &["compare", "nim"],
    &["table", "nim", "grundy", "--for", "heaps in [[1], [2]]"],
    &["stable", "token"],
    &["fuse", "cycle(3)", "--ground", "0"],
    &["list"],
    &["show", "nim"],
    &["completions", "bash"],
];

fn printing_to(args: &[&str], stdout: impl Into<Stdio>) -> Output {
    Command::new(env!("CARGO_BIN_EXE_torere")).args(args).env("NO_COLOR", "1").stdout(stdout).output().unwrap()
}

#[track_caller]
fn assert_plain(message: &str, cause: &str) {
    assert!(message.contains(cause), "no `{cause}` in: {message}");
    assert!(!message.contains("panicked") && !message.contains("os error"), "{message}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for args in PRINTERS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = printing_to(args, writer);
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{args:?}");
        assert_eq!(output.status.code(), Some(0), "{args:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_output_is_reported() {
    for args in PRINTERS {
        let output = printing_to(args, std::fs::File::create("/dev/full").unwrap());
        assert_plain(&String::from_utf8_lossy(&output.stderr), "space");
        assert!(matches!(output.status.code(), Some(2 | 3)), "{args:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_error_leaves_the_exit_code() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
    let status = command.args(["calc", "1 +"]).stderr(std::fs::File::create("/dev/full").unwrap()).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

/// A limit on file size makes writing fail part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_file_that_does_not_fit_leaves_the_old_one() {
    let folder = tempfile::TempDir::new().unwrap();
    for (command, file) in [("export", "table.csv"), ("explore", "page.html")] {
        std::fs::write(folder.path().join(file), "old").unwrap();
        let script = format!("ulimit -f 8; exec \"$0\" {command} three-mens-morris -o {file}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_torere")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_plain(&String::from_utf8_lossy(&output.stderr), file);
        assert!(matches!(output.status.code(), Some(2 | 3)), "{command}");
        assert_eq!(std::fs::read_to_string(folder.path().join(file)).unwrap(), "old");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2, "a partial file was left behind");
}

/// Nobody, not even root, can make a folder inside a file.
#[test]
fn the_repl_works_with_an_unwritable_home() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut repl = assert_cmd::Command::new(env!("CARGO_BIN_EXE_torere"));
    repl.args(["repl", "nim"]).env("HOME", file.path()).env("XDG_STATE_HOME", file.path()).write_stdin("grundy\n");
    repl.assert().success().stdout("2\n");
}

#[test]
fn a_missing_file_is_named() {
    let runs: &[(&[&str], &str)] = &[
        (&["solve", "absent.game"], "absent.game"),
        (&["check", "absent/"], "absent"),
        (&["solve", "child.game"], "parent.game"),
        (&["calc", "load(\"absent.g6\")"], "absent.g6"),
        (&["table", "token", "outcome", "--for", "on in graphs(\"absent.g6\")"], "absent.g6"),
        (&["stable", "token", "--verify", "absent.txt"], "absent.txt"),
        (&["export", "nim", "-o", "absent/table.csv"], "absent"),
        (&["new", "absent/mine"], "absent"),
    ];
    for (args, file) in runs {
        let finished = torere(*args).file("child.game", "extends \"parent.game\"").exits(2);
        assert_plain(&finished.stderr, file);
    }
}

#[test]
fn a_folder_or_a_binary_file_is_no_game() {
    assert_plain(&torere(["solve", "a.game"]).file("a.game/inside", "").exits(2).stderr, "a.game");
    assert_plain(&torere(["solve", "a.game"]).file("a.game", [0x7f, 0xff, 0, 0x80, 1]).exits(2).stderr, "a.game");
}
