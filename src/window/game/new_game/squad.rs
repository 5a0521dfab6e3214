//! One player's squad: ready-made, or built from toys with its points as pips.

use egui::{DragValue, Label, Popup, RichText, Sense, Ui, Vec2};

use tablesight_core::colours::Team;
use tablesight_games::{Choices, MemberChoice, Menu, OWN_SQUAD, Seat};
use tablesight_overlay::{style, symbols};
use tablesight_runtime::toys::{Toy, ToyBox};

use crate::window::theme::{ACCENT, FAINT};
use crate::window::toys::pips;
use crate::window::widgets;

const HANDICAPS: [&str; 3] = ["No help", "Help: +1 die", "Help: +2 dice"];

/// A change to a squad that makes it the player's own.
enum Edit {
    Kind(usize, String),
    Add,
    Drop,
}

/// Each toy takes the place of the hero on its card. Any other may be an enemy.
pub fn bring_toys(choices: &mut Choices, menu: &Menu, toy_box: &ToyBox) {
    // The other games' figures are particular characters, so there a toy must be picked.
    if menu.kinds.is_empty() {
        return;
    }
    for seat in 0..choices.seats.len() {
        for index in 0..choices.seats[seat].members.len() {
            let member = &choices.seats[seat].members[index];
            if let Some(toy) = toy_box.on_card(member.figure).filter(|toy| toy.name != member.name) {
                cast(choices, menu, seat, index, toy);
            }
        }
    }
    menu.even_up(choices, None);
    let as_enemy = |toy: &Toy| {
        let figure = toy.figure.filter(|figure| matches!(Team::of_figure(*figure), Team::BOSS | Team::ENEMY))?;
        Some(MemberChoice { figure, name: toy.name.clone(), kind: None })
    };
    choices.enemies = toy_box.toys.iter().filter_map(as_enemy).collect();
}

fn cast(choices: &mut Choices, menu: &Menu, seat: Seat, index: usize, toy: &Toy) {
    let takes_kind = menu.kind(&toy.kind).is_some() && menu.make_own(choices, seat);
    let member = &mut choices.seats[seat].members[index];
    member.name.clone_from(&toy.name);
    if takes_kind {
        member.kind = Some(toy.kind.clone());
    }
}

pub fn show(ui: &mut Ui, menu: &Menu, toy_box: &ToyBox, choices: &mut Choices, seat: Seat) {
    ready_made(ui, menu, choices, seat);
    let mut edit = None;
    let mut picked = None;
    let chosen = &mut choices.seats[seat];
    let squad = menu.squad(&chosen.squad);
    let is_plain = squad.is_none_or(|squad| squad.members.iter().all(|member| member.kind.is_some()));
    for (index, member) in chosen.members.iter_mut().enumerate() {
        let usual = squad.and_then(|squad| squad.members.get(index));
        ui.horizontal(|ui| {
            picked = picked.or(pick_toy(ui, toy_box, member, seat).map(|toy| (index, toy)));
            ui.add_sized([74.0, 34.0], DragValue::new(&mut member.figure).range(1..=99).speed(0.05).prefix("No. "));
            widgets::name_field(ui, &mut member.name, &format!("Figure {}'s name", member.figure), 120.0);
            match usual.map_or(&member.kind, |usual| &usual.kind).as_deref().filter(|_| is_plain) {
                Some(kind) => {
                    edit = edit.take().or(pick_kind(ui, menu, member.figure, kind).map(|kind| Edit::Kind(index, kind)))
                }
                None => {
                    let detail = usual.map_or("", |usual| &usual.detail);
                    ui.add(Label::new(widgets::words(detail).size(12.5).color(FAINT)).wrap());
                }
            }
        });
    }
    if !menu.kinds.is_empty() {
        ui.horizontal(|ui| edit = edit.take().or(points(ui, menu, choices, seat, is_plain)));
    }
    if let Some((index, toy)) = picked {
        cast(choices, menu, seat, index, toy);
    }
    if let Some(edit) = edit.filter(|_| menu.make_own(choices, seat)) {
        apply(edit, menu, choices, seat);
    }
}

fn ready_made(ui: &mut Ui, menu: &Menu, choices: &mut Choices, seat: Seat) {
    let squads: Vec<_> = menu.squads_for(choices.seats.len()).collect();
    let own = (choices.seats[seat].squad == OWN_SQUAD).then_some(OWN_SQUAD);
    let names: Vec<&str> = squads.iter().map(|squad| squad.name.as_str()).chain(own).collect();
    let now = names.iter().position(|name| *name == choices.seats[seat].squad).unwrap_or_default();
    let picked = widgets::drop_down(ui, &format!("Player {}'s squad", seat + 1), &names, now, ui.available_width());
    if let Some(squad) = picked.and_then(|picked| squads.get(picked)) {
        choices.give(seat, squad);
    }
}

/// The figure's face, which opens the toy box.
fn pick_toy<'a>(ui: &mut Ui, toy_box: &'a ToyBox, member: &MemberChoice, seat: Seat) -> Option<&'a Toy> {
    let (place, response) = ui.allocate_exact_size(Vec2::splat(44.0), Sense::click());
    symbols::face(ui.painter(), place.center(), 21.0, &member.name, Team::of_seat(seat));
    let response = widgets::known_as(response, &format!("Figure {}'s toy", member.figure));
    let list = |ui: &mut Ui| {
        if toy_box.toys.is_empty() {
            ui.label("Press Our toys to add one.");
        }
        toy_box
            .toys
            .iter()
            .fold(None, |picked, toy| ui.button(widgets::words(&toy.name)).clicked().then_some(toy).or(picked))
    };
    Popup::menu(&response).show(|ui| egui::ScrollArea::vertical().show(ui, list).inner)?.inner
}

fn pick_kind(ui: &mut Ui, menu: &Menu, figure: u8, now: &str) -> Option<String> {
    let names =
        menu.kinds.iter().map(|kind| format!("{} {} {}", style::glyph(kind.icon), kind.title, pips(kind.points)));
    let names: Vec<String> = names.collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let now = menu.kinds.iter().position(|kind| kind.key == now).unwrap_or_default();
    let picked = widgets::drop_down(ui, &format!("Figure {figure}'s type"), &names, now, ui.available_width())?;
    Some(menu.kinds[picked].key.clone())
}

/// What the squad is worth, with the buttons that change its size, and its handicap.
fn points(ui: &mut Ui, menu: &Menu, choices: &mut Choices, seat: Seat, is_plain: bool) -> Option<Edit> {
    let player = seat + 1;
    let budget = menu.budget(choices);
    let heroes = choices.seats[seat].members.len();
    let has_card = choices.seats.iter().map(|seat| seat.members.len()).sum::<usize>() < menu.most_figures;
    let mut edit = None;
    for (sign, words, is_possible, change) in [
        ("−", "One hero fewer", heroes > 1, Edit::Drop),
        ("+", "One hero more", has_card && heroes < menu.points as usize, Edit::Add),
    ] {
        let button = ui.add_enabled(is_plain && is_possible, egui::Button::new(sign)).on_hover_text(words);
        edit = widgets::known_as(button, &format!("{words} for player {player}")).clicked().then_some(change).or(edit);
    }
    ui.label(RichText::new(pips(budget)).color(ACCENT)).on_hover_text(format!("{budget} points, like every side"));
    let handicap = &mut choices.seats[seat].handicap;
    let label = format!("Player {player}'s handicap");
    let picked = widgets::drop_down(ui, &label, &HANDICAPS, usize::from(*handicap), ui.available_width().min(160.0));
    *handicap = picked.map_or(*handicap, |dice| dice as u8);
    edit
}

fn apply(edit: Edit, menu: &Menu, choices: &mut Choices, seat: Seat) {
    let is_used = |figure: &u8| choices.seats.iter().flat_map(|seat| &seat.members).any(|hero| hero.figure == *figure);
    let figure = (1..=u8::MAX).find(|figure| !is_used(figure)).unwrap_or_default();
    let members = &mut choices.seats[seat].members;
    let mut kept = None;
    match edit {
        Edit::Kind(index, kind) => {
            members[index].kind = Some(kind);
            kept = Some(members[index].figure);
        }
        Edit::Add => members.push(MemberChoice { figure, name: format!("Hero {figure}"), kind: None }),
        Edit::Drop => drop(members.pop()),
    }
    menu.even_up(choices, kept);
}
