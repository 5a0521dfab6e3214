//! The colours that the printed cards and the screen share.
//!
//! They come from Okabe and Ito's palette for colour-blind readers, and each has a shape and a word to go with it.

use crate::table::{Face, LootKind, PieceKind};

/// Red, green, blue.
pub type Rgb = [u8; 3];

pub const BLACK: Rgb = [0, 0, 0];
pub const WHITE: Rgb = [255, 255, 255];
const VERMILION: Rgb = [213, 94, 0];
const BLUE: Rgb = [0, 114, 178];
const GREEN: Rgb = [0, 158, 115];
const YELLOW: Rgb = [240, 228, 66];
const PINK: Rgb = [204, 121, 167];
pub const SKY: Rgb = [86, 180, 233];
pub const ORANGE: Rgb = [230, 159, 0];
pub const GREY: Rgb = [170, 174, 180];

/// A shape that tells teams apart without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emblem {
    Circle,
    Square,
    Triangle,
    Diamond,
    Star,
    Hexagon,
    Cross,
    Crown,
}

impl Emblem {
    /// The corners, within a circle of radius about 1, with y down.
    pub fn outline(self) -> Vec<[f32; 2]> {
        let ring = |count: u8, radii: &[f32], turn: f32| {
            let corner = |(index, radius): (u8, &f32)| {
                let (sin, cos) = ((f32::from(index) + turn) / f32::from(count) * std::f32::consts::TAU).sin_cos();
                [radius * sin, -radius * cos]
            };
            (0..count).zip(radii.iter().cycle()).map(corner).collect()
        };
        match self {
            Self::Circle => ring(32, &[0.9], 0.0),
            Self::Square => ring(4, &[1.1], 0.5),
            Self::Triangle => vec![[0.0, -0.9], [1.0, 0.8], [-1.0, 0.8]],
            Self::Diamond => ring(4, &[1.0, 0.8], 0.0),
            Self::Star => ring(10, &[1.05, 0.45], 0.0),
            Self::Hexagon => ring(6, &[0.95], 0.5),
            Self::Cross => ring(12, &[0.5, 1.05, 1.05], 0.0),
            Self::Crown => {
                vec![[-0.8, 0.7], [-1.0, -0.6], [-0.4, 0.0], [0.0, -0.85], [0.4, 0.0], [1.0, -0.6], [0.8, 0.7]]
            }
        }
    }
}

/// How one side's figures are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Team {
    pub word: &'static str,
    pub colour: Rgb,
    pub emblem: Emblem,
}

impl Team {
    pub const SEATS: [Self; 6] = [
        Self { word: "Red", colour: VERMILION, emblem: Emblem::Circle },
        Self { word: "Blue", colour: BLUE, emblem: Emblem::Square },
        Self { word: "Green", colour: GREEN, emblem: Emblem::Triangle },
        Self { word: "Yellow", colour: YELLOW, emblem: Emblem::Diamond },
        Self { word: "Pink", colour: PINK, emblem: Emblem::Star },
        Self { word: "Sky", colour: SKY, emblem: Emblem::Hexagon },
    ];
    pub const ENEMY: Self = Self { word: "Enemy", colour: GREY, emblem: Emblem::Cross };
    pub const BOSS: Self = Self { word: "Boss", colour: ORANGE, emblem: Emblem::Crown };
    pub const SPARE: Self = Self { word: "Spare", colour: [222, 205, 170], emblem: Emblem::Hexagon };

    /// Seats count from 0, and start again after the sixth.
    pub fn of_seat(seat: usize) -> Self {
        Self::SEATS[seat % Self::SEATS.len()]
    }

    /// The team on a figure's card when no game says otherwise: heroes go in threes, seat by seat.
    pub fn of_figure(figure: u8) -> Self {
        match figure {
            0..50 => Self::of_seat(usize::from(figure.saturating_sub(1) / 3)),
            50 => Self::BOSS,
            51..70 => Self::ENEMY,
            70.. => Self::SPARE,
        }
    }
}

/// The colour printed on a piece when no game says otherwise.
pub fn of_piece(kind: PieceKind) -> Rgb {
    match kind {
        PieceKind::Figure(figure) => Team::of_figure(figure).colour,
        PieceKind::Token(Face::Down) | PieceKind::Centre => GREY,
        PieceKind::Token(Face::A) | PieceKind::Loot(LootKind::Main) => YELLOW,
        PieceKind::Token(Face::B) | PieceKind::Loot(LootKind::Data) => SKY,
        PieceKind::Token(Face::C) | PieceKind::Exit(_) => GREEN,
        PieceKind::Token(Face::X) => VERMILION,
        PieceKind::Loot(LootKind::Physical) => PINK,
    }
}

/// Black or white, whichever reads better on `colour`.
pub fn ink_on(colour: Rgb) -> Rgb {
    let [red, green, blue] = colour.map(f32::from);
    if 0.3 * red + 0.59 * green + 0.11 * blue > 135.0 { BLACK } else { WHITE }
}
