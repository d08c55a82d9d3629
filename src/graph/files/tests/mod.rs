//! Graph files, read from text and written back.

mod doubts;

use super::*;
use crate::ErrorKind;
use crate::graph::Builder;

fn graphs(name: &str, content: impl AsRef<[u8]>) -> Result<Vec<Graph>> {
    read(name, Cursor::new(content.as_ref().to_vec()), &Options::default(), &Budget::default())?.collect()
}

#[track_caller]
fn assert_reads(name: &str, content: &str, expected: &str) {
    let read = graphs(name, content).unwrap_or_else(|error| panic!("{content}\n{error}"));
    assert_eq!(read.iter().map(Graph::to_string).collect::<Vec<_>>().join(" "), expected, "{content}");
}

#[track_caller]
fn assert_refused(name: &str, content: &str, line: usize, cause: &str) {
    let error = graphs(name, content).expect_err(content);
    assert!(error.to_string().contains(cause), "{content}\n{error}");
    assert_eq!(error.span().map(crate::source::Span::line), Some(line), "{content}\n{error}");
}

fn written(graph: &Graph, format: Format) -> Result<String> {
    let mut bytes = Vec::new();
    write(graph, format, &Styling::default(), &mut bytes)?;
    Ok(String::from_utf8(bytes).unwrap())
}

#[test]
fn the_examples_of_the_six_bit_specification_read_and_write() {
    let examples = [
        ("DQc", Format::Graph6, "graph { 0, 1, 0 - 2, 1 - 3, 0 - 4, 3 - 4 }"),
        (":Fa@x^", Format::Sparse6, "graph { 0, 1, 2, 3, 4, 0 - 1, 0 - 2, 1 - 2, 5 - 6 }"),
        ("&DI?AO?", Format::Digraph6, "graph { 0, 1, 2, 3, 0 -> 2, 0 -> 4, 3 -> 1, 3 -> 4 }"),
        (":CcJ", Format::Sparse6, "graph { 0 - 1, 0 - 2, 1 - 2, 3 }"),
    ];
    for (line, format, literal) in examples {
        assert_reads("", line, literal);
        assert_eq!(written(&graphs("", line).unwrap()[0], format).unwrap().trim_end(), line);
    }
}

#[test]
fn damaged_six_bit_lines_are_refused() {
    assert_refused("a.g6", "Bw\n\nBx\n", 3, "spare bits");
    assert_refused("a.s6", ":CcJ\n:CcJ~?\n", 2, "past the last");
    assert_reads("a.s6", ":CcJ~~", "graph { 0 - 1, 0 - 2, 1 - 2, 3 }");
    assert_reads("a.s6", ":Fa@x^~", "graph { 0, 1, 2, 3, 4, 0 - 1, 0 - 2, 1 - 2, 5 - 6 }");
    assert_refused("a.s6", ";kJ\n", 1, "graph before it");
    assert_refused("", "Bw\n>Z 2 graphs generated\n", 2, "`>` cannot occur");
    assert_refused("", ">A geng -c n=3\nBW\nBw\n", 1, "`>` cannot occur");
}

#[test]
fn edge_lists_may_be_written_with_any_arrow() {
    assert_reads("a.txt", "a -> b;\nb -> c;\nc -> a;\n", "graph { a -> b -> c -> a }");
    assert_reads("a.txt", "a → b\nc <- b\nc <-> d\nd – e\n", "graph { a -> b -> c - d - e }");
    assert_refused("a.txt", "a - b\nb => c\n", 2, "write an edge as");
}

#[test]
fn what_only_looks_like_an_edge_list_is_refused() {
    assert_refused("a.txt", "1: 2\n2: 3\n3: 1\n", 1, "list of neighbours");
    assert_refused("a.txt", "3 2\n1 2\n2 3\n", 1, "numbers of vertices and edges");
    assert_reads("a.txt", "node1 node2\nann bob\n", "graph { ann - bob }");
    assert_refused("a.txt", "Von Nach\nUlm Bonn\n", 1, "a header or an edge");
    assert_refused("a.g6", "DQc 5\nD~{ 3\n", 1, "cannot occur");
    assert_reads("a.txt", "v1 v2\nv3 v4\n", "graph { v1 - v2, v3 - v4 }");
}

#[test]
fn dot_is_read_as_graphviz_reads_it() {
    assert_reads("", "graph { \"a\" + \"b\" -- \"c\\\nd\" }", "graph { ab - cd }");
    assert_reads("", "#line 1\ngraph { a, b -- c; node_1 -- edges }", "graph { a, b, a - c, b - c, node_1 - edges }");
    assert_reads("", "digraph { a -> b; edge [color=red]; b -> c [dir=none] }", "graph { a -> b, b - c: red }");
    assert_reads("", "strict graph { a -- b; b -- a [color=red] }", "graph { a - b: red }");
    assert_reads("", "graph { subgraph s { a } subgraph s { b } -- c }", "graph { a, b, a - c, b - c }");
    assert_reads("", "graph { a -- b [key=1]; a -- b [key=1]; a -- b [key=2] }", "graph { a - b, a - b }");
    assert_reads("a.txt", "graph { a } graph { b [color=red] }", "graph { a } graph { b: red }");
    assert_refused("", "graph {\n a -- b\n", 2, "closing `}`");
    assert_refused("", "graph {\n a -- \"b\n}\n", 2, "never closed");
    assert_refused("", "graph {\n a -- b\n 1a -- b }", 3, "double quotes");
    assert_refused("", "graph {\n a -- b [color]\n}", 2, "`=`");
    assert_refused("", "digraph {\n a -- b }", 2, "`--`");
}

#[test]
fn graphml_has_defaults_nested_graphs_and_edges_before_nodes() {
    let file = |body: &str| {
        let key = "<key id='k' for='edge' attr.name='color'><default>red</default></key>";
        format!("<graphml>{key}\n<graph edgedefault='undirected'>\n{body}\n</graph></graphml>")
    };
    let nested = "<edge source='a' target='b' directed='true'/><node id='a'><graph><node id='b'/></graph></node>";
    assert_reads("", &file(nested), "graph { a -> b: red }");
    assert_refused("", &file("<node id='a'/>\n<edge source='a' target='b'/>"), 4, "`b`, is not a node");
    assert_refused("", &file("<node id='a'/>\n<node id='a'/>"), 4, "already");
    assert_refused("", &file("<hyperedge/>"), 3, "hyperedges");
    assert_refused("", &file("<node id='a'>"), 4, "well-formed");
}

#[test]
fn dimacs_counts_are_checked() {
    assert_reads("", "c arcs\np sp 2 2\na 1 2 7\na 2 1 7\n", "graph { 1 -> 2 -> 1: 7 }");
    assert_refused("", "c cut short\np edge 3 2\ne 1 2\n", 2, "promises 2 edges");
    assert_refused("", "p edge 2 1\ne 0 1\n", 2, "no vertex 0");
    assert_refused("", "p cnf 2 1\n1 -2 0\n", 1, "does not hold a graph");
    assert_refused("a.col", "c no heading\ne 1 2\n", 2, "has to begin");
}

#[test]
fn rows_are_read_with_or_without_a_header() {
    assert_reads("", "from to\na b\nb c red\n", "graph { a - b, b - c: red }");
    assert_reads("", "source target\nsource a\na target\n", "graph { source - target, source - a - target }");
    assert_reads("", "a -> b\n\"c d\" - a\n", "graph { a -> b, \"c d\" - a }");
    assert_reads("", "Source\tTarget\nNew York\tBoston\n", "graph { \"New York\" - Boston }");
    assert_reads("a.dot", "left,right\nright,top\n", "graph { left - right - top }");
    assert_reads("", "u,v\n1,2\n", "graph { 1 - 2 }");
    assert_reads("", "sep=;\nId;Target;Source;Type;Weight\n0;a;b;Directed;1,5\n", "graph { b -> a }");
    assert_reads("", "source,target\na, \"b c\"\nsource,target\nd,a\n", "graph { a - \"b c\", d - a }");
}

#[test]
fn rows_that_could_mean_another_graph_are_refused() {
    assert_refused("", "0 1 1\n1 0 0\n1 0 0\n", 1, "adjacency matrix");
    assert_refused("", "0 1 2\n1 2\n", 1, "list of neighbours");
    assert_refused("", "4 3\n0 1\n1 2\n2 3\n", 1, "numbers of vertices and edges");
    assert_refused("", "Von,Nach\nBonn,Kiel\nKiel,Ulm\n", 1, "header or an edge");
    assert_refused("", "New York\tBoston\n", 1, "two names or three columns");
    assert_refused("", "a b\nc\n", 2, "no target");
    assert_refused("", "source,target\n", 1, "no rows");
    assert_refused("", "source,target\n\x1b[1ma,b\n", 2, "control character");
    assert_refused("", "source,target\na,\"b\nc,d\n", 2, "never closed");
    assert_refused("", "source,target\na,b,c,d\n", 2, "too many");
    assert_refused("", "graph [\n node [ id 1 ]\n]\n", 1, "GML");
}

#[test]
fn deep_nesting_and_huge_orders_are_limits() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let files = [
        format!("graph {{ {} }}", deep("{", "}")),
        format!("graph {{ a [label={}] }}", deep("<", ">")),
        format!("<graphml>{}</graphml>", deep("<a b='/>'><!-- </a> -->", "</a>")),
        "p edge 99999999999 0".to_owned(),
        ":~~~~~~~~".to_owned(),
    ];
    for file in files {
        assert_eq!(graphs("", &file).unwrap_err().kind(), ErrorKind::Limit, "{}", &file[..9]);
    }
}

#[test]
fn named_graphs_read_back_the_same() {
    let names = [
        "a",
        "0",
        "-1",
        "1.5",
        "0.0",
        "NA",
        "node",
        "source",
        "target",
        "<script>",
        "=1+1",
        "'=x",
        "@b",
        "say \"go\"",
        "a,b;c",
        "# x",
        "#",
        "a\\b",
        "&amp;",
        "pūtahi",
        "<\\\">",
        "a\\",
        "x -- y",
        "sep=;",
        "Directed",
        "{",
        "//",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut builder = Builder::default();
        let tag =
            |rng: &mut fastrand::Rng| [None, None, Some("red"), Some(names[rng.usize(..names.len())])][rng.usize(..4)];
        for _ in 0..rng.usize(1..6) {
            let site = builder.site(names[rng.usize(..names.len())]).unwrap();
            tag(&mut rng).filter(|_| rng.bool()).inspect(|tag| builder.tag_site(site, tag));
        }
        let order = builder.order() as u32;
        let arcs = rng.u8(..3);
        for _ in 0..rng.usize(..6) {
            builder.link(rng.u32(..order), rng.u32(..order), rng.u8(..2) < arcs, tag(&mut rng)).unwrap();
        }
        let graph = builder.finish();
        for format in [Format::Dot, Format::GraphMl, Format::Csv] {
            assert_reads("", &written(&graph, format).unwrap(), &graph.to_string());
        }
    }
}

#[test]
fn numbered_graphs_read_back_the_same_or_are_refused() {
    let edges = |graph: &Graph| {
        let mut edges: Vec<_> = graph.edges().map(|edge| (edge.directed, edge.arcs().min())).collect();
        edges.sort_unstable();
        (graph.order(), edges)
    };
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..2000 {
        let order = [1, 2, 3, 4, 8, 16, 17, 62, 63, 64][round % 10];
        let directed = round % 3 == 0;
        let mut builder = Builder::numbered(order as usize).unwrap();
        for _ in 0..rng.usize(1..6) {
            builder.link(rng.u32(..order), rng.u32(..order), directed, None).unwrap();
        }
        let graph = builder.finish();
        let parallel = edges(&graph).1.windows(2).any(|pair| pair[0] == pair[1]);
        let simple = !parallel && graph.edges().all(|edge| edge.from != edge.to);
        for (format, holds) in [
            (Format::Graph6, simple && !directed),
            (Format::Sparse6, !directed),
            (Format::Digraph6, directed && !parallel),
        ] {
            let read = written(&graph, format).ok().map(|line| edges(&graphs("", line).unwrap()[0]));
            assert_eq!(read, holds.then(|| edges(&graph)), "{graph} as {format:?}");
        }
    }
}

#[test]
fn a_name_that_a_format_cannot_hold_is_refused() {
    for (name, format) in [("<a\\", Format::Dot), (" a", Format::Csv), ("a\u{1}", Format::GraphMl)] {
        let mut builder = Builder::default();
        builder.site(name).unwrap();
        assert!(written(&builder.finish(), format).unwrap_err().to_string().contains("cannot hold the name"));
    }
}
