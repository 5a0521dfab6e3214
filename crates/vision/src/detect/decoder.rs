//! The AprilTag library, behind a safe call.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use anyhow::{Result, anyhow, ensure};
use apriltag::{Family, Image};
use opencv::core::{CV_8UC1, Mat, MatTraitConst};

use tablesight_core::geometry::Pixel;

use super::quad::Quad;

/// The library reads out of bounds on pictures only a few rows high.
const SMALLEST_SIDE: i32 = 16;
/// The library keeps places in 15 bits, and aborts the program on anything longer.
pub const LONGEST_SIDE: i32 = 32_767;
/// One bit keeps the decoding table at 1 MB and invented tags very rare.
const BITS_CORRECTED: usize = 1;
/// The library's own least contrast for an edge, in grey levels.
const FAINTEST_EDGE: u8 = 5;

/// A tag that was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecodedTag {
    pub id: u16,
    pub quad: Quad,
}

/// Not `Send`: each thread makes its own.
pub struct Decoder {
    library: apriltag::Detector,
    /// What `library` owns. The crate sets thresholds only all at once, and gives an angle where its cosine is wanted.
    settings: NonNull<apriltag_sys::apriltag_detector_t>,
}

impl Decoder {
    /// The library's own settings, but for `decimation`.
    pub fn new(decimation: f32) -> Result<Self> {
        let builder = apriltag::Detector::builder().add_family_bits(Family::tag_36h11(), BITS_CORRECTED);
        let mut detector = builder.build().map_err(|error| anyhow!("the tag decoder could not start: {error}"))?;
        detector.set_decimation(decimation);
        let settings = detector.into_raw();
        // SAFETY: the pointer comes from the library's constructor, and `into_raw` left it with no other owner.
        Ok(Self { library: unsafe { apriltag::Detector::from_raw(settings.as_ptr()) }, settings })
    }

    /// From now on, edges of fewer grey levels than this are not traced. 0 restores the library's own limit.
    pub fn ignore_edges_below(&mut self, levels: u8) {
        // SAFETY: `library` keeps the detector alive, and `&mut self` means that no search is running.
        unsafe { self.settings.as_mut() }.qtp.min_white_black_diff = levels.max(FAINTEST_EDGE).into();
    }

    pub fn detect(&mut self, grey: &Mat) -> Result<Vec<DecodedTag>> {
        if grey.cols().min(grey.rows()) < SMALLEST_SIDE {
            return Ok(Vec::new());
        }
        ensure!(grey.typ() == CV_8UC1 && grey.is_continuous(), "the tag decoder needs a whole 8-bit grey picture");
        let (width, height) = (grey.cols(), grey.rows());
        ensure!(width.max(height) <= LONGEST_SIDE, "the tag decoder cannot search {width} x {height} pixels");
        let mut header = apriltag_sys::image_u8_t { width, height, stride: width, buf: grey.data().cast_mut() };
        // SAFETY: the header describes `grey`'s pixels exactly, and both outlive `image`. `ManuallyDrop` keeps the
        // library from freeing them. It writes to its input only when blurring (sigma), which is never set.
        let image = ManuallyDrop::new(unsafe { Image::from_raw(&raw mut header) });
        let found = self.library.detect(&image).into_iter().map(|tag| DecodedTag {
            id: tag.id() as u16,
            // The library puts a pixel's centre at a half.
            quad: Quad(tag.corners().map(|[x, y]| Pixel::new(x - 0.5, y - 0.5))),
        });
        Ok(found.collect())
    }
}

#[cfg(test)]
mod tests {
    use std::slice;

    use tablesight_core::tags::pattern::black_cells;

    #[test]
    fn every_tag_is_printed_as_the_library_defines_it() {
        // SAFETY: the family is never destroyed, and its arrays have the lengths that it states.
        let (codes, columns, rows) = unsafe {
            let family = &*apriltag_sys::tag36h11_create();
            (
                slice::from_raw_parts(family.codes, family.ncodes as usize),
                slice::from_raw_parts(family.bit_x, family.nbits as usize),
                slice::from_raw_parts(family.bit_y, family.nbits as usize),
            )
        };
        assert_eq!(codes.len(), 587);
        for (id, code) in (0..).zip(codes) {
            let mut black: Vec<_> = (0..8).flat_map(|row| (0..8).map(move |column| (column, row))).collect();
            for bit in (0..36).filter(|bit| code >> (35 - bit) & 1 == 1) {
                black.retain(|cell| *cell != (columns[bit] as usize, rows[bit] as usize));
            }
            assert_eq!(black_cells(id).collect::<Vec<_>>(), black, "tag {id}");
        }
        assert_eq!(black_cells(587).count(), 0);
    }
}
