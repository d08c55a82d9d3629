//! How the speed carries over to more threads and to other games.

use crate::run::{header, solve};
use crate::yardstick::{CONNECT_FOUR, TEEKO};

const GAMES: [&str; 9] = [
    CONNECT_FOUR,
    TEEKO,
    "kalah --set pits=4 --set seeds=3",
    "kalah --set pits=7 --set seeds=1",
    "othello --rule=board(grid(5,4))",
    "clobber --set columns=5 --set rows=4",
    "hex --set n=4",
    "sliding-puzzle --set on=grid(5,2)",
    "pocket-cube",
];

pub fn threads() {
    header(&["game", "one thread", "two threads", "speed-up"]);
    for game in [CONNECT_FOUR, TEEKO, "english-solitaire", "quixo --set n=4"] {
        let [one, two] = [1, 2].map(|threads| solve(&format!("{game} --threads {threads}")));
        assert_eq!(one.output, two.output);
        println!("| `{game}` | {:.2} s | {:.2} s | {:.2} |", one.seconds, two.seconds, one.seconds / two.seconds);
    }
}

pub fn games() {
    header(&[
        "game, with `--no-symmetry`",
        "positions",
        "time",
        "positions a second",
        "moves a second",
        "of Connect Four's",
    ]);
    let mut first = None;
    for game in GAMES {
        let run = solve(&format!("{game} --no-symmetry"));
        let [positions, moves] = ["positions", "moves"].map(|key| run.count(key) as f64 / run.seconds / 1e6);
        let share = moves / *first.get_or_insert(moves);
        let count = run.count("positions");
        let seconds = run.seconds;
        println!("| `{game}` | {count} | {seconds:.2} s | {positions:.1} million | {moves:.1} million | {share:.2} |");
    }
}
