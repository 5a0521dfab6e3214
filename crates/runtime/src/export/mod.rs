//! Draws the overlay into pictures and video frames, with no display.

mod file;

use std::ops::Range;

use anyhow::Result;
use egui::emath::TSTransform;
use egui::{Align2, Color32, Context, FontId, Painter, Pos2, RawInput, Rect, ViewportId, vec2};
use opencv::core::{Mat, MatTraitConst, MatTraitManual, Size};
use opencv::imgproc;

use tablesight_core::geometry::{Camera, Units};
use tablesight_core::table::PieceId;
use tablesight_frame::Picture;
use tablesight_overlay::style::{self, DARK, LIGHT};
use tablesight_overlay::{Overlay, Projection, Rasteriser, Viewpoint};
use tablesight_referee::Survey;

pub use file::OverlayFile;

/// The overlay is laid out as on a screen with this diagonal in points, whatever the picture's size.
const DIAGONAL_POINTS: f32 = 1600.0;
const MOST_CAPTIONS: usize = 8;
/// The wider kind of 4K. Players refuse larger video, and encoding it takes gigabytes.
const MOST_VIDEO_PIXELS: f64 = 4096.0 * 2160.0;
/// The overlay is painted in bands of about this many pixels, so that a large picture needs no large canvas.
const BAND_PIXELS: usize = 4_000_000;

/// The size at which a video shows pictures of this size.
pub fn video_size((width, height): (u32, u32)) -> (u32, u32) {
    let scale = (MOST_VIDEO_PIXELS / (f64::from(width) * f64::from(height))).sqrt().min(1.0);
    ((f64::from(width) * scale) as u32, (f64::from(height) * scale) as u32)
}

/// Keep one for a whole video: the overlay is drawn again only when it changes.
pub struct Annotator {
    context: Context,
    rasteriser: Rasteriser,
    for_video: bool,
    drawn: Option<Subject>,
    /// The runs of pixels that the overlay covers in one colour, by index.
    layer: Vec<(Range<u32>, Color32)>,
}

#[derive(PartialEq)]
struct Subject {
    size: (u32, u32),
    camera: Option<Camera>,
    overlay: Overlay,
    captions: Vec<String>,
}

impl Default for Annotator {
    fn default() -> Self {
        let context = Context::default();
        style::install_fonts(&context);
        Self { context, rasteriser: Rasteriser::default(), for_video: false, drawn: None, layer: Vec::new() }
    }
}

impl Annotator {
    /// One whose pictures come out at their [`video_size`].
    pub fn for_video() -> Self {
        Self { for_video: true, ..Self::default() }
    }

    /// A copy of the picture (blue, green, red) with the overlay and captions on it. Without a camera, only captions.
    pub fn annotate(
        &mut self,
        picture: &Picture,
        camera: Option<&Camera>,
        overlay: &Overlay,
        captions: &[String],
    ) -> Result<Mat> {
        let subject = Subject {
            size: picture.size(),
            camera: camera.cloned(),
            overlay: overlay.clone(),
            captions: captions.into(),
        };
        let size = if self.for_video { video_size(picture.size()) } else { picture.size() };
        if self.drawn.as_ref() != Some(&subject) {
            self.draw(&subject, size);
            self.drawn = Some(subject);
        }
        self.lay_over(resized(picture.colour()?, size)?)
    }

    /// Paints anything on a background, which is taken to be a screen of so many pixels to a point.
    pub(crate) fn paint_on(&mut self, background: Mat, pixels_per_point: f32, paint: impl Fn(&Painter)) -> Result<Mat> {
        self.drawn = None;
        self.make_layer((background.cols().try_into()?, background.rows().try_into()?), pixels_per_point, paint);
        self.lay_over(background)
    }

    fn lay_over(&self, mut annotated: Mat) -> Result<Mat> {
        let (pixels, _) = annotated.data_bytes_mut()?.as_chunks_mut::<3>();
        for (run, over) in &self.layer {
            for pixel in &mut pixels[run.start as usize..run.end as usize] {
                let [blue, green, red] = *pixel;
                let mixed = Color32::from_rgb(red, green, blue).blend(*over);
                *pixel = [mixed.b(), mixed.g(), mixed.r()];
            }
        }
        Ok(annotated)
    }

    /// As the window shows advice, with the ranges from any piece that is `selected`. The captions are `notices`, then
    /// each enemy's reason.
    pub fn annotate_advice(
        &mut self,
        picture: &Picture,
        camera: Option<&Camera>,
        survey: &Survey,
        (selected, units): (Option<PieceId>, Units),
        notices: &[String],
    ) -> Result<Mat> {
        let reasons = survey.advice.enemies.iter().filter(|_| selected.is_none()).map(|plan| &plan.reason);
        let captions: Vec<String> = notices.iter().chain(reasons).cloned().collect();
        self.annotate(
            picture,
            camera,
            &Overlay::for_export(&survey.advice, &survey.terrain, selected, units),
            &captions,
        )
    }

    fn draw(&mut self, subject: &Subject, (width, height): (u32, u32)) {
        let pixels_per_point = (vec2(width as f32, height as f32).length() / DIAGONAL_POINTS).max(0.6);
        let projection = subject.camera.clone().map(|camera| Projection {
            viewpoint: Viewpoint::Camera(camera),
            screen_from_sheet: TSTransform::from_scaling(width as f32 / pixels_per_point / subject.size.0 as f32),
        });
        self.make_layer((width, height), pixels_per_point, |painter| {
            let feet = subject.overlay.pieces.iter().filter_map(|view| projection.as_ref()?.point(view.piece.at));
            let (place, captions) = captions(painter, &subject.captions, &feet.collect::<Vec<_>>());
            if let Some(projection) = &projection {
                subject.overlay.paint(painter, projection, &[place]);
            }
            painter.add(captions);
        });
    }

    fn make_layer(&mut self, (width, height): (u32, u32), pixels_per_point: f32, paint: impl Fn(&Painter)) {
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32) / pixels_per_point);
        let mut input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(pixels_per_point);
        let mut output = self.context.run_ui(input, |ui| paint(ui.painter()));
        self.rasteriser.update_textures(&mut output.textures_delta);
        let meshes = self.context.tessellate(output.shapes, pixels_per_point);
        let width = width as usize;
        let height = height as usize;
        let band_rows = BAND_PIXELS.div_ceil(width);
        self.layer.clear();
        let mut end = 0;
        for top in (0..height).step_by(band_rows) {
            let band = self.rasteriser.paint(&meshes, pixels_per_point, width, top..height.min(top + band_rows));
            for run in band.chunk_by(|a, b| a == b) {
                let start = end;
                end += run.len() as u32;
                if run[0].a() > 0 {
                    self.layer.push((start..end, run[0]));
                }
            }
        }
    }
}

/// A copy at this size.
pub fn resized(pixels: &Mat, (width, height): (u32, u32)) -> Result<Mat> {
    let size = Size::new(width.try_into()?, height.try_into()?);
    let mut resized = Mat::default();
    imgproc::resize(pixels, &mut resized, size, 0.0, 0.0, imgproc::INTER_AREA)?;
    Ok(resized)
}

/// The sentences on a dark card, in the corner where it covers the fewest `pieces`.
fn captions(painter: &Painter, sentences: &[String], pieces: &[Pos2]) -> (Rect, egui::Shape) {
    if sentences.is_empty() {
        return (Rect::NOTHING, egui::Shape::Noop);
    }
    let mut lines: Vec<String> = sentences.iter().take(MOST_CAPTIONS).cloned().collect();
    if sentences.len() > MOST_CAPTIONS {
        lines.push(format!("And {} more.", sentences.len() - MOST_CAPTIONS));
    }
    let screen = painter.clip_rect().shrink(6.0);
    let padding = vec2(10.0, 6.0);
    let font = FontId::proportional(if lines.len() > 3 { 13.0 } else { 17.0 });
    let text =
        painter.layout(style::in_drawing_order(&lines.join("\n")), font, LIGHT, screen.width() - 2.0 * padding.x);
    let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM];
    let places = corners.map(|corner| corner.align_size_within_rect(text.size() + 2.0 * padding, screen));
    let covered = |place: &Rect| pieces.iter().filter(|&&foot| place.expand(25.0).contains(foot)).count();
    let place = places.into_iter().min_by_key(covered).unwrap_or(screen);
    let card = egui::Shape::rect_filled(place, 8, DARK.gamma_multiply(0.8));
    (place, vec![card, egui::Shape::galley(place.min + padding, text, LIGHT)].into())
}

#[cfg(test)]
mod tests;
