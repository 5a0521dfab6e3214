//! What can happen, and how it changes the state. Recordings store these, so names and meanings never change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Length;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Terrain};

use super::by_hand::HANDLED_MM;
use super::pending::Pending;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero, Presence, WhoseTurn};
use super::trial::{Trial, TrialResult};
use crate::{FactWriter, Outcome, Seat};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Asked(Pending),
    Answered,
    /// Dice that decide who is first or who is picked on, one list for each roller.
    RolledOff(Vec<Vec<u16>>),
    GoesFirst(Seat),
    MainLootIs {
        data: bool,
    },
    TurnBegan {
        round: u32,
        turn: WhoseTurn,
    },
    Activated(PieceId),
    ActionsLeft {
        hero: PieceId,
        actions: u8,
    },
    Ordered {
        officer: PieceId,
        hero: PieceId,
    },
    OrderDone,
    Moved(Piece),
    /// It stands here, and is on the table if it was not.
    Placed(Piece),
    Removed(PieceId),
    Boarded {
        hero: PieceId,
        vehicle: PieceId,
    },
    Unseated(PieceId),
    Flipped {
        token: PieceId,
        face: Face,
    },
    Scanned {
        scout: PieceId,
        token: PieceId,
        face: Option<Face>,
    },
    EnemyArrived(Piece),
    PrisonerFound(Piece),
    Joined {
        hero: PieceId,
        seat: Seat,
    },
    Held {
        token: PieceId,
        by: PieceId,
    },
    Hoarded(PieceId),
    Won {
        token: PieceId,
        seat: Seat,
    },
    Dropped(Piece),
    Lost(PieceId),
    HalfDownloaded {
        token: PieceId,
        seat: Seat,
    },
    Captured {
        enemy: PieceId,
        seat: Seat,
    },
    BossEscaped(PieceId),
    Left(PieceId),
    Stunned(PieceId),
    Stirred(PieceId),
    Recovered(PieceId),
    Trapped(PieceId),
    Freed(PieceId),
    Rolled(Vec<Vec<u16>>),
    Kept {
        side: usize,
    },
    Rerolling {
        side: usize,
        die: usize,
    },
    Rerolled(u16),
    /// Ends the trial that is under way.
    Judged(TrialResult),
    Bonus {
        seat: Seat,
        points: i32,
    },
    Progressed,
    Remeasured {
        stick: Length,
        terrain: Terrain,
    },
    Ended(Outcome),
    /// A correction has given a finished game something more to play for.
    Resumed,
}

pub fn evolve(game: &mut GalacticHeroes, fact: &Fact) {
    match fact {
        Fact::Asked(step) => game.pending.push(step.clone()),
        Fact::Answered => match game.pending.pop() {
            Some(step @ (Pending::Opening(_) | Pending::RollOff { .. })) => {
                game.last_roll_off = Some((step, Vec::new()))
            }
            Some(Pending::Flip { hero, .. }) => game.flipper = Some(hero),
            _ => {}
        },
        Fact::RolledOff(faces) => {
            game.last_trial = None;
            if let Some((_, shown)) = &mut game.last_roll_off {
                shown.clone_from(faces);
            }
        }
        Fact::GoesFirst(seat) => game.first = *seat,
        Fact::MainLootIs { data } => game.main_loot_is_data = *data,
        Fact::TurnBegan { round, turn } => {
            game.round = *round;
            game.turn = *turn;
            game.outcome = None;
            game.active = None;
            game.flipper = None;
            game.ordered = None;
            game.order_given = false;
            game.scanners.clear();
            for hero in &mut game.heroes {
                hero.actions = 0;
            }
        }
        Fact::Activated(hero) => game.active = Some(*hero),
        Fact::ActionsLeft { hero, actions } => game.change_hero(*hero, |hero| hero.actions = *actions),
        Fact::Ordered { hero, .. } => {
            game.ordered = Some(*hero);
            game.order_given = true;
        }
        Fact::OrderDone => game.ordered = None,
        Fact::Moved(piece) => {
            // Dice stay on show while the enemies walk, since nobody has had to press anything.
            if game.hero(piece.id).is_some() {
                (game.last_trial, game.last_roll_off) = Default::default();
            }
            game.flipper = None;
            game.part(piece.id);
            game.place(piece);
        }
        Fact::Placed(piece) | Fact::Dropped(piece) => game.place(piece),
        Fact::Removed(id) | Fact::Left(id) | Fact::BossEscaped(id) | Fact::Captured { enemy: id, .. } => {
            game.remove(*id)
        }
        Fact::Boarded { hero, vehicle } => {
            if let Some(vehicle) = game.vehicle(*vehicle).map(|vehicle| vehicle.piece.clone()) {
                game.change_hero(*hero, |hero| hero.ride = Some(vehicle.id));
                game.place(&vehicle);
            }
        }
        Fact::Unseated(hero) => game.change_hero(*hero, |hero| {
            hero.ride = None;
            hero.piece.seen = true;
        }),
        Fact::Flipped { token, face } => game.change_chip(*token, |chip| chip.piece.kind = PieceKind::Token(*face)),
        Fact::Scanned { scout, token, face } => {
            game.scanners.push(*scout);
            let learnt = game.hero(*scout).and_then(|scout| scout.seat).zip(*face);
            game.change_chip(*token, |chip| chip.scans.extend(learnt));
        }
        Fact::EnemyArrived(piece) => {
            game.meet(piece.id);
            match game.enemies.iter_mut().find(|enemy| enemy.id == piece.id) {
                Some(enemy) => *enemy = piece.clone(),
                None => game.enemies.push(piece.clone()),
            }
        }
        Fact::PrisonerFound(piece) => {
            game.meet(piece.id);
            let card = game.config.stranger(piece.figure().unwrap_or_default(), true);
            game.heroes.retain(|hero| hero.id() != piece.id);
            game.heroes.push(Hero { trapped: true, ..Hero::new(card, piece.clone(), Presence::Here) });
        }
        Fact::Joined { hero, seat } => game.change_hero(*hero, |hero| hero.seat = Some(*seat)),
        Fact::Held { token, by } => game.change_chip(*token, |chip| {
            chip.place = ChipLocation::With(*by);
            chip.taken = chip.taken || chip.is_loot();
        }),
        Fact::Hoarded(token) => game.change_chip(*token, |chip| chip.place = ChipLocation::Hoard),
        Fact::Won { token, seat } => game.change_chip(*token, |chip| {
            chip.place = ChipLocation::Won(*seat);
            chip.taken = true;
        }),
        Fact::Lost(token) => game.change_chip(*token, |chip| chip.place = ChipLocation::Lost),
        Fact::HalfDownloaded { token, seat } => game.change_chip(*token, |chip| chip.half_downloaded.push(*seat)),
        Fact::Stunned(hero) => game.change_hero(*hero, |hero| {
            hero.stunned = true;
            hero.stirring = false;
        }),
        Fact::Stirred(hero) => game.change_hero(*hero, |hero| hero.stirring = true),
        Fact::Recovered(hero) => game.change_hero(*hero, |hero| {
            hero.stunned = false;
            hero.stirring = false;
        }),
        Fact::Trapped(hero) => game.change_hero(*hero, |hero| hero.trapped = true),
        Fact::Freed(hero) => game.change_hero(*hero, |hero| hero.trapped = false),
        Fact::Rolled(faces) => game.change_trial(|trial| trial.show(faces)),
        Fact::Kept { side } => game.change_trial(|trial| trial.keep(*side)),
        Fact::Rerolling { side, die } => game.change_trial(|trial| trial.rerolling = Some((*side, *die))),
        Fact::Rerolled(face) => game.change_trial(|trial| trial.show_reroll(*face)),
        Fact::Judged(_) => {
            game.last_trial = game.trial().cloned();
            game.last_roll_off = None;
            game.pending.pop();
        }
        Fact::Bonus { seat, points } => {
            if let Some(bonus) = game.bonuses.get_mut(*seat) {
                *bonus = bonus.saturating_add(*points);
            }
        }
        Fact::Progressed => game.lively_round = game.round,
        Fact::Remeasured { stick, terrain } => {
            game.stick_mm = stick.mm();
            game.terrain = Arc::new(terrain.clone());
        }
        Fact::Resumed => game.outcome = None,
        Fact::Ended(outcome) => game.outcome = Some(outcome.clone()),
    }
}

impl GalacticHeroes {
    pub(super) fn trial(&self) -> Option<&Trial> {
        match self.pending.last() {
            Some(Pending::Trial(trial)) => Some(trial),
            _ => None,
        }
    }

    fn change_trial(&mut self, change: impl FnOnce(&mut Trial)) {
        if let Some(Pending::Trial(trial)) = self.pending.last_mut() {
            change(trial);
        }
    }

    fn change_hero(&mut self, id: PieceId, change: impl FnOnce(&mut Hero)) {
        if let Some(hero) = self.heroes.iter_mut().find(|hero| hero.id() == id) {
            change(hero);
        }
    }

    fn change_chip(&mut self, id: PieceId, change: impl FnOnce(&mut Chip)) {
        if let Some(chip) = self.chips.iter_mut().find(|chip| chip.piece.id == id) {
            change(chip);
        }
    }

    fn meet(&mut self, arrival: PieceId) {
        self.part(arrival);
        self.encounters.extend(self.flipper.take().map(|hero| [hero, arrival]));
    }

    /// Ends the encounters of a figure that moves, and of its rider.
    fn part(&mut self, mover: PieceId) {
        let rider = self.pilot_of(mover).map_or(mover, Hero::id);
        self.encounters.retain(|pair| !pair.contains(&mover) && !pair.contains(&rider));
    }

    fn place(&mut self, piece: &Piece) {
        if self.piece(piece.id).is_some_and(|known| known.at.flat_distance_to(piece.at) > HANDLED_MM) {
            self.part(piece.id);
        }
        let piece = Piece { seen: true, ..piece.clone() };
        let id = piece.id;
        if let Some(hero) = self.heroes.iter_mut().find(|hero| hero.id() == id) {
            hero.piece = piece;
            hero.presence = Presence::Here;
        } else if let Some(vehicle) = self.vehicles.iter_mut().find(|vehicle| vehicle.piece.id == id) {
            for hero in self.heroes.iter_mut().filter(|hero| hero.ride == Some(id)) {
                hero.follow(&piece, Presence::Here);
            }
            vehicle.piece = piece;
            vehicle.presence = Presence::Here;
        } else if let Some(chip) = self.chips.iter_mut().find(|chip| chip.piece.id == id) {
            chip.piece = Piece { kind: chip.piece.kind, ..piece };
            chip.place = ChipLocation::Table;
        } else if let Some(known) = self.enemies.iter_mut().chain(&mut self.markers).find(|known| known.id == id) {
            *known = piece;
        } else {
            match piece.kind {
                PieceKind::Token(_) | PieceKind::Loot(_) => self.chips.push(Chip::new(piece)),
                PieceKind::Exit(_) | PieceKind::Centre => self.markers.push(piece),
                PieceKind::Figure(_) => {}
            }
        }
    }

    fn remove(&mut self, id: PieceId) {
        self.change_hero(id, |hero| {
            hero.presence = Presence::Gone;
            hero.ride = None;
        });
        for vehicle in self.vehicles.iter_mut().filter(|vehicle| vehicle.piece.id == id) {
            vehicle.presence = Presence::Gone;
        }
        self.enemies.retain(|enemy| enemy.id != id);
        self.markers.retain(|marker| marker.id != id);
    }
}

/// A copy of the state that facts are being written to.
pub type Writer = FactWriter<GalacticHeroes>;
