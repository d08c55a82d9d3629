//! Runs the program in a folder of its own, with stated files, arguments and input.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use tempfile::TempDir;

/// A file or folder of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Run {
    folder: TempDir,
    args: Vec<String>,
    stdin: Vec<u8>,
}

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    folder: TempDir,
}

pub fn torere<S: AsRef<str>>(args: impl IntoIterator<Item = S>) -> Run {
    let args = args.into_iter().map(|arg| arg.as_ref().to_owned()).collect();
    Run { folder: TempDir::new().unwrap(), args, stdin: Vec::new() }
}

impl Run {
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn stdin(self, input: impl Into<Vec<u8>>) -> Self {
        Self { stdin: input.into(), ..self }
    }

    pub fn finish(self) -> Finished {
        let output = Command::new(env!("CARGO_BIN_EXE_torere"))
            .args(&self.args)
            .current_dir(self.folder.path())
            .env("HOME", self.folder.path())
            .env("NO_COLOR", "1")
            .env_remove("XDG_STATE_HOME")
            .write_stdin(self.stdin)
            .timeout(Duration::from_mins(5))
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let stdout = text(output.stdout);
        let stderr = text(output.stderr);
        let code = output.status.code().unwrap_or_else(|| panic!("{:?} was killed\n{stderr}", self.args));
        Finished { code, stdout, stderr, folder: self.folder }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Finished {
        let args = self.args.clone();
        let finished = self.finish();
        assert_eq!(finished.code, code, "{args:?}\n{}\n{}", finished.stdout, finished.stderr);
        finished
    }

    /// The standard output of a run that has to succeed.
    #[track_caller]
    pub fn stdout(self) -> String {
        self.exits(0).stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.stdout()).unwrap()
    }
}

impl Finished {
    /// A file in the run's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
