//! The window. Each screen draws the [`Model`] and returns [`Command`]s, and `apply` alone changes anything.

mod apply;
mod boards;
mod command;
mod game;
mod guide;
mod home;
mod live_picture;
mod model;
mod picture;
mod replay;
mod table;
mod table_view;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod window;

use std::path::PathBuf;
use std::sync::mpsc;

use egui::{Context, Key, Panel, Ui, ViewportCommand};

pub use window::{NoWindow, run};

use crate::games::Setup;
use crate::recording::{Library, Listed};
use crate::runner::{Background, Runner};
use crate::settings::Store;
use crate::source::Source;
use crate::speech::Speaker;
use boards::{Bench, Shelves};
use command::{Command, Commands, Place, Postbox};
use game::{GameCommand, GameScreen, Laying, NewGame, unsaved};
use guide::Guide;
use home::Home;
use live_picture::LivePicture;
use model::{Message, Model, sentence};
use replay::Replay;
use table::TableScreen;

/// What the window starts with.
pub struct Launch {
    pub opening: Opening,
    /// Names the figures and gives advice while no game is being played.
    pub game: Setup,
    /// `None` where settings cannot be kept.
    pub store: Option<Store>,
    /// Where a kit is saved.
    pub documents: PathBuf,
    pub library: Library,
    /// Decides the first game's dice and layout.
    pub seed: u64,
}

pub enum Opening {
    /// The table through the saved camera, or the start screen if the latest game is unfinished.
    Usual,
    Table(Source),
    /// The new-game screen, with a GAME and its options chosen. `None` is the saved camera.
    NewGame {
        game: String,
        with: Vec<String>,
        camera: Option<Source>,
    },
    Replay(PathBuf),
    Demo,
}

struct App {
    model: Model,
    screen: Screen,
    store: Option<Store>,
    documents: PathBuf,
    library: Library,
    speaker: Speaker,
    /// The new-game screen as it was left, for going back or playing again.
    last_choice: Option<Box<NewGame>>,
    closing: unsaved::Closing,
    /// That of the game's view when it was last drawn, in which any press was made.
    drawn_revision: Option<u64>,
    postbox: Postbox,
    posted: mpsc::Receiver<Command>,
    runner: Background,
}

enum Screen {
    Home(Home),
    Table(Box<TableScreen>),
    Guide(Box<Guide>),
    NewGame(Box<NewGame>),
    Laying(Box<Laying>),
    Game(Box<GameScreen>),
    Replay(Box<Replay>),
    Bench(Box<Bench>),
}

impl App {
    fn new(context: &Context, runner: Runner, launch: Launch) -> Self {
        theme::install(context);
        let (settings, notice) = launch.store.as_ref().map(Store::load).unwrap_or_default();
        let (postbox, posted) = Postbox::new(context.clone(), runner.tasks().clone());
        let Launch { opening, game, store, documents, library, seed } = launch;
        let picture = LivePicture::new(context);
        let mut app = Self {
            model: Model::new(settings, game, seed, picture.texture()),
            screen: Screen::Home(Home::default()),
            store,
            documents,
            library,
            speaker: Speaker::default(),
            last_choice: None,
            closing: unsaved::Closing::No,
            drawn_revision: None,
            runner: apply::runner::start_runner(runner, picture, &postbox),
            postbox,
            posted,
        };
        let faults;
        (app.model.shelves, faults) = Shelves::load(app.store.as_ref().map(Store::folder));
        let closed = app.library.make_private().and(app.store.iter().try_for_each(Store::make_private));
        let exposed = closed.err().map(|error| sentence(&error.to_string()));
        let notice = notice.into_iter().chain(faults).chain(exposed).reduce(|first, next| format!("{first} {next}"));
        let opened = app.follow_settings().and_then(|()| app.open_with(opening));
        let problem = opened.and(app.follow_screen()).err().map(|error| Message::of_error(&error));
        app.model.message = problem.or(notice.map(Message::Problem)).or(app.model.message.take());
        app
    }

    fn open_with(&mut self, opening: Opening) -> anyhow::Result<()> {
        match opening {
            Opening::Usual => {
                self.list_games();
                let unlisted = self.model.message.take();
                if self.model.saved.iter().flatten().next().is_some_and(Listed::is_unfinished) {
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
    fn catch_up(&mut self) {
        self.take_snapshot();
        while let Ok(command) = self.posted.try_recv() {
            self.apply(command);
        }
        self.guard_unsaved_games();
    }

    fn show(&mut self, ui: &mut Ui) {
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
            Screen::NewGame(new_game) => new_game.show(ui, &self.model, &mut commands),
            Screen::Laying(laying) => laying.show(ui, &self.model, &mut commands),
            Screen::Game(game) => game.show(ui, &self.model, &mut commands),
            Screen::Bench(bench) => bench.show(ui, &self.model, &mut commands),
            Screen::Replay(replay) => replay.show(ui, &self.model, &mut commands),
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

    fn go(&mut self, place: Place) {
        self.move_on_to(match place {
            Place::Home => Screen::Home(Home::default()),
            Place::Table => Screen::Table(Box::default()),
            Place::Guide => Screen::Guide(Box::new(Guide::new(&self.model))),
        });
    }
}
