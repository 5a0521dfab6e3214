//! Scripts what people do at a virtual table, by seed.

use std::f64::consts::TAU;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table};
use tablesight_sim::{ActionTimes, Film, HandAction, RandomTable};

use super::audit::Audit;

pub const HERO: PieceId = PieceId::of_figure(1);
pub const TOKEN: PieceId = PieceId::FIRST_FREE;
pub const BUMP: HandAction = HandAction::Bump { shift_mm: [12.0, -8.0, 4.0], turn: [0.01, -0.012, 0.02] };

pub struct Script {
    pub film: Film,
    pub rng: ChaCha8Rng,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        Self::on(RandomTable::SMALL, seed)
    }

    pub fn on(layout: RandomTable, seed: u64) -> Self {
        let mut film = Film::new(layout.scene(seed));
        film.wait(0.8);
        Self { film, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub fn play(&mut self, gesture: HandAction) -> ActionTimes {
        let moments = self.film.play(gesture).unwrap();
        self.film.wait(0.8);
        moments
    }

    pub fn place_of(&self, id: PieceId) -> Spot {
        self.film.scene().prop(id).unwrap().at
    }

    /// A free place where `id` would leave every piece in view.
    pub fn free_spot_for(&mut self, id: PieceId) -> Spot {
        let scene = self.film.scene();
        let in_view = |table: Table| table.pieces.iter().filter(|piece| piece.seen).count();
        let from = self.place_of(id);
        let spots = (0..50).filter_map(|_| scene.free_spot(&mut self.rng)).map(|spot| spot.at_height(from.z.min(1.0)));
        let clear = |spot: &Spot| {
            let mut after = scene.clone();
            after.prop_mut(id).unwrap().at = *spot;
            in_view(after.table()) >= in_view(scene.table())
        };
        { spots }.find(clear).unwrap_or(from)
    }

    pub fn shift(&mut self, id: PieceId) -> ActionTimes {
        let to = self.free_spot_for(id);
        self.play(HandAction::Move(id, to))
    }

    pub fn any_action(&mut self) {
        let table = self.film.scene().table();
        let in_view: Vec<&Piece> = table.pieces.iter().filter(|piece| piece.seen).collect();
        let piece = *in_view.choose(&mut self.rng).unwrap();
        let gesture = match (self.rng.random_range(0..9), piece.kind) {
            (0 | 1, PieceKind::Token(Face::Down)) => HandAction::Flip(piece.id, Face::C),
            (0, PieceKind::Figure(_)) => HandAction::LayDown(piece.id),
            (2, _) if in_view.len() > 5 => HandAction::Take(piece.id),
            (3, _) => HandAction::Hover {
                piece: piece.id,
                to: self.free_spot_for(piece.id),
                seconds: self.rng.random_range(0.3..2.5),
            },
            (4, _) => HandAction::Rest { over: piece.at, seconds: self.rng.random_range(0.3..2.5) },
            (5, _) => HandAction::Nudge(piece.id, piece.at.step(self.rng.random_range(0.0..TAU), 8.0)),
            (6, _) => HandAction::Light {
                exposure: self.rng.random_range(0.5..1.1),
                seconds: self.rng.random_range(0.0..0.6),
            },
            _ => HandAction::Move(piece.id, self.free_spot_for(piece.id)),
        };
        self.play(gesture);
    }

    pub fn audit(self) -> Audit {
        Audit::of(self.film, 10.0)
    }
}
