//! Battles, draws, Super Boosts and chains.

use super::super::state::Pending;
use super::*;

/// Red has landed on Blue, with a deck of these values of Speed and Power.
fn battle(cards: &[(u8, u8)]) -> Dash {
    let card = |(name, (speed, power))| format!("[[card]]\nname = \"{name}\"\nSpeed = {speed}\nPower = {power}\n");
    let mut game = race_with(&('A'..).zip(cards.iter().copied()).map(card).collect::<String>(), &[&[13], &[2]]);
    game.go(2, RED);
    game
}

impl Dash {
    /// Draws the first card of the pile.
    fn draw(&mut self) -> &mut Self {
        self.roll(&[1])
    }

    fn name_category(&mut self, category: usize) -> &mut Self {
        self.give(Input::Act(Action::Call(category)))
    }
}

#[test]
fn the_player_who_lands_draws_first_and_calls_and_d12_sees_only_their_own_card() {
    let mut game = battle(&[(7, 1), (3, 9), (5, 5)]);
    assert_eq!(game.throwers(), [0]);
    assert!(matches!(game.draw().awaiting(), Awaiting::Decide { seat: 0, .. }));
    let offers: Vec<_> = game.offers().into_iter().map(|offer| (offer.label, offer.odds.unwrap())).collect();
    assert_eq!(offers, [("Speed 7".into(), 1.0), ("Power 1".into(), 0.0)]);
    assert_eq!(game.cards.drawn.len(), 1);
    assert_eq!(game.name_category(0).throwers(), [1]);
}

#[test]
fn the_highest_value_wins_a_super_boost_of_ten_and_the_loser_stays() {
    let ends = |category| {
        let mut game = battle(&[(7, 1), (3, 9)]);
        assert!(game.draw().name_category(category).draw().carry().is_to_roll(1));
        (game.at(RED), game.at(BLUE), game.cards.discards.len())
    };
    assert_eq!([ends(0), ends(1)], [(25, 2, 2), (15, 12, 2)]);
}

#[test]
fn a_draw_brings_two_more_cards_in_the_same_category() {
    let mut game = battle(&[(4, 1), (4, 9), (2, 9), (3, 1)]);
    game.draw().name_category(0).draw();
    assert!(game.view().prompt.starts_with("A draw!"));
    assert_eq!(game.draw().draw().view().dice_result.unwrap(), "Speed: Red has 2 and Blue has 3.");
    assert_eq!(game.carry().at(BLUE), 12);
}

#[test]
fn d11_twenty_two_cards_supply_eleven_comparisons_and_are_then_reshuffled() {
    let mut game = race_with("", &[&[13], &[2]]);
    let mut piles = Vec::new();
    while piles.len() < 12 {
        if !matches!(game.pending.last(), Some(Pending::Battle { .. })) {
            game.steps[RED] = Some(13);
            game.steps[BLUE] = Some(2);
            game.evolve(&Fact::TurnBegan { seat: 0, round: 1 });
            game.go(2, RED);
        }
        if game.draw().cards.category.is_none() {
            game.name_category(0);
        }
        piles.push(game.draw().cards.pile.len());
    }
    assert_eq!(piles, [20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0, 20]);
}

#[test]
fn d11_draws_that_use_every_card_end_in_a_roll_off() {
    let mut game = battle(&[(4, 1), (4, 2), (4, 3), (4, 4), (4, 5)]);
    assert_eq!(game.draw().name_category(0).draw().draw().draw().throwers(), [0, 1]);
    assert_eq!(game.roll(&[3, 3]).roll(&[2, 6]).carry().at(BLUE), 12);
}

#[test]
fn d12_real_cards_need_only_the_two_values_or_who_won() {
    let landed = || race(&[&[13], &[2]]).go(2, RED).clone();
    assert!(matches!(landed().awaiting(), Awaiting::Chance(roll) if roll.by_hand() == Some(true)));
    assert_eq!(landed().roll(&[850, 90]).carry().at(RED), 25);
    assert_eq!(landed().roll(&[70, 70]).roll(&[1, 2]).carry().at(BLUE), 12);
    assert_eq!(landed().give(Input::Verdict(2)).holder_wins().at(BLUE), 12);
}

#[test]
fn the_programs_deck_is_drawn_on_screen_even_by_players_with_real_dice() {
    assert!(matches!(battle(&[(1, 2), (2, 1)]).awaiting(), Awaiting::Chance(roll) if roll.by_hand() == Some(false)));
}

#[test]
fn a_jump_onto_an_opponent_starts_a_battle() {
    assert_eq!(race(&[&[16], &[10]]).go(1, RED).carry().throwers(), [0, 1]);
}

#[test]
fn d7_a_token_sent_back_onto_another_colour_is_the_caller() {
    let mut game = race(&[&[8, 15], &[8]]);
    assert_eq!(game.go(1, RED).pick(BLUE).throwers(), [1, 0]);
    assert_eq!(game.caller_wins().at(BLUE), 12);
    assert!(game.is_to_roll(1));
}

#[test]
fn d4_a_boost_uses_no_action_space_unless_the_house_says_so() {
    let boosted =
        |head: &str| race_with(&format!("{REAL_CARDS}{head}"), &[&[19], &[7]]).go(1, RED).caller_wins().clone();
    assert!(boosted("").is_to_roll(1) && boosted("").at(RED) == 30);
    assert_eq!(boosted("[house]\nboosts_trigger_actions = true").carry().at(RED), 36);
}

#[test]
fn d5_a_battle_replaces_the_action_unless_the_house_says_so() {
    let landed = |head: &str| race_with(&format!("{REAL_CARDS}{head}"), &[&[16], &[4]]).go(1, RED).clone();
    assert!(landed("").holder_wins().is_to_roll(1));
    let both = "[house]\naction_after_battle = true";
    assert_eq!(landed(both).holder_wins().carry().at(RED), 23);
    assert!(landed(both).caller_wins().is_to_roll(1));
}

#[test]
fn d10_a_boost_onto_an_opponent_chains_with_the_winner_calling_even_out_of_turn() {
    let mut game = race(&[&[13], &[2], &[51]]);
    assert_eq!(game.go(2, RED).holder_wins().throwers(), [1, 2]);
    assert_eq!((game.turn, game.caller_wins().at(BLUE)), (0, 22));
    assert!(game.is_to_roll(1));
}

#[test]
fn d10_a_boost_can_win_the_game_out_of_turn() {
    assert_eq!(race(&[&[8], &[48]]).go(1, RED).holder_wins().winners(), Some(vec![1]));
}

#[test]
fn d8_a_boost_stops_short_of_a_full_space_and_may_battle_there() {
    let mut game = race(&[&[13, 25, 25], &[2, 11]]);
    game.go(2, RED).give(Input::Verdict(0));
    assert_eq!(game.view().prompt, "Super Boost! Move Red 1 on 10, to space 24, stopping short of a full space.");
    assert_eq!(game.carry().throwers(), [0, 1]);
}

#[test]
fn d12_the_lower_value_wins_where_any_card_says_so() {
    let deck =
        "[[card]]\nname = 'A'\nSpeed = 2\n'Weight (lower wins)' = 1\n[[card]]\nname = 'B'\nSpeed = 3\nweight = 9";
    let mut game = race_with(deck, &[&[13], &[2]]);
    game.go(2, RED).draw();
    let offers: Vec<_> = game.offers().into_iter().map(|offer| (offer.label, offer.odds.unwrap())).collect();
    assert_eq!(offers, [("Speed 2".into(), 0.0), ("Weight 1 (lower wins)".into(), 1.0)]);
    for strength in [Strength::Fair, Strength::Best] {
        assert_eq!(game.plan(strength, &mut SeededRng::seeded(1)).unwrap().action, Action::Call(1));
    }
    let result = game.name_category(1).draw().view().dice_result.unwrap();
    assert_eq!(result, "Weight (lower wins): Red has 1 and Blue has 9.");
    assert_eq!((game.carry().at(RED), game.at(BLUE)), (25, 2));
}

#[test]
fn a_stored_deck_that_marks_nothing_is_won_by_the_higher_value_whatever_its_headings() {
    let deck = "[[card]]\nname = 'A'\nWeight = 1\n[[card]]\nname = 'B'\nWeight = 9";
    let mut setup = setup_of(deck, &[&[13], &[2]]);
    setup.config["deck"]["categories"][0] = "Weight (lower wins)".into();
    assert_eq!(game_of(&setup).config.deck.as_ref().unwrap().record(1, 0, &[0]), (1, 0));
}
