//! The commands that step through a game and ask about its moves.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use num_bigint::BigUint;

use super::commands::{misused, no_argument, unquoted};
use super::session::{Session, Visit};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Line, LineEnd, Rated, puzzle, values};
use crate::report::table::Table;
use crate::report::words::{self, counted, grouped};
use crate::report::{output, phrases};
use crate::rules::{Move, Value};
use crate::space;

/// How much `:moves` spends on results that were not asked for outright.
#[derive(Clone, Copy)]
struct Effort {
    positions: u64,
    time: Duration,
}

const FIRST_TRY: Effort = Effort { positions: 5_000_000, time: Duration::from_secs(20) };
/// Once a game has proved too large, only an endgame is worth another try.
const LATER_TRIES: Effort = Effort { positions: 50_000, time: Duration::from_secs(1) };

impl Session {
    pub(super) fn play(&mut self, played: &Move) -> Result<()> {
        self.advance(played)?;
        if self.versus { self.reply() } else { self.echo_position() }
    }

    pub(super) fn play_text(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        if !argument.is_empty() {
            return self.play(&self.game.rules().read_move(self.position(), argument)?);
        }
        let best =
            self.best_moves()?.into_iter().next().ok_or_else(|| Error::input("play is over, so there is no move"))?;
        output::print(&phrases::moves_table(&self.game, std::slice::from_ref(&best)))?;
        self.play(&best.played)
    }

    pub(super) fn at(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        if argument.is_empty() {
            return Err(
                misused("at", argument).advise(format!("the position is `{}`", self.game.notation(self.position())))
            );
        }
        self.jump(self.game.position(Some(unquoted(argument)))?);
        self.echo_position()
    }

    pub(super) fn undo(&mut self, argument: &str) -> Result<()> {
        let count = if argument.is_empty() { 1 } else { argument.parse().map_err(|_| misused("undo", argument))? };
        let mut length = self.trail.len();
        for _ in 0..count {
            // Against the solver, its replies go too.
            let yours = self.trail[..length - 1].iter().rposition(|step| !(self.versus && step.is_solvers_turn));
            length = 1 + yours.ok_or_else(|| {
                Error::input(if length == self.trail.len() {
                    "there is nothing to undo"
                } else {
                    "there are not so many steps to undo"
                })
            })?;
        }
        self.trail.truncate(length);
        self.echo_position()
    }

    pub(super) fn reset(&mut self, argument: &str) -> Result<()> {
        no_argument("reset", argument)?;
        self.stop_versus();
        self.trail = vec![Visit::at(self.game.start().clone())];
        self.echo_position()
    }

    pub(super) fn moves(&mut self, argument: &str) -> Result<()> {
        no_argument("moves", argument)?;
        self.need_game()?;
        let options = self.game.options(self.position())?;
        if options.is_empty() {
            return output::print_line(&self.status()?);
        }
        if let Some(rated) = self.rated_in_passing()? {
            return output::print(&phrases::moves_table(&self.game, &rated));
        }
        if !std::mem::replace(&mut self.is_large, true) {
            self.context.announce("the game is too large to solve in passing; `:best` tries however long it takes");
        }
        output::print(&options.iter().map(|played| format!("  {played}\n")).collect::<Vec<_>>().concat())
    }

    /// The moves with their results, unless those would take long to find.
    fn rated_in_passing(&self) -> Result<Option<Vec<Rated>>> {
        let game = &self.game;
        let position = self.position();
        let effort = if self.is_large { LATER_TRIES } else { FIRST_TRY };
        let (done, waiting) = mpsc::channel::<()>();
        let budget = game.budget().clone();
        let alarm = std::thread::Builder::new().spawn(move || {
            let is_late = waiting.recv_timeout(effort.time) == Err(RecvTimeoutError::Timeout);
            is_late.then(|| budget.cancel()).is_some()
        });
        let rate = || {
            let has_theory = if game.is_puzzle() {
                puzzle::solvable_by_group(game, position)?.is_some()
            } else {
                values::outcome_by_sums(game, position)?.is_some()
            };
            (has_theory || game.solve_within(position, effort.positions)?).then(|| game.rated(position)).transpose()
        };
        let rated = rate();
        drop(done);
        let is_late = alarm.is_ok_and(|alarm| alarm.join().unwrap_or(false));
        if is_late {
            game.budget().resume();
        }
        match rated {
            Err(error) if error.kind() == ErrorKind::Limit || error.kind() == ErrorKind::Interrupted && is_late => {
                Ok(None)
            }
            rated => rated,
        }
    }

    /// The moves that are as good as any.
    pub(super) fn best_moves(&self) -> Result<Vec<Rated>> {
        let rated = self.game.rated(self.position())?;
        Ok(rated.chunk_by(|a, b| a.worth == b.worth).next().unwrap_or_default().to_vec())
    }

    pub(super) fn best(&mut self, argument: &str) -> Result<()> {
        no_argument("best", argument)?;
        self.need_game()?;
        match &self.best_moves()?[..] {
            [] => output::print_line(&self.status()?),
            best => output::print(&phrases::moves_table(&self.game, best)),
        }
    }

    pub(super) fn line(&mut self, argument: &str) -> Result<()> {
        no_argument("line", argument)?;
        self.need_game()?;
        let game = &self.game;
        let position = self.position();
        let (verdict, line) = if game.is_puzzle() {
            let Some((moves, is_shortest)) = puzzle::solution(game, position)? else {
                return output::print_line("It cannot be solved.");
            };
            let doubt = if is_shortest { "" } else { ", and perhaps in fewer" };
            (
                format!("It can be solved in {}{doubt}.", counted(moves.len(), "move")),
                Line { moves, end: LineEnd::Over },
            )
        } else {
            (phrases::verdict(game, position, &game.worth(position)?), game.best_line(position)?)
        };
        if line.moves.is_empty() {
            return output::print_line(&self.status()?);
        }
        output::print(&format!("{verdict}\n{}", phrases::line(game, &line)))
    }

    pub(super) fn why(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        let rules = self.game.rules();
        let position = self.position();
        let reason =
            if argument.is_empty() { rules.why_ended(position)? } else { rules.why_illegal(position, argument)? };
        output::print_line(&match reason {
            Some(reason) => output::rendered(&reason).trim_end().into(),
            None if argument.is_empty() => format!("Play has not ended. {}", self.status()?),
            None => format!("{} is legal.", rules.read_move(position, argument)?),
        })
    }

    pub(super) fn find(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        if argument.is_empty() {
            return Err(misused("find", argument));
        }
        let game = self.game.clone();
        let condition = self.game.resolve(argument)?;
        let mut holds =
            |position: &_| match game.value_of(&condition, &[], position)? {
                Value::Bool(holds) => Ok(holds),
                other => Err(Error::input(format!("`:find` needs a condition, and this is {}", other.kind()))
                    .at(&condition.span)),
            };
        let from = [self.position().clone()];
        let Some(way) = space::shortest_line(game.machine()?, &from, &mut holds, game.budget())? else {
            return output::print_line("It holds in no position that can be reached from here.");
        };
        let moves = game.moves_along(&way)?;
        if moves.is_empty() {
            return output::print_line("It holds here.");
        }
        self.stop_versus();
        moves.iter().try_for_each(|played| self.advance(played))?;
        let written: Vec<_> = moves.iter().map(Move::to_string).collect();
        let found = game.notation(self.position());
        output::print(&format!(
            "It holds at {found}, after {}:\n{}",
            counted(moves.len(), "move"),
            words::wrapped(&written, 2)
        ))?;
        self.echo_position()
    }

    pub(super) fn perft(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        let depth: u64 = argument.parse().map_err(|_| misused("perft", argument))?;
        let mut table = Table::default();
        let mut total = BigUint::from(u8::from(depth == 0));
        for played in self.game.options(self.position())?.iter().filter(|_| depth > 0) {
            let count = self.game.perft(&played.position, depth - 1)?;
            table.push([played.to_string(), grouped(&count)]);
            total += count;
        }
        table.push(["total".into(), grouped(total)]);
        output::print(&table.aligned(2))
    }

    pub(super) fn scramble(&mut self, argument: &str) -> Result<()> {
        self.need_game()?;
        let seed = match argument {
            "" => fastrand::u64(..1_000_000),
            seed => seed.parse().map_err(|_| misused("scramble", argument))?,
        };
        self.jump(puzzle::scramble(&self.game, self.position(), seed)?);
        output::print_line(&format!("Scrambled with seed {seed}: {}", self.game.notation(self.position())))?;
        self.echo_position()
    }
}
