//! Vision against decoding alone and against the stock detector, on the same frames in the same run.
//!
//! `cargo bench --bench vision [-- VIDEO]`. The method and the figures are in docs/performance.md.

mod memory;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::{ProcessTime, ThreadTime};
use opencv::core::MatTraitConst;

use tablesight_camera::VideoReader;
use tablesight_core::tags::Printed;
use tablesight_frame::{Cadence, Frame, Picture};
use tablesight_output::VideoWriter;
use tablesight_sim::Room;
use tablesight_vision::{Decoder, Pipeline, PipelineSettings, detect_tags};

const PLAYS: u32 = 10;
const ROOM_FRAME_RATE: f64 = 15.0;

fn main() -> Result<()> {
    let given = std::env::args().skip(1).find(|word| !word.starts_with("--")).map(PathBuf::from);
    let video = given.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/scenes/game.mp4"));
    println!("memory after each of {PLAYS} plays:\n{}", follow(&video, PLAYS, false)?.memory.join("\n"));
    first_look(&video)?;
    compare("quiet", &video)?;
    let folder = tempfile::tempdir()?;
    let busy = folder.path().join("busy.mp4");
    film_in_busy_room(&video, &busy)?;
    compare("busy room", &busy)
}

fn compare(name: &str, video: &Path) -> Result<()> {
    let start = ProcessTime::now();
    let mut reader = VideoReader::open(video)?;
    while reader.read()?.is_some() {}
    let decoding = start.elapsed();
    let Followed { mut times, revisions, .. } = follow(video, 1, false)?;
    let with_vision = start.elapsed() - decoding;
    let before_dice = ProcessTime::now();
    follow(video, 1, true)?;
    println!("{name}: watching dice too costs {:.2}x as much", before_dice.elapsed().div_duration_f64(with_vision));
    times.sort();
    println!(
        "{name}: {:.2}x decoding alone, with {revisions} reports; a frame takes {:.2?}, at the 99th percentile {:.1?}, at worst {:.0?}",
        with_vision.div_duration_f64(decoding),
        times.iter().sum::<Duration>() / times.len() as u32,
        times[times.len() * 99 / 100],
        times[times.len() - 1],
    );
    Ok(())
}

#[derive(Default)]
struct Followed {
    /// Vision's processor time for each frame.
    times: Vec<Duration>,
    revisions: u64,
    memory: Vec<String>,
}

fn follow(video: &Path, plays: u32, watches_dice: bool) -> Result<Followed> {
    let mut pipeline = Pipeline::new(PipelineSettings::default())?;
    pipeline.watch_dice(watches_dice);
    let mut followed = Followed::default();
    let mut latest_s = 0.0;
    for _ in 0..plays {
        let mut reader = VideoReader::open(video)?;
        let start_s = latest_s;
        while let Some(frame) = reader.read()? {
            latest_s = start_s + frame.time_s;
            let start = ThreadTime::now();
            pipeline.look(&Frame { time_s: latest_s, ..frame })?;
            followed.times.push(start.elapsed());
        }
        followed.memory.push(memory::summary());
    }
    followed.revisions = pipeline.observation().revision;
    Ok(followed)
}

/// The first frame as a photograph: searching, calibrating and placing.
fn first_look(video: &Path) -> Result<()> {
    const RUNS: usize = 5;
    let frame = Frame { still: true, ..VideoReader::open(video)?.read()?.context("the video has no frames")? };
    let mut stock = Decoder::new(1.0)?;
    let mut ratios = Vec::new();
    let mut pieces = 0;
    for _ in 0..RUNS {
        let mut pipeline = Pipeline::new(PipelineSettings::default())?;
        let grey = frame.picture.grey()?;
        let start = ThreadTime::now();
        stock.detect(grey)?;
        let one_pass = start.elapsed();
        pipeline.look(&frame)?;
        ratios.push((start.elapsed() - one_pass).div_duration_f64(one_pass));
        pieces = pipeline.observation().table.pieces.len();
    }
    ratios.sort_by(f64::total_cmp);
    // A base card has two tags, and every other piece one.
    let mut printed: Vec<Printed> =
        detect_tags(&frame.picture)?.iter().filter_map(|tag| Printed::with_tag(tag.id)).collect();
    printed.retain(|printed| printed.kind().is_some());
    printed.sort();
    printed.dedup_by(|a, b| a == b && matches!(a, Printed::BaseCard(_)));
    println!(
        "first look: {:.1}x one stock pass, with {pieces} of the {} pieces that every pass over the whole picture finds",
        ratios[RUNS / 2],
        printed.len()
    );
    Ok(())
}

fn film_in_busy_room(video: &Path, to: &Path) -> Result<()> {
    let mut reader = VideoReader::open(video)?;
    let room = Room::busy(reader.timing().duration_s.context("the video does not say how long it is")?);
    let mut cadence = Cadence::per_second(ROOM_FRAME_RATE);
    let mut writer = None;
    while let Some(Frame { time_s, picture, .. }) = reader.read()? {
        if cadence.takes(time_s) {
            let size = picture.size();
            let picture = Picture::from_bgr(picture.colour()?.try_clone()?);
            let writer = match &mut writer {
                Some(writer) => writer,
                None => writer.insert(VideoWriter::create(to, ROOM_FRAME_RATE, size)?),
            };
            writer.write(room.disturb(picture, time_s)?.colour()?)?;
        }
    }
    writer.context("the video has no frames")?.finish()
}
