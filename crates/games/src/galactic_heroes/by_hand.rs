//! What it means when hands move pieces, and the corrections that players can make.

use tablesight_core::table::{Face, LootKind, Piece, PieceId, PieceKind};
use tablesight_core::text::capitalised;

use super::actions::{Action, HeroDeed};
use super::config::{FACES, FIGURE_RADIUS_MM};
use super::effects::{board, collect, drop_loot, flip, get_out, stun, take_loot};
use super::facts::{Fact, Writer};
use super::flow::{begin_turn, capture, end_game, free};
use super::reason::Reason;
use super::requests::ARRIVAL_MM;
use super::state::{ABOARD_MM, Chip, ChipLocation, GalacticHeroes, Hero, WhoseTurn};
use crate::{Amendment, Correction, MoveMeaning, Tabletop};

/// A piece that shifts by less than this, beyond its measuring error, was only nudged.
const NUDGE_MM: f64 = 25.0;
/// Laying a figure down or standing it on a token shifts it further.
pub const HANDLED_MM: f64 = 60.0;
/// A figure this near an empty vehicle has moved onto it.
const ONTO_MM: f64 = 10.0;

impl Tabletop for GalacticHeroes {
    fn pieces(&self) -> Vec<Piece> {
        self.on_table().cloned().collect()
    }

    fn read_move(&self, piece: &Piece) -> MoveMeaning<Action, Reason> {
        read_move(self, piece)
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        self.facts_of(|writer| amend(writer, amendment))
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        corrections(self, piece)
    }
}

fn read_move(game: &GalacticHeroes, piece: &Piece) -> MoveMeaning<Action, Reason> {
    let Some(known) = game.piece(piece.id) else { return MoveMeaning::Nudge };
    if known.kind == PieceKind::Token(Face::Down) && piece.kind != known.kind {
        return match flipper(game, known).filter(|_| game.pending.is_empty()) {
            Some(hero) => MoveMeaning::Act(Action::Do { hero: hero.id(), deed: HeroDeed::Flip(piece.id) }),
            None => MoveMeaning::Stray(Reason::FlippedFromAfar),
        };
    }
    let hero = game.hero(piece.id);
    let tolerance = if hero.is_some_and(|hero| !hero.is_able()) { HANDLED_MM } else { NUDGE_MM };
    if known.at.flat_distance_to(piece.at) <= tolerance + piece.error_mm || is_still_aboard(game, piece) {
        return MoveMeaning::Nudge;
    }
    match game.moved_by(piece.id) {
        Some(_) if game.seat_in_turn().is_none() => MoveMeaning::Stray(Reason::MovedOutOfTurn(piece.id)),
        Some(hero) => {
            let is_under = |vehicle: &&Piece| {
                game.pilot_of(vehicle.id).is_none() && game.within_or_touching(piece, vehicle, ONTO_MM).within
            };
            let vehicle =
                game.vehicles().map(|vehicle| &vehicle.piece).filter(|_| piece.id == hero.id()).find(is_under);
            let boarding =
                vehicle.map(|vehicle| HeroDeed::Board(vehicle.id)).filter(|deed| game.permits(hero, *deed).is_ok());
            MoveMeaning::Act(
                boarding.map_or_else(|| Action::Move(piece.clone()), |deed| Action::Do { hero: hero.id(), deed }),
            )
        }
        None if is_onto_its_token(game, known, piece) => MoveMeaning::Nudge,
        None if game.enemy(piece.id).is_some() => MoveMeaning::Stray(Reason::EnemyMoved(piece.id)),
        None if game.vehicle(piece.id).is_some() => MoveMeaning::Stray(Reason::NoPilot(piece.id)),
        None => MoveMeaning::Stray(Reason::ShouldStay(piece.id)),
    }
}

/// A figure that a token brought counts as there once it is near, so it may still be on its way.
fn is_onto_its_token(game: &GalacticHeroes, known: &Piece, now: &Piece) -> bool {
    game.chips_at(ChipLocation::With(known.id))
        .map(|chip| chip.piece.at)
        .any(|token| token.flat_distance_to(known.at) <= ARRIVAL_MM && token.flat_distance_to(now.at) <= NUDGE_MM)
}

/// The hero who most likely turned a token over: the nearest of those whose turn it is.
fn flipper<'a>(game: &'a GalacticHeroes, token: &Piece) -> Option<&'a Hero> {
    let distance = |hero: &Hero| hero.piece.at.distance_to(token.at);
    game.squad(game.seat_in_turn()?).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn is_still_aboard(game: &GalacticHeroes, rider: &Piece) -> bool {
    let vehicle = game.hero(rider.id).and_then(|hero| game.ride_of(hero)).map(|vehicle| &vehicle.piece);
    vehicle.is_some_and(|vehicle| {
        rider.at.flat_distance_to(vehicle.at) <= game.radius(vehicle) + FIGURE_RADIUS_MM + ABOARD_MM
    })
}

fn amend(writer: &mut Writer, amendment: &Amendment) {
    match amendment {
        Amendment::Place(piece) if is_still_aboard(writer, piece) => {}
        Amendment::Place(piece) if writer.chip(piece.id).is_some_and(|chip| chip.place != ChipLocation::Table) => {
            put_back(writer, piece);
        }
        Amendment::Place(piece) => {
            if writer.heroes.iter().any(|hero| hero.id() == piece.id && hero.ride.is_some()) {
                writer.record(Fact::Unseated(piece.id));
            }
            let joins =
                writer.enemy(piece.id).is_none() && piece.figure().is_some_and(|figure| writer.is_enemy_figure(figure));
            let piece = Piece { seen: true, ..piece.clone() };
            writer.record(if joins { Fact::EnemyArrived(piece) } else { Fact::Placed(piece) });
        }
        Amendment::Remove(id) => remove(writer, *id),
        Amendment::Remeasure { stick, terrain, .. } => {
            writer.record(Fact::Remeasured { stick: *stick, terrain: terrain.clone() })
        }
    }
}

/// A chip returns to the table. If it left face down and now shows a letter, it has been turned over.
fn put_back(writer: &mut Writer, chip: &Piece) {
    let was_hidden = writer.chip(chip.id).is_some_and(|known| known.is(Face::Down));
    if writer.outcome.is_some() {
        writer.record(Fact::Resumed);
    }
    writer.record(Fact::Placed(chip.clone()));
    if let PieceKind::Token(face) = chip.kind
        && was_hidden
        && face != Face::Down
    {
        flip(writer, flipper(writer, chip).map(Hero::id), chip.id, face);
    }
}

fn remove(writer: &mut Writer, id: PieceId) {
    if writer.piece(id).is_none() {
        return;
    }
    if writer.chip(id).is_some() {
        return writer.record(Fact::Lost(id));
    }
    drop_loot(writer, id);
    for token in writer.tokens_with(id) {
        writer.record(if writer.is_boss(id) { Fact::Hoarded(token) } else { Fact::Lost(token) });
    }
    if let Some(pilot) = writer.pilot_of(id) {
        writer.record(Fact::Unseated(pilot.id()));
    }
    writer.record(Fact::Removed(id));
}

/// Collects corrections, each with all that follows from it.
struct Corrections<'a> {
    game: &'a GalacticHeroes,
    list: Vec<Correction<Fact>>,
}

fn corrections(game: &GalacticHeroes, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
    let mut corrections = Corrections { game, list: Vec::new() };
    match piece {
        None => corrections.of_the_game(),
        Some(id) => {
            if let Some(hero) = game.hero(id) {
                corrections.of_hero(hero);
            }
            if let Some(chip) = game.chip(id) {
                corrections.of_chip(chip);
            }
            if game.enemy(id).is_some() {
                corrections.for_each_seat(
                    |player| format!("{player} has caught {}", game.name(id)),
                    |writer, seat| capture(writer, id, seat),
                );
            }
            if game.piece(id).is_some() {
                corrections.add(format!("Take {} out of the game", game.name(id)), |writer| remove(writer, id));
            }
        }
    }
    corrections.list
}

impl Corrections<'_> {
    fn add(&mut self, label: String, change: impl FnOnce(&mut Writer)) {
        self.list.push(Correction { label: capitalised(&label), facts: self.game.facts_of(change) });
    }

    fn state(&mut self, label: String, fact: Fact) {
        self.add(label, |writer| writer.record(fact));
    }

    fn for_each_seat(&mut self, label: impl Fn(&str) -> String, change: impl Fn(&mut Writer, usize)) {
        for (seat, player) in self.game.config.players.iter().enumerate() {
            self.add(label(player), |writer| change(writer, seat));
        }
    }

    fn of_the_game(&mut self) {
        let game = self.game;
        let jump = |writer: &mut Writer, turn| {
            while !writer.pending.is_empty() {
                writer.record(Fact::Answered);
            }
            writer.record(Fact::Progressed);
            begin_turn(writer, writer.round.max(1), turn);
        };
        self.for_each_seat(
            |player| format!("Start {player}'s turn"),
            |writer, seat| jump(writer, WhoseTurn::Player(seat)),
        );
        self.add("Start the enemy turn".into(), |writer| jump(writer, WhoseTurn::Enemies));
        for (points, change) in [(1, "more"), (-1, "less")] {
            self.for_each_seat(
                |player| format!("One point {change} for {player}"),
                |writer, seat| {
                    writer.record(Fact::Bonus { seat, points });
                    if writer.outcome.is_some() {
                        end_game(writer);
                    }
                },
            );
        }
        if game.chips.iter().any(|chip| chip.piece.kind == PieceKind::Loot(LootKind::Main)) {
            let data = !game.main_loot_is_data;
            self.state(
                format!("The main loot is {}", if data { "data" } else { "physical" }),
                Fact::MainLootIs { data },
            );
        }
        let heroes = game.heroes.iter().map(|hero| &hero.piece);
        let figures = heroes.chain(game.vehicles.iter().map(|vehicle| &vehicle.piece));
        for piece in figures.filter(|piece| game.piece(piece.id).is_none()) {
            let back = Amendment::Place(game.beside(piece, piece.at));
            self.add(format!("Bring {} back", game.name(piece.id)), |writer| amend(writer, &back));
        }
        for chip in
            game.chips_at(ChipLocation::Lost).filter(|chip| game.deed_for(&Chip::new(chip.piece.clone())).is_some())
        {
            self.add(format!("Bring {} back", game.name(chip.piece.id)), |writer| put_back(writer, &chip.piece));
        }
        if game.outcome.is_none() {
            self.add("End the game now".into(), end_game);
        }
    }

    fn of_hero(&mut self, hero: &Hero) {
        let game = self.game;
        let id = hero.id();
        let name = &hero.card.name;
        if hero.stunned {
            self.state(format!("{name} is not stunned"), Fact::Recovered(id));
        } else {
            self.add(format!("{name} is stunned"), |writer| stun(writer, id));
        }
        if hero.trapped {
            self.for_each_seat(|player| format!("{player} has freed {name}"), |writer, seat| free(writer, id, seat));
        } else {
            self.state(format!("{name} is trapped"), Fact::Trapped(id));
        }
        for actions in (0..=2).filter(|actions| hero.seat == game.seat_in_turn() && *actions != hero.actions) {
            let left = ["no actions", "one action", "two actions"][usize::from(actions)];
            self.state(format!("{name} has {left} left"), Fact::ActionsLeft { hero: id, actions });
        }
        for vehicle in game.vehicles() {
            match hero.ride == Some(vehicle.piece.id) {
                true => self.add(format!("{name} is not in {}", vehicle.card.name), |writer| get_out(writer, id)),
                false => self
                    .add(format!("{name} is in {}", vehicle.card.name), |writer| board(writer, id, vehicle.piece.id)),
            }
        }
        if game.loot_of(hero).is_some() {
            self.add(format!("{name} has dropped the loot"), |writer| drop_loot(writer, id));
        }
    }

    fn of_chip(&mut self, chip: &Chip) {
        let game = self.game;
        let id = chip.piece.id;
        self.for_each_seat(|player| format!("{player} has won it"), |writer, seat| collect(writer, id, seat));
        if chip.place != ChipLocation::Table {
            return self.add("It is back on the table".into(), |writer| put_back(writer, &chip.piece));
        }
        if chip.is_loot() {
            for hero in game.heroes().filter(|hero| hero.seat.is_some() && game.loot_of(hero).is_none()) {
                self.add(format!("{} is carrying it", hero.card.name), |writer| take_loot(writer, id, hero.id()));
            }
            return;
        }
        let hero = flipper(game, &chip.piece).map(Hero::id);
        for face in FACES {
            self.add(format!("It is {}", game.face_words(face)), |writer| flip(writer, hero, id, face));
        }
        if !chip.is(Face::Down) {
            self.state("It is face down".into(), Fact::Flipped { token: id, face: Face::Down });
        }
    }
}
