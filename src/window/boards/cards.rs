//! Adding, changing and importing a game's cards.

use egui::{Button, Frame, Label, RichText, ScrollArea, TextEdit, Ui, WidgetInfo};

use tablesight_core::text::{counted, sentence};
use tablesight_games::cards::{self, Card, Category, FieldKind};
use tablesight_games::{EditableGame, Problem, Tone};
use tablesight_overlay::style;

use super::report::{Report, replacing};
use crate::window::command::{BoardCommand, Command, Commands};
use crate::window::message::Message;
use crate::window::model::Model;
use crate::window::widgets::{self, TextField, drop_down};

const ROW_HEIGHT: f32 = 40.0;
const FIELD_WIDTH: f32 = 150.0;
const MOST_UNDOS: usize = 50;

pub struct CardScreen {
    game: EditableGame,
    examples: Vec<Card>,
    /// What is typed in each of the form's fields.
    typed: Vec<String>,
    extras: Vec<Extra>,
    /// The saved card that the form was filled from, which saving replaces.
    changing: Option<Card>,
    fault: Option<String>,
    file: TextField,
    /// On the file that was read last.
    pub report: Option<Report>,
    /// The collection before each change, the latest last.
    pub earlier: Vec<Vec<Card>>,
}

/// A category and its number, which the users add to an open form.
#[derive(Default)]
struct Extra {
    name: String,
    number: String,
    /// `None` until it is ticked or unticked: the saved cards decide.
    lower_wins: Option<bool>,
}

impl Extra {
    /// `lower` are the saved cards' categories in which the lower number wins.
    fn category(&self, lower: &[Category]) -> Category {
        let typed = Category::of(&self.name);
        let is_usual = typed.lower_wins || lower.iter().any(|saved| saved.is(&typed));
        Category { lower_wins: self.lower_wins.unwrap_or(is_usual), ..typed }
    }
}

fn text_field(ui: &mut Ui, text: &mut String, label: &str, example: &str) {
    let field =
        ui.add(TextEdit::singleline(text).hint_text(example).char_limit(200).margin(5.0).desired_width(FIELD_WIDTH));
    field.widget_info(|| WidgetInfo { label: Some(label.into()), ..WidgetInfo::text_edit(true, &*text, &*text, "") });
}

impl CardScreen {
    pub fn new(game: EditableGame, model: &Model) -> Self {
        let mut screen = Self {
            game,
            examples: game.examples(),
            typed: Vec::new(),
            extras: Vec::new(),
            changing: None,
            fault: None,
            file: TextField::default(),
            report: None,
            earlier: Vec::new(),
        };
        screen.fill(&model.user_content.cards(game).last().cloned().unwrap_or_default());
        screen.clear();
        screen
    }

    pub fn remember(&mut self, collection: Vec<Card>) {
        if self.earlier.len() == MOST_UNDOS {
            self.earlier.remove(0);
        }
        self.earlier.push(collection);
    }

    fn fill(&mut self, card: &Card) {
        let form = self.game.form();
        self.typed = form.fields.iter().map(|field| card.text(field.key)).collect();
        let extra = |key: &String| Extra { name: Category::of(key).name, number: card.text(key), lower_wins: None };
        self.extras = card.0.keys().filter(|key| form.field(key).is_none()).map(extra).collect();
        self.changing = None;
        self.fault = None;
    }

    /// Ready for the next card of the same pack: its headings, choices and words other than the name stay.
    fn clear(&mut self) {
        for (index, (field, text)) in self.game.form().fields.iter().zip(&mut self.typed).enumerate() {
            if index == 0 || matches!(field.kind, FieldKind::Whole(_) | FieldKind::Flag) {
                text.clear();
            }
        }
        for extra in &mut self.extras {
            extra.number.clear();
            extra.lower_wins = None;
        }
        self.changing = None;
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        widgets::toolbar(ui, |ui| {
            if ui.button("Back").clicked() {
                commands.push(BoardCommand::Close.into());
            }
            ui.separator();
            if ui.add_enabled(!self.earlier.is_empty(), Button::new("Undo")).clicked() {
                commands.push(BoardCommand::UndoCards(self.game).into());
            }
        });
        let lower = cards::won_by_lower(model.user_content.cards(self.game));
        let fault = self.fault.clone();
        let mut added = false;
        let label = if self.changing.is_some() { "Save the card" } else { "Add the card" };
        let foot = |ui: &mut Ui| {
            if let Some(fault) = &fault {
                widgets::warning(ui, fault);
            }
            added = widgets::main_button(ui, "✚", label).clicked();
        };
        widgets::side_panel(ui, foot, |ui| self.form(ui, &lower));
        if added {
            self.fault = self.add(model, &lower, commands).err().map(|why| sentence(&why.to_string()));
        }
        widgets::stage(ui, |ui| _ = Frame::new().inner_margin(16).show(ui, |ui| self.collection(ui, model, commands)));
    }

    fn form(&mut self, ui: &mut Ui, lower: &[Category]) {
        ui.heading("A card");
        for (field, text) in self.game.form().fields.iter().zip(&mut self.typed) {
            let input = |ui: &mut Ui| match field.kind {
                FieldKind::Text | FieldKind::Whole(_) => {
                    text_field(ui, text, field.title, if field.required { "" } else { "optional" })
                }
                FieldKind::Choice(choices) => {
                    let words: Vec<&str> = [""].into_iter().chain(choices.iter().map(|words| words[0])).collect();
                    let now = words.iter().position(|word| word == text).unwrap_or_default();
                    drop_down(ui, field.title, &words, now, FIELD_WIDTH)
                        .into_iter()
                        .for_each(|picked| *text = words[picked].into());
                }
                FieldKind::Flag => {
                    let mut on = text == "yes";
                    let tick = ui.checkbox(&mut on, "");
                    tick.widget_info(|| WidgetInfo::selected(egui::Role::CheckBox, true, on, field.title));
                    *text = if on { "yes" } else { "" }.into();
                }
            };
            widgets::row(ui, |ui| _ = ui.horizontal(|ui| ui.add(Label::new(field.title).wrap())), input);
        }
        if self.game.form().open && self.extras.last().is_none_or(|last| !last.name.is_empty()) {
            self.extras.push(Default::default());
        }
        for (place, extra) in (1..).zip(&mut self.extras) {
            let left = |ui: &mut Ui| text_field(ui, &mut extra.name, &format!("Category {place}"), "Category");
            widgets::row(ui, left, |ui| text_field(ui, &mut extra.number, &format!("Number {place}"), "Number"));
            if extra.name.is_empty() {
                continue;
            }
            let mut on = extra.category(lower).lower_wins;
            let tick = ui.checkbox(&mut on, RichText::new("Lower wins").small());
            tick.widget_info(|| WidgetInfo::selected(egui::Role::CheckBox, true, on, format!("Lower wins {place}")));
            if tick.changed() {
                extra.lower_wins = Some(on);
            }
        }
    }

    fn add(&mut self, model: &Model, lower: &[Category], commands: &mut Commands) -> Result<(), Problem> {
        if let Some(extra) = self.extras.iter().find(|extra| extra.name.trim().is_empty() && !extra.number.is_empty()) {
            return Err(Problem::new(format!("{} has no category. Type one beside it", extra.number)));
        }
        let form = self.game.form();
        let headings: Vec<_> = self.extras.iter().map(|extra| extra.category(lower).heading()).collect();
        let fields = form.fields.iter().zip(&self.typed).map(|(field, text)| (field.key, text.as_str()));
        let extras =
            headings.iter().zip(&self.extras).map(|(heading, extra)| (heading.as_str(), extra.number.as_str()));
        let card = form.card(fields.chain(extras))?;
        self.game.summary(&card)?;
        let mut all = model.user_content.cards(self.game).to_vec();
        let mut replaced = Vec::new();
        match all.iter().position(|saved| Some(saved) == self.changing.as_ref()) {
            Some(place) => all[place] = card,
            None => replaced = cards::add(&mut all, [card]),
        }
        for extra in self.extras.iter().filter(|extra| extra.lower_wins.is_some()) {
            cards::set_winner(&mut all, &extra.category(lower));
        }
        if !replaced.is_empty() {
            commands.push(Command::Say(Some(Message::News(replacing(replaced)))));
        }
        commands.push(BoardCommand::SetCards(self.game, all).into());
        self.clear();
        Ok(())
    }

    fn collection(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let own = model.user_content.cards(self.game);
        let title = if own.is_empty() {
            "Add your own cards".into()
        } else {
            format!("You have added {}", counted(own.len(), "card"))
        };
        ui.label(RichText::new(title).size(30.0));
        commands.extend(self.file.show_for_file(ui, "Import an Excel, LibreOffice or CSV sheet…", "~/cards.xlsx"));
        for fault in model.user_content.faults(self.game) {
            widgets::warning(ui, fault);
        }
        self.report.take_if(|report| report.show(ui));
        let rows = own.len() + 1 + self.examples.len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows, |ui, shown| {
            for row in shown {
                ui.allocate_ui(egui::vec2(ui.available_width(), ROW_HEIGHT), |ui| {
                    ui.set_min_height(ROW_HEIGHT);
                    match row.checked_sub(own.len()) {
                        None => self.row(ui, &own[row], Some((own, row)), commands),
                        Some(0) => _ = ui.heading("Examples, with numbers that we made up"),
                        Some(example) => self.row(ui, &self.examples[example - 1].clone(), None, commands),
                    }
                });
            }
        });
    }

    /// `own` is the collection that the card is in and its place there, unless it is an example.
    fn row(&mut self, ui: &mut Ui, card: &Card, own: Option<(&[Card], usize)>, commands: &mut Commands) {
        let name = card.name();
        let summary = self.game.summary(card);
        let words = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(widgets::words(&name)).truncate());
            let detail = match summary {
                Ok(summary) => widgets::words(&summary),
                Err(why) => RichText::new(sentence(&why.to_string())).color(style::of_tone(Tone::Doubt)),
            };
            ui.add(Label::new(detail.small()).truncate());
        };
        widgets::row(ui, words, |ui| {
            let mut pressed = |deed: &str| widgets::known_as(ui.button(deed), &format!("{deed} {name}")).clicked();
            let removed = own.filter(|_| pressed("Remove"));
            // A removed card is left in the form, so that one press brings it back.
            if pressed(if own.is_some() { "Change" } else { "Copy" }) || removed.is_some() {
                self.fill(card);
                self.changing = own.filter(|_| removed.is_none()).map(|_| card.clone());
            }
            let rest = |(own, place): (&[Card], usize)| [&own[..place], &own[place + 1..]].concat();
            commands.extend(removed.map(|own| BoardCommand::SetCards(self.game, rest(own)).into()));
        });
    }
}
