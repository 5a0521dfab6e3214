//! Who is playing, with which squad, and what their figures are called.

use std::collections::BTreeMap;

use egui::{DragValue, Sense, TextEdit, Ui, Vec2, WidgetInfo};

use tablesight_core::colours::Team;
use tablesight_games::{Choices, Menu, Seat, SeatChoice, Strength};
use tablesight_overlay::style;

use crate::window::game::options;
use crate::window::{theme, widgets};

const LONGEST_NAME: usize = 24;

/// Makes there be so many seats, each with a squad from the menu. Those that already suit it are left alone.
pub fn fill(choices: &mut Choices, menu: &Menu, seats: usize) {
    choices.seats.truncate(seats);
    for seat in choices.seats.len()..seats {
        let name = menu.seat_names.get(seat).cloned().unwrap_or_default();
        choices.seats.push(SeatChoice { name, squad: String::new(), members: Vec::new() });
    }
    for (seat, squad) in menu.squads.iter().cycle().take(seats).enumerate() {
        let chosen = &choices.seats[seat];
        if menu.squad(&chosen.squad).is_none_or(|squad| squad.members.len() != chosen.members.len()) {
            choices.give(seat, squad);
        }
    }
}

/// A name that was rubbed out goes back to the ready-made one.
pub fn name_the_nameless(choices: &mut Choices, menu: &Menu) {
    let tidy = |name: &mut String, usual: &str| {
        *name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(usual).into()
    };
    for (seat, usual) in choices.seats.iter_mut().zip(&menu.seat_names) {
        tidy(&mut seat.name, usual);
        let usual = menu.squad(&seat.squad).into_iter().flat_map(|squad| &squad.members);
        for (member, usual) in seat.members.iter_mut().zip(usual) {
            tidy(&mut member.name, &usual.name);
        }
    }
}

pub fn show(ui: &mut Ui, menu: &Menu, choices: &mut Choices, computers: &mut BTreeMap<Seat, Strength>) {
    ui.horizontal(|ui| {
        ui.heading("Players");
        for count in menu.seats.clone().filter(|_| menu.seats.start() < menu.seats.end()) {
            let button = widgets::toggle(ui, choices.seats.len() == count, &format!(" {count} "));
            if widgets::known_as(button, &format!("{count} players")).clicked() {
                fill(choices, menu, count);
            }
        }
    });
    for first in (0..choices.seats.len()).step_by(2) {
        ui.columns(2, |columns| {
            for (ui, seat) in columns.iter_mut().zip(first..choices.seats.len()) {
                let left = egui::Layout::top_down(egui::Align::Min);
                ui.with_layout(left, |ui| widgets::card(ui, |ui| card(ui, menu, choices, seat, computers)));
            }
        });
    }
}

pub fn of_file(ui: &mut Ui, names: &[String], computers: &mut BTreeMap<Seat, Strength>) {
    for (seat, name) in names.iter().enumerate() {
        widgets::card(ui, |ui| heading(ui, seat, computers, |ui| _ = ui.heading(widgets::words(name))));
    }
}

fn card(ui: &mut Ui, menu: &Menu, choices: &mut Choices, seat: Seat, computers: &mut BTreeMap<Seat, Strength>) {
    let player = seat + 1;
    heading(ui, seat, computers, |ui| {
        name(ui, &mut choices.seats[seat].name, &format!("Player {player}'s name"), 180.0)
    });
    let names: Vec<&str> = menu.squads.iter().map(|squad| squad.name.as_str()).collect();
    let now = names.iter().position(|name| *name == choices.seats[seat].squad).unwrap_or_default();
    let picked = widgets::drop_down(ui, &format!("Player {player}'s squad"), &names, now, ui.available_width());
    if let Some(picked) = picked {
        choices.give(seat, &menu.squads[picked]);
    }
    let squad = &menu.squads[picked.unwrap_or(now)];
    for (member, kind) in choices.seats[seat].members.iter_mut().zip(&squad.members) {
        ui.horizontal(|ui| {
            ui.add_sized([88.0, 34.0], DragValue::new(&mut member.figure).range(1..=99).speed(0.05).prefix("No. "));
            name(ui, &mut member.name, &format!("Figure {}'s name", member.figure), 160.0);
            ui.add(egui::Label::new(widgets::words(&kind.detail).size(12.5).color(theme::FAINT)).wrap());
        });
    }
}

fn heading(ui: &mut Ui, seat: Seat, computers: &mut BTreeMap<Seat, Strength>, name: impl FnOnce(&mut Ui)) {
    let left = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            let team = Team::of_seat(seat);
            let (place, _) = ui.allocate_exact_size(Vec2::splat(32.0), Sense::hover());
            ui.painter().add(style::emblem(team.emblem, place.center(), 15.0, style::colour(team.colour)));
            name(ui);
        });
    };
    widgets::row(ui, left, |ui| {
        if let Some(chosen) = options::who_plays(ui, seat, computers.get(&seat).copied()) {
            computers.remove(&seat);
            computers.extend(chosen.map(|strength| (seat, strength)));
        }
    });
}

fn name(ui: &mut Ui, name: &mut String, label: &str, width: f32) {
    let field = ui.add(TextEdit::singleline(name).char_limit(LONGEST_NAME).margin(7.0).desired_width(width));
    field.widget_info(|| WidgetInfo { label: Some(label.into()), ..WidgetInfo::text_edit(true, &*name, &*name, "") });
}
