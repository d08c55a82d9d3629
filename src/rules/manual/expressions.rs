//! The forms of expression.

use super::{Entry, entry};

pub(super) const EXPRESSIONS: &[Entry] = &[
    entry(&["#"], "# text", "A comment, to the end of the line.", "torere calc '1 + 1 # and no more'", "2"),
    entry(
        &["@"],
        "@b2, @0, @centre",
        "A site, by its name. It has to be on the board only to index a slot, to be ordered, or to reach a board or \
         grid function.",
        "torere eval tic-tac-toe 'neighbours(@a1)'",
        "[@a2, @b1]",
    ),
    entry(
        &["==", "!=", "<", "<=", ">", ">="],
        "a == b, a != b, a < b, a <= b, a > b, a >= b",
        "Comparisons, of two values of one kind. Sites are in the board's order, and lists compare item by item. \
         They stop at the first difference, as `in` does at the first match. An edge is known by its ends, in \
         whichever graph.",
        "torere calc '[1, 9] < [2, 0]'",
        "true",
    ),
    entry(
        &["-", "*"],
        "a - b, -a, a * b",
        "Exact arithmetic, on integers of any size and on fractions. `0.25` is `1/4`.",
        "torere calc '3 * (1/2 - 2)'",
        "-9/2",
    ),
    entry(
        &["true", "false"],
        "true, false",
        "The booleans. A condition has to be one: numbers and lists are not.",
        "torere calc '(1 < 2) == true'",
        "true",
    ),
    entry(
        &["and", "or", "not"],
        "a and b, a or b, not a",
        "Logic. The right side is evaluated only if it is needed.",
        "torere calc 'not (false and [1][5] == 0)'",
        "true",
    ),
    entry(
        &["if", "then", "else"],
        "if c then a else b",
        "One of two values.",
        r#"torere calc 'if 2 > 1 then "more" else "less"'"#,
        r#""more""#,
    ),
    entry(
        &["let", "then"],
        "let x = a then b",
        "`b`, in which `x` stands for `a`.",
        "torere calc 'let x = 3 then x * x'",
        "9",
    ),
    entry(
        &["in"],
        "x in xs, x not in xs",
        "Membership. In a binder, `x in xs` or `[x, y] in xs` names each item in turn.",
        "torere calc '2 in [1, 2]'",
        "true",
    ),
    entry(&[".."], "a..b", "The whole numbers from `a` to `b`, both included.", "torere calc '1..4'", "[1, 2, 3, 4]"),
    entry(
        &["/", "//", "%"],
        "a / b, a // b, a % b",
        "`/` is exact. `//` and `%` round down.",
        "torere calc '[4 / 6, -7 // 2, -7 % 2]'",
        "[2/3, -4, 1]",
    ),
    entry(
        &["+"],
        "a + b",
        "Adds numbers and game values, joins lists and strings, and overlays graphs by site name. An overlay keeps \
         every edge.",
        "torere calc '[1] + [2, 3]'",
        "[1, 2, 3]",
    ),
    entry(
        &["for", "if", "while"],
        "[e for x in xs if c while d]",
        "A list. `if` skips items, and `while` stops at the first failure. As a lone argument it needs no brackets.",
        "torere calc '[x * x for x in [1, 2, 9, 3] while x < 5]'",
        "[1, 4]",
    ),
    entry(
        &["graph"],
        "graph { a - b - c, c -> d, d - e: red }",
        "A graph, written as chains of edges and arcs. A tag after `:` goes on the whole chain: a declared symbol, \
         or a string that is matched as in a graph file. Loops, parallel edges and lone sites are kept, and sites \
         are ordered by first mention. One that is no name or whole number goes in quotes.",
        "torere calc 'size(graph { a - b - c, c -> d })'",
        "3",
    ),
];

pub(super) const ABOUT_A_POSITION: &[Entry] = &[entry(
    &["option", "played"],
    "... for each option, played",
    "A list over the positions one move on, with one for each roll. `played` is that move, as a string.",
    "torere eval nim --set 'heaps=[2]' '[[played, position] for each option]'",
    r#"[["take(0, 1)", "1"], ["take(0, 2)", "0"]]"#,
)];

pub(super) const ABOUT_THE_GAME: &[Entry] = &[
    entry(
        &["each", "position"],
        "... for each position",
        "A list over all positions, ordered by slot values in domain order and then by mover.",
        "torere eval three-mens-morris 'count(outcome == drawn for each position)'",
        "1208",
    ),
    entry(
        &["with"],
        "(expr with settings)",
        "Asks under other settings: `n = expr`, `variant name`, `start expr` or `all`, separated by commas. They \
         are evaluated outside, and the expression inside, at the first start. Outer settings stay unless they are \
         replaced, and sites and symbols cross by name. A whole claim, definition or question needs no brackets.",
        "torere eval nim '[(grundy with heaps = [k, 2]) for k in 0..3]'",
        "[2, 3, 0, 1]",
    ),
];
