//! Where the picture has changed and come to rest, and where an arm is.
//!
//! Each look is compared with the last accepted one. A change joined to the picture's edge is an arm with whatever it
//! holds, and is left unjudged. One that stays there (a leaning arm, a mug, a shadow) becomes a second, *lasting*
//! background over the first, so it blinds nothing for good, and its going is known at once.

use anyhow::Result;
use opencv::core::Rect;

use crate::grid::{Colour, Grid, brightness, difference};
use crate::hands::{Crossings, Hands};

/// How long a change must be still before it is searched.
const REST_S: f64 = 0.15;
/// How long a change at the edge must be still to count as lasting.
const LASTING_S: f64 = 1.5;
/// Until it is this old, a lasting change may be an arm holding something up.
const TRUSTED_AFTER_S: f64 = 12.0;
/// Gaps this many cells wide are bridged, so that a sleeve of the table's colour does not cut a hand off its arm.
const BRIDGE_CELLS: usize = 2;
/// The part of an arm this near something that moves is not still.
const STIRRED_CELLS: usize = 14;

/// Statistics of the whole picture use one cell in this many.
const SAMPLE_STEP: usize = 29;

/// A changed part of the picture that has come to rest.
pub struct Region {
    pub cells: Vec<usize>,
    pub rect: Rect,
    /// The hands that were over it.
    pub hands: Hands,
    /// It is joined to the picture's edge, perhaps by way of an earlier lasting change, so it may be an arm.
    pub lasting: bool,
}

#[derive(Clone, Copy)]
struct Lasting {
    colour: Colour,
    since_s: f64,
}

#[derive(Clone)]
pub struct Changes {
    pub grid: Grid,
    /// When the first background was taken.
    pub started_s: f64,
    now_s: f64,
    /// The latest look. Like all colours here, it is scaled to the light of the first.
    colours: Vec<Colour>,
    /// The least difference that is no noise, for a black cell.
    noise: f32,
    /// The usual difference between two looks at a still cell, once there have been two.
    flicker: Option<f32>,
    accepted: Vec<Colour>,
    lasting: Vec<Option<Lasting>>,
    moved_s: Vec<f64>,
    /// 1 where the look matches neither background, and within [`BRIDGE_CELLS`] of that.
    unjudged: Vec<u8>,
    touched_by: Vec<Hands>,
    perimeter: Vec<usize>,
    crossings: Crossings,
    /// The hands that touched a change which is still unjudged.
    unfinished: Hands,
    moving_share: f64,
    unjudged_share: f64,
}

impl Changes {
    /// Takes `colours` as the background.
    pub fn new(grid: Grid, colours: Vec<Colour>, now_s: f64) -> Self {
        let (count, perimeter) = (grid.len(), grid.perimeter());
        Self {
            grid,
            started_s: now_s,
            now_s,
            noise: least_noise(&colours),
            flicker: None,
            accepted: colours.clone(),
            colours,
            lasting: vec![None; count],
            moved_s: vec![f64::NEG_INFINITY; count],

            unjudged: vec![0; count],
            touched_by: vec![Hands::NONE; count],
            crossings: Crossings::new(perimeter.len()),
            perimeter,
            unfinished: Hands::NONE,
            moving_share: 0.0,
            unjudged_share: 0.0,
        }
    }

    /// Starts again with the latest look as the background.
    pub fn restart(&mut self, colours: Vec<Colour>) {
        let moved_s = std::mem::take(&mut self.moved_s);
        *self = Self { moved_s, flicker: self.flicker, ..Self::new(self.grid, colours, self.now_s) };
    }

    /// Takes in a look, and gives the regions that are ready to be judged.
    pub fn update(&mut self, colours: &[Colour], now_s: f64) -> Result<Vec<Region>> {
        self.now_s = now_s;
        let (changed, young) = self.compare(colours);
        if !changed.contains(&1) && !young.contains(&1) {
            self.unjudged.fill(0);
            self.touched_by.fill(Hands::NONE);
            self.crossings.update(&vec![false; self.perimeter.len()]);
            (self.unfinished, self.unjudged_share) = (Hands::NONE, 0.0);
            return Ok(Vec::new());
        }
        self.unjudged = self.grid.dilate(&changed, BRIDGE_CELLS)?;
        let in_the_way: Vec<u8> = young.iter().zip(&self.unjudged).map(|(young, unjudged)| young | unjudged).collect();
        self.crossings.update(&self.perimeter.iter().map(|&cell| in_the_way[cell] == 1).collect::<Vec<bool>>());
        if young.contains(&1) {
            self.forget_lasting_cut_off_from_edge(&young)?;
        }
        self.regions()
    }

    /// Marks the cells that match neither background, and those that match a young lasting one.
    fn compare(&mut self, colours: &[Colour]) -> (Vec<u8>, Vec<u8>) {
        // The background follows slow changes of light at this rate a look.
        const FOLLOW: f32 = 0.05;
        let gain = self.gain(colours);
        self.measure_noise(colours, gain);
        let (mut changed, mut young, mut moving) = (vec![0; colours.len()], vec![0; colours.len()], 0_u32);
        for (cell, colour) in colours.iter().enumerate() {
            let colour = scaled(*colour, gain);
            let tolerance = self.tolerance(colour);
            if difference(colour, std::mem::replace(&mut self.colours[cell], colour)) > tolerance {
                self.moved_s[cell] = self.now_s;
                moving += 1;
            }
            let from_accepted = difference(colour, self.accepted[cell]);
            match self.lasting[cell] {
                Some(lasting) if difference(colour, lasting.colour) <= tolerance.min(from_accepted) => {
                    young[cell] = u8::from(self.is_young(cell));
                }
                _ if from_accepted > tolerance => changed[cell] = 1,
                Some(_) => self.lasting[cell] = None,
                None if self.unjudged[cell] == 0 => {
                    self.accepted[cell].iter_mut().zip(colour).for_each(|(old, new)| *old += (new - *old) * FOLLOW);
                }
                None => {}
            }
        }
        self.moving_share = f64::from(moving) / colours.len() as f64;
        (changed, young)
    }

    /// Cameras get noisy in poor light. The estimate rises slowly, so that a bump is not taken for noise.
    fn measure_noise(&mut self, colours: &[Colour], gain: Colour) {
        const RAREST_FLICKER: f32 = 6.0;
        let differences = (0..colours.len())
            .step_by(SAMPLE_STEP)
            .map(|cell| difference(scaled(colours[cell], gain), self.colours[cell]));
        let now = super::median(differences.map(f64::from)).unwrap_or(0.0) as f32 / brightness(gain);
        let flicker = self.flicker.map_or(now, |usual| usual + 0.2 * (now.min(2.0 * usual + 0.3) - usual));
        self.flicker = Some(flicker);
        self.noise = least_noise(colours).max(RAREST_FLICKER * flicker) * brightness(gain);
    }

    /// For each channel, what brings `colours` to the background's light.
    fn gain(&self, colours: &[Colour]) -> Colour {
        [0, 1, 2].map(|channel| {
            let pairs = (0..colours.len())
                .step_by(SAMPLE_STEP)
                .map(|cell| (self.background(cell)[channel], colours[cell][channel]));
            let usable = pairs.filter(|&(_, now)| (4.0..250.0).contains(&now));
            super::median(usable.map(|(before, now)| f64::from(before / now))).unwrap_or(1.0) as f32
        })
    }

    fn background(&self, cell: usize) -> Colour {
        self.lasting[cell].map_or(self.accepted[cell], |lasting| lasting.colour)
    }

    /// What an arm leaves behind when it goes is an ordinary change.
    fn forget_lasting_cut_off_from_edge(&mut self, young: &[u8]) -> Result<()> {
        let mut joined = self.grid.dilate(young, BRIDGE_CELLS)?;
        joined.iter_mut().zip(&self.unjudged).for_each(|(joined, unjudged)| *joined |= unjudged);
        for part in self.grid.parts(&joined)? {
            if !part.iter().any(|&cell| self.grid.is_on_edge(cell)) {
                part.into_iter().filter(|&cell| young[cell] == 1).for_each(|cell| self.lasting[cell] = None);
            }
        }
        Ok(())
    }

    fn regions(&mut self) -> Result<Vec<Region>> {
        let (mut regions, mut arms, mut unjudged_cells) = (Vec::new(), Vec::new(), 0);
        self.unfinished = Hands::NONE;
        for (hands, &unjudged) in self.touched_by.iter_mut().zip(&self.unjudged) {
            *hands = if unjudged == 1 { *hands } else { Hands::NONE };
        }
        for cells in self.grid.parts(&self.unjudged)? {
            unjudged_cells += cells.len();
            let on_edge = self.perimeter.iter().enumerate().filter(|(_, cell)| cells.binary_search(cell).is_ok());
            let owners = on_edge.fold(Hands::NONE, |hands, (index, _)| hands.with(self.crossings.at(index)));
            cells.iter().for_each(|&cell| self.touched_by[cell] = self.touched_by[cell].with(owners));
            if owners == Hands::NONE && cells.iter().all(|&cell| self.still_for(cell) >= REST_S) {
                // It may be the hand of an arm that has come to lean there.
                let on_an_arm = cells.iter().any(|&cell| self.is_young(cell));
                regions.push(self.region(cells, on_an_arm));
                continue;
            }
            self.unfinished = self.unfinished.with(self.hands_over(cells.iter().copied()));
            if owners != Hands::NONE {
                arms.extend(cells);
            }
        }
        self.unjudged_share = unjudged_cells as f64 / self.grid.len() as f64;
        if arms.iter().any(|&cell| self.still_for(cell) >= LASTING_S && self.differs(cell)) {
            let mut moved = vec![0; self.grid.len()];
            arms.iter().for_each(|&cell| moved[cell] = u8::from(self.still_for(cell) < LASTING_S));
            let stirred = self.grid.dilate(&moved, STIRRED_CELLS)?;
            arms.retain(|&cell| stirred[cell] == 0);
            if arms.iter().any(|&cell| self.differs(cell)) {
                regions.push(self.region(arms, true));
            }
        }
        Ok(regions)
    }

    fn region(&self, cells: Vec<usize>, lasting: bool) -> Region {
        let rect = cells.iter().map(|&cell| self.grid.rect_of(cell)).reduce(|a, b| a | b).unwrap_or_default();
        Region { rect, hands: self.hands_over(cells.iter().copied()), cells, lasting }
    }

    /// Makes a region part of the background.
    pub fn accept(&mut self, region: &Region) {
        for &cell in &region.cells {
            let colour = self.colours[cell];
            if self.differs(cell) {
                match &mut self.lasting[cell] {
                    lasting if region.lasting => *lasting = Some(Lasting { colour, since_s: self.now_s }),
                    Some(lasting) => lasting.colour = colour,
                    None => self.accepted[cell] = colour,
                }
            } else if self.lasting[cell].is_none() && !region.lasting {
                self.accepted[cell] = colour;
            }
            (self.unjudged[cell], self.touched_by[cell]) = (0, Hands::NONE);
        }
    }

    fn differs(&self, cell: usize) -> bool {
        difference(self.colours[cell], self.background(cell)) > self.tolerance(self.colours[cell])
    }

    /// How far two looks at a cell of this colour may differ when nothing has changed.
    pub fn tolerance(&self, colour: Colour) -> f32 {
        self.noise + 0.05 * brightness(colour)
    }

    pub fn colour(&self, cell: usize) -> Colour {
        self.colours[cell]
    }

    pub fn brightness(&self) -> f32 {
        mean_brightness(&self.colours)
    }

    fn still_for(&self, cell: usize) -> f64 {
        self.now_s - self.moved_s[cell]
    }

    /// The cell as it looks with no arm over it.
    pub fn colour_at_rest(&self, cell: usize) -> Colour {
        if self.is_young(cell) { self.accepted[cell] } else { self.background(cell) }
    }

    fn is_young(&self, cell: usize) -> bool {
        self.lasting[cell].is_some_and(|lasting| self.now_s - lasting.since_s < TRUSTED_AFTER_S)
    }

    /// The shortest time for which any part of `rect` has been still.
    pub fn all_still_for(&self, rect: Rect) -> f64 {
        self.grid.cells_in(rect).map(|cell| self.still_for(cell)).fold(f64::INFINITY, f64::min)
    }

    pub fn is_unjudged(&self, cell: usize) -> bool {
        self.unjudged[cell] == 1
    }

    /// Whether `rect` is at rest and free of unjudged change.
    pub fn is_settled(&self, rect: Rect) -> bool {
        self.grid.cells_in(rect).all(|cell| !self.is_unjudged(cell) && self.still_for(cell) >= REST_S)
    }

    /// Whether any of `rect` is under a lasting change that may yet be an arm.
    pub fn may_be_arm(&self, rect: Rect) -> bool {
        self.grid.cells_in(rect).any(|cell| self.is_young(cell))
    }

    pub fn hands_over(&self, cells: impl Iterator<Item = usize>) -> Hands {
        cells.fold(Hands::NONE, |hands, cell| hands.with(self.touched_by[cell]))
    }

    pub fn hands_in_picture(&self) -> Hands {
        self.crossings.in_picture()
    }

    /// The hands that left a change which is not judged yet.
    pub fn unfinished_hands(&self) -> Hands {
        self.unfinished
    }

    /// The share of the picture that differs from the previous look.
    pub fn moving_share(&self) -> f64 {
        self.moving_share
    }

    /// The share of the picture that differs from the background.
    pub fn unjudged_share(&self) -> f64 {
        self.unjudged_share
    }
}

pub fn mean_brightness(colours: &[Colour]) -> f32 {
    let sample = colours.iter().step_by(SAMPLE_STEP);
    sample.clone().map(|colour| brightness(*colour)).sum::<f32>() / sample.count().max(1) as f32
}

fn least_noise(colours: &[Colour]) -> f32 {
    (0.08 * mean_brightness(colours)).max(5.0)
}

fn scaled(colour: Colour, gain: Colour) -> Colour {
    [colour[0] * gain[0], colour[1] * gain[1], colour[2] * gain[2]]
}
