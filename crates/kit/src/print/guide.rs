//! The illustrated page on making the kit and hanging the camera.

use tablesight_core::colours::{Rgb, Team, WHITE, ink_on};
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{Printed, TOKEN_BACK};

use super::board;
use super::cards::{self, CHIP_MM, Cutout};
use super::drawing::{Drawing, INK, PENCIL, Text, Xy, circle, pale, rectangle, rounded};
use crate::paper::BODY_MM;
use crate::{BoardArt, FigureLabel, Kit, Part};

const PANEL_MM: Xy = [93.0, 76.0];
const RED: Rgb = Team::SEATS[0].colour;
const BLUE: Rgb = Team::SEATS[1].colour;
const YELLOW: Rgb = Team::SEATS[3].colour;
const SKY: Rgb = Team::SEATS[5].colour;
const WOOD: Rgb = [226, 190, 140];
const STEEL: Rgb = [200, 206, 214];
/// Where a card's downward axis points when it lies on a table seen from the side.
const LYING: Xy = [-0.4, 0.55];

pub fn page(kit: &Kit, scale: KitScale) -> Drawing {
    let length = format!("{:.0} mm", kit.scale * 100.0);
    let height = kit.camera_height_mm.map(|mm| format!("{:.0} cm", mm / 10.0));
    let toppers =
        !kit.roofed.is_empty() || [Part::Toppers, Part::SmallToppers].iter().any(|part| kit.parts.contains(part));
    let mut steps = vec![
        (
            "Check the size",
            ruler(&length),
            format!(
                "Print at actual size, on one side of matt paper. The bar should measure {length}. If it does not, \
                 give tablesight its length when you set up."
            ),
        ),
        (
            "Cut along the lines",
            cutting(),
            "Cards share their edges, so cut right across the page. Leave the white round each black pattern: \
             the camera needs it."
                .into(),
        ),
        (
            "Make the tokens",
            if kit.round_tokens { sticking() } else { folding() },
            if kit.round_tokens {
                "Glue a letter and a ? to each poker chip, or to a piece of cereal box. Use chips of one colour, \
                 so that nobody can tell them apart."
            } else {
                "Fold each one over a square of cereal box and glue it, so that nobody can see through. \
                 Shuffle them with the ? on top."
            }
            .into(),
        ),
        (
            "Stand up your figures",
            standing(toppers),
            "Fix each figure on its cross with sticky tack, and write its name in any empty box. \
             Always move the figure and its card together."
                .into(),
        ),
        (
            "Lay the corner cards",
            corners(scale),
            "Put 0, 1, 2 and 3 round the table, near the corners, at any angle. Leave all their patterns uncovered."
                .into(),
        ),
        (
            "Hang the camera",
            camera(height.as_deref().unwrap_or("about 1 m")),
            "Ask a grown-up to fix it firmly to a lamp, shelf or tripod, as low as still shows all four corner cards. \
             Then start tablesight!"
                .into(),
        ),
    ];
    if kit.parts.contains(&Part::SmallToppers) && !kit.parts.contains(&Part::Figures) {
        let words = "Glue each strip to thin card and fold it into a C. Fix the figure inside with sticky tack, so that \
                     the black pattern lies level above it.";
        steps[3] = ("Give each figure a topper", under_toppers(), words.into());
        steps[4].2 = "Put 0, 1, 2 and 3 on the table beside the board, near its corners. In tablesight, click the \
                      board's own corners once."
            .into();
    }
    if let Some(art) = &kit.board {
        let [columns, rows] = board::tiling(art, kit.scale as f32);
        let words = format!(
            "Cut out the board's sheets and lay them in {rows} rows of {columns}, as in this picture. Tape them \
             together on the back."
        );
        steps[2] = ("Make the board", tiled(art, [columns, rows]), words);
    }
    let is_needed = [true, true, kit.board.is_some() || !kit.chips.is_empty(), !kit.figures.is_empty(), true, true];
    let steps = steps.into_iter().zip(is_needed).filter_map(|(step, is_needed)| is_needed.then_some(step));
    let mut page = Drawing::default();
    for (index, (title, picture, words)) in (0_u8..).zip(steps) {
        let x = PANEL_MM[0] / 2.0 + f32::from(index % 2) * (BODY_MM[0] - PANEL_MM[0]);
        let y = 2.0 + PANEL_MM[1] / 2.0 + f32::from(index / 2) * (PANEL_MM[1] + 4.5);
        page.place(panel(index, title, picture, &words), [x, y], 1.0, 0.0);
    }
    page.disarm_tags();
    page
}

/// A picture has 84 by 44 mm round its origin.
fn panel(index: u8, title: &str, picture: Drawing, words: &str) -> Drawing {
    let colour = Team::of_seat(index.into()).colour;
    let mut art = Drawing::default();
    art.edge(rounded([0.0, 0.0], PANEL_MM[0] - 0.6, PANEL_MM[1], 4.0), 0.6, colour);
    art.fill(circle([-39.5, -31.5], 4.2), colour);
    art.text(Text::label(index + 1, [-39.5, -31.5], 4.2, ink_on(colour)));
    art.text(Text::label(title, [-33.0, -31.5], 3.6, INK).anchored(0.0));
    art.place(picture, [0.0, -4.0], 1.0, 0.0);
    art.text(Text { wraps: true, ..Text::new(words, [-42.5, 22.3], 2.3) }.within(85.0));
    art
}

/// A card on its own piece of paper.
fn cut_out(card: Cutout) -> Drawing {
    let mut art = Drawing::default();
    art.solid(rectangle([0.0, 0.0], card.size[0], card.size[1]), WHITE);
    art.marks.extend(card.art.marks);
    art
}

fn ruler(length: &str) -> Drawing {
    let mut art = Drawing::default();
    art.solid([[-38.0, -19.0], [31.0, -19.0], [38.0, -12.0], [38.0, 19.0], [-38.0, 19.0]], WHITE);
    art.solid([[31.0, -19.0], [31.0, -12.0], [38.0, -12.0]], STEEL);
    art.text(Text::label(length, [0.0, -10.0], 4.5, INK));
    art.line([[-28.0, -6.0], [-28.0, -2.0], [28.0, -2.0], [28.0, -6.0]], 0.9, INK);
    art.solid(rounded([4.0, 6.0], 74.0, 12.0, 1.5), YELLOW);
    for tick in 0..=24_u8 {
        let x = -28.0 + f32::from(tick) * 2.8;
        art.line([[x, 0.0], [x, if tick % 2 == 0 { 3.6 } else { 2.0 }]], 0.3, INK);
    }
    art.text(Text::label(0, [-28.0, 7.0], 2.8, INK));
    art.text(Text::label(length.trim_end_matches(" mm"), [28.0, 7.0], 2.8, INK));
    art
}

fn cutting() -> Drawing {
    let mut art = Drawing::default();
    for (figure, at) in [1, 4, 7, 50].into_iter().zip(rectangle([-9.0, 0.0], 32.64, 16.32)) {
        art.place(cut_out(cards::base(figure, &FigureLabel::usual(figure))), at, 0.34, 0.0);
    }
    for side in [-1.0, 1.0] {
        art.solid([[12.0, 5.0 * side], [27.5, -2.2 * side], [28.5, 1.2 * side]], STEEL);
        art.line([[28.0, -0.5 * side], [33.0, -3.5 * side]], 1.8, RED);
        art.edge(circle([36.5, -5.2 * side], 3.7), 1.6, RED);
    }
    art.solid(circle([26.0, 0.0], 0.7), WHITE);
    art
}

fn folding() -> Drawing {
    let mut art = Drawing::default();
    art.place(cut_out(cards::folded_token(PieceKind::Token(Face::C), 50)), [-22.0, 0.0], 0.42, 0.0);
    art.arrow([1.0, 0.0], [8.0, 0.0], INK);
    // Seen from the side and half closed: the face underneath, then the cereal box, then the back.
    let hinge = [10.5, 9.0];
    let depth = [0.16, -0.26];
    let leaf = |art: &mut Drawing, part: Drawing, along: Xy| {
        let centre = [0, 1].map(|axis| hinge[axis] + (along[axis] + depth[axis]) * CHIP_MM / 2.0);
        art.project(part, centre, along, depth.map(|step: f32| -step));
    };
    let blank = |colour| {
        let mut part = Drawing::default();
        part.fill(rectangle([0.0, 0.0], CHIP_MM, CHIP_MM), colour);
        part.edge(rectangle([0.0, 0.0], CHIP_MM, CHIP_MM), 0.8, INK);
        part
    };
    leaf(&mut art, blank(WHITE), [0.48, 0.14]);
    leaf(&mut art, blank(WOOD), [0.5, 0.0]);
    leaf(&mut art, cut_out(cards::chip(PieceKind::Token(Face::Down), TOKEN_BACK)), [0.36, -0.24]);
    art
}

fn sticking() -> Drawing {
    let mut art = Drawing::default();
    art.place(cards::round_chip(PieceKind::Token(Face::C), 50).art, [-30.0, 0.0], 0.58, 0.0);
    art.place(cards::round_chip(PieceKind::Token(Face::Down), TOKEN_BACK).art, [30.0, 0.0], 0.58, 0.0);
    art.solid(circle([0.0, 0.0], 11.3), BLUE);
    art.edge(circle([0.0, 0.0], 8.0), 1.0, WHITE);
    for side in [-1.0, 1.0] {
        art.arrow([17.6 * side, 0.0], [12.4 * side, 0.0], INK);
    }
    art
}

/// A small astronaut, 28 mm tall, standing on the origin.
fn astronaut(colour: Rgb) -> Drawing {
    let mut art = Drawing::default();
    for (width, tint) in [(3.3, INK), (2.6, WHITE)] {
        art.line([[-4.0, -14.5], [-7.0, -9.0]], width, tint);
        art.line([[4.0, -14.5], [8.0, -16.0], [9.5, -21.0]], width, tint);
    }
    for x in [-2.3, 2.3] {
        art.solid(rounded([x, -4.5], 3.8, 8.0, 1.2), WHITE);
        art.solid(rounded([x * 1.15, -1.0], 4.8, 2.6, 1.2), colour);
    }
    art.solid(rounded([0.0, -11.8], 9.6, 11.0, 3.0), WHITE);
    art.solid(rounded([0.0, -12.0], 5.0, 3.6, 0.8), colour);
    art.solid(circle([0.0, -21.8], 6.0), WHITE);
    art.solid(rounded([0.0, -21.6], 8.6, 6.4, 3.0), pale(SKY));
    for x in [-1.7, 1.7] {
        art.fill(circle([x, -22.4], 0.55), INK);
    }
    art.line([[-1.4, -20.5], [-0.5, -19.9], [0.5, -19.9], [1.4, -20.5]], 0.35, INK);
    art
}

fn standing(toppers: bool) -> Drawing {
    let mut art = Drawing::default();
    let (x, scale) = if toppers { (-14.0, 0.52) } else { (0.0, 0.68) };
    let label = FigureLabel { name: "Captain Nova".into(), team: Team::of_seat(0) };
    art.project(cut_out(cards::base(1, &label)), [x, 11.0], [scale, 0.0], LYING.map(|step| step * scale));
    art.place(astronaut(RED), [x + 2.4 * scale, 11.5 - 3.3 * scale], 1.0, 0.0);
    if toppers {
        art.place(under_topper(BLUE), [29.0, 0.0], 1.0, 0.0);
    }
    art
}

fn under_topper(colour: Rgb) -> Drawing {
    let slab = |y: f32| [[-6.0, y - 4.0], [12.0, y - 4.0], [6.0, y + 4.0], [-12.0, y + 4.0]];
    let mut art = Drawing::default();
    art.solid([[-6.0, -18.0], [12.0, -18.0], [12.0, 10.0], [-6.0, 10.0]], pale(colour));
    art.solid(slab(14.0), WHITE);
    art.place(astronaut(colour), [0.0, 15.0], 0.82, 0.0);
    art.solid(slab(-14.0), WHITE);
    let mut roof = Drawing::default();
    roof.tag(Printed::Topper(4).tags()[0].id, [0.0, 0.0], 22.0);
    art.project(roof, [0.0, -14.0], [0.6, 0.0], [-0.2, 0.27]);
    art
}

fn under_toppers() -> Drawing {
    let mut art = Drawing::default();
    art.place(under_topper(RED), [-17.0, 0.0], 1.0, 0.0);
    art.place(under_topper(BLUE), [17.0, 0.0], 1.0, 0.0);
    art
}

/// The whole board, with the joins between its sheets.
fn tiled(board: &BoardArt, [columns, rows]: [usize; 2]) -> Drawing {
    let size = board::size_of(board);
    let scale = (84.0 / size[0]).min(43.0 / size[1]);
    let [width, depth] = size.map(|side| side * scale);
    let mut art = Drawing::default();
    art.place(board::drawing(board), [-width / 2.0, -depth / 2.0], scale, 0.0);
    let middle = |index: usize, count: usize, side: f32| ((index as f32 + 0.5) / count as f32 - 0.5) * side;
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let centre = [middle(column, columns, width), middle(row, rows, depth)];
        art.edge(rectangle(centre, width / columns as f32, depth / rows as f32), 0.2, PENCIL);
    }
    art
}

fn corners(scale: KitScale) -> Drawing {
    let mut art = Drawing::default();
    art.solid(rounded([0.0, 0.0], 82.0, 41.0, 3.0), WOOD);
    let places = [([-26.0, 13.0], 5.0), ([26.0, 13.0], -7.0), ([26.0, -13.0], 8.0), ([-26.0, -13.0], -4.0)];
    for (number, (at, degrees)) in (0..).zip(places) {
        art.place(cut_out(cards::corner(number, scale)), at, 0.165, degrees);
        art.text(Text::label(number, [at[0] + 10.0 * at[0].signum(), at[1] * 0.33], 4.6, INK));
    }
    art.arrow([-9.0, 13.0], [9.0, 13.0], INK);
    art.arrow([26.0, 4.5], [26.0, -4.5], INK);
    art.arrow([9.0, -13.0], [-9.0, -13.0], INK);
    art
}

fn camera(height: &str) -> Drawing {
    let mut art = Drawing::default();
    let lens = [-6.0, -14.0];
    let top = 13.0;
    art.fill([lens, [-31.0, top], [19.0, top]], pale(YELLOW));
    art.dashes([[-31.0, top], lens, [19.0, top]], PENCIL);
    for x in [-27.0, 15.0] {
        art.solid(rectangle([x, 17.5], 2.6, 6.0), WOOD);
    }
    art.solid(rounded([-6.0, top + 1.2], 54.0, 2.4, 0.8), WOOD);
    art.line([[-38.0, 20.0], [-38.0, -13.0], [-30.0, -20.0], [-6.0, -20.0]], 1.2, INK);
    art.line([[-42.0, 20.2], [-34.0, 20.2]], 1.4, INK);
    art.solid(rectangle([-6.0, -15.0], 3.6, 2.4), STEEL);
    art.solid(rounded([-6.0, -18.2], 11.0, 5.0, 2.0), BLUE);
    art.place(astronaut(RED), [-14.0, top], 0.34, 0.0);
    art.place(astronaut(BLUE), [3.0, top], 0.34, 0.0);
    for end in [lens[1], top] {
        art.arrow([23.5, 0.0], [23.5, end], INK);
    }
    art.text(Text::label(height, [25.5, -0.5], 3.0, INK).anchored(0.0).within(18.0));
    art
}
