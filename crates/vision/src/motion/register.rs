//! Finds the camera in a look from the tags already known, which takes out sway, sag and a lens's breathing.

use nalgebra::{Matrix6, Rotation3, SMatrix, Vector2, Vector6};

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_core::tags::{Printed, TAG_CELLS};
use tablesight_frame::Plane;

use crate::calibrate::Located;
use crate::detect::{Probe, Quad};
use crate::statistics::median;

/// A corner card's tag is larger than a piece's, and meant to stay put.
const CARD_TAG_VOTES: f64 = 1.5;
/// One corner card, or three pieces.
const LEAST_VOTES: f64 = 3.0;
/// Pieces are asked only until this many votes are in: a little more than the corner cards have.
const ENOUGH_VOTES: f64 = 15.0;
/// How far a tag is sought, in its own cells.
const REACH_CELLS: f64 = 3.0;
/// A tag further than this from where the others put it has been moved, in cells of a piece's tag.
const AGREEMENT_CELLS: f64 = 0.4;
/// A camera that has moved less than this is left as it was.
const STEADY_PX: f64 = 0.12;

pub struct Registration {
    pub camera: Camera<VisionFrame>,
    /// The standard deviation of the blur, in cells of a piece's tag.
    pub blur: f64,
}

struct Landmark {
    at: VisionSpot,
    /// From where the earlier camera showed it.
    shift: Vector2<f64>,
    votes: f64,
    blur_px: f64,
    /// The size there of a cell of a piece's tag.
    cell_px: f64,
}

/// `None` unless most of what can be found agrees on one camera, near the `earlier` one. `known` come steadiest first.
pub fn register<'a>(
    luma: Plane,
    earlier: &Camera<VisionFrame>,
    known: impl Iterator<Item = &'a Located>,
) -> Option<Registration> {
    let landmarks = find_landmarks(luma, earlier, known);
    let common = common_shift(&landmarks)?;
    let is_steady = |landmark: &&Landmark| landmark.shift.norm() < 2.0 * STEADY_PX;
    let camera = if common.norm() < STEADY_PX && votes(landmarks.iter().filter(is_steady)) > 0.8 * votes(&landmarks) {
        earlier.clone()
    } else {
        fit_pose(earlier, &landmarks, common)?
    };
    let agrees = |landmark: &&Landmark| {
        let residual = residual(&camera, earlier, landmark);
        residual.is_some_and(|residual| residual.norm() < AGREEMENT_CELLS * landmark.cell_px)
    };
    let agreeing: Vec<&Landmark> = landmarks.iter().filter(agrees).collect();
    let support = votes(agreeing.iter().copied());
    // One card that has shifted may have been pushed. Only others can show that it is the camera.
    let needed = if camera == *earlier { LEAST_VOTES } else { LEAST_VOTES + 1.0 };
    let blur = median(agreeing.iter().map(|landmark| landmark.blur_px / landmark.cell_px))?;
    (support >= needed && support > 0.6 * votes(&landmarks)).then_some(Registration { camera, blur })
}

fn votes<'a>(landmarks: impl IntoIterator<Item = &'a Landmark>) -> f64 {
    landmarks.into_iter().map(|landmark| landmark.votes).sum()
}

fn common_shift(landmarks: &[Landmark]) -> Option<Vector2<f64>> {
    let along = |axis: usize| median(landmarks.iter().map(|landmark| landmark.shift[axis]));
    Some(Vector2::new(along(0)?, along(1)?))
}

fn find_landmarks<'a>(
    luma: Plane,
    camera: &Camera<VisionFrame>,
    known: impl Iterator<Item = &'a Located>,
) -> Vec<Landmark> {
    /// In a picture that has lost this many, the rest are not worth a search.
    const MOST_SEARCHES: usize = 12;
    let piece_mm = Printed::BaseCard(1).tags()[0].size_mm;
    let mut landmarks: Vec<Landmark> = Vec::new();
    let mut searches = 0;
    for located in known {
        if votes(&landmarks) >= ENOUGH_VOTES {
            break;
        }
        let is_card = matches!(located.printed, Printed::CornerCard(_));
        for (tag, corners) in located.tags.iter().take(if is_card { 2 } else { 1 }) {
            let Some(quad) = Quad::seen_by(camera, corners) else { continue };
            let cell_px = quad.size() / TAG_CELLS as f64;
            let is_sought = searches < MOST_SEARCHES && (is_card || landmarks.len() < 3);
            searches += usize::from(is_sought);
            let reach_px = if is_sought { REACH_CELLS * cell_px } else { 0.0 };
            let guess = common_shift(&landmarks).unwrap_or_default();
            let Some(found) = Probe::new(tag.id, &quad).align(luma, guess, reach_px) else { continue };
            landmarks.push(Landmark {
                at: corners[0].lerp(corners[2], 0.5),
                shift: found.shift,
                votes: if is_card { CARD_TAG_VOTES } else { 1.0 },
                blur_px: found.blur_px,
                cell_px: cell_px * piece_mm / located.printed.tags()[0].size_mm,
            });
        }
    }
    landmarks
}

fn pixel_of(camera: &Camera<VisionFrame>, at: VisionSpot) -> Option<Vector2<f64>> {
    let pixel = camera.lens.pixel_of(camera.direction_to(at)?);
    Some(Vector2::new(pixel.x, pixel.y))
}

fn residual(camera: &Camera<VisionFrame>, earlier: &Camera<VisionFrame>, landmark: &Landmark) -> Option<Vector2<f64>> {
    Some(pixel_of(earlier, landmark.at)? + landmark.shift - pixel_of(camera, landmark.at)?)
}

/// Turns a camera about itself by the first three, in radians, and shifts it by the rest.
fn moved(camera: &Camera<VisionFrame>, step: &Vector6<f64>) -> Camera<VisionFrame> {
    let mut camera = camera.clone();
    camera.camera_from_table = Rotation3::new(step.fixed_rows::<3>(0).into_owned()) * camera.camera_from_table;
    camera.camera_from_table.translation.vector += step.fixed_rows::<3>(3);
    camera.camera_from_table.rotation.renormalize();
    camera
}

/// Reweighted least squares. The move is small, so it is linear in the pose.
fn fit_pose(
    earlier: &Camera<VisionFrame>,
    landmarks: &[Landmark],
    common: Vector2<f64>,
) -> Option<Camera<VisionFrame>> {
    /// What is expected of one look's move. It decides only what too few landmarks leave open.
    const USUAL_MOVE: [f64; 6] = [5e-3, 5e-3, 2e-3, 1.0, 1.0, 2.0];
    const NOISE_PX: f64 = 0.05;
    const NUDGE: f64 = 1e-3;
    let nudged: [_; 6] = std::array::from_fn(|axis| moved(earlier, &Vector6::ith(axis, NUDGE * USUAL_MOVE[axis])));
    let mut jacobians = Vec::new();
    for landmark in landmarks {
        let mut jacobian = SMatrix::<f64, 2, 6>::zeros();
        for (axis, camera) in nudged.iter().enumerate() {
            jacobian.set_column(axis, &((pixel_of(camera, landmark.at)? - pixel_of(earlier, landmark.at)?) / NUDGE));
        }
        jacobians.push(jacobian);
    }
    let mut residuals: Vec<f64> = landmarks.iter().map(|landmark| (landmark.shift - common).norm()).collect();
    let mut step = Vector6::zeros();
    for _ in 0..5 {
        // Narrows as the fit improves, and at once if most have simply shifted together.
        let outlier_px = 2.0 * median(residuals.iter().copied())? + 4.0 * NOISE_PX;
        let mut normal = Matrix6::identity() * NOISE_PX * NOISE_PX;
        let mut slope = Vector6::zeros();
        for ((landmark, jacobian), residual) in landmarks.iter().zip(&jacobians).zip(&residuals) {
            let weight = landmark.votes / (1.0 + (residual / outlier_px).powi(2)).powi(2);
            normal += jacobian.tr_mul(jacobian) * weight;
            slope += jacobian.tr_mul(&landmark.shift) * weight;
        }
        step = normal.cholesky()?.solve(&slope);
        residuals = landmarks
            .iter()
            .zip(&jacobians)
            .map(|(landmark, jacobian)| (landmark.shift - jacobian * step).norm())
            .collect();
    }
    Some(moved(earlier, &step.component_mul(&Vector6::from(USUAL_MOVE))))
}
