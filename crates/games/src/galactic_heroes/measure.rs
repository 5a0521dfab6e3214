//! Distances on the table: ranges, touching, how far a hero moves and where there is room to stand.

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Piece, PieceId, PieceKind};

use super::config::{FIGURE_RADIUS_MM, Gun, TOKEN_RADIUS_MM};
use super::standing::nearest_spot;
use super::state::{GalacticHeroes, Hero};
use super::walker::Walker;
use crate::{Range, Reach};

const CARD_MM: (f64, f64) = (96.0, 36.0);
const TOKEN_HALF_WIDTH_MM: f64 = 25.0;
/// Cards this near each other count as touching, since they keep the figures apart.
const CARDS_TOUCH_MM: f64 = 10.0;
/// Cards further apart in height than this are on different levels.
const SAME_LEVEL_MM: f64 = 20.0;
/// The room that a suggested move leaves round other pieces.
const ELBOW_ROOM_MM: f64 = 7.0;

impl GalacticHeroes {
    pub(super) fn radius(&self, piece: &Piece) -> f64 {
        if piece.figure().is_none() {
            return TOKEN_RADIUS_MM;
        }
        let body = self.hero(piece.id).and_then(|hero| hero.ride).unwrap_or(piece.id);
        self.vehicle(body).and_then(|vehicle| vehicle.card.radius).map_or(FIGURE_RADIUS_MM, |radius| radius.mm())
    }

    pub(super) fn range(&self, from: &Piece, to: &Piece) -> Range {
        Range::between(from, to, self.radius(from) + self.radius(to))
    }

    pub(super) fn next_to(&self, from: &Piece, to: &Piece) -> Reach {
        if self.encounters.contains(&[from.id, to.id]) {
            return Reach { within: true, too_close_to_call: false };
        }
        self.within_or_touching(from, to, self.config.house.next_to.mm())
    }

    /// Whether two pieces are within a short range, or as near as their cards let them come.
    pub(super) fn within_or_touching(&self, from: &Piece, to: &Piece, limit_mm: f64) -> Reach {
        let range = self.range(from, to);
        let by_cards = card_gap(from, to).map_or(f64::INFINITY, |gap| gap - CARDS_TOUCH_MM + limit_mm);
        Range { mm: range.mm.min(by_cards), ..range }.reach(limit_mm)
    }

    /// The gun of the vehicle that a hero is in. A speeder has none.
    pub(super) fn gun_of(&self, hero: &Hero) -> Option<Gun> {
        self.ride_of(hero)?.card.kind.gun
    }

    /// How far a hero shoots.
    pub(super) fn shot_mm(&self, hero: &Hero) -> f64 {
        let sticks = self.gun_of(hero).map_or(Some(1), |gun| gun.sticks);
        sticks.map_or(f64::INFINITY, |sticks| f64::from(sticks) * self.stick_mm)
    }

    /// How far one action moves a hero, by itself or with its vehicle.
    pub(super) fn move_mm(&self, hero: &Hero, driving: bool) -> f64 {
        let sticks = match self.ride_of(hero) {
            Some(vehicle) if driving => vehicle.card.kind.sticks,
            None if hero.card.speeder => 2,
            _ => 1,
        };
        self.laden_mm(hero, sticks)
    }

    pub(super) fn laden_mm(&self, hero: &Hero, sticks: u8) -> f64 {
        f64::from(sticks) * self.stick_mm / if self.is_laden(hero) { 2.0 } else { 1.0 }
    }

    /// The piece that moves for a hero, and how far one action takes it.
    pub(super) fn mover<'a>(&'a self, hero: &'a Hero, on_foot: bool) -> (&'a Piece, f64) {
        match self.ride_of(hero).filter(|vehicle| vehicle.card.kind.sticks > 0 && !on_foot) {
            Some(vehicle) => (&vehicle.piece, self.move_mm(hero, true)),
            None => (&hero.piece, self.move_mm(hero, false)),
        }
    }

    /// A piece that a hero can move, as it stands, and how far one action takes it.
    pub(super) fn stride_of(&self, piece: PieceId) -> Option<(&Piece, f64)> {
        let hero = self.moved_by(piece)?;
        Some(self.mover(hero, piece == hero.id()))
    }

    /// The nearest place where a hero could leave the table, and how near a move must come to it.
    pub(super) fn way_out(&self, hero: &Hero) -> Option<(Spot, f64)> {
        self.way_out_from(hero, hero.piece.at)
    }

    pub(super) fn way_out_from(&self, hero: &Hero, at: Spot) -> Option<(Spot, f64)> {
        let next_to = self.config.house.next_to.mm();
        let nearest = |a: &Spot, b: &Spot| at.flat_distance_to(*a).total_cmp(&at.flat_distance_to(*b));
        let exits = self.markers.iter().filter(|marker| matches!(marker.kind, PieceKind::Exit(_)));
        let exit = exits.map(|exit| exit.at).min_by(nearest).filter(|_| hero.card.prisoner);
        if let Some(exit) = exit {
            return Some((exit, next_to + FIGURE_RADIUS_MM + TOKEN_RADIUS_MM));
        }
        if !hero.card.prisoner && self.loot_of(hero).is_none() {
            return None;
        }
        let Some(area) = &self.terrain.play_area else { return Some((at, next_to)) };
        let home = hero.seat.and_then(|seat| self.homes.get(seat)).filter(|_| self.config.house.leave_by_own_edge);
        let edge = match home {
            Some(home) => own_edges(area, *home).into_iter().map(|side| nearest_on(side, at)).min_by(nearest)?,
            None if area.contains(at) => area.nearest_on_edge(at),
            None => at,
        };
        Some((edge, next_to))
    }

    /// The free spot nearest to `goal`, in a straight line, that a figure can reach, or `None` if no such spot is nearer than it stands.
    pub(super) fn approach(&self, mover: &Piece, goal: Spot, reach_mm: f64) -> Option<Piece> {
        self.walker(mover, reach_mm).nearest_free(goal).map(|at| Piece { at, ..mover.clone() })
    }

    pub(super) fn walker(&self, mover: &Piece, stride_mm: f64) -> Walker<'_> {
        Walker { terrain: &self.terrain, from: mover.at, stride_mm, is_clear: Box::new(self.room_for(mover)) }
    }

    /// A piece set down as near to `goal` as there is room.
    pub(super) fn beside(&self, piece: &Piece, goal: Spot) -> Piece {
        let piece = Piece::placed(piece.id, piece.kind, goal);
        let at = nearest_spot(&self.terrain, goal, goal, f64::INFINITY, self.room_for(&piece));
        Piece { at: at.unwrap_or(goal), ..piece }
    }

    /// Says whether a piece would be clear of all the others at a spot.
    fn room_for(&self, mover: &Piece) -> impl Fn(Spot) -> bool + use<> {
        let own = if mover.figure().is_some() { self.radius(mover) } else { TOKEN_HALF_WIDTH_MM };
        let rides_along = |piece: &Piece| self.hero(piece.id).is_some_and(|hero| hero.ride == Some(mover.id));
        let others = self.on_table().filter(|piece| piece.id != mover.id && !rides_along(piece));
        let obstacles: Vec<_> = others
            .map(|piece| {
                let radius = if piece.figure().is_some() { self.radius(piece) } else { TOKEN_HALF_WIDTH_MM };
                (piece.at, radius + own + ELBOW_ROOM_MM, card_of(piece))
            })
            .collect();
        move |spot: Spot| {
            obstacles.iter().all(|(at, room, card)| {
                let apart = at.flat_distance_to(spot);
                let off_card =
                    |card: &Polygon| apart > CARD_MM.0 + own || card.distance_to(spot) >= own + ELBOW_ROOM_MM;
                apart >= *room && card.as_ref().is_none_or(off_card)
            })
        }
    }
}

/// The side of the table nearest to where a squad began, or both sides for a squad that began in a corner.
pub fn own_edges(area: &Polygon, home: Spot) -> Vec<(Spot, Spot)> {
    const CORNER_MM: f64 = 200.0;
    let least = home.flat_distance_to(area.nearest_on_edge(home));
    area.sides().filter(|side| home.flat_distance_to(nearest_on(*side, home)) <= least + CORNER_MM).collect()
}

fn nearest_on((from, to): (Spot, Spot), spot: Spot) -> Spot {
    Polygon::new([from, to]).nearest_on_edge(spot)
}

fn card_of(piece: &Piece) -> Option<Polygon> {
    piece
        .card_heading
        .filter(|_| piece.figure().is_some())
        .map(|heading| Polygon::rectangle(piece.at, heading, CARD_MM.0, CARD_MM.1))
}

/// The gap between two pieces' paper, where the camera sees a card and they are close enough for it to matter.
fn card_gap(a: &Piece, b: &Piece) -> Option<f64> {
    if (a.at.z - b.at.z).abs() > SAME_LEVEL_MM || a.at.flat_distance_to(b.at) > 2.0 * CARD_MM.0 {
        return None;
    }
    let bare = |card: Polygon, piece: &Piece| {
        card.distance_to(piece.at) - if piece.figure().is_some() { FIGURE_RADIUS_MM } else { TOKEN_HALF_WIDTH_MM }
    };
    match (card_of(a), card_of(b)) {
        (Some(first), Some(second)) => Some(first.gap_to(&second)),
        (Some(card), None) => Some(bare(card, b)),
        (None, Some(card)) => Some(bare(card, a)),
        (None, None) => None,
    }
}
