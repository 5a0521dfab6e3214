//! Where a detection puts a printed thing, what it rests on, and how sure that is.

use nalgebra::{Matrix2, Vector2, Vector3};

use tablesight_core::geometry::{Camera, GameFromVision, VisionFrame, VisionSpot};
use tablesight_core::tags::Printed;
use tablesight_core::tags::marker::{self, Marker, nearest_tab_mm};
use tablesight_core::tags::scale::KitScale;

use super::bundle::{BundleAdjustment, Covariance};
use super::calibration::Calibration;
use super::item::Item;
use super::lift::Lift;
use super::pose::Pose;
use crate::detect::{Detection, Quad, TagMeasurement};
use crate::settings::PipelineSettings;

/// A thing counts as raised when its apparent size says so by this many standard errors, and by this much at least.
const RAISED_BEYOND_NOISE: f64 = 3.5;
const LEAST_RAISE_MM: f64 = 12.0;
/// What no fit can see: paper that is not printed quite true.
const PAPER_MM: f64 = 0.4;
/// Paper that is bent may be creased or bowed, and the fit cannot tell which. This share of its curl is in doubt.
const CURL_DOUBT: f64 = 0.15;
/// A folded mast is not quite its height, nor quite upright.
const MAST_MM: f64 = 1.5;
/// A level tag, traced onto the table, is square. One narrower than this share of its length is on a toppled figure.
const LEAST_SQUARENESS: f64 = 0.65;
/// A tag that looks this much too small is below the table, on a screen, or from a smaller kit.
const UNDERSIZED: f64 = 0.92;
/// Between the corner cards nothing can be below the table, but no print is so much smaller than the rest.
const LEAST_SIZE: f64 = 0.7;
/// The table is sure to reach this far beyond the corner cards' centres.
const TABLE_MARGIN_MM: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// The table, or scenery that was drawn.
    Known,
    /// It is higher than that: on a box, or in someone's hand.
    Unknown,
    /// It is taken to be on the table, but looks too small for that.
    Undersized,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its printed face.
    pub pose: Pose,
    /// What it rests on: the table, or the top of scenery. A topper's or a marker's is its figure's foot.
    pub foot: VisionSpot,
    /// The camera, lowered by any mast. Whatever its true height, the foot is on the line from here.
    pub seen_from: VisionSpot,
    pub error_mm: f64,
    pub support: Support,
    pub is_between_cards: bool,
}

/// A detection in the table's frame, where it stays true however the camera moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub printed: Printed,
    pub print_scale: f64,
    pub placement: Placement,
    /// Each measured tag, with its corners traced onto the level of the printed face.
    pub tags: Vec<(TagMeasurement, [VisionSpot; 4])>,
}

impl Located {
    /// Takes its tags from a detection of it in the same place.
    pub fn retrace(&mut self, detection: &Detection, camera: &Camera<VisionFrame>) {
        let traced = |tag: &TagMeasurement| Some((*tag, tag.quad.traced(camera, self.placement.pose.at.z)?));
        self.tags = detection.tags.iter().filter_map(traced).collect();
    }

    /// Its measured tags, as a camera would show them.
    pub fn detection(&self, camera: &Camera<VisionFrame>) -> Detection {
        let in_view = |(tag, corners): &(TagMeasurement, _)| {
            Some(TagMeasurement { quad: Quad::seen_by(camera, corners)?, ..*tag })
        };
        Detection { printed: self.printed, tags: self.tags.iter().filter_map(in_view).collect() }
    }
}

/// A thing at the height that suits it best.
struct Resting {
    item: Item,
    mast_mm: f64,
    /// How far its paper is off the ground, and how far that and its place may be out.
    lift: Lift,
    support: Support,
}

impl Calibration {
    /// `None` for a tag that is toppled, or off the table.
    pub fn locate(&self, detection: &Detection, settings: &PipelineSettings) -> Option<Located> {
        let detection = &self.sized(detection);
        let placement = self.place(detection, settings)?;
        let print_scale = self.rig.scale_of(detection.printed);
        let mut located = Located { printed: detection.printed, print_scale, placement, tags: Vec::new() };
        located.retrace(detection, self.camera());
        Some(located)
    }

    /// A marker's tab has one of a few sizes, whatever the rest of the kit was enlarged by.
    pub(super) fn sized(&self, detection: &Detection) -> Detection {
        let mut sized = detection.clone();
        if let (Printed::Marker(marker), Some((_, size))) = (&mut sized.printed, self.apparent_size(detection)) {
            let enlarged = self.kit_scale.map_or(1.0, KitScale::factor);
            *marker = Marker::new(marker.figure, nearest_tab_mm(marker.tab_mm() * size * enlarged) / enlarged);
        }
        sized
    }

    /// Where each of a thing's tags should appear, measured or not.
    pub fn quads_of(&self, located: &Located) -> impl Iterator<Item = (u16, Quad)> {
        located.printed.tags().into_iter().filter_map(|tag| {
            let measured = located.tags.iter().find(|(measured, _)| measured.id == tag.id);
            let flat = || located.placement.pose.corners(tag, located.print_scale);
            Some((tag.id, Quad::seen_by(self.camera(), &measured.map_or_else(flat, |(_, corners)| *corners))?))
        })
    }

    fn place(&self, detection: &Detection, settings: &PipelineSettings) -> Option<Placement> {
        let Resting { item, mast_mm, lift, support } = self.rest(detection, settings)?;
        let alone = self.fit_alone(item);
        let Covariance { own, follows, .. } = alone.covariance()?;
        let covariance = own[0] + follows[0] * self.covariance * follows[0].transpose();
        let spread_mm = covariance.fixed_view::<3, 3>(0, 0).trace().sqrt();
        let Pose { at, heading } = alone.items[0].pose;
        let camera = self.camera().position();
        let paper_mm = if detection.printed.is_topper() { MAST_MM } else { PAPER_MM };
        let reach_mm = match detection.printed {
            Printed::Marker(marker) => {
                marker::reach_mm(marker.tab_mm() * self.rig.piece_scale, settings.base_length_mm(marker.figure))
            }
            _ => 0.0,
        };
        Some(Placement {
            seen_from: VisionSpot::new(camera.x.round(), camera.y.round(), (camera.z - mast_mm).round()),
            pose: Pose { at: at.at_height(at.z + self.rig.thickness(detection.printed)), heading },
            foot: at.step(heading, reach_mm).at_height(((at.z - mast_mm - lift.mm) * 100.0).round().max(0.0) / 100.0),
            error_mm: (2.0 * spread_mm)
                .hypot(paper_mm)
                .hypot(2.0 * covariance[(3, 3)].sqrt() * reach_mm)
                .hypot(CURL_DOUBT * alone.items[0].curl_mm.amax())
                .hypot(2.0 * lift.sigma_mm * self.parallax(at))
                .hypot(lift.unexplained_mm),
            support,
            is_between_cards: self.is_between_cards(at),
        })
    }

    /// How far a place seems to shift for each millimetre that it is raised.
    fn parallax(&self, at: VisionSpot) -> f64 {
        let camera = self.camera().position();
        at.flat_distance_to(camera) / (camera.z - at.z)
    }

    fn is_between_cards(&self, at: VisionSpot) -> bool {
        self.card_outline().distance_to(at) < TABLE_MARGIN_MM
    }

    /// Where a thing would be if it lay on the table, and how large its tags then are, as a share of their size.
    pub(super) fn apparent_size(&self, detection: &Detection) -> Option<(VisionSpot, f64)> {
        let z = self.rig.thickness(detection.printed);
        let mut size = 0.0;
        for tag in &detection.tags {
            let spans = spans_mm(&tag.quad.traced(self.camera(), z)?);
            let printed_mm =
                detection.tag(tag).size_mm * self.rig.scale_of(detection.printed) - 2.0 * self.rig.bleed_mm;
            size += spans.product().sqrt() / printed_mm / detection.tags.len() as f64;
        }
        Some((self.camera().spot_at(detection.centre(), z)?, size))
    }

    /// Whether it is not plainly on a chair, a shelf or a screen.
    pub(super) fn may_be_on_table(&self, detection: &Detection) -> bool {
        let Some((at, size)) = self.apparent_size(detection) else { return false };
        let height_mm = self.camera().position().z * (1.0 - 1.0 / size);
        if self.is_between_cards(at) {
            return size > LEAST_SIZE;
        }
        // Whatever is raised looks further out than it is.
        let raised_at = self.camera().spot_at(detection.centre(), height_mm);
        let is_level =
            (UNDERSIZED..1.0 / UNDERSIZED).contains(&size) || detection.printed.is_topper() && size > UNDERSIZED;
        is_level || size > 1.0 && raised_at.is_some_and(|at| self.is_between_cards(at))
    }

    /// A thing that can tell a fit something.
    pub(super) fn item_at_rest(&self, detection: &Detection, settings: &PipelineSettings) -> Option<Item> {
        self.rest(detection, settings)
            .filter(|resting| resting.support != Support::Undersized)
            .map(|resting| resting.item)
    }

    /// Decides what a thing rests on, and how tall its mast is.
    fn rest(&self, detection: &Detection, settings: &PipelineSettings) -> Option<Resting> {
        let is_square = |tag: &TagMeasurement| {
            let spans = tag.quad.traced(self.camera(), 0.0).map(|corners| spans_mm(&corners));
            spans.is_some_and(|spans| spans.min() > LEAST_SQUARENESS * spans.max())
        };
        if !detection.tags.iter().any(is_square) || !self.may_be_on_table(detection) {
            return None;
        }
        let at_height = |z: f64| Some(Item::level(detection.clone(), Pose::guess(detection, self.camera(), z)?));
        let resting =
            |item: Item, mast_mm: f64, support: Support| Resting { item, mast_mm, lift: Lift::default(), support };
        let masts_mm = settings.masts_mm(detection.printed, self.rig.piece_scale);
        let start = at_height(masts_mm[0])?;
        if self.apparent_size(detection)?.1 < UNDERSIZED {
            return Some(resting(start, masts_mm[0], Support::Undersized));
        }
        let mut free = self.fit_alone(Item { sigma_mm: Vector3::repeat(Item::UNKNOWN_MM), ..start });
        let noise_mm = free.own_covariance()?[(2, 2)].sqrt();
        let free = free.items.pop()?;
        let tag_mm = free.pose.at.z;
        let slack_mm = LEAST_RAISE_MM.max(RAISED_BEYOND_NOISE * noise_mm);
        let mast_mm = masts_mm.iter().copied().min_by(|a, b| (tag_mm - a).abs().total_cmp(&(tag_mm - b).abs()))?;
        let height_mm = tag_mm - mast_mm;
        for scenery in &settings.scenery {
            for &mast_mm in &masts_mm {
                let off_by = (tag_mm - mast_mm - scenery.height_mm).abs();
                if off_by < slack_mm
                    && off_by < height_mm.abs()
                    && let Some(item) = at_height(scenery.height_mm + mast_mm)
                    && scenery.outline.contains(item.pose.at.in_frame(&GameFromVision::identity()))
                {
                    return Some(resting(item, mast_mm, Support::Known));
                }
            }
        }
        // Nothing can be below the table, but a mast can be shorter than was said.
        let misfit_mm = if detection.printed.is_topper() { height_mm.abs() } else { height_mm };
        Some(if misfit_mm > slack_mm {
            resting(free, mast_mm.min(tag_mm), if height_mm > 0.0 { Support::Unknown } else { Support::Known })
        } else {
            let lift = Lift::of(detection.printed, misfit_mm, noise_mm, self.parallax(free.pose.at));
            Resting { lift, ..resting(at_height(mast_mm + lift.mm)?, mast_mm, Support::Known) }
        })
    }

    fn fit_alone(&self, item: Item) -> BundleAdjustment {
        let noise_factor = 30.0 * self.noise_factor;
        let mut bundle = BundleAdjustment { rig: self.rig.clone(), prior: None, items: vec![item], noise_factor };
        bundle.solve();
        bundle.noise_factor = self.noise_factor;
        bundle.solve();
        // A thing that fits worse than the rest, such as a creased card, is that much less sure.
        bundle.noise_factor = bundle.noise_factor.max(bundle.mean_residual());
        bundle
    }
}

/// How wide a square looks, the way that it looks widest and the way that it looks narrowest.
fn spans_mm([a, b, c, d]: &[VisionSpot; 4]) -> Vector2<f64> {
    Matrix2::new(c.x - a.x, d.x - b.x, c.y - a.y, d.y - b.y).singular_values() / std::f64::consts::SQRT_2
}
