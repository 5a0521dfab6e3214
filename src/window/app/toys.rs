//! Keeps the toy box, and works out the family's record.

use anyhow::{Context, Result};

use tablesight_overlay::Portrait;
use tablesight_runtime::family_record::FamilyRecord;
use tablesight_runtime::settings::Store;
use tablesight_runtime::toys::{Toy, ToyBox, cut_portrait};

use super::App;
use crate::window::command::{Command, PhoneCommand};
use crate::window::picture::image_of;

impl App {
    /// Gives a sentence about each toy that cannot be read.
    pub(super) fn load_toys(&mut self) -> Vec<String> {
        let faults;
        (self.model.toy_box, faults) = ToyBox::load(self.store.as_ref().map(Store::folder));
        self.install_portraits();
        faults
    }

    pub(super) fn save_toy(&mut self, toy: Toy, square: Option<[f64; 3]>) -> Result<()> {
        let frame = self.ask(|runner| runner.latest_frame().cloned())?;
        let cut =
            |square: [f64; 3]| cut_portrait(&frame.context("the camera has no picture. Try again")?.picture, square);
        let portrait = square.map(cut).transpose()?;
        self.change_toys(|toy_box| toy_box.save(toy, portrait.as_ref()))
    }

    pub(super) fn change_toys(&mut self, change: impl FnOnce(&mut ToyBox) -> Result<()>) -> Result<()> {
        self.model.message = None;
        let changed = change(&mut self.model.toy_box);
        self.install_portraits();
        let shows_pictures = self.model.remotes.as_ref().is_some_and(|remotes| remotes.shows_pictures);
        changed.and(self.apply_to_phones(PhoneCommand::ShowPictures(shows_pictures)))
    }

    fn install_portraits(&self) {
        let images =
            self.model.toy_box.portraits().filter_map(|(name, picture)| Some((name, image_of(&picture).ok()?)));
        Portrait::install(&self.sender.context, images);
    }

    pub(super) fn read_record(&mut self) {
        self.model.record = None;
        let library = self.library.clone();
        self.sender.spawn(async move {
            let record = tokio::task::spawn_blocking(move || FamilyRecord::of(&library)).await??;
            Ok(Some(Command::RecordRead(record)))
        });
    }
}
