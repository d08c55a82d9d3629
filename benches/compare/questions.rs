//! Questions that are answered without labelling a large game.

use crate::run::{header, torere};
use crate::yardstick::Yardstick;

pub fn stable_sets() {
    header(&["command", "answer", "time"]);
    timed(&["calc", "fusion(path(500000), @0)"], "499999");
    timed(&["eval", "mu-torere", "stable_sets(drawn_part)", "--all"], "813853");
    timed(&["calc", "count(stable_sets(g) == 0 for g in digraphs(5))"], "");
    let formulas = include_str!("../../tests/data/reference/chvatal-formulas.game").lines();
    for claim in
        formulas.filter_map(|line| line.strip_prefix("expect ")).filter(|claim| claim.contains("variables = 150"))
    {
        let run = torere(&["eval", "chvatal", &format!("({claim})")]);
        assert_eq!(run.output.trim(), "true");
        let answer = claim.split(' ').nth(2).unwrap_or_default();
        println!("| `has_stable_set` on a formula of 150 variables | {answer} | {:.2} s |", run.seconds);
    }
}

pub fn puzzles(yardstick: &Yardstick) {
    header(&["command", "answer", "time"]);
    let morris = torere(&["solve", "three-mens-morris"]);
    assert!(morris.output.contains("wins in 9 moves"));
    println!("| `solve three-mens-morris` | a win in 9 | {:.2} s |", morris.seconds);
    timed(&["eval", "sliding-puzzle", "group_order", "--set=on=grid(4, 4)"], "653837184000");
    let graphs = "--for=on in graphs(\"tests/data/graphs/connected-8.g6\")";
    let census = torere(&["table", "fools-solitaire", "fool", "alpha", graphs, "--where=fool < alpha"]);
    assert_eq!(census.output.lines().count(), 1 + 111);
    let free = torere(&["table", "fools-solitaire", "freely_solvable", graphs, "--where=freely_solvable"]);
    assert_eq!(free.output.lines().count(), 1 + 11_020);
    let ratio = census.seconds / yardstick.connect_four().seconds;
    let work = "Fool's solitaire on the 11,117 connected graphs with 8 vertices";
    println!(
        "| {work} | 111 with `fool < alpha` | {:.2} s, {ratio:.2} of the yardstick's Connect Four |",
        census.seconds
    );
}

/// Checks the answer, if one is known from elsewhere.
fn timed(args: &[&str], known: &str) {
    let run = torere(args);
    assert!(known.is_empty() || run.output.trim() == known, "{args:?} gave {}", run.output);
    let quoted = |arg: &&str| if arg.contains(['(', ' ']) { format!("'{arg}'") } else { (*arg).to_owned() };
    let command = args.iter().map(quoted).collect::<Vec<_>>().join(" ");
    println!("| `{command}` | {} | {:.2} s |", run.output.trim().replace('|', "\\|"), run.seconds);
}
