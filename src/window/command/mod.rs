//! Everything that a screen or background work can ask for.

mod boards;
mod game;
mod phones;

use std::path::PathBuf;

use tablesight_camera::{CameraInfo, Locks, Source};
use tablesight_core::geometry::{Length, Units};
use tablesight_core::table::Terrain;
use tablesight_core::tags::Printed;
use tablesight_core::tags::scale::KitScale;
use tablesight_games::Setup;
use tablesight_kit::Kit;
use tablesight_overlay::Overlay;
use tablesight_runtime::family_record::FamilyRecord;
use tablesight_runtime::playback::Clip;
use tablesight_runtime::settings::Topper;
use tablesight_runtime::toys::Toy;

pub use boards::BoardCommand;
pub use game::GameCommand;
pub use phones::PhoneCommand;

use super::message::Message;
use super::model::SavedKit;

pub type Commands = Vec<Command>;

pub enum Command {
    Go(Place),
    Game(GameCommand),
    Boards(BoardCommand),
    Phones(PhoneCommand),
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
    /// Saves a kit and opens it for printing.
    PrintKit(Box<Kit>),
    KitSaved(SavedKit),
    /// With a new portrait from this square of the camera's picture, if one is given.
    SaveToy(Toy, Option<[f64; 3]>),
    DeleteToy(Toy),
    RecordRead(FamilyRecord),
    /// Saves the camera's picture with this drawn on it.
    SavePicture(Box<Overlay>),
    /// Saves part of the replay: as a video if it has an end, and otherwise as a picture.
    SaveClip(Clip),
    /// Hands a file to the program that the system keeps for it.
    ShowFile(PathBuf),
    /// Starts reading dice, until the guide is left.
    TestDice,
    /// Whether new games begin with camera dice.
    SetCameraDice(bool),
    FinishGuide,
    SaveBugReport {
        with_picture: bool,
    },
    Say(Option<Message>),
}

#[derive(Clone, Copy)]
pub enum Place {
    Home,
    Table,
    Guide,
    Doctor,
    Toys,
    Record,
}

impl From<GameCommand> for Command {
    fn from(command: GameCommand) -> Self {
        Self::Game(command)
    }
}

impl From<tablesight_referee::Command> for Command {
    fn from(command: tablesight_referee::Command) -> Self {
        Self::Game(GameCommand::Press(command))
    }
}

impl From<BoardCommand> for Command {
    fn from(command: BoardCommand) -> Self {
        Self::Boards(command)
    }
}

impl From<PhoneCommand> for Command {
    fn from(command: PhoneCommand) -> Self {
        Self::Phones(command)
    }
}
