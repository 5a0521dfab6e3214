//! Begins, plays, resumes and leaves games, each with its recording.

use std::path::Path;

use anyhow::{Context, Result};

use tablesight_games::registry;
use tablesight_referee::{ClientId, Command, Cue, Effect, GameStart, Press, Pressed, Reply, Script, View};

use super::Runner;
use crate::recording::{Recorder, Recording};
use crate::runner::status::{SaveStatus, Saving, UnsavedGame};

impl Runner {
    /// `None` unless a game is being played.
    pub fn view(&self) -> Option<&View> {
        self.session.play_view(self.client)
    }

    /// The log of the game in progress, whether or not it has a file.
    pub fn recording(&self) -> Option<&Recording> {
        self.recorder.as_ref().map(Recorder::recording)
    }

    /// The time that a line written now would have.
    pub fn recording_time_s(&self) -> f64 {
        self.recorder.as_ref().map_or(0.0, Recorder::time_s)
    }

    /// Checks the table against a game that has no pieces yet.
    pub fn lay_out(&mut self, start: GameStart) -> Result<()> {
        let rules = registry::find(&start.setup.rules)?;
        self.leave();
        self.session.lay_out(start, rules);
        self.changes += 1;
        self.follow_need_for_dice();
        Ok(())
    }

    /// Begins the game that is being laid, with the table as it is.
    pub fn begin_as_laid(&mut self, path: Option<&Path>) -> Result<()> {
        let start = self.session.start_as_laid().context("no game is being laid out")?;
        self.begin(start, path)
    }

    /// With no path, the game is not saved.
    pub fn begin(&mut self, mut start: GameStart, path: Option<&Path>) -> Result<()> {
        let rules = registry::find(&start.setup.rules)?;
        start.deal(rules)?;
        self.leave();
        let effects = self.session.begin(start.clone(), rules)?;
        let mut recorder = Recorder::begin(start, path);
        if self.plays_file() {
            recorder.follow_file(self.frame_s);
        }
        self.record_with(recorder, effects);
        Ok(())
    }

    /// Plays a recording's game again from its start, making its choices as the frames' times reach them.
    pub fn begin_scripted(&mut self, recording: &Recording, path: Option<&Path>) -> Result<()> {
        self.begin(recording.header.start.clone(), path)?;
        self.script = Some(Script::of(&recording.lines));
        Ok(())
    }

    /// Carries on with a saved game, or one that has yet to be saved, and gives anything to say about how it opened.
    pub fn resume(&mut self, path: &Path) -> Result<Option<String>> {
        self.leave();
        if let Some(index) = self.unsaved.iter().position(|(_, recorder)| recorder.path() == Some(path)) {
            let (_, mut recorder) = self.unsaved.remove(index);
            recorder.mark_resumed();
            self.resume_with(recorder)?;
            return Ok(None);
        }
        let (recorder, warning) = Recorder::reopen(path)?;
        self.resume_with(recorder)?;
        Ok(warning)
    }

    /// Carries on from the end of `earlier`, in a new file.
    pub fn play_on(&mut self, earlier: Recording, path: &Path) -> Result<()> {
        self.leave();
        self.resume_with(Recorder::begin_after(earlier, path))
    }

    fn resume_with(&mut self, recorder: Recorder) -> Result<()> {
        let recording = recorder.recording();
        let start = recording.header.start.clone();
        let rules = registry::find(&start.setup.rules)?;
        let effects = self.session.resume(start, rules, recording.entries())?;
        self.record_with(recorder, effects);
        Ok(())
    }

    fn record_with(&mut self, mut recorder: Recorder, effects: Vec<Effect>) {
        if let Some(optics) = &self.optics {
            recorder.set_optics(optics);
        }
        self.recorder = Some(recorder);
        self.carry_out(effects);
    }

    /// Goes back to measuring. A game that cannot be saved yet is kept until it can.
    pub fn leave(&mut self) {
        let title = self.view().map(|view| view.game.title.clone()).unwrap_or_default();
        let effects = self.session.leave();
        self.carry_out(effects);
        self.script = None;
        let Some(mut recorder) = self.recorder.take() else { return };
        recorder.keep_footage(false);
        recorder.flush();
        if recorder.why_unsaved().is_some() {
            self.unsaved.push((title, recorder));
        }
    }

    /// `revision` is that of the view in which it was pressed. With none, it is never stale.
    pub fn press(&mut self, revision: Option<u64>, command: Command) -> Reply {
        self.press_as(self.client, revision, command)
    }

    pub(crate) fn press_as(&mut self, client: ClientId, revision: Option<u64>, command: Command) -> Reply {
        let Pressed { reply, effects } = self.session.press(Press { client, revision, command });
        self.carry_out(effects);
        reply
    }

    /// Makes the script's choices that are due by this time. Each frame does so for its own.
    pub fn play_script(&mut self, time_s: f64) {
        let Some(mut script) = self.script.take() else { return };
        while let Some(cue) = self.session.referee().and_then(|referee| script.due(time_s, referee)) {
            match cue {
                Cue::Press { command, is_needed } => {
                    if self.press(None, command) != Reply::Done && is_needed {
                        break;
                    }
                }
                Cue::Restore => {
                    let effects = self.session.restore();
                    self.carry_out(effects);
                }
            }
            script.advance();
        }
        self.script = Some(script);
    }

    /// Films the game in progress, or stops.
    pub fn keep_footage(&mut self, keep: bool) {
        if let Some(recorder) = &mut self.recorder {
            recorder.keep_footage(keep);
        }
    }

    pub fn saving(&self) -> Saving {
        let unsaved = self.unsaved.iter().filter_map(|(title, recorder)| {
            Some(UnsavedGame { path: recorder.path()?.into(), title: title.clone(), cause: recorder.why_unsaved()? })
        });
        Saving { current: self.recorder.as_ref().and_then(SaveStatus::of), unsaved: unsaved.collect() }
    }

    /// Waits for the disk, and says why any game is not wholly on it.
    pub fn save(&self) -> Result<(), String> {
        for recorder in self.unsaved.iter().map(|(_, recorder)| recorder).chain(&self.recorder) {
            recorder.flush();
            if let Some(cause) = recorder.why_unsaved() {
                return Err(cause);
            }
        }
        Ok(())
    }

    /// Says whether there were any.
    pub(super) fn close_saved_games(&mut self) -> bool {
        let before = self.unsaved.len();
        self.unsaved.retain(|(_, recorder)| recorder.why_unsaved().is_some());
        self.unsaved.len() < before
    }
}
