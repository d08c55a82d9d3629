//! Telling a file's format from its content and its extension.

use super::place::Text;
use super::{dimacs, dot, header, rows, six_bit};
use crate::error::{Error, Result};

/// How many lines are looked at.
const SAMPLE: usize = 50;

/// Extensions of formats that are not read, and whose lines could pass for edges.
const FOREIGN: [(&[&str], &str); 17] = [
    (&["lgl"], "LGL"),
    (&["net", "paj", "pajek"], "Pajek"),
    (&["gml"], "GML"),
    (&["mtx", "mm"], "Matrix Market"),
    (&["graph", "metis", "chaco"], "METIS"),
    (&["mat", "matrix", "adjmat"], "a matrix"),
    (&["multiline_adjlist", "madjlist"], "a multiline adjacency list"),
    (&["gdf"], "GDF"),
    (&["gw", "lgr", "leda"], "LEDA"),
    (&["dl"], "UCINET's DL"),
    (&["vna"], "VNA"),
    (&["tlp"], "Tulip"),
    (&["nnf"], "Cytoscape's NNF"),
    (&["lad"], "LAD"),
    (&["dre"], "dreadnaut"),
    (&["tsp", "hcp"], "TSPLIB"),
    (&["json", "cyjs", "yaml", "yml", "mmd", "mermaid"], "JSON, YAML or Mermaid"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// graph6, sparse6 or digraph6.
    SixBit,
    Dot,
    GraphMl,
    Dimacs,
    /// A spreadsheet whose delimiter is still to be found.
    Csv,
    /// A spreadsheet, with the byte between its cells.
    Delimited(u8),
    EdgeList,
    AdjacencyList,
    Sif,
    Tgf,
}

pub(super) fn content(text: Text) -> Result<Content> {
    let extension = text.extension();
    if let Some((line, format)) = text.lines().next().and_then(|line| Some((line, foreign(line, text.content)?))) {
        return Err(not_read(text, line, &format!("this looks like {format}")));
    }
    let lines = sample(text);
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
    if let Some(delimiter) = stated_delimiter(&lines) {
        return Ok(Content::Delimited(delimiter));
    }
    match &*extension {
        "adjlist" | "adj" => return Ok(Content::AdjacencyList),
        "sif" => return Ok(Content::Sif),
        "tgf" => return Ok(Content::Tgf),
        _ => {}
    }
    if let Some((_, format)) = FOREIGN.iter().find(|(extensions, _)| extensions.contains(&&*extension)) {
        return Err(not_read(text, first, &format!("`.{extension}` stands for {format}")));
    }
    if lines.iter().all(|line| rows::is_drawn(line)) {
        return Ok(Content::EdgeList);
    }
    if let Some(delimiter) = commonest_delimiter(&lines, &extension) {
        return Ok(Content::Delimited(delimiter));
    }
    let one_word_each = lines.iter().all(|line| !line.contains([' ', '\t', '-']));
    Ok(if one_word_each && !matches!(&*extension, "csv" | "tsv" | "edgelist" | "edges") {
        Content::SixBit
    } else {
        Content::EdgeList
    })
}

/// The delimiter of a file that is said to be CSV.
pub(super) fn csv_delimiter(text: Text) -> u8 {
    let lines = sample(text);
    stated_delimiter(&lines).or_else(|| commonest_delimiter(&lines, "csv")).unwrap_or(b',')
}

fn sample(text: Text<'_>) -> Vec<&str> {
    text.lines().filter(|line| !rows::is_comment(line)).take(SAMPLE).collect()
}

fn not_read(text: Text, line: &str, cause: &str) -> Error {
    text.refuse(line, format!("{cause}, which torere does not read"))
        .advise("convert it to GraphML, DOT, CSV, graph6 or another format of the manual")
        .advise(text.way_out("if each line is an edge after all", "format=edgelist"))
}

/// A format that could otherwise be mistaken for an edge list.
fn foreign(first: &str, content: &str) -> Option<&'static str> {
    let first = first.to_lowercase();
    let mut words = content.split_whitespace();
    Some(match () {
        () if first.starts_with("%%matrixmarket") => "Matrix Market",
        () if first.starts_with("*vertices") || first.starts_with("*network") => "Pajek",
        () if first.starts_with("nodedef>") => "GDF",
        () if first.starts_with("*node data") || first.starts_with("*tie data") => "VNA",
        () if first.starts_with("*edges") || first.starts_with("*arcs") => "Pajek",
        () if first.starts_with("dl n=") || first.starts_with("dl n =") => "UCINET's DL",
        () if ["graph", "flowchart"].iter().any(|word| first.strip_prefix(word).is_some_and(is_mermaid_direction))
            && !content.contains('{') =>
        {
            "Mermaid"
        }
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

fn is_mermaid_direction(rest: &str) -> bool {
    [" td", " tb", " bt", " lr", " rl"].contains(&rest.trim_end_matches(';'))
}

/// The delimiter that a `sep=` line names, or that makes a header of some line.
fn stated_delimiter(lines: &[&str]) -> Option<u8> {
    if let Some(&[stated]) = lines.first()?.trim_matches('"').strip_prefix("sep=").map(str::as_bytes) {
        return Some(stated);
    }
    let heads = |delimiter: u8| {
        let cells = |line: &str| {
            line.split(char::from(delimiter)).map(|cell| cell.trim().trim_matches('"').to_owned()).collect::<Vec<_>>()
        };
        lines.iter().any(|line| header::named_ends(&cells(line)).is_some())
    };
    b",;\t|".iter().copied().find(|&delimiter| heads(delimiter))
}

/// The delimiter that most lines have.
fn commonest_delimiter(lines: &[&str], extension: &str) -> Option<u8> {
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
