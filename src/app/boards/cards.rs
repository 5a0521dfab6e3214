//! Adding, changing and importing a game's cards.

use egui::{Frame, Label, RichText, ScrollArea, TextEdit, Ui, WidgetInfo};

use super::{BoardCommand, Game};
use crate::app::command::{Command, Commands};
use crate::app::game::options::drop_down;
use crate::app::model::{Model, sentence};
use crate::app::widgets::{self, Field};
use crate::games::cards::{self, Card, Kind};
use crate::games::{Problem, Tone};
use crate::overlay::style;
use crate::text::counted;

const ROW_HEIGHT: f32 = 40.0;
const FIELD_WIDTH: f32 = 150.0;

pub struct CardScreen {
    game: Game,
    examples: Vec<Card>,
    /// What is typed in each of the form's fields.
    typed: Vec<String>,
    /// The headings and numbers that the users add to an open form.
    extras: Vec<[String; 2]>,
    /// The saved card that the form was filled from, which saving replaces.
    changing: Option<Card>,
    fault: Option<String>,
    file: Field,
}

fn text_field(ui: &mut Ui, text: &mut String, label: &str, example: &str) {
    let field =
        ui.add(TextEdit::singleline(text).hint_text(example).char_limit(200).margin(5.0).desired_width(FIELD_WIDTH));
    field.widget_info(|| WidgetInfo { label: Some(label.into()), ..WidgetInfo::text_edit(true, &*text, &*text, "") });
}

impl CardScreen {
    pub fn new(game: Game, model: &Model) -> Self {
        let (typed, extras, changing, fault, file) = Default::default();
        let mut screen = Self { game, examples: game.examples(), typed, extras, changing, fault, file };
        screen.fill(&model.shelves.cards(game).last().cloned().unwrap_or_default());
        screen.clear();
        screen
    }

    fn fill(&mut self, card: &Card) {
        let form = self.game.form();
        self.typed = form.fields.iter().map(|field| card.text(field.key)).collect();
        self.extras =
            card.0.keys().filter(|key| form.field(key).is_none()).map(|key| [key.clone(), card.text(key)]).collect();
        (self.changing, self.fault) = (None, None);
    }

    /// Ready for the next card of the same pack: its headings, choices and words other than the name stay.
    fn clear(&mut self) {
        for (index, (field, text)) in self.game.form().fields.iter().zip(&mut self.typed).enumerate() {
            if index == 0 || matches!(field.kind, Kind::Whole(_) | Kind::Flag) {
                text.clear();
            }
        }
        self.extras.iter_mut().for_each(|[_, number]| number.clear());
        self.changing = None;
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        widgets::toolbar(ui, |ui| commands.extend(ui.button("Back").clicked().then(|| BoardCommand::Close.into())));
        let (fault, mut added) = (self.fault.clone(), false);
        let label = if self.changing.is_some() { "Save the card" } else { "Add the card" };
        let foot = |ui: &mut Ui| {
            fault.iter().for_each(|fault| widgets::warning(ui, fault));
            added = widgets::main_button(ui, "✚", label).clicked();
        };
        widgets::side_panel(ui, foot, |ui| self.form(ui));
        if added {
            self.fault = self.add(model, commands).err().map(|why| sentence(&why.to_string()));
        }
        widgets::stage(ui, |ui| _ = Frame::new().inner_margin(16).show(ui, |ui| self.collection(ui, model, commands)));
    }

    fn form(&mut self, ui: &mut Ui) {
        ui.heading("A card");
        for (field, text) in self.game.form().fields.iter().zip(&mut self.typed) {
            let input = |ui: &mut Ui| match field.kind {
                Kind::Text | Kind::Whole(_) => {
                    text_field(ui, text, field.title, if field.required { "" } else { "optional" })
                }
                Kind::Choice(choices) => {
                    let words: Vec<&str> = [""].into_iter().chain(choices.iter().map(|words| words[0])).collect();
                    let now = words.iter().position(|word| word == text).unwrap_or_default();
                    drop_down(ui, field.title, &words, now, FIELD_WIDTH)
                        .into_iter()
                        .for_each(|picked| *text = words[picked].into());
                }
                Kind::Flag => {
                    let mut on = text == "yes";
                    let tick = ui.checkbox(&mut on, "");
                    tick.widget_info(|| WidgetInfo::selected(egui::Role::CheckBox, true, on, field.title));
                    *text = if on { "yes" } else { "" }.into();
                }
            };
            widgets::row(ui, |ui| _ = ui.horizontal(|ui| ui.add(Label::new(field.title).wrap())), input);
        }
        if self.game.form().open && self.extras.last().is_none_or(|[heading, _]| !heading.is_empty()) {
            self.extras.push(Default::default());
        }
        for (place, [heading, number]) in (1..).zip(&mut self.extras) {
            let left = |ui: &mut Ui| text_field(ui, heading, &format!("Category {place}"), "Category");
            widgets::row(ui, left, |ui| text_field(ui, number, &format!("Number {place}"), "Number"));
        }
    }

    fn add(&mut self, model: &Model, commands: &mut Commands) -> Result<(), Problem> {
        if let Some([_, number]) =
            self.extras.iter().find(|[heading, number]| heading.trim().is_empty() && !number.is_empty())
        {
            return Err(Problem::new(format!("{number} has no category. Type one beside it")));
        }
        let form = self.game.form();
        let fields = form.fields.iter().zip(&self.typed).map(|(field, text)| (field.key, text.as_str()));
        let card =
            form.card(fields.chain(self.extras.iter().map(|[heading, number]| (heading.as_str(), number.as_str()))))?;
        self.game.summary(&card)?;
        let mut all = model.shelves.cards(self.game).to_vec();
        match all.iter().position(|saved| Some(saved) == self.changing.as_ref()) {
            Some(place) => all[place] = card,
            None => cards::add(&mut all, [card]),
        }
        commands.push(BoardCommand::SetCards(self.game, all).into());
        self.clear();
        Ok(())
    }

    fn collection(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let own = model.shelves.cards(self.game);
        let title = if own.is_empty() {
            "Add your own cards".into()
        } else {
            format!("You have added {}", counted(own.len(), "card"))
        };
        ui.label(RichText::new(title).size(30.0));
        let open = |text: &str| Ok(Command::OpenFile(widgets::typed_path(text)));
        let label = "From a spreadsheet: drop its CSV file here, or type its path";
        commands.extend(self.file.show_with(ui, label, "~/cards.csv", "Import", open));
        commands.extend(ui.button("Browse…").clicked().then_some(Command::Browse));
        let rows = own.len() + 1 + self.examples.len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows, |ui, shown| {
            for row in shown {
                ui.allocate_ui(egui::vec2(ui.available_width(), ROW_HEIGHT), |ui| {
                    ui.set_min_height(ROW_HEIGHT);
                    match row.checked_sub(own.len()) {
                        None => self.row(ui, &own[row], Some(own), commands),
                        Some(0) => _ = ui.heading("Examples, with numbers that we made up"),
                        Some(example) => self.row(ui, &self.examples[example - 1].clone(), None, commands),
                    }
                });
            }
        });
    }

    /// `own` is the collection that the card is in, unless it is an example.
    fn row(&mut self, ui: &mut Ui, card: &Card, own: Option<&[Card]>, commands: &mut Commands) {
        let (name, summary) = (card.name(), self.game.summary(card));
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
            let rest = |own: &[Card]| own.iter().filter(|other| *other != card).cloned().collect();
            commands.extend(removed.map(|own| BoardCommand::SetCards(self.game, rest(own)).into()));
        });
    }
}
