//! Carries out the game screens' commands, and keeps a running game in step with the camera and the settings.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use egui::ViewportCommand;

use super::unsaved::Closing;
use super::{GameCommand, Laying, NewGame, Play};
use crate::app::command::Place;
use crate::app::model::Message;
use crate::app::replay::Replay;
use crate::app::{App, Screen};
use crate::demo;
use crate::recording::Sitting;

/// Saving happens in the background, so any trouble with it comes to light a moment later.
const TIME_TO_SAVE: Duration = Duration::from_secs(1);

impl App {
    pub(in crate::app) fn apply_to_game(&mut self, command: GameCommand) -> Result<()> {
        match command {
            GameCommand::New { practice } => {
                let mut screen = self.last_choice.take().unwrap_or_else(|| NewGame::new(&self.model, practice).into());
                screen.practice = practice;
                // Going back a step is still the same game.
                screen.keep_footage &= matches!(self.screen, Screen::Laying(_) | Screen::Guide(_));
                self.screen = Screen::NewGame(screen);
            }
            GameCommand::Remember(rules, choices) => {
                self.change_settings(|settings| drop(settings.players.insert(rules.into(), choices)))?;
            }
            GameCommand::Lay(start) => {
                self.open_camera(self.model.saved_camera(), true)?;
                // A game file's stick holds until another is measured.
                self.model.game.stick = start.setup.stick;
                self.move_on_to(Screen::Laying(Box::new(Laying::new(*start))));
            }
            GameCommand::Begin(start) => {
                self.model.seed = self.model.seed.wrapping_add(1);
                let is_on_table = !start.practice;
                let mut sitting = Sitting::begin(&self.library.new_path(&start), *start)?;
                let asked = self.take_footage_choice();
                sitting.keep_footage(asked && is_on_table);
                self.sit_down(sitting)?;
            }
            GameCommand::Demo => {
                self.open(demo::FILM)?;
                self.sit_down(demo::sitting()?)?;
            }
            GameCommand::Resume(path) => self.resume(&path)?,
            GameCommand::Delete(path) => {
                self.model.saved = None;
                self.library.delete(&path)?;
                let news = "The game is in the trash. Restore it from there, or empty the trash to remove it for good.";
                self.model.message = Some(Message::News(news.into()));
            }
            GameCommand::Watch(path) => {
                self.leave_game();
                ensure!(!self.unsaved.has(&path), "that game can be watched once it has been saved");
                let replay = Replay::open(&path, &self.model, &self.postbox)?;
                self.model.message = replay.warning().map(Message::Problem);
                self.close_feed()?;
                self.screen = Screen::Replay(Box::new(replay));
            }
            GameCommand::PlayOn => {
                let Screen::Replay(replay) = &self.screen else { bail!("there is no replay to play on from") };
                self.sit_down(replay.play_on(|start| self.library.new_path(start))?)?;
            }
            GameCommand::Tell(command) => self.change_game(|sitting| _ = sitting.command(command))?,
            GameCommand::Changed => self.change_game(|_| ())?,
            GameCommand::SetSpeech(on) => {
                self.speaker.hush();
                if on {
                    self.speaker.say(
                        self.model.play.as_ref().map_or("I will tell you what to do.", |play| &play.view.prompt),
                    )?;
                }
                self.change_settings(|settings| settings.speech = on)?;
            }
            GameCommand::SetFootage(keep) => self.change_game(|sitting| sitting.keep_footage(keep))?,
            GameCommand::KeepWindowOpen => self.unsaved.closing = Closing::No,
            GameCommand::CloseWindowAnyway => {
                self.unsaved.closing = Closing::Anyway;
                self.postbox.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    /// Keeps what was chosen on the new-game screen, for coming back to it.
    pub(in crate::app) fn move_on_to(&mut self, screen: Screen) {
        if let Screen::NewGame(choice) = std::mem::replace(&mut self.screen, screen) {
            self.last_choice = Some(choice);
        }
    }

    /// Whether the game that is beginning was to be filmed. The next one must be asked for anew.
    fn take_footage_choice(&mut self) -> bool {
        let choice = match &mut self.screen {
            Screen::NewGame(choice) => Some(choice),
            _ => self.last_choice.as_mut(),
        };
        choice.is_some_and(|choice| std::mem::take(&mut choice.keep_footage))
    }

    fn resume(&mut self, path: &Path) -> Result<()> {
        if let Some(mut play) = self.unsaved.take(path) {
            play.change(Sitting::carry_on);
            return self.show_game(play);
        }
        let was_filmed = self.model.saved.iter().flatten().any(|game| game.path == path && game.has_footage);
        self.sit_down(Sitting::resume(path)?)?;
        if was_filmed {
            let news = "Filming is off now. To film the rest of this game, tick \"Film this game\" under Options.";
            self.model.message.get_or_insert(Message::News(news.into()));
        }
        Ok(())
    }

    fn sit_down(&mut self, mut sitting: Sitting) -> Result<()> {
        let warning = sitting.warning.take();
        self.show_game(Play::new(sitting))?;
        if let Some(warning) = warning {
            self.model.message = Some(Message::Problem(warning));
        }
        Ok(())
    }

    fn show_game(&mut self, play: Play) -> Result<()> {
        self.leave_game();
        let is_practice = play.view.practice;
        let is_demo = play.is_demo();
        let sitting = play.sitting.clone();
        // First of all, so that no failure below can drop it.
        self.model.play = Some(play);
        self.model.message = None;
        self.move_on_to(Screen::Game(Box::default()));
        if is_practice {
            self.close_feed()?;
        } else if !is_demo {
            self.open_camera(self.model.saved_camera(), true)?;
        }
        if let Some(feed) = &self.model.feed {
            feed.game.send_replace(Some(sitting));
        }
        self.show_game_the_table()
    }

    /// Call when the sight has changed, or the camera has gone or come back.
    pub(in crate::app) fn show_game_the_table(&mut self) -> Result<()> {
        let model = &self.model;
        if model.play.is_none() {
            return Ok(());
        }
        let is_running = model.feed.as_ref().is_some_and(|feed| feed.trouble.is_none());
        let seen = model.optics().filter(|_| is_running).map(|optics| (model.sight.clone(), optics));
        self.change_game(|sitting| match seen {
            Some((sight, optics)) => {
                sitting.set_optics(optics);
                sitting.see(&sight.table, sight.camera.as_ref());
            }
            None => sitting.lose_sight(),
        })
    }

    fn change_game(&mut self, change: impl FnOnce(&mut Sitting)) -> Result<()> {
        let Some(play) = &mut self.model.play else { return Ok(()) };
        play.change(change);
        self.postbox.context.request_repaint_after(TIME_TO_SAVE);
        let Some(words) = play.take_words().filter(|_| self.model.settings.speech) else { return Ok(()) };
        let said = self.speaker.say(&words);
        self.model.settings.speech = said.is_ok();
        said.context("prompts cannot be read aloud")
    }

    /// Closes the recording once its screen has gone, and lists the saved games for the start screen.
    pub(in crate::app) fn follow_screen(&mut self) {
        if !matches!(self.screen, Screen::Game(_)) {
            self.leave_game();
        }
        match &self.screen {
            Screen::Game(_) if self.model.play.is_none() => self.go(Place::Home),
            Screen::Home(_) if self.model.saved.is_none() => self.list_games(),
            Screen::Home(_) => {}
            _ => self.model.saved = None,
        }
    }

    /// Every way out of a game comes through here, but for closing the window.
    fn leave_game(&mut self) {
        let Some(play) = self.model.play.take() else { return };
        if let Some(feed) = &self.model.feed {
            feed.game.send_replace(None);
        }
        self.speaker.hush();
        self.unsaved.close_or_keep(play);
    }

    /// Lets go of the games that have been saved at last, and keeps the window open for any that have not.
    pub(in crate::app) fn guard_unsaved_games(&mut self) {
        if self.unsaved.close_saved() {
            self.model.message = Some(Message::News("The game is saved now.".into()));
            self.model.saved = None;
            self.follow_screen();
        }
        let context = &self.postbox.context;
        let is_closing = context.input(|input| input.viewport().close_requested());
        let mut games = self.unsaved.games().iter().chain(&self.model.play);
        if is_closing && self.unsaved.closing != Closing::Anyway && !games.all(Play::save) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // The question must be seen, even if the window was closed from the task bar.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.unsaved.closing = Closing::Asking;
        }
    }

    pub(in crate::app) fn list_games(&mut self) {
        let mut games = self.library.list().unwrap_or_else(|error| {
            self.model.message.get_or_insert(Message::of_error(&error));
            Vec::new()
        });
        games.retain(|game| !self.unsaved.has(&game.path));
        self.model.saved = Some(games);
    }

    /// Frees the camera while nothing needs it.
    fn close_feed(&mut self) -> Result<()> {
        (self.model.feed, self.model.sight) = Default::default();
        self.model.advise()
    }
}
