//! `check`: claims, folders, exit codes and the warnings that need play.

use serde_json::json;

use crate::run::{Finished, torere};

const HEAP: &str = "players impartial\nstate heap: 0..6 = 6\nmove take(n in 1..2) { require n <= heap; heap -= n }\n";

fn check(more: &str, code: i32) -> Finished {
    torere(["check", "g.game"]).file("g.game", format!("{HEAP}{more}")).exits(code)
}

#[test]
fn true_claims_pass_in_the_base_game_and_in_variants() {
    let run = check("expect outcome == lost\nvariant misere { win when stuck\nexpect outcome == won }", 0);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("ok    g.game: 2 claims hold\n", ""));
}

#[test]
fn a_false_claim_shows_both_sides_and_the_rest_are_still_tried() {
    let run = check("expect positions == 60 + 1\nexpect moves == 11", 1);
    assert_eq!(run.stdout, "FAIL  g.game: 1 claim holds, 1 claim fails\n");
    assert!(["g.game:4", "7", "61"].iter().all(|part| run.stderr.contains(part)), "{}", run.stderr);
}

#[test]
fn a_false_claim_about_each_position_shows_the_first_counterexample() {
    let run = torere(["check", "g.game", "--json"])
        .file("g.game", format!("{HEAP}expect all(heap < 5 for each position)"))
        .exits(1);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let claim = &report["files"][0]["claims"][0];
    assert_eq!([&report["ok"], &claim["holds"], &claim["line"]], [&json!(false), &json!(false), &json!(4)]);
    assert!(claim["reasons"].to_string().contains('5'), "{claim}");
}

#[test]
fn an_error_outranks_a_false_claim_which_outranks_a_limit() {
    let limit = "expect len(subsets(1..60, 30)) > 0\n";
    check(limit, 3);
    check(&format!("{limit}expect false"), 1);
    check(&format!("{limit}expect false\nexpect solvable"), 2);
}

#[test]
fn a_fault_is_found_without_a_claim_and_reported_once_with_many() {
    for claims in ["", "expect positions == 7\nexpect moves == 11"] {
        let run = check(&format!("invariant heap != 1\n{claims}"), 2);
        assert_eq!(run.stdout, "FAIL  g.game: 1 error\n");
    }
}

#[test]
fn folders_are_checked_in_order_of_name_and_past_a_bad_file() {
    let run = torere(["check", "games"])
        .file("games/b.game", "players")
        .file("games/a/z.game", HEAP)
        .file("games/c.game", format!("{HEAP}expect true"))
        .file("games/.hidden/d.game", "players")
        .file("games/notes.txt", "players")
        .exits(2);
    let expected = "ok    games/a/z.game: no claims\nFAIL  games/b.game: 1 error\nok    games/c.game: 1 claim holds\n\n\
                    FAIL  3 files: 1 claim holds, 1 error\n";
    assert_eq!(run.stdout.replace('\\', "/"), expected);
    assert!(torere(["check", "empty"]).file("empty/notes.txt", "").exits(2).stderr.contains("no .game file"));
}

#[test]
fn inherited_claims_are_not_tried_and_variants_can_be_picked() {
    let parent = format!("{HEAP}expect false\nvariant small {{ state heap: 0..6 = 3\nexpect positions == 4 }}");
    let run = |args: &[&str]| {
        torere(args).file("parent.game", &parent).file("child.game", "extends \"parent\"\nexpect true").stdout()
    };
    assert_eq!(run(&["check", "child.game"]), "ok    child.game: 1 claim holds\n");
    assert_eq!(run(&["check", "parent.game", "--variant", "small"]), "ok    parent.game: 1 claim holds\n");
}

#[test]
fn a_move_that_is_never_legal_gets_a_warning_unless_a_variant_uses_it() {
    let idle = "move grab { require heap == 6 and heap == 5; heap = 0 }\n";
    let run = check(idle, 0);
    assert!(run.stderr.contains("`grab` is never legal") && run.stdout.contains("1 warning"), "{}", run.stderr);
    let used = "param big = 7\nmove grab { require heap == big; heap = 0 }\nvariant greedy { param big = 6 }";
    assert_eq!(check(used, 0).stderr, "");
}

#[test]
fn an_end_rule_that_never_fires_gets_a_warning() {
    assert!(check("lose when heap > 6", 0).stderr.contains("holds in no reachable position"));
    assert!(check("lose when heap < 2\nwin when heap == 1", 0).stderr.contains("an earlier rule decides"));
}

#[test]
fn an_end_rule_that_a_variant_hides_gets_a_warning_unless_it_is_replaced() {
    let hidden = check("lose when heap == 0\nvariant misere { win when heap == 0 }", 0);
    assert!(
        hidden.stderr.contains("variant `misere` hides") && hidden.stdout.contains("1 warning"),
        "{}",
        hidden.stderr
    );
    assert_eq!(check("lose when heap == 0 as last\nvariant misere { win when heap == 0 as last }", 0).stderr, "");
}

#[test]
fn a_game_too_large_to_explore_gets_no_warning_that_needs_play() {
    let rules = "players solo\nstate n[1..12]: 0..9 = 0\nmove raise(i in 1..12) { require n[i] < i % 5 + 5; n[i] += 1 }\n\
                 move reset { require n[1] == 9; n[1] = 0 }";
    assert_eq!(torere(["check", "g.game"]).file("g.game", rules).exits(0).stderr, "");
}

/// Products of slots of ten bits dwarf the other lines.
#[test]
fn a_large_circuit_is_traced_to_its_line() {
    let costly = "state log[0..3]: 0..1000 = 1
move stir(k in 1..30) {
  require heap == k % 6 + 1
  require (log[0] * log[1] + k) * (log[2] * log[3] + k) % 997 != 5
  heap = 0
  log[k % 4] = k
}";
    let warned = check(costly, 0).stderr;
    assert!(warned.contains("gates, which makes them slow") && warned.contains("g.game:7:"), "{warned}");
    let told = torere(["eval", "g.game", "positions", "-v"]).file("g.game", format!("{HEAP}{costly}")).exits(0).stderr;
    assert!(told.contains("Line 7 of g.game makes") && !told.contains("Line 3"), "{told}");
}
