//! A game in play calls nothing that an unseen figure could change.

use tablesight_core::observation::Notice;
use tablesight_games::Shape;

use super::*;

fn look_with(evening: &mut Evening, notice: Notice<VisionFrame>) -> View {
    let revision = evening.session.observation().revision + 1;
    let observation = Observation { notices: vec![notice], ..observation_of(&evening.table, revision) };
    let effects = evening.session.observe(&observation).unwrap();
    evening.carry_out(effects);
    evening.view()
}

fn aims(view: &View) -> usize {
    view.game.marks.iter().filter(|mark| matches!(mark.shape, Shape::Line(..))).count()
}

#[test]
fn a_poor_picture_that_shows_every_figure_withholds_nothing() {
    let view = look_with(&mut Evening::ambushed(), Notice::TooBright);
    assert_eq!(aims(&view), 1);
    assert!(view.buttons.iter().all(|button| !button.too_close_to_call));
}

#[test]
fn an_unseen_hero_has_no_range_called_and_no_enemy_aims() {
    let mut evening = Evening::ambushed();
    let view = look_with(evening.cover(LUKE), Notice::TooBright);
    assert_eq!(aims(&view), 0);
    let attacks = view.buttons.iter().filter(|button| button.actor == Some(LUKE) && button.target == Some(ENEMY));
    assert_eq!(attacks.map(|button| button.too_close_to_call).collect::<Vec<_>>(), [true, true]);
}

#[test]
fn an_enemy_waits_until_an_unseen_hero_is_seen_or_vouched_for() {
    let mut evening = Evening::ambushed();
    evening.press("End turn");
    evening.press("End turn");
    let view = look_with(evening.cover(HAN), Notice::TooDark);
    assert_eq!(view.prompt, "I cannot see Han, so I cannot tell who is nearest. Has Han moved?");
    assert_eq!((aims(&view), view.pending_roll), (0, None));
    assert_eq!(evening.clone().press("not moved").prompt, "Enemy 51 shoots at Luke.");
    evening.piece(HAN).seen = true;
    assert_eq!(look_with(&mut evening, Notice::TooDark).prompt, "Enemy 51 shoots at Luke.");
}
