//! `measure`: a report on the table, and another each time it comes to rest changed.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::game_flags::GameFlags;
use crate::export::{Annotator, OverlayFile};
use crate::games::{Advice, Setup};
use crate::geometry::{Length, Units};
use crate::lenses;
use crate::report;
use crate::settings::{PRINT_SCALES, Settings, Store};
use crate::source::{self, Frame, Options, Source, is_picture_name, is_same_file};
use crate::table::Terrain;
use crate::vision::{LOOKS_PER_SECOND, Notice, Sight};
use crate::watch::{Update, Watch};

/// How long `--once` waits for a live camera to show the corner cards.
const PATIENCE_S: f64 = 8.0;

#[derive(clap::Args)]
pub struct Args {
    /// A picture, a folder of pictures, a video, camera:N, camera:NAME, or an http or rtsp address
    source: Source,
    #[command(flatten)]
    game: GameFlags,
    /// A lens calibration file, or the name of a built-in profile
    #[arg(long, value_name = "FILE")]
    lens: Option<PathBuf>,
    /// The length of a stick, such as 230mm or 9in
    #[arg(long, value_name = "LENGTH")]
    stick: Option<Length>,
    /// The measured length of the kit's 100 mm bar, if the printer rescaled it
    #[arg(long, value_name = "LENGTH")]
    bar: Option<Length>,
    /// Show lengths in mm or in
    #[arg(long)]
    units: Option<Units>,
    /// Write the annotated picture (.png, .jpg) or video (.mp4, .avi)
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// Stop at the first report
    #[arg(long)]
    once: bool,
    /// Print each report as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (mut settings, warning) = Store::standard().map(|store| store.load()).unwrap_or_default();
    warning.iter().for_each(|warning| eprintln!("{warning}"));
    if let Some(bar) = args.bar {
        let print_scale = bar.mm() / 100.0;
        ensure!(
            PRINT_SCALES.contains(&print_scale),
            "the kit's bar cannot be {bar} long. Measure it again: it is about 100 mm"
        );
        settings.print_scale = print_scale;
    }
    let mut setup = args.game.setup()?;
    setup.stick = args.stick.or(setup.stick).or(settings.stick);
    super::block_on(measure(args, settings, setup))
}

async fn measure(args: Args, settings: Settings, setup: Setup) -> Result<()> {
    let lens = args.lens.as_deref().map(lenses::load).transpose()?;
    if let (Some(overlay), Source::Path(source)) = (&args.overlay, &args.source) {
        ensure!(
            !is_same_file(overlay, source),
            "the overlay would overwrite {}. Give it another name",
            source.display()
        );
    }
    let every_frame = args.overlay.as_deref().is_some_and(|path| !is_picture_name(path));
    let options = Options {
        per_second: (!every_frame).then_some(LOOKS_PER_SECOND),
        locks: settings.locks(),
        ..Options::default()
    };
    let frames = source::open(&args.source, options).await?;
    let (live, frame_rate) = (frames.is_live(), frames.timing().frame_rate.unwrap_or(15.0).clamp(1.0, 60.0));
    let mut reporter = Reporter {
        // What was drawn on the saved table says nothing of the table in some file.
        terrain: if live { settings.terrain.clone() } else { Terrain::default() },
        units: args.units.unwrap_or(settings.units),
        json: args.json,
        waiting: live && !args.once,
        overlay: args.overlay.as_deref().map(|path| (OverlayFile::new(path, frame_rate), Annotator::default())),
        setup,
        sight: Sight::default(),
        advice: Advice::default(),
        told: Vec::new(),
        latest: None,
    };
    let mut watch = Watch::start(frames, settings, lens);
    let mut interrupted = std::pin::pin!(tokio::signal::ctrl_c());
    loop {
        let update = tokio::select! {
            update = watch.next() => update.transpose()?,
            _ = &mut interrupted => None,
        };
        match update {
            Some(Update::Seen { frame, sight }) => {
                let out_of_patience = live && frame.time_s > PATIENCE_S;
                reporter.take(frame, sight.map(|sight| *sight))?;
                if args.once && (reporter.sight.revision > 0 || out_of_patience) {
                    break;
                }
            }
            Some(Update::Warning(sentence) | Update::Trouble(sentence)) => eprintln!("{sentence}"),
            Some(Update::Recovered) if live => eprintln!("The camera is back."),
            Some(Update::Recovered | Update::Camera(_)) => {}
            Some(Update::Ended) | None => break,
        }
    }
    reporter.finish_overlay()?;
    let Sight { revision, notices, .. } = &reporter.sight;
    ensure!(*revision > 0, "nothing could be measured in {}. {}", args.source, sentences(notices).join(" "));
    Ok(())
}

struct Reporter {
    setup: Setup,
    terrain: Terrain,
    units: Units,
    json: bool,
    /// Someone is there to put the corner cards right while the program waits.
    waiting: bool,
    overlay: Option<(OverlayFile, Annotator)>,
    sight: Sight,
    advice: Advice,
    told: Vec<String>,
    latest: Option<Frame>,
}

impl Reporter {
    fn take(&mut self, frame: Frame, sight: Option<Sight>) -> Result<()> {
        let revision = self.sight.revision;
        if let Some(sight) = sight {
            self.sight = sight;
            self.tell_notices();
        }
        let revised = self.sight.revision != revision;
        if revised {
            self.advice = self.setup.on(&self.sight.table, &self.terrain).advise()?;
            self.print(&frame)?;
        }
        self.latest = Some(frame);
        // While a camera runs, a picture is kept up to date for whatever is watching the file.
        if self.overlay.as_ref().is_some_and(|(file, _)| file.is_video() || revised && self.waiting) {
            self.draw()?;
        }
        Ok(())
    }

    fn tell_notices(&mut self) {
        if self.sight.revision > 0 || self.waiting {
            let notices = sentences(&self.sight.notices);
            notices.iter().filter(|notice| !self.told.contains(notice)).for_each(|notice| eprintln!("{notice}"));
            self.told = notices;
        }
    }

    fn print(&self, frame: &Frame) -> Result<()> {
        let mut out = std::io::stdout().lock();
        if self.json {
            let mut report = report::json(&self.sight.table, &self.advice);
            report["notices"] = json!(self.told);
            return Ok(writeln!(out, "{report}")?);
        }
        let when = if frame.still { String::new() } else { format!("\nAt {:.1} s. ", frame.time_s) };
        Ok(write!(out, "{when}{}", report::text(&self.advice, self.units))?)
    }

    fn draw(&mut self) -> Result<()> {
        let (Some((file, annotator)), Some(frame)) = (&mut self.overlay, &self.latest) else { return Ok(()) };
        let Sight { camera, table, notices, .. } = &self.sight;
        let terrain = self.setup.on(table, &self.terrain).terrain;
        file.write(
            frame,
            annotator.annotate_advice(&frame.picture, camera.as_ref(), &self.advice, &terrain, &sentences(notices))?,
        )
    }

    fn finish_overlay(&mut self) -> Result<()> {
        if self.overlay.as_ref().is_some_and(|(file, _)| !file.is_video()) {
            self.draw()?;
        }
        let still = self.latest.as_ref().is_some_and(|frame| frame.still);
        self.overlay.take().map_or(Ok(()), |(file, _)| file.finish(still))
    }
}

fn sentences(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(Notice::to_string).collect()
}
