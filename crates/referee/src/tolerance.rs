//! How exactly people and cameras are expected to place things.

use tablesight_core::table::Piece;

/// A piece that seems to have moved no further than this has not moved.
pub const JITTER_MM: f64 = 3.0;
/// A piece put down this near its ghost is in place.
pub const NEAR_ENOUGH_MM: f64 = 35.0;
/// Far more steps than ever follow from one look or press. It stops a faulty game from hanging the program.
pub const MOST_SEQUELS: usize = 1000;

/// Whether a piece is anywhere else at all, for a game that is only measured.
pub fn has_shifted(piece: &Piece, from: &Piece) -> bool {
    const LEAST_MM: f64 = 0.5;
    piece.at.distance_to(from.at) > LEAST_MM || piece.has_turned_from(from)
}

pub fn has_moved(piece: &Piece, from: &Piece) -> bool {
    // Heights are measured less well than places.
    piece.at.flat_distance_to(from.at) > JITTER_MM || (piece.at.z - from.at.z).abs() > 4.0 * JITTER_MM
}
