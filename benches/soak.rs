//! Hours of filmed games through the live path, as fast as it will go, with knocks and unplugs.
//!
//! `cargo bench --bench soak [-- HOURS [FIRST_SEED]]`. It fails if a game differs from its film. See docs/performance.md.

mod memory;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use opencv::core::Vector;
use opencv::imgcodecs;
use serde_json::Value;

use tablesight_camera::{CameraChoice, Frames, LiveFeed, Source};
use tablesight_frame::{Frame, Picture};
use tablesight_games::{Purpose, SeededRng, Setup, Simulation, Strength, registry};
use tablesight_referee::{Entry, GameSummary, Line, gap_mm};
use tablesight_runtime::filming::{FRAMES_PER_SECOND, Filmed};
use tablesight_runtime::playback::Rerun;
use tablesight_runtime::recording::Recording;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};
use tablesight_sim::{CameraEffects, Film, HandAction};

/// People think before each step. Real ones take longer still.
const THINKING_S: f64 = 7.0;
const SAME_PLACE_MM: f64 = 5.0;
const STEPS_BETWEEN_KNOCKS: u32 = 25;
const GESTURES_BETWEEN_UNPLUGS: usize = 12;
/// Between two games.
const UNPLUGGED_S: f64 = 20.0;
/// A newly laid table is in view this long before anyone starts the game.
const LAYING_S: f64 = 15.0;
/// JPEGs cost most of the run's time, so only one game in this many comes as JPEGs and has its footage kept.
const GAMES_BETWEEN_FOOTAGE: u64 = 11;
/// The other games come uncompressed, at the rate that USB allows for that.
const UNCOMPRESSED_PER_SECOND: f64 = 5.0;

fn main() -> Result<()> {
    let mut numbers = std::env::args().skip(1).filter_map(|word| word.parse::<f64>().ok());
    let hours = numbers.next().unwrap_or(4.0);
    let first_seed = numbers.next().map_or(1, |seed| seed as u64);
    let mut webcam = Webcam::new()?;
    let began = Instant::now();
    let mut seed = first_seed;
    let mut steps = 0;
    let mut knocks = 0;
    let mut failed = 0;
    let mut worst_mm = 0.0_f64;
    while webcam.filmed_s < hours * 3600.0 {
        let filmed = film(seed, &mut knocks)?;
        let folder = tempfile::tempdir()?;
        webcam.sends_jpegs = seed.is_multiple_of(GAMES_BETWEEN_FOOTAGE);
        let (truth, saved) = webcam.referee(filmed, &folder.path().join("game.rec"))?;
        let outcome =
            |recording: &Recording| recording.history().map(|history| GameSummary::of(history.game()).outcome);
        let rerun = Rerun::of_play(&truth, &saved.lines, outcome(&saved)?, Default::default())?;
        println!(
            "{:5.0} s, seed {seed}: {} of {} steps, within {:.1} mm; {} MB",
            webcam.filmed_s,
            rerun.matched,
            rerun.logged,
            rerun.worst_mm,
            memory::resident_mb().unwrap_or(0)
        );
        for difference in &rerun.differences {
            println!("  {:.1} s: {}", difference.time_s, difference.text);
        }
        failed += usize::from(!is_same_game(&truth, &saved) || rerun.outcome != outcome(&truth)?);
        steps = steps + rerun.matched;
        worst_mm = worst_mm.max(rerun.worst_mm);
        seed = seed + 1;
    }
    println!(
        "{} games, {steps} steps within {worst_mm:.1} mm, {knocks} knocks and {} unplugs, at {:.0} times real speed",
        seed - first_seed,
        webcam.unplugs,
        webcam.filmed_s / began.elapsed().as_secs_f64()
    );
    ensure!(failed == 0, "{failed} games lost or changed a fact, or ended otherwise than on film");
    Ok(())
}

/// Whether every fact of the film is in the saved game, in order, with the same values and in the same places.
///
/// A figure put down at the very limit of a token's reach may draw one more question, so the saved one may have more.
fn is_same_game(truth: &Recording, saved: &Recording) -> bool {
    let mut kept = facts_of_play(saved);
    let is_like = |a: &Value, b: &Value| gap_mm(a, b).is_some_and(|mm| mm <= SAME_PLACE_MM);
    facts_of_play(truth).all(|wanted| kept.any(|fact| is_like(wanted, fact)))
}

fn facts_of_play(recording: &Recording) -> impl Iterator<Item = &Value> {
    let steps = recording.entries().filter_map(|entry| match entry {
        Entry::Step(step) if entry.is_beat() => Some(step),
        _ => None,
    });
    steps.flat_map(|step| &step.facts)
}

fn setup(seed: u64) -> Result<Setup> {
    const SMALL: &str = include_str!("../fixtures/games/small.toml");
    let games: [(&str, &[String]); 5] = [
        (SMALL, &[]),
        (SMALL, &["sabotage".into()]),
        (include_str!("../models/miniatures/example.toml"), &[]),
        (include_str!("../models/heroscape/example.toml"), &[]),
        (include_str!("../fixtures/games/small-race.toml"), &[]),
    ];
    let (game, with) = games[seed as usize % games.len()];
    Ok(registry::read(game, with, Purpose::Play)?)
}

fn film(seed: u64, knocks: &mut u32) -> Result<Filmed> {
    let setup = setup(seed)?;
    let mut steps = 0;
    let players = vec![Strength::Best; setup.start()?.view().seats.len()];
    Filmed::with_mishaps(Simulation::new(&setup, &players, SeededRng::seeded(seed))?, CameraEffects::WEBCAM, |film| {
        film.wait(THINKING_S);
        steps += 1;
        if steps % STEPS_BETWEEN_KNOCKS == 0 {
            // To and fro, so that the table stays in view.
            let way = if knocks.is_multiple_of(2) { 1.0 } else { -1.0 };
            let shift_mm = [9.0, -6.0, 3.0].map(|mm| mm * way);
            let turn = [0.006, -0.008, 0.01].map(|by| by * way);
            film.play(HandAction::Bump { shift_mm, turn })?;
            film.wait(1.0);
            *knocks += 1;
        }
        Ok(())
    })
}

/// One live source and one runner for the whole run.
struct Webcam {
    feed: LiveFeed,
    runner: Runner,
    sends_jpegs: bool,
    filmed_s: f64,
    /// The camera's time at the start of the film that it is showing.
    film_began_s: f64,
    unplugs: u32,
}

impl Webcam {
    fn new() -> Result<Self> {
        let (feed, frames) = Frames::live("soak");
        let mut runner = Runner::new(TableConfig::default())?;
        runner.open_with(Source::Camera(CameraChoice::Any), async { Ok(frames) });
        Ok(Self { feed, runner, sends_jpegs: false, filmed_s: 0.0, film_began_s: 0.0, unplugs: 0 })
    }

    fn per_second(&self) -> f64 {
        if self.sends_jpegs { FRAMES_PER_SECOND } else { UNCOMPRESSED_PER_SECOND }
    }

    fn as_sent(&self, frame: Frame) -> Result<Frame> {
        if self.sends_jpegs { as_jpeg(frame) } else { Ok(frame) }
    }

    /// Plays a game as the window would, and gives what was filmed and what reached the disk.
    fn referee(&mut self, Filmed { recording, mut film }: Filmed, path: &Path) -> Result<(Recording, Recording)> {
        self.unplug()?;
        let mut laid = Film::new(film.scene_at(0.0));
        laid.wait(LAYING_S);
        self.film_began_s = self.runner.frame_s() + UNPLUGGED_S;
        for frame in laid.frames(self.per_second()) {
            self.show(frame?)?;
        }

        self.film_began_s = self.runner.frame_s() + 1.0 / self.per_second();
        let on_cameras_clock = |line: &Line| Line { time_s: self.film_began_s + line.time_s, ..line.clone() };
        let script = Recording::new(recording.header.clone(), recording.lines.iter().map(on_cameras_clock).collect());
        self.runner.begin_scripted(&script, Some(path))?;
        self.runner.keep_footage(self.sends_jpegs);
        // Each unplug hides a whole gesture, whether a move or a knock.
        let rests = film.rests();
        let gestures = rests.windows(2).map(|pair| pair[0].to_s..pair[1].from_s);
        let unseen: Vec<_> = gestures.skip(GESTURES_BETWEEN_UNPLUGS / 2).step_by(GESTURES_BETWEEN_UNPLUGS).collect();
        let mut plugged_in = true;
        for frame in film.frames(self.per_second()) {
            let frame = frame?;
            let was_plugged_in = plugged_in;
            plugged_in = !unseen.iter().any(|gesture| gesture.contains(&frame.time_s));
            if plugged_in {
                self.show(frame)?;
            } else if was_plugged_in {
                self.unplug()?;
            }
        }
        if let Some(trouble) = self.runner.saving().current.and_then(|status| status.trouble) {
            bail!(trouble);
        }
        self.runner.leave();
        Ok((recording, Recording::open(path)?))
    }

    fn unplug(&mut self) -> Result<()> {
        self.feed.trouble("The camera was unplugged.".into());
        self.unplugs += 1;
        self.wait_for(|event| matches!(event, RunnerEvent::Trouble(_)))
    }

    /// Waits for vision, so that no frame is dropped.
    fn show(&mut self, frame: Frame) -> Result<()> {
        self.filmed_s += 1.0 / self.per_second();
        self.feed.frame(Frame { time_s: self.film_began_s + frame.time_s, ..self.as_sent(frame)? });
        self.wait_for(|event| matches!(event, RunnerEvent::Frame { .. }))
    }

    fn wait_for(&mut self, is_awaited: fn(&RunnerEvent) -> bool) -> Result<()> {
        loop {
            match self.runner.next_event() {
                event if is_awaited(&event) => return Ok(()),
                RunnerEvent::Warning(sentence) | RunnerEvent::Trouble(sentence) => bail!(sentence),
                RunnerEvent::Failed(error) => return Err(error),
                _ => {}
            }
        }
    }
}

fn as_jpeg(frame: Frame) -> Result<Frame> {
    let mut jpeg = Vector::new();
    let (width, height) = frame.picture.size();
    let settings = Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, 80]);
    imgcodecs::imencode(".jpg", frame.picture.colour()?, &mut jpeg, &settings)?;
    Ok(Frame { picture: Arc::new(Picture::from_jpeg(jpeg.into(), width, height)), ..frame })
}
