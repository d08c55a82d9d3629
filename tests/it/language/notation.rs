//! Positions and moves as they are written, and why a move is illegal.

use super::{assert_errors, assert_values};
use crate::run::torere;

const MIXED: &str = "players Black, White
    pieces king, knight
    board grid(2, 2)
    state cell[sites]: [empty, Black, White] = empty
    state seen[0..1]: bool = false
    state piece[0..1]: [empty, king, knight] = king
    state tile[sites]: 9..10 = 9
    state at: [empty] + sites = @a1";

fn read(notation: &str) -> String {
    format!("(position with start {notation:?})")
}

#[test]
fn fields_are_one_character_a_slot_where_they_can_be() {
    let written = "\"B./.W .o knight,empty 9,10/10,9 b2 White\"";
    assert_values(
        MIXED,
        &[
            ("position", "\"../.. .. king,king 9,9/9,9 a1 Black\""),
            (&read(written.trim_matches('"')), written),
            (&read("B..W .o knight,. 9,10,10,9 @b2 W"), written),
            (&read(" Black,empty/empty,White  false, true knight,empty 9,10 / 10,9 b2 White "), written),
        ],
    );
}

#[test]
fn a_bad_position_says_what_is_wrong() {
    assert_errors(
        MIXED,
        &[
            (&read("../.. .. king,king 9,9/9,9 a1"), "6 parts"),
            (&read("../... .. king,king 9,9/9,9 a1 Black"), "`cell` has 4 slots, but this gives 5"),
            (&read("./... .. king,king 9,9/9,9 a1 Black"), "`/` is misplaced"),
            (&read("../.X .. king,king 9,9/9,9 a1 Black"), "cell[b1] cannot hold `X`"),
            (&read("../.. .. kk 9,9/9,9 a1 Black"), "with commas"),
            (&read("../.. .. king,king 9,9/9,8 a1 Black"), "its domain is 9..10"),
            (&read("../.. .. king,king 9,9/9,9 a1 Red"), "must be Black or White"),
        ],
    );
}

const WALK: &str = "players impartial
    board grid(3, 1) + graph { a1 - b1 }
    state at: sites = @a1
    state tired: bool = false
    let open(s) = s != @c1 or tired
    move step(d in [east, west], to in ray(at, d)) { require open(to); at = to }
    move cross(edge in incident(at)) { require not tired; tired = true }
    move rest { tired = false }
    forbid cross when edge == edges[0]
    prefer step over rest
    lose when at == @c1";

/// What the REPL says to a script.
fn session(script: &str) -> String {
    let run = torere(["repl", "walk.game"]).file("walk.game", WALK).stdin(script).finish();
    (run.stdout + &run.stderr).replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn moves_are_written_with_their_arguments() {
    assert_values(WALK, &[("[played for each option]", r#"["step([1, 0], b1)", "cross(a1-b1'2)"]"#)]);
}

#[test]
fn a_move_may_be_typed_in_several_ways() {
    for typed in ["step([1, 0], b1)", "step [1,0] @b1", "step east b1", "step b1", "b1", "step"] {
        assert!(session(&format!(":play {typed}\n[at, tired]\n")).ends_with("[@b1, false]"), "{typed}");
    }
    assert!(session(":play b1-a1'2\n[at, tired]\n").ends_with("[@a1, true]"));
    assert!(session(":play b1\n:play cross\n").contains("could be more than one move"));
}

#[test]
fn an_illegal_move_is_traced_to_its_rule() {
    for (script, words) in [
        (":why step east c1", "this `require` does not hold"),
        (":why step east c1", "this is @c1"),
        (":why step c1", "this `require` does not hold"),
        (":why step west c1", "`ray(at, d)` is empty"),
        (":why step north b1", "`d` cannot be north"),
        (":why cross a1-b1", "it is forbidden"),
        (":why rest", "`step` is preferred"),
        (":why step east b1 b1", "takes 2 arguments"),
        (":why stpe", "step"),
        (":play cross\n:play c1\n:why", "the player to move loses"),
    ] {
        let said = session(&format!("{script}\n"));
        assert!(said.contains(words), "{script}: {said}");
    }
}
