//! Whether the camera has moved, and where to.

use anyhow::Result;
use nalgebra::{IsometryMatrix3, Rotation3, Translation3, Vector3};
use opencv::calib3d;
use opencv::core::{CV_64F, Mat, MatExprTraitConst, MatTraitConstManual, Point2d, Point3d, Vector, no_array};

use tablesight_core::geometry::{Camera, Pixel, VisionFrame, VisionSpot};

use crate::calibration::Calibration;
use crate::likeness::is_unique;
use crate::refine::refine;
use crate::settings::PipelineSettings;
use crate::sighting::{Pose, Sighting};
use crate::thing::{Look, State, Thing, UNMOVED_PX};

/// A corner card's vote counts for this many pieces: it is larger, and meant to stay put.
const CARD_VOTES: usize = 3;
/// Two corner cards, or one and two pieces, or five pieces.
const LEAST_VOTES: usize = 5;

/// Whether enough is exactly where it was to show that the camera is too. A card or two may be covered or moved.
pub fn camera_is_steady(things: &[Thing], look: &Look) -> Result<bool> {
    let (cards, pieces): (Vec<&Thing>, Vec<&Thing>) =
        things.iter().filter(|thing| thing.state == State::Seen).partition(|thing| thing.kind().is_none());
    let (mut steady, mut shifted) = (0, 0);
    for (thing, votes) in
        cards.into_iter().map(|card| (card, CARD_VOTES)).chain(pieces.into_iter().map(|piece| (piece, 1)))
    {
        let Some(old) = thing.sighting.readings.first() else { continue };
        let Some(new) = refine(look.picture, old.id, old.quad)? else { continue };
        let sighting = Sighting { printed: thing.printed(), readings: vec![new] };
        *if thing.shift_px(&sighting).is_some_and(|shift| shift < UNMOVED_PX) { &mut steady } else { &mut shifted } +=
            votes;
        if steady >= LEAST_VOTES + shifted {
            return Ok(true);
        }
    }
    Ok(steady >= CARD_VOTES && steady > 2 * shifted)
}

/// The calibration that most of the known `things` agree on, given where they now appear.
pub fn follow_camera(
    calibration: &Calibration,
    things: &[Thing],
    sightings: &[Sighting],
    settings: &PipelineSettings,
) -> Option<Calibration> {
    /// Pairs are tried among this many, corner cards first.
    const MOST_SEEDS: usize = 8;
    let landmarks = sightings.iter().filter(|sighting| is_unique(sighting.printed)).filter_map(|sighting| {
        let pose = things.iter().find(|thing| thing.printed() == sighting.printed)?.placement.pose;
        Some(Landmark { sighting, pose, print_scale: calibration.rig.print_scale })
    });
    let mut landmarks: Vec<Landmark> = landmarks.collect();
    landmarks.sort_by_key(|landmark| landmark.sighting.printed);
    let seeds = landmarks.len().min(MOST_SEEDS);
    let pairs = (0..seeds).flat_map(|second| (0..second).map(move |first| (first, second)));
    let agreements = pairs.filter_map(|(first, second)| {
        let mut agreeing = vec![landmarks[first], landmarks[second]];
        let mut camera = calibration.camera().clone();
        for within_cells in [2.0, 0.6] {
            camera = camera_seeing(&agreeing, &camera)?;
            agreeing =
                landmarks.iter().copied().filter(|landmark| landmark.agrees_with(&camera, within_cells)).collect();
        }
        Some((agreeing.iter().map(Landmark::votes).sum::<usize>(), camera, agreeing))
    });
    let (votes, camera, agreeing) = agreements.max_by_key(|(votes, ..)| *votes)?;
    // Any two cards at about their old distance fit some camera, at a wrong scale. They must outvote the other two.
    let cards = |landmarks: &[Landmark]| landmarks.iter().filter(|landmark| landmark.is_card()).count();
    if votes < LEAST_VOTES || votes <= CARD_VOTES * (cards(&landmarks) - cards(&agreeing)) {
        return None;
    }
    let agreeing = agreeing.into_iter().map(|landmark| (landmark.sighting.clone(), landmark.pose));
    calibration.moved_to(camera, agreeing.collect(), settings)
}

#[derive(Clone, Copy)]
struct Landmark<'a> {
    sighting: &'a Sighting,
    pose: Pose,
    print_scale: f64,
}

impl Landmark<'_> {
    fn is_card(&self) -> bool {
        self.sighting.corner_card().is_some()
    }

    fn votes(&self) -> usize {
        if self.is_card() { CARD_VOTES } else { 1 }
    }

    fn corners(&self) -> impl Iterator<Item = (VisionSpot, Pixel)> + '_ {
        self.sighting.readings.iter().flat_map(|reading| {
            self.pose.corners(self.sighting.tag(reading), self.print_scale, 0.0).into_iter().zip(reading.quad.0)
        })
    }

    fn agrees_with(&self, camera: &Camera<VisionFrame>, within_cells: f64) -> bool {
        const CELL_MM: f64 = 2.75;
        let near = |spot: VisionSpot, pixel: Pixel| {
            Some(camera.spot_at(pixel, spot.z)?.distance_to(spot) < within_cells * CELL_MM)
        };
        self.corners().all(|(spot, pixel)| near(spot, pixel).unwrap_or(false))
    }
}

/// A camera with the lens of `like`, placed so as to see the landmarks where they appear.
fn camera_seeing(landmarks: &[Landmark], like: &Camera<VisionFrame>) -> Option<Camera<VisionFrame>> {
    let (mut spots, mut directions) = (Vector::<Point3d>::new(), Vector::<Point2d>::new());
    for (spot, pixel) in landmarks.iter().flat_map(Landmark::corners) {
        let direction = like.direction_at(pixel)?;
        spots.push(Point3d::new(spot.x, spot.y, spot.z));
        directions.push(Point2d::new(direction.x, direction.y));
    }
    let plain_lens = Mat::eye(3, 3, CV_64F).ok()?.to_mat().ok()?;
    let (mut turn, mut shift) = (Mat::default(), Mat::default());
    let method = calib3d::SOLVEPNP_SQPNP;
    // OpenCV throws on degenerate points, which here only means that this pair is no use.
    calib3d::solve_pnp(&spots, &directions, &plain_lens, &no_array(), &mut turn, &mut shift, false, method)
        .ok()?
        .then_some(())?;
    let vector = |mat: &Mat| Some(Vector3::from_column_slice(mat.data_typed::<f64>().ok()?));
    let camera_from_table =
        IsometryMatrix3::from_parts(Translation3::from(vector(&shift)?), Rotation3::new(vector(&turn)?));
    Some(Camera { camera_from_table, ..like.clone() })
}
