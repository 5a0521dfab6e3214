//! Carries a calibration from the size it was made at to the size of the frames.

use anyhow::{Result, bail, ensure};

use tablesight_core::geometry::Lens;

/// Sizes such as 1366 x 768 are only nearly the shape they stand for.
const SHAPE_TOLERANCE: f64 = 0.005;
/// How far from the middle of the picture a lens is plausibly centred, as a share of the side.
const CENTRE_TOLERANCE: f64 = 0.05;

/// The lens for frames of `width` x `height`, or the reason that it cannot be known.
pub fn fit(lens: &Lens, (width, height): (u32, u32)) -> Result<Lens> {
    let shape = f64::from(width) / f64::from(height);
    let is_shape = |across: u32, down: u32| (f64::from(across) / f64::from(down) / shape - 1.0).abs() < SHAPE_TOLERANCE;
    if is_shape(lens.width, lens.height) {
        return Ok(lens.resized(width, height));
    }
    let sizes = format!("it was made for {} x {} pictures, and these are {width} x {height}", lens.width, lens.height);
    if is_shape(lens.height, lens.width) {
        bail!("{sizes}: turned on their side, and it cannot tell which way. Hold the camera as it was when calibrated");
    }
    bail!("{sizes}: another shape, so the camera crops them differently. Calibrate at this size")
}

/// For a file that gives no size: the lens as it stands, if its centre is near enough to the middle of these frames.
pub(super) fn assume_size(lens: &Lens, (width, height): (u32, u32)) -> Result<Lens> {
    let central = |centre: f64, side: u32| (centre / f64::from(side) - 0.5).abs() < CENTRE_TOLERANCE;
    ensure!(
        central(lens.cx, width) && central(lens.cy, height),
        "it gives no picture size, and its centre suggests about {:.0} x {:.0}, not {width} x {height}. \
         Add image_width and image_height to it",
        2.0 * lens.cx,
        2.0 * lens.cy
    );
    Ok(Lens { width, height, ..lens.clone() })
}
