//! The outcomes of a block without their distances. Search asks for nothing more at most leaves, and so can keep four
//! to eight times as many blocks.

use super::format::Labels;
use super::label::NO_POSITION;
use crate::solve::Outcome;

/// Two bits for each position: its label if that is below 2, and otherwise the label that it would have at grade 0.
pub(super) struct Outcomes(Vec<u8>);

impl Outcomes {
    /// It goes a plane at a time, which the compiler can vectorise.
    pub fn new(labels: &Labels) -> Self {
        let mut planes = labels.planes();
        let shortened = |&low: &u8| if low < 2 { low } else { 2 + low % 2 };
        let mut short: Vec<u8> = planes.next().unwrap_or_default().iter().map(shortened).collect();
        for plane in planes {
            short.iter_mut().zip(plane).for_each(|(short, &high)| *short |= 2 * u8::from(high != 0));
        }
        short.resize(short.len().next_multiple_of(4), 0);
        Self(short.as_chunks().0.iter().map(|&[a, b, c, d]| a | b << 2 | c << 4 | d << 6).collect())
    }

    /// `None` where there is no position.
    pub fn get(&self, offset: usize) -> Option<Outcome> {
        let label = u32::from(self.0[offset / 4] >> (2 * (offset % 4)) & 3);
        (label != NO_POSITION).then(|| super::label::merit(label).verdict().outcome())
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Outcome::{Drawn, Lost, Won};
    use crate::tables::format::encode_labels;

    /// The lowest bytes of the long ones are those of no position and of a draw.
    #[test]
    fn labels_of_any_length_keep_their_outcomes() {
        let labels = [0, 1, 2, 3, 256, 257, 65_536];
        let outcomes = Outcomes::new(&Labels::decode(&encode_labels(&labels), labels.len()).unwrap());
        let read: Vec<_> = (0..labels.len()).map(|offset| outcomes.get(offset)).collect();
        assert_eq!(read, [None, Some(Drawn), Some(Lost), Some(Won), Some(Lost), Some(Won), Some(Lost)]);
    }
}
