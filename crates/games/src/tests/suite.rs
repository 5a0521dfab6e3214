//! Properties that hold for every game, checked on seeded games with the menu's options mixed at random.

use tablesight_core::geometry::Spot;
use tablesight_core::table::Piece;

use crate::*;

/// A game from the menu, with any number of seats, any squads and each option ticked one time in three.
pub fn any_setup(rules: &dyn Rules, rng: &mut SeededRng) -> (Setup, usize) {
    let all = rules.menu(&[]).options.into_iter();
    let options: Vec<_> = all.map(|option| option.name).filter(|_| rng.below(3) == 0).collect();
    let menu = rules.menu(&options);
    let seats = menu.seats.start() + rng.below(menu.seats.clone().count());
    let mut choices = menu.suggest(seats, &options);
    for seat in 0..seats {
        choices.give(seat, rng.pick(&menu.squads).unwrap());
    }
    (rules.compose(&choices).unwrap_or_else(|problem| panic!("{choices:?}: {problem}")), seats)
}

/// Plays one game for each seed. About one step in `probe_every` is examined closely.
pub fn examine(rules: &dyn Rules, seeds: std::ops::Range<u64>, probe_every: usize) {
    for seed in seeds {
        let mut rng = SeededRng::seeded(seed);
        let (setup, seats) = any_setup(rules, &mut rng);
        let strengths = [Strength::Random, Strength::Fair, Strength::Best];
        let players: Vec<_> = (0..seats).map(|_| *rng.pick(&strengths).unwrap()).collect();
        let mut simulation = Simulation::of(rules, &setup, &players, SeededRng::stream(seed, 1)).unwrap();
        let laid = &simulation.layout().setup;
        let faults: Vec<_> =
            rules.inspect(laid).unwrap().into_iter().filter(|check| !check.ok).map(|check| check.text).collect();
        assert!(faults.is_empty(), "seed {seed}: a freshly laid table fails its own checks: {faults:?}");

        let stored: Setup = serde_json::from_str(&serde_json::to_string(laid).unwrap()).unwrap();
        let mut replayed = rules.start(&stored).unwrap();
        let mut stale = Vec::new();
        let mut last = None;
        for step in simulation.by_ref() {
            if rng.below(probe_every) == 0 {
                probe(&replayed, &stale, &mut rng);
            }
            for event in step.events {
                let fact = serde_json::from_str(&event.fact.to_string()).unwrap();
                assert_eq!(replayed.apply(&fact).unwrap(), event, "seed {seed}");
                assert!(!event.note.text.is_empty(), "seed {seed}: {event:?}");
                last = event.note.marker.or(last);
            }
            stale.push(step.input);
        }
        let outcome =
            simulation.outcome().unwrap_or_else(|| panic!("seed {seed} never ends: {:?}", replayed.awaiting()));
        assert_eq!(&replayed, simulation.game(), "seed {seed}: the facts do not rebuild the game");
        assert_eq!((outcome.scores.len(), last), (seats, Some(TimelineMarker::Winner)), "seed {seed}");
        assert!(outcome.winners.iter().all(|seat| *seat < seats), "seed {seed}");
    }
}

/// Tries, on copies of one state, all that players might do in it.
fn probe(game: &AnyGame, stale: &[Input], rng: &mut SeededRng) {
    is_sound(game);
    for input in offered(game, rng) {
        let mut after = game.clone();
        after.play(&input).unwrap_or_else(|refusal| panic!("{input:?} is offered but refused: {refusal}"));
        is_sound(&after);
    }
    let pieces = game.pieces();
    let moved = rng.pick(&pieces).map(|piece| {
        let at = Spot::on_table(rng.between(-100.0, 1200.0), rng.between(-100.0, 800.0));
        Piece { at, ..piece.clone() }
    });
    let mut inputs: Vec<Input> = (0..6).filter_map(|_| rng.pick(stale).cloned()).collect();
    if let Some(MoveMeaning::Act(action)) = moved.as_ref().map(|piece| game.read_move(piece)) {
        inputs.push(Input::Act(action));
    }
    for input in inputs {
        let mut after = game.clone();
        if let Err(refusal) = after.play(&input) {
            assert!(!refusal.0.is_empty() && after == *game, "{input:?} was refused badly");
            after.allow(&input).ok();
        }
        plays_on(after, rng);
    }
    for amendment in moved.iter().flat_map(|piece| [Amendment::Place(piece.clone()), Amendment::Remove(piece.id)]) {
        let mut after = game.clone();
        after.amend(&amendment);
        plays_on(after, rng);
    }
    for piece in [None, moved.map(|piece| piece.id)] {
        if let Some(correction) = rng.pick(&game.corrections(piece)) {
            let mut after = game.clone();
            after.correct(correction).unwrap();
            plays_on(after, rng);
        }
    }
}

fn offered(game: &AnyGame, rng: &mut SeededRng) -> Vec<Input> {
    match game.awaiting() {
        Awaiting::Decide { offers, .. } => offers.into_iter().map(|offer| Input::Act(offer.action)).collect(),
        Awaiting::Chance(roll) => (0..roll.verdicts.len()).map(Input::Verdict).chain([roll.thrown(rng)]).collect(),
        Awaiting::Reveal(Reveal { pieces, answers, .. }) => {
            let faces = answers.iter().map(|answer| Input::Revealed { piece: pieces[0], face: answer.face });
            faces.chain([Input::NotRevealed]).collect()
        }
        Awaiting::Chore(chore) => vec![chore.as_asked()],
        Awaiting::Over(_) => Vec::new(),
    }
}

/// Nothing that players do may leave a game with no way forward.
fn plays_on(mut game: AnyGame, rng: &mut SeededRng) {
    is_sound(&game);
    for _ in 0..3 {
        let inputs = offered(&game, rng);
        let Some(input) = rng.pick(&inputs) else { return };
        game.play(input).unwrap_or_else(|refusal| panic!("{input:?} is offered but refused: {refusal}"));
    }
}

fn is_sound(game: &AnyGame) {
    let view = game.view();
    let pieces = game.pieces();
    assert!(!view.prompt.is_empty());
    for (index, piece) in pieces.iter().enumerate() {
        assert!(piece.at.distance_to(Spot::default()).is_finite(), "{piece:?}");
        assert!(pieces[..index].iter().all(|other| other.id != piece.id), "{piece:?} is on the table twice");
    }
    assert_eq!(without_words(game.awaiting()), game.request());
    let is_chance = |odds: f64| (-1e-9..=1.0 + 1e-9).contains(&odds);
    match game.awaiting() {
        Awaiting::Decide { seat, offers } => {
            assert!(seat < view.seats.len() && !offers.is_empty());
            assert!(
                offers.iter().all(|offer| !offer.label.is_empty() && offer.odds.is_none_or(is_chance)),
                "{offers:?}"
            );
        }
        Awaiting::Chance(roll) => {
            let total: Option<f64> = roll.verdicts.iter().map(|verdict| verdict.odds).sum();
            assert!(roll.verdicts.is_empty() || total.is_none_or(|total| (total - 1.0).abs() < 1e-9), "{roll:?}");
        }
        Awaiting::Reveal(reveal) => assert!(!reveal.pieces.is_empty()),
        Awaiting::Chore(chore) => assert!(!chore.task.pieces().is_empty()),
        Awaiting::Over(_) => {}
    }
}

fn without_words(awaited: Awaiting) -> Request {
    match awaited {
        Awaiting::Decide { seat, .. } => Request::Decision(seat),
        Awaiting::Chance(roll) => Request::Roll(roll.request()),
        Awaiting::Reveal(reveal) => Request::Reveal(reveal.pieces),
        Awaiting::Chore(chore) => Request::Chore(chore.task),
        Awaiting::Over(outcome) => Request::Over(outcome),
    }
}

/// Plays by the rules alone, as a search would, and holds the buttons against the legal actions on the way.
fn plays_without_words<G: GameSetup + Presentation>(definition: &Definition<G>)
where
    Definition<G>: Rules,
{
    for seed in 0..8 {
        let mut rng = SeededRng::seeded(seed);
        let (setup, _) = any_setup(definition, &mut rng);
        let Layout { setup, secrets } = definition.lay_out(&setup, &mut rng).unwrap();
        let mut game = G::start(setup.read_config().unwrap(), &setup);
        for _ in 0..400 {
            let legal = game.legal_actions();
            assert_eq!(legal.is_empty(), !matches!(game.request(), Request::Decision(_)), "seed {seed}");
            if let Awaiting::Decide { offers, .. } = game.awaiting() {
                assert!(offers.iter().all(|offer| legal.contains(&offer.action)), "seed {seed}: {offers:?}");
            }
            for action in &legal {
                assert_eq!(game.check(action), Ok(()), "seed {seed}: {action:?}");
            }
            let input = match game.request() {
                Request::Decision(_) => Input::Act(rng.pick(&legal).unwrap().clone()),
                Request::Roll(roll) => roll.thrown(&mut rng),
                Request::Reveal(tokens) => Input::Revealed { piece: tokens[0], face: secrets[&tokens[0]] },
                Request::Chore(task) => task.as_asked(),
                Request::Over(_) => break,
            };
            for fact in game.resolve(input) {
                game.evolve(&fact);
            }
        }
    }
}

#[test]
fn every_legal_action_is_taken_and_every_button_is_legal() {
    plays_without_words(&galactic_heroes::DEFINITION);
    plays_without_words(&miniatures::DEFINITION);
    plays_without_words(&heroscape::DEFINITION);
    plays_without_words(&dash::DEFINITION);
}

#[test]
fn a_stored_name_is_read_on_one_line_and_cut_short() {
    for rules in registry::GAMES {
        let mut choices = rules.menu(&[]).suggest(2, &[]);
        choices.seats[0].name = "Someone".into();
        choices.seats[0].members[0].name = "Someone".into();
        let stored = serde_json::to_string(&rules.compose(&choices).unwrap()).unwrap();
        let unruly: Setup = serde_json::from_str(&stored.replace("Someone", &r"two\n lines ".repeat(99))).unwrap();
        let laid = unruly.lay_out(&mut SeededRng::seeded(1)).unwrap().setup;
        let view = laid.start().unwrap().view();
        for name in [&view.seats[0].name, &view.pieces[0].name] {
            assert!(
                name.starts_with("two lines two") && name.len() == 2 * tablesight_core::text::LONGEST_NAME,
                "{name}"
            );
        }
    }
}

#[test]
fn every_game_keeps_the_promises_of_the_interface() {
    for rules in registry::GAMES.iter().chain([&crate::testing::track::TRACK]) {
        examine(*rules, 0..24, 40);
    }
}

#[test]
fn one_seed_gives_one_game() {
    for name in registry::built_in_names() {
        let setup = registry::built_in(name, &[], None).unwrap();
        let players = vec![Strength::Fair; setup.start().unwrap().view().seats.len()];
        let play = |seed| Simulation::new(&setup, &players, SeededRng::seeded(seed)).unwrap().collect::<Vec<_>>();
        assert!(play(7) == play(7) && play(7) != play(8), "{name}");
    }
}

#[test]
fn the_expert_gives_a_legal_plan_with_a_reason_in_one_sentence_and_the_same_one_for_a_seed() {
    for rules in registry::GAMES {
        for seed in 0..4 {
            let mut rng = SeededRng::seeded(seed);
            let (setup, seats) = any_setup(*rules, &mut rng);
            let mut simulation = Simulation::of(*rules, &setup, &vec![Strength::Fair; seats], rng.clone()).unwrap();
            let mut positions = Vec::new();
            while simulation.next().is_some() {
                positions.push(simulation.game().clone());
            }
            positions.retain(|game| matches!(game.request(), Request::Decision(_)));
            for hint in positions.iter().step_by(5).filter_map(AnyGame::hint) {
                assert!(hint.why.ends_with('.') && !hint.why.contains(". "), "{}", hint.why);
            }
            for game in (0..3).filter_map(|_| rng.pick(&positions)) {
                let plan = game.hint_by(Strength::Expert, None).unwrap();
                assert_eq!(game.check(&Input::Act(plan.action.clone())), Ok(()), "{}", plan.why);
                assert!(plan.why.ends_with('.') && !plan.why.contains(". "), "{}", plan.why);
                assert_eq!(game.hint_by(Strength::Expert, None), Some(plan));
            }
        }
    }
}
