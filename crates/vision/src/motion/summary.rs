//! What one look's comparison says about places on the table, for things that have no tags.

use opencv::core::Rect;

use tablesight_core::geometry::{Pixel, VisionSpot};

use super::background::BackgroundModel;
use super::hands::HandTracker;

/// A hand that has been still this long is about to become background, with whatever lies beside it.
const RESTING_S: f64 = 1.2;

pub struct Motion<'a> {
    pub background: &'a mut BackgroundModel,
    pub hands: &'a HandTracker,
}

impl Motion<'_> {
    /// Nothing is known of what moved before this time.
    pub fn since_s(&self) -> f64 {
        self.background.started_s
    }

    pub fn is_hand_in_view(&self) -> bool {
        self.hands.is_any_in_view()
    }

    /// When anything last moved within `reach_mm` of a place.
    pub fn moved_s(&self, at: VisionSpot, reach_mm: f64) -> f64 {
        self.background.moved_s(self.rect_round(at, reach_mm))
    }

    pub fn is_under_hand(&self, at: VisionSpot) -> bool {
        self.background.grid.blocks_in(self.rect_round(at, 1.0)).any(|block| self.hands.covers(block))
    }

    /// The places that have changed and come to rest since they were last taken.
    pub fn take_settled(&mut self) -> Vec<VisionSpot> {
        let BackgroundModel { grid, blocks, now_s, .. } = &mut *self.background;
        let mut settled = Vec::new();
        for (index, block) in blocks.iter_mut().enumerate().filter(|(_, block)| block.has_news) {
            let still_s = *now_s - block.moved_s;
            if block.changed_cells == 0 {
                block.has_news = false;
            } else if block.changed_s < *now_s && still_s > 0.0 && (still_s > RESTING_S || !self.hands.covers(index)) {
                block.has_news = false;
                let Rect { x, y, width, height } = grid.rect_of_block(index);
                settled.extend(grid.camera.spot_at(Pixel::new((x + width / 2).into(), (y + height / 2).into()), 0.0));
            }
        }
        settled
    }

    fn rect_round(&self, at: VisionSpot, reach_mm: f64) -> Rect {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        self.background.rect_around(corners.map(|(x, y)| at.offset(0.0, x * reach_mm, y * reach_mm)))
    }
}
