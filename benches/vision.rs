//! The eye against the stock detector and against decoding alone, on the same frames in the same run.
//!
//! `cargo bench --bench vision [-- VIDEO]`. The method and the figures are in docs/performance.md.

mod memory;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::{ProcessTime, ThreadTime};
use opencv::core::{Mat, Size};
use opencv::imgproc;

use tablesight_camera::VideoReader;
use tablesight_core::geometry::Pixel;
use tablesight_core::observation::Observation;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_frame::{Frame, Picture};
use tablesight_vision::{Detection, Detector, Pipeline, PipelineSettings};

/// Recall is counted once the eye's table has stood unchanged this long, so that a carried piece counts for nobody.
const AT_REST_S: f64 = 0.5;
const REPEATS: u32 = 10;

fn main() -> Result<()> {
    let given = std::env::args().skip(1).find(|word| !word.starts_with("--")).map(PathBuf::from);
    let video = given.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/scenes/game.mp4"));
    let (frames, decoding) = decode(&video)?;
    let ms_a_frame = |total: Duration| total.as_secs_f64() * 1000.0 / f64::from(frames);
    println!("{}: {frames} frames\ndecoding alone: {:.2} ms a frame", video.display(), ms_a_frame(decoding));

    let ours = watch(&video, 1, 1)?;
    let mut times = ours.times.clone();
    times.sort();
    let total = times.iter().sum::<Duration>();
    let worst = times[times.len() - 1];
    println!(
        "eye: {:.2} ms a frame, 99th percentile {:.1?}, worst {worst:.0?}",
        ms_a_frame(total),
        times[times.len() * 99 / 100]
    );

    let large = watch(&video, 1, 2)?.times.iter().sum::<Duration>();
    println!("eye at four times the pixels: {:.1}x the time", large.div_duration_f64(total));

    let stocks = [stock(&video, 1.0, &ours.observations)?, stock(&video, 2.0, &ours.observations)?];
    for (decimation, stock) in (1..).zip(&stocks) {
        let ratio = stock.time.div_duration_f64(total);
        let share = |found: usize| 100.0 * found as f64 / stock.present as f64;
        println!(
            "stock, decimation {decimation}: {:.1} ms a frame, {ratio:.0}x the eye; recall {:.1}% against the eye's {:.1}%",
            ms_a_frame(stock.time),
            share(stock.found),
            share(stock.found_by_eye),
        );
    }

    let long = watch(&video, REPEATS, 1)?;
    println!("memory after each of {REPEATS} plays, MB: {:?}", long.resident_mb);
    Ok(())
}

/// Decoding to grey, which any detector needs.
fn decode(video: &Path) -> Result<(u32, Duration)> {
    let mut reader = VideoReader::open(video)?;
    let start = ProcessTime::now();
    let mut frames = 0;
    while let Some(frame) = reader.read()? {
        frame.picture.grey()?;
        frames += 1;
    }
    Ok((frames, start.elapsed()))
}

#[derive(Default)]
struct Watched {
    /// The eye's processor time for each frame.
    times: Vec<Duration>,
    /// For each frame of a single play, the sight if the table had been at rest for a while.
    observations: Vec<Option<Observation>>,
    resident_mb: Vec<u64>,
}

fn watch(video: &Path, plays: u32, enlarged: i32) -> Result<Watched> {
    let mut pipeline = Pipeline::new(PipelineSettings::default())?;
    let mut watched = Watched::default();
    let mut revised = (0, 0.0);
    let mut latest_s = 0.0;
    for _ in 0..plays {
        let mut reader = VideoReader::open(video)?;
        let start_s = latest_s;
        while let Some(frame) = reader.read()? {
            let frame = Frame { time_s: start_s + frame.time_s, picture: enlarge(&frame.picture, enlarged)?, ..frame };
            let start = ThreadTime::now();
            pipeline.look(&frame)?;
            watched.times.push(start.elapsed());
            latest_s = frame.time_s;
            if pipeline.observation().revision != revised.0 {
                revised = (pipeline.observation().revision, latest_s);
            }
            if plays == 1 {
                watched.observations.push(
                    (revised.0 > 0 && latest_s - revised.1 > AT_REST_S).then(|| pipeline.observation().before_play()),
                );
            }
        }
        watched.resident_mb.extend(memory::resident_mb());
    }
    Ok(watched)
}

fn enlarge(picture: &Arc<Picture>, times: i32) -> Result<Arc<Picture>> {
    if times == 1 {
        return Ok(picture.clone());
    }
    let mut large = Mat::default();
    imgproc::resize(picture.colour()?, &mut large, Size::default(), times.into(), times.into(), imgproc::INTER_LINEAR)?;
    Ok(Arc::new(Picture::from_bgr(large)))
}

#[derive(Default)]
struct Stock {
    time: Duration,
    /// Pieces that either side found, summed over the frames at rest.
    present: usize,
    found: usize,
    found_by_eye: usize,
}

fn stock(video: &Path, decimation: f32, observations: &[Option<Observation>]) -> Result<Stock> {
    let mut reader = VideoReader::open(video)?;
    let mut detector = Detector::new(decimation)?;
    let mut stock = Stock::default();
    for observation in observations {
        let frame = reader.read()?.context("the video ended sooner the second time")?;
        let grey = frame.picture.grey()?;
        let start = ThreadTime::now();
        let tags = detector.detect(grey)?;
        stock.time += start.elapsed();
        let Some(observation) = observation else { continue };
        let of_kit = tags.iter().filter_map(|tag| Some((tag, Printed::with_tag(tag.id)?.kind()?)));
        let matched: Vec<Option<PieceId>> = of_kit.map(|(tag, kind)| piece_for(tag, kind, observation)).collect();
        let known = matched.iter().flatten().collect::<BTreeSet<_>>();
        let unknown = matched.iter().filter(|id| id.is_none()).count();
        let by_pipeline =
            observation.table.pieces.iter().filter(|piece| piece.seen || known.contains(&piece.id)).count();
        stock.present += by_pipeline + unknown;
        stock.found += known.len() + unknown;
        stock.found_by_eye += by_pipeline;
    }
    Ok(stock)
}

/// The eye's piece that a tag belongs to.
fn piece_for(tag: &Detection, kind: PieceKind, observation: &Observation) -> Option<PieceId> {
    let near = |pixel: Pixel| pixel.distance_to(tag.quad.centre()) < tag.quad.size();
    let mut alike = observation.table.pieces.iter().filter(|piece| piece.kind == kind);
    let camera = observation.camera.as_ref()?;
    alike
        .find(|piece| kind != PieceKind::Token(Face::Down) || camera.pixel_of(piece.at).is_some_and(near))
        .map(|piece| piece.id)
}
