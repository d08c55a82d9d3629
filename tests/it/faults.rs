//! Where a cache, a printer or a bundled game could give a wrong answer and look sure of it.

use std::fmt::Write;

use crate::run::{Run, project, torere};

fn fault(name: &str) -> String {
    project(&format!("tests/data/faults/{name}.game")).display().to_string()
}

fn lines(run: Run) -> Vec<String> {
    run.stdout().lines().map(String::from).collect()
}

#[test]
fn a_definition_that_fails_is_not_remembered_as_a_constant() {
    assert!(torere(["check", &fault("faulting-let")]).exits(2).stderr.contains("indexed by a site"));
    for (rule, question) in [
        ("lose when corner", "outcome"),
        ("let at(k) = any(i > 7 and cell[k] == X for i in 1..9)", "count(mover == O and at(1) for each position)"),
        ("", "count(mover == O and (true with k = if any(1 / i > 1 for i in [0]) then 3 else 2) for each position)"),
    ] {
        torere(["eval", &fault("faulting-let"), "--rule", rule, question]).exits(2);
    }
}

#[test]
fn equal_edges_are_not_taken_for_the_same_one() {
    let game = fault("with-and-edge-tags");
    torere(["check", &game]).exits(0);
    let turned = "[(ends(bridge)[0] with bridge = edges_of(g)[0]) for g in [graph { a - b }, graph { b - a }]]";
    assert_eq!(lines(torere(["eval", &game, turned])), ["[@a, @b]"]);

    let rules = "let own(p) = edges_of(tagged(graph { a - b }, p))
                 state held[p in players]: own(p) = own(p)[0]
                 state seen[own(blue) + own(red)]: bool = false";
    let questions =
        ["[tag(held[p]) for p in players]", "held[blue] == held[red]", "len(distinct(own(blue) + own(red)))"];
    let asked = ["eval", &game, "--rule", rules].into_iter().chain(questions).chain(["seen[own(red)[0]]", "position"]);
    assert_eq!(lines(torere(asked)), ["[blue, red]", "true", "1", "false", "\". a-b,a-b . blue\""]);
}

#[test]
fn a_value_is_printed_whole_or_refused() {
    let game = fault("long-value");
    for arguments in [
        &["eval", &game, "value"][..],
        &["eval", &game, "[[value]]", "--json"],
        &["table", &game, "value", "--for", "n in [44]"],
        &["solve", &game, "--rule", "measure worth = value"],
    ] {
        let run = torere(arguments).exits(3);
        assert!(run.stderr.contains("16 MiB") && !run.stdout.contains("..."), "{arguments:?}");
    }
    assert_eq!(torere(["repl", &game]).stdin("value\n").finish().stdout, "");
    assert_eq!(lines(torere(["eval", &game, "value - value"])), ["0"]);

    let printed = torere(["eval", &game, "value", "--set", "n=20"]).stdout();
    let printed = printed.trim();
    assert!(printed.len() > 2000);
    assert_eq!(lines(torere(["eval", &game, &format!("value == form({printed:?})"), "--set", "n=20"])), ["true"]);
    assert!(torere(["solve", &game, "--set", "n=20"]).stdout().contains(printed));
}

/// The moves are worked out by hand from the rules of each game.
#[test]
fn no_bundled_game_takes_a_later_position_for_its_opening() {
    torere(["check", &fault("konane-endgame")]).exits(0);
    for (game, at, moves) in [
        ("konane", "WBWB/BWBW/WBWB/.WBW White", r#"["lift(a2)", "lift(b1)"]"#),
        ("konane", "WBWB/BWBW/WBWB/.WBW Black", r#"["jump(a3, [0, -1], 1)", "jump(c1, [-1, 0], 1)"]"#),
        ("konane", "WWWW/WWWW/WWWW/.BWW White", r#"["jump(c1, [-1, 0], 1)"]"#),
        ("konane", "WBWB/BWBW/WBWB/.WBW . White", "[]"),
    ] {
        let found = lines(torere(["eval", game, "--at", at, "[played for each option]", "position"]));
        assert_eq!(found, [moves.into(), format!("{at:?}")]);
    }
    assert_eq!(lines(torere(["eval", "hex", "--variant", "swap_rule", "--at", "W../.../... W", "options"])), ["8"]);
    let morris = ["eval", "three-mens-morris", "--variant", "no_centre_opening", "--at", "O../.../... X", "options"];
    assert_eq!(lines(torere(morris)), ["8"]);
}

#[test]
fn implied_state_follows_each_start_and_adds_no_assignments() {
    let konane =
        |more: &[&str]| lines(torere([&["eval", "konane", "--set", "rows=1", "--set", "columns=3"], more].concat()));
    assert_eq!(konane(&["--all", "positions"]), [(2 * 3 * 3 * 3).to_string()]);
    assert_eq!(konane(&["--rule", "start { cell[@c1] = empty }", "position", "value"]), ["\"BW. Black\"", "1"]);
    assert_eq!(konane(&["--rule", "start { lifts_due = false }", "position", "options"]), ["\"BWB . Black\"", "0"]);
    for (rule, words) in
        [("state a: bool implied by not a", "cannot read it"), ("state a: 0..1 implied by heap[0]", "outside")]
    {
        assert!(torere(["eval", "nim", "--rule", rule, "a"]).exits(2).stderr.contains(words));
    }
}

/// Each move is preferred to those that take more, so only the smallest step is legal and play goes through every heap.
#[test]
fn a_long_chain_of_preferences_leaves_one_move() {
    const LENGTH: usize = 600;
    let mut rules = format!("players impartial\nstate heap: 0..{LENGTH} = {LENGTH}\n");
    for left in 0..LENGTH {
        writeln!(rules, "move leave{left} {{ require heap > {left}; heap = {left} }}").unwrap();
    }
    for left in 1..LENGTH {
        writeln!(rules, "prefer leave{left} over leave{}", left - 1).unwrap();
    }
    let run = torere(["eval", "chain.game", "options", "moves", "distance"]).file("chain.game", rules).exits(0);
    assert_eq!(run.stdout, format!("1\n{LENGTH}\n{LENGTH}\n"));
    assert_eq!(run.stderr, "");
}

#[test]
fn each_of_many_definitions_at_the_prompt_is_checked_as_it_comes() {
    let mut script = "let a0 = heap[0]\nlet early = a9\nlet own = own\n".to_owned();
    for number in 1..=2000 {
        writeln!(script, "let a{number} = a{} + 1", number - 1).unwrap();
    }
    script.push_str("a2000\nlet a0 = 0\nlet twice(x) = 2 * x\nlet bad = twice\ntwice(a2000)\nearly\n");
    let run = torere(["repl", "nim"]).stdin(script).finish();
    assert_eq!(run.stdout, "2003\n4000\n");
    for words in ["`a9` is not declared", "in terms of itself", "takes 1 argument", "`early` is not declared"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn each_of_many_rules_at_the_prompt_is_checked_as_it_comes() {
    let mut script = "move clear0 { heap[0] = 0 }\nprefer clear0 over take\n".to_owned();
    for number in 1..=1000 {
        writeln!(script, "move clear{number} {{ heap[1] = 0 }}\nprefer clear{number} over clear{}", number - 1)
            .unwrap();
    }
    script.push_str("prefer take over clear1000\nlet asked = outcome\nmove cheat { require asked == won }\n");
    script.push_str("let pick { choose i in 0..1 }\nmove looped { for j in 0..1 { do pick } }\n");
    script.push_str("win when heap[1] == 0\n[[played, ended] for each option]\n");
    let run = torere(["repl", "nim"]).stdin(script).finish();
    assert_eq!(run.stdout, "[[\"clear1000\", true]]\n");
    for words in ["closes a cycle", "cannot use `outcome`", "cannot be inside a `for`"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}
