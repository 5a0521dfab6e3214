//! Paints a board, over the camera's picture of it or on a plan.

use egui::{Align, Button, Key, Layout, Modifiers, Role, Sense, TextEdit, Ui, WidgetInfo};

use tablesight_core::geometry::board::{Board, Brush, Paint, PlacedBoard};
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::Terrain;
use tablesight_core::text::sentence;
use tablesight_games::{EditableGame, Mark, Setup, Shape, Tone};
use tablesight_overlay::Overlay;

use super::{Corners, shape};
use crate::window::command::{BoardCommand, Commands};
use crate::window::model::Model;
use crate::window::table_view::{Pointer, TableView};
use crate::window::widgets::{self, TextField};

const LONGEST_NAME: usize = 40;
const MOST_UNDOS: usize = 200;
/// A drag paints this often along its way, in cell widths.
const STROKE_STEP: f64 = 0.15;

pub struct Editor {
    game: EditableGame,
    /// A game to try the board in.
    setup: Setup,
    board: Board,
    name: String,
    /// As it was opened. Saving may replace the board of that name, but no other.
    original: Board,
    undone: Vec<Board>,
    earlier: Vec<Board>,
    brushes: Vec<Brush>,
    brush: usize,
    /// Where the drag in progress has reached, and whether it has painted anything yet.
    stroke: Option<(Spot, bool)>,
    on_camera: bool,
    corners: Corners,
    view: TableView,
    drawn: Option<Drawn>,
    file: TextField,
    is_leaving: bool,
}

/// What follows from the board and its corners. It is kept until either changes.
struct Drawn {
    placed: PlacedBoard,
    marks: Vec<Mark>,
    lack: Option<String>,
}

impl Editor {
    pub fn new(game: EditableGame, setup: Setup, board: Board, on_camera: bool, model: &Model) -> Self {
        let is_own = model.user_content.boards(game).contains(&&board);
        Self {
            game,
            name: if is_own { board.name.clone() } else { unused_name(game, model) },
            corners: Corners::of(&setup.board_corners),
            setup,
            original: board.clone(),
            board,
            undone: Vec::new(),
            earlier: Vec::new(),
            brushes: game.brushes(),
            brush: 0,
            stroke: None,
            on_camera,
            view: TableView::default(),
            drawn: None,
            file: TextField::default(),
            is_leaving: false,
        }
    }

    /// Takes a board from a file, as a step that can be undone. Saving it replaces no other, unless so named.
    pub fn replace(&mut self, board: Board, model: &Model) {
        let is_saved = model.user_content.boards(self.game).iter().any(|saved| saved.name == board.name.trim());
        let is_free = !board.name.trim().is_empty() && !is_saved;
        self.name = if is_free { board.name.clone() } else { unused_name(self.game, model) };
        self.change(board);
    }

    fn change(&mut self, board: Board) {
        if self.earlier.len() == MOST_UNDOS {
            self.earlier.remove(0);
        }
        self.earlier.push(std::mem::replace(&mut self.board, board));
        self.undone.clear();
        self.is_leaving = false;
    }

    fn is_taken(&self, name: &str, model: &Model) -> bool {
        model.user_content.boards(self.game).iter().any(|saved| saved.name == name.trim() && **saved != self.original)
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let sees_table = self.on_camera && model.observation.camera.is_some();
        if sees_table {
            self.corners.recall(&self.original, model);
        }
        let placed = self.board.clone().placed(if sees_table { self.corners.known() } else { &[] });
        let drawn = self.drawn.take().filter(|drawn| drawn.placed == placed).unwrap_or_else(|| Drawn {
            marks: shape::marks(&placed, &self.brushes),
            lack: self.game.with_board(&self.setup, self.board.clone()).err().map(|why| sentence(&why.to_string())),
            placed,
        });
        widgets::toolbar(ui, |ui| self.toolbar(ui, model, commands));

        let mut saved = false;
        let is_leaving = self.is_leaving;
        let name_fault = match self.name.trim() {
            "" => Some("Give the board a name."),
            name => self.is_taken(name, model).then_some("Another board has that name. Choose a new one."),
        };
        let mut left = false;
        let foot = |ui: &mut Ui| {
            match name_fault.or(drawn.lack.as_deref()) {
                Some(fault) => widgets::warning(ui, fault),
                None => widgets::tick(ui, true, "This board is ready to play on."),
            }
            left = is_leaving && widgets::big_button(ui, "✖", "Leave without saving").clicked();
            saved = ui
                .add_enabled_ui(name_fault.is_none(), |ui| widgets::main_button(ui, "✔", "Save the board"))
                .inner
                .clicked();
        };
        widgets::side_panel(ui, foot, |ui| self.panel(ui, sees_table, commands));
        if left {
            commands.push(BoardCommand::Close.into());
        }
        if saved {
            let mut board = self.board.clone();
            board.name = self.name.trim().into();
            self.corners.remember(&board, model, commands);
            commands.push(BoardCommand::Save(self.game, board.into()).into());
        }
        widgets::stage(ui, |ui| self.table(ui, &drawn, sees_table, model));
        self.drawn = Some(drawn);
    }

    fn toolbar(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if ui.button("Back").clicked() {
            self.is_leaving = self.board != self.original;
            if !self.is_leaving {
                commands.push(BoardCommand::Close.into());
            }
        }
        ui.separator();
        let Self { board, earlier, undone, .. } = self;
        let mut step = |label, key, from: &mut Vec<Board>, to: &mut Vec<Board>| {
            let typed =
                !ui.egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
            if ui.add_enabled(!from.is_empty(), Button::new(label)).clicked() || typed {
                to.extend(from.pop().map(|other| std::mem::replace(board, other)));
            }
        };
        step("Undo", Key::Z, earlier, undone);
        step("Redo", Key::Y, undone, earlier);
        if ui.button("Start from nothing").clicked() {
            let mut blank = Board::new(&self.board.name, self.board.grid(), self.board.cell_mm);
            blank.level_mm = self.board.level_mm;
            self.change(shape::fitted(&blank, self.corners.known()).unwrap_or(blank));
            if model.user_content.boards(self.game).iter().any(|saved| saved.name == self.name.trim()) {
                self.name = unused_name(self.game, model);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.view.controls(ui);
            if model.observation.camera.is_some() && widgets::toggle(ui, self.on_camera, "Camera").clicked() {
                self.on_camera = !self.on_camera;
                self.view = TableView::default();
            }
        });
    }

    fn panel(&mut self, ui: &mut Ui, sees_table: bool, commands: &mut Commands) {
        ui.horizontal(|ui| {
            let label = ui.label("Name");
            let field = TextEdit::singleline(&mut self.name).char_limit(LONGEST_NAME);
            ui.add(field.margin(7.0).desired_width(f32::INFINITY)).labelled_by(label.id);
        });
        if sees_table {
            self.corners.panel(ui, &self.board);
        } else if self.on_camera {
            widgets::hint(ui, "The camera has not found the table, so this is a plan of the board.");
        }
        ui.collapsing("Size", |ui| shape::sizes(ui, &self.board).into_iter().for_each(|resized| self.change(resized)));
        if !sees_table || !self.corners.known().is_empty() {
            self.palette(ui);
        }
        ui.collapsing("Open a board file", |ui| {
            commands.extend(self.file.show_for_file(ui, "Choose a board file…", "~/board.toml"));
        });
    }

    fn palette(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            ui.spacing_mut().button_padding = egui::vec2(7.0, 3.0);
            ui.horizontal_wrapped(|ui| {
                for (index, brush) in self.brushes.iter().enumerate() {
                    if widgets::toggle(ui, index == self.brush, &brush.name).clicked() {
                        self.brush = index;
                    }
                }
            });
        });
        let Some(brush) = self.brushes.get_mut(self.brush) else { return };
        ui.label(&brush.help);
        if let Paint::Space { diameter_mm: Some(mm), .. } = &mut brush.paint {
            shape::number(ui, "mm across", mm, shape::CELL_MM);
        }
    }

    fn table(&mut self, ui: &mut Ui, drawn: &Drawn, sees_table: bool, model: &Model) {
        let wants_corner = sees_table && self.corners.known().is_empty();
        let play_area = (!wants_corner).then(|| Polygon::new(drawn.placed.bounds()));
        let marks = if wants_corner { Vec::new() } else { drawn.marks.clone() };
        let overlay = Overlay { marks, terrain: Terrain { play_area, scenery: Vec::new() }, ..Overlay::default() };
        let mut view = std::mem::take(&mut self.view);
        let projection = view.show(ui, model.backdrop().filter(|_| sees_table), overlay, |pointer, overlay| {
            if !wants_corner {
                self.paint(pointer, overlay, &drawn.placed);
            } else if self.corners.react(pointer, overlay, &self.board)
                && let Some(fitted) = shape::fitted(&self.board, self.corners.known())
            {
                self.change(fitted);
            }
        });
        self.view = view;
        if let Some(shown) = projection.filter(|_| !wants_corner) {
            let rect = shown.screen_from_sheet * shown.viewpoint.bounds(drawn.placed.bounds());
            let board = ui.interact(rect, ui.scope_id().with("board"), Sense::hover());
            board.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The board on the table"));
        }
        if self.board != drawn.placed.board {
            ui.request_repaint();
        }
    }

    /// One click or one whole drag is one step to undo.
    fn paint(&mut self, pointer: &Pointer, overlay: &mut Overlay, placed: &PlacedBoard) {
        let Some(paint) = self.brushes.get(self.brush).map(|brush| brush.paint.clone()) else { return };
        let mut places: Vec<Spot> = pointer.clicked.map(|click| click.spot).into_iter().collect();
        let mut has_painted = false;
        if let Paint::Space { diameter_mm, .. } = paint {
            // A space goes where the button comes up, however unsteady the hand.
            places.extend(pointer.drag.filter(|drag| drag.released).map(|drag| drag.to.spot));
            let radius_mm = diameter_mm.unwrap_or(self.board.cell_mm) / 2.0;
            let ring = |centre| Mark::new(Shape::Ring { centre, radius_mm }, Tone::Attention, "");
            overlay.marks.extend(pointer.hover.map(|hover| ring(hover.spot)));
        } else if let Some(drag) = pointer.drag {
            let from;
            (from, has_painted) = self.stroke.unwrap_or((drag.from.spot, false));
            let steps = (from.distance_to(drag.to.spot) / (STROKE_STEP * self.board.cell_mm)).ceil().clamp(1.0, 1000.0);
            places.extend((0..=steps as u16).map(|step| from.lerp(drag.to.spot, f64::from(step) / steps)));
        }
        if !places.is_empty() && self.board == placed.board {
            let mut painted = placed.clone();
            for at in places {
                _ = painted.paint(&paint, at, pointer.eye);
            }
            if has_painted {
                self.board = painted.board;
            } else if painted.board != self.board {
                self.change(painted.board);
                has_painted = true;
            }
        }
        self.stroke = pointer.drag.filter(|drag| !drag.released).map(|drag| (drag.to.spot, has_painted));
    }
}

fn unused_name(game: EditableGame, model: &Model) -> String {
    let mut names = (1..).map(|copy| if copy == 1 { "Our board".into() } else { format!("Our board {copy}") });
    names.find(|name| model.user_content.boards(game).iter().all(|board| board.name != *name)).unwrap_or_default()
}
