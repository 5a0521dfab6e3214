//! Writes drawings as the pages of a PDF.

use anyhow::{Context, Result, anyhow};
use krilla::Document;
use krilla::color::{Color, luma, rgb};
use krilla::geom::{Path, PathBuilder, Point, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::TextDirection;
use lopdf::dictionary;

use tablesight_core::colours::{BLACK, Rgb};
use tablesight_core::tags::TAG_CELLS;
use tablesight_core::tags::pattern::black_cells;

use super::drawing::{Drawing, PageItem, Text, Xy, rectangle};
use super::fonts::{Fonts, Run};
use crate::Paper;

const POINTS_PER_MM: f32 = 72.0 / 25.4;
/// The height of DejaVu's capitals, in ems.
const CAPITAL_EMS: f32 = 0.729;
const LINE_SPACING_EMS: f32 = 1.28;

pub fn write(pages: &[Drawing], paper: Paper, fonts: &Fonts) -> Result<Vec<u8>> {
    let mut document = Document::new();
    document.set_metadata(Metadata::new().title("tablesight kit".into()).language("en-GB".into()));
    let (width, height) = paper.size_mm();
    for drawing in pages {
        let settings = PageSettings::from_wh(width * POINTS_PER_MM, height * POINTS_PER_MM).context("empty paper")?;
        let mut page = document.start_page_with(settings);
        let mut pen = PdfPen { surface: page.surface(), fonts };
        pen.group(&Transform::from_scale(POINTS_PER_MM, POINTS_PER_MM), drawing);
    }
    asking_for_actual_size(&document.finish().map_err(|error| anyhow!("the PDF could not be made: {error}"))?)
}

/// Viewers shrink a page to the printer's margins unless the PDF says not to, which krilla cannot.
fn asking_for_actual_size(pdf: &[u8]) -> Result<Vec<u8>> {
    let mut document = lopdf::Document::load_mem(pdf)?;
    let preferences = dictionary! { "PrintScaling" => "None", "Duplex" => "Simplex", "PickTrayByPDFSize" => true };
    document.catalog_mut()?.set("ViewerPreferences", preferences);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}

struct PdfPen<'a> {
    surface: Surface<'a>,
    fonts: &'a Fonts,
}

impl PdfPen<'_> {
    fn group(&mut self, transform: &Transform, drawing: &Drawing) {
        self.surface.push_transform(transform);
        for mark in &drawing.marks {
            match mark {
                PageItem::Group(transform, part) => self.group(transform, part),
                PageItem::Clipped(corners, part) => {
                    let Some(window) = path_of([corners]) else { continue };
                    self.surface.push_clip_path(&window, &FillRule::NonZero);
                    self.group(&Transform::identity(), part);
                    self.surface.pop();
                }
                PageItem::Text(text) => self.text(text),
                PageItem::Tag { id, centre, size } => self.tag(*id, *centre, *size),
                PageItem::Fill { outline, colour } => {
                    self.fill_with(*colour);
                    self.trace([outline]);
                }
                PageItem::Line { points, width, colour, dashed } => {
                    self.surface.set_fill(None);
                    self.surface.set_stroke(Some(Stroke {
                        paint: paint(*colour),
                        width: *width,
                        line_cap: LineCap::Round,
                        line_join: LineJoin::Round,
                        dash: dashed.then(|| StrokeDash { array: vec![1.5, 1.5], offset: 0.0 }),
                        ..Stroke::default()
                    }));
                    self.trace([points]);
                }
            }
        }
        self.surface.pop();
    }

    fn fill_with(&mut self, colour: Rgb) {
        self.surface.set_stroke(None);
        self.surface.set_fill(Some(Fill { paint: paint(colour), ..Fill::default() }));
    }

    fn trace(&mut self, lines: impl IntoIterator<Item = impl AsRef<[Xy]>>) {
        if let Some(path) = path_of(lines) {
            self.surface.draw_path(&path);
        }
    }

    /// All the cells are one path, or viewers would show hairlines between them.
    fn tag(&mut self, id: Option<u16>, [x, y]: Xy, size: f32) {
        let decoy = || {
            let cells = (0..TAG_CELLS).flat_map(|row| (0..TAG_CELLS).map(move |column| (column, row)));
            cells.filter(|(x, y)| x % 7 == 0 || y % 7 == 0 || (x * x + 3 * y + x * y) % 5 < 2).collect()
        };
        let cells: Vec<_> = id.map_or_else(decoy, |id| black_cells(id).collect());
        let cell = size / TAG_CELLS as f32;
        let offset = |index: usize| (index as f32 + 0.5) * cell - size / 2.0;
        self.fill_with(BLACK);
        self.trace(cells.into_iter().map(|(column, row)| rectangle([x + offset(column), y + offset(row)], cell, cell)));
    }

    fn text(&mut self, text: &Text) {
        let width = |runs: &[Run]| runs.iter().map(|run| run.width).sum::<f32>();
        let full_em = text.size / CAPITAL_EMS;
        let mut lines: Vec<String> = Vec::new();
        for word in text.words.split(' ') {
            let fits =
                |line: &str| width(&self.fonts.runs(&format!("{line} {word}"), text.bold)) * full_em <= text.room;
            match lines.last_mut() {
                Some(line) if !text.wraps || fits(line) => line.extend([" ", word]),
                _ => lines.push(word.into()),
            }
        }
        self.fill_with(text.colour);
        for (row, line) in lines.iter().enumerate() {
            let runs = self.fonts.runs(line, text.bold);
            let em = full_em.min(text.room / width(&runs));
            let mut x = text.at[0] - text.anchor * width(&runs) * em;
            let baseline = text.at[1] + em * (CAPITAL_EMS / 2.0 + row as f32 * LINE_SPACING_EMS);
            for run in runs {
                let direction = if run.right_to_left { TextDirection::RightToLeft } else { TextDirection::LeftToRight };
                self.surface.draw_text(Point::from_xy(x, baseline), run.font, em, &run.words, false, direction);
                x += run.width * em;
            }
        }
    }
}

fn path_of(lines: impl IntoIterator<Item = impl AsRef<[Xy]>>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for line in lines {
        for (index, &[x, y]) in line.as_ref().iter().enumerate() {
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
    }
    path.finish()
}

/// Black goes as grey, which printers make from black ink alone and so keep sharp.
fn paint(colour: Rgb) -> Paint {
    let [red, green, blue] = colour;
    let colour: Color =
        if colour == BLACK { luma::Color::new(0).into() } else { rgb::Color::new(red, green, blue).into() };
    colour.into()
}
