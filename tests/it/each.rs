//! Standing somewhere other than the start: `--after` and `eval --each`.

use std::fs;

use crate::run::torere;

#[test]
fn after_plays_moves_from_the_start_or_from_at() {
    let position = |more: &[&str]| torere([&["eval", "three-mens-morris", "position"], more].concat()).stdout();
    assert_eq!(position(&["--after", "a1, place b2,place(c3)"]), "\"..X/.O./X.. O\"\n");
    assert_eq!(position(&["--at", "XOX/OXO/... X", "--after", "slide(b2, b1), a2 a1"]), "\"XOX/..O/OX. X\"\n");
    assert_eq!(position(&["--after", ""]), "\".../.../... X\"\n");
}

#[test]
fn a_wrong_move_is_named_with_its_place() {
    let said = torere(["eval", "tic-tac-toe", "outcome", "--after", "a1, b2, a1"]).exits(2).stderr;
    assert!(said.contains("illegal") && said.contains("move 3 of --after"), "{said}");
}

/// After a corner, only the centre holds the draw.
#[test]
fn every_command_that_takes_at_takes_after() {
    let after = ["tic-tac-toe", "--after", "a1, b1"];
    let run = |command: &str, more: &[&str]| torere([&[command], &after[..], more].concat());
    assert_eq!(run("solve", &["--json"]).json()["outcome"], "won");
    assert_eq!(run("table", &["outcome"]).stdout(), "outcome\nwon\n");
    assert_eq!(run("compare", &["misere", "--json"]).json()["games"][0]["outcome"], "won");
    assert_eq!(run("repl", &[]).stdin("outcome\n:undo\noutcome\n").stdout(), "won\ndrawn\n");
    let exported = run("export", &["-o", "rest.csv"]).exits(0);
    let rows = fs::read_to_string(exported.path("rest.csv")).unwrap().lines().count() - 1;
    assert_eq!(run("estimate", &["--json"]).json()["positions"], rows);
}

const ANSWERS: &str = "won\t1\nlost\t0\ndrawn\tnone\n";

fn each(text: impl AsRef<[u8]>) -> crate::run::Run {
    torere(["eval", "tic-tac-toe", "outcome", "distance", "--each", "lines.txt"]).file("lines.txt", text)
}

#[test]
fn each_line_gets_a_line_of_answers() {
    let lines = "XX./OO./... X\nXXX/OO./... O\n.../.../... X\n";
    assert_eq!(each(lines).stdout(), ANSWERS);
    assert_eq!(torere(["eval", "tic-tac-toe", "outcome", "distance", "--each", "-"]).stdin(lines).stdout(), ANSWERS);
    assert_eq!(each("").stdout(), "");
    let report = torere(["eval", "tic-tac-toe", "distance", "--each", "-", "--json"]).stdin(lines).json();
    assert_eq!(report["each"][1]["position"], "XXX/OO./... O");
    assert_eq!(report["each"][1]["results"][0]["value"], 0);
}

#[test]
fn files_are_read_as_people_save_them() {
    for text in [
        "\u{feff}XX./OO./... X\r\n\r\n  XXX/OO./... O  \r\n.../.../... X",
        "# three boards\nposition\tanswer\nXX./OO./... X\twon\nXXX/OO./... O\tlost\n\t\n.../.../... X\tdrawn\n",
        "Position,Note\n\"XX./OO./... X\",a\nXXX/OO./... O,b\n,\n.../.../... X;c\n",
    ] {
        assert_eq!(each(text).stdout(), ANSWERS, "{text:?}");
    }
}

#[test]
fn a_wrong_line_is_named_before_anything_is_solved() {
    let refused = each("XX./OO./... X\n\nXX./OO. X\n").exits(2);
    assert!(refused.stdout.is_empty() && refused.stderr.contains("line 3 of `lines.txt`"), "{}", refused.stderr);
    assert!(torere(["eval", "nim", "outcome", "--each", "missing.txt"]).exits(2).stderr.contains("missing.txt"));
}

/// Bouton's theorem, on every position of three heaps.
#[test]
fn many_lines_share_their_work() {
    let heaps: Vec<[u32; 3]> = (0..4096).map(|n| [n / 256, n / 16 % 16, n % 16]).collect();
    let lines = heaps.iter().map(|[a, b, c]| format!("{a},{b},{c}\n")).collect::<Vec<_>>().concat();
    let expected: String = heaps.iter().map(|[a, b, c]| if a ^ b ^ c == 0 { "lost\n" } else { "won\n" }).collect();
    for method in ["auto", "list"] {
        let args = ["eval", "nim", "outcome", "--set", "heaps=[15,15,15]", "--each", "-", "--method", method];
        assert_eq!(torere(args).stdin(lines.clone()).stdout(), expected);
    }
}
