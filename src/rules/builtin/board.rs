//! Built-ins for the sites and edges of the board. Those that need none also work on those of other graphs.

use super::arguments::Arguments;
use super::row::{Direct, Needs, Row, costly, function};
use crate::error::{Error, Result};
use crate::graph::{Vertex, column_name};
use crate::rules::Rules;
use crate::rules::board::edges_of;
use crate::rules::name::Name;
use crate::rules::value::Value;

pub(super) static ROWS: &[Row] = &[
    function("board", |call| Ok(call.board()?.graph.clone().into())).needs(Needs::Board).means(
        "The graph that the `board` declaration gives.",
        "torere eval tic-tac-toe 'order(board)'",
        "9",
    ),
    function("sites", |call| Ok(Value::List(call.board()?.sites.clone()))).needs(Needs::Board).means(
        "The board's vertices. One is written `@b2`, `@0` or `@centre`.",
        "torere eval token sites",
        "[@a, @b, @c]",
    ),
    function("edges", |call| Ok(Value::List(call.board()?.edges(call.budget())?.clone()))).needs(Needs::Board).means(
        "The board's edges and arcs.",
        "torere eval tic-tac-toe 'len(edges)'",
        "12",
    ),
    function("neighbours(s)", |call| Ok(call.board()?.neighbours(call.vertex(&call[0])?))).needs(Needs::Board).means(
        "The sites one step from `s`, each once and in order; along arcs forwards only.",
        "torere eval token 'neighbours(@a)'",
        "[@b]",
    ),
    function("ends(e)", |call| Ok(call.edge(&call[0])?.ends.into_iter().map(Value::Site).collect())).means(
        "The two sites of an edge.",
        "torere eval token 'ends(edges[0])'",
        "[@a, @b]",
    ),
    function("incident(s)", incident).needs(Needs::Board).means(
        "The edges at a site.",
        "torere eval tic-tac-toe 'len(incident(@b2))'",
        "4",
    ),
    function("tag(site or edge)", tag).means(
        "The symbol that it is tagged with, or `empty`.",
        "torere eval partizan-arc-kayles 'tag(edges[0])'",
        "blue",
    ),
    costly("paths(k)", |call| site_lists(call, call.board()?.graph.paths(call.natural(&call[0])?, call.budget())?))
        .needs(Needs::Board)
        .means(
            "Every list of `k` distinct sites along edges, so each in both directions.",
            "torere eval token --set 'on=path(3)' 'paths(3)'",
            "[[@0, @1, @2], [@2, @1, @0]]",
        ),
    function("reachable(sites, edges)", reachable).direct(Direct::Reachable).means(
        "Those sites, and all that they reach along those edges, in the board's order.",
        "torere eval token 'reachable([@a], [edges[0]])'",
        "[@a, @b]",
    ),
    function("site(x), site(column, row)", |call| Ok(Value::Site(Name::new(&site_name(call)?)))).means(
        "A site by name, number, list of parts or place on a grid.",
        r#"torere eval tic-tac-toe '[site("a1"), site(3, 2), site(["x", 2])]'"#,
        "[@a1, @c2, @x_2]",
    ),
    costly("sites_of(g)", sites_of).means(
        "The sites and the edges of any graph.",
        "torere calc 'sites_of(star(2))' 'len(edges_of(petersen))'",
        "[@0, @1, @centre]\n15",
    ),
    costly("edges_of(g)", |call| Ok(Value::List(edges_of(call.graph(&call[0])?, call.budget())?))).like_above(),
];

pub(super) fn site_lists(call: &Arguments, lists: Vec<Vec<Vertex>>) -> Result<Value> {
    let board = call.board()?;
    call.budget().reserve(lists.iter().map(|list| (list.len() + 4) * size_of::<Value>()).sum::<usize>() as u64)?;
    Ok(lists.into_iter().map(|list| board.site_list(list)).collect())
}

fn incident(call: &Arguments) -> Result<Value> {
    let board = call.board()?;
    let edges = board.edges(call.budget())?;
    Ok(board.graph.incident(call.vertex(&call[0])?).into_iter().map(|id| edges[id as usize].clone()).collect())
}

fn tag(call: &Arguments) -> Result<Value> {
    let owner = &call[0];
    let tag = match owner {
        Value::Edge(edge) => edge.tag.map(Name::as_str),
        Value::Site(_) => call.board()?.graph.site_tag(call.vertex(owner)?),
        _ => return Err(call.needs("an edge or a site", owner)),
    };
    symbol_for(tag, owner, call.rules)
}

fn reachable(call: &Arguments) -> Result<Value> {
    let sites = call.each(&call[0], Arguments::vertex)?;
    let edges = call.each(&call[1], |call, item| call.board()?.edge_id(call.edge(item)?))?;
    let board = call.board()?;
    Ok(board.site_list(board.graph.reachable(&sites, &edges)))
}

fn sites_of(call: &Arguments) -> Result<Value> {
    let graph = call.graph(&call[0])?;
    Ok(graph.sites().map(|site| Value::Site(Name::new(&graph.name(site)))).collect())
}

fn symbol_for(tag: Option<&str>, owner: &Value, rules: &Rules) -> Result<Value> {
    let Some(tag) = tag else { return Ok(Value::EMPTY) };
    let exact = rules.symbols().find(|symbol| symbol.as_str() == tag);
    let found = exact.or_else(|| rules.symbols().find(|symbol| symbol.as_str().to_lowercase() == tag.to_lowercase()));
    found.map(Value::Symbol).ok_or_else(|| {
        Error::input(format!("{owner} has the tag `{tag}`, which is no declared symbol"))
            .advise("declare it with `pieces`, or name a player after it")
    })
}

fn site_name(call: &Arguments) -> Result<String> {
    let part = |call: &Arguments, value: &Value| match value {
        Value::Number(_) => call.integer(value).map(|_| value.plain()),
        Value::Text(_) | Value::Symbol(_) | Value::Site(_) => Ok(value.plain()),
        _ => Err(call.needs("a name, a number or a list of them", value)),
    };
    match call.values {
        [column, row] => Ok(match (u32::try_from(call.integer(column)?), call.integer(row)?) {
            (Ok(column @ 1..), 1..) => format!("{}{row}", column_name(column)),
            // No grid has it, but a rule may still ask whether it is among the sites.
            _ => format!("({column}, {row})"),
        }),
        [parts @ Value::List(_)] => Ok(call.each(parts, part)?.join("_")),
        _ => part(call, &call[0]),
    }
}
