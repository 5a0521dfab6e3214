//! The tokens as things on a table: where each stands within its space, laying them out, and checking them.

use std::sync::Arc;

use tablesight_core::geometry::board::Snap;
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceId, PieceKind};

use super::config::Config;
use super::course::{LaneStep, MOST_SEATS};
use super::position::{MOST_TOKENS, Token, seat_of};
use super::state::{Cards, Dash, LatestRoll, Pending};
use crate::{Check, Layout, Mark, Needed, Role, Secrets, Setup, Shape, Tone};

/// The play area reaches this far beyond the board.
const MARGIN_MM: f64 = 15.0;

pub fn needs(config: &Config) -> Vec<Needed> {
    let racers = config.racers().filter(|_| !config.untagged);
    racers
        .map(|(token, racer)| Needed {
            kind: PieceKind::Figure(racer.figure),
            name: racer.name.to_string(),
            seat: Some(seat_of(token)),
            role: Role::Hero,
        })
        .collect()
}

pub fn lay_out(config: &Config, setup: &Setup) -> Layout {
    let game = Dash::new(config.clone(), setup);
    let mut setup = setup.clone();
    let missing = game.position().tokens().map(|token| game.piece(token)).collect::<Vec<_>>();
    let table = setup.table();
    setup.pieces.extend(missing.into_iter().filter(|piece| !config.untagged && table.piece(piece.id).is_none()));
    setup.pieces.sort_by_key(|piece| piece.id);
    setup.terrain.play_area.get_or_insert_with(|| Polygon::around(&game.board.bounds(), MARGIN_MM));
    Layout { setup, secrets: Secrets::new() }
}

pub fn inspect(config: &Config, setup: &Setup) -> Vec<Check> {
    let game = Dash::new(config.clone(), &Setup { pieces: Vec::new(), ..setup.clone() });
    let mut checks: Vec<_> =
        game.board.misfit().map(|text| Check { ok: false, text, marks: Vec::new() }).into_iter().collect();
    if config.untagged {
        let text = "Put every token on its planet. The camera does not need to see them.".into();
        checks.push(Check { ok: true, text, marks: Vec::new() });
        return checks;
    }
    let table = setup.table();
    let position = game.position();
    for (seat, player) in config.players.iter().enumerate() {
        let is_astray = |token: &Token| {
            table.piece(game.piece(*token).id).is_none_or(|seen| game.snap(seen) != Snap::In(position.cell(*token)))
        };
        let astray: Vec<_> = position.tokens_of(seat).filter(is_astray).collect();
        let errand =
            |token: &Token| format!("Put {} on {}.", game.name(*token), game.place(*token, position.step(*token)));
        let ghost = |token: &Token| {
            Mark::new(
                Shape::Ghost { at: game.spots[*token], radius_mm: game.token_radius_mm() },
                Tone::Seat(seat),
                game.name(*token),
            )
        };
        let text = match astray[..] {
            [] => format!("{}'s tokens are ready.", player.name),
            _ => astray.iter().map(errand).collect::<Vec<_>>().join(" "),
        };
        checks.push(Check { ok: astray.is_empty(), text, marks: astray.iter().map(ghost).collect() });
    }
    checks
}

impl Dash {
    /// A token starts where the table shows it, if that is on its way. A table with none of them is played untagged.
    pub fn new(config: Config, setup: &Setup) -> Self {
        let config = Arc::new(config);
        let table = setup.table();
        let seen = |figure| table.figure(figure).filter(|_| !config.untagged);
        let mut game = Self {
            board: Arc::new(config.course.board.clone().placed(&setup.board_corners)),
            corners: setup.board_corners.clone(),
            tagged: config.racers().any(|(_, racer)| seen(racer.figure).is_some()),
            steps: [None; _],
            spots: vec![Spot::default(); MOST_SEATS * MOST_TOKENS],
            first: 0,
            turn: 0,
            round: 0,
            pending: vec![Pending::Opening((0..config.players.len()).collect())],
            cards: Cards {
                pile: (0..config.deck.as_ref().map_or(0, |deck| deck.cards.len())).collect(),
                ..Cards::default()
            },
            shown: LatestRoll::default(),
            outcome: None,
            config: config.clone(),
        };
        for (token, racer) in config.racers() {
            let found =
                seen(racer.figure).and_then(|piece| Some((game.step_under(token, piece, racer.step)?, piece.at)));
            let (step, at) = found.unwrap_or_else(|| (racer.step, game.free_spot(token, racer.step)));
            game.steps[token] = Some(step);
            game.spots[token] = at;
        }
        game
    }

    pub fn token_of(&self, id: PieceId) -> Option<Token> {
        self.config.racers().find(|(_, racer)| PieceId::of_figure(racer.figure) == id).map(|(token, _)| token)
    }

    pub fn piece(&self, token: Token) -> Piece {
        let figure = self.config.racer(token).map_or(0, |racer| racer.figure);
        Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), self.spots[token])
    }

    /// A token as it would stand after a move.
    pub fn piece_on(&self, token: Token, step: LaneStep) -> Piece {
        Piece { at: self.free_spot(token, step), ..self.piece(token) }
    }

    pub fn token_radius_mm(&self) -> f64 {
        self.board.board.cell_mm * 0.2
    }

    pub fn snap(&self, piece: &Piece) -> Snap {
        self.board.snap(piece.at, piece.error_mm, piece.seen_from)
    }

    /// The step of a token's way on which a piece stands. Between two spaces, the `expected` one is taken.
    pub fn step_under(&self, token: Token, piece: &Piece, expected: LaneStep) -> Option<LaneStep> {
        let lane = self.position().lane(token);
        match self.snap(piece) {
            Snap::Between(cells) if cells.contains(&lane.cells[expected]) => Some(expected),
            snap => lane.step_of(snap.likeliest()?),
        }
    }

    /// Where in a space a token should stand, clear of the others there.
    pub fn free_spot(&self, token: Token, step: LaneStep) -> Spot {
        if self.steps[token] == Some(step) {
            return self.spots[token];
        }
        let position = self.position();
        let board = &self.board.board;
        let lane = position.lane(token);
        let cell = position.lane(token).cells[step];
        let pair = |bit: usize| if bit.is_multiple_of(2) { -1.0 } else { 1.0 };
        let within = |index: usize, apart: f64| (pair(index) * apart, pair(index / 2) * apart);
        let shares: Vec<(f64, f64)> = if step == 0 {
            (0..MOST_TOKENS).map(|index| within(token + index, 0.17)).collect()
        } else if step == lane.falcon() {
            // Each colour has the quarter at the top of its ladder.
            let towards = board.centre(cell).heading_to(board.centre(lane.cells[step - 1]));
            let quarter = |index| {
                let (x, y) = within(token + index, 0.092);
                (x + 0.26 * towards.cos(), y + 0.26 * towards.sin())
            };
            (0..MOST_TOKENS).map(quarter).collect()
        } else {
            vec![(-0.25, 0.0), (0.25, 0.0)]
        };
        let width = board.width_mm(cell);
        let spots =
            shares.into_iter().map(|(x, y)| self.board.to_table(board.centre(cell).offset(0.0, x * width, y * width)));
        let room = |spot: &Spot| {
            let gaps = position.others_at(token, step).map(|other| self.spots[other].flat_distance_to(*spot));
            gaps.fold(board.cell_mm / 2.0, f64::min).round() as u32
        };
        spots.rev().max_by_key(room).unwrap_or_default()
    }
}
