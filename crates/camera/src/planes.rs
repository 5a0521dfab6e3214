//! A video frame as its decoder left it, and the conversions that may be asked of it.

use anyhow::{Result, ensure};
use ffmpeg_next::format::Pixel;
use ffmpeg_next::software::scaling::{self, Flags};
use ffmpeg_next::{Rational, color, ffi, frame};
use opencv::core::{CV_8U, Mat, MatTraitConst, Rect, Size};

use tablesight_frame::{Plane, VideoPlanes, Yuv};

use crate::orientation::Orientation;

pub struct Planes {
    frame: frame::Video,
    orientation: Orientation,
    /// Before turning, with square pixels.
    square_size: Size,
}

impl Planes {
    /// `pixel_shape` is a pixel's width over its height. Its long side is stretched, so that no detail is lost.
    pub fn new(frame: frame::Video, orientation: Orientation, pixel_shape: Rational) -> Self {
        let shape = if pixel_shape.numerator() > 0 { f64::from(pixel_shape) } else { 1.0 };
        let width = f64::from(frame.width()) * shape.max(1.0);
        let height = f64::from(frame.height()) / shape.min(1.0);
        Self { frame, orientation, square_size: Size::new(width.round() as i32, height.round() as i32) }
    }

    /// Its pixels are square, and it is not stored bottom up, which shows as a negative stride.
    fn is_plain(&self) -> bool {
        let stored_size = Size::new(self.frame.width() as i32, self.frame.height() as i32);
        stored_size == self.square_size && i32::try_from(self.frame.stride(0)).is_ok()
    }

    fn levels(&self) -> (u8, u8) {
        if self.is_full_range() { (0, 255) } else { (16, 235) }
    }

    fn is_full_range(&self) -> bool {
        use Pixel::{YUVJ420P, YUVJ422P, YUVJ444P};
        let format = self.frame.format();
        let is_grey = format.descriptor().is_some_and(|format| format.nb_components() < 3);
        match self.frame.color_range() {
            color::Range::JPEG => true,
            color::Range::MPEG => false,
            color::Range::Unspecified => is_grey || matches!(format, YUVJ420P | YUVJ422P | YUVJ444P),
        }
    }
}

impl VideoPlanes for Planes {
    fn size(&self) -> Size {
        self.orientation.turn_size(self.square_size)
    }

    fn luma(&self, rect: Rect) -> Result<Option<Mat>> {
        let Some(bits) = luma_bits(self.frame.format()).filter(|_| self.is_plain()) else { return Ok(None) };
        let bytes =
            Mat::new_rows_cols_with_data(self.square_size.height, self.frame.stride(0) as i32, self.frame.data(0))?;
        let stored = self.orientation.stored_rect(rect, self.size());
        let (black, white) = self.levels();
        let gain = 255.0 / f64::from(white - black);
        let black = f64::from(black);
        let mut grey = Mat::default();
        if bits == 8 {
            bytes.roi(stored)?.convert_to(&mut grey, CV_8U, gain, -black * gain)?;
        } else {
            // SAFETY: libav aligns its planes, and any two bytes are a `u16`.
            let (_, words, _) = unsafe { self.frame.data(0).align_to::<u16>() };
            let words = Mat::new_rows_cols_with_data(bytes.rows(), bytes.cols() / 2, words)?;
            words.roi(stored)?.convert_to(&mut grey, CV_8U, gain / f64::from(1 << (bits - 8)), -black * gain)?;
        }
        self.orientation.set_upright(grey).map(Some)
    }

    fn yuv(&self) -> Option<Yuv<'_>> {
        let is_planar = luma_bits(self.frame.format()) == Some(8) && self.frame.planes() == 3;
        let plane = |index: usize| Plane {
            bytes: self.frame.data(index),
            stride: self.frame.stride(index),
            width: self.frame.plane_width(index) as usize,
            height: self.frame.plane_height(index) as usize,
        };
        (is_planar && self.is_plain() && self.orientation == Orientation::default()).then(|| Yuv {
            luma: plane(0),
            chroma: [plane(1), plane(2)],
            levels: self.levels(),
        })
    }

    fn shrinks_evenly(&self, times: i32) -> bool {
        let Size { width, height } = self.square_size;
        luma_bits(self.frame.format()).is_some() && width % times == 0 && height % times == 0
    }

    fn colour(&self, times: i32) -> Result<Mat> {
        let from = &self.frame;
        let Size { width, height } = self.square_size / times;
        let to_width = width.unsigned_abs();
        let to_height = height.unsigned_abs();
        let flags = if times > 1 { Flags::AREA | Flags::FULL_CHR_H_INT } else { Flags::BICUBIC };
        let mut scaler = scaling::Context::get(
            from.format(),
            from.width(),
            from.height(),
            Pixel::BGR24,
            to_width,
            to_height,
            flags,
        )?;
        // SAFETY: the frame and the scaler are alive, and the tables are libswscale's own. The colour space is read as
        // a number, since a file may name one that the enum lacks.
        unsafe {
            let table = ffi::sws_getCoefficients((&raw const (*from.as_ptr()).colorspace).cast::<i32>().read());
            let full_range = self.is_full_range().into();
            ffi::sws_setColorspaceDetails(scaler.as_mut_ptr(), table, full_range, table, 1, 0, 1 << 16, 1 << 16);
        }
        // libswscale writes past the end of a row, so it needs a padded frame of libav's.
        let mut to = frame::Video::new(Pixel::BGR24, to_width, to_height);
        // SAFETY: the frame is alive.
        ensure!(!unsafe { to.is_empty() }, "there is not enough memory for a frame of {width} x {height} pixels");
        scaler.run(from, &mut to)?;
        let padded = Mat::new_rows_cols_with_data(height, to.stride(0) as i32, to.data(0))?;
        let colour = padded.roi(Rect::new(0, 0, 3 * width, height))?.reshape_def(3)?.try_clone()?;
        self.orientation.set_upright(colour)
    }
}

/// The depth of the usual formats whose first plane is luma alone.
fn luma_bits(format: Pixel) -> Option<u8> {
    use Pixel::{GRAY8, NV12, YUV420P, YUV422P, YUV444P, YUVJ420P, YUVJ422P, YUVJ444P};
    use Pixel::{YUV420P10LE, YUV422P10LE, YUV444P10LE};
    match format {
        YUV420P | YUV422P | YUV444P | YUVJ420P | YUVJ422P | YUVJ444P | NV12 | GRAY8 => Some(8),
        YUV420P10LE | YUV422P10LE | YUV444P10LE if cfg!(target_endian = "little") => Some(10),
        _ => None,
    }
}
