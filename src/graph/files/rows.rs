//! Splitting a spreadsheet or an edge list into rows of cells.

use super::direction::{self, Direction};
use super::place::Text;
use super::tags::{self, Owner};
use crate::error::Result;

/// A row that is neither blank nor a comment.
pub(super) struct Row<'a> {
    /// Where it is in the file.
    pub line: &'a str,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// Present if an arrow, a dash or a list of attributes shows which cells are the ends.
    pub drawn: Option<Direction>,
}

impl Row<'_> {
    /// Whether it has a dictionary of attributes, as no header does.
    pub fn has_dictionary(&self) -> bool {
        self.drawn.is_some() && self.line.contains('{')
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//")
}

/// Whether a spreadsheet would take this cell for a formula, or would once an apostrophe is taken off.
pub(super) fn needs_apostrophe(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

pub(super) fn delimited(text: Text<'_>, delimiter: u8) -> Result<Vec<Row<'_>>> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.content.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    loop {
        text.budget.check()?;
        let more = reader.read_record(&mut record);
        let end = reader.position().byte() as usize;
        let line = text.content[std::mem::replace(&mut start, end)..end].trim();
        if !more.map_err(|failure| text.refuse(line, format!("this is not CSV: {failure}")))? {
            return Ok(rows);
        }
        if line.contains('\n') && line.matches('"').count() % 2 == 1 {
            return Err(text.refuse(line, "a quote in this row is never closed"));
        }
        let mut cells: Vec<String> = record.iter().map(cell).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // `#1,#2` is an edge, but `# a, b` is a remark.
        let remark = line.starts_with('#') && (cells.len() == 1 || line.trim_start_matches('#').starts_with(' '));
        let names_separator = rows.is_empty() && line.trim_matches('"').starts_with("sep=");
        if !(cells.is_empty() || remark || names_separator) {
            rows.push(Row { line, cells, drawn: None });
        }
    }
}

fn cell(written: &str) -> String {
    let mut cell = written.trim();
    // People put a space after the comma, and then the quotes are not CSV's own.
    if written.starts_with(' ') {
        cell = cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell);
    }
    cell.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(cell).to_owned()
}

/// Whether a line begins with two names and a dash or an arrow between them.
pub(super) fn is_drawn(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|first| !first.contains([',', ';', '|']) && !first.starts_with('"'))
        && words.next().is_some_and(|sign| Direction::of_sign(sign).is_some())
        // `Paris - Nord,Lyon` is a row of a spreadsheet.
        && line.split([',', ';', '\t']).skip(1).all(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The words of a line up to its comment. Spaces and tabs come between them, and so may the `marks`.
pub(super) fn words<'a>(text: Text, line: &'a str, marks: &[char]) -> Result<Vec<&'a str>> {
    let is_gap = |c: char| c == ' ' || c == '\t' || marks.contains(&c);
    let mut words = Vec::new();
    let mut rest = line.trim_end_matches([';', ' ']).trim_start_matches(is_gap);
    while !rest.is_empty() {
        let least = enclosed_length(rest).ok_or_else(|| text.refuse(rest, "this bracket or quote is never closed"))?;
        let (word, after) = rest.split_at(rest[least..].find(is_gap).map_or(rest.len(), |more| least + more));
        if word.starts_with('#') && !(words.len() >= 2 && tags::is_hexadecimal(word)) {
            break;
        }
        words.push(word);
        rest = after.trim_start_matches(is_gap);
    }
    Ok(words)
}

pub(super) fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(word)
}

pub(super) fn spaced(text: Text<'_>) -> Result<Vec<Row<'_>>> {
    let mut rows = Vec::new();
    for line in text.lines().filter(|line| !is_comment(line)) {
        text.budget.check()?;
        let words = words(text, line, &[])?;
        if words.first().is_some_and(|word| word.ends_with(':')) || words.get(1) == Some(&":") {
            return Err(text
                .refuse(line, "this looks like a list of neighbours")
                .advise("write one edge to a row, as `a b` or `a - b: red`")
                .advise(text.way_out("if each line is a site and its neighbours", "format=adjlist")));
        }
        match words[..] {
            [_, sign, _, ..] if is_sign(sign) => {
                for chain in words.split_inclusive(|word| word.ends_with([',', ';'])) {
                    drawn_rows(text, line, chain, &mut rows)?;
                }
            }
            [from, "-" | "--" | "->"] => rows.push(Row { line, cells: vec![from.to_owned()], drawn: None }),
            [from, to, attributes] if holds_attributes(attributes) => {
                rows.push(edge_row(text, line, [from, to], Direction::Neither, Some(attributes))?);
            }
            [from, to, tag] if to.ends_with(':') => {
                rows.push(edge_row(text, line, [from, &to[..to.len() - 1]], Direction::Neither, Some(tag))?);
            }
            _ => {
                refuse_mixed_gaps(text, line, &words)?;
                rows.push(Row {
                    line,
                    cells: words.iter().map(|word| unquoted(word).to_owned()).collect(),
                    drawn: None,
                });
            }
        }
    }
    Ok(rows)
}

fn refuse_mixed_gaps(text: Text, line: &str, words: &[&str]) -> Result<()> {
    let [_, second, third] = words else { return Ok(()) };
    let follows_tab = |word: &str| {
        let before = &line[..word.as_ptr().addr() - line.as_ptr().addr()];
        before[before.trim_end().len()..].contains('\t')
    };
    if follows_tab(second) == follows_tab(third) || third.parse::<f64>().is_ok() || text.options.format.is_some() {
        return Ok(());
    }
    Err(text
        .refuse(line, "with a tab and a space, this could be two names or three columns")
        .advise(text.way_out("if only tabs divide the columns", "format=tsv"))
        .advise(text.way_out("if spaces do too", "format=edgelist")))
}

pub(super) fn is_sign(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| "-<>=~–—→←↔".contains(c))
}

/// The edges of `a - b`, `a -> b - c`, `a - b red` or `a - b: red`. As in a rule file, a tag is for the whole chain.
fn drawn_rows<'a>(text: Text, line: &'a str, words: &[&str], rows: &mut Vec<Row<'a>>) -> Result<()> {
    let mut words: Vec<&str> = words.iter().map(|word| word.trim_end_matches([',', ';'])).collect();
    words.retain(|word| !word.is_empty());
    let links = words.iter().skip(1).step_by(2).take_while(|word| is_sign(word)).count();
    let malformed = || {
        text.refuse(line, "write an edge as `a - b`, an arc as `a -> b`, and a tag as `a - b: red`")
            .advise("put double quotes round a name that holds a space")
    };
    let (chain, rest) = words.split_at_mut_checked(2 * links + 1).filter(|_| links > 0).ok_or_else(malformed)?;
    let last = &mut chain[2 * links];
    let tag = match (&*rest, last.rsplit_once(':')) {
        (&[], Some((name, tag))) if tags::is_colour(tag) => {
            *last = name;
            Some(tag)
        }
        (&[tag], Some((name, ""))) => {
            *last = name;
            Some(tag)
        }
        (&[], Some((_, ""))) => return Err(malformed()),
        (&[], _) => None,
        (&[tag] | &[":", tag], _) => Some(tag.strip_prefix(':').unwrap_or(tag)),
        _ => return Err(malformed()),
    };
    for link in chain.windows(3).step_by(2) {
        let direction = Direction::of_sign(link[1]).ok_or_else(malformed)?;
        rows.push(edge_row(text, line, [link[0], link[2]], direction, tag)?);
    }
    Ok(())
}

/// As in `{'colour': 'red'}`, `[color=red]` or `color=red`.
fn holds_attributes(word: &str) -> bool {
    word.starts_with('{') && word.ends_with('}') || !word.starts_with('"') && word.contains('=') && !is_sign(word)
}

/// `after` is a tag, or holds attributes.
fn edge_row<'a>(
    text: Text,
    line: &'a str,
    ends: [&str; 2],
    mut direction: Direction,
    after: Option<&str>,
) -> Result<Row<'a>> {
    let mut tag = after.map(unquoted);
    if let Some(list) = after.filter(|word| holds_attributes(word)) {
        let entries =
            list.trim_matches(['{', '}', '[', ']']).split([',', ';']).filter_map(|entry| entry.split_once([':', '=']));
        let attributes: Vec<(&str, &str)> = entries
            .filter(|(_, value)| value.trim() != "None")
            .map(|entry| <[_; 2]>::from(entry).map(|part| part.trim().trim_matches(['\'', '"'])).into())
            .collect();
        tag = tags::choose(text, &attributes, Owner::Edge).map_err(|error| text.point(error, line))?;
        direction = direction::stated(text, &attributes).map_err(|error| text.point(error, line))?.unwrap_or(direction);
    }
    let cells = ends.into_iter().map(unquoted).chain(tag).map(str::to_owned).collect();
    Ok(Row { line, cells, drawn: Some(direction) })
}

/// How far the quote or bracket that `rest` begins with reaches, or 0 if it begins with none.
fn enclosed_length(rest: &str) -> Option<usize> {
    let mut depth = 0;
    let mut quote = None;
    let mut escaped = false;
    let closed = |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '{' | '[') => depth += 1,
            (None, ')' | '}' | ']') => depth -= 1,
            _ => {}
        }
        depth == 0 && quote.is_none()
    };
    if rest.starts_with(['"', '(', '{', '[']) { rest.find(closed) } else { Some(0) }
}
