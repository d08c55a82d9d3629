//! Puzzles: what `solve` says of them, and their groups.

use serde_json::{Value as Json, json};

use crate::run::{project, torere};

const FIFTEEN: [&str; 3] = ["sliding-puzzle", "--set", "on=grid(4, 4)"];

/// Four counters in a row. A test adds the moves, and may replace the goal.
const ROW: &str = "players solo
param first = [2, 1, 3, 4]
state c[i in 0..3]: [empty] + (0..9) = first[i]
let swap(i, j) { let held = c[i]  c[i] = c[j]  c[j] = held }
goal all(c[i] == i + 1 for i in 0..3)
";

/// Twelve counters, too many to list, under 3-cycles of neighbours: every even permutation.
const THREES: &str = "players solo
param first = [2, 1] + (3..12)
state c[i in 0..11]: 1..12 = first[i]
move turn(i in 0..9) { for k in 0..2 { c[i + (k + 1) % 3] = c[i + k] } }
goal all(c[i] == i + 1 for i in 0..11)
";

fn solve(game: &[&str], more: &[&str]) -> Json {
    torere([&["solve", "--json"], game, more].concat()).json()
}

fn eval(game: &[&str], more: &[&str]) -> String {
    torere([&["eval"], game, more].concat()).stdout()
}

/// The arguments of each move in a list.
fn arguments(moves: &Json) -> Vec<Vec<&str>> {
    let written = moves.as_array().unwrap().iter().map(|played| played.as_str().unwrap());
    written.map(|played| played.trim_end_matches(')').split_once('(').unwrap().1.split(", ").collect()).collect()
}

fn notation(counters: &[usize]) -> String {
    counters.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

/// Plays Happy 8 without the engine.
fn turn_circles(counters: &mut [usize], moves: &Json) {
    let last = counters.len() - 1;
    let n = counters.len() / 2 - 1;
    for played in arguments(moves) {
        let places: Vec<usize> = match played[0] {
            "left" => [last].into_iter().chain(0..=n).collect(),
            "right" => (n..=last).collect(),
            _ => (0..=last).collect(),
        };
        let mut ring: Vec<usize> = places.iter().map(|&place| counters[place]).collect();
        if played[1] == "1" {
            ring.rotate_right(1);
        } else {
            ring.rotate_left(1);
        }
        places.iter().zip(ring).for_each(|(&place, counter)| counters[place] = counter);
    }
}

/// Plays a square sliding puzzle without the engine. The blank is 0.
fn slide_tiles(tiles: &mut [usize], moves: &Json) {
    let side = tiles.len().isqrt();
    let cell = |site: &str| (side - site[1..].parse::<usize>().unwrap(), usize::from(site.as_bytes()[0] - b'a'));
    for played in arguments(moves) {
        let from = cell(played[0]);
        let to = cell(played[1]);
        assert_eq!((from.0.abs_diff(to.0) + from.1.abs_diff(to.1), tiles[to.0 * side + to.1]), (1, 0));
        tiles.swap(from.0 * side + from.1, to.0 * side + to.1);
    }
}

fn tiles_notation(tiles: &[usize]) -> String {
    tiles.iter().map(|&tile| if tile == 0 { "empty".into() } else { tile.to_string() }).collect::<Vec<_>>().join(",")
}

#[test]
fn the_reference_values_hold() {
    for name in ["fools-solitaire-values", "happy-8-groups"] {
        torere(["check", project(&format!("tests/data/reference/{name}.game")).to_str().unwrap()]).exits(0);
    }
}

#[test]
fn the_fifteen_puzzle_is_answered_without_listing() {
    assert_eq!(eval(&FIFTEEN, &["group_order", "positions", "solvable"]), "653837184000\n10461394944000\ntrue\n");
    let swapped = "1,2,3,4/5,6,7,8/9,10,11,12/13,15,14,empty";
    assert_eq!(eval(&FIFTEEN, &["solvable", "distance", "solutions", "--at", swapped]), "false\nnone\n0\n");
    let report = solve(&FIFTEEN, &["--at", swapped]);
    assert_eq!([&report["group"]["name"], &report["group"]["permutation"]], ["A15", "(14 15)"]);
    assert!(report["group"]["reason"].as_str().unwrap().contains("odd permutation"));
    // Six tiles are each one step from home.
    let near = "empty,2,3,4/1,6,7,8/5,10,11,12/9,13,14,15";
    assert_eq!(eval(&FIFTEEN, &["distance", "--at", near]), "6\n");
    assert_eq!(solve(&FIFTEEN, &["--at", near])["shortest"], true);
    assert!(
        torere([&["eval"], &FIFTEEN[..], &["solutions", "--at", near]].concat()).exits(2).stderr.contains("infinitely")
    );
}

#[test]
fn the_eight_puzzle_has_two_positions_at_distance_31() {
    let report = solve(&["sliding-puzzle", "--set", "on=grid(3, 3)"], &[]);
    assert_eq!([&report["positions"], &report["longest_win"], &report["distances"][31]], [181_440, 31, 2]);
    assert!(["647/85./321", "867/254/3.1"].contains(&report["hardest"].as_str().unwrap()));
}

#[test]
fn a_scramble_of_fifty_counters_is_solved_in_under_20_000_moves() {
    for variant in [&[][..], &["--variant", "circles_only"]] {
        let mut counters: Vec<usize> = (1..=50).collect();
        fastrand::Rng::with_seed(8).shuffle(&mut counters);
        let report = solve(&["happy-8", "--set", "n=24", "--memory", "200M", "--at", &notation(&counters)], variant);
        assert_eq!([&report["shortest"], &report["group"]["name"]], [&json!(false), &json!("S50")]);
        assert!(arguments(&report["solution"]).len() < 20_000);
        turn_circles(&mut counters, &report["solution"]);
        assert!(counters.is_sorted());
        turn_circles(&mut counters, &report["group"]["three_cycle"]["moves"]);
        assert_eq!((1..).zip(&counters).filter(|&(home, &counter)| home != counter).count(), 3);
    }
}

#[test]
fn a_reversed_24_puzzle_is_solved() {
    let mut tiles: Vec<usize> = (0..25).rev().collect();
    let report =
        solve(&["sliding-puzzle", "--set", "on=grid(5, 5)", "--memory", "200M"], &["--at", &tiles_notation(&tiles)]);
    slide_tiles(&mut tiles, &report["solution"]);
    assert_eq!(tiles, (1..25).chain([0]).collect::<Vec<_>>());
}

#[test]
fn the_exceptional_happy_8_is_three_transitive_with_no_three_cycle() {
    let report = solve(&["happy-8", "--variant", "circles_only", "--set", "n=2"], &["--at", "213456"]);
    let group = &report["group"];
    assert_eq!([&group["order"], &group["transitivity"]], [120, 3]);
    assert!(group["name"].is_null() && group["three_cycle"].is_null());
    assert_eq!(group["generators"][0], json!({ "cycles": "(1 2 3 6)", "moves": ["turn(left, 1)"] }));
    assert_eq!(report["outcome"], "unsolvable");
}

#[test]
fn the_witness_of_a_measure_can_be_played() {
    let report = solve(&["fools-solitaire", "--set", "on=cycle(8)"], &[]);
    let witness = &report["witnesses"][0];
    let mut pegs: Vec<bool> = witness["start"].as_str().unwrap().chars().map(|c| c == 'o').collect();
    for jump in arguments(&witness["moves"]) {
        let sites: Vec<usize> = jump.iter().map(|site| site.parse().unwrap()).collect();
        assert_eq!(sites.iter().map(|&site| pegs[site]).collect::<Vec<_>>(), [true, true, false]);
        for &site in &sites {
            pegs[site] ^= true;
        }
    }
    assert_eq!(witness["position"], pegs.iter().map(|&peg| if peg { 'o' } else { '.' }).collect::<String>());
    assert_eq!((pegs.iter().filter(|&&peg| peg).count(), &witness["value"]), (3, &json!(3)));
}

#[test]
fn the_report_says_which_starts_can_be_solved() {
    let text = torere(["solve", "fools-solitaire", "--set", "on=path(4)"]).stdout();
    let starts = "2 of the 4 starts can be solved:\n  .ooo  unsolvable\n  o.oo  solvable in 2\n  oo.o  solvable in 2\n";
    assert!(text.contains("It cannot be solved.") && text.contains(starts), "{text}");
}

#[test]
fn group_order_refuses_what_does_not_just_permute() {
    let cases = [
        ("move up(i in 0..3) { c[i] = 0 }", "does more than carry"),
        ("move sort(i in 0..2) { require c[i] == 2  require c[i + 1] == 1  do swap(i, i + 1) }", "is legal depends"),
        ("move any(i in 0..2) { do swap(i, i + 1) }\nlose when c[0] == 4", "an end rule"),
        (
            "variant two { param first = [1, empty, empty, 2] }\nmove slide(i in 0..2) { require c[i] == empty  do swap(i, i + 1) }",
            "2 blanks",
        ),
    ];
    for (rules, cause) in cases {
        let variant = if rules.contains("variant") { &["--variant", "two"][..] } else { &[] };
        let run =
            torere([&["eval", "row.game", "group_order"], variant].concat()).file("row.game", format!("{ROW}{rules}"));
        let refusal = run.exits(2).stderr;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(torere(["eval", "pocket-cube", "group_order"]).exits(2).stderr.contains("sticker"));
    assert!(torere(["eval", "nim", "group_order"]).exits(2).stderr.contains("two players"));
}

#[test]
fn rules_that_only_look_like_a_group_are_answered_by_listing() {
    let swaps = "move any(i in 0..2) { do swap(i, i + 1) }\n";
    let ask = |rules: &str| torere(["eval", "row.game", "solvable"]).file("row.game", format!("{ROW}{swaps}{rules}"));
    assert_eq!(ask("").stdout(), "true\n");
    assert_eq!(ask("lose when c[0] != 2").stdout(), "true\n");
    assert_eq!(ask("lose when c[0] == 2").stdout(), "false\n");
    assert_eq!(ask("forbid any when c[i] == 2").stdout(), "false\n");
    assert!(ask("invariant c[3] != 1").exits(2).stderr.contains("invariant"));
}

#[test]
fn membership_allows_for_like_counters_loose_goals_and_invariants() {
    let solvable = |args: &[&str]| {
        let run = torere([&["eval", "threes.game", "solvable", "--memory", "100M"], args].concat());
        run.file("threes.game", THREES).stdout() == "true\n"
    };
    assert!(!solvable(&[]));
    assert!(solvable(&["--set", "first=[2, 3, 1] + (4..12)"]));
    assert!(!solvable(&["--rule", "goal all(c[i] < c[i + 1] for i in 0..10)"]));
    assert!(!solvable(&["--rule", "goal count(c[i] == i + 1 for i in 0..11) == 12"]));
    assert!(solvable(&["--rule", "goal all(c[i] == i + 1 for i in 0..9)"]));
    assert!(solvable(&["--rule", "goal any(all(c[(i + k) % 12] == i + 1 for i in 0..11) for k in 0..11)"]));
    assert!(!solvable(&["--rule", "invariant all(c[i] != c[j] for i in 0..11 for j in 0..i - 1)"]));
    assert!(solvable(&[
        "--set",
        "first=[2, 1] + (3..11) + [11]",
        "--rule",
        "goal all(c[i] == min(i + 1, 11) for i in 0..11)"
    ]));
}

#[test]
fn a_blank_may_be_a_number_and_counters_may_pass_between_fields() {
    let rules = "players solo
        state hand: [3, 2, 1, 0] = 0
        state c[i in 0..2]: 0..3 = i + 1
        move take { require hand == 0  hand = c[0]  c[0] = 0 }
        move put { require c[2] == 0  c[2] = hand  hand = 0 }
        move shift(i in 0..1) { require c[i] == 0  c[i] = c[i + 1]  c[i + 1] = 0 }
        goal hand == 0 and c[0] == 2";
    let answers = torere(["eval", "ring.game", "group_order", "positions"]).file("ring.game", rules).stdout();
    assert_eq!(answers, "3\n12\n");
}

#[test]
fn a_move_may_name_its_tile_if_every_tile_has_one() {
    let by_tile = "move slide(k in 1..15) {
        choose from in sites, to in neighbours(from)
        require tile[from] == k and tile[to] == empty
        tile[to] = k
        tile[from] = empty
    }";
    assert_eq!(eval(&FIFTEEN, &["group_order", "--rule", by_tile]), "653837184000\n");
    let one_is_stuck = ["group_order", "--rule", by_tile, "--rule", "forbid slide when k == 7"];
    assert!(torere([&["eval"], &FIFTEEN[..], &one_is_stuck].concat()).exits(2).stderr.contains("is legal depends"));
}

#[test]
fn a_scramble_follows_its_seed_and_can_be_solved() {
    for game in [&FIFTEEN[..], &["fools-solitaire"]] {
        let scramble = |seed: u8| {
            let script = format!(":scramble {seed}\nposition\n");
            let said = torere([&["repl"], game].concat()).stdin(script).stdout();
            said.lines().last().unwrap().trim_matches('"').to_owned()
        };
        assert_eq!(scramble(1), scramble(1));
        assert_ne!(scramble(1), scramble(2));
        let is_reachable = if game.len() == 1 { "depth != none" } else { "solvable" };
        assert_eq!(eval(game, &[is_reachable, "--at", &scramble(3)]), "true\n");
    }
}
