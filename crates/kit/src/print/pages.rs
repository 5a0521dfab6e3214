//! Packs cards onto pages edge to edge, so that one straight cut serves two rows, and heads each page.

use tablesight_core::colours::BLACK;
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{CORNER_CARDS, Printed, TOKEN_BACK};

use super::cards::{self, Cutout};
use super::drawing::{Drawing, INK, PENCIL, Text, Xy, rectangle};
use super::{board, guide, markers, starter};
use crate::paper::BODY_MM;
use crate::{FigureLabel, Kit, Part};

const BODY_TOP_MM: f32 = 26.5;
const CHESSBOARD_SQUARES: [u8; 2] = [7, 10];
const CHESSBOARD_SQUARE_MM: f32 = 22.0;

/// Every page, drawn from the paper's top left corner.
pub fn of(kit: &Kit, scale: KitScale) -> Vec<Drawing> {
    let mut parts = kit.parts.clone();
    if !kit.roofed.is_empty() {
        parts.insert(Part::Toppers);
    }
    let titled = |part: Part| bodies(kit, scale, part).into_iter().map(move |body| (part, body));
    let bodies: Vec<_> = parts.into_iter().flat_map(titled).collect();
    let count = bodies.len();
    let page = |(index, (part, body))| {
        let mut sheet = heading(kit, part, &format!("tablesight · page {} of {count}", index + 1));
        sheet.place(body, [0.0, BODY_TOP_MM], 1.0, 0.0);
        let mut page = Drawing::default();
        page.place(sheet, [(kit.paper.size_mm().0 - BODY_MM[0]) / 2.0, 0.0], 1.0, 0.0);
        page
    };
    bodies.into_iter().enumerate().map(page).collect()
}

fn bodies(kit: &Kit, scale: KitScale, part: Part) -> Vec<Drawing> {
    let (tokens, markers): (Vec<_>, Vec<_>) =
        kit.numbered_chips().into_iter().partition(|(kind, _)| matches!(kind, PieceKind::Token(_)));
    let toppers = |printed: fn(u8) -> Printed| {
        let wanted = kit.figures.iter().filter(|(figure, _)| kit.parts.contains(&part) || kit.roofed.contains(figure));
        wanted.map(|(figure, label): (&u8, &FigureLabel)| cards::topper(printed(*figure), *figure, label)).collect()
    };
    let cards: Vec<Cutout> = match part {
        Part::Guide => return vec![guide::page(kit, scale)],
        Part::Starter => return starter::bodies(kit, scale),
        Part::Bases => return markers::bodies(kit),
        Part::Chessboard => return vec![chessboard()],
        Part::Board => return kit.board.iter().flat_map(|art| board::tiles(art, kit.scale as f32)).collect(),
        Part::Corners => (0..CORNER_CARDS).map(|number| cards::corner(number, scale)).collect(),
        Part::Figures => {
            let carded = kit.figures.iter().filter(|(figure, _)| !kit.has_marker(**figure));
            carded.map(|(figure, label)| cards::base(*figure, label)).collect()
        }
        Part::Toppers => toppers(Printed::Topper),
        Part::SmallToppers => toppers(Printed::SmallTopper),
        Part::Tokens if kit.round_tokens => {
            let backs = vec![(PieceKind::Token(Face::Down), TOKEN_BACK); tokens.len()];
            tokens.into_iter().chain(backs).map(|(kind, id)| cards::round_chip(kind, id)).collect()
        }
        Part::Tokens => tokens.into_iter().map(|(kind, id)| cards::folded_token(kind, id)).collect(),
        Part::Markers => markers.into_iter().map(|(kind, id)| cards::chip(kind, id)).collect(),
    };
    pack(&cards, kit.scale as f32)
}

/// Cards of one size in grids, turned on their sides if more fit that way.
pub fn pack(cards: &[Cutout], scale: f32) -> Vec<Drawing> {
    let Some(first) = cards.first() else { return Vec::new() };
    let upright = first.size.map(|side| side * scale);
    let fitting = |size: Xy| [0, 1].map(|axis| ((BODY_MM[axis] + 0.01) / size[axis]) as usize);
    let capacity = |size: Xy| fitting(size).iter().product::<usize>();
    let sideways = [upright[1], upright[0]];
    let (size, degrees) = if capacity(sideways) > capacity(upright) { (sideways, 90.0) } else { (upright, 0.0) };
    let [columns, _] = fitting(size);
    let left = (BODY_MM[0] - columns as f32 * size[0]) / 2.0;
    let grid = |cards: &[Cutout]| {
        let mut body = Drawing::default();
        for (index, card) in cards.iter().enumerate() {
            let centre =
                [left + ((index % columns) as f32 + 0.5) * size[0], ((index / columns) as f32 + 0.5) * size[1]];
            body.place(card.art.clone(), centre, scale, degrees);
            if !card.round {
                body.edge(rectangle(centre, size[0], size[1]), 0.2, PENCIL);
            }
        }
        body
    };
    cards.chunks(capacity(size)).map(grid).collect()
}

fn chessboard() -> Drawing {
    let mut body = Drawing::default();
    let [columns, rows] = CHESSBOARD_SQUARES;
    let centre = |index: u8, count: u8, side: f32| {
        side / 2.0 + (f32::from(index) + 0.5 - f32::from(count) / 2.0) * CHESSBOARD_SQUARE_MM
    };
    for row in 0..rows {
        for column in (row % 2..columns).step_by(2) {
            let at = [centre(column, columns, BODY_MM[0]), centre(row, rows, BODY_MM[1] + 12.0)];
            body.fill(rectangle(at, CHESSBOARD_SQUARE_MM, CHESSBOARD_SQUARE_MM), BLACK);
        }
    }
    body
}

fn wording(kit: &Kit, part: Part) -> (&'static str, &'static str) {
    const FOLD_A_C: &str =
        "Glue to thin card and cut out. Fold both dashed lines back, and stand the figure inside, under the tag.";
    match part {
        Part::Guide => {
            ("Make your table kit", "You need scissors, a glue stick, a cereal box, sticky tack and a ruler.")
        }
        Part::Starter => (
            "Starter game",
            "Cut along the grey lines. CORNER cards go at the corners, toys on the circles, and ? tokens all over.",
        ),
        Part::Corners => {
            ("Corner cards", "Cut along the grey lines. Lay one near each corner of the table, at any angle.")
        }
        Part::Figures => {
            ("Base cards", "Cut along the grey lines. Keep each card flat, and stick its figure on the cross.")
        }
        Part::Bases => (
            "Markers",
            "Cut out each shape with its tab. Stick it under the base, with the arrow the way that the model faces.",
        ),
        Part::Toppers => ("Toppers", FOLD_A_C),
        Part::SmallToppers => ("Small toppers", FOLD_A_C),
        Part::Tokens if kit.round_tokens => {
            ("Round tokens", "Cut out the circles. Give each poker chip a letter on one side and a ? on the other.")
        }
        Part::Tokens => {
            ("Tokens", "Cut along the solid lines only. Fold on the dashes, over a square of cereal box, and glue.")
        }
        Part::Markers => ("Loot and markers", "Glue to a cereal box, then cut along the grey lines."),
        Part::Board => ("Board", "Cut along the grey line, lay the sheets edge to edge, and tape them on the back."),
        Part::Chessboard => (
            "Lens chessboard",
            "Do not cut. Glue it to something flat and stiff. It has 9 x 6 inner corners: --chessboard 9x6",
        ),
    }
}

/// The title, what to do, and the bar that shows whether the printer kept the size.
fn heading(kit: &Kit, part: Part, folio: &str) -> Drawing {
    let (title, advice) = wording(kit, part);
    let mut art = Drawing::default();
    art.text(Text::label(title, [0.0, 10.2], 3.8, INK).anchored(0.0));
    art.text(Text { colour: PENCIL, ..Text::new(folio, [BODY_MM[0], 10.8], 2.2) }.anchored(1.0));
    art.text(Text::new(advice, [0.0, 15.4], 2.3).within(BODY_MM[0]));
    let length = 100.0 * kit.scale as f32;
    art.fill(rectangle([length / 2.0, 23.2], length, 0.8), BLACK);
    for tick in 0..=10_u8 {
        let height = if tick % 10 == 0 { 4.4 } else { 1.6 };
        art.fill(rectangle([0.15 + f32::from(tick) / 10.0 * (length - 0.3), 23.6 - height / 2.0], 0.3, height), BLACK);
    }
    let caption = format!("This bar must measure {length:.0} mm");
    art.text(Text::label(caption, [length / 2.0, 20.1], 2.0, INK).within(length - 3.0));
    art
}
