//! Automorphisms of a simple graph with coloured vertices, from canonaut, a port of nauty.
//!
//! A graph is given as a list of neighbours for each vertex. An edge may be listed at either end or at both.

use std::cell::RefCell;

use canonaut::structs::{CanonautManager, DenseGraph};

use super::Vertex;

/// The search holds the graph as a matrix and cannot be cancelled, so larger graphs are declined.
const MAX_ORDER: usize = 16_384;
/// The search recurses at most once for each vertex.
const STACK_PER_VERTEX: usize = 2048;

thread_local! {
    /// canonaut reports generators to a plain function, which has nowhere else to put them.
    static GENERATORS: RefCell<Vec<Vec<Vertex>>> = const { RefCell::new(Vec::new()) };
}

/// Permutations, each as the image of every vertex, that generate all those that keep edges and colours.
/// `None` if the graph is too large.
pub(crate) fn generators(neighbours: &[impl AsRef<[Vertex]>], colours: &[u32]) -> Option<Vec<Vec<Vertex>>> {
    fn record(_: u32, permutation: &mut [u32], _: &mut [u32], _: u32, _: u32, order: u32) {
        GENERATORS.with_borrow_mut(|generators| generators.push(permutation[..order as usize].to_vec()));
    }
    let order = neighbours.len();
    if order == 0 || order > MAX_ORDER {
        return (order == 0).then(Vec::new);
    }
    let mut graph = DenseGraph::new(order);
    for (v, list) in neighbours.iter().enumerate() {
        for &w in list.as_ref() {
            assert_ne!(v, w as usize, "a loop has to be written as a colour");
            graph.add_edge(v, w as usize);
        }
    }
    // Unless it is asked for a canonical form too, canonaut 1.0 stops at the first generator.
    let mut manager = CanonautManager::new(order).with_canonization().with_automorphism_callback(record);
    let stack = (order + 32) * STACK_PER_VERTEX;
    stacker::maybe_grow(stack, stack, || manager.canonize_graph_with_colors(&graph, colours));
    Some(GENERATORS.take())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rayon::prelude::*;

    use super::*;
    use crate::graph::{Builder, Graph, makers, operations};

    fn lists(graph: &Graph) -> Vec<Vec<Vertex>> {
        graph.sites().map(|site| graph.neighbours(site)).collect()
    }

    /// Refinement alone cannot tell these vertices apart.
    fn cycles(lengths: &[usize]) -> Graph {
        let add = |graph, &length| operations::union(&graph, &makers::cycle(length).unwrap()).unwrap();
        lengths.iter().fold(Graph::default(), add)
    }

    /// The coloured graph with `order[i]` renamed to `i`.
    fn relabelled(lists: &[Vec<Vertex>], colours: &[u32], order: &[Vertex]) -> (Vec<Vec<Vertex>>, Vec<u32>) {
        let place = |v: &Vertex| order.iter().position(|w| w == v).unwrap() as Vertex;
        let row = |&v: &Vertex| lists[v as usize].iter().map(place).collect::<BTreeSet<_>>().into_iter().collect();
        (order.iter().map(row).collect(), order.iter().map(|&v| colours[v as usize]).collect())
    }

    fn group_order(graph: &Graph, colours: &[u32]) -> usize {
        let lists = lists(graph);
        let generators = generators(&lists, colours).unwrap();
        let mut group = BTreeSet::new();
        let mut pending = vec![graph.sites().collect::<Vec<_>>()];
        while let Some(element) = pending.pop() {
            if group.insert(element.clone()) {
                assert_eq!(relabelled(&lists, colours, &element), (lists.clone(), colours.to_vec()));
                pending.extend(generators.iter().map(|g| element.iter().map(|&v| g[v as usize]).collect::<Vec<_>>()));
            }
        }
        group.len()
    }

    #[test]
    fn generators_give_the_known_groups_on_any_thread() {
        let known = [
            (makers::edgeless(0), 1),
            (makers::edgeless(1), 1),
            (Ok(makers::petersen()), 120),
            (makers::hypercube(4), 384),
            (makers::cycle(70), 140),
            (makers::grid(12, 12), 8),
            (makers::complete_bipartite(3, 4), 144),
            (Ok(cycles(&[3, 6, 3])), 72 * 12),
            (Ok(cycles(&[5, 3, 4, 3])), 10 * 72 * 8),
        ];
        known.into_par_iter().for_each(|(graph, order)| {
            let graph = graph.unwrap();
            assert_eq!(group_order(&graph, &vec![0; graph.order()]), order, "{graph}");
        });
        assert_eq!(group_order(&makers::cycle(6).unwrap(), &[7, 2, 7, 2, 7, 2]), 6);
    }

    /// Each of the 34 graphs on five vertices has 120 / |group| labellings.
    #[test]
    fn the_groups_of_all_labelled_graphs_add_up() {
        let pairs: Vec<_> = (0..5).flat_map(|u| (0..u).map(move |v| (u, v))).collect();
        let orders = (0..1 << pairs.len()).map(|bits| {
            let mut builder = Builder::numbered(5).unwrap();
            for (_, &(u, v)) in pairs.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
                builder.link(u, v, false, None).unwrap();
            }
            group_order(&builder.finish(), &[0; 5])
        });
        assert_eq!(orders.sum::<usize>(), 34 * 120);
    }
}
