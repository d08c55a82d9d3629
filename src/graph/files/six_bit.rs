//! nauty's formats of one graph to a line, six bits to a byte: graph6, sparse6 (also incremental) and digraph6.

use std::collections::BTreeSet;
use std::io::BufRead;
use std::ops::Range;

use super::place::Line;
use super::{Graphs, read_more};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::graph::{Edge, Graph, Vertex, check_size};

const BIAS: u8 = 63;
const HEADERS: [&[u8]; 4] = [b"\xef\xbb\xbf", b">>graph6<<", b">>sparse6<<", b">>digraph6<<"];

/// A refusal, and the bytes of the line that it is about.
type Fault = (Error, Range<usize>);

/// Whether a line is a graph, or has a header that says it should be.
pub(super) fn is_graph(line: &[u8]) -> bool {
    let body = without_header(line);
    !body.is_empty() && (line.starts_with(b">>") && !body.contains(&b'\r') || decode(body, None).is_ok())
}

fn without_header(line: &[u8]) -> &[u8] {
    HEADERS.iter().fold(line.trim_ascii(), |line, header| line.strip_prefix(*header).unwrap_or(line).trim_ascii())
}

pub(super) fn graphs(name: &str, mut input: impl BufRead + Send + 'static, budget: &Budget) -> Graphs {
    let name = name.to_owned();
    let budget = budget.clone();
    let mut line = Vec::new();
    let mut previous = Vec::new();
    let mut number = 0;
    let mut last: Option<Decoded> = None;
    let mut next = move || loop {
        std::mem::swap(&mut line, &mut previous);
        line.clear();
        number += 1;
        read_more(&name, &mut input, &mut line, Some(b'\n'), &budget)?;
        if line.is_empty() {
            return Ok(None);
        }
        let body = without_header(&line);
        // DOS tools end a file with Ctrl-Z.
        if matches!(body, [] | [b'#' | b'%', ..] | [0x1a]) {
            continue;
        }
        let decoded = decode(body, last.as_ref()).map_err(|(error, range)| {
            let offset = body.as_ptr().addr() - line.as_ptr().addr();
            let [text, previous] = [&line, &previous].map(|line| String::from_utf8_lossy(line.trim_ascii_end()));
            Line { file: &name, number, text: &text, previous: &previous }
                .point(error, offset + range.start..offset + range.end)
        })?;
        let Decoded { order, edges } = last.insert(decoded);
        return Ok(Some(Graph::from_edges(*order, edges.len(), edges.iter().copied())));
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

struct Decoded {
    order: usize,
    edges: Vec<Edge>,
}

fn decode(line: &[u8], last: Option<&Decoded>) -> Result<Decoded, Fault> {
    let whole = |error: Error| (error, 0..line.len());
    let (format, start) = match line[0] {
        b':' | b';' => ("sparse6", 1),
        b'&' => ("digraph6", 1),
        _ => ("graph6", 0),
    };
    if let Some(at) = (start..line.len()).find(|&at| !(BIAS..=126).contains(&line[at])) {
        let byte = line[at].escape_ascii();
        return Err((
            Error::input(format!("`{byte}` cannot occur in {format}, whose bytes run from `?` to `~`")),
            at..at + 1,
        ));
    }
    if line[0] == b';' {
        return changed(last, &line[1..]).map_err(whole);
    }
    let (order, data) = split_order(&line[start..])
        .ok_or_else(|| whole(Error::input(format!("this {format} line ends before its number of vertices does"))))?;
    let edges = match line[0] {
        b':' => check_size("this graph", order.into(), 0).and_then(|()| sparse_edges(order as usize, data)),
        first => matrix_edges(order, data, first == b'&', format),
    };
    Ok(Decoded { order: order as usize, edges: edges.map_err(whole)? })
}

fn split_order(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (digits, data) = match bytes {
        [126, 126, rest @ ..] => rest.split_at_checked(6)?,
        [126, rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    Some((digits.iter().fold(0, |order, digit| order << 6 | u64::from(digit - BIAS)), data))
}

fn bit(data: &[u8], index: usize) -> bool {
    (data[index / 6] - BIAS) >> (5 - index % 6) & 1 == 1
}

fn matrix_edges(order: u64, data: &[u8], directed: bool, format: &str) -> Result<Vec<Edge>> {
    let n = u128::from(order);
    let bits = if directed { n * n } else { n * n.saturating_sub(1) / 2 };
    let needed = bits.div_ceil(6);
    let found = data.len() as u128;
    if found != needed {
        let fault = if found < needed { "is cut short" } else { "is too long" };
        return Err(Error::input(format!(
            "this {format} line {fault}: the edges on {order} vertices take {needed} bytes, and it has {found}"
        )));
    }
    if (bits as usize..6 * data.len()).any(|index| bit(data, index)) {
        return Err(Error::input(format!(
            "this {format} line is damaged: the spare bits of its last byte are not zero"
        )));
    }
    check_size("this graph", n, data.iter().map(|byte| u128::from((byte - BIAS).count_ones())).sum())?;
    let order = order as Vertex;
    let pairs = (0..order)
        .flat_map(|v| (0..if directed { order } else { v }).map(move |w| if directed { (v, w) } else { (w, v) }));
    let present = pairs.enumerate().filter(|&(index, _)| bit(data, index));
    Ok(present.map(|(_, (from, to))| Edge { from, to, directed }).collect())
}

/// The number of bits that sparse6 gives to a vertex.
fn width(order: usize) -> usize {
    (usize::BITS - order.saturating_sub(1).leading_zeros()) as usize
}

fn sparse_edges(order: usize, data: &[u8]) -> Result<Vec<Edge>> {
    let width = width(order);
    let bits = 6 * data.len();
    let mut edges = Vec::new();
    let mut current = 0;
    let mut at = 0;
    while at + 1 + width <= bits {
        let vertex = (1..=width).fold(0, |vertex, i| vertex << 1 | usize::from(bit(data, at + i)));
        current += usize::from(bit(data, at));
        if current >= order || vertex >= order {
            break;
        }
        if vertex > current {
            current = vertex;
        } else {
            check_size("this graph", 0, edges.len() as u128 + 1)?;
            edges.push(Edge { from: vertex as Vertex, to: current as Vertex, directed: false });
        }
        at += 1 + width;
    }
    // nauty's padding never fills a byte, but it reads past any number of ones.
    match bits - at {
        0..6 => Ok(edges),
        _ if (at + 1..bits).all(|index| bit(data, index)) => Ok(edges),
        left if left <= width => Err(Error::input("this sparse6 line is cut short within an edge")),
        _ => Err(Error::input(format!("this sparse6 line goes on past the last of its {order} vertices"))),
    }
}

/// Incremental sparse6 lists the edges that the graph before gains or loses.
fn changed(last: Option<&Decoded>, data: &[u8]) -> Result<Decoded> {
    let refusal = || {
        Error::input(
            "a line that begins with `;` changes the graph before it, and needs one with no arcs or parallel edges",
        )
    };
    let last = last.ok_or_else(refusal)?;
    let mut pairs: BTreeSet<_> =
        last.edges.iter().filter(|edge| !edge.directed).map(|edge| (edge.to, edge.from)).collect();
    if pairs.len() < last.edges.len() {
        return Err(refusal());
    }
    for Edge { from, to, .. } in sparse_edges(last.order, data)? {
        if !pairs.remove(&(to, from)) {
            pairs.insert((to, from));
        }
    }
    Ok(Decoded {
        order: last.order,
        edges: pairs.into_iter().map(|(to, from)| Edge { from, to, directed: false }).collect(),
    })
}

/// A line that is being written.
struct Bits {
    bytes: Vec<u8>,
    /// How many bits of the last byte are still free.
    spare: usize,
}

impl Bits {
    fn new(prefix: &str, order: usize) -> Self {
        let mut bits = Self { bytes: Vec::new(), spare: 0 };
        let (marks, digits) = match order {
            0..63 => (0, 1),
            63..258_048 => (1, 3),
            _ => (2, 6),
        };
        bits.bytes.extend(prefix.bytes().chain(std::iter::repeat_n(126, marks)));
        bits.push(order as u64, 6 * digits);
        bits
    }

    fn push(&mut self, value: u64, width: usize) {
        for place in (0..width).rev() {
            if self.spare == 0 {
                self.bytes.push(BIAS);
                self.spare = 6;
            }
            self.spare -= 1;
            let last = self.bytes.len() - 1;
            self.bytes[last] += ((value >> place & 1) as u8) << self.spare;
        }
    }

    /// Ends the line with a matrix of so many bits, of which these distinct ones are set.
    fn with_matrix(mut self, bits: usize, ones: impl Iterator<Item = usize>) -> String {
        let start = self.bytes.len();
        self.bytes.resize(start + bits.div_ceil(6), BIAS);
        ones.for_each(|index| self.bytes[start + index / 6] += 1 << (5 - index % 6));
        self.finish()
    }

    fn finish(self) -> String {
        self.bytes.into_iter().map(char::from).collect()
    }
}

/// The higher end, then the lower.
fn ends(edge: Edge) -> (usize, usize) {
    (edge.from.max(edge.to) as usize, edge.from.min(edge.to) as usize)
}

/// The graph has to be simple and undirected.
pub(super) fn graph6(graph: &Graph) -> String {
    let below = |vertex: usize| vertex * vertex.saturating_sub(1) / 2;
    Bits::new("", graph.order())
        .with_matrix(below(graph.order()), graph.edges().map(ends).map(|(high, low)| below(high) + low))
}

/// The graph has to have only arcs, and none in parallel.
pub(super) fn digraph6(graph: &Graph) -> String {
    let order = graph.order();
    Bits::new("&", order)
        .with_matrix(order * order, graph.edges().map(|arc| arc.from as usize * order + arc.to as usize))
}

/// The graph has to be undirected.
pub(super) fn sparse6(graph: &Graph) -> String {
    let order = graph.order();
    let width = width(graph.order());
    let mut edges: Vec<(usize, usize)> = graph.edges().map(ends).collect();
    edges.sort_unstable();
    let mut bits = Bits::new(":", order);
    let mut current = 0;
    for (high, low) in edges {
        if high > current + 1 {
            bits.push(1, 1);
            bits.push(high as u64, width);
            current = high;
        }
        bits.push((high - current) as u64, 1);
        bits.push(low as u64, width);
        current = high;
    }
    // Padding of ones alone would be read as a loop at the last vertex.
    if order == 1 << width && current + 2 == order && bits.spare > width {
        bits.push(0, 1);
    }
    bits.push(u64::MAX, bits.spare);
    bits.finish()
}
