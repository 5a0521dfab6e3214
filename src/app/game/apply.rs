//! Carries out the game screens' commands, and keeps a running game in step with the camera and the settings.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{GameCommand, Laying, NewGame, Play};
use crate::app::command::Place;
use crate::app::model::Message;
use crate::app::replay::Replay;
use crate::app::{App, Screen};
use crate::demo;
use crate::recording::{Optics, Sitting};

/// Saving happens in the background, so any trouble with it comes to light a moment later.
const TIME_TO_SAVE: Duration = Duration::from_secs(1);

impl App {
    pub(in crate::app) fn apply_to_game(&mut self, command: GameCommand) -> Result<()> {
        match command {
            GameCommand::New { practice } => {
                let mut screen = self.last_choice.take().unwrap_or_else(|| NewGame::new(&self.model, practice).into());
                screen.practice = practice;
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
                self.sit_down(Sitting::begin(&self.library.new_path(&start), *start)?)?;
            }
            GameCommand::Demo => {
                self.open(demo::FILM)?;
                self.sit_down(demo::sitting()?)?;
            }
            GameCommand::Resume(path) => self.sit_down(Sitting::resume(&path)?)?,
            GameCommand::Delete(game) => {
                let deleted = game.delete();
                self.list_games();
                deleted?;
            }
            GameCommand::Watch(path) => {
                self.leave_game();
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
            GameCommand::Played => self.change_game(|_| ())?,
            GameCommand::SetSpeech(on) => {
                self.speaker.hush();
                if on {
                    self.speaker.say(
                        self.model.play.as_ref().map_or("I will tell you what to do.", |play| &play.view.prompt),
                    )?;
                }
                self.change_settings(|settings| settings.speech = on)?;
            }
            GameCommand::SetFootage(keep) => {
                self.change_game(|sitting| sitting.keep_footage(keep))?;
                self.change_settings(|settings| settings.footage = keep)?;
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

    fn sit_down(&mut self, mut sitting: Sitting) -> Result<()> {
        let warning = sitting.warning.take();
        if sitting.view().practice {
            self.close_feed()?;
        } else if sitting.path().is_some() {
            self.open_camera(self.model.saved_camera(), true)?;
            sitting.keep_footage(self.model.settings.footage);
        }
        let play = Play::new(sitting);
        self.model.feed.iter().for_each(|feed| _ = feed.game.send_replace(Some(play.sitting.clone())));
        self.model.play = Some(play);
        self.move_on_to(Screen::Game(Box::default()));
        self.model.message = warning.map(Message::Problem);
        self.show_game_the_table()
    }

    /// Call when the sight has changed, or the camera has gone or come back.
    pub(in crate::app) fn show_game_the_table(&mut self) -> Result<()> {
        let model = &self.model;
        if model.play.is_none() {
            return Ok(());
        }
        let size = model.feed.as_ref().filter(|feed| feed.trouble.is_none()).and_then(|feed| feed.size);
        let seen = size.filter(|_| model.sight.camera.is_some()).map(|size| {
            let (eye, _) = model.settings.eye_settings(model.camera_name(), size);
            (model.sight.clone(), Optics::new(eye.print_scale, eye.lens, &eye.topper_heights_mm))
        });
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

    fn leave_game(&mut self) {
        if self.model.play.take().is_some() {
            self.model.feed.iter().for_each(|feed| _ = feed.game.send_replace(None));
            self.speaker.hush();
        }
    }

    fn list_games(&mut self) {
        self.model.saved = Some(self.library.list());
    }

    /// Frees the camera while nothing needs it.
    fn close_feed(&mut self) -> Result<()> {
        (self.model.feed, self.model.sight) = Default::default();
        self.model.advise()
    }
}
