//! Markers: the shape of each model's own base, with a tab behind it.

use tablesight_core::geometry::{Base, Spot};
use tablesight_core::tags::marker::{Marker, TAG_SHARE, reach_mm};

use super::drawing::{Drawing, INK, PENCIL, Text, Xy, pale};
use crate::paper::BODY_MM;
use crate::{FigureLabel, Kit};

/// Round each marker, and for the name below it.
const MARGIN_MM: f32 = 4.0;
const NAME_MM: f32 = 6.0;

/// In rows, the largest first. One that is too long for a row is turned.
pub fn bodies(kit: &Kit) -> Vec<Drawing> {
    let marked = kit.figures.iter().filter(|(figure, _)| kit.has_marker(**figure));
    let mut markers: Vec<_> =
        marked.map(|(figure, label)| marker(Marker::new(*figure, kit.tab_mm), kit.bases[figure], label)).collect();
    for (size, art) in markers.iter_mut().filter(|(size, _)| size[0] > BODY_MM[0]) {
        let mut turned = Drawing::default();
        turned.place(std::mem::take(art), [0.0, 0.0], 1.0, 90.0);
        (*size, *art) = ([size[1], size[0]], turned);
    }
    markers.sort_by(|a, b| b.0[1].total_cmp(&a.0[1]));
    let mut pages: Vec<Drawing> = Vec::new();
    let (mut left, mut top, mut bottom) = (f32::MAX, 0.0, f32::MAX);
    for ([width, height], art) in markers {
        if left > BODY_MM[0] - width {
            if bottom > BODY_MM[1] - height {
                pages.push(Drawing::default());
                bottom = 0.0;
            }
            (left, top, bottom) = (0.0, bottom, bottom + height);
        }
        pages
            .last_mut()
            .into_iter()
            .for_each(|page| page.place(art.clone(), [left + width / 2.0, top + height / 2.0], 1.0, 0.0));
        left += width;
    }
    pages
}

/// Its size, and itself about the middle of that.
fn marker(marker: Marker, base: Base, label: &FigureLabel) -> (Xy, Drawing) {
    let tab = marker.tab_mm() as f32;
    let reach = reach_mm(marker.tab_mm(), base.length_mm) as f32;
    let length = tab / 2.0 + reach + base.length_mm as f32 / 2.0;
    let width = tab.max(base.width_mm as f32);
    let y = -NAME_MM / 2.0;
    let tab_x = (tab - length) / 2.0;
    let middle = [tab_x + reach, y];
    let rim = base.at(Spot::on_table(middle[0].into(), y.into()), 0.0).outline(0.0, 96);
    let rim: Vec<Xy> = rim.iter().map(|spot| [spot.x as f32, spot.y as f32]).collect();
    let mut art = Drawing::default();
    // The lines to cut are just outside the tag's white rim.
    let [back, half] = [tab_x - tab / 2.0 - 0.2, tab / 2.0 + 0.2];
    art.line([[middle[0], y - half], [back, y - half], [back, y + half], [middle[0], y + half]], 0.2, PENCIL);
    art.fill(rim.clone(), pale(label.team.colour));
    art.edge(rim, 0.2, PENCIL);
    art.tag(marker.tag_id(), [tab_x, y], tab * TAG_SHARE as f32);
    let size = (base.length_mm.min(base.width_mm) as f32 / 3.0).min(9.0);
    art.text(Text::label(marker.figure, [middle[0] - size / 2.0, y], size * 0.8, INK));
    art.arrow([middle[0] + size * 0.4, y], [middle[0] + size * 1.3, y], INK);
    art.text(Text::label(&label.name, [0.0, width / 2.0], 2.6, INK).within(length));
    ([length + MARGIN_MM - 1.0, width + NAME_MM + MARGIN_MM], art)
}
