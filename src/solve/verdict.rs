//! The result of best play from a position.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Outcome {
    Won,
    Lost,
    Drawn,
}

impl Outcome {
    pub fn sign(self) -> i64 {
        match self {
            Self::Won => 1,
            Self::Lost => -1,
            Self::Drawn => 0,
        }
    }

    /// What an option with this outcome is worth to the player who moves to it. In a puzzle, `again` is true.
    pub fn before(self, again: bool) -> Self {
        match self {
            Self::Won if !again => Self::Lost,
            Self::Lost if !again => Self::Won,
            outcome => outcome,
        }
    }
}

/// The result for the player to move, with the number of moves to the end when the winner hurries and the loser
/// delays. In a puzzle, `Won` is the distance to the nearest goal and `Drawn` means unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verdict {
    Won(u32),
    Lost(u32),
    Drawn,
}

impl Verdict {
    /// The distance where a player wins by endless play, and cannot force an end.
    pub const ENDLESS: u32 = u32::MAX;

    /// That of a position where play goes on for ever, which scores so much for the player to move.
    pub fn of_endless_play(score: i64) -> Self {
        [Self::Lost(Self::ENDLESS), Self::Drawn, Self::Won(Self::ENDLESS)][(score + 1) as usize]
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::Won(_) => Outcome::Won,
            Self::Lost(_) => Outcome::Lost,
            Self::Drawn => Outcome::Drawn,
        }
    }

    pub fn distance(self) -> Option<u32> {
        match self {
            Self::Won(Self::ENDLESS) | Self::Lost(Self::ENDLESS) | Self::Drawn => None,
            Self::Won(distance) | Self::Lost(distance) => Some(distance),
        }
    }

    /// What an option with this verdict is worth to the player who moves to it. In a puzzle, `again` is true.
    pub fn before(self, again: bool) -> Self {
        match (self, again) {
            (Self::Won(distance), true) | (Self::Lost(distance), false) => Self::Won(distance.saturating_add(1)),
            (Self::Lost(distance), true) | (Self::Won(distance), false) => Self::Lost(distance.saturating_add(1)),
            (Self::Drawn, _) => Self::Drawn,
        }
    }

    /// Greater is better for the mover.
    pub fn merit(self) -> i64 {
        match self {
            Self::Won(distance) => i64::MAX - i64::from(distance),
            Self::Lost(distance) => i64::from(distance) - i64::MAX,
            Self::Drawn => 0,
        }
    }
}
