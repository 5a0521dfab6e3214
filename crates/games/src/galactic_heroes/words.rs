//! Names, labels and sentences.

use tablesight_core::table::{Face, LootKind, PieceId, PieceKind};
use tablesight_core::text::{capitalised, counted, listed};

use super::actions::{Action, HeroDeed};
use super::config::{Skill, seat_name};
use super::encounters::Hazard;
use super::facts::Fact;
use super::odds::Need;
use super::pending::Pending;
use super::state::{GalacticHeroes, WhoseTurn};
use super::trial::{Trial, TrialResult};
use crate::{Icon, Note, Seat, TimelineMarker};

fn faces_words(faces: &[u16]) -> String {
    listed(&faces.iter().map(ToString::to_string).collect::<Vec<_>>())
}

impl HeroDeed {
    /// Its name in reports, and its picture.
    pub fn sign(self) -> (&'static str, Icon) {
        match self {
            Self::Melee(_) => ("melee", Icon::Melee),
            Self::Ranged(_) => ("ranged", Icon::Ranged),
            Self::PickUp(_) => ("pick-up", Icon::PickUp),
            Self::Download(_) => ("download", Icon::Download),
            Self::Disarm(_) => ("disarm", Icon::Disarm),
            Self::Rescue(_) => ("rescue", Icon::Rescue),
            Self::Escape => ("escape", Icon::Escape),
            Self::Recover => ("recover", Icon::Recover),
            Self::Flip(_) => ("flip", Icon::Token(Face::Down)),
            Self::Board(_) => ("board", Icon::Vehicle),
            Self::Leave => ("leave", Icon::Exit),
            Self::Order(_) => ("order", Icon::Order),
            Self::Scan(_) => ("scan", Icon::Scan),
        }
    }
}

impl GalacticHeroes {
    pub(super) fn player(&self, seat: Seat) -> String {
        self.config.players.get(seat).map(ToString::to_string).unwrap_or_else(|| seat_name(seat))
    }

    /// As it reads within a sentence: "Luke", "the Boss", "the credits".
    pub(super) fn name(&self, id: PieceId) -> String {
        let hero = self.heroes.iter().find(|hero| hero.id() == id).map(|hero| &hero.card.name);
        let vehicle = || self.vehicles.iter().find(|vehicle| vehicle.piece.id == id).map(|vehicle| &vehicle.card.name);
        if let Some(name) = hero.or_else(vehicle) {
            return name.to_string();
        }
        let marker = || self.markers.iter().find(|marker| marker.id == id);
        match (self.chip(id).map(|chip| &chip.piece).or_else(marker), u8::try_from(id.0)) {
            (Some(piece), _) => format!("the {}", self.kind_words(piece.kind)),
            (None, Ok(figure @ 1..=99)) if self.is_enemy_figure(figure) => match self.config.enemy_name(figure) {
                name if name == "Boss" => "the Boss".into(),
                name => name,
            },
            (None, Ok(figure @ 1..=99)) => format!("figure {figure}"),
            (None, _) => "the piece".into(),
        }
    }

    pub(super) fn kind_words(&self, kind: PieceKind) -> &'static str {
        match kind {
            PieceKind::Figure(_) => "figure",
            PieceKind::Token(Face::Down) => "token",
            PieceKind::Token(Face::A) => "Ambush token",
            PieceKind::Token(Face::B) => "Boss token",
            PieceKind::Token(Face::C) => "credits",
            PieceKind::Token(Face::X) => match (self.config.options.prison_break, self.config.options.sabotage) {
                (false, false) => "Trap token",
                (false, true) => "detonator",
                (true, _) => "X token",
            },
            PieceKind::Loot(LootKind::Main) => "main loot",
            PieceKind::Loot(LootKind::Data) => "data loot",
            PieceKind::Loot(LootKind::Physical) => "physical loot",
            PieceKind::Exit(_) => "exit",
            PieceKind::Centre => "centre",
        }
    }

    /// What turning up this face next would mean: "A: an ambush".
    pub(super) fn face_words(&self, face: Face) -> &'static str {
        match (face, self.next_x()) {
            (Face::Down, _) => "face down",
            (Face::A, _) => "A: an ambush",
            (Face::B, _) => "B: the Boss",
            (Face::C, _) => "C: credits",
            (Face::X, Hazard::Trap) => "X: a trap",
            (Face::X, Hazard::Prisoner) => "X: a prisoner",
            (Face::X, Hazard::Detonator) => "X: a detonator",
        }
    }

    pub(super) fn score_words(&self, score: i32) -> String {
        if self.config.options.loot { format!("{score} renown") } else { counted(score, "token") }
    }

    /// As on its button: "Shoot Enemy 51".
    pub(super) fn action_words(&self, action: &Action) -> String {
        match action {
            Action::Move(to) => match self.hero(to.id) {
                Some(hero) if hero.ride.is_some() => "Climb out and move".into(),
                Some(_) => "Move".into(),
                None => "Drive".into(),
            },
            Action::Do { deed, .. } => capitalised(&self.deed_words(*deed)),
            Action::Reroll(die) => {
                let face = self.trial().and_then(|trial| trial.sides[trial.reroller()?].faces.get(*die));
                face.map_or("Reroll".into(), |face| format!("Reroll the {face}"))
            }
            Action::DropIt => "Drop it!".into(),
            Action::GetOut => "Get out!".into(),
            Action::Leave => "Leave the table".into(),
            Action::Decline => match self.pending.last() {
                None => "Skip the extra action".into(),
                Some(Pending::Trial(_)) => "Keep the dice".into(),
                Some(Pending::Spoils { .. }) => "Be kind".into(),
                Some(Pending::Leave(_)) => "Stay".into(),
                Some(_) => "Go on".into(),
            },
            Action::EndTurn => "End turn".into(),
        }
    }

    /// As a command: "shoot Enemy 51".
    pub(super) fn deed_words(&self, deed: HeroDeed) -> String {
        let target = deed.target().map(|target| self.name(target)).unwrap_or_default();
        match deed {
            HeroDeed::Melee(_) => format!("fight {target}"),
            HeroDeed::Ranged(_) => format!("shoot {target}"),
            HeroDeed::PickUp(_) => format!("pick up {target}"),
            HeroDeed::Download(_) => format!("download {target}"),
            HeroDeed::Disarm(_) => "disarm the detonator".into(),
            HeroDeed::Rescue(_) => format!("rescue {target}"),
            HeroDeed::Escape => "escape".into(),
            HeroDeed::Recover => "recover".into(),
            HeroDeed::Flip(token) if token.is_one_sided() => "open the token".into(),
            HeroDeed::Flip(_) => "turn over the token".into(),
            HeroDeed::Board(_) => format!("climb into {target}"),
            HeroDeed::Leave => "leave the table".into(),
            HeroDeed::Order(_) => format!("give {target} an extra action"),
            HeroDeed::Scan(_) => "scan the token".into(),
        }
    }

    /// "Luke shoots at Enemy 51."
    pub(super) fn trial_words(&self, trial: &Trial) -> String {
        let actor = capitalised(&self.name(trial.actor()));
        let target = self.name(trial.target);
        match trial.skill {
            Skill::Melee => format!("{actor} fights {target}."),
            Skill::Ranged => format!("{actor} shoots at {target}."),
            Skill::Escape => format!("{actor} needs a 6 to escape."),
            Skill::Rescue => format!("{actor} needs a 5 or a 6 to rescue {target}."),
            Skill::Disarm => format!("{actor} needs a 6 to disarm the detonator. Without one, a 1 sets it off."),
            Skill::Download => {
                format!("{actor} needs {} to download {target}.", if trial.d10 { "8 or more" } else { "a 6" })
            }
        }
    }

    pub(super) fn ending_words(&self, trial: &Trial, ending: TrialResult) -> String {
        match (ending, trial.need()) {
            (TrialResult::Explosion, _) => "It exploded".into(),
            (TrialResult::Success, Need::Beat(_)) => format!("{} won", capitalised(&self.name(trial.actor()))),
            (TrialResult::Nothing, Need::Beat(_)) => format!("{} is safe", capitalised(&self.name(trial.target))),
            (TrialResult::Success, _) => "It worked".into(),
            (TrialResult::Nothing, _) => "Nothing happened".into(),
        }
    }

    /// "6 beats 5. Luke won."
    pub(super) fn explanation(&self, trial: &Trial, ending: TrialResult) -> String {
        let result = self.ending_words(trial, ending);
        let Some(highest) = trial.sides.first().and_then(|side| side.faces.iter().max()) else {
            return format!("{result}.");
        };
        let why = match (trial.need(), ending, trial.hand(0).deciding_faces(trial.hand(1))) {
            (Need::Beat(_), _, None) => "It is a tie".into(),
            (Need::Beat(_), _, Some((face, 0) | (0, face))) => {
                format!("The dice tie, but a spare {face} beats nothing")
            }
            (Need::Beat(_), _, Some((own, other))) => {
                let tied = trial.sides.get(1).and_then(|side| side.faces.iter().max()) == Some(highest);
                let tie = if tied { format!("The {highest}s tie, then ") } else { String::new() };
                format!("{tie}{} beats {}", own.max(other), own.min(other))
            }
            (_, TrialResult::Explosion, _) => "A 1 and no 6".into(),
            (_, TrialResult::Success, _) => format!("{highest} is enough"),
            (_, TrialResult::Nothing, _) => format!("{highest} is not enough"),
        };
        format!("{why}. {result}.")
    }

    pub(super) fn turn_words(&self, turn: WhoseTurn) -> String {
        match turn {
            WhoseTurn::Opening => "Getting ready".into(),
            WhoseTurn::Player(seat) => format!("{}'s turn", self.player(seat)),
            WhoseTurn::Enemies => "Enemy turn".into(),
        }
    }
}

pub fn describe(game: &GalacticHeroes, fact: &Fact) -> Note {
    let name = |id: &PieceId| game.name(*id);
    let roller = |side: usize| {
        game.trial().and_then(|trial| trial.sides.get(side)).map(|side| name(&side.piece)).unwrap_or_default()
    };
    let mut note = match fact {
        Fact::Asked(Pending::Trial(trial)) => Note::plain(game.trial_words(trial)),
        Fact::Asked(_) => Note::quiet("There is something to settle."),
        Fact::Answered => Note::quiet("That is settled."),
        Fact::RolledOff(faces) => {
            let rolls: Vec<_> =
                faces.iter().map(|faces| faces.iter().copied().map(u32::from).sum::<u32>().to_string()).collect();
            Note::plain(format!("The rolls are {}.", listed(&rolls)))
        }
        Fact::GoesFirst(seat) => Note::plain(format!("{} goes first.", game.player(*seat))),
        Fact::MainLootIs { data } => {
            Note::plain(format!("The main loot is {}.", if *data { "data" } else { "physical" }))
        }
        Fact::TurnBegan { turn: WhoseTurn::Enemies, .. } if game.enemies.is_empty() => {
            Note::quiet("There are no enemies to act.")
        }
        Fact::TurnBegan { round, turn } => {
            Note::marked(TimelineMarker::Turn, format!("Round {round}: {}.", game.turn_words(*turn)))
        }
        Fact::Activated(hero) => Note::quiet(format!("{} acts.", name(hero))),
        Fact::ActionsLeft { hero, actions } => {
            Note::quiet(format!("{} has {} left.", name(hero), counted(actions, "action")))
        }
        Fact::Ordered { officer, hero } => {
            Note::plain(format!("{} gives {} an extra action.", name(officer), name(hero)))
        }
        Fact::OrderDone => Note::quiet("The extra action is used."),
        Fact::Moved(piece) => {
            let mm = game.piece(piece.id).map_or(0.0, |from| from.at.flat_distance_to(piece.at));
            let sticks = format!("{:.1}", mm / game.stick_mm).replace(".0", "");
            Note::plain(format!("{} moves {}.", name(&piece.id), counted(sticks, "stick")))
        }
        Fact::Placed(piece) => Note::quiet(format!("{} is put in place.", name(&piece.id))),
        Fact::Removed(id) => Note::plain(format!("{} is taken off the table.", name(id))),
        Fact::Boarded { hero, vehicle } => Note::plain(format!("{} climbs into {}.", name(hero), name(vehicle))),
        Fact::Unseated(hero) => Note::plain(format!("{} is on foot.", name(hero))),
        Fact::Flipped { face, .. } => {
            Note::marked(TimelineMarker::Flip, format!("The token is {}.", game.face_words(*face)))
        }
        Fact::Scanned { scout, .. } => Note::plain(format!("{} scans a token in secret.", name(scout))),
        Fact::EnemyArrived(piece) => Note::plain(format!("{} appears.", name(&piece.id))),
        Fact::PrisonerFound(_) => Note::plain("A prisoner waits to be rescued."),
        Fact::Joined { hero, seat } => Note::plain(format!("{} joins {}.", name(hero), game.player(*seat))),
        Fact::Held { token, by } if game.chip(*token).is_some_and(|chip| chip.is_loot()) => {
            Note::plain(format!("{} takes {}.", name(by), name(token)))
        }
        Fact::Held { token, by } => Note::quiet(format!("{} goes with {}.", name(token), name(by))),
        Fact::Hoarded(token) => Note::quiet(format!("The Boss keeps {}.", name(token))),
        Fact::Won { token, seat } => Note::plain(format!("{} wins {}.", game.player(*seat), name(token))),
        Fact::Dropped(piece) => Note::plain(format!("Down goes {}, for anyone to take.", name(&piece.id))),
        Fact::Lost(token) => Note::plain(format!("Nobody gets {}.", name(token))),
        Fact::HalfDownloaded { token, seat } => {
            Note::plain(format!("{} is halfway to downloading {}.", game.player(*seat), name(token)))
        }
        Fact::Captured { enemy, seat } => {
            Note::marked(TimelineMarker::Capture, format!("{} captures {}.", game.player(*seat), name(enemy)))
        }
        Fact::BossEscaped(boss) => Note::plain(format!("{} escapes!", name(boss))),
        Fact::Left(hero) => Note::plain(format!("{} gets away safely.", name(hero))),
        Fact::Stunned(hero) => Note::plain(format!("{} is stunned.", name(hero))),
        Fact::Stirred(hero) => Note::plain(format!("{} needs one more action to recover.", name(hero))),
        Fact::Recovered(hero) => Note::plain(format!("{} recovers.", name(hero))),
        Fact::Trapped(hero) => Note::plain(format!("{} is trapped.", name(hero))),
        Fact::Freed(hero) => Note::plain(format!("{} is free.", name(hero))),
        Fact::Rolled(faces) => {
            let rolls =
                faces.iter().enumerate().map(|(side, faces)| format!("{} rolls {}", roller(side), faces_words(faces)));
            Note::plain(format!("{}.", rolls.collect::<Vec<_>>().join("; ")))
        }
        Fact::Kept { side } => Note::quiet(format!("{} keeps the dice.", roller(*side))),
        Fact::Rerolling { side, .. } => Note::plain(format!("{} rerolls a die.", roller(*side))),
        Fact::Rerolled(face) => Note::plain(format!("It shows {face}.")),
        Fact::Judged(ending) => Note {
            marker: game.trial().filter(|trial| trial.sides.len() > 1).map(|_| TimelineMarker::Fight),
            ..Note::plain(game.trial().map_or("The dice are done.".into(), |trial| game.explanation(trial, *ending)))
        },
        Fact::Bonus { seat, points } => {
            let verb = if *points < 0 { "loses" } else { "earns" };
            Note::plain(format!("{} {verb} {}.", game.player(*seat), counted(points.unsigned_abs(), "bonus point")))
        }
        Fact::Progressed => Note::quiet("The game has moved on."),
        Fact::Remeasured { .. } => Note::quiet("The stick and the table are measured again."),
        Fact::Resumed => Note::plain("The game goes on."),
        Fact::Ended(outcome) => Note::marked(TimelineMarker::Winner, outcome.text.clone()),
    };
    note.text = capitalised(&note.text);
    note
}
