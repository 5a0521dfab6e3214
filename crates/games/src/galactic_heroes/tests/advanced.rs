//! Speeders, vehicles, Officers, Squad Leaders, Scouts and rivalry.

use super::*;

const ENEMY: PieceId = PieceId(51);
const VEHICLE: PieceId = PieceId(70);
const RIVALRY: &str = "with = [\"rivalry\"]";

fn aboard(top: &str, hero: &str, vehicle: &str) -> Draft {
    table(top).red(hero, 0, 0).vehicle(vehicle, 0, 0, Some(1))
}

#[test]
fn a_speeder_moves_two_sticks_and_its_rider_keeps_every_action_and_ability() {
    let untagged = table("").red("jedi;speeder = true", 0, 0);
    for (position, mover) in [(untagged, 1), (aboard("", "jedi", "speeder"), 70)] {
        let mut bout = position.enemy(51, 520, 0).token("C", 460, 50).start();
        assert!(bout.walk(mover, 460, 0).can(1, HeroDeed::PickUp(TOKEN)));
        assert_eq!(bout.does(1, HeroDeed::Melee(ENEMY)).pools()[0], (3, true));
    }
}

#[test]
fn a_parked_speeder_is_anyones() {
    let mut bout = aboard("", "jedi", "speeder").blue("trooper", 0, 200).start();
    bout.walk(1, 200, 0).act(Action::EndTurn).does(2, HeroDeed::Board(VEHICLE));
    assert_eq!((bout.hero(1).ride, bout.hero(2).ride), (None, Some(VEHICLE)));
}

#[test]
fn a_walker_moves_one_stick_and_shoots_two() {
    let bout = aboard("", "trooper", "walker").enemy(51, 496, 0).enemy(52, -497, 0).start();
    assert!(bout.can(1, HeroDeed::Ranged(ENEMY)));
    assert_eq!(bout.why_not(1, HeroDeed::Ranged(id(52))), Some(Reason::OutOfRange { hero: id(1), target: id(52) }));
    assert!(bout.can_walk(70, 660, 0));
    assert_eq!(bout.why_not_walk(70, 661, 0), Some(Reason::TooFar(id(1))));
}

#[test]
fn a_fighter_moves_two_sticks_and_shoots_one() {
    let mut bout = aboard("", "trooper", "fighter").enemy(51, 726, 0).start();
    assert_eq!(bout.why_not(1, HeroDeed::Ranged(ENEMY)), Some(Reason::OutOfRange { hero: id(1), target: id(51) }));
    assert!(bout.walk(70, 460, 0).can(1, HeroDeed::Ranged(ENEMY)));
    assert_eq!(bout.hero(1).piece.at.x, 460.0);
}

#[test]
fn a_turret_cannot_move_and_shoots_anything_that_it_can_see() {
    let can_shoot = |height: i32, enemy: &str| {
        let wall =
            format!("[[scenery]];outline = [[900, -50], [950, -50], [950, 50], [900, 50]];height = \"{height} mm\"");
        aboard("", "trooper", "turret")
            .with(&wall)
            .with(&format!("[[enemy]];figure = 51;at = {enemy}"))
            .start()
            .can(1, HeroDeed::Ranged(ENEMY))
    };
    assert!(!can_shoot(80, "[2000, 0]"));
    assert!(can_shoot(20, "[2000, 0]") && can_shoot(80, "[2000, 300]") && can_shoot(80, "[925, 0, 80]"));
    assert!(can_shoot(80, "[2000, 0, 200]"));
    assert_eq!(aboard("", "trooper", "turret").start().why_not_walk(70, 50, 0), Some(Reason::ImmobileVehicle(id(70))));
}

#[test]
fn only_turrets_need_sight() {
    let wall = "[[scenery]];outline = [[90, -50], [120, -50], [120, 50], [90, 50]];height = \"1 m\"";
    assert!(table("").red("trooper", 0, 0).enemy(51, 200, 0).with(wall).start().can(1, HeroDeed::Ranged(ENEMY)));
}

#[test]
fn a_vehicle_shoots_with_three_dice_and_its_pilots_reroll_and_defends_with_the_pilots_dice() {
    let bout = |top, hero| aboard(top, hero, "walker").enemy(51, 60, 0).start();
    assert_eq!(bout("", "small").does(1, HeroDeed::Ranged(ENEMY)).pools()[0], (3, false));
    assert_eq!(bout("", "heavy").does(1, HeroDeed::Ranged(ENEMY)).pools()[0], (3, true));
    assert_eq!(bout("", "small").end_round().pools()[1], (1, false));
    assert_eq!(bout("[house];vehicles_defend = true", "small").end_round().pools()[1], (3, false));
    assert_eq!(bout("", "droid").why_not(1, HeroDeed::Ranged(ENEMY)), Some(Reason::Peaceful(id(1))));
}

#[test]
fn a_pilot_may_recover_aboard_but_climbs_out_for_other_tasks() {
    let mut bout = aboard("", "jedi;stunned = true", "walker").token("C", 60, 0).enemy(51, -60, 0).start();
    assert_eq!(bout.does(1, HeroDeed::Recover).hero(1).ride, Some(VEHICLE));
    assert_eq!(bout.why_not(1, HeroDeed::PickUp(TOKEN)), Some(Reason::MustClimbOut(id(1))));
    assert_eq!(bout.why_not(1, HeroDeed::Melee(ENEMY)), Some(Reason::MustClimbOut(id(1))));
}

#[test]
fn a_vehicle_flips_tokens_and_a_trap_unseats_the_pilot() {
    let mut bout = aboard("", "jedi", "walker").token("down", 250, 0).start();
    let hero = bout.walk(70, 200, 0).reveal(Face::X).hero(1);
    assert_eq!((hero.ride, hero.trapped, hero.piece.at.x), (None, true, 250.0));
}

#[test]
fn moving_onto_an_empty_vehicle_boards_it_and_moving_off_leaves_it() {
    let mut bout = table("").red("jedi", 0, 0).red("droid", 0, 100).vehicle("fighter", 200, 0, None).start();
    let MoveMeaning::Act(board) = bout.game.read_move(&bout.moved(1, 190, 5)) else { panic!("not read") };
    assert_eq!((bout.act(board).hero(1).ride, bout.hero(1).actions), (Some(VEHICLE), 1));
    assert_eq!(bout.why_not(2, HeroDeed::Board(VEHICLE)), Some(Reason::Occupied(id(70))));
    assert_eq!(bout.why_not_walk(1, 600, 0), Some(Reason::TooFar(id(1))));
    assert_eq!(bout.walk(1, 400, 0).hero(1).ride, None);
    assert_eq!(bout.game.piece(VEHICLE).unwrap().at.x, 200.0);
}

#[test]
fn a_rider_leaves_its_speeder_behind_to_board_a_vehicle() {
    let position = |x| aboard("", "jedi", "speeder").vehicle("walker", x, 0, None).start();
    assert_eq!(
        position(400).why_not(1, HeroDeed::Board(id(71))),
        Some(Reason::OverAMove { hero: id(1), target: id(71) })
    );
    assert!(position(200).does(1, HeroDeed::Board(id(71))).game.pilot_of(VEHICLE).is_none());
}

#[test]
fn a_vehicle_itself_cannot_be_attacked() {
    assert_eq!(
        table(RIVALRY).red("jedi", 0, 0).vehicle("walker", 60, 0, None).start().why_not(1, HeroDeed::Ranged(VEHICLE)),
        Some(Reason::NotAFoe(id(70)))
    );
}

#[test]
fn an_officer_gives_one_free_action_a_turn_to_a_friend_within_a_stick_even_out_of_order() {
    let mut bout = table("")
        .red("small;officer = true", 0, 0)
        .red("jedi", 100, 0)
        .red("droid", 0, 300)
        .blue("jedi", 0, -90)
        .start();
    assert_eq!(bout.why_not(1, HeroDeed::Order(id(3))), Some(Reason::OverAStick { hero: id(1), target: id(3) }));
    assert_eq!(bout.why_not(1, HeroDeed::Order(id(4))), Some(Reason::NotASquadmate));
    assert_eq!(bout.why_not(1, HeroDeed::Order(id(1))), Some(Reason::NotASquadmate));
    bout.walk(2, 150, 0).walk(2, 200, 0).walk(1, 10, 0).does(1, HeroDeed::Order(id(2)));
    assert_eq!(bout.why_not_walk(1, 50, 0), Some(Reason::ExtraActionFirst));
    assert_eq!(bout.why_not_walk(2, 600, 0), Some(Reason::TooFar(id(2))));
    assert_eq!(bout.walk(2, 220, 0).hero(1).actions, 1);
    assert_eq!(bout.why_not(1, HeroDeed::Order(id(2))), Some(Reason::OrderGiven));
    assert!(bout.end_round().can(1, HeroDeed::Order(id(2))));
}

#[test]
fn a_stunned_or_trapped_officer_gives_no_orders() {
    for state in ["stunned", "trapped"] {
        let bout = table("").red(&format!("small;officer = true;{state} = true"), 0, 0).red("jedi", 100, 0).start();
        assert!(!bout.can(1, HeroDeed::Order(id(2))));
    }
}

#[test]
fn the_house_may_let_an_officer_order_itself() {
    let mut bout = table("[house];officers_order_themselves = true").red("jedi;officer = true", 0, 0).start();
    bout.walk(1, 100, 0).walk(1, 200, 0).does(1, HeroDeed::Order(id(1))).walk(1, 300, 0);
    assert_eq!(bout.game.turn, WhoseTurn::Player(BLUE));
}

#[test]
fn a_squad_leader_rerolls_any_kind_of_action() {
    let bout =
        table("").red("trooper;leader = true", 0, 0).red("trooper;trapped = true", 0, 60).enemy(51, 60, 0).start();
    for deed in [HeroDeed::Melee(ENEMY), HeroDeed::Ranged(ENEMY), HeroDeed::Rescue(id(2))] {
        assert_eq!(bout.clone().does(1, deed).pools()[0], (2, true));
    }
}

#[test]
fn a_scout_scans_one_token_within_a_stick_each_turn_for_free_and_in_private() {
    let mut bout = table("").red("droid;scout = true", 0, 0).token("down", 268, 0).token("down", 0, 269).start();
    assert_eq!(bout.why_not(1, HeroDeed::Scan(id(102))), Some(Reason::OverAStick { hero: id(1), target: id(102) }));
    assert!(matches!(
        bout.does(1, HeroDeed::Scan(TOKEN)).game.awaiting(),
        Awaiting::Reveal(Reveal { private: true, .. })
    ));
    assert_eq!(bout.input(Input::NotRevealed).hero(1).actions, 2);
    assert_eq!(bout.why_not(1, HeroDeed::Scan(TOKEN)), Some(Reason::AlreadyScanned));
    assert!(bout.end_round().can(1, HeroDeed::Scan(TOKEN)));
    assert!(
        !table("")
            .red("droid;scout = true;trapped = true", 0, 0)
            .token("down", 90, 0)
            .start()
            .can(1, HeroDeed::Scan(TOKEN))
    );
}

#[test]
fn what_a_scout_learns_shows_nowhere_and_guides_only_its_own_seat() {
    let scanned = |face| {
        let mut bout = table("")
            .red("droid;scout = true", 0, 0)
            .blue("jedi", 0, 20)
            .token("down", 150, 0)
            .token("down", -160, 0)
            .start();
        bout.does(1, HeroDeed::Scan(TOKEN)).reveal(face);
        bout
    };
    let mut credits = scanned(Face::C);
    let mut ambush = scanned(Face::A);
    assert_eq!((credits.game.view(), &credits.story), (ambush.game.view(), &ambush.story));
    let heading = |bout: &TestGame| bout.game.hint_for(id(0)).unwrap().moves.unwrap().at.x.signum();
    assert_eq!((heading(&credits), heading(&ambush)), (1.0, -1.0));
    assert_eq!(credits.act(Action::EndTurn).game.hint_for(id(2)), ambush.act(Action::EndTurn).game.hint_for(id(2)));
}

#[test]
fn heroes_attack_each_other_only_with_rivalry() {
    let position = |top| table(top).red("jedi", 0, 0).blue("jedi", 60, 0).red("jedi", 0, 60).start();
    assert_eq!(position("").why_not(1, HeroDeed::Melee(id(2))), Some(Reason::NotAFoe(id(2))));
    let mut bout = position(RIVALRY);
    assert_eq!(bout.why_not(1, HeroDeed::Melee(id(3))), Some(Reason::NotAFoe(id(3))));
    assert!(bout.does(1, HeroDeed::Melee(id(2))).succeed().hero(2).stunned);
    assert_eq!(bout.why_not(1, HeroDeed::Melee(id(2))), Some(Reason::NotAFoe(id(2))));
}

/// Blue has credits and a Walker, and Red has just stunned its pilot.
fn robbery() -> TestGame {
    let position = table(RIVALRY).red("jedi", 0, 0).blue("jedi", 100, 0).vehicle("walker", 100, 0, Some(2));
    let mut bout = position.token("C", 500, 500).start();
    bout.correct(Some(TOKEN), "Blue has won it").does(1, HeroDeed::Ranged(id(2))).succeed();
    bout
}

#[test]
fn drop_it_lays_credits_face_up_beside_the_victim_and_they_stop_scoring() {
    let mut bout = robbery();
    assert_eq!((bout.scores(), bout.act(Action::DropIt).scores()), ([0, 1], [0, 0]));
    assert_eq!(bout.hero(2).ride, Some(VEHICLE));
    let credits = bout.game.piece(TOKEN).unwrap();
    assert!(credits.kind == PieceKind::Token(Face::C) && bout.game.next_to(credits, &bout.hero(2).piece).within);
}

#[test]
fn get_out_puts_the_victim_beside_its_vehicle_and_rules_out_drop_it() {
    let mut bout = robbery();
    assert_eq!((bout.act(Action::GetOut).hero(2).ride, bout.scores()), (None, [0, 1]));
    assert_eq!(bout.game.check(&Action::DropIt), Err(Reason::NothingAsked));
    assert!(bout.can(1, HeroDeed::Board(VEHICLE)));
}
