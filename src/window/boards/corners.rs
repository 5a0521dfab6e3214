//! Clicking a board's corners, once for as long as the corner cards stay where they are.

use egui::Ui;

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{Board, at_level};
use tablesight_games::{Mark, Shape, Tone};
use tablesight_overlay::Overlay;
use tablesight_runtime::settings::{BoardPlace, board_key};

use crate::window::command::{BoardCommand, Commands};
use crate::window::model::Model;
use crate::window::table_view::Pointer;
use crate::window::widgets;

const CORNERS: usize = 4;

#[derive(Default)]
pub struct Corners {
    clicked: Vec<Spot>,
    /// The remembered ones are not wanted.
    is_afresh: bool,
}

impl Corners {
    pub fn of(given: &[Spot]) -> Self {
        Self { clicked: given.into(), is_afresh: false }
    }

    /// Empty until all four are known.
    pub fn known(&self) -> &[Spot] {
        if self.clicked.len() == CORNERS { &self.clicked } else { &[] }
    }

    /// Takes the corners from last time, if the corner cards still lie as they did.
    pub fn recall(&mut self, board: &Board, model: &Model) {
        if self.clicked.is_empty()
            && !self.is_afresh
            && !model.shows_file()
            && let Some(corners) = model.settings.corners_of(board, &model.observation)
        {
            self.clicked = corners;
        }
    }

    pub fn remember(&self, board: &Board, model: &Model, commands: &mut Commands) {
        if !self.known().is_empty() && !model.shows_file() {
            let place = BoardPlace::of(&self.clicked, &model.observation);
            commands.push(BoardCommand::Remember(board_key(board), place).into());
        }
    }

    /// What to click next or, once all four are known, anything that is wrong with them.
    pub fn panel(&mut self, ui: &mut Ui, board: &Board) {
        if self.known().is_empty() {
            let line =
                |ui: &mut Ui, (index, prompt): (usize, &String)| widgets::tick(ui, index < self.clicked.len(), prompt);
            widgets::card(ui, |ui| board.landmark_prompts().iter().enumerate().for_each(|prompt| line(ui, prompt)));
        } else if let Some(misfit) = board.clone().placed(&self.clicked).misfit() {
            widgets::warning(ui, &misfit);
        }
        if !self.clicked.is_empty() && ui.button("Click the board's corners again").clicked() {
            *self = Self { clicked: Vec::new(), is_afresh: true };
        }
    }

    /// Takes a click while a corner is wanted, and says whether that was the last one.
    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, board: &Board) -> bool {
        let Some(landmark) = board.landmarks().get(self.clicked.len()).copied() else { return false };
        // A corner hex may be several tiles high, and the click is on its top.
        self.clicked.extend(pointer.clicked.map(|click| at_level(click.spot, pointer.eye, landmark.z)));
        let ring = |(number, &centre): (u8, &Spot)| {
            Mark::new(Shape::Ring { centre, radius_mm: 8.0 }, Tone::Attention, number.to_string())
        };
        overlay.marks.extend((1..).zip(&self.clicked).map(ring));
        self.clicked.len() == CORNERS
    }
}
