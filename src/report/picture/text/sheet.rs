//! A page of characters to draw on.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;

use crate::report::picture::geometry::{Bounds, Point, Route, point};
use crate::report::picture::plan::Plan;
use crate::report::style::{self, STRONG, paint};

/// A row and a column.
type Place = (i64, i64);

pub(super) struct Sheet {
    origin: Point,
    is_lattice: bool,
    /// Columns and rows to a unit of the layout.
    scale: Point,
    /// Painted text. The places that a wide text runs on to hold an empty one.
    places: BTreeMap<Place, String>,
    labelled: BTreeSet<Place>,
}

/// Whether a straight route is level, upright or at 45 degrees.
pub(super) fn is_regular(route: &Route) -> bool {
    let along = route.0[1] - route.0[0];
    along.x.abs().min(along.y.abs()).min((along.x.abs() - along.y.abs()).abs()) < 1e-6
}

impl Sheet {
    pub fn new(plan: &Plan<'_>, scale: Point) -> Self {
        let is_lattice = plan.lattice().is_some();
        // A symmetric drawing stays so if it is rounded outwards from its middle.
        let origin =
            if is_lattice { plan.layout.sites[0] } else { Bounds::around(plan.layout.sites.iter().copied()).centre() };
        Self { origin, scale, is_lattice, places: BTreeMap::new(), labelled: BTreeSet::new() }
    }

    fn exact(&self, at: Point) -> Point {
        // The nudge keeps a point that lies on a border from falling either way by rounding error.
        point((at.x - self.origin.x) * self.scale.x, (at.y - self.origin.y) * self.scale.y) * 1.000_001
    }

    fn place(&self, at: Point) -> Place {
        let at = self.exact(at);
        (at.y.round() as i64, at.x.round() as i64)
    }

    fn span(&self, centre: Point, text: &str) -> impl Iterator<Item = Place> + use<> {
        let (row, column) = self.place(centre);
        let width = style::width(text) as i64;
        (0..width).map(move |i| (row, column - width / 2 + i))
    }

    /// Writes painted text centred on a point.
    pub fn write(&mut self, centre: Point, text: &str) {
        for (i, place) in self.span(centre, text).enumerate() {
            self.places.insert(place, if i == 0 { text.to_owned() } else { String::new() });
        }
    }

    /// Like `write`, with a space on each side, unless it would touch an earlier label.
    pub fn label(&mut self, centre: Point, text: &str) -> bool {
        let text = format!(" {text} ");
        self.write(centre, &text);
        self.span(centre, &text).all(|place| self.labelled.insert(place))
    }

    pub fn rule(&mut self, from: Point, to: Point) {
        let (row, left) = self.place(from);
        let (_, right) = self.place(to);
        self.places.extend((left..=right).map(|column| ((row, column), "═".to_owned())));
    }

    pub fn line(&mut self, route: &Route, style: Style) {
        let from = self.place(route.0[0]);
        let to = self.place(route.0[route.0.len() - 1]);
        let rows = to.0 - from.0;
        let columns = to.1 - from.1;
        let stroke = match route.0.len() {
            2 if rows == 0 => '─',
            2 if columns == 0 => '│',
            2 if self.is_lattice && columns % rows == 0 => ['╱', '╲'][usize::from((rows > 0) == (columns > 0))],
            _ => return self.dotted(route, style),
        };
        let steps = if rows == 0 { columns.abs() } else { rows.abs() };
        for place in (1..steps).map(|step| (from.0 + rows * step / steps, from.1 + columns * step / steps)) {
            let stroke = match (self.stroke_at(place), stroke) {
                (Some('╱'), '╲') | (Some('╲'), '╱') => '╳',
                (Some('─'), '│') | (Some('│'), '─') => '┼',
                _ => stroke,
            };
            self.places.insert(place, paint(style, stroke));
        }
    }

    /// Any other line is made of Braille patterns, which have two dots across a character and four down it.
    fn dotted(&mut self, route: &Route, style: Style) {
        const BLANK: u32 = 0x2800;
        const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let mut corners: Vec<_> = route.0.iter().map(|&p| self.exact(p)).collect();
        for end in [0, corners.len() - 1] {
            corners[end] = point(corners[end].x.round(), corners[end].y.round());
        }
        let in_dots = |p: &Point| point((p.x + 0.5) * 2.0, (p.y + 0.5) * 4.0);
        for [a, b] in Route(corners.iter().map(in_dots).collect()).segments() {
            let steps = (b.x - a.x).abs().max((b.y - a.y).abs()).ceil();
            for dot in (0..steps as i64).map(|step| a.towards(b, (step as f64 + 0.5) / steps)) {
                let down = dot.y.floor() as i64;
                let across = dot.x.floor() as i64;
                let place = (down.div_euclid(4), across.div_euclid(2));
                let so_far = self.stroke_at(place).map_or(BLANK, u32::from);
                let pattern = so_far | DOTS[down.rem_euclid(4) as usize][across.rem_euclid(2) as usize];
                if let Some(pattern) = char::from_u32(pattern).filter(|_| so_far & !0xff == BLANK) {
                    self.places.insert(place, paint(style, pattern));
                }
            }
        }
    }

    /// Only the escapes that paint a stroke are ASCII.
    fn stroke_at(&self, place: Place) -> Option<char> {
        self.places.get(&place)?.chars().find(|c| !c.is_ascii())
    }

    /// Shows the direction of an arc, halfway along it.
    pub fn arrowhead(&mut self, route: &Route) {
        let (middle, along) = route.middle();
        let eighth = (along.x.atan2(-along.y) / std::f64::consts::TAU * 8.0).round() as i64;
        let arrow = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][eighth.rem_euclid(8) as usize];
        self.write(middle, &paint(STRONG, arrow));
    }

    /// Nothing, if the drawing is larger than this.
    pub fn lines(&self, most_columns: usize, most_rows: usize) -> Option<Vec<String>> {
        let top = self.places.keys().next()?.0;
        let bottom = self.places.keys().next_back()?.0;
        let columns = || self.places.keys().map(|&(_, column)| column);
        let left = columns().min()?;
        let right = columns().max()?;
        let line = |row: i64| -> String {
            let last = self.places.range((row, left)..=(row, right)).next_back().map_or(left, |(place, _)| place.1);
            (left..=last).map(|column| self.places.get(&(row, column)).map_or(" ", String::as_str)).collect()
        };
        (right - left < most_columns as i64 && bottom - top < most_rows as i64)
            .then(|| (top..=bottom).map(line).collect())
    }
}
