//! The bundled games, as `list` shows them.

use crate::error::Result;
use crate::ground::Play;
use crate::rules::front::{self, Rulebook};
use crate::source::Source;

/// How a comment starts in a game that cannot be solved in seconds with its default params.
const TOO_LARGE: &str = "# Too large";

pub(crate) struct Entry {
    pub name: String,
    pub title: String,
    pub play: Play,
    /// Each with its default, as written.
    pub params: Vec<(String, String)>,
    pub variants: Vec<String>,
    pub is_large: bool,
}

pub(crate) fn catalogue() -> Result<Vec<Entry>> {
    let entry = |(name, text): (&str, &str)| {
        let rulebook = Rulebook::from_source(Source::new(name, text))?;
        let program = rulebook.program(&[], &[])?;
        Ok(Entry {
            name: name.to_owned(),
            title: program.title.clone().unwrap_or_else(|| name.to_owned()),
            play: program.play,
            params: program
                .params
                .iter()
                .map(|param| (param.name.to_string(), param.body.span.text().to_owned()))
                .collect(),
            variants: rulebook.variants().into_iter().map(|variant| variant.text.clone()).collect(),
            is_large: text.lines().any(|line| line.starts_with(TOO_LARGE)),
        })
    };
    front::bundled().map(entry).collect()
}
