//! The runner over a virtual camera and the real detector.

use std::path::Path;
use std::sync::Arc;

use opencv::core::{self, Mat, Rect, Scalar};
use opencv::imgproc;
use tempfile::TempDir;

use tablesight_camera::{CameraChoice, Frames, LiveFeed, Source};
use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_frame::{Frame, Picture};
use tablesight_games::{AnyGame, Purpose, SeededRng, Simulation, Strength, registry};
use tablesight_referee::{Command, GameStart, Line, Record, Reply};
use tablesight_sim::{CameraEffects, Prop, Scene};

use super::*;
use crate::acting::{FRAMES_PER_SECOND, Filmed};
use crate::playback::{Rerun, looks};
use crate::recording::Recording;

const SMALL: &str = include_str!("../../../../fixtures/games/small.toml");
const RED: Scalar = Scalar::new(0.0, 0.0, 255.0, 0.0);
/// The part of a picture in which the room, or a secret, shows as red.
const EDGE: Rect = Rect::new(0, 0, 16, 400);
const WEBCAM: Source = Source::Camera(CameraChoice::Any);

struct Rig {
    runner: Runner,
    feed: LiveFeed,
}

impl Rig {
    fn new() -> Self {
        let mut runner = Runner::new(TableConfig::default()).unwrap();
        Self { feed: plug_in(&mut runner), runner }
    }

    /// With a game begun on the table in this picture, and the first player chosen.
    fn playing(picture: &Arc<Picture>, game: &str, path: Option<&Path>) -> Self {
        let mut rig = Self::new();
        rig.film(picture, 1.0);
        let start = GameStart::of(registry::read(game, &[], Purpose::Play).unwrap(), 1);
        rig.runner.lay_out(start).unwrap();
        rig.runner.begin_as_laid(path).unwrap();
        assert_eq!(rig.runner.press(None, Command::Verdict(0)), Reply::Done);
        rig
    }

    /// Waits for vision and the disk, so that neither drops the frame.
    fn show(&mut self, frame: Frame) {
        self.feed.frame(frame);
        self.wait_for(|event| matches!(event, RunnerEvent::Frame { .. }));
        self.runner.save().unwrap();
    }

    fn film(&mut self, picture: &Arc<Picture>, seconds: f64) {
        for _ in 0..(seconds * FRAMES_PER_SECOND) as usize {
            let time_s = self.runner.frame_s() + 1.0 / FRAMES_PER_SECOND;
            self.show(Frame { time_s, still: false, picture: picture.clone() });
        }
    }

    fn wait_for(&mut self, is_awaited: impl Fn(&RunnerEvent) -> bool) -> RunnerEvent {
        loop {
            match self.runner.next_event() {
                event if is_awaited(&event) => return event,
                RunnerEvent::Failed(error) => panic!("{error:#}"),
                _ => {}
            }
        }
    }

    fn game(&self) -> AnyGame {
        self.runner.session().referee().unwrap().game().clone()
    }
}

fn plug_in(runner: &mut Runner) -> LiveFeed {
    let (feed, frames) = Frames::live("Test camera");
    runner.open_with(WEBCAM, async { Ok(frames) });
    feed
}

/// Nova, Bolt and one token.
fn table(nova_x: f64) -> Arc<Picture> {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(780.0, 0.0), at(780.0, 420.0), at(0.0, 420.0)], (1280, 720));
    scene.props.extend([Prop::figure(1, at(nova_x, 250.0)), Prop::figure(7, at(700.0, 210.0))]);
    scene.props.push(Prop::piece(PieceId(100), PieceKind::Token(Face::Down), at(230.0, 380.0)));
    Arc::new(scene.picture().unwrap())
}

fn shows_red(frame: &Frame) -> bool {
    let mean = core::mean_def(&Mat::roi(frame.picture.colour().unwrap(), EDGE).unwrap()).unwrap();
    mean[2] > 200.0 && mean[1] < 60.0
}

/// Each look at a recording's footage, by its time and whether it shows red.
fn reds(recording: &Recording) -> Vec<(f64, bool)> {
    let frames = looks(recording.footage().unwrap().unwrap()).map(Result::unwrap);
    frames.map(|frame| (frame.time_s, shows_red(&frame))).collect()
}

#[test]
fn a_panic_in_vision_is_reported_and_the_game_goes_on_once_the_source_is_opened_again() {
    let mut rig = Rig::playing(&table(180.0), SMALL, None);
    let game = rig.game();
    rig.runner.open_with(WEBCAM, async { panic!("index {} is out of range", 7) });
    let RunnerEvent::Failed(error) = rig.wait_for(|event| matches!(event, RunnerEvent::Failed(_))) else {
        unreachable!()
    };
    assert!(error.to_string().contains("a fault of its own (index 7 is out of range)"), "{error}");
    assert!(rig.runner.source().unwrap().failed && rig.game() == game);

    rig.feed = plug_in(&mut rig.runner);
    rig.film(&table(60.0), 2.0);
    let nova = rig.game().pieces().into_iter().find(|piece| piece.figure() == Some(1)).unwrap();
    assert!((nova.at.x - 60.0).abs() < 3.0, "{nova:?}");
    assert_eq!(rig.runner.view().unwrap().question, None);
}

#[test]
fn a_computer_player_thinks_on_another_thread_and_its_panic_can_be_retried() {
    let mut rig = Rig::playing(&table(180.0), SMALL, None);
    let game = rig.game();
    let planner = rig.runner.planner;
    let think = |rig: &mut Rig, command| {
        rig.runner.press(None, command);
        assert!(rig.runner.view().unwrap().thinking);
        while rig.runner.view().unwrap().thinking {
            rig.runner.next_event();
        }
    };
    rig.runner.planner = |_| panic!("no move for seat {}", 0);
    think(&mut rig, Command::Seat { seat: 0, computer: Some(Strength::Best) });
    assert!(rig.runner.view().unwrap().notice.as_ref().unwrap().contains("no move for seat 0"));

    rig.runner.planner = planner;
    think(&mut rig, Command::GoOn);
    assert!(rig.runner.view().unwrap().prompt.starts_with("The computer plays") && rig.game() == game);
}

#[test]
fn a_file_waits_for_each_plan() {
    let mut runner = Runner::new(TableConfig::default()).unwrap();
    runner.open_footage(std::iter::empty());
    runner.begin(GameStart::practice(&registry::read(SMALL, &[], Purpose::Play).unwrap(), 1).unwrap(), None).unwrap();
    runner.press(None, Command::Verdict(0));
    runner.press(None, Command::Seat { seat: 0, computer: Some(Strength::Best) });
    assert!(runner.view().unwrap().prompt.starts_with("The computer plays"));
}

#[test]
fn a_panic_on_the_runners_own_thread_leaves_it_running_with_its_game() {
    let background = Background::start(Rig::playing(&table(180.0), SMALL, None).runner, |_, _| {}, || {});
    assert!(background.call(|_| panic!("a fault in the rules")).is_err());
    assert!(background.call(|runner| runner.view().unwrap().can_hint).unwrap());
}

#[test]
fn a_scan_freezes_the_footage() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.rec");
    let plain = table(180.0);
    let mut marked = plain.colour().unwrap().clone();
    imgproc::rectangle(&mut marked, EDGE, RED, imgproc::FILLED, imgproc::LINE_8, 0).unwrap();
    let marked = Arc::new(Picture::from_bgr(marked));

    let mut rig = Rig::playing(&plain, &SMALL.replace("\"jedi\"", "\"small\"\nscout = true"), Some(&path));
    rig.runner.keep_footage(true);
    rig.film(&plain, 1.0);
    let scan = rig.runner.view().unwrap().buttons.iter().find(|button| button.label.contains("Scan")).unwrap();
    rig.runner.press(None, scan.command.clone());
    rig.film(&marked, 2.0);
    rig.runner.press(None, Command::GoOn);
    let ended_s = rig.runner.recording_time_s();
    rig.film(&marked, 2.0);
    drop(rig);
    let (first_red_s, _) = reds(&Recording::open(&path).unwrap()).into_iter().find(|(_, is_red)| *is_red).unwrap();
    assert!(first_red_s > ended_s - 0.05, "{first_red_s} s is before {ended_s} s");
}

/// The picture from a camera that has been turned this share of its width towards a red room.
fn turned(frame: &Frame, share: f64) -> Frame {
    let (width, height) = frame.picture.size();
    let shift = Mat::from_slice_2d(&[[1.0, 0.0, share * f64::from(width)], [0.0, 1.0, 0.0]]).unwrap();
    let size = core::Size::new(width as i32, height as i32);
    let colour = frame.picture.colour().unwrap();
    let mut picture = Mat::default();
    imgproc::warp_affine(colour, &mut picture, &shift, size, imgproc::INTER_NEAREST, core::BORDER_CONSTANT, RED)
        .unwrap();
    Frame { picture: Arc::new(Picture::from_bgr(picture)), ..frame.clone() }
}

#[test]
fn a_camera_turned_to_the_room_films_none_of_it_and_the_game_is_rerun_across_the_gap() {
    let setup = registry::read(SMALL, &[], Purpose::Play).unwrap();
    let simulation = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(6)).unwrap();
    let Filmed { recording: planned, mut film } = Filmed::through(simulation, CameraEffects::WEBCAM).unwrap();
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.rec");
    let mut rig = Rig::new();
    rig.runner.begin_scripted(&planned, Some(&path)).unwrap();
    rig.runner.keep_footage(true);
    // It is turned away for the whole of the second move, which is longer than a picture is held in replay.
    let rests = film.rests();
    let away_s = rests[1].to_s - 0.5;
    let back_s = rests[2].from_s + 1.0;
    for frame in film.frames(FRAMES_PER_SECOND).map(Result::unwrap).take_while(|frame| frame.time_s < rests[5].to_s) {
        let share = (frame.time_s - away_s).min(back_s - frame.time_s) * 3.0;
        let frame = if share > 0.0 { turned(&frame, share) } else { frame };
        assert!(share < 0.1 || shows_red(&frame));
        rig.show(frame);
    }
    drop(rig);

    let recording = Recording::open(&path).unwrap();
    let frames = reds(&recording);
    assert!(frames.iter().all(|(_, shows_the_room)| !shows_the_room));
    assert!(frames.windows(2).any(|pair| pair[1].0 - pair[0].0 > 0.15), "there is no gap");
    let footage = recording.footage().unwrap().unwrap();
    let rerun = Rerun::of(&recording, looks(footage), Default::default(), |_| {}).unwrap();
    assert_eq!(rerun.differences, []);
    assert_eq!(rerun.matched, rerun.logged);
    let is_later_play =
        |line: &Line| line.time_s > back_s && matches!(&line.record, Record::Play(entry) if entry.is_beat());
    assert!(recording.lines.iter().any(is_later_play));
}
