//! What the stream reader needs from OpenCV's `videoio`.

use anyhow::Result;
use opencv::core::{self, Mat, MatTraitConst};
use opencv::videoio::{self, VideoCapture, VideoCaptureTrait, VideoCaptureTraitConst};

use super::Picture;
use super::pictures::check_size;

pub(super) fn check_frame_size(capture: &VideoCapture, name: &str) -> Result<()> {
    let side = |property| capture.get(property).map(|pixels| pixels as u64);
    check_size(side(videoio::CAP_PROP_FRAME_WIDTH)?, side(videoio::CAP_PROP_FRAME_HEIGHT)?, &name)
}

/// Switches off OpenCV's own rotation, and gives the turn that sets frames upright.
pub(super) fn take_over_turning(capture: &mut VideoCapture) -> Result<Option<i32>> {
    capture.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0)?;
    let angle = capture.get(videoio::CAP_PROP_ORIENTATION_META)? as i32;
    // This one version reports the angle anticlockwise.
    let clockwise = if (core::CV_VERSION_MAJOR, core::CV_VERSION_MINOR) == (4, 6) { -angle } else { angle };
    Ok(match clockwise.rem_euclid(360) {
        90 => Some(core::ROTATE_90_CLOCKWISE),
        180 => Some(core::ROTATE_180),
        270 => Some(core::ROTATE_90_COUNTERCLOCKWISE),
        _ => None,
    })
}

/// The picture of the frame last grabbed.
pub(super) fn retrieve(capture: &mut VideoCapture, turn: Option<i32>) -> Option<Picture> {
    let mut colour = Mat::default();
    if !capture.retrieve_def(&mut colour).ok()? || colour.empty() {
        return None;
    }
    if let Some(turn) = turn {
        core::rotate(&std::mem::take(&mut colour), &mut colour, turn).ok()?;
    }
    Some(Picture::from_bgr(colour))
}
