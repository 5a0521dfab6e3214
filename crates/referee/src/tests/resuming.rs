//! Carrying on another day.

use tablesight_core::geometry::Lens;

use super::*;

/// Gives the table as the game left it, and takes up the log with nothing seen yet.
fn next_day() -> (Evening, AnyGame) {
    let mut evening = Evening::ambushed();
    let game = evening.referee().game().clone();
    evening.resume();
    evening.pocket(TOKEN);
    (evening, game)
}

#[test]
fn resuming_shows_a_ghost_for_every_piece_and_laying_them_is_no_move() {
    let (mut evening, game) = next_day();
    let pieces = std::mem::take(&mut evening.table.pieces);
    assert_eq!(wanted(&evening.look()).len(), game.pieces().len());
    for (mut piece, left) in pieces.into_iter().zip((0..game.pieces().len()).rev()) {
        // Each is first put down in the wrong place, and tokens get new ids.
        piece.id.0 += if piece.figure().is_some() { 0 } else { 50 };
        let id = piece.id;
        let at = piece.at;
        evening.table.pieces.push(piece);
        assert!(evening.put(id, (at.x, at.y + 90.0)).look().restoring);
        let view = evening.put(id, (at.x + 8.0, at.y)).look();
        assert_eq!((wanted(&view).len(), view.question), (left, None));
    }
    assert!(!evening.view().restoring && evening.actions_left(LUKE) == 1);
    evening.put(LUKE, (350.0, 60.0)).look();
    assert_eq!(evening.actions_left(LUKE), 0);
}

#[test]
fn pieces_left_standing_are_found_with_the_corner_cards_in_new_places() {
    let (mut evening, game) = next_day();
    let in_new_frame = |at: Spot| Spot::on_table(1150.0, 830.0).offset(3.0, at.x, at.y);
    for piece in &mut evening.table.pieces {
        piece.at = in_new_frame(piece.at);
    }
    evening.table.corners = [(0.0, 0.0), (1100.0, 0.0), (1150.0, 900.0), (-20.0, 850.0)].map(spot).into();
    let seen = Camera::looking(Lens::ordinary(1920, 1080), Spot::new(600.0, 400.0, 1300.0), spot((600.0, 400.0)), 0.0);
    evening.camera = Some(seen.clone());
    assert!(!evening.look().restoring);
    evening.assert_agreed();
    let luke = game.pieces()[0].at;
    let drawn = evening.view().camera.unwrap().pixel_of(luke).unwrap();
    assert!(drawn.distance_to(seen.pixel_of(in_new_frame(luke)).unwrap()) < 3.0);
}

#[test]
fn on_a_bare_table_the_game_is_centred_between_the_cards_however_they_are_numbered() {
    let (mut evening, _) = next_day();
    evening.table.corners = [(0.0, 0.0), (760.0, 0.0), (760.0, 1160.0), (0.0, 1160.0)].map(spot).into();
    evening.table.pieces.clear();
    let seen = Camera::looking(Lens::ordinary(1920, 1080), Spot::new(380.0, 580.0, 2000.0), spot((380.0, 580.0)), 0.0);
    evening.camera = Some(seen.clone());
    let view = evening.look();
    let drawn_through = view.camera.unwrap();
    for ghost in view.ghosts {
        let at = seen.spot_at(drawn_through.pixel_of(ghost.piece.at).unwrap(), 0.0).unwrap();
        assert!((0.0..760.0).contains(&at.x) && (0.0..1160.0).contains(&at.y), "{at:?}");
    }
}

#[test]
fn players_may_carry_on_with_pieces_still_missing() {
    let (mut evening, _) = next_day();
    evening.pocket(JANGO).look();
    let view = evening.press("Carry on");
    assert_eq!((view.restoring, wanted(&view)), (false, vec![JANGO]));
}
