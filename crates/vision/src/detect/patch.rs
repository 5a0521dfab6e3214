//! Grey crops of a picture, addressed in the whole picture's pixels.

use anyhow::Result;
use opencv::core::{Mat, MatTraitConstManual, Rect};

use tablesight_core::geometry::Pixel;
use tablesight_frame::Picture;

/// The smallest rectangle that holds `pixels` with `margin` to spare.
pub fn rect_around(pixels: impl IntoIterator<Item = Pixel>, margin: f64) -> Rect {
    // Far beyond any picture, yet safe to add and subtract as i32.
    const FAR: f64 = 1e6;
    let (mut low, mut high) = (Pixel::new(FAR, FAR), Pixel::new(-FAR, -FAR));
    for pixel in pixels {
        low = Pixel::new(low.x.min(pixel.x), low.y.min(pixel.y));
        high = Pixel::new(high.x.max(pixel.x), high.y.max(pixel.y));
    }
    let whole = |value: f64| value.clamp(-FAR, FAR).floor() as i32;
    let (left, top) = (whole(low.x - margin), whole(low.y - margin));
    Rect::new(left, top, (whole(high.x + margin) + 2 - left).max(0), (whole(high.y + margin) + 2 - top).max(0))
}

pub fn grown(rect: Rect, margin: i32) -> Rect {
    Rect::new(rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin)
}

pub fn whole(picture: &Picture) -> Rect {
    let (width, height) = picture.size();
    Rect::new(0, 0, width as i32, height as i32)
}

/// The mean grey level of the part of `rect` that is inside the picture, if any is.
pub fn mean_level(picture: &Picture, rect: Rect) -> Result<Option<f64>> {
    Patch::of(picture, rect)?.map(|patch| Ok(opencv::core::mean_def(&patch.grey)?[0])).transpose()
}

pub struct Patch {
    pub rect: Rect,
    pub grey: Mat,
}

impl Patch {
    /// The part of `rect` that is inside the picture, if any is.
    pub fn of(picture: &Picture, rect: Rect) -> Result<Option<Self>> {
        let rect = rect & whole(picture);
        if rect.empty() {
            return Ok(None);
        }
        Ok(Some(Self { rect, grey: picture.grey_within(rect)? }))
    }

    /// One pixel from each square of `stride` a side, with its grey level. Each comes from another place in its square:
    /// a plain grid would step over the edges of a tag that lies square to the picture.
    pub fn samples(&self, stride: usize) -> Result<impl Iterator<Item = (Pixel, f64)> + '_> {
        let (levels, width, height) = (self.grey.data_bytes()?, self.rect.width as usize, self.rect.height as usize);
        Ok((0..height / stride).flat_map(move |row| {
            let shift = row % stride;
            (0..width / stride).zip((0..stride).cycle()).map(move |(column, drop)| {
                let (x, y) = (column * stride + shift, row * stride + drop);
                let at = Pixel::new(f64::from(self.rect.x) + x as f64, f64::from(self.rect.y) + y as f64);
                (at, f64::from(levels[y * width + x]))
            })
        }))
    }
}
