//! What the enemies do: each goes for the nearest hero.

use tablesight_core::geometry::Spot;
use tablesight_core::table::Piece;

use super::state::{GalacticHeroes, Hero};
use super::walker::{Destination, NextMove};
use crate::Range;
use crate::geometry::nearest::{TIE_MM, nearest_first, tied_for_first};

/// The search's budget: the ways to this many of the nearest heroes are compared.
const MOST_COMPARED: usize = 12;

impl GalacticHeroes {
    /// The nearest hero to an enemy, then any that are tied with it.
    pub(super) fn nearest_heroes(&self, enemy: &Piece) -> Vec<&Hero> {
        let in_range = |hero: &Hero| self.range(enemy, &hero.piece).reach(self.stick_mm).within;
        let can_shoot = self.heroes().any(|hero| self.is_fair_game(hero) && in_range(hero));
        let chases_stunned = !can_shoot && !self.config.house.enemies_ignore_stunned;
        let counts = |hero: &&Hero| {
            if can_shoot {
                self.is_fair_game(hero) && in_range(hero)
            } else {
                !self.is_sheltered(hero) && (chases_stunned || !hero.stunned)
            }
        };
        let ranges = nearest_first(self.heroes().filter(counts).map(|hero| (hero, self.range(enemy, &hero.piece).mm)));
        let nearest = tied_for_first(&ranges);
        let is_only_choice = can_shoot || ranges.len() == 1;
        if is_only_choice || nearest.iter().all(|hero| self.stays_nearest(enemy, hero, &ranges)) {
            return nearest;
        }
        let by_the_way = |&(hero, mm): &(_, f64)| Some((hero, mm + self.route_to(enemy, hero)?.detour_mm));
        let walks = nearest_first(ranges.iter().take(MOST_COMPARED).filter_map(by_the_way));
        if walks.is_empty() { nearest } else { tied_for_first(&walks) }
    }

    /// Whether there is a way to a hero along which no other comes nearer. If not, an enemy that went by range would
    /// wait for ever, or turn from one to the other.
    fn stays_nearest(&self, enemy: &Piece, hero: &Hero, all: &[(&Hero, f64)]) -> bool {
        let is_nearest_at = |at: &Spot| {
            let there = Piece { at: *at, ..enemy.clone() };
            let own_mm = self.range(&there, &hero.piece).mm;
            all.iter()
                .all(|(other, _)| other.id() == hero.id() || self.range(&there, &other.piece).mm > own_mm + TIE_MM)
        };
        self.walker(enemy, self.stick_mm).has_clear_line(hero.piece.at)
            || self.route_to(enemy, hero).is_some_and(|route| route.round_by.iter().all(is_nearest_at))
    }

    fn route_to(&self, enemy: &Piece, hero: &Hero) -> Option<NextMove> {
        let near_mm = self.stick_mm + self.radius(enemy) + self.radius(&hero.piece);
        self.walker(enemy, self.stick_mm).route(&Destination::near(hero.piece.at, near_mm))
    }

    /// Where an enemy walks to get at a hero, if anywhere, and its range from where it ends.
    pub(super) fn pursuit(&self, enemy: &Piece, hero: &Hero) -> (Option<Piece>, Range) {
        let must_walk = !self.range(enemy, &hero.piece).reach(self.stick_mm).within;
        let walk = || match self.route_to(enemy, hero) {
            Some(route) => Some(Piece { at: route.next, ..enemy.clone() }),
            None => self.approach(enemy, hero.piece.at, self.stick_mm),
        };
        let walk = must_walk.then(walk).flatten();
        let range = self.range(walk.as_ref().unwrap_or(enemy), &hero.piece);
        (walk, range)
    }
}
