use std::f64::consts::TAU;
use std::sync::Arc;

use tablesight_core::geometry::Spot;
use tablesight_core::observation::{CornerCard, Notice};
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table};
use tablesight_frame::Frame;
use tablesight_sim::{Arm, Film, HandAction, Prop, RandomTable, Scene};

use super::audit::Audit;
use super::script::{BUMP, HERO, Script, TOKEN};
use super::seeds;
use crate::detect::{Quad, refine};
use crate::{Pipeline, PipelineSettings};

/// The id that vision gave the piece at a place.
fn id_at(audit: &Audit, time_s: f64, at: Spot) -> PieceId {
    let pieces = &audit.at(time_s).table.pieces;
    pieces.iter().find(|piece| piece.figure().is_none() && piece.at.flat_distance_to(at) < 3.0).unwrap().id
}

#[test]
fn random_evenings_are_followed_without_a_fault() {
    let mut faults = Vec::new();
    for seed in seeds(6).chain([7, 31, 213, 309, 352]) {
        let mut script =
            Script::on(RandomTable { toppers: seed % 5 == 4, mirrored: seed % 7 == 5, ..RandomTable::SMALL }, seed);
        for _ in 0..7 {
            script.any_action();
        }
        faults.extend(script.audit().faults().into_iter().take(2).map(|fault| format!("seed {seed}, {fault}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_figure_put_down_right_under_the_camera_is_not_left_in_the_air() {
    for step in 0..5 {
        let mut scene = RandomTable { most_tilt: 0.0, ..RandomTable::SMALL }.scene(1);
        scene.props.retain(|prop| prop.kind().is_none() || prop.id == HERO);
        let below = scene.camera.position().at_height(0.0);
        let mut film = Film::new(scene);
        // So that some look catches it on the way down.
        film.wait(0.8 + 0.02 * f64::from(step));
        film.play(HandAction::Move(HERO, below)).unwrap();
        film.wait(0.8);
        Audit::of(film, 10.0).assert_faultless(step);
    }
}

#[test]
fn five_thirty_and_sixty_frames_a_second_behave_alike() {
    for fps in [5.0, 30.0, 60.0] {
        let mut script = Script::new(11);
        script.shift(HERO);
        script.play(HandAction::Flip(TOKEN, Face::B));
        Audit::of(script.film, fps).assert_faultless(fps);
    }
}

#[test]
fn a_token_keeps_its_id_when_moved_flipped_covered_and_uncovered() {
    for seed in seeds(2) {
        let mut script = Script::new(seed);
        let first = script.place_of(TOKEN);
        script.shift(TOKEN);
        script.play(HandAction::Flip(TOKEN, Face::X));
        let second = script.place_of(TOKEN);
        let covered = script.play(HandAction::Move(HERO, second.at_height(2.0)));
        script.shift(HERO);
        let audit = script.audit();
        audit.assert_faultless(seed);
        let id = id_at(&audit, 0.8, first);
        assert!(!audit.at(covered.end_s + 0.5).table.piece(id).unwrap().seen);
        let last = audit.last().table.piece(id).unwrap();
        assert!(last.seen && last.kind == PieceKind::Token(Face::X) && last.at.flat_distance_to(second) < 2.0);
    }
}

#[test]
fn a_flip_is_seen_at_once_in_a_very_noisy_picture() {
    let mut scene = RandomTable::SMALL.scene(1);
    scene.look.exposure = 0.5;
    scene.look.noise = 12.0;
    let mut film = Film::new(scene);
    film.wait(2.0);
    let flipped = film.play(HandAction::Flip(TOKEN, Face::B)).unwrap();
    let audit = Audit::of(film, 10.0);
    let id = id_at(&audit, 2.0, audit.film.scene().prop(TOKEN).unwrap().at);
    assert_eq!(audit.at(flipped.end_s + 0.5).table.piece(id).unwrap().kind, PieceKind::Token(Face::B));
}

#[test]
fn a_figure_taken_with_the_token_under_it_leaves_neither() {
    for seed in seeds(1).chain([28]) {
        let mut script = Script::new(seed);
        script.play(HandAction::Move(HERO, script.place_of(TOKEN).at_height(2.0)));
        script.film.play(HandAction::Take(HERO)).unwrap();
        script.film.meanwhile(0.0, HandAction::Take(TOKEN)).unwrap();
        script.audit().assert_faultless(seed);
    }
}

#[test]
fn a_piece_held_still_in_the_air_stays_listed_where_it_stood() {
    for seed in seeds(2) {
        let mut script = Script::new(seed);
        let from = script.place_of(HERO);
        let to = script.free_spot_for(HERO);
        let hover = script.play(HandAction::Hover { piece: HERO, to, seconds: 5.0 });
        let audit = script.audit();
        audit.assert_faultless(seed);
        let held = audit.at(hover.touched_s + 4.5).table.piece(HERO).unwrap();
        assert!(!held.seen && held.at.distance_to(from) < 2.0, "seed {seed}: {held:?}");
    }
}

#[test]
fn play_goes_on_beside_a_leaning_arm_and_what_it_covers_stays_put() {
    for seed in seeds(3) {
        let mut script = Script::new(seed);
        let under = script.place_of(TOKEN);
        script.play(HandAction::Lean(under));
        script.film.wait(1.5);
        let leaning_s = script.film.end_s();
        let table = script.film.scene().table();
        let clear = table.pieces.iter().filter(|piece| piece.seen && piece.kind == PieceKind::Token(Face::Down));
        let far = clear.max_by(|a, b| a.at.distance_to(under).total_cmp(&b.at.distance_to(under))).unwrap();
        script.play(HandAction::Flip(far.id, Face::A));
        script.play(HandAction::Leave);
        let audit = script.audit();
        audit.assert_faultless(seed);
        assert!(!audit.at(leaning_s).table.piece(id_at(&audit, 0.8, under)).unwrap().seen);
    }
}

#[test]
fn a_token_under_a_leaning_arm_is_not_taken_for_one_that_another_hand_moves() {
    for seed in seeds(3) {
        let mut script = Script::new(seed);
        let under = script.place_of(TOKEN);
        script.play(HandAction::Lean(under));
        script.film.wait(1.5);
        let table = script.film.scene().table();
        let clear = table.pieces.iter().filter(|piece| piece.seen && piece.kind == PieceKind::Token(Face::Down));
        let far = clear.max_by(|a, b| a.at.distance_to(under).total_cmp(&b.at.distance_to(under))).unwrap();
        script.shift(far.id);
        script.play(HandAction::Leave);
        let to = script.place_of(far.id);
        let audit = script.audit();
        audit.assert_faultless(seed);
        for (before, after) in [(under, under), (far.at, to)] {
            assert_eq!(id_at(&audit, 0.8, before), id_at(&audit, audit.film.end_s(), after), "seed {seed}");
        }
    }
}

#[test]
fn an_arm_that_stays_over_two_tokens_after_moving_one_loses_neither() {
    let corners = [(0.0, 0.0), (700.0, 0.0), (700.0, 400.0), (0.0, 400.0)].map(|(x, y)| Spot::on_table(x, y));
    let [near, moved, to] = [350.0, 560.0, 150.0].map(|x| Spot::new(x, 200.0, 1.0));
    let back = |id, at| Prop::piece(PieceId(id), PieceKind::Token(Face::Down), at);
    let arm = Arm { hand: Spot::new(270.0, 200.0, 15.0), heading: 0.0, skin: [220, 170, 130], sleeve: [30, 30, 90] };
    let poses = [(moved, None), (moved, Some(arm)), (to, Some(arm)), (to, None)].map(|(second, arm)| {
        let mut scene = Scene::bare(&corners, (1280, 720));
        scene.props.extend([back(100, near), back(101, second)]);
        scene.arms.extend(arm);
        Arc::new(scene.picture().unwrap())
    });
    // After a short stay it is known which one moved. After a long one it has been guessed.
    for (stay, keeps_ids) in [(10, true), (40, false)] {
        let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
        let mut times = 0..;
        let mut tables = Vec::new();
        for (picture, looks) in poses.iter().zip([10, 25, stay, 5]) {
            for look in times.by_ref().take(looks) {
                pipeline
                    .look(&Frame { time_s: f64::from(look) / 10.0, still: false, picture: picture.clone() })
                    .unwrap();
            }
            tables.push(pipeline.observation().before_play().table);
        }
        let id = |table: &Table, at| {
            table.pieces.iter().find(|piece| piece.seen && piece.at.flat_distance_to(at) < 3.0).map(|piece| piece.id)
        };
        let before = [near, moved].map(|at| id(&tables[0], at));
        let after = [near, to].map(|at| id(&tables[3], at));
        assert!(tables[1].pieces.iter().all(|piece| !piece.seen), "the arm misses one: {:?}", tables[1]);
        assert!(tables.iter().all(|table| table.pieces.len() == 2) && !after.contains(&None), "{stay}: {tables:?}");
        assert!(before == after || !keeps_ids, "{before:?} became {after:?}");
    }
}

#[test]
fn two_hands_at_once_are_both_followed() {
    for seed in seeds(3) {
        let mut script = Script::new(seed);
        let to = script.free_spot_for(HERO);
        script.film.play(HandAction::Move(HERO, to)).unwrap();
        script.film.meanwhile(0.3, HandAction::Flip(TOKEN, Face::B)).unwrap();
        script.audit().assert_faultless(seed);
    }
}

#[test]
fn a_mug_left_at_the_edge_blinds_nothing() {
    for seed in seeds(2) {
        let mut script = Script::new(seed);
        script.play(HandAction::MugAtEdge(TAU / 4.0));
        script.shift(HERO);
        script.play(HandAction::Take(TOKEN));
        script.audit().assert_faultless(seed);
    }
}

#[test]
fn a_bump_leaves_the_table_frame_as_it_was_even_with_two_cards_covered() {
    for seed in seeds(3) {
        let mut script = Script::new(seed);
        script.play(HandAction::Cover(0));
        script.play(HandAction::Cover(1 + seed as u8 % 3));
        let bump = script.play(BUMP);
        script.shift(HERO);
        let audit = script.audit();
        audit.assert_faultless(seed);
        let found = audit.at(bump.end_s + 0.5).camera.clone().unwrap();
        let truth = audit.film.scene().camera;
        let middle = Spot::on_table(340.0, 190.0);
        assert!(found.pixel_of(middle).unwrap().distance_to(truth.pixel_of(middle).unwrap()) < 1.0, "seed {seed}");
        assert_eq!(audit.last().corner_cards[0], CornerCard::Hidden);
    }
}

#[test]
fn a_bump_of_two_pixels_is_no_move() {
    let mut script = Script::new(3);
    script.play(HandAction::Bump { shift_mm: [1.5, 1.0, 0.0], turn: [0.0; 3] });
    script.shift(HERO);
    let audit = script.audit();
    assert!(audit.last().table.piece(HERO).unwrap().at.distance_to(audit.film.scene().prop(HERO).unwrap().at) < 0.8);
}

#[test]
fn a_moved_corner_card_is_told_from_a_moved_camera() {
    for seed in seeds(2) {
        let mut script = Script::new(seed);
        let card = Prop::corner_id(seed as u8 % 2);
        let moved = script.play(HandAction::Nudge(card, script.place_of(card).offset(0.0, 6.0, -14.0)));
        script.shift(HERO);
        script.play(BUMP);
        script.shift(HERO);
        let audit = script.audit();
        audit.assert_faultless(seed);
        assert_eq!(audit.at(moved.end_s + 0.5).notices, [Notice::CornerCardMoved { card: seed as u8 % 2 }]);
    }
}

#[test]
fn cards_laid_anew_at_nearly_their_old_distance_are_measured_afresh() {
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    for (start_s, width, depth) in [(0.0, 607.0, 423.0), (10.0, 665.0, 430.0)] {
        let corners = [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)].map(|(x, y)| Spot::on_table(x, y));
        let mut scene = Scene::bare(&corners, (1280, 720));
        let hero = Piece::placed(HERO, PieceKind::Figure(1), Spot::on_table(200.0 + 20.0 * start_s, 200.0));
        scene.props.push(Prop::of_piece(&hero));
        let mut film = Film::new(scene);
        film.wait(4.0);
        for frame in film.frames(5.0).map(Result::unwrap) {
            pipeline.look(&Frame { time_s: start_s + frame.time_s, ..frame }).unwrap();
        }
        let found = &pipeline.observation().before_play().table.corners;
        assert!(found[2].distance_to(corners[2]) < 1.0, "{found:?}");
    }
}

#[test]
fn a_table_left_alone_is_reported_once_and_never_jitters() {
    let mut script = Script::new(8);
    script.film.wait(10.0);
    script.play(HandAction::Light { exposure: 0.5, seconds: 0.0 });
    script.film.wait(15.0);
    let audit = script.audit();
    assert_eq!(audit.last().revision, 1);
    for piece in &audit.at(0.8).table.pieces {
        let mut places: Vec<Spot> =
            audit.observations.iter().map(|observation| observation.table.piece(piece.id).unwrap().at).collect();
        places.dedup();
        assert!(places.len() <= 2 && places.iter().all(|at| at.distance_to(piece.at) < 0.5), "{places:?}");
    }
}

#[test]
fn averaging_sharpens_a_noisy_picture() {
    let mut scene = RandomTable::SMALL.scene(9);
    scene.look.exposure = 0.3;
    scene.look.noise = 7.0;
    let tags = scene.visible_tags();
    let mut film = Film::new(scene);
    film.wait(1.5);
    let frames: Vec<_> = film.frames(10.0).map(Result::unwrap).collect();
    let mut single_px = 0.0;
    let mut averaged_px = 0.0;
    for tag in tags {
        let truth = Quad(tag.corners);
        let mut readings = frames.iter().filter_map(|frame| refine(&frame.picture, tag.id, truth).unwrap());
        let mut average = readings.next().unwrap();
        single_px += average.quad.distance_to(&truth);
        for reading in readings {
            average.average_with(&reading);
        }
        averaged_px += average.quad.distance_to(&truth);
    }
    assert!(averaged_px < 0.6 * single_px, "{single_px} then {averaged_px}");
    Audit::of(Film::new(film.scene()), 10.0).assert_faultless("noisy");
}

#[test]
fn moves_are_followed_after_the_light_has_sunk_to_a_fifth() {
    for seed in seeds(2) {
        let mut script = Script::new(seed);
        script.play(HandAction::Light { exposure: 0.2, seconds: 1.0 });
        script.shift(HERO);
        script.play(HandAction::Flip(TOKEN, Face::B));
        script.audit().assert_faultless(seed);
    }
}

#[test]
fn a_covered_lens_loses_nothing() {
    let mut script = Script::new(2);
    script.play(HandAction::Light { exposure: 0.0, seconds: 0.0 });
    script.film.wait(3.0);
    let dark_s = script.film.end_s() - 0.2;
    script.play(HandAction::Light { exposure: 1.0, seconds: 0.0 });
    script.shift(HERO);
    let audit = script.audit();
    assert_eq!(audit.at(dark_s).notices[0], Notice::TableLost);
    audit.assert_faultless("covered lens");
}
