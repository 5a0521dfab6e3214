//! The table calibrating itself from its cards, and placing things with the result.

use anyhow::Result;
use nalgebra::{Matrix2, Vector3};

use tablesight_core::geometry::{Camera, GameFromVision, Lens, VisionFrame, VisionSpot};
use tablesight_core::observation::{CardLayout, Notice};
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{CORNER_CARDS, Printed};
use tablesight_frame::Picture;

use crate::first_guess::camera_over;
use crate::fit::{self, Doubt, Fit, Item, Prior, Rig, Shared, SharedMatrix};
use crate::kit_scale::{Marking, read_marking};
use crate::quad::Quad;
use crate::settings::PipelineSettings;
use crate::sighting::{Pose, Sighting};

/// A thing counts as raised when its apparent size says so by this many standard errors, and by this much at least.
const RAISED_BEYOND_NOISE: f64 = 3.5;
const LEAST_RAISE_MM: f64 = 12.0;
/// What no fit can see: paper that is not quite flat, or not printed quite true.
const PAPER_MM: f64 = 0.4;
/// A folded mast is not quite its height, nor quite upright.
const MAST_MM: f64 = 1.5;
/// A fit that misses tag corners by more than this many standard errors has not found the table.
const WORST_TYPICAL_MISS: f64 = 25.0;

/// A level tag, traced onto the table, is square. One narrower than this share of its length is on a toppled figure.
const LEAST_SQUARENESS: f64 = 0.65;

/// Where a sighting puts a printed thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Its printed face.
    pub pose: Pose,
    /// What it rests on: the table, or the top of scenery. A topper's is its figure's foot.
    pub foot: VisionSpot,
    /// The camera, lowered by any mast. Whatever its true height, the foot is on the line from here.
    pub seen_from: VisionSpot,
    pub error_mm: f64,
    /// It is higher than the table or any scenery drawn there: on a box, or in someone's hand.
    pub unsupported: bool,
}

/// A thing at the height that suits it best.
struct Resting {
    item: Item,
    mast_mm: f64,
    /// Any height that it clearly has, but too little to be granted.
    unexplained_mm: f64,
    unsupported: bool,
}

#[derive(Clone, Debug)]
pub struct Calibration {
    pub rig: Rig,
    pub kit_scale: Option<KitScale>,
    pub layout: CardLayout,
    prior: Prior,
    /// The sightings that fix the table frame. They stay true while the camera stays put, whatever happens to the cards.
    datum: Vec<Item>,
    doubt: SharedMatrix,
    noise_factor: f64,
}

impl Calibration {
    /// Says so if there are too few. Cards 0 and 1 define the table frame, and a third gives the table's plane.
    pub fn missing_cards(sightings: &[Sighting]) -> Option<Notice<VisionFrame>> {
        let is_found = |card: &u8| sightings.iter().any(|sighting| sighting.corner_card() == Some(*card));
        let found: Vec<u8> = (0..CORNER_CARDS).filter(is_found).collect();
        (!matches!(found[..], [0, 1, _, ..])).then_some(Notice::TooFewCornerCards { found })
    }

    /// Calibrates from one picture's sightings, or says what stands in the way.
    pub fn of_picture(
        picture: &Picture,
        sightings: &[Sighting],
        mirrored: bool,
        settings: &PipelineSettings,
    ) -> Result<Result<Self, Notice<VisionFrame>>> {
        if let Some(cause) = Self::missing_cards(sightings) {
            return Ok(Err(cause));
        }
        Ok(match read_marking(picture, sightings)? {
            Marking::Read(kit_scale) => {
                Self::new(sightings, picture.size(), mirrored, kit_scale, settings).ok_or(Notice::CornerCardsNotFlat)
            }
            Marking::Unclear(cause) => Err(cause),
        })
    }

    fn new(
        sightings: &[Sighting],
        size: (u32, u32),
        mirrored: bool,
        kit_scale: Option<KitScale>,
        settings: &PipelineSettings,
    ) -> Option<Self> {
        let best_of = |card: u8| {
            sightings
                .iter()
                .filter(|seen| seen.corner_card() == Some(card))
                .max_by_key(|seen| seen.readings.len())
                .cloned()
        };
        let print_scale = settings.print_scale_of(kit_scale);
        let cards: Vec<Sighting> = (0..CORNER_CARDS).filter_map(best_of).collect();
        let lens =
            settings.lens.as_ref().map_or_else(|| Lens::ordinary(size.0, size.1), |lens| lens.resized(size.0, size.1));
        let camera = camera_over(&cards, lens, mirrored, print_scale)?;
        let mut datum = Vec::new();
        for card in cards {
            let pose = Pose::guess(&card, &camera, 0.0)?;
            datum.push(Item::level(card, pose));
        }
        (datum[0].expected, datum[0].doubt_mm) = (VisionSpot::default(), Vector3::repeat(Item::SURE_MM));
        (datum[1].expected.y, datum[1].doubt_mm.y) = (0.0, Item::SURE_MM);
        let rig = Rig { camera, print_scale, bleed_mm: 0.0, chip_height_mm: 1.5 };
        let prior = first_prior(&rig, settings.lens.is_some());
        let layout = CardLayout { cards: Default::default(), print_scale };
        let rough = Self { rig, kit_scale, layout, prior, datum, doubt: SharedMatrix::zeros(), noise_factor: 1.0 };
        let mut settled = rough.settled(sightings, settings)?;
        for card in &settled.datum {
            // Adding zero keeps "-0.0" out of the saved table.
            let centre = [card.pose.at.x, card.pose.at.y].map(|mm| (mm * 10.0).round() / 10.0 + 0.0);
            settled.layout.cards.insert(card.sighting.corner_card()?, centre);
        }
        Some(settled)
    }

    /// The same lens and table frame, for a camera that has moved. `landmarks` are things whose places are known.
    pub fn moved_to(
        &self,
        camera: Camera<VisionFrame>,
        landmarks: Vec<(Sighting, Pose)>,
        settings: &PipelineSettings,
    ) -> Option<Self> {
        const LANDMARK_MM: f64 = 0.2;
        let datum = landmarks.into_iter().map(|(sighting, mut pose)| {
            pose.at.z -= self.rig.thickness(sighting.printed);
            Item { doubt_mm: Vector3::repeat(LANDMARK_MM), ..Item::level(sighting, pose) }
        });
        const LENS: usize = fit::SHARED - fit::FOCAL;
        let mut certainty = SharedMatrix::zeros();
        let lens_doubt = self.doubt.fixed_view::<LENS, LENS>(fit::FOCAL, fit::FOCAL).into_owned();
        certainty.fixed_view_mut::<LENS, LENS>(fit::FOCAL, fit::FOCAL).copy_from(&lens_doubt.cholesky()?.inverse());
        let prior = Prior { mean: self.rig.unknowns(), certainty };
        Self { rig: Rig { camera, ..self.rig.clone() }, prior, datum: datum.collect(), ..self.clone() }
            .settled(&[], settings)
    }

    pub fn camera(&self) -> &Camera<VisionFrame> {
        &self.rig.camera
    }

    /// Fits from a rough start, closing in on the readings' own noise so that no early misfit is taken for an outlier.
    fn settled(mut self, sightings: &[Sighting], settings: &PipelineSettings) -> Option<Self> {
        let mut fit = self.fit(Vec::new());
        for noise_factor in [300.0, 20.0, 4.0] {
            fit.noise_factor = noise_factor;
            fit.solve();
        }
        (self.rig, self.datum) = (fit.rig, fit.items);
        // Heights are unknown until the lens is, so for a start anything may be raised.
        let pieces = sightings.iter().filter(|sighting| sighting.corner_card().is_none());
        let pieces = pieces.filter_map(|sighting| {
            // A topper that may have either of two heights would mislead, until the lens can tell which.
            let [mast_mm] = settings.masts_mm(sighting.printed, self.rig.print_scale)[..] else { return None };
            let pose = Pose::guess(sighting, self.camera(), mast_mm)?;
            Some(Item { may_be_raised: true, ..Item::level(sighting.clone(), pose) })
        });
        let mut fit = self.fit(pieces.collect());
        for (noise_factor, height_doubt_mm) in [(10.0, 30.0), (3.0, 8.0), (1.5, 2.0)] {
            fit.noise_factor = noise_factor;
            fit.items.iter_mut().filter(|item| item.may_be_raised).for_each(|item| item.doubt_mm.z = height_doubt_mm);
            fit.solve();
        }
        self.adopt(fit)?;
        self.improve(sightings, settings);
        Some(self)
    }

    /// Refits to everything now in view. Pieces tell of the lens between the cards, and toppers of its focal length.
    pub fn improve(&mut self, sightings: &[Sighting], settings: &PipelineSettings) {
        for seen in sightings {
            let unmoved = |item: &&mut Item| {
                item.sighting.printed == seen.printed
                    && item.sighting.readings.len() <= seen.readings.len()
                    && item.sighting.centre().distance_to(seen.centre()) < 0.5
            };
            if let Some(item) = self.datum.iter_mut().find(unmoved) {
                item.sighting = seen.clone();
            }
        }
        let others = sightings.iter().filter(|seen| self.datum.iter().all(|item| item.sighting != **seen));
        let mut fit = self.fit(others.filter_map(|seen| Some(self.rest(seen, settings)?.item)).collect());
        fit.solve();
        // A failed refit leaves the calibration as it was.
        self.adopt(fit);
    }

    fn fit(&self, others: Vec<Item>) -> Fit {
        let items = self.datum.iter().cloned().chain(others).collect();
        Fit { rig: self.rig.clone(), prior: Some(self.prior.clone()), items, noise_factor: self.noise_factor }
    }

    fn adopt(&mut self, mut fit: Fit) -> Option<()> {
        fit.noise_factor = fit.typical_miss().max(1.0);
        if fit.noise_factor > WORST_TYPICAL_MISS || fit.rig.camera.position().z <= 0.0 {
            return None;
        }
        self.doubt = fit.doubt()?.shared;
        fit.items.truncate(self.datum.len());
        (self.rig, self.datum, self.noise_factor) = (fit.rig, fit.items, fit.noise_factor);
        Some(())
    }

    pub fn place(&self, sighting: &Sighting, settings: &PipelineSettings) -> Option<Placement> {
        let Resting { item, mast_mm, unexplained_mm, unsupported } = self.rest(sighting, settings)?;
        let (item, doubt) = self.fit_alone(item)?;
        let covariance = doubt.own[0] + doubt.follows[0] * self.doubt * doubt.follows[0].transpose();
        let spread_mm = covariance.fixed_view::<3, 3>(0, 0).trace().sqrt();
        let Pose { at, heading } = item.pose;
        let camera = self.rig.camera.position();
        Some(Placement {
            seen_from: VisionSpot::new(camera.x.round(), camera.y.round(), (camera.z - mast_mm).round()),
            pose: Pose { at: at.at_height(at.z + self.rig.thickness(sighting.printed)), heading },
            foot: at.at_height(((at.z - mast_mm) * 100.0).round().max(0.0) / 100.0),
            error_mm: (2.0 * spread_mm)
                .hypot(if sighting.printed.is_topper() { MAST_MM } else { PAPER_MM })
                .hypot(unexplained_mm),
            unsupported,
        })
    }

    /// Decides what a thing rests on, and how tall its mast is.
    fn rest(&self, sighting: &Sighting, settings: &PipelineSettings) -> Option<Resting> {
        sighting.readings.iter().find(|reading| self.squareness(&reading.quad) > Some(LEAST_SQUARENESS))?;
        let at_height = |z: f64| Some(Item::level(sighting.clone(), Pose::guess(sighting, self.camera(), z)?));
        let masts_mm = settings.masts_mm(sighting.printed, self.rig.print_scale);
        let start = at_height(masts_mm[0])?;
        if matches!(sighting.printed, Printed::CornerCard(_)) {
            return Some(Resting { item: start, mast_mm: 0.0, unexplained_mm: 0.0, unsupported: false });
        }
        let (free, doubt) = self.fit_alone(Item { doubt_mm: Vector3::repeat(Item::UNKNOWN_MM), ..start })?;
        let (tag_mm, noise_mm) = (free.pose.at.z, doubt.own[0][(2, 2)].sqrt());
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
                    return Some(Resting { item, mast_mm, unexplained_mm: 0.0, unsupported: false });
                }
            }
        }
        // Nothing can be below the table, but a mast can be shorter than was said.
        let misfit_mm = if sighting.printed.is_topper() { height_mm.abs() } else { height_mm };
        Some(if misfit_mm > slack_mm {
            Resting { item: free, mast_mm: mast_mm.min(tag_mm), unexplained_mm: 0.0, unsupported: height_mm > 0.0 }
        } else {
            let unexplained_mm = (misfit_mm - 2.0 * noise_mm).max(0.0);
            Resting { item: at_height(mast_mm)?, mast_mm, unexplained_mm, unsupported: false }
        })
    }

    fn squareness(&self, quad: &Quad) -> Option<f64> {
        let [a, b, c, d] = quad.0.map(|corner| self.camera().spot_at(corner, 0.0));
        let (a, b, c, d) = (a?, b?, c?, d?);
        let spans = Matrix2::new(c.x - a.x, d.x - b.x, c.y - a.y, d.y - b.y).singular_values();
        Some(spans.min() / spans.max())
    }

    fn fit_alone(&self, item: Item) -> Option<(Item, Doubt)> {
        let mut fit =
            Fit { rig: self.rig.clone(), prior: None, items: vec![item], noise_factor: 30.0 * self.noise_factor };
        fit.solve();
        fit.noise_factor = self.noise_factor;
        fit.solve();
        // A thing that fits worse than the rest, such as a curled card, is that much less sure.
        fit.noise_factor = fit.noise_factor.max(fit.typical_miss());
        let doubt = fit.doubt()?;
        Some((fit.items.pop()?, doubt))
    }
}

/// Seen from straight above, focal length barely shows, so it is held near an ordinary webcam's unless the picture
/// says otherwise. A calibrated lens is held fast.
fn first_prior(rig: &Rig, calibrated: bool) -> Prior {
    let side = f64::from(rig.camera.lens.width.max(rig.camera.lens.height));
    let loosely = if calibrated { 1e-4 } else { 1.0 };
    let mut spread = Shared::repeat(f64::INFINITY);
    spread[fit::FOCAL] = 0.15 * loosely;
    spread.fixed_rows_mut::<2>(fit::CENTRE).fill(0.008 * side * loosely);
    spread.fixed_rows_mut::<2>(fit::RADIAL).fill(0.2 * loosely);
    spread[fit::BLEED] = 0.1;
    spread[fit::CHIP_HEIGHT] = 1.5;
    Prior { mean: rig.unknowns(), certainty: SharedMatrix::from_diagonal(&spread.map(|spread| spread.powi(-2))) }
}
