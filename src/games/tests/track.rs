//! A race of two figures along a row of cells, registered as `track` in unit tests only.
//!
//! Roll a die of three sides and move that far. Land on your rival, and they choose, out of turn, whether to step back
//! a cell or push you back one. The first to the last cell wins.

use serde::{Deserialize, Serialize};

use crate::games::*;
use crate::geometry::{Polygon, Spot};
use crate::table::{Piece, PieceId, PieceKind};

pub const CELL_MM: f64 = 100.0;
pub const LAST_CELL: u16 = 8;
const NAMES: [&str; 2] = ["Hare", "Tortoise"];

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    cells: [u16; 2],
    turn: Seat,
    pending: Vec<Pending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pending {
    Advance(u16),
    Jostle,
    StepBack(Seat),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Advance { seat: Seat, to: u16 },
    SendBack(Seat),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fact {
    Asked(Pending),
    Answered,
    Moved { seat: Seat, to: u16 },
    TurnPassed(Seat),
    Won(Seat),
}

/// Figure 1 or 2 on a cell of its own lane.
pub fn runner(seat: Seat, cell: u16) -> Piece {
    let (figure, at) = (seat as u8 + 1, Spot::on_table(f64::from(cell) * CELL_MM, seat as f64 * CELL_MM));
    Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), at)
}

fn seat_of(piece: PieceId) -> Option<Seat> {
    (0..2).find(|seat| runner(*seat, 0).id == piece)
}

fn cell_at(spot: Spot) -> u16 {
    ((spot.x / CELL_MM).round() as u16).min(LAST_CELL)
}

impl Track {
    fn advance(&self, by: u16) -> (Action, Piece) {
        let to = (self.cells[self.turn] + by).min(LAST_CELL);
        (Action::Advance { seat: self.turn, to }, runner(self.turn, to))
    }
}

impl Game for Track {
    const NAME: &'static str = "track";
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[("track", &[])];
    type Config = ();
    type Action = Action;
    type Fact = Fact;

    fn menu(_: &[String]) -> Menu {
        let squad =
            Squad { name: "Runner".into(), members: vec![Member { name: "Runner".into(), detail: String::new() }] };
        let (title, blurb, seat_names) = ("Track".into(), "A short race.".into(), NAMES.map(String::from).into());
        Menu { title, blurb, seats: 2..=2, seat_names, squads: vec![squad], options: Vec::new(), has_board: false }
    }

    fn compose(_: &Choices) -> Result<Setup, Problem> {
        Ok(Setup::new::<Self>(&()))
    }

    fn read(_: GameText, _: &[String], _: Purpose) -> Result<Setup, Problem> {
        Ok(Setup::new::<Self>(&()))
    }

    fn needs(_: &()) -> Vec<Needed> {
        let need =
            |seat| Needed { kind: runner(seat, 0).kind, name: NAMES[seat].into(), seat: Some(seat), role: Role::Hero };
        vec![need(0), need(1)]
    }

    fn lay_out(_: &(), setup: &Setup, _: &mut Generator) -> Layout {
        let mut setup = Setup { pieces: vec![runner(0, 0), runner(1, 0)], ..setup.clone() };
        setup.terrain.play_area = Some(Polygon::rectangle(Spot::on_table(400.0, 50.0), 0.0, 1000.0, 400.0));
        Layout { setup, secrets: Secrets::new() }
    }

    fn inspect(_: &(), setup: &Setup) -> Vec<Check> {
        let ok = setup.pieces.iter().filter(|piece| seat_of(piece.id).is_some() && cell_at(piece.at) == 0).count() == 2;
        vec![Check { ok, text: "Both runners stand at the start.".into(), marks: Vec::new() }]
    }

    fn start((): (), _: &Setup) -> Self {
        Self { cells: [0; 2], turn: 0, pending: Vec::new() }
    }

    fn awaiting(&self) -> Awaiting<Action> {
        if let Some(winner) = self.cells.iter().position(|cell| *cell == LAST_CELL) {
            let (scores, text) = (self.cells.map(i32::from).into(), format!("{} wins.", NAMES[winner]));
            return Awaiting::Over(Outcome { winners: vec![winner], scores, text });
        }
        match self.pending.last() {
            None => {
                let throw =
                    Throw { label: NAMES[self.turn].into(), seat: Some(self.turn), die: Die::Numbered(3), count: 1 };
                Awaiting::Chance(Roll { why: "Roll to move.".into(), throws: vec![throw], verdicts: Vec::new() })
            }
            Some(Pending::Advance(by)) => {
                let (action, piece) = self.advance(*by);
                let cell = Region::Cells(vec![(piece.at, Polygon::rectangle(piece.at, 0.0, CELL_MM, CELL_MM))]);
                let offer =
                    Offer { gesture: Gesture::Move(piece.id, cell), ..Offer::press(action, "Move", Icon::Move) };
                Awaiting::Decide { seat: self.turn, offers: vec![offer] }
            }
            Some(Pending::Jostle) => {
                let offer = |seat, label| Offer::press(Action::SendBack(seat), label, Icon::Move);
                let offers = vec![offer(self.turn, "Push"), offer(1 - self.turn, "Give way")];
                Awaiting::Decide { seat: 1 - self.turn, offers }
            }
            Some(Pending::StepBack(seat)) => {
                let any_of = vec![runner(*seat, self.cells[*seat].saturating_sub(1))];
                let task = Task::Put { any_of, within_mm: CELL_MM / 2.0 };
                Awaiting::Chore(Chore { text: format!("Move {} back one cell.", NAMES[*seat]), task })
            }
        }
    }

    fn check(&self, action: &Action) -> Result<(), Refusal> {
        let offered = matches!(self.awaiting(), Awaiting::Decide { offers, .. } if offers.iter().any(|offer| offer.action == *action));
        Refusal::unless(offered, || "That is not what the die says.".into())
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        let passed = Fact::TurnPassed(1 - self.turn);
        match input {
            Input::Rolled(faces) => vec![Fact::Asked(Pending::Advance(faces[0][0]))],
            Input::Act(Action::Advance { seat, to }) => {
                let next = match to {
                    LAST_CELL => Fact::Won(seat),
                    _ if to == self.cells[1 - seat] => Fact::Asked(Pending::Jostle),
                    _ => passed,
                };
                vec![Fact::Answered, Fact::Moved { seat, to }, next]
            }
            Input::Act(Action::SendBack(seat)) => vec![Fact::Answered, Fact::Asked(Pending::StepBack(seat))],
            Input::Done(piece) => [vec![Fact::Answered], self.amend(&Amendment::Place(piece)), vec![passed]].concat(),
            _ => Vec::new(),
        }
    }

    fn evolve(&mut self, fact: &Fact) {
        match *fact {
            Fact::Asked(pending) => self.pending.push(pending),
            Fact::Answered => drop(self.pending.pop()),
            Fact::Moved { seat, to } => self.cells[seat] = to,
            Fact::TurnPassed(seat) => self.turn = seat,
            Fact::Won(_) => {}
        }
    }

    fn describe(&self, fact: &Fact) -> Note {
        match *fact {
            Fact::Asked(_) | Fact::Answered => Note::quiet("Play goes on."),
            Fact::Moved { seat, to } => Note::plain(format!("{} moves to cell {to}.", NAMES[seat])),
            Fact::TurnPassed(seat) => Note::marked(Marker::Turn, format!("It is {}'s turn.", NAMES[seat])),
            Fact::Won(seat) => Note::marked(Marker::Winner, format!("{} wins.", NAMES[seat])),
        }
    }

    fn pieces(&self) -> Vec<Piece> {
        vec![runner(0, self.cells[0]), runner(1, self.cells[1])]
    }

    fn read_move(&self, piece: &Piece) -> Reading<Action> {
        match (seat_of(piece.id), cell_at(piece.at), self.pending.last()) {
            (None, ..) => Reading::Nudge,
            (Some(seat), to, _) if to == self.cells[seat] => Reading::Nudge,
            (Some(seat), to, Some(Pending::Advance(_))) => Reading::Act(Action::Advance { seat, to }),
            _ => Reading::Stray(Refusal("It is not time to move.".into())),
        }
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        let Amendment::Place(piece) = amendment else { return Vec::new() };
        seat_of(piece.id).map(|seat| Fact::Moved { seat, to: cell_at(piece.at) }).into_iter().collect()
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        let pass = Correction { label: "It is the other's turn".into(), facts: vec![Fact::TurnPassed(1 - self.turn)] };
        piece.is_none().then_some(pass).into_iter().collect()
    }

    fn view(&self) -> GameView {
        let seat =
            |seat: Seat| SeatView { name: NAMES[seat].into(), score: self.cells[seat].into(), badges: Vec::new() };
        let piece = |seat: Seat| PieceView {
            seat: Some(seat),
            ..PieceView::new(runner(seat, self.cells[seat]), NAMES[seat], Role::Hero, 18.0)
        };
        GameView {
            title: "Track".into(),
            prompt: "Race to the end.".into(),
            turn: Some(self.turn),
            turn_label: format!("{}'s turn", NAMES[self.turn]),
            seats: vec![seat(0), seat(1)],
            pieces: vec![piece(0), piece(1)],
            ..GameView::default()
        }
    }

    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan<Action>> {
        let Awaiting::Decide { offers, .. } = self.awaiting() else { return None };
        let offer = if strength == Strength::Random { generator.pick(&offers)? } else { &offers[0] };
        let moves = match offer.action {
            Action::Advance { seat, to } => Some(runner(seat, to)),
            Action::SendBack(_) => None,
        };
        Some(Plan { action: offer.action.clone(), why: format!("{}.", offer.label), moves, marks: Vec::new() })
    }
}

#[test]
fn the_runner_who_is_landed_on_chooses_out_of_turn() {
    let mut game = registry::built_in("track", &[], None).unwrap().start().unwrap();
    for seat in 0..2 {
        game.play(&Input::Rolled(vec![vec![2]])).unwrap();
        let Reading::Act(action) = game.read_move(&runner(seat, 2)) else { panic!("not read as a move") };
        game.play(&Input::Act(action)).unwrap();
    }
    assert_eq!(game.view().turn, Some(1));
    assert!(matches!(game.awaiting(), Awaiting::Decide { seat: 0, .. }));
}

#[test]
fn a_refused_move_changes_nothing_until_it_is_allowed() {
    let mut game = registry::built_in("track", &[], None).unwrap().start().unwrap();
    game.play(&Input::Rolled(vec![vec![1]])).unwrap();
    let (before, Reading::Act(action)) = (game.clone(), game.read_move(&runner(0, 5))) else { panic!("not a move") };
    assert!(game.play(&Input::Act(action.clone())).is_err());
    assert_eq!(game, before);
    game.allow(&Input::Act(action)).unwrap();
    assert_eq!(game.pieces()[0], runner(0, 5));
}
