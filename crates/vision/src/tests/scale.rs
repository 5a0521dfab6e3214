//! Kits of other sizes, and toppers of other heights.

use opencv::core::{Mat, MatTrait, MatTraitConst, Rect};

use tablesight_core::geometry::Spot;
use tablesight_core::observation::Notice;
use tablesight_core::table::PieceId;
use tablesight_core::tags::Printed;
use tablesight_core::tags::scale::KitScale;
use tablesight_frame::{Frame, Picture};
use tablesight_sim::{Prop, PropKind, RandomTable, Scene};

use super::stills::{photograph, see, see_with, worst_range_error};
use crate::{Pipeline, PipelineSettings};

/// A table laid with a kit made at `kit`, from a printer that enlarges by `printer`.
fn laid_with(kit: f64, printer: f64, size: (u32, u32)) -> Scene {
    let at = |x: f64, y: f64| Spot::on_table(x * kit, y * kit);
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(700.0, 0.0), at(700.0, 400.0), at(0.0, 400.0)], size);
    let figures = [(1, at(130.0, 140.0)), (2, at(560.0, 260.0)), (51, at(330.0, 330.0))];
    // A toy would cover the tags of the smallest cards.
    let bare_card = |(figure, spot)| Prop { body: None, ..Prop::figure(figure, spot).turned(f64::from(figure)) };
    scene.props.extend(figures.map(bare_card));
    Scene { kit_scale: KitScale::of_factor(kit), print_scale: kit * printer, ..scene }
}

#[test]
fn a_kit_of_any_size_measures_true_with_nothing_given_from_any_side_and_in_a_mirror() {
    for (turn, kit) in [0.5, 0.87, 1.0, 1.24, 1.6].into_iter().enumerate() {
        let mut scene = laid_with(kit, 1.0, (1280, 720));
        scene.aim_camera(scene.camera.lens.clone(), 0.1 * turn as f64, turn as f64, 0.0);
        scene.camera.mirrored = turn == 3;
        let observation = see(&scene);
        assert_eq!(observation.kit_scale, scene.kit_scale);
        assert!(worst_range_error(&observation, &scene) < 1.0, "{kit}");
    }
}

#[test]
fn the_scale_is_read_in_any_picture_that_shows_a_piece() {
    let mut checked = 0;
    for (width, blur_px) in [(720, 1.5), (520, 1.0), (440, 0.7), (400, 0.5), (360, 0.5)] {
        for kit in [1.1, 1.47] {
            let mut scene = laid_with(kit, 1.0, (width, width * 2 / 3));
            scene.look.blur_px = blur_px;
            scene.look.noise = 4.0;
            scene.look.gamma = 1.6;
            let observation = see(&scene);
            if !observation.table.pieces.is_empty() || observation.kit_scale.is_some() {
                assert_eq!(observation.kit_scale, scene.kit_scale, "{width} pixels wide");
                checked += usize::from(observation.table.pieces.len() < 3);
            }
        }
    }
    assert!(checked > 0, "no picture was poor enough to lose a piece");
}

#[test]
fn each_kind_of_kit_takes_its_own_correction_and_the_bar_replaces_both() {
    let settings = PipelineSettings { printer_factor: 0.94, print_scale: 1.3, ..PipelineSettings::default() };
    let tagged = laid_with(1.2, 0.94, (1280, 720));
    assert!(worst_range_error(&see_with(&tagged, settings.clone()), &tagged) < 1.0);
    let plain = Scene { kit_scale: None, ..laid_with(1.3, 1.0, (1280, 720)) };
    assert!(worst_range_error(&see_with(&plain, settings.clone()), &plain) < 1.0);
    let shrunk = laid_with(1.2, 0.9, (1280, 720));
    assert!(
        worst_range_error(&see_with(&shrunk, PipelineSettings { bar_scale: Some(1.08), ..settings }), &shrunk) < 1.0
    );
}

#[test]
fn a_video_of_an_enlarged_kit_measures_true() {
    let scene = laid_with(1.35, 1.0, (1280, 720));
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    let still = photograph(&scene);
    for look in 0..6 {
        pipeline.look(&Frame { time_s: f64::from(look) / 10.0, still: false, ..still.clone() }).unwrap();
    }
    assert!(
        pipeline.observation().table_in_view && worst_range_error(&pipeline.observation().before_play(), &scene) < 1.0
    );
}

#[test]
fn corner_cards_of_two_kits_get_no_verdict() {
    let scene = laid_with(1.0, 1.0, (1280, 720));
    let other = Scene { kit_scale: KitScale::of_factor(1.05), ..scene.clone() }.picture().unwrap();
    let mut mixed: Mat = scene.picture().unwrap().colour().unwrap().clone();
    let half = Rect::new(0, 0, 640, 720);
    other.colour().unwrap().roi(half).unwrap().copy_to(&mut mixed.roi_mut(half).unwrap()).unwrap();
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    pipeline.look(&Frame { time_s: 0.0, still: true, picture: Picture::from_bgr(mixed).into() }).unwrap();
    assert_eq!(
        (&pipeline.observation().camera, &pipeline.observation().notices[..]),
        (&None, &[Notice::MixedKits][..])
    );
}

/// Figure 1 stands far from under the camera, where a wrong height shows most.
fn with_topper(topper: Printed, mast_mm: Option<f64>) -> Scene {
    let mut scene = RandomTable { size_mm: (700.0, 400.0), boxes: 0, ..RandomTable::SMALL }.scene(4);
    scene.props.retain(|thing| thing.kind().is_none());
    let [near, far] = [0, 2].map(|card| scene.prop(Prop::corner_id(card)).unwrap().at);
    let usual = Prop::new(PieceId::of_figure(1), PropKind::Printed(topper), near.lerp(far, 0.2));
    scene.props.push(Prop { mast_mm: mast_mm.unwrap_or(usual.mast_mm), ..usual });
    scene.props.push(Prop::figure(2, near.lerp(far, 0.7)));
    scene
}

#[track_caller]
fn assert_stands_true(scene: &Scene, settings: PipelineSettings) {
    let found = see_with(scene, settings).table.figure(1).cloned().unwrap();
    let off_mm = found.at.distance_to(scene.prop(PieceId::of_figure(1)).unwrap().at);
    assert!(off_mm < 3.0 && off_mm < found.error_mm, "{off_mm} mm out: {found:?}");
}

#[test]
fn a_height_belongs_to_one_topper() {
    let settings =
        PipelineSettings { mast_heights_mm: [(Printed::Topper(1), 110.0)].into(), ..PipelineSettings::default() };
    assert_stands_true(&with_topper(Printed::Topper(1), Some(110.0)), settings.clone());
    assert_stands_true(&with_topper(Printed::SmallTopper(1), None), settings);
}

#[test]
fn a_height_saved_for_a_figure_is_used_for_whichever_topper_it_fits() {
    let settings = PipelineSettings { topper_heights_mm: [(1, 100.0)].into(), ..PipelineSettings::default() };
    for topper in [Printed::Topper(1), Printed::SmallTopper(1)] {
        assert_stands_true(&with_topper(topper, Some(100.0)), settings.clone());
        assert_stands_true(&with_topper(topper, None), settings.clone());
    }
}

#[test]
fn a_topper_that_is_clearly_lower_than_its_saved_height_is_placed_by_its_size() {
    let scene = with_topper(Printed::Topper(1), None);
    let settings =
        PipelineSettings { mast_heights_mm: [(Printed::Topper(1), 140.0)].into(), ..PipelineSettings::default() };
    let found = see_with(&scene, settings).table.figure(1).cloned().unwrap();
    let off_mm = found.at.distance_to(scene.prop(PieceId::of_figure(1)).unwrap().at);
    assert!(off_mm < 4.0 && off_mm < found.error_mm, "{off_mm} mm out: {found:?}");
}
