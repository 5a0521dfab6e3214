//! Decides which frames are worth showing, and turns them into textures.

use anyhow::Result;
use egui::ColorImage;
use opencv::core::{self, Mat, MatTraitConst, MatTraitConstManual, Size};
use opencv::imgproc;

use tablesight_frame::{Cadence, Frame, Picture};

/// Each cell of a thumbnail this size averages enough pixels to drown a webcam's noise.
const THUMBNAIL: Size = Size::new(96, 54);
/// A cell must change by this many levels of 255.
const VISIBLE_CHANGE: f64 = 14.0;
/// How often a still table is checked for movement, and how long after a movement it counts as still.
const CHECKS_PER_SECOND_WHEN_STILL: f64 = 4.0;
const STILL_AFTER_S: f64 = 1.0;
/// The longest side of a texture. Every graphics card takes this, and a 4K screen's table view is no wider.
const LONGEST_SIDE: f64 = 2048.0;

/// Compares frames with the one on the screen.
pub struct ChangeFilter {
    shown: Option<(Mat, (u32, u32))>,
    changed_s: f64,
    moving: Cadence,
    still: Cadence,
}

impl ChangeFilter {
    pub fn new(most_per_second: f64) -> Self {
        let moving = Cadence::per_second(most_per_second);
        let still = Cadence::per_second(CHECKS_PER_SECOND_WHEN_STILL);
        Self { shown: None, changed_s: 0.0, moving, still }
    }

    /// Whether to show this frame. Set `check_now` when something is known to have happened in it.
    pub fn is_new(&mut self, frame: &Frame, check_now: bool) -> Result<bool> {
        let cadence = if frame.time_s - self.changed_s < STILL_AFTER_S { &mut self.moving } else { &mut self.still };
        if !(cadence.takes(frame.time_s) || check_now || frame.still) {
            return Ok(false);
        }
        let thumbnail = thumbnail(&frame.picture)?;
        let size = frame.picture.size();
        if let Some((shown, _)) = self.shown.as_ref().filter(|(_, shown_size)| *shown_size == size)
            && core::norm2(shown, &thumbnail, core::NORM_INF, &core::no_array())? < VISIBLE_CHANGE
        {
            return Ok(false);
        }
        self.shown = Some((thumbnail, size));
        self.changed_s = frame.time_s;
        Ok(true)
    }
}

fn thumbnail(picture: &Picture) -> Result<Mat> {
    let small = match picture.colour_reduced(8)? {
        Some(reduced) => reduced,
        None => resized(picture.colour()?, THUMBNAIL * 4, imgproc::INTER_NEAREST)?,
    };
    resized(&small, THUMBNAIL, imgproc::INTER_AREA)
}

pub fn image_of(picture: &Picture) -> Result<ColorImage> {
    let colour = picture.colour()?;
    let scale = LONGEST_SIDE / f64::from(colour.cols().max(colour.rows()));
    let side = |pixels: i32| ((f64::from(pixels) * scale) as i32).max(1);
    let smaller = (scale < 1.0)
        .then(|| resized(colour, Size::new(side(colour.cols()), side(colour.rows())), imgproc::INTER_AREA));
    let mut rgba = Mat::default();
    imgproc::cvt_color_def(smaller.transpose()?.as_ref().unwrap_or(colour), &mut rgba, imgproc::COLOR_BGR2RGBA)?;
    Ok(ColorImage::from_rgba_premultiplied([rgba.cols() as usize, rgba.rows() as usize], rgba.data_bytes()?))
}

fn resized(from: &Mat, size: Size, interpolation: i32) -> Result<Mat> {
    let mut to = Mat::default();
    imgproc::resize(from, &mut to, size, 0.0, 0.0, interpolation)?;
    Ok(to)
}
