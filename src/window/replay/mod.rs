//! Watches a recording or a plain video again, with the overlay and a timeline.

mod bar;
mod player;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use egui::{Align, Layout, Panel, Ui};

use tablesight_core::geometry::Units;
use tablesight_core::table::PieceId;
use tablesight_games::Setup;
use tablesight_overlay::Overlay;
use tablesight_runtime::playback::{self, Clip};
use tablesight_runtime::recording::{Footage, Recording, Showing, Timeline};
use tablesight_runtime::runner::TableConfig;
use tablesight_runtime::settings::VisionConfig;

use super::command::{Command, Commands, GameCommand, Place};
use super::game::{banner, choices, dice, stage};
use super::model::Model;
use super::sender::CommandSender;
use super::table::advice_panel;
use super::table::tape::{Ruler, Tape};
use super::table_view::{Backdrop, Pointer, TableView};
use super::{theme, widgets};
use bar::PlaybackClock;
use player::{FootagePlayer, SharedTimeline, VideoAnalyser};

/// How often the window is drawn while playing: with pictures, and with only a clock and a plan.
const TICK_WITH_FOOTAGE: Duration = Duration::from_millis(40);
const TICK: Duration = Duration::from_millis(100);
/// A game's last picture is taken from this long before its end, where the footage has already stopped.
const LAST_PICTURE_S: f64 = 0.25;

pub struct Replay {
    timeline: SharedTimeline,
    player: Option<FootagePlayer>,
    /// Fills a plain video's timeline.
    analyser: Option<VideoAnalyser>,
    clock: PlaybackClock,
    /// With its revision.
    moment: Option<(usize, Showing)>,
    table: TableView,
    selected: Option<PieceId>,
    tape: Tape,
    /// Where a clip is to begin.
    clip_from_s: Option<f64>,
    path: PathBuf,
    warning: Option<String>,
}

impl Replay {
    pub fn open(path: &Path, model: &Model, sender: &CommandSender) -> Result<Self> {
        let (timeline, footage, analyser, warning) = if Recording::is_at(path) {
            let recording = Recording::open(path)?;
            let (footage, warning) = match recording.footage() {
                Ok(footage) => (footage, recording.warning()),
                Err(error) => (None, Some(format!("The game is shown without its footage: {error:#}."))),
            };
            let mut timeline = Timeline::of(recording)?;
            timeline.extend_to(footage.as_ref().and_then(|footage| footage.span_s().1).unwrap_or_default());
            (SharedTimeline::new(timeline), footage, None, warning)
        } else {
            let setup = Setup { stick: model.settings.stick_for(&model.game, None), ..model.game.clone() };
            let timeline = SharedTimeline::new(Timeline::of_video(setup.clone()).with_units(model.settings.units));
            let scenery = model.game.terrain.scenery.clone();
            let config = VisionConfig { settings: model.settings.clone(), scenery, ..VisionConfig::default() };
            let analyser =
                VideoAnalyser::start(Footage::of_video(path)?, TableConfig::new(setup, config), &timeline, sender);
            (timeline, Some(Footage::of_video(path)?), Some(analyser), None)
        };
        let player = footage.map(|footage| FootagePlayer::start(footage, sender));
        let (clock, moment, table, selected, tape, clip_from_s) = Default::default();
        Ok(Self {
            timeline,
            player,
            analyser,
            clock,
            moment,
            table,
            selected,
            tape,
            clip_from_s,
            path: path.into(),
            warning,
        })
    }

    /// Writes a clip to a file, on any thread and while the replay goes on.
    pub fn exporter(&self, clip: Clip, units: Units) -> impl FnOnce(&Path) -> Result<()> + Send + 'static {
        let timeline = self.timeline.lock().clone().with_units(units);
        let source = self.path.clone();
        move |path| {
            let footage =
                timeline.recording().map_or_else(|| Footage::of_video(&source).map(Some), Recording::footage)?;
            playback::export(&timeline, footage, clip, path, drop)
        }
    }

    /// What to say if the recording is not whole.
    pub fn warning(&self) -> Option<String> {
        self.warning.clone()
    }

    /// The game up to the moment that is shown.
    pub fn recording_so_far(&self) -> Result<Recording> {
        self.timeline.lock().recording_until(self.clock.time_s)
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let is_game = self.analyser.is_none();
        let moment = self.transport(ui, commands);
        let Showing { view, advice, camera } = &moment.1;
        if is_game {
            banner::show(ui, view);
        }
        let focus = self.selected.filter(|&id| advice.piece(id).is_some());
        let units = model.settings.units;
        let ruler = Ruler { stick_mm: advice.roster.is_none().then_some(view.stick_mm), ..Ruler::of(advice, model) };
        let now =
            Clip { from_s: self.clock.time_s, to_s: None, selected: focus.filter(|id| *id < PieceId::FIRST_FREE) };
        let foot = |ui: &mut Ui| {
            commands.extend(share(ui, now, &mut self.clip_from_s).map(Command::SaveClip));
            if is_game && view.outcome.is_none() && widgets::main_button(ui, "✋", "Play on from here").clicked() {
                commands.push(GameCommand::PlayOn.into());
            }
        };
        let shown = focus.or_else(|| Overlay::busiest_hero(advice));
        widgets::side_panel(ui, foot, |ui| {
            self.tape.panel(ui, ruler);
            ui.horizontal_wrapped(|ui| banner::scores(ui, &view.game, 2));
            dice::latest(ui, &view.game);
            ui.scope(|ui| choices::commentary(ui, view, if is_game { usize::MAX } else { 3 }));
            if !is_game && camera.is_none() {
                widgets::warning(ui, "No corner cards have been found in this video so far.");
            } else if !is_game || focus.is_some() {
                advice_panel::show(ui, advice, &view.terrain, units, shown, &mut self.selected);
            }
        });
        let overlay = match focus {
            Some(id) => {
                let trail = self.timeline.lock().trails().of(id, self.clock.time_s);
                playback::overlay_with(Overlay::of_advice(advice, &view.terrain, focus, units), &trail, units)
            }
            None if is_game => Overlay::of_play(view),
            None => Overlay::of_advice(advice, &view.terrain, shown, units),
        };
        let last_s = if is_game { (self.timeline.lock().duration_s() - LAST_PICTURE_S).max(0.0) } else { f64::MAX };
        let picture = self.player.as_mut().and_then(|player| player.picture_at(self.clock.time_s.min(last_s)));
        let backdrop =
            picture.map(|(texture, size)| Backdrop { texture, size, camera: camera.as_ref(), trouble: None });
        let react = |pointer: &Pointer, overlay: &mut Overlay| {
            if let Some(click) = pointer.clicked {
                self.selected = click.piece.filter(|&piece| Some(piece) != self.selected);
                self.tape = Tape::default();
            }
            self.tape.follow_drag(pointer);
            self.tape.draw(overlay, ruler);
        };
        widgets::stage(ui, |ui| drop(stage::show(ui, &mut self.table, backdrop, overlay, react)));
        self.moment = Some(moment);
    }

    /// Shows the timeline and its buttons, and returns the moment that they have reached.
    fn transport(&mut self, ui: &mut Ui, commands: &mut Commands) -> (usize, Showing) {
        let growing_to = self.analyser.as_ref().and_then(VideoAnalyser::growing_to_s);
        let timeline = self.timeline.lock();
        self.clock.tick(ui.input(|input| input.time), &timeline, growing_to.is_some());
        if self.player.is_none() {
            self.clock.skip_lull(&timeline);
        }
        Panel::bottom("timeline").frame(theme::bar()).show(ui, |ui| {
            self.clock.track(ui, &timeline, growing_to);
            ui.horizontal(|ui| {
                if ui.button("Home").clicked() {
                    commands.push(Command::Go(Place::Home));
                }
                ui.separator();
                self.clock.buttons(ui, &timeline, growing_to);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.table.controls(ui));
            });
        });
        if self.clock.playing || growing_to.is_some() {
            ui.request_repaint_after(if self.player.is_some() && self.clock.playing {
                TICK_WITH_FOOTAGE
            } else {
                TICK
            });
        }
        let revision = timeline.revision_at(self.clock.time_s);
        self.moment
            .take()
            .filter(|(kept, _)| *kept == revision)
            .unwrap_or_else(|| (revision, timeline.at(self.clock.time_s)))
    }
}

/// The buttons that save a picture of `now`, or a clip between two presses.
fn share(ui: &mut Ui, now: Clip, clip_from_s: &mut Option<f64>) -> Option<Clip> {
    let buttons = |ui: &mut Ui| {
        let picture = ui.button("Save a picture").clicked().then_some(now);
        let label =
            clip_from_s.map_or("Begin a clip".into(), |from_s| format!("Save from {}", playback::clock(from_s)));
        if !ui.button(label).clicked() {
            return picture;
        }
        let Some(from_s) = clip_from_s.take() else {
            *clip_from_s = Some(now.from_s);
            return None;
        };
        Some(Clip { from_s: from_s.min(now.from_s), to_s: Some(from_s.max(now.from_s)), ..now })
    };
    ui.horizontal(buttons).inner
}
