//! `doctor`: tries a source, says what is wrong, and saves what a bug report needs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use tablesight_camera::{Source, SourceOptions};
use tablesight_core::text::printable;
use tablesight_frame::Frame;
use tablesight_games::registry;
use tablesight_runtime::doctor::{BugReport, findings};
use tablesight_runtime::log::LogFile;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};
use tablesight_runtime::settings::VisionConfig;

use super::phone_flags::{ListenFlag, invite_camera};
use super::table_flags::saved_preferences;
use super::writing::{Force, Printer};

/// How long a source has to start, by the clock, and how much of it is watched.
const PATIENCE: Duration = Duration::from_secs(20);
const WATCHED_S: f64 = 4.0;

#[derive(clap::Args)]
pub struct Args {
    /// A picture, a folder of pictures, a video, camera:N, camera:NAME, phone, or an http or rtsp address [default: the saved
    /// camera, or any]
    source: Option<Source>,
    /// Save versions, formats, controls, settings, calibration and the log, with no passwords or players' names
    #[arg(short, long, value_name = "FILE.zip")]
    output: Option<PathBuf>,
    /// Put a picture from the source in that file too. It shows whoever is in view
    #[arg(long, requires = "output")]
    picture: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    listen: ListenFlag,
}

pub fn run(args: Args) -> Result<()> {
    let settings = saved_preferences();
    let source = args.source.unwrap_or_else(|| settings.camera_or_any());
    if let Some(path) = &args.output {
        let input = if let Source::Path(input) = &source { Some(input.clone()) } else { None };
        args.force.outputs(input).claim(path, &BugReport::KIND)?;
    }
    let mut printer = Printer::default();
    printer.print(&format!("Trying {}…\n", printable(&source.to_string())))?;
    // First, since a camera that is being watched is in use.
    let cameras = super::block_on(tablesight_camera::list_cameras()).unwrap_or_default();
    let vision = VisionConfig { settings: settings.clone(), ..VisionConfig::default() };
    let mut runner = Runner::new(TableConfig::new(registry::no_game(), vision))?;
    runner.open(
        source,
        SourceOptions { locks: settings.locks(), phone: args.listen.camera(), ..SourceOptions::default() },
    );
    let latest = watch(&mut runner);
    let observation = runner.session().observation().clone();
    let Some(source) = runner.source().cloned() else { return Ok(()) };
    drop(runner);
    for finding in findings(&source, &observation) {
        printer.print(&format!("{}\n", printable(&finding.to_string())))?;
    }
    let Some(path) = args.output else { return Ok(()) };
    let log = LogFile::standard().map(|log| log.read()).unwrap_or_default();
    let picture = latest.filter(|_| args.picture);
    let holds = if picture.is_some() { "a picture" } else { "no picture" };
    BugReport { source, observation, cameras, settings, log, picture }.save(&path)?;
    Ok(printer.print(&format!("Saved {}, with {holds}. Nothing has been sent anywhere.\n", path.display()))?)
}

/// Gives the last frame.
fn watch(runner: &mut Runner) -> Option<Frame> {
    let deadline = Instant::now() + PATIENCE;
    let mut latest = None;
    while let Some(event) = runner.next_event_before(deadline) {
        match event {
            RunnerEvent::Frame { frame, .. } if frame.still || frame.time_s > WATCHED_S => return Some(frame),
            RunnerEvent::Frame { frame, .. } => latest = Some(frame),
            RunnerEvent::Listening(link) => invite_camera(&link),
            RunnerEvent::Trouble(_) | RunnerEvent::Failed(_) | RunnerEvent::Ended => break,
            _ => {}
        }
    }
    latest
}
