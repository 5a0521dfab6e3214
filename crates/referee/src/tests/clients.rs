//! Several screens on one game, and presses that come late or twice.

use tablesight_core::observation::Notice;

use super::*;
use crate::Seating;

fn view_of(evening: &Evening, client: ClientId) -> View {
    evening.session.play_view(client).unwrap().clone()
}

fn rolling_real_dice() -> Evening {
    let mut evening = Evening::ambushed();
    evening.send(Command::UseTypedDice(true));
    evening.press("Fight");
    evening
}

#[test]
fn a_doubled_press_does_nothing() {
    let mut evening = rolling_real_dice();
    for command in [Command::Die(6), Command::Undo, Command::Verdict(0), Command::Hint, Command::Undo] {
        let revision = Some(evening.view().revision);
        assert_eq!(evening.submit(evening.client, revision, command.clone()), Reply::Done, "{command:?}");
        let before = (evening.view(), evening.log.len());
        assert_eq!(evening.submit(evening.client, revision, command.clone()), Reply::Stale, "{command:?}");
        assert_eq!((evening.view(), evening.log.len()), before);
    }
}

#[test]
fn a_press_is_stale_once_another_client_or_the_table_has_played_on() {
    let mut evening = Evening::new();
    let phone = evening.session.join();
    let end_turn = evening.view().buttons.into_iter().find(|button| button.label == "End turn").unwrap().command;
    let before_the_move = view_of(&evening, phone).revision;
    evening.put(LUKE, (200.0, 60.0)).look();
    assert_eq!(evening.submit(phone, Some(before_the_move), end_turn.clone()), Reply::Stale);

    let before_the_press = view_of(&evening, phone).revision;
    let turn = evening.send(end_turn.clone()).game.turn;
    assert_eq!(evening.submit(phone, Some(before_the_press), end_turn), Reply::Stale);
    assert_eq!(evening.view().game.turn, turn);
}

#[test]
fn the_revision_stays_while_the_choices_do() {
    let mut evening = Evening::new();
    let phone = evening.session.join();
    let revision = evening.view().revision;
    evening.look();
    evening.put(JANGO, (1006.0, 600.0)).look();
    assert!(evening.is_near(JANGO, (1006.0, 600.0)), "the nudge was taken");
    assert!(!evening.attempt(Command::Roll));
    evening.submit(phone, None, Command::Select(Some(HAN)));
    assert_eq!(evening.view().revision, revision);
}

#[test]
fn no_press_for_one_game_reaches_the_next() {
    let mut evening = Evening::starting(GameStart::practice(&setup_of(GAME), 1).unwrap(), Table::default());
    let revision = Some(evening.view().revision);
    evening.session.leave();
    assert_eq!(evening.submit(evening.client, revision, Command::Roll), Reply::Stale);
    evening.session.begin(evening.start.clone(), evening.rules).unwrap();
    assert_eq!(evening.submit(evening.client, revision, Command::Roll), Reply::Stale);
}

#[test]
fn half_entered_dice_belong_to_one_client_and_only_the_whole_roll_is_logged() {
    let mut evening = rolling_real_dice();
    let phone = evening.session.join();
    let logged = evening.log.len();
    evening.submit(phone, None, Command::Die(2));
    for face in [4, 1, 3, 5] {
        evening.send(Command::Die(face));
    }
    assert_eq!(view_of(&evening, phone).pending_roll.unwrap().entered.concat(), [2]);
    assert_eq!(evening.log.len(), logged);
    evening.send(Command::Die(2));
    assert_eq!(evening.log[logged], Entry::Choice(Command::Dice(vec![vec![4, 1, 3], vec![5, 2]])));
    assert_eq!(view_of(&evening, phone).pending_roll, None);
}

#[test]
fn an_aim_and_a_tap_are_logged_as_the_move_that_they_made() {
    let mut evening = Evening::new();
    let phone = evening.session.join();
    let logged = evening.log.len();
    let to = spot((200.0, 60.0));
    evening.send(Command::Aim(LUKE));
    evening.submit(phone, None, Command::Tap(to));
    assert_eq!(evening.log.len(), logged, "the phone was not aiming");
    evening.send(Command::Tap(to));
    assert_eq!(evening.log[logged], Entry::Choice(Command::Move { piece: LUKE, to }));
}

#[test]
fn a_secret_is_only_in_the_view_of_the_client_that_looked() {
    let setup = setup_of(&GAME.replace(r#""jedi""#, r#""jedi", scout = true"#)).on(&laid_table(), &Terrain::default());
    let mut start = GameStart::practice(&setup, 1).unwrap();
    start.secrets.as_mut().unwrap().insert(TOKEN, Face::X);
    let mut evening = Evening::starting(start, Table::default());
    let phone = evening.session.join();
    evening.send(Command::Verdict(0));
    evening.press("Scan");
    evening.press("Look");
    let peek_of = |client| serde_json::to_value(evening.session.view(client)).unwrap()["playing"]["peek"].clone();
    assert_eq!(peek_of(evening.client), serde_json::json!([100, "X"]));
    assert!(peek_of(phone).is_null());
}

#[test]
fn a_table_is_measured_then_checked_as_it_is_laid_and_then_played_on() {
    let start = GameStart::of(setup_of(GAME), 1);
    let rules = registry::find(&start.setup.rules).unwrap();
    let (mut session, client) = new_session(&start, rules);
    let mut table = laid_table();
    let jango = table.pieces.remove(2);
    session.observe(&observation_of(&table, 1));
    let SessionView::Measuring(survey) = session.view(client) else { panic!("it is not measuring") };
    assert_eq!(survey.advice.piece(LUKE).unwrap().name, "Luke");

    session.lay_out(start, rules);
    let misses_jango = |session: &Session| {
        session.laid_table().unwrap().checks.iter().any(|check| !check.ok && check.text.contains("Jango"))
    };
    assert!(misses_jango(&session));
    table.pieces.insert(2, jango);
    session.observe(&observation_of(&table, 2));
    assert!(!misses_jango(&session));

    session.begin(session.start_as_laid().unwrap(), rules).unwrap();
    assert_eq!(session.referee().unwrap().game().pieces().len(), table.pieces.len());
    assert!(matches!(&session.leave()[..], [Effect::Log(record)] if matches!(**record, Record::Closed(_))));
    assert!(matches!(session.view(client), SessionView::Measuring(_)));
}

#[test]
fn a_picture_that_may_hide_a_hero_names_no_nearest_one() {
    let start = GameStart::of(setup_of(GAME), 1);
    let (mut session, _) = new_session(&start, registry::find(&start.setup.rules).unwrap());
    let mut table = laid_table();
    table.pieces.push(Piece::placed(ENEMY, PieceKind::Figure(51), Spot::on_table(400.0, 300.0)));
    let mut revisions = 1..;
    let mut target = |table: &Table, notices: Vec<Notice<VisionFrame>>| {
        session.observe(&Observation { notices, ..observation_of(table, revisions.next().unwrap()) });
        session.survey().unwrap().advice.enemies[0].target
    };
    assert!(target(&table, vec![Notice::TooBright]).is_some(), "every hero of the game is in view");
    table.pieces.retain(|piece| piece.id != LUKE);
    assert!(target(&table, Vec::new()).is_some());
    assert_eq!(target(&table, vec![Notice::TooBright]), None);
}

fn seated(evening: &mut Evening, seating: Seating) -> ClientId {
    let phone = evening.session.join_to_watch();
    evening.session.sit(phone, seating).unwrap();
    phone
}

#[test]
fn a_remote_can_do_only_what_its_seat_is_offered() {
    let mut evening = Evening::new();
    let [red, blue, table, television] =
        [Seating::Seat(0), Seating::Seat(1), Seating::Table, Seating::Watching].map(|seat| seated(&mut evening, seat));
    assert!(
        evening.session.sit(blue, Seating::Seat(0)).is_err() && evening.session.sit(blue, Seating::Seat(2)).is_err()
    );
    assert_eq!(view_of(&evening, red).buttons, evening.view().buttons);
    assert_eq!(view_of(&evening, table).buttons, evening.view().buttons);
    let end_turn = evening.view().buttons.into_iter().find(|button| button.label == "End turn").unwrap().command;
    let to = spot((200.0, 60.0));
    let for_the_host =
        [Command::Move { piece: LUKE, to }, Command::Remove(HAN), Command::Aim(JANGO), Command::UseCameraDice];
    let for_red = [end_turn.clone(), Command::Hint, Command::Tap(to), Command::Select(Some(LUKE))];
    let logged = evening.log.len();
    let refused =
        [red, table].map(|phone| (phone, &for_the_host)).into_iter().chain([(blue, &for_red), (television, &for_red)]);
    for (phone, commands) in refused {
        for command in commands {
            assert!(matches!(evening.submit(phone, None, command.clone()), Reply::Refused(_)), "{command:?}");
        }
    }
    assert_eq!(evening.log.len(), logged);
    assert_eq!(evening.submit(red, None, end_turn), Reply::Done);
    assert!(view_of(&evening, red).buttons.is_empty() && !view_of(&evening, blue).buttons.is_empty());
    assert!(matches!(evening.submit(television, None, Command::Undo), Reply::Refused(_)));
    assert_eq!(evening.submit(red, None, Command::Undo), Reply::Done);
}

#[test]
fn a_scan_by_a_seat_with_a_phone_can_be_looked_at_nowhere_else_until_the_seat_is_freed() {
    let setup = setup_of(&GAME.replace(r#""jedi""#, r#""jedi", scout = true"#)).on(&laid_table(), &Terrain::default());
    let mut start = GameStart::practice(&setup, 1).unwrap();
    start.secrets.as_mut().unwrap().insert(TOKEN, Face::X);
    let mut evening = Evening::starting(start, Table::default());
    evening.send(Command::Verdict(0));
    evening.press("Scan");
    let [red, blue, table] =
        [Seating::Seat(0), Seating::Seat(1), Seating::Table].map(|seat| seated(&mut evening, seat));
    let others = [evening.client, blue, table];
    for other in others {
        assert!(matches!(evening.submit(other, None, Command::Flip(TOKEN)), Reply::Refused(_)));
    }
    assert_eq!(evening.submit(red, None, Command::Flip(TOKEN)), Reply::Done);
    assert!(matches!(evening.submit(blue, None, Command::Undo), Reply::Refused(_)));
    evening.session.sit(red, Seating::Seat(0)).unwrap();
    assert_eq!(view_of(&evening, red).peek, Some((TOKEN, Face::X)));
    for view in others.map(|other| view_of(&evening, other)) {
        assert_eq!((view.peek, view.buttons.len(), view.prompt.as_str()), (None, 0, "Red is looking at a token."));
    }
    evening.session.dismiss(red);
    assert!(evening.view().peek.is_none() && !evening.view().buttons.is_empty());
    assert!(view_of(&evening, blue).buttons.is_empty());
}

#[test]
fn a_seat_lasts_into_the_next_game_only_if_the_same_person_has_it() {
    let practice = |game: &str| GameStart::practice(&setup_of(game), 1).unwrap();
    let mut evening = Evening::starting(practice(GAME), Table::default());
    let phones = [0, 1].map(|seat| seated(&mut evening, Seating::Seat(seat)));
    let mut seats_in = |start: GameStart| {
        evening.session.leave();
        evening.session.begin(start, evening.rules).unwrap();
        phones.map(|phone| evening.session.seating(phone))
    };
    assert_eq!(seats_in(practice(GAME)), [Seating::Seat(0), Seating::Seat(1)]);
    assert_eq!(seats_in(practice(&GAME.replace("Blue", "Gran"))), [Seating::Seat(0), Seating::Watching]);
    let computers = [(0, tablesight_games::Strength::Fair)].into();
    assert_eq!(seats_in(GameStart { computers, ..practice(GAME) }), [Seating::Watching; 2]);
    assert!(evening.session.sit(phones[0], Seating::Seat(0)).is_err());
}
