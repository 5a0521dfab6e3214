//! What the command line hands to the window.

use std::net::SocketAddr;
use std::path::PathBuf;

use tablesight_camera::{PhoneCamera, Source};
use tablesight_games::Setup;
use tablesight_phones::Link;
use tablesight_runtime::log::LogFile;
use tablesight_runtime::recording::Library;
use tablesight_runtime::settings::Store;

/// What the window starts with.
pub struct Launch {
    pub opening: Opening,
    /// Names the figures and gives advice while no game is being played.
    pub game: Setup,
    /// `None` where settings cannot be kept.
    pub store: Option<Store>,
    /// Where a kit or a bug report is saved.
    pub documents: PathBuf,
    pub library: Library,
    pub log: Option<LogFile>,
    /// Decides the first game's dice and layout.
    pub seed: u64,
    pub phones: PhoneSetup,
}

pub struct PhoneSetup {
    pub camera: PhoneCamera,
    /// `None` is on the home network.
    pub remotes_address: Option<SocketAddr>,
    /// From the start, and not only when the button is pressed.
    pub opens_remotes: bool,
    /// Each is given an address as the window shows it.
    pub tell_of_camera: fn(&Link),
    pub tell_of_remotes: fn(&Link),
}

pub enum Opening {
    /// The table through the saved camera, or the start screen if the latest game is unfinished.
    Usual,
    Table(Source),
    /// The new-game screen, with a GAME and its options chosen. `None` is the saved camera.
    NewGame {
        game: String,
        with: Vec<String>,
        camera: Option<Source>,
    },
    Replay(PathBuf),
    Demo,
}
