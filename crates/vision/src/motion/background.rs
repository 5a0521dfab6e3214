//! What differs from the table as it last lay at rest, once the camera's movement and the light are taken out.
//!
//! Change only says where to search, and where a hand may be. It never decides what is on the table.

use nalgebra::Vector2;
use opencv::core::Rect;

use tablesight_core::geometry::{Camera, Pixel, VisionFrame, VisionSpot};
use tablesight_frame::Yuv;

use super::grid::{Colour, Colours, DARK, Grid};
use super::illumination::Illumination;
use crate::detect::rect_around;
use crate::regions::{around, connected_parts};
use crate::statistics::median;

/// The least differences, in each channel, that are another surface.
const LEAST_CHANGE: Colour = [0.14, 0.045, 0.045];
/// A cell is never quite in line, so it may differ by this share of the contrast round it.
const MISALIGNMENT: f32 = 0.25;
/// Fewer cells than this in a block are noise.
const LEAST_CELLS: u8 = 2;
/// A place that keeps moving is searched all the same, this long after it first changed.
const LONGEST_OWED_S: f64 = 0.45;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// How many of its cells differ from the background.
    pub changed_cells: u8,
    /// The same when it was last searched.
    searched_cells: u8,
    /// When it last differed from the look before.
    pub moved_s: f64,
    /// Since when it has been owed a search.
    pub owed_s: Option<f64>,
    /// It has changed since dice were last sought in it, and when it began to.
    pub has_news: bool,
    pub changed_s: f64,
}

impl Block {
    pub fn is_foreground(&self) -> bool {
        self.changed_cells >= LEAST_CELLS
    }
}

/// Its rectangles are in the grid's pixels, unless they are said to be in the picture's.
pub struct BackgroundModel {
    pub(super) grid: Grid,
    pub(super) started_s: f64,
    pub(super) now_s: f64,
    /// The camera of the latest look, and each tile's shift in its picture.
    camera: Camera<VisionFrame>,
    shifts: Vec<Vector2<f64>>,
    now: Colours,
    previous: Colours,
    pub(super) background: Colours,
    light: Illumination,
    previous_light: Illumination,
    /// The usual difference between two looks at a still cell, in grey levels, once there have been two.
    noise: Option<f32>,
    pub(super) changed_cells: Vec<usize>,
    pub(super) is_changed: Vec<bool>,
    pub(super) blocks: Vec<Block>,
}

impl BackgroundModel {
    /// Takes this look as the background.
    pub fn new(yuv: &Yuv, camera: &Camera<VisionFrame>, now_s: f64) -> Self {
        let grid = Grid::under(camera);
        let shifts = grid.shifts(camera).unwrap_or_default();
        let mut now = Colours::default();
        grid.read(yuv, &shifts, &mut now);
        let light = Illumination { gains: vec![0.0; now.0[0].len()], overall: [0.0; 3] };
        let block = Block {
            changed_cells: 0,
            searched_cells: 0,
            moved_s: f64::NEG_INFINITY,
            owed_s: None,
            has_news: false,
            changed_s: now_s,
        };
        Self {
            started_s: now_s,
            now_s,
            camera: camera.clone(),
            shifts,
            previous: now.clone(),
            background: now.clone(),
            previous_light: light.clone(),
            light,
            noise: None,
            changed_cells: Vec::new(),
            is_changed: vec![false; now.0[0].len()],
            blocks: vec![block; grid.block_columns() * grid.block_rows()],
            now,
            grid,
        }
    }

    /// Takes this look as the background, in the light of this one, so that colours from both can be compared.
    pub fn afresh(&self, yuv: &Yuv, camera: &Camera<VisionFrame>, now_s: f64) -> Self {
        let mut fresh = Self { noise: self.noise, ..Self::new(yuv, camera, now_s) };
        fresh.light.overall = self.light.overall;
        fresh.light.gains.fill(self.gain());
        for (channel, light) in fresh.background.0.iter_mut().zip(self.light.overall) {
            for value in channel {
                *value -= light;
            }
        }
        fresh
    }

    /// Takes in a look. False, changing nothing, if the camera has moved too far for this background.
    pub fn update(&mut self, yuv: &Yuv, camera: &Camera<VisionFrame>, now_s: f64) -> bool {
        if *camera != self.camera {
            let Some(shifts) = self.grid.shifts(camera) else { return false };
            self.shifts = shifts;
            self.camera = camera.clone();
        }
        self.now_s = now_s;
        std::mem::swap(&mut self.now, &mut self.previous);
        std::mem::swap(&mut self.light, &mut self.previous_light);
        self.grid.read(yuv, &self.shifts, &mut self.now);
        let noise = self.noise.unwrap_or(2.0) / (self.brightness() + DARK);
        self.light.estimate(&self.grid, &self.now, &self.background, noise);
        self.measure_noise();
        let changed = self.find_changed_cells();
        self.note_changes(changed);
        true
    }

    /// Cameras get noisy in poor light. The estimate rises slowly, so that one busy look is not taken for noise.
    fn measure_noise(&mut self) {
        let flickers = self.sampled_cells().map(|cell| {
            let change = self.unlit(cell)[0] - (self.previous.0[0][cell] - self.previous_light.gains[cell]);
            f64::from(change.abs() * self.now.0[0][cell].exp())
        });
        let now = median(flickers).unwrap_or(0.0) as f32;
        self.noise = Some(self.noise.map_or(now, |usual| usual + 0.2 * (now.min(2.0 * usual + 0.3) - usual)));
    }

    fn sampled_cells(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.is_changed.len()).step_by(149)
    }

    fn find_changed_cells(&self) -> Vec<usize> {
        const RUN: usize = 16;
        let [_, blue, red] = self.light.overall;
        let mut changed = Vec::new();
        // Nearly every run of cells passes a quick test.
        let runs = |channel: usize| {
            self.now.0[channel].as_chunks::<RUN>().0.iter().zip(self.background.0[channel].as_chunks::<RUN>().0)
        };
        let gains = self.light.gains.as_chunks::<RUN>().0;
        for (run, (((lights, blues), reds), gains)) in runs(0).zip(runs(1)).zip(runs(2)).zip(gains).enumerate() {
            let suspects: [bool; RUN] = std::array::from_fn(|at| {
                ((lights.0[at] - lights.1[at] - gains[at]).abs() > LEAST_CHANGE[0])
                    | ((blues.0[at] - blues.1[at] - blue).abs() > LEAST_CHANGE[1])
                    | ((reds.0[at] - reds.1[at] - red).abs() > LEAST_CHANGE[2])
            });
            if suspects != [false; RUN] {
                let cells = (0..RUN).filter(|&at| suspects[at]).map(|at| run * RUN + at);
                changed.extend(cells.filter(|&cell| self.differs(cell, &self.background, self.light.at(cell))));
            }
        }
        changed
    }

    /// Whether a cell differs from `other` by more than `light`, noise and misalignment explain.
    fn differs(&self, cell: usize, other: &Colours, light: Colour) -> bool {
        let columns = self.grid.columns;
        let tolerance = self.tolerance(self.now.0[0][cell]);
        (0..3).any(|channel| {
            let excess =
                (self.now.0[channel][cell] - other.0[channel][cell] - light[channel]).abs() - tolerance[channel];
            let contrast = |values: &[f32]| {
                let neighbours = [cell.wrapping_sub(1), cell + 1, cell.wrapping_sub(columns), cell + columns];
                let steps =
                    neighbours.map(|neighbour| values.get(neighbour).map_or(0.0, |value| (value - values[cell]).abs()));
                steps.into_iter().fold(0.0, f32::max)
            };
            // Chroma is read at one point, so at an edge it may be that of either side.
            let share = if channel == 0 { MISALIGNMENT } else { 1.0 };
            excess > 0.0
                && (excess > share * contrast(&other.0[channel]) || excess > share * contrast(&self.now.0[channel]))
        })
    }

    /// How far two looks at a cell of this brightness may differ when nothing has changed.
    pub(super) fn tolerance(&self, brightness: f32) -> Colour {
        const RAREST_FLICKER: f32 = 5.0;
        // Near enough to the exponential, and far quicker.
        let level = (1.0 + (brightness - 4.0) / 8.0).powi(8) * 54.6;
        let noise = (RAREST_FLICKER * self.noise.unwrap_or(0.0) + 1.0) / level;
        LEAST_CHANGE.map(|least| least.max(0.6 * least + noise))
    }

    fn note_changes(&mut self, changed: Vec<usize>) {
        let before = std::mem::replace(&mut self.changed_cells, changed);
        let fresh = self.changed_cells.iter().filter(|&&cell| !self.is_changed[cell]);
        let mut moving = vec![0_u8; self.blocks.len()];
        for &cell in before.iter().chain(fresh) {
            let now = self.light.at(cell);
            let then = self.previous_light.at(cell);
            let has_moved =
                self.differs(cell, &self.previous, std::array::from_fn(|channel| now[channel] - then[channel]));
            moving[self.grid.block_of(cell)] += u8::from(has_moved);
        }
        for &cell in self.changed_cells.iter().filter(|&&cell| !self.is_changed[cell]) {
            let block = &mut self.blocks[self.grid.block_of(cell)];
            if !std::mem::replace(&mut block.has_news, true) {
                block.changed_s = self.now_s;
            }
        }
        for cell in before {
            self.is_changed[cell] = false;
            self.blocks[self.grid.block_of(cell)].changed_cells = 0;
        }
        for &cell in &self.changed_cells {
            self.is_changed[cell] = true;
            self.blocks[self.grid.block_of(cell)].changed_cells += 1;
        }
        for (block, moving) in self.blocks.iter_mut().zip(moving) {
            let has_moved = moving >= LEAST_CELLS;
            if has_moved {
                block.moved_s = self.now_s;
                block.has_news = true;
            }
            if block.is_foreground() && (has_moved || block.changed_cells.abs_diff(block.searched_cells) >= LEAST_CELLS)
            {
                block.owed_s.get_or_insert(self.now_s);
            }
        }
    }

    /// A cell as it would look in the background's light.
    pub(super) fn unlit(&self, cell: usize) -> Colour {
        let light = self.light.at(cell);
        std::array::from_fn(|channel| self.now.0[channel][cell] - light[channel])
    }

    /// The picture's middling grey level.
    fn brightness(&self) -> f32 {
        median(self.sampled_cells().map(|cell| self.now.0[0][cell].into()))
            .map_or(0.0, |light| light.exp() as f32 - DARK)
    }

    /// The logarithm of how much brighter the picture is than the background.
    pub fn gain(&self) -> f32 {
        self.light.overall[0]
    }

    /// The grid's pixels round some places.
    pub fn rect_around(&self, places: impl IntoIterator<Item = VisionSpot>) -> Rect {
        let camera = &self.grid.camera;
        rect_around(places.into_iter().filter_map(|at| Some(camera.lens.pixel_of(camera.direction_to(at)?))), 0.0)
    }

    /// When any part of `rect` last moved.
    pub fn moved_s(&self, rect: Rect) -> f64 {
        self.grid.blocks_in(rect).map(|block| self.blocks[block].moved_s).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn owe(&mut self, rect: Rect) {
        for block in self.grid.blocks_in(rect) {
            self.blocks[block].owed_s.get_or_insert(self.now_s);
        }
    }

    pub fn owe_everything(&mut self) {
        for block in &mut self.blocks {
            block.owed_s.get_or_insert(self.now_s);
        }
    }

    /// The rectangles, in the picture's pixels, that are owed a search and ready for it. They are then no longer owed.
    /// `at_once` does not wait for them to be still.
    pub fn take_owed(&mut self, at_once: bool) -> Vec<Rect> {
        let is_ready = |block: &Block| {
            block
                .owed_s
                .is_some_and(|owed_s| at_once || block.moved_s < self.now_s || self.now_s - owed_s > LONGEST_OWED_S)
        };
        let ready: Vec<bool> = self.blocks.iter().map(is_ready).collect();
        let mut rects = Vec::new();
        for part in connected_parts(&ready, self.grid.block_columns()) {
            for &block in &part {
                let block = &mut self.blocks[block];
                block.owed_s = None;
                block.searched_cells = block.changed_cells;
            }
            rects.extend(part.into_iter().map(|block| self.grid.rect_of_block(block)).reduce(|a, b| a | b));
        }
        rects.into_iter().map(|rect| self.in_picture(rect)).collect()
    }

    fn in_picture(&self, rect: Rect) -> Rect {
        let middle = Pixel::new((rect.x + rect.width / 2).into(), (rect.y + rect.height / 2).into());
        let shift = self.grid.shift_at(middle, &self.camera);
        Rect { x: rect.x + shift.x.round() as i32, y: rect.y + shift.y.round() as i32, ..rect }
    }

    /// Makes a rectangle part of the background.
    pub fn absorb(&mut self, rect: Rect) {
        for cell in self.grid.cells_in(rect) {
            let colour = self.unlit(cell);
            if !colour[0].is_nan() {
                self.background.set(cell, colour);
            }
        }
    }

    pub(super) fn absorb_block(&mut self, block: usize) {
        self.absorb(self.grid.rect_of_block(block));
        self.blocks[block].searched_cells = 0;
    }

    pub(super) fn blocks_around(&self, block: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        around(block, reach, self.grid.block_columns(), self.grid.block_rows())
    }
}
