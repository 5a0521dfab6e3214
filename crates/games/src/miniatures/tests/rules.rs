use super::{hall, map};
use crate::skirmish::tests::{Action, Fact, Reason};
use crate::skirmish::{Ban, Shot};
use crate::{GameRules, Input, OddsQuery, Presentation, Purpose, Reroller, SeededRng, Strength, Tabletop, registry};

#[test]
fn a_squad_costs_at_most_100_points_from_one_faction_and_the_fringe() {
    let read = |cards: &[&str]| {
        let squad: String = cards.iter().map(|card| format!("[[player.character]]\ncard = '{card}'\n")).collect();
        registry::read(&format!("rules = 'miniatures'\n[[player]]\n{squad}"), &[], Purpose::Play)
            .map(drop)
            .map_err(|why| why.message)
    };
    assert_eq!([read(&["Jedi", "Jedi", "Hunter", "Wookiee"]), read(&["Thug"])], [Ok(()), Ok(())]);
    assert!(read(&["Jedi", "Jedi", "Hunter", "Captain"]).unwrap_err().contains("102 points"));
    assert!(read(&["Jedi", "Trooper"]).unwrap_err().contains("both Rebels and Imperials"));
}

#[test]
fn initiative_is_rolled_each_round_ties_reroll_and_the_winner_chooses() {
    let mut game = hall("", &["A A1", "a T8"]);
    assert_eq!(game.idle(1).roll(&[&[7], &[7]]).decider(), None);
    assert_eq!(game.roll(&[&[7], &[8]]).decider(), Some(1));
    assert!(game.act(Action::First(0)).go("A", "B1").is_ok());
}

#[test]
fn a_phase_is_two_activations_and_an_exhausted_side_is_skipped() {
    let mut game = hall("", &["A A1", "B A2", "C A3", "D A4", "E A5", "a T8"]);
    assert_eq!(game.pass("A").decider(), Some(0));
    assert_eq!(game.go("A", "B1").err(), Some(Reason::AlreadyActivated(0)));
    assert_eq!(game.pass("B").decider(), Some(1));
    assert_eq!(game.pass("a").pass("C").pass("D").decider(), Some(0));
    assert_eq!(game.pass("E").round, 2);
}

#[test]
fn a_character_moves_six_and_attacks_in_either_order_or_moves_twelve() {
    let fresh = || hall("", &["A A1", "B A8", "a T1"]);
    assert!(fresh().go("A", "G1").unwrap().attack("A", "a").is_ok());
    assert_eq!(fresh().go("A", "H1").unwrap().attack("A", "a").err(), Some(Reason::AlreadyActivated(0)));
    assert_eq!([fresh().cost("A", "M1"), fresh().cost("A", "N1")], [Some(12), None]);
    let mut game = fresh();
    game.attack("A", "a").unwrap().roll(&[&[2]]);
    assert_eq!([game.cost("A", "G1"), game.cost("A", "H1")], [Some(6), None]);
    assert_eq!(game.attack("A", "a").err(), Some(Reason::AttackSpent(0)));
}

#[test]
fn movement_cannot_straddle_an_attack() {
    let mut game = hall("", &["A A1", "B A8", "a T1"]);
    assert_eq!(
        game.go("A", "B1").unwrap().attack("A", "a").unwrap().roll(&[&[2]]).go("A", "C1").err(),
        Some(Reason::AlreadyActivated(0))
    );
}

#[test]
fn diagonals_count_two_and_rough_ground_doubles_the_cost() {
    let game = map(&["o%...", "%o...", ".%..."], "", &["A A1", "a E3"]);
    assert_eq!(["B1", "A2", "B2", "C1"].map(|to| game.cost("A", to)), [2, 2, 4, 3].map(Some));
    assert_eq!(map(&["....", "x...", ".x.."], "", &["A A1", "a D3"]).cost("A", "B2"), Some(2));
}

#[test]
fn no_diagonal_passes_a_wall_corner_and_pits_cannot_be_entered() {
    let game = map(&["....", "x...", ".x.."], "walls = ['B1 north']", &["A A1", "a D3"]);
    assert_eq!(["B2", "A2"].map(|to| game.cost("A", to)), [None, None]);
    assert!(game.shot("A", "a").is_ok());
}

#[test]
fn a_move_passes_allies_but_not_enemies_and_ends_alone() {
    let game = map(&["######", "......"], "", &["A A1", "B B1", "a D1"]);
    assert_eq!(["B1", "C1", "D1", "E1"].map(|to| game.cost("A", to)), [None, Some(2), None, None]);
}

#[test]
fn an_attack_hits_when_it_meets_the_defense_and_a_natural_1_always_misses() {
    let left =
        |card: &str, face| hall("", &[card, "a K1"]).attack("A", "a").unwrap().roll(&[&[face]]).of("a").hit_points;
    assert_eq!([left("A A1", 9), left("A A1", 10), left("A A1 attack=40", 1)], [30, 20, 30]);
}

#[test]
fn a_natural_20_always_hits_for_double_damage_but_undoubled_on_droids() {
    let left = |target: &str| hall("", &["A A1", target]).attack("A", "a").unwrap().roll(&[&[20]]).of("a").hit_points;
    assert_eq!([left("a K1 defense=50"), left("a K1 defense=50 droid=yes")], [10, 20]);
}

#[test]
fn real_dice_can_be_given_as_miss_hit_or_natural_20() {
    let left = |verdict| {
        hall("", &["A A1", "a K1"]).attack("A", "a").unwrap().play(Input::Verdict(verdict)).unwrap().of("a").hit_points
    };
    assert_eq!([0, 1, 2].map(left), [30, 20, 10]);
}

#[test]
fn a_defeated_character_leaves_at_once_and_the_last_side_standing_wins() {
    let mut game = hall("", &["A A1", "B A8", "a K1 hit_points=10", "b K8 hit_points=10"]);
    game.attack("A", "a").unwrap().roll(&[&[10]]);
    assert_eq!((game.pieces().len(), game.score(0), game.winners()), (3, 10, None));
    assert_eq!(game.attack("B", "b").unwrap().roll(&[&[10]]).winners(), Some(vec![0]));
}

#[test]
fn cover_adds_four_to_defense() {
    let left = |face| {
        map(&["######", "...o.."], "", &["A A1", "a F1"]).attack("A", "a").unwrap().roll(&[&[face]]).of("a").hit_points
    };
    assert_eq!([left(13), left(14)], [30, 20]);
}

#[test]
fn an_enemy_in_cover_must_be_nearest_but_farther_ones_in_the_open_stay_legal() {
    let rows = ["o.......", "........", "........", "...o...o"];
    let game = map(&rows, "", &["A A1", "a D1", "b H1", "c G4", "d A4"]);
    let allowed = |cover| Ok(Shot { adjacent: false, cover });
    assert_eq!(
        ["a", "b", "c", "d"].map(|enemy| game.shot("A", enemy)),
        [allowed(true), Err(Ban::Covered), allowed(false), allowed(true)]
    );
}

#[test]
fn nearest_counts_only_visible_enemies_and_goes_round_walls() {
    let game = map(&["......", "......", "....o."], "walls = ['A2:B2 north', 'B3 east']", &["A A1", "a E1", "b A3"]);
    assert_eq!((game.shot("A", "b"), game.shot("A", "a").is_ok()), (Err(Ban::Unseen), true));
    let round = map(&["...", "%%%", "..."], "walls = ['A1:B1 north']", &["A A1", "a A3"]);
    assert_eq!(round.situation().range(0, round.stance(1).unwrap()), 6);
}

#[test]
fn an_adjacent_enemy_must_be_the_target_and_has_no_cover() {
    let game = map(&[".o..", "...."], "", &["A A1", "a B2", "b D1"]);
    assert_eq!(
        [game.shot("A", "a"), game.shot("A", "b")],
        [Ok(Shot { adjacent: true, cover: false }), Err(Ban::Engaged)]
    );
}

#[test]
fn melee_needs_adjacency_which_no_wall_or_corner_gives() {
    let shot = |more, enemy| hall(more, &["A A1 melee=yes", enemy]).shot("A", "a").is_ok();
    assert!(
        shot("", "a B2")
            && !shot("", "a C1")
            && !shot("walls = ['A1 east']", "a B1")
            && !shot("walls = ['B1 north']", "a B2")
    );
    assert_eq!(hall("", &["A A1 damage=0", "a B1"]).shot("A", "a"), Err(Ban::Unarmed));
}

#[test]
fn combined_fire_adds_four_for_each_ally_without_using_the_phase() {
    let mut game = hall("", &["A A1", "B A3", "C A5", "D A7", "E A8", "a K4"]);
    game.act(Action::Attack { unit: 0, target: 5, combined: true }).act(Action::Help(1)).act(Action::Help(2));
    game.act(Action::Strike).roll(&[&[2]]).act(Action::EndTurn);
    assert!(game.of("a").hit_points == 20 && game.of("B").activated && game.of("C").activated);
    assert_eq!(game.decider(), Some(0));
}

#[test]
fn only_ready_shooters_who_see_the_target_combine_fire() {
    let figures = ["A A1", "B A2 melee=yes", "C A3 damage=0", "D A8", "E A4", "F A5", "a K4"];
    let mut game = hall("walls = ['A7 north', 'A8 east']", &figures);
    game.pass("E").act(Action::Attack { unit: 0, target: 6, combined: true });
    assert_eq!((1..6).filter(|ally| game.check(&Action::Help(*ally)).is_ok()).collect::<Vec<_>>(), [5]);
    let mut melee = hall("", &["A A1 melee=yes", "B A5", "a B1"]);
    assert_eq!(melee.act(Action::Attack { unit: 0, target: 2, combined: true }).decider(), None);
}

#[test]
fn leaving_a_square_beside_an_enemy_provokes_once_even_if_it_stays_adjacent_or_has_activated() {
    let mut game = hall("", &["A B1", "B A8", "a B2", "b T8"]);
    game.0.status[2].activated = true;
    assert_eq!(game.go("A", "C3").unwrap().decider(), Some(1));
    assert_eq!(game.strikes.len(), 1);
    assert_eq!(game.check(&Action::Help(3)), Err(Reason::NotNow));
    assert_eq!(game.act(Action::Strike).roll(&[&[10]]).of("A").hit_points, 20);
    assert!(game.attack("A", "a").is_ok());
}

#[test]
fn an_attack_of_opportunity_may_be_declined_and_a_fatal_one_ends_the_move() {
    let mut game = hall("", &["A B1 hit_points=10", "B A8", "a B2", "b A2", "c C2"]);
    game.go("A", "G1").unwrap().act(Action::Decline).act(Action::Strike).roll(&[&[10]]);
    assert!(game.strikes.is_empty() && game.stance(0).is_none() && game.decider() == Some(0));
}

#[test]
fn a_move_goes_round_an_enemy_when_that_costs_it_nothing() {
    let provokes = |to| !hall("", &["A A2", "a C1"]).go("A", to).unwrap().strikes.is_empty();
    assert_eq!(["E2", "G2", "B1"].map(provokes), [false, true, false]);
}

#[test]
fn the_force_rerolls_a_miss_once_a_turn_and_is_then_gone() {
    let mut game = hall("", &["A A1 force=2", "a K1"]);
    game.attack("A", "a").unwrap().roll(&[&[2]]).act(Action::Strike).roll(&[&[3]]);
    assert!(game.strikes.is_empty() && game.of("A").force == 1 && game.cost("A", "H1").is_none());
    assert_eq!(game.act(Action::EndTurn).idle(2).of("A").force, 1);
}

#[test]
fn the_force_makes_a_move_8_or_14() {
    let fresh = || hall("", &["A A1 force=1", "B A8", "a T1"]);
    assert_eq!(["M1", "O1"].map(|to| fresh().go("A", to).unwrap().of("A").force), [1, 0]);
    assert_eq!(fresh().cost("A", "P1"), None);
    assert_eq!(fresh().go("A", "I1").unwrap().attack("A", "a").unwrap().of("A").force, 0);
    assert_eq!(fresh().go("A", "J1").unwrap().attack("A", "a").err(), Some(Reason::AlreadyActivated(0)));
    assert_eq!(fresh().attack("A", "a").unwrap().roll(&[&[15]]).go("A", "I1").unwrap().of("A").force, 0);
}

#[test]
fn the_force_can_be_used_during_an_enemys_turn() {
    let mut game = hall("", &["A B1", "a B2 force=1"]);
    game.go("A", "G1").unwrap().act(Action::Strike).roll(&[&[2]]).act(Action::Strike).roll(&[&[12]]);
    assert_eq!((game.of("A").hit_points, game.of("a").force), (20, 0));
}

#[test]
fn a_door_is_a_wall_until_a_turn_ends_with_somebody_beside_it() {
    let mut game = hall("walls = ['D3:D8 east']\ndoors = ['D1:D2 east']", &["A B1", "B A2", "a K2"]);
    assert_eq!((game.shot("B", "a"), game.cost("A", "E1")), (Err(Ban::Unseen), None));
    assert!(game.go("A", "D1").unwrap().of("A").activated);
    assert_eq!((game.map().open_doors.len(), game.cost("B", "E2")), (2, Some(4)));
    game.idle(1).roll(&[&[9], &[1]]).act(Action::First(0)).go("A", "A1").unwrap();
    assert_eq!(game.map().open_doors.len(), 2);
    assert!(game.act(Action::EndTurn).map().open_doors.is_empty());
    assert_eq!(hall("doors = ['D1 east']", &["A E1", "a K2"]).map().open_doors.len(), 1);
}

#[test]
fn a_large_figure_squeezes_through_but_cannot_stop_where_it_does_not_fit() {
    let rows = ["..##...", "..##...", "......."];
    let game = map(&rows, "", &["A A1 large=yes", "a G3"]);
    assert_eq!(["B1", "C1", "D1", "E1"].map(|to| game.cost("A", to)), [None, None, None, Some(4)]);
    assert_eq!(map(&rows, "", &["A A1 large=yes", "a D1"]).cost("A", "E1"), None);
    assert_eq!(map(&["..#....", "..#....", "......."], "", &["A A1 large=yes", "a D2"]).cost("A", "F1"), None);
}

#[test]
fn a_large_figure_pays_the_worst_terrain_and_measures_from_its_nearest_square() {
    let game = map(&["..%....", "......."], "", &["A A1 large=yes", "a G2"]);
    assert_eq!(["B1", "C1"].map(|to| game.cost("A", to)), [Some(2), Some(3)]);
    assert_eq!(game.situation().range(0, game.stance(1).unwrap()), 5);
    assert!(hall("", &["A A1 large=yes melee=yes", "a C3"]).shot("A", "a").is_ok());
}

#[test]
fn commander_bonuses_reach_allies_in_range_but_never_droids_or_savages() {
    let left = |ally| {
        let mut game = hall("", &[ally, "B A1 command_attack=2 command_damage=10", "a T8"]);
        game.attack("A", "a").unwrap().roll(&[&[8]]).of("a").hit_points
    };
    assert_eq!(["A G1", "A H1", "A G1 droid=yes", "A G1 savage=yes"].map(left), [10, 30, 30, 30]);
    let mut guarded = hall("", &["A A1", "a K1", "b K3 command_defense=2 command_range=2"]);
    assert_eq!(guarded.attack("A", "a").unwrap().roll(&[&[11]]).of("a").hit_points, 30);
}

#[test]
fn a_commander_shares_force_points_but_not_with_droids() {
    let left = |ally| {
        hall("", &[ally, "B A2 force=2 command_force=yes", "a T8"]).go("A", "N1").ok().map(|game| game.of("B").force)
    };
    assert_eq!(["A A1", "A A1 droid=yes"].map(left), [Some(1), None]);
}

#[test]
fn ten_quiet_rounds_end_the_game_on_points_defeated() {
    let mut game = hall("", &["A A1", "a K1 hit_points=10", "b J4"]);
    game.attack("A", "a").unwrap().roll(&[&[10]]);
    assert_eq!(game.idle(10).winners(), None);
    assert_eq!(game.idle(1).winners(), Some(vec![0]));
}

#[test]
fn a_missed_attack_or_a_save_restarts_the_count() {
    let mut game = hall("", &["A A1", "a K1"]);
    game.idle(9).roll(&[&[9], &[1]]).act(Action::First(0)).attack("A", "a").unwrap().roll(&[&[2]]);
    assert_eq!(game.idle(10).winners(), None);
    let save = game.corrections(None).into_iter().find(|way| way.label.contains("save")).unwrap();
    assert_eq!(save.facts, [Fact::CountRestarted]);
}

#[test]
fn equal_points_go_to_whoever_is_nearest_the_centre_or_else_draw() {
    let winners = |more, enemy| hall(more, &["A H4", enemy]).idle(10).winners();
    assert_eq!(["a N5", "a L5", "a M5"].map(|enemy| winners("", enemy)), [Some(vec![0]), Some(vec![1]), Some(vec![])]);
    assert_eq!(hall("[house]\nround_limit = 2", &["A H4", "a N5"]).idle(2).winners(), Some(vec![0]));
}

#[test]
fn the_overlay_shows_sight_lines_with_chances_and_the_moves_that_provoke() {
    let mut game = map(&["........", "........", "........", "...o...o"], "", &["A A1", "a D1", "b H1", "c G4"]);
    assert_eq!(
        game.act(Action::Activate(0)).labels(),
        ["Free attack on the way", "35% in cover", "Cover, not nearest", "55%"]
    );
    assert_eq!(game.threats(game.map().foot(game.cell("A4"), false)).len(), 3);
}

#[test]
fn the_computer_finishes_the_wounded_and_hides_after_shooting() {
    let mut game = hall("walls = ['A2:C2 north']", &["A A1", "a N1", "b T2 hit_points=10"]);
    let plan = |game: &super::TestGame<_>| game.plan(Strength::Best, &mut SeededRng::seeded(0)).unwrap();
    assert_eq!(plan(&game).why, "A will shoot b, with a 55% chance to defeat it.");
    game.attack("A", "b").unwrap().roll(&[&[2]]);
    let hide = plan(&game);
    assert!(hide.why.ends_with("to be harder to hit.") && hide.moves.is_some(), "{}", hide.why);
}

#[test]
fn odds_allow_for_cover_rerolls_and_the_two_natural_rolls() {
    let odds = |attack, cover, reroll| {
        registry::find("miniatures").unwrap().odds(OddsQuery { attack, defense: 15, reroll, cover }).unwrap().chance
    };
    assert_eq!(
        [odds(5, false, None), odds(5, true, None), odds(i32::MAX, false, None), odds(i32::MIN, false, None)],
        [0.55, 0.35, 0.95, 0.05]
    );
    assert_eq!(odds(4, false, Some(Reroller::Attacker)), 0.75);
}

#[test]
fn the_expert_keeps_a_brawler_out_of_reach_to_get_the_first_blow_unless_nothing_has_happened_for_long() {
    let mut game = hall("", &["A A1 melee=true", "a T1 melee=true"]);
    let gap = |game: &super::TestGame<_>| {
        let plan = game.plan(Strength::Expert, &mut SeededRng::seeded(0)).unwrap();
        let enemy = game.map().foot(game.cell("T1"), false);
        plan.moves.unwrap().at.flat_distance_to(enemy) / game.map().board().cell_mm
    };
    assert!(gap(&game) > 7.5, "{}", gap(&game));
    game.0.quiet_rounds = 7;
    assert!(gap(&game) < 7.5, "{}", gap(&game));
}
