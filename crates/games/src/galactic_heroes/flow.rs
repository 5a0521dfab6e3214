//! What happens without anyone being asked: turns pass, enemies pick targets, dice are judged and the game ends.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};
use tablesight_core::text::listed;

use super::config::Skill;
use super::effects::{collect, stun, take_loot};
use super::facts::{Fact, Writer};
use super::pending::Pending;
use super::seating::area_of;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero, Presence, WhoseTurn};
use super::trial::{Trial, TrialResult};
use crate::{Outcome, Seat};

const ACTIONS: u8 = 2;
/// How near its ghost a squad's figure must be put when it comes on.
const ENTRY_MM: f64 = 150.0;

/// Goes on until somebody must be asked something, or the game is over.
fn advance(writer: &mut Writer) {
    while writer.outcome.is_none() {
        match (writer.pending.last().cloned(), writer.turn) {
            (Some(step), _) if writer.is_moot(&step) => writer.record(Fact::Answered),
            (Some(Pending::EnemyActs(enemy)), _) => {
                writer.record(Fact::Answered);
                let nearest = writer.enemy(enemy).map(|enemy| writer.nearest_heroes(enemy)).unwrap_or_default();
                let among = nearest.into_iter().map(Hero::id).collect();
                pick_on(writer, enemy, among);
            }
            (Some(Pending::Trial(trial)), _) if trial.is_rolled() && trial.rerolling.is_none() => {
                match trial.reroller() {
                    Some(side) if trial.advised_reroll(side).is_some() => return,
                    // A reroll that cannot help is no choice, and not worth a press.
                    Some(side) => writer.record(Fact::Kept { side }),
                    None => judge(writer, &trial, trial.ending()),
                }
            }
            (Some(_), _) => return,
            (None, _) if writer.is_played_out() => end_game(writer),
            (None, WhoseTurn::Opening) => begin_turn(writer, 1, WhoseTurn::Player(writer.first)),
            (None, WhoseTurn::Player(seat)) if writer.has_something_to_do(seat) => return,
            (None, WhoseTurn::Player(_)) => end_turn(writer),
            (None, WhoseTurn::Enemies) if writer.is_out_of_time() => end_game(writer),
            (None, WhoseTurn::Enemies) => {
                begin_turn(writer, writer.round.saturating_add(1), WhoseTurn::Player(writer.first))
            }
        }
    }
}

pub fn begin_turn(writer: &mut Writer, round: u32, turn: WhoseTurn) {
    writer.record(Fact::TurnBegan { round, turn });
    let WhoseTurn::Player(seat) = turn else {
        for enemy in writer.enemies.clone().iter().rev() {
            writer.record(Fact::Asked(Pending::EnemyActs(enemy.id)));
        }
        return;
    };
    let squad: Vec<_> = writer
        .heroes
        .iter()
        .filter(|hero| hero.seat == Some(seat) && hero.presence != Presence::Gone)
        .cloned()
        .collect();
    for hero in &squad {
        writer.record(Fact::ActionsLeft { hero: hero.id(), actions: ACTIONS });
    }
    let walkers = squad.iter().filter(|hero| hero.presence == Presence::Expected && hero.ride.is_none());
    let bought = writer.vehicles.iter().filter(|vehicle| {
        let ridden = squad.iter().any(|hero| hero.ride == Some(vehicle.piece.id));
        vehicle.presence == Presence::Expected && (ridden || vehicle.card.seat == Some(seat))
    });
    let expected: Vec<Piece> =
        walkers.map(|hero| &hero.piece).chain(bought.map(|vehicle| &vehicle.piece)).cloned().collect();
    let entry = if writer.config.options.breakout { Some(writer.centre()) } else { writer.homes.get(seat).copied() };
    for piece in expected.iter().rev() {
        let piece = writer.beside(piece, entry.unwrap_or_default());
        writer.record(Fact::Placed(piece.clone()));
        writer.record(Fact::Asked(Pending::Put { piece, within_mm: ENTRY_MM }));
    }
}

pub fn end_turn(writer: &mut Writer) {
    let next = writer.seat_in_turn().and_then(|seat| writer.seat_after(seat));
    begin_turn(writer, writer.round, next.map_or(WhoseTurn::Enemies, WhoseTurn::Player));
}

pub fn end_game(writer: &mut Writer) {
    let scores: Vec<i32> = (0..writer.config.players.len()).map(|seat| writer.score(seat)).collect();
    let has_heroes = writer.heroes().next().is_some() || writer.tokens_left() == 0;
    if let Some(outcome) = writer.shared_outcome(&scores, writer.is_played_out() && has_heroes) {
        return writer.record(Fact::Ended(outcome));
    }
    let best = scores.iter().copied().max().unwrap_or_default();
    let winners: Vec<Seat> = (0..scores.len()).filter(|seat| scores[*seat] == best).collect();
    let names = listed(&winners.iter().map(|seat| writer.player(*seat)).collect::<Vec<_>>());
    let score = writer.score_words(best);
    let text = if winners.len() == 1 {
        format!("{names} wins with {score}!")
    } else {
        format!("{names} share the win with {score} each!")
    };
    writer.record(Fact::Ended(Outcome { winners, scores, text }));
}

/// An enemy goes for one hero, or the heroes that tie roll off first.
pub fn pick_on(writer: &mut Writer, enemy: PieceId, among: Vec<PieceId>) {
    if among.len() > 1 {
        return writer.record(Fact::Asked(Pending::RollOff { enemy, among }));
    }
    let Some((piece, hero)) = writer.enemy(enemy).zip(among.first().and_then(|hero| writer.hero(*hero))) else {
        return;
    };
    let (walk, range) = writer.pursuit(piece, hero);
    let target = hero.id();
    let attacks = range.reach(writer.stick_mm).within && writer.is_fair_game(hero);
    match walk {
        Some(enemy) => writer.record(Fact::Asked(Pending::Walk { enemy, target, attacks })),
        None if attacks => enemy_attacks(writer, enemy, target),
        None => {}
    }
}

pub fn enemy_attacks(writer: &mut Writer, enemy: PieceId, target: PieceId) {
    if writer.hero(target).is_some_and(|hero| writer.is_fair_game(hero)) {
        writer.record(Fact::Asked(Pending::Trial(writer.enemy_trial(enemy, target))));
    }
}

pub fn judge(writer: &mut Writer, trial: &Trial, ending: TrialResult) {
    writer.record(Fact::Judged(ending));
    let actor = trial.actor();
    let target = trial.target;
    let seat = writer.hero(actor).and_then(|hero| hero.seat);
    match (ending, trial.skill, seat) {
        (TrialResult::Nothing, ..) => {}
        (TrialResult::Explosion, ..) => explode(writer, target),
        (TrialResult::Success, _, None) => {
            stun(writer, target);
            if writer.is_boss(actor) {
                boss_escapes(writer, actor);
            }
        }
        (TrialResult::Success, Skill::Melee | Skill::Ranged, Some(seat)) if writer.hero(target).is_some() => {
            stun(writer, target);
            writer.record(Fact::Asked(Pending::Spoils { seat, victim: target }));
        }
        (TrialResult::Success, Skill::Melee | Skill::Ranged, Some(seat)) => capture(writer, target, seat),
        (TrialResult::Success, Skill::Escape | Skill::Rescue, Some(seat)) => free(writer, target, seat),
        (TrialResult::Success, Skill::Disarm, Some(seat)) => collect(writer, target, seat),
        (TrialResult::Success, Skill::Download, Some(seat)) => match writer.chip(target) {
            Some(chip) if chip.half_downloaded.contains(&seat) => take_loot(writer, target, actor),
            _ => writer.record(Fact::HalfDownloaded { token: target, seat }),
        },
    }
}

pub fn capture(writer: &mut Writer, enemy: PieceId, seat: Seat) {
    let Some(piece) = writer.enemy(enemy).cloned() else { return };
    writer.record(Fact::Captured { enemy, seat });
    for token in writer.tokens_with(enemy) {
        collect(writer, token, seat);
    }
    writer.record(Fact::Asked(Pending::Remove(piece)));
}

/// The seat that frees a hero takes the trap's token, and a prisoner joins it.
pub fn free(writer: &mut Writer, hero: PieceId, seat: Seat) {
    writer.record(Fact::Freed(hero));
    if writer.hero(hero).is_some_and(Hero::is_captive) {
        writer.record(Fact::Joined { hero, seat });
    }
    for token in writer.tokens_with(hero) {
        collect(writer, token, seat);
    }
}

fn explode(writer: &mut Writer, token: PieceId) {
    let Some(detonator) = writer.piece(token).cloned() else { return };
    let touches = |hero: &&Hero| {
        let reach = writer.next_to(&hero.piece, &detonator);
        !hero.is_captive() && (reach.within || reach.too_close_to_call)
    };
    let caught: Vec<_> = writer.heroes().filter(touches).map(Hero::id).collect();
    writer.record(Fact::Lost(token));
    for hero in caught {
        stun(writer, hero);
    }
}

fn boss_escapes(writer: &mut Writer, boss: PieceId) {
    let can_return = writer.unseen(Face::B) > 0 && writer.chips_at(ChipLocation::Table).any(|chip| chip.is(Face::Down));
    let Some(piece) = writer.enemy(boss).filter(|_| can_return || writer.config.house.last_boss_escapes).cloned()
    else {
        return;
    };
    writer.record(Fact::BossEscaped(boss));
    for token in writer.tokens_with(boss) {
        writer.record(if can_return { Fact::Hoarded(token) } else { Fact::Lost(token) });
    }
    writer.record(Fact::Asked(Pending::Remove(piece)));
}

impl GalacticHeroes {
    /// The facts of a change, and of all that then follows by itself.
    pub(super) fn facts_of(&self, change: impl FnOnce(&mut Writer)) -> Vec<Fact> {
        let mut writer = Writer::new(self);
        change(&mut writer);
        advance(&mut writer);
        writer.into_facts()
    }

    /// The encounter tokens that go with an enemy or a trapped hero.
    pub(super) fn tokens_with(&self, holder: PieceId) -> Vec<PieceId> {
        self.chips_at(ChipLocation::With(holder)).filter(|chip| !chip.is_loot()).map(|chip| chip.piece.id).collect()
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

    fn is_out_of_time(&self) -> bool {
        self.quiet_rounds_left() == 0 || self.last_round.is_some_and(|last| self.round >= last)
    }

    /// Those that can still be won.
    pub(super) fn tokens_left(&self) -> usize {
        let is_left = |chip: &&Chip| matches!(chip.place, ChipLocation::With(_)) || self.deed_for(chip).is_some();
        self.chips.iter().filter(is_left).count()
    }

    fn has_something_to_do(&self, seat: Seat) -> bool {
        let is_free = |hero: &Hero| {
            (hero.card.officer || hero.card.scout) && self.deeds(hero).iter().any(|(deed, _)| deed.cost() == 0)
        };
        self.ordered.is_some() || self.squad(seat).any(|hero| hero.actions > 0) || self.squad(seat).any(is_free)
    }

    /// Nothing is left to win, or nobody is left to win it. A table that has had no tokens yet is still being laid.
    fn is_played_out(&self) -> bool {
        let obtainable = self.tokens_left() > 0;
        let escorted = self.heroes().any(|hero| hero.card.prisoner);
        let all_gone = self.heroes.iter().all(|hero| hero.presence == Presence::Gone || hero.is_captive());
        all_gone || !(obtainable || escorted || self.chips.is_empty())
    }

    /// A correction by hand can take away what a step was about.
    fn is_moot(&self, step: &Pending) -> bool {
        let is_gone = |id: &PieceId| self.piece(*id).is_none();
        let is_hidden =
            |id: &PieceId| self.chip(*id).is_some_and(|chip| chip.place == ChipLocation::Table && chip.is(Face::Down));
        match step {
            Pending::Opening(among) => among.len() < 2,
            Pending::Flip { hero, tokens } => is_gone(hero) || !tokens.iter().all(is_hidden),
            Pending::Scan { scout, token } => is_gone(scout) || !is_hidden(token),
            Pending::Bring { token, arrival } => is_gone(token) || self.figures_for(*arrival).is_empty(),
            Pending::Put { piece, .. } => is_gone(&piece.id),
            Pending::Remove(piece) => !is_gone(&piece.id),
            Pending::Trial(trial) => is_gone(&trial.actor()) || is_gone(&trial.target),
            Pending::Spoils { .. } => self.answers(step).len() == 1,
            Pending::Leave(hero) => self.hero(*hero).and_then(|hero| self.way_out(hero)).is_none(),
            Pending::RollOff { enemy, .. } => is_gone(enemy),
            Pending::Walk { enemy, .. } => is_gone(&enemy.id),
            Pending::MainLoot | Pending::EnemyActs(_) => false,
        }
    }
}
