//! The outcomes of a block without their distances. Search asks for nothing more at most leaves, and so can keep four
//! to eight times as many blocks.

use super::format::Labels;
use super::label::NO_POSITION;
use crate::solve::Outcome;

/// Two bits for each position: its label if that is below 2, and otherwise the label that it would have at grade 0.
pub(super) struct Outcomes(Vec<u8>);

impl Outcomes {
    pub fn new(labels: &Labels, count: usize) -> Self {
        let short = |offset: usize| match labels.get(offset) {
            label @ ..2 => label as u8,
            label => 2 + label as u8 % 2,
        };
        let byte = |first: usize| (first..count.min(first + 4)).rfold(0, |byte, offset| byte << 2 | short(offset));
        Self((0..count).step_by(4).map(byte).collect())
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
        let outcomes = Outcomes::new(&Labels::decode(&encode_labels(&labels), labels.len()).unwrap(), labels.len());
        let read: Vec<_> = (0..labels.len()).map(|offset| outcomes.get(offset)).collect();
        assert_eq!(read, [None, Some(Drawn), Some(Lost), Some(Won), Some(Lost), Some(Won), Some(Lost)]);
    }
}
