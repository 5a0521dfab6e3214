//! From a change in front of a browser's camera to the overlay drawn on that picture, on loopback, against the same
//! picture being handed straight to the runner.
//!
//! `cargo bench --bench phone`. It needs what `./run test` installs. The figures are in docs/performance.md.

#[path = "../tests/product/browser.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod browser;

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use opencv::core::MatTraitConst;

use tablesight_camera::{Frames, PhoneCamera, Source, SourceOptions};
use tablesight_core::geometry::Units;
use tablesight_frame::{Frame, Picture};
use tablesight_runtime::export::Annotator;
use tablesight_runtime::runner::{Runner, RunnerEvent, TableConfig};

use browser::{Browser, PHONE};

const PICTURE: &[u8] = include_bytes!("../fixtures/scenes/grid.jpg");
const CHANGES: usize = 30;
/// The camera becomes a canvas at 15 frames a second, on which `lamp` turns a corner white or black after a while.
const STAGE: &str = "
    const video = document.querySelector('video');
    const canvas = Object.assign(document.createElement('canvas'), {width: video.videoWidth, height: video.videoHeight});
    const context = canvas.getContext('2d');
    context.drawImage(video, 0, 0);
    context.fillRect(0, 0, 60, 60);
    video.srcObject.getTracks()[0].stop();
    video.srcObject = canvas.captureStream();
    setInterval(() => context.fillRect(0, 0, 60, 60), 1000 / 15);
    window.lamp = (colour, wait) => setTimeout(() => {
        context.fillStyle = colour;
        window.changedAt = Date.now();
    }, wait);";

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let film = folder.path().join("table.mjpeg");
    std::fs::write(&film, PICTURE)?;
    let mut runner = Runner::new(TableConfig::default())?;
    let phone = PhoneCamera::new(Some(([127, 0, 0, 1], 0).into()), None);
    runner.open(Source::Phone, SourceOptions { phone, ..SourceOptions::default() });
    let link = std::iter::repeat_with(|| runner.next_event()).find_map(|event| match event {
        RunnerEvent::Listening(link) => Some(Ok(link)),
        RunnerEvent::Failed(error) => Some(Err(error)),
        _ => None,
    });
    let browser = Browser::start(PHONE, Some(&film));
    browser.open(link.context("it never listened")??.reveal());
    let mut annotator = Annotator::default();
    while runner.session().observation().revision == 0 {
        next_overlay(&mut runner, &mut annotator)?;
    }
    browser.run(STAGE);
    while next_overlay(&mut runner, &mut annotator)?.0 {}

    let mut delays_ms = Vec::new();
    let mut picture = None;
    for change in 0..CHANGES {
        // Every third comes after the page has slowed down for a still table.
        let wait_ms = if change % 3 == 0 { 2500 } else { 400 } + change * 7;
        let is_lit = change % 2 == 0;
        browser.run(&format!("lamp('{}', {wait_ms})", if is_lit { "white" } else { "black" }));
        picture = loop {
            let (shows_lit, frame) = next_overlay(&mut runner, &mut annotator)?;
            if shows_lit == is_lit {
                break Some(frame.picture);
            }
        };
        let now_ms = SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64() * 1000.0;
        delays_ms.push(now_ms - browser.run("return changedAt").as_f64().context("the page has no time")?);
    }
    drop(browser);
    let direct_ms = direct_delays_ms(&mut runner, &mut annotator, &*picture.context("no picture came")?)?;
    let [(median_ms, slowest_ms), (baseline_ms, _)] = [delays_ms, direct_ms].map(|mut delays_ms| {
        delays_ms.sort_by(f64::total_cmp);
        (delays_ms[CHANGES / 2], delays_ms[CHANGES - 1])
    });
    println!("Lens to overlay: {median_ms:.0} ms at the median, and {slowest_ms:.0} ms at worst, of {CHANGES} changes");
    println!("With no browser: {baseline_ms:.0} ms, so {:.1}x", median_ms / baseline_ms);
    Ok(())
}

fn direct_delays_ms(runner: &mut Runner, annotator: &mut Annotator, picture: &Picture) -> Result<Vec<f64>> {
    let (mut feed, frames) = Frames::live("direct");
    runner.open_with(Source::Phone, async { Ok(frames) });
    let jpeg = picture.jpeg().context("the picture is no JPEG")?;
    let (width, height) = picture.size();
    let delay_ms = |look: usize| {
        std::thread::sleep(Duration::from_millis(100));
        let began = Instant::now();
        let picture = Arc::new(Picture::from_jpeg(jpeg.into(), width, height));
        feed.frame(Frame { time_s: look as f64 / 10.0, still: false, picture });
        next_overlay(runner, annotator).map(|_| began.elapsed().as_secs_f64() * 1000.0)
    };
    (0..CHANGES).map(delay_ms).collect()
}

/// Draws on the next frame, and says whether its corner is lit.
fn next_overlay(runner: &mut Runner, annotator: &mut Annotator) -> Result<(bool, Frame)> {
    loop {
        match runner.next_event() {
            RunnerEvent::Frame { frame, .. } => {
                let session = runner.session();
                let camera = session.observation().camera.as_ref();
                annotator.annotate_advice(&frame.picture, camera, &session.survey()?, (None, Units::default()), &[])?;
                let is_lit = *frame.picture.grey()?.at_2d::<u8>(30, 30)? > 128;
                return Ok((is_lit, frame));
            }
            RunnerEvent::Trouble(why) => bail!("{why}"),
            RunnerEvent::Failed(error) => return Err(error),
            _ => {}
        }
    }
}
