//! Declarations, statements and notation.

use super::{Entry, entry};

pub(super) const DECLARATIONS: &[Entry] = &[
    entry(
        &["game"],
        r#"game "Title""#,
        "The title, for reports and pictures.",
        r#"torere show nim --rule 'game "Marienbad"' | grep '^game'"#,
        r#"game "Marienbad""#,
    ),
    entry(
        &["extends"],
        r#"extends "name-or-path""#,
        "Starts from another file or a bundled game, as if this file were a variant of it. A path is relative to \
         this file, and `.game` is optional. Its variants stay available.",
        r#"echo 'extends "nim" param heaps = [1]' > one.game; torere eval one.game positions"#,
        "2",
    ),
    entry(
        &["players", "impartial", "solo"],
        "players X, O | impartial | solo",
        "Two players, of whom the first starts and is Left; or two with the same moves; or a puzzle.",
        "torere eval nim --rule 'players A, B' mover",
        "A",
    ),
    entry(
        &["pieces"],
        "pieces king, pawn",
        "Declares symbols. `empty` and the players' names are symbols already.",
        "torere eval nim --rule 'pieces king, pawn' 'king == pawn'",
        "false",
    ),
    entry(
        &["param"],
        "param n = expr",
        "A constant that `--set`, a variant or `with` can replace.",
        "torere eval nim --rule 'param heaps = [1, 2]' positions",
        "6",
    ),
    entry(
        &["let"],
        "let name(a, b) = expr",
        "A definition, with or without arguments. It reads the position wherever it is used.",
        "torere eval nim --rule 'let both(i, j) = heap[i] + heap[j]' 'both(0, 2)'",
        "8",
    ),
    entry(
        &["board"],
        "board expr",
        "The board, a graph.",
        "torere eval token --rule 'board cycle(5)' 'order(board)'",
        "5",
    ),
    entry(
        &["state"],
        "state name[index, ...]: domain = expr",
        "What the game remembers: a slot for each combination of indices, its possible values and its first. \
         Without the brackets it is one slot. An index is a list or a binder, whose names the later indices, the \
         domain and the first value may use. A repeated value counts once, and a domain may not be empty.",
        "torere eval nim --rule 'state lamp[i in 1..3]: bool = i == 2' position",
        r#""345 .o.""#,
    ),
    entry(
        &["implied", "by"],
        "state name: domain implied by expr",
        "State that a start or a written position may leave out, and that then follows from the rest. The \
         expression may read the mover and any state that is not implied. In play it changes only when a move sets \
         it, and it is written only where it differs. With `--all` it always holds what is implied.",
        "torere eval nim --rule 'state low: bool implied by heap[0] < 2' --at 145 '[low, position]'",
        r#"[true, "145"]"#,
    ),
    entry(
        &["start"],
        r#"start { ... } | start(binders) { ... } | start "POSITION""#,
        "Starting positions, in place of the initial values. Only here is `mover = O` a statement. The statements \
         run on the initial values. Binders, `choose` and further `start`s give several, less those that fail a \
         `require`. Queries about one position stand at the first.",
        "torere eval tic-tac-toe --rule 'start { cell[@b2] = X; mover = O }' position",
        r#"".../.X./... O""#,
    ),
    entry(
        &["invariant"],
        "invariant expr",
        "Holds in every position. With `--all`, the positions are all that meet the invariants. That is with either \
         mover. A reachable position that breaks one is a fault.",
        "torere eval nim --rule 'invariant heap[0] <= 3' --all positions",
        "144",
    ),
    entry(
        &["move"],
        "move name(binders) { ... }",
        "One move for each binding whose `require`s hold. `move pass { }` is a pass. Two moves to one position \
         count as two.",
        "torere eval nim --rule 'move halve(i in 0..2) { require heap[i] > 0; heap[i] = heap[i] // 2 }' options",
        "15",
    ),
    entry(
        &["for"],
        "move name(binders) for P { ... }",
        "A move that only the player P has.",
        "torere eval tic-tac-toe --rule 'move pass for O { }' options '(options with start \".../.X./... O\")'",
        "9\n9",
    ),
    entry(
        &["costs"],
        "move name(binders) costs expr { ... }",
        "What the move adds to `cost`: a whole number from 0, by default 1. It sees the binders and the position before the move, and follows `for P`.",
        "torere eval nim --set 'heaps=[4]' --rule 'move take(n in 1..2) costs n * n { require n <= heap[0]; heap[0] -= n }' cost",
        "6",
    ),
    entry(
        &["prefer", "over"],
        "prefer a, b over c",
        "While some `a` or `b` is legal, no `c` is. It applies after `forbid`. It is transitive, and a cycle is an \
         error.",
        "torere eval nim --rule 'move clear { heap[0] = 0 } prefer clear over take' options",
        "1",
    ),
    entry(
        &["forbid"],
        "forbid name when expr",
        "Removes moves. The condition, which is optional, sees the move's arguments and the position before it. If \
         it names a chosen argument, it spares a move that made no such choice.",
        "torere eval nim --rule 'forbid take when amount > 2' options",
        "6",
    ),
    entry(
        &["win", "lose", "draw", "when"],
        "win | lose | draw when expr",
        "Ends play, for the player to move. The first rule that holds decides; with none, a player who cannot move loses.",
        "torere eval nim --set 'heaps=[1]' --rule 'win when stuck' outcome",
        "lost",
    ),
    entry(
        &["wins", "loses"],
        "P wins | loses when expr",
        "An end rule that names a player. `win` and `lose` will do for a name in the plural.",
        "torere eval tic-tac-toe --rule 'O wins when cell[@b2] != empty' outcome",
        "lost",
    ),
    entry(
        &["endless"],
        "P wins when endless",
        "Endless play is a win for P, not a draw. Where P cannot force an end, `distance` is `none`. `loses` gives \
         it to the other player. Only one such rule may be in force.",
        "torere eval pong-hau-ki --rule 'O wins when endless' outcome distance",
        "lost\nnone",
    ),
    entry(
        &["score"],
        "score expr when expr",
        "An end rule with a margin for the player to move: positive wins, zero draws.",
        "torere eval nim --set 'heaps=[1]' --rule 'score -7 when stuck' margin",
        "7",
    ),
    entry(
        &["goal"],
        "goal expr",
        "What counts as solved in a puzzle. It does not end play.",
        "torere eval hanoi --rule 'goal peg[1] == 2' distance",
        "1",
    ),
    entry(
        &["look"],
        "look aspect = expr",
        "Says [how a position is drawn](pictures.md#looks). It changes no answer. `check` tries each at the start. \
         An inherited one that no longer makes sense is left out.",
        "torere eval tic-tac-toe --rule 'look cells = \"chequered\"' outcome",
        "drawn",
    ),
    entry(
        &["measure"],
        "measure name = expr",
        "A named result that `solve` and `compare` print.",
        "torere eval nim --rule 'measure longest = max(depth for each position)' longest",
        "3",
    ),
    entry(
        &["expect"],
        "expect expr with settings",
        "A claim that `check` verifies. The settings are optional.",
        r#"echo 'extends "nim" expect grundy == 2' > claim.game; torere check claim.game"#,
        "ok    claim.game: 1 claim holds",
    ),
    entry(
        &["variant"],
        "variant name { declarations }",
        "Declarations that replace those of the same name, or are added. Added end rules are tried first. A \
         replacement takes the old one's place in the order. An inherited `let` that no longer makes sense is an \
         error only if it is used.",
        "torere eval three-mens-morris --variant no_centre_opening outcome",
        "drawn",
    ),
    entry(
        &["as", "drop"],
        "... as name | drop name",
        "Labels a `prefer`, `forbid`, `invariant` or end rule, so that a variant can replace or drop it. Moves drop \
         too. A `prefer` or `forbid` may still name a dropped move.",
        "torere eval tic-tac-toe --rule 'drop line' outcome",
        "drawn",
    ),
];

pub(super) const STATEMENTS: &[Entry] = &[
    entry(
        &["require"],
        "require expr",
        "The move is illegal unless this holds. After an effect it is a postcondition.",
        "torere eval nim --rule 'move take(i in 0..2) { heap[i] -= 1; require heap[i] > 2 }' options",
        "2",
    ),
    entry(
        &["=", "+=", "-="],
        "slot = expr | slot += expr | slot -= expr",
        "An effect. A legal move that leaves a slot outside its domain is an error. While the move runs, the slot \
         may pass through any value.",
        "torere eval nim --rule 'start { heap[0] += 1; heap[2] = 0 }' position",
        r#""440""#,
    ),
    entry(
        &["let"],
        "let x = expr",
        "In a move: the value at this point, which lasts to the end of the block.",
        "torere eval nim --rule 'start { let old = heap[0]; heap[0] = heap[1]; heap[1] = old }' position",
        r#""435""#,
    ),
    entry(
        &["do"],
        "do name(args)",
        "Runs the statements declared by `let name(a, b) { ... }`.",
        "torere eval nim --rule 'let clear(i) { heap[i] = 0 } start { do clear(1) }' position",
        r#""305""#,
    ),
    entry(
        &["if", "else"],
        "if expr { ... } else { ... }",
        "Runs one block. `else` is optional, and may be `else if`.",
        "torere eval nim --rule 'start { if heap[0] > 3 { heap[0] = 0 } else { heap[1] = 0 } }' position",
        r#""305""#,
    ),
    entry(
        &["for"],
        "for binders { ... }",
        "Simultaneous effects: every read inside sees the position as it was before the `for`. `+=` and `-=` add \
         up. Two different values for one slot, or `=` beside `+=`, are a fault.",
        "torere eval nim --rule 'start { for i in 0..2 { heap[i] = heap[(i + 1) % 3] } }' position",
        r#""453""#,
    ),
    entry(
        &["repeat", "while"],
        "repeat binders while expr { ... }",
        "Passes that run in order, each seeing the effects of those before it. `while`, which is optional, ends the \
         loop at its first failure. The bindings are listed at the outset, and the condition is tested before each.",
        "torere eval nim --rule 'start { repeat i in 1..2 { heap[i] = heap[i - 1] - 1 } }' position",
        r#""321""#,
    ),
    entry(
        &["roll"],
        "roll binders",
        "[Chance](design.md#chance) picks one binding, each as likely as any other. No `require` or `choose` may \
         follow. Repeat an item to weight it. Nothing to pick from is a fault. `options` counts the move once, but \
         `moves` and `perft` count each binding.",
        "torere eval nim --set 'heaps=[2]' --rule 'move take { require heap[0] > 0; roll n in 1..heap[0]; heap[0] -= n }' expected",
        "0.000000000",
    ),
    entry(
        &["choose"],
        "choose binders",
        "A further choice within the move, which becomes more arguments. With none available there is no move.",
        "torere eval nim --rule 'move take { heap[0] = 0; choose i in [1, 2]; heap[i] = 0 }' '[played for each option]'",
        r#"["take(1)", "take(2)"]"#,
    ),
    entry(
        &["split"],
        "split { ... } and { ... } | split for binders { ... }",
        "Last in a move: each block makes a position from this one, and the move leads to [their sum](values.md#split).",
        "torere eval grundys-game --rule 'move divide { require heap > 4; split { heap = 4 } and { heap -= 4 } }' '[position for each option]'",
        r#"["4 + 9"]"#,
    ),
    entry(
        &["again"],
        "again",
        "The same player moves next.",
        "torere eval tic-tac-toe --rule 'move place { cell[@b2] = mover; again }' '[mover for each option]'",
        "[X]",
    ),
];

pub(super) const NOTATION: &[Entry] = &[
    entry(
        &["notation"],
        "XO./.X./... O",
        "A position: each `state` in order, then the mover. A slot is one character, or values have commas between \
         them; `/` ends a row. The `/` may be left out, and the mover cut to its first letter. A string or name \
         with a space, comma, slash or bracket goes in quotes. `--set` also takes a value that is written like the \
         param's default: `hole=c2`, `heaps=3,4,5`, `strip=TT.FF`, or a graph's file or pipe.",
        "torere eval tic-tac-toe --at 'XO./.X./... O' outcome",
        "lost",
    ),
    entry(
        &["notation"],
        "slide(a1, b2)",
        "A move, with an edge as `a-b`, and what chance picks as in `throw rolling 3 4`. When it is typed, `slide \
         a1 b2` will do. Sites may be linked, as in `a1-b2`, `a1->b2`, `a1xb2` or `a1b2`, and `east` stands for \
         `[1, 0]`. Where only one move fits, its name, directions, last arguments or middle sites may be left out.",
        "torere eval pong-hau-ki '[played for each option]'",
        r#"["slide(a1, b2)", "slide(c1, b2)"]"#,
    ),
];
