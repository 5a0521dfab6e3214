//! The starter game, from its PDF through the scissors to its winner.

use std::collections::BTreeMap;
use std::sync::Arc;

use opencv::core::{Mat, MatTraitConst};

use tablesight_core::tags::Printed;
use tablesight_games::{Purpose, SeededRng, Strength, registry};
use tablesight_kit::{Kit, Paper};
use tablesight_sim::{Cutting, Scene};

use super::scissors::{PIXELS_PER_MM, Part, cutting, pages};
use super::*;
use crate::game_kit::starter_kit;

/// The lines stop short of the paper's sides by less than this, both together.
const MARGINS_PX: usize = 26 * PIXELS_PER_MM as usize;

/// Cuts along any grey line that runs right across a part, until there is none. Nothing is stacked.
fn cut(page: &Mat, part: Part) -> Vec<Part> {
    for axis in [0, 1] {
        let is_grey = |at: i32, along: i32| {
            let (x, y) = if axis == 0 { (at, along) } else { (along, at) };
            (100..200).contains(page.at_2d::<u8>(y, x).unwrap())
        };
        let length = part[1 - axis].len();
        let least = if axis == 0 { length * 97 / 100 } else { length.saturating_sub(MARGINS_PX).max(length * 2 / 3) };
        let is_line = |at: &i32| part[1 - axis].clone().filter(|along| is_grey(*at, *along)).count() >= least;
        if let Some(at) = (part[axis].start + 4..part[axis].end - 4).find(is_line) {
            let [mut first, mut second] = [part.clone(), part];
            first[axis].end = at + 1;
            second[axis].start = at + 1;
            return [cut(page, first), cut(page, second)].concat();
        }
    }
    vec![part]
}

fn pieces(paper: Paper) -> BTreeMap<Printed, Arc<Cutting>> {
    let (pages, has_colour) = pages(&Kit { paper, ..starter_kit().unwrap() });
    let parts: Vec<_> = pages.iter().map(|page| cut(page, [0..page.cols(), 0..page.rows()])).collect();
    let cuts: usize = parts.iter().map(|parts| parts.len() - 1).sum();
    assert_eq!((pages.len(), cuts, has_colour), (2, 28, false));
    pages.iter().zip(parts).flat_map(|(page, parts)| parts.into_iter().filter_map(|part| cutting(page, part))).collect()
}

#[test]
fn two_pages_and_some_straight_cuts_give_every_piece_on_either_paper() {
    for paper in [Paper::A4, Paper::Letter] {
        let corners = (0..4).map(Printed::CornerCard);
        let figures = (1..=6).chain(50..=53).map(Printed::BaseCard);
        let mut wanted: Vec<_> = corners.chain(figures).chain((0..12).map(Printed::one_sided)).collect();
        wanted.sort();
        assert_eq!(Vec::from_iter(pieces(paper).into_keys()), wanted);
    }
}

#[test]
fn the_cut_pieces_are_played_to_a_winner_through_the_camera_with_no_press() {
    let setup = registry::read(include_str!("../../../../fixtures/games/starter.toml"), &[], Purpose::Play).unwrap();
    let simulation = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(1)).unwrap();
    let mut stage = Stage::set_for(&simulation, CameraEffects::WEBCAM).unwrap();
    let cuttings = pieces(Paper::A4);
    stage.film = Film::new(Scene { cuttings: cuttings.clone(), ..stage.film.scene() });
    stage.start.set_dice(DiceSource::Camera);
    let mut camera = Webcam::new().unwrap();
    camera.begin(&mut stage, Evening::default()).unwrap();
    let tally = Family::new(simulation, &mut stage, Habits::TIDY, 1).play(&mut camera).unwrap();
    assert!(tally.rolls >= 5 && (tally.presses, tally.taken_wrongly) == (0, 0), "{:#?}", tally.notes);
    assert!(tally.printed.iter().all(|printed| cuttings.contains_key(printed)), "{:?}", tally.printed);
}
