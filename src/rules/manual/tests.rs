use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::path::Path;
use std::{env, fs};

use super::*;
use crate::rules::builtin::{Action, Builtin};

const INTRODUCTION: &str = "\
# Built-ins and queries

In the REPL, `:help NAME` shows each with an example.

<!-- Written from src/rules/builtin by `UPDATE_PAGE=1 cargo test --lib manual`. -->
";

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for chapter in &CHAPTERS[CHAPTERS.len() - builtin::CHAPTERS.len()..] {
        writeln!(page, "\n## {}\n\n| form | meaning |\n| --- | --- |", chapter.title).unwrap();
        for Entry { form, explanation: Explanation { meaning, .. }, .. } in &chapter.entries {
            writeln!(page, "| `{}` | {} |", form.replace('|', "\\|"), meaning.replace('|', "\\|")).unwrap();
        }
    }
    page
}

fn examples(chapter: &Chapter) -> String {
    let examples: Vec<_> = chapter.entries.iter().map(Entry::example).collect();
    format!("\n```console\n{}\n```\n", examples.join("\n"))
}

/// The editors' grammar, with the built-ins of each kind written into the pattern for it.
fn highlighting(grammar: &str) -> String {
    let scope = |builtin: &Builtin| match builtin.action {
        Action::Query(_) => "support.variable.query.torere",
        Action::Mover | Action::Opponent | Action::Stuck => "variable.language.torere",
        _ if *builtin.arity().end() == 0 => "support.constant.torere",
        _ => "support.function.torere",
    };
    let mut grammar = grammar.to_owned();
    for wanted in Builtin::all().map(|builtin| scope(&builtin)).collect::<BTreeSet<_>>() {
        let names = Builtin::all().filter(|builtin| scope(builtin) == wanted).map(Builtin::name);
        let names: Vec<_> = names.chain((wanted == "variable.language.torere").then_some("played")).collect();
        let pattern = grammar.rfind(wanted).unwrap();
        let start = pattern + grammar[pattern..].find("(?:").unwrap() + "(?:".len();
        let end = start + grammar[start..].find(')').unwrap();
        grammar.replace_range(start..end, &names.join("|"));
    }
    grammar
}

fn assert_written(path: &str, write: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let wanted = write(&fs::read_to_string(&path).unwrap());
    if env::var_os("UPDATE_PAGE").is_some() {
        fs::write(&path, &wanted).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == wanted, "run `UPDATE_PAGE=1 cargo test --lib manual`");
}

#[test]
fn the_page_is_what_the_entries_give() {
    assert_written("docs/built-ins.md", |_| page());
}

/// They are run with those of the manual.
#[test]
fn the_examples_are_written_out() {
    let heading = "<!-- Written from src/rules/manual by `UPDATE_PAGE=1 cargo test --lib manual`. -->\n";
    assert_written("tests/data/help.md", |_| {
        CHAPTERS.iter().map(examples).fold(heading.to_owned(), |page, more| page + &more)
    });
}

#[test]
fn editors_highlight_the_built_ins() {
    assert_written("editors/syntaxes/torere.tmLanguage.json", highlighting);
}

#[test]
fn each_built_in_has_a_name_of_its_own_and_the_arity_of_its_form() {
    assert!(Builtin::all().all(|builtin| Builtin::named(builtin.name()) == Some(builtin)));
    for (name, arity) in [("sites", 0..=0), ("tag", 1..=1), ("site", 1..=2), ("slice", 3..=3), ("max", 1..=usize::MAX)]
    {
        assert_eq!(Builtin::named(name).unwrap().arity(), arity);
    }
}

#[test]
fn every_name_is_in_its_form_and_each_example_uses_one() {
    for Entry { names, form, explanation } in entries().filter(|entry| entry.names != ["notation"]) {
        assert!(names.iter().all(|name| form.contains(name)), "{form}");
        assert!(names.iter().any(|name| explanation.command.contains(name)), "{form}");
    }
}

#[test]
fn every_built_in_and_keyword_has_an_entry() {
    // In the grammar, a keyword is a lower-case word in quotes.
    let quoted = include_str!("../../../grammar/game.pest").split('"');
    let keywords = quoted.filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()));
    let words = Builtin::all().map(Builtin::name).chain(keywords);
    let missing: Vec<_> = words.filter(|word| lookup(word).next().is_none()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
