//! Makers, operations and structure, against counts and definitions.

use super::*;
use crate::budget::Budget;
use crate::error::ErrorKind;

/// `size` edges between random sites, each an arc with the chance `arcs`.
pub(super) fn random_graph(random: &mut fastrand::Rng, order: usize, size: usize, arcs: f64, loops: bool) -> Graph {
    let mut builder = Builder::numbered(order).unwrap();
    for _ in 0..if order == 0 { 0 } else { size } {
        let from = random.u32(..order as u32);
        let to = random.u32(..order as u32);
        if loops || from != to {
            builder.link(from, to, random.f64() < arcs, None).unwrap();
        }
    }
    builder.finish()
}

fn names(graph: &Graph, sites: impl IntoIterator<Item = Vertex>) -> String {
    sites.into_iter().map(|site| graph.name(site)).collect::<Vec<_>>().join(" ")
}

#[test]
fn makers_and_operations_have_the_orders_and_sizes_of_their_definitions() {
    let path = makers::path(3).unwrap();
    let cycle = makers::cycle(4).unwrap();
    for (graph, counts) in [
        (makers::path(0), (0, 0)),
        (makers::complete(6), (6, 15)),
        (makers::hypercube(0), (1, 0)),
        (makers::hypercube(4), (16, 32)),
        (makers::complete_bipartite(2, 5), (7, 10)),
        (makers::star(4), (5, 4)),
        (makers::wheel(8), (9, 16)),
        (makers::grid(4, 3), (12, 17)),
        (makers::grid(0, usize::MAX), (0, 0)),
        (makers::hex_grid(4, 3), (12, 23)),
        (makers::triangle(5), (15, 30)),
        (makers::shape(&[".#.", "###", " #"]), (5, 4)),
        (operations::join(&path, &cycle), (7, 18)),
        (operations::union(&path, &cycle), (7, 6)),
        (operations::product(&path, &cycle), (12, 20)),
        (operations::overlay(&path, &cycle), (4, 6)),
        (operations::complement(&makers::petersen()), (10, 30)),
        (operations::complement(&makers::digraphs(3).unwrap().get(1)), (3, 5)),
        (path.doubled(), (6, 8)),
    ] {
        let graph = graph.unwrap();
        assert_eq!((graph.order(), graph.size()), counts, "{graph}");
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let refused = [
        makers::grid(100_000, 100_000).err(),
        makers::complete(usize::MAX).err(),
        makers::complete(5000).err(),
        makers::hypercube(1000).err(),
        makers::wheel(usize::MAX).err(),
        makers::triangle(usize::MAX).err(),
        makers::complete_bipartite(usize::MAX, usize::MAX).err(),
        makers::digraphs(6).err(),
        operations::complement(&makers::path(10_000).unwrap()).err(),
        makers::complete(20).unwrap().paths(20, &Budget::default()).err(),
    ];
    assert!(refused.iter().all(|error| error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Limit)));
}

#[test]
fn a_grid_is_listed_in_reading_order_and_keeps_its_cells_in_an_overlay() {
    let extra = makers::traced([["off", "a1"]], false).unwrap();
    let graph = operations::overlay(&extra, &makers::shape(&["#.#", "###"]).unwrap()).unwrap();
    let grid = graph.grid().unwrap();
    let site = |name| graph.site(name).unwrap();
    assert_eq!(names(&graph, graph.sites()), "off a1 a2 c2 b1 c1");
    assert_eq!(names(&graph, grid.ray(site("a1"), [1, 0])), "b1 c1");
    assert_eq!((grid.shift(site("a2"), [1, 0]), grid.shift(site("a2"), [2, 0])), (None, Some(site("c2"))));
    assert_eq!((grid.cell(site("off")), grid.shift(site("a1"), [i64::MAX, 0])), (None, None));
    assert_eq!([1, 26, 27, 703].map(column_name), ["a", "z", "aa", "aaa"]);

    let axes = [[1, 0], [0, 1], [1, 1], [1, -1]];
    assert_eq!(makers::grid(7, 6).unwrap().grid().unwrap().runs(4, &axes).unwrap().len(), 69);
}

#[test]
fn parallel_edges_have_names_of_their_own() {
    let edges = makers::traced([["a", "b"], ["b", "a"], ["c", "c"]], false).unwrap();
    let graph =
        operations::overlay(&edges, &makers::traced([["b", "c", "b"], ["a", "b", "c"]], true).unwrap()).unwrap();
    let named: Vec<_> = (0..7).map(|edge| graph.edge_name(edge)).collect();
    assert_eq!(named, ["a-b", "b-a'2", "c-c", "b-c", "c-b", "a-b'3", "b-c'2"]);
    assert_eq!([graph.edge_between(0, 1, 2), graph.edge_between(1, 0, 3)], [Some(1), None]);
    assert_eq!((graph.neighbours(1), graph.incident(2)), (vec![0, 2], vec![2, 3, 4, 6]));
}

#[test]
fn a_literal_mentions_the_sites_in_order() {
    let mut builder = Builder::default();
    let [a, b, c, d, _] = ["a", "if", "7", "two words", "lone"].map(|name| builder.site(name).unwrap());
    builder.tag_site(a, "blue");
    builder.link(a, c, false, Some("red")).unwrap();
    builder.link(c, b, true, Some("red")).unwrap();
    builder.link(b, d, false, None).unwrap();
    let expected = r#"graph { a: blue, "if", a - 7 -> "if": red, "if" - "two words", lone }"#;
    assert_eq!(builder.finish().to_string(), expected);
    assert_eq!(makers::cycle(3).unwrap().to_string(), "graph { 0 - 1 - 2 - 0 }");
}

#[test]
fn paths_follow_arcs_forwards_and_edges_both_ways() {
    let budget = Budget::default();
    assert_eq!(makers::petersen().paths(3, &budget).unwrap().len(), 60);
    let arcs = makers::traced([["0", "1", "2", "0"]], true).unwrap();
    assert_eq!(arcs.paths(3, &budget).unwrap(), [[0, 1, 2], [1, 2, 0], [2, 0, 1]]);
    assert_eq!(arcs.reachable(&[1], &[0, 1]), [1, 2]);
}

#[test]
fn components_and_odd_cycles_agree_with_walking() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..1500 {
        let graph = random_graph(&mut random, round % 10, round % 17, 0.9, round % 4 == 0);
        let digraph = graph.digraph();
        let doubled = graph.doubled().unwrap();
        let reaches =
            |graph: &Graph, u, v| graph.reachable(&[u], &(0..graph.size() as EdgeId).collect::<Vec<_>>()).contains(&v);
        let components = digraph.components();
        for (u, v) in graph.sites().flat_map(|u| graph.sites().map(move |v| (u, v))) {
            assert_eq!(components.together(u, v), reaches(&graph, u, v) && reaches(&graph, v, u), "{graph}");
        }
        assert!(digraph.arcs().all(|(u, v)| components.of[u as usize] >= components.of[v as usize]));

        let cycle = digraph.odd_cycle().unwrap_or_default();
        assert_eq!(cycle.len() % 2 == 1, graph.sites().any(|v| reaches(&doubled, 2 * v, 2 * v + 1)), "{graph}");
        for (i, &v) in cycle.iter().enumerate() {
            assert!(digraph.successors(v).contains(&cycle[(i + 1) % cycle.len()]) && !cycle[..i].contains(&v));
        }
        let crossed = |sides: u32| graph.edges().all(|edge| (sides >> edge.from ^ sides >> edge.to) & 1 == 1);
        assert_eq!(graph.bipartite(), (0..1 << graph.order()).any(crossed), "{graph}");
        assert_eq!(doubled.colour_blind(&Budget::default()).unwrap().digraph(), digraph);
    }
}
