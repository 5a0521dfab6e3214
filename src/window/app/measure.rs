//! Begins a game with no rules, keeps its roster, and saves pictures and clips of any game.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::json;

use tablesight_core::text::sentence;
use tablesight_games::any::{Action, Roster};
use tablesight_games::{Purpose, Setup};
use tablesight_output::write_picture;
use tablesight_overlay::Overlay;
use tablesight_referee::{self as referee, GameStart};
use tablesight_runtime::export::Annotator;
use tablesight_runtime::game_files;
use tablesight_runtime::playback::Clip;

use super::files::unused_name;
use super::{App, Screen};
use crate::window::command::Command;
use crate::window::game::TableSetupScreen;
use crate::window::message::Message;

impl App {
    pub(super) fn just_measure(&mut self, setup: Option<Setup>) -> Result<()> {
        self.leave_game()?;
        self.model.game = setup.unwrap_or_else(|| self.model.settings.roster.clone().unwrap_or_default().setup());
        self.lay(TableSetupScreen::starting_by_itself(GameStart::of(self.model.game.clone(), self.model.seed)))
    }

    pub(super) fn enlist(&mut self, roster: Roster) -> Result<()> {
        roster.check()?;
        let action = json!(Action::Enlist(roster.clone()));
        self.ask(move |runner| runner.press(None, referee::Command::Act(action)))?;
        self.model.game = Setup { terrain: self.model.game.terrain.clone(), ..roster.setup() };
        self.change_settings(|settings| settings.roster = Some(roster))
    }

    pub(super) fn open_roster(&mut self, path: &Path) -> Result<()> {
        let (setup, notes) = game_files::read_with_notes(path, &[], Purpose::Advise)?;
        self.enlist(
            Roster::of(&setup).context("that file is for a game with rules of its own. Open it from New game")?,
        )?;
        let notes: String = notes.iter().map(|note| format!(" {}", sentence(note))).collect();
        self.model.message = Some(Message::News(format!("That is the roster now.{notes}")));
        Ok(())
    }

    /// A game with no rules takes what is drawn at any time.
    pub(super) fn redraw_measured_table(&mut self) -> Result<()> {
        if !matches!(self.screen, Screen::Measure(_)) {
            return Ok(());
        }
        let survey = self.ask(|runner| runner.session().survey())??;
        let command = referee::Command::Remeasure {
            stick: self.model.stick(),
            terrain: survey.terrain.clone(),
            board_corners: Vec::new(),
        };
        self.model.follow_drawing(survey);
        self.ask(move |runner| runner.press(None, command)).map(drop)
    }

    pub(super) fn save_picture(&mut self, overlay: Overlay) -> Result<()> {
        let frame = self.ask(|runner| runner.latest_frame().cloned())?.context("the camera has no picture to save")?;
        let camera = self.model.play.as_ref().and_then(|play| play.view.camera.clone());
        self.save_in_background("tablesight-picture", "png", move |path| {
            write_picture(path, &Annotator::default().annotate(&frame.picture, camera.as_ref(), &overlay, &[])?)
        });
        Ok(())
    }

    pub(super) fn save_clip(&mut self, clip: Clip) -> Result<()> {
        let Screen::Replay(replay) = &self.screen else { bail!("there is no replay to save from") };
        let export = replay.exporter(clip, self.model.settings.units);
        let (stem, ending) =
            if clip.to_s.is_some() { ("tablesight-clip", "mp4") } else { ("tablesight-picture", "png") };
        self.save_in_background(stem, ending, export);
        Ok(())
    }

    fn save_in_background(
        &mut self,
        stem: &str,
        ending: &str,
        save: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        let path = unused_name(&self.documents, stem, ending);
        let news = Message::News(format!("It is saved as {}.", path.display()));
        self.model.message = Some(Message::News("Saving…".into()));
        self.sender.spawn(async move {
            tokio::task::spawn_blocking(move || save(&path)).await??;
            Ok(Some(Command::Say(Some(news))))
        });
    }
}
