//! Computer players, whose plans come from elsewhere: late, for the wrong position, or not at all.

use tablesight_games::{Plan, Strength};

use super::*;

const COMPUTER_FOR_RED: Command = Command::Seat { seat: 0, computer: Some(Strength::Best) };

/// The computer has Red's turn, and has been asked for its plan.
fn thinking() -> (Evening, PlanRequest) {
    let mut evening = Evening::new();
    evening.held_plans = Some(Vec::new());
    evening.send(COMPUTER_FOR_RED);
    let request = next_request(&mut evening);
    (evening, request)
}

fn next_request(evening: &mut Evening) -> PlanRequest {
    let held = evening.held_plans.as_mut().unwrap();
    assert_eq!(held.len(), 1);
    held.remove(0)
}

#[test]
fn while_it_thinks_nothing_on_the_table_is_taken_for_a_persons_move_and_it_is_asked_only_once() {
    let (mut evening, request) = thinking();
    let wanted = request.clone().plan().unwrap().moves.unwrap();
    let progress = evening.referee().history().progress();
    let view = evening.put(wanted.id, (wanted.at.x, wanted.at.y)).look();
    assert!(view.thinking && view.buttons.is_empty() && view.question.is_none());
    assert_eq!((evening.referee().history().progress(), evening.held_plans.as_ref().unwrap().len()), (progress, 0));
    evening.deliver(request);
    assert!(evening.is_near(wanted.id, (wanted.at.x, wanted.at.y)));
}

#[test]
fn a_plan_for_a_position_that_play_has_left_is_dropped() {
    let (mut evening, request) = thinking();
    evening.send(Command::Remove(HAN));
    let newer = next_request(&mut evening);
    evening.deliver(request.clone());
    assert!(evening.view().thinking);
    evening.deliver(newer);
    assert!(evening.view().prompt.starts_with("The computer plays"));

    evening.send(Command::Seat { seat: 0, computer: None });
    evening.deliver(request);
    assert!(evening.view().can_hint);
}

#[test]
fn thinking_that_fails_is_reported_and_can_be_tried_again_or_left_to_a_person() {
    let (mut evening, request) = thinking();
    let logged = evening.log.len();
    let effects = evening.session.take_plan(request.id, Err("it ran out of ideas".into()));
    evening.carry_out(effects);
    assert!(evening.view().notice.unwrap().contains("It ran out of ideas"));
    assert!(evening.clone().press("Let a person play").can_hint);

    evening.press("Try again");
    let again = next_request(&mut evening);
    evening.deliver(again);
    assert!(evening.view().prompt.starts_with("The computer plays"));
    assert_eq!(evening.log.len(), logged);
}

#[test]
fn a_hint_shows_at_once_and_is_then_replaced_by_the_experts_unless_play_has_moved_on() {
    let mut evening = Evening::new();
    evening.held_plans = Some(Vec::new());
    evening.send(Command::Hint);
    let first_thought = evening.referee().game().hint().unwrap();
    assert_eq!(evening.view().advice, [first_thought.why]);
    let request = next_request(&mut evening);
    let better = Plan { why: "Because the expert says so.".into(), ..request.clone().plan().unwrap() };

    let mut moved_on = evening.clone();
    moved_on.send(Command::Remove(HAN));
    moved_on.session.take_plan(request.id, Ok(better.clone()));
    assert!(moved_on.view().advice.is_empty());

    let revision = evening.view().revision;
    assert!(evening.session.take_plan(request.id, Ok(better.clone())).is_empty());
    assert_eq!((evening.view().advice, evening.view().revision), (vec![better.why], revision));
}
