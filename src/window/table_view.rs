//! The table on screen: the camera's picture or a view from above, with zoom, pan, picking and dragging.

use egui::emath::TSTransform;
use egui::epaint::{Mesh, Vertex};
use egui::{
    Align2, Color32, CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Role, Sense, TextureId, Ui,
    UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};

use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::PieceId;
use tablesight_overlay::{Overlay, Projection, TABLE_MARGIN, Viewpoint};

use super::widgets;

const MOST_ZOOM: f32 = 12.0;
const ZOOM_STEP: f32 = 1.4;
const KEY_PAN: f32 = 80.0;
/// A picture is straightened in this many pieces each way.
const WARP_CELLS: u32 = 48;

/// The picture under the overlay.
#[derive(Clone, Copy)]
pub struct Backdrop<'a> {
    pub texture: TextureId,
    pub size: (u32, u32),
    /// `None` until the table has been found in it.
    pub camera: Option<&'a Camera>,
    /// Why the picture is out of date.
    pub trouble: Option<&'a str>,
}

/// What is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// On the table top, whatever stands there.
    pub spot: Spot,
    pub piece: Option<PieceId>,
}

/// What the main button did this frame. The others pan.
#[derive(Default)]
pub struct Pointer {
    pub hover: Option<Pick>,
    pub clicked: Option<Pick>,
    pub drag: Option<Drag>,
    /// Where the table is seen from.
    pub eye: Option<Spot>,
}

#[derive(Clone, Copy)]
pub struct Drag {
    pub from: Pick,
    pub to: Pick,
    /// This is its last frame.
    pub released: bool,
}

#[derive(Default)]
pub struct TableView {
    pub top_down: bool,
    /// Shows the whole picture, where otherwise the table fills the view.
    pub whole_picture: bool,
    /// Zoom and pan, in a view whose centre is the origin.
    moved: TSTransform,
    /// The part of the sheet that fills the view. It ignores small changes, so that the picture holds still.
    framed: Option<Rect>,
    drag: Option<Drag>,
}

impl TableView {
    /// The buttons for the view, from right to left.
    pub fn controls(&mut self, ui: &mut Ui) {
        if ui.add_enabled(self.moved != TSTransform::IDENTITY, egui::Button::new("Fit")).clicked() {
            self.moved = TSTransform::IDENTITY;
        }
        for (face, label, factor) in [("+", "Zoom in", ZOOM_STEP), ("−", "Zoom out", ZOOM_STEP.recip())] {
            if widgets::known_as(ui.button(face), label).on_hover_text(label).clicked() {
                self.zoom(factor, Vec2::ZERO);
            }
        }
        if widgets::toggle(ui, self.top_down, "Top-down").clicked() {
            self.switch();
        }
    }

    /// Fills `ui` with the table, as a plan if there is no `backdrop`. `react` is told what the pointer did and may
    /// add to the overlay before it is painted. Returns the projection, unless the table is not in the picture yet.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        backdrop: Option<Backdrop>,
        mut overlay: Overlay,
        react: impl FnOnce(&Pointer, &mut Overlay),
    ) -> Option<Projection> {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        self.steer(ui, &response);
        let viewpoint = match backdrop.map(|backdrop| backdrop.camera) {
            None => Some(Viewpoint::PLAN),
            Some(camera) if self.top_down => camera.map(Viewpoint::straightened),
            Some(camera) => camera.cloned().map(Viewpoint::Camera),
        };
        let sheet = self.frame(viewpoint.as_ref(), backdrop, &overlay);
        let screen_from_sheet = self.place(sheet, response.rect);
        let projection = viewpoint.map(|viewpoint| Projection { viewpoint, screen_from_sheet });
        paint_backdrop(&painter, backdrop, projection.as_ref(), screen_from_sheet, &overlay);
        if let Some(projection) = &projection {
            react(&self.pointer(ui, &response, projection, &overlay), &mut overlay);
            overlay.paint(&painter, projection, &[]);
            name_pieces(ui, &response, projection, &overlay);
        }
        if let Some(trouble) = backdrop.and_then(|backdrop| backdrop.trouble) {
            painter.rect_filled(response.rect, 0, Color32::from_black_alpha(90));
            let place = Align2::CENTER_TOP.align_size_within_rect(vec2(620.0, 200.0), response.rect.shrink(16.0));
            widgets::warning(&mut ui.new_child(UiBuilder::new().max_rect(place)), trouble);
        }
        projection
    }

    /// Where a point of the picture is on the screen, while the view is not top-down.
    pub fn screen_from_picture(&mut self, view: Rect) -> Option<TSTransform> {
        self.framed.map(|sheet| self.place(sheet, view))
    }

    fn switch(&mut self) {
        self.top_down = !self.top_down;
        self.moved = TSTransform::IDENTITY;
        self.framed = None;
    }

    fn zoom(&mut self, factor: f32, about: Vec2) {
        let factor = (self.moved.scaling * factor).clamp(1.0, MOST_ZOOM) / self.moved.scaling;
        self.moved = TSTransform::new(about * (1.0 - factor), factor) * self.moved;
        if self.moved.scaling < 1.001 && factor < 1.0 {
            self.moved = TSTransform::IDENTITY;
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            self.zoom(factor, pointer - response.rect.center());
        }
        if response.dragged()
            && (!response.dragged_by(PointerButton::Primary) || ui.input(|input| input.modifiers.shift))
        {
            self.moved.translation += response.drag_delta();
        }
        if ui.egui_wants_keyboard_input() {
            return;
        }
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        let arrows = [
            (Key::ArrowLeft, Vec2::RIGHT),
            (Key::ArrowRight, Vec2::LEFT),
            (Key::ArrowUp, Vec2::DOWN),
            (Key::ArrowDown, Vec2::UP),
        ];
        for (_, way) in arrows.iter().filter(|(key, _)| pressed(*key)) {
            self.moved.translation += *way * KEY_PAN;
        }
        let zooms = [(Key::Plus, ZOOM_STEP), (Key::Equals, ZOOM_STEP), (Key::Minus, ZOOM_STEP.recip())];
        for (_, factor) in zooms.iter().filter(|(key, _)| pressed(*key)) {
            self.zoom(*factor, Vec2::ZERO);
        }
        if pressed(Key::Home) {
            self.moved = TSTransform::IDENTITY;
        }
        if pressed(Key::T) && !self.whole_picture {
            self.switch();
        }
    }

    fn frame(&mut self, viewpoint: Option<&Viewpoint>, backdrop: Option<Backdrop>, overlay: &Overlay) -> Rect {
        let table = viewpoint.and_then(|viewpoint| overlay.table_on(viewpoint));
        let wanted = match (viewpoint, backdrop.map(picture_rect)) {
            (Some(Viewpoint::Above { .. }), _) | (_, None) => {
                table.unwrap_or(Rect::from_min_max(pos2(-100.0, -800.0), pos2(1300.0, 100.0)))
            }
            (_, Some(picture)) => {
                let table = table.map(|table| table.intersect(picture));
                table.filter(|table| table.is_positive() && !self.whole_picture).unwrap_or(picture)
            }
        };
        let near =
            |held: &Rect| held.min.distance(wanted.min) + held.max.distance(wanted.max) < wanted.width() * TABLE_MARGIN;
        *self.framed.insert(self.framed.filter(near).unwrap_or(wanted))
    }

    fn place(&mut self, sheet: Rect, view: Rect) -> TSTransform {
        // However far it is panned, some of the table stays in view.
        let reach = view.size() * self.moved.scaling / 2.0;
        self.moved.translation = self.moved.translation.clamp(-reach, reach);
        let centred = Projection::fit(sheet, Rect::from_center_size(Pos2::ZERO, view.size().max(Vec2::splat(1.0))));
        TSTransform::from_translation(view.center().to_vec2()) * self.moved * centred
    }

    fn pointer(&mut self, ui: &Ui, response: &Response, projection: &Projection, overlay: &Overlay) -> Pointer {
        let pick = |at: Option<Pos2>| {
            let piece = overlay.piece_at(projection, at?).map(|view| view.piece.id);
            Some(Pick { spot: projection.spot_at(at?, 0.0)?, piece })
        };
        let hover = pick(response.hover_pos());
        let held = pick(response.interact_pointer_pos());
        if response.drag_started_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            let from = pick(ui.input(|input| input.pointer.press_origin()));
            self.drag = from.map(|from| Drag { from, to: from, released: false });
        }
        let drag = self.drag.map(|drag| Drag { to: held.unwrap_or(drag.to), released: !response.dragged(), ..drag });
        self.drag = drag.filter(|drag| !drag.released);
        if let Some(hover) = hover {
            ui.set_cursor_icon(if hover.piece.is_some() { CursorIcon::PointingHand } else { CursorIcon::Crosshair });
        }
        let clicked = held.filter(|_| response.clicked_by(PointerButton::Primary));
        Pointer { hover, clicked, drag, eye: projection.viewpoint.eye() }
    }
}

fn picture_rect(backdrop: Backdrop) -> Rect {
    Rect::from_min_size(Pos2::ZERO, vec2(backdrop.size.0 as f32, backdrop.size.1 as f32))
}

fn paint_backdrop(
    painter: &Painter,
    backdrop: Option<Backdrop>,
    projection: Option<&Projection>,
    screen_from_sheet: TSTransform,
    overlay: &Overlay,
) {
    match (backdrop, projection) {
        (
            Some(backdrop @ Backdrop { camera: Some(camera), .. }),
            Some(above @ Projection { viewpoint: Viewpoint::Above { .. }, .. }),
        ) => {
            painter.add(straightened(backdrop, camera, above, painter.clip_rect()));
        }
        (Some(backdrop), _) => {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(backdrop.texture, screen_from_sheet * picture_rect(backdrop), whole, Color32::WHITE);
        }
        (None, _) => overlay.paint_cloth(painter, screen_from_sheet),
    }
}

/// The picture as a grid of triangles, each moved to its place on the table, so that the graphics card does the work.
fn straightened(backdrop: Backdrop, camera: &Camera, above: &Projection, view: Rect) -> Mesh {
    let picture = picture_rect(backdrop);
    let seen_by = Viewpoint::Camera(camera.clone());
    let side = WARP_CELLS + 1;
    let mut mesh = Mesh::with_texture(backdrop.texture);
    mesh.vertices.extend((0..side * side).map(|index| {
        let uv = pos2((index % side) as f32, (index / side) as f32) / WARP_CELLS as f32;
        let pos = seen_by.spot_at(picture.lerp_inside(uv.to_vec2()), 0.0).and_then(|spot| above.point(spot));
        Vertex { pos: pos.unwrap_or(Pos2::NAN), uv, color: Color32::WHITE }
    }));
    for corner in (0..WARP_CELLS).flat_map(|row| (0..WARP_CELLS).map(move |column| row * side + column)) {
        let cell = [corner, corner + 1, corner + side + 1, corner + side];
        let points = cell.map(|index| mesh.vertices[index as usize].pos);
        if points.iter().all(|point| point.is_finite()) && Rect::from_points(&points).intersects(view) {
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|index| cell[index]));
        }
    }
    for unused in mesh.vertices.iter_mut().filter(|vertex| !vertex.pos.is_finite()) {
        unused.pos = view.center();
    }
    mesh
}

/// Tells screen readers where each piece is.
fn name_pieces(ui: &Ui, table: &Response, projection: &Projection, overlay: &Overlay) {
    for view in &overlay.pieces {
        let Some(at) = projection.point(view.piece.at).filter(|&at| table.rect.contains(at)) else { continue };
        let piece =
            ui.interact(Rect::from_center_size(at, Vec2::splat(8.0)), table.id.with(view.piece.id), Sense::hover());
        piece.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{} on the table", view.name)));
    }
}
