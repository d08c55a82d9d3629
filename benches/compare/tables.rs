//! Saved tables: making them in less memory than they would take, asking them, and checking them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run::{Measured, header, measure_with, solve, torere};
use crate::yardstick::Yardstick;

const FIVE_BY_SIX: &str = "connect-four --set columns=5 --set rows=6";
const SIX_BY_FIVE: &str = "connect-four --set columns=6 --set rows=5";
/// It lies in one of the widest layers.
const PROBE: &str = "a1,b1,c1,d1,e1,b2,a2,d2,e2,c2,c3,a3,b3,e3,d3,b4,a4,e4,c4,d4,a5,c5";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables")
}

fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
    command.args(args.split(' ')).args(["--quiet", "--tables"]).arg(folder()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

fn from_nothing(args: &str) -> Measured {
    measure_with(&mut command(args), |_| drop(fs::remove_dir_all(folder())))
}

/// Each with its size.
pub fn files(folder: &Path) -> Vec<(u64, PathBuf)> {
    let paths = fs::read_dir(folder).expect("the tables are there").map(|entry| entry.expect("it can be read").path());
    let size = |path: &Path| path.metadata().expect("it can be read").len();
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![(size(&path), path)] }).collect()
}

pub fn tables(yardstick: &Yardstick) {
    let unit = yardstick.connect_four().seconds;
    println!("A unit is {unit:.1} s.\n");
    header(&["work", "time", "units", "peak memory", "disk"]);
    let row = |work: &str, run: &Measured, disk: &str| {
        println!("| {work} | {:.2} s | {:.4} | {} MB | {disk} |", run.seconds, run.seconds / unit, run.megabytes());
    };
    let disk = |positions: u64| {
        let bytes: u64 = files(&folder()).iter().map(|file| file.0).sum();
        format!("{:.1} MB, {:.3} bytes a position", bytes as f64 / 1e6, bytes as f64 / positions as f64)
    };
    let verify = |game: &str| {
        let run = measure_with(&mut command(&format!("verify {game} --json")), |_| {});
        row("`verify` of those", &run, "");
        run.count("results")
    };

    let in_memory = solve(FIVE_BY_SIX);
    row("Connect Four 5x6 in memory", &in_memory, "");
    let saved = from_nothing(&format!("solve {FIVE_BY_SIX} --json --memory 1G"));
    assert_eq!((saved.count("positions"), &saved.output), (1_044_334_437, &in_memory.output));
    let ratio = saved.seconds / in_memory.seconds;
    row("the same with `--memory 1G`", &saved, &disk(1_044_334_437));
    let question = format!("eval {FIVE_BY_SIX} outcome distance --after {PROBE}");
    let probe = measure_with(&mut command(&question), |_| {});
    assert_eq!(probe.output, torere(&question.split(' ').collect::<Vec<_>>()).output);
    row("one position, in a new process", &probe, "");
    assert_eq!(verify(FIVE_BY_SIX), 1_044_334_437);

    let saved = from_nothing(&format!("solve {SIX_BY_FIVE} --json --memory 4G"));
    assert_eq!((saved.count("positions"), saved.json()["outcome"].as_str()), (2_818_972_642, Some("drawn")));
    row("Connect Four 6x5, `--memory 4G`", &saved, &disk(2_818_972_642));
    assert_eq!(verify(SIX_BY_FIVE), 2_818_972_642);

    let path = "benches/positions/morris-endgames.tsv";
    let endgames = from_nothing(&format!("eval nine-mens-morris outcome distance --each {path}"));
    let expected = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect("the set is there");
    assert!(endgames.output.lines().eq(expected.lines().skip(1).filter_map(|row| Some(row.split_once('\t')?.1))));
    let results = measure_with(&mut command("verify nine-mens-morris --json"), |_| {});
    row("64 Morris endgames, by sectors", &endgames, &disk(results.count("results")));
    row("`verify` of those", &results, "");

    let (_, largest) = files(&folder()).into_iter().max().expect("there are files");
    let mut bytes = fs::read(&largest).expect("it can be read");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(largest, bytes).expect("it can be written");
    let verdict = command("verify nine-mens-morris").output().expect("torere starts").status.code();
    assert_eq!(verdict, Some(1), "a changed byte is found");
    fs::remove_dir_all(folder()).expect("the tables can be removed");
    println!("\nOn disk, 5x6 takes {ratio:.2} times as long as in memory.");
}
