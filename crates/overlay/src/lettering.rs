//! The fonts of the overlay and the window, and names that are written from right to left.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{Context, FontData, FontDefinitions, FontFamily};
use rustybuzz::ttf_parser::{Face, Tag};
use unicode_bidi::{BidiClass, bidi_class};

/// Hebrew, Arabic and their neighbours.
const RIGHT_TO_LEFT: RangeInclusive<u32> = 0x0590..=0x08FF;

/// egui gives each stretch of one font one direction, so "Luke hits לוק" in one font has half its words backwards.
/// With those scripts hidden from the first font, they fall to the second and get stretches of their own.
static LEFT_TO_RIGHT_ONLY: LazyLock<Vec<u8>> =
    LazyLock::new(|| without(dejavu::sans::bold(), &RIGHT_TO_LEFT).expect("the built-in font is tested"));

/// Makes DejaVu Sans Bold the font for everything, then egui's own for icons, then the computer's for other scripts.
pub fn install_fonts(context: &Context) {
    let mut definitions = FontDefinitions::default();
    for (name, file) in [("DejaVu, whole", dejavu::sans::bold()), ("DejaVu", LEFT_TO_RIGHT_ONLY.as_slice())] {
        definitions.font_data.insert(name.into(), Arc::new(FontData::from_static(file)));
        definitions.families.entry(FontFamily::Proportional).or_default().insert(0, name.into());
    }
    context.set_fonts(definitions);
    context.set_font_providers(vec![Arc::new(|request: &FallbackRequest<'_>| {
        let found = tablesight_fonts::with_letter(request.cluster.chars().next()?)?;
        Some(FontInsert::new(&found.name, FontData::from_blob(found.file, found.index), Vec::new()))
    })]);
}

/// A copy of a font whose Unicode map (`cmap`, format 12) lacks some letters.
fn without(font: &[u8], letters: &RangeInclusive<u32>) -> Option<Vec<u8>> {
    let face = Face::parse(font, 0).ok()?;
    let map = face.raw_face().table_records.into_iter().find(|table| table.tag == Tag::from_bytes(b"cmap"))?;
    let word = |at: usize| Some(u32::from_be_bytes(*font.get(at..)?.first_chunk()?));
    let map = map.offset as usize;
    let mut copy = font.to_vec();
    for record in 0..(word(map)? & 0xFFFF) as usize {
        let table = map + word(map + 8 + 8 * record)? as usize;
        let groups = if word(table)? >> 16 == 12 { word(table + 12)? as usize } else { 0 };
        for group in (0..groups).map(|group| table + 16 + 12 * group) {
            let first = word(group)?;
            if letters.contains(&first) {
                // A group is its first letter, its last, and the first's glyph. Glyph 0 means none.
                copy[group..group + 12].copy_from_slice([first, first, 0].map(u32::to_be_bytes).as_flattened());
            }
        }
    }
    Some(copy)
}

/// egui sets words from left to right whatever their script, so the words of a right-to-left name are swapped round.
pub fn in_drawing_order(text: &str) -> String {
    let is_backwards = |letter: char| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL);
    let is_part = |letter: char| is_backwards(letter) || bidi_class(letter) == BidiClass::NSM;
    let mut drawn = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_backwards) {
        let (before, from) = rest.split_at(start);
        let name = from.split(|letter| !is_part(letter) && letter != ' ').next().unwrap_or(from).trim_end();
        drawn += before;
        drawn += &name.rsplit(' ').collect::<Vec<_>>().join(" ");
        rest = &from[name.len()..];
    }
    drawn + rest
}

#[cfg(test)]
mod tests {
    use egui::{Color32, FontId, RawInput};

    use super::*;

    /// The letters that are drawn, from left to right.
    fn drawn(text: &str) -> String {
        let context = Context::default();
        let mut letters = String::new();
        install_fonts(&context);
        let mut output = context.run_ui(RawInput::default(), |ui| {
            let galley = ui.painter().layout_no_wrap(in_drawing_order(text), FontId::proportional(16.0), Color32::RED);
            let glyphs = galley.rows[0].glyphs.iter().filter(|glyph| glyph.advance_width > 0.0);
            letters = glyphs.map(|glyph| glyph.chr).collect();
        });
        output.textures_delta.clear();
        letters
    }

    #[test]
    fn a_right_to_left_name_runs_its_own_way_within_a_sentence() {
        assert_eq!(drawn("Luke hits אב גד."), "Luke hits דג בא.");
        assert_eq!(drawn("عمر hits Enemy 51."), "رمع hits Enemy 51.");
    }
}
