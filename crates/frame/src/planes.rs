//! A picture's brightness and colour as plain bytes, for reading a few of them quickly.

use anyhow::Result;
use opencv::core::{Mat, MatTraitConst, MatTraitConstManual};

/// One channel, row by row.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub bytes: &'a [u8],
    /// Bytes from one row to the next.
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

impl<'a> Plane<'a> {
    pub(crate) fn of(channel: &'a Mat) -> Result<Self> {
        let width = channel.cols() as usize;
        Ok(Self { bytes: channel.data_bytes()?, stride: width, width, height: channel.rows() as usize })
    }

    #[inline]
    pub fn row(&self, y: usize) -> &'a [u8] {
        &self.bytes[y * self.stride..][..self.width]
    }
}

#[derive(Clone, Copy)]
pub struct Yuv<'a> {
    pub luma: Plane<'a>,
    /// Blue and red differences about 128, at the luma's size or smaller.
    pub chroma: [Plane<'a>; 2],
    /// The luma of black and of white.
    pub levels: (u8, u8),
}
