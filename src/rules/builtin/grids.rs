//! Built-ins for a board that is a grid, and its directions.

use std::sync::LazyLock;

use super::arguments::Arguments;
use super::board::site_lists;
use super::row::{Needs, Row, constant, costly, function};
use crate::error::Result;
use crate::rules::value::Value;

const NORTH: [i32; 2] = [0, 1];
const SOUTH: [i32; 2] = [0, -1];
const EAST: [i32; 2] = [1, 0];
const WEST: [i32; 2] = [-1, 0];
const NORTHEAST: [i32; 2] = [1, 1];
const NORTHWEST: [i32; 2] = [-1, 1];
const SOUTHEAST: [i32; 2] = [1, -1];
const SOUTHWEST: [i32; 2] = [-1, -1];
const ORTHOGONAL: [[i32; 2]; 4] = [NORTH, SOUTH, EAST, WEST];
const DIAGONAL: [[i32; 2]; 4] = [NORTHEAST, NORTHWEST, SOUTHEAST, SOUTHWEST];

/// A constant list that is made only once, since rules ask for directions at every site.
macro_rules! listed {
    ($items:expr) => {
        |_| {
            static LIST: LazyLock<Value> = LazyLock::new(|| Value::from_iter($items));
            LIST.clone()
        }
    };
}

pub(super) static ROWS: &[Row] = &[
    function("column(s)", |call| Ok(call.board()?.cell(call.vertex(&call[0])?)?.column.into())).means(
        "Where a site is, from 1 at the bottom left.",
        "torere eval tic-tac-toe '[column(@c2), row(@c2)]'",
        "[3, 2]",
    ),
    function("row(s)", |call| Ok(call.board()?.cell(call.vertex(&call[0])?)?.row.into())).like_above(),
    function("shift(s, d)", shift).needs(Needs::Board).means(
        "A list of the next site in a direction; empty at an edge or a hole.",
        "torere eval tic-tac-toe '[shift(@a1, north), shift(@a1, west)]'",
        "[[@a2], []]",
    ),
    function("ray(s, d)", ray).needs(Needs::Board).means(
        "All the sites onwards in a direction, nearest first, up to an edge or a hole.",
        "torere eval tic-tac-toe 'ray(@a1, northeast)'",
        "[@b2, @c3]",
    ),
    costly("runs(k, ds)", runs).needs(Needs::Board).means(
        "Every straight run of `k` sites in those directions.",
        "torere eval tic-tac-toe 'runs(3, [northeast])'",
        "[[@a1, @b2, @c3]]",
    ),
    constant("north", listed!(NORTH)).means(
        "Directions. Any `[dx, dy]` but `[0, 0]` is one, a knight's `[1, 2]` too.",
        "torere calc '[north, west]'",
        "[[0, 1], [-1, 0]]",
    ),
    constant("south", listed!(SOUTH)).like_above(),
    constant("east", listed!(EAST)).like_above(),
    constant("west", listed!(WEST)).like_above(),
    constant("northeast", listed!(NORTHEAST)).means("The diagonal directions.", "torere calc southeast", "[1, -1]"),
    constant("northwest", listed!(NORTHWEST)).like_above(),
    constant("southeast", listed!(SOUTHEAST)).like_above(),
    constant("southwest", listed!(SOUTHWEST)).like_above(),
    constant("orthogonal", listed!(ORTHOGONAL.map(Value::from_iter))).means(
        "The directions of a rook, a bishop and a queen.",
        "torere calc '[len(orthogonal), len(diagonal), len(compass)]'",
        "[4, 4, 8]",
    ),
    constant("diagonal", listed!(DIAGONAL.map(Value::from_iter))).like_above(),
    constant("compass", listed!(ORTHOGONAL.into_iter().chain(DIAGONAL).map(Value::from_iter))).like_above(),
    constant("axes", listed!([EAST, NORTH, NORTHEAST, NORTHWEST].map(Value::from_iter))).means(
        "One direction of each of the four lines, so that `runs` gives each run once.",
        "torere eval tic-tac-toe 'len(runs(3, axes))'",
        "8",
    ),
];

fn shift(call: &Arguments) -> Result<Value> {
    let board = call.board()?;
    Ok(board.site_list(board.grid()?.shift(call.vertex(&call[0])?, call.direction(&call[1])?)))
}

fn ray(call: &Arguments) -> Result<Value> {
    let board = call.board()?;
    Ok(board.site_list(board.grid()?.ray(call.vertex(&call[0])?, call.direction(&call[1])?)))
}

fn runs(call: &Arguments) -> Result<Value> {
    let directions = call.each(&call[1], Arguments::direction).map_err(|error| match &call[1] {
        Value::List(list) if matches!(list[..], [Value::Number(_), Value::Number(_)]) => {
            error.advise("`runs` takes a list of directions, as in `runs(3, [north])`")
        }
        _ => error,
    });
    site_lists(call, call.board()?.grid()?.runs(call.natural(&call[0])?, &directions?)?)
}
