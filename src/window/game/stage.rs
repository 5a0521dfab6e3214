//! The table during a game: what is drawn on it, and what clicks and drags on it mean.

use egui::Ui;

use tablesight_core::geometry::board::at_level;
use tablesight_core::geometry::{Spot, Units};
use tablesight_core::table::Piece;
use tablesight_games::{Mark, PieceView, Shape, Tone};
use tablesight_overlay::{IDLE_RADIUS_MM, Overlay, Projection, paint_counters, ring_mm};
use tablesight_referee::{Button, Command, View};

use crate::window::command::Commands;
use crate::window::table_view::{Backdrop, Drag, Pick, Pointer, TableView};

/// A drag that just misses a figure, or starts on its name, still picks it up.
const GRASP_MM: f64 = 70.0;

/// Shows the table. With no picture of it, the pieces are drawn as counters.
pub fn show(
    ui: &mut Ui,
    table: &mut TableView,
    backdrop: Option<Backdrop>,
    overlay: Overlay,
    react: impl FnOnce(&Pointer, &mut Overlay),
) -> Option<Projection> {
    let painter = ui.painter_at(ui.available_rect_before_wrap());
    let mut pieces = Vec::new();
    let projection = table.show(ui, backdrop, overlay, |pointer, overlay| {
        match pointer.hover.filter(|_| pointer.drag.is_none()) {
            Some(Pick { piece: Some(piece), .. }) => overlay.unnamed.retain(|id| *id != piece),
            Some(Pick { spot, .. }) => overlay.name_terrain(spot, pointer.eye),
            None => {}
        }
        react(pointer, overlay);
        pieces.clone_from(&overlay.pieces);
    });
    let projection = projection?;
    paint_counters(&painter, &projection, &pieces, backdrop.is_some());
    Some(projection)
}

/// Points out what a button is about.
pub fn point_out(overlay: &mut Overlay, view: &View, button: &Button) {
    let Some(target) = view.piece(button.target) else { return };
    overlay.unnamed.retain(|id| *id != target.piece.id);
    let ring = Shape::Ring { centre: target.piece.at, radius_mm: ring_mm(target) + 10.0 };
    let line = view.piece(button.actor).map(|actor| Shape::Line(actor.piece.at, target.piece.at));
    overlay.marks.extend([ring].into_iter().chain(line).map(|shape| Mark::new(shape, Tone::Hint, "")));
}

/// The next click puts this piece down, as a correction.
pub fn place(pointer: &Pointer, overlay: &mut Overlay, piece: &Piece) -> Option<Command> {
    let ghost = |at| Mark::new(Shape::Ghost { at, radius_mm: IDLE_RADIUS_MM }, Tone::Attention, "");
    let hovered = pointer.hover.map(|hover| overlay.surface_at(hover.spot, pointer.eye));
    overlay.marks.extend(hovered.map(ghost));
    Some(Command::Place(Piece::placed(piece.id, piece.kind, overlay.surface_at(pointer.clicked?.spot, pointer.eye))))
}

/// While `mending`, a drag only says where a piece stands, and a click only selects.
pub fn react(
    pointer: &Pointer,
    overlay: &mut Overlay,
    view: &View,
    mending: bool,
    units: Units,
    commands: &mut Commands,
) {
    if let Some(drag) = pointer.drag
        && let Some(piece) = carry(drag, pointer.eye, overlay, units).filter(|_| drag.released)
    {
        commands
            .push(if mending { Command::Place(piece) } else { Command::Move { piece: piece.id, to: piece.at } }.into());
    }
    let Some(click) = pointer.clicked else { return };
    let command = match click.piece.filter(|_| !view.aiming) {
        Some(token) if !mending && view.buttons.iter().any(|button| button.command == Command::Flip(token)) => {
            Command::Flip(token)
        }
        Some(piece) => Command::Select(Some(piece).filter(|_| view.selected != Some(piece))),
        None if mending => Command::Select(None),
        None => Command::Tap(overlay.surface_at(click.spot, pointer.eye)),
    };
    commands.push(command.into());
}

/// Shows a piece under the pointer with the way it has come, and returns it as it would land.
fn carry(drag: Drag, eye: Option<Spot>, overlay: &mut Overlay, units: Units) -> Option<Piece> {
    // The pointer is followed on the table top, so a raised piece counts as being at the place that it hides.
    let behind = |view: &PieceView| at_level(view.piece.at, eye, 0.0);
    let away_mm = |view: &&PieceView| behind(view).flat_distance_to(drag.from.spot);
    let figures = overlay.pieces.iter().filter(|view| view.piece.figure().is_some() && away_mm(view) < GRASP_MM);
    let id = drag.from.piece.or(figures.min_by(|a, b| away_mm(a).total_cmp(&away_mm(b))).map(|view| view.piece.id))?;
    let index = overlay.pieces.iter().position(|view| view.piece.id == id)?;
    let was = &overlay.pieces[index];
    let by = (drag.to.spot.x - drag.from.spot.x, drag.to.spot.y - drag.from.spot.y);
    let from = was.piece.at;
    let to = overlay.surface_at(behind(was).offset(0.0, by.0, by.1), eye);
    let held = Piece::placed(id, was.piece.kind, to);
    overlay.pieces[index].piece.clone_from(&held);
    overlay.marks.push(Mark::new(Shape::Arrow(vec![from, to]), Tone::Attention, units.show(from.flat_distance_to(to))));
    Some(held)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tablesight_core::geometry::Polygon;
    use tablesight_core::table::{PieceId, PieceKind};
    use tablesight_games::{Region, Role};

    #[test]
    fn a_drag_or_click_over_a_picture_lands_on_top_of_the_raised_cell_that_it_points_at() {
        let eye = Some(Spot::default().at_height(600.0));
        let id = PieceId::of_figure(1);
        let from = Spot::on_table(200.0, 0.0).at_height(30.0);
        let top = Spot::on_table(300.0, 0.0).at_height(100.0);
        let cells = [from, top].map(|centre| (centre, Polygon::rectangle(centre, 0.0, 40.0, 40.0)));
        let mut overlay = Overlay {
            pieces: vec![PieceView::new(Piece::placed(id, PieceKind::Figure(1), from), "Luke", Role::Hero, 9.0)],
            marks: vec![Mark::new(Shape::Region(Region::Cells(cells.into())), Tone::Quiet, "")],
            ..Overlay::default()
        };
        let pick = |at| Pick { spot: at_level(at, eye, 0.0), piece: None };
        let drag = Some(Drag { from: pick(from), to: pick(top), released: true });
        let pointer = Pointer { drag, clicked: Some(pick(top)), eye, hover: None };
        let mut commands = Vec::new();
        react(&pointer, &mut overlay, &View::default(), false, Units::Millimetres, &mut commands);
        let places = commands.into_iter().map(|command| match command {
            crate::window::command::Command::Game(crate::window::command::GameCommand::Press(
                Command::Move { to, .. } | Command::Tap(to),
            )) => to,
            _ => panic!("neither a move nor a tap"),
        });
        assert_eq!(places.map(|place| place.distance_to(top) < 0.01).collect::<Vec<_>>(), [true, true]);
    }
}
