//! What follows directly from each input.

use super::Play;
use super::actions::{Action, Deed};
use super::facts::{Arrival, Fact, Step};
use super::flow::{begin_turn, end_turn, enemy_attacks, judge, pick_on};
use super::state::{GalacticHeroes, Hero, Place, Turn};
use crate::games::{Input, Seat};
use crate::table::{Face, Piece, PieceId};

/// How near its ghost a piece that is set down beside or on another must be put.
const SET_DOWN_MM: f64 = 60.0;

pub fn resolve(play: &mut Play, input: Input<Action>) {
    match (play.steps.last().cloned(), input) {
        (None, Input::Act(action)) => act(play, action),
        (None, _) => {}
        (Some(Step::Trial(trial)), input) => match (input, trial.reroller()) {
            (Input::Rolled(faces), _) if trial.rerolling.is_some() => play.record(Fact::Rerolled(faces[0][0])),
            (Input::Rolled(faces), _) => play.record(Fact::Rolled(faces)),
            (Input::Verdict(index), _) => judge(play, &trial, trial.endings()[index]),
            (Input::Act(Action::Reroll(die)), Some(side)) if die < trial.sides[side].faces.len() => {
                play.record(Fact::Rerolling { side, die });
            }
            (Input::Act(Action::Decline), Some(side)) => play.record(Fact::Kept { side }),
            _ => {}
        },
        (Some(step), Input::Act(action)) if !play.answers(&step).contains(&action) => {
            // The players have gone on, which says no to the question.
            play.record(Fact::Answered);
            if play.steps.is_empty() {
                act(play, action);
            }
        }
        (Some(step), input) => {
            play.record(Fact::Answered);
            answer(play, step, input);
        }
    }
}

fn answer(play: &mut Play, step: Step, input: Input<Action>) {
    match (step, input) {
        (Step::Opening(among), input) => match roll_off(play, &among, input, |total| total)[..] {
            [seat] => play.record(Fact::GoesFirst(seat)),
            ref tied => play.record(Fact::Asked(Step::Opening(tied.to_vec()))),
        },
        (Step::RollOff { enemy, among }, input) => {
            let lowest = roll_off(play, &among, input, |total| -total);
            pick_on(play, enemy, lowest);
        }
        (Step::MainLoot, Input::Rolled(faces)) => {
            play.record(Fact::MainLootIs { data: faces[0][0] <= play.loot_die() / 2 })
        }
        (Step::MainLoot, input) => play.record(Fact::MainLootIs { data: input == Input::Verdict(0) }),
        (Step::Flip { hero, .. }, Input::Revealed { piece, face }) => flip(play, Some(hero), piece, face),
        (Step::Scan { scout, token }, input) => {
            let face = if let Input::Revealed { face, .. } = input { Some(face) } else { None };
            play.record(Fact::Scanned { scout, token, face });
        }
        (Step::Bring { token, arrival }, Input::Done(piece)) => arrive(play, token, arrival, piece),
        (Step::Put { piece: asked, .. }, Input::Done(piece)) => {
            play.record(Fact::Placed(Piece { kind: asked.kind, ..piece }))
        }
        (Step::Walk { target, attacks, .. }, Input::Done(piece)) => {
            play.record(Fact::Moved(piece.clone()));
            if attacks {
                enemy_attacks(play, piece.id, target);
            }
        }
        (Step::Spoils { victim, .. }, Input::Act(Action::DropIt)) => {
            if let Some(credits) = play.droppable_credits(victim).map(|chip| chip.piece.clone()) {
                drop_beside(play, &credits, victim);
            }
        }
        (Step::Spoils { victim, .. }, Input::Act(Action::GetOut)) => get_out(play, victim),
        (Step::Leave(hero), Input::Act(Action::Leave)) => leave(play, hero),
        _ => {}
    }
}

/// Those whose dice rank highest, or the one that the players name.
fn roll_off<T: Copy>(play: &mut Play, among: &[T], input: Input<Action>, rank: fn(i32) -> i32) -> Vec<T> {
    match input {
        Input::Rolled(faces) => {
            let ranks: Vec<_> = faces.iter().map(|faces| rank(faces.iter().copied().map(i32::from).sum())).collect();
            play.record(Fact::RolledOff(faces));
            let best = ranks.iter().max();
            among.iter().zip(&ranks).filter(|(_, rank)| Some(*rank) == best).map(|(one, _)| *one).collect()
        }
        Input::Verdict(index) => vec![among[index]],
        _ => among.to_vec(),
    }
}

fn act(play: &mut Play, action: Action) {
    match action {
        Action::Move(to) => {
            let Some(hero) = play.hero(to.id).or_else(|| play.pilot_of(to.id)).cloned() else { return };
            spend(play, &hero, play.cost_of_move(&hero, &to));
            if to.id == hero.id() && hero.ride.is_some() {
                play.record(Fact::Unseated(hero.id()));
            }
            play.record(Fact::Moved(to));
            after_move(play, hero.id());
        }
        Action::Do { hero, deed } => {
            let Some(hero) = play.hero(hero).cloned() else { return };
            if deed.target().is_none_or(|target| play.piece(target).is_some()) {
                spend(play, &hero, deed.cost());
                perform(play, &hero, deed);
            }
        }
        Action::Decline if play.ordered.is_some() => play.record(Fact::OrderDone),
        Action::EndTurn => end_turn(play),
        _ => {}
    }
}

/// Starting on another hero finishes the last one.
///
/// An action that is allowed out of turn is free, unless it looks as if the next player has simply begun.
fn spend(play: &mut Play, hero: &Hero, cost: u8) {
    if hero.seat != play.seat_in_turn() {
        let next = play.seat_in_turn().and_then(|seat| play.seat_after(seat));
        let Some(next) = next.filter(|next| hero.seat == Some(*next) && play.active.is_some()) else { return };
        begin_turn(play, play.round, Turn::Player(next));
    }
    if cost == 0 {
        return;
    }
    if let Some(ordered) = play.ordered {
        play.record(Fact::OrderDone);
        if ordered == hero.id() {
            return;
        }
    }
    let left = play.hero(hero.id()).map_or(0, |hero| hero.actions);
    if play.active != Some(hero.id()) && left > 0 {
        if let Some(last) = play.active.and_then(|last| play.hero(last)).filter(|last| last.actions > 0) {
            play.record(Fact::ActionsLeft { hero: last.id(), actions: 0 });
        }
        play.record(Fact::Activated(hero.id()));
    }
    play.record(Fact::ActionsLeft { hero: hero.id(), actions: left.saturating_sub(cost) });
}

fn after_move(play: &mut Play, id: PieceId) {
    let Some(hero) = play.hero(id) else { return };
    let at_way_out = play.way_out(hero).is_some_and(|(spot, near)| hero.piece.at.flat_distance_to(spot) <= near);
    let touches = |piece: &&Piece| {
        let reach = play.next_to(&hero.piece, piece);
        reach.within || reach.too_close_to_call
    };
    let hidden = play.chips_at(Place::Table).filter(|chip| chip.is(Face::Down)).map(|chip| &chip.piece);
    let mut touched: Vec<_> =
        hidden.filter(touches).map(|piece| (piece.id, hero.piece.at.distance_to(piece.at))).collect();
    touched.sort_by(|a, b| a.1.total_cmp(&b.1));
    if !touched.is_empty() {
        play.record(Fact::Asked(Step::Flip {
            hero: id,
            tokens: touched.into_iter().map(|(token, _)| token).collect(),
        }));
    }
    if at_way_out {
        play.record(Fact::Asked(Step::Leave(id)));
    }
}

fn perform(play: &mut Play, hero: &Hero, deed: Deed) {
    let (id, is_chip) = (hero.id(), deed.target().is_some_and(|target| play.chip(target).is_some()));
    match deed {
        Deed::Recover if hero.card.kind.slow_to_recover && hero.stunned && !hero.stirring => {
            play.record(Fact::Stirred(id))
        }
        Deed::Recover => play.record(Fact::Recovered(id)),
        Deed::PickUp(chip) if play.chip(chip).is_some_and(|chip| chip.is_loot()) => take_loot(play, chip, id),
        Deed::PickUp(token) if is_chip => hero.seat.into_iter().for_each(|seat| collect(play, token, seat)),
        Deed::Flip(token) => play.record(Fact::Asked(Step::Flip { hero: id, tokens: vec![token] })),
        Deed::Board(vehicle) => board(play, id, vehicle),
        Deed::Leave => leave(play, id),
        Deed::Order(other) => play.record(Fact::Ordered { officer: id, hero: other }),
        Deed::Scan(token) => play.record(Fact::Asked(Step::Scan { scout: id, token })),
        _ => {
            if let Some(trial) = play.trial_for(hero, deed).filter(|_| hero.seat.is_some()) {
                play.record(Fact::Asked(Step::Trial(trial)));
            }
        }
    }
}

pub fn board(play: &mut Play, hero: PieceId, vehicle: PieceId) {
    if let Some(pilot) = play.pilot_of(vehicle).map(Hero::id).filter(|pilot| *pilot != hero) {
        get_out(play, pilot);
    }
    play.record(Fact::Boarded { hero, vehicle });
}

pub fn get_out(play: &mut Play, id: PieceId) {
    let Some(hero) = play.hero(id).map(|hero| hero.piece.clone()) else { return };
    play.record(Fact::Unseated(id));
    set_down(play, Fact::Placed, play.beside(&hero, hero.at));
}

/// Records where a piece belongs, and asks for it to be put there.
fn set_down(play: &mut Play, fact: fn(Piece) -> Fact, piece: Piece) {
    play.record(fact(piece.clone()));
    play.record(Fact::Asked(Step::Put { piece, within_mm: SET_DOWN_MM }));
}

fn drop_beside(play: &mut Play, chip: &Piece, hero: PieceId) {
    let at = play.piece(hero).map_or(chip.at, |hero| hero.at);
    set_down(play, Fact::Dropped, play.beside(chip, at));
}

pub fn drop_loot(play: &mut Play, hero: PieceId) {
    let carried: Vec<_> =
        play.chips_at(Place::With(hero)).filter(|chip| chip.is_loot()).map(|chip| chip.piece.clone()).collect();
    carried.iter().for_each(|loot| drop_beside(play, loot, hero));
}

pub fn stun(play: &mut Play, hero: PieceId) {
    play.record(Fact::Stunned(hero));
    if play.config.house.stun_drops_loot {
        drop_loot(play, hero);
    }
}

pub fn collect(play: &mut Play, token: PieceId, seat: Seat) {
    if play.chip(token).is_some_and(|chip| !chip.taken || chip.is_loot()) {
        play.record(Fact::Progressed);
    }
    play.record(Fact::Won { token, seat });
}

pub fn take_loot(play: &mut Play, token: PieceId, by: PieceId) {
    if play.chip(token).is_some_and(|chip| !chip.taken) {
        play.record(Fact::Progressed);
    }
    play.record(Fact::Held { token, by });
}

/// The hero leaves for good, with its vehicle, securing its loot and a prisoner's bonus.
fn leave(play: &mut Play, id: PieceId) {
    let Some((hero, seat)) = play.hero(id).and_then(|hero| Some((hero.clone(), hero.seat?))) else { return };
    let leaver = play.mover(&hero, false).0.clone();
    play.record(Fact::Left(id));
    if leaver.id != id {
        play.record(Fact::Removed(leaver.id));
    }
    let carried: Vec<_> = play.chips_at(Place::With(id)).map(|chip| chip.piece.id).collect();
    carried.into_iter().for_each(|chip| collect(play, chip, seat));
    if hero.card.prisoner {
        play.record(Fact::Progressed);
        play.record(Fact::Bonus { seat, points: 1 });
    }
    play.record(Fact::Asked(Step::Remove(leaver)));
}

pub fn flip(play: &mut Play, hero: Option<PieceId>, token: PieceId, face: Face) {
    let x_is = play.next_x();
    play.record(Fact::Flipped { token, face });
    play.record(Fact::Progressed);
    let arrival = match (face, x_is, hero) {
        (Face::A, ..) => Arrival::Enemy,
        (Face::B, ..) => Arrival::Boss,
        (Face::X, Hazard::Prisoner, _) => Arrival::Prisoner,
        (Face::X, Hazard::Trap, Some(hero)) => return trap(play, hero, token),
        _ => return,
    };
    play.record(Fact::Asked(Step::Bring { token, arrival }));
}

fn trap(play: &mut Play, id: PieceId, token: PieceId) {
    let Some((hero, at)) = play.hero(id).cloned().zip(play.piece(token).map(|token| token.at)) else { return };
    play.record(Fact::Trapped(id));
    play.record(Fact::Held { token, by: id });
    if play.gun_of(&hero).is_some() {
        play.record(Fact::Unseated(id));
    }
    // A speeder stays under its rider.
    let stands = play.hero(id).and_then(|hero| play.ride_of(hero)).map_or(&hero.piece, |speeder| &speeder.piece);
    let piece = Piece { at, seen: true, ..stands.clone() };
    set_down(play, Fact::Placed, piece);
}

fn arrive(play: &mut Play, token: PieceId, arrival: Arrival, piece: Piece) {
    let (by, piece) = (piece.id, Piece { seen: true, ..piece });
    play.record(if arrival == Arrival::Prisoner { Fact::PrisonerFound(piece) } else { Fact::EnemyArrived(piece) });
    let hoard = play.chips_at(Place::Hoard).filter(|_| arrival == Arrival::Boss).map(|chip| chip.piece.id);
    for token in hoard.chain([token]).collect::<Vec<_>>() {
        play.record(Fact::Held { token, by });
    }
}

/// What an X means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    Trap,
    Prisoner,
    Detonator,
}

impl GalacticHeroes {
    /// With both scenarios, the Xs take turns to be prisoners and detonators.
    pub(super) fn next_x(&self) -> Hazard {
        let found = self.chips.iter().filter(|chip| chip.is(Face::X)).count();
        match (self.config.options.prison_break, self.config.options.sabotage) {
            (false, false) => Hazard::Trap,
            (true, sabotage) if !sabotage || found % 2 == 0 => Hazard::Prisoner,
            _ => Hazard::Detonator,
        }
    }

    /// The figures that could be put on a token.
    pub(super) fn figures_for(&self, arrival: Arrival) -> Vec<u8> {
        let is_spare = |figure: &u8| self.piece(PieceId::of_figure(*figure)).is_none();
        match arrival {
            Arrival::Enemy => self.config.enemy_figures().filter(is_spare).collect(),
            Arrival::Boss => vec![self.config.boss_figure()],
            Arrival::Prisoner => self.config.prisoner_figures().filter(is_spare).collect(),
        }
    }

    pub(super) fn loot_die(&self) -> u16 {
        if self.config.house.loot_uses_d10 { 10 } else { 6 }
    }
}
