//! Telling a file's format from its content.

use super::place::Text;
use super::{columns, dimacs, dot, rows, six_bit};
use crate::error::Result;

/// How many lines are looked at.
const SAMPLE: usize = 50;

pub(super) enum Content {
    /// graph6, sparse6 or digraph6.
    SixBit,
    Dot,
    GraphMl,
    Dimacs,
    /// A spreadsheet, with the byte between its cells.
    Delimited(u8),
    EdgeList,
}

pub(super) fn content(text: Text) -> Result<Content> {
    let extension = text.extension();
    if let Some((line, format)) = text.lines().next().and_then(|line| Some((line, foreign(line, text.content)?))) {
        return Err(text
            .refuse(line, format!("this looks like {format}, which torere does not read"))
            .advise("convert it to graph6, sparse6, digraph6, DOT, GraphML, DIMACS, an edge list or CSV"));
    }
    let lines: Vec<&str> = text.lines().filter(|line| !rows::is_comment(line)).take(SAMPLE).collect();
    let Some(&first) = lines.first() else { return Ok(Content::SixBit) };
    if dot::opens(text.content) {
        return Ok(Content::Dot);
    }
    if ["<?", "<!", "<graph"].iter().any(|opening| first.starts_with(opening)) {
        return Ok(Content::GraphMl);
    }
    if dimacs::opens(text) {
        return Ok(Content::Dimacs);
    }
    if six_bit::is_graph(first.as_bytes()) || [">>", ">A ", ">Z "].iter().any(|mark| first.starts_with(mark)) {
        return Ok(Content::SixBit);
    }
    let first_word = first.split([' ', '\t', '{']).next().unwrap_or_default().to_lowercase();
    let starts_with_a_graph =
        |line: &&str| line.split_whitespace().next().is_some_and(|word| six_bit::is_graph(word.as_bytes()));
    // What is left of a damaged file is for its own reader to explain.
    match (&*extension, &*first_word) {
        ("dot" | "gv", "graph" | "strict") | (_, "digraph") => return Ok(Content::Dot),
        ("dot" | "gv", _) if lines.iter().any(|line| line.ends_with('{') || *line == "}") => return Ok(Content::Dot),
        ("graphml" | "xml", _) if text.content.contains('<') => return Ok(Content::GraphMl),
        ("col" | "clq" | "dimacs", "c" | "p" | "e") => return Ok(Content::Dimacs),
        ("g6" | "s6" | "d6", _) if lines.iter().any(starts_with_a_graph) => {
            return Ok(Content::SixBit);
        }
        _ => {}
    }
    if let Some(delimiter) = delimiter(&lines, &extension) {
        return Ok(Content::Delimited(delimiter));
    }
    let one_word_each = lines.iter().all(|line| !line.contains([' ', '\t']));
    Ok(if one_word_each && !matches!(&*extension, "csv" | "tsv" | "edgelist" | "edges") {
        Content::SixBit
    } else {
        Content::EdgeList
    })
}

/// A format that could otherwise be mistaken for an edge list.
fn foreign(first: &str, content: &str) -> Option<&'static str> {
    let first = first.to_lowercase();
    let mut words = content.split_whitespace();
    Some(match () {
        () if first.starts_with("%%matrixmarket") => "Matrix Market",
        () if first.starts_with("*vertices") || first.starts_with("*network") => "Pajek",
        () if first.starts_with("nodedef>") => "GDF",
        () if first.starts_with("leda.graph") => "LEDA",
        () if first.starts_with("creator \"") || (words.next(), words.next()) == (Some("graph"), Some("[")) => "GML",
        () if ["{", "["].contains(&&*first)
            || ["{\"", "[[", "[{", "[\""]
                .iter()
                .any(|s| first.starts_with(s) && !six_bit::is_graph(first.as_bytes())) =>
        {
            "JSON"
        }
        () => return None,
    })
}

/// The delimiter that makes a header of some line, or else the one that most lines have.
fn delimiter(lines: &[&str], extension: &str) -> Option<u8> {
    if let Some(&[stated]) = lines[0].trim_matches('"').strip_prefix("sep=").map(str::as_bytes) {
        return Some(stated);
    }
    let heads = |delimiter: u8| {
        let cells = |line: &str| {
            line.split(char::from(delimiter)).map(|cell| cell.trim().trim_matches('"').to_owned()).collect::<Vec<_>>()
        };
        lines.iter().any(|line| columns::is_header(&cells(line)))
    };
    if let Some(&delimiter) = b",;\t|".iter().find(|&&delimiter| heads(delimiter)) {
        return Some(delimiter);
    }
    let candidates: &[u8] = if matches!(extension, "csv" | "tsv") { b"|,;\t" } else { b",;" };
    let bare: Vec<String> = lines.iter().map(|line| outside_brackets(line)).collect();
    let count =
        |delimiter: u8| bare.iter().filter(|line| line.trim_start_matches(';').contains(char::from(delimiter))).count();
    // Where there are both, commas are more likely to be within cells than semicolons are. The last maximum wins.
    let best = candidates.iter().copied().max_by_key(|&delimiter| count(delimiter))?;
    let weights_with_commas =
        bare.iter().all(|line| line.split(char::from(best)).next().is_some_and(|s| s.split_whitespace().count() > 2));
    (2 * count(best) >= lines.len() && !(weights_with_commas && extension != "csv")).then_some(best)
}

/// A line without its comment, nor what it has within quotes and brackets.
fn outside_brackets(line: &str) -> String {
    let mut depth = 0u32;
    let mut quoted = false;
    let outside = |&c: &char| {
        match c {
            '"' => quoted = !quoted,
            '(' | '{' | '[' if !quoted => depth += 1,
            ')' | '}' | ']' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !quoted
    };
    line.split(" #").next().unwrap_or_default().chars().filter(outside).collect()
}
