//! Setting a topper's height, or learning it from a figure that stands on a marked spot.

use std::mem::discriminant;

use egui::Ui;

use tablesight_core::geometry::board::{Ground, PlacedBoard, topper_height_mm};
use tablesight_core::geometry::{Length, Spot};
use tablesight_core::table::PieceId;
use tablesight_games::{Mark, PieceView, Shape, Tone};
use tablesight_overlay::Overlay;
use tablesight_runtime::settings::{ScaleCorrection, Topper};

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::table_view::Pointer;
use crate::window::widgets::{self, TextField};

const TALLEST_MM: f64 = 400.0;

#[derive(Default)]
pub struct Heights {
    figure: Option<u8>,
    for_all: bool,
    typed: TextField,
    fault: Option<&'static str>,
}

/// The open cell furthest from under the camera, where a wrong height shows most.
pub(super) fn marked_spot(placed: &PlacedBoard, model: &Model) -> Option<Spot> {
    let eye = model.observation.camera.as_ref()?.position();
    let cells = placed.board.cells();
    let open = (0..cells.len()).filter(|cell| cells[*cell].ground == Ground::Open);
    open.map(|cell| placed.centre(cell)).max_by_key(|centre| (centre.flat_distance_to(eye) / 20.0) as u32)
}

impl Heights {
    pub fn panel(
        &mut self,
        ui: &mut Ui,
        placed: &PlacedBoard,
        pieces: &[PieceView],
        model: &Model,
        commands: &mut Commands,
    ) {
        ui.heading("Topper heights");
        let Some(figure) = self.figure else {
            ui.label(
                "If a figure's ring is not round its foot, its topper is not at the usual height. Click that figure.",
            );
            return;
        };
        let name = pieces.iter().find(|view| view.piece.figure() == Some(figure)).map(|view| view.name.clone());
        let name = name.unwrap_or(format!("Figure {figure}"));
        let Some(worn) = model.observation.toppers.get(&figure) else {
            ui.label(widgets::words(&format!("{name} has no topper that I can see. Click a figure that has one.")));
            return;
        };
        let own_mm = model.settings.mast_heights_mm().get(worn).copied();
        let set_mm = own_mm.or(model.settings.topper_heights_mm.get(&figure).copied());
        let height =
            set_mm.map_or("at the kit's usual height".into(), |mm| format!("{} high", model.settings.units.show(mm)));
        widgets::card(ui, |ui| ui.label(widgets::words(&format!("{name}: the topper is {height}."))));
        ui.checkbox(&mut self.for_all, "The same for every figure");
        let mut set = |topper: Option<Topper>| {
            let others = model.observation.toppers.values().filter(|other| discriminant(*other) == discriminant(worn));
            let toppers = if self.for_all { others.copied().collect() } else { vec![*worn] };
            commands.push(Command::SetToppers(toppers, topper));
        };

        let typed = self.typed.show_with(ui, "From the foot to the tag", "45 mm", "Set", |text| {
            let mm = text.parse::<Length>().map_err(|error| error.to_string())?.mm();
            if mm <= TALLEST_MM { Ok(mm) } else { Err(format!("a topper is at most {TALLEST_MM} mm high")) }
        });
        if let Some(height_mm) = typed {
            set(Some(Topper { height_mm, follows: None }));
        }
        let by_eye = format!("Or stand {name} in the very middle of the yellow ring, and take your hand away.");
        ui.label(widgets::words(&by_eye));
        if widgets::big_button(ui, "🎯", "Learn the height").clicked() {
            let learnt = learn(figure, placed, model);
            self.fault = learnt.err();
            if let Ok(height_mm) = learnt {
                set(Some(Topper { height_mm, follows: Some(ScaleCorrection::of(model.observation.kit_scale)) }));
            }
        }
        if let Some(fault) = &self.fault {
            widgets::warning(ui, fault);
        }
        if set_mm.is_some() && ui.button("Back to the usual height").clicked() {
            set(None);
        }
    }

    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, placed: &PlacedBoard, model: &Model) {
        if let Some(figure) = pointer.clicked.and_then(|click| model.observation.table.piece(click.piece?)?.figure()) {
            self.figure = Some(figure);
            self.fault = None;
        }
        overlay.focus = self.figure.map(PieceId::of_figure);
        let ring = |at| {
            Mark::new(Shape::Ghost { at, radius_mm: placed.board.cell_mm / 2.0 }, Tone::Attention, "Stand it here")
        };
        overlay.marks.extend(self.figure.and(marked_spot(placed, model)).map(ring));
    }
}

fn learn(figure: u8, placed: &PlacedBoard, model: &Model) -> Result<f64, &'static str> {
    const UNSEEN: &str = "I cannot see that figure's topper. Uncover it and try again.";
    let (camera, marked) = model.observation.camera.as_ref().zip(marked_spot(placed, model)).ok_or(UNSEEN)?;
    let seen = model
        .observation
        .table
        .figure(figure)
        .filter(|piece| piece.seen && piece.card_heading.is_none())
        .ok_or(UNSEEN)?;
    let assumed_mm = camera.position().z - seen.seen_from.ok_or(UNSEEN)?.z;
    topper_height_mm(camera.position(), marked, seen.at, assumed_mm).map(f64::round)
}
