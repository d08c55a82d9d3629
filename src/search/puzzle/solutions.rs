//! What has been proved of the positions that were asked about, and of those on their solutions.

use rustc_hash::FxHashMap;

use crate::ground::Position;
use crate::solve::{Outcome, Verdict};

/// The bytes of an entry beside the codes of its two positions.
const OVERHEAD: usize = 160;

enum Entry {
    Unsolvable,
    /// By an argument that gives no line.
    Solvable,
    /// The entry of `next` has a shorter line.
    Line {
        length: u32,
        next: Option<Position>,
        is_shortest: bool,
    },
}

#[derive(Default)]
pub(super) struct Solutions(FxHashMap<Position, Entry>);

impl Solutions {
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.0.get(position).map(|entry| if matches!(entry, Entry::Unsolvable) { Outcome::Drawn } else { Outcome::Won })
    }

    pub fn verdict(&self, position: &Position) -> Option<Verdict> {
        match *self.0.get(position)? {
            Entry::Unsolvable => Some(Verdict::Drawn),
            Entry::Line { length, is_shortest: true, .. } => Some(Verdict::Won(length)),
            _ => None,
        }
    }

    /// Of the shortest solution that is known.
    pub fn length(&self, position: &Position) -> Option<u32> {
        let Entry::Line { length, .. } = self.0.get(position)? else { return None };
        Some(*length)
    }

    pub fn next(&self, position: &Position) -> Option<Position> {
        let Entry::Line { next, .. } = self.0.get(position)? else { return None };
        next.clone()
    }

    /// Forgets everything once it holds more than so many bytes, for positions like this one.
    pub fn keep_within(&mut self, bytes: u64, like: &Position) {
        if (self.0.len() * (OVERHEAD + 2 * size_of_val(&like.slots[..]))) as u64 > bytes {
            *self = Self::default();
        }
    }

    pub fn note_solvable(&mut self, position: &Position, is_solvable: bool) {
        self.0.entry(position.clone()).or_insert(if is_solvable { Entry::Solvable } else { Entry::Unsolvable });
    }

    pub fn note_line(&mut self, line: &[Position], is_shortest: bool) {
        let mut next: Option<&Position> = None;
        for position in line.iter().rev() {
            let length = next.and_then(|next| self.length(next)).map_or(0, |length| length + 1);
            let is_news = self.length(position).is_none_or(|known| length < known || is_shortest);
            if is_news && self.verdict(position).is_none() {
                self.0.insert(position.clone(), Entry::Line { length, next: next.cloned(), is_shortest });
            }
            next = Some(position);
        }
    }
}
