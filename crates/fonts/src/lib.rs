//! Finds a font for a letter that the built-in ones lack, for the window, exports and the PDF alike.
//!
//! This crate serves the `tablesight` program, and is not a public API.

use std::sync::{Arc, LazyLock};

use fontdb::{Database, FaceInfo, Style};
use rustybuzz::ttf_parser::Face;

/// One face of a font file.
pub struct Found {
    pub name: String,
    pub file: Arc<Vec<u8>>,
    pub index: u32,
}

/// The computer's own fonts, listed when a name first needs one.
static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    // Most computers' own emoji are coloured bitmaps, which have no outline to print.
    database.load_font_data(epaint_default_fonts::NOTO_EMOJI_REGULAR.to_vec());
    database
});

/// The plainest bold face that has an outline for the letter.
pub fn with_letter(letter: char) -> Option<Found> {
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (face.style != Style::Normal, face.monospaced, !name.contains("Sans"), face.weight.0.abs_diff(700), name)
    });
    let load = |info: &FaceInfo, file: &[u8], index: u32| {
        let face = Face::parse(file, index).ok()?;
        face.glyph_bounding_box(face.glyph_index(letter)?)?;
        Some(Found { name: info.post_script_name.clone(), file: Arc::new(file.to_vec()), index })
    };
    faces.into_iter().find_map(|info| INSTALLED.with_face_data(info.id, |file, index| load(info, file, index))?)
}
