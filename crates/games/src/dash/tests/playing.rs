//! The computer's play.

use super::*;

fn plan(game: &Dash, strength: Strength) -> Plan<Action> {
    game.plan(strength, &mut SeededRng::seeded(0)).unwrap()
}

fn share_won(players: [Strength; 2], games: u64) -> f64 {
    let setup = registry::built_in("dash", &[], None).unwrap();
    let won = |game: &u64| {
        let mut race = game_of(&setup);
        let mut rng = SeededRng::stream(1, *game);
        loop {
            let input = match race.awaiting() {
                Awaiting::Decide { seat, .. } => Input::Act(race.plan(players[seat], &mut rng).unwrap().action),
                Awaiting::Chance(roll) => roll.thrown(&mut rng),
                Awaiting::Chore(chore) => chore.as_asked(),
                _ => return race.winners() == Some(vec![1]),
            };
            race.give(input);
        }
    };
    (0..games).filter(won).count() as f64 / games as f64
}

#[test]
fn the_computer_says_why_it_moves() {
    let why = |steps: &[&[LaneStep]], face| plan(race(steps).roll(&[face]), Strength::Best).why;
    assert_eq!(why(&[&[0, 14], &[0]], 3), "Move Red 2 to space 17, because R2-D2 then takes it 6 further.");
    assert_eq!(why(&[&[0, 56], &[0]], 2), "Move Red 2 to the Falcon, because that is the exact roll it needs.");
    assert!(why(&[&[0, 13], &[2]], 2).contains("battles Blue 5"));
}

#[test]
fn the_computer_calls_the_category_that_beats_most_cards_not_its_largest_number() {
    let card = |name, height, wits| format!("[[card]]\nname = \"{name}\"\nHeight = {height}\nWits = {wits}\n");
    let mut game = race_with(&[card("A", 100, 9), card("B", 180, 2), card("C", 200, 3)].concat(), &[&[13], &[2]]);
    game.go(2, RED).roll(&[1]);
    assert_eq!(plan(&game, Strength::Best).why, "Call Wits 9, because it beats 2 of the 2 cards left (100%).");
}

#[test]
fn a_hint_for_one_token_is_about_that_token() {
    let mut game = race(&[&[0, 14], &[0]]);
    game.roll(&[3]);
    let hint = DashBot.plan(&game, Strength::Best, Some(game.piece(RED).id), &mut SeededRng::seeded(0)).unwrap();
    assert_eq!(hint.action, Action::Move { token: RED, to: 3, at: None });
}

#[test]
fn thoughtful_play_beats_chance() {
    for strength in [Strength::Fair, Strength::Best] {
        let share = share_won([Strength::Random, strength], 30);
        assert!(share >= 0.7, "{strength:?} wins {share}");
    }
}
