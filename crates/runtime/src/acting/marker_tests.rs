//! A roster's markers, from their PDF to a solo skirmish through the camera.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use opencv::core::MatTraitConst;
use serde_json::json;

use tablesight_core::geometry::{Base, Spot};
use tablesight_core::table::{PieceId, Terrain};
use tablesight_core::tags::Printed;
use tablesight_core::tags::marker::{Marker, reach_mm};
use tablesight_frame::Frame;
use tablesight_games::any::{Action, ModelCard, Roster};
use tablesight_games::{PieceView, Purpose, SeededRng, Setup, registry};
use tablesight_kit::fit::CameraFit;
use tablesight_kit::{Kit, Part};
use tablesight_referee::{Command, GameStart};
use tablesight_sim::{Cutting, HandAction, Prop, Scene};
use tablesight_vision::{Decoder, Pipeline, PipelineSettings};

use super::scissors::{PIXELS_PER_MM, cutting, pages};
use super::watchers::Watcher;
use super::*;
use crate::game_kit::kit_for;

/// The corner cards of a table of 3 by 3 feet.
const SIDE_MM: f64 = 840.0;

fn table(size: (u32, u32), seed: u64) -> Scene {
    let at = Spot::on_table;
    let scene = Scene::bare(&[at(0.0, 0.0), at(SIDE_MM, 0.0), at(SIDE_MM, SIDE_MM), at(0.0, SIDE_MM)], size);
    Scene { look: CameraEffects { seed, ..CameraEffects::WEBCAM }, ..scene }
}

fn true_gap_mm(scene: &Scene, ids: [PieceId; 2]) -> f64 {
    let [one, other] = ids.map(|id| scene.prop(id).map(|prop| prop.base.unwrap().at(prop.at, prop.heading)).unwrap());
    one.gap_to(&other)
}

/// Each tab, cut from the page. The shape that is printed in front of it must end where its base does.
fn tabs(setup: &Setup, tab_mm: f64) -> BTreeMap<Printed, Arc<Cutting>> {
    let kit = Kit { parts: [Part::Bases].into(), tab_mm, ..kit_for(setup).unwrap() };
    let pixels = f64::from(PIXELS_PER_MM);
    let mut tabs = BTreeMap::new();
    for page in pages(&kit).0 {
        for tag in Decoder::new(1.0).unwrap().detect(&page).unwrap() {
            let [one, _, opposite, _] = tag.quad.0;
            let middle = [one.x.midpoint(opposite.x), one.y.midpoint(opposite.y)];
            let part = middle
                .map(|at| (at - tab_mm * pixels / 2.0).round() as i32..(at + tab_mm * pixels / 2.0).round() as i32);
            let (Printed::Marker(marker), tab) = cutting(&page, part).unwrap() else { panic!("tag {}", tag.id) };
            let length_mm = kit.bases[&marker.figure].length_mm;
            let front = middle[0] + (reach_mm(tab_mm, length_mm) + length_mm / 2.0) * pixels;
            let is_inked = |mm: f64| *page.at_2d::<u8>(middle[1] as i32, (front + mm * pixels) as i32).unwrap() < 253;
            assert!(is_inked(-0.6) && !is_inked(0.6), "{marker:?}");
            tabs.insert(Printed::Marker(Marker::new(marker.figure, tab_mm)), tab);
        }
    }
    tabs
}

fn press(camera: &mut Webcam, stage: &mut Stage, action: Action) {
    camera.press(&mut stage.film, Command::Act(json!(action))).unwrap();
}

#[test]
fn printed_markers_are_laid_out_and_a_solo_skirmish_is_played_through_the_camera() {
    let setup = registry::read(include_str!("../../../../fixtures/games/skirmish.toml"), &[], Purpose::Play).unwrap();
    let roster = Roster::of(&setup).unwrap();
    let mut scene =
        Scene { cuttings: tabs(&setup, 22.0), scenery: setup.terrain.scenery.clone(), ..table((1920, 1080), 1) };
    assert_eq!(scene.cuttings.len(), 5);
    for (figure, x, y, heading) in [
        (1, 150.0, 450.0, 0.2),
        (2, 170.0, 200.0, -0.5),
        (51, 680.0, 470.0, 3.0),
        (52, 700.0, 250.0, 3.3),
        (53, 640.0, 660.0, 2.6),
    ] {
        let model = Prop::model(Marker::new(figure, 22.0), roster.card(figure).1.base, Spot::on_table(x, y));
        scene.props.push(model.turned(heading));
    }
    let rules = registry::find(&setup.rules).unwrap();
    let table = scene.table();
    let start = GameStart { corners: table.corners.clone(), ..GameStart::of(setup.on(&table, &Terrain::default()), 1) };
    let mut stage = Stage { start, rules, has_board: false, film: Film::new(scene) };
    let mut camera = Webcam::new().unwrap();
    camera.begin(&mut stage, Evening::default()).unwrap();
    camera.watch(&mut stage.film).unwrap();
    for _ in 0..3 {
        press(&mut camera, &mut stage, Action::NewTurn);
        press(&mut camera, &mut stage, Action::Run(1));
        for id in [51, 52, 53].map(PieceId) {
            assert_eq!(camera.referee().plain_view().game.active, Some(id));
            let plan = camera.referee().game().advice().enemies.into_iter().find(|plan| plan.piece == id).unwrap();
            let Some(to) = plan.move_to else {
                press(&mut camera, &mut stage, Action::Next);
                continue;
            };
            let heading = stage.film.scene().prop(id).unwrap().heading;
            stage.film.play(HandAction::Place(id, to, heading)).unwrap();
            camera.watch(&mut stage.film).unwrap();
            for gap in camera.referee().game().advice().gaps {
                assert!((gap.range.mm - true_gap_mm(&stage.film.scene(), [gap.from, gap.to])).abs() < 1.0, "{gap:?}");
            }
        }
    }
    assert!(true_gap_mm(&stage.film.scene(), [PieceId(51), PieceId(1)]) < 2.0);
    stage.film.play(HandAction::Take(PieceId(2))).unwrap();
    camera.watch(&mut stage.film).unwrap();
    let view = camera.referee().plain_view();
    let told: Vec<String> = camera
        .referee()
        .history()
        .commentary(camera.referee().history().position(), 99)
        .into_iter()
        .map(|note| note.text)
        .collect();
    for words in ["Hound attacks Captain.", "Gunner attacks Rider.", "Rider is taken off the table."] {
        assert!(told.iter().any(|text| text == words), "{told:?}");
    }
    assert!(view.question.is_none() && view.game.active.is_none() && view.game.seats[0].score == 1);
}

#[test]
fn on_the_smallest_tabs_that_a_camera_allows_nineteen_gaps_in_twenty_are_within_a_millimetre() {
    let bases: [Base; 4] = ["25 mm", "32 mm", "60 x 35 mm oval", "50 x 25 mm"].map(|base| base.parse().unwrap());
    let mut roster = Roster::default();
    (1..=16).for_each(|figure| {
        roster.put(0, ModelCard { figure, base: bases[usize::from(figure % 4)], ..ModelCard::default() })
    });
    for (camera, size, wanted_mm) in [("1080p", (1920, 1080), 22.0), ("4k", (3840, 2160), 11.0)] {
        let tab_mm = CameraFit::of(camera.parse().unwrap(), "36x36in".parse().unwrap()).tab_mm();
        assert_eq!(tab_mm, wanted_mm);
        let mut errors_mm = Vec::new();
        let mut covered = 0;
        for seed in 0..3 {
            let rng = &mut SeededRng::seeded(seed);
            let mut scene = table(size, seed);
            for (_, card) in roster.cards() {
                let [x, y] = [card.figure % 4, (card.figure - 1) / 4]
                    .map(|index| 150.0 + 180.0 * f64::from(index) + rng.between(-30.0, 30.0));
                let model = Prop::model(Marker::new(card.figure, tab_mm), card.base, Spot::on_table(x, y));
                scene.props.push(model.turned(rng.between(0.0, TAU)));
            }
            let settings =
                PipelineSettings { base_lengths_mm: Some(roster.base_lengths_mm()), ..PipelineSettings::default() };
            let mut pipeline = Pipeline::new(settings).unwrap();
            pipeline.look(&Frame { time_s: 0.0, still: true, picture: scene.picture().unwrap().into() }).unwrap();
            let advice =
                roster.setup().on(&pipeline.observation().before_play().table, &Terrain::default()).advise().unwrap();
            let is_found = |id: PieceId| advice.pieces.iter().any(|view: &PieceView| view.piece.id == id);
            assert!(
                scene.table().pieces.iter().all(|piece| !piece.seen || is_found(piece.id)),
                "{camera}, seed {seed}"
            );
            for gap in advice.gaps {
                let error_mm = (gap.range.mm - true_gap_mm(&scene, [gap.from, gap.to])).abs();
                covered += usize::from(error_mm <= gap.range.error_mm);
                errors_mm.push(error_mm);
            }
        }
        errors_mm.sort_by(f64::total_cmp);
        let count = errors_mm.len();
        let (median_mm, high_mm) = (errors_mm[count / 2], errors_mm[count * 95 / 100]);
        println!("{camera}: {count} gaps, median {median_mm:.2} mm, 95% {high_mm:.2} mm, {covered} within their bars");
        assert!(count > 600 && high_mm < 1.0 && covered * 100 >= count * 95);
    }
}
