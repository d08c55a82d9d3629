//! Runs every example in the README, docs/ and `:help`, and follows the links between the pages.
//!
//! A `console` block holds commands, each after `$ ` and followed by all that it prints; a line `...` stands for any
//! lines. A `game` block is a rule file that has to pass `check`; if its first line is `# name.game`, the page's later
//! commands find it under that name. An `sh` block with a line `# name.sh` is saved for them likewise. Each page has a
//! scratch folder with a copy of tests/data/graphs, and tests/data/stand-ins take the place of ssh and Slurm.
//!
//! `PAGE=tutorial cargo test --test it manual` runs one page.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::layers::files_under;
use crate::run::project;

struct Page {
    path: PathBuf,
    blocks: Vec<Block>,
    /// The lines outside the blocks.
    prose: Vec<String>,
}

struct Block {
    language: String,
    line: usize,
    lines: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let mut blocks = Vec::new();
        let mut prose = Vec::new();
        let mut lines = text.lines().zip(1..);
        while let Some((first, line)) = lines.next() {
            if let Some(language) = first.strip_prefix("```") {
                let body = lines.by_ref().map(|(text, _)| text.to_owned()).take_while(|text| text != "```");
                blocks.push(Block { language: language.to_owned(), line, lines: body.collect() });
            } else {
                prose.push(first.to_owned());
            }
        }
        Self { path, blocks, prose }
    }

    /// What went wrong in the examples; empty if nothing did.
    fn run(&self) -> String {
        let folder = TempDir::new().unwrap();
        for graph in files_under("tests/data/graphs") {
            let copy = folder.path().join(graph.strip_prefix(project("tests/data/graphs")).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(graph, copy).unwrap();
        }
        let mut failures = String::new();
        for block in &self.blocks {
            let examples = match block.language.as_str() {
                "console" => block.commands(),
                "game" => vec![block.save(folder.path())],
                "sh" => block.save_script(folder.path()).into_iter().collect(),
                _ => continue,
            };
            for Example { command, expected } in examples {
                let printed = shell(&command, folder.path());
                if !matches(&expected, &printed.lines().map(str::trim_end).collect::<Vec<_>>()) {
                    let page = self.path.display();
                    let line = block.line;
                    let expected = expected.join("\n");
                    writeln!(failures, "{page}:{line}: $ {command}\n-- shown\n{expected}\n-- printed\n{printed}")
                        .unwrap();
                }
            }
        }
        failures
    }

    /// The targets of the links and images, leaving out what is written as code.
    fn links(&self) -> Vec<&str> {
        let text = self.prose.iter().flat_map(|line| line.split('`').step_by(2));
        text.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0)).collect()
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.iter().filter(|line| line.starts_with('#')).any(|line| {
            let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
        })
    }
}

struct Example<'a> {
    command: String,
    expected: Vec<&'a str>,
}

impl Block {
    fn commands(&self) -> Vec<Example<'_>> {
        let mut examples: Vec<Example> = Vec::new();
        for line in &self.lines {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push(Example { command: command.to_owned(), expected: Vec::new() }),
                (None, Some(last)) if last.command.ends_with('\\') => write!(last.command, "\n{line}").unwrap(),
                (None, Some(last)) => last.expected.push(line.trim_end()),
                (None, None) => panic!("the console block at line {} does not begin with `$ `", self.line),
            }
        }
        examples
    }

    /// Writes the rule file, and gives the example that checks it.
    fn save(&self, folder: &Path) -> Example<'_> {
        let named = self.lines[0].strip_prefix("# ").filter(|name| name.rsplit('.').next() == Some("game"));
        let name = named.unwrap_or("unnamed.game");
        fs::write(folder.join(name), self.lines.join("\n") + "\n").unwrap();
        Example { command: format!("torere check '{name}' && echo passed"), expected: vec!["...", "passed"] }
    }

    /// Writes the script if it has a name, and gives the example that checks its syntax.
    fn save_script(&self, folder: &Path) -> Option<Example<'_>> {
        let mut comments = self.lines.iter().filter_map(|line| line.strip_prefix("# "));
        let name = comments.find(|name| name.rsplit('.').next() == Some("sh"))?;
        fs::write(folder.join(name), self.lines.join("\n") + "\n").unwrap();
        Some(Example { command: format!("sh -n '{name}'"), expected: Vec::new() })
    }
}

/// Standard output and standard error together, as a terminal shows them.
fn shell(command: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_torere")).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = [binaries, project("tests/data/stand-ins")].into_iter().chain(env::split_paths(&inherited));
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .current_dir(folder)
        .env("PATH", env::join_paths(path).unwrap())
        .env("HOME", folder)
        .env("NO_COLOR", "1")
        .env_remove("XDG_STATE_HOME")
        .env_remove("COLUMNS")
        .timeout(Duration::from_mins(5))
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.iter().all(|line| line.is_empty()),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

fn pages() -> Vec<Page> {
    let only = env::var_os("PAGE");
    let paths = files_under("docs").into_iter().chain(["README.md", "tests/data/help.md"].map(project));
    let pages: Vec<Page> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .filter(|path| only.is_none() || path.file_stem() == only.as_deref())
        .map(Page::read)
        .collect();
    assert!(!pages.is_empty(), "no page is named {only:?}");
    pages
}

#[test]
fn examples_print_what_the_pages_show() {
    let failures: String = pages().par_iter().map(Page::run).collect();
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in page.links().into_iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(target).has_anchor(anchor)) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn an_ellipsis_stands_for_any_lines_and_nothing_else_does() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(matches(&["a", "..."], &["a"]));
    assert!(!matches(&["a", "...", "c"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a"], &["a", "b"]));
    assert!(!matches(&["a", "b"], &["a"]));
}
