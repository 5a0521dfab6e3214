use egui::{Context, FontId, Pos2, RawInput, Rect, pos2};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceKind};
use tablesight_games::{Badge, Icon, PieceView, Role};
use tablesight_sim::{RandomTable, Scene};

use crate::{Overlay, Projection, Viewpoint, pieces, style};

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1000.0, 640.0));

/// Every piece of a scene, named.
fn named(scene: &Scene) -> Overlay {
    let view = |piece: tablesight_core::table::Piece| match piece.kind {
        PieceKind::Figure(figure @ ..50) => PieceView {
            badges: vec![Badge::new(Icon::Stunned, "Stunned")],
            ..PieceView::new(piece, format!("Hero {figure}"), Role::Hero, 18.0)
        },
        PieceKind::Figure(figure) => PieceView::new(piece, format!("Enemy {figure}"), Role::Enemy, 18.0),
        _ => PieceView::new(piece, "Token", Role::Token, 18.0),
    };
    Overlay { pieces: scene.table().pieces.into_iter().map(view).collect(), ..Overlay::default() }
}

fn fitted(viewpoint: Viewpoint, scene: &Scene) -> Projection {
    let sheet = viewpoint.bounds(scene.table().corners);
    Projection { screen_from_sheet: Projection::fit(sheet, SCREEN.shrink(40.0)), viewpoint }
}

fn in_a_pass(mut body: impl FnMut(&mut egui::Ui)) {
    let context = Context::default();
    style::install_fonts(&context);
    context.run_ui(RawInput { screen_rect: Some(SCREEN), ..RawInput::default() }, &mut body).textures_delta.clear();
}

#[test]
fn on_a_full_table_every_figure_is_named_and_no_label_hides_anything() {
    in_a_pass(|ui| {
        for seed in 0..12 {
            let scene = RandomTable::FULL.scene(seed);
            let overlay = named(&scene);
            let projection = fitted(Viewpoint::Camera(scene.camera.clone()), &scene);
            let labels = overlay.paint(ui.painter(), &projection, &[]);
            let wanted = overlay.pieces.iter().filter(|view| view.piece.kind != PieceKind::Token(Face::Down));
            assert_eq!(labels.len(), wanted.count(), "seed {seed}");
            let pieces: Vec<Rect> =
                overlay.pieces.iter().filter_map(|view| pieces::extent(&projection, view)).collect();
            for (index, label) in labels.iter().enumerate() {
                assert!(SCREEN.contains_rect(*label));
                assert!(labels[..index].iter().chain(&pieces).all(|other| !other.intersects(*label)), "seed {seed}");
            }
        }
    });
}

#[test]
fn every_viewpoint_leads_back_to_the_place_and_the_piece() {
    let scene = RandomTable::FULL.scene(3);
    let overlay = named(&scene);
    for viewpoint in [Viewpoint::Camera(scene.camera.clone()), Viewpoint::straightened(&scene.camera), Viewpoint::PLAN]
    {
        let projection = fitted(viewpoint, &scene);
        let spot = Spot::new(310.0, 220.0, 80.0);
        assert!(projection.spot_at(projection.point(spot).unwrap(), 80.0).unwrap().distance_to(spot) < 0.01);
        for view in &overlay.pieces {
            assert_eq!(overlay.piece_at(&projection, projection.point(view.piece.at).unwrap()), Some(view));
        }
    }
}

#[test]
fn straightening_keeps_the_same_side_of_the_table_at_the_top() {
    let mut scene = RandomTable::SMALL.scene(1);
    for quarter in 0..4 {
        scene.aim_camera(scene.camera.lens.clone(), 0.2, 0.0, f64::from(quarter) * std::f64::consts::FRAC_PI_2 + 0.1);
        let along = |viewpoint: Viewpoint| {
            let point = |x| viewpoint.on_sheet(Spot::on_table(x, 200.0)).unwrap();
            (point(400.0) - point(300.0)).normalized()
        };
        assert!(
            along(Viewpoint::Camera(scene.camera.clone())).dot(along(Viewpoint::straightened(&scene.camera))) > 0.9
        );
    }
}

#[test]
fn the_fonts_have_every_icon() {
    use Icon::*;
    let icons = [
        Move, Melee, Ranged, PickUp, Escape, Rescue, Recover, Disarm, Download, Scan, Order, Exit, Vehicle, Dice, Card,
        Yes, No, Next, Stunned, Trapped, Loot, Star, Heart, Skull, Shield, Blank,
    ];
    in_a_pass(|ui| {
        let has =
            |icon: &Icon| ui.fonts_mut(|fonts| fonts.has_glyphs(&FontId::proportional(16.0), style::glyph(*icon)));
        assert_eq!(icons.into_iter().filter(|icon| !has(icon)).collect::<Vec<_>>(), []);
    });
}

#[test]
fn a_tinted_area_is_painted_under_warnings_walls_and_sight_lines_that_were_listed_before_it() {
    use tablesight_games::{Feature, Mark, Region, Shape, Tone};

    let area = Shape::Region(Region::Cells(Vec::new()));
    let line = Shape::Line(Spot::default(), Spot::default());
    let upwards =
        [(&area, Tone::Seat(1)), (&area, Tone::Doubt), (&line, Tone::Feature(Feature::Wall)), (&line, Tone::Good)];
    let layers = upwards.map(|(shape, tone)| super::marks::layer(&Mark::new(shape.clone(), tone, "")));
    assert!(layers.is_sorted_by(|below, above| below < above), "{layers:?}");
}
