//! Where a printed thing lies, and where its tags then appear.

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_core::tags::Tag;

use crate::detect::{Detection, UNIT_CORNERS};

/// The centre of its printed face, and the direction of its right-hand side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub at: VisionSpot,
    pub heading: f64,
}

impl Pose {
    /// The corners of one of its tags, on flat paper.
    pub fn corners(&self, tag: Tag, print_scale: f64) -> [VisionSpot; 4] {
        let half = tag.size_mm * print_scale / 2.0;
        UNIT_CORNERS.map(|(x, y)| self.at.offset(self.heading, tag.offset_mm * print_scale + x * half, y * half))
    }

    /// A first guess at the pose of something seen at height `z`.
    pub fn guess(detection: &Detection, camera: &Camera<VisionFrame>, z: f64) -> Option<Self> {
        let quad = detection.tags.first()?.quad;
        let side = |x: f64| camera.spot_at(quad.pixel_at(x, 0.0), z);
        Some(Self { at: camera.spot_at(detection.centre(), z)?, heading: side(-1.0)?.heading_to(side(1.0)?) })
    }
}

/// The corner cards' centres. One that was never found is taken to complete a parallelogram.
pub fn with_fourth_corner(cards: [Option<VisionSpot>; 4]) -> Vec<VisionSpot> {
    let mut corners: Vec<VisionSpot> = cards.into_iter().flatten().collect();
    if let [a, b, c] = corners[..] {
        let diagonals = [(a, b, c), (b, c, a), (c, a, b)];
        let longest = diagonals.into_iter().max_by(|x, y| x.0.distance_to(x.1).total_cmp(&y.0.distance_to(y.1)));
        let index = cards.iter().position(Option::is_none).unwrap_or(3);
        if let Some((from, to, opposite)) = longest {
            corners.insert(index, opposite.lerp(from.lerp(to, 0.5), 2.0));
        }
    }
    corners
}
