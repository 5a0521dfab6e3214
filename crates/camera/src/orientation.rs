//! The eight ways in which a camera may have stored its pixels.

use anyhow::Result;
use opencv::core::{self, Mat, Rect, Size};

/// What sets stored pixels upright: rows and columns are swapped first, then either axis is reversed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Orientation {
    pub fn from_exif(tag: u32) -> Self {
        Self {
            transpose: matches!(tag, 5..=8),
            flip_x: matches!(tag, 2 | 3 | 6 | 7),
            flip_y: matches!(tag, 3 | 4 | 7 | 8),
        }
    }

    /// From the bytes of libav's display matrix, which takes (x, y) to (ax + cy, bx + dy), to the nearest quarter turn.
    pub fn from_display_matrix(matrix: &[u8]) -> Option<Self> {
        let [a, b, _, c, d] = matrix.as_chunks().0.first_chunk()?.map(i32::from_ne_bytes);
        Some(if b.unsigned_abs() > a.unsigned_abs() {
            Self { transpose: true, flip_x: c < 0, flip_y: b < 0 }
        } else {
            Self { transpose: false, flip_x: a < 0, flip_y: d < 0 }
        })
    }

    /// The upright size of a stored one, and the other way round.
    pub fn turn_size(self, size: Size) -> Size {
        if self.transpose { Size::new(size.height, size.width) } else { size }
    }

    /// Where a rectangle of the upright picture is stored.
    pub fn stored_rect(self, rect: Rect, upright: Size) -> Rect {
        let x = if self.flip_x { upright.width - rect.x - rect.width } else { rect.x };
        let y = if self.flip_y { upright.height - rect.y - rect.height } else { rect.y };
        if self.transpose { Rect::new(y, x, rect.height, rect.width) } else { Rect::new(x, y, rect.width, rect.height) }
    }

    pub fn set_upright(self, mut pixels: Mat) -> Result<Mat> {
        if self.transpose {
            core::transpose(&std::mem::take(&mut pixels), &mut pixels)?;
        }
        let axis = match (self.flip_x, self.flip_y) {
            (false, false) => return Ok(pixels),
            (false, true) => 0,
            (true, false) => 1,
            (true, true) => -1,
        };
        core::flip(&std::mem::take(&mut pixels), &mut pixels, axis)?;
        Ok(pixels)
    }
}
