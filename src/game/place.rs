//! Where position queries stand, in the words of the command line.

use super::Game;
use crate::error::{ErrorKind, Result};
use crate::ground::Position;
use crate::rules::Move;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place<'a> {
    /// The notation of a position; with none, the start.
    pub at: Option<&'a str>,
    /// Moves from there, separated by commas.
    pub after: Option<&'a str>,
}

impl Place<'_> {
    pub fn is_given(self) -> bool {
        self.at.is_some() || self.after.is_some()
    }
}

impl Game {
    pub fn locate(&self, place: Place) -> Result<Position> {
        let from = self.position(place.at)?;
        let last = self.read_line(&from, place.after.unwrap_or_default())?.pop();
        Ok(last.map_or(from, |last| last.position))
    }

    /// Reads moves that a person wrote, each of which has to be legal and to keep the invariants.
    pub fn read_line(&self, from: &Position, text: &str) -> Result<Vec<Move>> {
        let mut line: Vec<Move> = Vec::new();
        for (written, number) in written_moves(text).zip(1..) {
            let here = line.last().map_or(from, |last| &last.position);
            let played = self.rules().read_move(here, written);
            let checked = played.and_then(|played| self.rules().check_invariants(&played.position).map(|()| played));
            line.push(checked.map_err(|error| {
                if error.kind() != ErrorKind::Input {
                    return error;
                }
                error.advise(format!(
                    "this is move {number} of --after, `{written}`, at `{}`; commas separate the moves",
                    self.notation(here)
                ))
            })?);
        }
        Ok(line)
    }
}

/// A line that `solve` printed can be pasted as it is.
fn written_moves(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let separates = move |c| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' if !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(c, ',' | ';' | '\n') && depth == 0 && !is_quoted
    };
    text.split(separates).map(|text| text.trim().trim_end_matches(" and again")).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commas_outside_brackets_separate_moves() {
        let moves: Vec<_> = written_moves(" a1,slide(a1, b2) and again;\n take [1, 2], say \"(,\", ").collect();
        assert_eq!(moves, ["a1", "slide(a1, b2)", "take [1, 2]", "say \"(,\""]);
    }
}
