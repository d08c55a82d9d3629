//! Splitting a spreadsheet or an edge list into rows of cells.

use super::place::Text;
use super::tag_rank;
use crate::error::Result;

/// A row that is neither blank nor a comment.
pub(super) struct Row<'a> {
    /// Where it is in the file.
    pub line: &'a str,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// Whether its ends were written with an arrow between them.
    pub arrow: bool,
}

impl Row<'_> {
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
            rows.push(Row { line, cells, arrow: false });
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

pub(super) fn spaced(text: Text<'_>) -> Result<Vec<Row<'_>>> {
    let mut rows = Vec::new();
    for line in text.lines().filter(|line| !is_comment(line)) {
        text.budget.check()?;
        let mut words = Vec::new();
        let mut gaps = Vec::new();
        let mut rest = line.trim_end_matches([';', ' ']);
        while !rest.is_empty() && !rest.starts_with('#') {
            let length = word_length(rest).ok_or_else(|| text.refuse(rest, "this bracket or quote is never closed"))?;
            words.push(&rest[..length]);
            let after = rest[length..].trim_start();
            gaps.push(rest[length..rest.len() - after.len()].contains('\t'));
            rest = after;
        }
        gaps.pop();
        if gaps.len() == 2 && gaps[0] != gaps[1] && !words[2].starts_with('{') && words[2].parse::<f64>().is_err() {
            return Err(text
                .refuse(line, "with a tab and a space, this could be two names or three columns")
                .advise("put double quotes round a name that holds a space, or add the header `source<TAB>target`"));
        }
        if words.first().is_some_and(|word| word.ends_with(':')) || words.get(1) == Some(&":") {
            return Err(text.refuse(line, "this looks like a list of neighbours").advise("write one edge to a row"));
        }
        let is_sign = |word: &&str| words.len() > 2 && word.chars().all(|c| "-<>=~–—→←↔".contains(c));
        let joiner = words.get(1).copied().filter(|word| is_sign(word) || ["-", "--", "->"].contains(word));
        if joiner.is_some() {
            words.remove(1);
        }
        let arrow = match joiner {
            None | Some("-" | "--" | "–" | "—" | "<->" | "↔") => false,
            Some("->" | "→") => true,
            Some("<-" | "←") => {
                words.swap(0, 1);
                true
            }
            Some(other) => return Err(text.refuse(other, "write an edge as `a - b`, and an arc as `a -> b`")),
        };
        let cell = |(column, word): (usize, &&str)| match word.as_bytes() {
            [b'{', .., b'}'] if column == 2 => colour_in(word).to_owned(),
            [b'"', .., b'"'] => word[1..word.len() - 1].to_owned(),
            _ => (*word).to_owned(),
        };
        rows.push(Row { line, cells: words.iter().enumerate().map(cell).collect(), arrow });
    }
    Ok(rows)
}

/// A word runs to the next space, but one that opens with a quote or a bracket runs at least to the matching one.
fn word_length(rest: &str) -> Option<usize> {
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
    let least = if rest.starts_with(['"', '(', '{', '[']) { rest.find(closed)? } else { 0 };
    Some(rest[least..].find([' ', '\t']).map_or(rest.len(), |more| least + more))
}

/// The colour in a Python dictionary of attributes, as `NetworkX` writes them, or nothing.
fn colour_in(dictionary: &str) -> &str {
    let quotes = ['\'', '"'];
    let entries = dictionary[1..dictionary.len() - 1].split(',').filter_map(|entry| entry.split_once(':'));
    let colours = entries.filter_map(|(key, value)| Some((tag_rank(key.trim().trim_matches(quotes))?, value.trim())));
    colours.min().filter(|&(_, value)| value != "None").map_or("", |(_, value)| value.trim_matches(quotes))
}
