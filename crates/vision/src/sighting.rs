//! Tags gathered into the printed things that carry them.

use anyhow::Result;

use tablesight_core::geometry::{Camera, Pixel, VisionFrame, VisionSpot};
use tablesight_core::tags::{Printed, Tag};
use tablesight_frame::Picture;

use crate::detector::Detection;
use crate::quad::{Quad, UNIT_CORNERS};
use crate::refine::{Reading, refine};

/// One printed thing in the picture, by one of its tags or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub printed: Printed,
    pub readings: Vec<Reading>,
}

impl Sighting {
    /// Measures the kit's tags among `detections`, and pairs those that share a card.
    pub fn gather(picture: &Picture, detections: &[Detection]) -> Result<Vec<Self>> {
        let mut sightings: Vec<Self> = Vec::new();
        for &Detection { id, quad } in detections {
            let Some(printed) = Printed::with_tag(id) else { continue };
            let reading = refine(picture, id, quad)?.unwrap_or_else(|| Reading::rough(id, quad));
            match sightings.iter_mut().find(|known| known.printed == printed && known.has_room_for(&reading)) {
                Some(card) => card.readings.push(reading),
                None => sightings.push(Self { printed, readings: vec![reading] }),
            }
        }
        Ok(sightings)
    }

    /// Whether `reading` is this card's other tag, and not that of a second copy of the card.
    fn has_room_for(&self, reading: &Reading) -> bool {
        let [first] = self.readings.as_slice() else { return false };
        let (seen, other) = (self.tag(first), self.tag(reading));
        let expected = along(&first.quad, (other.offset_mm - seen.offset_mm) / seen.size_mm);
        first.id != reading.id && expected.distance_to(reading.quad.centre()) < first.quad.size()
    }

    /// Where on the printed thing a reading's tag is.
    pub fn tag(&self, reading: &Reading) -> Tag {
        let tags = self.printed.tags();
        tags.iter().copied().find(|tag| tag.id == reading.id).unwrap_or(tags[0])
    }

    /// Roughly where the thing's centre appears.
    pub fn centre(&self) -> Pixel {
        let count = self.readings.len() as f64;
        self.readings.iter().fold(Pixel::default(), |sum, reading| {
            let tag = self.tag(reading);
            let centre = along(&reading.quad, -tag.offset_mm / tag.size_mm);
            Pixel::new(sum.x + centre.x / count, sum.y + centre.y / count)
        })
    }

    pub fn corner_card(&self) -> Option<u8> {
        match self.printed {
            Printed::CornerCard(card) => Some(card),
            _ => None,
        }
    }
}

/// The pixel `sizes` tag widths to the right of a tag's centre. Perspective is too uncertain to carry that far.
fn along(quad: &Quad, sizes: f64) -> Pixel {
    let (centre, left, right) = (quad.centre(), quad.pixel_at(-1.0, 0.0), quad.pixel_at(1.0, 0.0));
    Pixel::new(centre.x + (right.x - left.x) * sizes, centre.y + (right.y - left.y) * sizes)
}

/// Where a printed thing lies: the centre of its printed face, and the direction of its right-hand side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub at: VisionSpot,
    pub heading: f64,
}

impl Pose {
    /// The corners of one of its tags, whose black edges each lose `bleed_mm` to the white around them.
    pub fn corners(&self, tag: Tag, print_scale: f64, bleed_mm: f64) -> [VisionSpot; 4] {
        let (half, offset) = (tag.size_mm * print_scale / 2.0 - bleed_mm, tag.offset_mm * print_scale);
        UNIT_CORNERS.map(|(x, y)| self.at.offset(self.heading, offset + x * half, y * half))
    }

    /// Where one of its tags should appear.
    pub fn quad(&self, tag: Tag, print_scale: f64, camera: &Camera<VisionFrame>) -> Option<Quad> {
        let [a, b, c, d] = self.corners(tag, print_scale, 0.0).map(|corner| camera.pixel_of(corner));
        Some(Quad([a?, b?, c?, d?]))
    }

    /// A first guess at the pose of something seen at height `z`.
    pub fn guess(sighting: &Sighting, camera: &Camera<VisionFrame>, z: f64) -> Option<Self> {
        let quad = sighting.readings.first()?.quad;
        let side = |x: f64| camera.spot_at(quad.pixel_at(x, 0.0), z);
        Some(Self { at: camera.spot_at(sighting.centre(), z)?, heading: side(-1.0)?.heading_to(side(1.0)?) })
    }
}
