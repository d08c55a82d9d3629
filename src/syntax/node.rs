//! A view of pest's parse tree that knows its source and how deep it lies.

use std::sync::Arc;

use pest::iterators::Pair;

use super::tree::Name;
use super::{NESTING_LIMIT, Rule, too_deep};
use crate::error::Result;
use crate::source::{Source, Span};
use crate::text::composed;

#[derive(Clone)]
pub(super) struct Node<'a> {
    pair: Pair<'a, Rule>,
    source: &'a Arc<Source>,
    /// Where in the source the parsed text begins.
    offset: usize,
    depth: usize,
}

impl<'a> Node<'a> {
    pub fn root(pair: Pair<'a, Rule>, source: &'a Arc<Source>, offset: usize) -> Self {
        Self { pair, source, offset, depth: 0 }
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// Up to the last token: pest's own span can include the blanks and comments after it.
    pub fn span(&self) -> Span {
        let mut last = self.pair.clone();
        while let Some(child) = last.clone().into_inner().next_back() {
            last = child;
        }
        Span::new(self.source, self.offset + self.pair.as_span().start()..self.offset + last.as_span().end())
    }

    /// This node, `levels` further in; an error past the limit.
    pub fn nested(mut self, levels: usize) -> Result<Self> {
        self.depth += levels;
        if self.depth > NESTING_LIMIT {
            let start = self.offset + self.pair.as_span().start();
            let width = self.text().chars().next().map_or(0, char::len_utf8);
            return Err(too_deep(&Span::new(self.source, start..start + width)));
        }
        Ok(self)
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        let source = self.source;
        let offset = self.offset;
        let depth = self.depth;
        self.pair.clone().into_inner().map(move |pair| Self { pair, source, offset, depth })
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.rule() == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<Self> {
        self.all(rule).next()
    }

    /// A child that the grammar guarantees.
    pub fn child(&self, rule: Rule) -> Self {
        self.nth(rule, 0)
    }

    pub fn nth(&self, rule: Rule, n: usize) -> Self {
        self.all(rule).nth(n).expect("the grammar requires this part")
    }

    /// This name, site or string.
    pub fn word(&self) -> Name {
        let text = self.text().strip_prefix('@').unwrap_or(self.text());
        let text = match text.strip_prefix('"') {
            Some(quoted) => composed(&unescape(&quoted[..quoted.len() - 1])).into_owned(),
            None => composed(text).into_owned(),
        };
        Name { text, span: self.span() }
    }

    /// The first name among the children.
    pub fn name(&self) -> Name {
        self.child(Rule::name).word()
    }

    pub fn names(&self) -> Vec<Name> {
        self.all(Rule::name).map(|name| name.word()).collect()
    }
}

/// What stands between the quotes of a string, with its escapes undone.
pub(crate) fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })).collect()
}
