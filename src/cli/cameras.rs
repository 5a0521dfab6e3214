//! `cameras`, and the hidden `capture` that runs a camera on behalf of the other commands.

use std::io::{self, Write};

use anyhow::Result;

use tablesight_camera::CameraInfo;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let cameras = super::block_on(tablesight_camera::list_cameras())?;
    let out = &mut io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::json!({ "cameras": cameras }))?;
    } else if cameras.is_empty() {
        writeln!(out, "No camera was found. Plug in a webcam, or use a phone's http:// or rtsp:// address.")?;
    } else {
        cameras.iter().try_for_each(|camera| describe(camera, out))?;
    }
    Ok(())
}

fn describe(camera: &CameraInfo, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "camera:{}  {}", camera.number, camera.name)?;
    if let Some(problem) = &camera.problem {
        return writeln!(out, "  {problem}");
    }
    // Formats come best first, so the first of each size and encoding stands for its slower rates.
    let mut shown = std::collections::BTreeSet::new();
    for format in camera.formats.iter().filter(|format| shown.insert((format.width, format.height, format.encoding))) {
        writeln!(out, "  {format}{}", if format == &camera.formats[0] { "  (used)" } else { "" })?;
    }
    let locks = [("focus", camera.lockable.focus), ("exposure", camera.lockable.exposure)];
    let locks: Vec<_> = locks.into_iter().filter_map(|(name, offered)| offered.then_some(name)).collect();
    if !locks.is_empty() {
        writeln!(out, "  Can lock its {}.", locks.join(" and "))?;
    }
    Ok(())
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct CaptureArgs {
    #[arg(long)]
    wanted: Option<String>,
    #[arg(long)]
    describe: bool,
}

pub fn capture(args: CaptureArgs) -> Result<()> {
    match &args.wanted {
        Some(wanted) => tablesight_camera::serve_camera(wanted),
        None => Ok(writeln!(io::stdout(), "{}", serde_json::json!(tablesight_camera::describe_cameras()))?),
    }
}
