//! A camera over a table, fitted to the tags that it sees.

use nalgebra::Vector3;

use tablesight_core::geometry::{Camera, Lens, Polygon, VisionFrame, VisionSpot};
use tablesight_core::observation::CardLayout;
use tablesight_core::tags::scale::KitScale;

use super::bundle::BundleAdjustment;
use super::first_guess::camera_over;
use super::item::Item;
use super::pose::{Pose, with_fourth_corner};
use super::rig::{Freedom, Prior, Rig, SharedMatrix};
use crate::detect::{Detection, Quad};
use crate::settings::PipelineSettings;

/// A fit that misses tag corners by more than this many standard errors has not found the table.
const WORST_TYPICAL_RESIDUAL: f64 = 25.0;

#[derive(Clone, Debug)]
pub struct Calibration {
    pub rig: Rig,
    pub kit_scale: Option<KitScale>,
    pub layout: CardLayout,
    /// A lens was given, and the picture shows that it is not this one's.
    pub overrules_lens: bool,
    outline: Polygon<VisionFrame>,
    pub(super) freedom: Freedom,
    prior: Prior,
    /// What fixes the table frame, as `datum_camera` saw it. It stays true whatever happens to the cards.
    datum: Vec<Item>,
    datum_camera: Camera<VisionFrame>,
    pub(super) covariance: SharedMatrix,
    /// The measurements' errors are this many times what they claim.
    pub(super) noise_factor: f64,
}

impl Calibration {
    /// From three or four corner cards alone, starting with 0 and 1.
    pub(super) fn of_cards(
        cards: &[Detection],
        lens: Lens,
        mirrored: bool,
        print_scale: f64,
        freedom: Freedom,
    ) -> Option<Self> {
        let camera = camera_over(cards, lens, mirrored, print_scale)?;
        let mut datum = Vec::new();
        for card in cards {
            datum.push(Item::level(card.clone(), Pose::guess(card, &camera, 0.0)?));
        }
        datum[0].expected = VisionSpot::default();
        datum[0].sigma_mm = Vector3::repeat(Item::SURE_MM);
        datum[1].expected.y = 0.0;
        datum[1].sigma_mm.y = Item::SURE_MM;
        let rig = Rig::new(camera.clone(), print_scale);
        let mut calibration = Self {
            prior: Prior::around(&rig, freedom),
            rig,
            kit_scale: None,
            layout: CardLayout { cards: Default::default(), print_scale },
            overrules_lens: false,
            outline: Polygon::new([]),
            freedom,
            datum,
            datum_camera: camera,
            covariance: SharedMatrix::zeros(),
            noise_factor: 1.0,
        };
        calibration.settle_datum();
        Some(calibration)
    }

    /// The same table frame for a camera that has moved. `landmarks` are things whose places are known.
    pub fn moved_to(&self, camera: Camera<VisionFrame>, landmarks: Vec<(Detection, Pose)>) -> Option<Self> {
        const LANDMARK_MM: f64 = 0.2;
        let datum = landmarks.into_iter().map(|(detection, mut pose)| {
            pose.at.z -= self.rig.thickness(detection.printed);
            Item { sigma_mm: Vector3::repeat(LANDMARK_MM), ..Item::level(detection, pose) }
        });
        let rig = Rig { camera, ..self.rig.clone() };
        let prior = if rig.camera.lens == self.camera().lens {
            Prior::after(&rig, &self.covariance)?
        } else {
            Prior::around(&rig, Freedom { lens: true, ..self.freedom })
        };
        let mut moved = Self { rig, prior, datum: datum.collect(), ..self.clone() };
        moved.settle_datum();
        let mut bundle = moved.bundle(Vec::new());
        bundle.solve();
        moved.adopt(bundle)?;
        Some(moved)
    }

    pub fn camera(&self) -> &Camera<VisionFrame> {
        &self.rig.camera
    }

    /// The outline through the corner cards as they first lay.
    pub fn card_outline(&self) -> &Polygon<VisionFrame> {
        &self.outline
    }

    /// Closes in on the measurements' own noise from a rough start, so that no early misfit is taken for an outlier.
    fn settle_datum(&mut self) {
        let mut bundle = self.bundle(Vec::new());
        for noise_factor in [300.0, 20.0, 4.0] {
            bundle.noise_factor = noise_factor;
            bundle.solve();
        }
        self.take_solution(bundle);
    }

    /// How far the corner cards are from fitting one flat table: the worst tag's residual.
    pub(super) fn worst_card_residual(&self) -> f64 {
        let residuals = self.datum.iter().flat_map(|card| card.residuals(&self.rig, &card.unknowns()));
        residuals.map(|residual| residual.norm()).fold(0.0, f64::max)
    }

    /// Says that the pieces were printed about `ratio` times as large as the corner cards.
    pub(super) fn free_piece_scale(&mut self, ratio: f64) {
        self.freedom.piece_scale = true;
        self.rig.piece_scale = self.rig.card_scale * ratio;
        self.prior.free_piece_scale(ratio);
    }

    /// Fits the pieces too, and gives that fit, by which two calibrations can be compared.
    pub(super) fn settle(&mut self, pieces: &[Detection], settings: &PipelineSettings) -> Option<BundleAdjustment> {
        // Heights are unknown until the lens is, so for a start anything may be raised.
        let items = pieces.iter().filter_map(|piece| {
            // A topper that may have either of two heights would mislead, until the lens can tell which.
            let [mast_mm] = settings.masts_mm(piece.printed, self.rig.piece_scale)[..] else { return None };
            let pose = Pose::guess(piece, self.camera(), mast_mm)?;
            Some(Item { may_be_raised: true, ..Item::level(piece.clone(), pose) })
        });
        let mut bundle = self.bundle(items.collect());
        for (noise_factor, height_sigma_mm) in [(10.0, 30.0), (3.0, 8.0), (1.5, 2.0)] {
            bundle.noise_factor = noise_factor;
            for item in bundle.items.iter_mut().filter(|item| item.may_be_raised) {
                item.sigma_mm.z = height_sigma_mm;
            }
            bundle.solve();
        }
        self.adopt(bundle.clone())?;
        Some(bundle)
    }

    /// Multiplies every length, for corner cards that turn out to be another size.
    pub(super) fn rescale(&mut self, factor: f64) {
        let scaled = |at: VisionSpot| VisionSpot::new(at.x * factor, at.y * factor, at.z * factor);
        self.rig.camera.camera_from_table.translation.vector *= factor;
        self.rig.card_scale *= factor;
        self.rig.piece_scale *= factor;
        self.datum_camera = self.rig.camera.clone();
        for card in &mut self.datum {
            card.pose.at = scaled(card.pose.at);
            card.expected = scaled(card.expected);
        }
    }

    /// Writes down where the corner cards lie, which names this table frame.
    pub(super) fn note_layout(&mut self) {
        // Adding zero keeps "-0.0" out of the saved table.
        let rounded = |at: VisionSpot| [at.x, at.y].map(|mm| (mm * 10.0).round() / 10.0 + 0.0);
        let cards = self.datum.iter().filter_map(|card| Some((card.detection.corner_card()?, rounded(card.pose.at))));
        self.layout.cards = cards.collect();
        let centres = [0, 1, 2, 3].map(|card| self.layout.cards.get(&card).map(|&[x, y]| VisionSpot::on_table(x, y)));
        self.outline = Polygon::around(&with_fourth_corner(centres), 0.0);
    }

    /// Refits to everything now in view. Pieces tell of the lens between the cards, and toppers of its focal length.
    pub fn improve(&mut self, detections: &[Detection], settings: &PipelineSettings) {
        self.bring_datum_into_view();
        for seen in detections {
            let unmoved = |item: &&mut Item| {
                item.detection.printed == seen.printed
                    && item.detection.tags.len() <= seen.tags.len()
                    && item.detection.centre().distance_to(seen.centre()) < 0.5
            };
            if let Some(item) = self.datum.iter_mut().find(unmoved) {
                item.detection = seen.clone();
            }
        }
        let others = detections.iter().filter(|seen| self.datum.iter().all(|item| item.detection != **seen));
        let mut bundle = self.bundle(others.filter_map(|seen| self.item_at_rest(seen, settings)).collect());
        bundle.solve();
        // A failed refit leaves the calibration as it was.
        self.adopt(bundle);
    }

    fn bring_datum_into_view(&mut self) {
        if self.datum_camera == self.rig.camera {
            return;
        }
        for item in &mut self.datum {
            for tag in &mut item.detection.tags {
                let corners = tag.quad.traced(&self.datum_camera, item.pose.at.z);
                tag.quad = corners.and_then(|corners| Quad::seen_by(&self.rig.camera, &corners)).unwrap_or(tag.quad);
            }
        }
        self.datum_camera = self.rig.camera.clone();
    }

    fn bundle(&self, others: Vec<Item>) -> BundleAdjustment {
        let items = self.datum.iter().cloned().chain(others).collect();
        BundleAdjustment {
            rig: self.rig.clone(),
            prior: Some(self.prior.clone()),
            items,
            noise_factor: self.noise_factor,
        }
    }

    fn adopt(&mut self, mut bundle: BundleAdjustment) -> Option<()> {
        bundle.noise_factor = bundle.typical_residual().max(1.0);
        if bundle.noise_factor > WORST_TYPICAL_RESIDUAL || bundle.rig.camera.position().z <= 0.0 {
            return None;
        }
        self.covariance = bundle.covariance()?.shared;
        self.noise_factor = bundle.noise_factor;
        self.take_solution(bundle);
        Some(())
    }

    fn take_solution(&mut self, mut bundle: BundleAdjustment) {
        bundle.items.truncate(self.datum.len());
        self.datum = bundle.items;
        self.datum_camera = bundle.rig.camera.clone();
        self.rig = bundle.rig;
    }
}
