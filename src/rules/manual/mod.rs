//! What every keyword, built-in and query means: the one source of `:help` and docs/built-ins.md. The keywords are
//! explained here, and each built-in in its own row.

mod expressions;
mod keywords;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::builtin::{self, Row};

pub(crate) struct Chapter {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// The words under which it is looked up.
    pub names: &'static [&'static str],
    pub form: &'static str,
    explanation: Explanation,
}

/// What something means, and a shell command with its output. The tests run that.
#[derive(Clone, Copy)]
pub(super) struct Explanation {
    pub meaning: &'static str,
    pub command: &'static str,
    pub printed: &'static str,
}

pub(crate) static CHAPTERS: LazyLock<Vec<Chapter>> = LazyLock::new(|| {
    let keywords = [
        ("Declarations", keywords::DECLARATIONS),
        ("Statements", keywords::STATEMENTS),
        ("Expressions", expressions::EXPRESSIONS),
        ("Notation", keywords::NOTATION),
    ];
    let built_ins = builtin::CHAPTERS.iter().map(|&(title, rows)| {
        let phrases = match title {
            builtin::ABOUT_A_POSITION => expressions::ABOUT_A_POSITION,
            builtin::ABOUT_THE_GAME => expressions::ABOUT_THE_GAME,
            _ => &[],
        };
        let groups = rows.chunk_by(|_, next| next.explanation.is_none());
        Chapter { title, entries: groups.map(entry_for).chain(phrases.iter().cloned()).collect() }
    });
    keywords.into_iter().map(|(title, entries)| Chapter { title, entries: entries.to_vec() }).chain(built_ins).collect()
});

/// The entry of rows that share the first one's explanation. It is made once, and kept for good.
fn entry_for(rows: &[Row]) -> Entry {
    Entry {
        names: rows.iter().map(|row| row.spec.name).collect::<Vec<_>>().leak(),
        form: rows.iter().map(|row| row.spec.form).collect::<Vec<_>>().join(", ").leak(),
        explanation: rows[0].explanation.expect("the first row of a chapter has none above it"),
    }
}

const fn entry(
    names: &'static [&'static str],
    form: &'static str,
    meaning: &'static str,
    command: &'static str,
    printed: &'static str,
) -> Entry {
    Entry { names, form, explanation: Explanation { meaning, command, printed } }
}

pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    CHAPTERS.iter().flat_map(|chapter| &chapter.entries)
}

/// Every entry for a word. Some words, such as `let`, have several uses.
pub(crate) fn lookup(name: &str) -> impl Iterator<Item = &'static Entry> {
    entries().filter(move |entry| entry.names.contains(&name))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    entries().flat_map(|entry| entry.names).copied()
}

impl Entry {
    pub fn meaning(&self) -> &'static str {
        self.explanation.meaning
    }

    /// A shell command, and what it prints.
    pub fn example(&self) -> String {
        format!("$ {}\n{}", self.explanation.command, self.explanation.printed)
    }
}
