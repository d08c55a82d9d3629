//! A relabelling of positions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ground::{Atom, Code, Frame, Position, SlotId, Term, Terms};

/// Sends each slot to a slot, and each of its codes to a code of that slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Element {
    pub slots: Vec<SlotId>,
    /// For each slot; `None` where every code stays itself.
    pub codes: Vec<Option<Arc<[Code]>>>,
    pub exchanges_players: bool,
}

impl Element {
    pub fn identity(slots: usize) -> Self {
        Self { slots: (0..slots as u32).map(SlotId).collect(), codes: vec![None; slots], exchanges_players: false }
    }

    pub fn code(&self, slot: usize, code: Code) -> Code {
        self.codes[slot].as_ref().map_or(code, |codes| codes[code as usize])
    }

    /// The slot that is sent to each slot.
    pub fn sources(&self) -> Vec<SlotId> {
        let images: Vec<u32> = self.slots.iter().map(|image| image.0).collect();
        inverted(&images).into_iter().map(SlotId).collect()
    }

    pub fn apply(&self, position: &Position) -> Position {
        let mut slots = vec![0; self.slots.len()];
        for (slot, (image, &code)) in self.slots.iter().zip(&position.slots).enumerate() {
            slots[image.index()] = self.code(slot, code);
        }
        Position { slots, mover: position.mover ^ u8::from(self.exchanges_players) }
    }

    /// The code of each slot in the image of a position, in terms of the position itself.
    pub fn codes_of_image(&self, terms: &mut Terms) -> Vec<(SlotId, Term)> {
        let mut codes = Vec::new();
        for ((slot, &image), table) in (0..).map(SlotId).zip(&self.slots).zip(&self.codes) {
            let mut code = terms.slot(slot);
            if let Some(table) = table {
                code = terms.table(code, &table.iter().map(|&code| code.into()).collect::<Vec<_>>());
            }
            codes.push((image, code));
        }
        codes
    }

    /// This one, and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        let codes =
            self.slots.iter().zip(&self.codes).map(|(image, codes)| match (codes, &next.codes[image.index()]) {
                (Some(first), Some(second)) => {
                    unless_identity(first.iter().map(|&code| second[code as usize]).collect())
                }
                (only, None) | (None, only) => only.clone(),
            });
        Self {
            slots: self.slots.iter().map(|image| next.slots[image.index()]).collect(),
            codes: codes.collect(),
            exchanges_players: self.exchanges_players != next.exchanges_players,
        }
    }
}

pub(super) fn inverted(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(point, &image)| inverse[image as usize] = point);
    inverse
}

fn unless_identity(codes: Arc<[Code]>) -> Option<Arc<[Code]>> {
    (!codes.iter().copied().eq(0..codes.len() as Code)).then_some(codes)
}

/// A change of the names of things.
pub(super) struct Relabelling {
    /// An automorphism of the board.
    pub sites: Vec<u32>,
    pub exchanges_players: bool,
    pub swap: Option<Swap>,
}

/// Two [other values](Atom::Other) that change places.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Swap {
    pub values: [u64; 2],
    /// Where they do so: each a field, with the place of an index or `None` for its domain.
    pub places: Vec<(u32, Option<usize>)>,
}

/// Works out what a relabelling does to positions.
pub(super) struct Inducer<'a> {
    frame: &'a Frame,
    sizes: &'a [u32],
    slots: FxHashMap<(u32, &'a [Atom]), SlotId>,
    /// The edges between two sites.
    bundles: FxHashMap<[u32; 2], Vec<u32>>,
}

impl<'a> Inducer<'a> {
    pub fn new(frame: &'a Frame, sizes: &'a [u32]) -> Self {
        let slots = (0..).zip(&frame.slots).map(|(id, slot)| ((slot.field, &slot.indices[..]), SlotId(id))).collect();
        let mut bundles: FxHashMap<_, Vec<_>> = FxHashMap::default();
        (0..).zip(&frame.edges).for_each(|(edge, &ends)| bundles.entry(ends).or_default().push(edge));
        Self { frame, sizes, slots, bundles }
    }

    /// `None` if the slots or their domains are not carried onto each other.
    pub fn induce(&self, relabelling: &Relabelling) -> Option<Element> {
        let exchanges_players = relabelling.exchanges_players;
        let mut element = Element { slots: Vec::new(), codes: Vec::new(), exchanges_players };
        let mut known_codes = FxHashMap::default();
        let mut hit = vec![false; self.sizes.len()];
        for (slot, &size) in self.frame.slots.iter().zip(self.sizes) {
            let image_of = |atom: &Atom, place: Option<usize>| {
                let swap = relabelling.swap.as_ref().filter(|swap| swap.places.contains(&(slot.field, place)));
                match (atom, swap.map(|swap| swap.values)) {
                    (&Atom::Other(value), Some([a, b])) if value == a || value == b => Some(Atom::Other(value ^ a ^ b)),
                    _ => self.image(atom, relabelling),
                }
            };
            let indices = slot.indices.iter().enumerate().map(|(place, atom)| image_of(atom, Some(place)));
            let image = *self.slots.get(&(slot.field, &indices.collect::<Option<Vec<_>>>()?[..]))?;
            if self.sizes[image.index()] != size || std::mem::replace(&mut hit[image.index()], true) {
                return None;
            }
            element.slots.push(image);
            element.codes.push(match (&slot.domain, &self.frame.slots[image.index()].domain) {
                (None, None) => None,
                (Some(from), Some(to)) => {
                    let images = || from.iter().map(|atom| image_of(atom, None)).collect::<Option<Vec<_>>>();
                    let codes = || matched(&images()?, to).map(unless_identity);
                    known_codes.entry((slot.field, from.as_ptr(), to.as_ptr())).or_insert_with(codes).clone()?
                }
                _ => return None,
            });
        }
        Some(element)
    }

    fn image(&self, atom: &Atom, relabelling: &Relabelling) -> Option<Atom> {
        Some(match atom {
            Atom::Site(site) => Atom::Site(*relabelling.sites.get(*site as usize)?),
            Atom::Edge(edge) => Atom::Edge(self.edge_image(*edge, &relabelling.sites)?),
            Atom::Player(player) => Atom::Player(player ^ u8::from(relabelling.exchanges_players)),
            Atom::List(atoms) => {
                Atom::List(atoms.iter().map(|atom| self.image(atom, relabelling)).collect::<Option<_>>()?)
            }
            Atom::Other(_) => atom.clone(),
        })
    }

    fn edge_image(&self, edge: u32, sites: &[u32]) -> Option<u32> {
        let between = |[a, b]: [u32; 2]| {
            let both_ways = [[a, b], [b, a]].into_iter().take(if a == b { 1 } else { 2 });
            both_ways.filter_map(|ends| self.bundles.get(&ends)).flatten().copied()
        };
        let ends = *self.frame.edges.get(edge as usize)?;
        let place = between(ends).position(|parallel| parallel == edge)?;
        between(ends.map(|end| sites[end as usize])).nth(place)
    }
}

/// The place of each atom in `domain`, if they are the same atoms.
fn matched(atoms: &[Atom], domain: &[Atom]) -> Option<Arc<[Code]>> {
    let mut places: FxHashMap<&Atom, Code> = domain.iter().zip(0..).collect();
    atoms.iter().map(|atom| places.remove(atom)).collect()
}
