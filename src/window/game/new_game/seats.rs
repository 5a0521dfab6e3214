//! Who is playing, with which squad, and what their figures are called.

use std::collections::BTreeMap;

use egui::{Sense, Ui, Vec2};

use tablesight_core::colours::Team;
use tablesight_games::{Choices, Menu, OWN_SQUAD, Seat, SeatChoice, Strength};
use tablesight_overlay::style;
use tablesight_runtime::toys::ToyBox;

use super::squad;
use crate::window::game::options;
use crate::window::widgets;

/// Makes there be so many seats, each with a squad from the menu. Those that already suit it are left alone.
pub fn fill(choices: &mut Choices, menu: &Menu, seats: usize) {
    choices.seats.truncate(seats);
    for seat in choices.seats.len()..seats {
        let name = menu.seat_names.get(seat).cloned().unwrap_or_default();
        choices.seats.push(SeatChoice { name, ..SeatChoice::default() });
    }
    let figures: usize = choices.seats.iter().map(|seat| seat.members.len()).sum();
    let is_short_of_cards = figures > menu.most_figures
        || choices.seats.iter().any(|seat| seat.members.is_empty()) && figures == menu.most_figures;
    for chosen in &mut choices.seats {
        let suits = chosen.squad == OWN_SQUAD || menu.squads_for(seats).any(|squad| squad.name == chosen.squad);
        if is_short_of_cards || !suits || !menu.allows(chosen) {
            chosen.members.clear();
        }
    }
    for (seat, squad) in menu.squads_for(seats).cycle().take(seats).enumerate() {
        if choices.seats[seat].members.is_empty() {
            choices.give(seat, squad);
        }
    }
    menu.even_up(choices, None);
}

/// A name that was rubbed out goes back to the ready-made one.
pub fn name_the_nameless(choices: &mut Choices, menu: &Menu) {
    let tidy = |name: &mut String, usual: &str| {
        *name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(usual).into()
    };
    for (seat, usual) in choices.seats.iter_mut().zip(&menu.seat_names) {
        tidy(&mut seat.name, usual);
        for (index, member) in seat.members.iter_mut().enumerate() {
            let usual = menu.squad(&seat.squad).and_then(|squad| squad.members.get(index));
            tidy(&mut member.name, &usual.map_or(format!("Hero {}", member.figure), |usual| usual.name.clone()));
        }
    }
}

pub fn show(
    ui: &mut Ui,
    menu: &Menu,
    toy_box: &ToyBox,
    choices: &mut Choices,
    computers: &mut BTreeMap<Seat, Strength>,
) {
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
                ui.with_layout(left, |ui| widgets::card(ui, |ui| card(ui, menu, toy_box, choices, seat, computers)));
            }
        });
    }
}

pub fn of_file(ui: &mut Ui, names: &[String], computers: &mut BTreeMap<Seat, Strength>) {
    for (seat, name) in names.iter().enumerate() {
        widgets::card(ui, |ui| heading(ui, seat, computers, |ui| _ = ui.heading(widgets::words(name))));
    }
}

fn card(
    ui: &mut Ui,
    menu: &Menu,
    toy_box: &ToyBox,
    choices: &mut Choices,
    seat: Seat,
    computers: &mut BTreeMap<Seat, Strength>,
) {
    let player = seat + 1;
    heading(ui, seat, computers, |ui| {
        widgets::name_field(ui, &mut choices.seats[seat].name, &format!("Player {player}'s name"), 180.0);
    });
    squad::show(ui, menu, toy_box, choices, seat);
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
