//! Whole games, solved by torere and by the hand-written solvers.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::run::{Measured, header, measure, solve};

pub const CONNECT_FOUR: &str = "connect-four --set columns=5 --set rows=5";
pub const TEEKO: &str = "teeko --set rows=4";
const TALLY: [&str; 5] = ["positions", "moves", "won", "lost", "drawn"];

#[derive(Default)]
pub struct Yardstick {
    program: OnceCell<PathBuf>,
    connect_four: OnceCell<Measured>,
}

impl Yardstick {
    /// Also the unit for work that the yardstick cannot do.
    pub fn connect_four(&self) -> &Measured {
        self.connect_four.get_or_init(|| self.run("connect-four 5 5"))
    }

    pub fn compare(&self) {
        header(&[
            "game",
            "positions",
            "torere",
            "yardstick",
            "time ratio",
            "peak memory",
            "bytes a position",
            "memory ratio",
        ]);
        let ours = solve(CONNECT_FOUR);
        let theirs = self.connect_four();
        assert_eq!(TALLY.map(|key| ours.count(key))[..], tally(theirs));
        row("Connect Four 5x5", &ours, theirs);

        let ours = solve(TEEKO);
        let theirs = self.run("teeko 4");
        assert_eq!(TALLY.map(|key| ours.count(key))[..], tally(&theirs));
        row("Teeko, 4 rows", &ours, &theirs);

        let ours = solve("english-solitaire");
        let theirs = self.run("english-solitaire");
        assert_eq!(["positions", "moves", "solvable"].map(|key| ours.count(key)), tally(&theirs)[..3]);
        assert_eq!(ours.count("solutions"), 40_861_647_040_079_968, "the published count");
        row("English solitaire, with its solutions", &ours, &theirs);

        let ours = solve("quixo --set n=4");
        let counts = ["positions", "won", "lost", "drawn", "distance"].map(|key| ours.count(key));
        assert_eq!(counts, [82_497_861, 49_953_979, 29_330_646, 3_213_236, 21], "as GamesmanOne counts them");
        row("Quixo 4x4, beside the yardstick's Connect Four", &ours, self.connect_four());
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(self.program.get_or_init(build));
        command.args(args.split(' '));
        command
    }

    fn run(&self, args: &str) -> Measured {
        measure(&mut self.command(args))
    }
}

pub fn billion() {
    header(&["Connect Four", "positions", "time", "time a position", "peak memory"]);
    for (board, args, published) in
        [("5x5", CONNECT_FOUR, 69_763_700), ("5x6", "connect-four --set columns=5 --set rows=6", 1_044_334_437)]
    {
        let run = solve(args);
        assert_eq!(run.count("positions"), published);
        let nanoseconds = run.seconds * 1e9 / published as f64;
        println!("| {board} | {published} | {:.2} s | {nanoseconds:.1} ns | {} MB |", run.seconds, run.megabytes());
    }
}

fn build() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/yardstick/main.rs");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("yardstick");
    let flags = ["--edition=2024", "-O", "-Ctarget-cpu=native", "-o"];
    let status = Command::new("rustc").args(flags).arg(&program).arg(source).status().expect("rustc runs");
    assert!(status.success(), "the yardstick compiles");
    program
}

fn tally(yardstick: &Measured) -> Vec<u64> {
    yardstick.output.split_whitespace().map(|count| count.parse().expect("the yardstick prints counts")).collect()
}

fn row(game: &str, ours: &Measured, theirs: &Measured) {
    let positions = ours.count("positions");
    let bytes = ours.peak_bytes as f64;
    println!(
        "| {game} | {positions} | {:.2} s | {:.1} s | {:.3} | {} MB | {:.1} | {:.2} |",
        ours.seconds,
        theirs.seconds,
        ours.seconds / theirs.seconds,
        ours.megabytes(),
        bytes / positions as f64,
        bytes / theirs.peak_bytes as f64,
    );
}
