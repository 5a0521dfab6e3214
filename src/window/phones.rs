//! The codes that phones scan, and who is connected.

use egui::{
    Align2, Color32, FontId, Id, Label, Mesh, Modal, Rect, RichText, ScrollArea, Sense, Stroke, Ui, Vec2, vec2,
};

use tablesight_camera::Source;
use tablesight_games::Tone;
use tablesight_overlay::style;
use tablesight_phones::{IF_UNREACHABLE, Link};
use tablesight_referee::Seating;
use tablesight_runtime::remotes::{PhoneStatus, RemotesStatus};
use tablesight_runtime::runner::SourceStatus;

use super::command::{Command, Commands, PhoneCommand};
use super::game::lettering;
use super::model::Model;
use super::theme::{self, ACCENT, DARK, FAINT, LIGHT};
use super::widgets;

const COLUMN_WIDTH: f32 = 630.0;
const CODE_SIDE: f32 = 290.0;
/// Modules of white that a scanner needs round a code.
const QUIET_ZONE: usize = 4;
/// The two things to tap on each kind of phone's warning.
const WARNINGS: [(&str, [&str; 2]); 2] =
    [("iPhone", ["Show Details", "visit this website"]), ("Android", ["Advanced", "Proceed"])];

pub fn show(ui: &Ui, model: &Model, commands: &mut Commands) {
    let camera = model.feed.as_ref().and_then(|feed| Some((feed, feed.link.as_ref()?)));
    let count = usize::from(camera.is_some()) + usize::from(model.remotes.is_some());
    let modal = Modal::new(Id::unique("phones")).frame(theme::card().fill(theme::PANEL)).show(ui.ctx(), |ui| {
        ui.set_width(COLUMN_WIDTH * count.max(1) as f32);
        ui.columns(count.max(1), |columns| {
            if let (Some((feed, link)), Some(ui)) = (camera, columns.first_mut()) {
                camera_column(ui, feed, link);
            }
            if let (Some(remotes), Some(ui)) = (&model.remotes, columns.last_mut()) {
                remotes_column(ui, model, remotes, commands);
            }
        });
        widgets::hint(ui, IF_UNREACHABLE);
        if model.remotes.is_none() && widgets::big_button(ui, "📱", "Let other phones join as remotes").clicked() {
            commands.push(PhoneCommand::Invite.into());
        }
        ui.columns(2, |columns| {
            if widgets::big_button(&mut columns[0], "🔒", "Shut every phone out").clicked() {
                commands.push(PhoneCommand::ShutOut.into());
            }
            widgets::main_button(&mut columns[1], "✔", "Close").clicked()
        })
    });
    if modal.inner || modal.should_close() {
        commands.push(PhoneCommand::ShowCodes(false).into());
    }
}

/// Begins to wait for a phone, or shows its code again.
pub fn choose_as_camera(model: &Model) -> Command {
    if has_camera_code(model) { PhoneCommand::ShowCodes(true).into() } else { Command::ChooseCamera(Source::Phone) }
}

/// Invites remotes, unless there is only the camera's code to show.
pub fn show_codes(model: &Model) -> Command {
    if has_camera_code(model) { PhoneCommand::ShowCodes(true) } else { PhoneCommand::Invite }.into()
}

fn has_camera_code(model: &Model) -> bool {
    model.feed.as_ref().is_some_and(|feed| feed.link.is_some())
}

/// For a toolbar.
pub fn button(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    let button = widgets::toggle(ui, model.remotes.is_some(), &format!("{} Phones", glyph(model)));
    commands.extend(widgets::known_as(button, "Phones").clicked().then(|| show_codes(model)));
}

/// How a button for phones shows that some are connected.
pub fn glyph(model: &Model) -> String {
    match model.phone_count() {
        0 => "📱".into(),
        count => format!("📱{count}"),
    }
}

fn camera_column(ui: &mut Ui, feed: &SourceStatus, link: &Link) {
    ui.heading("Scan this for the camera");
    ui.horizontal_top(|ui| {
        code(ui, link, "The camera's code");
        ui.vertical(|ui| {
            ui.label("If it warns you, tap these:");
            ui.horizontal(|ui| WARNINGS.into_iter().for_each(|warning| warning_picture(ui, warning)));
        });
    });
    address(ui, link);
    match (&feed.trouble, feed.size) {
        (Some(trouble), _) => widgets::warning(ui, trouble),
        (None, Some(_)) => widgets::tick(ui, true, "A phone is sending pictures."),
        (None, None) => widgets::tick(ui, false, "Allow the camera, and hang it over the table."),
    }
}

/// A phone that shows its browser's warning.
fn warning_picture(ui: &mut Ui, (phone, taps): (&str, [&str; 2])) {
    let (place, _) = ui.allocate_exact_size(vec2(136.0, 250.0), Sense::hover());
    let painter = ui.painter();
    let write = |down: f32, text: &str, size: f32, colour: Color32| {
        painter.text(
            place.center_top() + vec2(0.0, down),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            colour,
        )
    };
    painter.rect(place.with_max_y(place.bottom() - 26.0), 16, LIGHT, Stroke::new(5.0, DARK), egui::StrokeKind::Inside);
    write(42.0, "⚠", 36.0, Color32::from_rgb(200, 40, 30));
    write(78.0, "Not private", 15.0, DARK);
    for ((down, order), tap) in [(134.0, "1"), (192.0, "2")].into_iter().zip(taps) {
        painter.rect_filled(Rect::from_center_size(place.center_top() + vec2(0.0, down), vec2(120.0, 28.0)), 8, ACCENT);
        write(down - 24.0, order, 16.0, DARK);
        write(down, tap, 12.0, DARK);
    }
    write(240.0, phone, 16.0, LIGHT);
    lettering::describe(ui, place, format!("{phone}: tap {}, then {}", taps[0], taps[1]));
}

fn remotes_column(ui: &mut Ui, model: &Model, remotes: &RemotesStatus, commands: &mut Commands) {
    ui.heading("Scan this for a remote");
    ui.horizontal_top(|ui| {
        code(ui, &remotes.link, "The remotes' code");
        ui.vertical(|ui| {
            if remotes.phones.is_empty() {
                ui.label("No phone has joined yet.");
            }
            ScrollArea::vertical().max_height(CODE_SIDE).show(ui, |ui| {
                remotes.phones.iter().for_each(|phone| phone_row(ui, model, phone, commands));
            });
        });
    });
    address(ui, &remotes.link);
    let mut shows_pictures = remotes.shows_pictures;
    if ui.checkbox(&mut shows_pictures, "Show them the camera's picture and the toys' portraits").changed() {
        commands.push(PhoneCommand::ShowPictures(shows_pictures).into());
    }
}

fn phone_row(ui: &mut Ui, model: &Model, phone: &PhoneStatus, commands: &mut Commands) {
    let (who, colour) = match phone.seating {
        Seating::Seat(seat) => {
            let player = model.play.as_ref().and_then(|play| play.view.game.seats.get(seat));
            (
                player.map_or(format!("Player {}", seat + 1), |player| player.name.clone()),
                style::of_tone(Tone::Seat(seat)),
            )
        }
        Seating::Table | Seating::Host => ("The whole table".into(), LIGHT),
        Seating::Watching => ("Watching".into(), LIGHT),
    };
    let about = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::beside(ui, "📱", if phone.is_connected { colour } else { FAINT }, &who);
        widgets::hint(ui, format!("{}, {}", phone.address, if phone.is_connected { "connected" } else { "away" }));
    };
    widgets::row(ui, about, |ui| {
        if matches!(phone.seating, Seating::Seat(_))
            && widgets::known_as(ui.button("Free"), &format!("Free the seat of {who}")).clicked()
        {
            commands.push(PhoneCommand::FreeSeat(phone.client).into());
        }
    });
}

fn address(ui: &mut Ui, link: &Link) {
    ui.add(Label::new(RichText::new(link.reveal()).size(14.0).color(FAINT)).selectable(true));
}

/// As one mesh, since rectangles with soft edges would leave seams.
fn code(ui: &mut Ui, link: &Link, name: &str) {
    let (place, _) = ui.allocate_exact_size(Vec2::splat(CODE_SIDE), Sense::hover());
    let rows = link.code();
    let module = CODE_SIDE / (rows.len() + 2 * QUIET_ZONE) as f32;
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(place, Color32::WHITE);
    for (y, row) in rows.iter().enumerate() {
        for x in (0..row.len()).filter(|x| row[*x]) {
            let corner = place.min + vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * module;
            mesh.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(module)), Color32::BLACK);
        }
    }
    ui.painter().add(mesh);
    lettering::describe(ui, place, name.into());
}
