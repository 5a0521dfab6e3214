//! Changes to the saved table, and passing them on to vision and the advice.

use anyhow::{Context, Result};

use tablesight_camera::{Source, SourceOptions};
use tablesight_core::geometry::Length;
use tablesight_runtime::settings::{CameraSettings, ClickedStick, ScaleCorrection, Settings};

use super::{App, Screen};
use crate::window::command::Command;
use crate::window::message::Message;

pub const NO_CAMERA: &str = "a lens belongs to a camera, and none is running. Choose one in the set-up guide first";

impl App {
    /// The change holds for this evening even if it cannot be saved.
    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let model = &mut self.model;
        // An editor or another window may have changed the file meanwhile.
        if model.settings == model.stored
            && let Some(Ok((latest, _))) = self.store.as_ref().map(|store| store.load_for_measuring())
        {
            model.stored = latest;
            model.settings.clone_from(&model.stored);
        }
        change(&mut model.settings);
        let followed = self.follow_settings();
        let store = self.store.as_ref().context("there is no home folder, so this will not be remembered next time")?;
        if let Some(news) = store.save(&self.model.stored, &self.model.settings)? {
            self.model.message = Some(Message::News(news));
        }
        self.model.stored.clone_from(&self.model.settings);
        followed
    }

    /// `follows` is given for a stick that was measured on the picture.
    pub(super) fn set_stick(&mut self, length: Length, follows: Option<ScaleCorrection>) -> Result<()> {
        if self.model.shows_file() {
            self.model.on_file.stick = Some(length);
            return self.follow_settings();
        }
        self.model.game.stick = None;
        self.change_settings(|settings| {
            settings.stick = Some(length);
            settings.clicked_stick = follows.map(|follows| ClickedStick { length, follows });
        })
    }

    pub(super) fn change_camera(&mut self, change: impl FnOnce(&mut CameraSettings)) -> Result<()> {
        let name = self.model.camera_name().context(NO_CAMERA)?.to_owned();
        self.change_settings(|settings| change(settings.cameras.entry(name).or_default()))
    }

    /// An address may be mistyped, so a camera that works stays until the new one has answered.
    pub(super) fn choose_camera(&mut self, source: Source) -> Result<()> {
        self.model.chosen_camera = Some(source.clone());
        let is_another = self.working_camera().is_some_and(|working| *working != source);
        if !is_another || !matches!(source, Source::Stream(_)) {
            return self.switch_camera(source);
        }
        self.model.message = Some(Message::News(format!("Trying {source}…")));
        self.sender.spawn(async move {
            tablesight_camera::open(&source, SourceOptions::default()).await?;
            Ok(Some(Command::SwitchCamera(source)))
        });
        Ok(())
    }

    pub(super) fn switch_camera(&mut self, source: Source) -> Result<()> {
        if self.model.chosen_camera.as_ref() != Some(&source) {
            return Ok(());
        }
        match self.screen {
            Screen::Home(_) => self.look(source)?,
            _ => self.open_camera(source, false)?,
        }
        self.keep_chosen_camera()
    }

    /// Saves the chosen camera, once it is the one that works.
    pub(super) fn keep_chosen_camera(&mut self) -> Result<()> {
        if self.model.chosen_camera.is_none() || self.model.chosen_camera.as_ref() != self.working_camera() {
            return Ok(());
        }
        let camera = self.model.chosen_camera.take();
        self.change_settings(|settings| settings.camera = camera)
    }

    fn working_camera(&self) -> Option<&Source> {
        let feed = self.model.feed.as_ref()?;
        (feed.source.is_live() && feed.size.is_some() && feed.trouble.is_none()).then_some(&feed.source)
    }
}
