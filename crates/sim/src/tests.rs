use opencv::core::{self, Vec3b};
use opencv::prelude::*;

use tablesight_core::geometry::{Pixel, Spot};
use tablesight_core::table::{Face, PieceId, PieceKind, Terrain};
use tablesight_core::tags::pattern::black_cells;
use tablesight_frame::Picture;
use tablesight_vision::Decoder;

use crate::*;

const HERO: PieceId = PieceId::of_figure(1);
const TOKEN: PieceId = PieceId::FIRST_FREE;

fn largest_difference(a: &Picture, b: &Picture) -> f64 {
    core::norm2(a.colour().unwrap(), b.colour().unwrap(), core::NORM_INF, &core::no_array()).unwrap()
}

#[test]
fn the_detector_finds_tags_upright_where_the_truth_says() {
    let scene = RandomTable { picture: (1920, 1080), ..RandomTable::SMALL }.scene(3);
    let found = Decoder::new(1.0).unwrap().detect(scene.picture().unwrap().grey().unwrap()).unwrap();
    let found: Vec<_> = found.into_iter().map(|tag| (tag.id, tag.quad.0)).collect();
    assert!(scene.visible_tags().len() >= 8 + 9);
    for tag in scene.visible_tags() {
        let agrees = |corners: &[Pixel; 4]| corners.iter().zip(tag.corners).all(|(a, b)| a.distance_to(b) < 0.7);
        assert!(found.iter().any(|(id, corners)| *id == tag.id && agrees(corners)), "{tag:?} in {found:?}");
    }
}

#[test]
fn ink_lands_within_a_fiftieth_of_a_pixel() {
    for (seed, mirrored) in [(1, false), (2, true)] {
        let mut scene =
            RandomTable { heroes: 0, enemies: 0, tokens_down: 0, tokens_up: 0, mirrored, ..RandomTable::SMALL }
                .scene(seed);
        scene.look = CameraEffects::PERFECT;
        let token = Prop::piece(TOKEN, PieceKind::Token(Face::Down), Spot::new(200.3, 150.7, 40.0)).turned(0.7);
        scene.props.push(token);
        let pixel = |right, up| scene.camera.pixel_of(token.at.offset(token.heading, right, up)).unwrap();
        // Nearer cells look larger, so each counts by its area in the picture.
        let cell = |(column, row): (usize, usize)| {
            let right = (column as f64 - 3.5) * 2.75;
            let up = (3.5 - row as f64) * 2.75;
            let at = pixel(right, up);
            let a = pixel(right + 1.0, up);
            let b = pixel(right, up + 1.0);
            (at, (a.x - at.x) * (b.y - at.y) - (a.y - at.y) * (b.x - at.x))
        };
        let cells: Vec<_> = black_cells(20).map(cell).collect();
        let area: f64 = cells.iter().map(|(_, area)| area).sum();
        let mean = |axis: fn(&Pixel) -> f64| cells.iter().map(|(at, area)| axis(at) * area).sum::<f64>() / area;
        let picture = scene.picture().unwrap();
        let centre = pixel(0.0, 0.0);
        let reach = centre.distance_to(pixel(20.0, 0.0));
        let mut x_sum = 0.0;
        let mut y_sum = 0.0;
        let mut ink = 0.0;
        for (x, y) in (0..1280).flat_map(|x| (0..720).map(move |y| (x, y))) {
            if Pixel::new(x.into(), y.into()).distance_to(centre) < reach {
                let dark = 232.0 - f64::from(picture.colour().unwrap().at_2d::<Vec3b>(y, x).unwrap()[2]);
                x_sum += dark * f64::from(x);
                y_sum += dark * f64::from(y);
                ink += dark;
            }
        }
        let miss = Pixel::new(x_sum / ink, y_sum / ink).distance_to(Pixel::new(mean(|at| at.x), mean(|at| at.y)));
        assert!(miss < 0.02, "{miss}");
    }
}

#[test]
fn layouts_show_every_piece_large_enough_in_the_table_frame() {
    for (layout, pieces, seeds) in [(RandomTable::SMALL, 9, 0..20), (RandomTable::FULL, 30, 0..6)] {
        for seed in seeds {
            let scene = layout.scene(seed);
            let table = scene.table();
            assert_eq!(table.pieces.iter().filter(|piece| piece.seen).count(), pieces, "seed {seed}");
            assert_eq!((table.corners[0], table.corners[1].y), (Spot::default(), 0.0));
            assert_eq!(scene.visible_tags().iter().filter(|tag| tag.id < 8).count(), 8, "seed {seed}");
            assert!(scene.least_pixels_per_cell() >= 2.5, "seed {seed}: {}", scene.least_pixels_per_cell());
        }
    }
}

#[test]
fn a_table_survives_the_trip_through_a_scene() {
    let table = RandomTable::SMALL.scene(5).table();
    assert_eq!(Scene::of_table(&table, &Terrain::default(), (1280, 720)).table(), table);
}

#[test]
fn repainting_what_changed_gives_the_same_picture_as_painting_it_all() {
    let mut scene = RandomTable::SMALL.scene(4);
    scene.look.noise = 0.0;
    let mut film = Film::new(scene);
    film.play(HandAction::Move(HERO, Spot::on_table(300.0, 200.0))).unwrap();
    film.meanwhile(0.3, HandAction::Flip(TOKEN, Face::B)).unwrap();
    film.play(HandAction::Light { exposure: 0.6, seconds: 0.0 }).unwrap();
    film.play(HandAction::Bump { shift_mm: [10.0, 0.0, 0.0], turn: [0.01, 0.0, 0.02] }).unwrap();
    film.wait(0.5);
    while let Some(frame) = film.next_frame(4.0) {
        let frame = frame.unwrap();
        assert!(largest_difference(&frame.picture, &film.scene_at(frame.time_s).picture().unwrap()) <= 1.0);
    }
}

#[test]
fn noise_changes_every_frame_and_repeats_with_the_seed() {
    let scene = RandomTable::SMALL.scene(6);
    let mut renderer = Renderer::default();
    let first = renderer.picture(&scene).unwrap();
    let second = renderer.picture(&scene).unwrap();
    assert!((5.0..25.0).contains(&largest_difference(&first, &second)));
    assert_eq!(largest_difference(&first, &scene.picture().unwrap()), 0.0);
}

#[test]
fn rests_tell_the_truth_after_each_gesture() {
    let mut film = Film::new(RandomTable::SMALL.scene(7));
    let token_at = film.scene().prop(TOKEN).unwrap().at.at_height(0.0);
    let other = PieceId(TOKEN.0 + 1);
    let script = [
        HandAction::Flip(TOKEN, Face::X),
        HandAction::Move(HERO, token_at),
        HandAction::LayDown(HERO),
        HandAction::Take(HERO),
        HandAction::Lean(film.scene().prop(other).unwrap().at),
        HandAction::Leave,
        HandAction::Cover(2),
        HandAction::Uncover(2),
        HandAction::MugAtEdge(1.5),
    ];
    for action in script {
        film.play(action).unwrap();
        film.wait(1.0);
    }
    let rests = film.rests();
    let seen = |rest: usize, id| rests[rest].table.piece(id).map(|piece| piece.seen);
    assert_eq!(rests.len(), script.len());
    assert_eq!(rests[0].table.piece(TOKEN).unwrap().kind, PieceKind::Token(Face::X));
    assert_eq!((rests[1].table.piece(HERO).unwrap().at, seen(1, TOKEN)), (token_at, Some(false)));
    assert_eq!((seen(2, HERO), seen(3, HERO), seen(3, TOKEN)), (Some(false), None, Some(true)));
    assert_eq!((seen(4, other), seen(5, other)), (Some(false), Some(true)));
    let card_shows = |rest: usize| film.scene_at(rests[rest].to_s).visible_tags().iter().any(|tag| tag.id == 4);
    assert_eq!((card_shows(6), card_shows(7)), (false, true));
    assert!(film.play(HandAction::Take(HERO)).unwrap_err().to_string().contains("not on the virtual table"));
}

#[test]
fn a_piece_held_in_the_air_still_shows_its_tag() {
    let mut film = Film::new(RandomTable::SMALL.scene(8));
    let moments =
        film.play(HandAction::Hover { piece: TOKEN, to: Spot::on_table(340.0, 190.0), seconds: 4.0 }).unwrap();
    let held = film.scene_at(moments.touched_s + 2.0).table().piece(TOKEN).unwrap().clone();
    assert!(held.seen && held.at.z > 50.0, "{held:?}");
}

#[test]
fn a_film_follows_a_table_and_can_be_added_to_while_it_runs() {
    let mut film = Film::new(RandomTable::SMALL.scene(9));
    film.wait(1.0);
    assert_eq!(film.frames(5.0).count(), 6);
    let wanted = RandomTable { heroes: 3, enemies: 1, tokens_down: 2, ..RandomTable::SMALL }.scene(10).table();
    film.follow(&wanted).unwrap();
    assert_eq!(film.next_frame(5.0).unwrap().unwrap().time_s, 1.2);
    let places =
        |pieces: &[tablesight_core::table::Piece]| pieces.iter().map(|p| (p.id, p.kind, p.at)).collect::<Vec<_>>();
    assert_eq!(places(&film.scene().table().pieces), places(&wanted.pieces));
}
