//! Thousands of seeded games with every option and house rule mixed.

use super::*;
use crate::tests::suite;

/// Each switch under `[house]` is thrown one time in four.
fn any_house(mut setup: Setup, rng: &mut SeededRng) -> Setup {
    for setting in setup.config["house"].as_object_mut().unwrap().values_mut() {
        if let Some(on) = setting.as_bool().filter(|_| rng.below(4) == 0) {
            *setting = (!on).into();
        }
    }
    setup
}

/// Plays the game's own types, which is several times faster than through serde values.
fn play_through(seed: u64) {
    let mut rng = SeededRng::seeded(seed);
    let (setup, seats) = suite::any_setup(registry::GAMES[0], &mut rng);
    let Layout { setup, secrets } = any_house(setup, &mut rng).lay_out(&mut rng).unwrap();
    let players: Vec<_> =
        (0..seats).map(|_| *rng.pick(&[Strength::Random, Strength::Fair, Strength::Best]).unwrap()).collect();
    let mut game = TestGame::of(&setup).game;
    let chips = game.chips.len();
    for _ in 0..50_000 {
        let input = match game.awaiting() {
            Awaiting::Decide { seat, offers } => {
                assert_eq!(game.check(&rng.pick(&offers).unwrap().action), Ok(()), "seed {seed}");
                let action = game.plan(players[seat], &mut rng).unwrap().action;
                assert_eq!(game.check(&action), Ok(()), "seed {seed}");
                Input::Act(action)
            }
            Awaiting::Chance(roll) => roll.thrown(&mut rng),
            Awaiting::Reveal(reveal) => Input::Revealed { piece: reveal.pieces[0], face: secrets[&reveal.pieces[0]] },
            Awaiting::Chore(chore) => chore.as_asked(),
            Awaiting::Over(outcome) => {
                let won: i32 = game
                    .chips
                    .iter()
                    .filter(|chip| matches!(chip.place, ChipLocation::Won(_)))
                    .map(|chip| game.worth(chip))
                    .sum();
                return assert_eq!(
                    outcome.scores.iter().sum::<i32>(),
                    won + game.bonuses.iter().sum::<i32>(),
                    "seed {seed}"
                );
            }
        };
        for fact in game.resolve(input).iter() {
            game.evolve(fact);
        }
        assert_eq!(game.chips.len(), chips, "seed {seed}");
        for chip in &game.chips {
            let is_accounted_for = match chip.place {
                ChipLocation::With(holder) => game.piece(holder).is_some(),
                ChipLocation::Hoard => chip.is(Face::B) && game.unseen(Face::B) + game.pending.len() > 0,
                ChipLocation::Lost => chip.is(Face::X) || game.config.house.last_boss_escapes,
                ChipLocation::Table | ChipLocation::Won(_) => true,
            };
            assert!(is_accounted_for, "seed {seed}: {chip:?}");
        }
    }
    panic!("seed {seed} never ends");
}

#[test]
#[expect(clippy::disallowed_methods, reason = "thousands of games are shared out")]
fn games_end_and_tokens_are_conserved() {
    let games: u64 = 2_000 * std::env::var("TABLESIGHT_FUZZ").map_or(1, |times| times.parse().unwrap());
    std::thread::scope(|scope| {
        for first in 0..4 {
            scope.spawn(move || (first..games).step_by(4).for_each(play_through));
        }
    });
}

#[test]
fn each_strength_beats_the_one_below() {
    let setup = registry::built_in("galactic-heroes", &[], None).unwrap();
    for (weaker, stronger) in [(Strength::Random, Strength::Fair), (Strength::Fair, Strength::Best)] {
        let margin = |seed: u64| {
            let seat = seed as usize % 2;
            let players = if seat == 0 { [stronger, weaker] } else { [weaker, stronger] };
            let mut simulation = Simulation::new(&setup, &players, SeededRng::seeded(seed)).unwrap();
            simulation.by_ref().for_each(drop);
            let scores = simulation.outcome().unwrap().scores;
            (scores[seat] - scores[1 - seat]).signum()
        };
        assert!((0..60).map(margin).sum::<i32>() >= 12, "{stronger:?} against {weaker:?}");
    }
}
