//! Two ways of valuing a position. Under both, a bound that search proves is a fact about the position alone, whatever
//! path led to it.

use super::arena::{Appraisal, Score, Sight};

/// The value of a position that is won and over, when racing.
pub(super) const WON: i32 = 32_000;
/// Beyond every value.
pub(super) const INFINITE: i32 = WON + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stakes {
    /// The value is the margin. Search goes on to the end of play, so it finishes only where it meets no loop.
    Margin,
    /// A player wins by ending play with at least this score, and anything else is a draw. The value is [`WON`] less
    /// the distance, so a window is also a horizon, and loops do no harm.
    Race(Score),
}

/// A value lies between these, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { low: -INFINITE, high: INFINITE };

    pub fn exactly(value: i32) -> Self {
        Self { low: value, high: value }
    }

    /// The bound that says whether the value reaches the target, if one does.
    #[inline(always)]
    pub fn settle(self, target: i32) -> Option<i32> {
        if self.low >= target { Some(self.low) } else { (self.high < target).then_some(self.high) }
    }

    /// Takes in the result of a search.
    pub fn narrow(&mut self, target: i32, bound: i32) {
        if bound >= target { self.low = self.low.max(bound) } else { self.high = self.high.min(bound) }
    }

    /// The sign of the value, if that is known.
    pub fn sign(self) -> Option<i32> {
        (self.low.signum() == self.high.signum()).then_some(self.low.signum())
    }
}

impl Stakes {
    #[inline(always)]
    pub fn tag(self, mover: u8) -> u32 {
        let threshold = if let Self::Race(threshold) = self { threshold as u32 } else { 0 };
        1 + 2 * threshold + u32::from(mover)
    }

    #[inline(always)]
    fn ageing(self) -> i32 {
        (self != Self::Margin).into()
    }

    /// The target for a child's mover that decides whether the move reaches this one.
    #[inline(always)]
    pub fn target_after(self, target: i32, again: bool) -> i32 {
        let target = target + self.ageing() * target.signum();
        if again { target } else { 1 - target }
    }

    /// What a move is worth if it leads to a position of this value.
    #[inline(always)]
    pub fn before(self, value: i32, again: bool) -> i32 {
        let value = value - self.ageing() * value.signum();
        if again { value } else { -value }
    }

    /// A broken position has no value.
    #[inline(always)]
    pub fn of_sight(self, sight: Sight) -> Bounds {
        match (self, sight) {
            (Self::Margin, Sight::Ended(score)) => Bounds::exactly(score),
            (Self::Margin, Sight::WinsAtOnce(score)) => Bounds { low: score, high: INFINITE },
            (Self::Margin, _) => Bounds::UNKNOWN,
            (Self::Race(least), Sight::Ended(score)) => {
                Bounds::exactly(if score.abs() >= least { WON * score.signum() } else { 0 })
            }
            (Self::Race(least), Sight::WinsAtOnce(score)) if score >= least => Bounds::exactly(WON - 1),
            (Self::Race(_), _) => Bounds { low: 1 - WON, high: WON - 1 },
        }
    }

    #[inline(always)]
    pub fn of_appraisal(self, Appraisal { low, high, .. }: Appraisal) -> Bounds {
        match self {
            Self::Margin => Bounds { low, high },
            Self::Race(least) => {
                Bounds { low: if low > -least { 0 } else { -INFINITE }, high: if high < least { 0 } else { INFINITE } }
            }
        }
    }
}
