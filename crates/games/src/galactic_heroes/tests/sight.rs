//! What a Turret sees.

use tablesight_core::geometry::Polygon;
use tablesight_core::table::{Scenery, Terrain};

use super::*;
use crate::geometry::sight::in_sight;

const BUILDING: [[f64; 2]; 4] = [[300.0, 150.0], [700.0, 150.0], [700.0, 450.0], [300.0, 450.0]];

fn terrain(pieces: &[(&[[f64; 2]], f64)]) -> Terrain {
    let piece = |&(outline, height_mm): &(&[[f64; 2]], f64)| Scenery {
        outline: outline.to_vec().into(),
        height_mm,
        standable: true,
    };
    Terrain { play_area: None, scenery: pieces.iter().map(piece).collect() }
}

/// Between two feet at y = 300, given by x and height. It must be the same from either end.
fn sees(terrain: &Terrain, a: (f64, f64), b: (f64, f64)) -> bool {
    let [a, b] = [a, b].map(|(x, z)| Spot::new(x, 300.0, z));
    assert_eq!(in_sight(terrain, a, b), in_sight(terrain, b, a));
    in_sight(terrain, a, b)
}

#[test]
fn a_turret_is_not_offered_a_shot_through_the_roof_that_its_target_stands_on() {
    let can_shoot = |enemy: &str| {
        let building = format!("[[scenery]];outline = {BUILDING:?};height = \"200 mm\"");
        let position = table("").red("trooper", 100, 300).vehicle("turret", 100, 300, Some(1)).with(&building);
        position.with(&format!("[[enemy]];figure = 51;at = {enemy}")).start().can(1, HeroDeed::Ranged(id(51)))
    };
    assert!(can_shoot("[320, 300, 200]") && !can_shoot("[650, 300, 200]"));
}

#[test]
fn a_roof_hides_what_is_below_its_edge_and_nothing_that_is_on_it() {
    let building = terrain(&[(&BUILDING, 200.0)]);
    assert!(!sees(&building, (650.0, 200.0), (250.0, 0.0)));
    assert!(sees(&building, (650.0, 200.0), (320.0, 200.0)));
    // From 30 mm behind the edge, the line falls as far as it runs.
    assert!(sees(&building, (330.0, 200.0), (129.0, 0.0)) && !sees(&building, (330.0, 200.0), (131.0, 0.0)));
}

#[test]
fn a_courtyard_is_open_and_the_wing_beyond_it_is_not() {
    let u = [[0, 0], [600, 0], [600, 400], [500, 400], [500, 100], [100, 100], [100, 400], [0, 400]];
    let building = terrain(&[(&u.map(|corner| corner.map(f64::from)), 100.0)]);
    assert!(sees(&building, (90.0, 100.0), (400.0, 0.0)) && sees(&building, (150.0, 0.0), (450.0, 0.0)));
    assert!(!sees(&building, (90.0, 100.0), (700.0, 0.0)));
}

#[test]
fn a_foot_that_is_measured_a_little_inside_scenery_is_on_it_or_beside_it() {
    let building = terrain(&[(&BUILDING, 200.0)]);
    assert!(sees(&building, (310.0, 165.0), (100.0, 0.0)) && sees(&building, (310.0, 165.0), (650.0, 160.0)));
    for against_the_wall in [(300.0, 0.0), (304.0, 6.0)] {
        assert!(sees(&building, against_the_wall, (0.0, 0.0)));
        assert!(!sees(&building, against_the_wall, (650.0, 200.0)));
    }
    let low_box = terrain(&[(&BUILDING, 40.0)]);
    assert!(sees(&low_box, (400.0, 0.0), (0.0, 0.0)), "its height was too slight to measure");
}

#[test]
fn sight_agrees_with_looking_along_the_line_bit_by_bit() {
    let rng = &mut SeededRng::seeded(1);
    let mut blocked = 0;
    for _ in 0..300 {
        let place = |rng: &mut SeededRng| Spot::on_table(rng.between(0.0, 800.0), rng.between(0.0, 600.0));
        let mut terrain = Terrain::default();
        for _ in 0..3 {
            let centre = place(rng);
            let outline =
                Polygon::new((0..9).map(|corner| centre.step(0.69 * f64::from(corner), rng.between(40.0, 260.0))));
            terrain.scenery.push(Scenery { outline, height_mm: rng.between(10.0, 200.0), standable: true });
        }
        let top_at = |spot| terrain.scenery_at(spot).map_or(0.0, |scenery| scenery.height_mm);
        let [a, b] = [place(rng), place(rng)].map(|spot| spot.at_height(top_at(spot)));
        let mut line = (0..=4000).map(|step| a.lerp(b, f64::from(step) / 4000.0));
        let is_blocked = line.any(|spot| spot.z + 30.0 < top_at(spot));
        assert_eq!(in_sight(&terrain, a, b), !is_blocked, "{a:?} {b:?} {terrain:?}");
        blocked += usize::from(is_blocked);
    }
    assert!((60..240).contains(&blocked), "{blocked}");
}
