//! Graphviz's DOT language.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use rustc_hash::FxHashMap;

use self::grammar::{Grammar, Rule};
use super::direction::{self, Direction, link};
use super::place::Text;
use super::tags::{self, Owner};
use crate::error::{Error, Result};
use crate::graph::{Builder, Graph, Vertex, check_size};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/dot.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

const DEEPEST: usize = 100;
/// About how many bytes the parser takes for each byte of the file.
const PARSER_BYTES: u64 = 60;

pub(super) fn opens(content: &str) -> bool {
    Grammar::parse(Rule::opening, content).is_ok()
}

pub(super) fn read(text: Text) -> Result<Vec<Graph>> {
    text.budget.reserve(PARSER_BYTES * text.content.len() as u64)?;
    let file = Grammar::parse(Rule::file, text.content).map_err(|failure| explain(text, &failure))?;
    let graphs = file.flat_map(Pair::into_inner).filter(|pair| pair.as_rule() == Rule::graph);
    graphs.map(|graph| Reader::graph(text, graph)).collect()
}

fn explain(text: Text, failure: &pest::error::Error<Rule>) -> Error {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
    let rest = text.content[at..].trim_start();
    let word = rest.split_whitespace().next().or_else(|| text.lines().last()).unwrap_or(rest);
    let ErrorVariant::ParsingError { positives, .. } = &failure.variant else { return text.point(too_deep(), word) };
    let expected = |rule| positives.contains(&rule);
    let message = match () {
        () if rest.is_empty() && expected(Rule::close_list) => {
            "the file ends before the `]` of this list of attributes".into()
        }
        () if rest.is_empty() => "the file ends before the graph's closing `}`".into(),
        () if rest.starts_with("/*") => "this comment is never closed".into(),
        () if rest.starts_with(['"', '<']) && Grammar::parse(Rule::id, rest).is_err() => {
            "this string is never closed".into()
        }
        () if expected(Rule::equals) => format!("an attribute needs `=` and a value before `{word}`"),
        () if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("a name like `{word}` needs double quotes in DOT")
        }
        () if expected(Rule::header) || expected(Rule::graph) || expected(Rule::strict) || expected(Rule::file) => {
            format!("a DOT graph begins with `graph` or `digraph`, not `{word}`")
        }
        () => format!("DOT does not allow `{word}` here"),
    };
    text.refuse(word, message)
}

fn too_deep() -> Error {
    Error::limit(format!("this DOT file nests deeper than the limit of {DEEPEST}"))
}

/// Values by their names in lower case. All that one statement makes share them.
#[derive(Clone, Default)]
struct Attributes {
    values: Option<Rc<BTreeMap<String, String>>>,
    /// Edges with the same ends and key are one edge.
    key: Option<String>,
}

impl Attributes {
    fn set(&mut self, list: Pair) {
        for attribute in list.into_inner().filter(|pair| pair.as_rule() == Rule::attribute) {
            let mut ids = attribute.into_inner().filter(|pair| pair.as_rule() == Rule::id).map(id);
            let (Some(name), Some(value)) = (ids.next(), ids.next()) else { continue };
            match &*name {
                "key" => self.key = Some(value),
                // Most of a file that has been laid out.
                "pos" | "lp" | "width" | "height" => {}
                _ => drop(Rc::make_mut(self.values.get_or_insert_default()).insert(name.to_lowercase(), value)),
            }
        }
    }

    fn overlay(&mut self, later: &Self) {
        match (&mut self.values, &later.values) {
            (Some(values), Some(later)) if !Rc::ptr_eq(values, later) => Rc::make_mut(values).extend((**later).clone()),
            (None, later) => self.values.clone_from(later),
            _ => {}
        }
    }

    fn list(&self) -> Vec<(&str, &str)> {
        self.values.iter().flat_map(|values| values.iter()).map(|(name, value)| (&**name, &**value)).collect()
    }
}

/// An edge points as Graphviz draws it: `dir` says which ends may have a head, and a head may be `none`.
fn drawn_direction(text: Text, attributes: &[(&str, &str)], digraph: bool) -> Result<Direction> {
    let default = if digraph { Direction::Forward } else { Direction::Neither };
    let direction = direction::stated(text, attributes)?.unwrap_or(default);
    let is_drawn = |head| !attributes.iter().any(|&(name, shape)| name == head && shape.eq_ignore_ascii_case("none"));
    Ok(Direction::of_heads(
        matches!(direction, Direction::Back | Direction::Both) && is_drawn("arrowtail"),
        matches!(direction, Direction::Forward | Direction::Both) && is_drawn("arrowhead"),
    ))
}

/// A graph or a subgraph. One with a name keeps all this when it is opened again.
#[derive(Default)]
struct Scope {
    for_nodes: Attributes,
    for_edges: Attributes,
    members: BTreeSet<Vertex>,
    named: FxHashMap<String, Scope>,
}

struct Reader<'a> {
    text: Text<'a>,
    directed: bool,
    strict: bool,
    builder: Builder,
    nodes: Vec<Attributes>,
    /// Each with the operator that first made it.
    edges: Vec<([Vertex; 2], Attributes, &'a str)>,
    /// The edges that a later statement can mean again.
    known: FxHashMap<(Vertex, Vertex, Option<String>), usize>,
    /// The graph and the subgraphs that are open within it.
    scopes: Vec<Scope>,
}

impl<'a> Reader<'a> {
    fn graph(text: Text<'a>, graph: Pair<'a>) -> Result<Graph> {
        let parts: Vec<Pair> = graph.into_inner().collect();
        let says = |rule| parts[0].clone().into_inner().any(|word| word.as_rule() == rule);
        let (builder, nodes, edges, known) = Default::default();
        let directed = says(Rule::digraph);
        let strict = says(Rule::strict);
        let scopes = vec![Scope::default()];
        let mut reader = Self { text, directed, strict, builder, nodes, edges, known, scopes };
        reader.body(parts[1].clone())?;
        for (site, attributes) in (0..).zip(&reader.nodes) {
            if let Some(tag) = tags::choose(text, &attributes.list(), Owner::Site)? {
                reader.builder.tag_site(site, tag);
            }
        }
        for (ends, attributes, operator) in &reader.edges {
            text.budget.check()?;
            let attributes = attributes.list();
            let here = |error| text.point(error, operator);
            let direction = drawn_direction(text, &attributes, directed).map_err(here)?;
            let tag = tags::choose(text, &attributes, Owner::Edge).map_err(here)?;
            link(text, &mut reader.builder, *ends, direction, tag)?;
        }
        Ok(reader.builder.finish())
    }

    fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    fn defaults(&self, of: fn(&Scope) -> &Attributes) -> Attributes {
        let mut attributes = Attributes::default();
        self.scopes.iter().for_each(|scope| attributes.overlay(of(scope)));
        attributes
    }

    fn body(&mut self, body: Pair<'a>) -> Result<()> {
        for statement in body.into_inner() {
            self.text.budget.check()?;
            let rule = statement.as_rule();
            let parts: Vec<Pair> = statement.into_inner().collect();
            match (rule, parts.first().map(Pair::as_rule)) {
                (Rule::defaults, Some(Rule::for_nodes)) => self.scope().for_nodes.set(parts[1].clone()),
                (Rule::defaults, Some(Rule::for_edges)) => self.scope().for_edges.set(parts[1].clone()),
                (Rule::chain, _) => self.chain(parts)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn chain(&mut self, parts: Vec<Pair<'a>>) -> Result<()> {
        let mut ends = Vec::new();
        let mut stated = Attributes::default();
        let mut operator = None;
        let lists_nodes = parts[0].as_rule() == Rule::nodes;
        for part in parts {
            match part.as_rule() {
                Rule::attributes => stated.set(part),
                Rule::operator => operator = Some(self.operator(part.as_str())?),
                Rule::subgraph => ends.push(self.subgraph(&part)?),
                _ => ends.push(part.into_inner().map(|node| self.node(node)).collect::<Result<_>>()?),
            }
        }
        let Some(operator) = operator else {
            ends[0].iter().filter(|_| lists_nodes).for_each(|&site| self.nodes[site as usize].overlay(&stated));
            return Ok(());
        };
        let mut merged = self.defaults(|scope| &scope.for_edges);
        merged.overlay(&stated);
        for pair in ends.windows(2) {
            let size = self.edges.len() as u128 + pair[0].len() as u128 * pair[1].len() as u128;
            check_size("this graph", 0, size).map_err(|error| self.text.point(error, operator))?;
            for &from in &pair[0] {
                self.text.budget.check()?;
                pair[1].iter().for_each(|&to| self.edge([from, to], &merged, &stated, operator));
            }
        }
        Ok(())
    }

    fn operator(&self, operator: &'a str) -> Result<&'a str> {
        match (operator, self.directed) {
            ("->", false) => Err(self
                .text
                .refuse(operator, "`->` is an arc, and this is an undirected `graph`")
                .advise("write `--`, or begin with `digraph`")),
            ("--", true) => Err(self
                .text
                .refuse(operator, "`--` is an undirected edge, and this is a `digraph`")
                .advise("write `->`, with `[dir=none]` after it if it is to be an edge")),
            _ => Ok(operator),
        }
    }

    /// A new edge has the `merged` attributes, and one that is meant again gains the `stated` ones.
    fn edge(&mut self, [from, to]: [Vertex; 2], merged: &Attributes, stated: &Attributes, operator: &'a str) {
        let mut index = self.edges.len();
        if self.strict || stated.key.is_some() {
            let (a, b) = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
            index = *self.known.entry((a, b, stated.key.clone().filter(|_| !self.strict))).or_insert(index);
        }
        if index == self.edges.len() {
            self.edges.push(([from, to], merged.clone(), operator));
        } else {
            self.edges[index].1.overlay(stated);
        }
    }

    /// A port after the name only says where to draw the edge.
    fn node(&mut self, node: Pair<'a>) -> Result<Vertex> {
        let place = node.as_str();
        let name = node.into_inner().next().map(id).unwrap_or_default();
        let site = self.builder.site(&name).map_err(|error| self.text.point(error, place))?;
        if site as usize == self.nodes.len() {
            self.nodes.push(self.defaults(|scope| &scope.for_nodes));
        }
        self.scope().members.insert(site);
        Ok(site)
    }

    /// Reads a subgraph, and gives its nodes.
    fn subgraph(&mut self, subgraph: &Pair<'a>) -> Result<Vec<Vertex>> {
        if self.scopes.len() > DEEPEST {
            return Err(self.text.point(too_deep(), &subgraph.as_str()[..1]));
        }
        let part = |rule| subgraph.clone().into_inner().find(|part| part.as_rule() == rule);
        let name = part(Rule::id).map(id);
        let scope = name.as_ref().and_then(|name| self.scope().named.remove(name)).unwrap_or_default();
        self.scopes.push(scope);
        part(Rule::body).map_or(Ok(()), |body| self.body(body))?;
        let scope = self.scopes.pop().unwrap_or_default();
        let members: Vec<Vertex> = scope.members.iter().copied().collect();
        self.scope().members.extend(&members);
        self.scope().named.extend(name.map(|name| (name, scope)));
        Ok(members)
    }
}

/// Within quotes, a backslash escapes a quote or a line break and is otherwise itself.
fn id(id: Pair) -> String {
    let mut name = String::new();
    for piece in id.into_inner() {
        let written = piece.as_str();
        if piece.as_rule() == Rule::bare {
            return written.to_owned();
        }
        let mut chars = written[1..written.len() - 1].chars();
        while let Some(c) = chars.next() {
            match (c == '\\' && piece.as_rule() == Rule::quoted).then(|| chars.next()).flatten() {
                None => name.push(c),
                Some('"') => name.push('"'),
                Some('\n') => {}
                Some(other) => name.extend([c, other]),
            }
        }
    }
    name
}
