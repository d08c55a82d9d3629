//! Values with loops, against play on random graphs.

use std::cmp::Ordering;

use fastrand::Rng;

use super::{Sides, Target};
use crate::cgt::tests::budget;
use crate::cgt::{Dyadic, LEFT, RIGHT};
use crate::error::ErrorKind;

/// Each player's moves from each vertex. The game is vertex 0.
type Graph = Vec<[Vec<usize>; 2]>;

fn random_graph(random: &mut Rng) -> Graph {
    let size = random.usize(1..6);
    let mut moves = |from: usize| {
        // Many moves lead on, so that not every game is a draw.
        let count = [0, 1, 1, 1, 1, 2][random.usize(..6)];
        let to = |_| if random.bool() { random.usize(..size) } else { random.usize(from + 1..=size) };
        (0..count).map(to).collect::<Vec<_>>()
    };
    let mut graph: Graph = (0..size).map(|from| [moves(from), moves(from)]).collect();
    graph.push(Default::default());
    graph
}

/// `None` where the sides are refused.
fn value(graph: &Graph) -> Option<Sides> {
    let targets = |side: &Vec<usize>| side.iter().map(|&to| Target::Vertex(to as u32)).collect();
    let graph: Vec<_> = graph.iter().map(|moves| moves.each_ref().map(targets)).collect();
    let values =
        Sides::of_graph(&graph, u64::MAX, &budget()).inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Limit));
    Some(values.ok()?.swap_remove(0))
}

fn sum(g: &Graph, h: &Graph) -> Graph {
    let moves = |a: usize, b: usize, player: usize| {
        let in_g = g[a][player].iter().map(|to| to * h.len() + b);
        in_g.chain(h[b][player].iter().map(|to| a * h.len() + to)).collect()
    };
    (0..g.len() * h.len())
        .map(|pair| [LEFT, RIGHT].map(|player| moves(pair / h.len(), pair % h.len(), player)))
        .collect()
}

/// What each player gets by moving first: 0 for a loss, 1 for a draw and 2 for a win.
fn results(graph: &Graph) -> [usize; 2] {
    let mut results = vec![[1; 2]; graph.len()];
    for _ in 0..2 * graph.len() {
        let best = |moves: &[Vec<usize>; 2], own: usize| moves[own].iter().map(|&to| 2 - results[to][1 - own]).max();
        results = graph.iter().map(|moves| [LEFT, RIGHT].map(|player| best(moves, player).unwrap_or(0))).collect();
    }
    results[0]
}

fn class(graph: &Graph) -> &'static str {
    let [left, right] = results(graph);
    [["P", "P-", "R"], ["P+", "D", "N-"], ["L", "N+", "N"]][left][right]
}

fn parse(text: &str) -> Sides {
    Sides::parse(text, &budget()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn sums_and_the_order_agree_with_play() {
    let budget = &budget();
    let mut classes = std::collections::BTreeSet::new();
    let mut valued = 0;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let graphs @ [a, b, c] = &[0, 1, 2].map(|_| random_graph(random));
        let [Some(g), Some(h), Some(_)] = graphs.each_ref().map(value) else { continue };
        assert_eq!(parse(&g.to_text().unwrap()), g, "{a:?}");
        let mirrored = a.iter().map(|[left, right]| [right.clone(), left.clone()]).collect();
        assert_eq!(value(&mirrored), g.negate(budget).ok(), "{a:?}");
        let Ok(total) = g.add(&h, budget) else { continue };
        valued += 1;
        classes.insert(class(&sum(a, b)));
        assert_eq!(total.outcome_class(budget).unwrap(), class(&sum(a, b)), "{a:?} + {b:?}");
        assert!(value(&sum(a, b)).is_none_or(|whole| whole == total), "{a:?} + {b:?}");
        if g.compare(&h, budget).unwrap().is_some_and(Ordering::is_ge) {
            let [better, worse] = [a, b].map(|graph| results(&sum(graph, c)));
            assert!(better[LEFT] >= worse[LEFT] && better[RIGHT] <= worse[RIGHT], "{a:?}, {b:?} beside {c:?}");
        }
    }
    assert!(valued > 180 && classes.len() == 9, "{valued} {classes:?}");
}

#[test]
fn a_loop_that_is_not_worth_playing_leaves_the_heat_as_it_is() {
    let thermograph = parse("{3+over|-1}").thermograph(&budget()).unwrap();
    assert_eq!((thermograph.mean, thermograph.temperature), (Dyadic::from(1), Dyadic::from(2)));
    for endless in ["on", "dud", "{on|off}", "tis"] {
        assert_eq!(parse(endless).thermograph(&budget()).unwrap_err().kind(), ErrorKind::Input, "{endless}");
    }
}

#[test]
fn what_defines_no_game_is_refused() {
    for text in ["pass", "a", "{a|}", "a:{a+1|}", "{-pass|}", "0 & 1", "1 & 0 & 0", "a:", "a:1", "{a:{a|}|a}"] {
        assert_eq!(Sides::parse(text, &budget()).unwrap_err().kind(), ErrorKind::Input, "{text}");
    }
}
