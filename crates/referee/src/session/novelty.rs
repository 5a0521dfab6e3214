//! Vision goes on sharpening its figures while nothing moves, mostly by less than anyone could see.

use std::mem::discriminant;

use tablesight_core::geometry::{Pixel, VisionFrame};
use tablesight_core::observation::Observation;
use tablesight_core::table::Piece;

/// A better measurement is taken once it differs by this much.
const WORTH_TAKING_MM: f64 = 0.5;
const WORTH_TAKING_PX: f64 = 1.0;

pub(super) fn is_news(now: &Observation<VisionFrame>, before: &Observation<VisionFrame>) -> bool {
    !(tell_the_same(now, before) && measure_the_same(now, before))
}

fn tell_the_same(a: &Observation<VisionFrame>, b: &Observation<VisionFrame>) -> bool {
    let notices = |observation: &Observation<VisionFrame>| -> Vec<String> {
        observation.notices.iter().map(ToString::to_string).collect()
    };
    let cards = |observation: &Observation<VisionFrame>| observation.corner_cards.each_ref().map(discriminant);
    a.revision == b.revision
        && a.layout == b.layout
        && a.table_in_view == b.table_in_view
        && a.camera.is_some() == b.camera.is_some()
        && a.quality.is_some() == b.quality.is_some()
        && a.table.corners.len() == b.table.corners.len()
        && cards(a) == cards(b)
        && notices(a) == notices(b)
}

fn measure_the_same(a: &Observation<VisionFrame>, b: &Observation<VisionFrame>) -> bool {
    let near = |a: f64, b: f64| (a - b).abs() < WORTH_TAKING_MM;
    let same_piece = |(a, b): (&Piece<VisionFrame>, &Piece<VisionFrame>)| {
        near(a.at.distance_to(b.at), 0.0) && near(a.error_mm, b.error_mm) && !a.has_turned_from(b)
    };
    a.table.pieces.iter().zip(&b.table.pieces).all(same_piece)
        && a.quality.zip(b.quality).is_none_or(|(a, b)| near(a.range_error_mm, b.range_error_mm))
        && corner_pixels(a).zip(corner_pixels(b)).all(|(a, b)| a.distance_to(b) < WORTH_TAKING_PX)
}

fn corner_pixels(observation: &Observation<VisionFrame>) -> impl Iterator<Item = Pixel> {
    observation.table.corners.iter().filter_map(|&corner| observation.camera.as_ref()?.pixel_of(corner))
}
