//! One timed picture, decoded only as far as someone asks.
//!
//! This crate serves the `tablesight` program, and is not a public API.

pub mod calib;
mod planes;

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use opencv::core::{Mat, MatTraitConst, Rect, Size};
use opencv::{core, imgcodecs, imgproc};

pub use planes::{Plane, Yuv};

/// A picture and when it was taken. Cloning shares the pixels.
#[derive(Clone)]
pub struct Frame {
    /// Seconds since the source's first frame. It never goes backwards.
    pub time_s: f64,
    /// A photograph stands alone: no frame will follow to confirm that its pieces are at rest.
    pub still: bool,
    pub picture: Arc<Picture>,
}

/// 8-bit pixels, the right way up.
pub struct Picture {
    width: u32,
    height: u32,
    jpeg: Option<Vec<u8>>,
    planes: Option<Box<dyn VideoPlanes>>,
    colour: OnceLock<Mat>,
    grey: OnceLock<Mat>,
    chroma: OnceLock<[Mat; 2]>,
    fine_chroma: OnceLock<[Mat; 2]>,
}

/// A video frame as its decoder left it, which can make parts of a [`Picture`] without converting all of it.
pub trait VideoPlanes: Send + Sync {
    /// Upright, with square pixels.
    fn size(&self) -> Size;

    /// A grey copy of an upright `rect`, straight from the luma plane. `None` if the picture has no such plane.
    fn luma(&self, rect: Rect) -> Result<Option<Mat>>;

    /// The planes themselves, if they are 8-bit and upright with square pixels.
    fn yuv(&self) -> Option<Yuv<'_>>;

    /// Whether [`Self::colour`] can shrink it `times` in the same step, with no pixels left over.
    fn shrinks_evenly(&self, times: i32) -> bool;

    /// Blue, green and red, upright, and shrunk `times`.
    fn colour(&self, times: i32) -> Result<Mat>;
}

impl Picture {
    /// From three channels in OpenCV's order: blue, green, red.
    pub fn from_bgr(colour: Mat) -> Self {
        let width = colour.cols().unsigned_abs();
        let height = colour.rows().unsigned_abs();
        Self {
            width,
            height,
            jpeg: None,
            planes: None,
            colour: colour.into(),
            grey: OnceLock::new(),
            chroma: OnceLock::new(),
            fine_chroma: OnceLock::new(),
        }
    }

    /// From a whole JPEG of a known size.
    pub fn from_jpeg(jpeg: Vec<u8>, width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            jpeg: Some(jpeg),
            planes: None,
            colour: OnceLock::new(),
            grey: OnceLock::new(),
            chroma: OnceLock::new(),
            fine_chroma: OnceLock::new(),
        }
    }

    pub fn from_planes(planes: impl VideoPlanes + 'static) -> Self {
        let width = planes.size().width.unsigned_abs();
        let height = planes.size().height.unsigned_abs();
        Self {
            width,
            height,
            jpeg: None,
            planes: Some(Box::new(planes)),
            colour: OnceLock::new(),
            grey: OnceLock::new(),
            chroma: OnceLock::new(),
            fine_chroma: OnceLock::new(),
        }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The JPEG that the picture arrived as, if it did.
    pub fn jpeg(&self) -> Option<&[u8]> {
        self.jpeg.as_deref()
    }

    /// Blue, green, red.
    pub fn colour(&self) -> Result<&Mat> {
        cached(&self.colour, || match &self.planes {
            Some(planes) => planes.colour(1),
            None => self.decode(imgcodecs::IMREAD_COLOR, 1),
        })
    }

    pub fn grey(&self) -> Result<&Mat> {
        cached(&self.grey, || {
            if self.jpeg.is_some() {
                return self.decode(imgcodecs::IMREAD_GRAYSCALE, 1);
            }
            self.grey_within(Rect::new(0, 0, self.width as i32, self.height as i32))
        })
    }

    /// A grey copy of `rect`, which must be inside the picture. Converts no more than it must.
    pub fn grey_within(&self, rect: Rect) -> Result<Mat> {
        if self.jpeg.is_some() || self.grey.get().is_some() {
            return Ok(self.grey()?.roi(rect)?.try_clone()?);
        }
        if let Some(planes) = &self.planes
            && let Some(luma) = planes.luma(rect)?
        {
            return Ok(luma);
        }
        let mut grey = Mat::default();
        imgproc::cvt_color_def(&self.colour()?.roi(rect)?, &mut grey, imgproc::COLOR_BGR2GRAY)?;
        Ok(grey)
    }

    /// Most video gives this with no copy, and then its black and white are [`Yuv::levels`].
    pub fn luma(&self) -> Result<Plane<'_>> {
        match self.planes.as_ref().and_then(|planes| planes.yuv()) {
            Some(yuv) => Ok(yuv.luma),
            None => Plane::of(self.grey()?),
        }
    }

    /// Its chroma may be a quarter as fine as its luma.
    pub fn yuv(&self) -> Result<Yuv<'_>> {
        self.yuv_with(&self.chroma, || self.reduced_chroma())
    }

    /// With all the chroma that the picture has, which may mean decoding all of it.
    pub fn fine_yuv(&self) -> Result<Yuv<'_>> {
        self.yuv_with(&self.fine_chroma, || chroma_of(self.colour()?))
    }

    fn yuv_with<'a>(
        &'a self,
        chroma: &'a OnceLock<[Mat; 2]>,
        make: impl FnOnce() -> Result<[Mat; 2]>,
    ) -> Result<Yuv<'a>> {
        if let Some(yuv) = self.planes.as_ref().and_then(|planes| planes.yuv()) {
            return Ok(yuv);
        }
        let [blue, red] = cached(chroma, make)?;
        Ok(Yuv { luma: Plane::of(self.grey()?)?, chroma: [Plane::of(blue)?, Plane::of(red)?], levels: (0, 255) })
    }

    fn reduced_chroma(&self) -> Result<[Mat; 2]> {
        const TIMES: u32 = 4;
        let mut small = self.colour_reduced(TIMES)?.unwrap_or_default();
        if small.empty() {
            let size = Size::new(self.width.div_ceil(TIMES) as i32, self.height.div_ceil(TIMES) as i32);
            imgproc::resize(self.colour()?, &mut small, size, 0.0, 0.0, imgproc::INTER_LINEAR)?;
        }
        chroma_of(&small)
    }

    /// Blue, green and red at a half, a quarter or an eighth of the size, where a JPEG or a video makes that cheap.
    pub fn colour_reduced(&self, times: u32) -> Result<Option<Mat>> {
        let flags = match times {
            2 => imgcodecs::IMREAD_REDUCED_COLOR_2,
            4 => imgcodecs::IMREAD_REDUCED_COLOR_4,
            8 => imgcodecs::IMREAD_REDUCED_COLOR_8,
            _ => return Ok(None),
        };
        if let Some(planes) = &self.planes {
            return planes.shrinks_evenly(times as i32).then(|| planes.colour(times as i32)).transpose();
        }
        self.jpeg.is_some().then(|| self.decode(flags, times)).transpose()
    }

    /// Decodes the JPEG with `flags`, which shrink it `shrunk` times.
    fn decode(&self, flags: i32, shrunk: u32) -> Result<Mat> {
        let bytes = Mat::from_slice(self.jpeg().unwrap_or_default())?;
        let decoded = imgcodecs::imdecode(&bytes, flags | imgcodecs::IMREAD_IGNORE_ORIENTATION)?;
        let size = (decoded.cols().unsigned_abs(), decoded.rows().unsigned_abs());
        ensure!(size == (self.width.div_ceil(shrunk), self.height.div_ceil(shrunk)), "a frame arrived broken");
        Ok(decoded)
    }
}

fn chroma_of(colour: &Mat) -> Result<[Mat; 2]> {
    let mut converted = Mat::default();
    imgproc::cvt_color_def(colour, &mut converted, imgproc::COLOR_BGR2YCrCb)?;
    let mut chroma = [Mat::default(), Mat::default()];
    core::extract_channel(&converted, &mut chroma[0], 2)?;
    core::extract_channel(&converted, &mut chroma[1], 1)?;
    Ok(chroma)
}

fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(made) = cell.get() {
        return Ok(made);
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made))
}

/// Picks frames at a steady rate from their timestamps alone, so every stage that uses one picks the same frames.
#[derive(Clone, Copy, Debug)]
pub struct Cadence {
    per_second: f64,
    last_slot: Option<i64>,
}

impl Cadence {
    pub const fn per_second(per_second: f64) -> Self {
        Self { per_second, last_slot: None }
    }

    /// Whether the frame at `time_s` is the first of its slot.
    pub fn takes(&mut self, time_s: f64) -> bool {
        // The slack keeps rounded timestamps in the slot they were meant for.
        let slot = Some((time_s * self.per_second + 0.05).floor() as i64);
        std::mem::replace(&mut self.last_slot, slot) != slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cadence_thins_fast_sources_and_leaves_slow_ones() {
        for (fps, taken) in [(60, 10), (30, 10), (5, 5)] {
            let mut cadence = Cadence::per_second(10.0);
            assert_eq!((0..fps).filter(|&n| cadence.takes(f64::from(n) / f64::from(fps))).count(), taken);
        }
    }
}
