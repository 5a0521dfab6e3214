//! The table's size, and from it how high to hang the camera and how large to print.

use egui::{Align2, FontId, Rect, Shape, Stroke, Ui, pos2, vec2};

use tablesight_core::geometry::{Length, Units};
use tablesight_kit::fit::{CameraFit, LARGEST_SCALE, Resolution, TableSize, USUAL_TAG_MM};

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::theme::{ACCENT, BUTTON, DARK, FAINT, FELT, LIGHT};
use crate::window::widgets::{self, TextField};

const USUAL_TABLES: [(&str, TableSize); 3] = [
    ("Coffee table", TableSize { length_mm: 900.0, width_mm: 550.0 }),
    ("Kitchen table", TableSize { length_mm: 1200.0, width_mm: 800.0 }),
    ("Dining table", TableSize { length_mm: 1600.0, width_mm: 900.0 }),
];

/// A camera over a table.
#[derive(Clone, Copy)]
pub struct CameraPlan {
    pub camera: Resolution,
    pub table: TableSize,
    pub height_mm: f64,
    /// `None` if no printable kit is large enough.
    pub print_scale: Option<f64>,
}

pub struct SizeStep {
    typed: TextField,
    /// Stands in for the camera's own resolution until one is running.
    assumed: Resolution,
}

impl SizeStep {
    pub fn new(model: &Model) -> Self {
        Self { typed: TextField::default(), assumed: running_resolution(model).unwrap_or(Resolution::FULL_HD) }
    }

    pub fn plan(&self, model: &Model) -> CameraPlan {
        let saved =
            model.settings.table_size.map(|[length, width]| TableSize { length_mm: length.mm(), width_mm: width.mm() });
        let camera = running_resolution(model).unwrap_or(self.assumed);
        let table = saved.unwrap_or(USUAL_TABLES[1].1);
        let fit = CameraFit::of(camera, table);
        CameraPlan { camera, table, height_mm: fit.height_mm, print_scale: fit.print_scale(USUAL_TAG_MM) }
    }

    /// Keeps the size on show, or one that was typed without pressing its button.
    pub fn accept(&mut self, model: &Model) -> Command {
        set(std::mem::take(&mut self.typed.text).parse().unwrap_or(self.plan(model).table))
    }

    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let plan = self.plan(model);
        let units = model.settings.units;
        ui.heading("How big is the table?");
        for (name, size) in USUAL_TABLES {
            if ui.radio(plan.table == size, format!("{name}, {}", sides(size, units))).clicked() {
                self.typed = TextField::default();
                commands.push(set(size));
            }
        }
        commands.extend(self.typed.show(ui, "Or type its length and width", "140 x 75 cm", "Set").map(set));
        if running_resolution(model).is_none() {
            widgets::hint(ui, "No camera is running. Which will you use?");
            ui.horizontal(|ui| {
                for (name, width, height) in [("720p", 1280, 720), ("1080p", 1920, 1080), ("4K", 3840, 2160)] {
                    ui.radio_value(&mut self.assumed, Resolution { width, height }, name);
                }
            });
        }
        let Resolution { width, height } = plan.camera;
        let high = roughly(plan.height_mm, units);
        widgets::card(ui, |ui| {
            ui.label(format!("Hang the camera about {high} above the middle of the table."));
            widgets::hint(
                ui,
                format!(
                    "That suits an ordinary {width} x {height} webcam. A shelf, a lamp arm or a tripod will do, and it may look in from one side."
                ),
            );
        });
        too_large(ui, plan, units);
    }
}

pub fn too_large(ui: &mut Ui, plan: CameraPlan, units: Units) {
    if plan.print_scale.is_none() {
        let most = sides(plan.camera.largest_table(LARGEST_SCALE, USUAL_TAG_MM), units);
        widgets::warning(
            ui,
            &format!(
                "This camera can read cards on {most} at most. Play on part of the table, or use a sharper camera."
            ),
        );
    }
}

fn running_resolution(model: &Model) -> Option<Resolution> {
    model.feed.as_ref()?.size.map(|(width, height)| Resolution { width, height })
}

fn set(size: TableSize) -> Command {
    Command::SetTableSize([size.length_mm, size.width_mm].map(Length::from_mm))
}

/// Nobody measures furniture in millimetres.
fn roughly(mm: f64, units: Units) -> String {
    match units {
        Units::Millimetres => format!("{:.0} cm", mm / 10.0),
        Units::Inches => format!("{:.0} in", mm / 25.4),
    }
}

pub fn sides(size: TableSize, units: Units) -> String {
    let length = roughly(size.length_mm, units);
    format!("{} x {}", length.trim_end_matches(|c: char| !c.is_ascii_digit()), roughly(size.width_mm, units))
}

/// The table with its corner cards, and the camera over it, to scale.
pub fn diagram(ui: &mut Ui, plan: CameraPlan, units: Units) {
    /// How much the table's width is foreshortened, and how far its far side shifts to the right.
    const DEPTH: egui::Vec2 = vec2(0.25, -0.4);
    let room = ui.max_rect().shrink2(vec2(90.0, 70.0));
    let painter = ui.painter();
    let [length, width, height] = [plan.table.length_mm, plan.table.width_mm, plan.height_mm].map(|mm| mm as f32);
    let (length, width) = (length.max(width), length.min(width));
    let below = width * -DEPTH.y / 2.0;
    let scale = (room.size() / vec2(length + width * DEPTH.x, height + below)).min_elem();
    let middle = pos2(room.center().x, room.center().y + (height - below) * scale / 2.0);
    let at = |along: f32, across: f32| middle + (vec2(along * length, 0.0) + DEPTH * across * width) * scale / 2.0;
    let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let corners = signs.map(|(x, y)| at(x, y));
    let lens = middle - vec2(0.0, height * scale);
    let text = |place, anchor, text: String, size, colour| {
        painter.text(place, anchor, text, FontId::proportional(size), colour)
    };

    painter.add(Shape::convex_polygon(corners.into(), FELT, Stroke::new(3.0, BUTTON)));
    for (card, (corner, (x, y))) in corners.into_iter().zip(signs).enumerate() {
        painter.extend(Shape::dashed_line(&[lens, corner], Stroke::new(1.5, FAINT.gamma_multiply(0.6)), 8.0, 8.0));
        let place = at(x * 0.86, y * 0.76);
        painter.rect_filled(Rect::from_center_size(place, vec2(48.0, 22.0)), 3, LIGHT);
        text(place, Align2::CENTER_CENTER, card.to_string(), 17.0, DARK);
    }
    painter.line_segment([lens, middle], Stroke::new(4.0, ACCENT));
    painter.circle_filled(middle, 6.0, ACCENT);
    painter.rect_filled(Rect::from_center_size(lens - vec2(0.0, 20.0), vec2(84.0, 36.0)), 12, LIGHT);
    painter.circle(lens - vec2(0.0, 10.0), 14.0, DARK, Stroke::new(4.0, LIGHT));
    text(lens.lerp(middle, 0.6) + vec2(14.0, 0.0), Align2::LEFT_CENTER, roughly(plan.height_mm, units), 36.0, ACCENT);
    text(at(0.0, -1.0) + vec2(0.0, 14.0), Align2::CENTER_TOP, sides(plan.table, units), 24.0, LIGHT);
}
