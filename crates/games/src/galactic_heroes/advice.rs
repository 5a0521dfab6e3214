//! What every hero could do and every enemy would do, as queries on the state that the referee plays.

use tablesight_core::geometry::Spot;
use tablesight_core::table::Piece;
use tablesight_core::text::{capitalised, listed};

use super::state::{GalacticHeroes, Hero, figure_at};
use super::view::piece_views;
use crate::{ActionAdvice, Advice, EnemyPlan, HeroAdvice, Threat};

pub fn advice(game: &GalacticHeroes) -> Advice {
    let mut heroes: Vec<_> =
        game.heroes().filter(|hero| !hero.is_captive()).map(|hero| hero_advice(game, hero)).collect();
    let mut pieces = piece_views(game);
    heroes.sort_by_key(|hero| hero.piece);
    pieces.sort_by_key(|view| view.piece.id);
    Advice {
        stick_mm: game.stick_mm,
        pieces,
        heroes,
        enemies: game.enemies.iter().map(|enemy| game.enemy_plan(enemy)).collect(),
        ..Advice::default()
    }
}

fn hero_advice(game: &GalacticHeroes, hero: &Hero) -> HeroAdvice {
    let mut advice = HeroAdvice { piece: hero.id(), actions: Vec::new(), near_misses: Vec::new() };
    if hero.is_able() {
        advice.actions.push(ActionAdvice::of_move());
    }
    for (deed, reach) in game.deeds(hero) {
        let (name, icon) = deed.sign();
        let label = capitalised(&game.deed_words(deed));
        let odds = game.odds_of(hero, deed);
        let too_close_to_call = reach.too_close_to_call;
        let list = if reach.within { &mut advice.actions } else { &mut advice.near_misses };
        list.push(ActionAdvice { name, label, icon, target: deed.target(), odds, too_close_to_call });
    }
    advice
}

impl GalacticHeroes {
    pub(super) fn enemy_plan(&self, enemy: &Piece) -> EnemyPlan {
        let name = capitalised(&self.name(enemy.id));
        let nearest = self.nearest_heroes(enemy);
        let idle = EnemyPlan::idle(enemy.id, format!("{name} stands still: there is nobody to attack."));
        let Some((hero, tied)) = nearest.split_first() else { return idle };
        let range = self.range(enemy, &hero.piece);
        let (walk, range_after) = self.pursuit(enemy, hero);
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
            let names: Vec<_> = tied.iter().map(|hero| hero.card.name.to_string()).collect();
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
        let walks_into_range = || game.approach(enemy, spot, game.stick_mm).is_some_and(|walked| in_range(&walked));
        let how = if in_range(enemy) { "shoot" } else { walks_into_range().then_some("walk up and shoot")? };
        Some(Threat { piece: enemy.id, text: format!("{} could {how} here.", capitalised(&game.name(enemy.id))) })
    };
    game.enemies.iter().filter_map(threat).collect()
}
