//! The window as a client of the runner: what it asks of it, and what it takes from it.

use anyhow::{Context, Result};

use tablesight_camera::{Source, SourceOptions};
use tablesight_core::text::sentence;
use tablesight_runtime::runner::{Background, Runner, RunnerEvent};

use super::{App, Screen};
use crate::window::command::{Command, GameCommand, Place};
use crate::window::live_picture::{LivePicture, MOST_FRAMES_PER_SECOND};
use crate::window::message::Message;
use crate::window::model::Unsaved;
use crate::window::sender::CommandSender;

impl App {
    /// Moves the runner to its own thread, from which it wakes the window.
    pub(super) fn start_runner(runner: Runner, mut picture: LivePicture, sender: &CommandSender) -> Background {
        let waker = sender.clone();
        let sender = sender.clone();
        let on_event = move |runner: &Runner, event| match event {
            RunnerEvent::Opened(_) => picture.clear(),
            RunnerEvent::Frame { frame, observation } => {
                let is_secret = runner.view().is_some_and(|view| view.frozen);
                if !is_secret && picture.show(&frame, observation.is_some()) {
                    sender.wake();
                }
            }
            RunnerEvent::Warning(words) => sender.post(Command::Say(Some(Message::Problem(sentence(&words))))),
            RunnerEvent::Saved => sender.post(GameCommand::SavedAtLast.into()),
            _ => {}
        };
        Background::start(runner, on_event, move || waker.wake())
    }

    /// Has the runner do something, and brings the model up to date with what came of it.
    pub fn ask<T: Send + 'static>(&mut self, work: impl FnOnce(&mut Runner) -> T + Send + 'static) -> Result<T> {
        let outcome = self.runner.call(work)?;
        self.take_snapshot();
        Ok(outcome)
    }

    pub(super) fn take_snapshot(&mut self) {
        let Some(snapshot) = self.runner.take_snapshot() else { return };
        let was_waiting = self.model.awaited_phone().cloned();
        self.model.follow(snapshot);
        self.follow_phone_camera(was_waiting);
        if self.model.backdrop().is_some() && matches!(&self.screen, Screen::Home(home) if home.awaits_picture) {
            self.go(Place::Table);
        }
        if let Err(error) = self.keep_chosen_camera().and_then(|()| self.speak()) {
            self.model.message = Some(Message::of_error(&error));
        }
    }

    fn speak(&mut self) -> Result<()> {
        let words = self.model.play.as_mut().and_then(|play| play.take_words());
        let Some(words) = words.filter(|_| self.model.settings.speech) else { return Ok(()) };
        let said = self.speaker.say(&words);
        self.give_up_speech_if_failed(said)
    }

    /// A voice fails only after it has started.
    pub(super) fn listen_to_voice(&mut self) {
        let is_speaking = self.speaker.is_speaking();
        match self.give_up_speech_if_failed(is_speaking) {
            Ok(true) => self.sender.context.request_repaint_after_secs(1.0),
            Ok(false) => {}
            Err(error) => self.model.message = Some(Message::of_error(&error)),
        }
    }

    fn give_up_speech_if_failed<T>(&mut self, outcome: Result<T>) -> Result<T> {
        self.model.settings.speech &= outcome.is_ok();
        outcome.context("prompts cannot be read aloud")
    }

    /// Leaves that camera running if it already is, or with `any_will_do` whichever camera is.
    pub(super) fn open_camera(&mut self, source: Source, any_will_do: bool) -> Result<()> {
        let running = self.model.feed.as_ref().filter(|feed| feed.source.is_live() && !feed.failed);
        if running.is_some_and(|feed| any_will_do || feed.source == source) { Ok(()) } else { self.open(source) }
    }

    pub(super) fn open(&mut self, source: Source) -> Result<()> {
        self.open_and(source, |_| Ok(()))
    }

    /// `first` is done before any frame can arrive.
    pub(super) fn open_and(
        &mut self,
        source: Source,
        first: impl FnOnce(&mut Runner) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if self.model.feed.as_ref().is_none_or(|earlier| earlier.source != source) {
            self.model.on_file = Unsaved::default();
        }
        self.model.message = None;
        let config = self.model.table_config(Some(&source));
        let options = SourceOptions {
            per_second: Some(MOST_FRAMES_PER_SECOND),
            real_time: true,
            patient: true,
            locks: self.model.settings.locks(),
            phone: self.phones.camera.clone(),
            ..SourceOptions::default()
        };
        self.ask(move |runner| {
            runner.close_source();
            runner.configure(config)?;
            runner.open(source, options);
            first(runner)
        })?
    }

    /// Call when the settings, the game or what is drawn on a file has changed.
    pub fn follow_settings(&mut self) -> Result<()> {
        let config = self.model.table_config(self.model.feed.as_ref().map(|feed| &feed.source));
        self.ask(move |runner| runner.configure(config))?
    }
}
