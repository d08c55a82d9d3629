//! Orders the vertices of a small graph by refined colour, so that isomorphic graphs nearly always come out the same.
//!
//! It does the work of [`relabel`](crate::solve::sums::relabel) several times faster, since its main loops run over
//! one flat list and have no branches to mispredict.

/// The most vertices.
pub(super) const SMALL: usize = 64;
/// With fewer rounds of refinement, many components are solved twice under different keys.
const ROUNDS: u32 = 6;
/// More vertices of one colour than this suggest that refinement stopped short, as it does on a long path.
const MOST_ALIKE: u8 = 4;

/// Two vertices, and the label that says how the first stands to the second.
pub(super) type Pair = [u8; 3];

/// The label of the same pair, seen from its other end.
fn reversed(label: u8) -> u8 {
    (label >> 1 | label << 1) & 3
}

pub(super) struct Refinement {
    pub ranks: [u8; SMALL],
    /// The vertices less the colours.
    pub repeats: u32,
}

impl Refinement {
    #[inline(always)]
    pub fn of(players: &[u8], pairs: &[Pair]) -> Option<Self> {
        let mut padded = refined(players, pairs);
        // No colour is above the padding, so whole vectors can be compared.
        padded[players.len()..].fill(u32::MAX);
        let colours = &padded[..players.len()];
        let vectors = &padded.as_chunks::<8>().0[..players.len().div_ceil(8)];
        let mut ranks = [0; SMALL];
        let mut alike = [0u8; SMALL];
        let mut repeats = 0;
        for (rank, &own) in ranks.iter_mut().zip(colours) {
            let mut less = [0u32; 8];
            for vector in vectors {
                less.iter_mut().zip(vector).for_each(|(less, &colour)| *less += u32::from(colour < own));
            }
            let less = less.iter().sum::<u32>() as usize % SMALL;
            *rank = less as u8;
            repeats += u32::from(alike[less] > 0);
            alike[less] += 1;
        }
        if repeats > 0 {
            if alike.iter().any(|&alike| alike > MOST_ALIKE) {
                return None;
            }
            let tied = (0..colours.len()).map(|vertex| u64::from(alike[usize::from(ranks[vertex])] > 1) << vertex);
            break_ties(tied.sum(), pairs, &mut ranks);
        }
        Some(Self { ranks, repeats })
    }
}

#[inline(always)]
fn refined(players: &[u8], pairs: &[Pair]) -> [u32; SMALL] {
    const FACTORS: [u32; 4] = [0, 0x85EB_CA6B, 0xC2B2_AE35, 1];
    let mut colours = [0; SMALL];
    colours.iter_mut().zip(players).for_each(|(colour, &players)| *colour = scrambled(players.into()));
    for _ in 0..ROUNDS {
        let mut seen = [0u32; SMALL];
        for &[a, b, label] in pairs {
            let (a, b) = (usize::from(a) % SMALL, usize::from(b) % SMALL);
            seen[a] = seen[a].wrapping_add(colours[b].wrapping_mul(FACTORS[usize::from(label & 3)]));
            seen[b] = seen[b].wrapping_add(colours[a].wrapping_mul(FACTORS[usize::from(reversed(label))]));
        }
        for (colour, seen) in colours[..players.len()].iter_mut().zip(seen) {
            *colour = scrambled(seen ^ colour.rotate_left(7));
        }
    }
    colours
}

/// Vertices that share a rank take it and the following ones. Each choice marks the tied neighbours, which go next,
/// so that all the choices within one symmetric part agree.
#[inline(always)]
fn break_ties(mut tied: u64, pairs: &[Pair], ranks: &mut [u8; SMALL]) {
    let members = |set: u64| {
        std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0)
            .map(|rest| rest.trailing_zeros() as usize)
    };
    let mut neighbours = [0u64; SMALL];
    let mut marks = [0u32; SMALL];
    let mut taken = [0u8; SMALL];
    for &[a, b, _] in pairs {
        neighbours[usize::from(a) % SMALL] |= 1 << b;
        neighbours[usize::from(b) % SMALL] |= 1 << a;
    }
    let mut marked = 0;
    while let Some(vertex) = members(if marked == 0 { tied } else { marked }).min_by_key(|&v| (ranks[v], marks[v])) {
        let shared = usize::from(ranks[vertex]);
        ranks[vertex] += taken[shared];
        taken[shared] += 1;
        tied &= !(1 << vertex);
        marked = (marked | neighbours[vertex]) & tied;
        members(neighbours[vertex] & tied).for_each(|near| marks[near] ^= scrambled(u32::from(ranks[vertex]) + 1));
    }
}

fn scrambled(colour: u32) -> u32 {
    (colour ^ colour >> 15).wrapping_mul(0x9E37_79B1).rotate_left(13)
}
