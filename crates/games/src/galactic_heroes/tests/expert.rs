//! What the expert does that a glance would not, and what it may not know.

use super::*;

fn expert(bout: &TestGame) -> Plan<Action> {
    bout.game.plan(Strength::Expert, &mut SeededRng::seeded(1)).unwrap()
}

#[test]
fn it_goes_by_what_its_own_scout_has_seen_and_never_by_what_another_has() {
    let mut has_used_its_own = false;
    for y in [-300, -150, 60, 150, 300] {
        let scanned = |face| {
            let position = bare_table("").red("trooper;scout = true", 0, 0).blue("trooper", 20, y);
            let mut bout = position.token("down", 200, 0).token("down", -210, 0).token("down", 0, 500).start();
            bout.does(1, HeroDeed::Scan(TOKEN)).reveal(face);
            bout
        };
        let [mut credits, mut trap] = [Face::C, Face::X].map(scanned);
        has_used_its_own |= expert(&credits) != expert(&trap);
        credits.act(Action::EndTurn);
        trap.act(Action::EndTurn);
        assert_ne!(credits.game, trap.game);
        assert_eq!(expert(&credits), expert(&trap));
    }
    assert!(has_used_its_own);
}

#[test]
fn it_climbs_into_a_fighter_to_take_on_enemies_that_it_could_not_beat_on_foot() {
    let bout = bare_table("").red("small", 0, 0).vehicle("fighter", 100, 0, None).token("down", 480, 0);
    let bout = bout.token("down", 480, 200).token("down", 700, 0).token("down", 700, 200).start();
    let boarding = Action::Do { hero: id(1), deed: HeroDeed::Board(id(70)) };
    assert_eq!(expert(&bout).action, boarding);
    assert_ne!(bout.game.plan(Strength::Best, &mut SeededRng::seeded(1)).unwrap().action, boarding);
}

#[test]
fn it_turns_a_token_over_from_the_side_that_leads_on_to_the_next() {
    let bout = bare_table("").red("jedi", 0, 0).token("down", 120, 0).token("down", 450, 0).start();
    assert!(expert(&bout).moves.unwrap().at.x > 120.0);
}
