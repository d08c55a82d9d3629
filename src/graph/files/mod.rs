//! Graph files: reading them as tools and people write them, and writing them so that they read back the same.

mod columns;
mod detect;
mod dimacs;
mod direction;
mod dot;
mod graphml;
mod header;
mod lookalikes;
mod names;
mod neighbours;
mod options;
mod place;
mod rows;
mod six_bit;
mod tags;
#[cfg(test)]
mod tests;
mod tgf;
mod write;

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use self::detect::Content;
pub(crate) use self::options::Options;
use self::place::Text;
pub(crate) use self::write::{Format, Styling, six_bit_name, write};
use super::{Graph, MAX_EDGES, MAX_ITEMS};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::source;
use crate::text::{decode_as, likely_encoding};

/// The most that is held at once: a line of graph6, or a whole file of another format.
const MOST_BYTES: u64 = 512 << 20;
/// What stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";

/// The graphs of a file, in order. Files of one graph to a line are read as they are asked for.
pub(crate) type Graphs = Box<dyn Iterator<Item = Result<Graph>> + Send>;

/// The one graph in a file.
pub(crate) fn load(path: &Path, options: &Options, budget: &Budget) -> Result<Graph> {
    let mut graphs = file(path, options, budget)?;
    let name = path.display();
    let first = graphs.next().ok_or_else(|| Error::input(format!("`{name}` holds no graph")))??;
    match graphs.try_fold(1, |count: u64, graph| graph.map(|_| count + 1))? {
        1 => Ok(first),
        count => Err(Error::input(format!("`{name}` holds {count} graphs, and `load` reads a file of one"))
            .advise(format!("`graphs(\"{name}\")` is the list of them, and `graphs(\"{name}\")[0]` the first"))),
    }
}

/// Every graph in a file.
pub(crate) fn read_all(path: &Path, options: &Options, budget: &Budget) -> Result<Vec<Graph>> {
    let mut graphs = Vec::new();
    let mut parts = 0;
    for graph in file(path, options, budget)? {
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
pub(crate) fn stream(path: &Path, options: &Options, budget: &Budget) -> Result<Graphs> {
    if path == Path::new(STANDARD_INPUT) {
        return read("standard input", BufReader::new(io::stdin()), options, budget);
    }
    file(path, options, budget)
}

fn file(path: &Path, options: &Options, budget: &Budget) -> Result<Graphs> {
    let name = path.display().to_string();
    if path.as_os_str() == STANDARD_INPUT || (path.ends_with(STANDARD_INPUT) && !path.exists()) {
        return Err(Error::input("only `table --for` reads graphs from standard input")
            .advise("as in: geng -c 5 | torere table GAME EXPR --for 'on in graphs(\"-\")'"));
    }
    let path = &crate::text::as_saved(path);
    read(&name, BufReader::new(source::input::open(path).map_err(|cause| unreadable(&name, &cause))?), options, budget)
}

/// The options decide the format, or else the content does. The extension of `name` settles what they leave open.
pub(crate) fn read(
    name: &str,
    mut input: impl BufRead + Send + 'static,
    options: &Options,
    budget: &Budget,
) -> Result<Graphs> {
    let mut bytes = Vec::new();
    read_more(name, &mut input, &mut bytes, Some(b'\n'), budget)?;
    if matches!(options.format, None | Some(Content::SixBit)) && six_bit::is_graph(&bytes) {
        options.check_against(Content::SixBit, name)?;
        return Ok(six_bit::graphs(name, Cursor::new(bytes).chain(input), budget));
    }
    read_more(name, &mut input, &mut bytes, None, budget)?;
    let stated = options.encoding.map(Ok).or_else(|| graphml::declared_encoding(&bytes)).transpose();
    let decoded = stated.and_then(|stated| {
        let (content, used) = decode_as(&bytes, stated.unwrap_or_else(|| likely_encoding(&bytes)))?;
        Ok((content, stated.is_none().then_some(used)))
    });
    let (content, guess) = decoded.map_err(|error| {
        let example = if bytes.contains(&0) { "utf-16le" } else { "windows-1252" };
        Error::input(format!("cannot read `{name}`: {error}")).advise(options.way_out(
            name,
            "save it as UTF-8 text, or name its encoding",
            &format!("encoding={example}"),
        ))
    })?;
    drop(bytes);
    let text = Text { name, content: &content, options, budget };
    let format = options.format.map_or_else(|| detect::content(text), Ok)?;
    options.check_against(format, name)?;
    let graphs = match format {
        Content::SixBit => return Ok(six_bit::graphs(name, Cursor::new(content), budget)),
        Content::Dot => dot::read(text)?,
        Content::GraphMl => graphml::read(text)?,
        Content::Dimacs => vec![dimacs::read(text)?],
        Content::Csv => vec![columns::graph(text, &rows::delimited(text, detect::csv_delimiter(text))?, true)?],
        Content::Delimited(delimiter) => vec![columns::graph(text, &rows::delimited(text, delimiter)?, true)?],
        Content::EdgeList => vec![columns::graph(text, &rows::spaced(text)?, false)?],
        Content::AdjacencyList => vec![neighbours::adjacency_list(text)?],
        Content::Sif => vec![neighbours::sif(text)?],
        Content::Tgf => vec![tgf::read(text)?],
    };
    guess.map_or(Ok(()), |guess| refuse_guessed_names(text, guess, &graphs))?;
    let has_tags = graphs.iter().any(|graph| write::tags(graph).next().is_some());
    if let Some(tag) = options.tag_source().filter(|_| !has_tags) {
        return Err(Error::input(format!("nothing in `{name}` has a `{tag}` to take a tag from")));
    }
    Ok(Box::new(graphs.into_iter().map(Ok)))
}

/// A few names are too little to tell one legacy encoding from another, so only the Western one is taken on trust.
fn refuse_guessed_names(text: Text, guess: &'static Encoding, graphs: &[Graph]) -> Result<()> {
    if [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(&guess) {
        return Ok(());
    }
    let mut names = graphs
        .iter()
        .flat_map(|graph| graph.sites().map(|site| graph.name(site)).chain(write::tags(graph).map(Into::into)));
    let Some(name) = names.find(|name| !name.is_ascii()) else { return Ok(()) };
    let place = text.content.find(&*name).map_or(&text.content[..0], |at| &text.content[at..at + name.len()]);
    let guess = guess.name().to_lowercase();
    Err(text
        .refuse(
            place,
            format!("this file is not UTF-8, and does not say its encoding; in {guess} this name is `{name}`"),
        )
        .advise(text.way_out("if that is right", &format!("encoding={guess}")))
        .advise("if not, name another encoding there, or save the file as UTF-8"))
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
