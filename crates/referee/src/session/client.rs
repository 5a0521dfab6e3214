//! A window, a phone or a command line, with the view that was last made for it.

use tablesight_games::Seat;

use crate::command::Command;
use crate::play::Referee;
use crate::seating::{Answerers, Seating};
use crate::selection::Selection;
use crate::view::View;

/// From [`Session::join`](super::Session::join).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(pub(super) usize);

/// A button, tap or drag.
#[derive(Clone, Debug, PartialEq)]
pub struct Press {
    pub client: ClientId,
    /// That of the view in which it was made. With none, it is never stale.
    pub revision: Option<u64>,
    pub command: Command,
}

#[derive(Clone, Default)]
pub(super) struct Client {
    pub seating: Seating,
    /// Whose seat it took.
    pub person: Option<String>,
    pub selection: Selection,
    /// It goes on counting from one game to the next.
    pub view: View,
    offered: Option<Offered>,
}

/// Everything that decides what a press would do.
#[derive(Clone, PartialEq)]
struct Offered {
    beats: usize,
    commands: Vec<Command>,
    dice: Vec<u16>,
    is_aiming: bool,
    shows_hint: bool,
    has_warned_of_secret: bool,
}

impl Client {
    /// Forgets all but its revision, so that no press for one game reaches the next. It keeps its seat if the same
    /// person has that. `people` are by seat, with `None` for the computer.
    pub fn enter_game(&mut self, people: &[Option<String>]) {
        let has_lost_seat = matches!(self.seating, Seating::Seat(seat) if people.get(seat) != Some(&self.person));
        self.sit(if has_lost_seat { Seating::Watching } else { self.seating });
    }

    pub fn sit(&mut self, seating: Seating) {
        self.seating = seating;
        self.selection = Selection::default();
        self.offered = None;
    }

    /// Makes the view anew. Its revision rises only if the choices have changed.
    pub fn refresh(&mut self, referee: &Referee, answerers: &Answerers, taken: &[Seat]) {
        let mut view = referee.view(&self.selection);
        self.seating.limit(&mut view, answerers, taken);
        let offered = Offered {
            beats: referee.history().beats(),
            commands: view.all_buttons().map(|button| button.command.clone()).collect(),
            dice: self.selection.dice.clone(),
            is_aiming: view.aiming,
            shows_hint: self.selection.hint.is_some(),
            has_warned_of_secret: referee.has_warned_of_secret(),
        };
        let revision = self.view.revision + u64::from(self.offered.as_ref() != Some(&offered));
        self.offered = Some(offered);
        self.view = View { revision, ..view };
    }
}
