//! Tags gathered into the printed things that carry them.

use anyhow::Result;

use tablesight_core::geometry::Pixel;
use tablesight_core::tags::{Printed, Tag};
use tablesight_frame::Picture;

use super::decoder::DecodedTag;
use super::quad::Quad;
use super::refine::{TagMeasurement, refine};

/// One printed thing in the picture, by one of its tags or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    pub printed: Printed,
    pub tags: Vec<TagMeasurement>,
}

impl Detection {
    /// Measures the kit's tags among `decoded`, and pairs those that share a card.
    pub fn gather(picture: &Picture, decoded: &[DecodedTag]) -> Result<Vec<Self>> {
        let mut detections = Vec::new();
        Self::gather_into(&mut detections, picture, decoded)?;
        Ok(detections)
    }

    pub fn gather_into(detections: &mut Vec<Self>, picture: &Picture, decoded: &[DecodedTag]) -> Result<()> {
        for &DecodedTag { id, quad } in decoded {
            let Some(printed) = Printed::with_tag(id) else { continue };
            let measured = refine(picture, id, quad)?.unwrap_or_else(|| TagMeasurement::rough(id, quad));
            match detections.iter_mut().find(|known| known.printed == printed && known.has_room_for(&measured)) {
                Some(card) => card.tags.push(measured),
                None => detections.push(Self { printed, tags: vec![measured] }),
            }
        }
        Ok(())
    }

    /// Whether `measured` is this card's other tag, and not that of a second copy of the card.
    fn has_room_for(&self, measured: &TagMeasurement) -> bool {
        let [first] = self.tags.as_slice() else { return false };
        let (seen, other) = (self.tag(first), self.tag(measured));
        let expected = along(&first.quad, (other.offset_mm - seen.offset_mm) / seen.size_mm);
        first.id != measured.id && expected.distance_to(measured.quad.centre()) < first.quad.size()
    }

    /// Where on the printed thing a measured tag is.
    pub fn tag(&self, measured: &TagMeasurement) -> Tag {
        let tags = self.printed.tags();
        tags.iter().copied().find(|tag| tag.id == measured.id).unwrap_or(tags[0])
    }

    /// Roughly where the thing's centre appears.
    pub fn centre(&self) -> Pixel {
        let count = self.tags.len() as f64;
        self.tags.iter().fold(Pixel::default(), |sum, measured| {
            let tag = self.tag(measured);
            let centre = along(&measured.quad, -tag.offset_mm / tag.size_mm);
            Pixel::new(sum.x + centre.x / count, sum.y + centre.y / count)
        })
    }

    /// Folds in a later detection of it, unless that has shifted by more than `unmoved_px` and their noise.
    pub fn averaged_with(mut self, later: Self, unmoved_px: f64) -> Self {
        let shift_px = |new: &TagMeasurement| {
            let old = self.tags.iter().find(|old| old.id == new.id)?;
            Some(old.quad.distance_to(&new.quad) - 2.0 * old.noise_px.hypot(new.noise_px))
        };
        if later.tags.iter().filter_map(shift_px).reduce(f64::max).is_none_or(|shift_px| shift_px > unmoved_px) {
            return later;
        }
        for new in later.tags {
            match self.tags.iter_mut().find(|old| old.id == new.id) {
                Some(old) => old.average_with(&new),
                None => self.tags.push(new),
            }
        }
        self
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
