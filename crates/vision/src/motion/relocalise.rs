//! Finds the camera again after a knock, or after its picture has changed size or turned.

use nalgebra::{IsometryMatrix3, Rotation3, Translation3, Vector3};
use opencv::core::{CV_64F, Mat, MatExprTraitConst, MatTraitConstManual, Point2d, Point3d, Vector, no_array};

use tablesight_core::geometry::{Camera, Lens, Pixel, VisionFrame, VisionSpot};
use tablesight_frame::calib;

use crate::calibrate::{Calibration, Located, Pose};
use crate::detect::Detection;
use crate::track::is_unique;

/// A corner card's vote counts for this many pieces: it is larger, and meant to stay put.
const CARD_VOTES: usize = 3;
/// Two corner cards, or one and two pieces, or five pieces.
const LEAST_VOTES: usize = 5;

/// The calibration that most of what is `known` agrees on, given where it now appears in a picture of `size`.
pub fn relocalise(
    calibration: &Calibration,
    known: &[&Located],
    detections: &[Detection],
    size: (u32, u32),
    mirrored: bool,
) -> Option<Calibration> {
    let landmarks = detections.iter().filter(|detection| is_unique(detection.printed)).filter_map(|detection| {
        let pose = known.iter().find(|known| known.printed == detection.printed)?.placement.pose;
        Some(Landmark { detection, pose, print_scale: calibration.rig.scale_of(detection.printed) })
    });
    let mut landmarks: Vec<Landmark> = landmarks.collect();
    landmarks.sort_by_key(|landmark| landmark.detection.printed);
    let agreements = lenses_for(&calibration.camera().lens, size)
        .into_iter()
        .filter_map(|lens| best_agreement(&landmarks, &Camera { lens, mirrored, ..calibration.camera().clone() }));
    let Agreement { votes, camera, agreeing, .. } = agreements.max_by(Agreement::compare)?;
    // Any two cards at about their old distance fit some camera, at a wrong scale. They must outvote the other two.
    let is_lost = |card: &u8| {
        let has =
            |landmarks: &[Landmark]| landmarks.iter().any(|landmark| landmark.detection.corner_card() == Some(*card));
        has(&landmarks) && !has(&agreeing)
    };
    if votes < LEAST_VOTES || votes <= CARD_VOTES * (0..4).filter(is_lost).count() {
        return None;
    }
    calibration
        .moved_to(camera, agreeing.into_iter().map(|landmark| (landmark.detection.clone(), landmark.pose)).collect())
}

/// What a lens may have become: its picture scaled or stretched, cropped either way, or turned on its side.
fn lenses_for(lens: &Lens, (width, height): (u32, u32)) -> Vec<Lens> {
    let resized = lens.resized(width, height);
    if (resized.fx / lens.fx / (resized.fy / lens.fy) - 1.0).abs() < 0.005 {
        return vec![if (lens.width, lens.height) == (width, height) { lens.clone() } else { resized }];
    }
    let centred = Lens { model: lens.model, coefficients: lens.coefficients.clone(), ..Lens::ordinary(width, height) };
    let zooms = [(width, lens.width), (height, lens.height), (width, lens.height)]
        .map(|(to, from)| f64::from(to) / f64::from(from));
    let zoomed = zooms.map(|zoom| Lens { fx: lens.fx * zoom, fy: lens.fy * zoom, ..centred.clone() });
    [resized].into_iter().chain(zoomed).collect()
}

struct Agreement<'a> {
    votes: usize,
    /// The agreeing landmarks' mean miss.
    miss_mm: f64,
    camera: Camera<VisionFrame>,
    agreeing: Vec<Landmark<'a>>,
}

impl Agreement<'_> {
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.votes.cmp(&other.votes).then(other.miss_mm.total_cmp(&self.miss_mm))
    }
}

/// Tries pairs of landmarks, corner cards first, until one gathers them all.
fn best_agreement<'a>(landmarks: &[Landmark<'a>], like: &Camera<VisionFrame>) -> Option<Agreement<'a>> {
    const MOST_SEEDS: usize = 8;
    /// How far a landmark may be from its place: at first, and once the camera is fitted to all that were so near.
    const WITHIN_MM: [f64; 3] = [12.0, 5.0, 2.5];
    let agreement = |first: usize, second: usize| {
        let mut agreeing = vec![landmarks[first], landmarks[second]];
        let mut camera = like.clone();
        for within_mm in WITHIN_MM {
            camera = camera_seeing(&agreeing, &camera)?;
            agreeing = landmarks.iter().copied().filter(|landmark| landmark.miss_mm(&camera) < within_mm).collect();
        }
        let miss_mm = agreeing.iter().map(|landmark| landmark.miss_mm(&camera)).sum::<f64>() / agreeing.len() as f64;
        Some(Agreement { votes: agreeing.iter().map(Landmark::votes).sum(), miss_mm, camera, agreeing })
    };
    let mut agreements = Vec::new();
    for (first, second) in
        (0..landmarks.len().min(MOST_SEEDS)).flat_map(|second| (0..second).map(move |first| (first, second)))
    {
        agreements.extend(agreement(first, second));
        if agreements.last().is_some_and(|latest| latest.agreeing.len() == landmarks.len()) {
            break;
        }
    }
    agreements.into_iter().max_by(Agreement::compare)
}

#[derive(Clone, Copy)]
struct Landmark<'a> {
    detection: &'a Detection,
    pose: Pose,
    print_scale: f64,
}

impl Landmark<'_> {
    fn is_card(&self) -> bool {
        self.detection.corner_card().is_some()
    }

    fn votes(&self) -> usize {
        if self.is_card() { CARD_VOTES } else { 1 }
    }

    fn corners(&self) -> impl Iterator<Item = (VisionSpot, Pixel)> + '_ {
        self.detection.tags.iter().flat_map(|measured| {
            self.pose.corners(self.detection.tag(measured), self.print_scale).into_iter().zip(measured.quad.0)
        })
    }

    /// Of its worst corner.
    fn miss_mm(&self, camera: &Camera<VisionFrame>) -> f64 {
        let miss = |(spot, pixel): (VisionSpot, Pixel)| {
            camera.spot_at(pixel, spot.z).map_or(f64::MAX, |at| at.distance_to(spot))
        };
        self.corners().map(miss).fold(0.0, f64::max)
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
    let method = calib::SOLVEPNP_SQPNP;
    // OpenCV throws on degenerate points, which here only means that this pair is no use.
    calib::solve_pnp(&spots, &directions, &plain_lens, &no_array(), &mut turn, &mut shift, false, method)
        .ok()?
        .then_some(())?;
    let vector = |mat: &Mat| Some(Vector3::from_column_slice(mat.data_typed::<f64>().ok()?));
    let camera_from_table =
        IsometryMatrix3::from_parts(Translation3::from(vector(&shift)?), Rotation3::new(vector(&turn)?));
    Some(Camera { camera_from_table, ..like.clone() })
}
