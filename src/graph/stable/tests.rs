use std::collections::BTreeSet;

use super::*;
use crate::error::ErrorKind;
use crate::graph::tests::random_graph;
use crate::graph::{makers, operations};

fn problem(graph: &Graph) -> StableSets {
    StableSets::new(graph, &Budget::default()).unwrap()
}

fn count(graph: &Graph) -> BigUint {
    match problem(graph).count() {
        Count::Exactly(count) => count,
        Count::AtLeast(_, cause) => panic!("{cause}"),
    }
}

fn by_subsets(graph: &Graph) -> BTreeSet<Vec<Vertex>> {
    let heads: Vec<u32> = graph.sites().map(|v| graph.neighbours(v).iter().map(|w| 1 << w).sum()).collect();
    let stable = |set: &u32| graph.sites().all(|v| (set >> v & 1 == 1) == (heads[v as usize] & set == 0));
    (0..1 << graph.order()).filter(stable).map(|set| graph.sites().filter(|v| set >> v & 1 == 1).collect()).collect()
}

#[test]
fn every_answer_agrees_with_subset_search() {
    let mut random = fastrand::Rng::with_seed(4);
    let budget = Budget::default();
    let mut methods = Vec::new();
    for round in 0..3000 {
        let order = round % 15;
        let size = random.usize(..=3 * order);
        let graph = random_graph(&mut random, order, size, [0.0, 0.5, 0.8, 1.0][round % 4], round % 7 < 3);
        let expected = by_subsets(&graph);
        let problem = problem(&graph);

        let (found, method) = problem.find().unwrap();
        assert!(found.map_or(expected.is_empty(), |set| expected.contains(&set)), "{graph}");
        assert!(method != Method::Sat || graph.has_odd_cycle(), "{graph}");
        methods.push(method);
        assert_eq!(count(&graph), expected.len().into(), "{graph}");
        let mut listed = problem.list(usize::MAX).unwrap();
        listed.sort();
        assert!(listed.iter().eq(&expected), "{graph}");

        let sizes = || expected.iter().map(Vec::len);
        for (extreme, size) in [(Extreme::Largest, sizes().max()), (Extreme::Smallest, sizes().min())] {
            let set = problem.extreme(extreme).unwrap();
            assert_eq!(set.as_ref().map(Vec::len), size, "{graph}");
            assert!(set.is_none_or(|set| expected.contains(&set)), "{graph}");
        }
        assert_eq!(graph.has_stable_set(&budget).unwrap(), !expected.is_empty(), "{graph}");
        assert_eq!(graph.stable_sets(&budget).unwrap(), expected.len().into(), "{graph}");
        assert_eq!(graph.largest_stable_set(&budget).unwrap(), sizes().max(), "{graph}");
        assert_eq!(graph.smallest_stable_set(&budget).unwrap(), sizes().min(), "{graph}");

        let subset: Vec<_> = graph.sites().filter(|_| random.bool()).collect();
        assert_eq!(problem.breach(&subset).is_none(), expected.contains(&subset), "{graph}");
    }
    assert!([Method::Propagation, Method::Construction, Method::Sat].iter().all(|method| methods.contains(method)));
}

#[test]
fn counting_agrees_with_listing_on_larger_graphs() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..60 {
        let graph = random_graph(&mut random, 30 + round, 60 + 2 * round, 0.75, false);
        let problem = problem(&graph);
        let doubled = graph.doubled().unwrap();
        let sets = problem.list(usize::MAX).unwrap();
        assert_eq!(count(&graph), sets.len().into(), "{graph}");
        assert_eq!(problem.extreme(Extreme::Smallest).unwrap().map(|set| set.len()), sets.iter().map(Vec::len).min());
        assert_ne!(self::problem(&doubled).find().unwrap().1, Method::Sat);
    }
}

/// A two-cycle for each variable, and for each clause a triangle whose corners point at its literals.
fn chvatal(variables: i32, formula: &[[i32; 3]]) -> Graph {
    let mut chains: Vec<Vec<String>> = (1..=variables).map(|v| [v, -v, v].map(|x| x.to_string()).into()).collect();
    for (j, clause) in formula.iter().enumerate() {
        let corner = |i: usize| format!("clause {j} {}", i % 3);
        chains.push((0..4).map(corner).collect());
        chains.extend((0..9).map(|i| vec![corner(i), clause[i / 3].to_string()]));
    }
    makers::traced(chains, true).unwrap()
}

#[test]
fn chvatals_graph_has_a_stable_set_for_each_model() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..120 {
        let variables = 1 + round % 13;
        let clauses = random.i32(..).rem_euclid(5 * variables);
        let mut literal = |_| random.i32(1..=variables) * if random.bool() { 1 } else { -1 };
        let formula: Vec<[i32; 3]> = (0..clauses).map(|_| std::array::from_fn(&mut literal)).collect();
        let holds = |bits: u32, x: i32| (bits >> (x.abs() - 1) & 1 == 1) == (x > 0);
        let models = (0..1 << variables).filter(|&bits| formula.iter().all(|c| c.iter().any(|&x| holds(bits, x))));
        assert_eq!(count(&chvatal(variables, &formula)), models.count().into(), "{formula:?}");
    }
}

#[test]
fn long_cycles_have_perrin_numbers_of_stable_sets() {
    let mut perrin = [3_u8, 0, 2].map(BigUint::from).to_vec();
    for n in 3..=3000 {
        perrin.push(&perrin[n - 2] + &perrin[n - 3]);
    }
    for n in [13, 100, 3000] {
        assert_eq!(count(&makers::cycle(n).unwrap()), perrin[n]);
    }
}

#[test]
fn a_long_directed_cycle_needs_no_deep_stack() {
    for (n, sets) in [(100_000, 2_u8), (100_001, 0)] {
        let graph = makers::traced([(0..=n).map(|v| (v % n).to_string())], true).unwrap();
        assert_eq!((graph.knots(), graph.has_odd_cycle(), count(&graph)), (vec![n], sets == 0, sets.into()));
    }
}

#[test]
fn a_count_that_is_stopped_gives_a_lower_bound() {
    let triangles =
        (0..5).fold(Graph::default(), |sum, _| operations::union(&sum, &makers::complete(3).unwrap()).unwrap());
    let graph = operations::union(&triangles, &makers::grid(40, 40).unwrap()).unwrap();
    let mut problem = problem(&graph);
    problem.limit_time(Some(Duration::from_millis(300)));
    let Count::AtLeast(bound, cause) = problem.count() else { panic!("nobody can count these") };
    assert!(bound >= 1_u8.into() && cause.kind() == ErrorKind::Limit);
}
