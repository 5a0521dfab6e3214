//! The camera geometry that OpenCV 4 keeps in `calib3d`, and OpenCV 5 in three other modules.

use opencv::core::{BORDER_REPLICATE, Mat, MatTraitConst, Scalar};
use opencv::imgproc::{self, INTER_LINEAR};

opencv::not_opencv_branch_5! {
    pub use opencv::calib3d::{
        CALIB_CB_ADAPTIVE_THRESH, CALIB_CB_FAST_CHECK, CALIB_CB_NORMALIZE_IMAGE, CALIB_FIX_K2, CALIB_FIX_K3,
        SOLVEPNP_SQPNP, calibrate_camera_extended, find_chessboard_corners, find_chessboard_corners_def,
        project_points_def, solve_pnp, solve_pnp_def,
    };
    pub use opencv::imgproc::get_rotation_matrix_2d;
}

opencv::opencv_branch_5! {
    #[cfg(not(feature = "opencv5"))]
    compile_error!("this computer has OpenCV 5. Build with `--features opencv5`");

    pub use opencv::calib::{CALIB_FIX_K2, CALIB_FIX_K3, calibrate_camera_extended};
    pub use opencv::geometry::{SOLVEPNP_SQPNP, get_rotation_matrix_2d, project_points_def, solve_pnp, solve_pnp_def};
    pub use opencv::objdetect::{
        CALIB_CB_ADAPTIVE_THRESH, CALIB_CB_FAST_CHECK, CALIB_CB_NORMALIZE_IMAGE, find_chessboard_corners,
        find_chessboard_corners_def,
    };
}

/// At the same size, with the edge's pixels carried outwards. OpenCV 5 takes one more argument for it.
pub fn warp_affine(picture: &Mat, warped: &mut Mat, warp: &Mat) -> opencv::Result<()> {
    let size = picture.size()?;
    opencv::not_opencv_branch_5! {
        imgproc::warp_affine(picture, warped, warp, size, INTER_LINEAR, BORDER_REPLICATE, Scalar::default())?;
    }
    opencv::opencv_branch_5! {
        let hint = opencv::core::AlgorithmHint::ALGO_HINT_DEFAULT;
        imgproc::warp_affine(picture, warped, warp, size, INTER_LINEAR, BORDER_REPLICATE, Scalar::default(), hint)?;
    }
    Ok(())
}
