//! Reads a kit's scale from its corner cards.
//!
//! The scale tags are sought where they must be, by their patterns. That reads smaller tags than the detector can, so a
//! view that shows any piece also shows the scale.

use std::collections::BTreeSet;

use anyhow::Result;

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Notice;
use tablesight_core::tags::scale::{Digit, KitScale, SCALE_TAG_MM};
use tablesight_frame::Picture;

use super::detection::Detection;
use super::quad::{Quad, UNIT_CORNERS};
use super::refine::refine;

pub enum Marking {
    /// `None` for cards with no scale tags.
    Read(Option<KitScale>),
    /// They have some, but nothing can be measured by them.
    Unclear(Notice<VisionFrame>),
}

pub fn read_marking(picture: &Picture, detections: &[Detection]) -> Result<Marking> {
    let mut ids = [BTreeSet::new(), BTreeSet::new()];
    for card in detections.iter().filter(|detection| detection.corner_card().is_some()) {
        for (digit, ids) in Digit::BOTH.into_iter().zip(&mut ids) {
            ids.extend(read_digit(picture, card, digit)?);
        }
    }
    let [tens, units] = ids.map(Vec::from_iter);
    Ok(match (&tens[..], &units[..]) {
        ([], []) => Marking::Read(None),
        (&[tens], &[units]) if let Some(scale) = KitScale::of_tags(tens, units) => Marking::Read(Some(scale)),
        ([], _) | (_, []) => Marking::Unclear(Notice::ScaleTagsCovered),
        _ => Marking::Unclear(Notice::MixedKits),
    })
}

/// In a soft picture several ids pass for one another, so the one that fits best is taken.
fn read_digit(picture: &Picture, card: &Detection, digit: Digit) -> Result<Option<u16>> {
    let Some(quad) = expected_quad(card, digit) else { return Ok(None) };
    let mut tags = Vec::new();
    for id in digit.ids() {
        tags.extend(refine(picture, id, quad)?);
    }
    Ok(tags.into_iter().min_by(|a, b| a.noise_px.total_cmp(&b.noise_px)).map(|measured| measured.id))
}

fn expected_quad(card: &Detection, digit: Digit) -> Option<Quad> {
    let left = card.tags.iter().min_by_key(|measured| measured.id)?;
    let right = card.tags.iter().max_by_key(|measured| measured.id)?;
    // The rectangle round whichever of the card's own tags were read.
    let known = Quad([left.quad.0[0], right.quad.0[1], right.quad.0[2], left.quad.0[3]]);
    let (left, right) = (card.tag(left), card.tag(right));
    let middle_mm = left.offset_mm.midpoint(right.offset_mm);
    let half_height_mm = left.size_mm / 2.0;
    let half_length_mm = right.offset_mm - middle_mm + half_height_mm;
    let (right_mm, up_mm) = digit.place_mm();
    Some(Quad(UNIT_CORNERS.map(|(x, y)| {
        let (x_mm, y_mm) = (right_mm + x * SCALE_TAG_MM / 2.0, up_mm + y * SCALE_TAG_MM / 2.0);
        known.pixel_at((x_mm - middle_mm) / half_length_mm, y_mm / half_height_mm)
    })))
}
