//! A simple graph that shrinks by rules which keep its independence number known.

use smallvec::SmallVec;

use crate::budget::Budget;
use crate::error::Result;
use crate::graph::walks::is_bipartite;
use crate::graph::{Digraph, Vertex};

/// How far the test for an unconfined vertex goes before it gives up.
const MAX_CONFINING: usize = 6;

type List = SmallVec<[Vertex; 8]>;

#[derive(Clone)]
pub(super) struct Sparse {
    neighbours: Vec<List>,
    removed: Vec<bool>,
}

impl Sparse {
    pub fn new(simple: &Digraph) -> Self {
        Self::from_lists(simple.vertices().map(|v| simple.successors(v).into()).collect())
    }

    fn from_lists(neighbours: Vec<List>) -> Self {
        Self { removed: vec![false; neighbours.len()], neighbours }
    }

    /// Removed vertices count, until `into_components` drops them.
    pub fn order(&self) -> usize {
        self.neighbours.len()
    }

    pub fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.order() as Vertex
    }

    pub fn neighbours(&self, v: Vertex) -> &[Vertex] {
        &self.neighbours[v as usize]
    }

    pub fn is_removed(&self, v: Vertex) -> bool {
        self.removed[v as usize]
    }

    pub fn adjacent(&self, u: Vertex, v: Vertex) -> bool {
        let ours = self.neighbours(u);
        let theirs = self.neighbours(v);
        if ours.len() < theirs.len() { ours.contains(&v) } else { theirs.contains(&u) }
    }

    pub fn is_bipartite(&self) -> bool {
        is_bipartite(self.order(), |v| self.neighbours(v))
    }

    /// Removes `v`, and notes whose neighbourhoods that changes.
    pub fn remove(&mut self, v: Vertex, changed: &mut Vec<Vertex>) {
        self.removed[v as usize] = true;
        for w in std::mem::take(&mut self.neighbours[v as usize]) {
            let list = &mut self.neighbours[w as usize];
            if let Some(place) = list.iter().rposition(|&other| other == v) {
                list.swap_remove(place);
            }
            changed.push(w);
        }
    }

    /// Puts `v` in the set: it goes, with its neighbours.
    pub fn take(&mut self, v: Vertex, changed: &mut Vec<Vertex>) {
        while let Some(&w) = self.neighbours(v).last() {
            self.remove(w, changed);
        }
        self.remove(v, changed);
    }

    /// Applies the rules for as long as any does, and says by how much that lowers the independence number.
    pub fn reduce(&mut self, mut changed: Vec<Vertex>, budget: &Budget) -> Result<usize> {
        let mut gained = 0;
        let mut marks = vec![0; self.order()];
        // The dear rule waits until the cheap ones are done.
        let mut waiting = Vec::new();
        let mut is_waiting = vec![false; self.order()];
        loop {
            while let Some(v) = changed.pop() {
                match *self.neighbours(v) {
                    _ if self.removed[v as usize] => continue,
                    [a, b] if !self.adjacent(a, b) => self.fold(v, a, b, &mut changed),
                    [] | [_] | [_, _] => self.take(v, &mut changed),
                    _ => {
                        waiting.extend((!std::mem::replace(&mut is_waiting[v as usize], true)).then_some(v));
                        continue;
                    }
                }
                gained += 1;
            }
            let Some(v) = waiting.pop() else { return Ok(gained) };
            budget.check()?;
            is_waiting[v as usize] = false;
            if self.is_unconfined(v, &mut marks) {
                self.remove(v, &mut changed);
            }
        }
    }

    /// Some largest set holds `v` or else both its neighbours, so the three can become one vertex.
    fn fold(&mut self, v: Vertex, a: Vertex, b: Vertex, changed: &mut Vec<Vertex>) {
        let (kept, gone) = if self.neighbours(a).len() < self.neighbours(b).len() { (b, a) } else { (a, b) };
        self.remove(v, changed);
        for w in self.neighbours[gone as usize].clone() {
            if !self.adjacent(kept, w) {
                self.neighbours[kept as usize].push(w);
                self.neighbours[w as usize].push(kept);
            }
        }
        self.remove(gone, changed);
    }

    /// Suppose that every largest set holds `v`. A neighbour of just one known member could be swapped for it, unless
    /// it has another neighbour in the set: if only one can be that, it is a member too, and if none can, some largest
    /// set does without `v`. `marks` is all zero before and after.
    fn is_unconfined(&self, v: Vertex, marks: &mut [u8]) -> bool {
        let mut members = List::new();
        let mut next = Some(v);
        let mut unconfined = false;
        while let Some(member) = next.take().filter(|_| members.len() < MAX_CONFINING && !unconfined) {
            members.push(member);
            // A member's own mark only has to differ from 0 and 1.
            marks[member as usize] = 2;
            self.neighbours(member).iter().for_each(|&u| marks[u as usize] += 1);
            for &u in members.iter().flat_map(|&member| self.neighbours(member)).filter(|&&u| marks[u as usize] == 1) {
                let mut beyond = self.neighbours(u).iter().filter(|&&w| marks[w as usize] == 0);
                match (beyond.next(), beyond.next()) {
                    (None, _) => {
                        unconfined = true;
                        break;
                    }
                    (Some(&w), None) => next = Some(w),
                    _ => {}
                }
            }
        }
        for &member in &members {
            self.neighbours(member).iter().chain([&member]).for_each(|&u| marks[u as usize] = 0);
        }
        unconfined
    }

    /// A vertex of the highest degree, and among those one whose neighbours have high degrees.
    pub fn pivot(&self) -> Vertex {
        let degree = |v: Vertex| self.neighbours(v).len();
        let weight = |&v: &Vertex| (degree(v), self.neighbours(v).iter().map(|&w| degree(w)).sum::<usize>());
        self.vertices().max_by_key(weight).unwrap_or_default()
    }

    /// The vertices two steps from `v` that miss only a clique of its neighbours.
    pub fn mirrors(&self, v: Vertex) -> Vec<Vertex> {
        let around = self.neighbours(v);
        let mut mirrors: Vec<_> = around.iter().flat_map(|&w| self.neighbours(w)).copied().collect();
        mirrors.sort_unstable();
        mirrors.dedup();
        mirrors.retain(|&u| {
            let missed = || around.iter().filter(|&&w| !self.adjacent(u, w));
            u != v && !self.adjacent(u, v) && missed().all(|&a| missed().all(|&b| a == b || self.adjacent(a, b)))
        });
        mirrors
    }

    /// The connected components of what is left, renumbered, smallest first.
    ///
    /// Renumbering after petgraph's `Bfs`, and not within the search, takes 1.5 times as long on 100,000 vertices.
    pub fn into_components(mut self) -> Vec<Self> {
        let mut places = vec![0; self.order()];
        let mut components = Vec::new();
        for root in self.vertices() {
            if std::mem::replace(&mut self.removed[root as usize], true) {
                continue;
            }
            let mut members = vec![root];
            let mut lists = Vec::new();
            while let Some(&v) = members.get(lists.len()) {
                let mut list = std::mem::take(&mut self.neighbours[v as usize]);
                for w in &mut list {
                    if !std::mem::replace(&mut self.removed[*w as usize], true) {
                        places[*w as usize] = members.len() as Vertex;
                        members.push(*w);
                    }
                    *w = places[*w as usize];
                }
                lists.push(list);
            }
            components.push(Self::from_lists(lists));
        }
        components.sort_by_key(Self::order);
        components
    }
}
