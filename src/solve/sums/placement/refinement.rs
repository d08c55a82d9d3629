//! Orders the vertices of a small graph by refined colour, so that isomorphic graphs nearly always come out the same.
//!
//! It does the work of [`relabel`](crate::solve::sums::relabel) many times faster: each vertex has a lane of 16 bits,
//! and a round of refinement is a matrix times a vector. A `black_box` in each loop over the vertices makes the compiler
//! vectorise the lanes, and not that loop.

use std::hint::black_box;

use crate::backend::Kernels;
use crate::solve::sums::archive::KeyKind;
use crate::solve::sums::splitter::Players;

/// The most vertices.
pub(super) const SMALL: usize = 64;
/// The rounds of refinement before ties are first looked for, and between later looks.
const FIRST_ROUNDS: u32 = 4;
const LATER_ROUNDS: u32 = 2;
/// A graph that takes more looks than this is long or very symmetric, and a walk orders it sooner.
const MOST_PASSES: u32 = 24;
/// What a colour is multiplied by for one that kills it, and for one that it kills. Only the first is odd.
const FACTORS: [u16; 2] = [0xCA6B, 0x5E36];

/// For each of the factors and each byte: the factor in the lanes of its bits.
static SPREAD: [[[u16; 8]; 256]; 2] = {
    let mut table = [[[0; 8]; 256]; 2];
    let mut entry = 0;
    while entry < 2 * 256 * 8 {
        let (kind, byte, lane) = (entry >> 11, entry >> 3 & 255, entry & 7);
        table[kind][byte][lane] = FACTORS[kind] * (byte >> lane & 1) as u16;
        entry += 1;
    }
    table
};

/// A move of a small component, with a bit for each of the others.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub players: Players,
    pub kills: u64,
    pub killed_by: u64,
}

/// Writes the key, and gives the number of moves that look like an earlier one. `None` if there is no quick order.
pub(super) fn write_matrix(graph: &[Vertex], key: &mut Vec<u8>) -> Option<u32> {
    Kernels::default().run(
        #[inline(always)]
        || match graph.len() {
            ..=16 => write_in::<16, 1>(graph, key),
            17..=32 => write_in::<32, 2>(graph, key),
            _ => write_in::<SMALL, 4>(graph, key),
        },
    )
}

/// A row of bits is so many `PARTS` of 16.
#[inline(always)]
fn write_in<const LANES: usize, const PARTS: usize>(graph: &[Vertex], key: &mut Vec<u8>) -> Option<u32> {
    let mut factors = [[0u16; LANES]; LANES];
    let factors = &mut factors[..graph.len()];
    for (lanes, vertex) in factors.iter_mut().zip(graph) {
        let Vertex { kills, killed_by, .. } = *black_box(vertex);
        for (place, lanes) in lanes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            *lanes = SPREAD[0][usize::from((killed_by >> (8 * place)) as u8)];
            let victims = SPREAD[1][usize::from((kills >> (8 * place)) as u8)];
            (0..8).for_each(|lane| lanes[lane] ^= victims[lane]);
        }
    }
    let (ranks, repeats) = ranked(graph, factors)?;
    // For each move: a bit for each that it kills, in their new order.
    let mut rows = [[0u16; LANES]; PARTS];
    let mut sides = [0u64; 2];
    for ((factors, &rank), vertex) in factors.iter().zip(&ranks).zip(graph) {
        let factors = *black_box(factors);
        for (part, rows) in rows.iter_mut().enumerate() {
            let bit = (1u64 << (rank % 64) >> (16 * part)) as u16;
            rows.iter_mut().zip(&factors).for_each(|(row, factor)| *row |= (factor & 1).wrapping_neg() & bit);
        }
        sides[0] |= u64::from(vertex.players & 1) << (rank % 64);
        sides[1] |= u64::from(vertex.players >> 1) << (rank % 64);
    }
    key.extend([KeyKind::Matrix as u8, graph.len() as u8]);
    key.extend_from_slice(&sides[0].to_le_bytes()[..2 * PARTS]);
    key.extend_from_slice(&sides[1].to_le_bytes()[..2 * PARTS]);
    let mut ordered = [[[0u8; 2]; PARTS]; LANES];
    for (vertex, &rank) in ranks[..graph.len()].iter().enumerate() {
        for (part, rows) in ordered[usize::from(rank) % LANES].iter_mut().zip(&rows) {
            *part = rows[vertex].to_le_bytes();
        }
    }
    key.extend_from_slice(ordered[..graph.len()].as_flattened().as_flattened());
    Some(repeats)
}

/// The place of each vertex, and how many look like an earlier one. Where refinement leaves a tie, one of the tied
/// vertices is singled out, and refinement carries that choice over to the rest.
#[inline(always)]
fn ranked<const LANES: usize>(graph: &[Vertex], factors: &[[u16; LANES]]) -> Option<([u16; LANES], u32)> {
    let mut colours = [0u16; LANES];
    colours.iter_mut().zip(graph).for_each(|(colour, vertex)| *colour = scrambled(vertex.players.into()));
    let (mut repeats, mut classes) = (0, 0);
    for pass in 0..MOST_PASSES {
        for _ in 0..if pass == 0 { FIRST_ROUNDS } else { LATER_ROUNDS } {
            refine(&mut colours, factors);
        }
        let mut ranks = [0u16; LANES];
        for other in &colours[..graph.len()] {
            let other = *black_box(other);
            ranks.iter_mut().zip(&colours).for_each(|(rank, &own)| *rank += u16::from(other < own));
        }
        let (mut taken, mut tied) = (0u64, 0u64);
        for rank in &ranks[..graph.len()] {
            tied |= taken & 1 << (rank % 64);
            taken |= 1 << (rank % 64);
        }
        if tied == 0 {
            return Some((ranks, repeats));
        }
        if std::mem::replace(&mut classes, taken.count_ones()) >= classes {
            repeats = repeats.max(graph.len() as u32 - classes);
            let chosen = ranks.iter().position(|&rank| u32::from(rank) == tied.trailing_zeros())?;
            colours[chosen] = !colours[chosen];
            classes += 1;
        }
    }
    None
}

#[inline(always)]
fn refine<const LANES: usize>(colours: &mut [u16; LANES], factors: &[[u16; LANES]]) {
    let mut seen = [0u16; LANES];
    for (factors, &colour) in factors.iter().zip(&*colours) {
        for (seen, factor) in seen.iter_mut().zip(black_box(factors)) {
            *seen = seen.wrapping_add(factor.wrapping_mul(colour));
        }
    }
    for (colour, seen) in colours.iter_mut().zip(&seen) {
        *colour = scrambled(seen ^ colour.rotate_left(7));
    }
}

#[inline(always)]
fn scrambled(colour: u16) -> u16 {
    (colour ^ colour >> 7).wrapping_mul(0x9E3B).rotate_left(5)
}
