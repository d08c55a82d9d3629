//! What a user says of a graph file: the strings after its name in `load` and `graphs`.

use encoding_rs::Encoding;

use super::detect::Content;
use crate::error::{Error, Result};

const KEYS: [&str; 6] = ["format", "header", "ends", "tag", "directed", "encoding"];

const FORMATS: [(&str, Content); 12] = [
    ("csv", Content::Csv),
    ("tsv", Content::Delimited(b'\t')),
    ("edgelist", Content::EdgeList),
    ("adjlist", Content::AdjacencyList),
    ("sif", Content::Sif),
    ("tgf", Content::Tgf),
    ("dot", Content::Dot),
    ("graphml", Content::GraphMl),
    ("dimacs", Content::Dimacs),
    ("graph6", Content::SixBit),
    ("sparse6", Content::SixBit),
    ("digraph6", Content::SixBit),
];

/// What is not said is left to the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(super) format: Option<Content>,
    pub(super) header: Option<bool>,
    /// The headings of two columns, or their numbers from 1.
    pub(super) ends: Option<[String; 2]>,
    /// A column, an attribute, or `none`.
    tag: Option<String>,
    pub(super) directed: Option<bool>,
    pub(super) encoding: Option<&'static Encoding>,
    /// The function and the file's name as they were written, for advice that can be pasted.
    call: Option<(&'static str, String)>,
    /// Each key that was given, and the whole option.
    said: Vec<(&'static str, String)>,
}

impl Options {
    /// `arguments` are the file's name and then the options, each `key=value`.
    pub fn of_call(function: &'static str, arguments: &[&str]) -> Result<Self> {
        let mut options = Self { call: arguments.first().map(|&file| (function, file.to_owned())), ..Self::default() };
        arguments.iter().skip(1).try_for_each(|option| options.set(option))?;
        Ok(options)
    }

    fn set(&mut self, option: &str) -> Result<()> {
        let (written, value) = option.split_once('=').unwrap_or((option, ""));
        let value = value.trim();
        let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(written.trim())) else {
            return Err(Error::input(format!("`{option}` is no option for a graph file"))
                .suggest(written, KEYS)
                .advise(format!("write \"KEY=VALUE\", where the keys are {}", KEYS.join(", "))));
        };
        if self.says(key) {
            return Err(Error::input(format!("`{key}` is given twice")));
        }
        if value.contains('=') {
            return Err(Error::input(format!("`{option}` holds more than one option"))
                .advise("give each a string of its own, as in \"header=no\", \"directed=yes\""));
        }
        let needs = |what: &str| Error::input(format!("`{key}=` needs {what}, and this is `{option}`"));
        let yes_or_no = || match &*value.to_lowercase() {
            "yes" | "true" => Ok(true),
            "no" | "false" => Ok(false),
            _ => Err(needs("`yes` or `no`")),
        };
        match key {
            "format" => {
                let known = FORMATS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
                let names = FORMATS.map(|(name, _)| name).join(", ");
                self.format = Some(known.ok_or_else(|| needs(&format!("one of {names}")))?.1);
            }
            "header" => self.header = Some(yes_or_no()?),
            "directed" => self.directed = Some(yes_or_no()?),
            "ends" => match value.split(',').map(str::trim).collect::<Vec<_>>()[..] {
                [from, to] if from != to && !from.is_empty() && !to.is_empty() => {
                    self.ends = Some([from, to].map(str::to_owned));
                }
                _ => return Err(needs("two columns, as in `ends=u,v` or `ends=2,3`")),
            },
            "tag" if value.is_empty() => return Err(needs("a column, an attribute or `none`")),
            "tag" => self.tag = Some(value.to_owned()),
            _ => {
                let encoding = Encoding::for_label_no_replacement(value.as_bytes());
                self.encoding = Some(encoding.ok_or_else(|| needs("a name such as `utf-8` or `windows-1251`"))?);
            }
        }
        self.said.push((key, option.to_owned()));
        Ok(())
    }

    fn says(&self, key: &str) -> bool {
        self.said.iter().any(|(said, _)| *said == key)
    }

    pub(super) fn keeps_tags(&self) -> bool {
        !self.tag.as_ref().is_some_and(|tag| tag.eq_ignore_ascii_case("none"))
    }

    /// The column or attribute that is said to hold the tags.
    pub(super) fn tag_source(&self) -> Option<&str> {
        self.tag.as_deref().filter(|_| self.keeps_tags())
    }

    /// Refuses an option that the format's reader would pass over.
    pub(super) fn check_against(&self, format: Content, name: &str) -> Result<()> {
        let applies = |key: &str| match (format, key) {
            (Content::Csv | Content::Delimited(_) | Content::EdgeList, _)
            | (_, "format" | "encoding")
            | (Content::Dot | Content::GraphMl, "tag") => true,
            (_, "tag") => !self.keeps_tags(),
            (_, "directed") => format != Content::SixBit,
            _ => false,
        };
        let Some((_, option)) = self.said.iter().find(|(key, _)| !applies(key)) else { return Ok(()) };
        let format = FORMATS.into_iter().find(|&(_, known)| known == format).map_or("", |(name, _)| name);
        Err(Error::input(format!("`{option}` means nothing for `{name}`, whose format is {format}"))
            .advise("leave it out, or say what the file is with \"format=...\""))
    }

    /// The `case`, and the call as it would be with one more option.
    pub(super) fn way_out(&self, name: &str, case: &str, option: &str) -> String {
        let (function, file) = self.call.as_ref().map_or(("load", name), |(function, file)| (*function, file));
        let kept = self.said.iter().filter(|(key, _)| !option.starts_with(key)).map(|(_, option)| &**option);
        let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        let arguments: Vec<String> = std::iter::once(file).chain(kept).chain([option]).map(quoted).collect();
        format!("{case}: `{function}({})`", arguments.join(", "))
    }
}
