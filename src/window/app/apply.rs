//! The one place where commands change anything.

use anyhow::{Context, Result, ensure};

use tablesight_camera::{Source, lenses};
use tablesight_core::tags::scale::KitScale;
use tablesight_games::any;
use tablesight_runtime::game_kit::kit_for;
use tablesight_runtime::settings::{PRINT_SCALES, ScaleCorrection, Settings};

use super::remember::NO_CAMERA;
use super::{App, Screen};
use crate::window::command::{Command, GameCommand, Place};
use crate::window::guide::Guide;
use crate::window::home::Home;
use crate::window::message::Message;

impl App {
    /// A command that fails leaves its reason at the foot of the window.
    pub fn apply(&mut self, command: Command) {
        let applied = self.try_apply(command);
        if let Err(error) = applied.and(self.follow_screen()) {
            self.model.message = Some(Message::of_error(&error));
        }
    }

    pub(super) fn try_apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Go(place) => {
                self.model.message = None;
                self.go(place);
                if let Place::Guide | Place::Doctor | Place::Toys = place {
                    self.open_camera(self.model.saved_camera(), true)?;
                }
                if let Place::Guide = place {
                    self.apply(Command::ListCameras);
                }
                if let Place::Record = place {
                    // Leaving a game finishes its recording.
                    self.follow_screen()?;
                    self.read_record();
                }
            }
            Command::Boards(command) => self.apply_to_boards(command)?,
            Command::Game(command) => self.apply_to_game(command)?,
            Command::Phones(command) => self.apply_to_phones(command)?,
            Command::Look(source) => self.look(source)?,
            Command::ChooseCamera(source) => self.choose_camera(source)?,
            Command::SwitchCamera(source) => self.switch_camera(source)?,
            Command::OpenFile(path) if matches!(self.screen, Screen::Editor { .. }) => self.import(&path)?,
            Command::OpenFile(path) if matches!(self.screen, Screen::Measure(_)) => self.open_roster(&path)?,
            Command::OpenFile(path) => self.open_file(path)?,
            Command::Browse => self.browse(),
            Command::Pause(paused) => self.ask(move |runner| runner.pause(paused))?,
            Command::Retry => {
                if let Some(feed) = &self.model.feed {
                    self.open(feed.source.clone())?;
                }
            }
            Command::ListCameras => {
                self.model.cameras = None;
                let sender = self.sender.clone();
                self.sender.spawn(async move {
                    let listed = tablesight_camera::list_cameras().await;
                    sender.post(Command::CamerasListed(listed.as_ref().cloned().unwrap_or_default()));
                    listed.map(|_| None)
                });
            }
            Command::CamerasListed(cameras) => self.model.cameras = Some(cameras),
            Command::SetLocks(locks) => {
                self.ask(move |runner| runner.set_locks(locks))?;
                self.change_camera(|camera| camera.locks = locks)?;
            }
            Command::SetLens(path) => {
                let size = self.model.feed.as_ref().and_then(|feed| feed.size).context(NO_CAMERA)?;
                let lens = path.map(|path| lenses::load(&path)?.fit(size)).transpose()?;
                self.change_camera(|camera| camera.lens = lens)?;
            }
            Command::CalibrateAnew => self.ask(|runner| runner.calibrate_anew())?,
            Command::SetStick(stick) => self.set_stick(stick, None)?,
            Command::ClickStick(stick) => {
                self.set_stick(stick, Some(ScaleCorrection::of(self.model.observation.kit_scale)))?
            }
            Command::SetTerrain(terrain) if self.model.shows_file() => {
                self.model.on_file.terrain = terrain;
                self.follow_settings()?;
            }
            Command::SetTerrain(terrain) => {
                let observation = self.model.observation.clone();
                self.change_settings(|settings| settings.draw(terrain, &observation))?;
                self.redraw_measured_table()?;
            }
            Command::ConfirmScenery => {
                let observation = self.model.observation.clone();
                self.change_settings(|settings| settings.confirm_scenery(&observation))?;
            }
            Command::SetToppers(toppers, topper) => self.change_settings(|settings| {
                for printed in toppers {
                    settings.set_topper(printed, topper);
                }
            })?,
            Command::SetUnits(units) => self.change_settings(|settings| settings.units = units)?,
            Command::SetPrintScale { kit, scale } => {
                let nominal = kit.map_or(1.0, KitScale::factor);
                ensure!(
                    PRINT_SCALES.contains(&scale) && PRINT_SCALES.contains(&(scale / nominal)),
                    "a bar that long cannot be right. It is printed about {:.0} mm long",
                    nominal * 100.0
                );
                self.change_settings(|settings| settings.correct_print_scale(kit, scale))?;
            }
            Command::SetTableSize(size) => self.change_settings(|settings| settings.table_size = Some(size))?,
            Command::PrintKitFor(setup) => {
                let back = if setup.rules == any::NAME {
                    || GameCommand::JustMeasure(None)
                } else {
                    || GameCommand::New { practice: false }
                };
                let guide = Guide::printing(&self.model, kit_for(&setup)?, back);
                self.model.kit = None;
                self.move_on_to(Screen::Guide(guide.into()));
                self.apply(Command::ListCameras);
            }
            Command::SaveKit(kit) => self.save_kit(*kit, false),
            Command::PrintKit(kit) => self.save_kit(*kit, true),
            Command::SaveToy(toy, square) => self.save_toy(toy, square)?,
            Command::DeleteToy(toy) => self.change_toys(|toy_box| toy_box.delete(&toy))?,
            Command::RecordRead(record) => self.model.record = Some(record),
            Command::KitSaved(kit) => {
                self.model.kit = Some(kit);
                self.change_settings(Settings::expect_new_print)?;
            }
            Command::SavePicture(overlay) => self.save_picture(*overlay)?,
            Command::SaveClip(clip) => self.save_clip(clip)?,
            Command::ShowFile(path) => (self.show_file)(&self.sender, path),
            Command::TestDice => self.test_dice(true)?,
            Command::SetCameraDice(is_usual) => self.change_settings(|settings| settings.camera_dice = is_usual)?,
            Command::FinishGuide => {
                self.look(
                    self.model.feed.as_ref().map_or_else(|| self.model.saved_camera(), |feed| feed.source.clone()),
                )?;
                self.change_settings(|settings| settings.guide_done = true)?;
            }
            Command::SaveBugReport { with_picture } => self.save_bug_report(with_picture)?,
            Command::Say(message) => self.model.message = message,
        }
        Ok(())
    }

    pub(super) fn look(&mut self, source: Source) -> Result<()> {
        if source.is_live() { self.open_camera(source, false) } else { self.open(source) }?;
        match (self.model.backdrop(), &mut self.screen) {
            (Some(_), _) => self.go(Place::Table),
            (None, Screen::Home(home)) => home.awaits_picture = true,
            (None, screen) => *screen = Screen::Home(Home::awaiting_picture()),
        }
        Ok(())
    }
}
