//! The new-game screen. Everything has a ready answer, so Start alone will do.

mod seats;
mod squad;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::{Frame, RichText, ScrollArea, Ui};

use tablesight_core::text::sentence;
use tablesight_games::{Choices, EditorSupport, Menu, Purpose, Rules, Seat, Setup, Strength, registry};
use tablesight_kit::{Kit, Paper};
use tablesight_referee::{DiceSource, GameStart};
use tablesight_runtime::game_files;
use tablesight_runtime::game_kit::starter_kit;
use tablesight_runtime::settings::Settings;
use tablesight_runtime::toys::Toy;
use tablesight_runtime::user_content::UserContent;

use super::options;
use crate::window::boards;
use crate::window::command::{Command, Commands, GameCommand, Place};
use crate::window::model::Model;
use crate::window::widgets::{self, TextField};

/// The GAME, and the option that makes it.
pub const STARTER: &str = "starter";

pub struct NewGame {
    rules: &'static dyn Rules,
    menu: Menu,
    /// The cards from which the menu was made.
    user_content: UserContent,
    choices: Choices,
    /// The toys and the cards in use when the toys last took their places.
    brought: (Vec<Toy>, Vec<u8>),
    /// It takes the place of the menu.
    file: Option<GameFile>,
    typed_path: TextField,
    /// Each game's title, in the registry's order.
    titles: Vec<String>,
    computers: BTreeMap<Seat, Strength>,
    pub practice: bool,
    /// `None` until it is chosen.
    dice: Option<DiceSource>,
    /// Unlike the other choices, it holds for one game only.
    pub keep_footage: bool,
    /// Why Start did not work.
    problem: Option<String>,
}

struct GameFile {
    path: PathBuf,
    setup: Setup,
    title: String,
    seats: Vec<String>,
    has_special_dice: bool,
    /// What its sheet of cards left out.
    notes: Vec<String>,
}

impl NewGame {
    pub fn new(model: &Model, practice: bool) -> Self {
        let rules = registry::GAMES[0];
        let mut screen = Self {
            rules,
            menu: rules.menu(&[]),
            user_content: model.user_content.clone(),
            choices: Choices::default(),
            brought: Default::default(),
            file: None,
            typed_path: TextField::default(),
            titles: registry::GAMES.iter().map(|rules| rules.menu(&[]).title).collect(),
            computers: BTreeMap::new(),
            practice,
            dice: None,
            keep_footage: false,
            problem: None,
        };
        screen.choose(rules, &model.settings);
        let sees_starter = !practice && model.observation.table.pieces.iter().any(|piece| piece.id.is_one_sided());
        if sees_starter && !screen.is_starter() {
            screen.choices.options.push(STARTER.into());
            screen.refit();
        }
        screen
    }

    /// Chooses a GAME as the command line names it.
    pub fn choose_named(&mut self, game: &str, with: &[String], settings: &Settings) -> Result<()> {
        let Some((rules, mut options)) = registry::find_built_in(game) else {
            return self.choose_file(game.as_ref(), with);
        };
        self.choose(rules, settings);
        options.extend(with.iter().map(|option| registry::tidy(option)));
        self.choices.options = options;
        self.refit();
        Ok(())
    }

    pub fn choose_file(&mut self, path: &Path, with: &[String]) -> Result<()> {
        let (setup, notes) = game_files::read_with_notes(path, with, Purpose::Play)?;
        let game = setup.start()?.view();
        let seats = game.seats.into_iter().map(|seat| seat.name).collect();
        let has_special_dice = registry::find(&setup.rules)?.menu(&[]).has_special_dice;
        self.file = Some(GameFile { path: path.into(), setup, title: game.title, seats, has_special_dice, notes });
        self.problem = None;
        Ok(())
    }

    /// The chosen game's boards and cards, unless a game file has taken its place.
    pub fn editor_support(&self) -> Option<&'static dyn EditorSupport> {
        self.rules.editor_support().filter(|_| self.file.is_none())
    }

    fn is_starter(&self) -> bool {
        self.file.is_none() && self.choices.options.iter().any(|option| option == STARTER)
    }

    /// Begins with whoever played this game last.
    fn choose(&mut self, rules: &'static dyn Rules, settings: &Settings) {
        self.rules = rules;
        self.file = None;
        self.brought = Default::default();
        self.choices = settings.players.get(rules.name()).cloned().unwrap_or_default();
        self.refit();
    }

    /// Brings the menu into line with the options, and the seats into line with the menu.
    fn refit(&mut self) {
        self.menu = self.user_content.menu(self.rules, &self.choices.options);
        self.choices.options.retain(|name| self.menu.options.iter().any(|option| option.name == *name));
        let seats = self.choices.seats.len().clamp(*self.menu.seats.start(), *self.menu.seats.end());
        seats::fill(&mut self.choices, &self.menu, seats);
        self.problem = None;
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if self.user_content != model.user_content {
            self.user_content = model.user_content.clone();
            self.refit();
        }
        let figures = self.choices.seats.iter().flat_map(|seat| &seat.members).map(|member| member.figure).collect();
        let present = (model.toy_box.toys.clone(), figures);
        if self.brought != present {
            squad::bring_toys(&mut self.choices, &self.menu, &model.toy_box);
            self.brought = present;
        }
        widgets::toolbar(ui, |ui| {
            if ui.button("Home").clicked() {
                commands.push(Command::Go(Place::Home));
            }
            ui.separator();
            for (&rules, title) in registry::GAMES.iter().zip(self.titles.clone()) {
                let tab = widgets::toggle(ui, self.file.is_none() && rules.name() == self.rules.name(), &title);
                if widgets::known_as(tab, &format!("Play {title}")).clicked() {
                    self.choose(rules, &model.settings);
                }
            }
        });
        let problem = self.problem.clone();
        let mut started = false;
        let label = if self.practice { "Start" } else { "Next: lay the table" };
        let foot = |ui: &mut Ui| {
            if let Some(problem) = &problem {
                widgets::warning(ui, problem);
            }
            started = widgets::main_button(ui, "➜", label).clicked();
        };
        widgets::side_panel(ui, foot, |ui| self.how(ui, model, commands));
        widgets::stage(ui, |ui| {
            let page = |ui: &mut Ui| Frame::new().inner_margin(16).show(ui, |ui| self.who(ui, model, commands));
            ScrollArea::vertical().auto_shrink(false).show(ui, page);
        });
        if started {
            self.problem = self.start(model, commands).err().map(|error| sentence(&format!("{error:#}")));
        }
    }

    fn how(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if self.is_starter() && !self.practice {
            self.print_starter(ui, model, commands);
        }
        ui.heading("Where?");
        ui.horizontal(|ui| {
            for (practice, label) in [(false, "On the table"), (true, "On the screen")] {
                if widgets::toggle(ui, self.practice == practice, label).clicked() {
                    self.practice = practice;
                }
            }
        });
        let place = match self.practice {
            true => "Practice: drag the pieces. No camera or printer is needed.",
            false => "The camera watches your own figures.",
        };
        widgets::hint(ui, place);
        ui.heading("How?");
        self.dice = options::dice(ui, self.dice(model), self.can_read_dice()).or(self.dice);
        options::effects(ui, model, commands);
        if !self.practice {
            options::footage(ui, &mut self.keep_footage);
        }
        widgets::hint(ui, "The moves are always saved, on this computer only.");
        if !self.practice && ui.button("Print this game's kit").clicked() {
            match self.setup(model) {
                Ok(setup) => commands.push(Command::PrintKitFor(setup.into())),
                Err(error) => self.problem = Some(sentence(&format!("{error:#}"))),
            }
        }
        if ui.button("Our toys").clicked() {
            commands.push(Command::Go(Place::Toys));
        }
        ui.heading("Your own game file");
        commands.extend(self.typed_path.show_for_file(ui, "Choose a game file…", "~/our-game.toml"));
    }

    fn print_starter(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let is_next = model.kit.is_none() && model.observation.camera.is_none();
        let button = if is_next { widgets::main_button } else { widgets::big_button };
        if button(ui, "▤", "Print the two pages").clicked() {
            match starter_kit() {
                Ok(kit) => commands.push(Command::PrintKit(Kit { paper: Paper::local(), ..kit }.into())),
                Err(error) => self.problem = Some(sentence(&format!("{error:#}"))),
            }
        }
        if let Some(saved) = &model.kit {
            widgets::tick(ui, true, "Print at actual size, and cut along the lines.");
            widgets::hint(ui, saved.path.display().to_string());
        }
    }

    fn who(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if let Some(file) = &self.file {
            ui.label(widgets::words(&file.title).size(30.0));
            widgets::hint(ui, format!("The players, squads and house rules are from {}.", file.path.display()));
            seats::of_file(ui, &file.seats, &mut self.computers);
            for note in &file.notes {
                ui.label(widgets::words(&sentence(note)));
            }
            return;
        }
        ui.label(RichText::new(&self.menu.title).size(30.0));
        ui.label(&self.menu.blurb);
        let before = self.choices.clone();
        ui.horizontal_wrapped(|ui| {
            for option in &self.menu.options {
                let mut on = self.choices.options.contains(&option.name);
                if ui.checkbox(&mut on, &option.title).on_hover_text(&option.blurb).changed() {
                    self.choices.options.retain(|name| *name != option.name);
                    if on {
                        self.choices.options.push(option.name.clone());
                    }
                }
            }
        });
        for option in self.menu.options.iter().filter(|option| self.choices.options.contains(&option.name)) {
            widgets::hint(ui, format!("{}: {}", option.title, option.blurb));
        }
        if let Some(game) = self.rules.editor_support() {
            let usual = || self.rules.compose(&self.rules.menu(&[]).suggest(*self.menu.seats.start(), &[])).ok();
            boards::chooser(ui, game, !self.practice, model, commands, usual);
        }
        seats::show(ui, &self.menu, &model.toy_box, &mut self.choices, &mut self.computers);
        if self.choices != before {
            self.refit();
        }
    }

    fn setup(&mut self, model: &Model) -> Result<Setup> {
        if let Some(file) = &self.file {
            return Ok(file.setup.clone());
        }
        seats::name_the_nameless(&mut self.choices, &self.menu);
        Ok(self.user_content.compose(self.rules, &self.choices, &model.settings)?)
    }

    fn dice(&self, model: &Model) -> DiceSource {
        let usual = model.settings.camera_dice.then_some(DiceSource::Camera);
        self.dice.or(usual).filter(|dice| *dice != DiceSource::Camera || self.can_read_dice()).unwrap_or_default()
    }

    fn can_read_dice(&self) -> bool {
        !self.practice && !self.file.as_ref().map_or(self.menu.has_special_dice, |file| file.has_special_dice)
    }

    fn start(&mut self, model: &Model, commands: &mut Commands) -> Result<()> {
        let mut setup = self.setup(model)?;
        let seats = self.file.as_ref().map_or(self.choices.seats.len(), |file| file.seats.len());
        if self.file.is_none() {
            commands.push(GameCommand::Remember(self.rules.name(), self.choices.clone()).into());
        }
        if let Some(chosen) = self.dice.filter(|_| self.can_read_dice()) {
            commands.push(Command::SetCameraDice(chosen == DiceSource::Camera));
        }
        setup.stick = setup.stick.or(model.settings.stick.filter(|_| !self.practice));
        // Even with nothing tagged, a board in the camera's sight must be found to be drawn over.
        let has_pieces = !setup.needs()?.is_empty() || (setup.board().is_some() && model.observation.camera.is_some());
        let mut start =
            if self.practice { GameStart::practice(&setup, model.seed)? } else { GameStart::of(setup, model.seed) };
        start.computers = self.computers.range(..seats).map(|(&seat, &strength)| (seat, strength)).collect();
        start.set_dice(self.dice(model));
        let next = if has_pieces && !self.practice { GameCommand::Lay } else { GameCommand::Begin };
        commands.push(next(start.into()).into());
        Ok(())
    }
}
