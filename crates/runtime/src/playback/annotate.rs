//! Writes a timeline as a video or a picture, with the overlay drawn on.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use tablesight_core::geometry::{Camera, Spot, Units};
use tablesight_core::table::{PieceId, Table};
use tablesight_frame::Picture;
use tablesight_games::{Shape, Tone};
use tablesight_output::{VideoWriter, is_picture_name, write_picture};
use tablesight_overlay::Overlay;
use tablesight_referee::View;
use tablesight_sim::{CameraEffects, Renderer, Scene};

use super::clock;
use crate::export::{Annotator, resized, video_size};
use crate::recording::{Footage, Showing, Timeline};

/// The size and rate of a video with no footage to go by.
const DRAWN: ((u32, u32), f64) = ((1280, 720), 5.0);
const FASTEST_RATE: f64 = 30.0;
/// How long a game's last position stays up.
const CLOSING_S: f64 = 2.0;

/// The part to export, and whose ranges to show on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clip {
    /// A picture is of this moment.
    pub from_s: f64,
    pub to_s: Option<f64>,
    pub selected: Option<PieceId>,
}

/// Writes a video, or a picture if the path is named so. Where there is no footage, the game is shown on the virtual table.
pub fn export(
    timeline: &Timeline,
    mut footage: Option<Footage>,
    clip: Clip,
    path: &Path,
    mut progress: impl FnMut(f64),
) -> Result<()> {
    let length = clock(timeline.duration_s());
    ensure!(clip.from_s <= timeline.duration_s() + CLOSING_S, "it is only {length} long. Give an earlier time");
    ensure!(clip.to_s.is_none_or(|to_s| to_s > clip.from_s), "a clip must end after it begins");
    if let Some(id) = clip.selected.filter(|id| !timeline.trails().has(*id)) {
        bail!("figure {} is never on the table. Select another", id.0);
    }
    let first = footage.as_mut().map(|footage| footage.frame_at(footage.span_s().0)).transpose()?.flatten();
    let rate = footage.as_ref().map_or(DRAWN.1, |footage| footage.frame_rate().clamp(DRAWN.1, FASTEST_RATE));
    let size = first.map_or(DRAWN.0, |frame| video_size(frame.picture.size()));
    let mut writer = (!is_picture_name(path)).then(|| VideoWriter::create(path, rate, size)).transpose()?;
    let mut annotator = if writer.is_some() { Annotator::for_video() } else { Annotator::default() };
    let mut renderer = Renderer::default();
    let is_game = timeline.recording().is_some();
    let mut shown = Shown::at(timeline, clip.from_s, clip.selected);
    let times_s = (0_u32..).map(|frame| clip.from_s + f64::from(frame) / rate);
    for time_s in times_s.take_while(|time_s| clip.to_s.is_none_or(|to_s| *time_s < to_s)) {
        if timeline.revision_at(time_s) != shown.revision {
            shown = Shown::at(timeline, time_s, clip.selected);
        }
        let frame = footage.as_mut().map(|footage| footage.frame_at(time_s)).transpose()?.flatten();
        let Shown { moment, overlay, captions, drawn, .. } = &mut shown;
        let (picture, camera) = match (&frame, drawn) {
            (Some(frame), _) => (frame.picture.as_ref(), moment.camera.as_ref()),
            _ if !is_game && time_s == clip.from_s => bail!("it is only {length} long. Give an earlier time"),
            _ if !is_game || time_s > timeline.duration_s() + CLOSING_S => break,
            (None, Some((picture, camera))) => (&*picture, Some(&*camera)),
            (None, drawn) => {
                let (picture, camera) = drawn.insert(draw_table(&moment.view, size, &mut renderer)?);
                (&*picture, Some(&*camera))
            }
        };
        let annotated = annotator.annotate(picture, camera, overlay, captions)?;
        let Some(writer) = &mut writer else { return write_picture(path, &annotated) };
        writer.write(&resized(&annotated, size)?)?;
        progress(time_s);
    }
    writer.map_or(Ok(()), VideoWriter::finish)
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
    fn at(timeline: &Timeline, time_s: f64, selected: Option<PieceId>) -> Self {
        let moment = timeline.at(time_s);
        let Showing { view, advice, .. } = &moment;
        let units = timeline.units();
        let (overlay, captions) = if let Some(id) = selected {
            let overlay = Overlay::for_export(advice, &view.terrain, selected, units);
            let latest = view.commentary.last().map(|note| note.text.clone());
            (overlay_with(overlay, &timeline.trails().of(id, time_s), units), latest.into_iter().collect())
        } else if timeline.recording().is_some() {
            (Overlay::of_view(view), captions_of(view))
        } else {
            let latest = view.commentary.last().map(|note| &note.text);
            let captions = latest.into_iter().chain(advice.enemies.iter().map(|plan| &plan.reason)).cloned();
            (Overlay::for_export(advice, &view.terrain, None, units), captions.collect())
        };
        Self { revision: timeline.revision_at(time_s), moment, overlay, captions, drawn: None }
    }
}

/// With a trail that reaches further back than the turn, in place of any that it has.
pub fn overlay_with(mut overlay: Overlay, trail: &[Spot], units: Units) -> Overlay {
    overlay.marks.retain(|mark| !matches!((&mark.shape, mark.tone), (Shape::Arrow(_), Tone::Attention)));
    overlay.add_trail(trail, units);
    overlay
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
