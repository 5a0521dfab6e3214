//! Timelines.

use tablesight_core::geometry::{Camera, Lens, Spot, Units};
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table};
use tablesight_games::{Purpose, TimelineMarker};
use tablesight_referee::View;

use super::*;

/// A game with a press each second and some undoing, and how it stood after each.
fn timed_game() -> (Timeline, Vec<View>) {
    let start = GameStart::practice(&registry::built_in(registry::GAMES[0].name(), &[], None).unwrap(), 3).unwrap();
    let mut runner = runner();
    runner.begin(start.clone(), None).unwrap();
    let mut lines: Vec<Line> = Vec::new();
    let mut views = Vec::new();
    for second in 0..90 {
        let view = runner.view().unwrap().clone();
        let hinted = game_of(&runner).hint().map(|plan| Command::Act(plan.action));
        let wish = hinted.unwrap_or_else(|| view.buttons[0].command.clone());
        runner.press(None, if second % 7 == 6 { Command::Undo } else { wish });
        let written = runner.recording().unwrap().lines[lines.len()..].iter().cloned();
        lines.extend(written.map(|line| Line { time_s: f64::from(second + 1), ..line }));
        views.push(view);
    }
    (Timeline::of(Recording::new(Header::played(start, None), lines)).unwrap(), views)
}

#[test]
fn any_moment_is_as_it_was_in_play_even_if_it_was_later_undone() {
    let (timeline, views) = timed_game();
    for (second, view) in views.iter().enumerate().rev() {
        let moment = timeline.at(second as f64 + 0.5).view;
        assert_eq!((&moment.game, &moment.commentary), (&view.game, &view.commentary), "at {second} s");
    }
}

#[test]
fn it_steps_by_event_and_by_turn_and_marks_flips() {
    let (timeline, _) = timed_game();
    let turn_s = timeline.next(20.0, true);
    assert!(timeline.next(20.0, false) <= turn_s && timeline.previous(turn_s, true) <= 20.0);
    assert_ne!(timeline.at(turn_s).view.game.turn, timeline.at(turn_s - 0.5).view.game.turn);
    assert_eq!((timeline.previous(0.0, false), timeline.next(90.0, true)), (0.0, 90.0));
    assert!(timeline.markers().any(|(marker, _)| marker == TimelineMarker::Flip));
}

#[test]
fn playing_on_from_a_moment_makes_a_new_recording() {
    let (timeline, views) = timed_game();
    let (_folder, path) = folder();
    let mut playing = runner();
    playing.play_on(timeline.recording_until(30.5).unwrap(), &path).unwrap();
    assert_eq!(playing.view().unwrap().game, views[30].game);
    play(&mut playing, 1);
    let game = game_of(&playing).clone();
    drop(playing);
    assert_eq!(*Recording::open(&path).unwrap().history().unwrap().game(), game);
}

#[test]
fn a_plain_video_has_moves_flips_and_advice_but_no_nudges() {
    let camera = Camera::looking(Lens::ordinary(1280, 720), Spot::new(0.0, 0.0, 900.0), Spot::default(), 0.0);
    let mut timeline = Timeline::of_video(registry::no_game());
    for (time_s, x, face) in
        [(1.0, 0.0, Face::Down), (2.0, 4.0, Face::Down), (3.0, 104.0, Face::Down), (4.0, 104.0, Face::C)]
    {
        let piece = |id, kind, x| Piece::placed(PieceId(id), kind, Spot::on_table(x, 0.0));
        let pieces = vec![
            piece(1, PieceKind::Figure(1), x),
            piece(51, PieceKind::Figure(51), 600.0),
            piece(100, PieceKind::Token(face), 160.0),
        ];
        timeline.see(&Table { time_s, pieces, corners: Vec::new() }, Some(&camera));
    }
    let told: Vec<_> = timeline.events().iter().map(|event| event.note.text.as_str()).collect();
    assert_eq!(told, ["Hero 1 moves 100 mm.", "A token is turned over: C."]);
    assert_eq!(timeline.at(3.5).advice.enemies[0].range.unwrap().mm, 460.0);
}

#[test]
fn a_plain_videos_captions_have_the_games_names_and_the_users_units() {
    let camera = Camera::looking(Lens::ordinary(1280, 720), Spot::new(0.0, 0.0, 900.0), Spot::default(), 0.0);
    let setup = registry::read(include_str!("../../../../../fixtures/games/small.toml"), &[], Purpose::Advise).unwrap();
    let mut timeline = Timeline::of_video(setup).with_units(Units::Inches);
    let nova_at = |x| Piece::placed(PieceId(1), PieceKind::Figure(1), Spot::on_table(x, 0.0));
    for (time_s, nova) in [(1.0, None), (2.0, Some(nova_at(0.0))), (3.0, Some(nova_at(254.0))), (4.0, None)] {
        timeline.see(&Table { time_s, pieces: nova.into_iter().collect(), corners: Vec::new() }, Some(&camera));
    }
    let told: Vec<_> = timeline.events().iter().map(|event| event.note.text.as_str()).collect();
    assert_eq!(told, ["Nova arrives.", "Nova moves 10.0 in.", "Nova is taken off the table."]);
}
