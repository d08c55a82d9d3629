//! Writing SVG. Only attributes style it, so that every viewer and converter shows the same picture.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::geometry::{Bounds, Point, Route, point};
use super::palette::{INK, MUTED, PAPER};

/// The length on the page of one unit of a layout.
pub(super) const UNIT: f64 = 60.0;
const MARGIN: f64 = 12.0;
const SANS: &str = "Helvetica, Arial, sans-serif";
const MONO: &str = "Menlo, Consolas, 'Liberation Mono', 'DejaVu Sans Mono', monospace";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paint {
    pub fill: &'static str,
    pub stroke: &'static str,
    pub width: f64,
    pub dashes: &'static str,
}

impl Paint {
    pub const fn fill(fill: &'static str) -> Self {
        Self { fill, stroke: "none", width: 0.0, dashes: "" }
    }

    pub const fn line(stroke: &'static str, width: f64) -> Self {
        Self::fill("none").edged(stroke, width)
    }

    pub const fn edged(self, stroke: &'static str, width: f64) -> Self {
        Self { stroke, width, ..self }
    }

    pub const fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Font {
    pub size: f64,
    pub colour: &'static str,
    pub bold: bool,
    pub mono: bool,
}

impl Font {
    /// For the names of sites, rows and columns.
    pub const SMALL: Self = Self::new(12.0, MUTED);
    pub const BODY: Self = Self::new(14.0, INK);

    pub const fn new(size: f64, colour: &'static str) -> Self {
        Self { size, colour, bold: false, mono: false }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// A generous estimate, since the reader's fonts are unknown.
    pub fn width(self, text: &str) -> f64 {
        let narrow = if self.mono { 0 } else { text.chars().filter(|c| " ijlft.,:;()[]|!'-/r".contains(*c)).count() };
        let wide = if self.mono { 0 } else { text.chars().filter(|&c| c.is_uppercase() || "mw".contains(c)).count() };
        self.size * (0.6 * text.width() as f64 - 0.27 * narrow as f64 + 0.14 * wide as f64)
    }

    /// Shrunk, if need be, for the text to fit.
    pub fn fitted(self, text: &str, width: f64) -> Self {
        Self { size: self.size * (width / self.width(text).max(1.0)).min(1.0), ..self }
    }
}

/// Elements, and the box that holds them.
#[derive(Clone, Default)]
pub(super) struct Canvas {
    pub elements: String,
    bounds: Option<Bounds>,
}

impl Canvas {
    pub fn bounds(&self) -> Bounds {
        self.bounds.unwrap_or_default()
    }

    /// Makes room for something that is not drawn here.
    pub fn reserve(&mut self, bounds: Bounds) {
        self.bounds = Some(self.bounds.map_or(bounds, |so_far| so_far.union(bounds)));
    }

    fn shape(&mut self, opening: std::fmt::Arguments<'_>, paint: Paint, bounds: Bounds) {
        self.reserve(bounds.padded(paint.width / 2.0));
        let _ = write!(self.elements, "<{opening} fill=\"{}\"", paint.fill);
        if paint.width > 0.0 {
            let _ = write!(self.elements, " stroke=\"{}\" stroke-width=\"{}\"", paint.stroke, number(paint.width));
        }
        if !paint.dashes.is_empty() {
            let _ = write!(self.elements, " stroke-dasharray=\"{}\"", paint.dashes);
        }
        self.elements.push_str("/>\n");
    }

    pub fn circle(&mut self, at: Point, radius: f64, paint: Paint) {
        let [x, y, r] = [at.x, at.y, radius].map(number);
        self.shape(format_args!(r#"circle cx="{x}" cy="{y}" r="{r}""#), paint, Bounds::around([at]).padded(radius));
    }

    pub fn rectangle(&mut self, bounds: Bounds, rounding: f64, paint: Paint) {
        let [x, y, w, h, r] = [bounds.low.x, bounds.low.y, bounds.size().x, bounds.size().y, rounding].map(number);
        self.shape(format_args!(r#"rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{r}""#), paint, bounds);
    }

    pub fn polygon(&mut self, corners: &[Point], paint: Paint) {
        self.shape(format_args!(r#"path d="M{}Z""#, pairs(corners)), paint, Bounds::around(corners.iter().copied()));
    }

    pub fn lines(&mut self, corners: &[Point], paint: Paint) {
        self.shape(format_args!(r#"path d="M{}""#, pairs(corners)), paint, Bounds::around(corners.iter().copied()));
    }

    /// A smooth line, which rounds off each point between the ends.
    pub fn route(&mut self, route: &Route, paint: Paint) {
        let points = &route.0[..];
        if points.len() < 3 {
            return self.lines(points, paint);
        }
        let mut path = pairs(&points[..1]);
        for (i, pair) in points.windows(2).enumerate().skip(1) {
            let end = if i + 2 == points.len() { pair[1] } else { pair[0].towards(pair[1], 0.5) };
            let _ = write!(path, "Q{}", pairs(&[pair[0], end]));
        }
        self.shape(format_args!(r#"path d="M{path}""#), paint, Bounds::around(points.iter().copied()));
    }

    /// A route with an arrowhead whose tip is its end.
    pub fn arrow(&mut self, route: Route, paint: Paint) {
        let tip = route.0[route.0.len() - 1];
        let length = 6.0 + 1.8 * paint.width;
        let shaft = route.stopping_at(|p| p.distance(tip) < length * 0.8);
        let along = (tip - shaft.0[shaft.0.len() - 1]).unit() * length;
        let across = along.perpendicular() * 0.38;
        self.route(&shaft, paint);
        self.polygon(&[tip, tip - along + across, tip - along - across], Paint::fill(paint.stroke));
    }

    /// Text centred on a point.
    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        self.anchored_text(at, text, font, 0);
    }

    /// Text that begins at a point (`side` 1), ends there (-1) or is centred on it (0).
    pub fn anchored_text(&mut self, at: Point, text: &str, font: Font, side: i8) {
        if text.is_empty() {
            return;
        }
        let size = point(font.width(text), font.size * 1.2);
        self.reserve(Bounds::centred(at + point(f64::from(side) * size.x / 2.0, 0.0), size));
        let [x, y, size] = [at.x, at.y + 0.35 * font.size, font.size].map(number);
        let _ = write!(self.elements, r#"<text x="{x}" y="{y}" font-size="{size}" fill="{}""#, font.colour);
        let anchor = [r#" text-anchor="end""#, r#" text-anchor="middle""#, ""][(side + 1) as usize];
        let weight = if font.bold { r#" font-weight="bold""# } else { "" };
        let family = if font.mono { format!(r#" font-family="{MONO}""#) } else { String::new() };
        let _ = writeln!(self.elements, "{anchor}{weight}{family}>{}</text>", escaped(text));
    }

    /// Text that clears a circle of this radius, in this direction from its centre.
    pub fn text_beside(&mut self, centre: Point, radius: f64, heading: Point, text: &str, font: Font) {
        let shift = heading.clearing(point(font.width(text), font.size));
        self.text(centre + heading * (radius + 2.0) + shift, text, font);
    }

    pub fn add(&mut self, other: &Self, shift: Point) {
        let Some(bounds) = other.bounds else { return };
        self.reserve(bounds.moved(shift));
        let _ = write!(self.elements, "<g transform=\"translate({})\">\n{}</g>\n", pairs(&[shift]), other.elements);
    }

    /// The shift that centres a box under all that is here.
    pub fn place_below(&self, bounds: Bounds, gap: f64) -> Point {
        let Some(own) = self.bounds else { return Point::default() };
        point(own.centre().x - bounds.centre().x, own.high.y + gap - bounds.low.y)
    }

    pub fn add_below(&mut self, other: &Self, gap: f64) {
        self.add(other, self.place_below(other.bounds(), gap));
    }

    /// A whole file. The title and description are for those who cannot see it, and are not drawn.
    pub fn document(&self, title: &str, description: &str) -> String {
        let page = self.bounds().padded(MARGIN);
        let [x, y, w, h] =
            [page.low.x.floor(), page.low.y.floor(), page.size().x.ceil(), page.size().y.ceil()].map(number);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {w} {h}\" width=\"{w}\" height=\"{h}\" \
             role=\"img\" font-family=\"{SANS}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<desc>{}</desc>\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{w}\" height=\"{h}\" fill=\"{PAPER}\"/>\n{}</svg>\n",
            escaped(title),
            escaped(description),
            self.elements
        )
    }
}

/// Entries of a sample and a few words, in centred lines no wider than they need be, nor than `width` if they can help it.
pub(super) fn key(entries: &[(Canvas, String)], width: f64) -> Canvas {
    let mut all = Canvas::default();
    let mut line = Canvas::default();
    let mut x = 0.0;
    for (sample, words) in entries {
        let font = Font::new(13.0, INK);
        let sample_width = sample.bounds().size().x + 6.0;
        let words_width = font.width(words);
        if x > 0.0 && x + sample_width + words_width > width {
            all.add_below(&std::mem::take(&mut line), 6.0);
            x = 0.0;
        }
        line.add(sample, point(x - sample.bounds().low.x, 0.0));
        line.anchored_text(point(x + sample_width, 0.0), words, font, 1);
        x += sample_width + words_width + 16.0;
    }
    all.add_below(&line, 6.0);
    all
}

/// A canvas with just this on it.
pub(super) fn sketch(draw: impl FnOnce(&mut Canvas)) -> Canvas {
    let mut canvas = Canvas::default();
    draw(&mut canvas);
    canvas
}

/// Text that stays text in SVG and HTML. XML has no way to write most control characters.
pub(in crate::report) fn escaped(text: &str) -> String {
    let unwritable = |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_quoted_attribute(&text.replace(unwritable, "\u{fffd}")).into_owned()
}

fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 10.0).round() / 10.0 + 0.0).to_string()
}

fn pairs(points: &[Point]) -> String {
    points.iter().map(|p| format!("{} {}", number(p.x), number(p.y))).collect::<Vec<_>>().join(" ")
}
