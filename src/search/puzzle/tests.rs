//! Each method against a plain listing, at every position of small puzzles.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::beam::Beam;
use super::shifts::Sums;
use super::*;
use crate::error::ErrorKind;
use crate::game::{Context, Game, Setup};
use crate::ground::{Play, Referee, Turn};
use crate::rules::front::Rulebook;
use crate::rules::random::{Recipe, rule_file};
use crate::source::Source;

const TINY: Tuning = Tuning { first_entries: 4, most_entries: 1 << 10, quota: 5, batches: 1, beam: 1 };

fn bundled(name: &str, variants: &[&str], parameters: &[&str]) -> Game {
    let owned = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    let setup = Setup { variants: owned(variants), parameters: owned(parameters), ..Setup::default() };
    Game::open(name, &setup, &Context::new(Budget::default(), true)).unwrap()
}

fn written(text: &str) -> Game {
    let rulebook = Rulebook::from_source(Source::new("test", text)).unwrap();
    let game = Game::from_rulebook("test", &rulebook, &Setup::default(), &Context::new(Budget::default(), true));
    game.unwrap_or_else(|error| panic!("{error:?} in\n{text}"))
}

fn theory(game: &Game, symmetry: bool, tuning: Tuning) -> Theory {
    Theory::new(&game.ground().unwrap().unwrap(), &Options::new(game.budget().clone(), symmetry), tuning)
}

fn search(game: &Game) -> PuzzleSearch {
    PuzzleSearch::new(&game.ground().unwrap().unwrap(), &Options::new(game.budget().clone(), true))
}

/// The positions that the evaluator reaches, with no turn where the rules fail, and their distances.
struct Listing {
    turns: IndexMap<Position, Option<Turn>>,
    distances: Vec<Option<u32>>,
}

impl Listing {
    fn new(game: &Game, roots: &[Position], most: usize) -> Option<Self> {
        let rules = game.rules();
        let mut turns: IndexMap<Position, Option<Turn>> = roots.iter().map(|root| (root.clone(), None)).collect();
        let mut parents: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut done = 0;
        while let Some((position, _)) = turns.get_index(done) {
            let turn = rules.turn(position).ok().filter(|_| rules.meets_invariants(position).unwrap_or(false));
            for option in turn.iter().flat_map(|turn| &turn.options) {
                let child = turns.entry(option.position.clone());
                parents.entry(child.index()).or_default().push(done);
                child.or_default();
            }
            turns[done] = turn;
            done += 1;
            if turns.len() > most {
                return None;
            }
        }
        let mut distances = vec![None; turns.len()];
        let mut layer: Vec<usize> = (0..done).filter(|&i| turns[i].as_ref().is_some_and(|turn| turn.goal)).collect();
        let mut distance = 0;
        while !layer.is_empty() {
            layer.retain(|&i| {
                *distances[i].get_or_insert(u32::MAX) == u32::MAX && distances[i].replace(distance).is_some()
            });
            layer = layer.iter().filter_map(|i| parents.get(i)).flatten().copied().collect();
            distance += 1;
        }
        Some(Self { turns, distances })
    }

    fn each(&self) -> Vec<(&Position, Option<u32>)> {
        self.turns.keys().zip(self.distances.iter().copied()).collect()
    }

    #[track_caller]
    fn assert_solves(&self, line: &[Position]) {
        let turn = |position: &Position| self.turns[position].as_ref().unwrap();
        assert!(line.windows(2).all(|pair| turn(&pair[0]).options.iter().any(|option| option.position == pair[1])));
        assert!(turn(&line[line.len() - 1]).goal);
    }

    /// Asks with no time to spare, so that every answer is pieced together from the least that a turn can do.
    fn agrees_with(&self, search: &PuzzleSearch, threads: usize, text: &str) {
        fn insist<T>(ask: impl Fn(Allowance) -> Result<Searched<T>, Stop>) -> Result<T, Position> {
            loop {
                match ask(Some(Duration::ZERO)) {
                    Ok(Searched::Proved(answer)) => return Ok(answer),
                    Ok(Searched::OutOfAllowance) => {}
                    Err(Stop::Fault(at)) => return Err(at),
                    Ok(Searched::Open) | Err(Stop::Error(_)) => panic!("no answer"),
                }
            }
        }
        let check = |(number, (position, distance)): (usize, (&Position, Option<u32>))| {
            let line =
                || std::iter::successors(Some(position.clone()), |at| search.good_option(at)).collect::<Vec<_>>();
            let is_fault = |at: &Position| self.turns.get(at) == Some(&None);
            let expected = distance.map_or(Verdict::Drawn, Verdict::Won);
            if number % 2 == 0 {
                match insist(|allowance| search.outcome(position, allowance)) {
                    Ok(outcome) => assert_eq!(outcome, expected.outcome(), "at {position:?} in\n{text}"),
                    Err(at) => assert!(is_fault(&at), "{text}"),
                }
                if search.good_option(position).is_some() {
                    self.assert_solves(&line());
                }
            }
            match insist(|allowance| search.verdict(position, allowance)) {
                Ok(verdict) => {
                    assert_eq!(verdict, expected, "at {position:?} in\n{text}");
                    assert!(!is_fault(position), "{text}");
                    assert_eq!(line().len() as u32 - 1, distance.unwrap_or(0));
                    distance.inspect(|_| self.assert_solves(&line()));
                }
                Err(at) => assert!(is_fault(&at), "{text}"),
            }
        };
        pool(threads).install(|| self.each().into_par_iter().enumerate().for_each(check));
    }

    /// One method alone, with nothing carried over from a position to the next but its tables.
    fn agrees_with_method(&self, theory: &Theory, text: &str, mut run: impl FnMut(&Position, &Stint) -> Finding) {
        let phase = theory.budget.phase("testing", None);
        let stint = Stint::new(theory, &phase, Instant::now());
        for (position, distance) in self.each() {
            match run(position, &stint) {
                Finding::Shortest(line) => {
                    assert_eq!(Some(line.len() as u32 - 1), distance, "at {position:?} in\n{text}");
                    self.assert_solves(&line);
                }
                Finding::Solution(line) => self.assert_solves(&line),
                Finding::Unsolvable | Finding::GivenUp => assert_eq!(distance, None, "at {position:?} in\n{text}"),
                Finding::AtLeast(bound) => assert!(distance.is_none_or(|distance| bound <= distance)),
            }
        }
    }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn to_the_end(mut turn: impl FnMut() -> Finding) -> Finding {
    std::iter::repeat_with(&mut turn).find(|finding| !matches!(finding, Finding::AtLeast(_))).unwrap()
}

#[test]
fn random_rule_files_agree_with_a_listing() {
    let mut seen = [0; 4];
    for seed in 0..300 {
        let text = rule_file(seed, Recipe { play: Some(Play::Solo), faults: seed % 3 == 0, ..Recipe::default() });
        let rulebook = Rulebook::from_source(Source::new("test", &text)).unwrap();
        let context = Context::new(Budget::default(), true);
        let Ok(game) = Game::from_rulebook("test", &rulebook, &Setup::default(), &context) else { continue };
        let Some(listing) = Listing::new(&game, game.starts(), 400) else { continue };
        for (symmetry, threads) in [(true, 3), (false, 1)] {
            listing.agrees_with(&PuzzleSearch::with_theory(theory(&game, symmetry, TINY)), threads, &text);
        }
        let theory = theory(&game, true, TINY);
        let is_inverted = theory.walker().unwrap().backwards().is_some();
        let is_far = listing.distances.iter().any(|&distance| distance > Some(1));
        seen[0] += usize::from(is_far);
        seen[1] += usize::from(is_far && is_inverted);
        seen[2] += usize::from(is_inverted && !theory.ground.sides[0].ends.is_empty());
        seen[3] += usize::from(listing.turns.values().any(Option::is_none));
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}

/// Counters that may be alike, moves that may need a blank and may have no inverse, and a goal of one of five kinds.
fn permutation_puzzle(seed: u64) -> (String, Vec<Position>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let len = rng.usize(3..=6);
    let kinds = if rng.bool() { len } else { rng.usize(3..=len) };
    let mut counters: Vec<usize> = (0..len).map(|i| if i < kinds { i } else { rng.usize(1..kinds) }).collect();
    let mut shuffled = |rng: &mut fastrand::Rng| {
        rng.shuffle(&mut counters);
        counters.clone()
    };
    let start = shuffled(&mut rng);
    let mut text = format!("game \"Test\"\nplayers solo\nstate c[i in 0..{}]: 0..{len} = {start:?}[i]\n", len - 1);
    let style = seed % 3;
    let is_regular = rng.bool();
    let mut cycles: Vec<Vec<usize>> = Vec::new();
    for _ in 0..if style == 0 { 2 } else { len + 2 } {
        let mut slots: Vec<usize> = (0..len).collect();
        rng.shuffle(&mut slots);
        slots.truncate(if style == 1 { 2 } else { rng.usize(2..=len) });
        if rng.u8(..4) > 0 {
            let mut reverse: Vec<usize> = slots.iter().rev().copied().collect();
            reverse.rotate_right(2);
            cycles.push(reverse);
        }
        cycles.push(slots);
    }
    if is_regular {
        // A reflection of the slots is then a symmetry of the moves.
        cycles.extend(cycles.clone().iter().map(|cycle| cycle.iter().map(|slot| (len - slot) % len).collect()));
    }
    for (number, cycle) in cycles.iter().enumerate() {
        writeln!(text, "move m{number} {{\n  require {} or c[{}] == 0", style == 0, cycle[0]).unwrap();
        let len = cycle.len();
        writeln!(text, "  for i in 0..{len} - 1 {{ c[{cycle:?}[(i + 1) % {len}]] = c[{cycle:?}[i]] }}\n}}").unwrap();
    }
    let matching = |wanted: &[usize], slots: usize| format!("all(c[i] == {wanted:?}[i] for i in 0..{})", slots - 1);
    let mut sorted = start.clone();
    sorted.sort_unstable();
    let goal = match rng.u8(..6) {
        0 => matching(&shuffled(&mut rng), 2),
        1 => format!("{} or {}", matching(&start, len), matching(&shuffled(&mut rng), len)),
        2 => "c[0] + c[1] == c[2] + 1".into(),
        3 => matching(&start, len),
        _ => matching(&sorted, len),
    };
    writeln!(text, "goal {goal}").unwrap();
    let position =
        |codes: Vec<usize>| Position { slots: codes.into_iter().map(|code| code as u32).collect(), mover: 0 };
    (text, [start, sorted, shuffled(&mut rng)].map(position).into())
}

/// How many positions IDA* solved.
fn deepening_agrees(listing: &Listing, theory: &Theory, text: &str) -> usize {
    let mut solved = 0;
    listing.agrees_with_method(theory, text, |position, stint| {
        let Some(puzzle) = theory.permuting(position).unwrap() else { return Finding::AtLeast(0) };
        let prospect = puzzle.prospect(position, theory.symmetry, &theory.tuning).unwrap();
        match (prospect.is_solvable, prospect.deepening) {
            (Some(false), _) => Finding::Unsolvable,
            (Some(true), Some(mut deepening)) => {
                solved += 1;
                to_the_end(|| deepening.run(stint).unwrap())
            }
            _ => Finding::AtLeast(0),
        }
    });
    solved
}

#[test]
fn random_permutation_puzzles_agree_with_a_listing() {
    let mut solved = [0; 3];
    for seed in 0..120 {
        let (text, roots) = permutation_puzzle(seed);
        let game = written(&text);
        let listing = Listing::new(&game, &roots, 1000).unwrap();
        let threads = if seed % 2 == 0 { 1 } else { 3 };
        let theory = theory(&game, seed % 5 > 0, Tuning { most_entries: 16 << (seed % 7), ..TINY });
        solved[seed as usize % 3] += pool(threads).install(|| deepening_agrees(&listing, &theory, &text));
        listing.agrees_with(&PuzzleSearch::with_theory(theory), threads, &text);
    }
    assert!(solved.iter().all(|&count| count > 1000), "{solved:?}");
}

/// Four pieces of two stickers each, coloured so that only its partner tells which piece a sticker is on.
const STICKERS: &str = "game \"Stickers\"\nplayers solo
let colours = [0, 1, 1, 2, 2, 3, 3, 0]
state c[i in 0..7]: 0..3 = colours[i]
move turn(m in [[2, 3, 4, 5, 6, 7, 0, 1], [3, 2, 0, 1, 4, 5, 6, 7]]) { for i in 0..7 { c[m[i]] = c[i] } }
goal all(c[i] == colours[i] for i in 0..7)";

#[test]
fn databases_of_every_size_give_the_listed_distances() {
    let games = [
        bundled("sliding-puzzle", &[], &[]),
        bundled("sliding-puzzle", &[], &["on=cycle(6) + graph { 0 - hub - 3 }"]),
        bundled("sliding-puzzle", &[], &["on=complete_bipartite(2, 4)"]),
        bundled("happy-8", &[], &["n=2"]),
        bundled("blithe-12", &["two_colours"], &[]),
        written(STICKERS),
    ];
    for game in games {
        let listing = Listing::new(&game, game.starts(), 1000).unwrap();
        for (entries, symmetry) in [(64, true), (512, false), (1 << 20, true)] {
            let theory =
                theory(&game, symmetry, Tuning { first_entries: entries, most_entries: entries, quota: 200, ..TINY });
            assert_eq!(deepening_agrees(&listing, &theory, game.title()), listing.turns.len());
        }
    }
}

/// Dials of three settings. A move turns two or three, and some can be made either way.
const DIALS: &str = "game \"Dials\"\nplayers solo
state d[0..4]: 0..2 = 1
move pair(i in 0..4, by in 1..2) {
  require by == 1 or i < 2
  for j in [i, (i + 1) % 5] { d[j] = (d[j] + by) % 3 }
}
move three { for j in [0, 2, 3] { d[j] = (d[j] + 2) % 3 } }
goal all(d[i] == d[0] for i in 1..4) and d[0] != 1";

#[test]
fn sums_of_free_moves_give_the_listed_distances() {
    let lights = |on| bundled("lights-out", &[], &[on]);
    for game in [lights("on=grid(3, 3)"), lights("on=grid(5, 2)"), lights("on=cycle(9)"), written(DIALS)] {
        let mut other = game.start().clone();
        other.slots[0] = 0;
        let listing = Listing::new(&game, &[game.start().clone(), other], 1000)
            .or_else(|| Listing::new(&game, game.starts(), 1000))
            .unwrap();
        let theory = theory(&game, true, TINY);
        let shifts = theory.shifts().unwrap().unwrap();
        assert!(shifts.is_free);
        listing.agrees_with_method(&theory, game.title(), |position, stint| {
            let goals = theory.goals(position).unwrap().unwrap();
            let sums: Vec<_> =
                goals.listed.iter().flatten().filter_map(|goal| shifts.between(position, goal)).collect();
            if sums.is_empty() {
                return Finding::Unsolvable;
            }
            let mut sums = Sums::new(shifts, position, sums).unwrap();
            to_the_end(|| sums.run(stint).unwrap())
        });
        listing.agrees_with(&PuzzleSearch::with_theory(theory), 2, game.title());
    }
}

/// The way round the ring is barred at 2, where play ends, though the moves can be undone.
const BARRED: &str = "game \"Barred\"\nplayers solo
state at: 0..9 = 0
move step(by in [1, 9]) { at = (at + by) % 10 }
lose when at == 2
goal at == 4";

#[test]
fn other_puzzles_agree_with_a_listing() {
    let games = [
        bundled("triangular-solitaire", &[], &[]),
        bundled("triangular-solitaire", &["back_home"], &["hole=@c2"]),
        bundled("fools-solitaire", &[], &[]),
        bundled("hanoi", &["cyclic"], &[]),
        bundled("hanoi", &["reves_puzzle"], &["discs=4"]),
        bundled("pocket-cube", &[], &["turns=[2]"]),
        written(BARRED),
    ];
    for game in games {
        let listing = Listing::new(&game, game.starts(), 4000).unwrap();
        listing.agrees_with(&PuzzleSearch::with_theory(theory(&game, true, TINY)), 3, game.title());
        let theory = theory(&game, true, Tuning { beam: 4, ..TINY });
        let mut number = 0;
        listing.agrees_with_method(&theory, game.title(), |position, stint| {
            number += 1;
            if number % 100 != 1 {
                return Finding::AtLeast(0);
            }
            let aims = theory.goals(position).unwrap().and_then(|goals| goals.listed.clone()).unwrap_or_default();
            let mut beam = Beam::new(theory.walker().unwrap(), position, aims);
            to_the_end(|| beam.run(stint).unwrap())
        });
    }
}

fn distance(game: &Game, at: Option<&str>) -> Option<u32> {
    let Ok(Searched::Proved(verdict)) = search(game).verdict(&game.position(at).unwrap(), None) else { panic!() };
    verdict.distance()
}

#[test]
fn puzzles_too_large_to_list_have_their_known_distances() {
    let fifteen = bundled("sliding-puzzle", &[], &["on=grid(4, 4)"]);
    // By IDA* on Manhattan distance and linear conflicts, in a program written apart from this one.
    assert_eq!(distance(&fifteen, Some("6,14,1,7/3,15,13,4/8,11,10,2/9,5,12,empty")), Some(48));
    assert_eq!(distance(&fifteen, Some("1,2,3,4/5,6,7,8/9,10,11,12/13,15,14,empty")), None);
    // Each jump takes one of 32 pegs, and one is left.
    assert_eq!(distance(&bundled("english-solitaire", &[], &[]), None), Some(31));
    // The Frame-Stewart numbers: the least of 2 f(k) + 2^(n - k) - 1.
    assert_eq!(distance(&bundled("hanoi", &["reves_puzzle"], &["discs=10"]), None), Some(49));
    // By trying each first row, and chasing the lights down.
    assert_eq!(distance(&bundled("lights-out", &[], &["on=grid(9, 9)"]), None), Some(25));
}

#[test]
fn a_hard_position_stops_at_its_allowance_at_a_cancellation_and_within_its_memory() {
    let game = bundled("hanoi", &["reves_puzzle"], &["discs=30"]);
    let search = search(&game);
    assert!(matches!(search.verdict(game.start(), Some(Duration::from_millis(20))), Ok(Searched::OutOfAllowance)));
    assert!(search.proved().unwrap().starts_with("no solution has fewer than "));
    game.budget().cancel();
    let stop = search.verdict(game.start(), None);
    assert!(matches!(stop, Err(Stop::Error(error)) if error.kind() == ErrorKind::Interrupted));

    let cramped = PuzzleSearch::new(&game.ground().unwrap().unwrap(), &Options::new(Budget::new(Some(1 << 20)), true));
    match cramped.verdict(game.start(), None) {
        Ok(searched) => assert!(matches!(searched, Searched::Open)),
        Err(stop) => assert!(matches!(stop, Stop::Error(error) if error.kind() == ErrorKind::Limit)),
    }
}
