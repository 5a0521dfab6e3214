//! Scenery, play areas and boards, each kept with the layout of corner cards on which it was drawn.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use tablesight_core::geometry::board::Board;
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::observation::{CardLayout, Observation};
use tablesight_core::table::{Scenery, Terrain};

use super::{Settings, check_height};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedLayout {
    /// As in [`CardLayout`].
    pub cards: BTreeMap<u8, [f64; 2]>,
    pub print_scale: f64,
    /// Where the camera was, since the top of scenery is clicked along a slanting line from there.
    pub camera: Option<[f64; 3]>,
    pub play_area: Option<Polygon>,
    #[serde(default)]
    pub scenery: Vec<Scenery>,
}

impl SavedLayout {
    fn stretch_to(&self, now: &CardLayout) -> Option<f64> {
        now.stretch_from(&CardLayout { cards: self.cards.clone(), print_scale: self.print_scale })
    }

    /// As it would have been drawn if the table had been known to be `stretch` times as large. Heights were typed.
    fn terrain(&self, stretch: f64) -> Terrain {
        let outline_at = |outline: &Polygon, height_mm: f64| {
            let camera = self.camera.map(|[x, y, z]| Spot::new(x, y, z));
            let above = camera.filter(|camera| stretch != 1.0 && height_mm < camera.z * stretch.min(1.0));
            Polygon::new(outline.corners().into_iter().map(|corner| match above {
                Some(camera) => {
                    let share_of_drop = (camera.z - height_mm / stretch) / (camera.z - height_mm);
                    stretched(camera.lerp(corner, share_of_drop), stretch)
                }
                None => stretched(corner, stretch),
            }))
        };
        let scenery =
            self.scenery.iter().map(|old| Scenery { outline: outline_at(&old.outline, old.height_mm), ..old.clone() });
        Terrain { play_area: self.play_area.as_ref().map(|area| outline_at(area, 0.0)), scenery: scenery.collect() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let cards = self.cards.values().map(|&[x, y]| Spot::on_table(x, y));
        let mut places = cards.chain(self.camera.map(|[x, y, z]| Spot::new(x, y, z)));
        ensure!(places.all(Spot::is_on_a_table), "a layout's cards and camera must be within 100 m");
        check_terrain(&self.terrain(1.0))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BoardPlace {
    pub corners: Vec<Spot>,
    /// The corner cards at the time. Once they have been laid anew, the board's corners mean nothing.
    pub cards: Vec<Spot>,
    /// As in [`CardLayout`].
    pub print_scale: Option<f64>,
}

impl BoardPlace {
    pub fn of(corners: &[Spot], observation: &Observation) -> Self {
        let print_scale = observation.layout.as_ref().map(|layout| layout.print_scale);
        Self { corners: corners.into(), cards: observation.table.corners.clone(), print_scale }
    }

    /// The board's corners, if the corner cards still lie as they did.
    pub fn corners_in(&self, observation: &Observation) -> Option<Vec<Spot>> {
        let layout = |cards: &[Spot], print_scale: f64| CardLayout {
            cards: (0..=u8::MAX).zip(cards).map(|(card, at)| (card, [at.x, at.y])).collect(),
            print_scale,
        };
        let now = layout(&observation.table.corners, observation.layout.as_ref()?.print_scale);
        let stretch = now.stretch_from(&layout(&self.cards, self.print_scale.unwrap_or(now.print_scale)))?;
        Some(self.corners.iter().map(|&corner| stretched(corner, stretch)).collect())
    }
}

/// Boards for different games may have the same name.
pub fn board_key(board: &Board) -> String {
    format!("{}: {}", board.grid().cell_word(), board.name)
}

impl Settings {
    /// Where a board's four corners were last clicked, if the corner cards still lie as they did.
    pub fn corners_of(&self, board: &Board, observation: &Observation) -> Option<Vec<Spot>> {
        self.board_places.get(&board_key(board))?.corners_in(observation).filter(|corners| corners.len() == 4)
    }

    /// What was drawn with the corner cards lying like this. `None` for a layout that is new.
    pub fn drawn_on(&self, layout: &CardLayout) -> Option<Terrain> {
        self.layouts.iter().rev().find_map(|saved| Some(saved.terrain(saved.stretch_to(layout)?)))
    }

    /// Keeps `terrain` for the layout in sight, in place of whatever was drawn on it.
    pub fn draw(&mut self, terrain: Terrain, observation: &Observation) {
        let Some(layout) = &observation.layout else { return };
        if let Some(same) = self.layouts.iter().rposition(|saved| saved.stretch_to(layout).is_some()) {
            self.layouts.remove(same);
        }
        let camera = observation.camera.as_ref().map(|camera| camera.position());
        self.layouts.push(SavedLayout {
            cards: layout.cards.clone(),
            print_scale: layout.print_scale,
            camera: camera.map(|at| [at.x, at.y, at.z].map(f64::round)),
            play_area: terrain.play_area,
            scenery: terrain.scenery,
        });
    }

    /// With nothing drawn on this layout: the latest that was drawn on another, or on one that is not known.
    pub fn drawn_elsewhere(&self, layout: &CardLayout) -> Option<Terrain> {
        if self.drawn_on(layout).is_some_and(|here| has_any(&here)) {
            return None;
        }
        let on_others = self.layouts.iter().rev().map(|saved| saved.terrain(1.0));
        self.terrain.clone().into_iter().chain(on_others).find(has_any)
    }

    /// Whether to ask about that unprompted: this layout is new, and scenery was in use when the table was last set up.
    pub fn doubts_scenery(&self, layout: &CardLayout) -> bool {
        let latest = self.layouts.last().map(|saved| saved.terrain(1.0));
        self.drawn_on(layout).is_none() && self.terrain.iter().chain(&latest).any(has_any)
    }

    /// Takes what was drawn elsewhere to be right for the layout in sight.
    pub fn confirm_scenery(&mut self, observation: &Observation) {
        if let Some(terrain) = observation.layout.as_ref().and_then(|layout| self.drawn_elsewhere(layout)) {
            self.terrain.take_if(|unplaced| *unplaced == terrain);
            self.draw(terrain, observation);
        }
    }
}

fn has_any(terrain: &Terrain) -> bool {
    *terrain != Terrain::default()
}

fn stretched(spot: Spot, stretch: f64) -> Spot {
    Spot::new(spot.x * stretch, spot.y * stretch, spot.z)
}

pub(super) fn check_terrain(terrain: &Terrain) -> Result<()> {
    let Terrain { play_area, scenery } = terrain;
    ensure!(scenery.len() <= Terrain::MOST_SCENERY, "a table has at most {} pieces of scenery", Terrain::MOST_SCENERY);
    scenery.iter().try_for_each(|scenery| check_height(scenery.height_mm))?;
    for outline in play_area.iter().chain(scenery.iter().map(|scenery| &scenery.outline)) {
        let corners = outline.corners();
        let on_a_table = corners.iter().all(|corner| corner.is_on_a_table());
        let most = Terrain::MOST_CORNERS;
        ensure!(
            (3..=most).contains(&corners.len()) && on_a_table,
            "an outline needs 3 to {most} corners, within 100 m"
        );
    }
    Ok(())
}
