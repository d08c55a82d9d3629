//! The DIMACS formats: `e` lines for edges and `a` lines for arcs, between vertices numbered from 1.
//!
//! The `p` line has to count either the lines or the distinct edges, so that a file which was cut short is refused.

use rustc_hash::FxHashMap;

use super::direction::{Direction, link};
use super::place::Text;
use super::rows::is_comment;
use crate::error::Result;
use crate::graph::{Builder, Graph, Vertex, check_size};

/// The problems whose instances are graphs.
const PROBLEMS: [&str; 12] = ["edge", "edges", "col", "clq", "graph", "tw", "td", "ds", "sp", "max", "min", "asn"];

fn statements(text: Text<'_>) -> impl Iterator<Item = (&str, Vec<&str>)> {
    let lines = text.lines().filter(|line| !line.starts_with(['c', 'C']) && !is_comment(line));
    lines.map(|line| (line, line.split_whitespace().collect()))
}

pub(super) fn opens(text: Text) -> bool {
    statements(text).next().is_some_and(|(_, words)| match words[..] {
        ["p" | "P", problem, _, ..] => problem == "cnf" || PROBLEMS.contains(&&*problem.to_lowercase()),
        _ => false,
    })
}

pub(super) fn read(text: Text) -> Result<Graph> {
    let mut statements = statements(text);
    let (heading, words) = statements.next().unwrap_or_else(|| (&text.content[..0], Vec::new()));
    let ["p" | "P", problem, order, size] = words[..] else {
        return Err(text.refuse(heading, "a DIMACS file has to begin with `p edge VERTICES EDGES`"));
    };
    if !PROBLEMS.contains(&&*problem.to_lowercase()) {
        return Err(text.refuse(problem, format!("a DIMACS `{problem}` file does not hold a graph")));
    }
    let number =
        |word: &str| word.parse::<u128>().map_err(|_| text.refuse(word, format!("`{word}` should be a whole number")));
    let order = number(order)?;
    let size = number(size)?;
    check_size("this graph", order, 0).map_err(|error| text.point(error, heading))?;
    let mut graph = Builder::default();
    for vertex in 1..=order {
        graph.site(&vertex.to_string())?;
    }
    let vertex = |word: &str| match number(word)? {
        vertex if (1..=order).contains(&vertex) => Ok(vertex as Vertex - 1),
        vertex => {
            Err(text.refuse(word, format!("there is no vertex {vertex}: the `p` line numbers them from 1 to {order}")))
        }
    };

    // Many files list each edge from both ends.
    let mut edges = FxHashMap::default();
    let mut listed = 0;
    let mut repeats = 0;
    for (line, words) in statements {
        text.budget.check()?;
        let (directed, from, to, rest) = match words[..] {
            ["e" | "E", from, to, ref rest @ ..] if rest.len() <= 1 => (false, from, to, rest),
            ["a" | "A", from, to, ref rest @ ..] => (true, from, to, rest),
            [from, to] if from.starts_with(|c: char| c.is_ascii_digit()) => (false, from, to, &[][..]),
            ["n" | "N", site, value] => {
                let site = vertex(site)?;
                if text.options.keeps_tags() {
                    graph.tag_site(site, value);
                }
                continue;
            }
            ["p" | "P", ..] => {
                return Err(text.refuse(line, "a DIMACS file holds one graph, and this is a second `p` line"));
            }
            _ => {
                return Err(
                    text.refuse(line, "this line is not `e FROM TO`, `a FROM TO`, `n VERTEX VALUE` or a `c` comment")
                );
            }
        };
        let from = vertex(from)?;
        let to = vertex(to)?;
        let tag = rest.first().copied();
        listed += 1;
        let direction = if directed { Direction::Forward } else { Direction::Neither };
        match if directed || text.options.directed == Some(true) {
            None
        } else {
            edges.insert((from.min(to), from.max(to)), tag)
        } {
            None => link(text, &mut graph, [from, to], direction, tag).map_err(|error| text.point(error, line))?,
            Some(earlier) if earlier == tag => repeats += 1,
            Some(_) => return Err(text.refuse(line, "this edge is listed before with another value")),
        }
    }
    if size != listed && size != listed - repeats {
        return Err(text
            .refuse(heading, format!("the `p` line promises {size} edges, and the file lists {listed}"))
            .advise("if nothing is missing, correct the number"));
    }
    Ok(graph.finish())
}
