//! Which method answers: `--method`, the plan that `--verbose` prints, and attempts that come to nothing.

use crate::run::{Run, torere};

fn run(line: &str) -> Run {
    torere(line.split(' '))
}

/// The method that `--verbose` names for the last answer.
fn answered_by(line: &str) -> (String, String) {
    let run = run(&format!("{line} --verbose")).exits(0);
    let method = run.stderr.rsplit_once("is answered by the method `").and_then(|(_, rest)| rest.split('`').next());
    (run.stdout.trim().to_owned(), method.unwrap_or_default().to_owned())
}

/// Bouton: 3, 4 and 5 have the nim-sum 2. Domineering 2x3 is Berlekamp's `{2|-1/2}`.
#[test]
fn each_method_can_be_forced() {
    for method in ["list", "sums"] {
        for (question, answer) in [
            ("nim outcome --set heaps=[3,4,5]", "won"),
            ("nim grundy --set heaps=[3,4,5]", "2"),
            ("domineering value --set columns=3 --set rows=2", "{2|-1/2}"),
        ] {
            assert_eq!(answered_by(&format!("eval {question} --method {method}")), (answer.into(), method.into()));
        }
    }
    assert_eq!(answered_by("eval nim outcome --set heaps=[3,4,5] --method search"), ("won".into(), "search".into()));
    for method in ["list", "groups"] {
        let asked = format!("eval sliding-puzzle positions solvable --set on=grid(3,2) --method {method}");
        assert_eq!(run(&asked).stdout(), "360\ntrue\n");
    }
}

/// A drop in Dobutsu shogi could overfill a hand as far as the rules show, and that fault must not hide the blunders.
#[test]
fn pruning_gives_the_outcome_of_the_whole_game() {
    for game in ["three-mens-morris", "dobutsu --set back_rank=[empty,lion,empty]"] {
        assert_eq!(answered_by(&format!("eval {game} outcome --method prune")), ("won".into(), "prune".into()));
    }
}

#[test]
fn a_method_that_cannot_answer_says_so() {
    for (question, method, cause) in [
        ("tic-tac-toe outcome", "sums", "normal play"),
        ("nim distance", "sums", "only outcomes and values"),
        ("nim moves", "sums", "only `list`"),
        ("token outcome", "sums", "play can loop"),
        ("nim grundy", "search", "only outcomes, distances and margins"),
        ("nim outcome", "prune", "an end rule"),
        ("tic-tac-toe distance", "prune", "only outcomes"),
        ("nim outcome", "groups", "for puzzles"),
    ] {
        let refused = run(&format!("eval {question} --method {method}")).exits(2);
        assert!(refused.stderr.contains(&format!("`--method {method}` cannot")), "{}", refused.stderr);
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert!(run("eval nim outcome --method guess").exits(2).stderr.contains("sums"));
}

/// The work never ends here, so whatever is said was said before it.
#[test]
fn the_plan_the_gates_and_the_symmetry_come_before_the_work() {
    let said = run("eval connect-four positions --set columns=7 --set rows=6 --memory 100M -v").exits(3).stderr;
    let places =
        ["The plan for `positions` is list", " gates ", "group of order 2", "memory limit"].map(|it| said.find(it));
    assert!(places.iter().all(Option::is_some) && places.is_sorted(), "{said}");
}

/// The nim-sum of 60 to 65 is 1.
#[test]
fn a_small_position_does_not_settle_the_method_for_a_large_one() {
    let session = run("repl nim --set heaps=[60,61,62,63,64,65] --memory 1G");
    let printed = session.stdin(":at 0,0,0,0,0,5\n:moves\n:reset\noutcome\n").stdout();
    assert!(printed.starts_with("  take(5, 5)  wins in 1\n") && printed.ends_with("\nwon\n"), "{printed}");
}

/// Its value is -3/2, so Left loses whoever starts.
#[test]
fn a_board_that_splits_late_is_not_left_to_sums() {
    let (answer, method) = answered_by("eval domineering outcome --set columns=6 --set rows=5");
    assert_eq!(answer, "lost");
    assert!(["list", "search"].contains(&method.as_str()), "{method}");
}

/// Search finds the outcome sooner, and knows no values.
#[test]
fn a_report_has_its_value_whichever_method_is_quickest() {
    let value = run("eval positive-cnf-as-parck value").stdout();
    assert_eq!(run("solve positive-cnf-as-parck --json").json()["value"], value.trim());
}

#[test]
fn a_listing_that_did_not_fit_leaves_no_mark() {
    let session = run("repl nim --set heaps=[60,61,62,63,64,65] --memory 100M");
    let finished = session.stdin("positions\noutcome\n:at 0,0,0,0,2,2\ndistance\n").exits(2);
    assert_eq!(finished.stdout, "won\n4\n");
}

#[test]
fn the_time_limit_stops_any_command_that_solves() {
    let game = "connect-four --set columns=7 --set rows=6 --time-limit 0.2";
    for command in ["eval GAME outcome", "solve GAME", "compare GAME", "table GAME outcome", "repl GAME"] {
        let stopped = run(&command.replace("GAME", game)).stdin("outcome\n").exits(3);
        assert!(stopped.stderr.contains("the time limit of 0.2 s ran out"), "{command}: {}", stopped.stderr);
    }
    let claim = "extends \"connect-four\"\nexpect outcome == won with columns = 7, rows = 6\n";
    run("check big.game --time-limit 0.2").file("big.game", claim).exits(3);
    run("eval nim outcome --time-limit 0").exits(2);
}

#[test]
fn answers_before_the_time_limit_are_kept() {
    let asked = "eval connect-four options outcome --set columns=7 --set rows=6 --time-limit 1";
    assert_eq!(run(asked).exits(3).stdout, "7\n");
    let report: serde_json::Value = serde_json::from_str(&run(&format!("{asked} --json")).exits(3).stdout).unwrap();
    assert_eq!((&report["results"][0]["value"], &report["complete"]), (&7.into(), &false.into()));
    let script = run("repl connect-four --set columns=7 --set rows=6 --time-limit 1").stdin("outcome\noptions\n");
    assert_eq!(script.exits(3).stdout, "7\n");
}
