//! The tracker on evidence that is written out, with no picture.

use tablesight_core::geometry::VisionSpot;
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::{Printed, TOKEN_BACK};

use super::*;
use crate::calibrate::{Located, Placement, Pose, Support};
use crate::motion::Hands;

const HERO: Printed = Printed::BaseCard(1);
const COVERED: Presence = Presence::Covered { still_s: 0.0 };
const LEANT_ON: Presence = Presence::Covered { still_s: 60.0 };
const BARE: Presence = Presence::Bare;

fn chip(tag: u16) -> Printed {
    Printed::with_tag(tag).unwrap()
}

fn back() -> Printed {
    chip(TOKEN_BACK)
}

/// Everything lies along one line.
fn at(printed: Printed, x: f64) -> Located {
    let foot = VisionSpot::on_table(x, 0.0);
    let pose = Pose { at: foot, heading: 0.0 };
    let placement =
        Placement { pose, foot, seen_from: foot, error_mm: 0.5, support: Support::Known, is_between_cards: true };
    Located { printed, print_scale: 1.0, placement, tags: Vec::new() }
}

struct Rig {
    tracker: Tracker,
    time_s: f64,
    /// The one hand, while it is in view. It is near everything.
    hand: Hands,
    /// What is read next.
    arrivals: Vec<Located>,
    is_held: bool,
}

impl Rig {
    fn laid(pieces: &[(Printed, f64)]) -> Self {
        let mut tracker = Tracker::default();
        tracker.survey(pieces.iter().map(|&(printed, x)| at(printed, x)).collect(), 0.0);
        Self { tracker, time_s: 0.0, hand: Hands::numbered(1), arrivals: Vec::new(), is_held: false }
    }

    /// Looks for so long. Every place that is not named has its tag in view.
    fn look(&mut self, seconds: f64, places: &[(f64, Presence)]) {
        for _ in 0..(seconds * 10.0).round() as u32 {
            self.time_s += 0.1;
            let place = |track: &Track| {
                let named = places
                    .iter()
                    .find(|(x, _)| *x == track.reported.foot.x && !matches!(track.state, State::Arriving { .. }));
                let presence = named.map_or(Presence::InPlace { may_be_held: self.is_held }, |(_, presence)| *presence);
                (track.key, Place { presence, hands: self.hand })
            };
            let arrivals =
                self.arrivals.drain(..).map(|located| Arrival { located, hands: self.hand, may_be_held: self.is_held });
            let evidence = Evidence {
                time_s: self.time_s,
                arrivals: arrivals.collect(),
                places: self.tracker.tracks().iter().map(place).collect(),
                hands: self.hand,
                is_hand_in_view: self.hand != Hands::NONE,
            };
            self.tracker.update(evidence);
        }
    }

    /// Each piece's id, place and whether it is seen.
    fn table(&self) -> Vec<(u32, f64, bool)> {
        self.tracker.pieces().iter().map(|piece| (piece.id.0, piece.at.x, piece.seen)).collect()
    }
}

#[test]
fn a_piece_is_gone_only_when_its_place_is_bare_and_its_hand_has_left() {
    let mut rig = Rig::laid(&[(HERO, 100.0)]);
    rig.look(600.0, &[(100.0, LEANT_ON)]);
    assert_eq!(rig.table(), [(1, 100.0, false)]);
    rig.hand = Hands::NONE;
    rig.look(600.0, &[(100.0, LEANT_ON)]);
    rig.hand = Hands::numbered(2);
    rig.look(10.0, &[(100.0, BARE)]);
    assert_eq!(rig.table(), [(1, 100.0, false)]);
    rig.hand = Hands::NONE;
    rig.look(0.1, &[(100.0, BARE)]);
    assert_eq!(rig.table(), []);
}

#[test]
fn another_hand_does_not_keep_a_piece_on_the_table() {
    let mut rig = Rig::laid(&[(HERO, 100.0)]);
    rig.look(0.5, &[(100.0, BARE)]);
    rig.hand = Hands::numbered(2);
    rig.look(0.1, &[(100.0, BARE)]);
    assert_eq!(rig.table(), []);
}

#[test]
fn a_passing_arm_changes_nothing() {
    let mut rig = Rig::laid(&[(HERO, 100.0), (back(), 300.0)]);
    let before = rig.table();
    for _ in 0..10 {
        rig.look(0.1, &[(100.0, COVERED), (300.0, COVERED)]);
        assert_eq!(rig.table(), before);
    }
}

#[test]
fn a_move_is_one_change_once_the_piece_has_stayed_put() {
    let mut rig = Rig::laid(&[(back(), 100.0), (back(), 300.0)]);
    let places = [(100.0, COVERED), (300.0, BARE)];
    rig.look(0.5, &places);
    rig.arrivals.push(at(back(), 150.0));
    rig.look(0.1, &places);
    assert_eq!(rig.table(), [(100, 100.0, true), (101, 300.0, true)]);
    rig.look(0.2, &places);
    assert_eq!(rig.table(), [(100, 100.0, true), (101, 150.0, true)]);
}

#[test]
fn with_no_hand_in_view_one_look_is_enough() {
    let mut rig = Rig::laid(&[(back(), 100.0), (back(), 300.0), (HERO, 500.0)]);
    rig.hand = Hands::NONE;
    rig.arrivals.extend([at(chip(30), 105.0), at(HERO, 700.0)]);
    rig.look(0.1, &[(100.0, COVERED), (300.0, BARE), (500.0, BARE)]);
    assert_eq!(rig.table(), [(1, 700.0, true), (100, 105.0, true)]);
    assert_eq!(rig.tracker.pieces()[1].kind, PieceKind::Token(Face::A));
}

#[test]
fn a_piece_in_the_air_is_not_reported_and_keeps_its_old_place_listed() {
    let mut rig = Rig::laid(&[(HERO, 100.0)]);
    rig.is_held = true;
    rig.arrivals.push(at(HERO, 400.0));
    rig.look(0.5, &[(100.0, BARE)]);
    rig.hand = Hands::NONE;
    rig.look(5.0, &[(100.0, BARE)]);
    assert_eq!(rig.table(), [(1, 100.0, false)]);
}

#[test]
fn a_token_from_under_an_arm_is_reported_within_a_second_and_a_wrong_guess_is_taken_back() {
    let mut rig = Rig::laid(&[(back(), 100.0), (back(), 300.0)]);
    let covered = [(100.0, COVERED), (300.0, COVERED)];
    rig.look(0.3, &covered);
    rig.arrivals.push(at(back(), 400.0));
    rig.look(0.8, &covered);
    assert_eq!(rig.table(), [(100, 100.0, true), (101, 400.0, true)]);
    rig.hand = Hands::NONE;
    rig.look(0.1, &[(100.0, BARE)]);
    assert_eq!(rig.table(), [(100, 400.0, true), (101, 300.0, true)]);
}

#[test]
fn a_token_under_a_figure_stays_until_both_are_taken() {
    let mut rig = Rig::laid(&[(back(), 100.0)]);
    rig.hand = Hands::NONE;
    rig.arrivals.push(at(HERO, 101.0));
    rig.look(1.0, &[(100.0, BARE)]);
    assert_eq!(rig.table(), [(1, 101.0, true), (100, 100.0, false)]);
    rig.look(0.1, &[(100.0, BARE), (101.0, BARE)]);
    assert_eq!(rig.table(), []);
}

#[test]
fn a_token_that_was_read_at_the_end_of_a_figures_card_can_be_taken() {
    let mut rig = Rig::laid(&[(back(), 100.0)]);
    rig.hand = Hands::NONE;
    rig.arrivals.push(at(HERO, 148.0));
    rig.look(1.0, &[]);
    rig.look(0.1, &[(100.0, BARE)]);
    assert_eq!(rig.table(), [(1, 148.0, true)]);
}

#[test]
fn of_two_copies_the_one_that_fits_and_came_first_is_believed() {
    let mut rig = Rig::laid(&[(HERO, 100.0)]);
    rig.arrivals.push(at(HERO, 500.0));
    rig.look(1.0, &[]);
    rig.look(5.0, &[(100.0, LEANT_ON)]);
    assert_eq!(rig.table(), [(1, 100.0, false)]);

    let mut small = at(HERO, 500.0);
    small.placement.support = Support::Undersized;
    rig.tracker = Tracker::default();
    rig.tracker.survey(vec![small, at(HERO, 100.0)], rig.time_s);
    assert_eq!(rig.table(), [(1, 100.0, true)]);
}

#[test]
fn a_spare_that_shows_while_the_figure_is_covered_gives_way_when_it_is_uncovered() {
    let mut rig = Rig::laid(&[(HERO, 100.0)]);
    rig.arrivals.push(at(HERO, 500.0));
    rig.look(1.0, &[(100.0, COVERED)]);
    rig.look(0.1, &[]);
    assert_eq!(rig.table(), [(1, 100.0, true)]);
}
