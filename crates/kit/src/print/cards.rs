//! The artwork of each thing to cut out. Everything but a tag stays outside that tag's white rim.

use tablesight_core::colours::{self, Emblem, Rgb, WHITE, ink_on};
use tablesight_core::table::{Face, LootKind, PieceKind};
use tablesight_core::tags::scale::{Digit, KitScale, SCALE_TAG_MM};
use tablesight_core::tags::{Printed, SMALL_TOPPER_HEIGHT_MM, TOKEN_BACK, TOPPER_HEIGHT_MM};

use super::drawing::{Drawing, INK, PENCIL, Text, Xy, circle, pale, rectangle, rounded};
use crate::FigureLabel;

/// Two folded tokens or two base cards fit across a page, and five down it.
pub const CHIP_MM: f32 = 48.0;
const ROUND_CHIP_MM: f32 = 39.0;
/// A chip's tag and its white rim.
const CHIP_WINDOW_MM: f32 = 28.0;
const NAME_TAB_MM: f32 = 12.0;
const NIGHT: Rgb = [44, 56, 104];

/// A rectangle of paper, drawn round its centre.
#[derive(Clone)]
pub struct Cutout {
    pub size: Xy,
    pub art: Drawing,
    /// It is cut along a circle of its own, not along the rectangle.
    pub round: bool,
}

impl Cutout {
    pub fn new(size: Xy, art: Drawing) -> Self {
        Self { size, art, round: false }
    }
}

pub fn add_tags(art: &mut Drawing, printed: Printed, y: f32) {
    for tag in printed.tags() {
        art.tag(tag.id, [tag.offset_mm as f32, y], tag.size_mm as f32);
    }
}

fn paper_of(printed: Printed) -> Xy {
    let (length, width) = printed.paper_mm();
    [length as f32, width as f32]
}

/// The scale tags leave room for the number twice, as on a playing card.
pub fn corner(number: u8, scale: KitScale) -> Cutout {
    corner_in(NIGHT, number, scale)
}

pub fn corner_in(ink: Rgb, number: u8, scale: KitScale) -> Cutout {
    let mut art = Drawing::default();
    add_tags(&mut art, Printed::CornerCard(number), 0.0);
    for digit in Digit::BOTH {
        let (right, up) = digit.place_mm();
        art.tag(scale.tag(digit), [right as f32, -up as f32], SCALE_TAG_MM as f32);
    }
    for degrees in [0.0, 180.0] {
        let mut plate = Drawing::default();
        plate.fill(rounded([13.9, -14.0], 11.2, 24.0, 2.5), pale(ink));
        plate.text(Text::label("CORNER", [13.9, -22.6], 1.7, ink).within(9.8));
        plate.text(Text::label(number, [13.9, -13.6], 11.0, ink));
        plate.emblem(Emblem::Star, [13.9, -5.0], 1.6, ink);
        art.place(plate, [0.0, 0.0], 1.0, degrees);
    }
    Cutout::new(paper_of(Printed::CornerCard(number)), art)
}

pub fn base(figure: u8, label: &FigureLabel) -> Cutout {
    let [length, width] = paper_of(Printed::BaseCard(figure));
    let colour = label.team.colour;
    let foot = -NAME_TAB_MM / 2.0;
    let mut art = Drawing::default();
    art.fill(rectangle([0.0, foot + 1.0], 34.0, width), pale(colour));
    art.text(Text::label(label.team.word.to_uppercase(), [0.0, foot - 14.2], 2.4, INK));
    art.fill(circle([0.0, foot], 11.5), WHITE);
    art.edge(circle([0.0, foot], 11.0), 1.0, colour);
    art.line([[-3.0, foot], [3.0, foot]], 0.3, INK);
    art.line([[0.0, foot - 3.0], [0.0, foot + 3.0]], 0.3, INK);
    art.place(name_plate(figure, label, length - 2.0, NAME_TAB_MM), [0.0, width / 2.0 - 1.0], 1.0, 0.0);
    add_tags(&mut art, Printed::BaseCard(figure), foot);
    Cutout::new([length, width + NAME_TAB_MM], art)
}

/// The team's colour and emblem, the number and the name. A tall plate has the name on a line of its own.
fn name_plate(figure: u8, label: &FigureLabel, length: f32, height: f32) -> Drawing {
    let colour = label.team.colour;
    let ink = ink_on(label.team.colour);
    let left = -length / 2.0;
    let (line, number_y, name_at, room) = if height > NAME_TAB_MM {
        (height / 2.0, -height / 4.4, [0.0, height / 4.4], length - 4.0)
    } else {
        (height, 0.0, [14.0, 0.0], length - 32.0)
    };
    let mut art = Drawing::default();
    art.fill(rounded([0.0, 0.0], length, height, 2.0), colour);
    art.emblem(label.team.emblem, [left + line * 0.55, number_y], line * 0.32, ink);
    art.text(Text::label(figure, [left + line * 1.05, number_y], line * 0.6, ink).anchored(0.0));
    if label.name.is_empty() {
        art.fill(rounded(name_at, room, line * 0.72, 1.5), WHITE);
    } else {
        art.text(Text::label(&label.name, name_at, line * 0.46, ink).within(room));
    }
    art
}

/// A strip that folds into a C: the tag, the mast, and a foot that ends up under the tag.
pub fn topper(printed: Printed, figure: u8, label: &FigureLabel) -> Cutout {
    let [side, _] = paper_of(printed);
    let height = if printed == Printed::Topper(figure) { TOPPER_HEIGHT_MM } else { SMALL_TOPPER_HEIGHT_MM };
    let mast = height as f32;
    let mut art = Drawing::default();
    add_tags(&mut art, printed, -(mast + side) / 2.0);
    art.place(name_plate(figure, label, mast - 3.0, side - 2.0), [0.0, 0.0], 1.0, -90.0);
    for y in [-mast / 2.0, mast / 2.0] {
        art.dashes([[-side / 2.0, y], [side / 2.0, y]], PENCIL);
    }
    for (words, y) in [("fold under", -2.0), ("the figure", 2.0)] {
        art.text(Text { colour: PENCIL, ..Text::new(words, [0.0, (mast + side) / 2.0 + y], 2.2) }.anchored(0.5));
    }
    Cutout::new([side, mast + 2.0 * side], art)
}

/// A back and a face that fold over a piece of card.
pub fn folded_token(kind: PieceKind, id: u16) -> Cutout {
    let mut art = Drawing::default();
    art.place(chip(PieceKind::Token(Face::Down), TOKEN_BACK).art, [-CHIP_MM / 2.0, 0.0], 1.0, 0.0);
    art.place(chip(kind, id).art, [CHIP_MM / 2.0, 0.0], 1.0, 0.0);
    art.dashes([[0.0, -CHIP_MM / 2.0], [0.0, CHIP_MM / 2.0]], PENCIL);
    Cutout::new([2.0 * CHIP_MM, CHIP_MM], art)
}

/// The sign in a chip's corners and the word on its sides.
fn wording(kind: PieceKind) -> (String, &'static str) {
    let (sign, word) = match kind {
        PieceKind::Token(Face::Down) => ("?", "★  ★  ★"),
        PieceKind::Token(Face::A) => ("A", "AMBUSH"),
        PieceKind::Token(Face::B) => ("B", "BOSS"),
        PieceKind::Token(Face::C) => ("C", "CREDITS"),
        PieceKind::Token(Face::X) => ("X", "TRAP"),
        PieceKind::Loot(LootKind::Main) => ("★", "MAIN LOOT"),
        PieceKind::Loot(LootKind::Data) => ("D", "DATA LOOT"),
        PieceKind::Loot(LootKind::Physical) => ("P", "PHYSICAL"),
        PieceKind::Centre => ("+", "CENTRE"),
        PieceKind::Exit(number) | PieceKind::Figure(number) => return (number.to_string(), "EXIT"),
    };
    (sign.into(), word)
}

/// The colour round a chip and the colour of its lettering.
fn chip_colours(kind: PieceKind) -> (Rgb, Rgb) {
    let colour = colours::of_piece(kind);
    if kind == PieceKind::Token(Face::Down) { (pale(NIGHT), NIGHT) } else { (colour, ink_on(colour)) }
}

pub fn chip(kind: PieceKind, id: u16) -> Cutout {
    // The white border keeps a face's colour off the backs when a cut or a fold wanders.
    let coloured = CHIP_MM - 2.4;
    let band = (coloured + CHIP_WINDOW_MM) / 4.0;
    let (colour, ink) = chip_colours(kind);
    let (sign, word) = wording(kind);
    let mut art = Drawing::default();
    art.fill(rounded([0.0, 0.0], coloured, coloured, 2.5), colour);
    art.fill(rectangle([0.0, 0.0], CHIP_WINDOW_MM, CHIP_WINDOW_MM), WHITE);
    for corner in rectangle([0.0, 0.0], 2.0 * band - 1.0, 2.0 * band - 0.4) {
        art.text(Text::label(&sign, corner, 7.2, ink).within(7.6));
    }
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let mut side = Drawing::default();
        side.text(Text::label(word, [0.0, band], 3.6, ink).within(CHIP_WINDOW_MM - 3.0));
        art.place(side, [0.0, 0.0], 1.0, degrees);
    }
    add_tags(&mut art, Printed::Chip(kind, id), 0.0);
    Cutout::new([CHIP_MM; 2], art)
}

/// One side of a poker chip.
pub fn round_chip(kind: PieceKind, id: u16) -> Cutout {
    let (colour, ink) = chip_colours(kind);
    let (sign, _) = wording(kind);
    let mut art = Drawing::default();
    art.fill(circle([0.0, 0.0], ROUND_CHIP_MM / 2.0), colour);
    art.fill(rectangle([0.0, 0.0], CHIP_WINDOW_MM - 0.4, CHIP_WINDOW_MM - 0.4), WHITE);
    art.edge(circle([0.0, 0.0], ROUND_CHIP_MM / 2.0 + 0.1), 0.15, PENCIL);
    for at in [[0.0, -16.5], [16.5, 0.0], [0.0, 16.5], [-16.5, 0.0]] {
        art.text(Text::label(&sign, at, 4.2, ink));
    }
    add_tags(&mut art, Printed::Chip(kind, id), 0.0);
    Cutout { round: true, ..Cutout::new([CHIP_MM; 2], art) }
}
