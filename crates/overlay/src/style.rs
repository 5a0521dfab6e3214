//! The fonts, colours and small pictures that the overlay and the window share.

use egui::epaint::Mesh;
use egui::{Color32, Pos2, Shape, Stroke, vec2};

use tablesight_core::colours::{self, Emblem, Rgb, Team};
use tablesight_core::geometry::board::Ground;
use tablesight_core::table::Face;
use tablesight_games::{Feature, Icon, PieceView, Role, Tone};

pub use crate::lettering::{in_drawing_order, install_fonts};

/// Behind labels and under lines, so that they show on any tablecloth.
pub const DARK: Color32 = Color32::from_rgb(16, 19, 26);
pub const LIGHT: Color32 = Color32::from_rgb(245, 246, 248);
/// The table when there is no picture of it.
pub const FELT: Color32 = Color32::from_rgb(32, 84, 58);
/// A board when there is no picture of it. No team and no terrain has this colour.
pub const BOARD: Color32 = Color32::from_rgb(48, 52, 60);

pub const fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever reads better on `fill`.
pub fn ink_on(fill: Color32) -> Color32 {
    colour(colours::ink_on([fill.r(), fill.g(), fill.b()]))
}

pub fn of_tone(tone: Tone) -> Color32 {
    match tone {
        Tone::Quiet => Color32::from_rgb(215, 220, 228),
        Tone::Attention => Color32::from_rgb(255, 221, 64),
        Tone::Good => Color32::from_rgb(84, 235, 130),
        Tone::Danger => Color32::from_rgb(255, 130, 125),
        Tone::Doubt => Color32::from_rgb(255, 176, 59),
        Tone::Hint => Color32::from_rgb(125, 220, 255),
        Tone::Seat(seat) => colour(Team::of_seat(seat).colour),
        Tone::Feature(feature) => colour(of_feature(feature)),
    }
}

/// Levels are coloured as on a map: green, then sand, rock and snow.
fn of_feature(feature: Feature) -> Rgb {
    const LEVELS: [Rgb; 7] = [
        [70, 130, 80],
        [70, 130, 80],
        [150, 200, 90],
        [230, 215, 120],
        [215, 150, 80],
        [190, 180, 175],
        [250, 250, 255],
    ];
    match feature {
        Feature::Level(level) => LEVELS[usize::from(level).min(LEVELS.len() - 1)],
        Feature::Ground(Ground::Low) => [225, 160, 80],
        Feature::Ground(Ground::Difficult) => [175, 140, 225],
        Feature::Ground(Ground::Water) => [60, 150, 255],
        Feature::Ground(Ground::Pit) => [0, 0, 0],
        Feature::Ground(_) | Feature::Wall => [240, 240, 245],
        Feature::Door { open: false } => [255, 150, 30],
        Feature::Door { open: true } => [84, 235, 130],
    }
}

/// A figure's team. Other pieces have none.
pub fn team_of(view: &PieceView) -> Option<Team> {
    let figure = view.piece.figure()?;
    Some(match (view.seat, view.role) {
        (Some(seat), _) => Team::of_seat(seat),
        (None, Role::Enemy) => Team::ENEMY,
        (None, Role::Boss) => Team::BOSS,
        (None, Role::Hero) => Team::of_figure(figure),
        (None, _) => Team::SPARE,
    })
}

pub fn of_piece(view: &PieceView) -> Color32 {
    colour(team_of(view).map_or(colours::of_piece(view.piece.kind), |team| team.colour))
}

/// An icon as a character that the installed fonts have, so that it can go in any text.
pub fn glyph(icon: Icon) -> &'static str {
    match icon {
        Icon::Move => "👣",
        Icon::Melee => "👊",
        Icon::Ranged => "🎯",
        Icon::PickUp => "✋",
        Icon::Escape => "🔓",
        Icon::Rescue => "🔑",
        Icon::Recover => "✚",
        Icon::Disarm => "🔧",
        Icon::Download => "📥",
        Icon::Scan => "🔍",
        Icon::Order => "📢",
        Icon::Exit => "🚪",
        Icon::Vehicle => "🚀",
        Icon::Dice => "🎲",
        Icon::Card => "🃏",
        Icon::Yes => "✔",
        Icon::No => "✖",
        Icon::Next => "➜",
        Icon::Stunned => "⚡",
        Icon::Trapped => "🔒",
        Icon::Loot => "💰",
        Icon::Star | Icon::Actor => "★",
        Icon::Heart => "♥",
        Icon::Skull => "💀",
        Icon::Shield => "🛡",
        Icon::Blank => "○",
        Icon::Boss => "👑",
        Icon::Sword => "⚔",
        Icon::Flame => "🔥",
        Icon::Robot => "⚙",
        Icon::Paw => "🐾",
        Icon::Token(Face::Down) => "?",
        Icon::Token(Face::A) => "A",
        Icon::Token(Face::B) => "B",
        Icon::Token(Face::C) => "C",
        Icon::Token(Face::X) => "X",
    }
}

/// A team's shape, filled.
pub fn emblem(emblem: Emblem, centre: Pos2, radius: f32, fill: Color32) -> Shape {
    let corners: Vec<Pos2> = emblem.outline().into_iter().map(|[x, y]| centre + vec2(x, y) * radius).collect();
    // Stars and crowns are not convex, but every corner can be seen from the centre.
    let mut fan = Mesh::default();
    for &corner in corners.iter().chain([&centre]) {
        fan.colored_vertex(corner, fill);
    }
    let count = corners.len() as u32;
    for index in 0..count {
        fan.add_triangle(count, index, (index + 1) % count);
    }
    Shape::Vec(vec![Shape::mesh(fan), Shape::closed_line(corners, Stroke::new(0.8, fill))])
}
