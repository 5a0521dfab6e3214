use opencv::core::{Mat, MatTraitConst, Vec3b};

use tablesight_core::geometry::{Camera, Polygon, Spot};
use tablesight_games::{Mark, PieceView, Region, Role, Shape, Tone};
use tablesight_overlay::{Overlay, style};
use tablesight_sim::{Prop, RandomTable, Scene};

use super::Annotator;

/// Every piece of a scene, with a ring and a name.
fn named(scene: &Scene) -> Overlay {
    let pieces = scene.table().pieces.into_iter().map(|piece| PieceView::new(piece, "Piece", Role::Hero, 18.0));
    Overlay { pieces: pieces.collect(), ..Overlay::default() }
}

fn colour_at(picture: &Mat, camera: &Camera, spot: Spot) -> [u8; 3] {
    let pixel = camera.pixel_of(spot).unwrap();
    let [blue, green, red] = picture.at_2d::<Vec3b>(pixel.y.round() as i32, pixel.x.round() as i32).unwrap().0;
    [red, green, blue]
}

#[test]
fn a_ring_lands_on_its_true_circle_and_leaves_the_rest_of_the_picture_alone() {
    let scene = RandomTable::SMALL.scene(2);
    let picture = scene.picture().unwrap();
    let centre = Spot::on_table(400.0, 250.0);
    let mut annotator = Annotator::default();
    for (tone, radius_mm) in [(Tone::Hint, 150.0), (Tone::Hint, 150.0), (Tone::Good, 90.0)] {
        let marks = vec![Mark::new(Shape::Ring { centre, radius_mm }, tone, "")];
        let drawn = annotator.annotate(&picture, Some(&scene.camera), &Overlay { marks, ..Overlay::default() }, &[]);
        let drawn = drawn.unwrap();
        for heading in [0.3, 1.9, 3.0, 4.4] {
            let found = colour_at(&drawn, &scene.camera, centre.step(heading, radius_mm));
            let wanted = style::of_tone(tone).to_array();
            assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) < 40), "{found:?}");
            let beside = centre.step(heading, 240.0 - radius_mm);
            let untouched = colour_at(picture.colour().unwrap(), &scene.camera, beside);
            assert_eq!(colour_at(&drawn, &scene.camera, beside), untouched);
        }
    }
}

#[test]
fn every_kind_of_mark_shows() {
    let scene = RandomTable::FULL.scene(5);
    let picture = scene.picture().unwrap();
    let at = Spot::on_table;
    let cell = |centre| (centre, Polygon::rectangle(centre, 0.0, 40.0, 40.0));
    let shapes = [
        (Shape::Ghost { at: at(200.0, 200.0), radius_mm: 25.0 }, Tone::Attention, at(200.0, 200.0)),
        (Shape::Ghost { at: at(200.0, 400.0), radius_mm: 25.0 }, Tone::Good, at(200.0, 400.0)),
        (Shape::Arrow(vec![at(300.0, 100.0), at(500.0, 100.0), at(600.0, 200.0)]), Tone::Danger, at(350.0, 100.0)),
        (Shape::Line(at(400.0, 600.0), at(700.0, 600.0)), Tone::Seat(1), at(450.0, 600.0)),
        (Shape::Cross(at(900.0, 500.0)), Tone::Danger, at(900.0, 500.0)),
        (Shape::Region(Region::Disc { centre: at(600.0, 400.0), radius_mm: 90.0 }), Tone::Hint, at(560.0, 400.0)),
        (
            Shape::Region(Region::Cells(vec![cell(at(900.0, 200.0)), cell(at(940.0, 200.0))])),
            Tone::Good,
            at(900.0, 200.0),
        ),
    ];
    let marks = shapes.iter().map(|(shape, tone, _)| Mark::new(shape.clone(), *tone, "Here")).collect();
    let overlay = Overlay { marks, ..named(&scene) };
    let drawn = Annotator::default().annotate(&picture, Some(&scene.camera), &overlay, &["A caption.".into()]).unwrap();
    for (shape, _, spot) in shapes {
        let before = colour_at(picture.colour().unwrap(), &scene.camera, spot);
        assert_ne!(colour_at(&drawn, &scene.camera, spot), before, "{shape:?}");
    }
}

#[test]
fn a_shot_at_a_touching_neighbour_shows_outside_both_rings() {
    let ends = [Spot::on_table(400.0, 250.0), Spot::on_table(440.0, 250.0)];
    let mut scene = RandomTable::SMALL.scene(2);
    scene.props = vec![Prop::figure(51, ends[0]), Prop::figure(1, ends[1])];
    let overlay = Overlay { marks: vec![Mark::new(Shape::Line(ends[0], ends[1]), Tone::Danger, "")], ..named(&scene) };
    let picture = scene.picture().unwrap();
    let drawn = Annotator::default().annotate(&picture, Some(&scene.camera), &overlay, &[]).unwrap();
    let red = style::of_tone(Tone::Danger).to_array();
    let mut beside = (380..460).flat_map(|x| (170..215).map(move |y| Spot::on_table(x.into(), y.into())));
    assert!(beside.any(|spot| colour_at(&drawn, &scene.camera, spot) == red[..3]));
}
