//! Relabellings of slots and tiles that keep the steps and the targets, and so every distance.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::mechanism::{Map, Mechanism, Slots, Step, Targets, compose, identity, inverse, members};
use crate::graph::{Vertex, automorphisms};

/// The most relabellings of the slots that are tried.
const MOST_CANDIDATES: usize = 256;
/// Automorphisms are not looked for in a larger graph, as that cannot be cancelled.
const MOST_VERTICES: usize = 2048;

/// In a position's image, tile `t` is in `slots[s]`, where `s` is the slot that `sources[t]` is in.
#[derive(Clone)]
pub(super) struct Mirror {
    pub slots: Map,
    pub sources: Map,
}

impl Mirror {
    pub fn identity() -> Self {
        Self { slots: identity(), sources: identity() }
    }

    /// `None` unless the relabelling of the slots is proved to keep the steps and the targets.
    fn proved(slots: Map, mechanism: &Mechanism, targets: &Targets, steps: &FxHashSet<&Step>) -> Option<Self> {
        let has_blank = mechanism.blank.is_some();
        let node = |slot: u8| if has_blank { slots[usize::from(slot)] } else { slot };
        let undo = inverse(&slots);
        let image = |step: &Step| Step {
            from: node(step.from),
            to: node(step.to),
            image: compose(&compose(&undo, &step.image), &slots),
        };
        let carried = |&set: &Slots| members(set).fold(0, |image: Slots, slot| image | 1 << slots[slot]);
        let mut sources = identity();
        let mut unmatched: Vec<usize> = (0..mechanism.len()).collect();
        for (source, ways) in targets.by_tile.iter().enumerate() {
            let wanted: Vec<Slots> = ways.iter().map(carried).collect();
            let fits = |&tile: &usize| targets.by_tile[tile] == wanted && (!has_blank || (tile == 0) == (source == 0));
            sources[unmatched.remove(unmatched.iter().position(fits)?)] = source as u8;
        }
        mechanism.steps.iter().all(|step| steps.contains(&image(step))).then_some(Self { slots, sources })
    }
}

/// Some of the mirrors, other than the identity.
pub(super) fn find(mechanism: &Mechanism, targets: &Targets) -> Vec<Mirror> {
    let generators = generators(mechanism, targets);
    let mut candidates = IndexSet::from([identity()]);
    let mut done = 0;
    while let Some(&element) = candidates.get_index(done).filter(|_| candidates.len() < MOST_CANDIDATES) {
        candidates.extend(generators.iter().map(|generator| compose(&element, generator)));
        done += 1;
    }
    let steps = mechanism.steps.iter().collect();
    candidates.into_iter().skip(1).filter_map(|slots| Mirror::proved(slots, mechanism, targets, &steps)).collect()
}

/// From a graph with a vertex for each slot, each step, and each end of each way in which a step carries a tile.
fn generators(mechanism: &Mechanism, targets: &Targets) -> Vec<Map> {
    let len = mechanism.len();
    let blank_ends = if mechanism.blank.is_some() { targets.by_tile[0][0] } else { 0 };
    let mut colours: Vec<u32> = (0..len).map(|slot| (blank_ends >> slot & 1) as u32).collect();
    let mut neighbours: Vec<Vec<Vertex>> = vec![Vec::new(); len];
    let mut add = |colour: u32, joined: Vec<Vertex>| {
        colours.push(colour);
        neighbours.push(joined);
        neighbours.len() as Vertex - 1
    };
    for step in &mechanism.steps {
        let hub = add(2, mechanism.blank.map(|_| step.from.into()).into_iter().collect());
        // A slide is told by its two slots alone.
        if mechanism.blank.is_some() {
            add(3, vec![hub, step.to.into()]);
        }
        let others = (0..).zip(step.image).filter(|&(slot, image)| slot != image);
        for (slot, image) in
            others.filter(|&(slot, image)| mechanism.blank.is_none() || ![slot, image].contains(&step.from))
        {
            let tail = add(4, vec![hub, slot.into()]);
            add(5, vec![tail, image.into()]);
        }
    }
    if neighbours.len() > MOST_VERTICES {
        return Vec::new();
    }
    let on_slots =
        |images: Vec<Vertex>| identity().map(|slot| images[..len].get(usize::from(slot)).map_or(slot, |&to| to as u8));
    automorphisms::generators(&neighbours, &colours).unwrap_or_default().into_iter().map(on_slots).collect()
}
