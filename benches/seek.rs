//! Seeks in an hour-long recording with footage, against replaying it from the start.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use tablesight_frame::Frame;
use tablesight_games::{SeededRng, Strength, registry};
use tablesight_referee::{Command, GameStart};
use tablesight_runtime::recording::{Recorder, Recording, Shows, Timeline};
use tablesight_runtime::runner::{Runner, TableConfig};
use tablesight_sim::{Film, RandomTable};

const HOUR_S: u32 = 3600;
const SEEKS: usize = 200;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("hour.rec");
    let mut rng = SeededRng::seeded(1);
    let start = GameStart::practice(&registry::built_in("galactic-heroes", &[], Some(6))?, 1)?;
    let mut runner = Runner::new(TableConfig::default())?;
    runner.begin(start.clone(), None)?;
    // Vision has no part in this, so the pictures go straight to a recorder, with a copy of the runner's log.
    let mut recorder = Recorder::begin(start, Some(&path));
    let frame = Film::new(RandomTable::FULL.scene(1)).frame_at(0.0)?;
    recorder.keep_footage(true);
    // A press each second is several times the pace of real play. Random players keep the game from ending early.
    for second in 0..HOUR_S {
        recorder.frame(&Frame { time_s: f64::from(second), ..frame.clone() }, Shows::Table);
        let game = runner.session().referee().context("the game has gone")?.game();
        let planned = game.plan(Strength::Random, &mut rng).map(|plan| Command::Act(plan.action));
        let first = runner.view().and_then(|view| Some(view.buttons.first()?.command.clone()));
        runner.press(None, planned.or(first).unwrap_or(Command::Undo));
        for line in &runner.recording().context("the game has gone")?.lines[recorder.recording().lines.len()..] {
            recorder.write(line.record.clone());
        }
        // Lets the footage's thread keep up.
        std::thread::sleep(Duration::from_millis(12));
    }
    drop(recorder);

    let began = Instant::now();
    let recording = Recording::open(&path)?;
    let mut footage = recording.footage()?.expect("footage was kept");
    let lines = recording.lines.len();
    let timeline = Timeline::of(recording)?;
    let opening = began.elapsed();
    let mut logs = Vec::new();
    let mut wholes = Vec::new();
    for _ in 0..SEEKS {
        let time_s = rng.between(0.0, timeline.duration_s());
        let began = Instant::now();
        std::hint::black_box(timeline.at(time_s));
        logs.push(began.elapsed());
        if let Some(frame) = footage.frame_at(time_s)? {
            frame.picture.colour()?;
            wholes.push(began.elapsed());
        }
    }
    println!("{:.0} s in {lines} lines, opened and replayed from the start in {opening:.1?}", timeline.duration_s());
    for (what, mut times) in [("log alone", logs), ("log and a 1080p frame", wholes)] {
        times.sort();
        let median = times[times.len() / 2];
        let slowest = times[times.len() - 1];
        let ratio = opening.as_secs_f64() / median.as_secs_f64();
        println!("{} seeks, {what}: median {median:.1?} ({ratio:.0} times faster), slowest {slowest:.1?}", times.len());
    }
    Ok(())
}
