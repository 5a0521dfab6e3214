//! What the rules need next, and the legal actions when that is a choice.

use tablesight_core::table::Piece;

use super::actions::Action;
use super::pending::Pending;
use super::state::{GalacticHeroes, Hero, figure_at};
use super::trial::Trial;
use crate::{Dice, Request, RollRequest, Seat, Task};

/// How near its ghost an enemy must stand after walking.
const WALK_MM: f64 = 35.0;
/// The hero who turned a token over is usually in the way, so a new figure need only be near it.
pub const ARRIVAL_MM: f64 = 100.0;

pub fn request(game: &GalacticHeroes) -> Request {
    match (&game.outcome, game.pending.last()) {
        (Some(outcome), _) => Request::Over(outcome.clone()),
        (None, Some(step)) => game.request_of(step),
        (None, None) => Request::Decision(game.seat_asked()),
    }
}

/// The answers to a question come best first.
pub fn legal_actions(game: &GalacticHeroes) -> Vec<Action> {
    let Request::Decision(seat) = request(game) else { return Vec::new() };
    match game.pending.last() {
        Some(Pending::Trial(trial)) => rerolls(trial),
        Some(step) => game.answers(step),
        None => game.turn_actions(seat),
    }
}

/// One reroll for each face that shows, or none.
fn rerolls(trial: &Trial) -> Vec<Action> {
    let Some(side) = trial.reroller() else { return Vec::new() };
    let faces = &trial.sides[side].faces;
    let advised = trial.advised_reroll(side);
    let distinct = (0..faces.len()).filter(|die| !faces[..*die].contains(&faces[*die]));
    let mut dice: Vec<_> = distinct.map(Some).chain([None]).collect();
    dice.sort_by_key(|die| *die != advised);
    dice.into_iter().map(|die| die.map_or(Action::Decline, Action::Reroll)).collect()
}

impl GalacticHeroes {
    /// Who answers, unless a step names another seat. Outside a player's turn it is whoever went first.
    pub(super) fn seat_asked(&self) -> Seat {
        self.seat_in_turn().unwrap_or(self.first)
    }

    pub(super) fn request_of(&self, step: &Pending) -> Request {
        let roll = |dice, verdicts| Request::Roll(RollRequest { dice, verdicts });
        let put = |any_of, within_mm| Request::Chore(Task::Put { any_of, within_mm });
        match step {
            Pending::Opening(among) => {
                roll(among.iter().map(|seat| Dice { seat: Some(*seat), sides: 6, count: 2 }).collect(), among.len())
            }
            Pending::MainLoot => roll(vec![Dice { seat: None, sides: self.loot_die(), count: 1 }], 2),
            Pending::RollOff { among, .. } => {
                let dice = among.iter().map(|hero| Dice { seat: self.seat_of(*hero), sides: 6, count: 1 });
                roll(dice.collect(), among.len())
            }
            Pending::Trial(trial) => self.trial_request(trial),
            Pending::Flip { tokens, .. } => Request::Reveal(tokens.clone()),
            Pending::Scan { token, .. } => Request::Reveal(vec![*token]),
            Pending::Bring { token, arrival } => {
                let at = self.chip(*token).map(|chip| chip.piece.at).unwrap_or_default();
                put(self.figures_for(*arrival).into_iter().map(|figure| figure_at(figure, at)).collect(), ARRIVAL_MM)
            }
            Pending::Put { piece, within_mm } => put(vec![piece.clone()], *within_mm),
            Pending::Walk { enemy, .. } => put(vec![enemy.clone()], WALK_MM),
            Pending::Remove(piece) => Request::Chore(Task::Remove(piece.clone())),
            Pending::Spoils { seat, .. } => Request::Decision(*seat),
            Pending::Leave(_) | Pending::EnemyActs(_) => Request::Decision(self.seat_asked()),
        }
    }

    fn trial_request(&self, trial: &Trial) -> Request {
        if let Some(side) = trial.reroller() {
            return Request::Decision(self.seat_of(trial.sides[side].piece).unwrap_or(self.seat_asked()));
        }
        let sides = trial.need().sides().into();
        let dice = |(piece, count)| Dice { seat: self.seat_of(piece), sides, count };
        let dice = trial.throws().into_iter().map(dice).collect();
        Request::Roll(RollRequest { dice, verdicts: trial.endings().len() })
    }

    fn turn_actions(&self, seat: Seat) -> Vec<Action> {
        let mut squad: Vec<&Hero> = self.squad(seat).collect();
        squad.sort_by_key(|hero| self.active != Some(hero.id()));
        let mut actions: Vec<_> = squad.into_iter().flat_map(|hero| self.hero_actions(hero)).collect();
        actions.push(if self.ordered.is_some() { Action::Decline } else { Action::EndTurn });
        actions
    }

    fn hero_actions(&self, hero: &Hero) -> Vec<Action> {
        let can_act = self.has_actions(hero, 1).is_ok();
        let mut actions = Vec::new();
        if can_act && hero.is_able() {
            let (vehicle, drive_mm) = self.mover(hero, false);
            if vehicle.id != hero.id() {
                actions.extend(self.example_move(vehicle, drive_mm));
            }
            actions.extend(self.example_move(&hero.piece, self.move_mm(hero, false)));
        }
        if can_act || hero.card.officer || hero.card.scout {
            let deeds = self.deeds(hero).into_iter().map(|(deed, _)| deed);
            let affordable = deeds.filter(|deed| self.has_actions(hero, deed.cost()).is_ok());
            actions.extend(affordable.map(|deed| Action::Do { hero: hero.id(), deed }));
        }
        actions
    }

    /// A move on the spot or, for a piece outside the play area, back into it.
    fn example_move(&self, piece: &Piece, stride_mm: f64) -> Option<Action> {
        match &self.terrain.play_area {
            Some(area) if !area.contains(piece.at) => self.approach(piece, area.centre(), stride_mm).map(Action::Move),
            _ => Some(Action::Move(piece.clone())),
        }
    }
}
