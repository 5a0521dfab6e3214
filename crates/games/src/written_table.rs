//! Places, outlines and scenery, as a game file writes them.

use serde::Deserialize;
use toml::Spanned;

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Scenery, Terrain};

use crate::{GameText, Problem};

const MOST_CORNERS: usize = Terrain::MOST_CORNERS;
const MOST_SCENERY: usize = Terrain::MOST_SCENERY;

pub type WrittenSpot = Spanned<Vec<f64>>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneryEntry {
    outline: Spanned<Vec<WrittenSpot>>,
    height: Spanned<String>,
    standable: Option<bool>,
}

pub fn spot(text: GameText, place: &WrittenSpot) -> Result<Spot, Problem> {
    let written = text.0.get(place.span()).unwrap_or_default().as_bytes();
    let is_tight = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    let is_spaced = |three: &[u8]| three[..2] == *b", " && three[2] != b']';
    if written.windows(3).any(is_tight) && written.windows(3).any(is_spaced) {
        let message = "a comma here could part two numbers or mark decimals. Write it like [70.5, 150]";
        return Err(text.problem(place.span(), message));
    }
    let in_range = place.get_ref().iter().all(|mm| mm.abs() <= 100_000.0);
    match place.get_ref()[..] {
        [x, y] if in_range => Ok(Spot::on_table(x, y)),
        [x, y, z] if in_range => Ok(Spot::new(x, y, z)),
        _ => Err(text.problem(place.span(), "a place is [x, y] or [x, y, height] in millimetres, each within 100 m")),
    }
}

pub fn outline(text: GameText, corners: &Spanned<Vec<WrittenSpot>>) -> Result<Polygon, Problem> {
    let spots = corners.get_ref().iter().map(|corner| spot(text, corner)).collect::<Result<Vec<_>, _>>()?;
    let outline = (3..=MOST_CORNERS).contains(&spots.len()).then(|| Polygon::new(spots));
    let message =
        format!("an outline is 3 to {MOST_CORNERS} corners in order round it, such as [[0, 0], [90, 0], [0, 60]]");
    outline.filter(|outline| outline.area() > 0.0).ok_or_else(|| text.problem(corners.span(), message))
}

pub fn scenery(text: GameText, entries: &[SceneryEntry]) -> Result<Vec<Scenery>, Problem> {
    if let Some(extra) = entries.get(MOST_SCENERY) {
        return Err(text.problem(extra.outline.span(), format!("a table has at most {MOST_SCENERY} pieces of scenery")));
    }
    let read = |entry: &SceneryEntry| {
        let outline = outline(text, &entry.outline)?;
        Ok(Scenery { outline, height_mm: text.length(&entry.height)?.mm(), standable: entry.standable.unwrap_or(true) })
    };
    entries.iter().map(read).collect()
}
