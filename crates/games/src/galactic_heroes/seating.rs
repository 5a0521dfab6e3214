//! The play area, and where round it each player sits.

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, Terrain};

use super::config::Config;
use super::measure::own_edges;
use crate::Seat;

/// Between the corner cards of the table that is used when none is given.
const USUAL_TABLE_MM: (f64, f64) = (1200.0, 800.0);
pub const MARGIN_MM: f64 = 50.0;

pub fn area_of(terrain: &Terrain) -> Polygon {
    terrain.play_area.clone().unwrap_or_else(|| table_around(&[]))
}

pub fn table_around(pieces: &[Piece]) -> Polygon {
    let spots = pieces
        .iter()
        .map(|piece| piece.at)
        .chain([Spot::default(), Spot::on_table(USUAL_TABLE_MM.0, USUAL_TABLE_MM.1)]);
    let (low, high) = Polygon::new(spots).bounds();
    Polygon::rectangle(low.lerp(high, 0.5), 0.0, high.x - low.x + 2.0 * MARGIN_MM, high.y - low.y + 2.0 * MARGIN_MM)
}

/// Where a player sits: clockwise and evenly, at corners where possible.
pub fn seat_spot(terrain: &Terrain, seat: Seat, seats: usize) -> Spot {
    const PLACES: [(f64, f64); 6] = [(0.0, 0.0), (0.0, 1.0), (0.5, 1.0), (1.0, 1.0), (1.0, 0.0), (0.5, 0.0)];
    let place = match seats {
        2 | 3 => seat * PLACES.len() / seats,
        4 => seat + seat / 2,
        _ => seat,
    };
    let (low, high) = area_of(terrain).bounds();
    let (across, up) = PLACES[place % PLACES.len()];
    let inset = |low: f64, high: f64, share: f64| low + MARGIN_MM + (high - low - 2.0 * MARGIN_MM) * share;
    Spot::on_table(inset(low.x, high.x, across), inset(low.y, high.y, up))
}

/// The middle of a seat's figures, if any are on the table.
pub fn home_of(config: &Config, pieces: &[Piece], seat: Seat) -> Option<Spot> {
    let heroes = config.heroes.iter().map(|card| (card.figure, card.seat));
    let figures = heroes
        .chain(config.vehicles.iter().map(|card| (card.figure, card.seat)))
        .filter(|(_, owner)| *owner == Some(seat));
    let spots = figures
        .filter_map(|(figure, _)| pieces.iter().find(|piece| piece.figure() == Some(figure)))
        .map(|piece| piece.at);
    spots.zip(1..).reduce(|(mean, _), (at, count)| (mean.lerp(at, 1.0 / f64::from(count)), count)).map(|(mean, _)| mean)
}

/// Whether a place is more than halfway across the table from an edge that a player at `home` could call theirs.
pub fn is_across(area: &Polygon, home: Spot, spot: Spot) -> bool {
    own_edges(area, home).into_iter().any(|(from, to)| {
        let depth =
            |place: Spot| (from.flat_distance_to(place) * (from.heading_to(place) - from.heading_to(to)).sin()).abs();
        depth(spot) > area.corners().into_iter().map(depth).fold(0.0, f64::max) / 2.0
    })
}
