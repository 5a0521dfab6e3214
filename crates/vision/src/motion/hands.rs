//! Which changes are hands over the table, so that a lifted piece can wait for the one that took it.
//!
//! Whatever has come to rest is made part of the background here, sooner if it cannot be a hand.

use nalgebra::Vector3;
use opencv::core::Rect;

use tablesight_core::geometry::{Pixel, Polygon, VisionFrame};

use super::background::BackgroundModel;
use super::grid::Colour;
use crate::detect::grown;
use crate::regions::connected_parts;

/// A change this large may be a hand whose sleeve has the table's colour. Any piece, with its shadow, is smaller.
const HAND_MM2: f64 = 9000.0;
/// Changes this near each other, in one look or from one look to the next, may be parts of one hand.
const NEAR_MM: f64 = 120.0;
/// How long a change must be still to become background: an arm, something of a hand's size, and anything else.
const ARM_REST_S: f64 = 3.0;
const HAND_REST_S: f64 = 1.5;
const PIECE_REST_S: f64 = 0.15;
/// Where something has stirred for about this long, off the table or at the picture's edge, someone is sitting.
const SITTING_S: f64 = 2.0;
/// A hand that was in the picture when a new background was taken shows itself within this time.
const UNSURE_S: f64 = 0.35;
/// Of the picture's long side.
const EDGE_SHARE: f64 = 0.11;

/// A set of hands, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hands(u64);

impl Hands {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    /// Numbers come round again after 64.
    pub fn numbered(number: u32) -> Self {
        Self(1_u64.rotate_left(number))
    }

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn shares_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

/// A joined part of the foreground.
struct Blob {
    blocks: Vec<usize>,
    /// It is joined to the picture's edge.
    is_arm: bool,
    is_hand: bool,
    is_moving: bool,
    /// Round those of its blocks in which nobody is sitting.
    reach: Option<Rect>,
    /// A hand, or something that one has left and that has yet to be searched.
    hands: Hands,
}

pub struct HandTracker {
    blobs: Vec<Blob>,
    hands_seen: u32,
    /// For each block: how long it has been stirring, less how long it has since been still; and whether it is well
    /// inside both the table and the picture.
    stirring_s: Vec<f32>,
    is_inner: Vec<bool>,
    /// The side of a cell, in the middle of the table.
    cell_mm: f64,
    looked_s: f64,
    /// What has just changed may be taken as at rest, since whoever changed it has plainly gone.
    trusts_one_look: bool,
    /// Until then any hand may be anywhere, as part of the background.
    unsure_until_s: f64,
    /// Where hands were before that.
    earlier_blobs: Vec<Blob>,
}

impl HandTracker {
    pub fn new(background: &BackgroundModel, table: &Polygon<VisionFrame>) -> Self {
        let grid = &background.grid;
        let lens = &grid.camera.lens;
        let margin = (EDGE_SHARE * f64::from(lens.width.max(lens.height))) as i32;
        let inner = grown(Rect::new(0, 0, lens.width as i32, lens.height as i32), -margin);
        let is_inner = |block: usize| {
            let rect = grid.rect_of_block(block);
            let at = grid.camera.spot_at(Pixel::new(rect.x.into(), rect.y.into()), 0.0);
            !(rect & inner).empty() && at.is_some_and(|at| table.contains(at))
        };
        let middle = table.centre();
        let square = background.rect_around([middle.offset(0.0, -50.0, -50.0), middle.offset(0.0, 50.0, 50.0)]);
        let diagonal_px = f64::from(square.width).hypot(square.height.into());
        Self {
            blobs: Vec::new(),
            hands_seen: 0,
            stirring_s: vec![0.0; background.blocks.len()],
            is_inner: (0..background.blocks.len()).map(is_inner).collect(),
            cell_mm: grid.step as f64 * 100.0 * std::f64::consts::SQRT_2 / diagonal_px.max(1.0),
            looked_s: background.now_s,
            trusts_one_look: false,
            unsure_until_s: f64::NEG_INFINITY,
            earlier_blobs: Vec::new(),
        }
    }

    /// Hands keep their numbers, by where they were over the table.
    pub fn for_new_background(
        &self,
        old: &BackgroundModel,
        new: &BackgroundModel,
        table: &Polygon<VisionFrame>,
    ) -> Self {
        let carried_over = |blob: &Blob| {
            let Rect { x, y, width, height } = blob.reach?;
            let corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)];
            let spots = corners.map(|(x, y)| old.grid.camera.spot_at(Pixel::new(x.into(), y.into()), 0.0));
            Some(Blob { blocks: Vec::new(), reach: Some(new.rect_around(spots.into_iter().flatten())), ..*blob })
        };
        Self {
            earlier_blobs: self.blobs.iter().filter_map(carried_over).collect(),
            hands_seen: self.hands_seen,
            unsure_until_s: new.now_s + UNSURE_S,
            ..Self::new(new, table)
        }
    }

    fn is_unsure(&self) -> bool {
        self.looked_s < self.unsure_until_s
    }

    pub fn update(&mut self, background: &BackgroundModel, is_time_lapse: bool) {
        self.trusts_one_look =
            is_time_lapse || self.blobs.iter().any(|blob| blob.is_hand && blob.is_arm && blob.reach.is_some());
        self.note_stirring(background);
        let foreground: Vec<bool> = background.blocks.iter().map(|block| block.is_foreground()).collect();
        let parts = connected_parts(&foreground, background.grid.block_columns());
        let mut blobs: Vec<Blob> = parts.into_iter().map(|blocks| self.blob(background, blocks)).collect();
        let near_px = self.near_px(background);
        // Hands first, since a fresh one names what it leaves.
        blobs.sort_by_key(|blob| !blob.is_hand);
        for index in 0..blobs.len() {
            let Some(reach) = blobs[index].reach else { continue };
            let near = |blobs: &[Blob]| hands_in(blobs, grown(reach, near_px));
            let mut hands = near(&self.blobs).with(near(&blobs[..index]));
            if self.is_unsure() {
                hands = hands.with(near(&self.earlier_blobs));
            }
            if hands == Hands::NONE && self.may_be_hand(&blobs[index]) {
                self.hands_seen = self.hands_seen.wrapping_add(1);
                hands = Hands::numbered(self.hands_seen);
            }
            blobs[index].hands = hands;
        }
        self.blobs = blobs;
    }

    /// Skin can be so like a wooden table that only scraps of a hand show, but those move.
    fn may_be_hand(&self, blob: &Blob) -> bool {
        blob.reach.is_some() && (blob.is_hand || blob.is_moving && !self.trusts_one_look)
    }

    fn near_px(&self, background: &BackgroundModel) -> i32 {
        (NEAR_MM / self.cell_mm * background.grid.step as f64) as i32
    }

    fn note_stirring(&mut self, background: &BackgroundModel) {
        const LATELY_S: f64 = 0.5;
        let elapsed_s =
            (background.now_s - std::mem::replace(&mut self.looked_s, background.now_s)).min(LATELY_S) as f32;
        let mut is_stirring = vec![false; background.blocks.len()];
        for (index, _) in
            background.blocks.iter().enumerate().filter(|(_, block)| background.now_s - block.moved_s < LATELY_S)
        {
            for near in background.blocks_around(index, 2) {
                is_stirring[near] = true;
            }
        }
        for (stirring_s, is_stirring) in self.stirring_s.iter_mut().zip(is_stirring) {
            *stirring_s = (*stirring_s + if is_stirring { elapsed_s } else { -0.5 * elapsed_s })
                .clamp(0.0, 3.0 * SITTING_S as f32);
        }
    }

    fn blob(&self, background: &BackgroundModel, blocks: Vec<usize>) -> Blob {
        let grid = &background.grid;
        let is_arm = blocks.iter().any(|&block| background.blocks_around(block, 1).count() < 9);
        let cells: f64 = blocks.iter().map(|&block| f64::from(background.blocks[block].changed_cells)).sum();
        let is_still = blocks.iter().all(|&block| background.blocks[block].moved_s < background.now_s);
        let is_hand =
            (is_arm || cells * self.cell_mm * self.cell_mm > HAND_MM2) && !(is_still && has_gone(background, &blocks));
        let reaching =
            blocks.iter().filter(|&&block| self.is_inner[block] || f64::from(self.stirring_s[block]) < SITTING_S);
        let reach = reaching.map(|&block| grid.rect_of_block(block)).reduce(|a, b| a | b);
        Blob { blocks, is_arm, is_hand, is_moving: !is_still, reach, hands: Hands::NONE }
    }

    /// Call after the look's searches. What has been searched and is no hand then keeps nothing waiting.
    pub fn forget_searched(&mut self, background: &BackgroundModel) {
        for index in 0..self.blobs.len() {
            let blob = &self.blobs[index];
            if !self.may_be_hand(blob) && blob.blocks.iter().all(|&block| background.blocks[block].owed_s.is_none()) {
                self.blobs[index].hands = Hands::NONE;
            }
        }
    }

    pub fn is_any_in_view(&self) -> bool {
        self.is_unsure() || self.blobs.iter().any(|blob| self.may_be_hand(blob))
    }

    pub(super) fn covers(&self, block: usize) -> bool {
        self.blobs.iter().any(|blob| blob.is_hand && blob.blocks.contains(&block))
    }

    pub fn in_view(&self) -> Hands {
        let unseen = if self.is_unsure() { Hands::ALL } else { Hands::NONE };
        self.blobs.iter().fold(unseen, |all, blob| all.with(blob.hands))
    }

    pub fn near(&self, background: &BackgroundModel, rect: Rect) -> Hands {
        hands_in(&self.blobs, grown(rect, self.near_px(background)))
    }

    /// Whether more has changed round a piece in `rect` than the piece and its shadow account for.
    pub fn may_hold(&self, background: &BackgroundModel, rect: Rect) -> bool {
        const FINGERS_MM2: f64 = 2500.0;
        let around = grown(rect, self.near_px(background) * 3 / 4);
        let changed = |rect: Rect| background.grid.cells_in(rect).filter(|&cell| background.is_changed[cell]).count();
        self.is_unsure() || (changed(around) - changed(rect)) as f64 * self.cell_mm * self.cell_mm > FINGERS_MM2
    }

    /// Makes background of what has rested long enough, but not near a piece that may be `held`.
    pub fn absorb_resting(&self, background: &mut BackgroundModel, held: &[Rect]) {
        let near_px = self.near_px(background);
        for blob in &self.blobs {
            let rest_s = match (blob.is_hand, blob.is_arm) {
                (true, true) => ARM_REST_S,
                (true, false) => HAND_REST_S,
                (false, _) => PIECE_REST_S,
            };
            for &index in &blob.blocks {
                let rect = background.grid.rect_of_block(index);
                let has_rested = |block: usize| background.now_s - background.blocks[block].moved_s >= rest_s;
                if background.blocks[index].owed_s.is_none()
                    && background.blocks_around(index, if blob.is_hand { 2 } else { 0 }).all(has_rested)
                    && held.iter().all(|held| (grown(*held, near_px) & rect).empty())
                {
                    background.absorb_block(index);
                }
            }
        }
    }
}

fn hands_in(blobs: &[Blob], rect: Rect) -> Hands {
    let near = blobs.iter().filter(|blob| blob.reach.is_some_and(|reach| !(reach & rect).empty()));
    near.fold(Hands::NONE, |all, blob| all.with(blob.hands))
}

/// Whether a change is something that has left the background: the picture looks like the table round it, and the
/// background does not.
fn has_gone(background: &BackgroundModel, blocks: &[usize]) -> bool {
    const CLEARLY: f32 = 2.5;
    let mut around: Vec<usize> = blocks.iter().flat_map(|&block| background.blocks_around(block, 1)).collect();
    around.retain(|&block| !background.blocks[block].is_foreground());
    around.sort_unstable();
    around.dedup();
    let mean = |blocks: &[usize], colour_of: &dyn Fn(usize) -> Colour| {
        let cells = blocks.iter().flat_map(|&block| background.grid.cells_in(background.grid.rect_of_block(block)));
        let colours: Vec<Vector3<f32>> =
            cells.map(colour_of).filter(|colour| !colour[0].is_nan()).map(Vector3::from).collect();
        // Light blurs differences in brightness, and not those in colour.
        colours.iter().sum::<Vector3<f32>>().component_mul(&Vector3::new(1.0, 3.0, 3.0)) / colours.len() as f32
    };
    let table = mean(&around, &|cell| background.unlit(cell));
    let now = mean(blocks, &|cell| background.unlit(cell));
    let before = mean(blocks, &|cell| background.background.at(cell));
    (before - table).norm() > CLEARLY * (now - table).norm()
}
