//! `:help`.

use std::fmt::Write;

use indexmap::IndexSet;
use textwrap::{WordSeparator, WordSplitter};

use super::commands::{self, COMMANDS, Command};
use super::session::Session;
use crate::error::{Error, Result};
use crate::report::style::{STRONG, paint};
use crate::report::table::Table;
use crate::report::{output, words};
use crate::rules::manual::{self, CHAPTERS};

const INTRODUCTION: &str = "\
A line is an expression, such as `outcome`; a move, such as `slide a1 b2`; a declaration, such as
`win when stuck`, which is added to the rules; or a command, which can be cut short:";

impl Session {
    pub(super) fn help(&mut self, topic: &str) -> Result<()> {
        if topic.is_empty() {
            return output::print(&overview());
        }
        if let Some(name) = topic.strip_prefix(':') {
            return output::print_line(&explained(commands::named(name)?));
        }
        let topic = topic.trim_end_matches("()");
        let declared = self.game.program().declaration_of(topic).map(|text| format!("In this game:\n{text}"));
        let entries = manual::lookup(topic).chain(phrase_entries(topic)).map(described);
        let command = COMMANDS.iter().filter(|command| command.name == topic).map(explained);
        let mut sections: Vec<_> = declared.into_iter().chain(entries).chain(command).collect();
        if sections.is_empty() {
            let chapter = CHAPTERS.iter().filter(|chapter| chapter.title.eq_ignore_ascii_case(topic));
            sections.extend(chapter.flat_map(|chapter| &chapter.entries).map(described));
        }
        if sections.is_empty() {
            let known = topics().chain(self.game.program().declared_names());
            let error = Error::input(format!("there is no help on `{topic}`")).suggest(topic, known);
            return Err(error.advise("`:help` lists the topics"));
        }
        output::print_line(&sections.join("\n\n"))
    }
}

/// The entries whose form holds a phrase, such as `for each position`.
fn phrase_entries(phrase: &str) -> impl Iterator<Item = &'static manual::Entry> {
    manual::entries()
        .filter(move |entry| phrase.contains(' ') && entry.form.contains(phrase) && !entry.names.contains(&phrase))
}

pub(super) fn topics() -> impl Iterator<Item = &'static str> + Clone {
    manual::names().chain(COMMANDS.iter().map(|command| command.name)).collect::<Vec<_>>().into_iter()
}

fn explained(command: &Command) -> String {
    let example =
        if command.example.is_empty() { String::new() } else { format!("\n  > :{} {}", command.name, command.example) };
    format!("{}\n{}{example}", command.form(), paragraph(&format!("{}. {}", command.meaning, command.detail)))
}

fn described(entry: &manual::Entry) -> String {
    format!("{}\n{}\n{}", entry.form, paragraph(entry.meaning()), textwrap::indent(&entry.example(), "  "))
}

/// It breaks only at spaces, since a slash or a hyphen may be part of the notation.
fn paragraph(text: &str) -> String {
    let layout = textwrap::Options::new(100).initial_indent("  ").subsequent_indent("  ");
    let layout = layout.word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text.trim_end(), layout)
}

fn overview() -> String {
    let mut table = Table::default();
    for command in &COMMANDS {
        table.push([command.form(), command.meaning.into()]);
    }
    let mut text = format!(
        "{INTRODUCTION}\n\n{}\n`:help NAME` explains any of these, or all under one heading:\n",
        table.aligned(2)
    );
    for chapter in CHAPTERS.iter() {
        let names: IndexSet<_> = chapter.entries.iter().flat_map(|entry| entry.names).copied().collect();
        let _ = write!(text, "\n{}\n{}", paint(STRONG, chapter.title), words::wrapped(&Vec::from_iter(names), 2));
    }
    text
}
