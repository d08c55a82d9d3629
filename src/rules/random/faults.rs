//! Random definitions that fail, and random questions that may meet them.

use super::Author;
use crate::ground::Play;

/// `fold(item for each position if filter)`, in which `START` stands for a position in quotes.
pub(crate) struct Question {
    pub fold: &'static str,
    pub item: String,
    pub filter: String,
}

impl Author {
    /// `broken` reads nothing of the position and may fail everywhere. `brittle` may fail for some arguments.
    pub(super) fn faulting_definitions(&mut self) -> [String; 3] {
        let [broken, brittle] = [self.rng.u32(..4).to_string(), "k".into()].map(|number| self.brittle(&number));
        let second_hand = self.pick(&["not broken", "brittle(1) or brittle(2)", "count([broken, true]) > 1"]);
        [
            format!("let broken = {broken}"),
            format!("let brittle(k) = {brittle}"),
            format!("let second_hand = {second_hand}"),
        ]
    }

    /// A condition that fails for some numbers, in one of the places where grounding carries on past a failure.
    fn brittle(&mut self, number: &str) -> String {
        let failing = match self.rng.u32(..4) {
            0 => format!("[0, 1][{number}] == 1"),
            1 => format!("(if {number} > 1 then cell[{number}] == X else false)"),
            2 => format!("6 / ({number} - 2) > 1"),
            _ => format!("max(2..{number}) > 2"),
        };
        match self.rng.u32(..5) {
            0 => format!("any(i > 3 and {failing} for i in 1..5)"),
            1 => format!("all(i < 4 or {failing} for i in 1..5)"),
            2 => format!("count({failing} for i in 1..5) > 0"),
            3 => format!("len([i for i in 1..5 if any({failing} for j in 1..i)]) > 0"),
            _ => failing,
        }
    }

    pub(super) fn faulting_call(&mut self) -> String {
        match self.rng.u32(..4) {
            0 => self.pick(&["broken", "second_hand"]).into(),
            1 => format!("brittle({})", self.rng.u32(..4)),
            _ => format!("brittle({})", self.number(0)),
        }
    }

    pub(super) fn question(&mut self) -> Question {
        self.asks = true;
        let fold = self.pick(&["any", "all", "count", "len", "sum", "min", "max"]);
        let item = if matches!(fold, "any" | "all" | "count") { self.condition(1) } else { self.number(1) };
        let filter = if self.one_in(3) { "true".into() } else { self.condition(1) };
        Question { fold, item, filter }
    }

    /// A condition that asks the solvers. Where the rules may fail, so may it.
    pub(super) fn query(&mut self) -> String {
        let roll = self.rng.u32(..8);
        match roll {
            0 if self.recipe.faults => "(distance > 1)".into(),
            1 if self.recipe.faults => {
                let number = self.rng.u32(..4).to_string();
                format!("(true with start (if {} then START else START))", self.brittle(&number))
            }
            2 => self.pick(&["ended", "stuck", "(options > 1)"]).into(),
            3 => "(depth == 2)".into(),
            4 => "(distance != none and distance < 2)".into(),
            5 => "any(ended for each position if depth == 2)".into(),
            _ if self.play == Play::Solo => "solvable".into(),
            _ => format!("(outcome == {})", self.pick(&["won", "lost", "drawn"])),
        }
    }
}
