//! Finding a group of symmetries among the board's automorphisms.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::element::{Element, Inducer};
use super::proof::Prover;
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::automorphisms;
use crate::ground::{Frame, Ground, Play, Position};

/// Every child is compared with each of its images, so of a larger group only a subgroup is used.
const MAX_ORDER: usize = 512;
/// The same cost, as the group's order times the bits of a key.
const MAX_IMAGE_BITS: usize = 1 << 17;
/// The most automorphisms to try, those nearest the generators first.
const MAX_CANDIDATES: usize = 2048;
/// Stop after rewriting this many terms, which takes a few tenths of a second.
const MAX_EFFORT: usize = 2_000_000;
/// A game on a larger board is either trivial or far too large for symmetry to help.
const MAX_SITES: u32 = 1024;

type Group = IndexSet<Element, FxBuildHasher>;

/// A group, identity first, that preserves the rules and the starts. With no starts, every valid position is one.
pub(super) fn find(
    ground: &Ground,
    starts: Option<&[Position]>,
    key_bits: usize,
    budget: &Budget,
) -> Result<Vec<Element>> {
    let frame = &ground.frame;
    let sizes = ground.terms.domain_sizes();
    let mut group = Group::from_iter([Element::identity(sizes.len())]);
    let max_order = MAX_ORDER.min(MAX_IMAGE_BITS / key_bits.max(1));
    if frame.sites > MAX_SITES || frame.slots.len() != sizes.len() || max_order < 2 || key_bits == 0 {
        return Ok(Vec::from_iter(group));
    }
    let starts: FxHashSet<&Position> = starts.into_iter().flatten().collect();
    let inducer = Inducer::new(frame, sizes);
    let mut prover = Prover::new(ground);
    let mut generators = Vec::new();
    let mut refuted = FxHashSet::default();
    let exchanges: &[bool] = if ground.play == Play::Partizan { &[false, true] } else { &[false] };
    for (sites, &exchange) in
        board_automorphisms(frame).iter().flat_map(|sites| exchanges.iter().map(move |e| (sites, e)))
    {
        budget.check()?;
        if prover.effort > MAX_EFFORT || 2 * group.len() > max_order {
            break;
        }
        prover.effort += sizes.len() / 4;
        let Some(element) = inducer.induce(sites, exchange) else { continue };
        if group.contains(&element) || refuted.contains(&element) {
            continue;
        }
        if !starts.iter().all(|start| starts.contains(&element.apply(start))) || !prover.proves(&element, sites) {
            refuted.insert(element);
            continue;
        }
        generators.push(element);
        let larger = closure(group.clone(), &generators, max_order, Element::then);
        prover.effort += larger.len() * generators.len() * sizes.len() / 16;
        if larger.len() <= max_order {
            group = larger;
        } else {
            generators.pop();
        }
    }
    Ok(Vec::from_iter(group))
}

fn board_automorphisms(frame: &Frame) -> IndexSet<Vec<u32>, FxBuildHasher> {
    let mut neighbours = vec![Vec::new(); frame.sites as usize];
    let mut loops = vec![0; frame.sites as usize];
    for &[a, b] in &frame.edges {
        if a == b { loops[a as usize] += 1 } else { neighbours[a as usize].push(b) }
    }
    let generators = automorphisms::generators(&neighbours, &loops).unwrap_or_default();
    let then = |first: &Vec<u32>, second: &Vec<u32>| first.iter().map(|&site| second[site as usize]).collect();
    closure(IndexSet::from_iter([(0..frame.sites).collect()]), &generators, MAX_CANDIDATES, then)
}

/// Multiplies by the generators until nothing is new, or until there are more than `limit` elements.
fn closure<T: Eq + std::hash::Hash>(
    mut elements: IndexSet<T, FxBuildHasher>,
    generators: &[T],
    limit: usize,
    then: impl Fn(&T, &T) -> T,
) -> IndexSet<T, FxBuildHasher> {
    let mut done = 0;
    while done < elements.len() && elements.len() <= limit {
        for generator in generators {
            elements.insert(then(&elements[done], generator));
        }
        done += 1;
    }
    elements
}
