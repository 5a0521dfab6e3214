//! "Put right": places any piece and corrects any state by hand.

use egui::Ui;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};
use tablesight_games::Needed;
use tablesight_overlay::style;
use tablesight_referee::Command;

use super::banner;
use crate::window::command::Commands;
use crate::window::play::Play;
use crate::window::widgets;

#[derive(Default)]
pub struct CorrectionsPanel {
    /// The piece that the next click on the table puts down.
    pub placing: Option<Piece>,
}

impl CorrectionsPanel {
    pub fn panel(&mut self, ui: &mut Ui, play: &Play, commands: &mut Commands) {
        let view = &play.view;
        ui.heading("Put it right");
        if self.placing.is_some() {
            ui.label("Click the table where it goes.");
            self.placing.take_if(|_| ui.button("Cancel").clicked());
            return;
        }
        if let Some(piece) = view.piece(view.selected) {
            widgets::name_plate(ui, &piece.name, style::of_piece(piece), style::team_of(piece));
            widgets::hint(ui, format!("{}  {}", piece.detail, banner::badges(&piece.badges)));
        } else {
            widgets::hint(
                ui,
                "Click a piece to change it, or drag it to where it stands. Nothing here costs an action.",
            );
        }
        for button in &view.corrections {
            if ui
                .add_sized([ui.available_width(), 36.0], egui::Button::new(widgets::words(&button.label)).wrap())
                .clicked()
            {
                commands.push(button.command.clone().into());
            }
        }
        if view.selected.is_some() {
            if ui.button("Something else").clicked() {
                commands.push(Command::Select(None).into());
            }
            return;
        }
        ui.collapsing("Add a piece", |ui| {
            ui.horizontal_wrapped(|ui| {
                for (name, kind) in absent(play) {
                    if widgets::known_as(ui.button(widgets::words(&name)), &format!("Add {name}")).clicked() {
                        let id = match kind {
                            PieceKind::Figure(figure) => PieceId::of_figure(figure),
                            _ => PieceId::UNASSIGNED,
                        };
                        self.placing = Some(Piece::placed(id, kind, Spot::default()));
                    }
                }
            })
        });
    }
}

/// The game's figures that are off the table, and one of each kind of token.
fn absent(play: &Play) -> Vec<(String, PieceKind)> {
    let mut pieces: Vec<(String, PieceKind)> = Vec::new();
    for Needed { kind, name, .. } in play.view.needs.clone() {
        let on_table =
            play.view.game.pieces.iter().any(|view| view.piece.kind == kind && view.piece.figure().is_some());
        if !on_table && pieces.iter().all(|(_, listed)| *listed != kind) {
            let name = match kind {
                PieceKind::Token(face) => format!("{name} {face:?}"),
                PieceKind::Loot(loot) => format!("{name}: {loot:?}"),
                PieceKind::Exit(number) => format!("{name} {number}"),
                PieceKind::Figure(_) | PieceKind::Centre => name,
            };
            pieces.push((name, kind));
        }
    }
    // In practice nobody could say what is under a new token.
    if !play.view.practice && pieces.iter().any(|(_, kind)| matches!(kind, PieceKind::Token(_))) {
        pieces.insert(0, ("Face-down token".into(), PieceKind::Token(Face::Down)));
    }
    pieces
}
