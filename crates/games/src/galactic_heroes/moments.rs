//! Which facts are moments.

use std::cmp::Reverse;

use tablesight_core::table::{Face, PieceId};

use super::config::Skill;
use super::facts::Fact;
use super::state::GalacticHeroes;
use super::trial::{Trial, TrialResult};
use crate::{Actor, Duel, Moment, MomentKind};

pub fn moment(game: &GalacticHeroes, fact: &Fact) -> Option<Moment> {
    let of = |kind: MomentKind, who: PieceId, place: PieceId| {
        Some(Moment::new(kind, actor(game, who), game.piece(place).map(|piece| piece.at)))
    };
    match *fact {
        Fact::Flipped { token, face: Face::A } => of(MomentKind::Ambush, game.flipper?, token),
        Fact::Flipped { token, face: Face::B } => of(MomentKind::BossArrives, game.flipper?, token),
        Fact::Trapped(hero) => of(MomentKind::Trap, hero, hero),
        Fact::BossEscaped(boss) => of(MomentKind::BossEscapes, boss, boss),
        Fact::Won { token, .. } if game.chip(token).is_some_and(|chip| chip.is(Face::C) || chip.is_loot()) => {
            of(MomentKind::Treasure, game.active?, token)
        }
        Fact::Captured { enemy, seat } => {
            let kind = if game.is_boss(enemy) { MomentKind::BossCaptured } else { MomentKind::Capture };
            let trial = game.last_trial.as_ref().filter(|trial| trial.target == enemy);
            let who =
                trial.map_or_else(|| Actor::new(game.player(seat), Some(seat)), |trial| actor(game, trial.actor()));
            Some(Moment { who, whom: actor(game, enemy), ..of(kind, enemy, enemy)? })
        }
        Fact::Judged(result) => {
            let trial = game.trial()?;
            let kind = match (trial.skill, result) {
                (Skill::Melee | Skill::Ranged, TrialResult::Success) => MomentKind::Hit,
                (Skill::Melee | Skill::Ranged, _) => MomentKind::Miss,
                (Skill::Escape, TrialResult::Success) => MomentKind::Escape,
                (Skill::Rescue, TrialResult::Success) => MomentKind::Rescue,
                _ => return None,
            };
            Some(Moment {
                whom: actor(game, trial.target),
                duel: duel(game, trial),
                ..of(kind, trial.actor(), trial.target)?
            })
        }
        Fact::Ended(ref outcome) => Some(Moment::of_ending(&outcome.winners, |seat| game.player(seat))),
        _ => None,
    }
}

fn actor(game: &GalacticHeroes, id: PieceId) -> Actor {
    Actor::new(game.name(id), game.seat_of(id))
}

fn duel(game: &GalacticHeroes, trial: &Trial) -> Option<Duel> {
    let [attack, defence] = &trial.sides[..] else { return None };
    let unrolled = match game.hero(attack.piece) {
        Some(hero) => game.hero_trial(hero, trial.skill, trial.target),
        None => game.enemy_trial(attack.piece, trial.target),
    };
    let dice = [attack, defence].map(|side| {
        let mut faces = side.faces.clone();
        faces.sort_by_key(|face| Reverse(*face));
        faces
    });
    Some(Duel { chance: unrolled.chances().success, dice: trial.is_rolled().then_some(dice) })
}
