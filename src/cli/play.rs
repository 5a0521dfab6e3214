//! `play`, and no command at all: opens the window.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use tablesight_camera::Source;
use tablesight_games::Setup;
use tablesight_runtime::log::LogFile;
use tablesight_runtime::recording::Library;
use tablesight_runtime::settings::Store;

use super::game_flags::GameFlags;
use super::phone_flags::{ListenFlag, invite_camera, invite_remotes};
use crate::window::{self, Launch, NoWindow, Opening, PhoneSetup};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A picture, a folder of pictures, a video, camera:N, camera:NAME, phone, or an http or rtsp address [default: the saved
    /// camera, or any]
    source: Option<Source>,
    #[command(flatten)]
    game: GameFlags,
    /// Let phones join as remotes
    #[arg(long)]
    phones: bool,
    #[command(flatten)]
    listen: ListenFlag,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(Source::Path(path)) = &args.source {
        anyhow::ensure!(path.exists(), "there is no file or folder called {}. Check the name", path.display());
    }
    let game = args.game.setup()?;
    let phones = phone_setup(&args.listen, args.source.as_ref(), args.phones);
    let opening = match (args.source, args.game.game) {
        (Some(source), _) if !source.is_live() => Opening::Table(source),
        (camera, Some(game)) => Opening::NewGame { game, with: args.game.with, camera },
        (camera, None) => camera.map_or(Opening::Usual, Opening::Table),
    };
    window::run(Launch { phones, ..launch(opening, game) }).map_err(|error| match error.downcast_ref::<NoWindow>() {
        Some(cause) => anyhow!("{cause}. Run it from a desktop, or use `tablesight measure` or `tablesight demo` here"),
        None => error,
    })
}

/// The window with this user's settings and folders.
pub fn launch(opening: Opening, game: Setup) -> Launch {
    let folders = directories::UserDirs::new();
    let likely =
        folders.iter().flat_map(|folders| [folders.download_dir(), folders.document_dir(), Some(folders.home_dir())]);
    let documents: PathBuf =
        likely.flatten().find(|folder| folder.is_dir()).map_or_else(std::env::temp_dir, Into::into);
    let library = Library::standard().unwrap_or_else(|_| Library::in_folder(documents.join("tablesight-games")));
    Launch {
        opening,
        game,
        store: Store::standard().ok(),
        documents,
        library,
        log: LogFile::standard(),
        seed: rand::random(),
        phones: phone_setup(&ListenFlag::default(), None, false),
    }
}

fn phone_setup(listen: &ListenFlag, source: Option<&Source>, opens_remotes: bool) -> PhoneSetup {
    let (camera, remotes_address) = listen.camera_and_remotes(source, opens_remotes);
    PhoneSetup {
        camera,
        remotes_address,
        opens_remotes,
        tell_of_camera: invite_camera,
        tell_of_remotes: invite_remotes,
    }
}
