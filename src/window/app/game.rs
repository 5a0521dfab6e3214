//! Carries out the game screens' commands.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use egui::ViewportCommand;

use tablesight_games::Setup;
use tablesight_referee::GameStart;
use tablesight_runtime::runner::Runner;

use super::{App, Screen};
use crate::demo;
use crate::window::command::{GameCommand, Place};
use crate::window::game::unsaved::Closing;
use crate::window::game::{NewGame, STARTER, TableSetupScreen};
use crate::window::message::Message;
use crate::window::play::Play;
use crate::window::replay::Replay;

impl App {
    pub(super) fn apply_to_game(&mut self, command: GameCommand) -> Result<()> {
        match command {
            GameCommand::New { practice } => {
                let mut screen = self.last_choice.take().unwrap_or_else(|| NewGame::new(&self.model, practice).into());
                screen.practice = practice;
                // Going back a step is still the same game.
                screen.keep_footage &=
                    matches!(self.screen, Screen::TableSetup(_) | Screen::Guide(_) | Screen::Toys(_));
                self.screen = Screen::NewGame(screen);
            }
            GameCommand::Starter => {
                let mut screen = NewGame::new(&self.model, false);
                screen.choose_named(STARTER, &[], &self.model.settings)?;
                self.screen = Screen::NewGame(screen.into());
            }
            GameCommand::JustMeasure(setup) => self.just_measure(setup.map(|setup| *setup))?,
            GameCommand::Enlist(roster) => self.enlist(roster)?,
            GameCommand::Again => self.play_again()?,
            GameCommand::Remember(rules, choices) => {
                self.change_settings(|settings| drop(settings.players.insert(rules.into(), choices)))?;
            }
            GameCommand::Lay(start) => self.lay(TableSetupScreen::new(*start))?,
            GameCommand::PlaceBoard => self.lay_out()?,
            GameCommand::BeginAsLaid => {
                let (laid, _) = self.model.laid.as_ref().context("no game is being laid out")?;
                let path = self.library.new_path(&laid.setup.rules);
                self.begin(true, move |runner| runner.begin_as_laid(Some(&path)))?;
            }
            GameCommand::Begin(start) => self.begin_unlaid(*start)?,
            GameCommand::Demo => {
                self.leave_game()?;
                self.open_and(demo::FILM, |runner| runner.begin_scripted(&demo::recording()?, None))?;
                self.move_on_to(Screen::Game(Box::default()));
            }
            GameCommand::Resume(path) => self.resume(path)?,
            GameCommand::Delete(path) => {
                self.model.saved = None;
                self.library.delete(&path)?;
                let news = "The game is in the trash. Restore it from there, or empty the trash to remove it for good.";
                self.model.message = Some(Message::News(news.into()));
            }
            GameCommand::Watch(path) => {
                self.leave_game()?;
                ensure!(!self.model.is_unsaved(&path), "that game can be watched once it has been saved");
                let replay = Replay::open(&path, &self.model, &self.sender)?;
                self.model.message = replay.warning().map(Message::Problem);
                self.ask(Runner::close_source)?;
                self.screen = Screen::Replay(Box::new(replay));
            }
            GameCommand::PlayOn => {
                let Screen::Replay(replay) = &self.screen else { bail!("there is no replay to play on from") };
                let earlier = replay.recording_so_far()?;
                let path = self.library.new_path(&earlier.header.start.setup.rules);
                self.carry_on(move |runner| runner.play_on(earlier, &path).map(|()| None))?;
            }
            GameCommand::Press(command) => {
                // The view says why a press was refused, and a stale one needs no words.
                let revision = self.drawn_revision;
                self.ask(move |runner| runner.press(revision, command))?;
            }
            GameCommand::SavedAtLast => {
                self.ask(|_| ())?;
                self.model.message = Some(Message::News("The game is saved now.".into()));
                self.model.saved = None;
            }
            GameCommand::SetSpeech(on) => {
                self.speaker.hush();
                if on {
                    self.speaker.say(
                        self.model.play.as_ref().map_or("I will tell you what to do.", |play| &play.view.prompt),
                    )?;
                }
                self.change_settings(|settings| settings.speech = on)?;
            }
            GameCommand::SayAll => {
                let words = self.model.play.as_ref().map(Play::all_words).unwrap_or_default();
                self.speaker.say(&words)?;
            }
            GameCommand::SetEffects { sound, motion } => self.change_settings(|settings| {
                settings.no_sound = !sound;
                settings.no_motion = !motion;
            })?,
            GameCommand::SetFootage(keep) => self.ask(move |runner| runner.keep_footage(keep))?,
            GameCommand::KeepWindowOpen => self.closing = Closing::No,
            GameCommand::CloseWindowAnyway => {
                self.closing = Closing::Anyway;
                self.sender.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }

    /// Keeps what was chosen on the new-game screen, for coming back to it.
    pub(super) fn move_on_to(&mut self, screen: Screen) {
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

    pub(super) fn lay(&mut self, screen: TableSetupScreen) -> Result<()> {
        self.open_camera(self.model.saved_camera(), true)?;
        // A game file's stick holds until another is measured.
        self.model.game.stick = screen.start().setup.stick;
        self.follow_settings()?;
        self.move_on_to(Screen::TableSetup(screen.into()));
        Ok(())
    }

    fn play_again(&mut self) -> Result<()> {
        let start = self.ask(|runner| runner.session().referee().map(|referee| referee.start().clone()))?;
        let start = start.context("there is no game to play again")?.again(self.model.seed)?;
        self.leave_game()?;
        if start.practice || start.setup.needs()?.is_empty() {
            self.begin_unlaid(start)
        } else {
            self.lay(TableSetupScreen::starting_by_itself(start))
        }
    }

    fn lay_out(&mut self) -> Result<()> {
        let Screen::TableSetup(table_setup) = &self.screen else { return Ok(()) };
        let start = table_setup.start();
        self.ask(move |runner| runner.lay_out(start))?
    }

    fn begin_unlaid(&mut self, start: GameStart) -> Result<()> {
        if start.practice {
            self.ask(Runner::close_source)?;
        } else {
            self.open_camera(self.model.saved_camera(), true)?;
        }
        let path = self.library.new_path(&start.setup.rules);
        self.begin(!start.practice, move |runner| runner.begin(start, Some(&path)))
    }

    fn begin(
        &mut self,
        is_on_table: bool,
        begin: impl FnOnce(&mut Runner) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.model.seed = self.model.seed.wrapping_add(1);
        self.model.message = None;
        let keep_footage = self.take_footage_choice() && is_on_table;
        self.ask(move |runner| begin(runner).map(|()| runner.keep_footage(keep_footage)))??;
        self.move_on_to(Screen::Game(Box::default()));
        Ok(())
    }

    fn resume(&mut self, path: PathBuf) -> Result<()> {
        let was_filmed = self.model.saved.iter().flatten().any(|game| game.path == path && game.has_footage);
        self.carry_on(move |runner| runner.resume(&path))?;
        if was_filmed {
            let news = "Filming is off now. To film the rest of this game, tick \"Film this game\" under Options.";
            self.model.message.get_or_insert(Message::News(news.into()));
        }
        Ok(())
    }

    /// `resume` gives anything to say about how the game opened.
    fn carry_on(&mut self, resume: impl FnOnce(&mut Runner) -> Result<Option<String>> + Send + 'static) -> Result<()> {
        self.leave_game()?;
        // The table in some picture or video is not this game's.
        if self.model.shows_file() {
            self.ask(Runner::close_source)?;
        }
        let warning = self.ask(resume)??;
        self.move_on_to(Screen::Game(Box::default()));
        if self.model.play.as_ref().is_some_and(|play| play.view.practice) {
            self.ask(Runner::close_source)?;
        } else {
            self.open_camera(self.model.saved_camera(), true)?;
        }
        self.model.message = warning.map(Message::Problem);
        Ok(())
    }

    /// Keeps the session at the stage that the screen shows, and lists the saved games for the start screen.
    pub(super) fn follow_screen(&mut self) -> Result<()> {
        match &self.screen {
            Screen::Game(_) | Screen::Measure(_) if self.model.play.is_none() => self.go(Place::Home),
            Screen::Game(_)
                if let Some(roster) = self.model.play.as_ref().and_then(|play| play.view.game.roster.clone()) =>
            {
                self.model.game = Setup { terrain: self.model.game.terrain.clone(), ..roster.setup() };
                self.screen = Screen::Measure(Box::default());
            }
            Screen::TableSetup(_) if self.model.laid.is_none() => self.lay_out()?,
            Screen::Game(_) | Screen::Measure(_) | Screen::TableSetup(_) => {}
            _ => self.leave_game()?,
        }
        if self.is_testing_dice && !matches!(self.screen, Screen::Guide(_)) {
            self.test_dice(false)?;
        }
        match &self.screen {
            Screen::Home(_) if self.model.saved.is_none() => self.list_games(),
            Screen::Home(_) => {}
            _ => self.model.saved = None,
        }
        Ok(())
    }

    pub(super) fn test_dice(&mut self, is_testing: bool) -> Result<()> {
        self.is_testing_dice = is_testing;
        self.ask(move |runner| runner.watch_dice(is_testing))
    }

    pub(super) fn leave_game(&mut self) -> Result<()> {
        if self.model.play.is_none() && self.model.laid.is_none() {
            return Ok(());
        }
        self.speaker.hush();
        self.ask(Runner::leave)
    }

    /// Sends what needs nobody's press, once the players have had time to take in what led to it.
    pub(super) fn play_automatically(&mut self) {
        const PAUSE_S: f64 = 2.5;
        let context = self.sender.context.clone();
        let now_s = context.input(|input| input.time);
        let Some(play) = self.model.play.as_ref().filter(|play| !play.is_demo()) else { return };
        let (Some(command), revision) = (play.view.automatic.clone(), play.view.revision) else { return };
        self.automatic_since.take_if(|(waiting, _)| *waiting != revision);
        let (_, since_s) = *self.automatic_since.get_or_insert((revision, now_s));
        if now_s < since_s + PAUSE_S {
            return context.request_repaint_after_secs((since_s + PAUSE_S - now_s) as f32);
        }
        if let Err(error) = self.ask(move |runner| runner.press(Some(revision), command)) {
            self.model.message = Some(Message::of_error(&error));
        }
        context.request_repaint();
    }

    /// Begins the next moment when one is over, and keeps the window awake only while one is moving.
    pub(super) fn perform_moments(&mut self) {
        const FRAME_S: f64 = 1.0 / 30.0;
        let Some(play) = &mut self.model.play else { return };
        let now_s = self.sender.context.input(|input| input.time);
        if let Some(kind) = play.performance.advance(now_s).filter(|_| !self.model.settings.no_sound) {
            (self.play_sound)(kind);
        }
        if let Some((told, shown_s)) = play.performance.showing(now_s) {
            let wait_s = if self.model.settings.no_motion { told.length_s() - shown_s } else { FRAME_S };
            self.sender.context.request_repaint_after_secs(wait_s as f32);
        }
    }

    /// Keeps the window open while closing it would lose a game.
    pub(super) fn guard_unsaved_games(&mut self) {
        let context = self.sender.context.clone();
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && self.closing != Closing::Anyway && matches!(self.ask(|runner| runner.save()), Ok(Err(_))) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // The question must be seen, even if the window was closed from the task bar.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.closing = Closing::Asking;
        }
    }

    pub(super) fn list_games(&mut self) {
        let mut games = self.library.list().unwrap_or_else(|error| {
            self.model.message.get_or_insert(Message::of_error(&error));
            Vec::new()
        });
        games.retain(|game| !self.model.is_unsaved(&game.path));
        self.model.saved = Some(games);
    }
}
