//! The dice that each side brings to a trial, and the chances that they give.

use tablesight_core::table::PieceId;

use super::actions::{Action, HeroDeed};
use super::config::Skill;
use super::state::{GalacticHeroes, Hero};
use super::trial::{Side, Trial};

impl GalacticHeroes {
    pub(super) fn trial_for(&self, hero: &Hero, deed: HeroDeed) -> Option<Trial> {
        Some(self.hero_trial(hero, deed.skill()?, deed.target().unwrap_or(hero.id())))
    }

    pub(super) fn odds_of(&self, hero: &Hero, deed: HeroDeed) -> Option<f64> {
        self.trial_for(hero, deed).map(|trial| trial.chances().success)
    }

    /// The chance that a deed works, or that a trial goes the chooser's way after a choice about rerolling.
    pub(super) fn chance_of(&self, action: &Action) -> Option<f64> {
        let die = match *action {
            Action::Do { hero, deed } => return self.odds_of(self.hero(hero)?, deed),
            Action::Reroll(die) => Some(die),
            Action::Decline => None,
            _ => return None,
        };
        let trial = self.trial()?;
        Some(trial.prospects(trial.reroller()?, die))
    }

    /// The roll that a hero would make.
    pub(super) fn hero_trial(&self, hero: &Hero, skill: Skill, target: PieceId) -> Trial {
        let attacks = matches!(skill, Skill::Melee | Skill::Ranged);
        let d10 = skill == Skill::Download && self.config.house.loot_uses_d10;
        let mut dice = match self.gun_of(hero) {
            _ if d10 => 1,
            Some(gun) if attacks => gun.dice,
            _ => hero.card.kind.dice,
        };
        if attacks && self.config.house.heavy_loot_costs_a_die && self.is_laden(hero) {
            dice = dice.saturating_sub(1).max(1);
        }
        let reroll = hero.card.leader || hero.card.kind.rerolls.contains(&skill);
        let actor = Side { piece: hero.id(), dice, reroll, faces: Vec::new() };
        let sides = [actor].into_iter().chain(attacks.then(|| self.defence(target))).collect();
        Trial { skill, target, sides, d10, rerolling: None }
    }

    pub(super) fn enemy_trial(&self, enemy: PieceId, target: PieceId) -> Trial {
        let sides = vec![self.defence(enemy), self.defence(target)];
        Trial { skill: Skill::Ranged, target, sides, d10: false, rerolling: None }
    }

    pub(super) fn enemy_dice(&self, enemy: PieceId) -> u8 {
        if self.is_boss(enemy) { self.config.boss_dice } else { self.config.enemy_dice }
    }

    /// An enemy attacks with the same dice.
    fn defence(&self, piece: PieceId) -> Side {
        let house = &self.config.house;
        let (dice, reroll) = self.hero(piece).map_or_else(
            || (self.enemy_dice(piece), false),
            |hero| {
                let armour = self.gun_of(hero).filter(|_| house.vehicles_defend).map(|gun| gun.dice);
                (armour.unwrap_or(hero.card.kind.dice), hero.card.leader && house.leaders_reroll_defence)
            },
        );
        Side { piece, dice, reroll, faces: Vec::new() }
    }
}
