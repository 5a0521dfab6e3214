//! How a laid table becomes the state of a game.

use std::sync::Arc;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, LootKind, Piece, PieceId, PieceKind};

use super::config::{BOSS_FIGURE, Config, FIGURE_RADIUS_MM, TOKEN_RADIUS_MM};
use super::pending::Pending;
use super::seating::{home_of, seat_spot};
use super::state::{ABOARD_MM, Chip, ChipLocation, GalacticHeroes, Hero, Presence, Vehicle, WhoseTurn, figure_at};
use super::together;
use crate::{Purpose, Setup};

impl GalacticHeroes {
    /// For advice, every figure in the play area takes part. For play, only the squads do.
    pub(super) fn new(config: Config, setup: &Setup, purpose: Purpose) -> Self {
        let playing = purpose == Purpose::Play;
        let laid = setup.pieces.iter().filter(|piece| setup.terrain.in_play(piece.at));
        let laid: Vec<Piece> = laid.map(|piece| Piece { seen: piece.seen || playing, ..piece.clone() }).collect();
        let seats = config.players.len();
        let mut game = Self {
            last_round: together::last_round(&config, setup),
            config: Arc::new(config),
            terrain: Arc::new(setup.terrain.clone()),
            stick_mm: setup.stick_mm(),
            homes: Arc::default(),
            heroes: Vec::new(),
            enemies: Vec::new(),
            vehicles: Vec::new(),
            chips: Vec::new(),
            markers: Vec::new(),
            main_loot_is_data: true,
            bonuses: vec![0; seats],
            first: 0,
            round: 0,
            turn: WhoseTurn::Opening,
            outcome: None,
            lively_round: 0,
            active: None,
            ordered: None,
            order_given: false,
            scanners: Vec::new(),
            pending: vec![Pending::Opening((0..seats).collect())],
            last_trial: None,
            last_roll_off: None,
            flipper: None,
            encounters: Vec::new(),
        };
        game.find_squads(&laid, playing && game.config.options.breakout);
        let home = |seat| home_of(&game.config, &laid, seat).unwrap_or_else(|| seat_spot(&game.terrain, seat, seats));
        game.homes = (0..seats).map(home).collect();
        for piece in laid {
            game.admit(piece, playing);
        }
        if playing {
            game.hand_out_tokens();
        }
        if game.chips.iter().any(|chip| chip.piece.kind == PieceKind::Loot(LootKind::Main)) {
            game.pending.push(Pending::MainLoot);
        }
        game
    }

    /// Finds the squads and vehicles on the table. In a Breakout the squads come on later, wherever they stand now.
    fn find_squads(&mut self, laid: &[Piece], breakout: bool) {
        let find = |figure: u8, later: bool| match laid.iter().find(|piece| piece.figure() == Some(figure)) {
            Some(piece) if !later => (piece.clone(), Presence::Here),
            _ => (figure_at(figure, Spot::default()), Presence::Expected),
        };
        for card in &self.config.heroes {
            let (piece, presence) = find(card.figure, breakout);
            self.heroes.push(Hero::new(card.clone(), piece, presence));
        }
        for card in self.config.clone().vehicles.iter() {
            let (piece, presence) = find(card.figure, breakout && card.seat.is_some());
            let aboard_mm = card.radius.map_or(FIGURE_RADIUS_MM, |radius| radius.mm()) + FIGURE_RADIUS_MM + ABOARD_MM;
            let pilot = self.heroes.iter_mut().find(|hero| Some(hero.card.figure) == card.pilot);
            let is_aboard = |hero: &&mut Hero| {
                let near = presence == Presence::Here && hero.piece.at.flat_distance_to(piece.at) <= aboard_mm;
                near || hero.presence == Presence::Expected
            };
            if let Some(hero) = pilot.filter(is_aboard) {
                hero.ride = Some(piece.id);
                hero.follow(&piece, presence);
            }
            self.vehicles.push(Vehicle { card: card.clone(), piece, presence });
        }
    }

    /// Takes in a piece that belongs to no squad, if it has a part in the game.
    fn admit(&mut self, piece: Piece, playing: bool) {
        let config = &self.config;
        match piece.kind {
            PieceKind::Figure(figure) if playing => {
                if config.enemy_card(figure).is_some_and(|card| card.placed) {
                    self.enemies.push(piece);
                }
            }
            PieceKind::Figure(figure) if self.is_enemy_figure(figure) => self.enemies.push(piece),
            PieceKind::Figure(figure) if figure < BOSS_FIGURE && !config.lists(figure) => {
                self.heroes.push(Hero::new(config.stranger(figure, false), piece, Presence::Here));
            }
            PieceKind::Figure(_) => {}
            PieceKind::Loot(_) if !config.options.loot => {}
            PieceKind::Token(_) | PieceKind::Loot(_) => self.chips.push(Chip::new(piece)),
            PieceKind::Exit(_) | PieceKind::Centre => self.markers.push(piece),
        }
    }

    /// Gives each enemy and trapped hero of a written position the token under it, or else one that it implies.
    fn hand_out_tokens(&mut self) {
        let enemies = self.enemies.iter().map(|enemy| (enemy, if self.is_boss(enemy.id) { Face::B } else { Face::A }));
        let trapped = self.heroes().filter(|hero| hero.trapped).map(|hero| (&hero.piece, Face::X));
        let holders: Vec<_> = enemies.chain(trapped).map(|(piece, face)| (piece.id, piece.at, face)).collect();
        for (holder, at, face) in holders {
            let is_under = |chip: &Chip| {
                chip.place == ChipLocation::Table
                    && chip.is(face)
                    && chip.piece.at.flat_distance_to(at) <= 2.0 * TOKEN_RADIUS_MM
            };
            let index = self.chips.iter().position(is_under).unwrap_or_else(|| {
                let id = PieceId::implied_by(holder);
                self.chips.push(Chip::new(Piece::placed(id, PieceKind::Token(face), at)));
                self.chips.len() - 1
            });
            self.chips[index].place = ChipLocation::With(holder);
        }
    }
}
