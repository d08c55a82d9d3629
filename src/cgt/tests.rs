//! The arithmetic, against the definitions.

use std::cmp::Ordering;

use num_bigint::BigInt;
use proptest::prelude::*;

use super::{Dyadic, Form, Grundy};
use crate::budget::Budget;
use crate::error::ErrorKind;

pub(super) fn budget() -> Budget {
    Budget::new(Some(u64::MAX))
}

pub(super) fn form(text: &str) -> Form {
    Form::parse(text, &budget()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn number(text: &str) -> Dyadic {
    text.parse().unwrap()
}

/// A game as its literal tree, with nothing simplified.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree(pub [Vec<Tree>; 2]);

impl Tree {
    fn negated(&self) -> Self {
        Self([1, 0].map(|player| self.0[player].iter().map(Self::negated).collect()))
    }

    pub fn form(&self) -> Form {
        let [left, right] = self.0.each_ref().map(|side| side.iter().map(Self::form).collect::<Vec<_>>());
        Form::with_options(&left, &right, &budget()).unwrap()
    }
}

/// Whether the player wins the sum moving first, found by playing it out.
fn wins_first(sum: &mut [&Tree], player: usize) -> bool {
    (0..sum.len()).any(|place| {
        let before = sum[place];
        let wins = before.0[player].iter().any(|option| {
            sum[place] = option;
            !wins_first(sum, 1 - player)
        });
        sum[place] = before;
        wins
    })
}

pub(super) fn sign_by_play(sum: &mut [&Tree]) -> Option<Ordering> {
    let left = wins_first(sum, 0);
    let right = wins_first(sum, 1);
    (!(left && right)).then_some(left.cmp(&right))
}

pub(super) fn trees(depth: u32) -> impl Strategy<Value = Tree> {
    let star = Tree([vec![Tree::default()], vec![Tree::default()]]);
    prop_oneof![Just(Tree::default()), Just(star)].prop_recursive(depth, 40, 3, |inner| {
        let side = || prop_oneof![1 => Just(Vec::new()), 6 => prop::collection::vec(inner.clone(), 1..3)];
        [side(), side()].prop_map(Tree)
    })
}

/// Forms with every kind of name among their subpositions.
pub(super) fn forms() -> impl Strategy<Value = Form> {
    let leaves = ["0", "*", "*2", "*3", "1", "-1", "2", "1/2", "-3/4", "^", "v*", "^^", "1*", "-1^", "Tiny(1)", "+-1"];
    prop::sample::select(leaves.to_vec()).prop_map(form).prop_recursive(3, 16, 2, |inner| {
        [prop::collection::vec(inner.clone(), 1..3), prop::collection::vec(inner, 1..3)]
            .prop_map(|[left, right]| Form::with_options(&left, &right, &budget()).unwrap())
    })
}

fn numbers() -> impl Strategy<Value = Dyadic> {
    let near_a_limit = (prop_oneof![Just(0), Just(i128::from(i64::MAX)), Just(i128::from(i64::MIN))], -9..9i128);
    (near_a_limit, prop_oneof![0..3u64, 60..66u64])
        .prop_map(|((base, step), exponent)| Dyadic::new(base + step, exponent))
}

proptest! {
    #[test]
    fn the_order_agrees_with_playing_the_difference(g in trees(4), h in trees(4)) {
        prop_assert_eq!(g.form().compare(h.form(), &budget())?, sign_by_play(&mut [&g, &h.negated()]));
    }

    #[test]
    fn sums_agree_with_play(g in trees(3), h in trees(3), k in trees(2)) {
        let sum = g.form().add(h.form(), &budget())?;
        prop_assert_eq!(sum.compare(k.form(), &budget())?, sign_by_play(&mut [&g, &h, &k.negated()]));
        prop_assert_eq!(g.negated().form(), g.form().negate(&budget())?);
    }

    #[test]
    fn forms_are_a_group(g in forms(), h in forms()) {
        let budget = budget();
        prop_assert_eq!(g.subtract(g, &budget)?, Form::ZERO);
        prop_assert_eq!(g.add(h, &budget)?.subtract(g, &budget)?, h);
        prop_assert_eq!(g.subtract(h, &budget)?.compare(Form::ZERO, &budget)?, g.compare(h, &budget)?);
    }

    #[test]
    fn what_is_printed_reads_back(g in forms(), h in forms()) {
        for g in [g, g.add(h, &budget())?, form(&format!("+-({g},{h})")), form(&format!("-1+Miny({g})"))] {
            prop_assert_eq!(form(&g.to_text()?), g);
        }
    }

    #[test]
    fn means_add_and_sums_are_no_hotter(g in forms(), h in forms()) {
        let budget = budget();
        let sum = g.add(h, &budget)?;
        prop_assert_eq!(sum.mean(&budget)?, &g.mean(&budget)? + &h.mean(&budget)?);
        prop_assert!(sum.temperature(&budget)? <= g.temperature(&budget)?.max(h.temperature(&budget)?));
        let thermograph = sum.thermograph(&budget)?;
        prop_assert_eq!((thermograph.temperature, thermograph.mean), (sum.temperature(&budget)?, sum.mean(&budget)?));
    }

    #[test]
    fn a_stand_in_compares_as_the_value_itself(g in forms(), ups in prop_oneof![0..3, 20..30], star in 0..20) {
        let closed = form(&format!("{}+^{ups}*{star}", g.stops()[0]));
        prop_assert_eq!(g.compare(closed, &budget())?, g.subtract(closed, &budget())?.compare(Form::ZERO, &budget())?);
    }

    #[test]
    fn numbers_agree_with_big_integers(a in numbers(), b in numbers()) {
        let whole = |x: &Dyadic| x.numerator() << (200 - x.exponent());
        prop_assert_eq!(&a + &b, Dyadic::new(whole(&a) + whole(&b), 200));
        prop_assert_eq!(&a - &b, Dyadic::new(whole(&a) - whole(&b), 200));
        prop_assert_eq!(&a * &b, Dyadic::new(whole(&a) * whole(&b), 400));
        prop_assert_eq!(a.cmp(&b), whole(&a).cmp(&whole(&b)));
        prop_assert_eq!(a.floor(), Dyadic::from(whole(&a) >> 200));
        prop_assert_eq!(&number(&a.to_string()), &a);
        if !b.is_zero() {
            let (quotient, remainder) = a.div_mod_floor(&b)?;
            prop_assert!(quotient.is_integer() && remainder.abs() < b.abs() && !(&remainder * &b).is_negative());
            prop_assert_eq!(&(&(&quotient * &b) + &remainder), &a);
            prop_assert_eq!((&a * &b).divide(&b)?, a);
        }
    }

    #[test]
    fn any_text_is_read_or_refused(text in r"([{}|(),+*^v/ 0-3é-]|Tiny\(){0,12}") {
        if let Ok(read) = Form::parse(&text, &budget()) {
            prop_assert_eq!(form(&read.to_text()?), read);
        }
    }
}

#[test]
fn values_have_their_customary_names() {
    for (written, name) in [
        ("{0|1}", "1/2"),
        ("{0,*|0,*}", "*2"),
        ("{0,*|0}", "^*"),
        ("^+^", "^^"),
        ("^+^+^+*2", "^3*2"),
        ("-1+^", "-1^"),
        ("-(1^)", "-1v"),
        ("{1|-1}", "+-1"),
        ("{1*|-1*}", "+-(1*)"),
        ("{2|1||-1|-2}", "+-{2|1}"),
        ("1+-1", "{2|0}"),
        ("1 + -1", "0"),
        ("{0||0|-2}", "Tiny(2)"),
        ("{3|1||1}", "1+Miny(2)"),
        ("{{2|1}|0}", "{2|1||0}"),
        ("{1|*,0}", "{1|0,*}"),
        ("{4|3||2|||-9}", "{4|3||2|||-9}"),
    ] {
        assert_eq!(form(written).to_string(), name, "{written}");
    }
}

#[test]
fn mistakes_are_refused() {
    for text in ["", "{", "{0}", "{0|1|2}", "{0,|1}", "{,0|1}", "(1,2)", "1 2", "1/3", "1/0", "1+", "()", "0}", "x"] {
        assert_eq!(Form::parse(text, &budget()).unwrap_err().kind(), ErrorKind::Input, "{text}");
    }
}

#[test]
fn huge_values_are_not_expanded() {
    let big = BigInt::from(1) << 200;
    assert_eq!(form(&format!("{{{big}|}}")), form(&format!("{big}+1")));
    assert_eq!(form(&format!("{{0|1/{big}}}")).temperature(&budget()).unwrap(), Dyadic::new(-1, 201));
    assert_eq!(form("*1000000000000+*1000000000001"), form("*"));
    assert_eq!(form("{0|*1000000000000}").to_string(), "^*1000000000001");
    assert_eq!(form("{1*1000000000000|0}").mean(&budget()).unwrap(), number("1/2"));
    assert_eq!(form("Tiny(1)").compare(form("*1000000000000"), &budget()).unwrap(), None);
    assert_eq!(form("Tiny(1)").compare(form("^1000000000000"), &budget()).unwrap(), Some(Ordering::Less));
    assert_eq!(number("10").power(&number("1000000000000")).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn deep_forms_need_no_deep_stack() {
    const DEPTH: usize = 20_000;
    let work = || {
        assert_eq!(form(&format!("{}0{}", "{".repeat(DEPTH), "|}".repeat(DEPTH))), Form::number(&DEPTH.into()));
        let chain = |last: &str| {
            (1..=DEPTH).rev().flat_map(|n| ["{".into(), n.to_string(), "|".into()]).collect::<String>()
                + last
                + &"}".repeat(DEPTH)
        };
        let lower = form(&chain("-1"));
        let higher = form(&chain("0"));
        assert_eq!(lower.compare(higher, &budget()).unwrap(), Some(Ordering::Less));
        assert_eq!(form(&format!("-({lower})+1/2")), form(&format!("1/2-{}", chain("-1"))));
        let shallow = form(&format!("{}-1{}", "{0|".repeat(DEPTH), "}".repeat(DEPTH)));
        assert_eq!(shallow.thermograph(&budget()).unwrap().temperature, Dyadic::ZERO);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn walls_bend_where_the_options_cool() {
    let corners =
        |wall: &super::thermograph::Wall| wall.iter().map(|(t, x)| format!("{t}:{x}")).collect::<Vec<_>>().join(" ");
    let thermograph = form("{2|1||0}").thermograph(&budget()).unwrap();
    assert_eq!(corners(&thermograph.left), "-1:1 1/2:1 3/4:3/4");
    assert_eq!(corners(&thermograph.right), "-1:-1 3/4:3/4");
    let thermograph = form("1/4").thermograph(&budget()).unwrap();
    assert_eq!(corners(&thermograph.left), "-1:1 -1/4:1/4");
    assert_eq!(corners(&thermograph.right), "-1:0 -1/2:0 -1/4:1/4");
}

#[test]
fn infinite_grundy_values_add() {
    let infinite = Grundy::Infinite([0u32.into(), 2u32.into()].into());
    assert_eq!(infinite.nim_sum(&3.into()).to_string(), "infinite([1, 3])");
    assert_eq!(infinite.nim_sum(&infinite).to_string(), "infinite([])");
}
