//! The family's record: what each player and each toy has done.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use egui::{Frame, RichText, ScrollArea, Sense, Ui, Vec2};

use tablesight_core::text::counted;
use tablesight_overlay::{Portrait, style};
use tablesight_runtime::family_record::Career;

use super::command::{Command, Commands, Place};
use super::model::Model;
use super::theme::ACCENT;
use super::widgets;

pub fn show(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    widgets::toolbar(ui, |ui| {
        if ui.button("Home").clicked() {
            commands.push(Command::Go(Place::Home));
        }
        ui.heading("Family record");
    });
    widgets::stage(ui, |ui| {
        Frame::new().inner_margin(16).show(ui, |ui| match &model.record {
            None => _ = ui.heading("Counting…"),
            Some(record) => {
                if record.unread > 0 {
                    widgets::warning(ui, &format!("{} could not be opened.", counted(record.unread, "saved game")));
                }
                if record.players.is_empty() {
                    ui.heading("Finish a game, and it will be here.");
                    return;
                }
                ui.columns_const(|[players, figures]| {
                    list(players, "Players", &record.players);
                    list(figures, "Toys and heroes", &record.figures);
                });
            }
        });
    });
}

fn list(ui: &mut Ui, title: &str, careers: &BTreeMap<String, Career>) {
    ui.label(RichText::new(title).size(30.0));
    let mut careers: Vec<_> = careers.iter().collect();
    careers.sort_by_key(|(name, career)| Reverse((Portrait::of(ui.ctx(), name).is_some(), career.games)));
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
        for (name, career) in careers {
            widgets::card(ui, |ui| ui.horizontal(|ui| row(ui, name, career)));
        }
    });
}

fn row(ui: &mut Ui, name: &str, career: &Career) {
    if let Some(portrait) = Portrait::of(ui.ctx(), name) {
        let (place, _) = ui.allocate_exact_size(Vec2::splat(84.0), Sense::hover());
        portrait.paint(ui.painter(), place.center(), 42.0);
    }
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(widgets::words(name).size(26.0));
        let [games, wins, captures] = [(career.games, "game"), (career.wins, "win"), (career.captures, "capture")]
            .map(|(count, noun)| counted(count, noun));
        ui.label(RichText::new(format!("🎲 {games}    🏆 {wins}    ★ {captures}")).size(20.0));
        if !career.awards.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 22.0;
                for (title, (icon, times)) in &career.awards {
                    let award = format!("{} {title} ×{times}", style::glyph(*icon));
                    ui.add(egui::Label::new(RichText::new(award).color(ACCENT)).extend());
                }
            });
        }
    });
}
