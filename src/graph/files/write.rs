//! Writing a graph so that it reads back the same, or refusing what the format cannot hold.

use std::io::{self, Write};

use html_escape::{encode_double_quoted_attribute as xml_attribute, encode_text as xml_text};
use rustc_hash::FxHashSet;

use super::columns::{PLACES, SITE};
use super::names::could_be_mangled;
use super::rows::needs_apostrophe;
use super::six_bit;
use crate::error::{Error, Result};
use crate::graph::{Edge, Graph, Vertex};

/// The largest order that is written as a matrix.
const LARGEST_MATRIX: usize = 30_000;
/// Tags that Graphviz knows as colours. It warns of any other.
const COLOURS: [&str; 12] =
    ["black", "blue", "brown", "cyan", "gray", "green", "grey", "magenta", "orange", "purple", "red", "yellow"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Graph6,
    Sparse6,
    Digraph6,
    Dot,
    GraphMl,
    Csv,
}

/// What DOT and `GraphML` can say beside the graph itself.
#[derive(Default)]
pub(crate) struct Styling<'a> {
    pub title: Option<String>,
    /// Made as each site is written, since together they would outweigh the graph.
    pub attributes: Option<&'a dyn Fn(Vertex) -> Attributes>,
    /// Sets of sites that DOT draws together.
    pub clusters: &'a [Vec<Vertex>],
}

/// Names and values.
type Attributes = Vec<(&'static str, String)>;

impl Styling<'_> {
    fn of(&self, site: Vertex) -> Attributes {
        self.attributes.map_or(Vec::new(), |of| of(site))
    }
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_lowercase() {
            "g6" => Self::Graph6,
            "s6" => Self::Sparse6,
            "d6" => Self::Digraph6,
            "dot" | "gv" => Self::Dot,
            "graphml" => Self::GraphMl,
            "csv" => Self::Csv,
            _ => return None,
        })
    }

    /// About the most bytes that writing the graph holds at once.
    pub fn working_memory(self, graph: &Graph) -> u64 {
        let order = graph.order() as u64;
        let matrix = if graph.order() > LARGEST_MATRIX { 0 } else { order * order / 6 };
        // A line is held as bytes and as text, beside a sorted list or a set of the edges.
        match self {
            Self::Graph6 => matrix + 32 * graph.size() as u64,
            Self::Digraph6 => 2 * matrix + 32 * graph.size() as u64,
            Self::Sparse6 => 32 * graph.size() as u64,
            Self::Csv => 5 * order,
            Self::Dot | Self::GraphMl => 0,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Graph6 => "graph6",
            Self::Sparse6 => "sparse6",
            Self::Digraph6 => "digraph6",
            Self::Dot => "DOT",
            Self::GraphMl => "GraphML",
            Self::Csv => "CSV",
        }
    }

    /// The graph as one line, with its sites numbered in order and no tags, or else what the format lacks.
    fn line(self, graph: &Graph) -> Result<String, String> {
        let directed = self == Self::Digraph6;
        if graph.edges().any(|edge| edge.directed != directed) {
            return Err(if directed { "undirected edges" } else { "arcs" }.into());
        }
        if self == Self::Sparse6 {
            return Ok(six_bit::sparse6(graph));
        }
        let mut seen = FxHashSet::default();
        let ends = |Edge { from, to, directed }| if directed { (from, to) } else { (from.min(to), from.max(to)) };
        match () {
            () if graph.order() > LARGEST_MATRIX => {
                Err(format!("more than {LARGEST_MATRIX} sites in a file of a useful size"))
            }
            () if !graph.edges().all(|edge| seen.insert(ends(edge))) => {
                Err(format!("parallel {}", if directed { "arcs" } else { "edges" }))
            }
            () if directed => Ok(six_bit::digraph6(graph)),
            () if graph.edges().any(|edge| edge.from == edge.to) => Err("loops".into()),
            () => Ok(six_bit::graph6(graph)),
        }
    }

    fn holds(self, text: &str) -> bool {
        let survives = !text.contains(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'))
            && (text.is_ascii() || crate::text::plain(text) == text);
        survives
            && match self {
                Self::Dot => dot_id(text).is_some(),
                Self::Csv => !text.is_empty() && text.trim() == text,
                _ => true,
            }
    }
}

/// The graph's graph6, or its sparse6 or digraph6 if it needs those. `None` if none of them holds it.
pub(crate) fn six_bit_name(graph: &Graph) -> Option<String> {
    [Format::Graph6, Format::Sparse6, Format::Digraph6]
        .iter()
        .filter(|_| tags(graph).next().is_none())
        .find_map(|format| format.line(graph).ok())
}

pub(super) fn tags(graph: &Graph) -> impl Iterator<Item = &str> {
    let of_edges = (0..graph.size() as u32).filter_map(|edge| graph.edge_tag(edge));
    graph.sites().filter_map(|site| graph.site_tag(site)).chain(of_edges)
}

/// Nothing is written if the format cannot hold the graph.
pub(crate) fn write(graph: &Graph, format: Format, styling: &Styling, out: &mut dyn Write) -> Result<()> {
    let refuse = |what: &str| Error::input(format!("{} cannot hold {what}", format.name()));
    let written = if matches!(format, Format::Graph6 | Format::Sparse6 | Format::Digraph6) {
        let line = if tags(graph).next().is_some() { Err("tags".into()) } else { format.line(graph) };
        let advice = "`.s6` holds loops and parallel edges, `.d6` holds arcs, and `.dot`, `.graphml` and `.csv` hold all of these";
        writeln!(out, "{}", line.map_err(|what| refuse(&what).advise(advice))?)
    } else {
        let mut texts = graph.sites().map(|site| graph.name(site)).chain(tags(graph).map(Into::into));
        if let Some(text) = texts.find(|text| !format.holds(text)) {
            return Err(refuse(&format!("the name {text:?}")).advise("rename it, or try another format"));
        }
        match format {
            Format::Dot => dot(graph, styling, out),
            Format::GraphMl => graphml(graph, styling, out),
            _ if graph.order() == 0 => return Err(refuse("a graph with no sites")),
            _ => csv(graph, out),
        }
    };
    written.map_err(|cause| Error::input(format!("cannot write the graph: {cause}")))
}

/// Quotes cannot hold a lone backslash before a quote or at the end. Angle brackets can, if those within them balance.
fn dot_id(text: &str) -> Option<String> {
    if text.split('"').all(|part| (part.len() - part.trim_end_matches('\\').len()).is_multiple_of(2)) {
        return Some(format!("\"{}\"", text.replace('"', "\\\"")));
    }
    let nest =
        |depth: usize, c: char| if c == '>' { depth.checked_sub(1) } else { Some(depth + usize::from(c == '<')) };
    (text.chars().try_fold(0, nest) == Some(0)).then(|| format!("<{text}>"))
}

fn dot(graph: &Graph, styling: &Styling, out: &mut dyn Write) -> io::Result<()> {
    let id = |text: &str| dot_id(text).unwrap_or_default();
    // In a label, Graphviz gives a meaning to backslashes and to entities.
    let label = |text: &str| id(&text.replace('\\', "\\\\").replace('&', "&amp;"));
    let list = |attributes: Vec<String>| {
        if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
    };
    let directed = graph.edges().any(|edge| edge.directed);
    writeln!(out, "{} {{", if directed { "digraph" } else { "graph" })?;
    if let Some(title) = &styling.title {
        writeln!(out, "  label={};", label(title))?;
    }
    for site in graph.sites() {
        let name = graph.name(site);
        let mut attributes: Vec<String> =
            name.contains(['\\', '&']).then(|| format!("label={}", label(&name))).into_iter().collect();
        attributes.extend(graph.site_tag(site).map(|tag| format!("tag={}", id(tag))));
        let styles = styling.of(site).into_iter();
        attributes.extend(styles.map(|(name, value)| format!("{name}={}", label(&value))));
        writeln!(out, "  {}{};", id(&name), list(attributes))?;
    }
    for (number, cluster) in (1..).zip(styling.clusters) {
        write!(out, "  subgraph cluster_{number} {{ label=\"\"")?;
        cluster.iter().try_for_each(|&site| write!(out, "; {}", id(&graph.name(site))))?;
        writeln!(out, " }}")?;
    }
    for (number, edge) in (0..).zip(graph.edges()) {
        let mut attributes = match graph.edge_tag(number) {
            Some(tag) if COLOURS.contains(&&*tag.to_lowercase()) => vec![format!("color={tag}")],
            Some(tag) => vec![format!("tag={}", id(tag)), format!("label={}", label(tag))],
            None => Vec::new(),
        };
        attributes.extend((directed && !edge.directed).then(|| "dir=none".to_owned()));
        let from = id(&graph.name(edge.from));
        let to = id(&graph.name(edge.to));
        writeln!(out, "  {from} {} {to}{};", if directed { "->" } else { "--" }, list(attributes))?;
    }
    writeln!(out, "}}")
}

fn graphml(graph: &Graph, styling: &Styling, out: &mut dyn Write) -> io::Result<()> {
    let data = |key: &str, value: &str| {
        format!("<data key=\"{key}\">{}</data>", xml_text(&value.replace(char::is_control, " ")))
    };
    let close = |element: &str, content: String| {
        if content.is_empty() { "/>".to_owned() } else { format!(">{content}</{element}>") }
    };
    let mut keys = indexmap::IndexSet::new();
    keys.extend(styling.title.iter().map(|_| ("graph", "title")));
    keys.extend(graph.sites().filter_map(|site| graph.site_tag(site)).take(1).map(|_| ("node", "tag")));
    keys.extend(graph.sites().flat_map(|site| styling.of(site)).map(|(name, _)| ("node", name)));
    keys.extend((0..graph.size() as u32).filter_map(|edge| graph.edge_tag(edge)).take(1).map(|_| ("edge", "colour")));
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
    )?;
    for (owner, name) in keys {
        writeln!(out, "  <key id=\"{name}\" for=\"{owner}\" attr.name=\"{name}\" attr.type=\"string\"/>")?;
    }
    let directed = graph.edges().any(|edge| edge.directed);
    writeln!(out, "  <graph edgedefault=\"{}\">", if directed { "directed" } else { "undirected" })?;
    if let Some(title) = &styling.title {
        writeln!(out, "    {}", data("title", title))?;
    }
    for site in graph.sites() {
        let styles = styling.of(site).into_iter().map(|(name, value)| data(name, &value));
        let content = graph.site_tag(site).map(|tag| data("tag", tag)).into_iter().chain(styles).collect();
        writeln!(out, "    <node id=\"{}\"{}", xml_attribute(&graph.name(site)), close("node", content))?;
    }
    for (number, edge) in (0..).zip(graph.edges()) {
        let [from, to] = [edge.from, edge.to].map(|end| xml_attribute(&graph.name(end)).into_owned());
        let exception = if directed && !edge.directed { " directed=\"false\"" } else { "" };
        let content = graph.edge_tag(number).map(|tag| data("colour", tag)).unwrap_or_default();
        writeln!(out, "    <edge source=\"{from}\" target=\"{to}\"{exception}{}", close("edge", content))?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}

/// A row for each edge, and then for each site that is lone or tagged. Only the columns that are needed are written.
fn csv(graph: &Graph, out: &mut dyn Write) -> io::Result<()> {
    let ends = || graph.edges().flat_map(|edge| [edge.from, edge.to]);
    let mut touched = vec![false; graph.order()];
    ends().for_each(|site| touched[site as usize] = true);
    let listed: Vec<Vertex> =
        graph.sites().filter(|&site| !touched[site as usize] || graph.site_tag(site).is_some()).collect();
    let in_order = ends()
        .chain(listed.iter().copied())
        .try_fold(0, |next, site| (site <= next).then_some(next.max(site + 1)))
        .is_some();
    let typed = !listed.is_empty() || graph.edges().any(|edge| edge.directed);
    let heading_names = ["source", "target"].iter().all(|&word| graph.sites().any(|site| graph.name(site) == word));
    let placed = !in_order || graph.sites().any(|site| could_be_mangled(&graph.name(site)));
    let wanted = [true, true, tags(graph).next().is_some(), typed || heading_names, placed, placed];

    let mut writer = csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out);
    let mut row = |cells: [&str; 6]| {
        let cells = cells.into_iter().zip(wanted).filter(|&(_, wanted)| wanted);
        writer.write_record(
            cells.map(|(cell, _)| if needs_apostrophe(cell) { format!("'{cell}") } else { cell.to_owned() }),
        )
    };
    row(["source", "target", "colour", "type", PLACES[0], PLACES[1]])?;
    for (number, Edge { from, to, directed }) in (0..).zip(graph.edges()) {
        let tag = graph.edge_tag(number).unwrap_or("");
        let kind = if directed { "Directed" } else { "Undirected" };
        row([&graph.name(from), &graph.name(to), tag, kind, &from.to_string(), &to.to_string()])?;
    }
    for site in listed {
        row([&graph.name(site), "", graph.site_tag(site).unwrap_or(""), SITE, &site.to_string(), ""])?;
    }
    writer.flush()
}
