//! Whether one line of sight is clear of the scenery.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Scenery, Terrain};

use super::END_SHARE;

/// Sight runs between points this far above two feet.
const EYE_HEIGHT_MM: f64 = 30.0;
/// A foot this little inside an outline may be against the wall.
const AGAINST_WALL_MM: f64 = 18.0;

/// Whether the line between the eyes of two figures, given by their feet, is clear of all scenery.
pub fn in_sight(terrain: &Terrain, from: Spot, to: Spot) -> bool {
    let mut eyes = [from, to].map(|foot| eye(terrain, foot));
    eyes.sort_by(|a, b| a.z.total_cmp(&b.z));
    let [low, high] = eyes;
    !terrain.scenery.iter().any(|scenery| blocks(scenery, low, high))
}

/// Only the part of the line that is lower than the scenery can be blocked by it.
fn blocks(scenery: &Scenery, low: Spot, high: Spot) -> bool {
    if low.z >= scenery.height_mm {
        return false;
    }
    let share_below = ((scenery.height_mm - low.z) / (high.z - low.z)).min(1.0);
    scenery.outline.meets(low.lerp(high, END_SHARE), low.lerp(high, share_below - END_SHARE))
}

fn eye(terrain: &Terrain, foot: Spot) -> Spot {
    let foot = out_of_scenery(terrain, foot);
    foot.at_height(foot.z + EYE_HEIGHT_MM)
}

/// Scenery is solid, so a foot inside it was measured or drawn a little out. The figure is on top, unless it is low
/// down and just within the outline: then it stands against the wall.
pub fn out_of_scenery(terrain: &Terrain, foot: Spot) -> Spot {
    let Some(scenery) = terrain.scenery_at(foot).filter(|scenery| scenery.height_mm > foot.z) else { return foot };
    let lower = terrain.scenery.iter().filter(|other| other.height_mm < scenery.height_mm);
    let floor_mm = lower.filter(|other| other.outline.contains(foot)).map(|other| other.height_mm).fold(0.0, f64::max);
    let wall = scenery.outline.nearest_on_edge(foot);
    let is_low_down = foot.z - floor_mm < scenery.height_mm - foot.z;
    if is_low_down && foot.flat_distance_to(wall) <= AGAINST_WALL_MM {
        wall.at_height(foot.z.max(floor_mm))
    } else {
        foot.at_height(scenery.height_mm)
    }
}
