//! No lost work, no crash, and no harm to the terminal.
#![cfg(unix)]

mod controls;
mod files;
#[cfg(target_os = "linux")]
mod memory;
mod signals;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A folder in which to run shell commands.
struct Desk(TempDir);

impl Desk {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        Self(folder)
    }

    /// In the script, `$T` is the program.
    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("T", env!("CARGO_BIN_EXE_torere")).current_dir(&self.0);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, script: &str) -> Output {
        self.command(script).output().unwrap()
    }

    #[track_caller]
    fn assert_ends(&self, script: &str, code: i32, complaint: &str) {
        let output = self.run(script);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{script}\n{message}");
        assert!(message.contains(complaint), "{script}\n{message}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
