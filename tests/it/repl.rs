//! The REPL fed from a pipe, and the small commands beside it: `show`, `new` and `completions`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::run::{Finished, torere};

/// A heap of 10 from which 1 to 3 are taken. The mover loses at the multiples of 4.
const HEAP: &str = "\
game \"Heap\"
players impartial
param size = 10
state heap: 0..20 = size
move take(n in 1..3) {
  require n <= heap
  heap -= n
}
variant misere { win when stuck }
variant no_twos { forbid take when n == 2 }
";

fn run(game: &str, script: &str, code: i32) -> Finished {
    torere(["repl", game]).file("heap.game", HEAP).stdin(script).exits(code)
}

/// What a script prints, with its blanks squeezed.
#[track_caller]
fn printed(game: &str, script: &str) -> String {
    let output = run(game, script, 0).stdout;
    output.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from\n{text}");
    }
}

#[test]
fn a_pipe_gets_only_results() {
    let finished = run("heap", "# a note\n\nheap\ntake 2  # best\n[heap, outcome]\ntake(1)\n3\n:play 3\nheap\n", 0);
    assert_eq!((finished.stdout.as_str(), finished.stderr.as_str()), ("10\n[8, lost]\n3\n4\n", ""));
}

#[test]
fn values_are_printed_as_by_eval() {
    let asked = ["position", "[played for each option]", "path(3)", "form(\"{2|1}\")", "grundy with heaps = [7]"];
    assert_eq!(run("nim", &asked.join("\n"), 0).stdout, torere(["eval", "nim"].into_iter().chain(asked)).stdout());
}

#[test]
fn it_starts_with_no_game() {
    assert_eq!(torere::<&str>([]).stdin("1/2 + 1\n:load nim\ngrundy\n").stdout(), "3/2\n2\n");
    let typed = "players impartial\nstate n: 0..5 = 5\nmove take(k in 1..2) {\n  require k <= n\n  n -= k\n}\ngrundy\n";
    assert_eq!(torere(["repl"]).stdin(typed).stdout(), "2\n");
    assert_mentions(&torere(["repl"]).stdin(":moves\n").exits(2).stderr, &["no game is loaded"]);
    assert_mentions(&torere(["repl"]).stdin(":load\n").stdout(), &["three-mens-morris"]);
}

#[test]
fn an_error_does_not_end_it() {
    let finished = run("heap", "haep\n:mvoes\ntake 4\nlen([1,\n:load nowhere\nlet x = y\n:perft many\nheap\n", 2);
    assert_eq!(finished.stdout, "10\n");
    assert_mentions(&finished.stderr, &["`heap`?", "`:moves`?", "never closed", "nowhere", "`y`", ":perft N"]);
}

#[test]
fn scripts_saved_on_windows_run() {
    let script = "\u{feff}take 1\r\nheap\r\n";
    assert_eq!(printed("heap", script), "9\n");
    let wide: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(torere(["repl", "heap"]).file("heap.game", HEAP).stdin(wide).stdout(), "9\n");
}

#[test]
fn declarations_change_the_game_and_keep_the_position() {
    assert_eq!(
        printed("heap", "take 2\nlet half = heap // 2\nhalf\noutcome\nwin when stuck\n[heap, outcome]\n"),
        "4\nlost\n[8, won]\n"
    );
    assert_eq!(printed("heap", "take 2\nstate spare: bool = true\nposition\n"), "\"8 o\"\n");
    assert_eq!(printed("heap", "variant ones { forbid take when n > 1 }\noptions\n:variant ones\noptions\n"), "3\n1\n");
    assert_eq!(run("heap", "expect grundy == 2\nexpect grundy == 3\n", 2).stdout, "The claim holds.\n");
}

#[test]
fn a_game_is_solved_once() {
    let solving = |script: &str| torere(["repl", "three-mens-morris", "--verbose"]).stdin(script).exits(0).stderr;
    assert_eq!(solving("outcome\nplace b2\n:moves\nlet x = distance\nx\n:best\n:undo\n:line\n"), solving("outcome\n"));
}

#[test]
fn a_move_may_be_named_like_a_declaration() {
    assert_eq!(printed("connect-four", "drop a1\ndrop(a2)\nb1\n[cell[s] for s in [@a1, @a2, @b1]]\n"), "[X, O, X]\n");
    assert_mentions(&run("connect-four", "drop a4\n", 2).stderr, &["require"]);
}

#[test]
fn variant_and_set() {
    assert_eq!(
        printed("heap", ":variant no_twos\noptions\n:variant\n:variant none\noptions\n"),
        "2\nmisere\nno_twos (in force)\n3\n"
    );
    assert_eq!(
        printed("heap", ":set size = 12\noutcome\n:set size=13, variant misere\noutcome\n:set\n"),
        "lost\nlost\nsize = 13\n"
    );
    assert_eq!(
        printed("heap", ":set size = 5\nparam size = 6\nheap\n:set all\npositions\n:set not all\npositions\n"),
        "6\n21\n7\n"
    );
    let refused = run("heap", ":variant misery\n:set sise = 3\n:set size = 99\nheap\n", 2);
    assert_mentions(&refused.stderr, &["`misere`?", "`size`?", "99"]);
    assert_eq!(refused.stdout, "10\n");
}

#[test]
fn at_undo_and_reset() {
    assert_eq!(
        printed("heap", ":at 17\ntake 1\ntake 3\nheap\n:undo\nheap\n:undo 2\nheap\ntake 1\n:reset\nheap\n"),
        "13\n16\n10\n10\n"
    );
    assert_mentions(&run("heap", ":undo\n", 2).stderr, &["nothing to undo"]);
}

#[test]
fn show_draws_the_position_or_lists_the_rules() {
    let shown = printed("three-mens-morris", "place b2\n:show\n:show rules\n");
    assert_mentions(
        &shown,
        &["Three Men's Morris", ".../.X./... O", "O to move, with 8 legal moves", "place(b2)", "move slide("],
    );
}

#[test]
fn moves_best_and_line() {
    assert_eq!(printed("heap", ":at 5\n:moves\n"), "take(1) wins in 3\ntake(2) loses in 2\ntake(3) loses in 2\n");
    assert_eq!(printed("heap", ":best\nheap\n:play\nheap\n"), "take(2) wins in 5\n10\ntake(2) wins in 5\n8\n");
    assert_eq!(printed("heap", ":at 5\n:line\n"), "The player to move wins in 3 moves.\ntake(1), take(1), take(3)\n");
    assert_mentions(&printed("heap", ":at 0\n:moves\n"), &["Play is over"]);
}

#[test]
fn a_game_too_large_to_solve_can_be_stepped_through() {
    let finished =
        torere(["repl", "othello", "--set", "n=8", "--memory", "60M"]).stdin(":moves\nd6\n:moves\n:perft 3\n").exits(0);
    assert!(finished.stdout.starts_with("  place("), "{}", finished.stdout);
    assert!(!finished.stdout.contains("wins") && !finished.stdout.contains("loses"));
    assert_mentions(&finished.stderr, &["too large"]);
    // A quarter of the 244 sequences of four moves.
    assert!(finished.stdout.trim_end().ends_with(" 61"), "{}", finished.stdout);
}

#[test]
fn why_points_at_the_rule() {
    assert_mentions(&printed("heap", ":at 2\n:why take 3\n"), &["heap.game:6:", "n <= heap"]);
    assert_mentions(&printed("heap", ":variant no_twos\n:why take 2\n"), &["heap.game:10:", "forbid"]);
    assert_mentions(&printed("othello", ":why pass\n"), &["prefer place over pass"]);
    assert_mentions(&printed("three-mens-morris", ":at XXX/OO./... O\n:why\n"), &["lose when"]);
    assert_eq!(printed("heap", ":why take 1\n:why\n"), "take(1) is legal.\nPlay has not ended. 3 legal moves.\n");
}

#[test]
fn find_goes_to_a_nearest_position() {
    assert_eq!(
        printed("heap", ":find heap < 5\nheap\n:undo\nheap\n"),
        "It holds at 4, after 2 moves:\ntake(3), take(3)\n4\n7\n"
    );
    assert_mentions(&printed("heap", ":find heap > 10\n:find heap == 10\n"), &["in no position", "It holds here"]);
    assert_mentions(&run("heap", ":find heap\n", 2).stderr, &["needs a condition"]);
}

#[test]
fn perft_counts_by_first_move() {
    assert_eq!(printed("heap", ":at 4\n:perft 2\n"), "take(1) 3\ntake(2) 2\ntake(3) 1\ntotal 6\n");
}

#[test]
fn versus_answers_with_best_play() {
    let lost = printed("heap", ":versus\ntake 1\n:undo\nheap\ntake 3\ntake 1\n");
    assert_mentions(
        &lost,
        &["plays take(1), which wins in 5.\n10\n", "plays take(3), which wins in 1.", "The solver has won"],
    );
    assert_mentions(&printed("heap", ":at 4\n:versus second\ntake 3\n"), &["You have won"]);
    assert_eq!(
        printed("three-mens-morris", ":versus O\n:versus off\na1\nmover\n"),
        "The solver plays place(b2), which wins in 9.\nX\n"
    );
}

#[test]
fn compare_shows_what_was_changed() {
    let direct = torere(["compare", "heap", "misere"]).file("heap.game", HEAP).stdout();
    assert_eq!(run("heap", ":compare misere\n", 0).stdout, direct);
    assert_eq!(run("heap", ":variant misere\nlet x = 1\n:compare\n", 0).stdout, direct);
    assert_mentions(&printed("heap", "win when stuck\n:compare\n"), &["new rule"]);
}

#[test]
fn stable_studies_the_drawn_part() {
    assert_mentions(&printed("token", ":stable\n"), &["drawn part", "3 positions", "odd cycle"]);
}

#[test]
fn a_scramble_follows_its_seed_and_can_be_solved() {
    let script = ":scramble 7\nsolvable\n:line\n";
    let first = printed("sliding-puzzle", script);
    assert_mentions(&first, &["seed 7", "\ntrue\n", "It can be solved in"]);
    assert_eq!(first, printed("sliding-puzzle", script));
    assert_ne!(first.lines().last(), printed("sliding-puzzle", &script.replace('7', "8")).lines().last());
}

#[test]
fn help_covers_commands_built_ins_and_the_game() {
    assert_mentions(&printed("heap", ":help\n"), &[":versus", "neighbours", "forbid"]);
    assert_mentions(
        &printed("heap", ":help runs\n:help :find\n:help size\n"),
        &["runs(k", ":find EXPR", "param size = 10"],
    );
    let long = printed("heap", ":help start\n:help :moves\n");
    assert!(long.contains("`choose`") && long.contains("is marked"), "{long}");
    assert!(long.lines().all(|line| line.len() <= 100 || line.contains("$ torere")), "{long}");
    assert_mentions(&run("heap", ":help neighbors\n", 2).stderr, &["`neighbours`?"]);
}

#[test]
fn quit_ends_the_script() {
    assert_eq!(printed("heap", "1\n:quit\nnonsense\n"), "1\n");
}

#[test]
fn reload_tries_a_file_that_failed_to_load() {
    let run = torere(["repl", "nim"]).file("bad.game", "move {").stdin(":load bad.game\n:reload\n").exits(2);
    assert_eq!(run.stderr.matches("[bad.game:1:").count(), 2, "{}", run.stderr);
}

#[test]
fn a_shown_variant_keeps_no_claim_about_another() {
    let shown = torere(["show", "tic-tac-toe", "--variant", "wild"]).stdout();
    torere(["check", "wild.game"]).file("wild.game", shown).exits(0);
}

#[test]
fn reload_reads_the_edit_and_keeps_the_position() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("heap.game");
    fs::write(&path, HEAP).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_torere"));
    let mut repl = command
        .arg("repl")
        .arg(&path)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(repl.stdout.take().unwrap()).lines();
    let mut ask = |lines: &str| {
        writeln!(repl.stdin.as_ref().unwrap(), "{lines}\n[heap, options]").unwrap();
        answers.next().unwrap().unwrap()
    };
    assert_eq!(ask("take 3"), "[7, 3]");
    fs::write(&path, HEAP.replace("1..3", "1..5")).unwrap();
    assert_eq!(ask(":set size = 11"), "[7, 3]");
    assert_eq!(ask(":reload"), "[7, 5]");
    fs::write(&path, "move {").unwrap();
    assert_eq!(ask(":reload"), "[7, 5]");
    assert_eq!(repl.wait().unwrap().code(), Some(2));
}

#[test]
fn shown_rules_are_the_same_game() {
    for choice in [
        "go",
        "checkers --variant optional_capture",
        "domineering --variant cram --set rows=3",
        "three-mens-morris --variant flying,no_centre_opening",
        "quixo --variant midgame",
        "othello --rule drop\tpass",
        "sliding-puzzle --set on=grid(2,2)",
        "positive-cnf-as-parck --variant clauses_only",
    ] {
        let arguments = |command| [command].into_iter().chain(choice.split(' '));
        let shown = torere(arguments("show")).stdout();
        assert!(!shown.lines().any(|line| line.starts_with("extends") || line.starts_with("variant")), "{shown}");
        let question = "[position, perft(2)]";
        let again = torere(["eval", "shown.game", question]).file("shown.game", shown).stdout();
        assert_eq!(again, torere(arguments("eval").chain([question])).stdout(), "{choice}");
    }
}

#[test]
fn new_writes_a_starter_that_passes_and_overwrites_nothing() {
    let starter = fs::read_to_string(torere(["new", "my-game"]).exits(0).path("my-game.game")).unwrap();
    assert_mentions(&starter, &["game \"My game\"", "torere solve my-game.game"]);
    assert_eq!(torere(["check", "a.game"]).file("a.game", starter).exits(0).stderr, "");

    let refused = torere(["new", "mine.game"]).file("mine.game", "precious").exits(2);
    assert_eq!(fs::read_to_string(refused.path("mine.game")).unwrap(), "precious");
    assert_mentions(&torere(["new", "nowhere/mine"]).exits(2).stderr, &["folder"]);
}

#[test]
fn completions_name_the_commands_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_mentions(&torere(["completions", shell]).stdout(), &["compare", "variant"]);
    }
}
