//! A graph in SVG, with some of its vertices and edges marked; or several, as a strip.

use super::canvas::{Canvas, Font, Paint, key, sketch};
use super::diagram;
use super::geometry::{Bounds, Point, point};
use super::layout::check_size;
use super::palette::{BLUE, FAINT, INK, MUTED, ORANGE, PAPER};
use super::plan::{Plan, outline};
use crate::error::Result;
use crate::graph::{EdgeId, Graph, Vertex};
use crate::report::words::{counted, counted_as};

/// A longer strip goes on in another row.
const STRIP_WIDTH: f64 = 1150.0;
/// Names up to this long are written inside their vertices.
const SHORT_NAME: usize = 3;
const MOST_ON_A_LATTICE: usize = 10_000;

/// What a picture points out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub sites: Vec<Vertex>,
    pub edges: Vec<EdgeId>,
    pub faded: Vec<EdgeId>,
    /// The vertices that the picture stands on.
    pub ground: Vec<Vertex>,
    /// The vertices from this one on have names that mean nothing, and are not shown.
    pub first_unnamed: Option<Vertex>,
    /// Written after a vertex's name.
    pub notes: Vec<(Vertex, String)>,
    /// What the key calls a marked vertex, and a marked edge.
    pub site_meaning: &'static str,
    pub edge_meaning: &'static str,
    pub caption: String,
}

impl Marks {
    pub(super) fn label(&self, graph: &Graph, site: Vertex) -> String {
        if self.first_unnamed.is_some_and(|first| site >= first) {
            return String::new();
        }
        let notes = self.notes.iter().filter(|(noted, _)| *noted == site);
        notes.fold(graph.name(site).into_owned(), |label, (_, note)| format!("{label}: {note}"))
    }
}

pub(crate) fn graphs_svg(title: &str, frames: &[(&Graph, Marks)]) -> Result<String> {
    let mut page = Canvas::default();
    let mut row = Canvas::default();
    let mut x = 0.0;
    for (index, (graph, marks)) in frames.iter().enumerate() {
        let picture = draw(graph, marks)?;
        let number = if frames.len() > 1 { format!("{}. ", index + 1) } else { String::new() };
        let width = picture.bounds().size().x.max(if frames.len() > 1 { 150.0 } else { 320.0 });
        if x > 0.0 && x + width > STRIP_WIDTH {
            page.add(&row, point(0.0, page.bounds().high.y + 30.0 - row.bounds().low.y));
            (row, x) = (Canvas::default(), 0.0);
        }
        // Pictures that stand on the ground share it, and the others share their lower edge.
        let floor = if marks.ground.is_empty() { picture.bounds().high.y } else { 22.0 };
        let mut frame = sketch(|frame| frame.add(&picture, point(-picture.bounds().centre().x, -floor)));
        frame.add_below(&paragraph(&format!("{number}{}", marks.caption), width), 12.0);
        row.add(&frame, point(x + width / 2.0, 0.0));
        x += width + 30.0;
    }
    page.add(&row, point(0.0, page.bounds().high.y + 30.0 - row.bounds().low.y));
    if frames.iter().all(|(graph, _)| graph.order() == 0) {
        page.add_below(&paragraph("no vertices", STRIP_WIDTH), 0.0);
    }
    let sizes = frames.iter().map(|(g, _)| [counted_as(g.order(), "vertex", "vertices"), counted(g.size(), "edge")]);
    Ok(page.document(title, &sizes.map(|size| size.join(" and ")).collect::<Vec<_>>().join("; ")))
}

fn paragraph(text: &str, width: f64) -> Canvas {
    let font = Font::new(13.0, INK);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if font.width(line) + font.width(word) < width => *line = format!("{line} {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    sketch(|canvas| (0..).zip(&lines).for_each(|(i, line)| canvas.text(point(0.0, 17.0 * f64::from(i)), line, font)))
}

fn draw(graph: &Graph, marks: &Marks) -> Result<Canvas> {
    // Names are not even looked at where there are too many for any kind of picture.
    if graph.order() > MOST_ON_A_LATTICE {
        check_size(graph.order(), graph.size())?;
    }
    let outline = outline(graph);
    let ground: Vec<_> = marks.ground.iter().map(|&site| site as usize).collect();
    let (mut canvas, mut entries) = if !ground.is_empty() {
        draw_plan(&Plan::new(graph, outline.stand_on(&ground)?), marks)
    } else if diagram::suits(graph, &outline) {
        diagram::draw(graph, marks)?
    } else {
        draw_plan(&Plan::new(graph, outline.arrange()?), marks)
    };
    if !marks.edges.is_empty() && !marks.edge_meaning.is_empty() {
        let ends = [Point::default(), point(30.0, 0.0)];
        let sample =
            sketch(|canvas| [HIGHLIGHT, Paint::line(INK, 1.8)].into_iter().for_each(|p| canvas.lines(&ends, p)));
        entries.push((sample, marks.edge_meaning.into()));
    }
    canvas.add_below(&key(&entries, canvas.bounds().size().x.max(260.0)), 14.0);
    Ok(canvas)
}

/// The band behind a marked edge.
pub(super) const HIGHLIGHT: Paint = Paint::line(ORANGE, 9.0);

fn draw_plan(plan: &Plan<'_>, marks: &Marks) -> (Canvas, Vec<(Canvas, String)>) {
    let graph = plan.graph;
    let mut canvas = Canvas::default();
    let labels: Vec<_> = graph.sites().map(|site| marks.label(graph, site)).collect();
    let standing = graph.sites().any(|site| plan.is_ground(site as usize));
    let inside = !standing && labels.iter().all(|label| label.chars().count() <= SHORT_NAME);
    let radius = if inside {
        13.0
    } else if marks.sites.is_empty() {
        4.5
    } else {
        7.0
    };
    let paint = |marked: bool| match marked {
        true => Paint::fill(BLUE).edged(INK, 1.5),
        false if radius < 5.0 => Paint::fill(INK),
        false => Paint::fill(PAPER).edged(INK, 1.5),
    };
    plan.draw_ground(&mut canvas);
    for &edge in &marks.edges {
        canvas.route(&plan.route(edge as usize), HIGHLIGHT);
    }
    for edge in 0..graph.size() {
        let faded = marks.faded.contains(&(edge as EdgeId));
        let paint = if faded { Paint::line(FAINT, 1.2).dashed("2 4") } else { plan.paint(edge, Paint::line(INK, 1.8)) };
        plan.draw_edge(&mut canvas, edge, paint, radius);
    }
    for (site, label) in labels.iter().enumerate() {
        let at = plan.at(site);
        let marked = marks.sites.contains(&(site as Vertex));
        if !plan.is_ground(site) {
            canvas.circle(at, radius, paint(marked));
        }
        let tag = graph.site_tag(site as Vertex);
        if inside {
            canvas.text(at, label, Font::new(13.0, if marked { PAPER } else { INK }).fitted(label, 21.0));
            plan.draw_beside(&mut canvas, site, radius, tag.unwrap_or_default(), Font::new(11.0, MUTED));
        } else {
            let label = tag.map_or_else(|| label.clone(), |tag| format!("{label} ({tag})"));
            plan.draw_beside(&mut canvas, site, radius, &label, Font::SMALL);
        }
    }
    let mut entries = plan.tag_key();
    if !marks.sites.is_empty() && !marks.site_meaning.is_empty() {
        entries.push((sketch(|canvas| canvas.circle(Point::default(), 7.0, paint(true))), marks.site_meaning.into()));
    }
    canvas.reserve(Bounds::around(graph.sites().map(|site| plan.at(site as usize))));
    (canvas, entries)
}
