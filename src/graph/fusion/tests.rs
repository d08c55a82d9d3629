use super::*;
use crate::graph::tests::random_graph;
use crate::graph::{Builder, makers};

/// The Grundy value of every subset of the edges, by playing.
fn by_play(graph: &Graph, ground: &[Vertex]) -> Vec<u32> {
    let mut values = Vec::new();
    for subset in 0..1_usize << graph.size() {
        let mut edges: Vec<_> = (0..graph.size() as EdgeId).filter(|edge| subset >> edge & 1 == 1).collect();
        let grounded = graph.reachable(ground, &edges);
        edges.retain(|&edge| grounded.contains(&graph.edge(edge).from));
        let options: Vec<u32> = edges.iter().map(|edge| values[subset ^ 1 << edge]).collect();
        values.push((0..=edges.len() as u32).find(|value| !options.contains(value)).unwrap());
    }
    values
}

fn assert_cuts(graph: &Graph, fusion: &Fusion, after_cutting: impl Fn(EdgeId) -> u32) {
    let standing = (0..graph.size() as EdgeId).filter(|&edge| fusion.stands(graph.edge(edge).from));
    let values: Vec<_> = standing.map(|edge| (edge, after_cutting(edge))).collect();
    for target in (0..=graph.size() as u32).chain([u32::MAX]) {
        let expected: Vec<_> = values.iter().filter(|(_, value)| *value == target).map(|&(edge, _)| edge).collect();
        assert_eq!(fusion.cuts(target), expected, "to {target} in {graph}");
    }
}

#[test]
fn values_and_cuts_agree_with_play() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..700 {
        let graph = random_graph(&mut random, 1 + round % 8, round % 11, 0.0, true);
        let ground: Vec<_> = (0..=round % 3).map(|_| random.u32(graph.sites())).collect();
        let fusion = Fusion::new(&graph, &ground).unwrap();
        let values = by_play(&graph, &ground);
        let whole = values.len() - 1;
        assert_eq!(fusion.value(), values[whole], "{graph} on {ground:?}");
        assert_cuts(&graph, &fusion, |edge| values[whole ^ 1 << edge]);
    }
}

#[test]
fn cuts_agree_with_fusing_again_on_larger_pictures() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..150 {
        let order = 10 + round % 70;
        let mut edges: Vec<_> = (1..order).map(|v| (v - 1 - random.u32(..v.min(1 + round % 4)), v)).collect();
        edges.extend((0..round % 9).map(|_| (random.u32(..order), random.u32(..order))));
        random.shuffle(&mut edges);
        let without = |cut: Option<EdgeId>| {
            let mut builder = Builder::numbered(order as usize).unwrap();
            for (_, &(from, to)) in (0..).zip(&edges).filter(|&(edge, _)| Some(edge) != cut) {
                builder.link(from, to, false, None).unwrap();
            }
            builder.finish()
        };
        let graph = without(None);
        assert_cuts(&graph, &Fusion::new(&graph, &[0]).unwrap(), |edge| without(Some(edge)).fusion(&[0]).unwrap());
    }
}

#[test]
fn long_pictures_need_no_deep_stack() {
    let stalk = Fusion::new(&makers::path(100_000).unwrap(), &[0]).unwrap();
    assert_eq!((stalk.value(), stalk.cuts(7)), (99_999, vec![7]));
    // Only the top edge of an odd arch leaves two equal stalks.
    let arch = Fusion::new(&makers::cycle(100_001).unwrap(), &[0]).unwrap();
    assert_eq!((arch.value(), arch.cuts(0)), (1, vec![50_000]));
}
