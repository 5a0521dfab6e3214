//! The window's state, and which screen shows it.

mod apply;
mod boards;
mod files;
mod game;
mod measure;
mod phones;
mod remember;
mod runner;
mod toys;

use std::path::PathBuf;
use std::sync::mpsc;

use egui::{Context, Key, Panel, Ui, ViewportCommand};

use tablesight_core::text::sentence;
use tablesight_games::{MomentKind, any};
use tablesight_runtime::log::LogFile;
use tablesight_runtime::recording::{Library, SavedGame};
use tablesight_runtime::runner::{Background, Runner};
use tablesight_runtime::settings::Store;
use tablesight_runtime::speech::Speaker;
use tablesight_runtime::user_content::UserContent;

use super::boards::EditorScreen;
use super::command::{Command, Commands, GameCommand, PhoneCommand, Place};
use super::doctor::Doctor;
use super::game::{GameScreen, NewGame, TableSetupScreen, unsaved};
use super::guide::Guide;
use super::home::Home;
use super::launch::{Launch, Opening, PhoneSetup};
use super::live_picture::LivePicture;
use super::measure::MeasureScreen;
use super::message::Message;
use super::model::Model;
use super::replay::Replay;
use super::sender::CommandSender;
use super::table::TableScreen;
use super::toys::ToysScreen;
use super::{record, theme, widgets};

pub struct App {
    pub(super) model: Model,
    pub(super) screen: Screen,
    store: Option<Store>,
    documents: PathBuf,
    pub(super) library: Library,
    log: Option<LogFile>,
    /// It belongs to the native window, where there is one.
    pub(super) file_chooser: rfd::AsyncFileDialog,
    /// Hands a file to the program that the system keeps for it.
    pub(super) show_file: fn(&CommandSender, PathBuf),
    speaker: Speaker,
    /// Only the native window makes any.
    pub(super) play_sound: Box<dyn Fn(MomentKind)>,
    /// The new-game screen as it was left, for going back or playing again.
    last_choice: Option<Box<NewGame>>,
    closing: unsaved::Closing,
    /// That of the game's view when it was last drawn, in which any press was made.
    pub(super) drawn_revision: Option<u64>,
    /// The revision whose automatic command is waiting, and since when.
    automatic_since: Option<(u64, f64)>,
    is_testing_dice: bool,
    phones: PhoneSetup,
    sender: CommandSender,
    pub(super) posted: mpsc::Receiver<Command>,
    runner: Background,
}

pub enum Screen {
    Home(Home),
    Table(Box<TableScreen>),
    Guide(Box<Guide>),
    Doctor(Box<Doctor>),
    Toys(Box<ToysScreen>),
    Record,
    NewGame(Box<NewGame>),
    TableSetup(Box<TableSetupScreen>),
    Game(Box<GameScreen>),
    Measure(Box<MeasureScreen>),
    Replay(Box<Replay>),
    /// Open on top of another screen, which comes back when it is closed.
    Editor {
        editor_screen: Box<EditorScreen>,
        behind: Box<Screen>,
    },
}

impl App {
    pub fn new(context: &Context, runner: Runner, launch: Launch) -> Self {
        theme::install(context);
        let (settings, notice) = launch.store.as_ref().map(Store::load).unwrap_or_default();
        let (sender, posted) = CommandSender::new(context.clone(), runner.tasks().clone());
        let Launch { opening, game, store, documents, library, log, seed, phones } = launch;
        let picture = LivePicture::new(context);
        let mut app = Self {
            model: Model::new(settings, game, seed, picture.texture()),
            screen: Screen::Home(Home::default()),
            store,
            documents,
            library,
            log,
            file_chooser: rfd::AsyncFileDialog::new(),
            show_file: |sender, path| sender.spawn(files::show_file(path)),
            speaker: Speaker::default(),
            play_sound: Box::new(drop),
            last_choice: None,
            closing: unsaved::Closing::No,
            drawn_revision: None,
            automatic_since: None,
            is_testing_dice: false,
            phones,
            runner: Self::start_runner(runner, picture, &sender),
            sender,
            posted,
        };
        let faults;
        (app.model.user_content, faults) = UserContent::load(app.store.as_ref().map(Store::folder));
        let faults = faults.into_iter().chain(app.load_toys());
        let closed = app.library.make_private().and(app.store.iter().try_for_each(Store::make_private));
        let exposed = closed.err().map(|error| sentence(&error.to_string()));
        let notice = notice.into_iter().chain(faults).chain(exposed).reduce(|first, next| format!("{first} {next}"));
        let opened = app.follow_settings().and_then(|()| app.open_with(opening));
        let invited = if app.phones.opens_remotes { app.apply_to_phones(PhoneCommand::Invite) } else { Ok(()) };
        let problem = opened.and(invited).and(app.follow_screen()).err().map(|error| Message::of_error(&error));
        app.model.message = problem.or(notice.map(Message::Problem)).or(app.model.message.take());
        app
    }

    fn open_with(&mut self, opening: Opening) -> anyhow::Result<()> {
        match opening {
            Opening::Usual => {
                self.list_games();
                let unlisted = self.model.message.take();
                if self.model.saved.iter().flatten().next().is_some_and(SavedGame::is_unfinished) {
                    self.open_camera(self.model.saved_camera(), true)?;
                } else {
                    self.apply(Command::Look(self.model.saved_camera()));
                }
                // Opening a camera clears the message.
                self.model.message = self.model.message.take().or(unlisted);
            }
            Opening::Table(source) => self.apply(Command::Look(source)),
            Opening::NewGame { game, with, camera } => {
                self.open_camera(camera.unwrap_or_else(|| self.model.saved_camera()), false)?;
                if self.model.game.rules == any::NAME {
                    return self.just_measure(Some(self.model.game.clone()));
                }
                let mut screen = NewGame::new(&self.model, false);
                screen.choose_named(&game, &with, &self.model.settings)?;
                self.screen = Screen::NewGame(screen.into());
            }
            Opening::Replay(path) => self.apply(GameCommand::Watch(path).into()),
            Opening::Demo => self.apply(GameCommand::Demo.into()),
        }
        Ok(())
    }

    /// Takes in what the camera and background work have sent. It runs even while the window is hidden.
    pub fn catch_up(&mut self) {
        self.take_snapshot();
        while let Ok(command) = self.posted.try_recv() {
            self.apply(command);
        }
        self.play_automatically();
        self.perform_moments();
        self.listen_to_voice();
        self.guard_unsaved_games();
    }

    pub fn show(&mut self, ui: &mut Ui) {
        theme::fit_to_window(ui.ctx());
        let mut commands = Commands::new();
        if let Some(message) = &self.model.message {
            let bar = Panel::bottom("message").frame(theme::bar());
            bar.show(ui, |ui| commands.extend(widgets::message(ui, message).then_some(Command::Say(None))));
        }
        unsaved::show(ui, &self.model, self.closing, &mut commands);
        self.drawn_revision = self.model.play.as_ref().map(|play| play.view.revision);
        match &mut self.screen {
            Screen::Home(home) => home.show(ui, &self.model, &mut commands),
            Screen::Table(table) => table.show(ui, &self.model, &mut commands),
            Screen::Guide(guide) => guide.show(ui, &self.model, &mut commands),
            Screen::Doctor(doctor) => doctor.show(ui, &self.model, &mut commands),
            Screen::Toys(toys) => toys.show(ui, &self.model, &mut commands),
            Screen::Record => record::show(ui, &self.model, &mut commands),
            Screen::NewGame(new_game) => new_game.show(ui, &self.model, &mut commands),
            Screen::TableSetup(table_setup) => table_setup.show(ui, &self.model, &mut commands),
            Screen::Game(game) => game.show(ui, &self.model, &mut commands),
            Screen::Measure(measure) => measure.show(ui, &self.model, &mut commands),
            Screen::Editor { editor_screen, .. } => editor_screen.show(ui, &self.model, &mut commands),
            Screen::Replay(replay) => replay.show(ui, &self.model, &mut commands),
        }
        if self.model.shows_phones {
            super::phones::show(ui, &self.model, &mut commands);
        }
        let dropped = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        commands.extend(dropped.map(Command::OpenFile));
        if ui.input(|input| input.key_pressed(Key::F11)) {
            let full = ui.input(|input| input.viewport().fullscreen.unwrap_or_default());
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(!full));
        }
        for command in commands {
            self.apply(command);
            ui.request_repaint();
        }
        self.drawn_revision = None;
    }

    /// A game or the table is in view, which may go on for an hour with no key pressed.
    pub fn is_being_watched(&self) -> bool {
        let is_playing = self.model.play.as_ref().is_some_and(|play| play.view.outcome.is_none());
        let has_camera = self.model.feed.as_ref().is_some_and(|feed| feed.source.is_live() && feed.trouble.is_none());
        is_playing || has_camera && matches!(self.screen, Screen::Table(_) | Screen::TableSetup(_))
    }

    pub fn go(&mut self, place: Place) {
        let choosing = if let Screen::NewGame(choice) = &self.screen { Some(choice.practice) } else { None };
        self.move_on_to(match place {
            Place::Home => Screen::Home(Home::default()),
            Place::Table => Screen::Table(Box::default()),
            Place::Toys => Screen::Toys(Box::new(ToysScreen::new(choosing))),
            Place::Record => Screen::Record,
            Place::Doctor => Screen::Doctor(Box::default()),
            Place::Guide => Screen::Guide(Box::new(Guide::new(&self.model))),
        });
    }
}
