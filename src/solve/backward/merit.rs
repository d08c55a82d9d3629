//! What a position is worth to its mover, as one number to take the maximum of.

use std::hint::select_unpredictable;

use crate::solve::Verdict;

/// Positive for a win, negative for a loss, and larger in size the lower its *grade*: a distance, or a score's place
/// among the scores from the largest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Merit(pub i32);

impl Merit {
    pub const DRAWN: Self = Self(0);
    /// Below every real merit: no option has been seen yet.
    pub const NONE: Self = Self(i32::MIN);

    #[inline(always)]
    pub fn new(sign: i32, grade: u32) -> Self {
        Self(sign * (i32::MAX - grade as i32))
    }

    #[inline(always)]
    pub fn sign(self) -> i32 {
        self.0.signum()
    }

    /// Meaningless for a draw.
    #[inline(always)]
    pub fn grade(self) -> u32 {
        (i32::MAX - self.0.abs()) as u32
    }

    /// The worth of a move to a position of this merit, when each move adds `ageing` to the grade.
    #[inline(always)]
    pub fn before(self, again: bool, ageing: i32) -> Self {
        let aged = self.0 - self.sign() * ageing;
        Self(select_unpredictable(again, aged, -aged))
    }

    /// Where its grade is a distance.
    #[inline]
    pub fn verdict(self) -> Verdict {
        match self.sign() {
            0 => Verdict::Drawn,
            1 => Verdict::Won(self.grade()),
            _ => Verdict::Lost(self.grade()),
        }
    }

    /// The form that is stored, in memory and in saved tables. Low grades need few bytes.
    #[inline(always)]
    pub fn label(self) -> u64 {
        select_unpredictable(self == Self::DRAWN, 0, 2 * u64::from(self.grade()) + 1 + u64::from(self.0 > 0))
    }

    #[inline(always)]
    pub fn from_label(label: u64) -> Self {
        let sign = i32::from(label != 0) - 2 * (label & 1) as i32;
        Self::new(sign, (label.saturating_sub(1) / 2) as u32)
    }
}
