//! The built-ins that need no solver.

use super::{assert_errors, assert_values, on};
use crate::run::torere;

#[test]
fn lists() {
    assert_values(
        "players X, O",
        &[
            ("[any([]), all([]), any(bool), all(bool), count([true, false, true])]", "[false, true, true, false, 2]"),
            ("[sum([]), sum([1, 1/2]), min([3, 1, 2]), max(3, 1, 5), len([[1, 2]])]", "[0, 3/2, 1, 5, 1]"),
            ("max([[1, 5], [2, 0]])", "[2, 0]"),
            (
                "[reverse(1..3), sorted([3, 1, 2, 1]), distinct([2, 1, 2, empty, 1])]",
                "[[3, 2, 1], [1, 1, 2, 3], [2, 1, empty]]",
            ),
            ("indices([7, 8])", "[0, 1]"),
            ("subsets([5, 6, 7], 2)", "[[5, 6], [5, 7], [6, 7]]"),
            ("[subsets([5], 0), subsets([5], 2), len(subsets(1..20, 18))]", "[[[]], [], 190]"),
            ("[slice(1..5, 1, 2), slice(1..5, 3, 9), slice(1..5, 9, 1)]", "[[2, 3], [4, 5], []]"),
            ("[index_of([4, 5, 5], 5), index_of([4], 5)]", "[1, none]"),
            ("characters(\"Tō.\")", "[\"T\", \"ō\", \".\"]"),
            ("[nim_sum([3, 4, 5]), nim_sum([]), nim_sum([infinite([0, 2]), 1])]", "[2, 0, infinite([1, 3])]"),
            ("[players, mover, opponent]", "[[X, O], X, O]"),
        ],
    );
    assert_errors(
        "players solo",
        &[
            ("max([])", "empty list"),
            ("len(3)", "`len` needs a list"),
            ("sum([true])", "`count` counts"),
            ("sorted([1, \"a\"])", "cannot compare"),
            ("slice([1], -1, 1)", "0 or more"),
            ("nim_sum([-1])", "whole numbers from 0"),
            ("sites", "board"),
        ],
    );
}

#[test]
fn boards() {
    let game = on("graph { a - b - c: red, a - b, c -> d, d - d, e: blue }");
    assert_values(
        &game,
        &[
            ("sites", "[@a, @b, @c, @d, @e]"),
            ("edges", "[a-b, b-c, a-b'2, c-d, d-d]"),
            ("[neighbours(s) for s in sites]", "[[@b], [@a, @c], [@b, @d], [@d], []]"),
            ("[ends(edges[3]), incident(@b)]", "[[@c, @d], [a-b, b-c, a-b'2]]"),
            ("[tag(x) for x in edges + [@a, @e]]", "[red, red, empty, empty, empty, empty, blue]"),
            ("paths(3)", "[[@a, @b, @c], [@b, @c, @d], [@c, @b, @a]]"),
            ("[reachable([@d], edges), reachable([@c, @e], [edges[1], edges[3]])]", "[[@d], [@b, @c, @d, @e]]"),
            ("[site(\"a\"), site(3), site([\"x\", 2]), site(28, 3)]", "[@a, @3, @x_2, @ab3]"),
            ("[sites_of(star(2)), edges_of(path(3))]", "[[@0, @1, @centre], [0-1, 1-2]]"),
            ("edges_of(graph { b - a })[0] in edges", "true"),
        ],
    );
    assert_errors(
        &game,
        &[
            ("neighbours(@z)", "no site @z"),
            ("neighbours(0)", "needs a site"),
            ("row(@a)", "not a grid"),
            ("reachable([@a], edges_of(path(2)))", "no edge 0-1"),
        ],
    );
}

#[test]
fn a_definition_tells_equal_edges_of_two_graphs_apart() {
    let game = on("path(2)") + "\nlet colours(e) = [tag(e) for i in 1..9][8]";
    let colours = "[colours(edges_of(tagged(path(2), c))[0]) for c in [red, blue]]";
    assert_values(&game, &[(colours, "[red, blue]")]);
}

#[test]
fn grids() {
    let game = on("shape([\"###\", \"#.#\", \"###\"])");
    assert_values(
        &game,
        &[
            ("sites", "[@a3, @b3, @c3, @a2, @c2, @a1, @b1, @c1]"),
            ("[column(@c2), row(@c2)]", "[3, 2]"),
            (
                "[shift(@a1, north), shift(@a1, northeast), shift(@a1, west), shift(@a1, [2, 1])]",
                "[[@a2], [], [], [@c2]]",
            ),
            ("[ray(@a1, east), ray(@b1, north)]", "[[@b1, @c1], []]"),
            ("runs(3, [east])", "[[@a3, @b3, @c3], [@a1, @b1, @c1]]"),
            ("[len(runs(3, axes)), len(runs(3, compass)), len(runs(2, diagonal))]", "[4, 8, 8]"),
            ("[north, south, east, west]", "[[0, 1], [0, -1], [1, 0], [-1, 0]]"),
            ("[northeast, northwest, southeast, southwest]", "[[1, 1], [-1, 1], [1, -1], [-1, -1]]"),
            ("sorted(orthogonal + diagonal) == sorted(compass)", "true"),
            ("sorted(axes + [[-x, -y] for [x, y] in axes]) == sorted(compass)", "true"),
            ("[site(0, 1) in sites, site(1, 1) in sites]", "[false, true]"),
        ],
    );
    assert_errors(&game, &[("ray(@a1, [0, 0])", "no direction"), ("runs(2, north)", "a list of directions")]);
}

#[test]
fn graphs() {
    let made = [
        ("path(4)", "[4, 3]"),
        ("cycle(5)", "[5, 5]"),
        ("complete(4)", "[4, 6]"),
        ("edgeless(3)", "[3, 0]"),
        ("hypercube(3)", "[8, 12]"),
        ("complete_bipartite(2, 3)", "[5, 6]"),
        ("petersen", "[10, 15]"),
        ("star(4)", "[5, 4]"),
        ("wheel(4)", "[5, 8]"),
        ("grid(3, 2)", "[6, 7]"),
        ("hex_grid(3, 2)", "[6, 9]"),
        ("triangle(3)", "[6, 9]"),
        ("traced([[@a, @b, @c], [@d]])", "[4, 2]"),
        ("arcs([[@a, @b, @a]])", "[2, 2]"),
        ("path(3) + cycle(4)", "[4, 6]"),
        ("join(path(2), edgeless(3))", "[5, 7]"),
        ("union(path(2), path(3))", "[5, 3]"),
        ("product(path(2), cycle(3))", "[6, 9]"),
        ("complement(path(4))", "[4, 3]"),
        ("doubled(arcs([[@a, @b]]))", "[4, 2]"),
    ];
    let asked = made.map(|(graph, _)| format!("let g = {graph} then [order(g), size(g)]"));
    let cases: Vec<_> = asked.iter().zip(made).map(|(asked, (_, counts))| (asked.as_str(), counts)).collect();
    assert_values("players solo", &cases);
    assert_values(
        "players solo",
        &[
            (
                "[connected(path(3)), connected(edgeless(2)), bipartite(cycle(4)), bipartite(cycle(5))]",
                "[true, false, true, false]",
            ),
            ("independence(petersen)", "4"),
            (
                "let g = graph { a -> b -> c -> a } then [odd_cycle(g), has_stable_set(g), largest_stable_set(g), knots(g)]",
                "[true, false, none, [3]]",
            ),
            ("[stable_sets(path(3)), largest_stable_set(path(3)), smallest_stable_set(path(3))]", "[2, 2, 1]"),
            ("[len(digraphs(3)), sum(size(g) for g in digraphs(2)), size(digraphs(2)[3])]", "[64, 4, 2]"),
            ("[fusion(path(4), @0), fusion(path(4), [@0, @3])]", "[3, 1]"),
        ],
    );
}

#[test]
fn graph_files_are_found_beside_the_file_that_names_them() {
    let rules = "players solo\npieces red\nboard load(\"g.csv\")\nlet both = graphs(\"two.g6\")";
    let run = |expression| {
        let run = torere(["eval", "games/test.game", expression]).file("games/test.game", rules);
        run.file("games/g.csv", "a,b,RED\nb,c,mauve\n").file("games/two.g6", "A_\nBw\n").file("here.g6", "Bw\n")
    };
    let found = run("[tag(edges[0]), [size(g) for g in both], size(load(\"here.g6\"))]").stdout();
    assert_eq!(found, "[red, [1, 3], 3]\n");
    assert!(run("tag(edges[1])").exits(2).stderr.contains("mauve"));
}

#[test]
fn game_values() {
    assert_values(
        "players solo",
        &[
            (
                "[form(\"*\") + form(\"*\"), form(\"{0|1}\") + 1, -form(\"{2|0}\") == form(\"{0|-2}\")]",
                "[0, 3/2, true]",
            ),
            (
                "let s = form(\"*\") then [s == 0, s < 0, s >= 0, s < 1, confused(s, 0)]",
                "[false, false, false, true, true]",
            ),
            ("[temperature(form(\"{3|1}\")), mean(form(\"{3|1}\")), temperature(1/4)]", "[1, 2, -1/4]"),
            ("sum([form(\"^\"), form(\"v\"), 2])", "2"),
        ],
    );
    assert_errors("players solo", &[("max(form(\"*\"), 0)", "confused"), ("1/2 * form(\"*\")", "whole number")]);
}
