//! The virtual table for a simulated game, with a camera that can see it.

use std::f64::consts::FRAC_PI_2;

use anyhow::Result;

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_games::{Rules, Simulation, registry};
use tablesight_referee::GameStart;
use tablesight_sim::{CameraEffects, Film, Prop, PropKind, Scene};

/// The smallest of these that shows the tags well enough is used.
const PICTURES: [(u32, u32); 4] = [(1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)];
const PIXELS_PER_CELL: f64 = 2.7;
/// The corner cards lie this far inside the play area.
const CARD_INSET_MM: f64 = 50.0;
/// The pauses: on the laid table, after a hand has left, before a press, and on the winner.
pub const OPENING_S: f64 = 2.0;
pub const SETTLING_S: f64 = 0.8;
pub const READING_S: f64 = 1.0;
pub const CLOSING_S: f64 = 3.0;

pub struct Stage {
    pub start: GameStart,
    pub rules: &'static dyn Rules,
    /// Figures on a board carry toppers.
    pub has_board: bool,
    pub film: Film,
}

impl Stage {
    pub fn set_for(simulation: &Simulation, look: CameraEffects) -> Result<Self> {
        let layout = simulation.layout();
        let rules = registry::find(&layout.setup.rules)?;
        let has_board = rules.menu(&[]).has_board;
        let pieces: Vec<_> = simulation.game().pieces().into_iter().filter(|piece| piece.seen).collect();
        let corners = corner_cards(layout.setup.terrain.play_area.as_ref(), &pieces, has_board);
        let scene = |picture| {
            let mut scene =
                Scene { look, scenery: layout.setup.terrain.scenery.clone(), ..Scene::bare(&corners, picture) };
            let laid = layout
                .setup
                .pieces
                .iter()
                .chain(pieces.iter().filter(|piece| layout.setup.table().piece(piece.id).is_none()));
            scene.props.extend(laid.map(|piece| thing_of(piece, has_board, &pieces)));
            scene
        };
        let is_sharp = |picture: &&(u32, u32)| scene(**picture).least_pixels_per_cell() >= PIXELS_PER_CELL;
        let scene = scene(*PICTURES.iter().find(is_sharp).unwrap_or(&PICTURES[PICTURES.len() - 1]));
        let start =
            GameStart { corners, secrets: Some(layout.secrets.clone()), ..GameStart::of(layout.setup.clone(), 0) };
        Ok(Self { start, rules, has_board, film: Film::new(scene) })
    }
}

/// A base card is laid across the line to the nearest figure, so that neither hides the other's tags.
pub fn thing_of(piece: &Piece, has_board: bool, others: &[Piece]) -> Prop {
    if let (PieceKind::Figure(figure), true) = (piece.kind, has_board) {
        return Prop::new(piece.id, PropKind::Printed(Printed::SmallTopper(figure)), piece.at);
    }
    let figures = others.iter().filter(|other| other.figure().is_some() && other.id != piece.id);
    let nearest = figures.min_by_key(|other| other.at.flat_distance_to(piece.at) as u32);
    Prop::of_piece(piece).turned(nearest.map_or(0.0, |other| piece.at.heading_to(other.at) + FRAC_PI_2))
}

/// A board fills its play area, so its cards lie outside.
fn corner_cards(play_area: Option<&Polygon>, pieces: &[Piece], has_board: bool) -> Vec<Spot> {
    let round_pieces = || {
        let places = pieces.iter().flat_map(|piece| [-200.0, 200.0].map(|by| piece.at.offset(0.0, by, by)));
        Polygon::new(places.chain([Spot::default(), Spot::on_table(600.0, 400.0)]))
    };
    let (low, high) = play_area.cloned().unwrap_or_else(round_pieces).bounds();
    let inset = if has_board { -CARD_INSET_MM } else { CARD_INSET_MM };
    let low = low.offset(0.0, inset, inset);
    let high = high.offset(0.0, -inset, -inset);
    vec![low, Spot::on_table(high.x, low.y), high, Spot::on_table(low.x, high.y)]
}
