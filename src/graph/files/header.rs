//! Finding the header of a table, if it has one, and the columns of the ends.
//!
//! Unknown headings make a header only where nothing else fits: words above numbers, `node1,node2`, a data frame's
//! `0,1` above words, or a heading such as `weight` beside the ends. A first row that is merely unlike the others is
//! refused.

use rustc_hash::FxHashMap;

use super::direction::{Direction, Heading};
use super::lookalikes;
use super::names::{is_number, is_whole};
use super::place::Text;
use super::rows::Row;
use super::tags;
use crate::error::{Error, Result};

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
const DOUBTFUL_ENDS: [[&str; 2]; 6] = [
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
    ["von", "nach"],
    ["first", "second"],
    ["winner", "loser"],
];
/// Letters that people head columns with.
const LETTER_ENDS: [[&str; 2]; 7] =
    [["u", "v"], ["v", "w"], ["i", "j"], ["x", "y"], ["s", "t"], ["p", "q"], ["a", "b"]];
/// Words that tell of a graph, and so are likelier in a header or a title than as names.
const GRAPH_WORDS: [&str; 14] = [
    "node",
    "nodes",
    "vertex",
    "vertices",
    "site",
    "edge",
    "edges",
    "graph",
    "id",
    "name",
    "neighbour",
    "neighbor",
    "endpoint",
    "from",
];
/// Headings of a column that numbers the rows.
const COUNTERS: [&str; 11] = ["id", "edge", "edgeid", "eid", "no", "nr", "n", "index", "row", "key", "number"];

pub(super) struct Table<'r, 'a> {
    pub header: Option<&'r Row<'a>>,
    /// The header's cells as [`plain`] words, each above its column.
    pub headings: Vec<String>,
    pub ends: [usize; 2],
    pub body: &'r [Row<'a>],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstRow {
    Edge,
    Header,
    Either,
}

pub(super) fn plain(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn find_pair(cells: &[String], pair: [&str; 2]) -> Option<[usize; 2]> {
    let column = |heading| cells.iter().position(|cell| plain(cell) == plain(heading));
    Some([column(pair[0])?, column(pair[1])?])
}

pub(super) fn named_ends(cells: &[String]) -> Option<[usize; 2]> {
    ENDS.iter().find_map(|&pair| find_pair(cells, pair))
}

/// A column that an option gives by its number from 1, or by its heading.
pub(super) fn column(said: &str, headings: &[String]) -> Option<usize> {
    match said.parse::<u16>() {
        Ok(number) => usize::from(number).checked_sub(1),
        Err(_) => headings.iter().position(|heading| plain(heading) == plain(said)),
    }
}

fn mentions(rows: &[Row], ends: [usize; 2], name: &str) -> bool {
    !name.is_empty() && rows.iter().any(|row| ends.iter().any(|&end| row.cell(end) == name))
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

/// Whether a heading says that its column holds something other than an end.
fn heads_data(heading: &str) -> bool {
    tags::rank(heading).is_some() || Heading::named(heading).is_some() || ["weight", "label"].contains(&heading)
}

impl<'r, 'a> Table<'r, 'a> {
    /// A `spreadsheet` is likelier to have a header than not.
    pub fn find(text: Text, rows: &'r [Row<'a>], spreadsheet: bool) -> Result<Self> {
        let said = |cells: &[String]| {
            let [from, to] = text.options.ends.as_ref()?;
            Some([column(from, cells)?, column(to, cells)?])
        };
        // Numbers need no header to be found in.
        let numbered = said(&[]);
        let by_name = text.options.ends.as_ref().filter(|_| numbered.is_none());
        let heads = |row: &Row| match by_name {
            Some(_) => said(&row.cells),
            None => named_ends(&row.cells)
                .filter(|_| row.drawn.is_none() || !row.has_dictionary() && std::ptr::eq(row, rows.as_ptr())),
        };
        let named = rows.iter().take(TITLE_ROWS).enumerate().find_map(|(at, row)| Some((at, heads(row)?)));
        if let Some((at, ends)) = named.filter(|_| text.options.header != Some(false))
            && let Some(table) = Self::named(text, rows, at, numbered.unwrap_or(ends), spreadsheet)?
        {
            return Ok(table);
        }
        if let Some([from, to]) = by_name {
            let error = Error::input(format!("no header in `{}` has the columns `{from}` and `{to}`", text.name))
                .advise("give their headings, or their numbers from 1");
            return Err(rows.iter().take(1).fold(error, |error, first| text.point(error, first.line)));
        }
        Self::unnamed(text, rows, numbered, spreadsheet)
    }

    /// The body without the repeats of the header that joined files have, unless those name sites.
    pub fn data(&self) -> Vec<&'r Row<'a>> {
        let Some(header) = self.header else { return self.body.iter().collect() };
        let others: Vec<&Row> = self.body.iter().filter(|row| row.cells != header.cells).collect();
        let is_site =
            |name: &str| is_whole(name) || others.iter().any(|row| self.ends.iter().any(|&end| row.cell(end) == name));
        let are_edges =
            others.len() < self.body.len() && header.cells.len() == 2 && header.cells.iter().any(|cell| is_site(cell));
        if are_edges { self.body.iter().collect() } else { others }
    }

    /// The table under the row `at`, which names the ends; or nothing if that row is an edge after all.
    fn named(text: Text, rows: &'r [Row<'a>], at: usize, ends: [usize; 2], spreadsheet: bool) -> Result<Option<Self>> {
        let header = &rows[at];
        let body = &rows[at + 1..];
        let is_edge = |row: &&Row| row.cells.len() > 1 && ends.iter().any(|&end| mentions(body, ends, row.cell(end)));
        if let Some(early) = rows[..at].iter().find(is_edge) {
            return Err(text
                .refuse(early.line, "this looks like an edge, but it is above the header")
                .advise("move it below the header, or put `# ` before it if it is a title")
                .advise(text.way_out("if every row is an edge", "header=no")));
        }
        // In a flow network, `source target` may be an edge like any other.
        let edges = || body.iter().filter(|row| row.cells != header.cells);
        let is_site = |&end: &usize| edges().any(|row| row.cells.iter().any(|cell| cell == header.cell(end)));
        let is_said = text.options.header.is_some() || text.options.ends.is_some();
        if !spreadsheet && !is_said && ends.iter().all(is_site) {
            return Ok(None);
        }
        let mut table =
            Self { header: Some(header), headings: header.cells.iter().map(|cell| plain(cell)).collect(), ends, body };
        if text.options.ends.is_some() || body.is_empty() {
            return Ok(Some(table));
        }
        if let Some(&end) =
            ends.iter().find(|&&end| table.headings.iter().filter(|h| **h == table.headings[end]).count() > 1)
        {
            let message = format!("two columns are headed `{}`", header.cell(end));
            return Err(lookalikes::ask_for_ends(text, text.refuse(header.line, message), ends));
        }
        if !spreadsheet && ends != [0, 1] && ends != [1, 0] && header.cells.len() > width(body) {
            let error = text.refuse(header.line, "this header has more words than the rows have columns");
            return Err(lookalikes::ask_for_ends(text, error, [0, 1]));
        }
        if body.iter().all(|row| row.cells.len() == header.cells.len() + 1) {
            // R gives its column of row names no heading.
            if lookalikes::counts_rows(body) && body.iter().chain([header]).all(|row| row.line.starts_with('"')) {
                table.headings.insert(0, String::new());
                table.ends = ends.map(|end| end + 1);
            } else if ends == [0, 1] {
                lookalikes::refuse_other_columns(text, body)?;
            }
        }
        Ok(Some(table))
    }

    /// A table in which no heading surely names an end. `said` are the ends, if the user has numbered them.
    fn unnamed(text: Text, rows: &'r [Row<'a>], said: Option<[usize; 2]>, spreadsheet: bool) -> Result<Self> {
        let ends = said.unwrap_or([0, 1]);
        let bare = Self { header: None, headings: Vec::new(), ends, body: rows };
        let titles = rows.iter().take(TITLE_ROWS).take_while(|row| row.cells.len() < 2).count();
        let [first, body @ ..] = &rows[titles..] else { return Ok(bare) };
        lookalikes::refuse_other_formats(text, first, body)?;
        let verdict = match text.options.header {
            Some(true) => FirstRow::Header,
            Some(false) => FirstRow::Edge,
            None => judge(text, first, body, ends, spreadsheet),
        };
        match verdict {
            FirstRow::Edge => return lookalikes::refuse_other_columns(text, rows).map(|()| bare),
            FirstRow::Either => return Err(ask(text, first, "this row could be a header or an edge")),
            FirstRow::Header => {}
        }
        if let [second, rest @ ..] = body
            && judge(text, second, rest, ends, spreadsheet) == FirstRow::Header
        {
            return Err(text
                .refuse(second.line, "this row looks like a header, and so does the one above it")
                .advise("put `# ` before a title, or head the columns of the ends `source` and `target`"));
        }
        // The words of a title stand above no columns.
        let fits = spreadsheet || first.cells.len() <= width(body);
        let headings: Vec<String> = first.cells.iter().filter(|_| fits).map(|cell| plain(cell)).collect();
        let ends = said.map_or_else(|| ends_under(text, first, &headings, body), Ok)?;
        Ok(Self { header: Some(first), headings, ends, body })
    }
}

pub(super) fn ask(text: Text, first: &Row, message: &str) -> Error {
    text.refuse(first.line, message)
        .advise(text.way_out("if it is no edge", "header=yes"))
        .advise(text.way_out("if it is an edge", "header=no"))
}

/// The columns of the ends, under headings of the user's own.
fn ends_under(text: Text, header: &Row, headings: &[String], body: &[Row]) -> Result<[usize; 2]> {
    // The heading of a column of row numbers may be empty, or `#`.
    let open: Vec<usize> =
        (0..headings.len()).filter(|&at| !headings[at].is_empty() && !heads_data(&headings[at])).collect();
    if let [from, to] = open[..] {
        return Ok([from, to]);
    }
    let is_pair = |pair: &&[usize]| {
        let pair = [0, 1].map(|end| &*headings[pair[end]]);
        is_listed(&DOUBTFUL_ENDS, pair) || is_listed(&LETTER_ENDS, pair) || common_stem(pair).is_some()
    };
    let mut pairs = open.windows(2).filter(is_pair);
    if let (Some(&[from, to]), None) = (pairs.next(), pairs.next()) {
        return Ok([from, to]);
    }
    let counts = headings.first().is_some_and(|first| first.is_empty() || COUNTERS.contains(&&**first));
    if width(body) > 3 || counts && width(body) > 2 {
        let error = text.refuse(header.line, "these headings do not say which columns are the ends");
        return Err(lookalikes::ask_for_ends(text, error, if counts { [1, 2] } else { [0, 1] }));
    }
    lookalikes::refuse_other_columns(text, body).map(|()| [0, 1])
}

fn is_listed(pairs: &[[&str; 2]], [a, b]: [&str; 2]) -> bool {
    pairs.contains(&[a, b]) || pairs.contains(&[b, a])
}

/// `node` of `node1` and `node2`, or of `nodea` and `nodeb`.
fn common_stem([a, b]: [&str; 2]) -> Option<&str> {
    let mut endings = LETTER_ENDS.into_iter().chain([["1", "2"], ["from", "to"]]);
    endings.find_map(|[first, second]| {
        let stem = a.strip_suffix(first).filter(|&stem| b.strip_suffix(second) == Some(stem))?;
        (stem.len() >= if first == "1" { 1 } else { 3 }).then_some(stem)
    })
}

/// A name with each run of digits, capitals or small letters as one mark, and whether it is a single character.
fn shape(name: &str) -> (Vec<char>, bool) {
    let class = |c: char| match c {
        _ if c.is_numeric() => '0',
        _ if c.is_uppercase() => 'A',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    };
    let mut marks: Vec<char> = name.chars().map(class).collect();
    let is_single = marks.len() == 1;
    marks.dedup();
    (marks, is_single)
}

/// Whether every row shares a name with another.
fn hangs_together(rows: &[Row], ends: [usize; 2]) -> bool {
    let mut times: FxHashMap<&str, usize> = FxHashMap::default();
    rows.iter().flat_map(|row| ends.map(|end| row.cell(end))).for_each(|name| *times.entry(name).or_default() += 1);
    rows.iter().all(|row| ends.iter().any(|&end| times[row.cell(end)] > 1))
}

/// A first row is an edge only if it is like the others.
fn judge(text: Text, first: &Row, body: &[Row], ends: [usize; 2], spreadsheet: bool) -> FirstRow {
    if first.has_dictionary() || first.cells.len() < 2 {
        return FirstRow::Edge;
    }
    if body.is_empty() {
        let is_heading = |word: String| GRAPH_WORDS.contains(&&*word) || heads_data(&word);
        return if first.cells.iter().map(|cell| plain(cell)).any(is_heading) {
            FirstRow::Either
        } else {
            FirstRow::Edge
        };
    }
    let others = || (0..first.cells.len()).filter(|column| !ends.contains(column) && !first.cell(*column).is_empty());
    let recurs = |column: usize| body.iter().any(|row| row.cell(column) == first.cell(column));
    let all_below = |column: usize, test: fn(&str) -> bool| body.iter().all(|row| test(row.cell(column)));
    let is_word: fn(&str) -> bool = |cell| !cell.is_empty() && !is_number(cell);
    let heads_row_numbers = first.cell(0).is_empty() && first.cells.len() > 2 && lookalikes::counts_rows(body);
    // `directed` above `undirected` may be a value as well as a heading.
    let is_direction: fn(&str) -> bool = |cell| Direction::of_word(cell).is_some();
    let may_be_value =
        |column: usize| is_direction(first.cell(column)) && body.iter().any(|row| is_direction(row.cell(column)));
    let headings = || others().filter(|&column| heads_data(&plain(first.cell(column))) && !recurs(column));
    if heads_row_numbers || headings().any(|column| !may_be_value(column)) {
        return FirstRow::Header;
    }
    let names = ends.map(|end| first.cell(end));
    let is_stranger = names.iter().all(|name| !name.is_empty() && !mentions(body, ends, name));
    // A data frame whose columns have no names numbers them from 0.
    let counts_columns = (0..).zip(&first.cells).all(|(number, cell)| *cell == number.to_string());
    if counts_columns && ends.iter().all(|&end| all_below(end, is_word)) {
        return FirstRow::Header;
    }
    if is_stranger && names.into_iter().all(is_word) && ends.iter().all(|&end| all_below(end, is_number)) {
        return FirstRow::Header;
    }
    if is_stranger && headings().next().is_some() {
        return FirstRow::Either;
    }
    let differs = |column: usize| match first.cell(column) {
        cell if is_number(cell) => all_below(column, is_word),
        cell => !tags::is_colour(cell) && all_below(column, is_number),
    };
    let counts_over_fractions =
        |column: usize| counts_columns && all_below(column, |cell| is_number(cell) && !is_whole(cell));
    if body.len() > 1 && others().any(|column| differs(column) || spreadsheet && counts_over_fractions(column))
        || is_stranger && ends.into_iter().any(differs)
    {
        return FirstRow::Either;
    }
    if !is_stranger || names.into_iter().any(is_number) {
        return FirstRow::Edge;
    }
    let like_the_rest = first.drawn.is_some() || others().any(recurs);
    judge_strangers(text, names, body, ends, spreadsheet, like_the_rest)
}

/// Two words that no other row has may head the columns, or be an edge that lies apart.
fn judge_strangers(
    text: Text,
    names: [&str; 2],
    body: &[Row],
    ends: [usize; 2],
    spreadsheet: bool,
    like_the_rest: bool,
) -> FirstRow {
    let below = || body.iter().flat_map(|row| ends.map(|end| row.cell(end)));
    let words = names.map(plain);
    let words = [&*words[0], &*words[1]];
    match common_stem(words).filter(|stem| !below().any(|name| plain(name).starts_with(stem))) {
        Some(stem) if GRAPH_WORDS.contains(&stem) => return FirstRow::Header,
        Some(_) => return FirstRow::Either,
        None if is_listed(&DOUBTFUL_ENDS, words) => return FirstRow::Either,
        None if like_the_rest => return FirstRow::Edge,
        None => {}
    }
    let shapes = names.map(shape);
    let fits = below().any(|name| shapes.contains(&shape(name)));
    let lies_apart = || body.len() > 1 && hangs_together(body, ends);
    let is_doubtful = if shapes.iter().all(|(_, is_single)| *is_single) {
        !fits || words != ["a", "b"] && is_listed(&LETTER_ENDS, words) && lies_apart()
    } else if shapes.iter().all(|(marks, _)| marks.contains(&'0')) {
        !fits
    } else {
        let never_has_header = matches!(&*text.extension(), "edgelist" | "edges" | "ncol");
        spreadsheet || words.iter().any(|word| GRAPH_WORDS.contains(word)) || !fits || !never_has_header && lies_apart()
    };
    if is_doubtful { FirstRow::Either } else { FirstRow::Edge }
}
