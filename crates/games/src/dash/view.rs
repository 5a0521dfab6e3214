//! What the race shows: the board, where each token would land, and the next link of a chain.

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::CellId;

use super::action::{Action, Reason};
use super::battle::BattleStage;
use super::config::TITLE;
use super::course::{Course, Lane, SpaceEffect};
use super::position::{BOOST, Hop, JUMP, SETBACK, Token, TokenPositions, seat_of};
use super::state::{Dash, Fact, MoveKind, Pending};
use crate::{
    Advice, Awaiting, Badge, DiceView, Die, GameView, Icon, Mark, Moment, Note, PieceView, Presentation, Refusal,
    Region, Role, Seat, SeatView, Secret, Shape, Threat, Tone,
};

/// The colour and the sign of a space that is not plain.
pub fn look_of(course: &Course, cell: CellId) -> Option<(Tone, String)> {
    let own = |(seat, lane): (Seat, &Lane)| {
        let step = lane.step_of(cell).filter(|step| *step <= 1 || (lane.base + 1..lane.falcon()).contains(step));
        step.map(|_| (Tone::Seat(seat), String::new()))
    };
    match course.effect(cell) {
        Some(SpaceEffect::Jump) => Some((Tone::Hint, format!("+{JUMP}"))),
        Some(SpaceEffect::Attack) => Some((Tone::Doubt, format!("−{SETBACK}"))),
        None if course.lanes[0].cells.last() == Some(&cell) => Some((Tone::Quiet, "Falcon".into())),
        None => course.lanes.iter().enumerate().find_map(own),
    }
}

impl Presentation for Dash {
    fn awaiting(&self) -> Awaiting<Action> {
        self.awaited()
    }

    fn explain(&self, reason: &Reason) -> Refusal {
        Refusal(self.reason_words(*reason))
    }

    fn describe(&self, fact: &Fact) -> Note {
        self.note(fact)
    }

    fn moment(&self, fact: &Fact) -> Option<Moment> {
        self.moment_of(fact)
    }

    fn view(&self) -> GameView {
        let position = self.position();
        let is_running = self.round > 0 && self.outcome.is_none();
        let seat = |seat| {
            let home = position.standing(seat).0;
            let all = position.tokens_of(seat).count();
            let badges = vec![Badge::new(Icon::Star, format!("{home} of {all} in the Falcon"))];
            SeatView { name: self.seat_name(seat).into(), score: home as i32, badges }
        };
        let turn_label = match (is_running, self.round) {
            (true, _) => format!("{}'s turn", self.seat_name(self.turn)),
            (_, 0) => "Who goes first?".into(),
            _ => "The race is over".into(),
        };
        let active = match self.pending.last() {
            Some(Pending::Carry { token, .. } | Pending::Battle { caller: token, .. }) if is_running => {
                Some(self.piece(*token).id)
            }
            _ => None,
        };
        GameView {
            last_round: None,
            roster: None,
            secret: self.secret(),
            title: TITLE.into(),
            prompt: self.prompt(),
            round: self.round,
            turn: is_running.then_some(self.turn),
            turn_label,
            active,
            seats: (0..self.seats()).map(seat).collect(),
            pieces: position.tokens().map(|token| self.piece_view(token)).collect(),
            marks: [self.board_marks(), self.prompt_marks()].concat(),
            dice: self.dice(),
            dice_result: self.shown.comparison.map(|comparison| self.comparison(comparison)),
        }
    }

    fn advice(&self) -> Advice {
        Advice { pieces: self.view().pieces, marks: self.board_marks(), ..Advice::default() }
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        let Some(cell) = self.board.snap(spot, 0.0, None).likeliest() else { return Vec::new() };
        let threat = |(token, roll)| Threat {
            piece: self.piece(token).id,
            text: format!("{} lands here with a {roll}.", self.name(token)),
        };
        self.hunters(&self.position(), self.turn, cell).into_iter().map(threat).collect()
    }
}

impl Dash {
    fn piece_view(&self, token: Token) -> PieceView {
        let step = self.position().step(token);
        let falcon = self.position().lane(token).falcon();
        let detail = match falcon - step {
            0 => "In the Falcon".into(),
            left => format!("On {}, {left} to go", self.place(token, step)),
        };
        let view = PieceView::new(self.piece(token), self.name(token), Role::Hero, self.token_radius_mm());
        PieceView { seat: Some(seat_of(token)), detail, cells: vec![self.place(token, step)], ..view }
    }

    fn prompt(&self) -> String {
        let chooser = self.seat_name(self.chooser());
        match (self.awaited(), self.pending.last()) {
            (Awaiting::Over(outcome), _) => outcome.text,
            (Awaiting::Chance(roll), _) => roll.why,
            (Awaiting::Chore(chore), _) => chore.text,
            (_, Some(Pending::Battle { .. })) => {
                let card = self.cards.drawn.first().map_or("a card", |card| self.card_name(*card));
                let deck = self.config.deck.as_ref();
                let unless = match deck.is_some_and(|deck| !deck.lower_wins.is_empty()) {
                    true => ", unless it says \"lower wins\"",
                    false => "",
                };
                let deck = deck.map_or("", |deck| &deck.name);
                format!("{chooser} drew {card}, from {deck}. Pick a category: the highest number wins{unless}.")
            }
            _ if self.choices().is_empty() => format!("No token can move, so {chooser} passes."),
            (_, Some(Pending::Move(roll))) if self.tagged => format!("{chooser} rolled {roll}. Move one token."),
            (_, Some(Pending::Move(roll))) => format!("{chooser} rolled {roll}. Move one token, and tap which."),
            _ => format!("C-3PO! {chooser}, send an opponent's token back {SETBACK} spaces."),
        }
    }

    /// The caller's card, until a category has been called.
    fn secret(&self) -> Option<Secret> {
        let BattleStage::Call(_, card) = self.stage() else { return None };
        let (Some(Pending::Battle { .. }), None) = (self.pending.last(), &self.outcome) else { return None };
        let seat = self.chooser();
        let prompt = format!("{} has drawn a card, and is picking a category.", self.seat_name(seat));
        Some(Secret { prompt, note: self.note(&Fact::Drew { seat, card }) })
    }

    fn dice(&self) -> Vec<DiceView> {
        let view = |seat: Seat, die, face| DiceView {
            label: self.seat_name(seat).into(),
            seat: Some(seat),
            die,
            faces: vec![face],
            highlight: None,
        };
        let dice = self.shown.dice.iter().map(|(seat, face)| view(*seat, Die::D6, *face));
        let cards = self
            .shown
            .cards
            .iter()
            .map(|(seat, card)| view(*seat, Die::Pictured(vec![(Icon::Card, self.card_name(*card).into())]), 1));
        dice.chain(cards).collect()
    }

    pub fn board_marks(&self) -> Vec<Mark> {
        let course = &self.config.course;
        let cells = 0..self.board.board.cells().len();
        let region = |cells: Vec<CellId>| Shape::Region(Region::of_cells(&self.board, cells));
        let space = |cell| {
            let number = course.ring.iter().position(|other| *other == cell).map(|index| (index + 1).to_string());
            let (tone, sign) = look_of(course, cell).unwrap_or((Tone::Quiet, String::new()));
            Mark::new(region(vec![cell]), tone, if sign.is_empty() { number.unwrap_or_default() } else { sign })
        };
        cells.map(space).collect()
    }

    fn prompt_marks(&self) -> Vec<Mark> {
        let position = self.position();
        match self.pending.last().filter(|_| self.outcome.is_none()) {
            Some(&Pending::Carry { token, how, .. }) => {
                self.path_marks(position.forwards(token, if how == MoveKind::Jump { JUMP } else { BOOST }), how)
            }
            Some(&Pending::Battle { holder, .. }) => {
                let ring = Shape::Ring {
                    centre: self.board.centre(position.cell(holder)),
                    radius_mm: self.board.board.cell_mm * 0.8,
                };
                vec![Mark::new(ring, Tone::Danger, "Battle!")]
            }
            _ => {
                let mut choices = self.choices();
                choices.sort_by_key(|(hop, _)| (seat_of(hop.token), position.step(hop.token)));
                choices.dedup_by_key(|(hop, _)| (seat_of(hop.token), position.step(hop.token)));
                choices.into_iter().flat_map(|(hop, how)| self.path_marks(hop, how)).collect()
            }
        }
    }

    /// An arrow along the spaces, a ring that says what happens at the end, and R2-D2's jump if one follows.
    pub fn path_marks(&self, hop: Hop, how: MoveKind) -> Vec<Mark> {
        let position = self.position();
        let Hop { token, to, counted } = hop;
        let lane = position.lane(token);
        let from = position.step(token);
        let tone = Tone::Seat(seat_of(token));
        let centre = |step: usize| self.board.centre(lane.cells[step]);
        let along =
            |count| if how == MoveKind::SentBack { from.saturating_sub(count) } else { lane.ahead(from, count) };
        let mut path: Vec<_> =
            [self.spots[token]].into_iter().chain((1..=counted).map(|count| centre(along(count)))).collect();
        path.dedup();
        let ring =
            |step| Shape::Ring { centre: centre(step), radius_mm: self.board.board.width_mm(lane.cells[step]) / 2.0 };
        let mut marks = vec![Mark::new(ring(to), Tone::Attention, self.result_of(hop, how))];
        if path.len() > 1 {
            marks.push(Mark::new(Shape::Arrow(path), tone, ""));
        }
        marks.extend(self.jump_after(hop, how).map(|end| Mark::new(ring(end), Tone::Doubt, "then here")));
        marks
    }

    /// The opponents of a seat who could land on a space, each with a roll that does it.
    pub fn hunters(&self, position: &TokenPositions, seat: Seat, cell: CellId) -> Vec<(Token, usize)> {
        let lands = |token: Token, roll: usize| {
            let hop = position.forwards(token, roll);
            let lane = position.lane(token);
            hop.counted > 0 && lane.is_shared(hop.to) && lane.cells[hop.to] == cell
        };
        let opponents = position.tokens().filter(|token| seat_of(*token) != seat);
        opponents.filter_map(|token| Some((token, (1..=6).find(|roll| lands(token, *roll))?))).collect()
    }
}
