//! Which vertex to branch on, so that parts fall apart soon and come up again often.
//!
//! Eliminating vertices of low degree gives a tree decomposition of all but a dense core. The core is decided first;
//! then the bag in the middle of each tree, then the bags in the middle of what that leaves, and so on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::StableSets;
use super::labels::{Labels, Open, Part};
use crate::error::Result;
use crate::graph::{Digraph, Vertex};

/// Separators wider than this are no better than choosing by degree.
const MAX_WIDTH: usize = 40;

pub(super) struct Pivots {
    /// Lower ranks are decided first.
    ranks: Vec<u8>,
}

impl Pivots {
    /// Vertices outside `parts` come last.
    pub fn new(problem: &StableSets, labels: &mut Labels, parts: &[Part]) -> Result<Self> {
        let mut ranks = vec![u8::MAX; problem.arcs.order()];
        for part in parts {
            labels.load(part);
            let constraints = constraints(problem, labels, part);
            labels.clear(part);
            let bags = eliminate(problem, constraints?)?;
            for (open, rank) in part.iter().zip(dissect(&bags)) {
                ranks[open.vertex() as usize] = rank;
            }
        }
        Ok(Self { ranks })
    }

    /// A free vertex of the loaded `part`: of the lowest rank, the one with most to say about others.
    pub fn choose(&self, labels: &Labels, part: &[Open]) -> Vertex {
        let free = part.iter().filter(|open| open.is_free()).map(|open| open.vertex());
        let lowest = free.clone().map(|v| self.ranks[v as usize]).min();
        let candidates = free.filter(|&v| Some(self.ranks[v as usize]) == lowest);
        candidates
            .max_by_key(|&v| labels.influence(v))
            .expect("propagation leaves each needy vertex some free successors")
    }
}

/// For each place in `part`, the places that share a constraint with it; `None` for those of the core.
type Neighbours = Vec<Option<FxHashSet<u32>>>;

fn constraints(problem: &StableSets, labels: &Labels, part: &[Open]) -> Result<Neighbours> {
    let mut neighbours: Neighbours = vec![Some(FxHashSet::default()); part.len()];
    let place = |v: Vertex| part.partition_point(|open| open.vertex() < v) as u32;
    for open in part {
        problem.check()?;
        let v = open.vertex();
        let clause: Vec<_> = labels.free_successors(v).chain(open.is_free().then_some(v)).map(place).collect();
        for &member in &clause {
            let entry = &mut neighbours[member as usize];
            if clause.len() > MAX_WIDTH {
                *entry = None;
            } else if let Some(others) = entry {
                others.extend(clause.iter().filter(|&&other| other != member));
            }
        }
    }
    Ok(neighbours)
}

/// The neighbours that a place had when it was eliminated, and the one of them that went next.
struct Bag {
    members: Vec<u32>,
    parent: Option<u32>,
}

/// Eliminates places by least degree. The core is what cannot be.
fn eliminate(problem: &StableSets, mut neighbours: Neighbours) -> Result<Vec<Option<Bag>>> {
    let degrees = neighbours.iter().zip(0..).filter_map(|(others, v)| Some(Reverse((others.as_ref()?.len(), v))));
    let mut queue: BinaryHeap<Reverse<(usize, u32)>> = degrees.collect();
    let mut bags: Vec<Option<Bag>> = neighbours.iter().map(|_| None).collect();
    let mut times = vec![None; neighbours.len()];
    let mut time = 0_u32;
    while let Some(Reverse((degree @ ..=MAX_WIDTH, v))) = queue.pop() {
        let Some(others) = neighbours[v as usize].take_if(|others| others.len() == degree) else { continue };
        problem.check()?;
        for &w in &others {
            if let Some(theirs) = &mut neighbours[w as usize] {
                theirs.remove(&v);
                theirs.extend(others.iter().filter(|&&other| other != w));
                queue.push(Reverse((theirs.len(), w)));
            }
        }
        bags[v as usize] = Some(Bag { members: others.into_iter().collect(), parent: None });
        time += 1;
        times[v as usize] = Some(time);
    }
    for bag in bags.iter_mut().flatten() {
        bag.parent = bag.members.iter().filter_map(|&w| Some((times[w as usize]?, w))).min().map(|(_, w)| w);
    }
    Ok(bags)
}

/// The rank of each place: 0 in the core, and else the depth of the first central bag that holds it.
fn dissect(bags: &[Option<Bag>]) -> Vec<u8> {
    let links = bags.iter().zip(0..).filter_map(|(bag, v)| Some((v, bag.as_ref()?.parent?)));
    let tree = Digraph::from_arcs(bags.len(), links.flat_map(|(v, parent)| [(v, parent), (parent, v)]));
    let mut ranks: Vec<_> = bags.iter().map(|bag| if bag.is_some() { u8::MAX - 1 } else { 0 }).collect();
    let is_root = |&v: &u32| bags[v as usize].as_ref().is_some_and(|bag| bag.parent.is_none());
    let mut pieces: Vec<_> = tree.vertices().filter(is_root).map(|root| (root, 1)).collect();
    let mut removed = vec![false; bags.len()];
    let mut sizes = vec![0; bags.len()];
    while let Some((root, depth)) = pieces.pop() {
        let mut piece = vec![(root, root)];
        let mut next = 0;
        while let Some(&(v, from)) = piece.get(next) {
            sizes[v as usize] = 1;
            piece.extend(tree.successors(v).iter().filter(|&&w| w != from && !removed[w as usize]).map(|&w| (w, v)));
            next += 1;
        }
        let mut centre = root;
        for &(v, from) in piece.iter().rev() {
            if 2 * sizes[v as usize] > piece.len() {
                centre = v;
                break;
            }
            sizes[from as usize] += sizes[v as usize];
        }
        removed[centre as usize] = true;
        for &v in bags[centre as usize].iter().flat_map(|bag| &bag.members).chain([&centre]) {
            ranks[v as usize] = ranks[v as usize].min(depth);
        }
        pieces.extend(tree.successors(centre).iter().filter(|&&w| !removed[w as usize]).map(|&w| (w, depth + 1)));
    }
    ranks
}
