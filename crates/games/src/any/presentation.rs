//! A game with no rules, in words. They hold no lengths, which are for whoever shows them to put in the user's units.

use tablesight_core::table::{Piece, PieceId};

use super::measure::{Model, Position};
use super::play::{Action, Fact, FreePlay};
use crate::{
    Advice, Awaiting, EnemyPlan, GameRules, GameView, Icon, Note, Offer, PieceView, Presentation, Refusal, Request,
    Role, SeatView, TimelineMarker,
};

/// Any chip of the kit serves as a marker, of this size.
const MARKER_RADIUS_MM: f64 = 20.0;

impl FreePlay {
    pub(super) fn piece_views(&self) -> Vec<PieceView> {
        let view = |piece: &Piece| {
            let in_play = self.is_in_play(piece.id);
            let Some(figure) = piece.figure() else {
                return PieceView {
                    in_play,
                    ..PieceView::new(piece.clone(), "Marker", Role::Marker, MARKER_RADIUS_MM)
                };
            };
            let (seat, card) = self.roster.card(figure);
            let plain = PieceView::new(piece.clone(), card.title(), Role::Hero, card.base.radius_mm());
            let trail = self.trails.get(&piece.id).filter(|trail| trail.len() > 1).cloned().unwrap_or_default();
            PieceView { seat: Some(seat), in_play, model: Some(Model { card, trail }.into()), ..plain }
        };
        self.pieces.values().map(view).collect()
    }

    fn name(&self, id: PieceId) -> String {
        match u8::try_from(id.0).ok().filter(|_| id < PieceId::FIRST_FREE) {
            Some(figure) => self.roster.card(figure).1.title(),
            None => "A marker".into(),
        }
    }

    /// For the model that is being run. One that is off the table may only be in somebody's hand.
    fn present_plan(&self, pieces: &[PieceView]) -> Option<EnemyPlan> {
        let &id = self.waiting.first()?;
        let absent = || EnemyPlan::idle(id, format!("{} is not in play. Put it down, or press Next.", self.name(id)));
        Some(Position::of(pieces, &self.terrain).plan(id).unwrap_or_else(absent))
    }
}

impl Presentation for FreePlay {
    fn awaiting(&self) -> Awaiting<Action> {
        if let Request::Over(outcome) = self.request() {
            return Awaiting::Over(outcome);
        }
        let offer = |action: Action| {
            let (label, icon, actor) = match action {
                Action::NewTurn => ("New turn".into(), Icon::Next, None),
                Action::Run(seat) => (format!("Run {}", self.roster.side_name(seat)), Icon::Robot, None),
                Action::Next => ("Next".into(), Icon::Next, None),
                Action::Stop => ("Stop".into(), Icon::No, None),
                Action::Casualty { piece, is_fallen: true } => ("Casualty".into(), Icon::Skull, Some(piece)),
                Action::Casualty { piece, is_fallen: false } => ("Back in play".into(), Icon::Recover, Some(piece)),
                Action::Enlist(_) | Action::Finish => ("End the game".into(), Icon::Exit, None),
            };
            Offer { actor, advised: action == Action::Next, ..Offer::press(action, label, icon) }
        };
        Awaiting::Decide { seat: 0, offers: self.legal_actions().into_iter().map(offer).collect() }
    }

    fn explain(&self, reason: &String) -> Refusal {
        Refusal(reason.clone())
    }

    fn describe(&self, fact: &Fact) -> Note {
        let taken =
            |id: PieceId| Note::marked(TimelineMarker::Capture, format!("{} is taken off the table.", self.name(id)));
        match fact {
            Fact::Placed(piece) if !self.terrain.in_play(piece.at) && self.is_in_play(piece.id) => taken(piece.id),
            Fact::Placed(piece) if !self.pieces.contains_key(&piece.id) => {
                Note::plain(format!("{} arrives.", self.name(piece.id)))
            }
            Fact::Placed(piece) if self.is_move(piece) => Note::plain(format!("{} moves.", self.name(piece.id))),
            Fact::Placed(piece) => Note::quiet(format!("{} is measured again.", self.name(piece.id))),
            Fact::Removed(id) => Note { quiet: !self.is_in_play(*id), ..taken(*id) },
            Fact::Redrawn(_) => Note::plain("The table is redrawn."),
            Fact::TurnBegan => {
                Note::marked(TimelineMarker::Turn, format!("Turn {} begins.", self.turn.saturating_add(1)))
            }
            Fact::Waiting(waiting) => match (waiting.first().and_then(|id| self.seat_of(*id)), self.waiting.is_empty())
            {
                (Some(seat), true) => Note::plain(format!("The program runs {}.", self.roster.side_name(seat))),
                _ if waiting.is_empty() => Note::plain("That side has finished."),
                _ => Note::quiet("The next model is up."),
            },
            Fact::Attacked { piece, target } => {
                Note::marked(TimelineMarker::Fight, format!("{} attacks {}.", self.name(*piece), self.name(*target)))
            }
            Fact::Casualty { piece, is_fallen: true } => {
                Note::marked(TimelineMarker::Capture, format!("{} is a casualty.", self.name(*piece)))
            }
            Fact::Casualty { piece, is_fallen: false } => {
                Note::plain(format!("{} is back in play.", self.name(*piece)))
            }
            Fact::Enlisted(_) => Note::plain("The roster is changed."),
            Fact::Finished => Note::plain("The game is over."),
        }
    }

    fn view(&self) -> GameView {
        let pieces = self.piece_views();
        let plan = self.present_plan(&pieces);
        let seat = |seat| {
            let models = pieces.iter().filter(|view| view.seat == Some(seat) && view.in_play).count();
            SeatView { name: self.roster.side_name(seat), score: models as i32, badges: Vec::new() }
        };
        GameView {
            title: "Just measure".into(),
            prompt: plan.as_ref().map_or("Select a model to see its distances.".into(), |plan| plan.reason.clone()),
            round: self.turn,
            turn: Some(self.waiting.first().and_then(|id| self.seat_of(*id)).unwrap_or_default()),
            turn_label: format!("Turn {}", self.turn),
            active: plan.as_ref().map(|plan| plan.piece),
            seats: (0..self.roster.sides.len()).map(seat).collect(),
            marks: plan.map(|plan| plan.marks(&pieces)).unwrap_or_default(),
            roster: Some(self.roster.clone()),
            pieces,
            ..GameView::default()
        }
    }

    fn advice(&self) -> Advice {
        let pieces = self.piece_views();
        let position = Position::of(&pieces, &self.terrain);
        let is_computers = |view: &&PieceView| {
            view.seat.and_then(|seat| self.roster.sides.get(seat)).is_some_and(|side| side.computer)
        };
        let enemies = pieces.iter().filter(is_computers).filter_map(|view| position.plan(view.piece.id)).collect();
        let gaps = position.gaps();
        Advice { enemies, gaps, roster: Some(self.roster.clone()), pieces, ..Advice::default() }
    }
}
