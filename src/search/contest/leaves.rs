//! Results that are known without search.

use super::alpha_beta::{Unwind, Worker};
use super::arena::{Arena, LARGEST_SCORE};
use super::stakes::{Stakes, WON};
use super::team::Halt;
use crate::error::Result;
use crate::ground::Position;
use crate::search::Leaves;
use crate::solve::Verdict;

/// After so many misses in a row at a ply, positions there are passed over for as long again, up to this many.
const LONGEST_PAUSE: u32 = 1024;
/// A longer distance would come too close to the value of a draw.
const LONGEST_DISTANCE: u32 = 20_000;

/// How look-ups have gone at one ply. A miss costs as much as many nodes, and most plies are all hits or all misses.
#[derive(Clone, Copy, Default)]
pub(super) struct Luck {
    misses: u32,
    pause: u32,
    has_hit: bool,
}

impl<A: Arena<W>, const W: usize> Worker<'_, A, W> {
    /// [`leaf`](Self::leaf) in the place of a look, which may cost more, if the last position at this ply was known.
    #[inline(always)]
    pub(super) fn likely_leaf(&mut self, node: &A::Node, ply: usize) -> Result<Option<i32>, Unwind> {
        if !self.luck.get(ply).is_some_and(|luck| luck.has_hit) {
            return Ok(None);
        }
        let value = self.leaf(node, ply)?;
        self.nodes += u64::from(value.is_some());
        Ok(value)
    }

    /// The exact value of a position, if it is known.
    #[inline(always)]
    pub(super) fn leaf(&mut self, node: &A::Node, ply: usize) -> Result<Option<i32>, Unwind> {
        let Some(leaves) = &self.team.leaves else { return Ok(None) };
        if self.luck.len() <= ply {
            self.luck.resize(ply + 1, Luck::default());
        }
        let luck = &mut self.luck[ply];
        if luck.pause > 0 {
            luck.pause -= 1;
            return Ok(None);
        }
        match value(&**leaves, &self.arena.position(node), self.stakes) {
            Ok(value) => {
                luck.has_hit = value.is_some();
                luck.misses = if value.is_some() { 0 } else { luck.misses.saturating_add(1) };
                luck.pause = (luck.misses / 16).min(LONGEST_PAUSE);
                Ok(value)
            }
            Err(error) => self.stop(Halt::Failed(error.into())),
        }
    }
}

#[inline(never)]
fn value(leaves: &dyn Leaves, position: &Position, stakes: Stakes) -> Result<Option<i32>> {
    let largest = i64::from(LARGEST_SCORE);
    Ok(match stakes {
        Stakes::Margin => leaves.score(position)?.map(|score| score.clamp(-largest, largest) as i32),
        Stakes::Race(1) => leaves.verdict(position)?.and_then(|verdict| match verdict {
            Verdict::Won(distance @ ..LONGEST_DISTANCE) => Some(WON - distance as i32),
            Verdict::Lost(distance @ ..LONGEST_DISTANCE) => Some(distance as i32 - WON),
            Verdict::Drawn => Some(0),
            _ => None,
        }),
        Stakes::Race(_) => None,
    })
}
