//! The rule: a tag that can be read, and stays put on the table, is reported within a second, whatever came before.

use rand::RngExt;

use tablesight_core::geometry::Spot;
use tablesight_core::observation::Notice;
use tablesight_core::table::Face;
use tablesight_frame::Frame;
use tablesight_sim::{Arm, Disturbance, Film, HandAction, RandomTable, Room};

use super::audit::{Audit, differences};
use super::script::{BUMP, HERO, Script, TOKEN};
use super::seeds;
use crate::{Pipeline, PipelineSettings};

const DISTURBANCES: [Disturbance; 10] = [
    Disturbance::Sway { px: 5.0 },
    Disturbance::Sag { px_per_s: 2.0 },
    Disturbance::Bands { depth: 0.12 },
    Disturbance::Shadow,
    Disturbance::Sunshine,
    Disturbance::Hunting,
    Disturbance::Refocus { blur_px: 3.0 },
    Disturbance::Sitters,
    Disturbance::Shrunk { share: 0.75 },
    Disturbance::Turned,
];

#[test]
fn after_any_run_of_disturbances_one_quiet_second_gives_the_true_table() {
    let mut faults = Vec::new();
    for seed in seeds(8) {
        let mut script = Script::new(seed);
        for _ in 0..3 {
            script.any_action();
        }
        if seed % 3 == 0 {
            script.film.meanwhile(0.4, BUMP).unwrap();
        }
        let end_s = script.film.end_s();
        for _ in 0..5 {
            let disturbance = DISTURBANCES[script.rng.random_range(0..DISTURBANCES.len())];
            let from_s = script.rng.random_range(-1.0..end_s - 1.0);
            script.film.room.0.push((disturbance, from_s, end_s.min(from_s + script.rng.random_range(1.0..6.0))));
        }
        let room = script.film.room.clone();
        let audit = script.audit();
        let mut wrong = differences(&audit.last().table, &audit.film.scene().table());
        wrong.extend(audit.false_tables());
        faults.extend(wrong.first().map(|fault| format!("seed {seed}: {fault} in {room:.1?}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_disturbance_that_leaves_tags_readable_delays_nothing() {
    let steady = DISTURBANCES.into_iter().filter(|disturbance| !matches!(disturbance, Disturbance::Refocus { .. }));
    for (seed, disturbance) in (seeds(1).start..).zip(steady) {
        let mut script = Script::new(seed);
        script.film.room = Room(vec![(disturbance, 0.7, f64::MAX)]);
        script.film.wait(2.0);
        script.shift(HERO);
        script.play(HandAction::Take(TOKEN));
        script.audit().assert_faultless(format!("{disturbance:?}"));
    }
}

#[test]
fn the_first_table_waits_for_the_focus_and_no_longer() {
    let mut film = Film::new(RandomTable::SMALL.scene(3));
    film.room = Room(vec![(Disturbance::Refocus { blur_px: 3.0 }, -0.9, 0.9)]);
    film.wait(1.0);
    let audit = Audit::of(film, 10.0);
    assert_eq!(audit.false_tables(), Vec::<String>::new());
    assert_eq!(differences(&audit.at(1.4).table, &audit.film.scene().table()), Vec::<String>::new());
}

#[test]
fn a_long_blur_reports_nothing_says_why_and_catches_up() {
    let mut script = Script::new(11);
    script.film.wait(2.0);
    script.shift(TOKEN);
    script.play(HandAction::Take(HERO));
    script.film.wait(2.0);
    let end_s = script.film.end_s();
    script.film.room = Room(vec![(Disturbance::Refocus { blur_px: 3.0 }, 0.5, end_s)]);
    let audit = script.audit();
    assert_eq!(audit.false_tables(), Vec::<String>::new());
    assert!(audit.at(end_s / 2.0 + 1.0).notices.iter().any(Notice::stops_measuring));
    assert_eq!(differences(&audit.last().table, &audit.film.scene().table()), Vec::<String>::new());
    assert_eq!(audit.last().notices, []);
}

#[test]
fn a_time_lapse_gives_every_move() {
    const SPEED: f64 = 10.0;
    let mut script = Script::new(5);
    for _ in 0..2 {
        script.shift(HERO);
        script.film.wait(0.3);
        script.shift(TOKEN);
        script.film.wait(0.3);
    }
    script.play(HandAction::Flip(TOKEN, Face::B));
    script.play(HandAction::Take(HERO));
    let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
    let mut tables = Vec::new();
    for frame in script.film.frames(30.0 / SPEED).map(Result::unwrap) {
        pipeline.look(&Frame { time_s: frame.time_s / SPEED, ..frame }).unwrap();
        tables.push(pipeline.observation().before_play().table);
    }
    for rest in script.film.rests() {
        assert!(
            tables.iter().any(|table| differences(table, &rest.table).is_empty()),
            "the rest from {} s",
            rest.from_s
        );
    }
}

#[test]
fn an_arm_that_was_there_from_the_start_delays_nothing_when_it_leaves() {
    let mut scene = RandomTable::SMALL.scene(2);
    let over: Spot = scene.prop(TOKEN).unwrap().at;
    scene.arms.push(Arm {
        hand: over.offset(0.0, -105.0, 0.0).at_height(15.0),
        heading: 0.0,
        skin: [220, 170, 130],
        sleeve: [30, 30, 90],
    });
    let mut film = Film::new(scene);
    film.wait(1.0);
    film.play(HandAction::Leave).unwrap();
    film.wait(0.6);
    film.play(HandAction::Take(TOKEN)).unwrap();
    let audit = Audit::of(film, 10.0);
    assert_eq!(audit.late_rests(&audit.film.rests()[1..]), Vec::<String>::new());
}
