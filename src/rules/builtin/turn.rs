//! Built-ins for the turn, and the symbols that every game has.

use super::row::{Action, Row, builtin, constant};
use crate::rules::name::Name;
use crate::rules::value::Value;

pub(super) static ROWS: &[Row] = &[
    builtin("mover", Action::Mover).means(
        "The player to move, and the other. Impartial games and puzzles have neither.",
        "torere eval tic-tac-toe '[mover, opponent]'",
        "[X, O]",
    ),
    builtin("opponent", Action::Opponent).like_above(),
    constant("players", |rules| rules.program().players.iter().copied().map(Value::Symbol).collect()).means(
        "In an expression: both players, the first to move first.",
        "torere eval hex players",
        "[Black, White]",
    ),
    builtin("stuck", Action::Stuck).means(
        "Whether no move survives `require` and `forbid`. For end rules, goals and queries.",
        "torere eval nim 'count(stuck for each position)'",
        "1",
    ),
    constant("empty", |_| Value::EMPTY).means(
        "The symbol for nothing there. It is written `.` in a position.",
        "torere eval tic-tac-toe 'cell[@b2] == empty'",
        "true",
    ),
    constant("none", |_| Value::NONE).means(
        "The answer where there is no number to give, such as the distance of a draw.",
        "torere eval tic-tac-toe 'distance == none'",
        "true",
    ),
    constant("won", |_| Value::Symbol(Name::WON)).means(
        "The symbols that `outcome` gives.",
        "torere eval nim '[outcome == won, outcome == lost]'",
        "[true, false]",
    ),
    constant("lost", |_| Value::Symbol(Name::LOST)).like_above(),
    constant("drawn", |_| Value::Symbol(Name::DRAWN)).like_above(),
];
