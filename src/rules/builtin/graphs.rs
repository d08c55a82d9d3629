//! Built-ins that make graphs.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::row::{Row, costly, reader};
use crate::error::Result;
use crate::graph::{files, makers, operations};
use crate::rules::value::Value;

pub(super) static ROWS: &[Row] = &[
    costly("path(n)", |call| Ok(makers::path(call.natural(&call[0])?)?.into())).means(
        "The sites `0` to `n - 1` in a row, or in a ring.",
        "torere calc '[size(path(5)), size(cycle(5))]'",
        "[4, 5]",
    ),
    costly("cycle(n)", |call| Ok(makers::cycle(call.natural(&call[0])?)?.into())).like_above(),
    costly("complete(n)", |call| Ok(makers::complete(call.natural(&call[0])?)?.into())).means(
        "The sites `0` to `n - 1` with every edge, or with none.",
        "torere calc '[size(complete(5)), size(edgeless(5))]'",
        "[10, 0]",
    ),
    costly("edgeless(n)", |call| Ok(makers::edgeless(call.natural(&call[0])?)?.into())).like_above(),
    costly("hypercube(d)", |call| Ok(makers::hypercube(call.natural(&call[0])?)?.into())).means(
        "The cube in `d` dimensions, with sites from `0`.",
        "torere calc 'size(hypercube(3))'",
        "12",
    ),
    costly("complete_bipartite(m, n)", |call| {
        Ok(makers::complete_bipartite(call.natural(&call[0])?, call.natural(&call[1])?)?.into())
    })
    .means(
        "Each of `m` sites joined to each of `n` more, numbered from `0`.",
        "torere calc 'size(complete_bipartite(3, 4))'",
        "12",
    ),
    costly("petersen", |_| Ok(makers::petersen().into())).means(
        "The Petersen graph, on the sites `0` to `9`.",
        "torere calc 'order(petersen)'",
        "10",
    ),
    costly("star(n)", |call| Ok(makers::star(call.natural(&call[0])?)?.into())).means(
        "`n` outer sites, and then `centre`, which is joined to each; in a wheel they also form a ring.",
        "torere calc '[size(star(8)), size(wheel(8))]'",
        "[8, 16]",
    ),
    costly("wheel(n)", |call| Ok(makers::wheel(call.natural(&call[0])?)?.into())).like_above(),
    costly("grid(columns, rows)", |call| Ok(makers::grid(call.natural(&call[0])?, call.natural(&call[1])?)?.into()))
        .means(
            "Squares with orthogonal edges, listed in reading order. `a1` is at the bottom left, and `aa` follows `z`.",
            "torere calc 'sites_of(grid(2, 2))'",
            "[@a2, @b2, @a1, @b1]",
        ),
    costly("shape(rows)", |call| Ok(makers::shape(&call.each(&call[0], Arguments::text)?)?.into())).means(
        "A grid drawn in strings, with holes at `.` and spaces.",
        r###"torere calc 'sites_of(shape([".#", "##"]))'"###,
        "[@b2, @a1, @b1]",
    ),
    costly("hex_grid(columns, rows)", |call| {
        Ok(makers::hex_grid(call.natural(&call[0])?, call.natural(&call[1])?)?.into())
    })
    .means(
        "Grids that also have northeast edges. A triangle has the sites with row <= column.",
        "torere calc '[size(hex_grid(3, 3)), order(triangle(5))]'",
        "[16, 15]",
    ),
    costly("triangle(n)", |call| Ok(makers::triangle(call.natural(&call[0])?)?.into())).like_above(),
    costly("traced(lists)", |call| traced(call, false)).means(
        "An edge, or an arc, from each site of each list to the next.",
        "torere calc 'size(traced([[@a, @b, @c], [@b, @d]]))'",
        "3",
    ),
    costly("arcs(lists)", |call| traced(call, true)).like_above(),
    reader(r#"load("file", options...)"#, |call| Ok(files::load(&path(call)?, &options(call)?, call.budget())?.into())).means(
        r#"The graph in a file such as graph6, DOT, GraphML, DIMACS, an edge list or CSV. Options such as `"header=yes"` say what it is: `format`, `header`, `ends`, `tag`, `directed`, `encoding`."#,
        r#"torere calc 'size(load("petersen.g6"))'"#,
        "15",
    ),
    reader(r#"graphs("file", options...)"#, |call| Ok(files::read_all(&path(call)?, &options(call)?, call.budget())?.into_iter().collect())).means(
        r#"All the graphs in a file. `table --for` streams them, and there `"-"` is standard input."#,
        r#"torere calc 'len(graphs("connected-5.g6"))'"#,
        "21",
    ),
    costly("digraphs(n)", digraphs).means(
        "All labelled digraphs on `n` sites, without loops.",
        "torere calc 'len(digraphs(3))'",
        "64",
    ),
    costly("join(g, h)", |call| Ok(operations::join(call.graph(&call[0])?, call.graph(&call[1])?)?.into())).means(
        "Two graphs side by side, renumbered from `0`; a join has every edge between them too.",
        "torere calc '[size(join(path(2), path(2))), size(union(path(2), path(2)))]'",
        "[6, 2]",
    ),
    costly("union(g, h)", |call| Ok(operations::union(call.graph(&call[0])?, call.graph(&call[1])?)?.into()))
        .like_above(),
    costly("product(g, h)", |call| Ok(operations::product(call.graph(&call[0])?, call.graph(&call[1])?)?.into()))
        .means(
            "The Cartesian product, numbered from `0` with the order of `g` outermost.",
            "torere calc 'size(product(cycle(4), path(2)))'",
            "12",
        ),
    costly("complement(g)", |call| Ok(operations::complement(call.graph(&call[0])?)?.into())).means(
        "The same sites, joined where `g` does not join them.",
        "torere calc 'size(complement(petersen))'",
        "30",
    ),
    costly("tagged(g, symbol)", tagged).means(
        "The graph with that tag on every edge.",
        "torere eval partizan-arc-kayles --set 'on=tagged(path(2), red)' value",
        "-1",
    ),
    costly("doubled(g)", |call| Ok(call.graph(&call[0])?.doubled()?.into())).means(
        "Two copies of each site, one for each mover, with every arc changing sides.",
        "torere calc 'knots(doubled(graph { a -> b -> c -> a }))'",
        "[6]",
    ),
    costly("colour_blind(g)", |call| Ok(call.graph(&call[0])?.colour_blind(call.budget())?.into())).means(
        "A graph of positions, with each merged with its twin under exchange of the players.",
        "torere eval three-mens-morris 'stable_sets(colour_blind(drawn_part))'",
        "192",
    ),
];

fn traced(call: &Arguments, directed: bool) -> Result<Value> {
    let chain = |call: &Arguments, chain: &Value| call.each(chain, |call, site| Ok(call.site(site)?.as_str()));
    Ok(makers::traced(call.each(&call[0], chain)?, directed)?.into())
}

fn digraphs(call: &Arguments) -> Result<Value> {
    let all = makers::digraphs(call.natural(&call[0])?)?;
    (0..all.len()).map(|index| call.budget().check().map(|()| all.get(index))).collect()
}

fn tagged(call: &Arguments) -> Result<Value> {
    let Value::Symbol(tag) = &call[1] else { return Err(call.needs("a symbol", &call[1])) };
    Ok(operations::tagged(call.graph(&call[0])?, tag.as_str())?.into())
}

/// Relative to the file that holds the call.
fn path(call: &Arguments) -> Result<PathBuf> {
    Ok(match (call.text(&call[0])?, &call.span.source.folder) {
        (name @ "-", _) | (name, None) => name.into(),
        (name, Some(folder)) => folder.join(name),
    })
}

fn options(call: &Arguments) -> Result<files::Options> {
    let strings: Vec<&str> = call.values.iter().map(|value| call.text(value)).collect::<Result<_>>()?;
    files::Options::of_call(call.function, &strings)
}
