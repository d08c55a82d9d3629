//! A graph of stoppers that are worked on together, and how they are brought to simplest form.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::order::Order;
use super::stopper::{Link, Moves, Stopper};
use crate::cgt::form::Form;
use crate::cgt::store::Forms;
use crate::cgt::{LEFT, RIGHT};
use crate::error::Result;

pub(super) type Vertex = u32;
pub(super) type Arcs = [Vec<Vertex>; 2];

/// It has no cycle on which the players take turns.
#[derive(Default)]
pub(super) struct Arena {
    pub arcs: Vec<Arcs>,
    /// The vertices that are known to be loop-free values.
    pub shorts: FxHashMap<Form, Vertex>,
    included: FxHashMap<Stopper, Vertex>,
    by_arcs: FxHashMap<Arcs, Vertex>,
}

impl Arena {
    /// The number that the next vertex gets.
    pub fn next(&self) -> Vertex {
        self.arcs.len() as Vertex
    }

    /// A vertex with these options, which exist already.
    pub fn vertex(&mut self, mut arcs: Arcs) -> Vertex {
        for side in &mut arcs {
            side.sort_unstable();
            side.dedup();
        }
        *self.by_arcs.entry(arcs).or_insert_with_key(|arcs| {
            self.arcs.push(arcs.clone());
            self.arcs.len() as Vertex - 1
        })
    }

    pub fn include(&mut self, forms: &mut Forms, stopper: &Stopper) -> Result<Vertex> {
        let graph = match stopper {
            &Stopper::Short(form) => return self.include_form(forms, form),
            Stopper::Loopy(graph) => graph,
        };
        if let Some(&known) = self.included.get(stopper) {
            return Ok(known);
        }
        let first = self.next();
        self.arcs.resize(self.arcs.len() + graph.len(), Arcs::default());
        for (vertex, moves) in (first as usize..).zip(graph.iter()) {
            for player in [LEFT, RIGHT] {
                for &link in &moves[player] {
                    let option = match link {
                        Link::Short(form) => self.include_form(forms, form)?,
                        Link::Vertex(vertex) => first + vertex,
                    };
                    self.arcs[vertex][player].push(option);
                }
            }
        }
        self.included.insert(stopper.clone(), first);
        Ok(first)
    }

    fn include_form(&mut self, forms: &mut Forms, form: Form) -> Result<Vertex> {
        let arena = std::cell::RefCell::new(self);
        forms.fold(form, &mut |_, form| Ok(arena.borrow().shorts.get(&form).copied()), &mut |_, form, arcs| {
            let mut arena = arena.borrow_mut();
            let vertex = arena.vertex(arcs);
            arena.shorts.insert(form, vertex);
            Ok(vertex)
        })
    }

    /// Keeps what can follow the roots, in simplest form and with equal vertices fused, and renumbers the roots.
    pub fn simplify(&mut self, forms: &mut Forms, roots: &mut [&mut [Vertex]]) -> Result<()> {
        let order = Order::of(self, forms)?;
        let classes = order.classes();
        let mut kept = IndexSet::<Vertex, FxBuildHasher>::default();
        for root in roots.iter_mut().flat_map(|roots| roots.iter_mut()) {
            *root = kept.insert_full(classes[*root as usize]).0 as Vertex;
        }
        let mut arcs = Vec::new();
        while let Some(&vertex) = kept.get_index(arcs.len()) {
            forms.budget.check()?;
            arcs.push([LEFT, RIGHT].map(|player| {
                let options = self.simplest_options(vertex, player, &order);
                options.into_iter().map(|option| kept.insert_full(classes[option as usize]).0 as Vertex).collect()
            }));
        }
        let renumbered =
            |(&form, &vertex): (&Form, &Vertex)| Some((form, kept.get_index_of(&classes[vertex as usize])? as Vertex));
        *self = Self { arcs, shorts: self.shorts.iter().filter_map(renumbered).collect(), ..Self::default() };
        Ok(())
    }

    /// With reversible options bypassed and dominated ones left out. Neither changes the value of any stopper.
    fn simplest_options(&self, game: Vertex, player: usize, order: &Order) -> Vec<Vertex> {
        let as_good = |a, b| if player == LEFT { order.at_most(b, a) } else { order.at_most(a, b) };
        let mut pending = self.arcs[game as usize][player].clone();
        let mut seen = FxHashSet::default();
        let mut best: Vec<Vertex> = Vec::new();
        while let Some(option) = pending.pop() {
            if !seen.insert(option) || best.iter().any(|&rival| as_good(rival, option)) {
                continue;
            }
            if let Some(&answer) = self.arcs[option as usize][1 - player].iter().find(|&&answer| as_good(game, answer))
            {
                pending.extend(&self.arcs[answer as usize][player]);
            } else {
                best.retain(|&rival| !as_good(option, rival));
                best.push(option);
            }
        }
        best
    }

    /// The arena has to be simplified.
    pub fn stoppers(&self, forms: &mut Forms, roots: &[Vertex]) -> Result<Vec<Stopper>> {
        let mut links: Vec<Link> = (0..self.next()).map(Link::Vertex).collect();
        for vertex in endings(self.arcs.iter().map(|arcs| arcs.concat()).collect()) {
            let form = |&option: &Vertex| match links[option as usize] {
                Link::Short(form) => form,
                Link::Vertex(_) => unreachable!("a vertex ends only after its options"),
            };
            let options = self.arcs[vertex as usize].each_ref().map(|side| side.iter().map(form).collect());
            links[vertex as usize] = Link::Short(forms.canonical(options)?);
        }
        let linked = |side: &Vec<Vertex>| side.iter().map(|&option| links[option as usize]).collect();
        let graph: Vec<Moves> = self.arcs.iter().map(|arcs| arcs.each_ref().map(linked)).collect();
        let mut made = FxHashMap::<Vertex, Stopper>::default();
        for &root in roots {
            if let std::collections::hash_map::Entry::Vacant(entry) = made.entry(root) {
                entry.insert(forms.stopper_at(&graph, links[root as usize])?);
            }
        }
        Ok(roots.iter().map(|root| made[root].clone()).collect())
    }
}

/// The vertices from which every walk ends, each after its successors.
#[expect(clippy::needless_pass_by_value, reason = "every caller makes the lists for this")]
pub(super) fn endings(successors: Vec<Vec<Vertex>>) -> Vec<Vertex> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (vertex, successors) in (0..).zip(&successors) {
        for &next in successors {
            predecessors[next as usize].push(vertex);
        }
    }
    let mut waiting: Vec<usize> = successors.iter().map(Vec::len).collect();
    let mut ended: Vec<Vertex> =
        (0..).zip(&waiting).filter(|&(_, &count)| count == 0).map(|(vertex, _)| vertex).collect();
    let mut next = 0;
    while let Some(&vertex) = ended.get(next) {
        for &before in &predecessors[vertex as usize] {
            waiting[before as usize] -= 1;
            ended.extend((waiting[before as usize] == 0).then_some(before));
        }
        next += 1;
    }
    ended
}
