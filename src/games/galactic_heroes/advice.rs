//! What every hero could do and every enemy would do, as queries on the state that the referee plays.

use super::state::{GalacticHeroes, Hero};
use crate::games::{ActionAdvice, Advice, HeroAdvice, Icon};
use crate::text::capitalised;

pub fn advice(game: &GalacticHeroes) -> Advice {
    let mut heroes: Vec<_> =
        game.heroes().filter(|hero| !hero.is_captive()).map(|hero| hero_advice(game, hero)).collect();
    let mut pieces = super::view::piece_views(game);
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
        let label = "Move".into();
        advice.actions.push(ActionAdvice {
            name: "move",
            label,
            icon: Icon::Move,
            target: None,
            odds: None,
            too_close_to_call: false,
        });
    }
    for (deed, reach) in game.deeds(hero) {
        let ((name, icon), label) = (deed.sign(), capitalised(&game.deed_words(deed)));
        let (odds, too_close_to_call) = (game.odds_of(hero, deed), reach.too_close_to_call);
        let list = if reach.within { &mut advice.actions } else { &mut advice.near_misses };
        list.push(ActionAdvice { name, label, icon, target: deed.target(), odds, too_close_to_call });
    }
    advice
}
