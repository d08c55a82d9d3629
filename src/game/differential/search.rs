//! Search against the definitions: with tiny tables, each of its ways, and one or several threads.

use std::fmt::Write;

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use super::plain::{Listing, Plain};
use super::{bundled, written};
use crate::backend::{Kernels, Stop};
use crate::budget::Budget;
use crate::error::Error;
use crate::game::Game;
use crate::ground::{Play, Position, Referee};
use crate::rules::random::{Recipe, rule_file};
use crate::search::{Leaves, Options, Search, SearchTuning, Searched};
use crate::solve::Verdict;

/// Each with its threads. Loops can take a tiny table very long, so every question is given only so many nodes.
fn ways() -> [(Kernels, SearchTuning, usize); 3] {
    let usual = SearchTuning { most_nodes: 30_000, ..SearchTuning::default() };
    let eager = SearchTuning {
        first_table: 1,
        small_tree: 0.0,
        tree_an_image: 0.0,
        shared_tree: 0.0,
        nodes_alone: 0,
        nodes_a_poll: 5,
        nodes_before_symmetry: 0,
        most_flat_moves: 0,
        ..usual
    };
    [
        (Kernels::Vector, usual, 1),
        (Kernels::Vector, eager, 3),
        (Kernels::Portable, SearchTuning { largest_table: 1 << 10, small_tree: 3.0, ..eager }, 1),
    ]
}

/// How many answers were proved, of how many that were asked for; and what the searches derived.
#[derive(Debug, Default)]
struct Tally {
    proved: usize,
    asked: usize,
    strategy: String,
}

impl Tally {
    fn check<T: PartialEq + std::fmt::Debug>(&mut self, found: Result<Searched<T>, Stop>, expected: &T, at: &Position) {
        self.asked += 1;
        if let Searched::Proved(found) = found.unwrap() {
            assert_eq!(&found, expected, "at {at:?}");
            self.proved += 1;
        }
    }

    fn add(&mut self, other: &Self) {
        self.proved += other.proved;
        self.asked += other.asked;
        self.strategy += &other.strategy;
    }
}

fn search(game: &Game, kernels: Kernels, tuning: SearchTuning) -> Search {
    let options = Options { leaves: None, budget: Budget::default(), symmetry: true, kernels, tuning };
    Search::new(&game.ground().unwrap().unwrap(), &options).unwrap().unwrap()
}

/// Asks about some positions, the starts among them. `None` if the game has more than `most`, or a fault.
fn agrees(game: &Game, most: usize, samples: usize) -> Option<Tally> {
    let Listing::Sound(plain) = Plain::list(game.rules(), game.starts(), most) else { return None };
    let verdicts = plain.verdicts();
    let margins = plain.margins();
    let mut tally = Tally::default();
    let mut rng = Rng::with_seed(0);
    for (kernels, tuning, threads) in ways() {
        let search = search(game, kernels, tuning);
        if tally.strategy.is_empty() {
            tally.strategy = search.strategy().concat();
        }
        let mut places = rng.choose_multiple(0..plain.positions.len(), samples);
        places.extend(plain.positions.binary_search(game.start()));
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            for place in places {
                let at = &plain.positions[place];
                assert!(search.known_outcome(at).is_none_or(|known| known == verdicts[place].outcome()), "at {at:?}");
                tally.check(search.outcome(at, None), &verdicts[place].outcome(), at);
                tally.check(search.margin(at, None), &margins[place], at);
                tally.check(search.verdict(at, None), &verdicts[place], at);
            }
        });
    }
    Some(tally)
}

#[test]
fn random_rule_files() {
    let mut tallies = [Tally::default(), Tally::default()];
    for seed in 0..160 {
        let play = [Play::Partizan, Play::Partizan, Play::Impartial][seed as usize % 3];
        let loop_free = seed % 2 == 0;
        let text = rule_file(seed, Recipe { play: Some(play), loop_free, ..Recipe::default() });
        println!("# seed {seed}\n{text}");
        let game = written(&text).filter(|game| game.ground().unwrap().is_some());
        if let Some(tally) = game.and_then(|game| agrees(&game, 1500, 8)) {
            tallies[usize::from(loop_free)].add(&tally);
        }
    }
    let [loopy, loop_free] = tallies.map(|tally| [tally.proved, tally.asked]);
    assert!(loop_free[1] > 2000 && loop_free[0] * 100 >= loop_free[1] * 99, "without loops, nearly all: {loop_free:?}");
    assert!(loopy[1] > 2000 && loopy[0] * 2 > loopy[1], "with loops, most: {loopy:?}");
}

/// Every third position of a listing, with its verdict and its margin in the units of the rules.
struct Sprinkled(BTreeMap<Position, (Verdict, i64)>);

impl Leaves for Sprinkled {
    fn verdict(&self, position: &Position) -> Result<Option<Verdict>, Error> {
        Ok(self.0.get(position).map(|known| known.0))
    }

    fn score(&self, position: &Position) -> Result<Option<i64>, Error> {
        Ok(self.0.get(position).map(|known| known.1))
    }
}

/// Hex has zones and dead slots, and Kalah has banks.
#[test]
fn known_leaves_change_no_answer() {
    let random = (0..40).map(|seed| rule_file(seed, Recipe { play: Some(Play::Partizan), ..Recipe::default() }));
    let named = [bundled("hex", &[], &["n=3"], &[]), bundled("kalah", &[], &["pits=2"], &[])];
    let mut tally = Tally::default();
    for game in random.filter_map(|text| written(&text)).chain(named) {
        let (Some(ground), Listing::Sound(plain)) =
            (game.ground().unwrap(), Plain::list(game.rules(), game.starts(), 6000))
        else {
            continue;
        };
        let (verdicts, margins) = (plain.verdicts(), plain.margins());
        let known = |place: usize| (verdicts[place], (&margins[place] * &ground.score_unit.into()).to_i64().unwrap());
        let leaves = (0..verdicts.len()).step_by(3).map(|place| (plain.positions[place].clone(), known(place)));
        let (kernels, tuning, _) = ways()[verdicts.len() % 2];
        let leaves = Some(Arc::new(Sprinkled(leaves.collect())) as _);
        let options = Options { leaves, budget: Budget::default(), symmetry: true, kernels, tuning };
        let search = Search::new(&ground, &options).unwrap().unwrap();
        for (place, at) in plain.positions.iter().enumerate().step_by(verdicts.len() / 10 + 1) {
            tally.check(search.outcome(at, None), &verdicts[place].outcome(), at);
            tally.check(search.margin(at, None), &margins[place], at);
            tally.check(search.verdict(at, None), &verdicts[place], at);
        }
    }
    assert!(tally.asked > 400 && 4 * tally.proved > 3 * tally.asked, "{tally:?}");
}

#[test]
fn a_fault_is_met_exactly_where_the_rules_have_one() {
    let mut faults = 0;
    for seed in 0..120 {
        let text = rule_file(seed, Recipe { play: Some(Play::Partizan), faults: true, ..Recipe::default() });
        println!("# seed {seed}\n{text}");
        let Some(game) = written(&text).filter(|game| game.ground().unwrap().is_some()) else { continue };
        let rules = game.rules();
        let is_broken = |at: &Position| !rules.meets_invariants(at).unwrap_or(false) || rules.turn(at).is_err();
        let search = search(&game, Kernels::Vector, SearchTuning { most_nodes: 200, ..SearchTuning::default() });
        let mut rng = Rng::with_seed(seed);
        for _ in 0..20 {
            let at = Position {
                slots: rules.domain_sizes().iter().map(|&size| rng.u32(..size)).collect(),
                mover: rng.u8(..2),
            };
            match search.outcome(&at, None) {
                Err(Stop::Fault(found)) => {
                    assert!(is_broken(&found), "at {found:?}");
                    faults += 1;
                }
                found => assert!(found.is_ok() && !is_broken(&at), "at {at:?}"),
            }
        }
    }
    assert!(faults > 100, "{faults}");
}

#[test]
fn bundled_games() {
    for (name, variants, parameters, derived) in [
        ("connect-four", &[][..], &["rows=2", "columns=5"][..], "dead slots"),
        ("connect-four", &["pop_out"], &["rows=2", "columns=4"], ""),
        ("tic-tac-toe", &[], &[], "who can still win"),
        ("three-mens-morris", &[], &[], "threats"),
        ("hex", &[], &[], "the cells that each win needs"),
        ("hex", &["misere"], &[], ""),
        ("hex", &["swap_rule"], &["n=2"], ""),
        ("hexapawn", &[], &["columns=4"], "wins at once"),
        ("domineering", &[], &[], "counting safe"),
        ("col", &[], &[], "counting safe"),
        ("snort", &[], &[], "counting safe"),
        ("kalah", &[], &[], "banked score"),
        ("dots-and-boxes", &[], &[], "banked score"),
        ("checkers", &["giveaway"], &[], ""),
        ("amazons", &[], &["columns=3", "rows=2", "black=[@c2]"], ""),
        ("go", &[], &["komi=1/2"], ""),
        ("quixo", &[], &["n=2"], ""),
        ("kayles", &[], &[], ""),
    ] {
        let tally = agrees(&bundled(name, variants, parameters, &[]), 12_000, 30).unwrap_or_else(|| panic!("{name}"));
        assert!(tally.proved * 2 > tally.asked && tally.strategy.contains(derived), "{name}: {tally:?}");
    }
}

/// A player loses with one man or none, and a pair takes one. Nothing slides, so play ends.
#[test]
fn material_changes_no_answer() {
    let text = "players X, O board cycle(7) state cell[sites]: [empty, X, O] = empty state hand[players]: 0..3 = 3
                move place(to in sites) {
                  require hand[mover] > 0 and cell[to] == empty; hand[mover] -= 1; cell[to] = mover
                  if any(cell[s] == mover for s in neighbours(to)) {
                    choose victim in [s for s in sites if cell[s] == opponent]; cell[victim] = empty
                  }
                }
                lose when count(cell[s] == mover for s in sites) + hand[mover] < 2
                draw when stuck";
    let tally = agrees(&written(text).unwrap(), 12_000, 40).unwrap();
    assert!(tally.proved == tally.asked && tally.strategy.contains("pieces, threats to capture"), "{tally:?}");
}

/// Runs a family of games whose shortcut has to come into play in at least this many of them.
fn family(derived: &str, at_least: usize, write: impl Fn(&mut Rng) -> String) {
    let mut tally = Tally::default();
    for seed in 0..30 {
        let text = write(&mut Rng::with_seed(seed));
        println!("# seed {seed}\n{text}");
        tally.add(&agrees(&written(&text).unwrap(), 8000, 25).unwrap_or_default());
    }
    assert!(tally.strategy.matches(derived).count() >= at_least, "{}", tally.strategy);
    assert!(tally.proved * 100 >= tally.asked * 97, "{} of {}", tally.proved, tally.asked);
}

fn some_sites(rng: &mut Rng, sites: usize, count: usize) -> String {
    let chosen: Vec<String> = rng.choose_multiple(0..sites, count).iter().map(|site| format!("@{site}")).collect();
    format!("[{}]", chosen.join(", "))
}

fn some_lists(rng: &mut Rng, sites: usize, lists: usize, lengths: std::ops::Range<usize>) -> String {
    let mut list = |_| {
        let length = rng.usize(lengths.clone());
        some_sites(rng, sites, length)
    };
    format!("[{}]", (0..lists).map(&mut list).collect::<Vec<_>>().join(", "))
}

fn one_of<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

#[test]
fn lines_with_dead_slots() {
    family("dead slots", 12, |rng| {
        let mut text = String::from("players X, O board path(7) state cell[sites]: [empty, X, O] = empty\n");
        let also = one_of(
            rng,
            &[
                "",
                "",
                "and all(cell[s] != empty for s in sites if s < to and s > @4)",
                "and (to != @1 or cell[@0] != O)",
            ],
        );
        writeln!(text, "move place(to in sites) {{ require cell[to] == empty {also}; cell[to] = mover }}").unwrap();
        for _ in 0..rng.usize(1..3) {
            let verdict = one_of(rng, &["lose", "lose", "lose", "win", "draw", "score -3", "score 2"]);
            let test = one_of(rng, &["== opponent", "== opponent", "== X", "== mover"]);
            let lines = some_lists(rng, 7, 4, 2..5);
            writeln!(text, "{verdict} when any(all(cell[s] {test} for s in line) for line in {lines})").unwrap();
        }
        text + one_of(rng, &["draw when stuck", "draw when stuck", "win when stuck", ""])
    });
}

/// The graphs are not planar, so both players may be able to connect, or neither.
#[test]
fn connections_with_zones() {
    family("the cells that each win needs", 15, |rng| {
        format!(
            "players X, O board edgeless(8) + traced({}) state cell[sites]: [empty, X, O] = empty
             move place(to in sites) {{ require cell[to] == empty; cell[to] = mover }}
             let links = [e for e in edges if all(cell[s] {} for s in ends(e))]
             let from = [s for s in if opponent == X then {} else {} if cell[s] == opponent]
             lose when {} any(s in reachable(from, links) for s in if opponent == X then {} else {})
             {}",
            some_lists(rng, 8, 11, 2..3),
            one_of(rng, &["== opponent", "== opponent", "== opponent", "== opponent", "!= mover"]),
            some_sites(rng, 4, 2),
            some_sites(rng, 4, 2),
            one_of(rng, &["", "", "mover == O and"]),
            one_of(rng, &["[@6, @7]", "[@5, @6, @7]"]),
            one_of(rng, &["[@4, @5]", "[@6, @7]"]),
            one_of(rng, &["", "draw when stuck", "win when stuck and mover == O", "win when stuck"]),
        )
    });
}

#[test]
fn placements_with_counting() {
    family("counting safe", 25, |rng| {
        let shortest = rng.usize(1..3);
        format!(
            "players X, O board edgeless(14) state covered[sites]: bool = false
             move lay(piece in if mover == X then {} else {}) {{
               require not any(covered[s] for s in piece)
               for s in piece {{ covered[s] = true }}
             }}",
            some_lists(rng, 14, 11, shortest..4),
            some_lists(rng, 14, 11, 2..4),
        )
    });
    family("counting safe", 30, |rng| {
        format!(
            "extends \"domineering\" param rows = 5 param columns = 5
             state covered[s in sites]: bool = index_of(sites, s) in {:?}",
            rng.choose_multiple(0..25, 7),
        )
    });
}

#[test]
fn scores_with_banks() {
    family("banked score", 8, |rng| {
        format!(
            "players X, O state heap[0..1]: 0..5 = {} state purse[players]: 0..30 = 0
             move take(i in 0..1, n in {}) {{
               require n <= heap[i] {}
               heap[i] -= n
               purse[{}] += {}
               if heap[i] == {} {{ again }}
             }}
             {}
             score purse[mover] - purse[opponent] {} when stuck",
            rng.usize(3..6),
            one_of(rng, &["1..2", "[1, 3]", "1..3"]),
            one_of(rng, &["", "", "", "and purse[mover] != 2"]),
            one_of(rng, &["mover", "mover", "opponent"]),
            one_of(rng, &["n", "n % 2 + i", "heap[i] % 3", "purse[opponent] % 2"]),
            rng.usize(..4),
            one_of(rng, &["", "", "", "win when heap[0] == 2 and heap[1] == 1"]),
            one_of(rng, &["", "+ 1/2", "- heap[0]"]),
        )
    });
}

#[test]
fn states_of_many_words() {
    for sites in [70, 150] {
        let text = format!(
            "players X, O board cycle({sites}) state cell[sites]: [empty, X, O] = empty
             start {{ cell[@0] = X; cell[@60] = O }}
             move step(from in sites, by in [7, 31]) {{
               let to = index_of(sites, from) + by
               require cell[from] == mover and to < {sites} and cell[sites[to]] == empty
               cell[from] = empty
               cell[sites[to]] = mover
             }}
             lose when @65 in reachable([@0], [e for e in edges if all(cell[s] != opponent for s in ends(e))]) and cell[@62] == X"
        );
        let tally = agrees(&written(&text).unwrap(), 12_000, 20).unwrap();
        assert_eq!(tally.proved, tally.asked);
    }
}

/// A search to the end of play would get lost here.
#[test]
fn short_wins_in_games_too_large_to_list() {
    let proved = |game: &Game, notation| {
        let at = game.position(notation).unwrap();
        search(game, Kernels::Vector, SearchTuning::default()).verdict(&at, None).unwrap()
    };
    let four = bundled("connect-four", &[], &["columns=7", "rows=6"], &[]);
    assert_eq!(
        proved(&four, Some("......./......./......./......./..OOO../..XXX.. X")),
        Searched::Proved(Verdict::Won(1))
    );
    // Two in a row with both ends open become three, which cannot be stopped.
    assert_eq!(
        proved(&four, Some("......./......./......./......./..OO.../..XX... X")),
        Searched::Proved(Verdict::Won(3))
    );
}
