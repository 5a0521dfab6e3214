//! What it means when a token is moved on the table, and putting the race right by hand.

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::Snap;
use tablesight_core::table::{Piece, PieceId};

use super::action::{Action, Reason};
use super::course::{LaneStep, SpaceEffect};
use super::flow::end_if_won;
use super::moves::Writer;
use super::position::{Hop, JUMP, Token};
use super::state::{Dash, Fact, MoveKind, Pending};
use crate::{Amendment, Correction, MoveMeaning, Tabletop};

impl Tabletop for Dash {
    fn pieces(&self) -> Vec<Piece> {
        self.position().tokens().filter(|_| self.tagged).map(|token| self.piece(token)).collect()
    }

    fn read_move(&self, piece: &Piece) -> MoveMeaning<Action, Reason> {
        let Some(token) = self.token_of(piece.id).filter(|token| self.is_in_game(*token)) else {
            return MoveMeaning::Nudge;
        };
        let position = self.position();
        let name = self.name(token);
        let lane = position.lane(token);
        let own = position.cell(token);
        let choice = self.choices().into_iter().find(|(hop, _)| hop.token == token && hop.to != position.step(token));
        let cell = match (self.snap(piece), choice) {
            (Snap::In(cell), _) if cell == own => return MoveMeaning::Nudge,
            (Snap::In(cell), _) => cell,
            (Snap::Between(cells), Some((hop, how))) if cells.contains(&lane.cells[hop.to]) => {
                let question = format!("{name} is between two spaces. Did you mean {}?", self.place(token, hop.to));
                return MoveMeaning::Unsure { question, offers: vec![self.offer(hop, how)] };
            }
            (Snap::Between(cells), _) if cells.contains(&own) => return MoveMeaning::Nudge,
            (Snap::Between(_), _) => {
                return MoveMeaning::Stray(Reason::BetweenSpaces);
            }
            (Snap::Off, _) => return MoveMeaning::Stray(Reason::OffTheSpaces),
        };
        let Some(to) = lane.step_of(cell) else { return MoveMeaning::Stray(Reason::OtherColour) };
        match (self.pending.last(), choice) {
            // Players often take R2-D2's jump in the same movement.
            (_, Some((hop, how))) if hop.to != to && self.jump_after(hop, how) == Some(to) => {
                MoveMeaning::Act(Action::of(how, hop, None))
            }
            (Some(Pending::Move(_)), _) => MoveMeaning::Act(Action::Move { token, to, at: Some(piece.at) }),
            (Some(Pending::Attack(_)), _) => MoveMeaning::Act(Action::SendBack { token, to, at: Some(piece.at) }),
            (Some(Pending::Battle { .. }), _) => MoveMeaning::Stray(Reason::BattleFirst),
            (Some(&Pending::Carry { token, to, how }), _) => MoveMeaning::Stray(Reason::CarryFirst { token, to, how }),
            _ => MoveMeaning::Stray(Reason::RollFirst),
        }
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        Some(self.snap(piece) == Snap::In(self.snap(wanted).likeliest()?))
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        match amendment {
            Amendment::Place(piece) => self.token_of(piece.id).map_or_else(Vec::new, |token| {
                let own = self.position().step(token);
                self.put(token, self.step_under(token, piece, own).unwrap_or(own), piece.at)
            }),
            Amendment::Remove(id) => {
                let token = self.token_of(*id).filter(|token| self.is_in_game(*token));
                token.map_or_else(Vec::new, |token| self.ending_if_won(Fact::Removed(token)))
            }
            Amendment::Remeasure { board_corners, .. } if *board_corners != self.corners => {
                self.on_new_corners(board_corners)
            }
            Amendment::Remeasure { .. } => Vec::new(),
        }
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        let put = |token: Token, to: LaneStep, label: String| Correction {
            label,
            facts: self.put(token, to, self.free_spot(token, to)),
        };
        if self.outcome.is_some() {
            return Vec::new();
        }
        let Some(id) = piece else {
            let turn = |seat| Correction {
                label: format!("It is {}'s turn to roll", self.seat_name(seat)),
                facts: vec![Fact::TurnBegan { seat, round: self.round.max(1) }],
            };
            let out = self.config.racers().filter(|(token, _)| !self.is_in_game(*token));
            let back = out.map(|(token, racer)| put(token, 0, format!("Bring {} back, on its planet", racer.name)));
            return (0..self.seats()).map(turn).chain(back).collect();
        };
        let Some(token) = self.token_of(id).filter(|token| self.is_in_game(*token)) else { return Vec::new() };
        let step = self.position().step(token);
        let falcon = self.position().lane(token).falcon();
        let mut steps = vec![0, step.saturating_sub(1), (step + 1).min(falcon), falcon];
        steps.dedup();
        steps.retain(|to| *to != step);
        steps
            .into_iter()
            .map(|to| put(token, to, format!("{} belongs on {}", self.name(token), self.place(token, to))))
            .collect()
    }
}

impl Dash {
    /// Where R2-D2 would take a token straight after a move.
    pub fn jump_after(&self, hop: Hop, how: MoveKind) -> Option<LaneStep> {
        let meets = self.config.house.meets(&self.position(), hop.token, hop.to, how);
        (meets == (None, Some(SpaceEffect::Jump))).then(|| self.position().after(hop).forwards(hop.token, JUMP).to)
    }

    fn put(&self, token: Token, to: LaneStep, at: Spot) -> Vec<Fact> {
        if self.steps[token] == Some(to) {
            return vec![Fact::Nudged { token, at }];
        }
        self.ending_if_won(Fact::Moved { token, to, at, how: MoveKind::ByHand })
    }

    fn ending_if_won(&self, fact: Fact) -> Vec<Fact> {
        let mut writer = Writer::new(self);
        writer.record(fact);
        end_if_won(&mut writer);
        writer.into_facts()
    }

    /// Tokens keep their spaces, so any that the new corners leave elsewhere go with the board.
    fn on_new_corners(&self, corners: &[Spot]) -> Vec<Fact> {
        let mut writer = Writer::new(self);
        let position = self.position();
        writer.record(Fact::BoardMoved(corners.to_vec()));
        for token in position.tokens() {
            if !self.tagged || writer.snap(&self.piece(token)) != Snap::In(position.cell(token)) {
                writer
                    .record(Fact::Nudged { token, at: writer.board.to_table(self.board.to_board(self.spots[token])) });
            }
        }
        writer.into_facts()
    }
}
