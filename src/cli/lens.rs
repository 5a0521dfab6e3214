//! `lens`: calibrate a lens, look at a calibration, and choose the one that a camera uses.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use tablesight_camera::lenses::{self, Chessboard, FrameOutcome, LensCalibration, LensFile, Views};
use tablesight_camera::{Frames, Source, SourceEvent, SourceOptions};
use tablesight_core::geometry::{Lens, LensModel};
use tablesight_output::{FileKind, write_whole};
use tablesight_runtime::settings::Store;

use super::phone_flags::{ListenFlag, invite_camera};
use super::table_flags::{save_settings, saved_preferences};
use super::writing::Force;

/// A board held in the hand gives nothing new faster than this.
const LOOKS_PER_SECOND: f64 = 3.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Solve a lens from views of a chessboard
    Calibrate(CalibrateArgs),
    /// Print the lens in an OpenCV, ROS or plain YAML, XML or JSON file
    Show {
        /// A file, or a built-in lens such as webcam-78
        file: PathBuf,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in lenses and those saved for cameras
    List,
    /// Save a lens as a camera's own, to be used from now on
    Use {
        /// A file, or a built-in lens such as webcam-78
        file: PathBuf,
        /// The webcam or stream, which must be connected
        #[arg(default_value = "camera")]
        camera: Source,
        #[command(flatten)]
        listen: ListenFlag,
    },
    /// Stop using a camera's saved lens
    Forget {
        /// Any part of the name that `lens list` shows
        camera: String,
    },
}

#[derive(clap::Args)]
struct CalibrateArgs {
    /// A folder of pictures, a video, camera:N, phone, or an http or rtsp stream
    source: Source,
    /// The inner corners each way, where four squares meet
    #[arg(long, value_name = "ACROSSxDOWN", default_value = "9x6")]
    chessboard: Chessboard,
    /// Where to write the result, as OpenCV's YAML
    #[arg(short, long, value_name = "FILE", default_value = "lens.yml")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    listen: ListenFlag,
    /// Also save it as this camera's own lens
    #[arg(long)]
    save: bool,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let text = match &args.action {
        Action::Calibrate(args) => super::block_on(calibrate(args))?,
        Action::Show { file, json: true } => as_json(&lenses::load(file)?).to_string(),
        Action::Show { file, json: false } => describe(&lenses::load(file)?.lens),
        Action::List => list()?,
        Action::Use { file, camera, listen } => super::block_on(adopt(file, camera, listen))?,
        Action::Forget { camera } => forget(camera)?,
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

async fn calibrate(args: &CalibrateArgs) -> Result<String> {
    let CalibrateArgs { source, output, .. } = args;
    ensure!(
        !args.save || source.is_live(),
        "{source} is not a camera. Leave out --save, then run `tablesight lens use`"
    );
    // Better learnt now than after minutes of holding up a board.
    let inputs = if let Source::Path(path) = source { Some(path.clone()) } else { None };
    args.force.outputs(inputs).claim(output, &FileKind::LENS)?;

    let options = SourceOptions {
        per_second: Some(LOOKS_PER_SECOND),
        locks: saved_preferences().locks(),
        phone: args.listen.camera(),
        ..SourceOptions::default()
    };
    let mut frames = tablesight_camera::open(source, options).await?;
    frames.link().into_iter().for_each(invite_camera);
    let views = collect(&mut frames, args.chessboard).await?;
    let camera = frames.camera();
    drop(frames);
    let calibration = lenses::solve(views).with_context(|| format!("cannot calibrate from {source}"))?;
    write_whole(output, calibration.to_yaml()?.as_bytes())?;
    let mut report =
        format!("{}\n{}\nWritten to {}.", describe(&calibration.lens), judge(&calibration), output.display());
    if let Some(camera) = camera.filter(|_| args.save) {
        report += &format!(" {}", save(&camera, calibration.lens.clone())?);
    }
    if !args.json {
        return Ok(report);
    }
    let LensCalibration { lens, views, error_px, held_out_error_px, .. } = calibration;
    let mut result = as_json(&LensFile { name: String::new(), lens, error_px: Some(error_px) });
    result["views"] = json!(views.count());
    result["coverage"] = json!(views.coverage());
    result["held_out_error_px"] = json!(held_out_error_px);
    Ok(result.to_string())
}

/// Gathers views until the file ends, or a camera has shown enough or is stopped with Ctrl-C.
async fn collect(frames: &mut Frames, board: Chessboard) -> Result<Views> {
    let bar = match frames.timing().duration_s {
        Some(duration_s) => ProgressBar::new((duration_s * 1000.0) as u64)
            .with_style(ProgressStyle::with_template("{bar:20} {percent:>3}% {wide_msg}")?),
        None => ProgressBar::new_spinner(),
    };
    let say = |line: &str| bar.suspend(|| eprintln!("{line}"));
    if frames.is_live() {
        say(
            "Move the chessboard slowly to each part of the picture, tilting it different ways. Ctrl-C finishes early.",
        );
    }
    let mut views = Views::of(board);
    let mut stop = std::pin::pin!(super::stop_requested(frames.is_live()));
    while !(frames.is_live() && views.are_enough()) {
        let arrival = tokio::select! {
            biased;
            () = &mut stop => None,
            arrival = frames.next() => arrival.transpose()?,
        };
        match arrival {
            None => break,
            Some(SourceEvent::Recovered) => {}
            Some(SourceEvent::Trouble(sentence)) => say(&sentence),
            Some(SourceEvent::Frame(frame)) => {
                let offered = views.offer(&frame)?;
                let status = status(&views, offered, frames.is_live());
                if (frame.still && offered != FrameOutcome::Kept) || (bar.is_hidden() && offered == FrameOutcome::Kept)
                {
                    let picture = if frame.still { format!("Picture {}: ", frame.time_s + 1.0) } else { String::new() };
                    say(&(picture + &status));
                }
                super::progress::advance(&bar, frame.time_s);
                bar.set_message(status);
            }
        }
    }
    bar.finish_and_clear();
    Ok(views)
}

fn status(views: &Views, offered: FrameOutcome, live: bool) -> String {
    let remark = match (offered, views.emptiest_region()) {
        (FrameOutcome::NoBoard, _) => " The whole board cannot be seen.".into(),
        (FrameOutcome::OtherSize, _) => " Left out, as it is not the size of the first.".into(),
        (_, Some(region)) if live => format!(" Move it to the {region} of the picture."),
        (FrameOutcome::Repeat, _) => " Seen there already.".into(),
        (FrameOutcome::Kept, _) => String::new(),
    };
    format!("Views: {}, covering {:.0}% of the picture.{remark}", views.count(), 100.0 * views.coverage())
}

fn judge(calibration: &LensCalibration) -> String {
    let LensCalibration { lens, views, error_px, held_out_error_px, focal_std_dev, .. } = calibration;
    let held_out = held_out_error_px.map_or(String::new(), |error| format!(" ({error:.2} px on views held back)"));
    let mut text = format!(
        "Evidence      {} views, covering {:.0}% of the picture\nError         {error_px:.2} px{held_out}; focal length \
         within {:.1}%",
        views.count(),
        100.0 * views.coverage(),
        200.0 * focal_std_dev
    );
    if let Some(region) = views.emptiest_region().filter(|_| views.coverage() < 0.7) {
        text += &format!("\nThe edges are a guess. For better, add views there, first at the {region}.");
    }
    if *error_px > f64::from(lens.width.max(lens.height)).max(1500.0) / 1500.0 {
        text += "\nThe error is large. Stick the board to something flat, and hold it still in good light.";
    }
    text
}

fn describe(lens: &Lens) -> String {
    let Lens { width, height, fx, fy, cx, cy, .. } = lens;
    let size = if *width > 0 { format!("{width} x {height}") } else { "not given".into() };
    let model = if lens.model == LensModel::Fisheye { "fisheye" } else { "ordinary" };
    let coefficients: String = lens.coefficients.iter().map(|coefficient| format!(" {coefficient:.5}")).collect();
    format!(
        "Picture size  {size}\nFocal length  {fx:.2} x {fy:.2} px\nCentre        {cx:.2}, {cy:.2}\n\
         Distortion    {model}:{}",
        if coefficients.is_empty() { " none" } else { &coefficients }
    )
}

fn as_json(file: &LensFile) -> serde_json::Value {
    let mut value = json!(file.lens);
    value["width"] = json!(file.size().map(|size| size.0));
    value["height"] = json!(file.size().map(|size| size.1));
    value["error_px"] = json!(file.error_px);
    value
}

fn list() -> Result<String> {
    let mut text = String::from("Built in:");
    for (name, file) in lenses::BUILT_IN {
        let about = file.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default();
        text += &format!("\n  {name}  {about}");
    }
    let store = Store::standard()?;
    let settings = saved_preferences();
    let saved = settings.cameras.iter().filter_map(|(name, camera)| Some((name, camera.lens.as_ref()?)));
    let saved: String = saved.map(|(name, lens)| format!("\n  {name}  {} x {}", lens.width, lens.height)).collect();
    Ok(format!("{text}\nSaved in {}:{}", store.path().display(), if saved.is_empty() { " none" } else { &saved }))
}

async fn adopt(file: &Path, camera: &Source, listen: &ListenFlag) -> Result<String> {
    ensure!(camera.is_live(), "{camera} is not a camera. For a file, give --lens to `tablesight measure`");
    let file = lenses::load(file)?;
    let mut frames =
        tablesight_camera::open(camera, SourceOptions { phone: listen.camera(), ..SourceOptions::default() }).await?;
    frames.link().into_iter().for_each(invite_camera);
    match (frames.next().await.transpose()?, frames.camera()) {
        (Some(SourceEvent::Frame(frame)), Some(name)) => save(&name, file.fit(frame.picture.size())?),
        _ => bail!("{camera} gave no picture. Try again"),
    }
}

fn save(camera: &str, lens: Lens) -> Result<String> {
    let before = saved_preferences();
    let mut settings = before.clone();
    settings.cameras.entry(camera.into()).or_default().lens = Some(lens);
    save_settings(&before, &settings)?;
    Ok(format!("\"{camera}\" will use this lens from now on."))
}

fn forget(part: &str) -> Result<String> {
    let before = saved_preferences();
    let mut settings = before.clone();
    let is_meant = |name: &str| name.to_lowercase().contains(&part.to_lowercase());
    let mut meant: Vec<_> =
        settings.cameras.iter_mut().filter(|(name, saved)| saved.lens.is_some() && is_meant(name)).collect();
    if meant.iter().any(|(name, _)| *name == part) {
        meant.retain(|(name, _)| *name == part);
    }
    let count = meant.len();
    let [(name, saved)] = &mut meant[..] else {
        bail!("{count} cameras with a saved lens match \"{part}\". Give one name from `tablesight lens list`");
    };
    saved.lens = None;
    let done = format!("\"{name}\" will work out its lens from the table again.");
    save_settings(&before, &settings)?;
    Ok(done)
}
