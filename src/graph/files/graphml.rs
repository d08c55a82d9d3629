//! `GraphML`. Graphs nested in a node belong to the graph around them.
//!
//! An edge's direction comes from its data, or else yEd's arrowheads, its `directed`, or the graph's `edgedefault`.
//! With none it is refused, as is an edge to a node that is not declared.

use std::borrow::Cow;

use encoding_rs::Encoding;
use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::direction::{self, Direction, link};
use super::place::Text;
use super::tags::{self, Owner};
use crate::error::{Error, Result};
use crate::graph::{Builder, Graph};

/// The XML parser recurses once for each level.
const DEEPEST: usize = 100;
/// About how many bytes the parser takes for each byte of the file.
const PARSER_BYTES: u64 = 8;

/// The encoding that an XML declaration at the start of the file names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<Result<&'static Encoding>> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes.trim_ascii_start()).read_event() else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding);
    Some(encoding.ok_or_else(|| Error::input(format!("it declares the encoding `{label}`, which is not known"))))
}

pub(super) fn read(text: Text) -> Result<Vec<Graph>> {
    text.budget.reserve(PARSER_BYTES * text.content.len() as u64)?;
    let xml = text.content.trim_start();
    if let Some(tag) = first_too_deep(xml) {
        return Err(text.point(Error::limit(format!("this XML nests deeper than the limit of {DEEPEST}")), tag));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|failure| explain(text, xml, &failure))?;
    let root = document.root_element();
    let keys = children(root, "key").filter_map(|key| Some((key.attribute("id")?, key)));
    let defaults = children(root, "key").filter_map(|key| Some((key, children(key, "default").next()?.text()?)));
    let reader = Reader { text, xml, keys: keys.collect(), defaults: defaults.collect() };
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
    /// The keys that have a default, with it.
    defaults: Vec<(Node<'a, 'a>, &'a str)>,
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
                    if let Some(tag) = tags::choose(self.text, &borrowed(&self.attributes(element)), Owner::Site)? {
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
            let attributes = self.attributes(edge);
            let attributes = borrowed(&attributes);
            let here = |error| self.text.point(error, self.place(edge));
            let tag = tags::choose(self.text, &attributes, Owner::Edge).map_err(here)?;
            let stated = direction::stated(self.text, &attributes).map_err(here)?;
            let direction = stated.or_else(|| drawn_direction(edge)).map_or_else(|| self.direction(edge), Ok)?;
            link(self.text, &mut builder, [end("source")?, end("target")?], direction, tag)?;
        }
        Ok(builder.finish())
    }

    fn direction(&self, edge: Node<'a, 'a>) -> Result<Direction> {
        let graph = edge.ancestors().find(|&above| is(above, "graph")).unwrap_or(edge);
        match (edge.attribute("directed").map(str::to_lowercase).as_deref(), graph.attribute("edgedefault")) {
            (Some("true" | "1"), _) | (None, Some("directed")) => Ok(Direction::Forward),
            (Some("false" | "0"), _) | (None, Some("undirected")) => Ok(Direction::Neither),
            _ if self.text.options.directed.is_some() => Ok(Direction::Neither),
            (Some(other), _) => Err(self.refuse(edge, format!("`directed` is `true` or `false`, not `{other}`"))),
            (None, _) => {
                let message = "this graph needs `edgedefault=\"undirected\"` or `edgedefault=\"directed\"`";
                Err(direction::ask(self.text, self.refuse(graph, message.into())))
            }
        }
    }

    /// The data of a node or an edge by the names of their keys, then the defaults, then what is only drawn.
    fn attributes(&self, element: Node<'a, 'a>) -> Vec<(&'a str, Cow<'a, str>)> {
        let name = |id: &'a str| self.keys.get(id).and_then(|key| key.attribute("attr.name")).unwrap_or(id);
        let mut attributes: Vec<(&str, Cow<str>)> = children(element, "data")
            .filter_map(|data| Some((name(data.attribute("key")?), data.text().unwrap_or("").into())))
            .collect();
        let stated = attributes.len();
        for &(key, value) in &self.defaults {
            let name = name(key.attribute("id").unwrap_or(""));
            let applies = [None, Some("all"), Some(element.tag_name().name())].contains(&key.attribute("for"));
            if applies && attributes[..stated].iter().all(|(stated, _)| *stated != name) {
                attributes.push((name, value.into()));
            }
        }
        // Gephi puts these on the element itself.
        attributes
            .extend(["label", "type"].into_iter().filter_map(|name| Some((name, element.attribute(name)?.into()))));
        for part in drawing(element) {
            match part.tag_name().name() {
                "EdgeLabel" | "NodeLabel" => attributes.extend(part.text().map(|label| ("label", label.into()))),
                "LineStyle" => {
                    attributes.extend(part.attribute("color").and_then(tags::of_ink).map(|tag| ("color", tag)));
                }
                _ => {}
            }
        }
        let level = |channel| attributes.iter().find(|(name, _)| *name == channel)?.1.trim().parse::<u8>().ok();
        if let ([Some(r), Some(g), Some(b)], true) = (["r", "g", "b"].map(level), is(element, "edge")) {
            attributes.extend(tags::of_ink(&format!("#{r:02x}{g:02x}{b:02x}")).map(|tag| ("color", tag)));
        }
        attributes
    }
}

fn borrowed<'a>(attributes: &'a [(&'a str, Cow<'a, str>)]) -> Vec<(&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, &**value)).collect()
}

/// The elements with which yEd draws a node or an edge.
fn drawing<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    children(element, "data").flat_map(|data| data.descendants()).filter(Node::is_element)
}

/// yEd calls every graph directed, and leaves the rest to the arrowheads.
fn drawn_direction(edge: Node) -> Option<Direction> {
    let arrows = drawing(edge).find(|&part| is(part, "Arrows"))?;
    let has_head = |end| arrows.attribute(end).is_some_and(|shape| shape != "none");
    Some(Direction::of_heads(has_head("source"), has_head("target")))
}
