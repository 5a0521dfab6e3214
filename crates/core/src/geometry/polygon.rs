//! Outlines on the table, seen from above.

use std::marker::PhantomData;

use geo::{
    Area, BoundingRect, Closest, ClosestPoint, ConvexHull, Distance, Euclidean, Intersects, Line, LineString, Rect,
};
use serde::{Deserialize, Serialize};

use super::{GameFrame, Point, TableFrame, Transform};

/// A closed outline, stored as `[x, y]` pairs in millimetres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<[f64; 2]>", into = "Vec<[f64; 2]>", bound = "F: TableFrame")]
pub struct Polygon<F = GameFrame> {
    shape: geo::Polygon,
    /// Kept so that most questions about a far place need not look at every side.
    bounds: Option<Rect>,
    frame: PhantomData<F>,
}

impl<F: TableFrame> Polygon<F> {
    pub fn new(corners: impl IntoIterator<Item = Point<F>>) -> Self {
        Self::of(geo::Polygon::new(corners.into_iter().map(point).collect::<LineString>(), Vec::new()))
    }

    fn of(shape: geo::Polygon) -> Self {
        Self { bounds: shape.bounding_rect(), shape, frame: PhantomData }
    }

    /// A rectangle centred on `centre`, with its `length` along `heading`.
    pub fn rectangle(centre: Point<F>, heading: f64, length: f64, width: f64) -> Self {
        let signs = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Self::new(signs.map(|(x, y)| centre.offset(heading, x * length, y * width)))
    }

    /// The convex outline round `spots`, in whatever order they come, with every side moved out by `margin`.
    pub fn around(spots: &[Point<F>], margin: f64) -> Self {
        let hull = Self::of(Self::new(spots.iter().copied()).shape.convex_hull()).corners();
        let count = hull.len();
        Self::new((0..count).map(|index| {
            let before = hull[(index + count - 1) % count];
            let corner = hull[index];
            let after = hull[(index + 1) % count];
            let arriving = before.heading_to(corner);
            let half_turn = (corner.heading_to(after) - arriving).rem_euclid(std::f64::consts::TAU) / 2.0;
            // The limit keeps a needle-sharp corner from shooting off the table.
            corner.offset(arriving, margin * half_turn.tan().abs().min(4.0), -margin)
        }))
    }

    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> Polygon<To> {
        Polygon::new(self.corners().into_iter().map(|corner| corner.in_frame(transform)))
    }

    pub fn corners(&self) -> Vec<Point<F>> {
        self.sides().map(|(from, _)| from).collect()
    }

    pub fn sides(&self) -> impl Iterator<Item = (Point<F>, Point<F>)> + '_ {
        self.shape.exterior().lines().map(|line| (spot(line.start_point()), spot(line.end_point())))
    }

    pub fn area(&self) -> f64 {
        self.shape.unsigned_area()
    }

    /// The corners with the least and the greatest x and y.
    pub fn bounds(&self) -> (Point<F>, Point<F>) {
        self.bounds.map(|rect| (spot(rect.min().into()), spot(rect.max().into()))).unwrap_or_default()
    }

    pub fn centre(&self) -> Point<F> {
        geo::Centroid::centroid(&self.shape).map(spot).unwrap_or_default()
    }

    /// The outline itself counts as inside.
    pub fn contains(&self, place: Point<F>) -> bool {
        self.bounds.is_some_and(|bounds| bounds.intersects(&point(place))) && self.shape.intersects(&point(place))
    }

    /// Whether any of a straight line lies inside the outline or on it.
    pub fn meets(&self, from: Point<F>, to: Point<F>) -> bool {
        self.shape.intersects(&Line::new(point(from), point(to)))
    }

    /// The nearest place on the outline, from inside or outside.
    pub fn nearest_on_edge(&self, place: Point<F>) -> Point<F> {
        match self.shape.exterior().closest_point(&point(place)) {
            Closest::Intersection(nearest) | Closest::SinglePoint(nearest) => spot(nearest),
            Closest::Indeterminate => place,
        }
    }

    /// Zero inside.
    pub fn distance_to(&self, place: Point<F>) -> f64 {
        Euclidean.distance(&self.shape, &point(place))
    }

    /// Zero when the shapes touch or overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        Euclidean.distance(&self.shape, &other.shape)
    }
}

fn point<F>(spot: Point<F>) -> geo::Point {
    geo::Point::new(spot.x, spot.y)
}

fn spot<F: TableFrame>(point: geo::Point) -> Point<F> {
    Point::on_table(point.x(), point.y())
}

impl<F: TableFrame> From<Vec<[f64; 2]>> for Polygon<F> {
    fn from(corners: Vec<[f64; 2]>) -> Self {
        Self::new(corners.into_iter().map(|[x, y]| Point::on_table(x, y)))
    }
}

impl<F: TableFrame> From<Polygon<F>> for Vec<[f64; 2]> {
    fn from(polygon: Polygon<F>) -> Self {
        polygon.corners().into_iter().map(|corner| [corner.x, corner.y]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Spot;

    #[test]
    fn widens_the_outline_round_corners_given_in_any_order() {
        let corners = [(0.0, 0.0), (1000.0, 600.0), (1000.0, 0.0), (0.0, 600.0)].map(|(x, y)| Spot::on_table(x, y));
        let area = Polygon::around(&corners, 50.0);
        assert!((area.area() - 1100.0 * 700.0).abs() < 1e-6);
        assert!(area.contains(Spot::on_table(-49.0, -49.0)));
        assert!(!area.contains(Spot::on_table(500.0, 651.0)));
    }

    #[test]
    fn measures_the_gap_between_two_cards() {
        let card = |x| Polygon::rectangle(Spot::on_table(x, 0.0), 0.0, 96.0, 36.0);
        assert!((card(0.0).gap_to(&card(100.0)) - 4.0).abs() < 1e-9);
        assert_eq!(card(0.0).gap_to(&card(50.0)), 0.0);
    }
}
