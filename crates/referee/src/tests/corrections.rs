//! Putting things right by hand: which corrections are taken, and the ids of chips that are added.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;

const CREDITS: PieceKind = PieceKind::Token(Face::C);

impl Evening {
    /// The command of a correction, as it would come from a log: with nothing selected.
    fn correction(&mut self, piece: Option<PieceId>, words: &str) -> Command {
        let buttons = self.send(Command::Select(piece)).corrections;
        self.send(Command::Select(None));
        buttons.into_iter().find(|button| button.label.contains(words)).unwrap().command
    }

    fn add_by_hand(&mut self, at: (f64, f64)) -> PieceId {
        self.send(Command::Place(Piece::placed(PieceId::UNASSIGNED, CREDITS, spot(at))));
        self.referee().game().pieces().into_iter().find(|piece| piece.at == spot(at)).unwrap().id
    }

    /// Lays a chip that the game knows nothing of, and gives the referee's id for it.
    fn lay_spare(&mut self, at: (f64, f64)) -> PieceId {
        self.table.pieces.push(Piece::placed(PieceId(500 + self.table.pieces.len() as u32), CREDITS, spot(at)));
        self.look().idle.into_iter().find(|piece| piece.at.flat_distance_to(spot(at)) < 2.0).unwrap().id
    }

    #[track_caller]
    fn assert_refuses(&mut self, command: Command) {
        let logged = self.log.len();
        let game = self.referee().game().clone();
        assert!(!self.attempt(command));
        assert!(*self.referee().game() == game && self.log.len() == logged);
        assert!(self.view().notice.unwrap().contains("does not fit"));
    }
}

#[test]
fn facts_that_the_game_does_not_offer_are_refused() {
    let mut evening = Evening::new();
    let bonus = |points: i32| json!({"bonus": {"seat": 0, "points": points}});
    assert_eq!(evening.correction(None, "One point more for Red"), Command::Correct(vec![bonus(1)]));
    for facts in [vec![bonus(99)], vec![bonus(1), bonus(1)], vec![json!("nonsense")], Vec::new()] {
        evening.assert_refuses(Command::Correct(facts));
    }
    assert_eq!(evening.send(Command::Correct(vec![bonus(1)])).game.seats[0].score, 1);
}

#[test]
fn a_correction_that_no_longer_fits_is_refused() {
    let mut evening = Evening::ambushed();
    let caught = evening.correction(Some(ENEMY), "Red has caught");
    evening.send(caught.clone());
    evening.assert_refuses(caught);
}

#[test]
fn every_correction_on_offer_is_taken_without_its_selection() {
    for name in ["galactic-heroes", "loot", "miniatures", "heroscape", "dash"] {
        let start = GameStart::practice(&registry::built_in(name, &[], None).unwrap(), 1).unwrap();
        let mut evening = Evening::starting(start, Table::default());
        evening.attempt(Command::Roll);
        let pieces = evening.referee().game().pieces();
        for subject in [None, pieces.first(), pieces.last()] {
            let corrections = evening.referee().game().corrections(subject.map(|piece| piece.id));
            assert!(subject.is_none() || !corrections.is_empty(), "{name}");
            for correction in corrections {
                assert!(evening.clone().attempt(Command::Correct(correction.facts)), "{name}: {}", correction.label);
            }
        }
    }
}

#[test]
fn a_logged_correction_is_taken_when_the_table_is_measured_a_little_differently() {
    let won_back = |shift_mm: f64| {
        let mut table = laid_table();
        for piece in &mut table.pieces {
            piece.at.x += shift_mm;
        }
        let mut evening = Evening::of(GAME, table);
        let won = evening.correction(Some(TOKEN), "Red has won it");
        evening.send(won);
        evening.pocket(TOKEN).look();
        evening
    };
    let logged = won_back(0.0).correction(Some(TOKEN), "back on the table");
    won_back(300.0).assert_refuses(logged.clone());
    let mut rerun = won_back(2.0);
    rerun.send(logged);
    assert_eq!(rerun.known(TOKEN).unwrap().at.x, 402.0);
}

#[test]
fn chips_that_are_implied_seen_and_added_by_hand_never_share_an_id() {
    let trapped = GAME.replace("type = \"jedi\"", "type = \"jedi\", trapped = true");
    let mut evening = Evening::of(&trapped, laid_table());
    let mut ids = vec![PieceId::implied_by(LUKE)];
    for x in [100.0, 300.0, 500.0, 700.0] {
        ids.push(evening.lay_spare((x, 700.0)));
        ids.push(evening.add_by_hand((x, 60.0)));
    }
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len(), "{ids:?}");
    assert_eq!(evening.referee().game().pieces().iter().filter(|piece| piece.kind == CREDITS).count(), 4);
    let placed = |entry: &Entry| matches!(entry, Entry::Choice(Command::Place(piece)) if piece.id == ids[2]);
    assert!(evening.log.iter().any(placed), "the log has the id that was given");
}

#[test]
fn a_resumed_game_gives_no_id_that_its_log_has_used() {
    let mut evening = Evening::new();
    // As the last release numbered a chip that was added by hand.
    let old = PieceId(1_000_000);
    evening.send(Command::Place(Piece::placed(old, CREDITS, spot((100.0, 60.0)))));
    let added = evening.add_by_hand((300.0, 60.0));
    for id in [old, added] {
        let won = evening.correction(Some(id), "Red has won it");
        evening.send(won);
    }
    evening.resume();
    assert!(!evening.look().restoring);
    let new = [evening.lay_spare((500.0, 700.0)), evening.add_by_hand((700.0, 60.0))];
    assert!(!new.contains(&old) && !new.contains(&added), "{new:?}");
    assert_eq!(evening.view().game.seats[0].score, 2);
}

#[test]
fn a_logged_chip_keeps_its_id_though_vision_has_since_given_it_to_another() {
    let mut evening = Evening::new();
    let id = evening.lay_spare((500.0, 700.0));
    evening.send(Command::Place(Piece::placed(id, CREDITS, spot((100.0, 60.0)))));
    let idle = evening.look().idle;
    assert!(evening.is_near(id, (100.0, 60.0)) && idle.len() == 1 && idle[0].id != id, "{idle:?}");
}

#[test]
fn a_chip_that_an_old_log_brings_in_is_followed_under_its_old_id() {
    let mut evening = Evening::new();
    let old = PieceId(1_000_000);
    evening.lay_spare((250.0, 200.0));
    evening.send(Command::Place(Piece::placed(old, CREDITS, spot((250.0, 200.0)))));
    evening.table.pieces.pop();
    assert_eq!(evening.look().game.seats[0].score, 1, "Luke has picked it up");
}
