use serde_json::json;

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceId, PieceKind, Scenery};

use super::*;
use crate::{Advice, Amendment, AnyGame, EnemyPlan, Input, Purpose, SeededRng, Setup, registry};

/// Model 1 against the computer's 51, with whatever else is written for them.
fn duel(ours: &str, theirs: &str, rest: &str) -> Setup {
    let text = format!(
        "rules = 'any'\n[[player]]\nmodel = [{{ figure = 1, {ours} }}]\n\
         [[player]]\ncomputer = true\nmodel = [{{ figure = 51, {theirs} }}]\n{rest}"
    );
    registry::read(&text, &[], Purpose::Advise).unwrap()
}

fn wall(x: u32, height_mm: u32) -> String {
    let far = x + 20;
    format!(
        "[[scenery]]\noutline = [[{x}, -100], [{far}, -100], [{far}, 100], [{x}, 100]]\nheight = '{height_mm} mm'\nstandable = false\n"
    )
}

fn plan_of(setup: &Setup) -> EnemyPlan {
    setup.advise().unwrap().enemies.remove(0)
}

fn moved(mut setup: Setup, plan: &EnemyPlan) -> Setup {
    setup.pieces.iter_mut().filter(|piece| piece.id == plan.piece).for_each(|piece| piece.at = plan.move_to.unwrap());
    setup
}

fn first_gap(setup: &Setup) -> Gap {
    setup.advise().unwrap().gaps[0]
}

#[test]
fn a_gap_runs_between_the_real_bases_as_they_face_and_counts_height() {
    let gap_mm = |ours: &str, theirs: &str| first_gap(&duel(ours, theirs, "")).range.mm;
    let small = "base = '25 mm', at = [0, 0]";
    for (theirs, mm) in [
        ("base = '25 mm', at = [227.2, 0]", 202.2),
        ("base = '60 x 35 mm oval', at = [100, 0]", 57.5),
        ("base = '60 x 35 mm oval', at = [100, 0], facing = 90", 70.0),
        ("base = '50 x 25 mm', at = [55, 52.5]", 37.5),
        ("base = '25 mm', at = [55, 0, 40]", 50.0),
        ("at = [10, 0]", 0.0),
    ] {
        assert!((gap_mm(small, theirs) - mm).abs() < 0.001, "{theirs}");
    }
}

#[test]
fn scenery_hides_a_model_gives_it_cover_or_is_seen_over() {
    let sight = |ours: &str, scenery: String| first_gap(&duel(ours, "at = [400, 0]", &scenery)).sight;
    assert_eq!(sight("at = [0, 0]", wall(350, 200)), Sight::Hidden);
    assert_eq!(sight("at = [0, 0]", wall(350, 20)), Sight::Cover);
    assert_eq!(sight("at = [0, 0]", wall(20, 20)), Sight::Clear);
    assert_eq!(sight("at = [0, 0], height = '500 mm'", wall(200, 200)), Sight::Clear);
    assert_eq!(sight("at = [0, 215]", wall(200, 200)), Sight::Cover);
}

#[test]
fn each_behaviour_does_as_it_says() {
    let gun = "move = '150 mm', ranges = { gun = '200 mm' }";
    let after = |at: u32, behaviour: &str| {
        let setup = duel("at = [0, 0]", &format!("at = [{at}, 0], {gun}, behaviour = '{behaviour}'"), "");
        let plan = plan_of(&setup);
        (plan.move_to.map(|_| first_gap(&moved(setup, &plan)).range.mm.round()), plan.attacks)
    };
    assert_eq!(after(200, "advance"), (None, true));
    assert!(matches!(after(332, "advance"), (Some(194.0..=197.0), true)));
    assert_eq!(after(532, "advance"), (Some(350.0), false));
    assert_eq!(after(132, "rush"), (Some(0.0), true));
    assert_eq!(after(232, "rush"), (Some(50.0), true));
    assert_eq!(after(532, "hold"), (None, false));
    assert!(matches!(after(132, "skirmish"), (Some(194.0..=197.0), true)));
}

#[test]
fn a_skirmisher_takes_cover_before_distance() {
    let setup =
        duel("at = [0, 0]", "at = [200, 160], ranges = { gun = '300 mm' }, behaviour = 'skirmish'", &wall(200, 20));
    let plan = plan_of(&setup);
    assert!(plan.attacks && plan.reason.contains("takes cover"), "{plan:?}");
    assert_eq!(first_gap(&moved(setup, &plan)).sight, Sight::Cover);
}

#[test]
fn a_tie_is_told() {
    let mut setup = duel("at = [0, 0]", "at = [300, 0]", "");
    setup.pieces.insert(1, Piece::placed(PieceId(2), PieceKind::Figure(2), Spot::on_table(602.0, 0.0)));
    let plan = plan_of(&setup);
    assert_eq!((plan.target, &plan.tied_with[..]), (Some(PieceId(1)), &[PieceId(2)][..]));
    assert!(plan.reason.contains("tie with Model 2"));
}

fn assert_is_legal(setup: &Setup, advice: &Advice, plan: &EnemyPlan) {
    let (mover, to) = (advice.piece(plan.piece).unwrap(), plan.move_to.unwrap());
    let way: Vec<Spot> = [mover.piece.at].into_iter().chain(plan.by_way_of.clone()).chain([to]).collect();
    assert!(way.windows(2).map(|leg| leg[0].distance_to(leg[1])).sum::<f64>() < 150.001, "{plan:?}");
    let meets = |wall: &Scenery| way.windows(2).any(|leg| wall.outline.meets(leg[0], leg[1]));
    assert!(!setup.terrain.scenery.iter().any(meets), "{plan:?}");
    let mut others = advice.pieces.iter().filter(|other| other.piece.id != plan.piece);
    assert!(others.all(|other| mover.footprint().moved_to(to).gap_to(&other.footprint()) > 0.0), "{plan:?}");
}

#[test]
fn a_rusher_gets_round_any_walls_and_friends_without_crossing_or_stopping_on_one() {
    for seed in 0..60 {
        let rng = &mut SeededRng::seeded(seed);
        let base = ["25 mm", "50 x 25 mm", "60 x 35 mm oval"][seed as usize % 3];
        let mut setup =
            duel("at = [0, 0]", &format!("at = [900, 0], base = '{base}', move = '150 mm', behaviour = 'rush'"), "");
        for index in 0..4_u8 {
            let x = 170.0 + 170.0 * f64::from(index);
            let middle = Spot::on_table(x, rng.between(-100.0, 100.0));
            let outline = Polygon::rectangle(middle, rng.between(1.4, 1.7), rng.between(100.0, 400.0), 15.0);
            setup.terrain.scenery.push(Scenery { outline, height_mm: 60.0, standable: false });
            let friend = Spot::on_table(x - 85.0, rng.between(-150.0, 150.0));
            setup.pieces.push(Piece::placed(PieceId::of_figure(60 + index), PieceKind::Figure(60 + index), friend));
        }
        for _ in 0..16 {
            let advice = setup.advise().unwrap();
            let Some(plan) = advice.enemies.first().filter(|plan| plan.move_to.is_some()) else { break };
            assert_is_legal(&setup, &advice, plan);
            setup = moved(setup, plan);
        }
        assert!(first_gap(&setup).range.mm <= 2.0, "seed {seed}: {:?} {:?}", plan_of(&setup), setup.pieces[1].at);
    }
}

#[test]
fn a_squad_is_checked_as_a_chain_and_a_marker_knows_who_is_at_it() {
    let models = [0, 80, 160, 400].map(|x| format!("{{ figure = {}, squad = 'Rifles', at = [{x}, 0] }}", 1 + x / 80));
    let text = format!("rules = 'any'\nmarker = [{{ at = [400, 100] }}]\n[[player]]\nmodel = [{}]", models.join(","));
    let setup = registry::read(&text, &[], Purpose::Advise).unwrap();
    let advice = setup.advise().unwrap();
    let position = Position::of(&advice.pieces, &setup.terrain);
    let [squad] = &position.squads(50.8)[..] else { panic!() };
    assert_eq!(Vec::from_iter(squad.strays.iter().map(|stray| &*stray.name)), ["Model 6"]);
    let near = position.near(advice.pieces.last().unwrap(), 76.2);
    assert!(matches!(&near[..], [(model, range)] if model.name == "Model 6" && range.mm == 64.0));
}

#[test]
fn a_side_is_run_one_model_at_a_time_and_the_facts_replay() {
    let mut setup = duel("at = [0, 0]", "at = [330, 0], ranges = { gun = '200 mm' }", "");
    setup.pieces.push(Piece::placed(PieceId(52), PieceKind::Figure(52), Spot::on_table(0.0, 900.0)));
    let mut game = setup.start().unwrap();
    let act = |game: &mut AnyGame, action: Action| game.play(&Input::Act(json!(action))).unwrap();
    let mut events = act(&mut game, Action::Run(1));
    assert_eq!(game.view().prompt, "Model 51 walks here and attacks Model 1, the nearest: gun.");
    let piece = Piece { at: plan_of(&setup).move_to.unwrap(), ..setup.pieces[1].clone() };
    events.extend(game.amend(&Amendment::Place(piece)));
    assert!(events.iter().any(|event| event.note.text == "Model 51 attacks Model 1."));
    assert!((game.view().pieces[1].model.as_ref().unwrap().moved_mm() - 102.0).abs() < 2.0);
    events.extend(act(&mut game, Action::Casualty { piece: PieceId(1), is_fallen: true }));
    assert_eq!(game.view().prompt, "Model 52 stands still: it has no enemy.");
    events.extend([Action::Next, Action::NewTurn].into_iter().flat_map(|action| act(&mut game, action)));
    assert_eq!((game.view().active, game.view().pieces[1].model.as_ref().unwrap().moved_mm()), (None, 0.0));
    let mut again = setup.start().unwrap();
    events.iter().for_each(|event| drop(again.apply(&event.fact).unwrap()));
    assert_eq!(again, game);
}

#[test]
fn a_mistake_in_a_roster_is_named_with_its_line() {
    for (model, words) in [
        ("figure = 100", "1 to 99"),
        ("figure = 1 }, { figure = 1", "twice"),
        ("figure = 1, base = 32", "no unit"),
        ("figure = 1, behaviour = 'rash'", "rush"),
        ("figure = 1, facing = nan", ""),
        ("figure = 1, ranges = { gun = 'far' }", "not a length"),
    ] {
        let problem =
            registry::read(&format!("rules = 'any'\n[[player]]\nmodel = [{{ {model} }}]"), &[], Purpose::Play)
                .unwrap_err();
        assert!(problem.line == Some(3) && problem.message.contains(words), "{problem}");
    }
}

#[test]
fn a_sheet_gives_the_same_roster_however_it_was_saved() {
    let clean = "Figure,Name,Side,Base,Move,Rifle\n1,Zoë,Red,32 mm,6 in,24 in\n2,Rider,Red,60 x 35 mm oval,10 in,\n51,Hound,Blue,25 mm,8 in,";
    let untidy = "My army;;\r\n\r\nNo.;NAME;Points;Player;Base (mm);Move (in);Rifle (in)\r\n1;Zoë;20;Red;32;6;24\r\n\
                  2,0; Rider ;35;;60x35 mm oval;10;-\r\n51;Hound;9;Blue;25;8;\r\nTotal;;64\r\n";
    let (roster, notes) = Roster::from_sheet(clean.as_bytes()).unwrap();
    assert_eq!((roster.sides.len(), roster.card(1).1.bands()[0].0, notes.len()), (2, "Rifle", 0));
    let (same, notes) = Roster::from_sheet(untidy.as_bytes()).unwrap();
    assert_eq!((same, notes.len()), (roster, 2));
    let problem = Roster::from_sheet(clean.replace("10 in", "10").as_bytes()).unwrap_err();
    assert!(problem.line == Some(3) && problem.message.contains("no unit"), "{problem}");
}

#[test]
fn a_piece_that_is_no_model_is_called_a_marker() {
    let mut setup = duel("at = [0, 0]", "at = [400, 0]", "");
    setup.pieces.push(Piece::placed(PieceId::FIRST_FREE, PieceKind::Centre, Spot::on_table(200.0, 50.0)));
    let pieces = setup.advise().unwrap().pieces;
    assert_eq!(pieces.iter().find(|view| view.piece.id == PieceId::FIRST_FREE).unwrap().name, "Marker");
}
