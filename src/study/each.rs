//! A file of positions, one on each line.

use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Place};
use crate::ground::Position;
use crate::source::Source;
use crate::text::decode;

/// In bytes.
const LARGEST_FILE: u64 = 256 << 20;

/// Reads them all, so that a slip in the last does not wait for the first to be solved. `-` is standard input.
pub(crate) fn read_positions(game: &Game, path: &Path, after: Option<&str>) -> Result<Vec<Position>> {
    let (name, text) = if path == Path::new("-") {
        ("standard input".to_owned(), piped()?)
    } else {
        (format!("`{}`", path.display()), Source::read(path, LARGEST_FILE)?.text.clone())
    };
    let mut positions = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        game.budget().check()?;
        let place = |error: Error| error.advise(format!("this is line {number} of {name}"));
        if let Some(notation) = notation_in(game, line, positions.is_empty()).map_err(place)? {
            positions.push(game.locate(Place { at: Some(notation), after }).map_err(place)?);
        }
    }
    Ok(positions)
}

/// `None` for an empty row, a comment or a heading. Of a row of a table, the first cell.
fn notation_in<'a>(game: &Game, line: &'a str, is_first: bool) -> Result<Option<&'a str>> {
    if line.trim_matches([',', ';', '\t', ' ']).is_empty() {
        return Ok(None);
    }
    let cell = match line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some((quoted, _)) => quoted,
        None => line.split('\t').next().unwrap_or(line),
    };
    let Err(error) = game.position(Some(cell)) else { return Ok(Some(cell)) };
    let first = cell.split([',', ';']).next().unwrap_or(cell).trim();
    let is_heading = is_first && ["position", "positions"].iter().any(|word| first.eq_ignore_ascii_case(word));
    match error.kind() {
        ErrorKind::Input if is_heading || line.starts_with('#') && line[1..].starts_with(' ') => Ok(None),
        // A notation that has commas of its own is never cut at one.
        ErrorKind::Input if !game.notation(game.start()).contains(',') && game.position(Some(first)).is_ok() => {
            Ok(Some(first))
        }
        _ => Err(error),
    }
}

fn piped() -> Result<String> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::input(format!("cannot read standard input: {cause}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::limit(format!("standard input is too large: the limit is {} MiB", LARGEST_FILE >> 20)));
    }
    decode(&bytes).map_err(|error| Error::input(format!("cannot read standard input: {error}")))
}
