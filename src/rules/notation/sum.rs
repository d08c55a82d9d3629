//! Sums of positions, as `split` makes them: `3 + 4`, or with a mover `2 3 + 5 3 Left`.

use super::words::split;
use crate::error::{Error, Result};
use crate::ground::{Position, summands};
use crate::rules::Rules;
use crate::source::Span;

/// The sum of no positions.
pub(super) const NOTHING: &str = "nothing";
/// Stands between a move in a sum and the number of its summand.
pub(in crate::rules) const IN_SUMMAND: &str = " in part ";

impl Rules {
    pub fn is_sum(&self, position: &Position) -> bool {
        position.slots.len() != self.domains.len()
    }

    /// Each has the mover of the whole.
    pub fn summands<'p>(&self, sum: &'p Position) -> impl Iterator<Item = Position> + use<'p> {
        summands(&sum.slots, self.domains.len()).map(|slots| Position { slots: slots.to_vec(), mover: sum.mover })
    }

    /// The mover stands at the end, and may stand after the other summands too.
    pub(super) fn read_sum(&self, text: &str, at: &Span) -> Result<Position> {
        let texts = split(text, |c| c == '+');
        let (last, earlier) = texts.split_last().expect("every text has a part");
        let mut sum = self.read_summand(last.trim(), at)?;
        let mover = self.mover(&sum).map_or_else(String::new, |name| format!(" {name}"));
        let mut slots = Vec::new();
        for text in earlier {
            let bare = self.read_summand(&format!("{}{mover}", text.trim()), at);
            let summand = bare.or_else(|error| self.read_summand(text.trim(), at).map_err(|_| error))?;
            if summand.mover != sum.mover {
                return Err(Error::input("the parts of this sum name different movers").at(at));
            }
            slots.extend(summand.slots);
        }
        sum.slots.splice(..0, slots);
        Ok(sum)
    }

    fn read_summand(&self, text: &str, at: &Span) -> Result<Position> {
        self.read_single(text, at).or_else(|error| {
            let mover = text.strip_prefix(NOTHING).map(str::trim).ok_or(error)?;
            Ok(Position { slots: Vec::new(), mover: self.read_mover(mover, at)? })
        })
    }
}

/// A typed move without its summand, and that summand's place if one is named.
pub(super) fn without_summand(text: &str) -> (&str, Option<usize>) {
    let place = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    text.rsplit_once(IN_SUMMAND).and_then(|(own, number)| Some((own, Some(place(number)?)))).unwrap_or((text, None))
}
