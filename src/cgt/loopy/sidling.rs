//! The sides of any game graph, one strong component at a time.
//!
//! The onside is the greatest solution of the equations `v = {options of v}`. *Sidling* starts from `on` and applies
//! them until nothing changes; every step is an upper bound, so a fixed point is the onside, with no doubt left.
//! Sidling alone would only creep towards a value such as `over`, so now and then the graph is *unravelled*: play goes
//! on in it until the players have taken turns so many times running, and only then passes to the bounds so far. That
//! is a stopper, and a bound too, and it keeps the loops on which one player moves twice. The offside starts from `off`.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::arena::{Arcs, Arena, Vertex, endings};
use super::order::MOST_VERTICES;
use super::stopper::Stopper;
use crate::cgt::store::{Forms, Options};
use crate::cgt::{LEFT, RIGHT};
use crate::error::{Error, Result};

/// How many times running the players may take turns, in one unravelling after another.
const RUNS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/// Where a move leads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Target<T> {
    Vertex(u32),
    /// Out of the graph, to a game whose value is known.
    Value(T),
}

type Moves = [Vec<Target<Stopper>>; 2];

/// A strong component. Its vertices are numbered from 0, and the values that it leads out to follow them.
struct Knot {
    arcs: Vec<Arcs>,
    arena: Arena,
    /// In the arena: the bound so far on each vertex, and then each way out.
    values: Vec<Vertex>,
}

impl Forms<'_> {
    /// The value of each vertex if this player wins endless play.
    pub(super) fn side_of_graph(&mut self, graph: &[Moves], side: usize) -> Result<Vec<Stopper>> {
        let mut digraph = DiGraph::<(), ()>::new();
        for _ in graph {
            digraph.add_node(());
        }
        for (from, moves) in graph.iter().enumerate() {
            for target in moves.iter().flatten() {
                if let &Target::Vertex(to) = target {
                    digraph.add_edge(NodeIndex::new(from), to.into(), ());
                }
            }
        }
        let mut values: Vec<Option<Stopper>> = vec![None; graph.len()];
        for members in kosaraju_scc(&digraph) {
            let places: FxHashMap<usize, u32> = members.iter().map(|member| member.index()).zip(0..).collect();
            let within = |target: &Target<Stopper>| match *target {
                Target::Vertex(to) => {
                    values[to as usize].clone().map_or_else(|| Target::Vertex(places[&(to as usize)]), Target::Value)
                }
                Target::Value(_) => target.clone(),
            };
            let moves =
                |member: &NodeIndex| graph[member.index()].each_ref().map(|side| side.iter().map(within).collect());
            let found = self.side_of_knot(&members.iter().map(moves).collect::<Vec<_>>(), side)?;
            members.iter().zip(found).for_each(|(member, value)| values[member.index()] = Some(value));
        }
        Ok(values.into_iter().flatten().collect())
    }

    fn side_of_knot(&mut self, graph: &[Moves], side: usize) -> Result<Vec<Stopper>> {
        let short = |target: &Target<Stopper>| {
            if let Target::Value(Stopper::Short(form)) = *target { Some(form) } else { None }
        };
        if let [only] = graph
            && let [Some(left), Some(right)] =
                only.each_ref().map(|side| side.iter().map(short).collect::<Option<Options>>())
        {
            return Ok(vec![Stopper::Short(self.canonical([left, right])?)]);
        }
        let mut knot = Knot::new(self, graph, side)?;
        if knot.is_stopper() {
            knot.copy(self)?;
        } else {
            knot.sidle(self)?;
        }
        knot.arena.stoppers(self, &knot.values[..graph.len()])
    }
}

impl Knot {
    fn new(forms: &mut Forms, graph: &[Moves], side: usize) -> Result<Self> {
        let mut arena = Arena::default();
        let mut values = vec![arena.include(forms, &Stopper::endless(side))?; graph.len()];
        let mut arcs = vec![Arcs::default(); graph.len()];
        for (arcs, moves) in arcs.iter_mut().zip(graph) {
            for (player, target) in [LEFT, RIGHT].into_iter().flat_map(|p| moves[p].iter().map(move |it| (p, it))) {
                arcs[player].push(match target {
                    &Target::Vertex(vertex) => vertex,
                    Target::Value(value) => {
                        values.push(arena.include(forms, value)?);
                        values.len() as Vertex - 1
                    }
                });
            }
        }
        Ok(Self { arcs, arena, values })
    }

    fn size(&self) -> Vertex {
        self.arcs.len() as Vertex
    }

    fn is_stopper(&self) -> bool {
        let turn = |vertex: usize, player: usize| {
            let inner = self.arcs[vertex][player].iter().filter(|&&to| to < self.size());
            inner.map(|&to| 2 * to + 1 - player as Vertex).collect()
        };
        let turns = 2 * self.arcs.len();
        endings((0..turns).map(|place| turn(place / 2, place % 2)).collect()).len() == turns
    }

    /// Adds a copy of the knot to the arena. Each player's moves lead to the copy that begins at a vertex, or else to
    /// the values so far.
    fn add_copy(&mut self, leads: [Option<Vertex>; 2]) {
        let size = self.size();
        for arcs in &self.arcs {
            self.arena.arcs.push([LEFT, RIGHT].map(|player| {
                let lead = |&to: &Vertex| {
                    leads[player].filter(|_| to < size).map_or(self.values[to as usize], |first| first + to)
                };
                arcs[player].iter().map(lead).collect()
            }));
        }
    }

    /// The copy that begins at this vertex gives the new values.
    fn adopt(&mut self, forms: &mut Forms, first: Vertex) -> Result<()> {
        let size = self.arcs.len();
        self.values[..size].iter_mut().zip(first..).for_each(|(value, vertex)| *value = vertex);
        self.arena.simplify(forms, &mut [&mut self.values])
    }

    fn copy(&mut self, forms: &mut Forms) -> Result<()> {
        let first = self.arena.next();
        self.add_copy([Some(first); 2]);
        self.adopt(forms, first)
    }

    fn sidle(&mut self, forms: &mut Forms) -> Result<()> {
        for run in RUNS {
            for _ in 0..4 + 2 * run {
                if self.step(forms)? {
                    return Ok(());
                }
            }
            let room = (MOST_VERTICES / 2).saturating_sub(self.arena.arcs.len()) / (2 * self.arcs.len());
            if room > 0 {
                self.unravel(forms, run.min(room))?;
            }
        }
        if self.step(forms)? {
            return Ok(());
        }
        Err(Error::limit("no stoppers were found for the sides of this game, and there may be none")
            .advise("`outcome` needs no value"))
    }

    /// Applies the equations once, and says whether they held already.
    fn step(&mut self, forms: &mut Forms) -> Result<bool> {
        let value = |side: &Vec<Vertex>| side.iter().map(|&to| self.values[to as usize]).collect();
        let mut next: Vec<Vertex> =
            self.arcs.iter().map(|arcs| self.arena.vertex(arcs.each_ref().map(value))).collect();
        self.arena.simplify(forms, &mut [&mut next, &mut self.values])?;
        let values = &mut self.values[..next.len()];
        let is_fixed = *values == next;
        values.copy_from_slice(&next);
        Ok(is_fixed)
    }

    fn unravel(&mut self, forms: &mut Forms, run: usize) -> Result<()> {
        let (first, size) = (self.arena.next(), self.size());
        // There is a copy for each player who may have moved last, and each number of turns taken running.
        let copy = |last: usize, turns: usize| (turns < run).then(|| first + (2 * turns + last) as Vertex * size);
        for turns in 0..run {
            self.add_copy([copy(LEFT, 0), copy(RIGHT, turns + 1)]);
            self.add_copy([copy(LEFT, turns + 1), copy(RIGHT, 0)]);
        }
        let fresh = self.arena.next();
        self.add_copy([copy(LEFT, 0), copy(RIGHT, 0)]);
        self.adopt(forms, fresh)
    }
}
