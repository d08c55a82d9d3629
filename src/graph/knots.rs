//! Where a digraph's cycles lie: its knots, and whether any cycle is odd.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::search::depth_first;
use super::{Components, Digraph, Vertex};

impl Digraph {
    /// The strong components that hold a cycle, largest first, each in order.
    pub fn knots(&self) -> Vec<Vec<Vertex>> {
        let cyclic = |members: &&[Vertex]| members.len() > 1 || self.successors(members[0]).contains(&members[0]);
        let mut knots: Vec<_> = self.components().iter().filter(cyclic).map(<[Vertex]>::to_vec).collect();
        for knot in &mut knots {
            knot.sort_unstable();
        }
        knots.sort_unstable_by_key(|knot| (std::cmp::Reverse(knot.len()), knot[0]));
        knots
    }

    /// Whether some path to each vertex from the first of its component is odd. In a component without an odd
    /// cycle all such paths agree, so every arc changes the parity.
    pub(super) fn parities(&self, components: &Components) -> Vec<bool> {
        let mut parities = vec![None; self.order()];
        let within = |v: Vertex| self.successors(v).iter().copied().filter(move |&w| components.together(v, w));
        for v in depth_first(self.order(), components.iter().map(|members| members[0]), within) {
            let odd = *parities[v as usize].get_or_insert(false);
            for w in within(v) {
                parities[w as usize].get_or_insert(!odd);
            }
        }
        parities.into_iter().map(|odd| odd == Some(true)).collect()
    }

    /// The vertices of a directed cycle of odd length, from the least on along its arcs. A loop is one.
    pub fn odd_cycle(&self) -> Option<Vec<Vertex>> {
        let components = self.components();
        let parities = self.parities(&components);
        let clash =
            |&(u, v): &(Vertex, Vertex)| components.together(u, v) && parities[u as usize] == parities[v as usize];
        let (root, _) = self.arcs().find(clash)?;

        // Breadth first over (vertex, parity), for a shortest odd walk from the root back to it. petgraph's `Bfs` keeps
        // no parents, and finding them beside it takes 1.4 to 1.7 times as long on a million vertices.
        let mut came_from = vec![[None; 2]; self.order()];
        let mut queue = VecDeque::from([(root, 0)]);
        while came_from[root as usize][1].is_none() {
            let (v, parity) = queue.pop_front()?;
            for &w in self.successors(v).iter().filter(|&&w| components.together(v, w)) {
                if came_from[w as usize][1 - parity].is_none() {
                    came_from[w as usize][1 - parity] = Some(v);
                    queue.push_back((w, 1 - parity));
                }
            }
        }
        // Such a walk meets a vertex again only at the other parity, so its first repetition closes an odd cycle.
        let mut walk = Vec::new();
        let mut places = FxHashMap::default();
        let mut v = root;
        loop {
            if let Some(first) = places.insert(v, walk.len()) {
                walk.push(v);
                let mut cycle: Vec<_> = walk[first + 1..].iter().rev().copied().collect();
                let least = (0..cycle.len()).min_by_key(|&i| cycle[i])?;
                cycle.rotate_left(least);
                return Some(cycle);
            }
            walk.push(v);
            v = came_from[v as usize][walk.len() % 2]?;
        }
    }
}
