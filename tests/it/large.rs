//! Games that are far too large to list, through each command and the library.

use crate::run::{Run, torere};

const STANDARD: [&str; 5] = ["connect-four", "--set", "columns=7", "--set", "rows=6"];
/// X completes the bottom row at either end.
const WIN_IN_ONE: &str = "......./......./......./......./..OOO../..XXX.. X";
/// X opens a row of three at both ends, by b1 or e1.
const WIN_IN_THREE: &str = "c1, c2, d1, d2";

fn run(command: &str, more: &[&str]) -> Run {
    torere([&[command], &STANDARD[..], more].concat())
}

#[test]
fn short_wins_are_found_with_no_listing() {
    let said = run("eval", &["outcome", "distance", "--at", WIN_IN_ONE, "--verbose"]).exits(0);
    assert_eq!(said.stdout, "won\n1\n");
    assert!(!said.stderr.contains(" gates "), "{}", said.stderr);
    assert_eq!(run("eval", &["distance", "--after", WIN_IN_THREE]).stdout(), "3\n");
    let lines = format!("{WIN_IN_ONE}\n......./......./......./......./..OO.../..XXX.. O\n");
    assert_eq!(run("eval", &["outcome", "distance", "--each", "-"]).stdin(lines).stdout(), "won\t1\nlost\t2\n");
    assert_eq!(run("table", &["distance", "--at", WIN_IN_ONE]).stdout(), "distance\n1\n");
}

#[test]
fn the_library_searches_too() {
    let game = torere::Game::load("connect-four").unwrap();
    let game = game.with_param("columns", "7").unwrap().with_param("rows", "6").unwrap();
    assert_eq!(game.position(WIN_IN_ONE).unwrap().eval("[outcome, distance]").unwrap().to_string(), "[won, 1]");
}

#[test]
fn search_reports_the_results_that_listing_does() {
    for game in ["tic-tac-toe", "hexapawn", "connect-four", "kalah", "dots-and-boxes", "nim", "hex"] {
        let [listed, searched] =
            ["list", "search"].map(|method| torere(["solve", game, "--json", "--method", method]).json());
        let results = |report: &serde_json::Value| {
            let options = report["options"].as_array().unwrap().iter().chain([report]);
            let mut results: Vec<_> =
                options.map(|it| format!("{} {} {}", it["move"], it["outcome"], it["margin"])).collect();
            results.sort();
            results
        };
        assert_eq!(results(&searched), results(&listed), "{game}");
        assert!(searched["positions"].is_null() && searched["complete"] == true, "{game}");
        // The line is legal, and play is over at its end.
        let line: Vec<_> = searched["best_line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        assert_eq!(torere(["eval", game, "ended", "--after", &line.join(", ")]).stdout(), "true\n", "{game}");
        if !searched["distance"].is_null() {
            assert_eq!([&searched["distance"], &line.len().into()], [&listed["distance"]; 2], "{game}");
        }
    }
}

/// Every move but the two that win leaves X's threats standing, so all are soon settled.
#[test]
fn solve_gives_the_verdict_a_line_and_each_move() {
    let report = run("solve", &["--at", WIN_IN_ONE, "--memory", "500M"]).stdout();
    let parts = ["X wins in 1 move.", "not counted", "A best line:", "Moves for X, as they are proved:"];
    let places = parts.map(|part| report.find(part));
    assert!(places.iter().all(Option::is_some) && places.is_sorted(), "{report}");
    assert!(["drop(b1)  wins in 1", "drop(f1)  wins in 1"].iter().all(|row| report.contains(row)), "{report}");
    assert_eq!(report.matches("  wins").count(), 7, "{report}");
}

/// On nine columns the win in three is still there, and a quiet move leads far beyond any search.
#[test]
fn what_is_proved_by_the_time_limit_is_reported() {
    let rules = "extends \"connect-four\"\nparam columns = 9\nparam rows = 8\n";
    let stopped =
        torere(["solve", "wide.game", "--after", WIN_IN_THREE, "--time-limit", "10", "--json", "--method", "search"]);
    let stopped = stopped.file("wide.game", rules).exits(3);
    let report: serde_json::Value = serde_json::from_str(&stopped.stdout).unwrap();
    assert_eq!([&report["distance"], &report["options"][0]["distance"]], [3, 3]);
    assert!(report["complete"] == false && report["options"][8]["outcome"].is_null(), "{report}");
    let said = run("eval", &["outcome", "--time-limit", "2", "--method", "search"]).exits(3).stderr;
    assert!(said.contains("proved so far: ") && said.contains("no win in fewer than"), "{said}");
}

#[test]
fn the_prompt_plays_a_large_game() {
    let session = |script: &str| run("repl", &["--after", WIN_IN_THREE, "--memory", "500M"]).stdin(script).stdout();
    let best = session(":best\n");
    assert!(best.starts_with("  drop(b1)  wins in 3\n  drop(e1)  wins in 3\n"), "{best}");
    let line = session(":line\n");
    assert!(line.starts_with("X wins in 3 moves.\n") && line.matches("drop").count() == 3, "{line}");
    assert!(session(":versus O\ng1\n").ends_with("Play is over. The solver has won.\n"));
    assert_eq!(session("e1\n:moves\n").matches("loses in 2").count(), 7);
}

/// With b1 forbidden, X still wins at once on f1.
#[test]
fn compare_sets_large_games_side_by_side() {
    let more = ["--at", WIN_IN_ONE, "--rule", "forbid drop when to == @b1", "--memory", "500M", "--json"];
    let report = run("compare", &more).json();
    assert_eq!([0, 1].map(|game| &report["games"][game]["distance"]), [1, 1]);
    assert_eq!(report["differences"][0]["moves_differ"]["only_base"][0], "drop(b1)");
    assert!(report["differences"][0]["shared"].is_null());
}

/// Mū tōrere is drawn only because play can go on for ever.
#[test]
fn endless_play_is_left_to_listing() {
    let refused = torere(["eval", "mu-torere", "outcome", "--method", "search"]).exits(2).stderr;
    assert!(refused.contains("endless play"), "{refused}");
    // So much state makes the game look vast, and search then goes first.
    let padding = format!("state unused[1..40]: bool = false\nstart \"XXXXOOOO. {} X\"", ".".repeat(40));
    let padded = ["eval", "mu-torere", "outcome", "--rule", &padding];
    assert_eq!(torere(padded).stdout(), "drawn\n");
}

#[test]
fn a_fault_that_search_meets_is_shown_with_its_line() {
    let rules = "players impartial\nstate total: 0..5 = 0\nmove add { total += 2 }\n";
    let said = torere(["eval", "five.game", "outcome", "--method", "search"]).file("five.game", rules).exits(2).stderr;
    assert!(said.contains("outside its domain") && said.contains("add, add"), "{said}");
}
