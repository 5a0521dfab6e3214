//! `measure`: a report on the table, and another each time it comes to rest changed.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::game_flags::GameFlags;
use super::table_flags::{PictureFlags, RangeFlags, save_settings, saved_settings};
use super::writing::{Force, Printer};
use crate::export::OverlayFile;
use crate::game_files;
use crate::games::{Advice, Setup};
use crate::geometry::Units;
use crate::output::{Kind, is_picture_name};
use crate::report;
use crate::settings::EyeConfig;
use crate::source::{self, Frame, Options, Source};
use crate::table::Terrain;
use crate::vision::{CardLayout, LOOKS_PER_SECOND, Notice, Sight};
use crate::watch::{Remote, Update, Watch};

/// How long `--once` waits for a live camera to show the corner cards.
const PATIENCE_S: f64 = 8.0;
const UNUSED_PRINT_SCALE: &str = "This kit carries its own scale, so the saved print_scale is not used. If its bar is \
                                  not as long as its pages say, give the length in the set-up guide or with --bar.";
const UNUSED_SCENERY: &str = "The saved scenery and play area are not known to fit this layout of the corner cards, so \
                              they are not used. If they do, say so in the window or with --confirm-scenery.";

#[derive(clap::Args)]
pub struct Args {
    /// A picture, a folder of pictures, a video, camera:N, camera:NAME, or an http or rtsp address [default: the saved
    /// camera, or any]
    source: Option<Source>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    ranges: RangeFlags,
    #[command(flatten)]
    picture: PictureFlags,
    /// Take the scenery and play area that were saved with the corner cards laid another way to fit this table
    #[arg(long)]
    confirm_scenery: bool,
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
    let settings = saved_settings()?;
    let source = args.source.clone().unwrap_or_else(|| settings.camera_or_any());
    ensure!(source.is_live() || !args.confirm_scenery, "saved scenery is for a camera's table, and {source} is a file");
    let setup = args.ranges.with_stick(args.game.setup()?, &settings);
    let config = args.picture.eye_config(&setup, &settings)?;
    if let Some(overlay) = &args.overlay {
        args.force.outputs(inputs(&args, &source)).claim(overlay, &Kind::PICTURE_OR_VIDEO)?;
    }
    super::block_on(measure(args, source, config, setup))
}

fn inputs(args: &Args, source: &Source) -> Vec<PathBuf> {
    let mut inputs = args.game.game.as_deref().map(game_files::files_of).unwrap_or_default();
    inputs.extend(args.picture.lens.clone());
    if let Source::Path(path) = source {
        inputs.push(path.clone());
    }
    inputs
}

async fn measure(args: Args, source: Source, config: EyeConfig, setup: Setup) -> Result<()> {
    let every_frame = args.overlay.as_deref().is_some_and(|path| !is_picture_name(path));
    let options = Options {
        per_second: (!every_frame).then_some(LOOKS_PER_SECOND),
        locks: config.settings.locks(),
        ..Options::default()
    };
    let frames = source::open(&source, options).await?;
    let (live, frame_rate) = (frames.is_live(), frames.timing().frame_rate.unwrap_or(15.0).clamp(1.0, 60.0));
    let watch = Watch::start(frames, config.clone());
    let mut reporter = Reporter {
        units: args.ranges.units(&config.settings),
        live,
        confirms_scenery: args.confirm_scenery,
        remote: watch.remote(),
        config,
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
    let followed = follow(watch, &mut reporter, args.once).await;
    // What a camera has shown cannot be filmed again, so it is saved whatever went wrong.
    let saved = if followed.is_ok() || live { reporter.finish_overlay() } else { Ok(()) };
    followed.and(saved)?;
    let Sight { revision, notices, .. } = &reporter.sight;
    ensure!(*revision > 0, "nothing could be measured in {source}. {}", sentences(notices).join(" "));
    Ok(())
}

async fn follow(mut watch: Watch, reporter: &mut Reporter, once: bool) -> Result<()> {
    let live = reporter.live;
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
    config: EyeConfig,
    remote: Remote,
    units: Units,
    /// What was drawn on the saved table says nothing of the table in some file.
    live: bool,
    confirms_scenery: bool,
    json: bool,
    /// Someone is there to put the corner cards right while the program waits.
    waiting: bool,
    overlay: Option<OverlayFile>,
    printer: Printer,
    sight: Sight,
    advice: Advice,
    told: Vec<String>,
    /// Kept only for a picture, which is drawn at the end.
    latest: Option<Frame>,
}

impl Reporter {
    fn take(&mut self, frame: Frame, sight: Option<Sight>) -> Result<()> {
        let revision = self.sight.revision;
        if let Some(sight) = sight {
            self.sight = sight;
            if self.sight.layout.is_some() && std::mem::take(&mut self.confirms_scenery) {
                self.confirm_scenery()?;
            }
            self.tell_notices();
        }
        let revised = self.sight.revision != revision;
        if revised {
            self.advice = self.setup.on(&self.sight.table, &self.drawn()).advise()?;
            self.print(&frame)?;
        }
        let Some(file) = &self.overlay else { return Ok(()) };
        if !file.is_video() {
            self.latest = Some(frame.clone());
        }
        // While a camera runs, a picture is kept up to date for whatever is watching the file.
        if file.is_video() || (revised && self.waiting) {
            self.draw(frame)?;
        }
        Ok(())
    }

    fn confirm_scenery(&mut self) -> Result<()> {
        let before = self.config.settings.clone();
        self.config.settings.confirm_scenery(&self.sight);
        self.remote.configure(self.config.clone());
        save_settings(&before, &self.config.settings)
    }

    fn live_layout(&self) -> Option<&CardLayout> {
        self.sight.layout.as_ref().filter(|_| self.live)
    }

    fn drawn(&self) -> Terrain {
        self.live_layout().and_then(|layout| self.config.settings.drawn_on(layout)).unwrap_or_default()
    }

    /// What is saved, and does not apply to the table in sight.
    fn unused_settings(&self) -> Vec<String> {
        let (settings, mut sentences) = (&self.config.settings, Vec::new());
        if self.config.bar_scale.is_none() && settings.doubts_printer(&self.sight) {
            sentences.push(UNUSED_PRINT_SCALE.into());
        }
        if self.live_layout().is_some_and(|layout| settings.doubts_scenery(layout)) {
            sentences.push(UNUSED_SCENERY.into());
        }
        sentences
    }

    fn tell_notices(&mut self) {
        if self.sight.revision > 0 || self.waiting {
            let notices = [sentences(&self.sight.notices), self.unused_settings()].concat();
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

    fn draw(&mut self, frame: Frame) -> Result<()> {
        let Sight { camera, table, notices, .. } = &self.sight;
        let terrain = self.setup.on(table, &self.drawn()).terrain;
        let Some(file) = &mut self.overlay else { return Ok(()) };
        let notices = sentences(notices);
        file.write(frame, |annotator, picture| {
            annotator.annotate_advice(picture, camera.as_ref(), &self.advice, &terrain, &notices)
        })
    }

    fn finish_overlay(&mut self) -> Result<()> {
        if let Some(frame) = self.latest.take() {
            self.draw(frame)?;
        }
        self.overlay.take().map_or(Ok(()), OverlayFile::finish)
    }
}

fn sentences(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(Notice::to_string).collect()
}
