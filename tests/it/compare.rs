//! `compare`.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use crate::run::{Run, torere};

/// Lost where the heap is a multiple of 3; in `misere`, where it is one more.
const HEAP: &str = "
players impartial
state heap: 0..6 = 6
move take(n in 1..2) { require n <= heap; heap -= n }
measure half = heap / 2
variant misere { win when stuck }
variant no_last_pair { forbid take when n == 2 and heap == 2 }
";

fn compare(args: &[&str]) -> Run {
    torere(["compare", "heap.game"].iter().chain(args)).file("heap.game", HEAP)
}

fn difference(args: &[&str]) -> Json {
    compare(&[args, &["--json"]].concat()).json()["differences"][0].take()
}

#[test]
fn it_is_plain_that_the_centre_was_the_only_winning_first_move() {
    let report = torere(["compare", "three-mens-morris", "no_centre_opening"]).stdout();
    let row = |name: &str| {
        report.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        [row("positions"), row("verdict"), row("place(b2)")],
        ["positions 5,390 5,381", "verdict X wins in 9 draw", "place(b2) wins in 9 illegal"]
    );
    assert!(report.contains("In base, place(b2) is the only winning first move."), "{report}");
    assert!(report.contains("Of 5,381 shared positions, 1 changes outcome."), "{report}");
}

#[test]
fn every_variant_is_compared_if_none_is_named() {
    let report = compare(&["--json"]).json();
    let labels: Vec<_> = report["games"].as_array().unwrap().iter().map(|game| &game["label"]).collect();
    assert_eq!(labels, ["base", "misere", "no_last_pair"]);
    assert_eq!(report["games"][1]["measures"], json!({"half": 3}));
}

#[test]
fn changed_outcomes_are_counted_with_examples() {
    let found = difference(&["misere"]);
    assert_eq!([&found["shared"], &found["changed"]], [7, 5]);
    let changes = json!([
        {"from": "won", "to": "lost", "count": 2, "examples": ["1", "4"]},
        {"from": "lost", "to": "won", "count": 3, "examples": ["0", "3", "6"]},
    ]);
    assert_eq!(found["changes"], changes);
    assert_eq!(found["moves_differ"], json!({"found": false}));
    assert_eq!(found["verdicts_differ"]["line"], json!([]));
}

#[test]
fn the_lines_at_which_the_games_part_are_shortest() {
    let moves = json!({"found": true, "line": ["take(2)", "take(2)"], "position": "2", "only_base": ["take(2)"], "only_other": []});
    assert_eq!(difference(&["no_last_pair"])["moves_differ"], moves);
    // From 4 both games are won, by way of 3 in one and 2 in the other.
    assert_eq!(difference(&["no_last_pair", "--at", "4"])["verdicts_differ"]["line"].as_array().unwrap().len(), 1);
}

#[test]
fn a_rule_makes_a_variant_on_the_spot() {
    let found = difference(&["--rule", "move take(n in 1..2) { require n <= heap; heap = 0 }"]);
    assert_eq!(found["label"], "new rule");
    assert_eq!(found["moves_differ"]["only_other"], json!(["take(1)", "take(2)"]));
}

#[test]
fn two_files_that_only_name_things_differently_do_not_differ() {
    let first = "players A, B\nstate owner[1..3]: [empty, A, B] = empty\nmove claim(i in 1..3) { require owner[i] == empty; owner[i] = mover }";
    let second = "players P, Q\nstate cell[[3, 2, 1]]: [Q, P, empty] = empty\nmove put(i in 1..3) { require cell[i] == empty; cell[i] = mover }";
    let report = torere(["compare", "a.game", "b.game", "--json"]).file("a.game", first).file("b.game", second).json();
    let never = json!({"found": false});
    let expected = json!({"label": "b.game", "shared": 13, "changed": 0, "changes": [], "moves_differ": never, "verdicts_differ": never});
    assert_eq!(report["differences"][0], expected);
}

#[test]
fn games_with_different_state_get_the_table_and_are_followed_by_move() {
    let other = "players impartial\nstate heap: 0..6 = 6\nstate last: 0..2 = 0\n\
                 move take(n in 1..2) { require n <= heap and (n == 1 or last != 2); heap -= n; last = n }";
    let found = compare(&["other.game", "--json"]).file("other.game", other).json()["differences"][0].take();
    assert_eq!([&found["shared"], &found["moves_differ"]["line"]], [&json!(null), &json!(["take(2)"])]);
    let report = torere(["compare", "nim", "three-mens-morris"]).stdout();
    assert!(report.contains("5,390") && report.contains("share no position"), "{report}");
}

#[test]
fn the_table_comes_as_markdown_latex_and_csv() {
    let written = |format| compare(&["no_last_pair", "--format", format]).stdout();
    assert!(written("csv").starts_with(",base,no_last_pair\npositions,7,7\nmoves,11,10\n"));
    let markdown = written("markdown");
    assert!(
        markdown.lines().nth(1).unwrap().starts_with("| ---") && markdown.contains("\n- Of 7 shared"),
        "{markdown}"
    );
    let latex = written("latex");
    let (table, rest) = latex.split_once("\\end{tabular}\n").unwrap();
    assert!(table.contains("no\\_last\\_pair") && rest.lines().all(|line| line.starts_with('%')), "{latex}");
}

#[test]
fn a_variant_that_is_too_large_to_list_is_solved_otherwise_or_left_out() {
    let rules = "players impartial\nparam n = 2\nstate lit[1..n]: bool = true\nmove douse(i in 1..n) { require lit[i]; lit[i] = false }\n\
                 variant huge { param n = 70 }\nvariant odd { param n = 3 }";
    let run = torere(["compare", "g.game", "--memory", "48M", "--no-symmetry"]).file("g.game", rules).stdout();
    // Seventy moves are always played, so the first player loses.
    assert!(run.contains("mover loses in 2  mover loses") && run.contains("not both listed"), "{run}");
    let listing = ["compare", "g.game", "--memory", "48M", "--no-symmetry", "--method", "list"];
    let run = torere(listing).file("g.game", rules).exits(3);
    assert!(run.stdout.contains("odd against base") && run.stderr.contains("`huge` is left out"), "{}", run.stderr);
}

#[test]
fn nothing_to_compare_and_a_misspelt_variant_are_errors() {
    assert!(torere(["compare", "g.game"]).file("g.game", "players solo").exits(2).stderr.contains("--rule"));
    assert!(compare(&["miser"]).exits(2).stderr.contains("misere"));
}

#[test]
fn changes_match_a_position_by_position_count_with_and_without_symmetry() {
    let list = "[[position, outcome] for each position]";
    let outcomes = |options: &[&str]| {
        let report = torere(["eval", "three-mens-morris", list, "--json"].iter().chain(options)).json();
        let pairs = report["results"][0]["value"].as_array().unwrap().iter();
        pairs.map(|pair| (pair[0].to_string(), pair[1].to_string())).collect::<HashMap<_, _>>()
    };
    let lopsided = ["--rule", "forbid slide when from == @a1"];
    let base = outcomes(&[]);
    let other = outcomes(&lopsided);
    let shared = base.keys().filter(|position| other.contains_key(*position));
    let expected = [shared.clone().count(), shared.filter(|position| base[*position] != other[*position]).count()];
    let compared = |engine: &[&str]| {
        torere(["compare", "three-mens-morris", "--json"].iter().chain(&lopsided).chain(engine)).json()
    };
    let report = compared(&[]);
    assert!(expected[1] > 0);
    assert_eq!([&report["differences"][0]["shared"], &report["differences"][0]["changed"]], expected);
    assert_eq!(report, compared(&["--no-symmetry", "--threads", "1"]));
}
