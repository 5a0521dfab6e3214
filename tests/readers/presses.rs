//! Presses, as a phone sends them and a recording keeps them.

use tablesight_games::{SeededRng, registry};
use tablesight_referee::{Command, GameStart, MeasuringConfig, Press, Reply, Session};

use crate::mutation::fuzz;

/// Of those that carry places or numbers, and that no button of a practice game offers.
const UNOFFERED: &str = r#"{"move":{"piece":1,"to":{"x_mm":300.0,"y_mm":200.0,"z_mm":0.0}}}
"allow"
{"tap":{"x_mm":250.0,"y_mm":150.0,"z_mm":0.0}}
{"select":2}
{"remove":2}
"undo"
{"use-real-dice":true}
{"die":4}
{"dice":[[3,5],[2]]}
{"verdict":1}
{"correct-die":{"throw":0,"die":1,"face":6}}
{"seat":{"seat":1,"computer":"fair"}}
"#;

fn practice(game: &str) -> Session {
    let setup = registry::built_in(game, &[], None).unwrap();
    let rules = registry::find(&setup.rules).unwrap();
    let start = GameStart::practice(&setup, 1).unwrap();
    let mut session = Session::new(MeasuringConfig { rules, game: setup, drawn: Default::default() });
    session.begin(start, rules).unwrap();
    session
}

/// Some buttons pressed at random, a line each.
fn opening(game: &str) -> String {
    let mut session = practice(game);
    let client = session.join();
    let mut rng = SeededRng::seeded(1);
    let mut press = |_| {
        let command = rng.pick(&session.play_view(client)?.buttons)?.command.clone();
        session.press(Press { client, revision: None, command: command.clone() });
        Some(format!("{}\n", serde_json::to_string(&command).unwrap()))
    };
    (0..12).map_while(&mut press).collect()
}

#[test]
fn a_damaged_press_is_taken_or_refused() {
    for game in ["galactic-heroes", "miniatures", "heroscape", "dash"] {
        fuzz(40, &[opening(game) + UNOFFERED], |bytes| {
            let mut session = practice(game);
            let client = session.join();
            let text = String::from_utf8_lossy(bytes);
            let commands: Vec<_> = text.lines().map(serde_json::from_str::<Command>).collect();
            for command in commands.iter().flatten().cloned() {
                assert_ne!(session.press(Press { client, revision: None, command }).reply, Reply::Stale);
                let view = session.play_view(client).unwrap();
                assert!(view.game.pieces.iter().all(|shown| shown.piece.at.is_on_a_table()));
            }
            commands.iter().all(Result::is_ok)
        });
    }
}
