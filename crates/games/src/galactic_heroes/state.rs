//! The state of a game, and the simplest questions about it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, LootKind, Piece, PieceId, PieceKind, Terrain};

use super::config::{Config, HeroCard, VehicleCard};
use super::pending::Pending;
use super::trial::Trial;
use crate::{Outcome, Seat};

/// A rider whose own card is seen this near the edge of its vehicle is still aboard.
pub const ABOARD_MM: f64 = 25.0;

#[derive(Clone, Debug, PartialEq)]
pub struct GalacticHeroes {
    pub(super) config: Arc<Config>,
    pub(super) terrain: Arc<Terrain>,
    pub(super) stick_mm: f64,
    /// Where each seat's heroes began.
    pub(super) homes: Arc<[Spot]>,
    pub(super) heroes: Vec<Hero>,
    /// Oldest first.
    pub(super) enemies: Vec<Piece>,
    pub(super) vehicles: Vec<Vehicle>,
    pub(super) chips: Vec<Chip>,
    /// Exits and the centre.
    pub(super) markers: Vec<Piece>,
    pub(super) main_loot_is_data: bool,
    /// By seat: bonuses, and points given by hand.
    pub(super) bonuses: Vec<i32>,
    pub(super) first: Seat,
    pub(super) round: u32,
    /// In a co-operative game, the one at whose end everyone loses.
    pub(super) last_round: Option<u32>,
    pub(super) turn: WhoseTurn,
    pub(super) outcome: Option<Outcome>,
    /// The last round in which the game came nearer to its end.
    pub(super) lively_round: u32,
    pub(super) active: Option<PieceId>,
    /// The hero who is taking an Officer's extra action.
    pub(super) ordered: Option<PieceId>,
    pub(super) order_given: bool,
    /// The Scouts who have scanned in this turn.
    pub(super) scanners: Vec<PieceId>,
    /// The hero who has just turned a token over, until somebody arrives on it.
    pub(super) flipper: Option<PieceId>,
    /// Each such hero, and who arrived. They are next to each other until either moves.
    pub(super) encounters: Vec<[PieceId; 2]>,
    /// What must be settled before the turn goes on, the next thing last.
    pub(super) pending: Vec<Pending>,
    pub(super) last_trial: Option<Trial>,
    /// What the latest roll-off was for, and its dice.
    pub(super) last_roll_off: Option<(Pending, Vec<Vec<u16>>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhoseTurn {
    Opening,
    Player(Seat),
    Enemies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// To be put on the table when its player's first turn begins.
    Expected,
    Here,
    Gone,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hero {
    pub card: Arc<HeroCard>,
    pub piece: Piece,
    pub presence: Presence,
    /// `None` for a prisoner who is not yet free, and for a stranger on a table that is only measured.
    pub seat: Option<Seat>,
    pub ride: Option<PieceId>,
    pub stunned: bool,
    /// Has spent the first of the two actions that a Small needs to recover.
    pub stirring: bool,
    pub trapped: bool,
    pub actions: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vehicle {
    pub card: Arc<VehicleCard>,
    pub piece: Piece,
    pub presence: Presence,
}

/// A token or a piece of loot.
#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub piece: Piece,
    pub place: ChipLocation,
    /// Has been collected or carried before.
    pub taken: bool,
    /// The seats that have one of the two successes that a download needs.
    pub half_downloaded: Vec<Seat>,
    /// What computer players have learnt by scanning it.
    pub scans: Vec<(Seat, Face)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChipLocation {
    Table,
    /// With an enemy, a trapped hero or a carrier, wherever the real chip lies.
    With(PieceId),
    /// Off the table with the Boss.
    Hoard,
    Won(Seat),
    Lost,
}

impl Hero {
    pub fn new(card: Arc<HeroCard>, piece: Piece, presence: Presence) -> Self {
        let HeroCard { seat, stunned, trapped, .. } = *card;
        Self { card, piece, presence, seat, ride: None, stunned, stirring: false, trapped, actions: 0 }
    }

    pub fn id(&self) -> PieceId {
        self.piece.id
    }

    pub fn is_captive(&self) -> bool {
        self.card.prisoner && self.seat.is_none()
    }

    pub fn is_able(&self) -> bool {
        !self.stunned && !self.trapped
    }

    /// A rider is where its vehicle is, and may be hidden in it.
    pub fn follow(&mut self, vehicle: &Piece, presence: Presence) {
        self.piece = Piece { id: self.piece.id, kind: self.piece.kind, seen: false, ..vehicle.clone() };
        self.presence = presence;
    }
}

impl Chip {
    pub fn new(piece: Piece) -> Self {
        Self { piece, place: ChipLocation::Table, taken: false, half_downloaded: Vec::new(), scans: Vec::new() }
    }

    pub fn is(&self, face: Face) -> bool {
        self.piece.kind == PieceKind::Token(face)
    }

    pub fn is_loot(&self) -> bool {
        matches!(self.piece.kind, PieceKind::Loot(_))
    }
}

pub fn figure_at(figure: u8, at: Spot) -> Piece {
    Piece::placed(PieceId::of_figure(figure), PieceKind::Figure(figure), at)
}

impl GalacticHeroes {
    /// The heroes on the table.
    pub(super) fn heroes(&self) -> impl Iterator<Item = &Hero> {
        self.heroes.iter().filter(|hero| hero.presence == Presence::Here)
    }

    pub(super) fn squad(&self, seat: Seat) -> impl Iterator<Item = &Hero> {
        self.heroes().filter(move |hero| hero.seat == Some(seat))
    }

    pub(super) fn vehicles(&self) -> impl Iterator<Item = &Vehicle> {
        self.vehicles.iter().filter(|vehicle| vehicle.presence == Presence::Here)
    }

    pub(super) fn chips_at(&self, place: ChipLocation) -> impl Iterator<Item = &Chip> {
        self.chips.iter().filter(move |chip| chip.place == place)
    }

    pub(super) fn on_table(&self) -> impl Iterator<Item = &Piece> {
        let figures = self.heroes().map(|hero| &hero.piece).chain(&self.enemies);
        let chips = self.chips_at(ChipLocation::Table).map(|chip| &chip.piece);
        figures.chain(self.vehicles().map(|vehicle| &vehicle.piece)).chain(chips).chain(&self.markers)
    }

    pub(super) fn piece(&self, id: PieceId) -> Option<&Piece> {
        self.on_table().find(|piece| piece.id == id)
    }

    pub(super) fn hero(&self, id: PieceId) -> Option<&Hero> {
        self.heroes().find(|hero| hero.id() == id)
    }

    pub(super) fn enemy(&self, id: PieceId) -> Option<&Piece> {
        self.enemies.iter().find(|enemy| enemy.id == id)
    }

    pub(super) fn vehicle(&self, id: PieceId) -> Option<&Vehicle> {
        self.vehicles().find(|vehicle| vehicle.piece.id == id)
    }

    /// Wherever it is.
    pub(super) fn chip(&self, id: PieceId) -> Option<&Chip> {
        self.chips.iter().find(|chip| chip.piece.id == id)
    }

    pub(super) fn ride_of(&self, hero: &Hero) -> Option<&Vehicle> {
        self.vehicle(hero.ride?)
    }

    pub(super) fn pilot_of(&self, vehicle: PieceId) -> Option<&Hero> {
        self.heroes().find(|hero| hero.ride == Some(vehicle))
    }

    /// The hero whose move it is when a piece moves: the piece itself, or its pilot.
    pub(super) fn moved_by(&self, piece: PieceId) -> Option<&Hero> {
        self.hero(piece).or_else(|| self.pilot_of(piece))
    }

    pub(super) fn seat_of(&self, piece: PieceId) -> Option<Seat> {
        self.hero(piece)?.seat
    }

    pub(super) fn is_enemy_figure(&self, figure: u8) -> bool {
        self.config.is_boss(figure) || self.config.enemy_figures().any(|enemy| enemy == figure)
    }

    pub(super) fn is_boss(&self, id: PieceId) -> bool {
        u8::try_from(id.0).is_ok_and(|figure| self.config.is_boss(figure))
    }

    pub(super) fn seat_in_turn(&self) -> Option<Seat> {
        match self.turn {
            WhoseTurn::Player(seat) if self.outcome.is_none() => Some(seat),
            _ => None,
        }
    }

    pub(super) fn loot_of(&self, hero: &Hero) -> Option<&Chip> {
        self.chips_at(ChipLocation::With(hero.id())).find(|chip| chip.is_loot())
    }

    pub(super) fn is_data(&self, chip: &Chip) -> bool {
        let kind = chip.piece.kind;
        kind == PieceKind::Loot(LootKind::Data) || kind == PieceKind::Loot(LootKind::Main) && self.main_loot_is_data
    }

    pub(super) fn is_laden(&self, hero: &Hero) -> bool {
        self.loot_of(hero).is_some_and(|loot| !self.is_data(loot))
    }

    /// How many tokens of a letter have not been turned over yet, as anyone at the table could work out.
    pub(super) fn unseen(&self, face: Face) -> usize {
        self.config.tokens.count(face).saturating_sub(self.chips.iter().filter(|chip| chip.is(face)).count())
    }

    pub(super) fn worth(&self, chip: &Chip) -> i32 {
        match chip.piece.kind {
            PieceKind::Loot(LootKind::Main) => 6,
            PieceKind::Loot(LootKind::Data) => 2,
            PieceKind::Loot(LootKind::Physical) => 1,
            _ => i32::from(!(self.config.options.loot && self.config.house.only_loot_scores)),
        }
    }

    pub(super) fn score(&self, seat: Seat) -> i32 {
        let collected: i32 = self.chips_at(ChipLocation::Won(seat)).map(|chip| self.worth(chip)).sum();
        collected.saturating_add(self.bonuses.get(seat).copied().unwrap_or_default())
    }
}
