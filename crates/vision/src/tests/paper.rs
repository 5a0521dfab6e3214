//! Real paper and real pictures: each is measured rightly, or gets no verdict.

use opencv::core::{Mat, Size};
use opencv::imgproc;

use tablesight_core::geometry::{Camera, Lens, Spot};
use tablesight_core::observation::Notice;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_frame::{Frame, Picture};
use tablesight_sim::{Film, HandAction, Prop, RandomTable, Scene};

use super::audit::{Audit, differences};
use super::seeds;
use super::stills::{see, see_with, worst_range_error};
use crate::{Pipeline, PipelineSettings};

#[test]
fn curled_cards_are_measured_to_a_millimetre_and_inside_their_error_bars() {
    let mut shares = Vec::new();
    for seed in seeds(5) {
        let mut scene = RandomTable { most_tilt: 0.45, ..RandomTable::SMALL }.scene(seed);
        let cards = scene
            .props
            .iter_mut()
            .filter(|prop| matches!(prop.printed(), Some(Printed::BaseCard(_) | Printed::CornerCard(_))));
        for (card, curl_mm) in cards.zip([6.0, 2.0, 0.0, 4.0, 5.0].into_iter().cycle()) {
            card.curl_mm = curl_mm;
        }
        let observation = see(&scene);
        assert!(
            worst_range_error(&observation, &scene) < 1.0,
            "seed {seed}: {}",
            worst_range_error(&observation, &scene)
        );
        for found in observation.table.pieces.iter().filter(|piece| piece.figure().is_some()) {
            shares.push(found.at.distance_to(scene.prop(found.id).unwrap().at) / found.error_mm);
        }
    }
    assert!(shares.iter().filter(|share| **share > 1.0).count() * 20 <= shares.len(), "{shares:?}");
}

#[test]
fn pixels_that_are_not_square_are_solved_for() {
    for (seed, width) in seeds(3).zip([0.75, 0.89, 1.33].into_iter().cycle()) {
        let scene = RandomTable { most_tilt: 0.3, ..RandomTable::SMALL }.scene(seed);
        let mut squeezed = Mat::default();
        imgproc::resize(
            scene.picture().unwrap().colour().unwrap(),
            &mut squeezed,
            Size::default(),
            width,
            1.0,
            imgproc::INTER_CUBIC,
        )
        .unwrap();
        let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
        pipeline.look(&Frame { time_s: 0.0, still: true, picture: Picture::from_bgr(squeezed).into() }).unwrap();
        assert!(worst_range_error(&pipeline.observation().before_play(), &scene) < 1.0, "{width}");
    }
}

fn with_corner_cards_at(scale: f64, mut scene: Scene) -> Scene {
    for card in scene.props.iter_mut().filter(|prop| prop.kind().is_none()) {
        card.scale = scale;
    }
    scene
}

#[test]
fn corner_cards_or_pieces_that_a_printer_shrank_are_allowed_for_and_named() {
    let shrunk_cards = with_corner_cards_at(0.96, RandomTable::SMALL.scene(1));
    let shrunk_pieces = Scene { print_scale: 0.96, ..with_corner_cards_at(1.0 / 0.96, RandomTable::SMALL.scene(1)) };
    for (scene, cards_percent) in [(shrunk_cards, 96), (shrunk_pieces, 104)] {
        let observation = see(&scene);
        assert!(worst_range_error(&observation, &scene) < 1.0, "{cards_percent}");
        assert!(observation.table.pieces.iter().all(|piece| piece.at.z == 0.0));
        assert_eq!(observation.notices, [Notice::PrintedApart { cards_percent }]);
    }
}

#[test]
fn shrunken_corner_cards_are_found_out_when_the_pieces_are_put_out_later() {
    let mut scene = with_corner_cards_at(0.96, RandomTable::SMALL.scene(1));
    let pieces: Vec<Prop> = scene.props.extract_if(.., |prop| prop.kind().is_some()).take(5).collect();
    scene.props.retain(|prop| prop.kind().is_none());
    let mut film = Film::new(scene);
    film.wait(0.5);
    for piece in pieces {
        film.play(HandAction::Bring(piece)).unwrap();
    }
    film.wait(3.0);
    let audit = Audit::of(film, 10.0);
    assert_eq!(differences(&audit.last().table, &audit.film.scene().table()), Vec::<String>::new());
}

#[test]
fn a_lens_file_that_no_longer_fits_is_overruled_and_one_that_fits_is_kept() {
    let mut scene = RandomTable::SMALL.scene(2);
    let lens = Lens { coefficients: vec![-0.15, 0.03], ..Lens::ordinary(1280, 720) };
    let settings = PipelineSettings { lens: Some(lens.clone()), ..PipelineSettings::default() };
    for (zoom, notices) in [(1.0, &[][..]), (1.15, &[Notice::LensDoesNotFit])] {
        scene.aim_camera(Lens { fx: lens.fx * zoom, fy: lens.fy * zoom, ..lens.clone() }, 0.4, 0.5, 0.0);
        let observation = see_with(&scene, settings.clone());
        assert!(worst_range_error(&observation, &scene) < 1.0, "{zoom}");
        assert_eq!(observation.notices, notices);
    }
}

#[test]
fn copies_on_a_chair_or_a_screen_are_no_pieces() {
    let laid = RandomTable::SMALL.scene(4);
    let mut scene = Scene::bare(&[0, 1, 2, 3].map(|card| laid.prop(Prop::corner_id(card)).unwrap().at), (1280, 720));
    scene.camera =
        Camera::looking(Lens::ordinary(1920, 1080), Spot::new(340.0, 190.0, 1000.0), Spot::on_table(340.0, 190.0), 0.0);
    scene.props.extend(laid.props.iter().filter(|prop| prop.kind().is_some()));
    let truth = scene.clone();
    let copies = [
        (Prop::figure(1, Spot::on_table(-200.0, 100.0)), 0.8),
        (Prop::corner_card(0, Spot::on_table(-200.0, 250.0)), 0.8),
        (Prop::piece(PieceId(900), PieceKind::Token(Face::Down), Spot::on_table(-200.0, 0.0)), 0.8),
        (Prop::figure(2, Spot::on_table(880.0, 200.0)), 1.0),
    ];
    scene.props.extend(copies.into_iter().zip(900..).map(|((copy, scale), id)| Prop {
        id: PieceId(id),
        scale,
        ..copy
    }));
    let observation = see(&scene);
    assert!(worst_range_error(&observation, &truth) < 1.0);
    assert!(matches!(observation.notices[..], [Notice::FigureTwice { figure: 2, .. }]), "{:?}", observation.notices);
}

#[test]
fn a_picture_is_too_bright_once_white_eats_the_tags_and_not_when_paper_merely_clips() {
    for (exposure, notices) in [(1.15, &[][..]), (2.2, &[Notice::TooBright])] {
        let mut scene = RandomTable::SMALL.scene(6);
        scene.look.exposure = exposure;
        scene.look.blur_px = 0.9;
        assert_eq!(see(&scene).notices, notices, "{exposure}");
    }
}
