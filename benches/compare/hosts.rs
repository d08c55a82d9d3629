//! Several processes on loopback, beside one process with two threads.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run::{Measured, header, once};
use crate::tables::files;
use crate::yardstick::CONNECT_FOUR;

const POSITIONS: u64 = 69_763_700;

struct Process {
    run: Measured,
    disk: u64,
    bytes_sent: u64,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("hosts")
}

fn process(number: usize, count: usize) -> Process {
    let [tables, remarks] = ["tables", "remarks"].map(|name| folder().join(format!("{name}-{number}")));
    let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
    command.args(["solve", "--json", "--verbose"]).args(CONNECT_FOUR.split(' ')).arg("--tables").arg(&tables);
    command.args(["--threads", if count == 1 { "2" } else { "1" }]);
    if count > 1 {
        command.args(["--process", &number.to_string(), "--hosts"]).arg(folder().join("hosts"));
    }
    let run = once(command.stderr(File::create(&remarks).expect("the remarks can be written")));
    let remarks = fs::read_to_string(remarks).expect("the remarks are text");
    let sent = remarks.split_once("process sent ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    Process { run, disk: files(&tables).iter().map(|file| file.0).sum(), bytes_sent: sent.unwrap_or(0) }
}

/// The median of three runs, each from nothing.
fn team(count: usize) -> Vec<Process> {
    let run = |_| {
        drop(fs::remove_dir_all(folder()));
        fs::create_dir_all(folder()).expect("the folder can be made");
        let free: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").expect("a port is free")).collect();
        let hosts: Vec<_> = free.into_iter().map(|port| port.local_addr().expect("it is bound").to_string()).collect();
        fs::write(folder().join("hosts"), hosts.join("\n")).expect("the hosts can be written");
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || process(number, count))).collect();
            threads.into_iter().map(|thread| thread.join().expect("it succeeds")).collect::<Vec<_>>()
        })
    };
    let mut runs = [0, 1, 2].map(run);
    runs.sort_by(|a, b| a[0].run.seconds.total_cmp(&b[0].run.seconds));
    std::mem::take(&mut runs[1])
}

pub fn hosts() {
    let alone = team(1).remove(0);
    assert_eq!(alone.run.count("positions"), POSITIONS);
    let (seconds, megabytes) = (alone.run.seconds, alone.run.megabytes());
    println!("One process takes {seconds:.2} s, {megabytes} MB, and {:.1} MB of disk.\n", alone.disk as f64 / 1e6);
    header(&["processes", "time", "most memory", "most disk", "largest share over the mean", "bytes sent a position"]);
    for count in [2, 4, 8] {
        let team = team(count);
        assert_eq!(team[0].run.output, alone.run.output);
        let most = |measure: fn(&Process) -> u64| team.iter().map(measure).max().unwrap_or(0) as f64;
        let all = |measure: fn(&Process) -> u64| team.iter().map(measure).sum::<u64>() as f64;
        println!(
            "| {count} | {:.2} | {:.2} | {:.2} | {:.2} | {:.1} |",
            team[0].run.seconds / seconds,
            most(|process| process.run.peak_bytes) / alone.run.peak_bytes as f64,
            most(|process| process.disk) / alone.disk as f64,
            most(|process| process.disk) * count as f64 / all(|process| process.disk),
            all(|process| process.bytes_sent) / POSITIONS as f64,
        );
    }
}
