//! Whose screen a client is, and so what it may see and press.

use serde::{Deserialize, Serialize};

use tablesight_games::{Seat, Secret};

use crate::command::Command;
use crate::view::View;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Seating {
    /// The computer's own screen. It can do anything but look at the secret of a seat that has a screen of its own.
    #[default]
    #[serde(skip)]
    Host,
    /// It presses for everyone.
    Table,
    /// Only one client has each.
    Seat(Seat),
    Watching,
}

/// Whom the game is waiting for.
#[derive(Default)]
pub(super) struct Answerers {
    /// Empty if anyone may answer, as for the enemies or the computer.
    pub seats: Vec<Seat>,
    /// What everyone else is told, if the one seat has something to look at in private.
    pub instead_of_secret: Option<String>,
}

impl Seating {
    /// Takes out of a view whatever is for others. `taken` are the seats that have clients.
    pub(super) fn limit(self, view: &mut View, answerers: &Answerers, taken: &[Seat]) {
        let is_taken = answerers.seats.iter().any(|seat| taken.contains(seat));
        let is_for_others = match self {
            Self::Host | Self::Table => answerers.instead_of_secret.is_some() && is_taken,
            Self::Seat(seat) => !answerers.seats.is_empty() && !answerers.seats.contains(&seat),
            Self::Watching => true,
        };
        // Anyone may help to lay the table again.
        view.is_waiting = self == Self::Watching || is_for_others && !view.restoring;
        let secret = view.game.secret.take();
        let can_look = view.buttons.iter().any(|button| matches!(button.command, Command::Flip(_)));
        match &answerers.instead_of_secret {
            Some(prompt) if is_for_others => {
                hide_secret(view, prompt, secret);
                // Going back would unfreeze the picture, with a token still face up.
                view.can_undo &= self == Self::Host;
            }
            Some(_) if is_taken && can_look => view.prompt = "Look at the token. Nobody else will see it.".into(),
            _ => {}
        }
        if view.is_waiting {
            view.buttons.clear();
            view.can_hint = false;
        }
        if self == Self::Watching {
            view.question.iter_mut().for_each(|question| question.buttons.clear());
            view.can_undo = false;
            view.can_redo = false;
        }
    }

    /// `view` is the client's own, as [`limit`](Self::limit) left it.
    pub(super) fn permits(self, command: &Command, view: &View) -> bool {
        let is_offered = || view.all_buttons().any(|button| button.command == *command);
        match (self, command) {
            (Self::Host, Command::Act(_) | Command::Flip(_) | Command::GoOn | Command::Hint) => !view.is_waiting,
            (Self::Host, _) => true,
            (_, Command::Undo) => view.can_undo,
            (_, Command::Redo) => view.can_redo,
            (_, Command::Hint) => view.can_hint,
            (_, Command::Select(_) | Command::Tap(_)) => !view.is_waiting,
            (_, Command::Die(_)) => {
                !view.is_waiting && view.pending_roll.as_ref().is_some_and(|roll| roll.next.is_some())
            }
            _ => is_offered(),
        }
    }
}

fn hide_secret(view: &mut View, prompt: &str, secret: Option<Secret>) {
    if !view.restoring {
        view.prompt = prompt.into();
        view.needs_press = false;
    }
    view.game.prompt = prompt.into();
    view.game.dice.clear();
    view.commentary.retain(|note| secret.as_ref().is_none_or(|secret| secret.note.text != note.text));
    view.advice.clear();
    view.marks.clear();
    view.peek = None;
}
