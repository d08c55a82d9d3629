//! Stoppers in simplest form, with their vertices in an order that makes equal ones identical.

use std::cmp::Ordering;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arena::Arena;
use super::order::Order;
use super::sidling::Target;
use crate::cgt::form::Form;
use crate::cgt::store::Forms;
use crate::cgt::{LEFT, RIGHT};
use crate::error::Result;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Stopper {
    Short(Form),
    /// The subpositions from which a loop can be reached. The first is the game itself, and no two are equal.
    Loopy(Arc<[Moves]>),
}

/// Left's options and Right's.
pub(super) type Moves = [Vec<Link>; 2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    Short(Form),
    Vertex(u32),
}

impl Stopper {
    /// `on` for Left and `off` for Right: that player can pass for ever, and the other cannot move.
    pub fn endless(player: usize) -> Self {
        let mut moves = Moves::default();
        moves[player].push(Link::Vertex(0));
        Self::Loopy(Arc::new([moves]))
    }

    fn root(&self) -> Link {
        if let &Self::Short(form) = self { Link::Short(form) } else { Link::Vertex(0) }
    }

    fn vertices(&self) -> &[Moves] {
        if let Self::Loopy(vertices) = self { vertices } else { &[] }
    }
}

impl Forms<'_> {
    /// The graph has to be in simplest form, with no two vertices equal and none loop-free.
    pub(super) fn stopper_at(&self, graph: &[Moves], root: Link) -> Result<Stopper> {
        let root = match root {
            Link::Short(form) => return Ok(Stopper::Short(form)),
            Link::Vertex(root) => root,
        };
        let mut vertices = IndexSet::<u32, FxBuildHasher>::from_iter([root]);
        let mut shorts = Vec::new();
        let mut next = 0;
        while let Some(&vertex) = vertices.get_index(next) {
            for &link in graph[vertex as usize].iter().flatten() {
                match link {
                    Link::Short(form) => shorts.push(form),
                    Link::Vertex(vertex) => drop(vertices.insert(vertex)),
                }
            }
            next += 1;
        }
        self.sort(&mut shorts);
        shorts.dedup();
        let short_ranks: FxHashMap<Form, u32> = shorts.iter().copied().zip(0..).collect();
        // Colour refinement. No two vertices are equal, so it ends with a colour for each, and the root keeps the least.
        let mut colours: FxHashMap<u32, u32> =
            vertices.iter().map(|&vertex| (vertex, u32::from(vertex != root))).collect();
        let mut count = 0;
        loop {
            self.budget.check()?;
            let ranks = |links: &Vec<Link>| {
                let rank = |link: &Link| match link {
                    Link::Short(form) => short_ranks[form],
                    Link::Vertex(vertex) => shorts.len() as u32 + colours[vertex],
                };
                let mut ranks: Vec<u32> = links.iter().map(rank).collect();
                ranks.sort_unstable();
                ranks
            };
            let look = |&vertex: &u32| ((colours[&vertex], graph[vertex as usize].each_ref().map(ranks)), vertex);
            let mut looks: Vec<_> = vertices.iter().map(look).collect();
            looks.sort_unstable();
            let classes = || looks.chunk_by(|a, b| a.0 == b.0);
            if std::mem::replace(&mut count, classes().count()) == count {
                let link = |&rank: &u32| match shorts.get(rank as usize) {
                    Some(&form) => Link::Short(form),
                    None => Link::Vertex(rank - shorts.len() as u32),
                };
                let moves = classes().map(|class| class[0].0.1.each_ref().map(|side| side.iter().map(link).collect()));
                return Ok(Stopper::Loopy(moves.collect()));
            }
            colours.extend(classes().zip(0..).flat_map(|(class, colour)| class.iter().map(move |it| (it.1, colour))));
        }
    }

    pub(super) fn negate_stopper(&mut self, stopper: &Stopper) -> Result<Stopper> {
        let mut negate = |&link: &Link| match link {
            Link::Short(form) => self.negate(form).map(Link::Short),
            Link::Vertex(_) => Ok(link),
        };
        let root = negate(&stopper.root())?;
        let mut graph = Vec::new();
        for moves in stopper.vertices() {
            let mut mirrored = |player: usize| moves[player].iter().map(&mut negate).collect::<Result<Vec<_>>>();
            graph.push([mirrored(RIGHT)?, mirrored(LEFT)?]);
        }
        self.stopper_at(&graph, root)
    }

    /// One side of the sum, which need not be a stopper.
    pub(super) fn add_stoppers(&mut self, g: &Stopper, h: &Stopper, side: usize) -> Result<Stopper> {
        match (g, h) {
            (Stopper::Short(Form::ZERO), other) | (other, Stopper::Short(Form::ZERO)) => return Ok(other.clone()),
            (&Stopper::Short(g), &Stopper::Short(h)) => return self.add(g, h).map(Stopper::Short),
            _ => {}
        }
        let mut pairs = IndexSet::<[Link; 2], FxBuildHasher>::from_iter([[g.root(), h.root()]]);
        let mut graph = Vec::new();
        while let Some(&pair) = pairs.get_index(graph.len()) {
            self.step()?;
            Order::check_size(graph.len())?;
            let mut moves = [Vec::new(), Vec::new()];
            for (place, summand) in [g, h].into_iter().enumerate() {
                // The other summand is no number, so nobody need move in one, and it is given no options.
                let options: Moves = match pair[place] {
                    Link::Short(form) => self.options(form)?.map(|side| side.into_iter().map(Link::Short).collect()),
                    Link::Vertex(vertex) => summand.vertices()[vertex as usize].clone(),
                };
                for (player, option) in
                    [LEFT, RIGHT].into_iter().flat_map(|p| options[p].iter().map(move |&it| (p, it)))
                {
                    let mut after = pair;
                    after[place] = option;
                    moves[player].push(match after {
                        [Link::Short(a), Link::Short(b)] => Target::Value(Stopper::Short(self.add(a, b)?)),
                        _ => Target::Vertex(pairs.insert_full(after).0 as u32),
                    });
                }
            }
            graph.push(moves);
        }
        Ok(self.side_of_graph(&graph, side)?.swap_remove(0))
    }

    pub(super) fn compare_stoppers(&mut self, g: &Stopper, h: &Stopper) -> Result<Option<Ordering>> {
        let [on, off] = [LEFT, RIGHT].map(Stopper::endless);
        let (below, above) = match (g, h) {
            _ if g == h => (true, true),
            _ if *g == off || *h == on => (true, false),
            _ if *g == on || *h == off => (false, true),
            (&Stopper::Short(g), &Stopper::Short(h)) => (self.at_most(g, h)?, self.at_most(h, g)?),
            _ => {
                let mut arena = Arena::default();
                let (g, h) = (arena.include(self, g)?, arena.include(self, h)?);
                let order = Order::of(&arena, self)?;
                (order.at_most(g, h), order.at_most(h, g))
            }
        };
        Ok((below || above).then_some(above.cmp(&below)))
    }
}
