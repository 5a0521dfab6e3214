//! Webcams. A stalled driver blocks its caller for ever, so nokhwa runs only in a child process that can be ended.

mod capture;
mod device;
mod formats;
mod info;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other_systems;
mod protocol;
mod splices;
#[cfg(all(test, unix))]
mod tests;
mod through_nokhwa;
mod video;
mod wanted;
mod watchdog;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::process::Command;

pub use capture::serve_camera;
pub use device::describe_cameras;
pub use formats::{Encoding, Format};
pub use info::CameraInfo;

use crate::{CameraChoice, Frames, Source, SourceOptions};
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use other_systems as system;
use wanted::Wanted;
use watchdog::Watchdog;

/// Long enough for someone to answer the system's request for permission.
const LONGEST_LISTING: Duration = Duration::from_secs(30);

/// The cameras that can capture, in order of number.
pub async fn list_cameras() -> Result<Vec<CameraInfo>> {
    let listing = capture_command(&own_program()?).arg("--describe").output();
    let output = tokio::time::timeout(LONGEST_LISTING, listing).await;
    let output = output.ok().context("a camera is not answering. Unplug it and plug it in again")??;
    serde_json::from_slice(&output.stdout)
        .context("the cameras could not be listed. Unplug them and plug them in again")
}

pub(super) async fn open(choice: &CameraChoice, options: SourceOptions) -> Result<Frames> {
    let program = own_program()?;
    let launch = move |wanted: &Wanted| {
        let mut command = capture_command(&program);
        command.arg("--wanted").arg(serde_json::json!(wanted).to_string());
        command
    };
    let name = Source::Camera(choice.clone()).to_string();
    let watchdog = Watchdog::new(Wanted::Chosen(choice.clone()), options.locks);
    Frames::supplied(&name, options.patient, |feed| watchdog.run(launch, feed)).await
}

fn own_program() -> Result<PathBuf> {
    std::env::current_exe().context("tablesight cannot find its own program to start the camera. Start it again")
}

fn capture_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.arg("capture").stderr(Stdio::null()).kill_on_drop(true);
    // Ctrl-C is for the parent, whose end then ends the child.
    #[cfg(unix)]
    command.process_group(0);
    command
}
