//! How large a game is, in a few seconds.

use num_bigint::BigUint;

use super::region::{Glimpse, Origin};
use super::{Game, puzzle};
use crate::error::Result;
use crate::ground::Position;
use crate::space::seconds_a_position;

/// So many positions are counted in about the time that sampling takes.
const COUNTED: u64 = 2_000_000;
/// The bytes for a position of a space that is too small to be packed, beside its key.
const PLAIN_POSITION: f64 = 16.0;

/// The positions of a game, and what listing them would take.
pub(crate) struct Size {
    pub positions: BigUint,
    pub basis: Basis,
    /// In bytes.
    pub memory: f64,
    pub disk: f64,
    pub seconds: f64,
}

/// How far a number of positions can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Basis {
    Exact,
    /// Two samples met often enough to measure it.
    Sampled,
    /// It is carried beyond where the samples met.
    Extrapolated,
}

impl Game {
    /// Of the whole game, or of what can follow one position.
    pub fn size(&self, from: Option<&Position>) -> Result<Size> {
        let origin = from.map_or(Origin::Whole, |from| self.origin(from));
        let outlook = match self.glance(&origin)? {
            Glimpse::Large(outlook) => outlook,
            Glimpse::Listed(region) => {
                let machine = &region.space.machine;
                let count = region.space.positions() as f64;
                let disk = count * (8 * machine.layout.words + 1) as f64;
                let memory = disk + count * PLAIN_POSITION;
                let seconds = count * seconds_a_position(machine);
                return Ok(Size {
                    positions: region.space.positions().into(),
                    basis: Basis::Exact,
                    memory,
                    disk,
                    seconds,
                });
            }
        };
        let exact = match self.counted_by_group(&origin)? {
            None if outlook.first_estimate()?.positions < COUNTED as f64 => {
                self.region_in_passing(from, COUNTED)?.map(|region| region.space.positions().into())
            }
            count => count,
        };
        let estimate = if exact.is_some() { outlook.first_estimate()? } else { outlook.widest_estimate()? };
        let basis = match exact {
            Some(_) => Basis::Exact,
            None if estimate.is_sure => Basis::Sampled,
            None => Basis::Extrapolated,
        };
        let positions = exact.unwrap_or_else(|| two_figures(estimate.positions.max(outlook.exceeded() as f64)));
        let scale = num_traits::ToPrimitive::to_f64(&positions).unwrap_or(f64::MAX) / estimate.positions;
        let [memory, disk, seconds] =
            [estimate.memory, estimate.disk, estimate.seconds].map(|figure| (figure * scale).min(f64::MAX));
        Ok(Size { positions, basis, memory, disk, seconds })
    }

    fn counted_by_group(&self, origin: &Origin) -> Result<Option<BigUint>> {
        let from = match (origin, self.starts()) {
            _ if !self.is_puzzle() => return Ok(None),
            (Origin::From(from) | Origin::Around(from), _) => from,
            (Origin::Whole, [start]) if !self.takes_all() => start,
            (Origin::Whole, _) => return Ok(None),
        };
        Ok(puzzle::group(self, from)?.and_then(|puzzle| puzzle.positions(from)))
    }
}

/// A count that claims no more digits than a sample can give.
pub(crate) fn two_figures(count: f64) -> BigUint {
    let zeros = (count.log10().floor() - 1.0).max(0.0);
    BigUint::from((count / 10f64.powf(zeros)).round() as u64) * BigUint::from(10_u8).pow(zeros as u32)
}
