//! Where a figure may stand.

use std::f64::consts::PI;

use tablesight_core::geometry::Spot;
use tablesight_core::table::Terrain;

pub const SEARCH_STEP_MM: f64 = 5.0;
/// A move that gains less than this is not worth suggesting.
pub const LEAST_GAIN_MM: f64 = 0.25;
/// Bounds the search for a free spot on a table that has none.
const MOST_SEARCH_RINGS: u32 = 120;

/// Searches rings round `goal`, from the side nearest to `from`, for a clear place to stand within reach.
pub fn nearest_spot(
    terrain: &Terrain,
    from: Spot,
    goal: Spot,
    reach_mm: f64,
    is_clear: impl Fn(Spot) -> bool,
) -> Option<Spot> {
    let back = goal.heading_to(from);
    let innermost = (from.flat_distance_to(goal) - reach_mm).max(0.0);
    (0..MOST_SEARCH_RINGS).find_map(|ring| {
        let radius = innermost + f64::from(ring) * SEARCH_STEP_MM;
        let turn = (SEARCH_STEP_MM / radius).clamp(0.001, PI);
        let turns = (0..=(PI / turn) as u32).flat_map(|count| [1.0, -1.0].map(|side| side * turn * f64::from(count)));
        let spots = turns.map(|angle| goal.step(back + angle, radius));
        let reachable = spots.take_while(|spot| from.flat_distance_to(*spot) <= reach_mm + 1e-6);
        reachable.filter(|spot| is_clear(*spot)).find_map(|spot| standing_at(terrain, spot))
    })
}

/// The place with its height, if a figure may stand there.
pub fn standing_at(terrain: &Terrain, spot: Spot) -> Option<Spot> {
    match terrain.scenery_at(spot) {
        _ if !terrain.in_play(spot) => None,
        Some(scenery) => scenery.standable.then(|| spot.at_height(scenery.height_mm)),
        None => Some(spot.at_height(0.0)),
    }
}
