//! The guide that checks the laid table before a game.

use egui::{Align, Layout, Ui};

use tablesight_core::geometry::board::{Board, Grid, PlacedBoard};
use tablesight_games::{EditorSupport, Mark, Problem, Shape, Tone, any, board_marks, registry};
use tablesight_overlay::{Overlay, style};
use tablesight_referee::{GameStart, LaidTable};

use crate::window::boards::{Corners, Heights};
use crate::window::command::{BoardCommand, Command, Commands, GameCommand, Place};
use crate::window::model::Model;
use crate::window::table::questions::{self, Questions};
use crate::window::table::{Tool, notice_marks};
use crate::window::table_view::{Pointer, TableView};
use crate::window::widgets;

/// Every piece has a ring, so those that a check speaks of carry this as well.
const FLAG: &str = "⚠";

pub struct TableSetupScreen {
    start: GameStart,
    view: TableView,
    tool: Option<Tool>,
    corners: Corners,
    heights: Option<Heights>,
    questions: Questions,
    /// The game begins as soon as the table is ready.
    starts_by_itself: bool,
}

/// What the session makes of the table.
#[derive(Clone, Copy)]
struct Laid<'a> {
    table: &'a LaidTable,
    board: Option<&'a PlacedBoard>,
}

impl TableSetupScreen {
    pub fn new(start: GameStart) -> Self {
        let corners = Corners::of(&start.setup.board_corners);
        let (view, tool, heights, questions) = Default::default();
        Self { start, view, tool, corners, heights, questions, starts_by_itself: false }
    }

    pub fn starting_by_itself(start: GameStart) -> Self {
        Self { starts_by_itself: true, ..Self::new(start) }
    }

    /// Takes the board that the editor has saved, along with its corners.
    pub fn use_board(&mut self, game: &dyn EditorSupport, board: Board) -> Result<(), Problem> {
        self.start.setup = game.with_board(&self.start.setup, board)?;
        self.corners = Corners::default();
        Ok(())
    }

    /// The game to lay the table for.
    pub fn start(&self) -> GameStart {
        let mut start = self.start.clone();
        start.setup.board_corners = self.corners.known().to_vec();
        start
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let Some((table, board)) = &model.laid else { return };
        let laid = Laid { table, board: board.as_ref() };
        let sees_table = model.observation.camera.is_some();
        let wants_corner = sees_table && laid.board.is_some() && self.corners.known().is_empty();
        if let Some(placed) = laid.board.filter(|_| wants_corner) {
            self.corners.recall(&placed.board, model);
        }
        widgets::toolbar(ui, |ui| {
            if ui.button("Back").clicked() {
                let has_menu = self.start.setup.rules != any::NAME;
                commands.push(if has_menu {
                    GameCommand::New { practice: false }.into()
                } else {
                    Command::Go(Place::Home)
                });
            }
            ui.separator();
            match laid.board {
                Some(_) => self.board_buttons(ui, laid, sees_table && !wants_corner, commands),
                None => Tool::buttons(&mut self.tool, ui, model),
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.view.controls(ui));
        });

        let has_tool = self.tool.is_some() || self.heights.is_some();
        let mut pressed = false;
        let foot = |ui: &mut Ui| {
            let button = match table.is_ready() {
                _ if has_tool => widgets::big_button(ui, "✔", "Done"),
                _ if !sees_table || wants_corner => return,
                true => widgets::main_button(ui, "➜", "Start"),
                false => widgets::big_button(ui, "➜", "Start anyway"),
            };
            pressed = button.clicked();
        };
        widgets::side_panel(ui, foot, |ui| match &mut self.tool {
            Some(tool) => tool.panel(ui, model, commands),
            None if !sees_table => self.without_table(ui, model, commands),
            None if let Some((heights, placed)) = self.heights.as_mut().zip(laid.board) => {
                heights.panel(ui, placed, &laid.table.pieces, model, commands);
            }
            None => {
                self.questions.panel(ui, model, commands);
                self.checks(ui, model, laid);
            }
        });
        if pressed && has_tool {
            self.heights = None;
            Tool::put_down(&mut self.tool, model, commands);
        } else if pressed || self.starts_by_itself && table.is_ready() && sees_table && !wants_corner && !has_tool {
            self.starts_by_itself = false;
            commands.push(GameCommand::BeginAsLaid.into());
        }
        widgets::stage(ui, |ui| self.table(ui, model, laid, wants_corner, commands));
        if table.setup.board_corners != self.corners.known() {
            commands.push(GameCommand::PlaceBoard.into());
        }
    }

    fn board_buttons(&mut self, ui: &mut Ui, laid: Laid, is_placed: bool, commands: &mut Commands) {
        if ui.button("Edit the board").clicked() {
            let game = registry::find(&laid.table.setup.rules).ok().and_then(|rules| rules.editor_support());
            commands.extend(game.map(|game| {
                BoardCommand::Edit { game, setup: laid.table.setup.clone().into(), on_camera: true }.into()
            }));
        }
        let is_open = self.heights.is_some();
        if ui.add_enabled_ui(is_placed, |ui| widgets::toggle(ui, is_open, "Topper heights")).inner.clicked() {
            self.heights = (!is_open).then(Heights::default);
        }
    }

    fn checks(&mut self, ui: &mut Ui, model: &Model, laid: Laid) {
        ui.heading("Lay the table");
        for notice in model.observation.notices.iter().take(1) {
            widgets::warning(ui, &notice.to_string());
        }
        if let Some(placed) = &laid.board {
            self.corners.panel(ui, &placed.board);
            if self.corners.known().is_empty() {
                let name = &placed.board.name;
                let size = size_of(&placed.board);
                widgets::hint(
                    ui,
                    format!("The board is \"{name}\"{size}. If yours is different, press Edit the board."),
                );
                return;
            }
        }
        if self.starts_by_itself {
            widgets::hint(ui, "The game starts as soon as everything is in place.");
        } else if laid.board.is_none() && model.settings.stick.is_none() && self.start.setup.stick.is_none() {
            let stick = model.settings.units.show(model.stick().mm());
            widgets::hint(ui, format!("One stick is {stick}, about a chopstick. Nothing needs measuring."));
        }
        for check in &laid.table.checks {
            widgets::card(ui, |ui| match check.marks.iter().any(is_bare_ring) && !check.ok {
                true => widgets::beside(ui, FLAG, style::of_tone(Tone::Danger), &check.text),
                false => widgets::tick(ui, check.ok, &check.text),
            });
        }
    }

    fn without_table(&self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.heading("Looking for the table");
        let trouble = model.feed.as_ref().and_then(|feed| feed.trouble.clone());
        trouble
            .or(model.observation.notices.first().map(ToString::to_string))
            .iter()
            .for_each(|why| widgets::warning(ui, why));
        ui.label("Lay the four CORNER cards at the table's corners, and point the camera down at them.");
        if widgets::big_button(ui, "⚙", "Set-up guide").clicked() {
            commands.push(Command::Go(Place::Guide));
        }
        if widgets::big_button(ui, "✋", "Practice on the screen").clicked() {
            commands.push(GameCommand::New { practice: true }.into());
        }
    }

    fn table(&mut self, ui: &mut Ui, model: &Model, laid: Laid, wants_corner: bool, commands: &mut Commands) {
        let Some(backdrop) = model.backdrop() else { return };
        let mut overlay = Overlay {
            pieces: laid.table.pieces.clone(),
            terrain: laid.table.setup.terrain.clone(),
            ..Overlay::default()
        };
        if wants_corner {
            // Until the board is placed, nothing can be said to be off it.
            overlay.pieces.iter_mut().for_each(|piece| piece.in_play = true);
        } else {
            overlay.marks.extend(laid.board.iter().flat_map(|board| board_marks(board, |_, _| false)));
            for check in laid.table.checks.iter().filter(|_| self.heights.is_none()) {
                let flagged = |mark: &Mark| match is_bare_ring(mark) && !check.ok {
                    true => Mark { label: FLAG.into(), ..mark.clone() },
                    false => mark.clone(),
                };
                overlay.marks.extend(check.marks.iter().map(flagged));
            }
        }
        overlay.marks.extend(notice_marks(&model.observation.notices));
        if self.tool.is_none() {
            overlay.marks.extend(questions::marks(model));
        }
        let react = |pointer: &Pointer, overlay: &mut Overlay| match (&mut self.tool, &mut self.heights, &laid.board) {
            (Some(tool), ..) => tool.react(pointer, overlay, model, commands),
            (_, Some(heights), Some(placed)) => heights.react(pointer, overlay, placed, model),
            (.., Some(placed)) if self.corners.react(pointer, overlay, &placed.board) => {
                self.corners.remember(&placed.board, model, commands);
            }
            _ => {}
        };
        self.view.show(ui, Some(backdrop), overlay, react);
    }
}

fn is_bare_ring(mark: &Mark) -> bool {
    matches!(mark.shape, Shape::Ring { .. }) && mark.tone == Tone::Danger && mark.label.is_empty()
}

/// It follows the board's name in a sentence.
fn size_of(board: &Board) -> String {
    match board.grid() {
        Grid::Squares { columns, rows } => format!(", {columns} squares by {rows}"),
        Grid::Hexes { columns, rows } => format!(", {columns} hexes by {rows}"),
        Grid::Track { .. } => String::new(),
    }
}
