//! `GraphML`. Graphs nested in a node belong to the graph around them.

use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::place::Text;
use super::tag_rank;
use crate::error::{Error, Result};
use crate::graph::{Builder, Graph};

/// The XML parser recurses once for each level.
const DEEPEST: usize = 100;
/// About how many bytes the parser takes for each byte of the file.
const PARSER_BYTES: u64 = 8;

pub(super) fn read(text: Text) -> Result<Vec<Graph>> {
    text.budget.reserve(PARSER_BYTES * text.content.len() as u64)?;
    let xml = text.content.trim_start();
    if let Some(tag) = first_too_deep(xml) {
        return Err(text.point(Error::limit(format!("this XML nests deeper than the limit of {DEEPEST}")), tag));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|failure| explain(text, xml, &failure))?;
    let root = document.root_element();
    let reader =
        Reader { text, xml, keys: children(root, "key").filter_map(|key| Some((key.attribute("id")?, key))).collect() };
    if !is(root, "graphml") {
        return Err(
            reader.refuse(root, format!("this is XML, but its root is `{}`, not `graphml`", root.tag_name().name()))
        );
    }
    children(root, "graph").map(|graph| reader.graph(graph)).collect()
}

fn explain(text: Text, xml: &str, failure: &roxmltree::Error) -> Error {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
    let message = failure.to_string();
    let place = failure.pos();
    if let (UnclosedRootNode | UnexpectedEndOfStream, Some(last)) = (failure, text.lines().last()) {
        return text.refuse(last, "the file ends before its XML does");
    }
    let line = xml.split('\n').nth(place.row as usize - 1).unwrap_or(xml);
    let rest = line.char_indices().nth(place.col as usize - 1).map_or(line, |(at, _)| &line[at..]);
    text.refuse(rest, format!("this is not well-formed XML: {}", message.replace(&format!(" at {place}"), "")))
}

fn first_too_deep(mut xml: &str) -> Option<&str> {
    let mut depth = 0usize;
    loop {
        xml = &xml[xml.find('<')?..];
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", "!")];
        let mut quote = None;
        let closes = |c: char| {
            quote = if quote == Some(c) { None } else { quote.or(matches!(c, '"' | '\'').then_some(c)) };
            c == '>' && quote.is_none()
        };
        let end = if let Some((_, closer)) = opaque.iter().find(|(opener, _)| xml.starts_with(opener)) {
            xml.find(closer)?
        } else {
            let end = xml.find(closes)?;
            depth = if xml.starts_with("</") {
                depth.saturating_sub(1)
            } else {
                depth + usize::from(!xml[..end].ends_with('/'))
            };
            end
        };
        if depth > DEEPEST {
            return Some(&xml[..=end]);
        }
        xml = &xml[end..];
    }
}

fn is(node: Node, name: &str) -> bool {
    node.is_element() && node.tag_name().name() == name
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |&child| is(child, name))
}

struct Reader<'a> {
    text: Text<'a>,
    xml: &'a str,
    keys: FxHashMap<&'a str, Node<'a, 'a>>,
}

impl<'a> Reader<'a> {
    fn place(&self, node: Node) -> &'a str {
        self.xml.get(node.range()).unwrap_or(self.xml)
    }

    fn refuse(&self, node: Node, message: String) -> Error {
        self.text.refuse(self.place(node), message)
    }

    fn required(&self, node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
        node.attribute(name)
            .ok_or_else(|| self.refuse(node, format!("this `{}` has no `{name}`", node.tag_name().name())))
    }

    fn graph(&self, graph: Node<'a, 'a>) -> Result<Graph> {
        // What lies within `data` belongs to other programs, whatever its name.
        let own = |node: &Node| node.is_element() && !node.ancestors().any(|above| is(above, "data"));
        let mut builder = Builder::default();
        let mut sites = FxHashMap::default();
        let mut edges = Vec::new();
        for element in graph.descendants().filter(own) {
            self.text.budget.check()?;
            match element.tag_name().name() {
                "node" => {
                    let id = self.required(element, "id")?;
                    let site = builder.site(id).map_err(|error| self.text.point(error, self.place(element)))?;
                    if sites.insert(id, site).is_some() {
                        return Err(self.refuse(element, format!("there is a node `{id}` already")));
                    }
                    if let Some(tag) = self.tag(element) {
                        builder.tag_site(site, tag);
                    }
                }
                "edge" => edges.push(element),
                "hyperedge" => return Err(self.refuse(element, "a graph here cannot have hyperedges".into())),
                "locator" => return Err(self.refuse(element, "this part of the graph is in another file".into())),
                "graph" | "desc" | "port" => {}
                _ if element.tag_name().namespace() != graph.tag_name().namespace() => {}
                other => return Err(self.refuse(element, format!("GraphML has no element `{other}`"))),
            }
        }
        for edge in edges {
            self.text.budget.check()?;
            let end = |name| {
                let id = self.required(edge, name)?;
                sites
                    .get(id)
                    .copied()
                    .ok_or_else(|| self.refuse(edge, format!("this edge's {name}, `{id}`, is not a node of the graph")))
            };
            builder.link(end("source")?, end("target")?, self.is_arc(edge)?, self.tag(edge))?;
        }
        Ok(builder.finish())
    }

    fn is_arc(&self, edge: Node<'a, 'a>) -> Result<bool> {
        let graph = edge.ancestors().find(|&above| is(above, "graph")).unwrap_or(edge);
        match (edge.attribute("directed").map(str::to_lowercase).as_deref(), graph.attribute("edgedefault")) {
            (Some("true" | "1"), _) | (None, Some("directed")) => Ok(true),
            (Some("false" | "0"), _) | (None, Some("undirected")) => Ok(false),
            (Some(other), _) => Err(self.refuse(edge, format!("`directed` is `true` or `false`, not `{other}`"))),
            (None, _) => Err(self
                .refuse(graph, "this graph needs `edgedefault=\"undirected\"` or `edgedefault=\"directed\"`".into())),
        }
    }

    /// The colour of a node or an edge, or else the default for it.
    fn tag(&self, element: Node<'a, 'a>) -> Option<&'a str> {
        let rank = |id: &str| tag_rank(self.keys.get(id).and_then(|key| key.attribute("attr.name")).unwrap_or(id));
        let stated = children(element, "data")
            .filter_map(|data| Some((rank(data.attribute("key")?)?, 0, data.text().unwrap_or(""))));
        let applies = |key: &Node| [None, Some("all"), Some(element.tag_name().name())].contains(&key.attribute("for"));
        let keys = self.keys.iter().filter(|(_, key)| applies(key));
        let defaults = keys.filter_map(|(id, &key)| Some((rank(id)?, 1, children(key, "default").next()?.text()?)));
        stated.chain(defaults).min().map(|(_, _, tag)| tag.trim()).filter(|tag| !tag.is_empty())
    }
}
