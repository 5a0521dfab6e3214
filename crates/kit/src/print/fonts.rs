//! Chooses a font for each letter and puts right-to-left writing in order.
//!
//! The built-in DejaVu covers Latin, Greek, Cyrillic, Arabic, Hebrew and more. For other scripts the computer's own
//! fonts are searched.

use krilla::Data;
use krilla::text::Font;
use rustybuzz::{Direction, Face, UnicodeBuffer};
use unicode_bidi::BidiInfo;

pub struct Fonts {
    /// DejaVu's regular and bold, then whatever names have needed.
    loaded: Vec<Loaded>,
}

struct Loaded {
    data: Data,
    index: u32,
    font: Font,
}

impl Loaded {
    fn new(data: Data, index: u32) -> Option<Self> {
        Some(Self { font: Font::new(data.clone(), index)?, data, index })
    }

    fn face(&self) -> Option<Face<'_>> {
        Face::from_slice(self.data.as_ref(), self.index)
    }
}

/// Letters in one font and direction.
pub struct Run {
    pub words: String,
    pub font: Font,
    pub right_to_left: bool,
    /// In ems.
    pub width: f32,
}

impl Fonts {
    pub fn new() -> Self {
        let built_in = [dejavu::sans::regular(), dejavu::sans::bold()];
        Self { loaded: built_in.into_iter().filter_map(|data| Loaded::new(data.into(), 0)).collect() }
    }

    /// Finds fonts for every letter of `words`, or says that it cannot.
    pub fn load_for(&mut self, words: &str) -> bool {
        words.chars().all(|letter| self.has(letter) || self.load_installed(letter).is_some())
    }

    fn has(&self, letter: char) -> bool {
        self.loaded.iter().filter_map(Loaded::face).any(|face| face.glyph_index(letter).is_some())
    }

    fn load_installed(&mut self, letter: char) -> Option<()> {
        let found = tablesight_fonts::with_letter(letter)?;
        self.loaded.push(Loaded::new(found.file.into(), found.index)?);
        Some(())
    }

    /// One line's runs, from left to right.
    pub fn runs(&self, words: &str, bold: bool) -> Vec<Run> {
        let mut choices: Vec<_> =
            self.loaded.iter().filter_map(|loaded| Some((loaded.face()?, &loaded.font))).collect();
        choices.swap(0, usize::from(bold));
        let has = |choice: usize, letter: char| choices[choice].0.glyph_index(letter).is_some();
        let bidi = BidiInfo::new(words, None);
        let mut runs = Vec::new();
        for (levels, spans) in
            bidi.paragraphs.iter().map(|paragraph| bidi.visual_runs(paragraph, paragraph.range.clone()))
        {
            for span in spans {
                let right_to_left = levels[span.start].is_rtl();
                let mut pieces: Vec<(usize, String)> = Vec::new();
                for letter in words[span].chars() {
                    let best = (0..choices.len()).find(|choice| has(*choice, letter)).unwrap_or(0);
                    match pieces.last_mut() {
                        // Accents and joiners must be shaped along with the letter before them.
                        Some((choice, piece))
                            if *choice == best || (!letter.is_alphanumeric() && has(*choice, letter)) =>
                        {
                            piece.push(letter);
                        }
                        _ => pieces.push((best, letter.into())),
                    }
                }
                if right_to_left {
                    pieces.reverse();
                }
                runs.extend(pieces.into_iter().map(|(choice, words)| {
                    let (face, font) = &choices[choice];
                    Run { width: width_of(face, &words, right_to_left), words, font: (*font).clone(), right_to_left }
                }));
            }
        }
        runs
    }
}

fn width_of(face: &Face, words: &str, right_to_left: bool) -> f32 {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(words);
    buffer.set_direction(if right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
    let advance: i32 = rustybuzz::shape(face, &[], buffer).glyph_positions().iter().map(|glyph| glyph.x_advance).sum();
    advance as f32 / face.units_per_em() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_after_a_right_to_left_name_goes_to_its_left() {
        let runs = Fonts::new().runs("לוק 12", true);
        let order: Vec<_> = runs.iter().map(|run| (run.words.as_str(), run.right_to_left)).collect();
        assert_eq!(order, [("12", false), ("לוק ", true)]);
    }
}
