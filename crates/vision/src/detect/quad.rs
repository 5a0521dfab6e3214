//! A tag's black square as it appears in the picture.

use nalgebra::{Matrix3, Point2, Vector3};
use opencv::core::Rect;

use tablesight_core::geometry::{Camera, Pixel, VisionFrame, VisionSpot};

use super::patch::rect_around;

/// The corners of a tag that spans -1 to 1, with y towards its top: bottom left, then anticlockwise.
pub const UNIT_CORNERS: [(f64, f64); 4] = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];

/// Corners in the order of [`UNIT_CORNERS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad(pub [Pixel; 4]);

impl Quad {
    /// Where a camera shows these corners.
    pub fn seen_by(camera: &Camera<VisionFrame>, corners: &[VisionSpot; 4]) -> Option<Self> {
        let [a, b, c, d] = corners.map(|corner| camera.direction_to(corner));
        let directions = [a?, b?, c?, d?];
        camera.lens.holds_for(directions[0]).then(|| Self(directions.map(|direction| camera.lens.pixel_of(direction))))
    }

    /// The corners at height `z` that a camera shows here.
    pub fn traced(&self, camera: &Camera<VisionFrame>, z: f64) -> Option<[VisionSpot; 4]> {
        let [a, b, c, d] = self.0.map(|corner| camera.spot_at(corner, z));
        Some([a?, b?, c?, d?])
    }

    pub fn map(self, moved: impl Fn(Pixel) -> Pixel) -> Self {
        Self(self.0.map(moved))
    }

    /// Where the diagonals cross.
    pub fn centre(&self) -> Pixel {
        self.pixel_at(0.0, 0.0)
    }

    /// The mean length of a side.
    pub fn size(&self) -> f64 {
        (0..4).map(|index| self.0[index].distance_to(self.0[(index + 1) % 4])).sum::<f64>() / 4.0
    }

    pub fn rect(&self) -> Rect {
        rect_around(self.0, 0.0)
    }

    /// Whether two tags would lie on each other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other.middle()) || other.contains(self.middle())
    }

    fn contains(&self, at: Pixel) -> bool {
        let is_left_of_side = |index: usize| {
            let [from, to] = [self.0[index], self.0[(index + 1) % 4]];
            (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x)
        };
        (1..4).all(|index| is_left_of_side(index) == is_left_of_side(0))
    }

    /// The mean of the corners.
    pub fn middle(&self) -> Pixel {
        self.0.iter().fold(Pixel::default(), |sum, at| Pixel::new(sum.x + at.x / 4.0, sum.y + at.y / 4.0))
    }

    /// The mean distance between matching corners.
    pub fn distance_to(&self, other: &Self) -> f64 {
        self.0.iter().zip(other.0).map(|(ours, theirs)| ours.distance_to(theirs)).sum::<f64>() / 4.0
    }

    /// The pixel for a place in the tag's own plane, in the units of [`UNIT_CORNERS`].
    pub fn pixel_at(&self, x: f64, y: f64) -> Pixel {
        let pixel = self.picture_from_tag().transform_point(&Point2::new(x, y));
        Pixel::new(pixel.x, pixel.y)
    }

    pub fn picture_from_tag(&self) -> Matrix3<f64> {
        let [a, b, c, d] = self.0.map(|corner| Vector3::new(corner.x, corner.y, 1.0));
        // Weights that make the corners a parallelogram in space: wa a + wc c = wb b + wd d.
        let volume = |p: &Vector3<f64>, q: &Vector3<f64>, r: &Vector3<f64>| p.dot(&q.cross(r));
        let (a, b, c, d) =
            (a * volume(&b, &c, &d), b * volume(&a, &c, &d), c * volume(&a, &b, &d), d * volume(&a, &b, &c));
        let homography = Matrix3::from_columns(&[b - a, d - a, a + c]);
        homography / homography[(2, 2)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tags_plane_passes_through_its_corners() {
        let quad = Quad([(10.0, 52.0), (48.0, 45.0), (44.0, 12.0), (14.0, 8.0)].map(|(x, y)| Pixel::new(x, y)));
        for (corner, (x, y)) in quad.0.into_iter().zip(UNIT_CORNERS) {
            assert!(quad.pixel_at(x, y).distance_to(corner) < 1e-9);
        }
    }

    #[test]
    fn tags_seen_from_a_low_angle_overlap_only_where_they_lie_on_each_other() {
        let at = |y: f64| {
            Quad([(0.0, 0.0), (60.0, 0.0), (60.0, 10.0), (0.0, 10.0)].map(|(x, down)| Pixel::new(x, y + down)))
        };
        assert!(at(0.0).overlaps(&at(3.0)));
        assert!(!at(0.0).overlaps(&at(12.0)));
    }
}
