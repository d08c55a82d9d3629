//! Points, boxes and curves in the plane. As on a screen, y grows downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(super) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    /// The unit vector at this fraction of a full turn, clockwise from the top.
    pub fn heading(turn: f64) -> Self {
        let (sin, cos) = (turn * std::f64::consts::TAU).sin_cos();
        point(sin, -cos)
    }

    pub fn mean(points: impl IntoIterator<Item = Self>) -> Self {
        let (sum, count) = points.into_iter().fold((Self::default(), 0.0), |(sum, count), p| (sum + p, count + 1.0));
        sum * (1.0 / f64::max(count, 1.0))
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn distance(self, other: Self) -> f64 {
        (self - other).dot(self - other).sqrt()
    }

    /// The same direction with length one; east, if there is no direction.
    pub fn unit(self) -> Self {
        let length = self.dot(self).sqrt();
        if length < 1e-9 { point(1.0, 0.0) } else { self * (1.0 / length) }
    }

    pub fn perpendicular(self) -> Self {
        point(self.y, -self.x)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// From a point to the centre of a box of this size that lies beside it, in this direction.
    pub fn clearing(self, size: Self) -> Self {
        point((self.x * 1.6).clamp(-1.0, 1.0) * size.x, (self.y * 1.6).clamp(-1.0, 1.0) * size.y) * 0.5
    }

    pub fn distance_to_segment(self, [a, b]: [Self; 2]) -> f64 {
        let share = (self - a).dot(b - a) / (b - a).dot(b - a).max(1e-12);
        self.distance(a.towards(b, share.clamp(0.0, 1.0)))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// Whether two segments cross at a point inside both.
pub(super) fn cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |p: Point, from: Point, to: Point| (to - from).perpendicular().dot(p - from);
    side(a, c, d) * side(b, c, d) < -1e-9 && side(c, a, b) * side(d, a, b) < -1e-9
}

/// An upright box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(|p| Self { low: p, high: p }).reduce(Self::union).unwrap_or_default()
    }

    pub fn centred(centre: Point, size: Point) -> Self {
        Self { low: centre - size * 0.5, high: centre + size * 0.5 }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: point(self.low.x.min(other.low.x), self.low.y.min(other.low.y)),
            high: point(self.high.x.max(other.high.x), self.high.y.max(other.high.y)),
        }
    }

    pub fn padded(self, by: f64) -> Self {
        Self { low: self.low - point(by, by), high: self.high + point(by, by) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn size(self) -> Point {
        self.high - self.low
    }

    pub fn centre(self) -> Point {
        self.low.towards(self.high, 0.5)
    }

    pub fn contains(self, p: Point) -> bool {
        (self.low.x..=self.high.x).contains(&p.x) && (self.low.y..=self.high.y).contains(&p.y)
    }
}

/// The line that an edge follows: two points if it is straight, and many if it is curved.
#[derive(Clone, Debug)]
pub(super) struct Route(pub Vec<Point>);

impl Route {
    /// The Bézier curve with these control points.
    pub fn curve(controls: &[Point]) -> Self {
        let steps = 8 * (controls.len() - 1);
        let at = |step: usize| {
            let mut points = controls.to_vec();
            while points.len() > 1 {
                points = points.windows(2).map(|pair| pair[0].towards(pair[1], step as f64 / steps as f64)).collect();
            }
            points[0]
        };
        Self((0..=steps).map(at).collect())
    }

    /// From `a` to `b`, passing `bulge` to the left of the straight line.
    pub fn bent(a: Point, b: Point, bulge: f64) -> Self {
        if bulge.abs() < 1e-9 {
            return Self(vec![a, b]);
        }
        Self::curve(&[a, a.towards(b, 0.5) + (b - a).unit().perpendicular() * (2.0 * bulge), b])
    }

    pub fn segments(&self) -> impl Iterator<Item = [Point; 2]> {
        self.0.windows(2).map(|pair| [pair[0], pair[1]])
    }

    pub fn distance(&self, to: Point) -> f64 {
        self.segments().map(|segment| to.distance_to_segment(segment)).fold(f64::INFINITY, f64::min)
    }

    /// The halfway point, and the direction there.
    pub fn middle(&self) -> (Point, Point) {
        let last = self.0.len() - 1;
        let before = self.0[(last - 1) / 2];
        let after = self.0[last / 2 + 1];
        (self.0[last / 2].towards(self.0[last.div_ceil(2)], 0.5), (after - before).unit())
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self(self.0.iter().map(|&p| p * factor).collect())
    }

    /// Stops where the route last enters the region around its end.
    pub fn stopping_at(mut self, inside: impl Fn(Point) -> bool) -> Self {
        let Some(last_outside) = self.0.iter().rposition(|&p| !inside(p)).filter(|&i| i + 1 < self.0.len()) else {
            return self;
        };
        let mut outer = self.0[last_outside];
        let mut inner = self.0[last_outside + 1];
        for _ in 0..12 {
            let half = outer.towards(inner, 0.5);
            *(if inside(half) { &mut inner } else { &mut outer }) = half;
        }
        self.0.truncate(last_outside + 1);
        self.0.push(inner);
        self
    }
}
