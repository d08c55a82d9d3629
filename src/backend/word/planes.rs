//! Positions in bit planes.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ground::{Code, Ground, SlotId};

/// A field lies in planes if its values are few, or fairly few and its slots many. Each pair is the largest domain
/// and the fewest slots.
const IN_PLANES: [(u32, usize); 2] = [(4, 2), (16, 16)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit {
    pub word: usize,
    pub lane: u32,
}

/// Where the slots lie in the words of a state. The mover is not among them.
///
/// In a field of small values each bit of the code has a plane, in which the slots follow one another. Any other slot
/// has its bits side by side in one word.
#[derive(Clone, Debug)]
pub(crate) struct Planes {
    pub words: usize,
    /// For each slot, the bits of its code from the lowest.
    bits: Vec<SmallVec<[Bit; 4]>>,
    is_sliced: Vec<bool>,
}

impl Planes {
    pub fn new(ground: &Ground) -> Self {
        let sizes = ground.terms.domain_sizes();
        let width = |slot: usize| u32::BITS - sizes[slot].saturating_sub(1).leading_zeros();
        let field = |slot: usize| ground.frame.slots.get(slot).map(|slot| slot.field);
        let slots: Vec<usize> = (0..sizes.len()).collect();
        let mut planes =
            Self { words: 0, bits: vec![SmallVec::new(); sizes.len()], is_sliced: vec![false; sizes.len()] };
        let mut used = Vec::new();
        for alike in slots.chunk_by(|&a, &b| field(a) == field(b) && sizes[a] == sizes[b]) {
            let size = sizes[alike[0]];
            if size > 1 && IN_PLANES.iter().any(|&(largest, fewest)| size <= largest && alike.len() >= fewest) {
                for stretch in alike.chunks(64) {
                    for _ in 0..width(stretch[0]) {
                        let (word, lanes) = first_fit(&mut used, stretch.len() as u32);
                        stretch.iter().zip(lanes).for_each(|(&slot, lane)| planes.bits[slot].push(Bit { word, lane }));
                    }
                }
                for &slot in alike {
                    planes.is_sliced[slot] = true;
                }
            }
        }
        for slot in slots.into_iter().filter(|&slot| !planes.is_sliced[slot]) {
            let (word, lanes) = first_fit(&mut used, width(slot));
            planes.bits[slot].extend(lanes.map(|lane| Bit { word, lane }));
        }
        planes.words = used.len().max(1);
        planes
    }

    pub fn bits(&self, slot: SlotId) -> &[Bit] {
        &self.bits[slot.index()]
    }

    pub fn is_in_planes(&self, slot: SlotId) -> bool {
        self.is_sliced[slot.index()]
    }

    /// Replaces a slot's code.
    pub fn write(&self, state: &mut [u64], slot: SlotId, code: Code) {
        for (i, bit) in self.bits(slot).iter().enumerate() {
            state[bit.word] = state[bit.word] & !(1 << bit.lane) | u64::from(code >> i & 1) << bit.lane;
        }
    }

    pub fn pack(&self, codes: &[Code], state: &mut [u64]) {
        (0..).zip(codes).for_each(|(slot, &code)| self.write(state, SlotId(slot), code));
    }

    pub fn unpack(&self, state: &[u64]) -> Vec<Code> {
        let code =
            |bits: &[Bit]| bits.iter().rfold(0, |code, bit| code << 1 | (state[bit.word] >> bit.lane & 1) as Code);
        self.bits.iter().map(|bits| code(bits)).collect()
    }
}

/// Takes some lanes of a word that has room. `used` counts the lanes that are taken in each.
fn first_fit(used: &mut Vec<u32>, lanes: u32) -> (usize, Range<u32>) {
    // Looking only at the last few keeps this linear.
    let word = (used.len().saturating_sub(8)..used.len()).find(|&word| used[word] + lanes <= 64).unwrap_or_else(|| {
        used.push(0);
        used.len() - 1
    });
    used[word] += lanes;
    (word, used[word] - lanes..used[word])
}
