//! Every game has something to cheer before its end.

use crate::*;

#[test]
fn every_game_ends_with_highlights_and_an_award_that_one_of_the_winners_figures_earned() {
    for rules in registry::GAMES {
        let setup = rules.compose(&rules.menu(&[]).suggest(2, &[])).unwrap();
        let mut simulation = Simulation::of(*rules, &setup, &[Strength::Best; 2], SeededRng::seeded(1)).unwrap();
        let events = simulation.by_ref().flat_map(|step| step.events);
        let moments: Vec<Moment> = events.filter_map(|event| event.note.moment.map(|moment| *moment)).collect();
        let story = Story::of(&moments, 2);
        assert!(!story.highlights.is_empty(), "{}", rules.name());
        for winner in simulation.outcome().unwrap().winners {
            assert!(!story.awards[winner].figure.is_empty(), "{}: {story:?}", rules.name());
        }
        let mut captures = moments.iter().filter(|moment| moment.kind == MomentKind::Capture);
        assert!(captures.all(|capture| capture.who.seat != capture.whom.seat), "{}", rules.name());
    }
}
