//! Finding every tag in part of a picture, by preparing it for the detector in several ways.

use anyhow::Result;
use opencv::core::{self, Mat, MatTraitConst, Rect, Size};
use opencv::imgproc;

use tablesight_core::geometry::Pixel;
use tablesight_core::tags::Printed;
use tablesight_frame::Picture;

use super::decoder::{DecodedTag, Decoder, LONGEST_SIDE};
use super::detection::Detection;
use super::patch::{Patch, whole};
use super::quad::Quad;
use super::refine::refine;
use super::texture::{TagLook, tag_like_windows};

const UNSHARP_SIGMA: f64 = 1.2;
/// Beyond this many pixels a picture's tags are large enough as they are, and enlarging it would be slow.
const MOST_PIXELS_TO_ENLARGE: f64 = 4e6;
/// The decoder needs some 25 bytes a pixel. Corners are still measured in the full picture.
const MOST_PIXELS_TO_SEARCH: f64 = 16e6;
/// Corner cards' tags can still be read in a picture that is shrunk to this.
const PIXELS_FOR_CORNER_CARDS: f64 = 5.5e5;
/// Sharpening turns grain and noise into edges, and tracing those is most of a search's cost. So it leaves out edges
/// below this share of the known tags' contrast.
const GRAIN_SHARE: f64 = 0.2;

/// One way to prepare a picture. Each finds tags that the others miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Shrunk: quick, and only for large tags.
    Coarse,
    Plain,
    /// Sharpened, then enlarged: for small or soft tags.
    Sharpened,
    /// The same after lifting the shadows: for dark tags.
    Brightened,
    /// The same after deepening the greys: for the thin black lines of a far or overexposed tag.
    Darkened,
}

/// What a search of part of a picture came to.
#[derive(Default)]
pub struct Findings {
    pub tags: Vec<DecodedTag>,
    /// Places that look like a tag, where none could be read.
    pub unread: Vec<Rect>,
}

pub struct Searcher {
    decoder: Decoder,
    /// Flip the picture before searching. Mirrored tags do not decode.
    pub mirrored: bool,
}

impl Searcher {
    pub fn new() -> Result<Self> {
        // Tags are 17 to 30 px wide, so decimation would lose half of them.
        Ok(Self { decoder: Decoder::new(1.0)?, mirrored: false })
    }

    /// One pass over the whole picture, which also finds out whether it is mirrored.
    pub fn search_either_way(&mut self, picture: &Picture, pass: Pass) -> Result<Vec<DecodedTag>> {
        // A mirrored tag now and then reads as some other id, so one or two prove nothing.
        const CONVINCING: usize = 3;
        let found = self.search_whole(picture, pass)?;
        if found.len() >= CONVINCING {
            return Ok(found);
        }
        self.mirrored = !self.mirrored;
        let flipped = self.search_whole(picture, pass)?;
        if flipped.len() > found.len().max(1) {
            return Ok(flipped);
        }
        self.mirrored = !self.mirrored;
        Ok(found)
    }

    pub fn search_whole(&mut self, picture: &Picture, pass: Pass) -> Result<Vec<DecodedTag>> {
        let mut found = Vec::new();
        self.add_tags(&mut found, picture, whole(picture), pass, 0)?;
        Ok(found)
    }

    /// Every pass over the whole picture.
    pub fn search_thoroughly(&mut self, picture: &Picture) -> Result<Vec<DecodedTag>> {
        let sharpened = self.search_either_way(picture, Pass::Sharpened)?;
        self.with_other_passes(sharpened, picture)
    }

    fn with_other_passes(&mut self, mut found: Vec<DecodedTag>, picture: &Picture) -> Result<Vec<DecodedTag>> {
        for pass in [Pass::Plain, Pass::Darkened, Pass::Brightened] {
            self.add_tags(&mut found, picture, whole(picture), pass, 0)?;
        }
        Ok(found)
    }

    /// All the kit's tags in a picture of a table: one plain pass, and the costly ones where they may find more.
    pub fn survey(&mut self, picture: &Picture) -> Result<Vec<Detection>> {
        let mut found = self.search_either_way(picture, Pass::Plain)?;
        let mut detections = Detection::gather(picture, &found)?;
        let has_corner_cards = detections.iter().filter(|detection| detection.corner_card().is_some()).count() >= 3;
        let Some(look) = TagLook::of(&detections).filter(|_| has_corner_cards) else {
            let sharpened = self.search_either_way(picture, Pass::Sharpened)?;
            // Where neither pass reads a single tag, the others will not find a table.
            if sharpened.is_empty() && found.is_empty() {
                return Ok(Vec::new());
            }
            return Detection::gather(picture, &self.with_other_passes(sharpened, picture)?);
        };
        found.retain(|tag| Printed::with_tag(tag.id).is_some());
        let known: Vec<Quad> = found.iter().map(|tag| tag.quad).collect();
        let more = self.search_where_tag_like(
            picture,
            whole(picture),
            look,
            &known,
            &[Pass::Sharpened, Pass::Darkened, Pass::Brightened],
        )?;
        Detection::gather_into(&mut detections, picture, &more.tags)?;
        Ok(detections)
    }

    /// The tags that reach into `rect`, apart from those `known`. Each pass is run only where something is still unread.
    pub fn search_where_tag_like(
        &mut self,
        picture: &Picture,
        rect: Rect,
        look: TagLook,
        known: &[Quad],
        passes: &[Pass],
    ) -> Result<Findings> {
        let luma = picture.luma()?;
        let mut known = known.to_vec();
        let mut findings = Findings { tags: Vec::new(), unread: tag_like_windows(luma, rect, look, &known) };
        for &pass in passes {
            // The plain pass is cheap, so it stays keen enough for a tag in deep shadow or glare.
            let grain = if pass == Pass::Plain { 0 } else { (GRAIN_SHARE * look.contrast) as u8 };
            for window in std::mem::take(&mut findings.unread) {
                let mut found = Vec::new();
                self.add_tags(&mut found, picture, look.with_room(window), pass, grain)?;
                found.retain(|tag| !known.iter().any(|quad| quad.overlaps(&tag.quad)));
                if found.is_empty() {
                    findings.unread.push(window);
                    continue;
                }
                known.extend(found.iter().map(|tag| tag.quad));
                findings.tags.extend(found);
                findings.unread.extend(tag_like_windows(luma, window, look, &known));
            }
        }
        Ok(findings)
    }

    /// Adds the tags that lie wholly inside `rect`, each once.
    fn add_tags(
        &mut self,
        found: &mut Vec<DecodedTag>,
        picture: &Picture,
        rect: Rect,
        pass: Pass,
        grain: u8,
    ) -> Result<()> {
        let all = whole(picture);
        let large = f64::from(all.area()) > MOST_PIXELS_TO_ENLARGE || 2 * all.width.max(all.height) > LONGEST_SIDE;
        let is_enlarged = !large && !matches!(pass, Pass::Coarse | Pass::Plain);
        self.decoder.ignore_edges_below(grain);
        for band in if is_enlarged { bands(rect & all) } else { vec![rect] } {
            for tag in self.decode(picture, band, pass, large)? {
                if !found.iter().any(|known| known.id == tag.id && known.quad.overlaps(&tag.quad)) {
                    found.push(tag);
                }
            }
        }
        Ok(())
    }

    fn decode(&mut self, picture: &Picture, rect: Rect, pass: Pass, large: bool) -> Result<Vec<DecodedTag>> {
        let Some(Patch { rect, mut grey }) = Patch::of(picture, rect)? else { return Ok(Vec::new()) };
        let most_pixels = if pass == Pass::Coarse { PIXELS_FOR_CORNER_CARDS } else { MOST_PIXELS_TO_SEARCH };
        let shrink = (most_pixels / f64::from(rect.area())).sqrt();
        if shrink < 1.0 {
            // Halving is far quicker than any ratio near it.
            let shrink = if (0.5..0.6).contains(&shrink) { 0.5 } else { shrink };
            grey = made(|out| imgproc::resize(&grey, out, Size::default(), shrink, shrink, imgproc::INTER_AREA))?;
        }
        if self.mirrored {
            grey = made(|out| core::flip(&grey, out, 1))?;
        }
        let prepared = prepare(&grey, pass, large)?.unwrap_or(grey);
        let across = ratio(rect.width, prepared.cols());
        let down = ratio(rect.height, prepared.rows());
        let tags = self.decoder.detect(&prepared)?;
        let in_picture = |at: Pixel| {
            let x = (at.x + 0.5) * across - 0.5;
            let x = if self.mirrored { f64::from(rect.width - 1) - x } else { x };
            Pixel::new(x + f64::from(rect.x), (at.y + 0.5) * down - 0.5 + f64::from(rect.y))
        };
        Ok(tags.into_iter().map(|DecodedTag { id, quad }| DecodedTag { id, quad: quad.map(in_picture) }).collect())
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
pub fn detect_tags(picture: &Picture) -> Result<Vec<DecodedTag>> {
    let mut tags = Searcher::new()?.search_thoroughly(picture)?;
    for tag in &mut tags {
        tag.quad = refine(picture, tag.id, tag.quad)?.map_or(tag.quad, |measured| measured.quad);
    }
    tags.sort_by_key(|tag| tag.id);
    Ok(tags)
}

fn ratio(a: i32, b: i32) -> f64 {
    f64::from(a) / f64::from(b)
}

/// `None` where the picture serves as it is.
fn prepare(grey: &Mat, pass: Pass, large: bool) -> Result<Option<Mat>> {
    let curved = |power: f64| {
        let curve: Vec<u8> =
            (0..=255).map(|level| (255.0 * (f64::from(level) / 255.0).powf(power)).round() as u8).collect();
        made(|out| core::lut(grey, &Mat::from_slice(&curve)?, out))
    };
    let grey = match pass {
        Pass::Coarse | Pass::Plain => return Ok(None),
        Pass::Sharpened => grey,
        Pass::Darkened => &curved(2.5)?,
        Pass::Brightened => &curved(0.5)?,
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
fn made(call: impl FnOnce(&mut Mat) -> opencv::Result<()>) -> Result<Mat> {
    let mut out = Mat::default();
    call(&mut out)?;
    Ok(out)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tablesight_core::tags::pattern::black_cells;
    use tablesight_sim::RandomTable;

    #[test]
    fn a_survey_loses_no_tag_that_every_pass_over_the_whole_picture_finds() {
        for (seed, size_mm) in [(1, (680.0, 380.0)), (2, (1100.0, 620.0)), (3, (1300.0, 730.0))] {
            let mut scene = RandomTable { size_mm, most_tilt: 0.4, ..RandomTable::SMALL }.scene(seed);
            scene.look.blur_px = 0.9;
            let picture = scene.picture().unwrap();
            let mut searcher = Searcher::new().unwrap();
            let surveyed = searcher.survey(&picture).unwrap();
            for tag in searcher.search_thoroughly(&picture).unwrap() {
                let mut found = surveyed.iter().flat_map(|detection| &detection.tags);
                let is_kept = found.any(|found| found.id == tag.id && found.quad.overlaps(&tag.quad));
                assert!(is_kept || Printed::with_tag(tag.id).is_none(), "seed {seed}: {tag:?}");
            }
        }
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
