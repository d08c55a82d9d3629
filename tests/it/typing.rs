//! What people type is taken where only one reading fits.

use crate::run::torere;

/// What the REPL says to a script, on one line.
fn session(arguments: &[&str], script: &str) -> String {
    let run = torere([&["repl"], arguments].concat()).stdin(script).finish();
    (run.stdout + &run.stderr).replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_position_may_be_in_quotes_or_in_another_case() {
    for typed in ["\"XO./.X./... O\"", "'XO./.X./... O'", "“XO./.X./... O”", "xo./.x./... o"] {
        assert_eq!(torere(["eval", "tic-tac-toe", "--at", typed, "position"]).stdout(), "\"XO./.X./... O\"\n");
    }
    assert_eq!(torere(["eval", "hex", "--at", "b../.../... WHITE", "position"]).stdout(), "\"B../.../... White\"\n");

    let rules = "players solo pieces Ab, aB state word: [\"a b\", \"c\"] = \"a b\" state piece: [Ab, aB] = Ab";
    let at = |typed: &str| torere(["eval", "a.game", "--at", typed, "position"]).file("a.game", rules);
    let printed = at("\"a b\" aB").stdout();
    assert_eq!(printed, "\"\\\"a b\\\" a\"\n");
    assert_eq!(at(printed.trim()).stdout(), printed);
    at("c AB").exits(2);
}

#[test]
fn a_move_may_be_in_capitals_or_have_its_sites_linked() {
    assert_eq!(session(&["tic-tac-toe"], "B2\nPlace A1\nposition"), "\".../.X./O.. X\"");
    for typed in ["b1-c1", "B1-C1", "b1 - c1", "b1->c1", "b1xc1", "b1c1", "slide b1-c1", ":play \"slide(b1, c1)\""] {
        let said = session(&["three-mens-morris", "--at", "XOX/O.O/.X. X"], &format!("{typed}\nposition"));
        assert_eq!(said, "\"XOX/O.O/..X O\"", "{typed}");
    }
    assert_eq!(session(&["english-solitaire"], "d2-d4\n[peg[@d2], peg[@d3], peg[@d4]]"), "[false, false, true]");
}

#[test]
fn an_illegal_move_is_never_read_as_another() {
    let board = ["node-kayles", "--set", "on=graph { a, A }"];
    assert!(session(&board, "A\nA\n").contains("`take(A)` is illegal"));
    let slide = "move slide(from in sites, to in sites) { free[to] = false }";
    let edges = ["partizan-arc-kayles", "--rule", slide];
    assert!(session(&edges, ":play y-p").contains("`take(y-p)` is illegal"));
    // The last argument is where the arrow lands, and c3 is no queen's move from a1 with b2 in the way.
    assert!(session(&["amazons", "--at", "...B/.a../W... W"], ":play a1-c3").contains("is illegal"));
}

#[test]
fn a_move_with_arguments_left_out_is_traced_to_its_rule() {
    for (arguments, typed, words) in [
        (&["checkers"][..], "a1 a2", "`to` cannot be a2, as `shift(from, d)` gives only [@b2]"),
        (&["checkers"], "b4-a3", "`from` cannot be b4, as `mine` is [@a1, @c1]"),
        (&["checkers", "--at", "../../B./B. ../../../.. empty B"], "a1 b2", "`require` does not hold"),
        (&["checkers", "--at", "../../W./BB ../../../.. empty B"], "c1 d2", "`jump` is preferred"),
        (&["english-solitaire"], "d1 d3", "`require` does not hold"),
    ] {
        let said = session(arguments, &format!(":why {typed}"));
        assert!(said.contains(words), "{typed}: {said}");
    }
}

#[test]
fn a_setting_that_is_no_expression_is_read_like_the_default() {
    for (game, name, typed, value) in [
        ("toads-and-frogs", "strip", "T.TFF", "[Toad, empty, Toad, Frog, Frog]"),
        ("toads-and-frogs", "strip", "\"t..f\"", "[Toad, empty, empty, Frog]"),
        ("toads-and-frogs", "strip", "TF", "[Toad, Frog]"),
        ("toads-and-frogs", "strip", "toad,empty", "[Toad, empty]"),
        ("triangular-solitaire", "hole", "C2", "@c2"),
        ("amazons", "white", "a1,b2", "[@a1, @b2]"),
        ("nim", "heaps", "1,2,4", "[1, 2, 4]"),
    ] {
        assert_eq!(torere(["eval", game, "--set", &format!("{name}={typed}"), name]).stdout().trim(), value);
    }
    torere(["eval", "toads-and-frogs", "--set", "strip=TT.XF", "strip"]).exits(2);
    torere(["eval", "nim", "--set", "heaps=1,,two", "heaps"]).exits(2);
}

#[cfg(unix)]
#[test]
fn a_setting_may_name_a_pipe_which_is_read_once() {
    let edges = "a b\nb c\nc d\n";
    assert_eq!(torere(["eval", "col", "--set", "on=/dev/stdin", "size(board)"]).stdin(edges).stdout(), "3\n");
    let compare = ["compare", "lights-out", "neighbours_only", "--set", "on=/dev/stdin"];
    assert!(torere(compare).stdin(edges).stdout().contains("neighbours_only"));
}

#[test]
fn a_file_is_found_however_its_accents_are_encoded() {
    let spellings = ["caf\u{e9}", "cafe\u{301}"];
    for (saved, typed) in spellings.into_iter().flat_map(|saved| spellings.map(|typed| (saved, typed))) {
        let game = format!("{typed}/{typed}");
        let set = format!("on={game}.txt");
        let size = format!("size(board) + size(load(\"{game}.txt\"))");
        let run = torere(["eval", &game, "--set", &set, &size])
            .file(&format!("{saved}/{saved}.game"), format!("extends \"{typed}-base\""))
            .file(&format!("{saved}/{saved}-base.game"), "extends \"col\"")
            .file(&format!("{saved}/{saved}.txt"), "a b\nb c\n");
        assert_eq!(run.stdout(), "4\n");
    }
}
