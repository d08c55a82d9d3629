//! Game values: sums that have to be proved from the rules, the claims of `tests/data/values`, and two peers.

use std::process::Command;

use crate::run::{Measured, header, measure, torere};
use crate::yardstick::Yardstick;

const KAYLES_ROWS: &str = r#"[(grundy with pins = n) for n in 1..170] == slice(octal("0.77", 170), 1, 170)"#;
const AMAZONS: &str = "amazons --set=columns=6 --set=rows=2 --set=black=[@e2]";

/// A game with its settings, a question, and its answer from a separate program.
const QUESTIONS: [(&str, &str, &str); 9] = [
    ("benches/sums/hackenbush-stalks.game", "value", "2111/256"),
    ("green-hackenbush --set=picture=path(100)+graph{ground-50}", "grundy == fusion(board, @ground)", "true"),
    ("kayles --set=pins=600", "grundy", "4"),
    ("kayles", KAYLES_ROWS, "true"),
    ("mock-turtles --set=coins=26", "grundy", "51"),
    ("benches/sums/heaps-as-counts.game --set=beans=200", "grundy", "5"),
    ("grundys-game --set=beans=1000", "grundy", "17"),
    (AMAZONS, "[mean(value), temperature(value)]", "[-2, 5]"),
    ("nim", r#"octal_period("0.16", 510000)"#, "[105351, 149459]"),
];

fn ask(game: &str, question: &str, answer: &str) -> Measured {
    let run = torere(&["eval"].into_iter().chain(game.split(' ')).chain([question]).collect::<Vec<_>>());
    assert_eq!(run.output.trim(), answer, "{game}");
    run
}

pub fn values(yardstick: &Yardstick) {
    let unit = yardstick.connect_four().seconds;
    println!("A unit is {unit:.1} s.\n");
    header(&["game", "question", "time", "units"]);
    let row = |game: &str, question: &str, run: &Measured| {
        println!("| `{game}` | `{question}` | {:.2} s | {:.3} |", run.seconds, run.seconds / unit);
    };
    for (game, question, answer) in QUESTIONS {
        row(game, question, &ask(game, question, answer));
    }
    row("tests/data/values", "check", &torere(&["check", "tests/data/values"]));
    println!();
    header(&["question", "threads", "time", "the peer's time", "time ratio"]);
    peer("CGT_DOMINEERING_5X5", ["domineering --set=columns=5 --set=rows=5", "value", "0"]);
    peer("IGSOLVE_CRAM_5X7", ["domineering --variant=cram --set=columns=7 --set=rows=5", "grundy", "1"]);
}

/// The peers are GPL-family programs, installed apart. A variable holds the shell command that runs one.
fn peer(variable: &str, [game, question, answer]: [&str; 3]) {
    let theirs = std::env::var(variable).map(|command| measure(Command::new("sh").args(["-c", &command])).seconds);
    for threads in [1, 2] {
        let ours = ask(&format!("{game} --threads={threads}"), question, answer).seconds;
        let beside = theirs.as_ref().map_or_else(
            |_| format!("`{variable}` is not set |"),
            |theirs| format!("{theirs:.2} s | {:.2}", ours / theirs),
        );
        println!("| `{question}` of `{game}` | {threads} | {ours:.2} s | {beside} |");
    }
}
