//! A race of two figures along a row of cells: the smallest game that has every kind of turn.
//!
//! Roll a die of three sides and move that far. Land on your rival, and they choose, out of turn, whether to step back
//! a cell or push you back one. The first to the last cell wins.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceId, PieceKind};

use crate::*;

pub const TRACK: &dyn Rules = &Definition { bot: &TrackBot, editor_support: None };
pub const CELL_MM: f64 = 100.0;
pub const LAST_CELL: u16 = 8;
const NAMES: [&str; 2] = ["Hare", "Tortoise"];

#[derive(Clone, Debug, PartialEq)]
pub struct TrackRace {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    WrongCell,
    NotTimeToMove,
}

/// A race that has yet to be laid out.
pub fn setup() -> Setup {
    Setup::new(TrackRace::NAME, &())
}

/// Figure 1 or 2 on a cell of its own lane.
pub fn runner(seat: Seat, cell: u16) -> Piece {
    let figure = seat as u8 + 1;
    let at = Spot::on_table(f64::from(cell) * CELL_MM, seat as f64 * CELL_MM);
    Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), at)
}

fn seat_of(piece: PieceId) -> Option<Seat> {
    (0..2).find(|seat| runner(*seat, 0).id == piece)
}

fn cell_at(spot: Spot) -> u16 {
    ((spot.x / CELL_MM).round() as u16).min(LAST_CELL)
}

impl GameRules for TrackRace {
    const NAME: &'static str = "track";

    type Action = Action;
    type Fact = Fact;
    type Reason = Reason;

    fn request(&self) -> Request {
        if let Some(winner) = self.cells.iter().position(|cell| *cell == LAST_CELL) {
            let scores = self.cells.map(i32::from).into();
            return Request::Over(Outcome { winners: vec![winner], scores, text: format!("{} wins.", NAMES[winner]) });
        }
        match self.pending.last() {
            None => {
                let dice = vec![Dice { seat: Some(self.turn), sides: 3, count: 1 }];
                Request::Roll(RollRequest { dice, verdicts: 0 })
            }
            Some(Pending::Advance(_)) => Request::Decision(self.turn),
            Some(Pending::Jostle) => Request::Decision(1 - self.turn),
            Some(Pending::StepBack(seat)) => {
                let any_of = vec![runner(*seat, self.cells[*seat].saturating_sub(1))];
                Request::Chore(Task::Put { any_of, within_mm: CELL_MM / 2.0 })
            }
        }
    }

    fn legal_actions(&self) -> Vec<Action> {
        match (self.request(), self.pending.last()) {
            (Request::Decision(seat), Some(Pending::Advance(by))) => {
                vec![Action::Advance { seat, to: (self.cells[seat] + by).min(LAST_CELL) }]
            }
            (Request::Decision(seat), _) => vec![Action::SendBack(1 - seat), Action::SendBack(seat)],
            _ => Vec::new(),
        }
    }

    fn check(&self, action: &Action) -> Result<(), Reason> {
        require(self.legal_actions().contains(action), Reason::WrongCell)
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
}

impl GameSetup for TrackRace {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[(Self::NAME, &[])];

    type Config = ();

    fn menu(_: &[String]) -> Menu {
        let squad = Squad {
            name: "Runner".into(),
            members: vec![Member { name: "Runner".into(), detail: String::new(), kind: None }],
        };
        let title = "Track".into();
        let blurb = "A short race.".into();
        let seat_names = NAMES.map(String::from).into();
        Menu { title, blurb, seats: 2..=2, seat_names, squads: vec![squad], ..Menu::default() }
    }

    fn compose(_: &Choices) -> Result<Setup, Problem> {
        Ok(setup())
    }

    fn read(_: GameText, _: &[String], _: Purpose) -> Result<Setup, Problem> {
        Ok(setup())
    }

    fn needs(_: &()) -> Vec<Needed> {
        let need =
            |seat| Needed { kind: runner(seat, 0).kind, name: NAMES[seat].into(), seat: Some(seat), role: Role::Hero };
        vec![need(0), need(1)]
    }

    fn lay_out(_: &(), setup: &Setup, _: &mut SeededRng) -> Layout {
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
}

impl Tabletop for TrackRace {
    fn pieces(&self) -> Vec<Piece> {
        vec![runner(0, self.cells[0]), runner(1, self.cells[1])]
    }

    fn read_move(&self, piece: &Piece) -> MoveMeaning<Action, Reason> {
        match (seat_of(piece.id), cell_at(piece.at), self.pending.last()) {
            (None, ..) => MoveMeaning::Nudge,
            (Some(seat), to, _) if to == self.cells[seat] => MoveMeaning::Nudge,
            (Some(seat), to, Some(Pending::Advance(_))) => MoveMeaning::Act(Action::Advance { seat, to }),
            _ => MoveMeaning::Stray(Reason::NotTimeToMove),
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
}

impl TrackRace {
    fn label(&self, action: &Action) -> &'static str {
        match action {
            Action::Advance { .. } => "Move",
            Action::SendBack(seat) if *seat == self.turn => "Push",
            Action::SendBack(_) => "Give way",
        }
    }

    fn offer(&self, action: Action) -> Offer<Action> {
        let mut offer = Offer::press(action.clone(), self.label(&action), Icon::Move);
        if let Some(piece) = moved_by(&action) {
            let cell = (piece.at, Polygon::rectangle(piece.at, 0.0, CELL_MM, CELL_MM));
            offer.gesture = Gesture::Move(piece.id, Region::Cells(vec![cell]));
        }
        offer
    }
}

/// The runner that an action moves, where it ends.
fn moved_by(action: &Action) -> Option<Piece> {
    match *action {
        Action::Advance { seat, to } => Some(runner(seat, to)),
        Action::SendBack(_) => None,
    }
}

impl Presentation for TrackRace {
    fn awaiting(&self) -> Awaiting<Action> {
        match self.request() {
            Request::Decision(seat) => {
                let offers = self.legal_actions().into_iter().map(|action| self.offer(action)).collect();
                Awaiting::Decide { seat, offers }
            }
            Request::Roll(roll) => {
                let throws = vec![Throw::numbered(NAMES[self.turn], roll.dice[0])];
                Awaiting::Chance(Roll::of_dice("Roll to move.", throws, Vec::new()))
            }
            Request::Chore(task) => {
                let seat = seat_of(task.pieces()[0].id).unwrap_or_default();
                Awaiting::Chore(Chore { text: format!("Move {} back one cell.", NAMES[seat]), task })
            }
            Request::Over(outcome) => Awaiting::Over(outcome),
            Request::Reveal(_) => unreachable!("the track has no tokens"),
        }
    }

    fn explain(&self, reason: &Reason) -> Refusal {
        match reason {
            Reason::WrongCell => Refusal("That is not what the die says.".into()),
            Reason::NotTimeToMove => Refusal("It is not time to move.".into()),
        }
    }

    fn describe(&self, fact: &Fact) -> Note {
        match *fact {
            Fact::Asked(_) | Fact::Answered => Note::quiet("Play goes on."),
            Fact::Moved { seat, to } => Note::plain(format!("{} moves to cell {to}.", NAMES[seat])),
            Fact::TurnPassed(seat) => Note::marked(TimelineMarker::Turn, format!("It is {}'s turn.", NAMES[seat])),
            Fact::Won(seat) => Note::marked(TimelineMarker::Winner, format!("{} wins.", NAMES[seat])),
        }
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
}

#[derive(Debug)]
struct TrackBot;

impl Bot<TrackRace> for TrackBot {
    fn plan(
        &self,
        game: &TrackRace,
        strength: Strength,
        _: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        let actions = game.legal_actions();
        let first = actions.first()?;
        let action = if strength == Strength::Random { rng.pick(&actions)? } else { first };
        Some(Plan { moves: moved_by(action), ..Plan::press(action.clone(), format!("{}.", game.label(action))) })
    }
}
