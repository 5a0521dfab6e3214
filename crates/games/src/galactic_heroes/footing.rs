//! Where figures can stand along straight lines across the terrain.

use std::collections::BTreeSet;

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::Terrain;

/// Parallel lines of one length. The first runs from `origin` along `heading`, and each is `spacing_mm` to the left of
/// the last.
pub struct ScanLines {
    pub origin: Spot,
    pub heading: f64,
    pub length_mm: f64,
    pub spacing_mm: f64,
    pub count: usize,
}

/// Level ground that can be stood on, by its distances along a line.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub start_mm: f64,
    pub end_mm: f64,
    pub height_mm: f64,
}

/// Where a line crosses an outline: of a piece of scenery, by its rank in height, or else of the play area.
#[derive(Clone, Copy)]
struct Crossing {
    along_mm: f64,
    scenery: Option<usize>,
}

impl ScanLines {
    pub fn between(from: Spot, to: Spot) -> Self {
        Self {
            origin: from,
            heading: from.heading_to(to),
            length_mm: from.flat_distance_to(to),
            spacing_mm: 1.0,
            count: 1,
        }
    }

    pub fn spot(&self, line: usize, along_mm: f64) -> Spot {
        self.origin.offset(self.heading, along_mm, line as f64 * self.spacing_mm)
    }

    /// The stretches of each line, in order. It takes one pass over the outlines, however many lines there are.
    pub fn footing(&self, terrain: &Terrain) -> Vec<Vec<Stretch>> {
        let mut by_height: Vec<_> = terrain.scenery.iter().collect();
        by_height.sort_by(|a, b| a.height_mm.total_cmp(&b.height_mm));
        let mut crossings = vec![Vec::new(); self.count];
        for (rank, scenery) in by_height.iter().enumerate() {
            self.cross(&scenery.outline, Some(rank), &mut crossings);
        }
        if let Some(area) = &terrain.play_area {
            self.cross(area, None, &mut crossings);
        }
        let stretches_of = |mut crossings: Vec<Crossing>| {
            crossings.push(Crossing { along_mm: f64::INFINITY, scenery: None });
            crossings.sort_by(|a, b| a.along_mm.total_cmp(&b.along_mm));
            let mut stretches = Vec::new();
            let mut in_play = terrain.play_area.is_none();
            let mut within = BTreeSet::<usize>::new();
            let mut start_mm = 0.0;
            for Crossing { along_mm, scenery } in crossings {
                let end_mm = along_mm.clamp(0.0, self.length_mm);
                let top = within.last().map(|rank| by_height[*rank]);
                if end_mm > start_mm && in_play && top.is_none_or(|top| top.standable) {
                    stretches.push(Stretch { start_mm, end_mm, height_mm: top.map_or(0.0, |top| top.height_mm) });
                }
                start_mm = end_mm;
                match scenery {
                    Some(rank) if within.contains(&rank) => drop(within.remove(&rank)),
                    Some(rank) => drop(within.insert(rank)),
                    None => in_play = !in_play,
                }
            }
            stretches
        };
        crossings.into_iter().map(stretches_of).collect()
    }

    fn cross(&self, outline: &Polygon, scenery: Option<usize>, crossings: &mut [Vec<Crossing>]) {
        let (sin, cos) = self.heading.sin_cos();
        let along = |spot: Spot| (spot.x - self.origin.x) * cos + (spot.y - self.origin.y) * sin;
        let line_at = |spot: Spot| ((spot.y - self.origin.y) * cos - (spot.x - self.origin.x) * sin) / self.spacing_mm;
        let (low, high) = outline.bounds();
        let corners = [low, high, Spot::on_table(low.x, high.y), Spot::on_table(high.x, low.y)];
        let lies_outside = |place: &dyn Fn(Spot) -> f64, most: f64| {
            corners.iter().all(|corner| place(*corner) < -1.0)
                || corners.iter().all(|corner| place(*corner) > most + 1.0)
        };
        if lies_outside(&line_at, self.count as f64) || lies_outside(&along, self.length_mm) {
            return;
        }
        for (a, b) in outline.sides() {
            let line_a = line_at(a);
            let line_b = line_at(b);
            // A side includes only its lower end, so that a line through a corner crosses the right number of times.
            let first = line_a.min(line_b).ceil() as usize;
            let end = line_a.max(line_b).ceil() as usize;
            for (line, crossings) in crossings.iter_mut().enumerate().take(end).skip(first) {
                let share = (line as f64 - line_a) / (line_b - line_a);
                crossings.push(Crossing { along_mm: along(a) + share * (along(b) - along(a)), scenery });
            }
        }
    }
}
