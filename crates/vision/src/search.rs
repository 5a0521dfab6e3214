//! Finding every tag in part of a picture, by preparing it for the detector in several ways.

use anyhow::Result;
use opencv::core::{self, Mat, MatTraitConst, Rect, Size};
use opencv::imgproc;

use tablesight_core::geometry::Pixel;
use tablesight_frame::Picture;

use crate::detector::{Detection, Detector, LONGEST_SIDE};
use crate::patch::{Patch, whole};
use crate::refine::refine;

const UNSHARP_SIGMA: f64 = 1.2;
/// Beyond this many pixels a picture's tags are large enough as they are, and enlarging it would be slow.
const MOST_PIXELS_TO_ENLARGE: f64 = 4e6;

/// The detector needs some 25 bytes a pixel. Corners are still measured in the full picture.
const MOST_PIXELS_TO_SEARCH: f64 = 16e6;

/// Sharpening turns grain and noise into edges, and tracing those is most of a search's cost. So it leaves out edges
/// below this share of the faintest known tag's contrast.
const GRAIN_SHARE: f64 = 0.25;

/// One way to prepare a picture. Each finds tags that the others miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Plain,
    /// Sharpened, then enlarged: for small or soft tags.
    Sharpened,
    /// The same after lifting the shadows: for dark tags, and where white bleeds into black.
    Brightened,
}

impl Pass {
    pub const ALL: [Self; 3] = [Self::Sharpened, Self::Plain, Self::Brightened];
}

pub struct Searcher {
    detector: Detector,
    /// Flip the picture before searching. Mirrored tags do not decode.
    pub mirrored: bool,
}

impl Searcher {
    pub fn new() -> Result<Self> {
        // Tags are 17 to 30 px wide, so decimation would lose half of them.
        Ok(Self { detector: Detector::new(1.0)?, mirrored: false })
    }

    /// Every tag in the picture, whether or not it is mirrored. The first pass decides which.
    pub fn search_either_way(&mut self, picture: &Picture, passes: &[Pass]) -> Result<Vec<Detection>> {
        // A mirrored tag now and then reads as some other id, so one or two prove nothing.
        const CONVINCING: usize = 3;
        let (first, rest) = passes.split_at(1);
        let mut found = self.search(picture, whole(picture), first)?;
        if found.len() < CONVINCING {
            self.mirrored = !self.mirrored;
            let flipped = self.search(picture, whole(picture), first)?;
            if flipped.len() > found.len().max(1) {
                found = flipped;
            } else {
                self.mirrored = !self.mirrored;
            }
        }
        self.search_for_more(found, picture, whole(picture), rest, 0)
    }

    /// The tags that lie wholly inside `rect`, each once.
    pub fn search(&mut self, picture: &Picture, rect: Rect, passes: &[Pass]) -> Result<Vec<Detection>> {
        self.search_for_more(Vec::new(), picture, rect, passes, 0)
    }

    /// The same, but quicker, where the faintest tag in this light is known to span `contrast` grey levels.
    pub fn search_knowing(
        &mut self,
        contrast: f64,
        picture: &Picture,
        rect: Rect,
        passes: &[Pass],
    ) -> Result<Vec<Detection>> {
        self.search_for_more(Vec::new(), picture, rect, passes, (GRAIN_SHARE * contrast) as u8)
    }

    fn search_for_more(
        &mut self,
        mut found: Vec<Detection>,
        picture: &Picture,
        rect: Rect,
        passes: &[Pass],
        grain: u8,
    ) -> Result<Vec<Detection>> {
        let all = whole(picture);
        let large = f64::from(all.area()) > MOST_PIXELS_TO_ENLARGE || 2 * all.width.max(all.height) > LONGEST_SIDE;
        let rect = rect & all;
        for &pass in passes {
            // The plain pass is cheap, so it stays keen enough for a tag in deep shadow or glare.
            self.detector.ignore_edges_below(if pass == Pass::Plain { 0 } else { grain });
            for band in if large || pass == Pass::Plain { vec![rect] } else { bands(rect) } {
                for tag in self.detect(picture, band, pass, large)? {
                    let repeats = |known: &Detection| {
                        known.id == tag.id && known.quad.centre().distance_to(tag.quad.centre()) < tag.quad.size() / 2.0
                    };
                    if !found.iter().any(repeats) {
                        found.push(tag);
                    }
                }
            }
        }
        Ok(found)
    }

    fn detect(&mut self, picture: &Picture, rect: Rect, pass: Pass, large: bool) -> Result<Vec<Detection>> {
        let Some(Patch { rect, mut grey }) = Patch::of(picture, rect)? else { return Ok(Vec::new()) };
        let shrink = (MOST_PIXELS_TO_SEARCH / f64::from(rect.area())).sqrt();
        if shrink < 1.0 {
            grey = made(|out| imgproc::resize(&grey, out, Size::default(), shrink, shrink, imgproc::INTER_AREA))?;
        }
        if self.mirrored {
            grey = made(|out| core::flip(&grey, out, 1))?;
        }
        let prepared = prepare(&grey, pass, large)?.unwrap_or(grey);
        let (across, down) = (ratio(rect.width, prepared.cols()), ratio(rect.height, prepared.rows()));
        let tags = self.detector.detect(&prepared)?;
        let in_picture = |at: Pixel| {
            let (x, y) = ((at.x + 0.5) * across - 0.5, (at.y + 0.5) * down - 0.5);
            let x = if self.mirrored { f64::from(rect.width - 1) - x } else { x };
            Pixel::new(x + f64::from(rect.x), y + f64::from(rect.y))
        };
        Ok(tags.into_iter().map(|Detection { id, quad }| Detection { id, quad: quad.map(in_picture) }).collect())
    }
}

/// Overlapping strips, small enough to enlarge one at a time. A tag too tall for the overlap needs no enlarging.
fn bands(rect: Rect) -> Vec<Rect> {
    const MOST_PIXELS: i32 = 1_100_000;
    const OVERLAP: i32 = 128;
    let count = rect.area() / MOST_PIXELS + 1;
    let step = (rect.height - OVERLAP).max(0) / count + 1;
    (0..count).map(|index| Rect::new(rect.x, rect.y + index * step, rect.width, step + OVERLAP) & rect).collect()
}

/// Every tag36h11 in a picture, whether the kit uses its id or not, in order of id.
pub fn detect_tags(picture: &Picture) -> Result<Vec<Detection>> {
    let mut tags = Searcher::new()?.search_either_way(picture, &Pass::ALL)?;
    for tag in &mut tags {
        tag.quad = refine(picture, tag.id, tag.quad)?.map_or(tag.quad, |reading| reading.quad);
    }
    tags.sort_by_key(|tag| tag.id);
    Ok(tags)
}

fn ratio(a: i32, b: i32) -> f64 {
    f64::from(a) / f64::from(b)
}

/// `None` where the picture serves as it is.
fn prepare(grey: &Mat, pass: Pass, large: bool) -> Result<Option<Mat>> {
    let brightened;
    let grey = match pass {
        Pass::Plain => return Ok(None),
        Pass::Sharpened => grey,
        Pass::Brightened => {
            let curve: Vec<u8> = (0..=255).map(|level| (f64::from(level) * 255.0).sqrt().round() as u8).collect();
            brightened = made(|out| core::lut(grey, &Mat::from_slice(&curve)?, out))?;
            &brightened
        }
    };
    let sigma = if large { 2.0 * UNSHARP_SIGMA } else { UNSHARP_SIGMA };
    let soft = made(|out| imgproc::gaussian_blur_def(grey, out, Size::default(), sigma))?;
    let sharp = made(|out| core::add_weighted_def(grey, 2.0, &soft, -1.0, 0.0, out))?;
    if large {
        return Ok(Some(sharp));
    }
    made(|out| imgproc::resize(&sharp, out, Size::default(), 2.0, 2.0, imgproc::INTER_CUBIC)).map(Some)
}

/// The result of an OpenCV call that writes to an argument.
pub fn made(call: impl FnOnce(&mut Mat) -> opencv::Result<()>) -> Result<Mat> {
    let mut out = Mat::default();
    call(&mut out)?;
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quad::Quad;
    use tablesight_core::tags::pattern::black_cells;
    use tablesight_sim::RandomTable;

    #[test]
    fn a_search_that_ignores_grain_still_finds_tags_in_shadow_and_leaves_the_next_one_keen() {
        const KNOWN_CONTRAST: f64 = 170.0;
        let scene = RandomTable::SMALL.scene(2);
        let (lit, mut searcher) = (scene.picture().unwrap(), Searcher::new().unwrap());
        let shaded =
            |share| Picture::from_bgr(made(|out| lit.colour().unwrap().convert_to(out, -1, share, 0.0)).unwrap());
        let visible = scene.visible_tags();
        let count = |found: Vec<Detection>| {
            visible
                .iter()
                .filter(|tag| found.iter().any(|found| found.quad.distance_to(&Quad(tag.corners)) < 2.0))
                .count()
        };
        let mut found =
            |share, pass| count(searcher.search_knowing(KNOWN_CONTRAST, &shaded(share), whole(&lit), &[pass]).unwrap());
        let all = visible.len();
        assert_eq!([found(0.3, Pass::Sharpened), found(0.1, Pass::Plain), found(0.1, Pass::Sharpened)], [all, all, 0]);
        assert_eq!(count(searcher.search(&shaded(0.1), whole(&lit), &[Pass::Sharpened]).unwrap()), all);
    }

    #[test]
    fn a_tag_is_found_in_a_strip_too_long_to_enlarge() {
        let mut strip = Mat::new_rows_cols_with_default(80, 20_000, core::CV_8UC3, core::Scalar::all(255.0)).unwrap();
        for (column, row) in black_cells(7) {
            let cell = Rect::new(19_000 + 6 * column as i32, 16 + 6 * row as i32, 6, 6);
            imgproc::rectangle(&mut strip, cell, core::Scalar::all(0.0), imgproc::FILLED, imgproc::LINE_8, 0).unwrap();
        }
        let tags = detect_tags(&Picture::from_bgr(strip)).unwrap();
        assert_eq!(tags.iter().map(|tag| tag.id).collect::<Vec<_>>(), [7]);
        assert!(tags[0].quad.centre().distance_to(Pixel::new(19_023.5, 39.5)) < 0.2);
    }
}
