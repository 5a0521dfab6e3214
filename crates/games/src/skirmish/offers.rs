//! What a skirmish waits for, and the buttons that answer it.

use super::action::Action;
use super::routes::Route;
use super::situation::{SPEED, Situation};
use super::state::Skirmish;
use super::strike::{Progress, Strike, StrikeCause, d20};
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;
use crate::{Awaiting, GameRules, Gesture, Icon, Offer, Region, Request, Roll, Throw, Verdict};

impl<V: VariantRules> Skirmish<V> {
    pub fn initiative_roll(&self) -> Roll {
        let throw = |seat| Throw::numbered(self.player(seat), d20(seat));
        let verdict =
            |seat| Verdict { label: format!("{} rolled higher", self.player(seat)), icon: Icon::Star, odds: Some(0.5) };
        let why = format!("Round {}: roll for initiative.", self.round);
        Roll::of_dice(why, vec![throw(0), throw(1)], vec![verdict(0), verdict(1)])
    }
}

impl<V: VariantRules> Situation<'_, V> {
    pub fn awaited(&self) -> Awaiting<Action> {
        match (self.request(), self.strikes.last()) {
            (Request::Over(outcome), _) => Awaiting::Over(outcome),
            (Request::Decision(seat), _) => Awaiting::Decide { seat, offers: self.offers() },
            (_, Some(strike)) => Awaiting::Chance(V::roll(self, strike)),
            (_, None) => Awaiting::Chance(self.initiative_roll()),
        }
    }

    /// A button for each legal action, except that all the moves share one or two.
    fn offers(&self) -> Vec<Offer<Action>> {
        let mut actions = self.actions();
        actions.dedup_by(|a, b| matches!((a, b), (Action::Move { .. }, Action::Move { .. })));
        let mut offers = Vec::new();
        for action in actions {
            match (action, self.strikes.last(), self.active()) {
                (action, Some(strike), _) => offers.push(self.strike_offer(strike, action)),
                (Action::First(seat), ..) => {
                    let label = format!("{} goes first", self.player(seat));
                    let advised = self.decider() == Some(seat);
                    offers.push(Offer { advised, ..Offer::press(Action::First(seat), label, Icon::Next) });
                }
                (Action::Activate(unit), ..) => {
                    let label = format!("Choose {}", self.name(unit));
                    let gesture = Gesture::Select(self.piece_id(unit));
                    offers.push(Offer { gesture, ..self.offer_by(unit, Action::Activate(unit), label, Icon::Actor) });
                }
                (Action::Move { .. }, _, Some(from)) => offers.extend(self.move_offers(from)),
                (Action::Attack { target, combined, .. }, _, Some(from)) => {
                    offers.extend(self.attack_offer(from, target, combined));
                }
                (Action::EndTurn, _, Some(from)) => {
                    let label = if self.turn_of(from.unit).has_begun() { "End turn" } else { "Do nothing" };
                    offers.push(self.offer_by(from.unit, Action::EndTurn, label, Icon::Next));
                }
                _ => {}
            }
        }
        offers
    }

    fn offer_by(&self, unit: UnitId, action: Action, label: impl Into<String>, icon: Icon) -> Offer<Action> {
        Offer { actor: Some(self.piece_id(unit)), ..Offer::press(action, label, icon) }
    }

    pub fn region(&self, unit: UnitId, routes: impl Iterator<Item = Route>) -> Region {
        let mut cells: Vec<_> = routes.flat_map(|route| self.cells(Stance { unit, cell: route.to })).collect();
        cells.sort_unstable();
        cells.dedup();
        Region::of_cells(&self.map().placed, cells)
    }

    /// The longer move's region includes the shorter's, which is therefore shaded twice.
    fn move_offers(&self, from: Stance) -> Vec<Offer<Action>> {
        let unit = from.unit;
        let routes = self.routes(from);
        let offer = |most: u16, example: &Route, label: String| Offer {
            gesture: Gesture::Move(
                self.piece_id(unit),
                self.region(unit, routes.all.iter().copied().filter(|route| route.cost <= most)),
            ),
            ..self.offer_by(unit, Action::Move { unit, to: example.to }, label, Icon::Move)
        };
        let near = routes.all.iter().find(|route| route.cost <= SPEED);
        let far = routes.all.iter().max_by_key(|route| route.cost).filter(|route| route.cost > SPEED);
        let far = far.map(|far| {
            let label = match self.allowance(unit) {
                Some(most) if most < far.cost => format!("Run up to {most}, or {} with the Force", far.cost),
                _ => format!("Run up to {}", V::RUN),
            };
            offer(far.cost, far, label)
        });
        near.map(|near| offer(SPEED, near, format!("Move up to {SPEED}"))).into_iter().chain(far).collect()
    }

    fn attack_offer(&self, from: Stance, target: UnitId, combined: bool) -> Option<Offer<Action>> {
        let target = self.stance(target)?;
        let mut strike = Strike::new(StrikeCause::Action, from, target, self.aim(from, target).ok()?);
        let mut label = self.attack_words(&strike);
        if combined {
            strike.helpers = V::helpers(self, &strike);
            label += " with help";
        }
        Some(self.offer_of(&strike, Action::Attack { unit: from.unit, target: target.unit, combined }, label))
    }

    /// "Shoot Trooper 2 in cover".
    pub fn attack_words(&self, strike: &Strike) -> String {
        let verb = if strike.shot.adjacent { "Attack" } else { "Shoot" };
        let cover = if strike.shot.cover { " in cover" } else { "" };
        let force = if self.attack_needs_force(strike.attacker.unit) { ", using the Force" } else { "" };
        format!("{verb} {}{cover}{force}", self.name(strike.target.unit))
    }

    fn offer_of(&self, strike: &Strike, action: Action, label: String) -> Offer<Action> {
        let icon = if strike.shot.adjacent { Icon::Melee } else { Icon::Ranged };
        Offer {
            target: Some(self.piece_id(strike.target.unit)),
            odds: Some(V::strike_odds(self, strike).chance),
            ..self.offer_by(strike.attacker.unit, action, label, icon)
        }
    }

    fn strike_offer(&self, strike: &Strike, action: Action) -> Offer<Action> {
        let label = self.answer_words(strike, &action);
        match action {
            Action::Help(helper) => self.offer_of(&strike.with_helper(helper), action, label),
            Action::Decline => self.offer_by(strike.attacker.unit, action, label, Icon::No),
            _ => Offer { advised: strike.progress != Progress::Gathering, ..self.offer_of(strike, action, label) },
        }
    }

    /// The label of an answer to an attack that is under way.
    pub fn answer_words(&self, strike: &Strike, answer: &Action) -> String {
        let words = match (answer, strike.progress, strike.cause) {
            (Action::Help(helper), ..) => return format!("{} joins in", self.name(*helper)),
            (_, Progress::Gathering, _) => "Fire",
            (Action::Decline, Progress::Missed, _) => "Keep the miss",
            (_, Progress::Missed, _) => "Use the Force to reroll",
            (Action::Decline, _, StrikeCause::Reflection) => "Let it go",
            (_, _, StrikeCause::Reflection) => "Reflect it",
            (Action::Decline, ..) => "Let them go",
            _ => "Take the free attack",
        };
        words.into()
    }
}
