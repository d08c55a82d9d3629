//! Symmetry: a space stores only the least position of each orbit.
//!
//! The candidates are the board's automorphisms, with and without the exchange of players, and swaps of two values.
//! Each is tried on sampled positions, and then proved. One that moves a start is used if play reaches the start's
//! image, or for an outcome at some other position, where nothing is counted. Counts are weighted by the size of the
//! orbit.

mod candidates;
mod element;
mod image;
mod logic;
mod proof;
mod recurrence;
mod search;
mod trial;

use std::sync::Arc;

pub(crate) use self::element::Element;
use super::Starts;
use crate::backend::{Circuit, Kernels, LANES, Lanes, Layout, Machine, Registers, Tape, Wire};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Compilable, Ground, Position, SlotId};

/// The symmetries of the board under which the rules are the very same terms, without the identity.
pub(crate) fn symmetries_of_rules(ground: &Arc<Ground>, budget: &Budget) -> Result<Vec<Element>> {
    Ok(search::of_terms(&Compilable::Flat(Arc::clone(ground)), budget)?.split_off(1))
}

/// A group that preserves a game's rules and its set of positions.
#[derive(Clone, Default)]
pub(crate) struct Symmetry(Option<Arc<Group>>);

/// Relabelling a batch that lies on its side mostly just renames registers, so all the work is done by programs.
struct Group {
    /// Without the identity.
    elements: Vec<Element>,
    /// For each element, the slot that it sends to each slot.
    sources: Vec<Vec<SlotId>>,
    kernels: Kernels,
    words: usize,
    bits: usize,
    /// For each element, whether it leaves the position as it is.
    fixing: Tape,
    /// The bits of the key itself, and then of its image under each element.
    images: Tape,
}

impl Symmetry {
    /// The group of [`symmetries_of_rules`], which holds at any position.
    pub fn of_rules(machine: &Machine, budget: &Budget) -> Result<Self> {
        let Some(rules) = machine.rules() else { return Ok(Self::default()) };
        Ok(Self::of(search::of_terms(rules, budget)?, machine))
    }

    /// A group that preserves play from the starts. `keys` are those of some of them.
    pub(super) fn of_play(machine: &Machine, starts: &Starts, keys: Vec<u64>, budget: &Budget) -> Result<Self> {
        let Some(rules) = machine.rules() else { return Ok(Self::default()) };
        Ok(Self::of(search::of_play(machine, rules, starts, keys, budget)?, machine))
    }

    /// A group that holds at every position, whether or not play reaches it. `keys` are some to try it on.
    pub fn everywhere(machine: &Machine, keys: Vec<u64>, budget: &Budget) -> Result<Self> {
        Self::of_play(machine, &Starts::All, keys, budget)
    }

    /// The group of a saved table, from its elements but for the identity. `None` if they are too many.
    pub fn stored(elements: Vec<Element>, layout: &Layout) -> Option<Self> {
        let group = |elements| Arc::new(Group::new(elements, layout, Kernels::default()));
        (elements.len() < search::MAX_ORDER).then(|| Self((!elements.is_empty()).then(|| group(elements))))
    }

    fn of(mut group: Vec<Element>, machine: &Machine) -> Self {
        let elements = group.split_off(1);
        Self((!elements.is_empty()).then(|| Arc::new(Group::new(elements, &machine.layout, machine.kernels))))
    }

    pub fn order(&self) -> usize {
        self.elements().len() + 1
    }

    pub fn exchanges_players(&self) -> bool {
        self.elements().iter().any(|element| element.exchanges_players)
    }

    /// The position itself, and then its image under each other element.
    pub fn images<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Position> + 'a {
        std::iter::once(position.clone()).chain(self.elements().iter().map(|element| element.apply(position)))
    }

    /// The least position of an orbit.
    pub fn least(&self, position: &Position) -> Position {
        let mut least = position.clone();
        let Some(group) = &self.0 else { return least };
        for (element, sources) in group.elements.iter().zip(&group.sources) {
            // Most images are ruled out by their first few slots.
            let image = sources.iter().map(|source| element.code(source.index(), position.slots[source.index()]));
            if image.le(least.slots.iter().copied()) {
                least = least.min(element.apply(position));
            }
        }
        least
    }

    /// Replaces each key by the least of its orbit.
    pub fn canonicalise(&self, keys: &mut [u64], registers: &mut Registers) {
        self.canonicalise_by(false, keys, registers);
    }

    /// The same, perhaps taking the lowest bit of a key as its most significant.
    pub fn canonicalise_by(&self, is_backwards: bool, keys: &mut [u64], registers: &mut Registers) {
        let Some(group) = &self.0 else { return };
        for keys in keys.chunks_mut(LANES * group.words) {
            registers.load(group.kernels, keys, group.words);
            registers.run(group.kernels, &group.images);
            registers.write_least(
                group.kernels,
                &group.images,
                0..self.order() * group.bits,
                group.bits,
                is_backwards,
                keys,
            );
        }
    }

    /// For a batch of so many keys, which the registers still hold if they have just been expanded.
    pub fn orbit_sizes(&self, count: usize, registers: &mut Registers) -> OrbitSizes {
        let order = self.order() as u16;
        let mut orbits = OrbitSizes { short: Lanes::NONE, sizes: [order; LANES] };
        let Some(group) = &self.0 else { return orbits };
        registers.run(group.kernels, &group.fixing);
        let batch = Lanes::first(count);
        let mut fixers = [1; LANES];
        for element in 0..group.elements.len() {
            let fixed = registers.output(&group.fixing, element) & batch;
            if fixed.any() {
                fixed.for_each(|lane| fixers[lane] += 1);
                orbits.short = orbits.short | fixed;
            }
        }
        orbits.short.for_each(|lane| orbits.sizes[lane] = order / fixers[lane]);
        orbits
    }

    /// Replaces `orbits` by every position in the orbit of a key of the batch, each once.
    pub fn unfold(&self, keys: &[u64], words: usize, registers: &mut Registers, orbits: &mut Orbits) {
        let count = keys.len() / words;
        keys.clone_into(&mut orbits.keys);
        orbits.origins.clear();
        orbits.origins.extend((0..self.order()).flat_map(|_| 0..count as u16));
        let Some(group) = &self.0 else { return };
        registers.load(group.kernels, keys, words);
        let sizes = self.orbit_sizes(count, registers).sizes;
        registers.run(group.kernels, &group.images);
        orbits.keys.resize(keys.len() * self.order(), 0);
        for (element, images) in orbits.keys.chunks_exact_mut(keys.len()).enumerate().skip(1) {
            registers.write_least(
                group.kernels,
                &group.images,
                element * group.bits..(element + 1) * group.bits,
                group.bits,
                false,
                images,
            );
        }
        let mut repeats = Vec::new();
        for lane in (0..count).filter(|&lane| usize::from(sizes[lane]) < self.order()) {
            let key = |i: usize| &orbits.keys[i * words..][..words];
            let mut images: Vec<usize> = (lane..orbits.origins.len()).step_by(count).collect();
            images.sort_unstable_by_key(|&i| key(i));
            repeats.extend(images.windows(2).filter(|pair| key(pair[0]) == key(pair[1])).map(|pair| pair[1]));
        }
        repeats.sort_unstable();
        for &repeat in repeats.iter().rev() {
            orbits.origins.swap_remove(repeat);
            orbits.keys.copy_within(orbits.origins.len() * words.., repeat * words);
            orbits.keys.truncate(orbits.origins.len() * words);
        }
    }

    /// Without the identity.
    pub fn elements(&self) -> &[Element] {
        self.0.as_ref().map_or(&[], |group| &group.elements)
    }
}

/// The size of the orbit in each lane of a batch.
pub(crate) struct OrbitSizes {
    pub sizes: [u16; LANES],
    /// The lanes in which it is less than the order of the group.
    pub short: Lanes,
}

impl Default for OrbitSizes {
    fn default() -> Self {
        Self { sizes: [1; LANES], short: Lanes::NONE }
    }
}

#[derive(Default)]
pub(crate) struct Orbits {
    pub keys: Vec<u64>,
    /// For each key, the place in the batch of the one that it is an image of.
    pub origins: Vec<u16>,
}

impl Group {
    fn new(elements: Vec<Element>, layout: &Layout, kernels: Kernels) -> Self {
        let mut circuit = Circuit::new(layout.words);
        let key: Vec<Wire> = (0..layout.bits).map(Wire::input).collect();
        let mut fixing = Vec::new();
        let mut images = key.clone();
        for element in &elements {
            let image = image_wires(element, layout, &mut circuit);
            let same: Vec<Wire> = image.iter().zip(&key).map(|(&new, &old)| !circuit.xor(new, old)).collect();
            fixing.push(circuit.all(same));
            images.extend(image);
        }
        let [fixing, images] = [fixing, images].map(|outputs| circuit.tape(&outputs));
        let sources = elements.iter().map(Element::sources).collect();
        Self { elements, sources, kernels, words: layout.words, bits: layout.bits, fixing, images }
    }
}

fn image_wires(element: &Element, layout: &Layout, circuit: &mut Circuit) -> Vec<Wire> {
    let mover = if element.exchanges_players { !Wire::input(0) } else { Wire::input(0) };
    let mut image = vec![mover; layout.bits];
    for (slot, (&to, codes)) in layout.slots().zip(element.slots.iter().zip(&element.codes)) {
        let old: Vec<Wire> = layout.field(slot).map(Wire::input).collect();
        for (i, bit) in layout.field(to).enumerate() {
            image[bit] = match codes {
                Some(codes) => circuit.look_up(&old, &codes.iter().map(|code| code >> i & 1 == 1).collect::<Vec<_>>()),
                None => old[i],
            };
        }
    }
    image
}
