//! The Trivial Graph Format: a line for each site, a `#`, and a line for each edge. Any line may end in a label.

use rustc_hash::{FxHashMap, FxHashSet};

use super::direction::{Direction, link};
use super::place::Text;
use super::tags::is_colour;
use crate::error::Result;
use crate::graph::{Builder, Graph};

/// The first word, and the rest.
fn split(line: &str) -> (&str, &str) {
    line.split_once([' ', '\t']).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// Whether every line after a lone `#` joins two of the sites that begin the lines before it.
pub(super) fn fits(text: Text) -> bool {
    if !text.lines().any(|line| line == "#") {
        return false;
    }
    let mut lines = text.lines();
    let mut ids = FxHashSet::default();
    let is_declared = |line| ids.insert(split(line).0);
    let all_differ = lines.by_ref().take_while(|&line| line != "#").all(is_declared);
    let joins = |line| ids.contains(split(line).0) && ids.contains(split(split(line).1).0);
    all_differ && lines.clone().next().is_some() && lines.all(joins)
}

/// The labels name the sites if they can. If not, the ids do, and the labels are tags.
pub(super) fn read(text: Text) -> Result<Graph> {
    text.refuse_controls()?;
    let mut lines = text.lines();
    let declared: Vec<(&str, &str)> = lines.by_ref().take_while(|line| !line.starts_with('#')).map(split).collect();
    if !text.lines().any(|line| line.starts_with('#')) || declared.is_empty() {
        return Err(text
            .refuse(text.lines().next().unwrap_or(text.content), "TGF has its sites, then a line `#`, then its edges")
            .advise(text.way_out("if each line is an edge", "format=edgelist")));
    }
    let mut labels = FxHashSet::default();
    let labels_name = declared.iter().all(|&(_, label)| !label.is_empty() && labels.insert(label))
        && !declared.iter().all(|(_, label)| is_colour(label));
    let mut graph = Builder::default();
    let mut sites = FxHashMap::default();
    for (id, label) in declared {
        text.budget.check()?;
        let site = graph.site(if labels_name { label } else { id })?;
        if sites.insert(id, site).is_some() {
            return Err(text.refuse(id, format!("there is a site `{id}` already")));
        }
        if !labels_name && !label.is_empty() && text.options.keeps_tags() {
            graph.tag_site(site, label);
        }
    }
    for line in lines {
        text.budget.check()?;
        let (from, rest) = split(line);
        let (to, label) = split(rest);
        let site = |id| {
            let undeclared =
                || text.refuse(line, "an edge of TGF begins with two of the ids that are listed above the `#`");
            sites.get(id).copied().ok_or_else(undeclared)
        };
        link(
            text,
            &mut graph,
            [site(from)?, site(to)?],
            Direction::Neither,
            Some(label).filter(|label| !label.is_empty()),
        )?;
    }
    Ok(graph.finish())
}
