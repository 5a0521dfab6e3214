//! Everything that a screen or background work can ask for.

use std::path::PathBuf;
use std::sync::mpsc;

use egui::Context;
use tokio::runtime::Handle;
use tokio::task::JoinError;

use super::boards::BoardCommand;
use super::game::GameCommand;
use super::model::{Message, SavedKit};
use crate::games::Setup;
use crate::geometry::{Length, Units};
use crate::kit::Kit;
use crate::kit::scale::KitScale;
use crate::kit::tags::Printed;
use crate::runner::error_of_panic;
use crate::settings::Topper;
use crate::source::{CameraInfo, Locks, Source};
use crate::table::Terrain;

pub type Commands = Vec<Command>;

pub enum Command {
    Go(Place),
    Game(GameCommand),
    Boards(BoardCommand),
    /// Opens a source, and shows the table once there is a picture of it.
    Look(Source),
    /// Opens a camera, and remembers it once it gives a picture.
    ChooseCamera(Source),
    /// The chosen camera has answered, so the one that was working can go.
    SwitchCamera(Source),
    /// A picture, a video, a folder, a recording, a game file or a lens file.
    OpenFile(PathBuf),
    /// Asks for such a file with the system's dialog.
    Browse,
    Pause(bool),
    /// Opens the source again after it has failed. Any game goes on.
    Retry,
    ListCameras,
    CamerasListed(Vec<CameraInfo>),
    SetLocks(Locks),
    /// A calibration file or a built-in profile's name. `None` lets the table calibrate the lens.
    SetLens(Option<PathBuf>),
    CalibrateAnew,
    SetStick(Length),
    /// The same, for one that was measured on the picture.
    ClickStick(Length),
    SetUnits(Units),
    /// The measured length of a kit's bar, over 100 mm. `None` is a kit with no scale tags.
    SetPrintScale {
        kit: Option<KitScale>,
        scale: f64,
    },
    /// `None` puts them back to the usual height.
    SetToppers(Vec<Printed>, Option<Topper>),
    SetTableSize([Length; 2]),
    SetTerrain(Terrain),
    /// What was drawn on another layout of the corner cards fits this one.
    ConfirmScenery,
    /// Opens the guide at its printing step, with this game's kit chosen.
    PrintKitFor(Box<Setup>),
    SaveKit(Box<Kit>),
    KitSaved(SavedKit),
    /// Hands a file to the program that the system keeps for it.
    ShowFile(PathBuf),
    FinishGuide,
    Say(Option<Message>),
}

#[derive(Clone, Copy)]
pub enum Place {
    Home,
    Table,
    Guide,
}

/// How work off the window's thread sends commands. Each one wakes the window, which otherwise sleeps.
#[derive(Clone)]
pub struct Postbox {
    pub context: Context,
    runtime: Handle,
    sender: mpsc::Sender<Command>,
}

impl Postbox {
    pub fn new(context: Context, runtime: Handle) -> (Self, mpsc::Receiver<Command>) {
        let (sender, receiver) = mpsc::channel();
        (Self { context, runtime, sender }, receiver)
    }

    pub fn post(&self, command: Command) {
        if self.sender.send(command).is_ok() {
            self.wake();
        }
    }

    pub fn wake(&self) {
        // With no delay at all, egui would paint twice.
        self.context.request_repaint_after(std::time::Duration::from_millis(1));
    }

    /// Does `work` in the background, then posts its command or shows its error.
    pub fn spawn(&self, work: impl Future<Output = anyhow::Result<Option<Command>>> + Send + 'static) {
        let postbox = self.clone();
        let task = self.runtime.spawn(work);
        self.runtime.spawn(async move {
            let outcome = match task.await.map_err(JoinError::try_into_panic) {
                Ok(outcome) => outcome,
                Err(Ok(panic)) => Err(error_of_panic(panic)),
                Err(Err(_aborted)) => return,
            };
            if let Some(command) = outcome.unwrap_or_else(|error| Some(Command::Say(Some(Message::of_error(&error))))) {
                postbox.post(command);
            }
        });
    }
}
