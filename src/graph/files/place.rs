//! Pointing at a place in a graph file.

use std::ops::Range;

use super::Options;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::source::{Source, Span};

/// How much of a long line is quoted on each side of the fault.
const CONTEXT: usize = 60;
/// An excerpt is padded with a line break for each line before it, up to this many.
const MOST_PADDING: usize = 1 << 24;

/// A decoded file, what its user says of it, and the budget for reading it.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub name: &'a str,
    pub content: &'a str,
    pub options: &'a Options,
    pub budget: &'a Budget,
}

impl<'a> Text<'a> {
    pub fn extension(self) -> String {
        std::path::Path::new(self.name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The lines that are not blank, trimmed.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.content.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// For formats in which everything is a name.
    pub fn refuse_controls(self) -> Result<()> {
        match self.content.find(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
            Some(at) => Err(self.refuse(&self.content[at..at], "a name on this line holds a control character")),
            None => Ok(()),
        }
    }

    /// Advice on what to say of the file in some case, which reads like "if it is a header".
    pub fn way_out(self, case: &str, option: &str) -> String {
        self.options.way_out(self.name, case, option)
    }

    /// A refusal of `part`, which has to be a slice of the content.
    pub fn refuse(self, part: &str, message: impl Into<String>) -> Error {
        self.point(Error::input(message), part)
    }

    pub fn point(self, error: Error, part: &str) -> Error {
        let start = part.as_ptr().addr() - self.content.as_ptr().addr();
        let line_start = self.content[..start].rfind('\n').map_or(0, |end| end + 1);
        let mut before = self.content[..line_start].lines();
        let previous = before.next_back();
        let line = Line {
            file: self.name,
            number: before.count() + usize::from(previous.is_some()) + 1,
            text: self.content[line_start..].lines().next().unwrap_or_default(),
            previous: previous.unwrap_or_default(),
        };
        line.point(error, start - line_start..start - line_start + part.len())
    }
}

/// One line of a file that may be too long to keep.
pub(super) struct Line<'a> {
    pub file: &'a str,
    pub number: usize,
    pub text: &'a str,
    pub previous: &'a str,
}

impl Line<'_> {
    pub fn point(&self, error: Error, range: Range<usize>) -> Error {
        let Self { file, number, text, previous } = *self;
        if number > MOST_PADDING {
            return error.advise(format!("this is on line {number} of {file}"));
        }
        let start = text.floor_char_boundary(range.start);
        let end = text.ceil_char_boundary(range.end.min(start + 2 * CONTEXT));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = text.ceil_char_boundary(end + CONTEXT);
        let mut excerpt = "\n".repeat(number.saturating_sub(2));
        if number > 1 {
            excerpt += &previous[..previous.floor_char_boundary(2 * CONTEXT)];
            excerpt.push('\n');
        }
        excerpt += if from > 0 { "…" } else { "" };
        let offset = excerpt.len();
        excerpt += &text[from..to];
        excerpt += if to < text.len() { "…" } else { "" };
        error.at(&Span::new(&Source::new(file, excerpt), offset + start - from..offset + end - from))
    }
}
