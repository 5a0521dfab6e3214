//! `measure`: a report on the table, and another each time it comes to rest changed.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde_json::json;

use tablesight_camera::{Source, SourceOptions};
use tablesight_core::geometry::Units;
use tablesight_core::observation::{Notice, Observation};
use tablesight_core::table::PieceId;
use tablesight_frame::Frame;
use tablesight_games::Setup;
use tablesight_output::{FileKind, is_picture_name};
use tablesight_referee::Survey;
use tablesight_runtime::export::OverlayFile;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};
use tablesight_runtime::settings::VisionConfig;
use tablesight_runtime::{playback, report};
use tablesight_vision::LOOKS_PER_SECOND;

use super::game_flags::GameFlags;
use super::phone_flags::{ListenFlag, invite_camera};
use super::table_flags::{PictureFlags, RangeFlags, save_settings, saved_settings};
use super::writing::{Force, Printer};

/// How long `--once` waits for a live camera to show the corner cards, or to come back.
const PATIENCE_S: f64 = 8.0;
const UNUSED_PRINT_SCALE: &str = "This kit carries its own scale, so the saved print_scale is not used. If its bar is \
                                  not as long as its pages say, give the length in the set-up guide or with --bar.";
const UNUSED_SCENERY: &str = "The saved scenery and play area are not known to fit this layout of the corner cards, so \
                              they are not used. If they do, say so in the window or with --confirm-scenery.";

#[derive(clap::Args)]
pub struct Args {
    /// A picture, a folder of pictures, a video, camera:N, camera:NAME, phone, or an http or rtsp address [default: the saved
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
    /// Read six-sided dice too
    #[arg(long)]
    dice: bool,
    /// Show this figure's ranges on the overlay
    #[arg(long, value_name = "FIGURE", requires = "overlay", value_parser = clap::value_parser!(u8).range(1..=99))]
    select: Option<u8>,
    /// Give only the report that holds at this time of a video, such as 0:23, with every gap
    #[arg(long, value_name = "TIME", value_parser = playback::read_clock, conflicts_with = "once")]
    at: Option<f64>,
    /// Print each figure's place in each report as a row of CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    listen: ListenFlag,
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
    ensure!(args.at.is_none() || !source.is_live(), "--at is for a video, and {source} is a camera");
    let setup = args.ranges.with_stick(args.game.setup()?, &settings);
    let config = args.picture.vision_config(&setup, &settings)?;
    if let Some(overlay) = &args.overlay {
        args.force.outputs(inputs(&args, &source)).claim(overlay, &FileKind::PICTURE_OR_VIDEO)?;
    }
    measure(&args, &source, config, setup)
}

fn inputs(args: &Args, source: &Source) -> Vec<PathBuf> {
    let mut inputs = args.game.files();
    inputs.extend(args.picture.lens.clone());
    if let Source::Path(path) = source {
        inputs.push(path.clone());
    }
    inputs
}

fn measure(args: &Args, source: &Source, config: VisionConfig, game: Setup) -> Result<()> {
    let every_frame = args.overlay.as_deref().is_some_and(|path| !is_picture_name(path));
    let options = SourceOptions {
        per_second: (!every_frame).then_some(LOOKS_PER_SECOND),
        locks: config.settings.locks(),
        phone: args.listen.camera(),
        ..SourceOptions::default()
    };
    let mut runner = Runner::new(TableConfig::new(game.clone(), config.clone()))?;
    runner.watch_dice(args.dice);
    runner.open(source.clone(), options);
    let mut reporter = Reporter {
        args,
        runner,
        units: args.ranges.units(&config.settings),
        game,
        config,
        live: source.is_live(),
        confirms_scenery: args.confirm_scenery,
        overlay: None,
        printer: Printer::default(),
        reported: 0,
        survey: Survey::default(),
        observation: Observation::default(),
        told: Vec::new(),
        latest: None,
        time_s: 0.0,
        is_still: false,
    };
    if args.csv {
        reporter.printer.print(report::csv::HEADINGS)?;
    }
    let followed = reporter.follow().and_then(|()| reporter.print_moment());
    // What a camera has shown cannot be filmed again, so it is saved whatever went wrong.
    let saved = if followed.is_ok() || reporter.live { reporter.finish_overlay() } else { Ok(()) };
    followed.and(saved)?;
    let notices = sentences(&reporter.runner.session().observation().notices);
    ensure!(reporter.reported > 0, "nothing could be measured in {source}. {}", notices.join(" "));
    Ok(())
}

struct Reporter<'a> {
    args: &'a Args,
    runner: Runner,
    game: Setup,
    config: VisionConfig,
    units: Units,
    live: bool,
    confirms_scenery: bool,
    overlay: Option<OverlayFile>,
    printer: Printer,
    /// The revision of the observation in the latest report.
    reported: u64,
    survey: Survey,
    /// That it was made from.
    observation: Observation,
    told: Vec<String>,
    /// Kept only for a picture, which is drawn at the end.
    latest: Option<Frame>,
    /// Of the latest frame.
    time_s: f64,
    is_still: bool,
}

impl Reporter<'_> {
    fn follow(&mut self) -> Result<()> {
        let mut gone: Option<(Instant, String)> = None;
        loop {
            let event = match &gone {
                Some((deadline, why)) => match self.runner.next_event_before(*deadline) {
                    Some(event) => event,
                    None => bail!("the camera has not come back. {}", why.trim_end_matches('.')),
                },
                None => self.runner.next_event(),
            };
            match event {
                RunnerEvent::Opened(timing) => {
                    let frame_rate = timing.frame_rate.unwrap_or(15.0).clamp(1.0, 60.0);
                    self.overlay = self.args.overlay.as_deref().map(|path| OverlayFile::new(path, frame_rate));
                    if self.live {
                        self.runner.stop_at_signal();
                    }
                }
                RunnerEvent::Frame { frame, .. }
                    if self.reported > 0 && self.args.at.is_some_and(|at_s| frame.time_s > at_s) =>
                {
                    self.time_s = frame.time_s;
                    return Ok(());
                }
                RunnerEvent::Frame { frame, observation } => {
                    (self.time_s, self.is_still) = (frame.time_s, frame.still);
                    let out_of_patience = self.live && frame.time_s > PATIENCE_S;
                    self.take(frame, observation.is_some())?;
                    // A file's overlay is finished even if nobody reads the reports.
                    let is_unwanted = self.printer.reader_left && (self.live || self.overlay.is_none());
                    if is_unwanted || (self.args.once && (self.reported > 0 || out_of_patience)) {
                        return Ok(());
                    }
                }
                RunnerEvent::Trouble(sentence) if self.live && self.args.once => {
                    let patience = Duration::from_secs_f64(PATIENCE_S);
                    let deadline = gone.map_or(Instant::now() + patience, |(deadline, _)| deadline);
                    eprintln!("{sentence}");
                    gone = Some((deadline, sentence));
                }
                RunnerEvent::Warning(sentence) | RunnerEvent::Trouble(sentence) => eprintln!("{sentence}"),
                RunnerEvent::Recovered if self.live => {
                    gone = None;
                    eprintln!("The camera is back.");
                }
                RunnerEvent::Listening(link) => invite_camera(&link),
                RunnerEvent::Failed(error) => return Err(error),
                RunnerEvent::Ended | RunnerEvent::Stopped => return Ok(()),
                _ => {}
            }
        }
    }

    /// Someone is there to put the corner cards right while the program waits.
    fn is_waiting(&self) -> bool {
        self.live && !self.args.once
    }

    fn take(&mut self, frame: Frame, has_news: bool) -> Result<()> {
        if has_news {
            if self.runner.live_layout().is_some() && std::mem::take(&mut self.confirms_scenery) {
                self.confirm_scenery()?;
            }
            self.tell_notices();
        }
        let revision = self.runner.session().observation().revision;
        let is_whole = !self.args.dice || self.runner.session().observation().dice.is_some();
        let revised = revision != self.reported && is_whole;
        if revised || has_news && self.reported > 0 && self.args.at.is_some() {
            self.reported = revision;
            self.survey = self.runner.session().survey()?;
            self.observation.clone_from(self.runner.session().observation());
            if self.args.at.is_none() {
                self.print(frame.time_s)?;
            }
        }
        let Some(file) = &self.overlay else { return Ok(()) };
        if !file.is_video() {
            self.latest = Some(frame.clone());
        }
        // While a camera runs, a picture is kept up to date for whatever is watching the file.
        if file.is_video() || (revised && self.is_waiting()) {
            self.draw(frame)?;
        }
        Ok(())
    }

    fn confirm_scenery(&mut self) -> Result<()> {
        let before = self.config.settings.clone();
        self.config.settings.confirm_scenery(self.runner.session().observation());
        self.runner.configure(TableConfig::new(self.game.clone(), self.config.clone()))?;
        save_settings(&before, &self.config.settings)
    }

    /// What is saved, and does not apply to the table in sight.
    fn unused_settings(&self) -> Vec<String> {
        let settings = &self.config.settings;
        let mut sentences = Vec::new();
        if self.config.bar_scale.is_none() && settings.doubts_printer(self.runner.session().observation()) {
            sentences.push(UNUSED_PRINT_SCALE.into());
        }
        if self.runner.live_layout().is_some_and(|layout| settings.doubts_scenery(layout)) {
            sentences.push(UNUSED_SCENERY.into());
        }
        sentences
    }

    fn tell_notices(&mut self) {
        let observation = self.runner.session().observation();
        if observation.revision > 0 || self.is_waiting() {
            let notices = [sentences(&observation.notices), self.unused_settings()].concat();
            for notice in notices.iter().filter(|notice| !self.told.contains(notice)) {
                eprintln!("{notice}");
            }
            self.told = notices;
        }
    }

    /// For `--at`, once the video has got there.
    fn print_moment(&mut self) -> Result<()> {
        const LAST_FRAME_S: f64 = 1.0;
        let Some(at_s) = self.args.at.filter(|_| self.reported > 0) else { return Ok(()) };
        ensure!(
            at_s <= self.time_s + LAST_FRAME_S,
            "it is only {} long. Give an earlier time",
            playback::clock(self.time_s)
        );
        self.observation.table.time_s = at_s.max(self.observation.table.time_s);
        self.print(self.observation.table.time_s)
    }

    fn print(&mut self, time_s: f64) -> Result<()> {
        let Observation { table, dice, .. } = &self.observation;
        let advice = &self.survey.advice;
        let lacks_gaps = self.args.at.is_some() && advice.roster.is_none();
        if self.args.csv {
            return Ok(self.printer.print(&report::csv::rows(time_s, &advice.pieces)?)?);
        }
        if self.args.json {
            let mut report = report::json(table, advice);
            if let Some(dice) = dice {
                report.fields["dice"] = report::dice_json(dice);
            }
            if lacks_gaps {
                report.fields["gaps"] = report::ranges_json(advice);
            }
            report.fields["notices"] = json!(self.told);
            return Ok(self.printer.print(&format!("{report}\n"))?);
        }
        let when = if self.is_still { String::new() } else { format!("\nAt {time_s:.1} s. ") };
        let dice = dice.as_deref().map(report::dice_text).unwrap_or_default();
        let gaps = if lacks_gaps { report::ranges_text(advice, self.units) } else { String::new() };
        Ok(self.printer.print(&format!("{when}{}{gaps}{dice}", report::text(advice, self.units)))?)
    }

    fn draw(&mut self, frame: Frame) -> Result<()> {
        let Some(file) = &mut self.overlay else { return Ok(()) };
        let observation = self.runner.session().observation();
        let shown = (self.args.select.map(PieceId::of_figure), self.units);
        let notices = sentences(&observation.notices);
        file.write(frame, |annotator, picture| {
            annotator.annotate_advice(picture, observation.camera.as_ref(), &self.survey, shown, &notices)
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
