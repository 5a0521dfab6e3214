//! Dice on the virtual table, which draws them quite otherwise than the renders that the networks learnt from.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_core::colours::Rgb;
use tablesight_core::observation::SeenDie;
use tablesight_core::table::PieceId;
use tablesight_frame::Frame;
use tablesight_sim::{Film, HandAction, Prop, PropKind, RandomTable, Room, Scene};

use super::script::{HERO, Script};
use super::seeds;
use crate::{Pipeline, PipelineSettings, detect_dice};

const COLOURS: [Rgb; 5] = [[236, 234, 226], [190, 30, 36], [30, 30, 34], [40, 70, 180], [232, 200, 40]];

/// Three dice of one make, of which two touch.
fn handful(scene: &Scene, first_id: u32, rng: &mut ChaCha8Rng) -> Vec<Prop> {
    let middle = scene.free_spot(rng).unwrap().at_height(0.0);
    let colour = COLOURS[rng.random_range(0..COLOURS.len())];
    let edge_mm = rng.random_range(12..=20);
    let heading = rng.random_range(0.0..6.0);
    let places = [(0.0, -0.5), (0.0, 0.52), (1.8, 0.0)]
        .map(|(x, y)| middle.offset(heading, (x - 0.8) * f64::from(edge_mm), y * f64::from(edge_mm)));
    let die = |(id, at)| {
        Prop::new(PieceId(id), PropKind::Die { value: rng.random_range(1..=6), colour, edge_mm }, at).turned(heading)
    };
    (first_id..).zip(places).map(die).collect()
}

fn watching() -> Pipeline {
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    pipeline.watch_dice(true);
    pipeline
}

fn listed(pipeline: &Pipeline) -> Vec<SeenDie> {
    pipeline.observation().before_play().dice.unwrap_or_default()
}

fn are_alike(found: &[SeenDie], truth: &[SeenDie]) -> bool {
    let is_found = |die: &SeenDie| {
        found.iter().any(|other| other.sure && other.value == die.value && other.at.flat_distance_to(die.at) < 5.0)
    };
    found.len() == truth.len() && truth.iter().all(is_found)
}

#[test]
fn touching_dice_of_any_size_and_colour_are_read_on_any_cloth_and_nothing_else_is() {
    for seed in seeds(9) {
        let mut scene = RandomTable::SMALL.scene(seed);
        scene.props.extend(handful(&scene, 900, &mut ChaCha8Rng::seed_from_u64(seed)));
        let mut pipeline = watching();
        pipeline.look(&Frame { time_s: 0.0, still: true, picture: scene.picture().unwrap().into() }).unwrap();
        assert!(
            are_alike(&listed(&pipeline), &scene.dice()),
            "seed {seed}: {:?}, not {:?}",
            listed(&pipeline),
            scene.dice()
        );
    }
}

#[test]
fn dice_are_read_with_no_corner_cards_given_their_size() {
    let mut scene = RandomTable::SMALL.scene(1);
    scene.props.extend(handful(&scene, 900, &mut ChaCha8Rng::seed_from_u64(1)));
    let truth = scene.dice();
    let mut found =
        Vec::from_iter(detect_dice(&scene.picture().unwrap(), truth[0].edge_px).unwrap().iter().map(|die| die.value));
    let mut values = Vec::from_iter(truth.iter().map(|die| die.value));
    found.sort();
    values.sort();
    assert_eq!(found, values);
}

/// Every list is that of a rest, and each comes within half a second of the hand leaving.
fn assert_throws_are_followed(mut film: Film, name: &str) {
    let rests = film.rests();
    let truths = Vec::from_iter(rests.iter().map(|rest| film.scene_at(rest.from_s + 0.01).dice()));
    let mut pipeline = watching();
    for frame in film.frames(10.0).map(Result::unwrap) {
        pipeline.look(&frame).unwrap();
        let now = rests.iter().rposition(|rest| rest.from_s <= frame.time_s).unwrap();
        let rest = &rests[now];
        let first = if frame.time_s < rest.from_s + 0.5 { now.saturating_sub(1) } else { now };
        let last = if frame.time_s > rest.to_s { now + 1 } else { now };
        let is_true =
            truths[first..=last.min(rests.len() - 1)].iter().any(|truth| are_alike(&listed(&pipeline), truth));
        assert!(is_true, "{name} at {:.1} s: {:?}, not {:?}", frame.time_s, listed(&pipeline), truths[now]);
    }
}

#[test]
fn a_throw_is_listed_whole_within_half_a_second_and_left_alone_while_hands_pass() {
    for seed in seeds(3) {
        let mut script = Script::new(seed);
        let first = handful(&script.film.scene(), 900, &mut script.rng);
        script.film.throw(&[], &first).unwrap();
        script.film.wait(0.8);
        script.play(HandAction::Rest { over: first[0].at, seconds: 0.5 });
        script.shift(HERO);
        let second = handful(&script.film.scene(), 910, &mut script.rng);
        script.film.throw(&[], &second).unwrap();
        script.film.wait(0.8);
        for handful in [first, second] {
            script.film.throw(&Vec::from_iter(handful.iter().map(|die| die.id)), &[]).unwrap();
            script.film.wait(0.8);
        }
        assert_throws_are_followed(script.film, &format!("seed {seed}"));
    }
}

#[test]
fn a_busy_room_adds_no_dice_and_takes_none_away() {
    let mut script = Script::new(4);
    script.film.room = Room::busy(12.0);
    let dice = handful(&script.film.scene(), 900, &mut script.rng);
    script.film.wait(3.0);
    let landed_s = script.film.throw(&[], &dice).unwrap().end_s;
    script.film.wait(6.0);
    let truth = script.film.scene().dice();
    let mut pipeline = watching();
    for frame in script.film.frames(10.0).map(Result::unwrap) {
        pipeline.look(&frame).unwrap();
        let is_early = frame.time_s < landed_s + 1.0 && listed(&pipeline).is_empty();
        assert!(is_early || are_alike(&listed(&pipeline), &truth), "{:.1} s: {:?}", frame.time_s, listed(&pipeline));
    }
}
