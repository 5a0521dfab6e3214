//! Turns a [`Kit`] into a vector PDF: cards are drawn, packed onto pages, and written.

mod board;
mod cards;
mod drawing;
mod fonts;
mod guide;
mod markers;
mod pages;
mod starter;
mod writer;

use anyhow::{Context, Result, ensure};

use tablesight_core::tags::marker::LAST_MARKED_FIGURE;
use tablesight_core::tags::scale::KitScale;
use tablesight_core::text::{listed, on_one_line};

use crate::fit::{LARGEST_SCALE, SMALLEST_SCALE};
use crate::{Kit, Part};
use fonts::Fonts;

const MOST_CHIPS: usize = 1000;
const MOST_TILES: usize = 100;
/// In characters. A longer name is cut short, as it would be too small to read.
const LONGEST_NAME: usize = 40;

pub struct Pdf {
    pub bytes: Vec<u8>,
    pub pages: usize,
    /// What could not be printed as asked, each in a sentence.
    pub notices: Vec<String>,
}

impl Kit {
    pub fn pdf(&self) -> Result<Pdf> {
        let least = SMALLEST_SCALE * 100.0;
        let most = LARGEST_SCALE * 100.0;
        let scale =
            KitScale::of_factor(self.scale).with_context(|| format!("a kit's scale must be {least}% to {most}%"))?;
        ensure!(self.figures.keys().all(|figure| (1..=99).contains(figure)), "figures are numbered 1 to 99");
        ensure!(self.chips.len() <= MOST_CHIPS, "a kit holds at most {MOST_CHIPS} tokens and markers");
        let mut kit = self.clone();
        let mut fonts = Fonts::new();
        let mut notices = Vec::new();
        kit.scale = scale.factor();
        let unmarked = kit.bases.keys().filter(|figure| kit.parts.contains(&Part::Bases) && !kit.has_marker(**figure));
        let unmarked: Vec<String> = unmarked.map(u8::to_string).collect();
        if !unmarked.is_empty() {
            notices.push(format!(
                "Only figures 1 to {LAST_MARKED_FIGURE} can have a marker, and it must fit a page. These have a base card \
                 instead: {}.",
                listed(&unmarked)
            ));
        }
        for (figure, label) in &mut kit.figures {
            label.name = shortened(&label.name);
            let whole = label.name.clone();
            label.name.retain(|sign| sign.is_alphanumeric() || fonts.load_for(&sign.to_string()));
            if !fonts.load_for(&label.name) || (label.name.trim().is_empty() && !whole.is_empty()) {
                label.name.clear();
                notices.push(format!(
                    "No font on this computer has the letters of \"{whole}\", so figure {figure} has a space to write its \
                     name in. To have it printed, install a font for that script, such as Noto Sans."
                ));
            } else if label.name != whole {
                label.name = on_one_line(&label.name);
                notices.push(format!(
                    "No font on this computer can print all of \"{whole}\", so figure {figure} is \"{}\".",
                    label.name
                ));
            }
        }
        if let Some(art) = &mut kit.board {
            let tiles = board::tiling(art, kit.scale as f32).iter().product::<usize>();
            ensure!(tiles <= MOST_TILES, "this board would need {tiles} pages. Make it smaller, to fit {MOST_TILES}");
            art.name = Some(shortened(&art.name)).filter(|name| fonts.load_for(name)).unwrap_or_default();
        }
        let pages = pages::of(&kit, scale);
        ensure!(!pages.is_empty(), "there is nothing to print. Choose parts that this kit has");
        Ok(Pdf { bytes: writer::write(&pages, kit.paper, &fonts)?, pages: pages.len(), notices })
    }
}

fn shortened(name: &str) -> String {
    let line = on_one_line(name);
    if line.chars().count() > LONGEST_NAME {
        line.chars().take(LONGEST_NAME - 1).chain(['…']).collect()
    } else {
        line
    }
}
