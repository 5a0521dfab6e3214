//! Photographs scenes, repainting only the tiles that changed since the last one.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use opencv::core::{self, CV_8U, CV_16S, Mat, RNG, Rect, Size};
use opencv::imgproc;
use opencv::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_frame::Picture;

use crate::backdrop::backdrop;
use crate::models::{Solid, shapes_of};
use crate::sprite::Sprite;
use crate::{CameraEffects, Scene};

const TILE: i32 = 32;
/// How far blur carries a change.
const BLUR_REACH: i32 = 8;
/// Of two surfaces nearer in height than this, the one painted later shows.
pub(super) const SAME_LEVEL_MM: f32 = 3.5;
/// Each frame takes its noise from another part of a plane that is this much larger than the picture.
const NOISE_SLACK: i32 = 96;

/// Keep one for a run of similar scenes: it remembers the last, and a frame costs only what changed.
#[derive(Default)]
pub struct Renderer {
    last: Option<Scene>,
    shapes: Vec<(Solid, Option<Sprite>)>,
    backdrop: Mat,
    sharp: Mat,
    /// Blurred and exposed, but without noise.
    developed: Mat,
    noise: Option<Noise>,
}

impl Scene {
    /// One photograph. For several, a [`Renderer`] is much faster.
    pub fn picture(&self) -> Result<Picture> {
        Renderer::default().picture(self)
    }
}

impl Renderer {
    /// Every call gives fresh noise, in a sequence that the look's seed fixes.
    pub fn picture(&mut self, scene: &Scene) -> Result<Picture> {
        let width = scene.camera.lens.width;
        let height = scene.camera.lens.height;
        let sensible = [width, height].iter().all(|side| (16..=8192).contains(side));
        ensure!(sensible, "the virtual camera's picture is {width}x{height}. Each side must be 16 to 8192 pixels");
        if self.last.as_ref() != Some(scene) {
            self.update(scene)?;
        }
        Ok(Picture::from_bgr(match &mut self.noise {
            Some(noise) => noise.added_to(&self.developed)?,
            None => self.developed.try_clone()?,
        }))
    }

    fn update(&mut self, scene: &Scene) -> Result<()> {
        let last = self.last.take();
        let mut dirty = Tiles::new(Size::new(scene.camera.lens.width as i32, scene.camera.lens.height as i32));
        if last.as_ref().is_none_or(|last| last.camera != scene.camera || last.surface != scene.surface) {
            self.backdrop = backdrop(&scene.camera, &scene.surface)?;
            self.sharp = self.backdrop.try_clone()?;
            self.developed = self.backdrop.try_clone()?;
            self.shapes.clear();
            dirty.marked.fill(true);
        }
        self.swap_shapes(scene, &mut dirty);
        for tile in dirty.each() {
            self.paint(tile)?;
        }
        if last.as_ref().is_none_or(|last| last.look != scene.look) {
            dirty.marked.fill(true);
        }
        self.develop(&scene.look, &dirty)?;
        let grain =
            |scene: &Scene| (scene.look.noise, scene.look.seed, scene.camera.lens.width, scene.camera.lens.height);
        if last.as_ref().map(grain) != Some(grain(scene)) {
            self.noise = (scene.look.noise > 0.0).then(|| Noise::new(&scene.look, dirty.picture)).transpose()?;
        }
        self.last = Some(scene.clone());
        Ok(())
    }

    /// Keeps the sprites of shapes that are still there, and marks the tiles under the rest.
    fn swap_shapes(&mut self, scene: &Scene, dirty: &mut Tiles) {
        let mut old = VecDeque::from(std::mem::take(&mut self.shapes));
        for shape in shapes_of(scene) {
            let kept = old.iter().position(|(before, _)| *before == shape).and_then(|index| old.remove(index));
            self.shapes.push(kept.unwrap_or_else(|| {
                let sprite = Sprite::of(&shape, &scene.camera);
                if let Some(sprite) = &sprite {
                    dirty.mark(sprite);
                }
                (shape, sprite)
            }));
        }
        for sprite in old.iter().filter_map(|(_, sprite)| sprite.as_ref()) {
            dirty.mark(sprite);
        }
    }

    fn paint(&mut self, tile: Rect) -> Result<()> {
        let stride = self.sharp.cols();
        let bare = self.backdrop.data_bytes()?;
        let pixels = self.sharp.data_bytes_mut()?;
        let byte = |column: i32, row: i32| 3 * (row * stride + column) as usize;
        for row in tile.y..tile.y + tile.height {
            let span = byte(tile.x, row)..byte(tile.x + tile.width, row);
            pixels[span.clone()].copy_from_slice(&bare[span]);
        }
        let mut heights = [0.0_f32; (TILE * TILE) as usize];
        let sprites = self.shapes.iter().filter_map(|(_, sprite)| sprite.as_ref());
        for sprite in sprites.filter(|sprite| sprite.comes_near(tile.x + TILE / 2, tile.y + TILE / 2, TILE / 2)) {
            let [red, green, blue] = sprite.colour.map(f32::from);
            let solid = sprite.is_solid();
            let slack = if solid { SAME_LEVEL_MM } else { 0.0 };
            for row in sprite.rows.start.max(tile.y)..sprite.rows.end.min(tile.y + tile.height) {
                for column in sprite.columns.start.max(tile.x)..sprite.columns.end.min(tile.x + tile.width) {
                    let sample = sprite.sample(column, row);
                    let under = &mut heights[((row - tile.y) * TILE + column - tile.x) as usize];
                    if sample.cover < 0.002 || sample.height + slack < *under {
                        continue;
                    }
                    if solid && sample.cover > 0.5 {
                        *under = sample.height;
                    }
                    let kept = 1.0 - sample.cover;
                    let added = sample.cover * sample.light;
                    let at = byte(column, row);
                    pixels[at] = (f32::from(pixels[at]) * kept + blue * added + 0.5) as u8;
                    pixels[at + 1] = (f32::from(pixels[at + 1]) * kept + green * added + 0.5) as u8;
                    pixels[at + 2] = (f32::from(pixels[at + 2]) * kept + red * added + 0.5) as u8;
                }
            }
        }
        Ok(())
    }

    fn develop(&mut self, look: &CameraEffects, dirty: &Tiles) -> Result<()> {
        let level =
            |value: u8| (255.0 * (f64::from(value) / 255.0).powf(1.0 / look.gamma) * look.exposure).round() as u8;
        let curve: Vec<u8> = (0..=255).map(level).collect();
        let curve = Mat::from_slice(&curve)?;
        let taps = 2 * ((look.blur_px * 3.0).round() as i32).clamp(0, BLUR_REACH) + 1;
        let kernel = imgproc::get_gaussian_kernel(taps, look.blur_px, core::CV_32F)?;
        let mut blurred = Mat::default();
        for run in dirty.runs() {
            // The filter reads past the region into the rest of the picture, so runs join without seams.
            imgproc::sep_filter_2d_def(&self.sharp.roi(run)?, &mut blurred, -1, &kernel, &kernel)?;
            core::lut(&blurred, &curve, &mut self.developed.roi_mut(run)?)?;
        }
        Ok(())
    }
}

/// Which squares of the picture need work.
struct Tiles {
    picture: Size,
    columns: i32,
    marked: Vec<bool>,
}

impl Tiles {
    fn new(picture: Size) -> Self {
        let count = |side: i32| (side + TILE - 1) / TILE;
        let columns = count(picture.width);
        Self { picture, columns, marked: vec![false; (columns * count(picture.height)) as usize] }
    }

    fn mark(&mut self, sprite: &Sprite) {
        for (index, marked) in (0..).zip(&mut self.marked) {
            let x = index % self.columns * TILE + TILE / 2;
            let y = index / self.columns * TILE + TILE / 2;
            *marked = *marked || sprite.comes_near(x, y, TILE / 2 + BLUR_REACH);
        }
    }

    fn each(&self) -> impl Iterator<Item = Rect> {
        (0..).zip(&self.marked).filter(|(_, marked)| **marked).map(|(index, _)| {
            let x = index % self.columns * TILE;
            let y = index / self.columns * TILE;
            Rect::new(x, y, TILE.min(self.picture.width - x), TILE.min(self.picture.height - y))
        })
    }

    /// The marked tiles, with neighbours in a row joined.
    fn runs(&self) -> Vec<Rect> {
        let mut runs: Vec<Rect> = Vec::new();
        for tile in self.each() {
            match runs.last_mut() {
                Some(run) if run.y == tile.y && run.x + run.width == tile.x => run.width += tile.width,
                _ => runs.push(tile),
            }
        }
        runs
    }
}

/// Sensor noise, split by sign because saturating byte arithmetic is by far the fastest way to add it.
struct Noise {
    brighter: Mat,
    darker: Mat,
    rng: ChaCha8Rng,
}

impl Noise {
    fn new(look: &CameraEffects, picture: Size) -> Result<Self> {
        let mut rng = ChaCha8Rng::seed_from_u64(look.seed);
        let mut signed = Mat::zeros(picture.height + NOISE_SLACK, picture.width + NOISE_SLACK, CV_16S)?.to_mat()?;
        RNG::new(rng.random())?.fill_def(&mut signed, core::RNG_NORMAL, &0.0, &look.noise)?;
        let part = |sign: f64| -> Result<Mat> {
            let mut grey = Mat::default();
            let mut colour = Mat::default();
            signed.convert_to(&mut grey, CV_8U, sign, 0.0)?;
            imgproc::cvt_color_def(&grey, &mut colour, imgproc::COLOR_GRAY2BGR)?;
            Ok(colour)
        };
        Ok(Self { brighter: part(1.0)?, darker: part(-1.0)?, rng })
    }

    fn added_to(&mut self, clean: &Mat) -> Result<Mat> {
        let left = self.rng.random_range(0..NOISE_SLACK);
        let top = self.rng.random_range(0..NOISE_SLACK);
        let mut noisy = Mat::default();
        let mut half_done = Mat::default();
        // SAFETY: the strips below cover the picture, so every byte is written before the picture is handed out.
        unsafe { noisy.create_size(clean.size()?, clean.typ())? };
        // Strips keep the half-done pixels in the processor's cache.
        for y in (0..clean.rows()).step_by(TILE as usize) {
            let strip = Rect::new(0, y, clean.cols(), TILE.min(clean.rows() - y));
            let shifted = Rect { x: left, y: y + top, ..strip };
            core::add_def(&clean.roi(strip)?, &self.brighter.roi(shifted)?, &mut half_done)?;
            core::subtract_def(&half_done, &self.darker.roi(shifted)?, &mut noisy.roi_mut(strip)?)?;
        }
        Ok(noisy)
    }
}
