//! Named texts, and places in them.

pub(crate) mod controls;
pub(crate) mod input;
mod quote;

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use quote::Quoted;

/// A text that diagnostics can quote: a rule file, a graph file or an argument.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Where the paths that the text names start from; the current folder if none.
    pub folder: Option<PathBuf>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder: None })
    }
}

/// A range of bytes in a source. It keeps the source alive, so an error needs nothing else to be shown.
#[derive(Clone)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, last: &Self) -> Self {
        Self { end: last.end, ..self.clone() }
    }

    /// Whether this starts more than two lines before another span of the same source.
    pub fn is_far_before(&self, other: &Self) -> bool {
        let between = self.source.text.get(self.start as usize..other.start as usize);
        between.is_some_and(|between| between.matches('\n').nth(2).is_some())
    }

    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.start as usize].matches('\n').count() + 1
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
