//! Solves views of a chessboard for a lens, and keeps the evidence.

use anyhow::{Context, Result, ensure};
use opencv::core::{
    self, FileStorage, FileStorageTrait, Mat, MatTraitConst, MatTraitConstManual, Point2f, Size, TermCriteria, Vector,
};

use tablesight_core::geometry::{Lens, LensModel, Pixel};
use tablesight_frame::calib::{self, CALIB_FIX_K2, CALIB_FIX_K3};

use super::Views;

const FEWEST_VIEWS: usize = 4;
/// A view that fits worse than this, and three times worse than the middling one, was blurred or bent.
const OUTLIER_PX: f64 = 1.5;
const WORST_FOCAL_STD_DEV: f64 = 0.05;
/// Between the two views that differ most. Boards that all lie one way cannot tell focal length from distance.
const LEAST_TILT_DEGREES: f64 = 8.0;
const TILT_ADVICE: &str = "Tilt the board by about 30 degrees, a different way each time";

pub struct LensCalibration {
    pub lens: Lens,
    /// The views that were used.
    pub views: Views,
    /// Root mean square distance between the corners and where the lens puts them.
    pub error_px: f64,
    /// The same for half of the views, with a lens fitted only to the other half.
    pub held_out_error_px: Option<f64>,
    /// The standard deviation of the focal length, as a share of it.
    pub focal_std_dev: f64,
    view_errors_px: Vec<f64>,
}

struct Solution {
    lens: Lens,
    error_px: f64,
    focal_std_dev: f64,
    tilt_degrees: f64,
    view_errors_px: Vec<f64>,
}

pub fn solve(mut views: Views) -> Result<LensCalibration> {
    let board = views.board;
    let count = views.count();
    ensure!(
        count > 0,
        "no {}x{} chessboard was found. Count the inner corners, where four squares meet, and keep the whole board in view",
        board.across,
        board.down
    );
    ensure!(
        count >= FEWEST_VIEWS,
        "the chessboard was seen in {count} of the {FEWEST_VIEWS} different places needed. {TILT_ADVICE}"
    );
    views.square_shape = square_shape(&views).unwrap_or(1.0);
    let mut fit = steadiest_fit(&views)?;
    let mut sorted = fit.view_errors_px.clone();
    sorted.sort_by(f64::total_cmp);
    let worst_px = OUTLIER_PX.max(3.0 * sorted[count / 2]).max(sorted[FEWEST_VIEWS - 1]);
    if sorted[count - 1] > worst_px {
        let mut errors = fit.view_errors_px.iter();
        views.corners.retain(|_| errors.next().is_some_and(|&error| error <= worst_px));
        fit = steadiest_fit(&views)?;
    }
    let Solution { lens, error_px, focal_std_dev, tilt_degrees, view_errors_px } = fit;
    let sure = focal_std_dev < WORST_FOCAL_STD_DEV && tilt_degrees > LEAST_TILT_DEGREES;
    ensure!(sure, "these views are too alike to give the focal length. {TILT_ADVICE}");
    let held_out_error_px = (views.count() >= 2 * FEWEST_VIEWS).then(|| held_out_error(&views).ok()).flatten();
    Ok(LensCalibration { lens, views, error_px, held_out_error_px, focal_std_dev, view_errors_px })
}

/// The shape of the board's squares, if they are clearly oblong. Taken for square, they give a wrong focal length.
fn square_shape(views: &Views) -> Option<f64> {
    const ENOUGH_VIEWS: usize = 14;
    const STEP: f64 = 0.02;
    const CLEARLY_OBLONG: f64 = 0.008;
    const CLEARLY_BETTER: f64 = 0.75;
    let corners: Vec<_> = views.corners.iter().step_by(views.count().div_ceil(ENOUGH_VIEWS)).cloned().collect();
    let error_px = |log_shape: f64| {
        let views = Views { corners: corners.clone(), square_shape: log_shape.exp(), ..*views };
        fit_with(&views, CALIB_FIX_K3).ok().map(|fit| fit.error_px)
    };
    // The squared error is nearly a parabola in the shape's logarithm.
    let mut log_shape = 0.0;
    for _ in 0..5 {
        let [less, same, more] =
            [error_px(log_shape - STEP)?, error_px(log_shape)?, error_px(log_shape + STEP)?].map(|error| error * error);
        let step = (STEP * (less - more) / (2.0 * (less + more - 2.0 * same).max(1e-9))).clamp(-0.1, 0.1);
        log_shape += step;
        if step.abs() < CLEARLY_OBLONG / 2.0 {
            break;
        }
    }
    (log_shape.abs() > CLEARLY_OBLONG && error_px(log_shape)? < CLEARLY_BETTER * error_px(0.0)?)
        .then(|| log_shape.exp())
}

/// The fullest model that still makes sense at the picture's corners, where a free polynomial tends to fold back.
fn steadiest_fit(views: &Views) -> Result<Solution> {
    for flags in [0, CALIB_FIX_K3, CALIB_FIX_K3 | CALIB_FIX_K2] {
        let fit =
            fit_with(views, flags).ok().with_context(|| format!("these views cannot be solved. {TILT_ADVICE}"))?;
        let right = f64::from(views.size.0 - 1);
        let bottom = f64::from(views.size.1 - 1);
        let holds = |(x, y)| fit.lens.direction_of(Pixel::new(x, y)).is_some_and(|ray| fit.lens.holds_for(ray));
        if [(0.0, 0.0), (right, 0.0), (0.0, bottom), (right, bottom)].into_iter().all(holds) {
            return Ok(fit);
        }
    }
    // A strongly bent lens needs every term, even though its corners are then out of reach.
    fit_with(views, 0)
}

fn fit_with(views: &Views, flags: i32) -> Result<Solution> {
    let seen: Vector<Vector<Point2f>> = views.corners.iter().map(|corners| Vector::from_slice(corners)).collect();
    let boards: Vector<Vector<_>> = views.corners.iter().map(|_| views.board.corners(views.square_shape)).collect();
    let (width, height) = views.size;
    let [mut matrix, mut distortion, mut std_devs, mut pose_std_devs, mut errors] =
        std::array::from_fn(|_| Mat::default());
    let mut rotations = Vector::<Mat>::new();
    let mut translations = Vector::<Mat>::new();
    let error_px = calib::calibrate_camera_extended(
        &boards,
        &seen,
        Size::new(width.try_into()?, height.try_into()?),
        &mut matrix,
        &mut distortion,
        &mut rotations,
        &mut translations,
        &mut std_devs,
        &mut pose_std_devs,
        &mut errors,
        flags,
        TermCriteria::new(core::TermCriteria_COUNT | core::TermCriteria_EPS, 50, 1e-9)?,
    )?;
    let normal = |rotation: Mat| -> Result<_> {
        Ok(nalgebra::Rotation3::new(nalgebra::Vector3::from_column_slice(rotation.data_typed()?))
            * nalgebra::Vector3::<f64>::z())
    };
    let normals = rotations.iter().map(normal).collect::<Result<Vec<_>>>()?;
    let least_cosine = normals.iter().flat_map(|a| normals.iter().map(|b| a.dot(b).abs())).fold(1.0, f64::min);
    let k: &[f64] = matrix.data_typed()?;
    let model = LensModel::Pinhole;
    let coefficients = distortion.data_typed()?.to_vec();
    Ok(Solution {
        lens: Lens { width, height, fx: k[0], fy: k[4], cx: k[2], cy: k[5], model, coefficients },
        error_px,
        focal_std_dev: std_devs.at::<f64>(0)? / k[0].abs(),
        tilt_degrees: least_cosine.acos().to_degrees(),
        view_errors_px: errors.data_typed()?.to_vec(),
    })
}

fn held_out_error(views: &Views) -> Result<f64> {
    let half = Views { corners: views.corners.iter().step_by(2).cloned().collect(), ..*views };
    let (matrix, distortion) = matrices(&steadiest_fit(&half)?.lens)?;
    let board = views.board.corners(views.square_shape);
    let mut squares = Vec::new();
    for seen in views.corners.iter().skip(1).step_by(2) {
        let mut rotation = Mat::default();
        let mut translation = Mat::default();
        let mut expected = Vector::<Point2f>::new();
        calib::solve_pnp_def(&board, &Vector::from_slice(seen), &matrix, &distortion, &mut rotation, &mut translation)?;
        calib::project_points_def(&board, &rotation, &translation, &matrix, &distortion, &mut expected)?;
        squares.extend(expected.iter().zip(seen).map(|(expected, &seen)| (expected - seen).norm().powi(2)));
    }
    Ok((squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
}

fn matrices(lens: &Lens) -> Result<(Mat, Mat)> {
    let matrix = Mat::from_slice_2d(&[[lens.fx, 0.0, lens.cx], [0.0, lens.fy, lens.cy], [0.0, 0.0, 1.0]])?;
    Ok((matrix, Mat::from_slice_2d(&[&lens.coefficients])?))
}

impl LensCalibration {
    /// OpenCV's YAML, under the names that its own calibration sample uses.
    pub fn to_yaml(&self) -> Result<String> {
        let mut file = FileStorage::new(".yml", core::FileStorage_WRITE | core::FileStorage_MEMORY, "")?;
        let (matrix, distortion) = matrices(&self.lens)?;
        file.write_i32("image_width", self.lens.width.try_into()?)?;
        file.write_i32("image_height", self.lens.height.try_into()?)?;
        file.write_mat("camera_matrix", &matrix)?;
        file.write_str("distortion_model", "plumb_bob")?;
        file.write_mat("distortion_coefficients", &distortion)?;
        file.write_i32("board_width", self.views.board.across)?;
        file.write_i32("board_height", self.views.board.down)?;
        file.write_i32("nframes", self.views.count().try_into()?)?;
        file.write_f64("coverage", self.views.coverage())?;
        file.write_f64("focal_length_std_dev", self.focal_std_dev * self.lens.fx)?;
        file.write_f64("avg_reprojection_error", self.error_px)?;
        if let Some(error_px) = self.held_out_error_px {
            file.write_f64("held_out_reprojection_error", error_px)?;
        }
        file.write_mat("per_view_reprojection_errors", &Mat::from_slice_2d(&[&self.view_errors_px])?)?;
        file.write_mat("image_points", &Mat::from_slice_2d(&self.views.corners)?)?;
        Ok(file.release_and_get_string()?)
    }
}
