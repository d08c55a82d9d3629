//! Play against the solver.

use rustc_hash::FxHashSet;

use super::commands::misused;
use super::session::Session;
use crate::error::{Error, Result};
use crate::report::{output, phrases};

impl Session {
    pub(super) fn versus(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        if self.game.is_puzzle() {
            return Err(Error::input("a puzzle has no opponent").advise("`:best` gives a hint, and `:line` a solution"));
        }
        let mover = self.game.rules().mover(self.position());
        let player = self.game.program().players.iter().find(|player| player.as_str().eq_ignore_ascii_case(argument));
        let solver_starts = match (argument, player) {
            (_, Some(&player)) => Some(player) != mover,
            ("" | "first", _) => false,
            ("second", _) => true,
            ("off", _) => {
                self.versus = false;
                return Ok(());
            }
            _ => return Err(misused("versus", argument)),
        };
        // Solving comes first, so that a game that is too large is refused before it begins.
        self.game.worth(self.position())?;
        self.versus = true;
        // Undoing stops here, since earlier moves belong to neither side.
        let last = self.trail.len() - 1;
        for (number, step) in self.trail.iter_mut().enumerate() {
            step.is_solvers_turn = number < last || solver_starts;
        }
        if self.is_interactive {
            output::print_line(
                "Type your moves, and the solver answers. `:undo` takes one back; `:versus off` stops.",
            )?;
        }
        self.reply()
    }

    /// Makes the solver's moves, until it is your turn or play is over.
    pub(super) fn reply(&mut self) -> Result<()> {
        let mut seen = FxHashSet::default();
        while self.here().is_solvers_turn {
            if !seen.insert(self.position().clone()) {
                self.versus = false;
                return output::print_line("The solver can keep the turn for ever, which is a draw.");
            }
            let best = self.best_move().inspect_err(|_| self.versus = false)?;
            let Some(best) = best else { break };
            let result = phrases::result(&self.game, &best.worth);
            output::print_line(&format!("The solver plays {}, which {result}.", best.played))?;
            self.advance(&best.played)?;
        }
        if !self.is_interactive && self.game.options(self.position())?.is_empty() {
            return output::print_line(&self.status()?);
        }
        self.echo_position()
    }
}
