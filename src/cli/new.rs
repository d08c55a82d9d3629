//! `torere new`.

use std::path::Path;

use super::Exit;
use crate::error::{Error, Result};
use crate::game::Context;
use crate::report::{destination, output};
use crate::rules::Value;

const STARTER: &str = include_str!("starter.game");

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The file to write; `.game` is added if it is missing
    name: String,
}

pub(super) fn run(args: &Args, _context: &Context) -> Result<Exit> {
    let stem = args.name.strip_suffix(".game").unwrap_or(&args.name);
    let name = stem.rsplit(std::path::is_separator).next().unwrap_or_default();
    if name.trim_matches(['.', ' ']).is_empty() || stem.contains(char::is_control) {
        return Err(Error::input(format!("{:?} is no name for a game", args.name)).advise("try `torere new my-game`"));
    }
    let file = format!("{stem}.game");
    let title = name.replace(['-', '_'], " ");
    let title: String = title.chars().take(1).flat_map(char::to_uppercase).chain(title.chars().skip(1)).collect();
    let word = if file.contains([' ', '\'', '"', '$', '&', '(', ')']) {
        format!("'{}'", file.replace('\'', r"'\''"))
    } else {
        file.clone()
    };
    let text = STARTER.split("\"TITLE\"").map(|part| part.replace("FILE", &word)).collect::<Vec<_>>();
    destination::create(Path::new(&file), &text.join(&Value::from(title).to_string()))?;
    output::print_line(&format!("Wrote {file}. Try `torere solve {word}`, or `torere repl {word}`."))?;
    Ok(Exit::Done)
}
