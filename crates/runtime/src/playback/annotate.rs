//! Writes a timeline as a video with the overlay drawn on.

use std::path::Path;

use anyhow::Result;

use tablesight_core::geometry::Camera;
use tablesight_core::table::Table;
use tablesight_frame::Picture;
use tablesight_output::VideoWriter;
use tablesight_overlay::Overlay;
use tablesight_referee::View;
use tablesight_sim::{CameraEffects, Renderer, Scene};

use crate::export::{Annotator, resized, video_size};
use crate::recording::{Footage, Showing, Timeline};

/// The size and rate of a video with no footage to go by.
const DRAWN: ((u32, u32), f64) = ((1280, 720), 5.0);
const FASTEST_RATE: f64 = 30.0;
/// How long a game's last position stays up.
const CLOSING_S: f64 = 2.0;

/// Where there is no footage, the game is shown on the virtual table.
pub fn export(
    timeline: &Timeline,
    mut footage: Option<Footage>,
    path: &Path,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let first = footage.as_mut().map(|footage| footage.frame_at(footage.span_s().0)).transpose()?.flatten();
    let rate = footage.as_ref().map_or(DRAWN.1, |footage| footage.frame_rate().clamp(DRAWN.1, FASTEST_RATE));
    let size = first.map_or(DRAWN.0, |frame| video_size(frame.picture.size()));
    let mut writer = VideoWriter::create(path, rate, size)?;
    let mut annotator = Annotator::for_video();
    let mut renderer = Renderer::default();
    let is_game = timeline.recording().is_some();
    let mut shown = Shown::at(timeline, 0.0);
    for time_s in (0_u32..).map(|frame| f64::from(frame) / rate) {
        if timeline.revision_at(time_s) != shown.revision {
            shown = Shown::at(timeline, time_s);
        }
        let frame = footage.as_mut().map(|footage| footage.frame_at(time_s)).transpose()?.flatten();
        let Shown { moment, overlay, captions, drawn, .. } = &mut shown;
        let (picture, camera) = match (&frame, drawn) {
            (Some(frame), _) => (frame.picture.as_ref(), moment.camera.as_ref()),
            _ if !is_game || time_s > timeline.duration_s() + CLOSING_S => break,
            (None, Some((picture, camera))) => (&*picture, Some(&*camera)),
            (None, drawn) => {
                let (picture, camera) = drawn.insert(draw_table(&moment.view, size, &mut renderer)?);
                (&*picture, Some(&*camera))
            }
        };
        writer.write(&resized(&annotator.annotate(picture, camera, overlay, captions)?, size)?)?;
        progress(time_s);
    }
    writer.finish()
}

/// What stays the same between two events.
struct Shown {
    revision: usize,
    moment: Showing,
    overlay: Overlay,
    captions: Vec<String>,
    drawn: Option<(Picture, Camera)>,
}

impl Shown {
    fn at(timeline: &Timeline, time_s: f64) -> Self {
        let moment = timeline.at(time_s);
        let Showing { view, advice, .. } = &moment;
        let (overlay, captions) = if timeline.recording().is_some() {
            (Overlay::of_view(view), captions_of(view))
        } else {
            let latest = view.commentary.last().map(|note| &note.text);
            let captions = latest.into_iter().chain(advice.enemies.iter().map(|plan| &plan.reason)).cloned();
            (Overlay::of_advice(advice, &view.terrain, Overlay::busiest_hero(advice)), captions.collect())
        };
        Self { revision: timeline.revision_at(time_s), moment, overlay, captions, drawn: None }
    }
}

/// The turn and score, the latest dice or news, and the prompt.
pub fn captions_of(view: &View) -> Vec<String> {
    let game = &view.game;
    let scores: Vec<_> = game.seats.iter().map(|seat| format!("{} {}", seat.name, seat.score)).collect();
    let dice = game.dice.iter().map(|dice| {
        let faces: Vec<_> = dice.faces.iter().map(u16::to_string).collect();
        format!("{}: {}.", dice.label, faces.join(" "))
    });
    let dice: Vec<_> = dice.chain(game.dice_result.clone()).collect();
    let latest = view.commentary.last().map(|note| note.text.clone()).filter(|text| *text != view.prompt);
    let news = if dice.is_empty() { latest } else { Some(dice.join("  ")) };
    [Some(format!("{}. {}", game.turn_label, scores.join(", "))), news, Some(view.prompt.clone())]
        .into_iter()
        .flatten()
        .collect()
}

fn draw_table(view: &View, size: (u32, u32), renderer: &mut Renderer) -> Result<(Picture, Camera)> {
    let pieces = view.game.pieces.iter().filter(|view| view.in_play).map(|view| view.piece.clone()).collect();
    let scene = Scene {
        look: CameraEffects::PERFECT,
        ..Scene::of_table(&Table { pieces, ..Table::default() }, &view.terrain, size)
    };
    Ok((renderer.picture(&scene)?, scene.camera))
}
