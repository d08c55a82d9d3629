//! Grundy values, canonical forms and sums, as a user meets them.

use std::collections::BTreeSet;

use serde_json::json;

use rayon::prelude::*;

use crate::run::{project, torere};

fn eval(game: &str, expressions: &[&str], options: &[&str]) -> Vec<String> {
    torere([&["eval", game], options, &["--"], expressions].concat()).stdout().lines().map(String::from).collect()
}

/// The Grundy values of rows of pins, where a move knocks down so many that stand side by side.
fn octal_values(widths: &[usize], longest: usize) -> Vec<usize> {
    let mut values = Vec::new();
    for row in 0..=longest {
        let rests = widths.iter().filter_map(|&width| row.checked_sub(width));
        let options: BTreeSet<usize> = rests
            .flat_map(|rest| (0..=rest).map(move |left| (left, rest - left)))
            .map(|(a, b)| values[a] ^ values[b])
            .collect();
        values.push((0..=options.len()).find(|value| !options.contains(value)).unwrap());
    }
    values
}

#[test]
fn the_reference_values_hold() {
    let games = ["domineering", "cram", "arc-kayles", "partizan-arc-kayles", "hackenbush", "loopy-grundy"];
    for name in games.map(|game| format!("{game}-values")).iter().map(String::as_str).chain(["game-arithmetic"]) {
        torere(["check", project(&format!("tests/data/reference/{name}.game")).to_str().unwrap()]).exits(0);
    }
}

#[test]
fn the_claims_of_the_theory_hold() {
    assert_eq!(torere(["check", project("tests/data/values").to_str().unwrap()]).exits(0).stderr, "");
}

#[test]
fn sums_are_proved_from_the_rules() {
    let file = |name: &str| project(&format!("benches/sums/{name}.game")).to_str().unwrap().to_owned();
    assert_eq!(eval(&file("hackenbush-stalks"), &["value"], &[]), ["2111/256"]);
    assert_eq!(eval(&file("heaps-as-counts"), &["grundy", "genus"], &["--set=beans=18"]), ["4", r#""4^0564""#]);
    assert_eq!(eval(&file("heaps-as-counts"), &["outcome"], &["--set=beans=50"]), ["lost"]);
    assert_eq!(eval("mock-turtles", &["grundy"], &["--set=coins=26"]), ["51"]);
    let tree = "--set=picture=graph { ground - 20, 7 - ground } + path(15) + graph { 20 - 21 - 22, 21 - 23 - 24 }";
    assert_eq!(eval("green-hackenbush", &["grundy == fusion(board, @ground)"], &[tree]), ["true"]);
}

#[test]
fn solve_gives_the_atomic_weight_and_the_sides() {
    let clobber = ["solve", "clobber", "--set=columns=4", "--set=rows=2", "--at", "WBW./BWWW White"];
    assert!(torere(clobber).stdout().contains("all small, with atomic weight {2|1}."));
    let strip = "--set=strip=[Frog, Toad, Frog, empty, Toad, empty]";
    let report = torere(["solve", "backsliding-toads-and-frogs", strip, "--json"]).json();
    assert_eq!(
        [&report["onside"], &report["offside"], &report["stopper"]],
        [&json!("{on|0}"), &json!("*"), &json!(false)]
    );
}

#[test]
fn long_rows_have_the_values_of_their_octal_games() {
    assert_eq!(eval("kayles", &["grundy"], &["--set", "pins=90"]), [octal_values(&[1, 2], 90)[90].to_string()]);
    let dawson = octal_values(&[2], 151);
    assert_eq!(eval("node-kayles", &["grundy"], &["--set", "on=path(150)"]), [dawson[151].to_string()]);
    let winning = (0..=138).filter(|&left| dawson[left] == dawson[138 - left]).count();
    assert_eq!(
        eval(
            "kayles",
            &["outcome", "count(outcome == lost for each option)"],
            &["--variant", "dawsons_kayles", "--set", "pins=140"]
        ),
        ["won".into(), winning.to_string()]
    );
}

#[test]
fn large_heaps_are_solved_one_at_a_time() {
    let heaps = ["--set", "heaps=[300, 201, 77, 256, 19]"];
    assert_eq!(
        eval("nim", &["grundy", "outcome"], &heaps),
        [[300, 201, 77, 256, 19].iter().fold(0, |sum, heap| sum ^ heap).to_string(), "won".into()]
    );
    assert_eq!(eval("subtraction", &["grundy", "value"], &["--set", "counters=100003"]), ["3", "*3"]);
}

#[test]
fn solve_shows_the_components_with_their_values() {
    let report = torere(["solve", "kayles", "--set", "pins=8", "--at", "ooo.oo.o", "--json"]).json();
    assert_eq!(report["grundy"], 0);
    assert_eq!(
        report["components"],
        json!([
            {"slots": ["standing[a1]", "standing[b1]", "standing[c1]"], "grundy": 3},
            {"slots": ["standing[e1]", "standing[f1]"], "grundy": 2},
            {"slots": ["standing[h1]"], "grundy": 1},
        ])
    );
    let size = ["--set", "columns=4", "--set", "rows=2"];
    let text = torere([&["solve", "domineering", "--at", "..o./..o. Vertical"], &size[..]].concat()).stdout();
    assert!(text.contains("The value is {2|0}, with temperature 1, mean 1 and stops 2 and 0."), "{text}");
    assert!(text.contains("It is the sum of 2 components:") && text.contains("covered[d2, d1]"), "{text}");
}

#[test]
fn a_value_is_refused_where_it_does_not_apply() {
    for (game, query, cause) in [
        ("domineering", "grundy", "impartial"),
        ("tic-tac-toe", "value", "end rule"),
        ("token", "genus", "loops"),
        ("domineering", "misere_outcome", "impartial"),
        ("hanoi", "grundy", "puzzle"),
    ] {
        let refusal = torere(["eval", game, query]).exits(2).stderr;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_fault_is_reported_though_the_search_could_have_passed_it_by() {
    let rules = "players impartial\nstate heap[0..1]: 0..4 = 4\n\
                 move take(i in 0..1, n in 1..2) { require heap[i] > 0; heap[i] -= n }\n";
    for query in ["grundy", "value", "outcome"] {
        let refusal = torere(["eval", "faulty.game", query]).file("faulty.game", rules).exits(2).stderr;
        assert!(refusal.contains("heap[") && refusal.contains("take("), "{refusal}");
    }
}

#[test]
fn invariants_bind_grundy_values_but_not_forms() {
    let rule = ["--rule", "invariant heap != 1"];
    assert!(torere([&["eval", "subtraction", "grundy"], &rule[..]].concat()).exits(2).stderr.contains("invariant"));
    assert_eq!(eval("subtraction", &["value"], &rule), ["*"]);
}

#[test]
fn sums_keep_to_the_memory_limit() {
    let arguments = ["eval", "domineering", "value", "--set", "columns=8", "--set", "rows=8", "--memory", "40M"];
    assert!(torere(arguments).exits(3).stderr.contains("memory"));
}

/// Whether True, moving first, wins when the players claim the variables in turn. A clause is a set of bits.
fn true_wins(clauses: &[u32], claimed: [u32; 2], mover: usize) -> bool {
    let free = [1, 2, 4].into_iter().filter(|variable| (claimed[0] | claimed[1]) & variable == 0);
    let mut results = free.map(|variable| {
        let mut next = claimed;
        next[mover] |= variable;
        true_wins(clauses, next, 1 - mover)
    });
    match mover {
        _ if claimed[0] | claimed[1] == 7 => clauses.iter().all(|clause| clause & claimed[0] != 0),
        0 => results.any(|wins| wins),
        _ => results.all(|wins| wins),
    }
}

fn pairs_of_clauses() -> impl Iterator<Item = Vec<u32>> {
    (1..8).flat_map(|a| (a..8).map(move |b| vec![a, b]))
}

#[test]
fn blue_wins_the_graph_exactly_when_true_wins_two_clauses() {
    let formulas: Vec<_> = pairs_of_clauses().collect();
    assert_eq!(formulas.len(), 28);
    assert_blue_wins_with_true(&formulas);
}

#[test]
#[ignore = "takes half a minute"]
fn blue_wins_the_graph_exactly_when_true_wins_three_clauses() {
    let formulas: Vec<_> =
        pairs_of_clauses().flat_map(|pair| (pair[1]..8).map(move |c| vec![pair[0], pair[1], c])).collect();
    assert_eq!(formulas.len(), 84);
    assert_blue_wins_with_true(&formulas);
}

fn assert_blue_wins_with_true(formulas: &[Vec<u32>]) {
    let question = |clauses: &Vec<u32>| {
        let variables = |clause: &u32| (1..=3).filter(|v| clause >> (v - 1) & 1 == 1).collect::<Vec<u32>>();
        format!("(blue_wins_first with formula = {:?})", clauses.iter().map(variables).collect::<Vec<_>>())
    };
    formulas.par_chunks(8).for_each(|formulas| {
        let questions: Vec<String> = formulas.iter().map(question).collect();
        let answers = eval("positive-cnf-as-parck", &questions.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
        let expected: Vec<String> = formulas.iter().map(|clauses| true_wins(clauses, [0, 0], 0).to_string()).collect();
        assert_eq!(answers, expected, "{formulas:?}");
    });
}
