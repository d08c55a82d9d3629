//! Games in which a move cuts an edge, and whatever that parts from the roots is out of play.
//!
//! What meets only at the roots is a sum. What stands on one edge is a [`Stem`], so a tree takes a step for each edge.

mod proof;

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::proof::{Edge, GROUND};
use super::rules::SumRules;
use super::splitter::{ComponentId, Halt, Options, Part, Players, Splitter, Splitting, Stem, room_for_one};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Terms};

pub(super) struct Rooted {
    edges: Vec<Edge>,
    components: IndexSet<Picture, FxBuildHasher>,
    effort: u64,
    budget: Budget,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Picture {
    root: u32,
    strokes: Vec<Stroke>,
    /// A position may be set up with edges in the air that can be cut. They all fall at the next move.
    has_floaters: bool,
}

/// An edge that is there, and who may cut it while it floats and while it is rooted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stroke {
    edge: u32,
    cutters: [Players; 2],
}

pub(super) fn splitter(rules: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<Box<dyn Splitter>>> {
    let rooted = |edges| Rooted { edges, components: IndexSet::default(), effort: 0, budget: budget.clone() };
    Ok(proof::edges(rules, terms, budget)?.map(|edges| Box::new(rooted(edges)) as _))
}

impl Rooted {
    fn ends(&self, stroke: Stroke) -> [u32; 2] {
        self.edges[stroke.edge as usize].ends
    }

    /// The pictures that meet only at the root, and the strokes that do not reach it.
    fn divide(&mut self, root: u32, strokes: &[Stroke]) -> (Vec<Vec<Stroke>>, Vec<Stroke>) {
        self.effort += 2 * strokes.len() as u64;
        let mut ties = UnionFind::new(strokes.len());
        let mut first_at = FxHashMap::default();
        for (place, &stroke) in strokes.iter().enumerate() {
            for end in self.ends(stroke).into_iter().filter(|&end| end != root) {
                ties.union(place, *first_at.entry(end).or_insert(place));
            }
        }
        let mut groups = IndexMap::<usize, Vec<Stroke>, FxBuildHasher>::default();
        ties.into_labeling().into_iter().zip(strokes).for_each(|(tie, &own)| groups.entry(tie).or_default().push(own));
        let (rooted, floating): (_, Vec<_>) =
            groups.into_values().partition(|group| group.iter().any(|&stroke| self.ends(stroke).contains(&root)));
        (rooted, floating.concat())
    }

    fn intern(&mut self, picture: Picture) -> Result<ComponentId> {
        room_for_one(self.components.len(), self.components.capacity(), 64, &self.budget)?;
        Ok(ComponentId(self.components.insert_full(picture).0 as u32))
    }

    /// What stands on a root once the stroke at this place is cut.
    fn without(&mut self, strokes: &[Stroke], place: usize, root: u32) -> Result<Vec<ComponentId>> {
        self.budget.check()?;
        let (rooted, _) = self.divide(root, &[&strokes[..place], &strokes[place + 1..]].concat());
        rooted.into_iter().map(|strokes| self.intern(Picture { root, strokes, has_floaters: false })).collect()
    }
}

impl Splitter for Rooted {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let stroke = |(edge, own): (u32, &Edge)| {
            let code = slots[own.slot.index()];
            (code != own.gone).then(|| Stroke { edge, cutters: own.cutters[code as usize] })
        };
        let strokes: Vec<Stroke> = (0..).zip(&self.edges).filter_map(stroke).collect();
        let (rooted, floating) = self.divide(GROUND, &strokes);
        let has_floaters = floating.iter().any(|stroke| stroke.cutters[0] != 0);
        let part = |strokes: Vec<Stroke>| {
            let slots = strokes.iter().map(|stroke| self.edges[stroke.edge as usize].slot).collect();
            Ok(Part { id: self.intern(Picture { root: GROUND, strokes, has_floaters })?, slots })
        };
        if has_floaters { vec![strokes] } else { rooted }.into_iter().map(part).collect()
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        let Picture { root, strokes, has_floaters } = self.components[id.index()].clone();
        let floating = if has_floaters { self.divide(root, &strokes).1 } else { Vec::new() };
        let mut options = Options::default();
        for (place, stroke) in strokes.iter().enumerate() {
            let players = stroke.cutters[usize::from(!floating.contains(stroke))];
            if players != 0 {
                options.summands.extend(self.without(&strokes, place, root)?);
                options.close(players);
            }
        }
        Ok(options)
    }

    fn stem(&mut self, id: ComponentId) -> Result<Option<Stem>> {
        let Picture { root, strokes, has_floaters } = self.components[id.index()].clone();
        let mut at_root = strokes.iter().enumerate().filter(|&(_, &stroke)| self.ends(stroke).contains(&root));
        let (Some((place, &stroke)), None, false) = (at_root.next(), at_root.next(), has_floaters) else {
            return Ok(None);
        };
        let [a, b] = self.ends(stroke);
        let above = self.without(&strokes, place, if a == root { b } else { a })?;
        Ok(Some(Stem { players: stroke.cutters[1], above }))
    }

    fn len(&self) -> usize {
        self.components.len()
    }

    fn weight(&self, id: ComponentId) -> u32 {
        self.components[id.index()].strokes.len() as u32
    }

    fn may_prune(&self, _: ComponentId) -> bool {
        false
    }

    fn effort(&self) -> u64 {
        self.effort
    }

    fn splitting(&mut self, _: &[Code]) -> Result<Splitting> {
        Ok(Splitting::Early)
    }

    fn method(&self) -> &'static str {
        "a move cuts an edge, so what meets only at the roots is a sum, and what stands on one edge an ordinal sum"
    }
}
