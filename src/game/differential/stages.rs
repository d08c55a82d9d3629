//! Staged rules against the evaluator, and games without their blunders against the whole.

use std::sync::Arc;

use super::plain::{Listing, Plain};
use super::{agrees, bundled, every_valid, written};
use crate::backend::{Kernels, Machine, Stop};
use crate::budget::Budget;
use crate::game::Game;
use crate::ground::{Compilable, Play, Position, Referee};
use crate::rules::Cutting;
use crate::rules::random::{Recipe, rule_file};
use crate::solve::Outcomes;
use crate::space::{Limits, Space, Starts};

/// The moves have to come in the evaluator's order too. Returns the number of faults.
fn plays_alike(game: &Game, machine: &Machine, positions: &[Position]) -> usize {
    let mut faults = 0;
    for at in positions {
        let expected = game.rules().check_invariants(at).and_then(|()| game.rules().turn(at)).ok();
        let found = machine.turns(std::slice::from_ref(at)).ok().map(|mut turns| turns.remove(0)).map(|mut turn| {
            turn.options.iter_mut().for_each(|option| option.again &= !game.is_puzzle());
            turn
        });
        assert_eq!(found, expected, "at \"{}\"", game.notation(at));
        faults += usize::from(found.is_none());
    }
    faults
}

pub(super) fn cut_everywhere(game: &Game) -> Option<Machine> {
    let staged = game.rules().staged(Cutting::Everywhere).unwrap()?;
    Some(Machine::compiled(Compilable::Staged(Arc::new(staged)), Kernels::Vector).unwrap())
}

#[test]
fn random_rules_cut_at_every_seam() {
    let (mut staged, mut faults) = (0, 0);
    for seed in 0..200 {
        let text = rule_file(seed, Recipe { faults: seed % 3 != 0, ..Recipe::default() });
        println!("# seed {seed}\n{text}");
        let Some(game) = written(&text) else { continue };
        let Some(machine) = cut_everywhere(&game) else { continue };
        let mut positions = fastrand::Rng::with_seed(seed).choose_multiple(every_valid(game.rules()), 150);
        positions.push(game.start().clone());
        faults += plays_alike(&game, &machine, &positions);
        staged += 1;
    }
    assert!(staged > 100 && faults > 300, "the rules are too tame: {staged} staged, with {faults} faults");
}

/// A slot may be outside its domain in the middle of a move, and at its end too if the move is not made.
#[test]
fn a_slot_that_is_outside_its_domain_at_a_seam() {
    let state = "players X, O board path(3) state cell[sites]: [empty, X, O] = empty state n: 0..2 = 0";
    for ending in
        ["require cell[@0] != O", "require n <= 2", "n = 0", "n -= 1", "choose s in sites; require cell[s] == O"]
    {
        for end in ["", "draw when stuck", "win when n == 2 and cell[@1] == X", "lose when cell[@2] == X and not stuck"]
        {
            let text = format!("{state} move put(to in sites) {{ cell[to] = mover; n += 1; {ending} }} {end}");
            println!("{text}");
            let game = written(&text).unwrap();
            plays_alike(&game, &cut_everywhere(&game).unwrap(), &every_valid(game.rules()));
        }
    }
}

#[test]
fn large_rules_are_cut_where_their_moves_end_alike() {
    for (name, variants) in [("nine-mens-morris", &["about_to_mill"][..]), ("chess-cells", &[]), ("chess-pieces", &[])]
    {
        let game = bundled(name, variants, &[], &[]);
        let machine = game.machine().unwrap();
        assert!(matches!(machine.rules(), Some(Compilable::Staged(_))) && machine.gates() < Some(30_000), "{name}");
        let mut random = fastrand::Rng::with_seed(1);
        let step = |at: &Position| random.choice(game.options(at).unwrap()).map(|option| option.position);
        let line: Vec<Position> = std::iter::successors(Some(game.start().clone()), step).take(40).collect();
        assert_eq!(plays_alike(&game, machine, &line), 0, "{name}");
    }
    assert!(agrees(&bundled("chess-cells", &[], &["n=4"], &[]), false, 10_000).is_some());
}

/// A list for each size of the heap would take two million parts.
#[test]
fn a_range_with_an_open_end_has_one_test_for_each_item() {
    let game =
        written("players impartial state heap: 0..2000 = 2000 move take(n in 1..heap // 2) { heap -= n }").unwrap();
    let ground = game.ground().unwrap().unwrap();
    assert_eq!(ground.sides[0].moves.len(), 1000);
    assert!(ground.terms.weight() < 50 * 1000, "{}", ground.terms.weight());
}

/// The number of positions that are left, and of all. `None` if nothing is pruned or the game is too large or faulty.
fn keeps_outcomes(game: &Game) -> Option<(u64, usize)> {
    let Listing::Sound(plain) = Plain::list(game.rules(), game.starts(), 6000) else { return None };
    let rules = Compilable::Staged(Arc::new(game.ground().unwrap()?.without_blunders()?));
    let machine = Arc::new(Machine::compiled(rules, Kernels::Vector).unwrap());
    let limits = Limits { budget: Budget::default(), symmetry: true, has_disk: false };
    let explore = |starts: &[Position]| -> Result<_, Stop> {
        Ok(Arc::new(Space::explore(&machine, &Starts::These(starts.to_vec()), None, &limits)?.unwrap()))
    };
    let outcomes = Outcomes::solve(&explore(&plain.positions).unwrap()).unwrap();
    for (position, verdict) in plain.positions.iter().zip(plain.verdicts()) {
        assert_eq!(outcomes.verdict(position).unwrap().outcome(), verdict.outcome(), "at {position:?}");
    }
    Some((explore(game.starts()).unwrap().positions(), plain.positions.len()))
}

#[test]
fn leaving_out_blunders_keeps_every_outcome() {
    let mut smaller = 0;
    for seed in 0..300 {
        let play = [Play::Partizan, Play::Partizan, Play::Impartial][seed as usize % 3];
        let text = rule_file(seed, Recipe { play: Some(play), ..Recipe::default() });
        println!("# seed {seed}\n{text}");
        let sizes = written(&text).and_then(|game| keeps_outcomes(&game));
        smaller += usize::from(sizes.is_some_and(|(pruned, whole)| pruned < whole as u64));
    }
    assert!(smaller >= 20, "only {smaller} games have blunders");
    let (pruned, whole) = keeps_outcomes(&bundled("three-mens-morris", &[], &[], &[])).unwrap();
    assert!(pruned < whole as u64);
}
