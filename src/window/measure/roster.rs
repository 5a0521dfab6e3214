//! Makes the roster: click a figure on the table, and say what it is.

use std::collections::BTreeMap;

use egui::{DragValue, Grid, TextEdit, Ui};

use tablesight_core::geometry::{Length, LengthError, Units};
use tablesight_core::text::{Name, sentence};
use tablesight_games::Seat;
use tablesight_games::any::{Behaviour, MOST_SIDES, ModelCard, Roster, Side};

use crate::window::command::{Command, Commands, GameCommand};
use crate::window::widgets::{self, TextField};

#[derive(Default)]
pub struct RosterEditor {
    draft: Option<Draft>,
    /// The model that was kept last, which the next may copy.
    last: Option<Draft>,
    has_opened: bool,
    side_names: BTreeMap<Seat, String>,
    squad_gap: TextField,
    marker_gap: TextField,
    file: TextField,
}

/// A model as it is being typed.
#[derive(Clone)]
struct Draft {
    figure: u8,
    seat: Seat,
    behaviour: Behaviour,
    name: String,
    base: String,
    height: String,
    stride: String,
    ranges: String,
    squad: String,
    problem: Option<String>,
}

impl Draft {
    fn of(roster: &Roster, figure: u8, units: Units) -> Self {
        let (seat, card) = roster.card(figure);
        // Rounding must not change a length that nobody touches.
        let typed = |length: Length| {
            let brief = units.show_briefly(length.mm());
            if brief.parse().is_ok_and(|read: Length| (read.mm() - length.mm()).abs() < 1e-3) {
                brief
            } else {
                length.to_string()
            }
        };
        let ranges: Vec<String> =
            card.ranges.iter().map(|(name, range)| format!("{} {}", name.0, typed(*range))).collect();
        Self {
            figure,
            seat,
            behaviour: card.behaviour,
            name: card.name.0,
            base: card.base.to_string(),
            height: typed(card.height),
            stride: typed(card.stride),
            ranges: ranges.join("\n"),
            squad: card.squad.0,
            problem: None,
        }
    }

    fn card(&self) -> Result<ModelCard, String> {
        let length = |text: &str| text.parse().map_err(|error: LengthError| error.to_string());
        let lines = self.ranges.lines().map(str::trim).filter(|line| !line.is_empty());
        Ok(ModelCard {
            figure: self.figure,
            name: Name::cut_to_fit(&self.name),
            base: self.base.parse()?,
            height: length(&self.height)?,
            stride: length(&self.stride)?,
            ranges: lines.map(named_range).collect::<Result<_, _>>()?,
            behaviour: self.behaviour,
            squad: Name::cut_to_fit(&self.squad),
        })
    }
}

/// "rifle 24 in". The name may hold digits too.
fn named_range(line: &str) -> Result<(Name, Length), String> {
    let mut splits = line.match_indices([' ', ':', '=']).map(|(at, _)| (&line[..at], &line[at + 1..]));
    let read = splits.find_map(|(name, length)| {
        Some((Name::cut_to_fit(name.trim_end_matches([' ', ':', '='])), length.parse().ok()?))
    });
    read.ok_or_else(|| {
        format!("\"{line}\" is not a range. Write a name and a length on each line, such as rifle 24 in")
    })
}

impl RosterEditor {
    pub fn open(&mut self, roster: &Roster, figure: Option<u8>, units: Units) {
        self.draft = figure.map(|figure| Draft::of(roster, figure, units));
    }

    pub fn panel(&mut self, ui: &mut Ui, roster: &Roster, selected: Option<u8>, units: Units, commands: &mut Commands) {
        if !std::mem::replace(&mut self.has_opened, true) {
            self.open(roster, selected, units);
        }
        let mut changed = roster.clone();
        if self.draft.is_some() {
            self.model(ui, &mut changed);
        } else {
            self.sides(ui, &mut changed, units, commands);
        }
        if changed != *roster {
            commands.push(GameCommand::Enlist(changed).into());
        }
    }

    fn model(&mut self, ui: &mut Ui, roster: &mut Roster) {
        let Some(mut draft) = self.draft.take() else { return };
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut draft.figure).range(1..=99).speed(0.05).prefix("No. "));
            if let Some(last) = self.last.as_ref().filter(|_| ui.button("Same as the last").clicked()) {
                draft = Draft { figure: draft.figure, name: draft.name.clone(), ..last.clone() };
            }
        });
        Grid::new("model").num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
            let Draft { name, base, height, stride, squad, ranges, .. } = &mut draft;
            for (label, text) in [
                ("Name", name),
                ("Base", base),
                ("Height", height),
                ("Move", stride),
                ("Squad", squad),
                ("Ranges", ranges),
            ] {
                let field = match label {
                    "Ranges" => TextEdit::multiline(text).desired_rows(2).hint_text("pistol 12 in\nrifle 24 in"),
                    _ => TextEdit::singleline(text),
                };
                let label = ui.label(label);
                ui.add(field.char_limit(2000).margin(6.0).desired_width(f32::INFINITY)).labelled_by(label.id);
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            let sides: Vec<String> = (0..roster.sides.len()).map(|seat| roster.side_name(seat)).collect();
            let sides: Vec<&str> = sides.iter().map(String::as_str).collect();
            draft.seat = widgets::drop_down(ui, "Side", &sides, draft.seat, 160.0).unwrap_or(draft.seat);
            let now =
                Behaviour::ALL.iter().position(|(_, behaviour)| *behaviour == draft.behaviour).unwrap_or_default();
            let picked = widgets::drop_down(ui, "Behaviour", &Behaviour::ALL.map(|(word, _)| word), now, 140.0);
            draft.behaviour = Behaviour::ALL[picked.unwrap_or(now)].1;
        });
        draft.problem.iter().for_each(|problem| widgets::warning(ui, problem));
        if widgets::main_button(ui, "✔", "Keep this model").clicked() {
            let mut changed = roster.clone();
            let put = draft.card().map(|card| changed.put(draft.seat, card));
            draft.problem =
                put.and_then(|()| changed.check().map_err(|problem| problem.message)).err().map(|why| sentence(&why));
            if draft.problem.is_none() {
                *roster = changed;
                return self.last = Some(draft);
            }
        }
        let (cancel, remove) =
            ui.horizontal(|ui| (ui.button("Cancel").clicked(), ui.button("Take off the roster").clicked())).inner;
        if remove {
            roster.remove(draft.figure);
        }
        self.draft = (!cancel && !remove).then_some(draft);
    }

    fn sides(&mut self, ui: &mut Ui, roster: &mut Roster, units: Units, commands: &mut Commands) {
        widgets::hint(ui, "Click a figure on the table to say what it is.");
        let mut opened = None;
        for seat in 0..roster.sides.len() {
            let shown = roster.side_name(seat);
            let side = &mut roster.sides[seat];
            widgets::card(ui, |ui| {
                ui.horizontal(|ui| {
                    let mut name = self.side_names.remove(&seat).unwrap_or_else(|| shown.clone());
                    if widgets::name_field(ui, &mut name, &format!("Side {}'s name", seat + 1), 150.0).has_focus() {
                        self.side_names.insert(seat, name);
                    } else if name != shown {
                        side.name = Name::cut_to_fit(&name);
                    }
                    ui.checkbox(&mut side.computer, "Computer");
                });
                ui.horizontal_wrapped(|ui| {
                    for card in &side.models {
                        opened = ui.button(widgets::words(&card.title())).clicked().then_some(card.figure).or(opened);
                    }
                });
            });
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button("Add a model").clicked() {
                opened = (1..=99).find(|figure| roster.cards().all(|(_, card)| card.figure != *figure));
            }
            if roster.sides.len() < MOST_SIDES && ui.button("Add a side").clicked() {
                roster.sides.push(Side::default());
            }
            if matches!(&roster.sides[..], [_, .., last] if last.models.is_empty())
                && ui.button("One side fewer").clicked()
            {
                roster.sides.pop();
            }
            if ui.button("Print the markers").clicked() {
                commands.push(Command::PrintKitFor(roster.setup().into()));
            }
        });
        for (field, gap, words) in [
            (&mut self.squad_gap, &mut roster.squad_gap, "A squad keeps within"),
            (&mut self.marker_gap, &mut roster.marker_gap, "A marker counts within"),
        ] {
            *gap = field.show(ui, &format!("{words} {}", units.show_briefly(gap.mm())), "2 in", "Set").unwrap_or(*gap);
        }
        commands.extend(self.file.show_for_file(ui, "Open a roster or a sheet…", "~/army.csv"));
        if opened.is_some() {
            self.open(roster, opened, units);
        }
    }
}
