//! The window's small pictures, as shapes and colours that a page can draw.

use egui::Color32;
use serde::Serialize;

use tablesight_core::colours::Team;
use tablesight_core::table::PieceKind;
use tablesight_games::{Die, Icon, PieceView, Role, Seat, Tone};
use tablesight_overlay::pictogram;
use tablesight_overlay::style::{self, DARK, LIGHT};
use tablesight_overlay::symbols::{look_of_chip, pips};

use super::NamedPortrait;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Picture {
    kind: PictureKind,
    /// For a screen reader.
    name: String,
    fill: String,
    ink: String,
    text: String,
    emblem: Vec<[f32; 2]>,
    pips: Vec<[f32; 2]>,
    portrait: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum PictureKind {
    Counter,
    Die,
    Sign,
    Ring,
}

impl Picture {
    fn plain(kind: PictureKind, name: &str, fill: Color32, text: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            fill: fill.to_hex(),
            ink: style::ink_on(fill).to_hex(),
            text: text.into(),
            emblem: Vec::new(),
            pips: Vec::new(),
            portrait: None,
        }
    }

    /// In the colour of the words round it.
    pub fn sign(name: &str, text: &str) -> Self {
        Self { ink: "currentColor".into(), ..Self::plain(PictureKind::Sign, name, Color32::TRANSPARENT, text) }
    }

    pub fn icon(icon: Icon) -> Self {
        match icon {
            Icon::Token(face) => Self::chip(PieceKind::Token(face)),
            icon => Self::sign(&pictogram::Picture::Icon(icon).name(), style::glyph(icon)),
        }
    }

    pub fn chip(kind: PieceKind) -> Self {
        let (icon, fill) = look_of_chip(kind);
        Self::plain(PictureKind::Counter, &format!("piece {}", style::glyph(icon)), fill, style::glyph(icon))
    }

    pub fn side(name: &str, team: Team, portraits: &[NamedPortrait]) -> Self {
        Self {
            emblem: team.emblem.outline(),
            portrait: portraits.iter().position(|(toy, _)| toy == name),
            ..Self::plain(PictureKind::Counter, name, style::colour(team.colour), "")
        }
    }

    pub fn piece(view: &PieceView, portraits: &[NamedPortrait]) -> Self {
        let Some(team) = style::team_of(view) else { return Self::chip(view.piece.kind) };
        let number = view.piece.figure().filter(|_| view.role != Role::Boss).map(|figure| figure.to_string());
        Self { text: number.unwrap_or_default(), ..Self::side(&view.name, team, portraits) }
    }

    /// With no face, it is waiting to be rolled.
    pub fn die(die: &Die, face: Option<u16>, seat: Option<Seat>) -> Self {
        let Some(face) = face else { return Self::plain(PictureKind::Die, "die", DARK, "?") };
        let fill = seat.map_or(LIGHT, |seat| style::of_tone(Tone::Seat(seat)));
        let number = face.to_string();
        match (die, die.picture(face)) {
            (_, Some((icon, word))) => Self::plain(PictureKind::Die, word, fill, style::glyph(*icon)),
            (Die::Numbered(..=6), _) => {
                Self { pips: pips(face).map(Into::into).collect(), ..Self::plain(PictureKind::Die, &number, fill, "") }
            }
            _ => Self::plain(PictureKind::Die, &number, fill, &number),
        }
    }

    pub fn of_pictogram(picture: &pictogram::Picture, portraits: &[NamedPortrait]) -> Self {
        match picture {
            pictogram::Picture::Piece(piece) => Self::piece(piece, portraits),
            pictogram::Picture::Side(name, team) => Self::side(name, *team, portraits),
            pictogram::Picture::Chip(kind) => Self::chip(*kind),
            pictogram::Picture::Die(die) => Self::die(die, None, None),
            pictogram::Picture::Icon(icon) => Self::icon(*icon),
            pictogram::Picture::Sign(sign) => Self::sign(sign, sign),
            pictogram::Picture::Ring => Self {
                ink: style::of_tone(Tone::Attention).to_hex(),
                ..Self::plain(PictureKind::Ring, "ring", Color32::TRANSPARENT, "")
            },
        }
    }
}
