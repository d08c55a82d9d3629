//! Symmetry against none, on rules that are symmetric only by their meaning, and on the same rules with a small flaw.

use fastrand::Rng;

use super::plain::{Listing, Plain};
use super::{agrees, bundled, written};
use crate::game::outlook::Refusal;

/// Each is a game, with `FLAW` in a condition; the order of its group; and conditions that are the same at few images.
const FAMILIES: [(&str, usize, &[&str]); 6] = [
    // A capture empties a slot that holds a site.
    (
        "players X, O board cycle(5) state hunter[p in players]: sites = @0 state hare[0..1]: [empty] + sites = @2
         move hunt(to in neighbours(hunter[mover])) {
           for i in 0..1 { if hare[i] == to and not FLAW { hare[i] = empty } }
           hunter[mover] = to
         }
         move chase(i in [i for i in 0..1 if hare[i] != empty], to in neighbours(hare[i])) { hare[i] = to }
         lose when hare[0] == empty and hare[1] == empty",
        40,
        &["(hare[1] == @3 and hunter[X] == @4)", "(i == 0 and hunter[O] == to)", "(to == @1 and hare[0] == hare[1])"],
    ),
    // The king is the first of a list, which is the same from either end only because there is one.
    (
        "players X, O pieces K board grid(3, 2) state cell[sites]: [empty, X, O, K] = empty
         start { cell[@b1] = K }
         let king = [s for s in sites if cell[s] == K][0]
         move put(to in sites) { require cell[to] == empty and (to not in neighbours(king) or FLAW); cell[to] = mover }
         move walk(to in neighbours(king)) { require cell[to] == empty; cell[king] = empty; cell[to] = K }",
        // The king reaches b2 on an empty board only with O to move, so that flip must exchange the players.
        4,
        &["(king == @a2 and cell[@c2] == X and cell[@c1] == O)", "(cell[@a1] == O and cell[@a2] == O and to == @c1)"],
    ),
    // The same, but the list can grow.
    (
        "players impartial pieces K, P board path(5) state cell[sites]: [empty, K, P] = empty
         start { cell[@2] = K }
         let king = [s for s in sites if cell[s] == K][0]
         move put(to in sites) { require cell[to] == empty and to not in neighbours(king); cell[to] = P }
         move crown(to in sites) { require cell[to] == P and FLAW; cell[to] = K }
         move walk(to in neighbours(king)) { require cell[to] == empty; let was = king; cell[to] = K; cell[was] = empty }",
        2,
        &["count(cell[s] == P for s in sites) == 2", "(cell[@2] == P and count(cell[s] == K for s in sites) == 1)"],
    ),
    // The search for a chain sets out from one side.
    (
        "players X, O board grid(3, 2) state cell[sites]: [empty, X, O] = empty
         move put(to in sites) { require cell[to] == empty; cell[to] = mover }
         let links = [e for e in edges if all(cell[s] == opponent for s in ends(e))]
         let chain = reachable([s for s in sites if cell[s] == opponent and column(s) == 1], links)
         lose when any(column(s) == 3 for s in chain) or FLAW",
        4,
        &["len(chain) == 2", "(@b1 in chain and cell[@c2] == X)", "any(column(s) == 2 for s in chain)"],
    ),
    // Colours.
    (
        "players A, B board path(4) state colour[sites]: 0..3 = 0
         move paint(s in sites, c in 1..3) {
           require colour[s] == 0 and (all(colour[t] != c for t in neighbours(s)) or FLAW)
           colour[s] = c
         }",
        12,
        &["(c == 3 and colour[@0] == 2 and colour[@3] == 1)", "(sum(colour[t] for t in sites) == 7)"],
    ),
    // The start is lopsided, and play comes back to its images until a wall is built.
    (
        "players X, O board cycle(6) state at[p in players]: sites = if p == X then @0 else @1 state wall: bool = false
         move step(to in neighbours(at[mover]) + [at[mover]]) { require to != at[opponent] and not FLAW; at[mover] = to }
         move build { require not wall; wall = true }",
        24,
        &["(not wall and to == @3)", "(wall and at[X] == @4 and at[O] == @2)", "(not wall and to == at[mover])"],
    ),
];

#[test]
fn a_flaw_that_breaks_a_symmetry_is_never_overlooked() {
    let mut rng = Rng::with_seed(0);
    for (text, order, flaws) in FAMILIES {
        let order_with = |flaw: &str| {
            let text = text.replace("FLAW", flaw);
            println!("{text}");
            agrees(&written(&text).unwrap(), false, 10_000).unwrap().symmetry
        };
        assert_eq!(order_with("false"), order, "{text}");
        for flaw in flaws {
            assert!(order_with(flaw) < order, "{flaw} in {text}");
            order_with(&format!(
                "({flaw} {} {})",
                ["and", "and not", "or"][rng.usize(..3)],
                flaws[rng.usize(..flaws.len())]
            ));
        }
    }
}

#[test]
fn symmetry_that_the_terms_hide_is_proved() {
    for (name, parameters, order) in [("hex", &["n=2"][..], 2), ("go", &[], 8), ("chess-pieces", &["n=4"], 8)] {
        let covered = agrees(&bundled(name, &[], parameters, &[]), false, 10_000);
        assert_eq!(covered.map(|covered| covered.symmetry), Some(order), "{name}");
    }
}

/// The listing for an outcome may hold the images of what can follow, so a count has to make its own.
#[test]
fn an_outcome_may_use_symmetry_that_a_count_may_not() {
    let game = bundled("tic-tac-toe", &[], &[], &["board grid(4, 3)"]);
    let at = game.position(Some("XO../..../...X O")).unwrap();
    let Listing::Sound(plain) = Plain::list(game.rules(), std::slice::from_ref(&at), 20_000) else { panic!() };
    let around = game.list(&game.surroundings(&at), None, Refusal::Certain).unwrap().certain().unwrap();
    assert_eq!(around.space.symmetry.order(), 4);
    for (position, verdict) in plain.positions.iter().zip(plain.verdicts()) {
        assert_eq!(around.outcomes().unwrap().verdict(position), Some(verdict));
    }
    assert_eq!(game.region(Some(&at)).unwrap().space.positions(), plain.positions.len() as u64);
}
