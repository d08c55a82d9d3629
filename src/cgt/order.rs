//! The partial order of games.

use smallvec::SmallVec;

use super::form::Form;
use super::store::{DRAFT, Forms};
use super::{LEFT, RIGHT};
use crate::error::Result;

impl Forms<'_> {
    /// `g <= h` holds unless some left option of `g` is at least `h`, or some right option of `h` is at most `g`.
    pub fn at_most(&mut self, g: Form, h: Form) -> Result<bool> {
        if let Some(answer) = self.evident([g, h]) {
            return Ok(answer);
        }
        // Each comparison under way, with the number of options that have failed to refute it.
        let mut pending = SmallVec::<[([Form; 2], usize); 16]>::new();
        pending.push((self.prepare([g, h])?, 0));
        let mut refuted = false;
        while let Some((pair, tried)) = pending.last_mut() {
            let [g, h] = *pair;
            let lefts = &self.node(g).options[LEFT];
            let rights = &self.node(h).options[RIGHT];
            let mut unknown = None;
            while !refuted && unknown.is_none() && *tried < lefts.len() + rights.len() {
                let refutation = lefts.get(*tried).map_or_else(|| [rights[*tried - lefts.len()], g], |&left| [h, left]);
                *tried += 1;
                match self.evident(refutation) {
                    Some(holds) => refuted = holds,
                    None => unknown = Some(refutation),
                }
            }
            if let Some(refutation) = unknown {
                self.step()?;
                pending.push((self.prepare(refutation)?, 0));
            } else {
                let memo = if g == DRAFT || h == DRAFT { &mut self.draft_order } else { &mut self.order };
                memo.insert([g, h], !refuted);
                pending.pop();
                // If this comparison holds, it refutes the one that asked for it.
                refuted = !refuted;
            }
        }
        Ok(refuted)
    }

    /// Whether `a` is at least as good as `b` for the player.
    pub fn as_good(&mut self, player: usize, a: Form, b: Form) -> Result<bool> {
        if player == LEFT { self.at_most(b, a) } else { self.at_most(a, b) }
    }

    /// The answer, if it needs no search.
    #[inline]
    fn evident(&self, pair @ [g, h]: [Form; 2]) -> Option<bool> {
        if g == h {
            return Some(true);
        }
        let (a, b) = (self.node(g), self.node(h));
        if a.stops[LEFT] > b.stops[LEFT] || a.stops[RIGHT] > b.stops[RIGHT] {
            return Some(false);
        }
        if a.stops[LEFT] < b.stops[RIGHT] {
            return Some(true);
        }
        if let (Some(a), Some(b)) = (&a.closed, &b.closed) {
            return Some(a.at_most(b));
        }
        if g == DRAFT || h == DRAFT { &self.draft_order } else { &self.order }.get(&pair).copied()
    }

    /// A comparison with the same answer, and its options listed.
    ///
    /// A game cannot tell apart the nimbers that are remote from it, nor the multiples of up that outweigh it,
    /// so a modest one stands in for a huge one.
    fn prepare(&mut self, mut pair: [Form; 2]) -> Result<[Form; 2]> {
        for side in 0..2 {
            if let Some(value) = self.as_closed(pair[side]) {
                let other = self.node(pair[1 - side]);
                let heavy = if other.height == u64::MAX { i128::MAX } else { 2 * i128::from(other.height) + 8 };
                let remote =
                    if other.largest_star == u64::MAX { u128::MAX } else { u128::from(other.largest_star) + 8 };
                if value.ups.abs() > heavy || value.star > remote {
                    let modest = value.with(value.ups.clamp(-heavy, heavy), value.star.min(remote));
                    pair[side] = self.closed(modest);
                }
                self.list_options(pair[side])?;
            }
        }
        Ok(pair)
    }
}
