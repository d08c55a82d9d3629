//! Making a graph of rows: finding the header, if there is one, and what each column means.

use super::place::Text;
use super::rows::Row;
use super::tag_rank;
use crate::error::Result;
use crate::graph::{Builder, Graph};

/// The headings of the columns that give each end's place in the order of sites.
pub(super) const PLACES: [&str; 2] = ["source_place", "target_place"];
/// In the `type` column, a row that is a site and no edge.
pub(super) const SITE: &str = "Site";
/// How many rows may come before the header.
const TITLE_ROWS: usize = 20;

/// Pairs of headings, in lower case and without spaces, that nobody would give to sites.
const ENDS: [[&str; 2]; 12] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["source", "destination"],
    ["origin", "destination"],
    ["sourceid", "targetid"],
    ["sourcenode", "targetnode"],
    ["fromid", "toid"],
    ["fromnode", "tonode"],
    ["fromnodeid", "tonodeid"],
    ["fromvertex", "tovertex"],
];

/// Pairs that may be headings or sites.
const DOUBTFUL_ENDS: [[&str; 2]; 5] =
    [["start", "end"], ["tail", "head"], ["head", "tail"], ["parent", "child"], ["von", "nach"]];

#[derive(Default)]
struct Columns {
    ends: [usize; 2],
    tag: Option<usize>,
    /// Says whether each row is an edge, an arc or a site.
    kind: Option<usize>,
    places: Option<[usize; 2]>,
    count: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Edge,
    Arc,
    Site,
}

fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn find_pair(cells: &[String], pair: [&str; 2]) -> Option<[usize; 2]> {
    let column = |heading| cells.iter().position(|cell| plain(cell) == plain(heading));
    Some([column(pair[0])?, column(pair[1])?])
}

fn find_ends(cells: &[String]) -> Option<[usize; 2]> {
    ENDS.iter().find_map(|&pair| find_pair(cells, pair))
}

pub(super) fn is_header(cells: &[String]) -> bool {
    find_ends(cells).is_some()
}

fn kind(cell: &str) -> Option<Kind> {
    match &*cell.to_lowercase() {
        "" | "undirected" | "false" | "no" | "0" => Some(Kind::Edge),
        "directed" | "true" | "yes" | "1" => Some(Kind::Arc),
        "site" => Some(Kind::Site),
        _ => None,
    }
}

fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

fn mentions(rows: &[Row], ends: [usize; 2], name: &str) -> bool {
    !name.is_empty() && rows.iter().any(|row| ends.iter().any(|&end| row.cell(end) == name))
}

impl Columns {
    fn headed(header: &Row, ends: [usize; 2], rows: &[Row]) -> Self {
        let headings: Vec<String> = header.cells.iter().map(|cell| plain(cell)).collect();
        // A `type` may as well be "friend" or "road", and is then a tag.
        let says_kind = |&column: &usize| match &*headings[column] {
            "directed" => true,
            "type" => {
                rows.iter().any(|row| ["directed", "undirected", "site"].contains(&&*row.cell(column).to_lowercase()))
            }
            _ => false,
        };
        let kind = (0..headings.len()).find(says_kind);
        let places = find_pair(&header.cells, PLACES);
        let named = (0..headings.len()).filter_map(|column| Some((tag_rank(&headings[column])?, column))).min();
        let free = |&column: &usize| Some(column) != kind && !places.is_some_and(|pair| pair.contains(&column));
        let third = Some(ends[0].max(ends[1]) + 1)
            .filter(|&column| headings.get(column).is_some_and(|h| h != "id"))
            .filter(free);
        Self { ends, tag: named.map(|(_, column)| column).or(third), kind, places, count: headings.len() }
    }

    /// The columns, and the rows below the header. A `spreadsheet` is likelier to have a header than not.
    fn find<'r, 'a>(text: Text, rows: &'r [Row<'a>], spreadsheet: bool) -> Result<(Self, &'r [Row<'a>])> {
        if let Some((at, ends)) =
            rows.iter().take(TITLE_ROWS).enumerate().find_map(|(at, row)| Some((at, find_ends(&row.cells)?)))
        {
            let body = &rows[at + 1..];
            if let Some(early) = rows[..at]
                .iter()
                .find(|row| row.cells.len() > 1 && ends.iter().any(|&end| mentions(body, ends, row.cell(end))))
            {
                return Err(text.refuse(early.line, "this looks like an edge, but it is above the header"));
            }
            // In a flow network, `source target` may be an edge like any other.
            let edges = || body.iter().filter(|row| row.cells != rows[at].cells);
            let is_site = |&end: &usize| edges().any(|row| row.cells.iter().any(|cell| cell == rows[at].cell(end)));
            if spreadsheet || !ends.iter().all(is_site) {
                return Ok((Self::headed(&rows[at], ends, body), body));
            }
        }
        let bare = Self { ends: [0, 1], tag: Some(2), count: 3, ..Self::default() };
        let [first, body @ ..] = rows else { return Ok((bare, rows)) };
        refuse_lookalikes(text, first, body)?;
        let is_site = |end: usize| is_number(first.cell(end)) || mentions(body, bare.ends, first.cell(end));
        if body.is_empty() || is_site(0) || is_site(1) || first.cells.len() < 2 {
            return Ok((bare, rows));
        }
        let numbered = body.iter().all(|row| is_number(row.cell(0)) && is_number(row.cell(1)));
        let third = plain(first.cell(2));
        if first.cells.len() <= 3
            && !first.cell(0).is_empty()
            && (numbered || tag_rank(&third).is_some() || third == "weight")
        {
            return Ok((Self::headed(first, bare.ends, body), body));
        }
        let like_the_rest = !third.is_empty() && body.iter().any(|row| row.cell(2) == first.cell(2));
        let has_words = first.cell(0).chars().count() > 1 || first.cell(1).chars().count() > 1;
        if spreadsheet && !like_the_rest && has_words || sounds_like_headings(first, body) {
            return Err(text
                .refuse(first.line, "this row could be a header or an edge")
                .advise("head the columns of the ends `source` and `target`, or `from` and `to`"));
        }
        Ok((bare, rows))
    }
}

/// Such as `start end`, or `node1 node2` above sites that are named otherwise.
fn sounds_like_headings(first: &Row, body: &[Row]) -> bool {
    let [from, to] = [0, 1].map(|end| plain(first.cell(end)));
    let stem = from.strip_suffix('1').filter(|&stem| to.strip_suffix('2') == Some(stem));
    let is_foreign = |stem: &str| !body.iter().any(|row| (0..2).any(|end| plain(row.cell(end)).starts_with(stem)));
    stem.is_some_and(is_foreign) || DOUBTFUL_ENDS.contains(&[&from, &to])
}

/// Other ways of writing a graph in rows, which would read as a different graph.
fn refuse_lookalikes(text: Text, first: &Row, body: &[Row]) -> Result<()> {
    let rows = || std::iter::once(first).chain(body);
    let binary =
        |row: &Row| row.cells.len() == body.len() + 1 && row.cells.iter().all(|cell| cell == "0" || cell == "1");
    if body.len() >= 2 && rows().all(binary) {
        return Err(text.refuse(first.line, "this looks like an adjacency matrix").advise("write one edge to a row"));
    }
    let third_is_site = |row: &&Row| row.cells.len() == 3 && is_number(row.cell(2));
    if let Some(row) = rows().find(third_is_site).filter(|_| body.iter().any(|row| row.cells.len() < 3)) {
        return Err(text
            .refuse(row.line, "only some rows have a third number, so this looks like a list of neighbours")
            .advise("write one edge to a row, with a weight on all of them or none"));
    }
    let number = |cell: &str| cell.parse::<usize>().ok();
    if let (2, Some(order), Some(size)) = (first.cells.len(), number(first.cell(0)), number(first.cell(1))) {
        let within = |row: &Row| (0..2).all(|end| number(row.cell(end)).is_some_and(|site| site <= order));
        if size == body.len() && size > 1 && body.iter().all(within) {
            return Err(text
                .refuse(first.line, "this could be an edge, or the numbers of vertices and edges")
                .advise("if it is an edge, put the header `source target` above it; if not, put `#` before it"));
        }
    }
    Ok(())
}

pub(super) fn graph(text: Text, rows: &[Row], spreadsheet: bool) -> Result<Graph> {
    let (columns, body) = Columns::find(text, rows, spreadsheet)?;
    if let ([], Some(header)) = (body, rows.last()) {
        return Err(text.refuse(header.line, "there are no rows below this header"));
    }
    // Files that have been joined repeat their header.
    let header = rows.len().checked_sub(body.len() + 1).map(|at| &rows[at].cells);
    let body = || body.iter().filter(|row| Some(&row.cells) != header);
    let mut graph = Builder::default();
    if let Some(places) = columns.places {
        let ends = body().flat_map(|row| (0..2).map(move |i| (row.cell(places[i]), row.cell(columns.ends[i]))));
        let mut placed: Vec<(u64, &str)> = ends.filter_map(|(place, name)| Some((place.parse().ok()?, name))).collect();
        placed.sort_unstable();
        placed.iter().filter(|(_, name)| !name.is_empty()).try_for_each(|(_, name)| graph.site(name).map(drop))?;
    }
    for row in body() {
        text.budget.check()?;
        add(&mut graph, &columns, row, text).map_err(|error| text.point(error, row.line))?;
    }
    Ok(graph.finish())
}

fn add(graph: &mut Builder, columns: &Columns, row: &Row, text: Text) -> Result<()> {
    if row.cells.len() > columns.count.max(columns.ends[0].max(columns.ends[1]) + 2) {
        return Err(text.refuse(row.line, format!("this row has {} cells, too many for two ends and a tag", row.cells.len()))
            .advise("write one edge to a row, with double quotes round a name that holds a space or a comma; a header with `source` and `target` allows more columns"));
    }
    let said = columns.kind.map_or("", |column| row.cell(column));
    let kind = kind(said)
        .ok_or_else(|| text.refuse(row.line, format!("`{said}` does not say whether this edge is directed")))?;
    let [from, to] = columns.ends.map(|end| row.cell(end));
    let tag = Some(row.cell(columns.tag.unwrap_or(columns.count))).filter(|tag| !tag.is_empty());
    match kind {
        _ if [from, to].iter().any(|name| name.contains(char::is_control)) => {
            Err(text.refuse(row.line, "a name in this row holds a line break, a tab or another control character"))
        }
        Kind::Site if !from.is_empty() && to.is_empty() => {
            let site = graph.site(from)?;
            if let Some(tag) = tag {
                graph.tag_site(site, tag);
            }
            Ok(())
        }
        Kind::Site => Err(text.refuse(row.line, "a row for a site has a source and no target")),
        _ if from.is_empty() || to.is_empty() => {
            let end = if from.is_empty() { "source" } else { "target" };
            Err(text
                .refuse(row.line, format!("this edge has no {end}"))
                .advise(format!("for a site with no edge, use CSV with a `type` column that says `{SITE}`, or DOT")))
        }
        _ => {
            let from = graph.site(from)?;
            let to = graph.site(to)?;
            graph.link(from, to, kind == Kind::Arc || row.arrow, tag)
        }
    }
}
