//! What a skirmish waits for, and the buttons that answer it.

use super::routes::Route;
use super::scene::SPEED;
use super::state::Stage;
use super::{Action, Cause, Progress, Scene, Stance, Strike, UnitId, Variant};
use crate::games::{Awaiting, Gesture, Icon, Offer, Region, Seat};

impl<V: Variant> Scene<'_, V> {
    /// Who must choose now.
    pub fn decider(&self) -> Option<Seat> {
        match (self.strikes.last(), &self.stage) {
            (Some(strike), _) => (strike.progress != Progress::Rolling).then(|| self.unit(strike.attacker.unit).seat),
            (_, Stage::Choosing(seat) | Stage::Phase { seat, .. }) => Some(*seat),
            _ => None,
        }
    }

    pub fn awaiting(&self) -> Awaiting<Action> {
        match (self.decider(), self.strikes.last(), &self.stage) {
            (_, _, Stage::Over(outcome)) => Awaiting::Over(outcome.clone()),
            (None, Some(strike), _) => Awaiting::Chance(V::roll(self, strike)),
            (None, None, _) => Awaiting::Chance(self.initiative_roll()),
            (Some(seat), Some(strike), _) => Awaiting::Decide { seat, offers: self.strike_offers(strike) },
            (Some(seat), None, Stage::Choosing(_)) => {
                let offer =
                    |seat| Offer::press(Action::First(seat), format!("{} goes first", self.player(seat)), Icon::Next);
                Awaiting::Decide { seat, offers: vec![Offer { advised: true, ..offer(seat) }, offer(1 - seat)] }
            }
            (Some(seat), None, _) => Awaiting::Decide { seat, offers: self.turn_offers(seat) },
        }
    }

    fn turn_offers(&self, seat: Seat) -> Vec<Offer<Action>> {
        let active = self.turn.as_ref().and_then(|turn| self.stance(turn.unit));
        let mut offers = Vec::new();
        if let Some(stance) = active {
            offers.extend(self.attack_offers(stance));
            offers.extend(self.move_offers(stance));
            let label = if self.turn_of(stance.unit).has_begun() { "End turn" } else { "Do nothing" };
            offers.push(self.offer_by(stance.unit, Action::EndTurn, label, Icon::Next));
        }
        if self.turn.as_ref().is_none_or(|turn| !turn.has_begun()) {
            offers.extend(self.ready(seat).filter(|stance| Some(*stance) != active).map(|Stance { unit, .. }| Offer {
                gesture: Gesture::Select(self.piece_id(unit)),
                ..self.offer_by(unit, Action::Activate(unit), format!("Choose {}", self.name(unit)), Icon::Actor)
            }));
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
        let (unit, routes) = (from.unit, self.routes(from));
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

    pub fn attack_offers(&self, from: Stance) -> Vec<Offer<Action>> {
        let (unit, mut offers) = (from.unit, Vec::new());
        for strike in self.strikes_from(from).into_iter().filter(|_| self.may_attack(unit)) {
            let target = strike.target.unit;
            let verb = if strike.shot.adjacent { "Attack" } else { "Shoot" };
            let cover = if strike.shot.cover { " in cover" } else { "" };
            let force = if self.attack_needs_force(unit) { ", using the Force" } else { "" };
            let label = format!("{verb} {}{cover}{force}", self.name(target));
            offers.push(self.offer_of(&strike, Action::Attack { unit, target, combined: false }, &label));
            let helpers = V::helpers(self, &strike);
            if !helpers.is_empty() {
                let action = Action::Attack { unit, target, combined: true };
                offers.push(self.offer_of(&Strike { helpers, ..strike }, action, &format!("{label} with help")));
            }
        }
        offers
    }

    fn offer_of(&self, strike: &Strike, action: Action, label: &str) -> Offer<Action> {
        let icon = if strike.shot.adjacent { Icon::Melee } else { Icon::Ranged };
        Offer {
            target: Some(self.piece_id(strike.target.unit)),
            odds: Some(V::prospect(self, strike).chance),
            ..self.offer_by(strike.attacker.unit, action, label, icon)
        }
    }

    pub fn strike_offers(&self, strike: &Strike) -> Vec<Offer<Action>> {
        let (yes, no) = match (strike.progress, strike.cause) {
            (Progress::Gathering, _) => {
                let help = |helper| {
                    let helped = Strike { helpers: [strike.helpers.clone(), vec![helper]].concat(), ..strike.clone() };
                    self.offer_of(&helped, Action::Help(helper), &format!("{} joins in", self.name(helper)))
                };
                let helps = V::helpers(self, strike).into_iter().map(help);
                return helps.chain([self.offer_of(strike, Action::Strike, "Fire")]).collect();
            }
            (Progress::Missed, _) => ("Use the Force to reroll", "Keep the miss"),
            (_, Cause::Reflection) => ("Reflect it", "Let it go"),
            _ => ("Take the free attack", "Let them go"),
        };
        let accept = Offer { advised: true, ..self.offer_of(strike, Action::Strike, yes) };
        vec![accept, self.offer_by(strike.attacker.unit, Action::Decline, no, Icon::No)]
    }
}
