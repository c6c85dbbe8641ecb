//! The shapes that collide: boxes, segments and radar sectors.

use serde::{Deserialize, Serialize};

use super::{Angle, Point, compact};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    /// The square that reaches `half` each way from `centre`.
    pub fn around(centre: Point, half: f64) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn contains(self, point: Point) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Like [`Self::contains`], but a point on the edge is outside.
    pub fn surrounds(self, point: Point) -> bool {
        point.cmpgt(self.min).all() && point.cmplt(self.max).all()
    }

    /// The point of the box that is nearest to `point`.
    pub fn nearest_to(self, point: Point) -> Point {
        point.clamp(self.min, self.max)
    }

    /// Boxes that only share an edge do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// Clockwise from the bottom-left.
    pub fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(min.x, max.y), max, Point::new(max.x, min.y)]
    }

    /// Calls `found` with each point at which a circle around zero crosses a side.
    #[inline]
    pub fn circle_crossings(self, radius: f64, mut found: impl FnMut(Point)) {
        let Self { min, max } = self;
        for side in [min, max] {
            // The squares of the other coordinate, on an upright side and on a level one.
            let squares = radius * radius - side * side;
            let (y, x) = (squares.x.sqrt(), squares.y.sqrt());
            [-y, y].into_iter().filter(|&y| (min.y <= y) & (y <= max.y)).for_each(|y| found(side.with_y(y)));
            [-x, x].into_iter().filter(|&x| (min.x <= x) & (x <= max.x)).for_each(|x| found(side.with_x(x)));
        }
    }

    /// How far one can go from `inside` along the unit vector `direction` before leaving the box.
    pub fn room(self, inside: Point, direction: Point) -> f64 {
        let edge = Point::select(direction.cmpgt(Point::ZERO), self.max, self.min);
        // Parallel to an edge, one component of `direction` is only rounding error, and must not count as leaving.
        let parallel = direction.abs().cmplt(Point::splat(1e-12));
        Point::select(parallel, Point::INFINITY, (edge - inside) / direction).min_element().max(0.0)
    }
}

/// A straight piece of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineSegment {
    pub from: Point,
    pub to: Point,
}

impl LineSegment {
    fn bounds(self) -> Rect {
        Rect { min: self.from.min(self.to), max: self.from.max(self.to) }
    }

    /// Whether the segment's bounding box misses `rect`. It is quick, having one branch that is easy to predict.
    fn is_clear_of(self, rect: Rect) -> bool {
        let Rect { min, max } = self.bounds();
        (min - rect.max).max(rect.min - max).max_element() > 0.0
    }

    /// Whether any of the segment lies in the box or on its edge.
    pub fn touches(self, rect: Rect) -> bool {
        if self.is_clear_of(rect) {
            return false;
        }
        let along = self.to - self.from;
        let sides = rect.corners().map(|corner| along.perp_dot(corner - self.from));
        sides.iter().any(|&side| side >= 0.0) && sides.iter().any(|&side| side <= 0.0)
    }

    /// Whether any of the segment lies in a disc or on its edge.
    pub fn touches_disc(self, centre: Point, radius: f64) -> bool {
        let along = self.to - self.from;
        let nearest = self.from + along * ((centre - self.from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        nearest.distance_squared(centre) <= radius * radius
    }

    /// Whether two segments meet, ends included. Parallel ones never do.
    pub fn crosses(self, other: Self) -> bool {
        if self.is_clear_of(other.bounds()) {
            return false;
        }
        let (mine, theirs) = (self.to - self.from, other.to - other.from);
        let apart = other.from - self.from;
        // Parallel segments divide by zero, which lands outside the range.
        let skew = mine.perp_dot(theirs);
        let within = |along: f64| (0.0..=1.0).contains(&(along / skew));
        within(apart.perp_dot(theirs)) && within(apart.perp_dot(mine))
    }

    /// The ends of each stretch of the segment that lies between two circles around `centre`.
    pub fn in_ring(self, centre: Point, inner: f64, outer: f64) -> impl Iterator<Item = [Point; 2]> {
        let along = self.to - self.from;
        let start = self.from - centre;
        // The segment's line is nearest the centre at the fraction `middle`.
        let middle = -start.dot(along) / along.length_squared();
        let miss = (start + along * middle).length_squared();
        let half_chord = |radius: f64| ((radius * radius - miss).max(0.0) / along.length_squared()).sqrt();
        let (near, far) = (half_chord(inner), half_chord(outer));
        [(middle - far, middle - near), (middle + near, middle + far)]
            .into_iter()
            .map(|(from, to)| (from.max(0.0), to.min(1.0)))
            .filter(|(from, to)| from < to)
            .map(move |(from, to)| [self.from + along * from, self.from + along * to])
    }
}

/// A slice of a disc, narrower than 180°.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sector {
    #[serde(with = "compact::point")]
    pub centre: Point,
    pub radius: f64,
    pub start: Angle,
    /// Negative when the slice opens anticlockwise; zero makes it a ray.
    pub sweep: Angle,
}

impl Sector {
    /// Whether a disc touches the sector. One whose centre is between the edges needs only its near side in range.
    pub fn touches_disc(self, centre: Point, radius: f64) -> bool {
        let turn = self.start.turn_to(Angle::between(self.centre, centre)) * self.sweep.direction();
        let edge = |heading: Angle| LineSegment { from: self.centre, to: self.centre + heading.unit() * self.radius };
        (turn > Angle::ZERO && turn < self.sweep.abs() && self.centre.distance(centre) <= self.radius + radius)
            || [self.start, self.start + self.sweep]
                .into_iter()
                .any(|heading| edge(heading).touches_disc(centre, radius))
    }

    /// A test of whether a box touches the sector, with the trigonometry done once.
    pub fn overlap_test(self) -> impl Fn(Rect) -> bool {
        let [first, last] = [self.start, self.start + self.sweep].map(Angle::unit);
        let edges = [first, last].map(|unit| LineSegment { from: self.centre, to: self.centre + unit * self.radius });
        let direction = self.sweep.direction();
        move |rect| {
            // A box that touches neither edge lies wholly between the edges or wholly outside them, within the radius.
            let nearest = rect.nearest_to(self.centre) - self.centre;
            let between = nearest.perp_dot(first) * direction > 0.0
                && last.perp_dot(nearest) * direction > 0.0
                && nearest.dot(first + last) > 0.0;
            (between && nearest.length() <= self.radius) || edges.iter().any(|edge| edge.touches(rect))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segment(from: (f64, f64), to: (f64, f64)) -> LineSegment {
        LineSegment { from: from.into(), to: to.into() }
    }

    #[test]
    fn a_segment_that_grazes_a_corner_touches_the_box() {
        let rect = Rect::around(Point::ZERO, 1.0);
        assert!(segment((0.0, 2.0), (2.0, 0.0)).touches(rect));
        assert!(!segment((0.0, 2.1), (2.1, 0.0)).touches(rect));
    }

    #[test]
    fn parallel_segments_never_cross() {
        let north = segment((0.0, 0.0), (0.0, 10.0));
        assert!(!north.crosses(segment((0.0, 12.0), (0.0, 2.0))));
        assert!(north.crosses(segment((-1.0, 10.0), (1.0, 10.0))));
    }

    #[test]
    fn a_chord_passes_through_a_ring_twice() {
        let stretches: Vec<_> = segment((-10.0, 0.0), (10.0, 0.0)).in_ring(Point::ZERO, 2.5, 5.0).collect();
        let ends: Vec<_> = stretches.concat().iter().map(|end| end.x).collect();
        assert_eq!(ends, [-5.0, -2.5, 2.5, 5.0]);
    }

    #[test]
    fn a_sector_finds_boxes_inside_it_up_to_its_radius() {
        for degrees in [40.0, -40.0] {
            let sweep = Angle::from_degrees(degrees);
            let touches = Sector { centre: Point::ZERO, radius: 100.0, start: sweep * -0.5, sweep }.overlap_test();
            assert!(touches(Rect::around(Point::new(0.0, 101.0), 1.0)));
            assert!(!touches(Rect::around(Point::new(0.0, 101.1), 1.0)));
            assert!(!touches(Rect::around(Point::new(0.0, -50.0), 1.0)));
        }
    }
}
