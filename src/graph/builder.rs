//! Putting a graph together site by site, for literals, makers and file readers.

use std::num::NonZeroU32;
use std::sync::Arc;

use petgraph::graph::{DiGraph, NodeIndex};

use super::multigraph::{Link, Tag};
use super::names::{NameSet, Names, as_number};
use super::{Edge, Graph, Vertex, check_growth, check_size};
use crate::error::Result;

/// Sites are ordered by first mention. Passing the limit on sites or edges is an error.
#[derive(Default)]
pub(crate) struct Builder {
    links: DiGraph<Tag, Link>,
    /// `None` for as long as every site is named by its number.
    names: Option<NameSet>,
    tags: NameSet,
}

impl Builder {
    /// Begins with the sites `0` to `order - 1`.
    pub fn numbered(order: usize) -> Result<Self> {
        check_size("the graph", order as u128, 0)?;
        Ok(Self { links: bare(order, 0), ..Self::default() })
    }

    pub fn order(&self) -> usize {
        self.links.node_count()
    }

    /// The site of that name, which is added if it is new.
    pub fn site(&mut self, name: &str) -> Result<Vertex> {
        let order = self.order();
        let number = as_number(name).map(|number| number as usize).filter(|&number| number <= order);
        let site = match number {
            Some(number) if self.names.is_none() => number,
            _ => {
                let names = self.names.get_or_insert_with(|| (0..order).map(|v| v.to_string().into()).collect());
                names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0)
            }
        };
        if site == order {
            check_growth(order + 1, 0)?;
            self.links.add_node(None);
        }
        Ok(site as Vertex)
    }

    /// A new site whose name does not matter, and gets the first free number from its own place on.
    pub fn unnamed_site(&mut self) -> Result<Vertex> {
        let is_taken = |name: &String| self.names.as_ref().is_some_and(|names| names.contains(name.as_str()));
        let name = (self.order()..=2 * self.order()).map(|number| number.to_string()).find(|name| !is_taken(name));
        self.site(&name.unwrap_or_default())
    }

    pub fn tag_site(&mut self, site: Vertex, tag: &str) {
        self.links[NodeIndex::from(site)] = self.intern(tag);
    }

    /// Adds an edge, or an arc if it is `directed`, between sites that are there already.
    pub fn link(&mut self, from: Vertex, to: Vertex, directed: bool, tag: Option<&str>) -> Result<()> {
        check_growth(0, self.links.edge_count() + 1)?;
        let tag = tag.and_then(|tag| self.intern(tag));
        self.links.add_edge(from.into(), to.into(), Link { directed, tag });
        Ok(())
    }

    fn intern(&mut self, tag: &str) -> Tag {
        let place = self.tags.get_index_of(tag).unwrap_or_else(|| self.tags.insert_full(tag.into()).0);
        NonZeroU32::new(place as u32 + 1)
    }

    pub fn finish(self) -> Graph {
        Graph {
            links: self.links,
            names: self.names.map_or(Names::Numbers, |names| Names::Listed(Arc::new(names))),
            tags: (!self.tags.is_empty()).then(|| Arc::new(self.tags)),
            ..Graph::default()
        }
    }
}

impl Graph {
    /// Numbered sites and untagged edges. The caller has checked the size.
    pub(super) fn from_edges(order: usize, size: usize, edges: impl IntoIterator<Item = Edge>) -> Self {
        let mut links = bare(order, size);
        for Edge { from, to, directed } in edges {
            links.add_edge(from.into(), to.into(), Link { directed, tag: None });
        }
        Self { links, ..Self::default() }
    }
}

fn bare(order: usize, size: usize) -> DiGraph<Tag, Link> {
    let mut links = DiGraph::with_capacity(order, size);
    for _ in 0..order {
        links.add_node(None);
    }
    links
}
