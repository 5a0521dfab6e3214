//! Puts the runner's frames in a texture, and wakes the window only when there is something new to show.

use egui::{Color32, ColorImage, TextureHandle, TextureId, TextureOptions};

use tablesight_frame::Frame;

use super::picture::{ChangeFilter, image_of};

pub const MOST_FRAMES_PER_SECOND: f64 = 20.0;

/// It lives on the runner's thread, so that the window never converts a frame.
pub struct LivePicture {
    texture: TextureHandle,
    changes: ChangeFilter,
}

impl LivePicture {
    pub fn new(context: &egui::Context) -> Self {
        let texture = context.load_texture("camera", blank(), TextureOptions::LINEAR);
        Self { texture, changes: ChangeFilter::new(MOST_FRAMES_PER_SECOND) }
    }

    pub fn texture(&self) -> TextureId {
        self.texture.id()
    }

    /// Call when another source has been opened.
    pub fn clear(&mut self) {
        self.texture.set(blank(), TextureOptions::LINEAR);
        self.changes = ChangeFilter::new(MOST_FRAMES_PER_SECOND);
    }

    /// Says whether the frame was worth showing. Set `has_news` when something is known to have happened in it.
    pub fn show(&mut self, frame: &Frame, has_news: bool) -> bool {
        // A broken frame is followed by a good one.
        if !self.changes.is_new(frame, has_news).unwrap_or(false) {
            return false;
        }
        let Ok(image) = image_of(&frame.picture) else { return false };
        self.texture.set(image, TextureOptions::LINEAR);
        true
    }
}

fn blank() -> ColorImage {
    ColorImage::filled([1, 1], Color32::BLACK)
}
