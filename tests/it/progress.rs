//! Whatever names one best move has to collect the margin, though other moves keep it for ever.

use std::collections::BTreeMap;
use std::fs;

use crate::run::{Run, torere};

/// The walker can settle for 1, or walk four steps to 5. Waiting keeps the margin, and looks quicker than walking.
fn rules(walker: &str) -> String {
    format!(
        "players X, O
         state stage: 0..5 = 0
         move wait {{ require stage == 0 or mover != {walker} }}
         move walk {{ require mover == {walker} and stage < 4; stage += 1 }}
         move settle {{ require mover == {walker} and stage == 0; stage = 5 }}
         score (if stage == 4 then 5 else 1) * (if mover == {walker} then 1 else -1) when stage >= 4"
    )
}

fn run(walker: &str, args: &[&str]) -> Run {
    torere(args).file("cycle.game", rules(walker))
}

#[test]
fn best_and_play_walk() {
    assert_eq!(run("X", &["repl", "cycle.game"]).stdin(":best\n").stdout(), "  walk  wins by 5\n");
    for (walker, moves) in [("X", 7), ("O", 8)] {
        let printed = run(walker, &["repl", "cycle.game"]).stdin(":play\n".repeat(moves) + "[ended, stage]\n").stdout();
        assert!(printed.ends_with("[true, 4]\n"), "{printed}");
    }
}

#[test]
fn the_solver_collects_its_margin() {
    for (walker, waits) in [("X", 3), ("O", 4)] {
        let side = if walker == "X" { "O" } else { "X" };
        let script = format!(":versus {side}\n{}", "wait\n".repeat(waits));
        let printed = run(walker, &["repl", "cycle.game"]).stdin(script).stdout();
        assert!(printed.ends_with("Play is over. The solver has won by 5.\n"), "{printed}");
    }
}

#[test]
fn the_exported_best_moves_lead_to_the_end() {
    for walker in ["X", "O"] {
        let exported = run(walker, &["export", "cycle.game", "-o", "table.jsonl"]).exits(0);
        let table = fs::read_to_string(exported.path("table.jsonl")).unwrap();
        let rows = table.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let best: BTreeMap<_, _> = rows.map(|row| (row["position"].to_string(), row["best_move"].clone())).collect();
        for stage in 0..4 {
            assert_eq!(best[&format!("\"{stage} {walker}\"")], "walk");
        }
    }
}

#[test]
fn a_move_that_only_keeps_the_margin_comes_second() {
    let report = run("X", &["solve", "cycle.game", "--json"]).json();
    assert_eq!([0, 1, 2].map(|i| report["options"][i]["move"].as_str().unwrap()), ["walk", "wait", "settle"]);
    assert_eq!(report["best_line"].as_array().unwrap().len(), 7);
}
