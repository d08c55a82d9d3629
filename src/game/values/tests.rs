//! With and without sums, on random rule files.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{genus, grundy, plain_sums, value, with_sums};
use crate::budget::Budget;
use crate::error::Error;
use crate::game::{Context, Game, Setup};
use crate::ground::{Play, Position};
use crate::rules::Query;
use crate::rules::front::Rulebook;
use crate::solve::Outcome;
use crate::solve::sums::Invariants;
use crate::source::Source;

pub(super) fn load(text: &str) -> Game {
    load_for(None, text)
}

fn load_for(method: Option<&'static str>, text: &str) -> Game {
    let rulebook =
        Rulebook::from_source(Source::new("random.game", text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut context = Context::new(Budget::new(Some(u64::MAX)), true);
    context.method = method;
    Game::from_rulebook("random", &rulebook, &Setup::default(), &context)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn components(game: &Game, at: &Position) -> usize {
    with_sums::<_, Error>(game, Invariants::Checked, |sums| sums.parts(&at.slots)).unwrap().len()
}

/// Asks for everything that sums can say, at the start and some way into the game.
pub(super) fn agrees_with_the_plain_way(text: &str, random: &mut Rng) {
    let game = load(text);
    let listed = load_for(Some("list"), text);
    let mut plain = plain_sums(&game, Invariants::Ignored).unwrap();
    let mut at = game.start().clone();
    for _ in 0..3 {
        let parts = plain.parts(&at.slots).unwrap();
        let expected = plain.value(&parts).ok();
        let place = game.notation(&at);
        assert_eq!(value(&game, &at).ok(), expected, "at {place} in\n{text}");
        if game.play() == Play::Impartial {
            assert_eq!(grundy(&game, &at).ok(), grundy(&listed, &at).ok(), "at {place} in\n{text}");
            assert_eq!(genus(&game, &at, Query::Genus).ok(), plain.genus(&at.slots).ok(), "at {place} in\n{text}");
        }
        if let (Some(form), Ok(outcome)) = (expected.and_then(|value| value.to_form()), listed.outcome(&at)) {
            let wins = form.outcome_class(game.budget()).unwrap().wins_first(at.mover);
            assert_eq!(wins, outcome == Outcome::Won, "at {place} in\n{text}");
        }
        let Some(next) = game.options(&at).ok().and_then(|options| random.choice(options)) else { break };
        at = next.position;
    }
}

pub(super) fn random_board(random: &mut Rng, sites: u32, edges: usize) -> String {
    let edge = |_| format!("{} - {}", random.u32(..sites), random.u32(..sites));
    let mentions: Vec<String> = (0..sites).map(|site| site.to_string()).chain((0..edges).map(edge)).collect();
    format!("board graph {{ {} }}\n", mentions.join(", "))
}

/// Each has `OWN` for the mover's piece and `OTHER` for the opponent's.
const MOVES: [&str; 9] = [
    "(e in edges) { require all(cell[s] == empty for s in ends(e)); for s in ends(e) { cell[s] = OWN } SPEND }",
    "(s in sites) { require cell[s] == empty and all(cell[t] != OWN for t in neighbours(s)); cell[s] = OWN SPEND }",
    "(s in sites) { require cell[s] == empty and count(cell[t] == OTHER for t in neighbours(s)) == 0; cell[s] = OWN SPEND }",
    "(s in sites) { require cell[s] == empty; for t in [s] + neighbours(s) { cell[t] = rock } SPEND }",
    "(s in sites) { require cell[s] == empty; cell[s] = OWN; \
     for t in neighbours(s) { if cell[t] == empty { cell[t] = rock } } SPEND }",
    "(s in sites) { require cell[s] == empty and any(cell[t] == OTHER for t in neighbours(s)); cell[s] = OWN SPEND }",
    "(s in sites, t in neighbours(s)) { require s != t and cell[s] == OWN and cell[t] == OTHER; \
     cell[s] = rock; cell[t] = OWN SPEND }",
    "(s in sites, t in neighbours(s)) { require s < t and cell[s] == OWN and cell[t] == empty; \
     cell[s] = rock; cell[t] = OWN SPEND }",
    "(s in sites) { require cell[s] == empty and count(cell[t] == empty for t in neighbours(s)) % 2 == 0; \
     cell[s] = rock SPEND }",
];

fn random_board_game(random: &mut Rng) -> String {
    let (players, own, other) =
        if random.bool() { ("impartial\npieces L, R", "L", "R") } else { ("L, R", "mover", "opponent") };
    let sites = random.u32(3..7);
    let edges = random.usize(1..7);
    let start: Vec<&str> = (0..sites).map(|_| ["empty", "empty", "empty", "L", "R"][random.usize(..5)]).collect();
    let mut lines = vec![
        format!("players {players}\npieces rock\n{}", random_board(random, sites, edges)),
        format!("state cell[s in sites]: [empty, L, R, rock] = [{}][index_of(sites, s)]", start.join(", ")),
        "state stock: 0..2 = 2".to_owned(),
    ];
    for name in ["first", "second"] {
        let spend = if random.u8(..5) == 0 { "; require stock > 0; stock -= 1" } else { "" };
        let body =
            MOVES[random.usize(..MOVES.len())].replace("OWN", own).replace("OTHER", other).replace("SPEND", spend);
        lines.push(format!("move {name}{body}"));
    }
    lines.join("\n") + if random.u8(..4) == 0 { "\nprefer first over second\n" } else { "\n" }
}

#[test]
fn games_on_random_boards_agree() {
    let mut counts = BTreeSet::new();
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let text = random_board_game(random);
        agrees_with_the_plain_way(&text, random);
        let game = load(&text);
        counts.insert(components(&game, game.start()));
    }
    assert!(counts.is_superset(&[1, 2, 3].into()), "{counts:?}");
}

#[test]
fn random_hackenbush_pictures_agree() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let sites = random.u32(2..7);
        let edges = random.usize(2..8);
        let (players, owned) =
            [("impartial", "true"), ("L, R", "(index_of(edges, cut) % 2 == 0) == (mover == L)")][seed as usize % 2];
        // Some cuts let only one edge fall, so that what hangs in the air waits for a move elsewhere.
        let falls = if seed % 3 == 0 { "index_of(edges, cut) != 1" } else { "true" };
        let text = format!(
            "players {players}\n{}state up[edges]: bool = true
             move chop(cut in edges) {{
               require up[cut] and {owned}
               up[cut] = false
               let held = reachable([@0], [e for e in edges if up[e]])
               for e in edges {{ if {falls} and ends(e)[0] not in held {{ up[e] = false }} }}
             }}",
            random_board(random, sites, edges)
        );
        agrees_with_the_plain_way(&text, random);
    }
}

#[test]
fn a_preference_or_a_shared_counter_keeps_heaps_together() {
    let heaps = |spend: &str, more: &str| {
        let game = load(&format!(
            "players impartial
             state heap[0..1]: 0..4 = 4
             state stock: 0..3 = 3
             move small(i in 0..1) {{ require heap[i] > 0; heap[i] -= 1 {spend} }}
             move large(i in 0..1) {{ require heap[i] > 2; heap[i] -= 3 {spend} }}
             {more}"
        ));
        components(&game, game.start())
    };
    assert_eq!(heaps("", ""), 2);
    assert_eq!(heaps("", "prefer large over small"), 1);
    assert_eq!(heaps("; require stock > 0; stock -= 1", ""), 1);
}
