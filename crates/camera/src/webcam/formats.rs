//! A camera's formats, the choice between them, and their pixels.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;

use anyhow::{Result, ensure};
use opencv::core::{Mat, MatTraitConst};
use opencv::imgproc;
use serde::{Deserialize, Serialize};

use tablesight_frame::Picture;

use crate::check_size;

/// Slower than this, a move is noticed too late.
const SLOWEST_USABLE_FPS: u32 = 5;
/// Faster than this only shortens the exposure.
const FASTEST_USEFUL_FPS: u32 = 30;

/// In order of preference: a JPEG is small enough to pass on and keep without decoding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    Mjpeg,
    Yuyv,
    Uyvy,
    Nv12,
    Yu12,
    Yv12,
    Bgr,
    Rgb,
    Grey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    pub encoding: Encoding,
    pub width: u32,
    pub height: u32,
    /// To the nearest whole number.
    pub fps: u32,
}

impl Format {
    /// Greater is better. Tags are small, so pixels come before speed; an infrared camera's grey comes last.
    pub(super) fn merit(&self) -> impl Ord + use<> {
        let usable = self.fps >= SLOWEST_USABLE_FPS;
        let pixels = u64::from(self.width) * u64::from(self.height);
        let speed = self.fps.min(FASTEST_USEFUL_FPS);
        (usable, self.encoding != Encoding::Grey, pixels, speed, Reverse(self.encoding), Reverse(self.fps))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = format!("{:?}", self.encoding).to_uppercase();
        write!(formatter, "{} x {} {encoding}, {} frames a second", self.width, self.height, self.fps)
    }
}

impl Encoding {
    /// The rows and channels in which OpenCV takes an uncompressed frame, and its conversion to colour.
    fn layout(self, height: u32) -> Option<(u32, u32, i32)> {
        match self {
            Self::Mjpeg => None,
            Self::Yuyv => Some((height, 2, imgproc::COLOR_YUV2BGR_YUYV)),
            Self::Nv12 => Some((height / 2 * 3, 1, imgproc::COLOR_YUV2BGR_NV12)),
            Self::Uyvy => Some((height, 2, imgproc::COLOR_YUV2BGR_UYVY)),
            Self::Yu12 => Some((height / 2 * 3, 1, imgproc::COLOR_YUV2BGR_I420)),
            Self::Yv12 => Some((height / 2 * 3, 1, imgproc::COLOR_YUV2BGR_YV12)),
            // OpenCV has no conversion that changes nothing, but dropping an absent alpha channel is one.
            Self::Bgr => Some((height, 3, imgproc::COLOR_BGRA2BGR)),
            Self::Rgb => Some((height, 3, imgproc::COLOR_RGB2BGR)),
            Self::Grey => Some((height, 1, imgproc::COLOR_GRAY2BGR)),
        }
    }

    /// The bytes in an uncompressed frame.
    pub(super) fn length(self, width: u32, height: u32) -> Option<usize> {
        self.layout(height).map(|(rows, channels, _)| width as usize * rows as usize * channels as usize)
    }

    /// The uncompressed frame in a driver's buffer, without the padding after each row. `None` if it is cut short.
    ///
    /// Where the system does not give the `stride`, a buffer that is a whole number of rows gives it away.
    pub(super) fn unpadded(
        self,
        buffer: &[u8],
        width: u32,
        height: u32,
        stride: Option<usize>,
    ) -> Option<Cow<'_, [u8]>> {
        let (rows, channels, _) = self.layout(height)?;
        let rows = rows as usize;
        let row_bytes = width as usize * channels as usize;
        let by_length = || buffer.len().checked_div(rows).filter(|stride| stride * rows == buffer.len());
        let Some(stride) = stride.or_else(by_length).filter(|stride| *stride > row_bytes) else {
            return buffer.get(..rows * row_bytes).map(Cow::from);
        };
        let has_half_rows = matches!(self, Self::Yu12 | Self::Yv12);
        let whole_rows = if has_half_rows { height as usize } else { rows };
        let (whole, halves) = buffer.get(..rows * stride)?.split_at(whole_rows * stride);
        let whole = whole.chunks_exact(stride).map(|row| &row[..row_bytes]);
        let halves = halves.chunks_exact((stride / 2).max(1)).map(|row| &row[..row_bytes / 2]);
        Some(whole.chain(halves).collect::<Vec<_>>().concat().into())
    }

    pub(super) fn picture(self, bytes: Vec<u8>, width: u32, height: u32) -> Result<Picture> {
        check_size(width.into(), height.into(), &"the camera's picture")?;
        let Some((rows, channels, conversion)) = self.layout(height) else {
            return Ok(Picture::from_jpeg(bytes, width, height));
        };
        ensure!(!bytes.is_empty() && self.length(width, height) == Some(bytes.len()), "a frame arrived broken");
        let flat = Mat::from_slice(&bytes)?;
        let mut colour = Mat::default();
        imgproc::cvt_color_def(&flat.reshape(channels.try_into()?, rows.try_into()?)?, &mut colour, conversion)?;
        Ok(Picture::from_bgr(colour))
    }
}

#[cfg(test)]
mod tests {
    use opencv::core::Vec3b;

    use super::Encoding::*;
    use super::*;

    #[test]
    fn the_sharpest_usable_format_wins() {
        let format = |encoding, width, height, fps| Format { encoding, width, height, fps };
        let mut formats = vec![
            format(Mjpeg, 1920, 1080, 30),
            format(Mjpeg, 1920, 1080, 60),
            format(Yuyv, 1920, 1080, 5),
            format(Yuyv, 640, 480, 30),
            format(Yuyv, 2304, 1536, 2),
        ];
        let best_first = formats.clone();
        formats.reverse();
        formats.sort_by_key(|format| Reverse(format.merit()));
        assert_eq!(formats, best_first);
    }

    #[test]
    fn the_padding_after_each_row_is_left_out() {
        for (encoding, stride, padded, tight) in [
            (Grey, 3, &[1, 2, 0, 3, 4, 0][..], &[1, 2, 3, 4][..]),
            (Yuyv, 6, &[1, 2, 3, 4, 0, 0, 5, 6, 7, 8, 0, 0], &[1, 2, 3, 4, 5, 6, 7, 8]),
            (Nv12, 4, &[1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0], &[1, 2, 3, 4, 5, 6]),
            (Yu12, 4, &[1, 2, 0, 0, 3, 4, 0, 0, 5, 0, 6, 0], &[1, 2, 3, 4, 5, 6]),
        ] {
            let with_tail = [padded, &[9; 7]].concat();
            assert_eq!(encoding.unpadded(&with_tail, 2, 2, Some(stride)).unwrap(), tight);
            assert_eq!(encoding.unpadded(padded, 2, 2, None).unwrap(), tight);
            assert_eq!(encoding.unpadded(tight, 2, 2, None).unwrap(), tight);
            assert_eq!(encoding.unpadded(&padded[1..], 2, 2, Some(stride)), None);
        }
    }

    #[test]
    fn every_uncompressed_encoding_gives_the_same_red() {
        let frames = [
            (Yuyv, [81, 90, 81, 240].repeat(2)),
            (Uyvy, [90, 81, 240, 81].repeat(2)),
            (Nv12, vec![81, 81, 81, 81, 90, 240]),
            (Yu12, vec![81, 81, 81, 81, 90, 240]),
            (Yv12, vec![81, 81, 81, 81, 240, 90]),
            (Bgr, [0, 0, 255].repeat(4)),
            (Rgb, [255, 0, 0].repeat(4)),
        ];
        for (encoding, bytes) in frames {
            assert_eq!(encoding.length(2, 2), Some(bytes.len()));
            let picture = encoding.picture(bytes, 2, 2).unwrap();
            let [blue, green, red] = picture.colour().unwrap().at_2d::<Vec3b>(1, 1).unwrap().0;
            assert!(picture.size() == (2, 2) && blue < 3 && green < 3 && red > 252, "{encoding:?}");
        }
    }
}
