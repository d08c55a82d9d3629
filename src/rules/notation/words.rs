//! Single values, as they are typed in a position or a move.

use std::fmt;

use crate::rules::value::Value;

const DIRECTIONS: [(&str, [i64; 2]); 8] = [
    ("north", [0, 1]),
    ("south", [0, -1]),
    ("east", [1, 0]),
    ("west", [-1, 0]),
    ("northeast", [1, 1]),
    ("northwest", [-1, 1]),
    ("southeast", [1, -1]),
    ("southwest", [-1, -1]),
];

/// The parts of a text between separators that are outside brackets and quotes. Empty parts are kept.
pub(super) fn split(text: &str, separates: impl Fn(char) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut quoted = false;
    let mut escaped = false;
    for (at, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if quoted => {}
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && separates(c) => {
                parts.push(&text[start..at]);
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// A value as a position writes it: without spaces, and in quotes if it could be taken for several.
pub(super) fn spelling(value: &Value) -> String {
    match value {
        Value::List(items) => format!("[{}]", items.iter().map(spelling).collect::<Vec<_>>().join(",")),
        Value::Number(_) => value.plain(),
        _ => match value.plain() {
            plain if plain.is_empty() || plain.contains(|c: char| c.is_whitespace() || ",/[]{}\"".contains(c)) => {
                Value::from(plain).to_string()
            }
            plain => plain,
        },
    }
}

/// One typed value.
#[derive(Clone)]
pub(in crate::rules) struct Word(pub(super) String);

impl Word {
    pub fn means(&self, value: &Value) -> bool {
        means(&self.0, value)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether the text is one of the ways to write the value.
pub(super) fn means(text: &str, value: &Value) -> bool {
    match value {
        Value::List(items) => match text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            Some(inner) => {
                let words = split(inner, |c| c == ',' || c.is_whitespace());
                let words: Vec<&str> = words.into_iter().filter(|word| !word.is_empty()).collect();
                words.len() == items.len() && words.iter().zip(items.iter()).all(|(word, item)| means(word, item))
            }
            None => DIRECTIONS.iter().any(|&(name, steps)| name == text && *value == Value::from_iter(steps)),
        },
        Value::Edge(edge) => {
            let [a, b] = edge.ends;
            let nth = if edge.nth > 1 { format!("'{}", edge.nth) } else { String::new() };
            let other = if edge.directed { format!("{a}->{b}{nth}") } else { format!("{b}-{a}{nth}") };
            [value.plain(), other, spelling(value)].iter().any(|form| form == text)
        }
        _ => [value.plain(), value.to_string(), spelling(value)].iter().any(|form| form == text),
    }
}
