//! Graph files: reading them as tools and people write them, and writing them so that they read back the same.

mod columns;
mod detect;
mod dimacs;
mod dot;
mod graphml;
mod place;
mod rows;
mod six_bit;
#[cfg(test)]
mod tests;
mod write;

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use self::detect::Content;
use self::place::Text;
pub(crate) use self::write::{Format, Styling, six_bit_name, write};
use super::{Graph, MAX_EDGES, MAX_ITEMS};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::source;

/// The most that is held at once: a line of graph6, or a whole file of another format.
const MOST_BYTES: u64 = 512 << 20;
/// What stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";

/// The graphs of a file, in order. Files of one graph to a line are read as they are asked for.
pub(crate) type Graphs = Box<dyn Iterator<Item = Result<Graph>> + Send>;

/// The one graph in a file.
pub(crate) fn load(path: &Path, budget: &Budget) -> Result<Graph> {
    let mut graphs = file(path, budget)?;
    let name = path.display();
    let first = graphs.next().ok_or_else(|| Error::input(format!("`{name}` holds no graph")))??;
    match graphs.try_fold(1, |count: u64, graph| graph.map(|_| count + 1))? {
        1 => Ok(first),
        count => Err(Error::input(format!("`{name}` holds {count} graphs, and `load` reads a file of one"))
            .advise(format!("`graphs(\"{name}\")` is the list of them, and `graphs(\"{name}\")[0]` the first"))),
    }
}

/// Every graph in a file.
pub(crate) fn read_all(path: &Path, budget: &Budget) -> Result<Vec<Graph>> {
    let mut graphs = Vec::new();
    let mut parts = 0;
    for graph in file(path, budget)? {
        let graph = graph?;
        parts += graph.order() + graph.size();
        if graphs.len() == MAX_ITEMS || parts > 10 * MAX_EDGES {
            return Err(Error::limit(format!("`{}` holds too many graphs for one list", path.display()))
                .advise("`torere table --for 'g in graphs(\"FILE\")'` reads them one at a time"));
        }
        graphs.push(graph);
    }
    Ok(graphs)
}

/// The graphs of a file, or of standard input if the path is `-`.
pub(crate) fn stream(path: &Path, budget: &Budget) -> Result<Graphs> {
    if path == Path::new(STANDARD_INPUT) {
        return read("standard input", BufReader::new(io::stdin()), budget);
    }
    file(path, budget)
}

fn file(path: &Path, budget: &Budget) -> Result<Graphs> {
    let name = path.display().to_string();
    if path.as_os_str() == STANDARD_INPUT || (path.ends_with(STANDARD_INPUT) && !path.exists()) {
        return Err(Error::input("only `table --for` reads graphs from standard input")
            .advise("as in: geng -c 5 | torere table GAME EXPR --for 'on in graphs(\"-\")'"));
    }
    let path = &crate::text::as_saved(path);
    read(&name, BufReader::new(source::input::open(path).map_err(|cause| unreadable(&name, &cause))?), budget)
}

/// The content decides the format. The extension of `name` only settles what the content leaves open.
pub(crate) fn read(name: &str, mut input: impl BufRead + Send + 'static, budget: &Budget) -> Result<Graphs> {
    let mut bytes = Vec::new();
    read_more(name, &mut input, &mut bytes, Some(b'\n'), budget)?;
    if six_bit::is_graph(&bytes) {
        return Ok(six_bit::graphs(name, Cursor::new(bytes).chain(input), budget));
    }
    read_more(name, &mut input, &mut bytes, None, budget)?;
    let content =
        crate::text::decode(&bytes).map_err(|error| Error::input(format!("cannot read `{name}`: {error}")))?;
    drop(bytes);
    let text = Text { name, content: &content, budget };
    let graphs = match detect::content(text)? {
        Content::SixBit => return Ok(six_bit::graphs(name, Cursor::new(content), budget)),
        Content::Dot => dot::read(text)?,
        Content::GraphMl => graphml::read(text)?,
        Content::Dimacs => vec![dimacs::read(text)?],
        Content::Delimited(delimiter) => vec![columns::graph(text, &rows::delimited(text, delimiter)?, true)?],
        Content::EdgeList => vec![columns::graph(text, &rows::spaced(text)?, false)?],
    };
    Ok(Box::new(graphs.into_iter().map(Ok)))
}

/// Appends the input up to and including a byte, or to its end.
fn read_more(
    name: &str,
    input: &mut impl BufRead,
    bytes: &mut Vec<u8>,
    until: Option<u8>,
    budget: &Budget,
) -> Result<()> {
    const PIECE: u64 = 1 << 20;
    loop {
        budget.check()?;
        let mut piece = input.by_ref().take(PIECE);
        let read = match until {
            Some(last) => piece.read_until(last, bytes),
            None => piece.read_to_end(bytes),
        };
        if read.map_err(|cause| unreadable(name, &cause))? < PIECE as usize || bytes.last().copied() == until {
            return Ok(());
        }
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::limit(format!("`{name}` is too large: the limit is {} MiB a graph", MOST_BYTES >> 20)));
        }
    }
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::input(match cause.kind() {
        io::ErrorKind::NotFound => format!("there is no file `{name}`"),
        io::ErrorKind::IsADirectory => format!("`{name}` is a folder, not a file"),
        _ => format!("cannot read `{name}`: {cause}"),
    })
}

/// How well an attribute or a column of this name serves as a tag: least is best.
fn tag_rank(name: &str) -> Option<usize> {
    ["tag", "colour", "color"].iter().position(|known| name.eq_ignore_ascii_case(known))
}
