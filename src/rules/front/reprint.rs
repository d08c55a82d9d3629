//! The merged rules, written out as one rule file.

use std::fmt::Write;
use std::sync::Arc;

use super::merge::{Entry, Key, merge};
use crate::rules::Program;
use crate::source::Span;
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::tree::DeclarationKind;

impl Program {
    /// A rule file for the same game, with no `extends` and no variants. `settings` replace the values of params.
    pub fn merged_text(&self, settings: &[(String, String)]) -> String {
        let merged = merge(&self.origin.sections);
        let mut entries: Vec<_> = merged.entries.iter().enumerate().collect();
        entries.sort_by_key(|(_, entry)| heading(&entry.declaration.kind));
        let mut blocks = Vec::new();
        for (number, entry) in entries {
            let Some(text) = self.entry_text(number, entry, settings) else { continue };
            let section = &self.origin.sections[entry.section];
            let origin = match &section.name {
                Some(variant) => format!("# From the variant {}.\n", variant.text),
                None if entry.section >= self.rulebook().files().len() => "# Added on the spot.\n".into(),
                None => String::new(),
            };
            blocks.push((heading(&entry.declaration.kind).0, origin + &text));
        }
        if !self.pieces.is_empty() {
            let names: Vec<_> = self.pieces.iter().map(|name| name.as_str()).collect();
            let after = self.title.iter().count() + self.origin.scope.seating.iter().count();
            blocks.insert(after, (0, format!("pieces {}", names.join(", "))));
        }
        // A claim need not survive a change of params, and the reprint has no variants left for it to ask about.
        let claims = self.expects.iter().filter(|_| settings.is_empty()).map(|claim| outdented(&claim.span));
        let asks_a_variant = |claim: &str| claim.split([' ', ',', '\n']).any(|word| word == "variant");
        blocks.extend(claims.filter(|claim| !asks_a_variant(claim)).map(|claim| (u8::MAX, claim)));

        let mut text = String::new();
        for (i, (paragraph, block)) in blocks.iter().enumerate() {
            let is_tall = |block: &str| block.lines().filter(|line| !line.starts_with('#')).count() > 1;
            let apart = i > 0 && (blocks[i - 1].0 != *paragraph || is_tall(block) || is_tall(&blocks[i - 1].1));
            let _ = writeln!(text, "{}{block}", if apart { "\n" } else { "" });
        }
        text
    }

    /// Nothing for an entry that has no effect here.
    fn entry_text(&self, number: usize, entry: &Entry, settings: &[(String, String)]) -> Option<String> {
        let span = &entry.declaration.span;
        let usages = &self.origin.usages;
        let is_here = |other: &Span| Arc::ptr_eq(&other.source, &span.source) && other.range() == span.range();
        match (&entry.declaration.kind, entry.key) {
            (DeclarationKind::Pieces(_), _) => None,
            (DeclarationKind::Goal(_), _) if self.goal.is_none() => None,
            (DeclarationKind::Forbid { .. }, _) if !self.forbids.iter().any(|forbid| is_here(&forbid.span)) => None,
            (DeclarationKind::Prefer { .. }, _) => {
                let prefer = self.prefers.iter().find(|prefer| is_here(&prefer.span))?;
                let names =
                    |moves: &[usize]| moves.iter().map(|&m| self.moves[m].name.as_str()).collect::<Vec<_>>().join(", ");
                let label = entry.declaration.label.as_ref().map(|label| format!(" as {}", label.text));
                Some(format!(
                    "prefer {} over {}{}",
                    names(&prefer.preferred),
                    names(&prefer.over),
                    label.unwrap_or_default()
                ))
            }
            (DeclarationKind::Param(..), Some(Key::Value(name))) if settings.iter().any(|(set, _)| set == name) => {
                settings.iter().rfind(|(set, _)| set == name).map(|(_, value)| format!("param {name} = {value}"))
            }
            _ if usages.iter().any(|usage| !usage.errors.is_empty())
                && !super::usage::errors_of_question(&usages[number], usages).is_empty() =>
            {
                None
            }
            _ => Some(outdented(span)),
        }
    }

    /// The declaration of a name, as it is written.
    pub fn declaration_of(&self, name: &str) -> Option<String> {
        let entries = merge(&self.origin.sections).entries;
        let declares = |entry: &&Entry| matches!(entry.key, Some(Key::Value(own) | Key::Move(own) | Key::Label(own)) if own == name);
        let texts: Vec<_> = entries.iter().filter(declares).map(|entry| outdented(&entry.declaration.span)).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }
}

/// The paragraph that a declaration goes in, and its place there.
fn heading(kind: &DeclarationKind) -> (u8, u8) {
    match kind {
        DeclarationKind::Title(_) => (0, 0),
        DeclarationKind::Players(_) | DeclarationKind::Pieces(_) => (0, 1),
        DeclarationKind::Param(..) => (0, 2),
        DeclarationKind::Board(_) => (1, 0),
        DeclarationKind::State { .. } => (1, 1),
        DeclarationKind::Start { .. } | DeclarationKind::StartAt(_) => (1, 2),
        DeclarationKind::Invariant(_) => (1, 3),
        DeclarationKind::Let { .. } | DeclarationKind::Procedure { .. } => (2, 0),
        DeclarationKind::Move { .. } => (3, 0),
        DeclarationKind::Prefer { .. } | DeclarationKind::Forbid { .. } => (4, 0),
        DeclarationKind::End { .. } | DeclarationKind::Goal(_) => (5, 0),
        _ => (6, 0),
    }
}

/// A declaration with the comment at the end of its line, and without the indentation of its variant.
fn outdented(span: &Span) -> String {
    let text = &span.source.text;
    let range = span.range();
    let indent = text[..range.start].bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let rest = text[range.end..].lines().next().unwrap_or_default();
    let remark = tokens(rest).next().filter(|token| token.kind == TokenKind::Comment).map_or(0, |token| token.end());
    let lines = text[range.start..range.end + remark].lines().map(|line| {
        let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
        &line[blanks.min(indent)..]
    });
    lines.collect::<Vec<_>>().join("\n")
}
