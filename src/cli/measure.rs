//! `measure`: a report on the table, and another each time it comes to rest changed.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::game_flags::GameFlags;
use super::writing::{Force, Printer};
use crate::export::OverlayFile;
use crate::game_files;
use crate::games::{Advice, Setup};
use crate::geometry::{Length, Units};
use crate::lenses;
use crate::output::{Kind, is_picture_name};
use crate::report;
use crate::settings::{PRINT_SCALES, Settings, Store};
use crate::source::{self, Frame, Options, Source};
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
    #[command(flatten)]
    force: Force,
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
    if let Some(overlay) = &args.overlay {
        args.force.outputs(inputs(&args)).claim(overlay, &Kind::PICTURE_OR_VIDEO)?;
    }
    super::block_on(measure(args, settings, setup))
}

fn inputs(args: &Args) -> Vec<PathBuf> {
    let mut inputs = args.game.game.as_deref().map(game_files::files_of).unwrap_or_default();
    inputs.extend(args.lens.clone());
    if let Source::Path(path) = &args.source {
        inputs.push(path.clone());
    }
    inputs
}

async fn measure(args: Args, settings: Settings, setup: Setup) -> Result<()> {
    let lens = args.lens.as_deref().map(lenses::load).transpose()?;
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
        overlay: args.overlay.as_deref().map(|path| OverlayFile::new(path, frame_rate)),
        printer: Printer::default(),
        setup,
        sight: Sight::default(),
        advice: Advice::default(),
        told: Vec::new(),
        latest: None,
    };
    let followed = follow(Watch::start(frames, settings, lens), &mut reporter, live, args.once).await;
    // What a camera has shown cannot be filmed again, so it is saved whatever went wrong.
    let saved = if followed.is_ok() || live { reporter.finish_overlay() } else { Ok(()) };
    followed.and(saved)?;
    let Sight { revision, notices, .. } = &reporter.sight;
    ensure!(*revision > 0, "nothing could be measured in {}. {}", args.source, sentences(notices).join(" "));
    Ok(())
}

async fn follow(mut watch: Watch, reporter: &mut Reporter, live: bool, once: bool) -> Result<()> {
    let mut stop = std::pin::pin!(super::stop_requested(live));
    loop {
        let update = tokio::select! {
            biased;
            () = &mut stop => None,
            update = watch.next() => update.transpose()?,
        };
        match update {
            Some(Update::Seen { frame, sight }) => {
                let out_of_patience = live && frame.time_s > PATIENCE_S;
                reporter.take(frame, sight.map(|sight| *sight))?;
                // A file's overlay is finished even if nobody reads the reports.
                let is_unwanted = reporter.printer.reader_left && (live || reporter.overlay.is_none());
                if is_unwanted || (once && (reporter.sight.revision > 0 || out_of_patience)) {
                    return Ok(());
                }
            }
            Some(Update::Warning(sentence) | Update::Trouble(sentence)) => eprintln!("{sentence}"),
            Some(Update::Recovered) if live => eprintln!("The camera is back."),
            Some(Update::Recovered | Update::Camera(_)) => {}
            Some(Update::Ended) | None => return Ok(()),
        }
    }
}

struct Reporter {
    setup: Setup,
    terrain: Terrain,
    units: Units,
    json: bool,
    /// Someone is there to put the corner cards right while the program waits.
    waiting: bool,
    overlay: Option<OverlayFile>,
    printer: Printer,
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
        if self.overlay.as_ref().is_some_and(|file| file.is_video() || revised && self.waiting) {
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

    fn print(&mut self, frame: &Frame) -> Result<()> {
        if self.json {
            let mut report = report::json(&self.sight.table, &self.advice);
            report["notices"] = json!(self.told);
            return Ok(self.printer.print(&format!("{report}\n"))?);
        }
        let when = if frame.still { String::new() } else { format!("\nAt {:.1} s. ", frame.time_s) };
        Ok(self.printer.print(&format!("{when}{}", report::text(&self.advice, self.units)))?)
    }

    fn draw(&mut self) -> Result<()> {
        let (Some(file), Some(frame)) = (&mut self.overlay, &self.latest) else { return Ok(()) };
        let Sight { camera, table, notices, .. } = &self.sight;
        let terrain = self.setup.on(table, &self.terrain).terrain;
        let notices = sentences(notices);
        file.write(frame, |annotator| {
            annotator.annotate_advice(&frame.picture, camera.as_ref(), &self.advice, &terrain, &notices)
        })
    }

    fn finish_overlay(&mut self) -> Result<()> {
        if self.overlay.as_ref().is_some_and(|file| !file.is_video()) {
            self.draw()?;
        }
        let still = self.latest.as_ref().is_some_and(|frame| frame.still);
        self.overlay.take().map_or(Ok(()), |file| file.finish(still))
    }
}

fn sentences(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(Notice::to_string).collect()
}
