//! What happens without anyone being asked: turns pass, enemies pick targets, dice are judged and the game ends.

use super::config::Skill;
use super::effects::{collect, stun, take_loot};
use super::facts::{Fact, Play};
use super::seating::area_of;
use super::state::{GalacticHeroes, Hero, Place, Presence, Turn};
use super::step::Step;
use super::trial::{Ending, Trial};
use crate::games::{Outcome, Seat};
use crate::geometry::Spot;
use crate::table::{Face, Piece, PieceId, PieceKind};
use crate::text::listed;

const ACTIONS: u8 = 2;
/// How near its ghost a squad's figure must be put when it comes on.
const ENTRY_MM: f64 = 150.0;

/// Goes on until somebody must be asked something, or the game is over.
fn advance(play: &mut Play) {
    while play.outcome.is_none() {
        match (play.steps.last().cloned(), play.turn) {
            (Some(step), _) if play.is_moot(&step) => play.record(Fact::Answered),
            (Some(Step::EnemyActs(enemy)), _) => {
                play.record(Fact::Answered);
                let nearest = play.enemy(enemy).map(|enemy| play.nearest_heroes(enemy)).unwrap_or_default();
                let among = nearest.into_iter().map(Hero::id).collect();
                pick_on(play, enemy, among);
            }
            (Some(Step::Trial(trial)), _) if trial.is_rolled() && trial.rerolling.is_none() => match trial.reroller() {
                Some(side) if trial.advised_reroll(side).is_some() => return,
                // A reroll that cannot help is no choice, and not worth a press.
                Some(side) => play.record(Fact::Kept { side }),
                None => judge(play, &trial, trial.ending()),
            },
            (Some(_), _) => return,
            (None, _) if play.is_played_out() => end_game(play),
            (None, Turn::Opening) => begin_turn(play, 1, Turn::Player(play.first)),
            (None, Turn::Player(seat)) if play.has_something_to_do(seat) => return,
            (None, Turn::Player(_)) => end_turn(play),
            (None, Turn::Enemies) if play.quiet_rounds_left() == 0 => end_game(play),
            (None, Turn::Enemies) => begin_turn(play, play.round.saturating_add(1), Turn::Player(play.first)),
        }
    }
}

pub fn begin_turn(play: &mut Play, round: u32, turn: Turn) {
    play.record(Fact::TurnBegan { round, turn });
    let Turn::Player(seat) = turn else {
        for enemy in play.enemies.clone().iter().rev() {
            play.record(Fact::Asked(Step::EnemyActs(enemy.id)));
        }
        return;
    };
    let squad: Vec<_> =
        play.heroes.iter().filter(|hero| hero.seat == Some(seat) && hero.presence != Presence::Gone).cloned().collect();
    for hero in &squad {
        play.record(Fact::ActionsLeft { hero: hero.id(), actions: ACTIONS });
    }
    let walkers = squad.iter().filter(|hero| hero.presence == Presence::Expected && hero.ride.is_none());
    let bought = play.vehicles.iter().filter(|vehicle| {
        let ridden = squad.iter().any(|hero| hero.ride == Some(vehicle.piece.id));
        vehicle.presence == Presence::Expected && (ridden || vehicle.card.seat == Some(seat))
    });
    let expected: Vec<Piece> =
        walkers.map(|hero| &hero.piece).chain(bought.map(|vehicle| &vehicle.piece)).cloned().collect();
    let entry = if play.config.options.breakout { Some(play.centre()) } else { play.homes.get(seat).copied() };
    for piece in expected.iter().rev() {
        let piece = play.beside(piece, entry.unwrap_or_default());
        play.record(Fact::Placed(piece.clone()));
        play.record(Fact::Asked(Step::Put { piece, within_mm: ENTRY_MM }));
    }
}

pub fn end_turn(play: &mut Play) {
    let next = play.seat_in_turn().and_then(|seat| play.seat_after(seat));
    begin_turn(play, play.round, next.map_or(Turn::Enemies, Turn::Player));
}

pub fn end_game(play: &mut Play) {
    let scores: Vec<i32> = (0..play.config.players.len()).map(|seat| play.score(seat)).collect();
    let best = scores.iter().copied().max().unwrap_or_default();
    let winners: Vec<Seat> = (0..scores.len()).filter(|seat| scores[*seat] == best).collect();
    let names = listed(&winners.iter().map(|seat| play.player(*seat)).collect::<Vec<_>>());
    let score = play.score_words(best);
    let text = if winners.len() == 1 {
        format!("{names} wins with {score}!")
    } else {
        format!("{names} share the win with {score} each!")
    };
    play.record(Fact::Ended(Outcome { winners, scores, text }));
}

/// An enemy goes for one hero, or the heroes that tie roll off first.
pub fn pick_on(play: &mut Play, enemy: PieceId, among: Vec<PieceId>) {
    if among.len() > 1 {
        return play.record(Fact::Asked(Step::RollOff { enemy, among }));
    }
    let Some((piece, hero)) = play.enemy(enemy).zip(among.first().and_then(|hero| play.hero(*hero))) else { return };
    let (walk, range) = play.pursuit(piece, hero);
    let target = hero.id();
    let attacks = range.reach(play.stick_mm).within && play.is_fair_game(hero);
    match walk {
        Some(enemy) => play.record(Fact::Asked(Step::Walk { enemy, target, attacks })),
        None if attacks => enemy_attacks(play, enemy, target),
        None => {}
    }
}

pub fn enemy_attacks(play: &mut Play, enemy: PieceId, target: PieceId) {
    if play.hero(target).is_some_and(|hero| play.is_fair_game(hero)) {
        play.record(Fact::Asked(Step::Trial(play.enemy_trial(enemy, target))));
    }
}

pub fn judge(play: &mut Play, trial: &Trial, ending: Ending) {
    play.record(Fact::Judged(ending));
    let actor = trial.actor();
    let target = trial.target;
    let seat = play.hero(actor).and_then(|hero| hero.seat);
    match (ending, trial.skill, seat) {
        (Ending::Nothing, ..) => {}
        (Ending::Explosion, ..) => explode(play, target),
        (Ending::Success, _, None) => {
            stun(play, target);
            if play.is_boss(actor) {
                boss_escapes(play, actor);
            }
        }
        (Ending::Success, Skill::Melee | Skill::Ranged, Some(seat)) if play.hero(target).is_some() => {
            stun(play, target);
            play.record(Fact::Asked(Step::Spoils { seat, victim: target }));
        }
        (Ending::Success, Skill::Melee | Skill::Ranged, Some(seat)) => capture(play, target, seat),
        (Ending::Success, Skill::Escape | Skill::Rescue, Some(seat)) => free(play, target, seat),
        (Ending::Success, Skill::Disarm, Some(seat)) => collect(play, target, seat),
        (Ending::Success, Skill::Download, Some(seat)) => match play.chip(target) {
            Some(chip) if chip.half_downloaded.contains(&seat) => take_loot(play, target, actor),
            _ => play.record(Fact::HalfDownloaded { token: target, seat }),
        },
    }
}

pub fn capture(play: &mut Play, enemy: PieceId, seat: Seat) {
    let Some(piece) = play.enemy(enemy).cloned() else { return };
    play.record(Fact::Captured { enemy, seat });
    for token in play.tokens_with(enemy) {
        collect(play, token, seat);
    }
    play.record(Fact::Asked(Step::Remove(piece)));
}

/// The seat that frees a hero takes the trap's token, and a prisoner joins it.
pub fn free(play: &mut Play, hero: PieceId, seat: Seat) {
    play.record(Fact::Freed(hero));
    if play.hero(hero).is_some_and(Hero::is_captive) {
        play.record(Fact::Joined { hero, seat });
    }
    for token in play.tokens_with(hero) {
        collect(play, token, seat);
    }
}

fn explode(play: &mut Play, token: PieceId) {
    let Some(detonator) = play.piece(token).cloned() else { return };
    let touches = |hero: &&Hero| {
        let reach = play.next_to(&hero.piece, &detonator);
        !hero.is_captive() && (reach.within || reach.too_close_to_call)
    };
    let caught: Vec<_> = play.heroes().filter(touches).map(Hero::id).collect();
    play.record(Fact::Lost(token));
    for hero in caught {
        stun(play, hero);
    }
}

fn boss_escapes(play: &mut Play, boss: PieceId) {
    let can_return = play.unseen(Face::B) > 0 && play.chips_at(Place::Table).any(|chip| chip.is(Face::Down));
    let Some(piece) = play.enemy(boss).filter(|_| can_return || play.config.house.last_boss_escapes).cloned() else {
        return;
    };
    play.record(Fact::BossEscaped(boss));
    for token in play.tokens_with(boss) {
        play.record(if can_return { Fact::Hoarded(token) } else { Fact::Lost(token) });
    }
    play.record(Fact::Asked(Step::Remove(piece)));
}

impl GalacticHeroes {
    /// The facts of a change, and of all that then follows by itself.
    pub(super) fn facts_of(&self, change: impl FnOnce(&mut Play)) -> Vec<Fact> {
        let mut play = Play::new(self);
        change(&mut play);
        advance(&mut play);
        play.into_facts()
    }

    /// The encounter tokens that go with an enemy or a trapped hero.
    pub(super) fn tokens_with(&self, holder: PieceId) -> Vec<PieceId> {
        self.chips_at(Place::With(holder)).filter(|chip| !chip.is_loot()).map(|chip| chip.piece.id).collect()
    }

    /// `None` for the last seat of the round.
    pub(super) fn seat_after(&self, seat: Seat) -> Option<Seat> {
        (seat + 1).checked_rem(self.config.players.len()).filter(|next| *next != self.first)
    }

    pub(super) fn centre(&self) -> Spot {
        let marker = self.markers.iter().find(|marker| marker.kind == PieceKind::Centre);
        marker.map_or_else(|| area_of(&self.terrain).centre(), |marker| marker.at)
    }

    /// The rounds after this one that may yet pass with no progress.
    pub(super) fn quiet_rounds_left(&self) -> u32 {
        u32::from(self.config.house.quiet_rounds).saturating_sub(self.round.saturating_sub(self.lively_round))
    }

    fn has_something_to_do(&self, seat: Seat) -> bool {
        let is_free = |hero: &Hero| {
            (hero.card.officer || hero.card.scout) && self.deeds(hero).iter().any(|(deed, _)| deed.cost() == 0)
        };
        self.ordered.is_some() || self.squad(seat).any(|hero| hero.actions > 0) || self.squad(seat).any(is_free)
    }

    /// Nothing is left to win, or nobody is left to win it. A table that has had no tokens yet is still being laid.
    fn is_played_out(&self) -> bool {
        let obtainable =
            self.chips.iter().any(|chip| matches!(chip.place, Place::With(_)) || self.deed_for(chip).is_some());
        let escorted = self.heroes().any(|hero| hero.card.prisoner);
        let all_gone = self.heroes.iter().all(|hero| hero.presence == Presence::Gone || hero.is_captive());
        all_gone || !(obtainable || escorted || self.chips.is_empty())
    }

    /// A correction by hand can take away what a step was about.
    fn is_moot(&self, step: &Step) -> bool {
        let is_gone = |id: &PieceId| self.piece(*id).is_none();
        let is_hidden =
            |id: &PieceId| self.chip(*id).is_some_and(|chip| chip.place == Place::Table && chip.is(Face::Down));
        match step {
            Step::Opening(among) => among.len() < 2,
            Step::Flip { hero, tokens } => is_gone(hero) || !tokens.iter().all(is_hidden),
            Step::Scan { scout, token } => is_gone(scout) || !is_hidden(token),
            Step::Bring { token, arrival } => is_gone(token) || self.figures_for(*arrival).is_empty(),
            Step::Put { piece, .. } => is_gone(&piece.id),
            Step::Remove(piece) => !is_gone(&piece.id),
            Step::Trial(trial) => is_gone(&trial.actor()) || is_gone(&trial.target),
            Step::Spoils { .. } => self.answers(step).len() == 1,
            Step::Leave(hero) => self.hero(*hero).and_then(|hero| self.way_out(hero)).is_none(),
            Step::RollOff { enemy, .. } => is_gone(enemy),
            Step::Walk { enemy, .. } => is_gone(&enemy.id),
            Step::MainLoot | Step::EnemyActs(_) => false,
        }
    }
}
