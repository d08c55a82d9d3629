//! Running a program, and measuring its wall time and peak memory.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

/// A run shorter than this is repeated, and the median is taken.
const REPEAT_BELOW_SECONDS: f64 = 8.0;

pub struct Measured {
    pub seconds: f64,
    /// Of all threads together.
    pub processor_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

impl Measured {
    pub fn megabytes(&self) -> u64 {
        self.peak_bytes / 1_000_000
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.output).expect("the output is JSON")
    }

    /// A count in the report of `solve --json`.
    pub fn count(&self, key: &str) -> u64 {
        self.json()[key].as_u64().unwrap_or_else(|| panic!("no `{key}` in {}", self.output))
    }
}

/// Runs torere in the project's folder.
pub fn torere(args: &[&str]) -> Measured {
    measure(
        Command::new(env!("CARGO_BIN_EXE_torere")).args(args).arg("--quiet").current_dir(env!("CARGO_MANIFEST_DIR")),
    )
}

/// The same, or `None` if torere refuses or reaches a limit.
pub fn attempt(args: &[&str]) -> Option<Measured> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
    let finished = command.args(args).current_dir(env!("CARGO_MANIFEST_DIR")).output().expect("torere starts");
    let unlimited = args.split(|&arg| arg == "--time-limit").next().unwrap_or(args);
    finished.status.success().then(|| torere(unlimited))
}

/// `solve --json`, with arguments that hold no spaces.
pub fn solve(args: &str) -> Measured {
    torere(&["solve", "--json"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

pub fn measure(command: &mut Command) -> Measured {
    measure_with(command, |_| {})
}

/// `prepare` comes before each run.
pub fn measure_with(command: &mut Command, prepare: impl Fn(&mut Command)) -> Measured {
    let mut run = || {
        prepare(command);
        once(command)
    };
    let mut runs = vec![run()];
    if runs[0].seconds < REPEAT_BELOW_SECONDS {
        runs.extend([run(), run()]);
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

pub fn once(command: &mut Command) -> Measured {
    let begun = Instant::now();
    let mut output = String::new();
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    child.stdout.take().expect("the output is piped").read_to_string(&mut output).expect("the output is text");
    let (succeeded, peak_bytes, processor_seconds) = wait(child);
    assert!(succeeded, "{command:?} failed: {output}");
    Measured { seconds: begun.elapsed().as_secs_f64(), processor_seconds, peak_bytes, output }
}

#[cfg(target_os = "linux")]
#[expect(clippy::needless_pass_by_value, reason = "the child is gone afterwards")]
fn wait(child: std::process::Child) -> (bool, u64, f64) {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, both pointers are to live locals, and nothing else waits for this child.
    let usage = unsafe {
        let mut usage = std::mem::zeroed::<libc::rusage>();
        libc::wait4(child.id() as libc::pid_t, &raw mut status, 0, &raw mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    (status == 0, usage.ru_maxrss as u64 * 1024, seconds(usage.ru_utime) + seconds(usage.ru_stime))
}

/// Memory and processor time are measured only on Linux.
#[cfg(not(target_os = "linux"))]
fn wait(mut child: std::process::Child) -> (bool, u64, f64) {
    (child.wait().is_ok_and(|status| status.success()), 0, 0.0)
}

/// Starts a Markdown table.
pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}
