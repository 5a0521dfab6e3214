//! The toy box: a toy that stands on a card is offered with its picture, a name and a type.

use egui::{DragValue, Frame, Rect, Response, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{HeroKind, registry};
use tablesight_overlay::{Portrait, style, symbols};
use tablesight_runtime::toys::{Toy, portrait_square};

use super::command::{Command, Commands, GameCommand, Place};
use super::game::lettering;
use super::model::Model;
use super::theme::{ACCENT, BUTTON, CARD, FAINT, LIGHT};
use super::widgets;

const TILE: Vec2 = vec2(144.0, 176.0);
const USUAL_KIND: &str = "trooper";
const TITLES: [&str; 7] = ["Captain", "Major", "Doctor", "Agent", "Chief", "Professor", "Commander"];
const NAMES: [&str; 11] =
    ["Zoom", "Comet", "Bounce", "Spark", "Rumble", "Pickle", "Nova", "Whisker", "Bolt", "Dash", "Fizz"];

pub struct ToysScreen {
    kinds: Vec<HeroKind>,
    draft: Option<Draft>,
    /// Whether the game that was being chosen is a practice game. `None` if the way back leads home.
    choosing: Option<bool>,
    names_offered: usize,
}

/// A toy as it is being changed.
struct Draft {
    toy: Toy,
    takes_picture: bool,
    is_saving: bool,
    is_deleting: bool,
}

/// A card that the camera sees, and what stands on it.
#[derive(Clone, Copy)]
struct SeenCard {
    figure: u8,
    square: [f64; 3],
    portrait: Portrait,
}

pub fn pips(points: u32) -> String {
    "●".repeat(points as usize)
}

impl Draft {
    fn of(toy: Toy, takes_picture: bool) -> Self {
        Self { toy, takes_picture, is_saving: false, is_deleting: false }
    }
}

impl ToysScreen {
    pub fn new(choosing: Option<bool>) -> Self {
        Self { kinds: registry::GAMES[0].menu(&[]).kinds, draft: None, choosing, names_offered: 0 }
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let cards = seen_cards(model);
        let unclaimed: Vec<_> = cards.iter().filter(|card| model.toy_box.on_card(card.figure).is_none()).collect();
        // One that was refused stays, to be put right.
        self.draft.take_if(|draft| std::mem::take(&mut draft.is_saving) && model.message.is_none());
        if let (None, Some(card)) = (&self.draft, unclaimed.first()) {
            self.offer(card.figure, model);
        }
        widgets::toolbar(ui, |ui| {
            if ui.button(if self.choosing.is_some() { "Back to the game" } else { "Home" }).clicked() {
                let back = self.choosing.map(|practice| GameCommand::New { practice }.into());
                commands.push(back.unwrap_or(Command::Go(Place::Home)));
            }
            ui.heading("Our toys");
            widgets::hint(ui, "Their pictures stay on this computer.");
        });
        let card =
            cards.iter().find(|card| self.draft.as_ref().is_some_and(|draft| draft.toy.figure == Some(card.figure)));
        let has_draft = self.draft.is_some();
        let mut keeps = false;
        let foot = |ui: &mut Ui| keeps = has_draft && widgets::main_button(ui, "✔", "Keep this toy").clicked();
        widgets::side_panel(ui, foot, |ui| self.edit(ui, model, card, commands));
        if let Some(draft) = self.draft.as_mut().filter(|_| keeps) {
            draft.is_saving = true;
            commands.push(Command::SaveToy(
                draft.toy.clone(),
                card.filter(|_| draft.takes_picture).map(|card| card.square),
            ));
        }
        widgets::stage(ui, |ui| {
            let page = |ui: &mut Ui| Frame::new().inner_margin(16).show(ui, |ui| self.shelf(ui, model, &unclaimed));
            ScrollArea::vertical().auto_shrink(false).show(ui, page);
        });
    }

    fn offer(&mut self, figure: u8, model: &Model) {
        self.draft = Some(Draft::of(Toy { name: self.fresh_name(model), ..Toy::on_card(figure, USUAL_KIND) }, true));
    }

    fn fresh_name(&mut self, model: &Model) -> String {
        let mut names = (0..TITLES.len() * NAMES.len()).map(|_| {
            self.names_offered += 1;
            let turn = self.names_offered + (model.seed % 1000) as usize;
            format!("{} {}", TITLES[turn % TITLES.len()], NAMES[turn % NAMES.len()])
        });
        names.find(|name| model.toy_box.toys.iter().all(|toy| toy.name != *name)).unwrap_or_default()
    }

    fn shelf(&mut self, ui: &mut Ui, model: &Model, unclaimed: &[&SeenCard]) {
        ui.label(RichText::new("Stand a toy on a card").size(30.0));
        if model.observation.camera.is_none() {
            widgets::warning(ui, "The camera cannot see the table yet. Lay the corner cards, or use the set-up guide.");
        }
        let chosen = self.draft.as_ref().map(|draft| draft.toy.clone());
        ui.horizontal_wrapped(|ui| {
            for toy in &model.toy_box.toys {
                let is_chosen = chosen.as_ref().is_some_and(|chosen| chosen.id == toy.id);
                let kind = self.kinds.iter().find(|kind| kind.key == toy.kind);
                let kind = kind.map(|kind| format!("{} {}", style::glyph(kind.icon), pips(kind.points)));
                let card = toy.figure.map(|figure| format!("No. {figure}"));
                let detail = card.into_iter().chain(kind).collect::<Vec<_>>().join("  ");
                if tile(ui, Portrait::of(ui.ctx(), &toy.name), &toy.name, &detail, is_chosen).clicked() {
                    self.draft = Some(Draft::of(toy.clone(), false));
                }
            }
            for card in unclaimed {
                let is_chosen = chosen.as_ref().is_some_and(|chosen| chosen.figure == Some(card.figure));
                if tile(ui, Some(card.portrait), &format!("Card {}", card.figure), "Who is this?", is_chosen).clicked()
                {
                    self.offer(card.figure, model);
                }
            }
        });
    }

    fn edit(&mut self, ui: &mut Ui, model: &Model, card: Option<&SeenCard>, commands: &mut Commands) {
        let Some(mut draft) = self.draft.take() else { return widgets::hint(ui, "Press a toy to change it.") };
        let kept = model.toy_box.toys.iter().find(|toy| toy.id == draft.toy.id);
        let live = card.filter(|_| draft.takes_picture).map(|card| card.portrait);
        let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 150.0), Sense::hover());
        paint_portrait(ui, live.or_else(|| Portrait::of(ui.ctx(), &kept?.name)), place);
        ui.horizontal(|ui| {
            widgets::name_field(ui, &mut draft.toy.name, "The toy's name", 270.0);
            if widgets::known_as(ui.button("🎲"), "Another name").on_hover_text("Another name").clicked() {
                draft.toy.name = self.fresh_name(model);
            }
        });
        if draft.toy.figure.is_none_or(|figure| !matches!(Team::of_figure(figure), Team::BOSS | Team::ENEMY)) {
            ui.horizontal_wrapped(|ui| {
                for kind in &self.kinds {
                    if kind_tile(ui, kind, kind.key == draft.toy.kind).clicked() {
                        draft.toy.kind.clone_from(&kind.key);
                    }
                }
            });
        }
        ui.horizontal(|ui| {
            let mut figure = draft.toy.figure.unwrap_or_default();
            let words = |figure: f64, _| if figure < 1.0 { "none".into() } else { figure.to_string() };
            ui.add(DragValue::new(&mut figure).range(0..=99).speed(0.05).prefix("Card ").custom_formatter(words));
            draft.toy.figure = Some(figure).filter(|figure| *figure > 0);
            ui.add_enabled(card.is_some(), egui::Checkbox::new(&mut draft.takes_picture, "Take its picture"));
        });
        let label = if draft.is_deleting { "Yes, delete it and its picture" } else { "Delete this toy" };
        if let Some(toy) = kept.filter(|_| ui.button(label).clicked())
            && std::mem::replace(&mut draft.is_deleting, true)
        {
            return commands.push(Command::DeleteToy(toy.clone()));
        }
        self.draft = Some(draft);
    }
}

fn seen_cards(model: &Model) -> Vec<SeenCard> {
    let Some(backdrop) = model.backdrop().filter(|backdrop| backdrop.trouble.is_none()) else { return Vec::new() };
    let size = vec2(backdrop.size.0 as f32, backdrop.size.1 as f32);
    let seen = model.observation.table.pieces.iter().filter(|piece| piece.seen).filter_map(|piece| {
        let square = portrait_square(backdrop.camera?, piece.at)?;
        let [left, top, side] = square.map(|pixels| pixels as f32);
        let part = Rect::from_min_size(pos2(left / size.x, top / size.y), Vec2::splat(side) / size);
        Some(SeenCard { figure: piece.figure()?, square, portrait: Portrait { texture: backdrop.texture, part } })
    });
    let mut cards: Vec<_> = seen.collect();
    cards.sort_by_key(|card| card.figure);
    cards
}

fn paint_portrait(ui: &Ui, portrait: Option<Portrait>, place: Rect) {
    let radius = place.size().min_elem() / 2.0;
    match portrait {
        Some(portrait) => portrait.paint(ui.painter(), place.center(), radius),
        None => symbols::glyph(ui.painter(), place.center(), radius, "?", FAINT),
    }
}

fn tile(ui: &mut Ui, portrait: Option<Portrait>, name: &str, detail: &str, is_chosen: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(TILE, Sense::click());
    let edge = if is_chosen { Stroke::new(4.0, ACCENT) } else { Stroke::NONE };
    ui.painter().rect(place, 12, CARD, edge, StrokeKind::Inside);
    paint_portrait(ui, portrait, place.shrink(10.0).with_max_y(place.top() + 120.0));
    for (text, size, colour, rise) in [(name, 19.0, LIGHT, 40.0), (detail, 15.0, FAINT, 18.0)] {
        let line = lettering::one_line(ui.painter(), text, size, colour, place.width() - 10.0);
        ui.painter().galley(place.center_bottom() - vec2(0.0, rise) - line.size() / 2.0, line, colour);
    }
    widgets::known_as(response, name)
}

fn kind_tile(ui: &mut Ui, kind: &HeroKind, is_chosen: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(104.0, 88.0), Sense::click());
    let fill = if is_chosen { ACCENT } else { BUTTON };
    ui.painter().rect_filled(place, 10, fill);
    for (text, size, drop) in
        [(style::glyph(kind.icon), 40.0, 26.0), (&kind.title, 16.0, 58.0), (&pips(kind.points), 16.0, 76.0)]
    {
        symbols::glyph(ui.painter(), place.center_top() + vec2(0.0, drop), size, text, style::ink_on(fill));
    }
    widgets::known_as(response, &kind.title)
}
