//! Prompts, refusals and commentary.

use tablesight_core::geometry::board::CellId;

use super::action::Reason;
use super::state::{Activation, Fact, Skirmish, Stage};
use super::strike::{Ban, Progress, Strike, StrikeCause};
use super::unit::UnitId;
use super::variant_rules::VariantRules;
use crate::{Actor, Moment, MomentKind, Note, TimelineMarker};

impl<V: VariantRules> Skirmish<V> {
    pub fn cell_name(&self, cell: CellId) -> String {
        self.map().board().name_of(cell)
    }

    pub fn prompt(&self) -> String {
        match (&self.stage, self.strikes.last(), &self.turn) {
            (Stage::Over(outcome), ..) => outcome.text.clone(),
            (_, Some(strike), _) => self.strike_prompt(strike),
            (Stage::Initiative, ..) => self.initiative_roll().why,
            (Stage::Choosing(seat), ..) => format!("{}, who goes first?", self.player(*seat)),
            (Stage::Phase { seat, left }, _, None) => {
                let which = if *left < V::ACTIVATIONS { "one more figure" } else { "a figure" };
                format!("{}, choose {which}, or just move it.", self.player(*seat))
            }
            (_, _, Some(Activation { unit, moved: Some(_), .. })) => format!("{} may attack now.", self.name(*unit)),
            (_, _, Some(Activation { unit, attacked: true, .. })) => format!("{} may move now.", self.name(*unit)),
            (_, _, Some(Activation { unit, .. })) => format!("Move {}, or attack.", self.name(*unit)),
        }
    }

    fn strike_prompt(&self, strike: &Strike) -> String {
        let attacker = self.name(strike.attacker.unit);
        let target = self.name(strike.target.unit);
        let player = self.player(self.unit(strike.attacker.unit).seat);
        match (strike.progress, strike.cause) {
            (Progress::Offered, StrikeCause::Reflection) => {
                format!("{player}, {attacker} can send the bolt back at {target}.")
            }
            (Progress::Offered, _) => format!("{player}, {attacker} gets a free attack as {target} moves away."),
            (Progress::Gathering, _) => format!("Who gives up their turn to help {attacker}?"),
            (Progress::Missed, _) => format!("{attacker} missed. {player}, spend a Force point to roll again?"),
            (Progress::Rolling, _) => self.announce(strike),
        }
    }

    /// "Luke shoots at Trooper 2."
    pub fn announce(&self, strike: &Strike) -> String {
        let attacker = self.name(strike.attacker.unit);
        let target = self.name(strike.target.unit);
        match strike.cause {
            StrikeCause::Fall => format!("{target} jumps a long way down."),
            StrikeCause::Reflection => format!("{attacker} reflects the bolt at {target}."),
            StrikeCause::Opportunity => format!("{attacker} attacks {target}, who is moving away."),
            StrikeCause::Action if strike.shot.adjacent => format!("{attacker} attacks {target}."),
            StrikeCause::Action if strike.shot.cover => format!("{attacker} shoots at {target}, who is in cover."),
            StrikeCause::Action => format!("{attacker} shoots at {target}."),
        }
    }

    pub fn reason_words(&self, reason: &Reason) -> String {
        let name = |unit: UnitId| self.name(unit);
        match *reason {
            Reason::NotNow => format!("Not now. {}", self.prompt()),
            Reason::NotOnBoard(unit) => format!("{} is not on the board.", name(unit)),
            Reason::TurnOf(seat) => format!("It is {}'s turn.", self.player(seat)),
            Reason::AlreadyActivated(unit) => format!("{} has already had a turn this round.", name(unit)),
            Reason::GoesNext(seat) => format!("{} goes next.", self.player(seat)),
            Reason::MoveSpent(unit) => format!("{} cannot move any more this turn.", name(unit)),
            Reason::NoSuchCell => "That is off the board.".into(),
            Reason::NoRoom(to) => format!("There is no room for {} on {}.", name(to.unit), self.cell_name(to.cell)),
            Reason::OutOfReach { to, allowance } => {
                let cell = self.cell_name(to.cell);
                format!("{cell} is out of reach: {} can move {allowance} {}.", name(to.unit), V::MOVE_RULE)
            }
            Reason::AttackSpent(unit) => format!("{} cannot attack again, or after so long a move.", name(unit)),
            Reason::NotAnEnemy(unit) => format!("{} is not an enemy on the board.", name(unit)),
            Reason::Banned { ban, attacker, target } => ban_words(ban, name(attacker), name(target)),
            Reason::CannotHelp(unit) => format!("{} cannot help.", name(unit)),
            Reason::LeftBoard(unit) => format!("{} is off the board.", name(unit)),
            Reason::NeverDeployed(unit) => format!("{} was not on the board when the game began.", name(unit)),
            Reason::MovedOutOfTurn { to, ref why } => {
                format!("It is on {} now. {}", self.cell_name(to), self.reason_words(why))
            }
        }
    }

    pub fn moment_of(&self, fact: &Fact) -> Option<Moment> {
        let actor = |unit: UnitId| Actor::new(self.name(unit), self.config.units.get(unit).map(|unit| unit.seat));
        let (kind, target) = match *fact {
            Fact::Ended(ref outcome) => {
                return Some(Moment::of_ending(&outcome.winners, |seat| self.player(seat).into()));
            }
            Fact::Damaged { unit, by } if self.status.get(unit)?.hit_points <= by => (MomentKind::Capture, unit),
            Fact::Damaged { unit, .. } => (MomentKind::Hit, unit),
            _ => return None,
        };
        // A fall, or a wound given by hand, is nobody's doing.
        let [attacker, _] = self.just_settled.filter(|&[attacker, struck]| struck == target && attacker != target)?;
        let at = self.stance(target).map(|stance| self.foot(stance));
        Some(Moment { whom: actor(target), ..Moment::new(kind, actor(attacker), at) })
    }

    pub fn note(&self, fact: &Fact) -> Note {
        match fact {
            Fact::Rolled(dice) => Note::plain(&dice.text),
            Fact::InitiativeWon(seat) => Note::quiet(format!("{} says who goes first.", self.player(*seat))),
            Fact::PhaseBegan { seat, .. } if matches!(self.stage, Stage::Phase { seat: last, .. } if last == *seat) => {
                Note::quiet(format!("{} goes again.", self.player(*seat)))
            }
            Fact::PhaseBegan { seat, .. } => {
                Note::marked(TimelineMarker::Turn, format!("It is {}'s turn.", self.player(*seat)))
            }
            Fact::Activated(unit) => Note::quiet(format!("{} is chosen.", self.name(*unit))),
            Fact::Moved { unit, to, .. } if *to < self.map().count() => {
                Note::plain(format!("{} moves to {}.", self.name(*unit), self.cell_name(*to)))
            }
            Fact::ForceUsed { unit, source } if unit == source => {
                Note::plain(format!("{} uses the Force.", self.name(*unit)))
            }
            Fact::ForceUsed { unit, source } => {
                Note::plain(format!("{} draws on {}'s Force.", self.name(*unit), self.name(*source)))
            }
            Fact::Declared(strike) if strike.progress != Progress::Offered => {
                Note::marked(TimelineMarker::Fight, self.announce(strike))
            }
            Fact::Progressed(_) => match self.strikes.last().filter(|strike| strike.progress == Progress::Offered) {
                Some(strike) => Note::marked(TimelineMarker::Fight, self.announce(strike)),
                None => Note::quiet("The attack goes on."),
            },
            Fact::Helped(unit) => Note::plain(format!("{} gives up its turn to join in.", self.name(*unit))),
            Fact::Damaged { unit, by } => {
                match self.status.get(*unit).map_or(0, |status| status.hit_points.saturating_sub(*by)) {
                    ..=0 => Note::marked(TimelineMarker::Capture, format!("{} is defeated.", self.name(*unit))),
                    left => Note::plain(format!("{} takes {by} damage and has {left} left.", self.name(*unit))),
                }
            }
            Fact::CountRestarted => Note::quiet("The count of quiet rounds starts again."),
            Fact::DoorsMoved { open } if open.is_subset(&self.map().open_doors) => Note::plain("A door closes."),
            Fact::DoorsMoved { .. } => Note::plain("A door opens."),
            Fact::RoundEnded => Note::plain(format!("Round {} is over.", self.round)),
            Fact::Ended(outcome) => Note::marked(TimelineMarker::Winner, &outcome.text),
            Fact::Set { unit, .. } => Note::plain(format!("{} is put right by hand.", self.name(*unit))),
            Fact::BoardMoved(_) => Note::quiet("The board has been placed again."),
            Fact::Moved { .. } | Fact::Declared(_) | Fact::Settled | Fact::TurnEnded => Note::quiet("Play goes on."),
        }
    }
}

fn ban_words(ban: Ban, attacker: &str, target: &str) -> String {
    match ban {
        Ban::Unarmed => format!("{attacker} has no attack."),
        Ban::NotAdjacent => format!("{attacker} must be next to {target} to attack."),
        Ban::Unseen => format!("{attacker} cannot see {target}."),
        Ban::Engaged => format!("{attacker} is next to an enemy, and must attack one of those."),
        Ban::Covered => format!("{target} is in cover, so can be shot only when nearest."),
    }
}
