//! The theory's laws on seeded random games, and each shortcut against its definition.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tests::{Tree, budget, form, forms, sign_by_play, trees};
use super::{Dyadic, Form, LEFT, MisereForm, MisereForms, Octal, RIGHT};

fn all_small() -> impl Strategy<Value = Tree> {
    Just(Tree::default()).prop_recursive(4, 30, 2, |inner| {
        [prop::collection::vec(inner.clone(), 1..3), prop::collection::vec(inner, 1..3)].prop_map(Tree)
    })
}

fn taxes() -> impl Strategy<Value = Dyadic> {
    (0..12i64).prop_map(|quarters| Dyadic::new(quarters, 2))
}

fn options(g: Form) -> [Vec<Form>; 2] {
    [LEFT, RIGHT].map(|player| g.options(player, &budget()).unwrap())
}

fn weight(g: Form) -> Form {
    g.atomic_weight(&budget()).unwrap().unwrap()
}

fn height(g: Form) -> i64 {
    options(g).concat().into_iter().map(|option| height(option) + 1).max().unwrap_or(0)
}

/// `base:branch`, by its definition.
fn grafted(base: Form, Tree(branch): &Tree) -> Form {
    let [mut left, mut right] = options(base);
    left.extend(branch[LEFT].iter().map(|option| grafted(base, option)));
    right.extend(branch[RIGHT].iter().map(|option| grafted(base, option)));
    Form::with_options(&left, &right, &budget()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn cooling_is_linear_and_taxes_add(g in forms(), h in forms(), s in taxes(), t in taxes()) {
        let budget = &budget();
        let cooled = g.cool(&s, budget)?;
        prop_assert_eq!(g.add(h, budget)?.cool(&s, budget)?, cooled.add(h.cool(&s, budget)?, budget)?);
        prop_assert_eq!(cooled.cool(&t, budget)?, g.cool(&(&s + &t), budget)?);
        prop_assert_eq!(g.freeze(budget)?.stops(), [g.mean(budget)?, g.mean(budget)?]);
    }

    #[test]
    fn cooling_undoes_heating(g in forms(), t in taxes()) {
        prop_assert_eq!(g.heat(Form::number(&t), &budget())?.cool(&t, &budget())?, g);
    }

    #[test]
    fn atomic_weights_add_and_two_ahead_wins(g in all_small(), h in all_small()) {
        let budget = &budget();
        let sum = weight(g.form()).add(weight(h.form()), budget)?;
        prop_assert_eq!(weight(g.form().add(h.form(), budget)?), sum);
        if sum.compare(form("2"), budget)?.is_some_and(Ordering::is_ge) {
            prop_assert_eq!(sign_by_play(&mut [&g, &h]), Some(Ordering::Greater));
        }
    }

    #[test]
    fn norton_products_add_and_weigh_what_they_multiply(g in trees(3), h in trees(2), unit in 0..4usize) {
        let (budget, g, h) = (&budget(), g.form(), h.form());
        let unit = form(["^", "1*", "1/2", "{2|1}"][unit]);
        let sum = g.norton(unit, budget)?.add(h.norton(unit, budget)?, budget)?;
        prop_assert_eq!(g.add(h, budget)?.norton(unit, budget)?, sum);
        prop_assert_eq!(weight(g.norton(form("^"), budget)?), g);
    }

    #[test]
    fn a_reduced_form_is_infinitely_close_and_the_same_for_all_that_are(g in forms(), small in all_small()) {
        let budget = &budget();
        let reduced = g.reduced(budget)?;
        prop_assert_eq!(g.subtract(reduced, budget)?.stops(), [Dyadic::ZERO, Dyadic::ZERO]);
        prop_assert_eq!(g.add(small.form(), budget)?.add(form("Tiny(1)"), budget)?.reduced(budget)?, reduced);
        prop_assert!(height(reduced) <= height(g));
    }

    #[test]
    fn a_form_is_made_of_its_parts(g in forms(), branch in trees(3)) {
        let budget = &budget();
        let [left, right] = options(g);
        prop_assert_eq!(Form::with_options(&left, &right, budget)?, g);
        prop_assert_eq!(g.birthday(budget)?, Dyadic::from(height(g)));
        prop_assert_eq!(g.ordinal_sum(branch.form(), budget)?, grafted(g, &branch));
    }
}

#[test]
fn powers_of_up_are_differences_and_closed_values_have_their_heights() {
    for n in 1..6 {
        assert_eq!(form(&format!("^<{n}>")), form(&format!("^[{n}]-^[{}]", n - 1)));
        for star in 0..5 {
            let g = form(&format!("-3/4v{n}*{star}"));
            assert_eq!(g.birthday(&budget()).unwrap(), Dyadic::from(height(g)), "{g}");
        }
    }
}

fn mex(values: &[u32]) -> u32 {
    (0..=values.len() as u32).find(|value| !values.contains(value)).unwrap()
}

/// Of a sum of vertices of a digraph, where `end` is the value of having no move.
fn value_by_play(moves: &[Vec<usize>], sum: &[usize], end: u32, known: &mut HashMap<Vec<usize>, u32>) -> u32 {
    let mut sum = sum.to_vec();
    sum.sort_unstable();
    if let Some(&value) = known.get(&sum) {
        return value;
    }
    let options = (0..sum.len()).flat_map(|place| moves[sum[place]].iter().map(move |&to| (place, to)));
    let after = |(place, to)| value_by_play(moves, &[&sum[..place], &[to], &sum[place + 1..]].concat(), end, known);
    let values: Vec<u32> = options.map(after).collect();
    *known.entry(sum).or_insert(if values.is_empty() { end } else { mex(&values) })
}

#[test]
fn genera_of_sums_are_those_of_play() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        // The first three are the nim heaps.
        let mut moves = vec![vec![], vec![0], vec![0, 1]];
        for vertex in 3..10 {
            moves.push((0..random.usize(1..4)).map(|_| random.usize(..vertex)).collect());
        }
        let mut store = MisereForms::new(&budget());
        let mut forms: Vec<MisereForm> = Vec::new();
        for own in &moves {
            forms.push(store.with_options(own.iter().map(|&to| forms[to]).collect()).unwrap());
        }
        let (normal, misere) = (&mut HashMap::new(), &mut HashMap::new());
        for _ in 0..6 {
            let sum = [0, 1].map(|_| random.usize(..moves.len()));
            let with_twos = |twos| value_by_play(&moves, &[&sum[..], &vec![2; twos]].concat(), 1, misere);
            let mut values: Vec<u32> = (0..8).map(with_twos).collect();
            while matches!(values[..], [.., a, _, b] if a == b) {
                values.pop();
            }
            let digits: String = values.iter().map(u32::to_string).collect();
            let form = store.add(forms[sum[0]], forms[sum[1]]);
            let expected = format!("{}^{digits}", value_by_play(&moves, &sum, 0, normal));
            assert_eq!(store.genus(form).unwrap().to_string(), expected, "{sum:?} in {moves:?}");
        }
    }
}

#[test]
fn octal_games_have_the_values_and_periods_of_the_definitions() {
    const LAST: usize = 400;
    for code in (1..512usize).step_by(3) {
        let digits = [code >> 6, code >> 3 & 7, code & 7];
        let mut values = vec![0];
        for heap in 1..=LAST {
            let mut seen = Vec::new();
            for (rest, digit) in (0..heap).rev().zip(digits) {
                seen.extend((digit & if rest == 0 { 1 } else { 2 } != 0).then_some(values[rest]));
                seen.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|part| values[part] ^ values[rest - part]));
            }
            values.push(mex(&seen));
        }
        let game: Octal = format!("0.{code:03o}").parse().unwrap();
        assert_eq!(game.values(LAST, &budget()).unwrap(), values, "0.{code:03o}");
        let length = digits.iter().rposition(|&digit| digit != 0).unwrap() + 1;
        let proved = (1..LAST).find_map(|period| {
            let from = (0..=LAST - period).rfind(|&heap| values[heap] != values[heap + period]).map_or(0, |it| it + 1);
            (LAST + 1 >= 2 * from.max(1) + 2 * period + length).then_some((from, period))
        });
        let found = game.period(LAST, &budget()).unwrap();
        assert_eq!(found.map(|period| (period.preperiod, period.length)), proved, "0.{code:03o}");
    }
}
