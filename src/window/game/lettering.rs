//! Text that has to fit its place.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, FontId, Galley, Key, Label, Layout, Painter, Pos2, Rect, RichText, Role, Sense, Ui,
    UiBuilder, WidgetInfo, vec2,
};

use tablesight_overlay::style;

use crate::window::theme::{DARK, FAINT};

/// Text as large as fits its place with no word broken, up to `largest`.
pub fn fitted(ui: &mut Ui, place: Rect, text: &str, largest: f32, colour: Color32) {
    let text = style::in_drawing_order(text);
    let fits = |size: &f32| {
        let laid_out = ui.painter().layout(text.clone(), FontId::proportional(*size), colour, place.width());
        // Scripts that use no spaces may break anywhere.
        let is_whole = |word: &str| {
            ui.painter().layout_no_wrap(word.into(), FontId::proportional(*size), colour).size().x <= place.width()
        };
        laid_out.size().y <= place.height() && text.split(' ').filter(|word| word.is_ascii()).all(is_whole)
    };
    let size = [1.0, 0.85, 0.72, 0.6].map(|share| (largest * share).round()).into_iter().find(fits);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center)));
    ui.shrink_clip_rect(place);
    ui.add(Label::new(RichText::new(text).size(size.unwrap_or(largest / 2.0)).color(colour)).wrap());
}

/// A name on one line: smaller than `largest` if it must be, and then cut short.
pub fn one_line(painter: &Painter, text: &str, largest: f32, colour: Color32, width: f32) -> Arc<Galley> {
    let text = style::in_drawing_order(text);
    let whole = painter.layout_no_wrap(text.clone(), FontId::proportional(largest), colour).size().x;
    let size = (largest * ((width - 2.0) / whole).clamp(0.72, 1.0)).floor();
    let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Gives screen readers words for something that is only painted.
pub fn describe(ui: &Ui, place: Rect, words: String) {
    let id = ui.scope_id().with((place.left() as i32, place.top() as i32));
    ui.interact(place, id, Sense::hover()).widget_info(|| WidgetInfo::labeled(Role::Image, true, &words));
}

/// Draws a key to the left of `right`, and returns its place.
pub fn key_cap(painter: &Painter, right: Pos2, key: Key, size: f32) -> Rect {
    let name = painter.layout_no_wrap(key.name().into(), FontId::proportional(size), FAINT);
    let cap = Align2::RIGHT_CENTER.anchor_size(right, name.size() + vec2(1.0, 0.55) * size);
    painter.rect_filled(cap, 5, DARK);
    painter.galley(cap.center() - name.size() / 2.0, name, FAINT);
    cap
}
