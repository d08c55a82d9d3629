//! Each way of splitting against the plain way, on rules of its kind and on rules that just miss it.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::tests::{agrees_with_the_plain_way, load, random_board};
use super::{genus, grundy, plain_sums, value, with_sums};
use crate::budget::Budget;
use crate::cgt::{Grundy, Octal};
use crate::error::Error;
use crate::game::Game;
use crate::ground::Position;
use crate::rules::{Query, Value};
use crate::solve::sums::Invariants;

/// The first words of how the start is split.
fn method(text: &str) -> String {
    let game = load(text);
    let method = with_sums::<_, Error>(&game, Invariants::Ignored, |sums| {
        sums.parts(&game.start().slots)?;
        Ok(sums.method())
    });
    method.unwrap().split(' ').take(4).collect::<Vec<_>>().join(" ")
}

/// Returns how many of the games were split by that method.
fn trial(games: u64, wanted: &str, write: impl Fn(&mut Rng) -> String) -> u64 {
    let is_split_so = |seed| {
        let random = &mut Rng::with_seed(seed);
        let text = write(random);
        agrees_with_the_plain_way(&text, random);
        u64::from(method(&text) == wanted)
    };
    (0..games).map(is_split_so).sum()
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

#[test]
fn pictures_that_are_cut_agree_however_they_are_written() {
    const HELD: &str = "reachable([@0], [e for e in edges if paint[e] != empty])";
    let proved = trial(80, "a move cuts an", |random| {
        let sites = random.u32(4..8);
        let mut board = random_board(random, sites, 2).replace(" }", "");
        for site in 1..sites - u32::from(random.bool()) {
            write!(board, ", {} - {site}", random.u32(site.saturating_sub(2)..site)).unwrap();
        }
        let (players, owned) = random.choice([("impartial\npieces L, R", "R"), ("L, R", "opponent")]).unwrap();
        let paints: Vec<_> = (0..12).map(|_| pick(random, &["L", "L", "R", "R", "G", "G", "empty"])).collect();
        let fall = |test: &str| format!("let held = {HELD}\nfor e in edges {{ if {test} {{ paint[e] = empty }} }}");
        let (before, after) = match random.u8(..7) {
            0 => (format!("require ends(cut)[0] in {HELD}"), String::new()),
            1 => (String::new(), fall("not any(s in held for s in ends(e))")),
            // These two are other games.
            2 => (String::new(), fall("ends(e)[0] not in held and paint[e] != G")),
            3 => (String::new(), fall("ends(e)[0] not in held or e == edges[3]")),
            _ => (String::new(), fall("ends(e)[1] not in held")),
        };
        format!(
            "players {players}\npieces G\n{board} }}
             state paint[e in edges]: [L, empty, R, G] = [{}][index_of(edges, e)]
             move chop(cut in edges) {{ require paint[cut] != empty and paint[cut] != {owned}\n{before}
               paint[cut] = empty\n{after} }}",
            paints.join(", ")
        )
    });
    assert!((30..75).contains(&proved), "{proved}");
}

#[test]
fn coins_that_are_turned_agree() {
    let proved = trial(80, "a move takes one", |random| {
        let players = pick(random, &["impartial", "impartial", "impartial", "L, R"]);
        let mut text = format!("players {players}\nstate up[i in 0..5]: bool = i != {}\n", random.u8(..6));
        let head = pick(random, &["true", "true", "false"]);
        for number in 0..8 {
            let last = random.usize(1..6);
            let others = BTreeSet::from([0, 1].map(|_| random.usize(..last)));
            let turned = if random.u8(..30) == 0 { "true" } else { "not up[i]" };
            let effects =
                format!("up[{last}] = not {head}; for i in {:?} {{ up[i] = {turned} }}", Vec::from_iter(others));
            writeln!(text, "move m{number} {{ require up[{last}] == {head}; {effects} }}").unwrap();
        }
        text
    });
    assert!((30..70).contains(&proved), "{proved}");
}

#[test]
fn heaps_that_are_counted_agree_and_fail_where_a_count_overflows() {
    let proved = trial(120, "a move takes one", |random| {
        let players = pick(random, &["impartial", "L, R"]);
        let top = pick(random, &["2", "4", "8", "70"]);
        let mut text = format!("players {players}\nstate heaps[i in 0..3]: 0..{top} = [1, 0, 1, 1][i]\n");
        for number in 0..5 {
            let own = random.usize(1..4);
            let whose = if players == "L, R" { pick(random, &["mover == L", "mover == R", "true"]) } else { "true" };
            let least = if random.u8(..25) == 0 { 2 } else { 1 };
            let mut body = format!("require {whose} and heaps[{own}] >= {least}; heaps[{own}] -= 1");
            for _ in 0..random.usize(..3) {
                let part = format!("heaps[{}]", random.usize(..own));
                let capped = format!("; {part} = min({part} + 1, {top})");
                let plain = format!("; {part} += 1");
                body += if random.u8(..8) == 0 { &capped } else { &plain };
            }
            writeln!(text, "move m{number} {{ {body} }}").unwrap();
        }
        text
    });
    assert!((40..110).contains(&proved), "{proved}");
}

#[test]
fn patterns_on_a_row_agree() {
    let proved = trial(80, "each move matches a", |random| {
        let players = pick(random, &["impartial", "L, R"]);
        let start: Vec<_> = (0..6).map(|_| pick(random, &["0", "1", "2", "2"])).collect();
        let mut text = format!("players {players}\nstate cell[i in 0..5]: 0..2 = [{}][i]\n", start.join(", "));
        for number in 0..2 {
            let whose = if players == "L, R" { ["mover == L", "mover == R"][number] } else { "true" };
            let [own, other, new] = [random.u8(1..3), random.u8(..3), random.u8(..3)];
            let test = pick(random, &["==", "!="]);
            let [from, to] = random.choice([["i", "i + 1"], ["i + 1", "i"]]).unwrap();
            let guard = format!("{whose} and cell[{from}] == {own} and cell[{to}] {test} {other}");
            writeln!(text, "move m{number}(i in 0..4) {{ require {guard}; cell[{from}] = 0; cell[{to}] = {new} }}")
                .unwrap();
        }
        text
    });
    assert!(proved > 40, "{proved}");
}

#[test]
fn long_rows_and_rings_have_the_values_of_their_octal_games() {
    let row = |pins: usize, widths: &str, reach: &str| {
        let game = load(&format!(
            "players impartial\nstate up[0..{pins} - 1]: bool = true
             move bowl(width in {widths}, from in 0..{pins} - {reach}) {{
               for i in from..from + width - 1 {{ require up[i % {pins}]; up[i % {pins}] = false }}
             }}"
        ));
        grundy(&game, game.start()).unwrap()
    };
    for (code, widths) in [("0.77", &[1, 2][..]), ("0.07", &[2]), ("0.007", &[3]), ("0.707", &[1, 3])] {
        let values = code.parse::<Octal>().unwrap().values(300, &Budget::default()).unwrap();
        for pins in [135, 142, 270] {
            assert_eq!(row(pins, &format!("{widths:?}"), "width"), Grundy::from(values[pins]), "{code} on {pins}");
        }
        let ring = (0..9).find(|&value| widths.iter().all(|width| values[140 - width] != value)).unwrap();
        assert_eq!(row(140, &format!("{widths:?}"), "1"), Grundy::from(ring), "{code} on a ring");
    }
}

/// The distance under normal play, and whether the mover wins under misère play, over whole sums.
fn by_play(game: &Game, at: &Position) -> (u32, bool) {
    let after: Vec<_> = game.options(at).unwrap().iter().map(|option| by_play(game, &option.position)).collect();
    let distances = || after.iter().map(|(distance, _)| distance + 1);
    let distance = distances().filter(|moves| moves % 2 == 1).min().or(distances().max()).unwrap_or(0);
    (distance, after.is_empty() || after.iter().any(|(_, wins)| !wins))
}

#[test]
fn declared_sums_agree_with_playing_them_whole() {
    const BODIES: [&str; 7] = [
        "(k in 1..a - 1) { split { a = k } and { a -= k } }",
        "(k in 1..a - 1) { a -= 1; b = 0; split { a = k - 1 } and { require a > k; a -= k } }",
        " { require a > 1; split for k in [1, 2] { a -= k } }",
        " { require a > 0 and a < 4; split for k in 2..a { a = k - 2 } }",
        " { require a > 1; split { choose k in 0..1; a = k } and { b = 0; split { a = 0 } and { a -= 2 } } }",
        " { require a > 0; if b == 1 { b = 0; do halve(a // 2) } else { a -= 1 } }",
        "(k in 1..min(a, 2)) { a -= k }",
    ];
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let is_impartial = random.bool();
        let mut text = format!(
            "players {}\nstate a: 0..4 = 4\nstate b: 0..1 = 1
             let halve(half) {{ split {{ a = half }} and {{ a = half }} }}
             move one{}\nmove two{}\n",
            if is_impartial { "impartial" } else { "L, R" },
            pick(random, &BODIES[..6]),
            pick(random, &BODIES),
        );
        text += if is_impartial { "" } else { "forbid one when mover == R\nforbid two when mover == L and a != 3" };
        let game = load(&text);
        let mut unground = plain_sums(&game, Invariants::Ignored).unwrap();
        let mut at = Some(game.start().clone());
        while let Some(here) = at {
            let place = format!("at {} in\n{text}", game.notation(&here));
            assert_eq!(game.position(Some(&game.notation(&here))).unwrap(), here, "{place}");
            let parts = unground.parts(&here.slots).unwrap();
            assert_eq!(value(&game, &here).unwrap(), unground.value(&parts).unwrap(), "{place}");
            let (distance, wins_misere) = by_play(&game, &here);
            let expected = Value::from_iter([Value::from(distance), (distance % 2 == 1).into()]);
            assert_eq!(game.evaluate("[distance, outcome == won]", &here).unwrap(), expected, "{place}");
            if is_impartial {
                assert_eq!(genus(&game, &here, Query::Genus).unwrap().misere_grundy() != 0, wins_misere, "{place}");
            }
            at = random.choice(game.options(&here).unwrap()).map(|option| option.position);
        }
    }
}
