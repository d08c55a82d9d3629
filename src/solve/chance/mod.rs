//! Chance: in the rules, and in players who err.
//!
//! Every quantity is a *share* of a whole, such as the chance of a win. Its bound from below is raised until it stands
//! still, with all rounding downwards. The shares of a position add up to the whole, so each is bounded from above by
//! the others, and the gap between the bounds is the proof.

mod bounds;
mod exact;
mod expected;
mod knot;
mod odds;

use num_traits::ToPrimitive;

pub(crate) use self::bounds::{Effort, Order};
pub(crate) use self::expected::{Expected, among_best};
pub(crate) use self::odds::{BestMoves, Odds};
use super::MoveGraph;
use crate::cgt::Rational;
use crate::error::Error;
use crate::graph::Vertex;

/// Shares and chances are counted in parts of this.
const WHOLE: u64 = 1 << 63;
/// The middle of two bounds that are so far apart is still within 10^-9 of the truth when it is printed.
const WIDEST_GAP: f64 = 9e-10;

/// How a share at a position follows from those after its moves.
#[derive(Clone, Copy)]
enum Choice<'a> {
    Greatest,
    Least,
    /// With this chance any move is made, and otherwise one of the best.
    Erring(&'a Slip, &'a BestMoves),
}

/// What is to be found on a graph: so many shares for each vertex.
trait Process: Sync {
    fn graph(&self) -> &MoveGraph;

    fn shares(&self) -> usize;

    /// `None` where play goes on.
    fn at_end(&self, vertex: Vertex, share: usize) -> Option<u64>;

    /// What it comes to if play never ends.
    fn if_endless(&self, vertex: Vertex, share: usize) -> u64;

    fn choice(&self, vertex: Vertex, share: usize) -> Choice<'_>;

    /// The same share, as the next position has it once the turn has passed.
    fn passed(&self, share: usize) -> usize;
}

/// The chance of a move at random.
struct Slip {
    exact: Rational,
    /// It and its opposite, in parts.
    parts: [u64; 2],
}

impl Slip {
    fn new(exact: &Rational) -> Self {
        Self { exact: exact.clone(), parts: [in_parts(exact), in_parts(&(&Rational::ONE - exact))] }
    }
}

/// A number from 0 to 1, rounded down.
fn in_parts(number: &Rational) -> u64 {
    ((number.numerator() << 63_u8) / number.denominator()).to_u64().expect("a share is no more than the whole")
}

/// Rounded down.
#[inline]
fn product(chance: u64, share: u64) -> u64 {
    ((u128::from(chance) * u128::from(share)) >> 63) as u64
}

fn as_f64(parts: u64) -> f64 {
    parts as f64 / WHOLE as f64
}

fn too_wide(what: &str, gap: f64) -> Error {
    Error::limit(format!("`{what}` cannot be proved to nine places: its bounds stay {gap:.1e} apart"))
        .advise("this happens where scores are huge, or play lasts for billions of moves")
}
