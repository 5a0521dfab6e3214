//! What the enemies do: each goes for the nearest hero.

use super::state::{GalacticHeroes, Hero, figure_at};
use crate::games::{EnemyPlan, Range, Threat};
use crate::geometry::Spot;
use crate::table::Piece;
use crate::text::{capitalised, listed};

/// Heroes this close to being the nearest are tied.
const TIE_MM: f64 = 5.0;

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
        let mut ranges: Vec<_> =
            self.heroes().filter(counts).map(|hero| (hero, self.range(enemy, &hero.piece).mm)).collect();
        ranges.sort_by(|a, b| a.1.total_cmp(&b.1));
        let least = ranges.first().map_or(0.0, |(_, mm)| *mm);
        ranges.into_iter().take_while(|(_, mm)| *mm <= least + TIE_MM).map(|(hero, _)| hero).collect()
    }

    /// Where an enemy walks to get at a hero, if anywhere, and its range from where it ends.
    pub(super) fn pursuit(&self, enemy: &Piece, hero: &Hero) -> (Option<Piece>, Range) {
        let must_walk = !self.range(enemy, &hero.piece).reach(self.stick_mm).within;
        let walk = must_walk.then(|| self.approach(enemy, hero.piece.at, self.stick_mm)).flatten();
        let range = self.range(walk.as_ref().unwrap_or(enemy), &hero.piece);
        (walk, range)
    }

    pub(super) fn enemy_plan(&self, enemy: &Piece) -> EnemyPlan {
        let (name, nearest) = (capitalised(&self.name(enemy.id)), self.nearest_heroes(enemy));
        let idle = EnemyPlan {
            piece: enemy.id,
            target: None,
            range: None,
            tied_with: Vec::new(),
            move_to: None,
            attacks: false,
            odds: None,
            too_close_to_call: false,
            reason: format!("{name} stands still: there is nobody to attack."),
        };
        let Some((hero, tied)) = nearest.split_first() else { return idle };
        let (range, (walk, range_after)) = (self.range(enemy, &hero.piece), self.pursuit(enemy, hero));
        let attacks = range_after.reach(self.stick_mm).within && self.is_fair_game(hero);
        let too_close_to_call = [range, range_after].iter().any(|range| range.reach(self.stick_mm).too_close_to_call);
        let does = match (&walk, attacks) {
            (None, true) => "shoots",
            (Some(_), true) => "walks here and shoots",
            (Some(_), false) => "walks here, towards",
            (None, false) => "stays put, watching",
        };
        let mut reason = format!("{name} {does} {}, the nearest: {}.", hero.card.name, range.in_sticks(self.stick_mm));
        if !tied.is_empty() {
            let names: Vec<_> = tied.iter().map(|hero| hero.card.name.clone()).collect();
            reason += &format!(" It is a tie with {}, so roll off.", listed(&names));
        }
        if too_close_to_call {
            reason += " That is too close to call: check with the stick.";
        }
        EnemyPlan {
            target: Some(hero.id()),
            range: Some(range),
            tied_with: tied.iter().map(|hero| hero.id()).collect(),
            move_to: walk.map(|walk| walk.at),
            attacks,
            odds: attacks.then(|| self.enemy_trial(enemy.id, hero.id()).chances().success),
            too_close_to_call,
            reason,
            ..idle
        }
    }
}

pub fn threats(game: &GalacticHeroes, spot: Spot) -> Vec<Threat> {
    let standing = figure_at(0, spot);
    let threat = |enemy: &Piece| {
        let in_range = |from: &Piece| game.range(from, &standing).reach(game.stick_mm).within;
        let walked =
            || Piece { at: enemy.at.step(enemy.at.heading_to(spot), game.stick_mm).at_height(0.0), ..enemy.clone() };
        let how = if in_range(enemy) { "shoot" } else { in_range(&walked()).then_some("walk up and shoot")? };
        Some(Threat { piece: enemy.id, text: format!("{} could {how} here.", capitalised(&game.name(enemy.id))) })
    };
    game.enemies.iter().filter_map(threat).collect()
}
