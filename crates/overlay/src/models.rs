//! What the overlay shows of one model: its range bands, its gaps and its trail.

use tablesight_core::geometry::{Spot, Units};
use tablesight_games::any::{Gap, ModelCard, Position, Roster, Sight};
use tablesight_games::{Mark, PieceView, Shape, Tone};

use crate::Overlay;

const BAND_CORNERS: u8 = 128;
/// The nearest enemies get their gaps written on the table. The rest are in the list beside it.
const MOST_NOTED: usize = 6;
/// With more models than this, only those with something to say are named.
const UNCROWDED: usize = 16;

impl Overlay {
    /// For the model or marker in focus, if there is one.
    pub fn measure_from_focus(&mut self, roster: &Roster, units: Units) {
        let pieces = self.pieces.clone();
        let terrain = self.terrain.clone();
        let position = Position::of(&pieces, &terrain);
        for stray in position.squads(roster.squad_gap.mm()).iter().flat_map(|squad| &squad.strays) {
            self.marks.push(Mark::new(Shape::Outline(stray.footprint().outline(8.0, 48)), Tone::Doubt, "Straying"));
        }
        match pieces.iter().find(|view| Some(view.piece.id) == self.focus && view.in_play) {
            Some(view) if view.model.is_some() => self.measure_from_model(view, &position, units),
            Some(marker) => {
                let gap_mm = roster.marker_gap.mm();
                self.band(marker, gap_mm, Tone::Hint, units.show_briefly(gap_mm));
                let near = position.near(marker, gap_mm);
                self.notes.extend(near.iter().map(|(to, range)| (to.piece.id, units.show_finely(range.mm))));
            }
            None => {}
        }
        if pieces.len() > UNCROWDED {
            let is_silent = |id: &_| Some(*id) != self.focus && self.notes.iter().all(|(noted, _)| noted != id);
            self.unnamed = pieces.iter().map(|view| view.piece.id).filter(is_silent).collect();
        }
    }

    fn measure_from_model(&mut self, view: &PieceView, position: &Position, units: Units) {
        let Some(model) = &view.model else { return };
        let card = &model.card;
        let left_mm = card.stride.mm() - model.moved_mm();
        if let Some((name, mm)) = card.bands().last().filter(|_| left_mm > 0.0) {
            self.band(view, left_mm + mm, Tone::Quiet, format!("move + {name}"));
        }
        for (name, mm) in card.bands() {
            self.band(view, mm, Tone::Hint, format!("{name} {}", units.show_briefly(mm)));
        }
        if left_mm > 0.0 {
            self.band(view, left_mm, Tone::Good, format!("move {}", units.show_briefly(left_mm)));
        }
        self.add_trail(&model.trail, units);
        let enemies = position.gaps_from(view.piece.id).into_iter().filter(|(to, _)| to.seat != view.seat);
        for (index, (to, gap)) in enemies.take(MOST_NOTED).enumerate() {
            self.notes.push((to.piece.id, gap_note(card, &gap, units)));
            if index == 0 {
                let [from, to] = view.footprint().nearest_points(&to.footprint());
                let tone = if card.cannot_call(gap.range) { Tone::Doubt } else { Tone::Attention };
                self.marks.push(Mark::new(Shape::Line(from, to), tone, ""));
            }
        }
    }

    fn band(&mut self, view: &PieceView, mm: f64, tone: Tone, label: String) {
        self.marks.push(Mark::new(Shape::Outline(view.footprint().outline(mm, BAND_CORNERS)), tone, label));
    }

    /// Each move between these places, with its length.
    pub fn add_trail(&mut self, trail: &[Spot], units: Units) {
        let leg = |ends: &[Spot]| {
            Mark::new(Shape::Arrow(ends.into()), Tone::Attention, units.show_finely(ends[0].distance_to(ends[1])))
        };
        self.marks.extend(trail.windows(2).map(leg));
    }
}

pub fn sight_word(sight: Sight) -> &'static str {
    match sight {
        Sight::Clear => "in sight",
        Sight::Cover => "in cover",
        Sight::Hidden => "hidden",
    }
}

/// "7.96 in, in cover".
fn gap_note(from: &ModelCard, gap: &Gap, units: Units) -> String {
    let sight = (gap.sight != Sight::Clear).then(|| sight_word(gap.sight).into());
    let doubt = from.cannot_call(gap.range).then(|| "too close to call".into());
    [units.show_finely(gap.range.mm)].into_iter().chain(sight).chain(doubt).collect::<Vec<_>>().join(", ")
}
