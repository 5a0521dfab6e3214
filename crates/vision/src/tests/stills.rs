use std::sync::Arc;

use tablesight_core::geometry::{Lens, Spot};
use tablesight_core::observation::{CornerCard, Notice, Observation};
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_frame::Frame;
use tablesight_sim::{Glare, Prop, RandomTable, Scene};

use super::audit::differences;
use super::seeds;
use crate::{Pipeline, PipelineSettings};

pub fn photograph(scene: &Scene) -> Frame {
    Frame { time_s: 0.0, still: true, picture: Arc::new(scene.picture().unwrap()) }
}

pub fn see_with(scene: &Scene, settings: PipelineSettings) -> Observation {
    let mut pipeline = Pipeline::new(settings).unwrap();
    pipeline.look(&photograph(scene)).unwrap();
    pipeline.observation().before_play()
}

pub fn see(scene: &Scene) -> Observation {
    see_with(scene, PipelineSettings::default())
}

/// For each pair of figures, the error in their distance and the error bar claimed for it.
fn range_errors(observation: &Observation, scene: &Scene) -> Vec<(f64, f64)> {
    let truth = scene.table();
    assert_eq!(differences(&observation.table, &truth), Vec::<String>::new());
    let figures: Vec<_> =
        truth.pieces.iter().filter_map(|real| Some((real, observation.table.figure(real.figure()?)?))).collect();
    let pairs = figures.iter().enumerate().flat_map(|(index, a)| figures[..index].iter().map(move |b| (a, b)));
    pairs
        .map(|(a, b)| {
            ((a.0.at.distance_to(b.0.at) - a.1.at.distance_to(b.1.at)).abs(), a.1.error_mm.hypot(b.1.error_mm))
        })
        .collect()
}

pub fn worst_range_error(observation: &Observation, scene: &Scene) -> f64 {
    range_errors(observation, scene).into_iter().map(|(error, _)| error).reduce(f64::max).unwrap()
}

fn without(mut scene: Scene, cards: &[u8]) -> Scene {
    scene.props.retain(|thing| cards.iter().all(|&card| thing.id != Prop::corner_id(card)));
    scene
}

#[test]
fn ranges_are_right_to_a_millimetre_and_inside_their_error_bars_through_any_camera() {
    let mut errors = Vec::new();
    for seed in seeds(8) {
        let layout =
            RandomTable { most_tilt: 0.5, most_distortion: -0.15, mirrored: seed % 4 == 3, ..RandomTable::SMALL };
        let mut scene = layout.scene(seed);
        (scene.look.gamma, scene.look.exposure) = [(1.0, 1.0), (2.2, 1.0), (1.5, 0.3)][seed as usize % 3];
        let observation = see(&scene);
        assert!(worst_range_error(&observation, &scene) < 1.0, "seed {seed}: {:?}", range_errors(&observation, &scene));
        errors.extend(range_errors(&observation, &scene));
    }
    assert!(errors.iter().filter(|(error, bar)| error > bar).count() * 20 <= errors.len(), "{errors:?}");
    assert!(errors.iter().all(|(_, bar)| *bar < 4.0), "{errors:?}");
}

/// On the table, the allowance for paper is most of an error bar. A height is judged from a tag's size, far less
/// surely, so on a box the bar is nearly all covariance.
#[test]
fn the_error_bar_of_a_raised_figure_covers_its_error_and_is_not_far_too_large() {
    let mut shares = Vec::new();
    for seed in seeds(6) {
        let mut scene = RandomTable { boxes: 1, tokens_down: 2, ..RandomTable::SMALL }.scene(seed);
        let top = scene.scenery[0].outline.centre().at_height(scene.scenery[0].height_mm);
        scene.prop_mut(PieceId::of_figure(1)).unwrap().at = top;
        let observation = see(&scene);
        let found = observation.table.figure(1).unwrap();
        shares.push(found.at.distance_to(top) / found.error_mm);
    }
    assert!(shares.iter().all(|share| *share < 1.0), "the bars are too small: {shares:?}");
    // The bars allow for a real camera. Errors in these cleaner pictures are about a fourteenth of them.
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!(mean > 0.025, "the bars are too large: {shares:?}");
}

#[test]
fn toppers_place_the_foot_whatever_the_focal_length() {
    for (seed, zoom) in seeds(3).zip([0.75, 1.0, 1.3].into_iter().cycle()) {
        let mut scene = RandomTable { toppers: true, heroes: 4, ..RandomTable::SMALL }.scene(seed);
        let lens = scene.camera.lens.clone();
        scene.aim_camera(Lens { fx: lens.fx * zoom, fy: lens.fy * zoom, ..lens }, 0.1, 1.0, 0.0);
        let observation = see(&scene);
        assert!(worst_range_error(&observation, &scene) < 1.5, "seed {seed}: {:?}", range_errors(&observation, &scene));
        assert!(observation.table.pieces.iter().all(|piece| piece.at.z == 0.0));
    }
}

#[test]
fn a_figure_on_a_box_gets_its_height_and_drawn_scenery_makes_it_exact() {
    let mut scene = RandomTable { boxes: 1, tokens_down: 2, ..RandomTable::SMALL }.scene(5);
    let top = scene.scenery[0].outline.centre().at_height(scene.scenery[0].height_mm);
    scene.prop_mut(PieceId::of_figure(1)).unwrap().at = top;
    let found = see(&scene).table.figure(1).cloned().unwrap();
    assert!(found.at.distance_to(top) < found.error_mm.min(0.15 * top.z), "{found:?} for {top:?}");
    let drawn = see_with(&scene, PipelineSettings { scenery: scene.scenery.clone(), ..PipelineSettings::default() });
    assert!((drawn.table.figure(1).unwrap().at.z - top.z).abs() < 0.01);
}

#[test]
fn a_rescaled_print_is_measured_truly_once_its_scale_is_given() {
    let scene = Scene { print_scale: 0.94, ..RandomTable::SMALL.scene(2) };
    assert!(
        worst_range_error(
            &see_with(&scene, PipelineSettings { print_scale: 0.94, ..PipelineSettings::default() }),
            &scene
        ) < 0.7
    );
}

#[test]
fn cards_laid_in_another_order_give_the_same_ranges() {
    let mut scene = RandomTable::SMALL.scene(3);
    let [one, two] = [1, 2].map(|card| scene.prop(Prop::corner_id(card)).unwrap().at);
    scene.prop_mut(Prop::corner_id(1)).unwrap().at = two;
    scene.prop_mut(Prop::corner_id(2)).unwrap().at = one;
    let found = see(&scene).table;
    let truth = scene.table();
    let range =
        |table: &tablesight_core::table::Table| table.figure(1).unwrap().at.distance_to(table.figure(52).unwrap().at);
    assert!((range(&found) - range(&truth)).abs() < 0.7);
    assert!(found.corners[1].y.abs() < 0.1 && (found.corners[1].x - two.x.hypot(two.y)).abs() < 1.0);
}

#[test]
fn three_corner_cards_are_enough_and_the_fourth_is_asked_for() {
    let scene = without(RandomTable::SMALL.scene(1), &[2]);
    let observation = see(&scene);
    assert!(worst_range_error(&observation, &scene) < 1.0);
    assert_eq!(observation.notices, [Notice::CornerCardOutOfView { card: 2 }]);
    assert!(observation.table.corners[2].distance_to(Spot::on_table(680.0, 380.0)) < 40.0);
}

#[test]
fn too_few_corner_cards_are_named() {
    let observation = see(&without(RandomTable::SMALL.scene(1), &[1, 2]));
    assert_eq!(
        (observation.revision, &observation.notices),
        (0, &vec![Notice::TooFewCornerCards { found: vec![0, 3] }])
    );
    assert!(matches!(
        observation.corner_cards,
        [CornerCard::Seen(_), CornerCard::NotFound, CornerCard::NotFound, CornerCard::Seen(_)]
    ));
}

#[test]
fn a_card_on_the_table_twice_is_named_and_listed_once() {
    let mut scene = RandomTable::SMALL.scene(4);
    let other = scene.prop_mut(PieceId::of_figure(2)).unwrap();
    other.form = Prop::figure(1, other.at).form;
    let observation = see(&scene);
    assert!(matches!(observation.notices[..], [Notice::FigureTwice { figure: 1, .. }]), "{:?}", observation.notices);
    assert_eq!(observation.table.pieces.iter().filter(|piece| piece.figure() == Some(1)).count(), 1);
}

#[test]
fn a_good_view_gets_no_advice_and_each_bad_one_gets_its_own() {
    let good = RandomTable::SMALL.scene(6);
    let notices = |spoil: fn(&mut Scene)| {
        let mut scene = good.clone();
        spoil(&mut scene);
        see(&scene).notices
    };
    assert_eq!(notices(|_| {}), []);
    assert_eq!(notices(|scene| scene.look.exposure = 0.15), [Notice::TooDark]);
    assert_eq!(notices(|scene| scene.look.blur_px = 1.8), [Notice::Blurred]);
    let glare = notices(|scene| {
        let at = scene.prop(PieceId::of_figure(2)).unwrap().at;
        scene.glare.push(Glare { at, radius_mm: 130.0, strength: 0.65 });
    });
    assert!(matches!(glare[..], [Notice::Glare { on: PieceKind::Figure(2), .. }]), "{glare:?}");

    let far = RandomTable { size_mm: (1550.0, 880.0), ..RandomTable::SMALL }.scene(6);
    let [Notice::TagsTooSmall { lower_by_mm }] = see(&far).notices[..] else { panic!("{:?}", see(&far).notices) };
    let wanted_mm = far.camera.position().z * (1.0 - far.least_pixels_per_cell() / 2.5);
    assert!((lower_by_mm / wanted_mm - 1.0).abs() < 0.3, "{lower_by_mm} for {wanted_mm}");
}

#[test]
fn a_series_of_photographs_keeps_its_ids_and_the_token_under_a_figure() {
    let mut scene = RandomTable::SMALL.scene(7);
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    pipeline.look(&photograph(&scene)).unwrap();
    let before = pipeline.observation().before_play().table;
    let token = before.pieces.iter().find(|piece| piece.kind == PieceKind::Token(Face::A)).unwrap();
    scene.prop_mut(PieceId::of_figure(51)).unwrap().at = token.at.at_height(2.0);
    scene.props.retain(|thing| thing.id != PieceId::of_figure(52));
    pipeline.look(&Frame { time_s: 1.0, ..photograph(&without(scene, &[0, 2])) }).unwrap();
    let after = &pipeline.observation().before_play().table;
    assert!(after.figure(52).is_none() && !after.piece(token.id).unwrap().seen);
    assert!(after.figure(51).unwrap().at.flat_distance_to(token.at) < 2.0);
    for piece in before.pieces.iter().filter(|piece| piece.kind == PieceKind::Token(Face::Down)) {
        assert!(after.piece(piece.id).unwrap().at.distance_to(piece.at) < 1.5);
    }
}

#[test]
fn large_tags_lying_square_to_the_picture_are_measured_at_their_true_size() {
    let corners = [(0.0, 0.0), (635.0, 0.0), (635.0, 400.0), (0.0, 400.0)].map(|(x, y)| Spot::on_table(x, y));
    let scene = Scene::bare(&corners, (1920, 1080));
    let found = crate::detect_tags(&scene.picture().unwrap()).unwrap();
    assert_eq!(found.len(), 8);
    for tag in scene.visible_tags() {
        let size = found.iter().find(|found| found.id == tag.id).unwrap().quad.size();
        assert!((size - tag.corners[0].distance_to(tag.corners[1])).abs() < 0.06, "tag {}: {size} px", tag.id);
    }
}
