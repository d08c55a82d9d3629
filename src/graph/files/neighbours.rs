//! Formats that give a site and its neighbours on each line: adjacency lists, and Cytoscape's SIF.

use rustc_hash::{FxHashMap, FxHashSet};

use super::direction::{self, Direction, link};
use super::place::Text;
use super::rows::{is_comment, is_sign, unquoted, words};
use crate::error::Result;
use crate::graph::{Builder, Graph, Vertex, check_size};

/// Lines such as `a b c`, `a: b, c` or `a -> b c`.
pub(super) fn adjacency_list(text: Text) -> Result<Graph> {
    text.refuse_controls()?;
    let mut graph = Builder::default();
    let mut listed: Vec<([Vertex; 2], &str)> = Vec::new();
    let mut has_arrows = false;
    for line in text.lines().filter(|line| !is_comment(line)) {
        text.budget.check()?;
        let words = words(text, line, &[',', ';'])?;
        let (first, neighbours) = match words[..] {
            [] => continue,
            [first, ":", ref rest @ ..] => (first, rest),
            [first, "->" | "→", ref rest @ ..] => {
                has_arrows = true;
                (first, rest)
            }
            [first, ref rest @ ..] => (first.strip_suffix(':').unwrap_or(first), rest),
        };
        let is_no_name =
            |word: &&str| word.starts_with(['{', '[']) || word.contains(':') && !word.starts_with('"') || is_sign(word);
        if let Some(word) = std::iter::once(first).chain(neighbours.iter().copied()).find(is_no_name) {
            return Err(text
                .refuse(word, "a line of an adjacency list holds only the names of a site and its neighbours")
                .advise("write it as `a b c` or `a: b, c`, with double quotes round an unusual name")
                .advise(text.way_out("if each line is an edge", "format=edgelist")));
        }
        let from = graph.site(unquoted(first))?;
        for neighbour in neighbours {
            listed.push(([from, graph.site(unquoted(neighbour))?], line));
        }
        check_size("this graph", 0, listed.len() as u128 / 2)?;
    }
    let directed = text.options.directed.or(has_arrows.then_some(true));
    let mut times: FxHashMap<[Vertex; 2], usize> = FxHashMap::default();
    for &(ends, _) in &listed {
        *times.entry(ends).or_default() += 1;
    }
    let proper = || listed.iter().filter(|([from, to], _)| from != to);
    let answered = |&[from, to]: &[Vertex; 2]| times.get(&[to, from]).copied().unwrap_or(0);
    // NetworkX lists an edge from one end and people from both. A mixture is what a digraph looks like.
    if directed.is_none()
        && proper().any(|(ends, _)| answered(ends) > 0)
        && let Some((_, line)) = proper().find(|(ends, _)| answered(ends) != times[ends])
    {
        let message = "some neighbours list each other, but one on this line does not, so these could be arcs or edges";
        return Err(direction::ask(text, text.refuse(line, message)));
    }
    let mut unanswered: FxHashMap<[Vertex; 2], usize> = FxHashMap::default();
    for &([from, to], _) in &listed {
        text.budget.check()?;
        if directed == Some(true) {
            graph.link(from, to, true, None)?;
        } else if let Some(open) = unanswered.get_mut(&[to, from]).filter(|open| from != to && **open > 0) {
            *open -= 1;
        } else {
            *unanswered.entry([from, to]).or_default() += 1;
            graph.link(from, to, false, None)?;
        }
    }
    Ok(graph.finish())
}

/// Lines of a site, a kind of edge and the sites at the other ends; or of a site alone. A repeated edge counts once.
pub(super) fn sif(text: Text) -> Result<Graph> {
    text.refuse_controls()?;
    let has_tabs = text.lines().any(|line| line.contains('\t'));
    let mut graph = Builder::default();
    let mut seen = FxHashSet::default();
    for line in text.lines().filter(|line| !is_comment(line)) {
        text.budget.check()?;
        let words: Vec<&str> =
            line.split(if has_tabs { '\t' } else { ' ' }).map(str::trim).filter(|word| !word.is_empty()).collect();
        let from = graph.site(words[0])?;
        let [_, kind, ref others @ ..] = words[..] else { continue };
        if others.is_empty() {
            return Err(text
                .refuse(line, "a line of SIF has a site, a kind of edge, and then the other ends")
                .advise(text.way_out("if each line is the two ends of an edge", "format=edgelist")));
        }
        for other in others {
            let to = graph.site(other)?;
            if seen.insert((from, kind, to)) {
                link(text, &mut graph, [from, to], Direction::Neither, Some(kind))?;
            }
        }
    }
    Ok(graph.finish())
}
