//! What choices force, and the independent parts into which the undecided rest falls.

use super::StableSets;
use crate::graph::{Digraph, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    /// Undecided, and with no neighbour in the set.
    Free,
    /// Outside the set, and still without an arc into it.
    Needy,
    /// In the set, or outside it with an arc into it, or no concern of the part at hand.
    Settled,
}

/// A vertex that is not settled, and whether it is needy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Open(u32);

/// Open vertices in order. They are the whole of a smaller problem, whatever choices led to it.
pub(super) type Part = Box<[Open]>;

impl Open {
    pub fn vertex(self) -> Vertex {
        self.0 >> 1
    }

    pub fn is_free(self) -> bool {
        self.0 & 1 == 0
    }
}

/// The choices so far leave a vertex with no way into the set.
pub(super) struct Conflict;

/// A partial assignment, with unit propagation.
#[derive(Clone)]
pub(super) struct Labels<'a> {
    arcs: &'a Digraph,
    reversed: &'a Digraph,
    of: Vec<Label>,
    /// How many free successors each open vertex has. `peel` and `split` borrow it as scratch space.
    ways: Vec<u32>,
    pending: Vec<Vertex>,
    /// The vertices put in the set since the last `load`.
    pub chosen: Vec<Vertex>,
}

impl<'a> Labels<'a> {
    /// With every vertex settled, until a part is loaded.
    pub fn new(problem: &'a StableSets) -> Self {
        let StableSets { arcs, reversed, .. } = problem;
        let of = vec![Label::Settled; arcs.order()];
        let ways = vec![0; arcs.order()];
        Self { arcs, reversed, of, ways, pending: Vec::new(), chosen: Vec::new() }
    }

    /// Loads the whole digraph, and labels all that is forced in it. Gives the part that was loaded.
    pub fn load_whole(&mut self) -> Result<Part, Conflict> {
        let open = |v: Vertex| Open(v << 1 | u32::from(self.arcs.successors(v).contains(&v)));
        let whole: Part = self.arcs.vertices().map(open).collect();
        self.load(&whole);
        self.pending.extend(self.arcs.vertices());
        self.propagate().map(|()| whole)
    }

    /// Every other vertex must be settled: `clear` and `split` see to that.
    pub fn load(&mut self, part: &[Open]) {
        self.chosen.clear();
        for open in part {
            self.of[open.vertex() as usize] = if open.is_free() { Label::Free } else { Label::Needy };
        }
        for open in part {
            self.ways[open.vertex() as usize] = self.free_successors(open.vertex()).count() as u32;
        }
    }

    pub fn clear(&mut self, part: &[Open]) {
        self.pending.clear();
        for open in part {
            self.of[open.vertex() as usize] = Label::Settled;
        }
    }

    pub fn is_free(&self, v: Vertex) -> bool {
        self.of[v as usize] == Label::Free
    }

    fn is_open(&self, v: Vertex) -> bool {
        self.of[v as usize] != Label::Settled
    }

    pub fn free_successors(&self, v: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        self.arcs.successors(v).iter().copied().filter(|&w| self.is_free(w))
    }

    fn open_predecessors(&self, v: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        self.reversed.successors(v).iter().copied().filter(|&u| self.is_open(u))
    }

    /// How much deciding a free vertex is likely to force. A predecessor counts for more the fewer other ways it has
    /// into the set, and for more still if it is needy.
    pub fn influence(&self, v: Vertex) -> u64 {
        let pressure = |u: Vertex| u64::from(if self.is_free(u) { 16 } else { 48 } / self.ways[u as usize]);
        self.open_predecessors(v).map(pressure).sum::<u64>() + 8 * u64::from(self.ways[v as usize])
    }

    /// Puts a free vertex in the set or keeps it out, and labels all that follows.
    pub fn decide(&mut self, v: Vertex, inside: bool) -> Result<(), Conflict> {
        if inside {
            self.take(v);
        } else {
            self.leave(v, Label::Needy);
        }
        self.propagate()
    }

    fn take(&mut self, v: Vertex) {
        self.of[v as usize] = Label::Settled;
        self.chosen.push(v);
        for &u in self.reversed.successors(v) {
            match self.of[u as usize] {
                Label::Free => self.leave(u, Label::Settled),
                _ => self.of[u as usize] = Label::Settled,
            }
        }
        for &w in self.arcs.successors(v) {
            if self.is_free(w) {
                self.leave(w, Label::Needy);
            }
        }
    }

    fn leave(&mut self, v: Vertex, label: Label) {
        self.of[v as usize] = label;
        self.pending.push(v);
        for &u in self.reversed.successors(v) {
            if self.is_open(u) {
                self.ways[u as usize] -= 1;
                if self.ways[u as usize] <= 1 {
                    self.pending.push(u);
                }
            }
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(v) = self.pending.pop() {
            match (self.of[v as usize], self.ways[v as usize]) {
                (Label::Free, 0) => self.take(v),
                (Label::Needy, 0 | 1) => {
                    let last_way = self.free_successors(v).next().ok_or(Conflict)?;
                    self.take(last_way);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Settles the free vertices that nothing open leads to. Each is in the set exactly when none of its successors
    /// is, and constrains nothing, so the number of solutions stays the same. Only `split` may follow.
    pub fn peel(&mut self, part: &[Open]) {
        for v in part.iter().map(|open| open.vertex()) {
            if self.is_free(v) {
                self.ways[v as usize] = self.open_predecessors(v).count() as u32;
                if self.ways[v as usize] == 0 {
                    self.pending.push(v);
                }
            }
        }
        while let Some(v) = self.pending.pop() {
            self.of[v as usize] = Label::Settled;
            for &w in self.arcs.successors(v) {
                if self.is_free(w) {
                    self.ways[w as usize] -= 1;
                    if self.ways[w as usize] == 0 {
                        self.pending.push(w);
                    }
                }
            }
        }
    }

    /// What is still open in `part`, as parts that share no constraint, largest first. Clears the labels.
    ///
    /// On parts of 20 vertices, petgraph's `Dfs` takes twice as long, even with its map kept from call to call.
    pub fn split(&mut self, part: &[Open]) -> Vec<Part> {
        const UNSEEN: u32 = u32::MAX;
        for open in part {
            self.ways[open.vertex() as usize] = UNSEEN;
        }
        let mut parts: Vec<Vec<Open>> = Vec::new();
        for root in part.iter().map(|open| open.vertex()) {
            if !self.is_open(root) {
                continue;
            }
            if self.ways[root as usize] == UNSEEN {
                let index = parts.len() as u32;
                let mut size = 0;
                self.ways[root as usize] = index;
                self.pending.push(root);
                while let Some(v) = self.pending.pop() {
                    size += 1;
                    // An arc matters only while its head is free.
                    let heads = self.arcs.successors(v).iter().filter(|&&w| self.of[w as usize] == Label::Free);
                    let tails = if self.is_free(v) { self.reversed.successors(v) } else { &[] };
                    for &w in heads.chain(tails.iter().filter(|&&u| self.of[u as usize] != Label::Settled)) {
                        if std::mem::replace(&mut self.ways[w as usize], index) == UNSEEN {
                            self.pending.push(w);
                        }
                    }
                }
                parts.push(Vec::with_capacity(size));
            }
            parts[self.ways[root as usize] as usize].push(Open(root << 1 | u32::from(!self.is_free(root))));
        }
        self.clear(part);
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.into_iter().map(Vec::into_boxed_slice).collect()
    }
}
