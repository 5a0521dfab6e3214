//! Any hands and any presses, in every game.

use super::*;
use crate::games::Strength;

/// Does one random thing to the table or the screen.
fn meddle(evening: &mut Evening, generator: &mut Generator) {
    let view = evening.view();
    let piece = generator.pick(&evening.table.pieces).cloned().unwrap_or_else(|| figure(LUKE, (0.0, 0.0)));
    let near = piece.at.step(generator.between(0.0, 6.3), generator.between(0.0, 300.0));
    let command = match generator.below(16) {
        0..=2 => {
            evening.put(piece.id, (near.x, near.y));
            None
        }
        3 if matches!(piece.kind, PieceKind::Token(_)) => {
            evening.turn(piece.id, *generator.pick(&[Face::Down, Face::A, Face::B, Face::C, Face::X]).unwrap());
            None
        }
        4 => {
            evening.pocket(piece.id);
            None
        }
        5 | 6 => {
            for ghost in view.ghosts.iter().filter(|ghost| !ghost.done) {
                evening.pocket(ghost.piece.id).table.pieces.extend((!ghost.take_away).then(|| ghost.piece.clone()));
            }
            None
        }
        7 => generator
            .pick(&[Command::Undo, Command::Redo, Command::Tap(near), Command::Select(Some(piece.id))])
            .cloned(),
        8 => Some(Command::Seat {
            seat: 1,
            computer: generator.pick(&[None, Some(Strength::Random)]).copied().flatten(),
        }),
        9 | 10 => view.question.and_then(|question| Some(generator.pick(&question.buttons)?.command.clone())),
        _ => generator.pick(&view.buttons).map(|button| button.command.clone()),
    };
    match command {
        Some(command) => drop(evening.referee.command(command)),
        None if generator.below(3) > 0 => drop(evening.look()),
        None => {}
    }
}

#[test]
fn whatever_happens_there_is_a_way_on_and_the_log_holds_the_game() {
    for (name, seed) in registry::built_in_names().into_iter().zip(0..) {
        let laid = Start::practice(&registry::built_in(name, &[], None).unwrap(), seed).unwrap();
        let table = Table { corners: laid_table().corners, ..laid.setup.table() };
        let start = Start { corners: table.corners.clone(), ..Start::of(laid.setup, seed) };
        let (mut evening, mut generator) = (Evening::starting(start, table), Generator::seeded(seed));
        for _ in 0..400 {
            meddle(&mut evening, &mut generator);
            let view = evening.view();
            assert!(
                !view.prompt.is_empty() && (view.outcome.is_some() || !view.buttons.is_empty()),
                "{name}: {view:?}"
            );
            if view.question.is_some() {
                let mut referee = evening.referee.clone();
                assert!(referee.command(Command::PutBack) && referee.view().question.is_none(), "{name}");
            }
        }
        let mut history = History::new(evening.start.setup.start().unwrap());
        evening.log.iter().for_each(|entry| drop(history.follow(entry).unwrap()));
        assert!(history.game() == evening.referee.game() && history.progress() > 5, "{name}");
    }
}
