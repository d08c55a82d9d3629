//! Reading a set of vertices from a file: one on each line, or a JSON list of them.

use std::path::Path;
use std::sync::Arc;

use super::Subject;
use crate::error::{Error, Result};
use crate::game::graphs::{Exchange, no_such_site, sites_in};
use crate::graph::Vertex;
use crate::ground::Play;
use crate::source::{Source, Span};

const MAX_BYTES: u64 = 1 << 30;

impl Subject {
    /// In order, and each vertex once.
    pub fn read_set(&self, path: &Path) -> Result<Vec<Vertex>> {
        let source = Source::read(path, MAX_BYTES)?;
        let mut set = Vec::new();
        if let Ok(items) = serde_json::from_str::<Vec<serde_json::Value>>(&source.text) {
            for item in items {
                let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                set.extend(self.vertices(&Span::whole(&Source::new(&source.name, text)))?);
            }
        } else {
            for line in entries(&source) {
                self.game.budget().check()?;
                set.extend(self.vertices(&line)?);
            }
        }
        set.sort_unstable();
        set.dedup();
        Ok(set)
    }

    fn vertices(&self, line: &Span) -> Result<Vec<Vertex>> {
        let text = line.text();
        if let Some(vertex) = self.graph.site(text) {
            return Ok(vec![vertex]);
        }
        let text = text.split('#').next().unwrap_or_default().trim_end();
        if text.is_empty() {
            return Ok(Vec::new());
        }
        if !self.graph.is_of_positions() {
            return sites_in(&self.graph, text).map_err(|(name, offset)| {
                let start = line.range().start + offset;
                no_such_site(&self.graph, name).at(&Span::new(&line.source, start..start + name.len()))
            });
        }
        let rules = self.game.rules();
        let position = rules.read_position(text, line)?;
        // Where twins have been merged, either of them names the vertex.
        let merged = self.graph.play().is_none() && self.game.play() == Play::Partizan;
        let twin = || merged.then(|| Exchange::new(rules).twin(rules, &position)).flatten();
        let vertex = self.graph.site(&rules.notation(&position)).or_else(|| self.graph.site(&rules.notation(&twin()?)));
        let graph = self.of.as_ref().map_or_else(|| "the drawn part".to_owned(), |of| format!("`{of}`"));
        vertex.map(|vertex| vec![vertex]).ok_or_else(|| Error::input(format!("`{text}` is not in {graph}")).at(line))
    }
}

/// The lines of a file, without the space round them.
fn entries(source: &Arc<Source>) -> impl Iterator<Item = Span> + '_ {
    source.text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| {
        let start = line.as_ptr().addr() - source.text.as_ptr().addr();
        Span::new(source, start..start + line.len())
    })
}
