//! Everything that a screen or background work can ask for.

use std::path::PathBuf;
use std::sync::mpsc;

use egui::Context;
use tokio::runtime::Handle;
use tokio::task::AbortHandle;

use super::boards::BoardCommand;
use super::feed::{FeedId, News};
use super::game::GameCommand;
use super::model::Message;
use crate::games::Setup;
use crate::geometry::{Length, Units};
use crate::kit::Kit;
use crate::source::{CameraInfo, Locks, Source};
use crate::table::Terrain;

pub type Commands = Vec<Command>;

pub enum Command {
    Go(Place),
    Game(GameCommand),
    Boards(BoardCommand),
    /// Opens a source, and shows the table once there is a picture of it.
    Look(Source),
    /// Opens a camera and remembers it, staying on this screen.
    ChooseCamera(Source),
    /// A picture, a video, a folder, a recording, a game file or a lens file.
    OpenFile(PathBuf),
    /// Asks for such a file with the system's dialog.
    Browse,
    Pause(bool),
    Heard(FeedId, News),
    ListCameras,
    CamerasListed(Vec<CameraInfo>),
    SetLocks(Locks),
    /// A calibration file or a built-in profile's name. `None` lets the table calibrate the lens.
    SetLens(Option<PathBuf>),
    CalibrateAnew,
    SetStick(Length),
    SetUnits(Units),
    SetPrintScale(f64),
    SetTableSize([Length; 2]),
    SetTerrain(Terrain),
    /// Opens the guide at its printing step, with this game's kit chosen.
    PrintKitFor(Box<Setup>),
    SaveKit(Box<Kit>),
    KitSaved {
        path: PathBuf,
        pages: usize,
    },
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
            // With no delay at all, egui would paint twice.
            self.context.request_repaint_after(std::time::Duration::from_millis(1));
        }
    }

    /// Does `work` in the background, then posts its command or shows its error.
    pub fn spawn(&self, work: impl Future<Output = anyhow::Result<Option<Command>>> + Send + 'static) -> AbortHandle {
        let postbox = self.clone();
        let task = self.runtime.spawn(async move {
            let outcome = work.await.unwrap_or_else(|error| Some(Command::Say(Some(Message::of_error(&error)))));
            outcome.into_iter().for_each(|command| postbox.post(command));
        });
        task.abort_handle()
    }
}
