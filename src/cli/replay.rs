//! `replay`: a recording or a plain video, as events, an annotated video or a second opinion from vision.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use tablesight_core::geometry::Units;
use tablesight_core::table::PieceId;
use tablesight_core::text::on_one_line;
use tablesight_output::FileKind;
use tablesight_runtime::playback::{self, Clip, Rerun};
use tablesight_runtime::recording::{Footage, Recording, Timeline, TimelineEvent, TimelineEventKind};
use tablesight_runtime::report::csv;
use tablesight_runtime::runner::TableConfig;
use tablesight_runtime::settings::Settings;

use super::game_flags::GameFlags;
use super::play::launch;
use super::progress;
use super::table_flags::{PictureFlags, RangeFlags, saved_preferences, saved_settings};
use super::writing::Force;
use crate::window::{self, NoWindow, Opening};

#[derive(clap::Args)]
pub struct Args {
    /// A recording, or a video of a table
    file: PathBuf,
    /// Write it as a video with the overlay drawn on, or one moment of it as a picture
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// Begin the overlay's video at this time, such as 0:23, or take its picture then
    #[arg(long, visible_alias = "at", value_name = "TIME", requires = "overlay", value_parser = playback::read_clock)]
    from: Option<f64>,
    /// End the overlay's video at this time
    #[arg(long, value_name = "TIME", requires = "overlay", value_parser = playback::read_clock)]
    to: Option<f64>,
    /// Show this figure's ranges and trail on the overlay
    #[arg(long, value_name = "FIGURE", requires = "overlay", value_parser = clap::value_parser!(u8).range(1..=99))]
    select: Option<u8>,
    /// Print every figure's place, each time that one has moved, as rows of CSV
    #[arg(long, conflicts_with_all = ["json", "narrate", "rerun"])]
    csv: bool,
    #[command(flatten)]
    force: Force,
    /// Print each event as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print the story of the game, a line for each event
    #[arg(long, conflicts_with = "json")]
    narrate: bool,
    /// Examine a recording's footage again, and report where that differs from its log
    #[arg(long, conflicts_with_all = ["overlay", "narrate"])]
    rerun: bool,
    #[command(flatten)]
    ranges: RangeFlags,
    #[command(flatten, next_help_heading = "For a plain video")]
    game: GameFlags,
    #[command(flatten, next_help_heading = "For a plain video")]
    picture: PictureFlags,
}

pub fn run(args: Args) -> Result<()> {
    let recording = Recording::is_at(&args.file).then(|| Recording::open(&args.file)).transpose()?;
    ensure!(
        recording.is_none() || !(args.ranges.has_stick() || args.picture.has_any()),
        "a recording keeps its own stick, bar and lens. Leave out --stick, --bar and --lens"
    );
    if let Some(overlay) = &args.overlay {
        args.force
            .outputs(inputs(&args, recording.as_ref()))
            .claim(overlay, if args.from.is_some() { &FileKind::PICTURE_OR_VIDEO } else { &FileKind::VIDEO })?;
    }
    if !(args.json || args.csv || args.narrate || args.rerun || args.overlay.is_some()) {
        // A file that cannot be played is refused here, and not in a window.
        recording
            .as_ref()
            .map_or_else(|| Footage::of_video(&args.file).map(drop), |recording| recording.history().map(drop))?;
        ensure!(
            !(args.ranges.has_units() || args.picture.has_any()),
            "the window goes by the saved table. Use --units, --bar and --lens with --json, --narrate or --overlay"
        );
        let game = args.ranges.with_stick(args.game.setup()?, &Settings::default());
        let Err(error) = window::run(launch(Opening::Replay(args.file.clone()), game)) else {
            return Ok(());
        };
        eprintln!("It is told here in words, as {}.", error.downcast::<NoWindow>()?);
    }
    if let Some(warning) = recording.as_ref().and_then(Recording::warning) {
        eprintln!("{warning}");
    }
    let footage = match &recording {
        Some(recording) if args.rerun || args.overlay.is_some() => recording.footage()?,
        Some(_) => None,
        None => Some(Footage::of_video(&args.file)?),
    };
    let settings = if recording.is_some() { saved_preferences() } else { saved_settings()? };
    let units = args.ranges.units(&settings);
    if args.rerun {
        return rerun(&args, recording, footage, units);
    }
    let timeline = match recording {
        Some(recording) => Timeline::of(recording)?.with_units(units),
        None => analyse(&args, &settings)?,
    };
    if let Some(overlay) = &args.overlay {
        let bar = progress::bar("Exporting", Some(timeline.duration_s()));
        let clip = Clip {
            from_s: args.from.unwrap_or_default(),
            to_s: args.to,
            selected: args.select.map(PieceId::of_figure),
        };
        playback::export(&timeline, footage, clip, overlay, |time_s| progress::advance(&bar, time_s))?;
    }
    let mut out = std::io::stdout().lock();
    if args.csv {
        write!(out, "{}", csv::HEADINGS)?;
        for time_s in timeline.trails().times_s() {
            write!(out, "{}", csv::rows(time_s, &timeline.at(time_s).view.game.pieces)?)?;
        }
    } else if args.json {
        for event in timeline.events() {
            writeln!(out, "{}", serde_json::to_string(event)?)?;
        }
    } else if args.narrate || args.overlay.is_none() {
        for event in story(&timeline) {
            writeln!(out, "{}  {}", playback::clock(event.time_s), on_one_line(&event.note.text))?;
        }
    }
    Ok(())
}

fn inputs(args: &Args, recording: Option<&Recording>) -> Vec<PathBuf> {
    let mut inputs = args.game.files();
    inputs.push(args.file.clone());
    inputs.extend(args.picture.lens.clone());
    if let Some(recording) = recording {
        inputs.push(recording.footage_path());
        inputs.extend(recording.video_path());
    }
    inputs
}

/// The events worth telling. A game announces its own winner, so the closing event is told only if it adds something.
fn story(timeline: &Timeline) -> Vec<&TimelineEvent> {
    let mut story: Vec<_> = timeline.events().iter().filter(|event| !event.note.quiet).collect();
    if let [earlier @ .., end] = &story[..]
        && matches!(end.kind, TimelineEventKind::End { .. })
        && earlier.iter().any(|told| told.note.text == end.note.text)
    {
        story.pop();
    }
    story
}

fn analyse(args: &Args, settings: &Settings) -> Result<Timeline> {
    let video = Footage::of_video(&args.file)?;
    let setup = args.ranges.with_stick(args.game.setup()?, settings);
    let config = TableConfig::new(setup.clone(), args.picture.vision_config(&setup, settings)?);
    let mut timeline = Timeline::of_video(setup).with_units(args.ranges.units(settings));
    let bar = progress::bar("Examining", video.span_s().1);
    playback::analyse(playback::looks(video), config, |time_s, observation| {
        timeline.observe(time_s, observation);
        progress::advance(&bar, time_s);
    })?;
    bar.finish_and_clear();
    if timeline.at(f64::MAX).camera.is_none() {
        let complaint = format!("{} never shows the four corner cards, so it has no events", args.file.display());
        ensure!(args.overlay.is_some(), "{complaint}. Film the whole table, with its cards uncovered");
        eprintln!("{complaint} and no overlay.");
    }
    Ok(timeline)
}

fn rerun(args: &Args, recording: Option<Recording>, footage: Option<Footage>, units: Units) -> Result<()> {
    let name = args.file.display();
    let recording = recording.with_context(|| format!("{name} is a plain video, with no log to compare with"))?;
    let footage = footage.with_context(|| {
        format!("{name} has no footage. If some was kept, put it in the same folder under its old name")
    })?;
    let bar = progress::bar("Examining", footage.span_s().1);
    let rerun = Rerun::of(&recording, playback::looks(footage), units, |time_s| progress::advance(&bar, time_s))?;
    bar.finish_and_clear();
    let mut out = std::io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", json!(rerun))?);
    }
    for difference in &rerun.differences {
        writeln!(out, "{}  {}", playback::clock(difference.time_s), difference.text)?;
    }
    let Rerun { matched, logged, worst_mm, .. } = rerun;
    let within = match units {
        Units::Millimetres => format!("{worst_mm:.1} mm"),
        Units::Inches => format!("{:.2} in", worst_mm / 25.4),
    };
    Ok(writeln!(out, "{matched} of the {logged} steps in the log came out the same, with places within {within}.")?)
}
