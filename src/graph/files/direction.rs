//! Which way an edge points, in the words and signs that files use for it.
//!
//! The first of `dir`, `directed`, `direction` and `type` that gives one decides. Each takes `directed`, `undirected`,
//! `mutual` or an arrow; `dir` and `direction` also `forward`, `back`, `both` and `none`; and `directed` a truth value.
//! Under `directed=yes`, an edge that is marked both ways becomes two arcs.

use super::place::Text;
use crate::error::{Error, Result};
use crate::graph::{Builder, Vertex};

/// From the end that is written first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Neither,
    Forward,
    Back,
    Both,
}

impl Direction {
    pub fn of_heads(at_first: bool, at_second: bool) -> Self {
        match (at_first, at_second) {
            (false, false) => Self::Neither,
            (false, true) => Self::Forward,
            (true, false) => Self::Back,
            (true, true) => Self::Both,
        }
    }

    pub fn of_sign(sign: &str) -> Option<Self> {
        Some(match sign {
            "-" | "--" | "---" | "–" | "—" => Self::Neither,
            "->" | "-->" | "→" => Self::Forward,
            "<-" | "<--" | "←" => Self::Back,
            "<->" | "<-->" | "↔" => Self::Both,
            _ => return None,
        })
    }

    /// A word or sign that tells of direction wherever it stands.
    pub fn of_word(word: &str) -> Option<Self> {
        match &*word.to_lowercase() {
            "undirected" => Some(Self::Neither),
            "directed" => Some(Self::Forward),
            "mutual" | "bidirectional" => Some(Self::Both),
            sign => Self::of_sign(sign),
        }
    }
}

/// Whether a word seems to say "directed" or "undirected", in some language or other.
pub(super) fn hints_at_direction(word: &str) -> bool {
    const STEMS: [&str; 11] = [
        "directed",
        "dirig",
        "direcion",
        "gericht",
        "orientat",
        "orienté",
        "skierowan",
        "направлен",
        "ориентир",
        "有向",
        "无向",
    ];
    let word = word.to_lowercase();
    STEMS.iter().any(|stem| word.contains(stem))
}

/// The name of a column or an attribute that tells of direction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Type,
    Dir,
    Directed,
    Undirected,
}

impl Heading {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "type" | "edgetype" | "typ" | "tipo" | "тип" => Self::Type,
            "dir" | "direction" => Self::Dir,
            "directed" | "isdirected" | "oneway" | "arc" | "arrow" => Self::Directed,
            "undirected" | "bidirectional" | "twoway" => Self::Undirected,
            _ => return None,
        })
    }

    pub fn read(self, value: &str) -> Option<Direction> {
        let flag = |set: bool| if set == (self == Self::Directed) { Direction::Forward } else { Direction::Neither };
        Direction::of_word(value).or_else(|| match (self, &*value.to_lowercase()) {
            (Self::Directed | Self::Undirected, "true" | "t" | "yes" | "y" | "1") => Some(flag(true)),
            (Self::Directed | Self::Undirected, "false" | "f" | "no" | "n" | "0" | "") => Some(flag(false)),
            (Self::Type | Self::Dir, "") | (Self::Dir, "none") => Some(Direction::Neither),
            (Self::Dir, "forward") => Some(Direction::Forward),
            (Self::Dir, "back" | "backward" | "reverse") => Some(Direction::Back),
            (Self::Dir, "both") => Some(Direction::Both),
            _ => None,
        })
    }
}

/// The direction that an edge's attributes give it. Where a format has its own way to say that, a `type` or a
/// `direction` may be any data, and counts only if it is understood.
pub(super) fn stated(text: Text, attributes: &[(&str, &str)]) -> Result<Option<Direction>> {
    for key in ["dir", "directed", "direction", "type"] {
        let found = attributes.iter().find(|(name, value)| name.eq_ignore_ascii_case(key) && !value.trim().is_empty());
        let Some(&(name, value)) = found else { continue };
        match Heading::named(key).and_then(|heading| heading.read(value.trim())) {
            Some(direction) => return Ok(Some(direction)),
            None if matches!(key, "dir" | "directed") && text.options.directed.is_none() => {
                return Err(not_understood(text, name, value));
            }
            None => {}
        }
    }
    Ok(None)
}

pub(super) fn not_understood(text: Text, name: &str, value: &str) -> Error {
    let error = Error::input(format!("the `{name}` of this edge, `{value}`, does not say whether it is directed"));
    ask(text, error).advise("if there are both, write `directed` or `undirected` for each")
}

pub(super) fn ask(text: Text, error: Error) -> Error {
    error
        .advise(text.way_out("if all are arcs", "directed=yes"))
        .advise(text.way_out("if all are edges", "directed=no"))
}

/// Adds an edge or an arc, as the file has it unless its user says otherwise.
pub(super) fn link(
    text: Text,
    graph: &mut Builder,
    [first, second]: [Vertex; 2],
    direction: Direction,
    tag: Option<&str>,
) -> Result<()> {
    let tag = tag.filter(|_| text.options.keeps_tags());
    match (direction, text.options.directed) {
        (_, Some(false)) | (Direction::Neither | Direction::Both, None) => graph.link(first, second, false, tag),
        (Direction::Neither | Direction::Forward, _) => graph.link(first, second, true, tag),
        (Direction::Back, _) => graph.link(second, first, true, tag),
        (Direction::Both, _) => {
            graph.link(first, second, true, tag).and_then(|()| graph.link(second, first, true, tag))
        }
    }
}
