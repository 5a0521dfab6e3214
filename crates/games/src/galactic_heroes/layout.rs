//! The pieces that a game needs, and a fresh virtual table laid with them.

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Face, LootKind, Piece, PieceId, PieceKind};

use super::config::{Config, FACES, TOKEN_RADIUS_MM};
use super::inspect::LOOT_SPACING_MM;
use super::seating::{MARGIN_MM, home_of, is_across, seat_spot, table_around};
use super::standing::{nearest_spot, standing_at};
use crate::{Layout, Needed, Role, Seat, Secrets, SeededRng, Setup};

/// Leaves room for base cards at any angle.
const FIGURE_SPACING_MM: f64 = 110.0;
/// Keeps pieces off the corner cards.
const CORNER_CLEARANCE_MM: f64 = 190.0;
const TOKEN_SPACING_MM: f64 = 90.0;

pub fn needs(config: &Config) -> Vec<Needed> {
    let need = |kind, name: &str, seat, role| Needed { kind, name: name.into(), seat, role };
    let figure = |figure, name: &str, seat, role| need(PieceKind::Figure(figure), name, seat, role);
    let options = config.options;
    let tokens = config.tokens;
    let boss = config.boss_figure();
    let mut needs: Vec<_> =
        config.heroes.iter().map(|card| figure(card.figure, &card.name, card.seat, Role::Hero)).collect();
    needs.extend(config.vehicles.iter().map(|card| figure(card.figure, &card.name, card.seat, Role::Vehicle)));
    needs.push(figure(boss, &config.enemy_name(boss), None, Role::Boss));
    let enemies =
        config.enemy_figures().take(tokens.count(Face::A).max(config.enemies.iter().filter(|card| !card.boss).count()));
    needs.extend(enemies.map(|enemy| figure(enemy, &config.enemy_name(enemy), None, Role::Enemy)));
    let printed = |face: Face| PieceKind::Token(if options.starter { Face::Down } else { face });
    needs.extend(tokens.faces().into_iter().map(|face| need(printed(face), "Token", None, Role::Token)));
    if options.prison_break {
        let prisoners = config.prisoner_figures().take(tokens.count(Face::X));
        needs.extend(
            prisoners.map(|prisoner| figure(prisoner, &config.stranger(prisoner, true).name, None, Role::Hero)),
        );
        needs.extend([1, 2].map(|exit| need(PieceKind::Exit(exit), "Exit", None, Role::Marker)));
    }
    if options.breakout {
        needs.push(need(PieceKind::Centre, "Centre", None, Role::Marker));
    }
    if options.loot {
        let each = config.players.iter().flat_map(|_| [LootKind::Data, LootKind::Physical]);
        needs.extend(
            [LootKind::Main].into_iter().chain(each).map(|kind| need(PieceKind::Loot(kind), "Loot", None, Role::Loot)),
        );
    }
    needs
}

struct LayoutBuilder<'a> {
    config: &'a Config,
    setup: Setup,
    area: Polygon,
    rng: &'a mut SeededRng,
}

pub fn lay_out(config: &Config, setup: &Setup, rng: &mut SeededRng) -> Layout {
    let mut setup = setup.clone();
    let area = setup.terrain.play_area.get_or_insert_with(|| table_around(&setup.pieces)).clone();
    let mut builder = LayoutBuilder { config, setup, area, rng };
    builder.markers();
    builder.squads();
    if config.options.loot && !builder.has(|kind| matches!(kind, PieceKind::Loot(_))) {
        builder.loot();
    }
    builder.resident_vehicles();
    if !builder.has(|kind| matches!(kind, PieceKind::Token(_))) {
        builder.tokens();
    }
    let secrets = builder.secrets();
    builder.setup.pieces.sort_by_key(|piece| piece.id);
    Layout { setup: builder.setup, secrets }
}

impl LayoutBuilder<'_> {
    fn has(&self, wanted: impl Fn(PieceKind) -> bool) -> bool {
        self.setup.pieces.iter().any(|piece| wanted(piece.kind))
    }

    fn put(&mut self, kind: PieceKind, at: Spot) {
        let id = match kind {
            PieceKind::Figure(figure) => PieceId::of_figure(figure),
            PieceKind::Token(_) if let Some(id) = self.spare_one_sided() => id,
            _ => {
                let others = self.setup.pieces.iter().filter(|piece| !piece.id.is_one_sided());
                others.map(|piece| PieceId(piece.id.0 + 1)).fold(PieceId::FIRST_FREE, PieceId::max)
            }
        };
        self.setup.pieces.push(Piece::placed(id, kind, at));
    }

    fn spare_one_sided(&self) -> Option<PieceId> {
        PieceId::one_sided()
            .find(|id| self.config.options.starter && self.setup.pieces.iter().all(|piece| piece.id != *id))
    }

    /// The distance to the nearest piece of a kind.
    fn room_at(&self, spot: Spot, counts: impl Fn(PieceKind) -> bool) -> f64 {
        let pieces = self.setup.pieces.iter().filter(|piece| counts(piece.kind));
        pieces.map(|piece| piece.at.flat_distance_to(spot)).fold(f64::INFINITY, f64::min)
    }

    fn is_well_inside(&self, spot: Spot) -> bool {
        self.area.sides().all(|(corner, _)| corner.flat_distance_to(spot) >= CORNER_CLEARANCE_MM)
            && self.area.nearest_on_edge(spot).flat_distance_to(spot) >= MARGIN_MM - 1e-6
    }

    /// Lays a piece that is not on the table yet as near to a place as there is room.
    fn put_near(&mut self, kind: PieceKind, goal: Spot) {
        if !self.has(|laid| laid == kind) {
            let is_clear = |spot| self.room_at(spot, |_| true) >= FIGURE_SPACING_MM && self.is_well_inside(spot);
            self.put(kind, nearest_spot(&self.setup.terrain, goal, goal, f64::INFINITY, is_clear).unwrap_or(goal));
        }
    }

    /// Lays a piece at the roomiest of a few random places that fit, which spreads pieces evenly. If none fits, any
    /// place will do.
    fn scatter(&mut self, kind: PieceKind, fits: impl Fn(&Self, Spot) -> bool) {
        const CHOICES: usize = 6;
        const MOST_TRIES: usize = 600;
        let (low, high) = self.area.bounds();
        let mut best = (false, 0.0, self.area.centre());
        let mut fitting = 0;
        for _ in 0..MOST_TRIES {
            let spot = Spot::on_table(self.rng.between(low.x, high.x), self.rng.between(low.y, high.y));
            let Some(spot) = standing_at(&self.setup.terrain, spot) else { continue };
            let fit = fits(self, spot) && self.is_well_inside(spot);
            let room = self.room_at(spot, |_| true);
            if (fit, room) > (best.0, best.1) {
                best = (fit, room, spot);
            }
            fitting += usize::from(fit && room >= TOKEN_SPACING_MM);
            if fitting == CHOICES {
                break;
            }
        }
        self.put(kind, best.2);
    }

    fn centre(&self) -> Spot {
        let marker = self.setup.pieces.iter().find(|piece| piece.kind == PieceKind::Centre);
        marker.map_or_else(|| self.area.centre(), |marker| marker.at)
    }

    fn seat_spot(&self, seat: Seat) -> Spot {
        seat_spot(&self.setup.terrain, seat, self.config.players.len())
    }

    fn markers(&mut self) {
        let (low, high) = self.area.bounds();
        let centre = self.area.centre();
        if self.config.options.prison_break {
            self.put_near(PieceKind::Exit(1), Spot::on_table(low.x + MARGIN_MM, centre.y));
            self.put_near(PieceKind::Exit(2), Spot::on_table(high.x - MARGIN_MM, centre.y));
        }
        // The main loot marks the centre itself.
        if self.config.options.breakout && !self.config.options.loot {
            self.put_near(PieceKind::Centre, centre);
        }
    }

    fn squads(&mut self) {
        let config = self.config;
        let rides = |figure| config.vehicles.iter().any(|card| card.pilot == Some(figure));
        let heroes = config.heroes.iter().filter(|card| !rides(card.figure)).map(|card| (card.figure, card.seat));
        for (figure, seat) in heroes.chain(config.vehicles.iter().map(|card| (card.figure, card.seat))) {
            if let Some(seat) = seat.filter(|_| !config.options.breakout) {
                self.put_near(PieceKind::Figure(figure), self.seat_spot(seat));
            }
        }
    }

    fn resident_vehicles(&mut self) {
        let centre = self.centre();
        let residents = self.config.vehicles.iter().filter(|card| card.seat.is_none());
        for (card, turn) in residents.zip(0..) {
            self.put_near(PieceKind::Figure(card.figure), centre.step(f64::from(turn) * 2.1, 160.0));
        }
    }

    fn loot(&mut self) {
        self.put(PieceKind::Loot(LootKind::Main), self.centre());
        for kind in [LootKind::Data, LootKind::Physical] {
            for seat in 0..self.config.players.len() {
                let home = home_of(self.config, &self.setup.pieces, seat).unwrap_or_else(|| self.seat_spot(seat));
                self.scatter(PieceKind::Loot(kind), |builder, spot| {
                    let spaced = builder.room_at(spot, |kind| matches!(kind, PieceKind::Loot(_))) >= LOOT_SPACING_MM;
                    spaced && is_across(&builder.area, home, spot)
                });
            }
        }
    }

    fn tokens(&mut self) {
        let clear_mm = self.setup.stick_mm() + TOKEN_RADIUS_MM;
        let centre = self.centre();
        let breakout = self.config.options.breakout;
        for _ in self.config.tokens.faces() {
            self.scatter(PieceKind::Token(Face::Down), |_, spot| !breakout || spot.flat_distance_to(centre) > clear_mm);
        }
    }

    /// Deals the letters that are not already showing, and the whole set again if a position has more tokens.
    fn secrets(&mut self) -> Secrets {
        let mut faces = self.config.tokens.faces();
        for piece in &self.setup.pieces {
            if let Some(showing) = faces.iter().position(|face| piece.kind == PieceKind::Token(*face)) {
                faces.remove(showing);
            }
        }
        self.rng.shuffle(&mut faces);
        let faces = faces.into_iter().chain(FACES.into_iter().cycle());
        let hidden = self.setup.pieces.iter().filter(|piece| piece.kind == PieceKind::Token(Face::Down));
        hidden.map(|piece| piece.id).zip(faces).collect()
    }
}
